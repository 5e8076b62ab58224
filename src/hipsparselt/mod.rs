//! hipSPARSELt's C interface, on our 2:4 products. `docs/hipsparselt.md` is the manual.
//!
//! It stands in this crate so that whole programs on the emulator have it. `bindings/c` exports it.
//!
//! # Safety
//! Each function needs what its namesake does: every pointer is null or to what the header says, and the device's
//! memory is as large as the descriptors say.

#![allow(
    missing_docs,
    clippy::missing_safety_doc,
    clippy::too_many_arguments,
    reason = "the header declares them"
)]

mod call;
mod library;
mod matmul;
mod matrix;
mod objects;
mod operation;
mod plan;
mod product;
mod structured;

pub(crate) use call::{Emulation, emulate};
pub use call::{Status, last_error};
pub use library::*;
pub use matmul::*;
pub use matrix::*;
pub use objects::Opaque;
pub use operation::*;
pub use plan::*;
pub use structured::*;

/// Passes each function's name in C, its name here, and its signature to a macro.
#[macro_export]
#[doc(hidden)]
macro_rules! hipsparselt_functions {
    ($then:ident) => {
        $then! {
            hipsparseLtInitialize = initialize() -> ();
            hipsparseLtGetVersion = get_version(handle: Object, version: *mut i32) -> Status;
            hipsparseLtGetProperty = get_property(property: i32, value: *mut i32) -> Status;
            hipsparseLtGetGitRevision = get_git_revision(handle: Opaque, revision: *mut c_char) -> Status;
            hipsparseLtGetArchName = get_arch_name(name: *mut *mut c_char) -> Status;
            hipsparseLtInit = init(handle: Object) -> Status;
            hipsparseLtDestroy = destroy(handle: Object) -> Status;
            hipsparseLtDenseDescriptorInit = dense_init(handle: Object, matrix: Object, rows: i64, cols: i64,
                stride: i64, alignment: u32, element: i32, order: i32) -> Status;
            hipsparseLtStructuredDescriptorInit = structured_init(handle: Object, matrix: Object, rows: i64,
                cols: i64, stride: i64, alignment: u32, element: i32, order: i32, sparsity: i32) -> Status;
            hipsparseLtMatDescriptorDestroy = matrix_destroy(matrix: Object) -> Status;
            hipsparseLtMatDescSetAttribute = matrix_set(handle: Object, matrix: Object, attribute: i32,
                data: Pointer, size: usize) -> Status;
            hipsparseLtMatDescGetAttribute = matrix_get(handle: Object, matrix: Object, attribute: i32,
                data: Pointer, size: usize) -> Status;
            hipsparseLtMatmulDescriptorInit = operation_init(handle: Object, operation: Object, op_a: i32,
                op_b: i32, a: Object, b: Object, c: Object, d: Object, compute: i32) -> Status;
            hipsparseLtMatmulDescSetAttribute = operation_set(handle: Object, operation: Object, attribute: i32,
                data: Pointer, size: usize) -> Status;
            hipsparseLtMatmulDescGetAttribute = operation_get(handle: Object, operation: Object, attribute: i32,
                data: Pointer, size: usize) -> Status;
            hipsparseLtMatmulAlgSelectionInit = selection_init(handle: Object, selection: Object,
                operation: Object, algorithm: i32) -> Status;
            hipsparseLtMatmulAlgSelectionDestroy = selection_destroy(selection: Object) -> Status;
            hipsparseLtMatmulAlgSetAttribute = selection_set(handle: Object, selection: Object, attribute: i32,
                data: Pointer, size: usize) -> Status;
            hipsparseLtMatmulAlgGetAttribute = selection_get(handle: Object, selection: Object, attribute: i32,
                data: Pointer, size: usize) -> Status;
            hipsparseLtMatmulPlanInit = plan_init(handle: Object, plan: Object, operation: Object,
                selection: Object) -> Status;
            hipsparseLtMatmulPlanDestroy = plan_destroy(plan: Object) -> Status;
            hipsparseLtMatmulGetWorkspace = get_workspace(handle: Object, plan: Object, bytes: *mut usize) -> Status;
            hipsparseLtMatmul = matmul(handle: Object, plan: Object, alpha: Pointer, a: Pointer, b: Pointer,
                beta: Pointer, c: Pointer, d: Pointer, workspace: Pointer, streams: *const Pointer,
                stream_count: i32) -> Status;
            hipsparseLtMatmulSearch = search(handle: Object, plan: Object, alpha: Pointer, a: Pointer, b: Pointer,
                beta: Pointer, c: Pointer, d: Pointer, workspace: Pointer, streams: *const Pointer,
                stream_count: i32) -> Status;
            hipsparseLtSpMMAPrune = prune(handle: Object, operation: Object, from: Pointer, to: Pointer,
                method: i32, stream: Pointer) -> Status;
            hipsparseLtSpMMAPruneCheck = check(handle: Object, operation: Object, from: Pointer, flag: Pointer,
                stream: Pointer) -> Status;
            hipsparseLtSpMMAPrune2 = prune_matrix(handle: Object, matrix: Object, is_a: i32, op: i32,
                from: Pointer, to: Pointer, method: i32, stream: Pointer) -> Status;
            hipsparseLtSpMMAPruneCheck2 = check_matrix(handle: Object, matrix: Object, is_a: i32, op: i32,
                from: Pointer, flag: Pointer, stream: Pointer) -> Status;
            hipsparseLtSpMMACompressedSize = compressed_size(handle: Object, plan: Object, bytes: *mut usize,
                scratch_bytes: *mut usize) -> Status;
            hipsparseLtSpMMACompress = compress(handle: Object, plan: Object, from: Pointer, to: Pointer,
                scratch: Pointer, stream: Pointer) -> Status;
            hipsparseLtSpMMACompressedSize2 = compressed_size_of_matrix(handle: Object, matrix: Object,
                bytes: *mut usize, scratch_bytes: *mut usize) -> Status;
            hipsparseLtSpMMACompress2 = compress_matrix(handle: Object, matrix: Object, is_a: i32, op: i32,
                from: Pointer, to: Pointer, scratch: Pointer, stream: Pointer) -> Status;
            wavemmaSparseLtLastError = last_error() -> *const c_char;
        }
    };
}

/// One of the caller's five kinds of struct.
pub type Object = *mut Opaque;
pub type Pointer = *mut std::ffi::c_void;

/// The function of that name in C, or null.
pub(crate) fn function_named(name: &[u8]) -> *const () {
    macro_rules! find {
        ($($in_c:ident = $own:ident($($argument:ident: $type:ty),*) -> $result:ty;)*) => {
            [$((stringify!($in_c), $own as *const ())),*]
        };
    }
    let all = hipsparselt_functions!(find);
    all.iter().find(|(known, _)| known.as_bytes() == name).map_or(std::ptr::null(), |it| it.1)
}
