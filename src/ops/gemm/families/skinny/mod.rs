//! The host's side of `skinny.hip`, for small products and those with few rows or columns.

pub(super) mod cost;

use std::fmt;

use itertools::iproduct;

use super::kernels::arguments::Addresses;
use super::kernels::correction::{Own, Tiling, log};
use super::kernels::cost::Card;
use super::kernels::grid::{Grid, occupancy};
use super::kernels::{Configuration, Stages, first_broken, with_way_out};
use super::tiled::{Tiled, warp_tiles};
use crate::catalogue::Shape;
use crate::engine::Choice;
use crate::error::Result;
use crate::numeric::ElementType;
use crate::ops::gemm::problem::Canonical;
use crate::runtime::{Device, Kernel, Launch, Stream};
use crate::target::{Family, Target, Vendor};
use crate::toolchain::{Source, kernel_source};

const PREFIX: &str = "skinny";
const EDGES: [usize; 4] = [8, 16, 32, 64];
const DEPTH_BYTES: [usize; 2] = [128, 256];
const WAVES: [usize; 5] = [1, 2, 4, 8, 16];
/// What a kernel may declare on every target.
const SHARED_BYTES: usize = 48 << 10;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Skinny {
    grid: Grid,
    /// They take the steps along K in turn.
    waves: usize,
}

impl Skinny {
    pub(super) fn named(name: &str) -> Option<Self> {
        let (grid, waves) = Grid::named(name, PREFIX)?;
        Some(Self { grid, waves: waves.strip_prefix('w')?.parse().ok()? })
    }

    /// Those of each lane that hold operands and sums.
    fn registers(self, input: ElementType, target: Target) -> usize {
        let Shape { m, n, k } = self.grid.tile;
        let copies = if target.family() == Family::Rdna3 { 2 } else { 1 };
        let sum_bits = Tiled::mma_type(input, target).accumulator().bits();
        ((m + n) * k * input.bits() * copies + m.max(16) * n * sum_bits)
            / (32 * target.wave_size() as usize)
    }

    fn misfit(self, problem: &Canonical, target: Target) -> Option<&'static str> {
        let (Shape { m, n, k }, input) = (self.grid.tile, problem.a.element);
        let narrowest = if target.vendor() == Vendor::Nvidia { 8 } else { 16 };
        let is_listed = [m, n].iter().all(|edge| EDGES.contains(edge) && *edge >= narrowest)
            && DEPTH_BYTES.contains(&k.saturating_mul(input.bits() / 8))
            && WAVES.contains(&self.waves);
        let is_native = !warp_tiles(target, input).is_empty()
            && Tiled::mma_type(input, target).bits().min(16) == input.bits().min(16);
        let form = "its tile has 16, 32 or 64 rows and columns, or 8 on NVIDIA, and is 128 or 256 bytes deep; \
            it has 1, 2, 4, 8 or 16 waves";
        first_broken([(is_listed, form), (is_native, "the matrix cores lack the type")])
            .or_else(|| {
                let most_registers = if self.waves > 8 { 80 } else { 160 };
                let sums_bytes = self.waves * m * (n | 8) * input.accumulator().bits() / 8;
                first_broken([
                    (
                        self.registers(input, target) <= most_registers,
                        "it needs too many registers",
                    ),
                    (sums_bytes <= SHARED_BYTES, "shared memory cannot hold its waves' sums"),
                ])
            })
            .or_else(|| self.grid.misfit(problem))
    }
}

impl Configuration for Skinny {
    fn candidates(problem: &Canonical, device: &Device, target: Target) -> Vec<Self> {
        /// Past so many blocks for each unit, the families that share operands are faster.
        const MOST_ROUNDS: usize = 32;
        let (shape, units) = (problem.shape(), device.compute_units());
        let edges = |extent| EDGES.into_iter().filter(move |edge| *edge <= 16 || edge / 2 < extent);
        let all = iproduct!(edges(shape.m), edges(shape.n), DEPTH_BYTES, WAVES);
        all.flat_map(|(m, n, bytes, waves)| {
            let tile = Shape::new(m, n, bytes * 8 / problem.a.element.bits());
            let has_work = waves / 2 * tile.k < shape.k.max(1);
            let is_skinny = shape.m <= m || shape.n <= n;
            Grid::with_splits(tile, problem, [units / 2, units, 2 * units, 4 * units], waves)
                .filter(move |grid| has_work && (grid.splits == 1 || waves >= 4))
                .filter(move |grid| is_skinny || grid.blocks(problem) <= MOST_ROUNDS * units)
                .map(move |grid| Self { grid, waves })
        })
        .filter(|config| config.misfit(problem, target).is_none())
        .collect()
    }

    fn parse(choice: &Choice, _: &Canonical, _: Target) -> Option<Result<Self>> {
        Self::named(&choice.name.trim().to_lowercase()).map(Ok)
    }

    fn refusal(self, problem: &Canonical, target: Target) -> Option<String> {
        self.misfit(problem, target).map(with_way_out)
    }

    fn splits(self) -> usize {
        self.grid.splits
    }

    fn microseconds(self, problem: &Canonical, device: &Device) -> f64 {
        cost::FITTED.microseconds(self, problem, Card::of(device))
    }

    fn tiling(self, problem: &Canonical) -> Option<Tiling> {
        let (Grid { tile, splits }, product) = (self.grid, self.stages(problem).product);
        let step_bytes = tile.k * problem.a.element.bits() / 8;
        let own = Own::Skinny([self.waves, tile.m / 8, tile.n / 8, step_bytes / 128].map(log));
        Some(Tiling {
            product,
            tile: [tile.m, tile.n],
            cluster_size: 1,
            clusters: self.grid.blocks(problem),
            depth_bytes: self.grid.steps(problem) * step_bytes,
            splits,
            own,
        })
    }

    fn stages(self, problem: &Canonical) -> Stages {
        self.grid.stages(problem)
    }

    fn source(self, product: &Canonical, target: Target) -> Source {
        // An operand is streamed if each part of it is read by one block alone.
        let [down, across, _] = self.grid.extents(product);
        self.grid
            .specialised(kernel_source!("gemm/skinny/skinny.hip"), product)
            .define("STREAMS_A", across == 1)
            .define("STREAMS_B", down == 1)
            .define("WAVES", self.waves)
            .define("OCCUPANCY", occupancy(target, 1, self.waves))
            .define("MMA_TYPE", Tiled::mma_type(product.a.element, target).cpp_name())
    }

    unsafe fn launch(
        self,
        kernel: &Kernel,
        stream: &Stream,
        product: &Canonical,
        operands: Addresses,
    ) -> Result<()> {
        let launch_of = |grid| Launch::of_waves(grid, self.waves as u32).starting_early();
        // SAFETY: passed on from the caller.
        unsafe { self.grid.queue((kernel, stream), product, operands, launch_of) }
    }
}

/// Such as `skinny_16x32x64_w8` or `skinny_8x8x128_w16_split4`.
impl fmt::Display for Skinny {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.grid.name(f, PREFIX, format_args!("w{}", self.waves))
    }
}
