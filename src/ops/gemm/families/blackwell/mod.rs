//! The host's side of `blackwell.hip`.

mod cost;

use std::fmt;

use super::kernels::arguments::{Addresses, Arguments, by_bytes};
use super::kernels::cost::Card;
use super::kernels::grid::Grid;
use super::kernels::{
    Configuration, LoopConfig, Repack, SelfTest, Stages, first_broken, with_way_out,
};
use crate::catalogue::Shape;
use crate::engine::Choice;
use crate::error::Result;
use crate::layout::Layout;
use crate::numeric::ElementType::{self, *};
use crate::ops::gemm::problem::{Canonical, Problem, View};
use crate::runtime::{Device, Kernel, Launch, Stream, TensorBoxes, TensorDescription};
use crate::target::Target;
use crate::toolchain::{Source, kernel_source};

const PREFIX: &str = "blackwell";
const ROWS: usize = 128;
const WIDTHS: [usize; 4] = [256, 192, 128, 64];
/// Those that hold or finish sums.
const WAVES: u32 = 8;
/// By whether it has tensor memory.
const INSTRUCTIONS: [&str; 2] = ["mma", "tcgen05"];

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Blackwell {
    grid: Grid,
    has_tensor_memory: bool,
}

fn is_blackwell(target: Target) -> bool {
    target.has_producer_waves() && target.compute_capability() >= Some(100)
}

/// The pipeline takes all that there is, but for what aligning its tiles may cost.
fn shared_bytes(target: Target) -> u32 {
    target.shared_bytes() - 1024
}

impl Blackwell {
    /// With all of K.
    fn new(width: usize, input: ElementType, target: Target) -> Self {
        let tile = Shape::new(ROWS, width, TensorBoxes::LINE_BYTES * 8 / input.bits());
        let has_tensor_memory =
            target.has_tensor_memory() && (!input.is_integer() || target.has_integer_tcgen05());
        Self { grid: Grid { tile, splits: 1 }, has_tensor_memory }
    }

    /// Two more load and start the multiplies; or else a whole warp group gives up its registers, and loads.
    fn threads(self) -> u32 {
        32 * (WAVES + if self.has_tensor_memory { 2 } else { 4 })
    }

    fn misfit(self, problem: &Canonical, target: Target) -> Option<&'static str> {
        let (Shape { m, n, k }, input, tile) = (problem.shape(), problem.a.element, self.grid.tile);
        let usual = Self::new(tile.n, input, target);
        let is_near = |view: View| {
            view.stride.max(view.batch_stride).saturating_mul(view.element.bits() / 8) < 1 << 40
        };
        first_broken([
            (is_blackwell(target), "it needs Blackwell, as sm_100a and sm_120a are"),
            (
                matches!(input, F16 | Bf16 | Tf32 | E4M3 | E5M2 | I8 | U8),
                "it takes f16, bf16, tf32, OCP fp8, i8 and u8",
            ),
            (
                WIDTHS.contains(&tile.n) && tile == usual.grid.tile,
                "its tile has 128 rows, and 64, 128, 192 or 256 columns, and is 128 bytes deep",
            ),
            (
                self.has_tensor_memory == usual.has_tensor_memory,
                "it is `tcgen05` where the target has that for the type, and else `mma`",
            ),
            (![m, n, k, problem.d.batches].contains(&0), "no size may be zero"),
            (problem.d.element.bits() <= 32, "it cannot write an f64 D"),
        ])
        .or_else(|| self.grid.misfit(problem))
        .or_else(|| {
            let Stages { product, repacks, .. } = self.stages(problem);
            first_broken([
                (
                    [product.a, product.b, product.d].into_iter().all(is_near),
                    "TMA takes strides under 2^40 bytes",
                ),
                (
                    repacks.iter().flatten().all(|it| it.blocks() < 1 << 30),
                    "an operand is too large to copy",
                ),
                (self.grid.blocks(problem) <= 1 << 30, "there are more than 2^30 tiles"),
            ])
        })
    }
}

/// For the layouts in which the kernel gets `problem`'s operands, with four tiles for each block.
pub(super) fn self_test(problem: &Canonical, device: &Device) -> Option<SelfTest> {
    let config = Blackwell::new(WIDTHS[0], problem.a.element, device.target()?);
    let Canonical { a, b, .. } = config.stages(problem).product;
    let shape = Shape::new(ROWS + 16, WIDTHS[0] + 16, 5 * config.grid.tile.k + 16);
    let problem = Problem::new(shape, a.element)
        .layouts([a.layout, b.layout, Layout::RowMajor])
        .batches(device.compute_units())
        .batch_strides([0, 0, shape.m * shape.n]);
    Some(SelfTest { problem, kernel: config.to_string() })
}

impl Configuration for Blackwell {
    fn candidates(problem: &Canonical, device: &Device, target: Target) -> Vec<Self> {
        /// A part of K with fewer does not repay its sum.
        const FEWEST_STEPS: usize = 4;
        let units = device.compute_units();
        let widths =
            WIDTHS.into_iter().filter(|it| is_blackwell(target) && it - 64 < problem.d.cols);
        let all =
            widths.map(|width| Self::new(width, problem.a.element, target)).flat_map(|whole| {
                let grids =
                    Grid::with_splits(whole.grid.tile, problem, [units, 2 * units], FEWEST_STEPS);
                grids.map(move |grid| Self { grid, ..whole })
            });
        let fitting = Vec::from_iter(all.filter(|config| config.misfit(problem, target).is_none()));
        let is_trusted = !fitting.is_empty()
            && self_test(problem, device).is_some_and(|it| it.has_passed(device));
        if is_trusted { fitting } else { Vec::new() }
    }

    fn parse(choice: &Choice, _: &Canonical, _: Target) -> Option<Result<Self>> {
        let name = choice.name.trim().to_lowercase();
        let (grid, instruction) = Grid::named(&name, PREFIX)?;
        let index = INSTRUCTIONS.iter().position(|it| *it == instruction)?;
        Some(Ok(Self { grid, has_tensor_memory: index == 1 }))
    }

    fn refusal(self, problem: &Canonical, target: Target) -> Option<String> {
        self.misfit(problem, target).map(with_way_out)
    }

    fn splits(self) -> usize {
        self.grid.splits
    }

    fn microseconds(self, problem: &Canonical, device: &Device) -> f64 {
        cost::microseconds(self, problem, Card::of(device))
    }

    fn stages(self, problem: &Canonical) -> Stages {
        Stages::new(problem, Repack::for_tma(problem, None), self.grid.splits, false)
    }

    fn source(self, _: &Canonical, target: Target) -> Source {
        LoopConfig::new(self.grid.tile)
            .value("waves", WAVES)
            .value("threads", self.threads())
            .value("shared_bytes", shared_bytes(target))
            .given_to(kernel_source!("gemm/blackwell/blackwell.hip"))
    }

    unsafe fn launch(
        self,
        kernel: &Kernel,
        stream: &Stream,
        product: &Canonical,
        operands: Addresses,
    ) -> Result<()> {
        let device = stream.device();
        let tensor = |address, view: View| {
            let shape = [view.matrices(), view.lines(), view.line_length()];
            TensorDescription::new(
                device,
                address,
                view.element.bits() / 8,
                shape,
                [view.batch_stride, view.stride],
            )
        };
        let [a, b, d] = [
            tensor(operands.a, product.a)?,
            tensor(operands.b, product.b)?,
            tensor(operands.d, product.d)?,
        ];
        // The product's D has a matrix for each part already.
        let blocks = Grid { splits: 1, ..self.grid }.blocks(product).min(device.compute_units());
        let launch = Launch::new(blocks as u32, self.threads())
            .shared_bytes(shared_bytes(device.kernel_target()?))
            .starting_early();
        let (problem, parts) = (Arguments::new(product, operands), self.grid.splits as i32);
        let arguments = [
            problem.for_kernel_of(product),
            by_bytes(&a),
            by_bytes(&b),
            by_bytes(&d),
            parts.into(),
        ];
        // SAFETY: these are the kernel's parameters, and the tensors confine it to the operands.
        unsafe { kernel.launch(stream, launch, &arguments) }
    }
}

/// Such as `blackwell_128x256x64_tcgen05` or `blackwell_128x64x128_mma_split4`.
impl fmt::Display for Blackwell {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.grid.name(
            f,
            PREFIX,
            format_args!("{}", INSTRUCTIONS[usize::from(self.has_tensor_memory)]),
        )
    }
}

#[cfg(test)]
mod tests {
    use super::super::kernels::Kernels;
    use super::*;
    use crate::engine::Family;
    use crate::layout::Layout::{ColMajor, RowMajor};
    use crate::ops::gemm::problem::{Activation, Problem};
    use crate::toolchain::stats;

    #[test]
    fn ptxas_assembles_the_widest_tile_with_an_epilogue_and_no_scratch() {
        for (name, input, instruction) in [
            ("sm_100a", Bf16, "tcgen05.mma.cta_group::1.kind::f16"),
            ("sm_100a", I8, "tcgen05.mma.cta_group::1.kind::i8"),
            ("sm_103a", Tf32, "tcgen05.mma.cta_group::1.kind::tf32"),
            ("sm_100f", E4M3, "tcgen05.mma.cta_group::1.kind::f8f6f4"),
            ("sm_120a", Bf16, "cp.async.bulk.tensor.3d.shared::cta.global"),
        ] {
            let target: Target = name.parse().unwrap();
            let problem = Problem::new(Shape::new(4096, 4096, 4096), input)
                .layouts([RowMajor, ColMajor, RowMajor])
                .output(Bf16)
                .bias(true)
                .activation(Activation::Gelu);
            let kernel = Kernels(Blackwell::new(WIDTHS[0], input, target));
            let source = kernel.source(&problem.canonical().unwrap(), target).unwrap();
            let found = stats(&source, target).unwrap().remove(0);
            let has_it = found.instructions.keys().any(|it| it.starts_with(instruction));
            assert!(has_it && found.scratch_bytes == 0, "{name}: {found:?}");
        }
    }
}
