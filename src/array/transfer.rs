//! Copies between an array and the host's own memory. Each waits for its stream.

use super::Array;
use super::copy::copy;
use super::strided::Strided;
use crate::error::{Error, Result};
use crate::layout::Layout::RowMajor;
use crate::matrix::Matrix;
use crate::numeric::ElementType::U8;
use crate::runtime::{Device, DeviceName, Slice, SliceMut, Stream};

impl Array<'_> {
    pub(super) fn row_major_at(&self, address: u64) -> Strided {
        Strided { address, ..self.elements.packed(self.dtype(), RowMajor, |_| false) }
    }

    /// A copy, whose columns are the last axis.
    pub fn to_matrix(&self, stream: &Stream) -> Result<Matrix> {
        let (shape, element) = (self.shape(), self.element_type("array")?);
        let (cols, others) = shape.split_last().unwrap_or((&1, &[]));
        if self.is_compressed || element.bits() < 8 {
            return Err(Error::invalid(
                "array",
                "it must be dense, and have 8 bits or more; convert it",
            ));
        }
        self.device.check_owns("stream", stream.device())?;
        stream.synchronize()?;
        let (span, mut matrix) = (
            self.elements.span(),
            Matrix::zeros(element, others.iter().product(), *cols, RowMajor)?,
        );
        let length = (span.end - span.start) as usize;
        // SAFETY: the elements lie in one allocation.
        let bytes = unsafe { Slice::from_raw(self.device, span.start as _, U8, length) }?
            .bytes(0..length)?;
        let from = Strided {
            address: bytes.as_ptr() as u64 + (self.elements.address - span.start),
            ..self.elements.clone()
        };
        let to = self.row_major_at(matrix.bytes_mut().as_mut_ptr() as u64);
        let host =
            self.device.is_gpu().then(|| Device::named(DeviceName::Cpu)?.stream()).transpose()?;
        // SAFETY: both are the host's, and the matrix is new and of this size.
        unsafe { copy(host.as_ref().unwrap_or(stream), &from, &to) }.map(|()| matrix)
    }

    /// Fills a new row-major array with a `matrix` of its type and as many elements.
    pub fn fill(&self, stream: &Stream, matrix: &Matrix) -> Result<()> {
        if self.dtype() != matrix.element_type().into() || matrix.layout() != RowMajor {
            return Err(Error::invalid(
                "matrix",
                format!("it must be row-major, and hold {}", self.dtype()),
            ));
        }
        self.write_bytes(stream, matrix.bytes())
    }

    pub(super) fn write_bytes(&self, stream: &Stream, bytes: &[u8]) -> Result<()> {
        self.check_takes_result([])?;
        let span = self.elements.span();
        if self.elements != self.row_major_at(span.start)
            || span.end - span.start != bytes.len() as u64
        {
            return Err(Error::invalid(
                "out",
                format!("it is a new row-major array of {} bytes", bytes.len()),
            ));
        }
        self.device.check_owns("stream", stream.device())?;
        // The library's allocator may have handed out memory that earlier work still uses.
        stream.synchronize()?;
        // SAFETY: the array is just these bytes, and may be written.
        unsafe { SliceMut::from_raw(self.device, self.as_raw(), U8, bytes.len()) }?
            .write_bytes(bytes)
    }
}
