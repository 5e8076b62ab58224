//! cuBLASLt and hipBLASLt are one interface under other names and numbers.
//!
//! NVIDIA's numbers are `cudarc`'s. AMD's are those of `hipblaslt.h`, `hipblas-common.h` and
//! `library_types.h`, which `tests/dispatch/mock_hipblaslt.cpp` can be compiled against.

use std::ffi::c_int;
use std::path::PathBuf;

use cudarc::cublaslt::sys::cublasComputeType_t::*;
use cudarc::cublaslt::sys::cublasLtMatmulAlgo_t;
use cudarc::cublaslt::sys::cublasLtMatmulDescAttributes_t::*;
use cudarc::cublaslt::sys::cublasLtMatmulPreferenceAttributes_t::*;
use cudarc::cublaslt::sys::cublasLtMatrixLayoutAttribute_t::*;
use cudarc::cublaslt::sys::cudaDataType_t::*;

use crate::numeric::ElementType::{self, *};
use crate::toolchain::installs::{cuda_libraries, rocm_libraries};

pub(in crate::bench) struct Dialect {
    pub name: &'static str,
    /// What the functions' names start with.
    pub prefix: &'static str,
    pub variable: &'static str,
    pub files: &'static [&'static str],
    pub folders: fn() -> Vec<PathBuf>,
    pub comes_with: &'static str,
    /// The attributes that transpose A and B, and their values for "no" and "yes".
    pub transposes: [c_int; 2],
    pub operations: [c_int; 2],
    pub batch_count: c_int,
    pub batch_stride: c_int,
    pub most_workspace: c_int,
    /// What NVIDIA recommends for Hopper, and what `hipblaslt-bench` gives.
    pub workspace_bytes: usize,
    /// Sums in f64, in f32 of tf32, in i32 and in f32.
    pub compute_types: [c_int; 4],
    pub data_types: &'static [(ElementType, c_int)],
    /// The 64-bit words of an algorithm.
    pub algorithm_words: usize,
}

pub(in crate::bench) const CUBLAS: Dialect = Dialect {
    name: "cuBLASLt",
    prefix: "cublasLt",
    variable: "WAVEMMA_CUBLASLT",
    files: &["libcublasLt.so.13", "libcublasLt.so.12", "libcublasLt.so"],
    folders: || cuda_libraries().collect(),
    comes_with: "the CUDA toolkit",
    transposes: [CUBLASLT_MATMUL_DESC_TRANSA as _, CUBLASLT_MATMUL_DESC_TRANSB as _],
    operations: [0, 1],
    batch_count: CUBLASLT_MATRIX_LAYOUT_BATCH_COUNT as _,
    batch_stride: CUBLASLT_MATRIX_LAYOUT_STRIDED_BATCH_OFFSET as _,
    most_workspace: CUBLASLT_MATMUL_PREF_MAX_WORKSPACE_BYTES as _,
    workspace_bytes: 32 << 20,
    compute_types: [
        CUBLAS_COMPUTE_64F as _,
        CUBLAS_COMPUTE_32F_FAST_TF32 as _,
        CUBLAS_COMPUTE_32I as _,
        CUBLAS_COMPUTE_32F as _,
    ],
    data_types: &[
        (F64, CUDA_R_64F as _),
        (F32, CUDA_R_32F as _),
        (F16, CUDA_R_16F as _),
        (Bf16, CUDA_R_16BF as _),
        (I32, CUDA_R_32I as _),
        (I8, CUDA_R_8I as _),
        (E4M3, CUDA_R_8F_E4M3 as _),
        (E5M2, CUDA_R_8F_E5M2 as _),
    ],
    algorithm_words: size_of::<cublasLtMatmulAlgo_t>() / 8,
};

pub(in crate::bench) const HIPBLAS: Dialect = Dialect {
    name: "hipBLASLt",
    prefix: "hipblasLt",
    variable: "WAVEMMA_HIPBLASLT",
    files: &["libhipblaslt.so.1", "libhipblaslt.so.0", "libhipblaslt.so"],
    folders: || rocm_libraries().collect(),
    comes_with: "ROCm's hipblaslt package",
    transposes: [0, 1],
    operations: [111, 112],
    batch_count: 0,
    batch_stride: 1,
    most_workspace: 1,
    workspace_bytes: 128 << 20,
    compute_types: [7, 6, 9, 2],
    data_types: &[
        (F64, 1),
        (F32, 0),
        (F16, 2),
        (Bf16, 14),
        (I32, 10),
        (I8, 3),
        (E4M3, 28),
        (E5M2, 29),
        (E4M3Fnuz, 1000),
        (E5M2Fnuz, 1001),
    ],
    algorithm_words: 3,
};

impl Dialect {
    pub(in crate::bench) fn data_type(&self, element: ElementType) -> Option<c_int> {
        let stored = if element == Tf32 { F32 } else { element };
        self.data_types.iter().find(|(ours, _)| *ours == stored).map(|(_, theirs)| *theirs)
    }

    pub(super) fn compute_type(&self, input: ElementType) -> c_int {
        let [double, tf32, integer, single] = self.compute_types;
        match input {
            F64 => double,
            Tf32 => tf32,
            I8 => integer,
            _ => single,
        }
    }
}
