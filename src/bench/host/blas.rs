//! MKL and OpenBLAS as peers, through CBLAS with 32-bit sizes.

use std::ffi::c_int as Int;
use std::sync::LazyLock;

use super::{Operands, Peer};
use crate::error::Result;
use crate::layout::Layout;
use crate::numeric::ElementType::*;
use crate::numeric::packing;
use crate::toolchain::library::{Search, c_functions};

type In = *const u8;
type Out = *mut u8;
type Gemm<T> = unsafe extern "C" fn(Int, Int, Int, Int, Int, Int, T, In, Int, In, Int, T, Out, Int);

// From `cblas.h` and `mkl_cblas.h`.
const ROW_MAJOR: Int = 101;
const AS_IT_IS: Int = 111;
const TRANSPOSED: Int = 112;
const PACKED: Int = 151;
const B_MATRIX: Int = 162;
const ONE_OFFSET: Int = 173;

c_functions! {
    struct Mkl {
        fn MKL_Set_Num_Threads(Int) -> ();
        fn cblas_dgemm(Int, Int, Int, Int, Int, Int, f64, In, Int, In, Int, f64, Out, Int) -> ();
        fn cblas_sgemm(Int, Int, Int, Int, Int, Int, f32, In, Int, In, Int, f32, Out, Int) -> ();
        fn cblas_sgemm_pack_get_size(Int, Int, Int, Int) -> usize;
        fn cblas_sgemm_pack(Int, Int, Int, Int, Int, Int, f32, In, Int, Out) -> ();
        fn cblas_sgemm_compute(Int, Int, Int, Int, Int, Int, In, Int, In, Int, f32, Out, Int) -> ();
        fn cblas_gemm_bf16bf16f32(Int, Int, Int, Int, Int, Int, f32, In, Int, In, Int, f32, Out, Int) -> ();
        fn cblas_gemm_bf16bf16f32_pack_get_size(Int, Int, Int, Int) -> usize;
        fn cblas_gemm_bf16bf16f32_pack(Int, Int, Int, Int, Int, Int, In, Int, Out) -> ();
        fn cblas_gemm_bf16bf16f32_compute(Int, Int, Int, Int, Int, Int, f32, In, Int, In, Int, f32, Out, Int) -> ();
        fn cblas_gemm_s8u8s32(Int, Int, Int, Int, Int, Int, Int, f32, In, Int, i8, In, Int, i8, f32, Out, Int, *const i32) -> ();
        fn cblas_gemm_s8u8s32_pack_get_size(Int, Int, Int, Int) -> usize;
        fn cblas_gemm_s8u8s32_pack(Int, Int, Int, Int, Int, Int, In, Int, Out) -> ();
        fn cblas_gemm_s8u8s32_compute(Int, Int, Int, Int, Int, Int, Int, f32, In, Int, i8, In, Int, i8, f32, Out, Int, *const i32) -> ();
    }
}

static MKL: LazyLock<Result<Mkl, String>> = LazyLock::new(|| {
    let names = ["libmkl_rt.so.3", "libmkl_rt.so.2", "libmkl_rt.so"];
    Ok(Search { variable: "WAVEMMA_MKL", folders: [], names: &names }.open(Mkl::bind)?.0)
});

struct OpenBlas {
    set_threads: unsafe extern "C" fn(Int),
    dgemm: Gemm<f64>,
    sgemm: Gemm<f32>,
}

static OPENBLAS: LazyLock<Result<OpenBlas, String>> = LazyLock::new(|| {
    let names = ["libscipy_openblas.so", "libopenblas.so.0"];
    // SAFETY: the path names OpenBLAS, whose functions have the signatures that CBLAS declares.
    let bind = |path: &std::path::Path| unsafe {
        let library = std::mem::ManuallyDrop::new(libloading::Library::new(path)?);
        // SciPy's build puts this before every name.
        let prefix = library.get::<Gemm<f32>>("scipy_cblas_sgemm").map_or("", |_| "scipy_");
        Ok(OpenBlas {
            set_threads: *library.get(format!("{prefix}openblas_set_num_threads"))?,
            dgemm: *library.get(format!("{prefix}cblas_dgemm"))?,
            sgemm: *library.get(format!("{prefix}cblas_sgemm"))?,
        })
    };
    Ok(Search { variable: "WAVEMMA_OPENBLAS", folders: [], names: &names }.open(bind)?.0)
});

/// A product in CBLAS's terms.
#[derive(Clone, Copy)]
struct Call {
    order: Int,
    turns: [Int; 2],
    sizes: [Int; 3],
    strides: [Int; 3],
    pointers: [Out; 3],
}

impl Call {
    /// `None` for a batch, or for sizes past 32 bits.
    fn new(Operands { views: views @ [a, b, d], pointers, .. }: Operands) -> Option<Self> {
        let narrow = |[x, y, z]: [usize; 3]| {
            Some([x.try_into().ok()?, y.try_into().ok()?, z.try_into().ok()?])
        };
        (d.batches == 1).then_some(Self {
            order: ROW_MAJOR + Int::from(d.layout == Layout::ColMajor),
            turns: [a, b].map(|view| if view.layout == d.layout { AS_IT_IS } else { TRANSPOSED }),
            sizes: narrow([d.rows, d.cols, a.cols])?,
            strides: narrow(views.map(|view| view.stride))?,
            pointers,
        })
    }

    /// # Safety
    /// `gemm` takes the operands' types.
    unsafe fn peer<T: From<f32> + 'static>(self, name: &'static str, gemm: Gemm<T>) -> Peer {
        let Self {
            order,
            turns: [ta, tb],
            sizes: [m, n, k],
            strides: [lda, ldb, ldd],
            pointers: [a, b, d],
        } = self;
        Peer::new(name, move || {
            // SAFETY: passed on from the caller.
            unsafe { gemm(order, ta, tb, m, n, k, 1.0.into(), a, lda, b, ldb, 0.0.into(), d, ldd) };
            Ok(())
        })
    }
}

/// # Safety
/// As for [`super::Library`].
pub(super) unsafe fn openblas_peers(
    operands: Operands,
) -> Result<Result<Vec<Peer>>, &'static String> {
    let api = OPENBLAS.as_ref()?;
    // SAFETY: each function gets its own types; the caller vouches for the memory.
    Ok(Ok(unsafe {
        (api.set_threads)(operands.threads);
        match (Call::new(operands), operands.views.map(|view| view.element)) {
            (Some(call), [F64, F64, F64]) => vec![call.peer("OpenBLAS", api.dgemm)],
            (Some(call), [F32, F32, F32]) => vec![call.peer("OpenBLAS", api.sgemm)],
            _ => Vec::new(),
        }
    }))
}

/// # Safety
/// As for [`super::Library`].
pub(super) unsafe fn mkl_peers(operands: Operands) -> Result<Result<Vec<Peer>>, &'static String> {
    let api = MKL.as_ref()?;
    // SAFETY: passed on from the caller.
    Ok(Call::new(operands).map_or(Ok(Vec::new()), |call| unsafe { mkl(api, operands, call) }))
}

unsafe fn mkl(api: &'static Mkl, operands: Operands, call: Call) -> Result<Vec<Peer>> {
    const PAGE: usize = 4096;
    let Call {
        order,
        turns: [ta, tb],
        sizes: [m, n, k],
        strides: [lda, ldb, ldd],
        pointers: [a, b, d],
    } = call;
    let mut peers = Vec::new();
    macro_rules! add_packed {
        ($size:ident, |$packed:ident| $pack:expr, $compute:expr) => {
            if operands.may_pack {
                let mut room =
                    packing::zeroed::<u8>(((api.$size)(B_MATRIX, m, n, k) + PAGE) as u128)?;
                let $packed = room.as_mut_ptr().add(room.as_ptr().align_offset(PAGE));
                $pack;
                peers.push(Peer::new("MKL, packed", move || {
                    let _alive = &room;
                    $compute;
                    Ok(())
                }));
            }
        };
    }
    // SAFETY: each function gets its own types, and packed weights get the room that MKL asks for.
    unsafe {
        (api.MKL_Set_Num_Threads)(operands.threads);
        match operands.views.map(|view| view.element) {
            [F64, F64, F64] => peers.push(call.peer("MKL", api.cblas_dgemm)),
            [F32, F32, F32] => {
                peers.push(call.peer("MKL", api.cblas_sgemm));
                add_packed!(
                    cblas_sgemm_pack_get_size,
                    |packed| (api.cblas_sgemm_pack)(
                        order, B_MATRIX, tb, m, n, k, 1.0, b, ldb, packed
                    ),
                    (api.cblas_sgemm_compute)(
                        order, ta, PACKED, m, n, k, a, lda, packed, ldb, 0.0, d, ldd
                    )
                );
            }
            [Bf16, Bf16, F32] => {
                peers.push(call.peer("MKL", api.cblas_gemm_bf16bf16f32));
                let (pack, compute) =
                    (api.cblas_gemm_bf16bf16f32_pack, api.cblas_gemm_bf16bf16f32_compute);
                add_packed!(
                    cblas_gemm_bf16bf16f32_pack_get_size,
                    |packed| pack(order, B_MATRIX, tb, m, n, k, b, ldb, packed),
                    compute(order, ta, PACKED, m, n, k, 1.0, a, lda, packed, ldb, 0.0, d, ldd)
                );
            }
            // In the other order it takes A as the signed one.
            [U8, I8, I32] if order == ROW_MAJOR => {
                let (gemm, compute) = (api.cblas_gemm_s8u8s32, api.cblas_gemm_s8u8s32_compute);
                peers.push(Peer::new("MKL", move || {
                    gemm(
                        order, ta, tb, ONE_OFFSET, m, n, k, 1.0, a, lda, 0, b, ldb, 0, 0.0, d, ldd,
                        &0,
                    );
                    Ok(())
                }));
                add_packed!(
                    cblas_gemm_s8u8s32_pack_get_size,
                    |packed| (api.cblas_gemm_s8u8s32_pack)(
                        order, B_MATRIX, tb, m, n, k, b, ldb, packed
                    ),
                    compute(
                        order, ta, PACKED, ONE_OFFSET, m, n, k, 1.0, a, lda, 0, packed, ldb, 0,
                        0.0, d, ldd, &0
                    )
                );
            }
            _ => {}
        }
    }
    Ok(peers)
}
