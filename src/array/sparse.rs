//! [2:4 sparsity](crate::sparse) for arrays of two axes, whose rows run along K.

use std::ffi::c_void;

use super::Array;
use super::copy::copy;
use crate::error::{Error, Result};
use crate::numeric::ElementType;
use crate::ops::gemm::families::kernels::sparse_packing;
use crate::ops::gemm::problem::View;
use crate::ops::sparse::{self, Placed, Pruning};
use crate::runtime::{Device, Stream};

impl Array<'_> {
    /// Its place, as if it had no gaps.
    fn as_matrix(&self, name: &str) -> Result<Placed> {
        let (&[rows, cols], false) = (&self.elements.axes[..], self.is_compressed) else {
            return Err(Error::invalid(
                name,
                format!("it is a dense array of two axes, not {:?}", self.shape()),
            ));
        };
        let element = self.element_type(name)?;
        sparse::CompressedMatrix::check_type(element)?;
        Ok(Placed {
            address: self.elements.address,
            view: View::row_major(element, rows.size, cols.size),
        })
    }

    fn is_plain(&self) -> bool {
        let address = self.elements.address;
        self.elements == self.row_major_at(address) && address.is_multiple_of(View::ALIGNED as u64)
    }
}

/// Queues writing `matrix` to `out`, with zeros for what pruning drops. `out` is row-major, and starts on
/// 16 bytes, as a new array does.
pub fn prune(stream: &Stream, matrix: &Array<'_>, method: Pruning, out: &Array<'_>) -> Result<()> {
    let to = matrix.as_matrix("matrix").and_then(|_| out.as_matrix("out"))?;
    [("matrix", matrix), ("out", out)]
        .iter()
        .try_for_each(|(name, it)| stream.device().check_owns(name, it.device))?;
    out.check_takes_result([("matrix", matrix)])?;
    if (matrix.shape(), matrix.dtype()) != (out.shape(), out.dtype()) || !out.is_plain() {
        return Err(Error::invalid(
            "out",
            "it has the matrix's shape and type, and is a new row-major array",
        ));
    }
    // SAFETY: both were just checked.
    unsafe {
        if stream.device().is_gpu() {
            return copy(stream, &matrix.elements, &out.elements)
                .and_then(|()| to.prune(stream, method, to.address));
        }
        let mut pruned = matrix.to_matrix(stream)?;
        sparse::prune(&mut pruned, method)?;
        copy(stream, &out.row_major_at(pruned.bytes().as_ptr() as u64), &out.elements)
    }
}

/// Fails, naming the first group, unless `matrix` is 2:4. It waits for the device.
pub fn check(stream: &Stream, matrix: &Array<'_>) -> Result<()> {
    let (place, device) = (matrix.as_matrix("matrix")?, stream.device());
    device.check_owns("matrix", matrix.device)?;
    if !device.is_gpu() {
        return Ok(sparse::check(&matrix.to_matrix(stream)?)?);
    }
    let own = (!matrix.is_plain())
        .then(|| device.allocate(place.view.element, place.view.span() as usize))
        .transpose()?;
    let address = own.as_ref().map_or(place.address, |it| it.address());
    // SAFETY: the matrix is on this device, and a copy has room of its own.
    let fault = unsafe {
        own.iter()
            .try_for_each(|_| copy(stream, &matrix.elements, &matrix.row_major_at(address)))?;
        Placed { address, ..place }.check(stream)?
    };
    fault.map_or(Ok(()), |group| Err(group.into()))
}

fn packed_bytes(device: &Device, view: View) -> Result<usize> {
    Ok(if device.is_gpu() {
        sparse_packing::bytes(view, device.kernel_target()?)
    } else {
        view.element.bytes(view.rows * view.cols) as usize
    })
}

/// The size of what [`compress`] makes of `matrix`.
pub fn compressed_bytes(matrix: &Array<'_>) -> Result<usize> {
    let view @ View { element, .. } = matrix.as_matrix("matrix")?.view;
    if element.bits() > 16 {
        let rule = format!("a 2:4 product takes 8 or 16 bits, not {element}; convert it");
        return Err(Error::invalid("matrix", rule));
    }
    packed_bytes(matrix.device, view)
}

/// Queues packing the two largest of each group of `matrix` into `out`, a new vector of
/// [`compressed_bytes`]. The form is this device's own, and not for storing.
pub fn compress(stream: &Stream, matrix: &Array<'_>, out: &Array<'_>) -> Result<()> {
    let (place, bytes) = (matrix.as_matrix("matrix")?, compressed_bytes(matrix)?);
    [("matrix", matrix), ("out", out)]
        .iter()
        .try_for_each(|(name, it)| stream.device().check_owns(name, it.device))?;
    out.check_takes_result([("matrix", matrix)])?;
    out.check_holds_packed(bytes)?;
    if !stream.device().is_gpu() {
        let elements = matrix.row_major_at(out.elements.address);
        return prune(stream, matrix, Pruning::Strip, &Array { elements, ..out.clone() });
    }
    let steps = matrix
        .elements
        .matrix()
        .map(|axis| (axis.stride / matrix.dtype().bytes() as isize) as usize);
    // SAFETY: both were just checked.
    unsafe {
        sparse_packing::pack_strided(stream, place.view, steps, place.address, out.elements.address)
    }
}

impl<'a> Array<'a> {
    fn check_holds_packed(&self, bytes: usize) -> Result<()> {
        if self.dtype() == ElementType::U8.into() && self.shape() == [bytes] && self.is_plain() {
            return Ok(());
        }
        Err(Error::invalid("the compressed matrix", format!("it is a new vector of {bytes} u8")))
    }

    /// The matrix that these bytes stand for, as an operand of a [`Matmul`](super::Matmul): `a` as it is, or
    /// `b` once [transposed](Self::transposed).
    ///
    /// # Safety
    /// They are what [`compress`] made of such a matrix.
    pub unsafe fn as_compressed(
        &self,
        element: ElementType,
        [rows, cols]: [usize; 2],
    ) -> Result<Self> {
        let (first, size) = (self.elements.address as *const c_void, element.bits() as isize / 8);
        let axes = [(rows, size.wrapping_mul(cols as isize)), (cols, size)];
        // SAFETY: the elements of a compressed array are never taken for dense ones.
        let dense = unsafe { Self::from_raw(self.device, first, element.into(), axes) }?;
        self.check_holds_packed(compressed_bytes(&dense)?)?;
        Ok(Self { is_compressed: true, ..dense })
    }
}
