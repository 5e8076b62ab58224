//! The reference's sums from `reference.hip`, for operands that are on a GPU.

use std::ops::Range;
use std::sync::Arc;

use super::Window;
use crate::engine::shared_kernel;
use crate::error::Result;
use crate::numeric::ElementType;
use crate::ops::gemm::problem::{Canonical, Operands, View};
use crate::runtime::{Argument, Buffer, Device, Kernel, Launch, Slice, Stream};
use crate::toolchain::{Source, kernel_source};
use crate::verify::{Total, Verifier};

const TILE: usize = 64;
const THREADS: u32 = 256;

pub(super) struct DeviceReference {
    kernel: Arc<Kernel>,
    stream: Stream,
    totals: Buffer,
}

/// The kernel's `operand`: the `channels` of A, if `side` is 0, or of B.
fn operand(
    problem: &Canonical,
    operands: &Operands<Slice<'_>>,
    side: usize,
    batch: usize,
    channels: &Range<usize>,
) -> [u64; 12] {
    let address = |slice: Slice<'_>, view: View, row| {
        slice.address() as usize + view.offset(batch, row, 0) * view.element.bits() / 8
    };
    let (view, slice) = [(problem.a, operands.a), (problem.b.transposed(), operands.b)][side];
    let [scales, block_channels, block_depth, groups] =
        match (problem.scales[side], problem.scale_views()[side], operands.scales[side]) {
            (Some(scales), Some(table), Some(slice)) if scales.along_k() => {
                [address(slice, table, 0), scales.channels, scales.depth, table.cols]
            }
            _ => [0; 4],
        };
    let (first, steps) = (view.offset(batch, channels.start, 0), view.steps());
    [
        slice.address() as usize,
        problem.zero_points[side] as usize,
        first,
        steps[0],
        steps[1],
        channels.len(),
        scales,
        channels.start,
        block_channels,
        block_depth,
        groups,
        usize::from(problem.scales[side].is_some_and(|it| it.element == ElementType::E8M0)),
    ]
    .map(|it| it as u64)
}

fn source([a, b]: [ElementType; 2], flushes_below: f64) -> Source {
    kernel_source!("gemm/reference.hip")
        .define("TYPE_A", a.cpp_name())
        .define("TYPE_B", b.cpp_name())
        .define("FLUSHES_BELOW", format!("{flushes_below:e}"))
}

impl DeviceReference {
    pub(super) fn new(verifier: &Verifier, problem: &Canonical, device: &Device) -> Result<Self> {
        let source = source([problem.a.element, problem.b.element], verifier.flushes_below);
        Ok(Self {
            kernel: shared_kernel(device, source, "reference")?,
            stream: device.stream()?,
            totals: device.zeros(
                ElementType::F64,
                3 * super::DEVICE_WINDOW.min(problem.d.rows * problem.d.cols),
            )?,
        })
    }

    /// Sets `totals` to the window's, row by row.
    pub(super) fn totals(
        &mut self,
        problem: &Canonical,
        operands: &Operands<Slice<'_>>,
        window: &Window,
        totals: &mut [Total],
    ) -> Result<()> {
        let Window { batch, rows, cols } = window;
        let (a, b) = (
            operand(problem, operands, 0, *batch, rows),
            operand(problem, operands, 1, *batch, cols),
        );
        let [a, b] = [&a, &b].map(|operand| Argument::bytes(bytemuck::bytes_of(operand)));
        let launch =
            Launch::new((rows.len().div_ceil(TILE) * cols.len().div_ceil(TILE)) as u32, THREADS);
        // The operands may be the results of work on other streams.
        self.stream.device().synchronize()?;
        // SAFETY: these are the kernel's parameters. It reads the window's rows of A and columns of
        // B, and writes three doubles for each of its elements, for which `self.totals` has room.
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

#[cfg(test)]
mod tests {
    use super::*;
    use crate::toolchain::{Emit, compile};

    /// Only a GPU runs it.
    #[test]
    fn it_compiles_for_both_vendors() {
        for target in ["gfx942", "sm_90a"] {
            let source = source([ElementType::Bf16, ElementType::I4], 1e-38);
            assert!(!compile(&source, target.parse().unwrap(), Emit::Assembly).unwrap().is_empty());
        }
    }
}
