//! cuSPARSELt or hipSPARSELt as the peer, for plain products with a 2:4 operand.

use std::ffi::{c_int, c_void};
use std::sync::OnceLock;

use super::blas_lt::{CUBLAS, Dialect, HIPBLAS, untyped};
use crate::error::{Error, Result};
use crate::layout::Layout;
use crate::numeric::ElementType::U8;
use crate::ops::gemm::problem::{Canonical, Operand, Problem, View};
use crate::runtime::{Backend, Buffer, DeviceName, Stream};
use crate::toolchain::installs::{cuda_libraries, rocm_libraries};
use crate::toolchain::library::{Search, c_functions};

/// Any of the library's objects, which the caller allocates. Up to version 0.5 they are the largest.
#[repr(C, align(16))]
struct Opaque([u8; 16 << 10]);

type Object = *mut Opaque;
type Streams = *const *mut c_void;

c_functions! {
    struct Api {
        fn Init(Object) -> c_int;
        fn Destroy(Object) -> c_int;
        fn StructuredDescriptorInit(Object, Object, i64, i64, i64, u32, c_int, c_int, c_int) -> c_int;
        fn DenseDescriptorInit(Object, Object, i64, i64, i64, u32, c_int, c_int) -> c_int;
        fn MatDescSetAttribute(Object, Object, c_int, *const c_void, usize) -> c_int;
        fn MatDescriptorDestroy(Object) -> c_int;
        fn MatmulDescriptorInit(Object, Object, c_int, c_int, Object, Object, Object, Object, c_int) -> c_int;
        fn MatmulAlgSelectionInit(Object, Object, Object, c_int) -> c_int;
        fn MatmulPlanInit(Object, Object, Object, Object) -> c_int;
        fn MatmulPlanDestroy(Object) -> c_int;
        fn MatmulGetWorkspace(Object, Object, *mut usize) -> c_int;
        fn SpMMACompressedSize(Object, Object, *mut usize, *mut usize) -> c_int;
        fn SpMMACompress(Object, Object, u64, u64, u64, *mut c_void) -> c_int;
        fn MatmulSearch(Object, Object, *const f32, u64, u64, *const f32, u64, u64, u64, Streams, i32) -> c_int;
        fn Matmul(Object, Object, *const f32, u64, u64, *const f32, u64, u64, u64, Streams, i32) -> c_int;
    }
}

// Both libraries have these numbers.
const ORDER_COL: c_int = 1;
const ORDER_ROW: c_int = 2;
const NUM_BATCHES: c_int = 0;
const BATCH_STRIDE: c_int = 1;
const COMPUTE_32F: c_int = 2;
const INVALID_VALUE: c_int = 3;
const ARCH_MISMATCH: c_int = 4;
const NOT_SUPPORTED: c_int = 10;

/// Its search may pick a kernel that needs more than the first plan asked for.
const LEAST_WORKSPACE_BYTES: usize = 256 << 20;

/// One of the two libraries.
struct Library {
    api: Api,
    name: &'static str,
    types: &'static Dialect,
    compute_32i: c_int,
}

fn library(backend: Backend) -> Result<&'static Library> {
    static FOUND: [OnceLock<Result<Library, String>>; 2] = [const { OnceLock::new() }; 2];
    let (name, way_out) = match backend {
        Backend::Cuda => ("cuSPARSELt", "Install `nvidia-cusparselt-cu13` with pip"),
        Backend::Hip => ("hipSPARSELt", "Install ROCm's `hipsparselt`"),
    };
    let open = || match backend {
        Backend::Cuda => {
            let (variable, names) =
                ("WAVEMMA_CUSPARSELT", &["libcusparseLt.so.0", "libcusparseLt.so"]);
            let (api, _) = Search { variable, folders: cuda_libraries(), names }
                .open(|path| Api::bind_with_prefix(path, "cusparseLt"))?;
            Ok(Library { api, name, types: &CUBLAS, compute_32i: 0 })
        }
        Backend::Hip => {
            let (variable, names) =
                ("WAVEMMA_HIPSPARSELT", &["libhipsparselt.so.0", "libhipsparselt.so"]);
            let (api, _) = Search { variable, folders: rocm_libraries(), names }
                .open(|path| Api::bind_with_prefix(path, "hipsparseLt"))?;
            Ok(Library { api, name, types: &HIPBLAS, compute_32i: 1 })
        }
    };
    let found = FOUND[backend as usize].get_or_init(open).as_ref();
    found.map_err(|fault| {
        Error::missing(name, format!("{fault}. {way_out}, or leave out --against"))
    })
}

impl Library {
    fn check(&self, function: &str, status: c_int) -> Result<()> {
        let message = || format!("{function} returned status {status}");
        if status == 0 { Ok(()) } else { Err(Error::driver(self.name, status, message())) }
    }
}

/// Room for the library's objects, which refer to each other and so must stay in place.
struct Objects {
    library: &'static Library,
    /// Each with its destructor, once it is made.
    all: Vec<(Object, Option<unsafe extern "C" fn(Object) -> c_int>)>,
}

impl Objects {
    /// The object that `init` makes, or the status that it fails with.
    fn make(
        &mut self,
        destroy: Option<unsafe extern "C" fn(Object) -> c_int>,
        init: impl FnOnce(Object) -> c_int,
    ) -> Result<Object, c_int> {
        let object = Box::into_raw(Box::new(Opaque([0; _])));
        let status = init(object);
        self.all.push((object, destroy.filter(|_| status == 0)));
        if status == 0 { Ok(object) } else { Err(status) }
    }

    /// The handle, and the plan of a `problem` whose A is 2:4.
    fn plan(&mut self, problem: &Canonical) -> Result<[Object; 2], c_int> {
        let (api, Canonical { a, b, d, .. }) = (&self.library.api, *problem);
        // SAFETY: here and below, each object is live and each attribute has its documented type.
        let handle = self.make(Some(api.Destroy), |it| unsafe { (api.Init)(it) })?;
        // An operand is described by its lines, and then transposed: 8-bit types take no other way.
        let lines =
            |view: View| if view.layout == Layout::RowMajor { view } else { view.transposed() };
        let [op_a, op_b] = [a, b].map(|view| c_int::from(view.layout == Layout::ColMajor));
        let (of_a, of_b) =
            (self.matrix(handle, lines(a), true)?, self.matrix(handle, lines(b), false)?);
        let of_d = self.matrix(handle, d, false)?;
        let compute = if a.element.is_integer() { self.library.compute_32i } else { COMPUTE_32F };
        // SAFETY: as above.
        unsafe {
            let product = self.make(None, |it| {
                (api.MatmulDescriptorInit)(handle, it, op_a, op_b, of_a, of_b, of_d, of_d, compute)
            })?;
            let choice =
                self.make(None, |it| (api.MatmulAlgSelectionInit)(handle, it, product, 0))?;
            let plan = self.make(Some(api.MatmulPlanDestroy), |it| {
                (api.MatmulPlanInit)(handle, it, product, choice)
            })?;
            Ok([handle, plan])
        }
    }

    fn matrix(&mut self, handle: Object, view: View, is_sparse: bool) -> Result<Object, c_int> {
        let (api, element) =
            (&self.library.api, self.library.types.data_type(view.element).ok_or(NOT_SUPPORTED)?);
        let [rows, cols, stride, batch_stride] =
            [view.rows, view.cols, view.stride, view.batch_stride].map(|it| it as i64);
        let order = if view.layout == Layout::RowMajor { ORDER_ROW } else { ORDER_COL };
        // SAFETY: the objects are live, and each attribute has its documented type.
        unsafe {
            let matrix = self.make(Some(api.MatDescriptorDestroy), |it| match is_sparse {
                true => (api.StructuredDescriptorInit)(
                    handle, it, rows, cols, stride, 16, element, order, 0,
                ),
                false => {
                    (api.DenseDescriptorInit)(handle, it, rows, cols, stride, 16, element, order)
                }
            })?;
            let (set, batches) = (api.MatDescSetAttribute, view.batches as c_int);
            let refused = batches > 1
                && (set(handle, matrix, NUM_BATCHES, untyped(&batches), 4) != 0
                    || set(handle, matrix, BATCH_STRIDE, untyped(&batch_stride), 8) != 0);
            if refused { Err(NOT_SUPPORTED) } else { Ok(matrix) }
        }
    }
}

impl Drop for Objects {
    fn drop(&mut self) {
        for (object, destroy) in self.all.drain(..).rev() {
            // SAFETY: the object came from a box, this is its destructor, and none that is left refers to it.
            unsafe {
                destroy.map(|destroy| destroy(object));
                drop(Box::from_raw(object));
            }
        }
    }
}

pub(super) struct SparseLt<'a> {
    objects: Objects,
    handle: Object,
    plan: Object,
    compressed: Buffer,
    dense: &'a Buffer,
    workspace: Buffer,
}

impl<'a> SparseLt<'a> {
    /// Compresses the 2:4 one of the `operands`, and lets the library search for its fastest kernel.
    /// `None` if it does not take the problem, whose buffers these are.
    pub(super) fn new(
        problem: &Problem,
        stream: &Stream,
        operands @ [a, b]: [&'a Buffer; 2],
        d: &mut Buffer,
    ) -> Result<Option<Self>> {
        let (device, canonical) = (stream.device(), problem.canonical()?);
        let (DeviceName::Gpu(backend, _), true) = (device.name(), problem.operations() > 0.0)
        else {
            return Ok(None);
        };
        let [sparse, dense] =
            if problem.sparse_operand() == Some(Operand::A) { operands } else { [b, a] };
        let product =
            if canonical.sparse == Some(Operand::A) { canonical } else { canonical.transposed() };
        let library @ Library { api, .. } = library(backend)?;
        let mut objects = Objects { library, all: Vec::new() };
        let [handle, plan] = match objects.plan(&product) {
            Ok(made) => made,
            Err(INVALID_VALUE | ARCH_MISMATCH | NOT_SUPPORTED) => return Ok(None),
            Err(status) => return library.check("MatmulPlanInit", status).map(|()| None),
        };
        let (mut bytes, mut scratch_bytes) = (0, 0);
        // SAFETY: the plan describes `sparse`, and the other buffers have the sizes that it asks for.
        let compressed = unsafe {
            let status = (api.SpMMACompressedSize)(handle, plan, &mut bytes, &mut scratch_bytes);
            library.check("SpMMACompressedSize", status)?;
            let (mut compressed, mut scratch) =
                (device.zeros(U8, bytes)?, device.zeros(U8, scratch_bytes)?);
            let (to, through) = (compressed.address_mut(), scratch.address_mut());
            let status =
                (api.SpMMACompress)(handle, plan, sparse.address(), to, through, stream.as_raw());
            library.check("SpMMACompress", status).and(stream.synchronize())?;
            compressed
        };
        let workspace = device.zeros(U8, 0)?;
        let mut peer = Self { objects, handle, plan, compressed, dense, workspace };
        peer.fit_workspace()?;
        peer.multiply(true, stream, d).and(stream.synchronize())?;
        peer.fit_workspace()?;
        Ok(Some(peer))
    }

    pub(super) fn name(&self) -> &'static str {
        self.objects.library.name
    }

    fn fit_workspace(&mut self) -> Result<()> {
        let mut bytes = 0;
        // SAFETY: the objects and the integer are live.
        let status = unsafe {
            (self.objects.library.api.MatmulGetWorkspace)(self.handle, self.plan, &mut bytes)
        };
        self.objects.library.check("MatmulGetWorkspace", status)?;
        self.workspace = self.dense.device().zeros(U8, bytes.max(LEAST_WORKSPACE_BYTES))?;
        Ok(())
    }

    /// `d` is the problem's.
    pub(super) fn run(&mut self, stream: &Stream, d: &mut Buffer) -> Result<()> {
        self.multiply(false, stream, d)
    }

    fn multiply(&mut self, searching: bool, stream: &Stream, d: &mut Buffer) -> Result<()> {
        let api = &self.objects.library.api;
        let function = if searching { api.MatmulSearch } else { api.Matmul };
        let (a, b, d) = (self.compressed.address(), self.dense.address(), d.address_mut());
        let (workspace, streams) = (self.workspace.address_mut(), [stream.as_raw()]);
        // SAFETY: the plan describes these buffers, and its scalars are f32 for every type.
        let status = unsafe {
            function(self.handle, self.plan, &1.0, a, b, &0.0, d, d, workspace, streams.as_ptr(), 1)
        };
        self.objects.library.check(if searching { "MatmulSearch" } else { "Matmul" }, status)
    }
}
