//! The module's functions on buffers.

use super::kernels::{self, Job, KERNELS};
use super::{CompressedMatrix, DenseGroup, Pruning};
use crate::error::{Error, Result};
use crate::layout::Layout::RowMajor;
use crate::matrix::Matrix;
use crate::numeric::ElementType;
use crate::ops::gemm::problem::View;
use crate::runtime::{Argument, Buffer, Device, Kernel, Stream};

/// This module's functions as kernels, for row-major matrices of one type and size. Their results
/// equal the host's bit for bit.
///
/// ```
/// use wavemma::sparse::{OnDevice, Pruning};
/// use wavemma::{Device, ElementType};
///
/// let device = Device::open("auto")?;
/// let (stream, mut kernels) = (device.stream()?, OnDevice::new(&device, ElementType::F32, 1, 4)?);
/// let mut weights = device.upload(&[1.0f32, -3.0, 2.0, 2.0])?;
/// kernels.prune(&stream, &mut weights, Pruning::Strip)?;
/// let [mut values, mut indices] = kernels.compressed_buffers()?;
/// kernels.compress(&stream, &weights, &mut values, &mut indices)?;
/// assert_eq!(values.to_vec::<f32>()?, [-3.0, 2.0]);
/// # Ok::<(), wavemma::Error>(())
/// ```
#[derive(Debug)]
pub struct OnDevice {
    element: ElementType,
    rows: usize,
    cols: usize,
    kernels: Vec<Kernel>,
    /// The offset of the first group that is too dense, or all ones.
    fault: Buffer,
}

fn view_of(element: ElementType, rows: usize, cols: usize) -> View {
    View { start_alignment: View::ALIGNED, ..View::row_major(element, rows, cols) }
}

impl OnDevice {
    /// Compiles the kernels, unless they are in the cache.
    pub fn new(device: &Device, element: ElementType, rows: usize, cols: usize) -> Result<Self> {
        let view = view_of(element, rows, cols);
        kernels::check_size(view)?;
        // SAFETY: the source has no global variables.
        let kernels = unsafe { device.kernels(&kernels::source(view), &KERNELS) }?;
        Ok(Self { element, rows, cols, kernels, fault: device.zeros(ElementType::U8, 8)? })
    }

    /// The name, type and length of the whole matrix, the values and the indices.
    fn parts(&self) -> [(&'static str, ElementType, usize); 3] {
        let [value_cols, index_cols] = CompressedMatrix::widths(self.cols);
        [
            ("the matrix", self.element, self.rows * self.cols),
            ("the values", self.element, self.rows * value_cols),
            ("the indices", ElementType::U8, self.rows * index_cols),
        ]
    }

    /// Room for the [`values`](CompressedMatrix::values) and the
    /// [`indices`](CompressedMatrix::indices).
    pub fn compressed_buffers(&self) -> Result<[Buffer; 2]> {
        let ([_, values, indices], device) = (self.parts(), self.fault.device());
        Ok([device.zeros(values.1, values.2)?, device.zeros(indices.1, indices.2)?])
    }

    /// A copy on the host of what [`compress`](Self::compress) wrote.
    pub fn download(&self, values: &Buffer, indices: &Buffer) -> Result<CompressedMatrix> {
        let [value_cols, index_cols] = CompressedMatrix::widths(self.cols);
        let [values, indices] =
            [(values, value_cols), (indices, index_cols)].map(|(buffer, cols)| {
                let mut part = Matrix::zeros(buffer.element_type(), self.rows, cols, RowMajor)?;
                buffer.read_bytes(0, part.bytes_mut()).map(|()| part)
            });
        CompressedMatrix::from_parts(self.cols, values?, indices?)
    }

    /// `buffers` are in the order of [`parts`](Self::parts).
    fn check_buffers(&self, buffers: &[&Buffer]) -> Result<()> {
        for (buffer, (name, element, length)) in buffers.iter().zip(self.parts()) {
            if buffer.element_type() != element || buffer.len() < length {
                let found = format!("{} of {}", buffer.len(), buffer.element_type());
                let rule =
                    format!("{length} elements of {element} are needed; the buffer has {found}");
                return Err(Error::invalid(name, rule));
            }
            if !buffer.address().is_multiple_of(View::ALIGNED as u64) {
                return Err(Error::invalid(
                    name,
                    "its buffer must start on a multiple of 16 bytes",
                ));
            }
        }
        Ok(())
    }

    fn view(&self) -> View {
        view_of(self.element, self.rows, self.cols)
    }

    /// Queues [`prune`](super::prune).
    pub fn prune(&self, stream: &Stream, matrix: &mut Buffer, method: Pruning) -> Result<()> {
        self.check_buffers(&[matrix])?;
        let job = Job::pruning(method);
        let from = matrix.address().into();
        // SAFETY: these are the kernel's parameters, and the buffer holds all that it touches.
        unsafe {
            job.launch(&self.kernels[job as usize], stream, self.view(), [matrix.into(), from])
        }
    }

    /// Does [`check`](super::check), and waits for the answer.
    pub fn check(&mut self, stream: &Stream, matrix: &Buffer) -> Result<Option<DenseGroup>> {
        self.check_buffers(&[matrix])?;
        // SAFETY: the kernel has no more parameters, and the matrix was just checked.
        unsafe { self.find_fault(Job::Check, stream, matrix, []) }
    }

    /// Does [`compress`](super::compress), and waits to see that the matrix was 2:4.
    pub fn compress(
        &mut self,
        stream: &Stream,
        matrix: &Buffer,
        values: &mut Buffer,
        indices: &mut Buffer,
    ) -> Result<()> {
        self.check_buffers(&[matrix, values, indices])?;
        let outputs = [values.into(), indices.into()];
        // SAFETY: these are the kernel's last parameters, and all three buffers were just checked.
        let fault = unsafe { self.find_fault(Job::Compress, stream, matrix, outputs) }?;
        fault.map_or(Ok(()), |group| Err(group.into()))
    }

    /// # Safety
    /// `outputs` are the rest of the kernel's parameters, and the buffers hold all that it touches.
    unsafe fn find_fault<const N: usize>(
        &mut self,
        job: Job,
        stream: &Stream,
        matrix: &Buffer,
        outputs: [Argument<'_>; N],
    ) -> Result<Option<DenseGroup>> {
        stream.fill_bytes(&mut self.fault, 0xFF)?;
        let view = self.view();
        let pointers = [matrix.into(), (&mut self.fault).into()].into_iter().chain(outputs);
        // SAFETY: passed on from the caller.
        unsafe { job.launch(&self.kernels[job as usize], stream, view, pointers) }?;
        kernels::first_fault(&self.fault, self.cols)
    }

    /// Queues [`expand`](super::expand).
    pub fn expand(
        &self,
        stream: &Stream,
        values: &Buffer,
        indices: &Buffer,
        matrix: &mut Buffer,
    ) -> Result<()> {
        self.check_buffers(&[matrix, values, indices])?;
        let pointers = [matrix.into(), values.into(), indices.into()];
        // SAFETY: these are the kernel's parameters, the buffers hold all that it touches, and an
        // index only chooses among registers.
        unsafe {
            Job::Expand.launch(&self.kernels[Job::Expand as usize], stream, self.view(), pointers)
        }
    }
}
