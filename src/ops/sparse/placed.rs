//! 2:4 matrices in someone else's memory, in any strides, on any device.

use std::slice;

use super::kernels::{self, Job, KERNELS, values_of};
use super::{CompressedMatrix, DenseGroup, Pruning};
use crate::engine::shared_kernel;
use crate::error::Result;
use crate::layout::Layout::RowMajor;
use crate::matrix::Matrix;
use crate::numeric::ElementType::U8;
use crate::ops::gemm::problem::View;
use crate::runtime::{Argument, Stream};

/// Matrices with their zeros. The view has K along its rows.
///
/// The unsafe methods need them to be on the stream's device, as all else that they are given the address of.
#[derive(Clone, Copy)]
pub(crate) struct Placed {
    pub address: u64,
    pub view: View,
}

/// How they lie once compressed, as hipSPARSELt has it: all the values, and then all the indices.
#[derive(Clone, Copy)]
pub(crate) struct Parts {
    pub values: View,
    indices: View,
}

impl Parts {
    pub(crate) fn of(dense: View) -> Self {
        let cols = CompressedMatrix::widths(dense.cols)[1];
        let (batches, batch_stride) = (dense.matrices(), dense.rows * cols);
        Self {
            values: values_of(dense),
            indices: View { batches, batch_stride, ..View::row_major(U8, dense.rows, cols) },
        }
    }

    pub(crate) fn value_bytes(self) -> usize {
        self.values.element.bytes(self.values.span() as usize) as usize
    }

    pub(crate) fn bytes(self) -> usize {
        self.value_bytes() + self.indices.span() as usize
    }

    fn at(self, address: u64) -> [Placed; 2] {
        let indices = Placed { address: address + self.value_bytes() as u64, view: self.indices };
        [Placed { address, view: self.values }, indices]
    }
}

impl Placed {
    /// # Safety
    /// `pointers` are the kernel's parameters but the last. They are `others`, and this one's address.
    unsafe fn queue<const N: usize>(
        self,
        job: Job,
        stream: &Stream,
        others: u64,
        pointers: [Argument<'_>; N],
    ) -> Result<()> {
        let start_alignment = 1 << (self.address | others | View::ALIGNED as u64).trailing_zeros();
        let view = View { start_alignment, ..self.view };
        kernels::check_size(view)?;
        let kernel = shared_kernel(stream.device(), kernels::source(view), KERNELS[job as usize])?;
        // SAFETY: passed on from the caller.
        unsafe { job.launch(&kernel, stream, view, pointers) }
    }

    /// Calls `visit` with the address and the size of each line of one matrix.
    fn each_line(self, batch: usize, mut visit: impl FnMut(usize, *mut u8, usize)) {
        let (view, size) = (self.view, self.view.element.bits() / 8);
        for line in 0..view.lines() {
            let offset = (batch * view.batch_stride + line * view.stride) * size;
            visit(line, (self.address + offset as u64) as *mut u8, view.line_length() * size);
        }
    }

    /// # Safety
    /// They are on the host.
    unsafe fn read(self, batch: usize) -> Result<Matrix> {
        let mut matrix =
            Matrix::zeros(self.view.element, self.view.rows, self.view.cols, self.view.layout)?;
        // SAFETY: passed on from the caller.
        self.each_line(batch, |line, from, size| unsafe {
            matrix.bytes_mut()[line * size..][..size]
                .copy_from_slice(slice::from_raw_parts(from, size))
        });
        Ok(matrix)
    }

    /// # Safety
    /// They are on the host, and may be written. `matrix` has the type and sizes of one.
    unsafe fn write(self, batch: usize, matrix: Matrix) -> Result<()> {
        let matrix = matrix.into_layout(self.view.layout)?;
        // SAFETY: passed on from the caller.
        self.each_line(batch, |line, to, size| unsafe {
            to.copy_from(matrix.bytes()[line * size..][..size].as_ptr(), size)
        });
        Ok(())
    }

    fn batches(self) -> std::ops::Range<usize> {
        0..if self.view.span() > 0 { self.view.matrices() } else { 0 }
    }

    /// Queues writing what stays of them to `to`, which lies as they do, and is their own address or apart from them.
    pub(crate) unsafe fn prune(self, stream: &Stream, method: Pruning, to: u64) -> Result<()> {
        // SAFETY: passed on from the caller.
        unsafe {
            if !stream.device().multiplies_on_cpu() {
                return self.queue(
                    Job::pruning(method),
                    stream,
                    to,
                    [to.into(), self.address.into()],
                );
            }
            self.batches().try_for_each(|batch| {
                let mut matrix = self.read(batch)?;
                super::prune(&mut matrix, method)?;
                Self { address: to, ..self }.write(batch, matrix)
            })
        }
    }

    /// The first group of one matrix on a GPU that is too dense. It waits for the device.
    pub(crate) unsafe fn check(self, stream: &Stream) -> Result<Option<DenseGroup>> {
        let mut fault = stream.device().upload(&[0xFFu8; 8])?;
        // SAFETY: passed on from the caller.
        unsafe { self.queue(Job::Check, stream, 0, [self.address.into(), (&mut fault).into()]) }?;
        kernels::first_fault(&fault, self.view.cols)
    }

    /// Queues setting the i32 at `flag`: to 1 if any group is too dense, and else to 0.
    pub(crate) unsafe fn flag(self, stream: &Stream, flag: u64) -> Result<()> {
        // SAFETY: passed on from the caller.
        unsafe {
            kernels::check_size(self.view)?;
            stream.zero(flag, size_of::<i32>())?;
            if !stream.device().multiplies_on_cpu() {
                return self.queue(Job::Flag, stream, 0, [self.address.into(), flag.into()]);
            }
            for batch in self.batches() {
                *(flag as *mut i32) |= i32::from(super::check(&self.read(batch)?).is_err());
            }
        }
        Ok(())
    }

    /// Queues writing their [`Parts`] to `to`. A group that is too dense keeps two of its values.
    pub(crate) unsafe fn compress(self, stream: &Stream, to: u64) -> Result<()> {
        let [values, indices] = Parts::of(self.view).at(to);
        // SAFETY: passed on from the caller.
        unsafe {
            if !stream.device().multiplies_on_cpu() {
                let pointers =
                    [self.address, 0, values.address, indices.address].map(Argument::from);
                return self.queue(Job::Compress, stream, to, pointers);
            }
            self.batches().try_for_each(|batch| {
                let mut matrix = self.read(batch)?;
                super::prune(&mut matrix, Pruning::Strip)?;
                let compressed = super::compress(&matrix)?;
                values.write(batch, compressed.values().clone())?;
                indices.write(batch, compressed.indices().clone())
            })
        }
    }

    /// Writes them, on the host, from their [`Parts`] at `from`.
    pub(crate) unsafe fn expand(self, from: u64) -> Result<()> {
        let [values, indices] = Parts::of(self.view).at(from);
        // SAFETY: passed on from the caller.
        self.batches().try_for_each(|batch| unsafe {
            let (values, indices) =
                (values.read(batch)?.into_layout(RowMajor)?, indices.read(batch)?);
            self.write(
                batch,
                super::expand(&CompressedMatrix::from_parts(self.view.cols, values, indices)?)?,
            )
        })
    }
}
