//! The host's side of `quantized/prepare.hip`, which copies A where a kernel cannot read it as it lies.

use itertools::Itertools;

use crate::engine::WORKSPACE_ALIGNMENT;
use crate::error::Result;
use crate::matrix::quantized::format::STEP;
use crate::matrix::quantized::order::Order;
use crate::numeric::ElementType::{Bf16, E2M1, E4M3, F32, I8};
use crate::ops::gemm::families::kernels::arguments::by_bytes;
use crate::ops::gemm::problem::View;
use crate::ops::grouped::families::arguments::{Route, with_routing_macros};
use crate::ops::quantized::Checked;
use crate::ops::quantized::dynamic::{Dynamic, LEAST_MX_EXPONENT, LEAST_NVFP4_EXPONENT};
use crate::runtime::{Kernel, Launch, Stream};
use crate::target::Target;
use crate::toolchain::{Source, kernel_source};

const THREADS: u32 = 512;
/// A tile's rows span under 1 GiB.
const LONGEST_STRIDE: usize = 1 << 21;

/// The numbers of 16 bits that each element of A becomes.
pub(super) fn terms(problem: &Checked) -> usize {
    if problem.routed.canonical.a.element == F32 && problem.dynamic.is_none() { 3 } else { 1 }
}

/// The copy's elements for each step. Rounded floats are counted in bytes, with the 16 that hold their scales.
pub(super) fn step_length(problem: &Checked) -> usize {
    problem
        .block_type()
        .filter(|_| problem.is_scaled)
        .map_or(STEP, |it| it.bytes(STEP) as usize + 16)
}

/// The copy, if there is one.
pub(super) fn copy(problem: &Checked) -> Option<View> {
    let (a, routed) = (problem.routed.canonical.a, &problem.routed);
    let element = match a.element {
        _ if problem.is_int8() => I8,
        _ if problem.is_scaled => E4M3,
        _ if problem.dynamic.is_some() => Bf16,
        F32 => Bf16,
        own => own,
    };
    let is_readable =
        a.alignment() == View::ALIGNED && a.cols.is_multiple_of(8) && a.stride <= LONGEST_STRIDE;
    let is_needed = element != a.element
        || problem.dynamic.is_some()
        || !is_readable
        || routed.source_rows.is_some()
        || problem.storage.format.is_permuted;
    let cols = problem.storage.steps() * terms(problem) * step_length(problem);
    is_needed.then(|| View {
        start_alignment: View::ALIGNED,
        ..View::row_major(element, routed.rows(), cols)
    })
}

/// Those of the copy, and of its rows' scales.
pub(super) fn bytes(problem: &Checked) -> [usize; 2] {
    let scales = usize::from(problem.has_row_scales()) * problem.routed.rows() * size_of::<f32>();
    [copy(problem).map_or(0, |it| it.padded_bytes() as usize), scales]
        .map(|it| it.next_multiple_of(WORKSPACE_ALIGNMENT))
}

/// For each place among 32 of an operand of bytes or of rounded floats, the column whose code is made into it.
fn order_of_places(problem: &Checked, order: Order) -> [u8; 32] {
    let codes = problem.storage.format.codes;
    let run = if order == Order::Nvidia && problem.block_type() != Some(E2M1) { 4 } else { 8 };
    let mut columns = [0; 32];
    for (share, element) in (0..4).cartesian_product(0..8) {
        let (position, pair) = (order.position(codes, element), element / 2);
        let own = match codes.bits() {
            // As `gathered` in `scaled_operands.hpp` leaves them.
            _ if problem.is_scaled && order == Order::Nvidia => {
                element % 2 * 4 + [2, 1, 0, 3][pair]
            }
            _ if problem.is_scaled => position,
            8 => position,
            _ => position % 2 * 4 + position / 2,
        };
        let place = match problem.dynamic {
            // As the lanes of `nvfp4_step.hpp` exchange them.
            Some(Dynamic::Nvfp4) => {
                pair / 2 * 16 + share / 2 * 8 + element % 2 * 4 + share % 2 * 2 + [1, 0, 0, 1][pair]
            }
            _ => own / run * 4 * run + share * run + own % run,
        };
        columns[place] = order.column(4 * share, element) as u8;
    }
    columns
}

pub(super) fn source(problem: &Checked, target: Target) -> Option<Source> {
    let (a, order) =
        (problem.routed.canonical.a, order_of_places(problem, Order::of(Some(target))));
    let source = with_routing_macros(kernel_source!("quantized/prepare.hip"), &problem.routed)
        .define("FROM_TYPE", a.element.cpp_name())
        .define("TO_TYPE", copy(problem)?.element.cpp_name())
        .define("BLOCK_TYPE", problem.block_type().unwrap_or(F32).cpp_name())
        .define("BLOCK_DEPTH", problem.dynamic.map_or(32, Dynamic::block_depth))
        .define("LEAST_MX_EXPONENT", LEAST_MX_EXPONENT)
        .define("LEAST_NVFP4_EXPONENT", LEAST_NVFP4_EXPONENT)
        .define("TERMS", terms(problem))
        .define("IS_ALIGNED", a.alignment() == View::ALIGNED)
        .define("IS_PERMUTED", problem.storage.format.is_permuted)
        .define("ORDER", order.iter().join(","));
    Some(source)
}

/// # Safety
/// The kernel is the problem's. The `addresses` are those of its A, of room for the copy and its scales, and of
/// the weights' permutation.
pub(super) unsafe fn launch(
    kernel: &Kernel,
    stream: &Stream,
    problem: &Checked,
    addresses: [u64; 4],
    route: &Route,
) -> Result<()> {
    let (a, storage) = (problem.routed.canonical.a, problem.storage);
    let sizes = [a.stride, storage.depth, storage.steps()].map(|it| it as u64);
    let job: [u64; 7] = std::array::from_fn(|index| {
        addresses.get(index).map_or_else(|| sizes[index - 4], |it| *it)
    });
    // SAFETY: these are the kernel's parameters. It checks each index, and each column of the permutation.
    unsafe {
        kernel.launch(
            stream,
            Launch::new(problem.routed.rows() as u32, THREADS).starting_early(),
            &[by_bytes(&job), by_bytes(route)],
        )
    }
}
