//! Pruning, checking and compressing the 2:4 operand. Each view here has K along its rows.
//!
//! A compressed matrix is in the original's format, its [`Parts`], or else in NVIDIA's tiles where those take no
//! more room. Where a kernel cannot read it as it lies, each product first packs it into the workspace.

use super::call::{Status, check_given, elements, give, matrices, on_stream, status_of};
use super::library::Handle;
use super::matrix::Matrix;
use super::objects::{Kind, unknown};
use super::operation::Operation;
use super::plan::Plan;
use super::{Object, Pointer};
use crate::error::{Error, Result};
use crate::layout::Layout;
use crate::numeric::ElementType::{I32, U8};
use crate::ops::gemm::families::kernels::sparse_packing;
use crate::ops::gemm::inputs::check_apart;
use crate::ops::gemm::problem::View;
use crate::ops::sparse::{Parts, Placed, Pruning};
use crate::runtime::{Device, Slice, Stream};

/// Whether its compressed form is the packed one, which kernels read.
pub(super) fn is_packed(view: View, device: &Device) -> bool {
    device.target().is_some_and(|target| {
        sparse_packing::bytes(view, target) == Parts::of(view).bytes()
            && (sparse_packing::is_in_tiles(target) || view.layout == Layout::RowMajor)
    })
}

/// # Safety
/// `first` is to the compressed form of `view`, on the stream's device.
pub(super) unsafe fn compressed<'a>(
    stream: &'a Stream,
    name: &str,
    first: Pointer,
    view: View,
) -> Result<Slice<'a>> {
    if !(first as usize).is_multiple_of(View::ALIGNED) {
        return Err(Error::invalid(name, "a compressed matrix starts on a multiple of 16 bytes"));
    }
    // SAFETY: passed on from the caller.
    unsafe { elements(stream, name, first, U8, Parts::of(view).bytes()) }
}

/// Queues packing a compressed matrix that is not [packed](is_packed).
///
/// # Safety
/// Both addresses are of memory on the stream's device, which holds those forms of `view`.
pub(super) unsafe fn pack(stream: &Stream, view: View, from: u64, to: u64) -> Result<()> {
    let parts = Parts::of(view);
    // SAFETY: passed on from the caller.
    unsafe {
        if stream.device().multiplies_on_cpu() {
            return Placed { address: to, view }.expand(from);
        }
        sparse_packing::repack(
            stream,
            view,
            parts.values,
            [from, from + parts.value_bytes() as u64, to],
        )
    }
}

/// # Safety
/// Here and below, as for the functions that call it.
unsafe fn of_operation(handle: Object, operation: Object) -> Result<View> {
    // SAFETY: passed on from the caller.
    unsafe { Handle::read(handle).and_then(|_| Operation::read(operation)?.structured()) }
}

unsafe fn of_plan(handle: Object, plan: Object) -> Result<View> {
    // SAFETY: passed on from the caller.
    unsafe { Handle::read(handle).and_then(|_| Ok(Plan::read(plan)?.product.structured())) }
}

unsafe fn of_matrix(handle: Object, matrix: Object, is_a: i32, op: i32) -> Result<View> {
    // SAFETY: passed on from the caller.
    let matrix = unsafe { Handle::read(handle).and_then(|_| Matrix::read(matrix)) }?;
    if !matrix.is_structured {
        return Err(Error::refused(
            "sparseMatDescr",
            "it is dense; make it with StructuredDescriptorInit",
        ));
    }
    matrix.after(op).map(|view| if is_a != 0 { view } else { view.transposed() })
}

unsafe fn prune_view(
    view: View,
    from: Pointer,
    to: Pointer,
    method: i32,
    stream: Pointer,
) -> Result<()> {
    check_given([("d_in", from), ("d_out", to)])?;
    let method = *[Pruning::Tile, Pruning::Strip]
        .get(method as usize)
        .ok_or_else(|| unknown("pruneAlg", method))?;
    // SAFETY: passed on from the caller.
    unsafe {
        on_stream(stream, |stream| {
            let (read, written) =
                (matrices(stream, "d_in", from, view)?, matrices(stream, "d_out", to, view)?);
            // Matrices may lie in each other's gaps, as two blocks of a larger one do.
            if from != to && view.span() == (view.rows * view.cols * view.matrices()) as u128 {
                check_apart(("d_out", written), ("d_in", read))?;
            }
            Placed { address: from as u64, view }.prune(stream, method, to as u64)
        })
    }
}

unsafe fn check_view(view: View, from: Pointer, flag: Pointer, stream: Pointer) -> Result<()> {
    check_given([("d_in", from), ("d_valid", flag)])?;
    // SAFETY: passed on from the caller.
    unsafe {
        on_stream(stream, |stream| {
            matrices(stream, "d_in", from, view).and(elements(stream, "d_valid", flag, I32, 1))?;
            Placed { address: from as u64, view }.flag(stream, flag as u64)
        })
    }
}

unsafe fn size_of_view(view: View, bytes: *mut usize, scratch_bytes: *mut usize) -> Result<()> {
    check_given([("compressBufferSize", scratch_bytes.cast())])?;
    // SAFETY: passed on from the caller.
    unsafe {
        give("compressedSize", bytes, Parts::of(view).bytes())
            .and_then(|()| give("compressBufferSize", scratch_bytes, 0))
    }
}

unsafe fn compress_view(view: View, from: Pointer, to: Pointer, stream: Pointer) -> Result<()> {
    check_given([("d_dense", from), ("d_compressed", to)])?;
    // SAFETY: passed on from the caller.
    unsafe {
        on_stream(stream, |stream| {
            let (dense, device) = (matrices(stream, "d_dense", from, view)?, stream.device());
            check_apart(
                ("d_compressed", compressed(stream, "d_compressed", to, view)?),
                ("d_dense", dense),
            )?;
            if is_packed(view, device) && device.target().is_some_and(sparse_packing::is_in_tiles) {
                return sparse_packing::pack(stream, view, from as u64, to as u64);
            }
            Placed { address: from as u64, view }.compress(stream, to as u64)
        })
    }
}

pub unsafe extern "C" fn prune(
    handle: Object,
    operation: Object,
    from: Pointer,
    to: Pointer,
    method: i32,
    stream: Pointer,
) -> Status {
    // SAFETY: here and below, passed on from the caller.
    status_of(|| unsafe { prune_view(of_operation(handle, operation)?, from, to, method, stream) })
}

pub unsafe extern "C" fn prune_matrix(
    handle: Object,
    matrix: Object,
    is_a: i32,
    op: i32,
    from: Pointer,
    to: Pointer,
    method: i32,
    stream: Pointer,
) -> Status {
    // SAFETY: as above.
    status_of(|| unsafe {
        prune_view(of_matrix(handle, matrix, is_a, op)?, from, to, method, stream)
    })
}

pub unsafe extern "C" fn check(
    handle: Object,
    operation: Object,
    from: Pointer,
    flag: Pointer,
    stream: Pointer,
) -> Status {
    // SAFETY: as above.
    status_of(|| unsafe { check_view(of_operation(handle, operation)?, from, flag, stream) })
}

pub unsafe extern "C" fn check_matrix(
    handle: Object,
    matrix: Object,
    is_a: i32,
    op: i32,
    from: Pointer,
    flag: Pointer,
    stream: Pointer,
) -> Status {
    // SAFETY: as above.
    status_of(|| unsafe { check_view(of_matrix(handle, matrix, is_a, op)?, from, flag, stream) })
}

pub unsafe extern "C" fn compressed_size(
    handle: Object,
    plan: Object,
    bytes: *mut usize,
    scratch_bytes: *mut usize,
) -> Status {
    // SAFETY: as above.
    status_of(|| unsafe { size_of_view(of_plan(handle, plan)?, bytes, scratch_bytes) })
}

pub unsafe extern "C" fn compressed_size_of_matrix(
    handle: Object,
    matrix: Object,
    bytes: *mut usize,
    scratch_bytes: *mut usize,
) -> Status {
    // Both sizes are multiples of 8, so it is the same whichever is K.
    // SAFETY: as above.
    status_of(|| unsafe { size_of_view(of_matrix(handle, matrix, 1, 0)?, bytes, scratch_bytes) })
}

pub unsafe extern "C" fn compress(
    handle: Object,
    plan: Object,
    from: Pointer,
    to: Pointer,
    _scratch: Pointer,
    stream: Pointer,
) -> Status {
    // SAFETY: as above.
    status_of(|| unsafe { compress_view(of_plan(handle, plan)?, from, to, stream) })
}

pub unsafe extern "C" fn compress_matrix(
    handle: Object,
    matrix: Object,
    is_a: i32,
    op: i32,
    from: Pointer,
    to: Pointer,
    _scratch: Pointer,
    stream: Pointer,
) -> Status {
    // SAFETY: as above.
    status_of(|| unsafe { compress_view(of_matrix(handle, matrix, is_a, op)?, from, to, stream) })
}
