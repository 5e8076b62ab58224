//! oneDNN as a peer: its matmul primitive, with the weights as they are or in its own layout.

use std::ffi::{c_char, c_int, c_uint, c_void};
use std::ptr::null_mut;
use std::sync::LazyLock;

use super::{Operands, Peer, Unquantized};
use crate::error::{Error, Result};
use crate::numeric::ElementType::{self, *};
use crate::ops::gemm::problem::View;
use crate::toolchain::library::{Search, c_functions, c_text};

type Opaque = *mut c_void;
type Dimensions = [i64; 12];
type Destructor = unsafe extern "C" fn(Opaque) -> c_int;

// From `dnnl_types.h` of version 3.
const CPU: c_int = 1;
const IN_ORDER: c_uint = 1;
const ANY_FORMAT: c_int = 1;
const QUERY_IMPLEMENTATION: c_int = 8;
const QUERY_WEIGHTS: c_int = 131;
const UNIMPLEMENTED: c_int = 3;
const SOURCE: c_int = 1;
const DESTINATION: c_int = 17;
const WEIGHTS: c_int = 33;
const SCALES_OF: c_int = 4096;
const BY_ROW: c_int = 1;
const ALLOCATE: Opaque = usize::MAX as Opaque;

#[repr(C)]
struct Argument(c_int, Opaque);

c_functions! {
    struct Api {
        fn dnnl_engine_create(*mut Opaque, c_int, usize) -> c_int;
        fn dnnl_engine_destroy(Opaque) -> c_int;
        fn dnnl_stream_create(*mut Opaque, Opaque, c_uint) -> c_int;
        fn dnnl_stream_wait(Opaque) -> c_int;
        fn dnnl_stream_destroy(Opaque) -> c_int;
        fn dnnl_memory_desc_create_with_strides(*mut Opaque, c_int, *const Dimensions, c_int, *const Dimensions) -> c_int;
        fn dnnl_memory_desc_create_with_tag(*mut Opaque, c_int, *const Dimensions, c_int, c_int) -> c_int;
        fn dnnl_memory_desc_destroy(Opaque) -> c_int;
        fn dnnl_memory_create(*mut Opaque, Opaque, Opaque, Opaque) -> c_int;
        fn dnnl_memory_destroy(Opaque) -> c_int;
        fn dnnl_matmul_primitive_desc_create(*mut Opaque, Opaque, Opaque, Opaque, Opaque, Opaque, Opaque) -> c_int;
        fn dnnl_reorder_primitive_desc_create(*mut Opaque, Opaque, Opaque, Opaque, Opaque, Opaque) -> c_int;
        fn dnnl_primitive_attr_create(*mut Opaque) -> c_int;
        fn dnnl_primitive_attr_set_scales_mask(Opaque, c_int, c_int) -> c_int;
        fn dnnl_primitive_attr_destroy(Opaque) -> c_int;
        fn dnnl_primitive_desc_query(Opaque, c_int, c_int, *mut *const c_char) -> c_int;
        fn dnnl_primitive_desc_query_md(Opaque, c_int, c_int) -> Opaque;
        fn dnnl_primitive_desc_destroy(Opaque) -> c_int;
        fn dnnl_primitive_create(*mut Opaque, Opaque) -> c_int;
        fn dnnl_primitive_execute(Opaque, Opaque, c_int, *const Argument) -> c_int;
        fn dnnl_primitive_destroy(Opaque) -> c_int;
        // Of the OpenMP runtime that it links to.
        fn omp_set_num_threads(c_int) -> ();
    }
}

static API: LazyLock<Result<Api, String>> = LazyLock::new(|| {
    let search = Search { variable: "WAVEMMA_ONEDNN", folders: [], names: &["libdnnl.so.3"] };
    Ok(search.open(Api::bind)?.0)
});

fn check(call: &'static str, status: c_int) -> Result<()> {
    match status {
        0 => Ok(()),
        _ => Err(Error::driver(call, status, format!("status {status}"))),
    }
}

/// The library's objects, which are destroyed in the reverse of the order of their making.
struct Objects(Vec<(Opaque, Destructor)>);

impl Drop for Objects {
    fn drop(&mut self) {
        for (object, destroy) in self.0.drain(..).rev() {
            // SAFETY: the object is live, and this is its own destructor.
            unsafe { destroy(object) };
        }
    }
}

fn data_type(element: ElementType) -> Option<c_int> {
    (1..)
        .zip([F16, Bf16, F32, I32, I8, U8, F64])
        .find_map(|(code, it)| (it == element).then_some(code))
}

/// # Safety
/// As for [`super::Library`].
pub(super) unsafe fn peers(operands: Operands) -> Result<Result<Vec<Peer>>, &'static String> {
    let api = API.as_ref()?;
    let ways = [false, true].into_iter().filter(|packed| operands.may_pack || !packed);
    // SAFETY: passed on from the caller.
    Ok(ways.filter_map(|packed| unsafe { matmul(api, operands, packed) }.transpose()).collect())
}

unsafe fn matmul(api: &'static Api, operands: Operands, packed: bool) -> Result<Option<Peer>> {
    let Operands { views, pointers, threads, .. } = operands;
    let mut objects = Objects(Vec::new());
    macro_rules! make {
        ($function:ident($($argument:expr),*), $destroy:ident) => {{
            let mut object = null_mut();
            match (api.$function)(&mut object $(, $argument)*) {
                UNIMPLEMENTED => return Ok(None),
                status => check(stringify!($function), status)?,
            }
            objects.0.push((object, api.$destroy));
            object
        }};
    }
    let rank = 2 + usize::from(views[2].batches > 1);
    let dimensions = |values: [usize; 3]| -> Dimensions {
        std::array::from_fn(|index| values.get(index + 3 - rank).map_or(0, |&value| value as i64))
    };
    let sizes = |view: View| dimensions([view.matrices(), view.rows, view.cols]);
    let [Some(a_type), Some(b_type), Some(d_type)] = views.map(|view| data_type(view.element))
    else {
        return Ok(None);
    };
    // SAFETY: each call has the arguments that `dnnl.h` asks for; the caller vouches for the memory.
    unsafe {
        (api.omp_set_num_threads)(threads);
        let engine = make!(dnnl_engine_create(CPU, 0), dnnl_engine_destroy);
        let stream = make!(dnnl_stream_create(engine, IN_ORDER), dnnl_stream_destroy);
        let (mut layouts, mut memories) = ([null_mut(); 3], [null_mut(); 3]);
        for (index, (view, code)) in views.into_iter().zip([a_type, b_type, d_type]).enumerate() {
            let (down, across) = view.layout.by_line(view.stride, 1);
            let strides =
                dimensions([view.batch_stride.max(view.lines() * view.stride), down, across]);
            layouts[index] = make!(
                dnnl_memory_desc_create_with_strides(rank as c_int, &sizes(view), code, &strides),
                dnnl_memory_desc_destroy
            );
            let pointer = pointers[index].cast();
            memories[index] =
                make!(dnnl_memory_create(layouts[index], engine, pointer), dnnl_memory_destroy);
        }
        let ([a, b, d], none) = (layouts, null_mut());
        let any = make!(
            dnnl_memory_desc_create_with_tag(rank as c_int, &sizes(views[1]), b_type, ANY_FORMAT),
            dnnl_memory_desc_destroy
        );
        let description = make!(
            dnnl_matmul_primitive_desc_create(
                engine,
                a,
                if packed { any } else { b },
                none,
                d,
                none
            ),
            dnnl_primitive_desc_destroy
        );
        // Its reference loops are hundreds of times slower than a kernel, and so are no peer.
        let mut implementation = std::ptr::null();
        let status = (api.dnnl_primitive_desc_query)(
            description,
            QUERY_IMPLEMENTATION,
            0,
            &mut implementation,
        );
        check("dnnl_primitive_desc_query", status)?;
        if c_text(implementation).is_some_and(|it| it.starts_with("ref")) {
            return Ok(None);
        }
        let execute = move |primitive, arguments: &[Argument]| {
            let count = arguments.len() as c_int;
            let status = (api.dnnl_primitive_execute)(primitive, stream, count, arguments.as_ptr());
            check("dnnl_primitive_execute", status)?;
            check("dnnl_stream_wait", (api.dnnl_stream_wait)(stream))
        };
        if packed {
            let own = (api.dnnl_primitive_desc_query_md)(description, QUERY_WEIGHTS, 0);
            let weights = make!(dnnl_memory_create(own, engine, ALLOCATE), dnnl_memory_destroy);
            let reorder = make!(
                dnnl_reorder_primitive_desc_create(b, engine, own, engine, none),
                dnnl_primitive_desc_destroy
            );
            let reorder = make!(dnnl_primitive_create(reorder), dnnl_primitive_destroy);
            execute(reorder, &[Argument(SOURCE, memories[1]), Argument(DESTINATION, weights)])?;
            memories[1] = weights;
        }
        let mut quantizing = None;
        if let Some(Unquantized { element, values, scales }) = operands.unquantized {
            let mut made = Vec::new();
            for (element, rank, strides, pointer) in
                [(element, 2, [0, views[0].stride, 1], values), (F32, 1, [0, 1, 0], scales)]
            {
                let code = data_type(element).unwrap_or_default();
                let layout = make!(
                    dnnl_memory_desc_create_with_strides(
                        rank,
                        &sizes(views[0]),
                        code,
                        &dimensions(strides)
                    ),
                    dnnl_memory_desc_destroy
                );
                made.push((
                    layout,
                    make!(dnnl_memory_create(layout, engine, pointer.cast()), dnnl_memory_destroy),
                ));
            }
            let attributes = make!(dnnl_primitive_attr_create(), dnnl_primitive_attr_destroy);
            check(
                "dnnl_primitive_attr_set_scales_mask",
                (api.dnnl_primitive_attr_set_scales_mask)(attributes, SOURCE, BY_ROW),
            )?;
            let reorder = make!(
                dnnl_reorder_primitive_desc_create(made[0].0, engine, a, engine, attributes),
                dnnl_primitive_desc_destroy
            );
            let arguments = [
                Argument(SOURCE, made[0].1),
                Argument(SCALES_OF | SOURCE, made[1].1),
                Argument(DESTINATION, memories[0]),
            ];
            quantizing =
                Some((make!(dnnl_primitive_create(reorder), dnnl_primitive_destroy), arguments));
        }
        let primitive = make!(dnnl_primitive_create(description), dnnl_primitive_destroy);
        let [a, b, d] = memories;
        let arguments = [Argument(SOURCE, a), Argument(WEIGHTS, b), Argument(DESTINATION, d)];
        Ok(Some(Peer::new(if packed { "oneDNN, packed" } else { "oneDNN" }, move || {
            let _alive = &objects;
            quantizing.iter().try_for_each(|(reorder, arguments)| execute(*reorder, arguments))?;
            execute(primitive, &arguments)
        })))
    }
}
