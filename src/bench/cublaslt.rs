//! cuBLASLt as the peer, for plain products.

use std::ffi::{c_char, c_int, c_void};
use std::ptr::{self, null_mut};
use std::sync::LazyLock;

use cudarc::cublaslt::sys::cublasLtMatmulDescAttributes_t::{self as Attribute, *};
use cudarc::cublaslt::sys::cublasLtMatmulPreferenceAttributes_t::{self as Preference, *};
use cudarc::cublaslt::sys::cublasLtMatrixLayoutAttribute_t::{self as LayoutAttribute, *};
use cudarc::cublaslt::sys::{
    cublasComputeType_t, cublasLtMatmulAlgo_t, cublasLtMatmulHeuristicResult_t, cublasStatus_t,
    cudaDataType_t,
};

use crate::error::{Error, Result};
use crate::layout::Layout;
use crate::numeric::ElementType::{self, *};
use crate::problem::{Canonical, Problem, View};
use crate::runtime::{Backend, Buffer, Device, DeviceName, Stream};
use crate::toolchain::cuda_folders;
use crate::toolchain::library::{Search, c_functions, c_text};

const CHOICES: usize = 8;
const WORKSPACE_BYTES: usize = 32 << 20;

type Opaque = *mut c_void;

c_functions! {
    struct Api {
        fn cublasLtGetStatusString(c_int) -> *const c_char;
        fn cublasLtCreate(*mut Opaque) -> c_int;
        fn cublasLtDestroy(Opaque) -> c_int;
        fn cublasLtMatmulDescCreate(*mut Opaque, cublasComputeType_t, cudaDataType_t) -> c_int;
        fn cublasLtMatmulDescDestroy(Opaque) -> c_int;
        fn cublasLtMatmulDescSetAttribute(Opaque, Attribute, *const c_void, usize) -> c_int;
        fn cublasLtMatrixLayoutCreate(*mut Opaque, cudaDataType_t, u64, u64, i64) -> c_int;
        fn cublasLtMatrixLayoutDestroy(Opaque) -> c_int;
        fn cublasLtMatrixLayoutSetAttribute(Opaque, LayoutAttribute, *const c_void, usize) -> c_int;
        fn cublasLtMatmulPreferenceCreate(*mut Opaque) -> c_int;
        fn cublasLtMatmulPreferenceDestroy(Opaque) -> c_int;
        fn cublasLtMatmulPreferenceSetAttribute(Opaque, Preference, *const c_void, usize) -> c_int;
        fn cublasLtMatmulAlgoGetHeuristic(Opaque, Opaque, Opaque, Opaque, Opaque, Opaque, Opaque, c_int, *mut cublasLtMatmulHeuristicResult_t, *mut c_int) -> c_int;
        fn cublasLtMatmul(Opaque, Opaque, *const u64, u64, Opaque, u64, Opaque, *const u64, u64, Opaque, u64, Opaque, *const cublasLtMatmulAlgo_t, u64, usize, Opaque) -> c_int;
    }
}

fn api() -> Result<&'static Api> {
    static API: LazyLock<Result<Api, String>> = LazyLock::new(|| {
        let names = ["libcublasLt.so.13", "libcublasLt.so.12", "libcublasLt.so"];
        Ok(Search { variable: "WAVEMMA_CUBLASLT", folders: &cuda_folders(), names: &names }
            .open(Api::bind)?
            .0)
    });
    API.as_ref().map_err(|fault| {
        Error::missing(
            "cuBLASLt",
            format!("{fault}. Install the CUDA toolkit, or leave out --against"),
        )
    })
}

/// Calls the library, and turns its status into a `Result`.
macro_rules! call {
    ($api:expr, $function:ident($($argument:expr),* $(,)?)) => {
        match ($api.$function)($($argument),*) {
            0 => Ok(()),
            status => Err(Error::Driver {
                call: stringify!($function),
                message: c_text(($api.cublasLtGetStatusString)(status)).unwrap_or_default(),
            }),
        }
    };
}

/// Sets one attribute of an object.
macro_rules! set {
    ($api:expr, $function:ident($object:expr, $attribute:expr, $value:expr)) => {
        call!(
            $api,
            $function($object.0, $attribute, ptr::from_ref(&$value).cast(), size_of_val(&$value))
        )
    };
}

/// One of the library's objects, with the function that destroys it.
struct Object(Opaque, unsafe extern "C" fn(Opaque) -> c_int);

impl Drop for Object {
    fn drop(&mut self) {
        if !self.0.is_null() {
            // SAFETY: the object is live, and this is its own destructor.
            unsafe { (self.1)(self.0) };
        }
    }
}

fn data_type(element: ElementType) -> Option<cudaDataType_t> {
    Some(match element {
        F64 => cudaDataType_t::CUDA_R_64F,
        F32 | Tf32 => cudaDataType_t::CUDA_R_32F,
        F16 => cudaDataType_t::CUDA_R_16F,
        Bf16 => cudaDataType_t::CUDA_R_16BF,
        I32 => cudaDataType_t::CUDA_R_32I,
        I8 => cudaDataType_t::CUDA_R_8I,
        E4M3 => cudaDataType_t::CUDA_R_8F_E4M3,
        E5M2 => cudaDataType_t::CUDA_R_8F_E5M2,
        _ => return None,
    })
}

/// The library is column-major, so it is given the transposed problem: our B is its A.
pub(super) struct CublasLt {
    api: &'static Api,
    problem: Canonical,
    handle: Object,
    operation: Object,
    /// Of its A, B and D.
    layouts: [Object; 3],
    algorithms: Vec<cublasLtMatmulAlgo_t>,
    workspace: Buffer,
}

impl CublasLt {
    /// `None` if the library does not take the problem.
    pub(super) fn new(device: &Device, problem: &Problem) -> Result<Option<Self>> {
        let problem = problem.canonical()?;
        if !matches!(device.name(), DeviceName::Gpu(Backend::Cuda, _)) || problem.has_epilogue() {
            let rule = "the only peer is cuBLASLt, for plain products on an NVIDIA GPU; leave out --against";
            return Err(Error::invalid(format!("a benchmark on {}", device.name()), rule));
        }
        let (api, input) = (api()?, problem.a.element);
        let types = [input, problem.d.element, input.accumulator()].map(data_type);
        let ([Some(input_type), Some(output_type), Some(scale_type)], 1..) =
            (types, problem.a.span().min(problem.d.span()))
        else {
            return Ok(None);
        };
        let compute_type = match input {
            F64 => cublasComputeType_t::CUBLAS_COMPUTE_64F,
            Tf32 => cublasComputeType_t::CUBLAS_COMPUTE_32F_FAST_TF32,
            I8 => cublasComputeType_t::CUBLAS_COMPUTE_32I,
            _ => cublasComputeType_t::CUBLAS_COMPUTE_32F,
        };
        device.make_current()?;
        let mut peer = Self {
            api,
            problem,
            handle: Object(null_mut(), api.cublasLtDestroy),
            operation: Object(null_mut(), api.cublasLtMatmulDescDestroy),
            layouts: [
                layout(api, problem.b, input_type)?,
                layout(api, problem.a, input_type)?,
                layout(api, problem.d, output_type)?,
            ],
            algorithms: Vec::new(),
            workspace: device.zeros(U8, WORKSPACE_BYTES)?,
        };
        let transposed = |view: View| i32::from(view.layout == Layout::ColMajor);
        // SAFETY: each pointer is to a live value, and each attribute has its documented type.
        unsafe {
            call!(api, cublasLtCreate(&mut peer.handle.0))?;
            call!(api, cublasLtMatmulDescCreate(&mut peer.operation.0, compute_type, scale_type))?;
            set!(
                api,
                cublasLtMatmulDescSetAttribute(
                    peer.operation,
                    CUBLASLT_MATMUL_DESC_TRANSA,
                    transposed(problem.b)
                )
            )?;
            set!(
                api,
                cublasLtMatmulDescSetAttribute(
                    peer.operation,
                    CUBLASLT_MATMUL_DESC_TRANSB,
                    transposed(problem.a)
                )
            )?;
        }
        peer.algorithms = peer.heuristics()?;
        Ok((!peer.algorithms.is_empty()).then_some(peer))
    }

    fn heuristics(&self) -> Result<Vec<cublasLtMatmulAlgo_t>> {
        let (api, [a, b, d]) = (self.api, self.layouts.each_ref().map(|layout| layout.0));
        let mut preference = Object(null_mut(), api.cublasLtMatmulPreferenceDestroy);
        // SAFETY: the objects are live, each attribute has its documented type, and the results are
        // plain data with room for `CHOICES`.
        unsafe {
            call!(api, cublasLtMatmulPreferenceCreate(&mut preference.0))?;
            set!(
                api,
                cublasLtMatmulPreferenceSetAttribute(
                    preference,
                    CUBLASLT_MATMUL_PREF_MAX_WORKSPACE_BYTES,
                    WORKSPACE_BYTES
                )
            )?;
            let (mut found, mut count): ([cublasLtMatmulHeuristicResult_t; CHOICES], _) =
                (std::mem::zeroed(), 0);
            let status = (api.cublasLtMatmulAlgoGetHeuristic)(
                self.handle.0,
                self.operation.0,
                a,
                b,
                d,
                d,
                preference.0,
                CHOICES as c_int,
                found.as_mut_ptr(),
                &mut count,
            );
            let usable = found.iter().take(if status == 0 { count as usize } else { 0 });
            Ok(usable
                .filter(|it| it.state == cublasStatus_t::CUBLAS_STATUS_SUCCESS)
                .map(|it| it.algo)
                .collect())
        }
    }

    pub(super) fn choices(&self) -> usize {
        self.algorithms.len()
    }

    /// Drops all the choices but one, which becomes choice 0.
    pub(super) fn keep(&mut self, choice: usize) {
        self.algorithms = vec![self.algorithms[choice]];
    }

    /// The buffers are those of a plan for the same problem.
    pub(super) fn run(
        &mut self,
        choice: usize,
        stream: &Stream,
        a: &Buffer,
        b: &Buffer,
        d: &mut Buffer,
    ) -> Result<()> {
        let (a, b) = if self.problem.swapped { (b, a) } else { (a, b) };
        let (one, zero) = (self.problem.a.element.accumulator().encode(1.0), 0);
        let ([layout_b, layout_a, layout_d], d) =
            (self.layouts.each_ref().map(|layout| layout.0), d.address_mut());
        // SAFETY: the layouts describe these buffers, and the scalars' low bytes hold the scale type.
        unsafe {
            call!(
                self.api,
                cublasLtMatmul(
                    self.handle.0,
                    self.operation.0,
                    &one,
                    b.address(),
                    layout_b,
                    a.address(),
                    layout_a,
                    &zero,
                    d,
                    layout_d,
                    d,
                    layout_d,
                    &self.algorithms[choice],
                    self.workspace.address_mut(),
                    WORKSPACE_BYTES,
                    stream.handle().0,
                )
            )
        }
    }
}

/// `view`'s memory as a column-major matrix whose columns are its lines.
fn layout(api: &Api, view: View, element: cudaDataType_t) -> Result<Object> {
    let mut layout = Object(null_mut(), api.cublasLtMatrixLayoutDestroy);
    let (length, lines) = (view.line_length() as u64, view.lines() as u64);
    // SAFETY: the pointer is to a live handle, and each attribute has its documented type.
    unsafe {
        call!(
            api,
            cublasLtMatrixLayoutCreate(&mut layout.0, element, length, lines, view.stride as i64)
        )?;
        if view.batches > 1 {
            set!(
                api,
                cublasLtMatrixLayoutSetAttribute(
                    layout,
                    CUBLASLT_MATRIX_LAYOUT_BATCH_COUNT,
                    view.batches as i32
                )
            )?;
            set!(
                api,
                cublasLtMatrixLayoutSetAttribute(
                    layout,
                    CUBLASLT_MATRIX_LAYOUT_STRIDED_BATCH_OFFSET,
                    view.batch_stride as i64
                )
            )?;
        }
    }
    Ok(layout)
}
