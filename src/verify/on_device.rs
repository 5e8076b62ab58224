//! The reference's sums from `reference.hip`, for operands that are on a GPU.

use crate::error::Result;
use crate::numeric::ElementType;
use crate::problem::reference::{Total, Window};
use crate::problem::{Canonical, Factors, View};
use crate::runtime::{Argument, Buffer, Device, Kernel, Launch, Stream};
use crate::toolchain::Source;

const TILE: usize = 64;
const THREADS: u32 = 256;

pub(super) struct DeviceReference {
    kernel: Kernel,
    stream: Stream,
    totals: Buffer,
}

/// The kernel's `factor`: `count` rows of `view` from `first` on.
fn factor(view: View, buffer: &Buffer, batch: usize, first: usize, count: usize) -> [u64; 4] {
    let address =
        buffer.address() + (view.offset(batch, first, 0) * view.element.bits() / 8) as u64;
    [address, view.offset(0, 1, 0) as u64, view.offset(0, 0, 1) as u64, count as u64]
}

impl DeviceReference {
    pub(super) fn new(problem: &Canonical, device: &Device) -> Result<Self> {
        let source =
            Source::new("reference.hip", include_str!("../../device/kernels/reference.hip"));
        let source = source.define("INPUT_TYPE", problem.a.element.cpp_name());
        Ok(Self {
            // SAFETY: the source has no global variables.
            kernel: unsafe { device.kernel(&source, "reference") }?,
            stream: device.stream()?,
            totals: device
                .zeros(ElementType::F64, 2 * super::WINDOW.min(problem.d.rows * problem.d.cols))?,
        })
    }

    /// Sets `totals` to the window's, row by row.
    pub(super) fn totals(
        &mut self,
        problem: &Canonical,
        factors: &Factors<&Buffer>,
        window: &Window,
        totals: &mut [Total],
    ) -> Result<()> {
        let Window { batch, rows, cols } = window;
        let a = factor(problem.a, factors.a, *batch, rows.start, rows.len());
        let b = factor(problem.b.transposed(), factors.b, *batch, cols.start, cols.len());
        let [a, b] = [&a, &b].map(|factor| Argument::bytes(bytemuck::bytes_of(factor)));
        let launch =
            Launch::new((rows.len().div_ceil(TILE) * cols.len().div_ceil(TILE)) as u32, THREADS);
        // The operands may be the results of work on other streams.
        self.stream.device().synchronize()?;
        // SAFETY: these are the kernel's parameters. It reads the window's rows of A and columns of
        // B, and writes two doubles for each of its elements, for which `self.totals` has room.
        unsafe {
            self.kernel.launch(
                &self.stream,
                launch,
                &[a, b, problem.a.cols.into(), (&mut self.totals).into()],
            )
        }?;
        self.totals.read_bytes(0, bytemuck::cast_slice_mut(totals))
    }
}
