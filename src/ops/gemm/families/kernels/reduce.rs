//! The host's side of `reduce.hip`, which adds up the parts of a split product.

use super::arguments::{Addresses, Arguments, Operand, by_bytes};
use crate::error::Result;
use crate::ops::gemm::problem::{Canonical, View};
use crate::runtime::{Kernel, Launch, Stream};
use crate::toolchain::{Source, kernel_source};

const TILE: usize = 16;
/// Of each wave.
const PARTS_IN_FLIGHT: u32 = 6;
const MOST_WAVES: u32 = 8;
pub(crate) const LARGEST_PARTS_BYTES: u128 = 32 << 20;

/// The parts stay in the accumulator's type, and are padded to whole tiles.
pub(crate) fn parts(problem: &Canonical, splits: usize) -> View {
    let (d, stride) = (problem.d, problem.d.cols.next_multiple_of(TILE));
    let (element, batch_stride) =
        (problem.a.element.accumulator(), d.rows.next_multiple_of(TILE).saturating_mul(stride));
    let batches = d.batches.saturating_mul(splits);
    View { element, batches, stride, batch_stride, start_alignment: View::ALIGNED, ..d }
}

/// The most parts, up to `wanted`, that `steps` can be cut into with none left empty.
pub(crate) fn filled_parts(steps: usize, wanted: usize) -> usize {
    steps.div_ceil(steps.div_ceil(wanted))
}

pub(crate) fn source() -> Source {
    kernel_source!("gemm/reduce.hip")
}

/// # Safety
/// As for [`Configuration::launch`](super::Configuration::launch); `parts` is a view and its address.
pub(crate) unsafe fn launch(
    kernel: &Kernel,
    stream: &Stream,
    problem: &Canonical,
    operands: Addresses,
    (parts, address): (View, u64),
) -> Result<()> {
    let d = problem.d;
    let tiles = d.rows.div_ceil(TILE) * d.cols.div_ceil(TILE) * d.batches;
    let (arguments, splits) =
        (Arguments::new(problem, operands), (parts.batches / d.batches) as u32);
    let waves = splits.div_ceil(PARTS_IN_FLIGHT).min(MOST_WAVES);
    let launch = Launch::of_waves(tiles as u32, waves).starting_early();
    // SAFETY: these are the kernel's parameters; it reads whole tiles of the parts, which are padded.
    unsafe {
        kernel.launch(
            stream,
            launch,
            &[
                arguments.for_kernel_of(problem),
                by_bytes(&Operand::new(address, parts)),
                splits.into(),
            ],
        )
    }
}
