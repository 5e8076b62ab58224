//! The host's side of `simt.hip`, which multiplies floats without the matrix cores.

pub(super) mod cost;

use std::fmt;

use super::kernels::arguments::Addresses;
use super::kernels::cost::Card;
use super::kernels::grid::{Grid, occupancy};
use super::kernels::{Configuration, Stages, first_broken, with_way_out};
use super::tiled::warp_tiles;
use crate::catalogue::Shape;
use crate::engine::Choice;
use crate::error::Result;
use crate::ops::gemm::problem::Canonical;
use crate::runtime::{Device, Kernel, Launch, Stream};
use crate::target::{Target, Vendor};
use crate::toolchain::{Source, kernel_source};

const PREFIX: &str = "simt";

/// A block's rows, columns and depth, and a thread's rows and columns.
const TILES: [([usize; 3], [usize; 2]); 8] = [
    ([128, 128, 16], [8, 8]),
    ([128, 128, 8], [8, 8]),
    ([64, 128, 16], [8, 8]),
    ([64, 64, 16], [8, 4]),
    ([32, 128, 16], [8, 4]),
    ([128, 32, 16], [8, 4]),
    ([32, 32, 32], [4, 4]),
    ([16, 128, 32], [4, 4]),
];

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Simt {
    grid: Grid,
    /// The rows and columns of D that a thread holds.
    lane: [usize; 2],
}

impl Simt {
    pub(super) fn named(name: &str) -> Option<Self> {
        let (grid, lane) = Grid::named(name, PREFIX)?;
        let (rows, cols) = lane.split_once('x')?;
        Some(Self { grid, lane: [rows.parse().ok()?, cols.parse().ok()?] })
    }

    fn threads(self) -> usize {
        self.grid.tile.m / self.lane[0] * (self.grid.tile.n / self.lane[1])
    }

    /// Those that hold a thread's sums.
    fn accumulator_registers(self, problem: &Canonical) -> usize {
        self.lane[0] * self.lane[1] * problem.a.element.accumulator().bits() / 32
    }

    /// Those that the compiler leaves room for on a compute unit.
    fn resident_threads(self, problem: &Canonical) -> usize {
        if self.accumulator_registers(problem) > 64 { 256 } else { 512 }
    }

    fn misfit(self, problem: &Canonical) -> Option<&'static str> {
        let (Shape { m, n, k }, input) = (self.grid.tile, problem.a.element);
        let stage_bytes = || (m + n + 8) * k * input.accumulator().bits() / 8;
        first_broken([
            (TILES.contains(&([m, n, k], self.lane)), "the family has no such tile"),
            (!input.is_integer(), "it takes no integers"),
        ])
        .or_else(|| {
            let has_room =
                self.accumulator_registers(problem) <= 128 && 2 * stage_bytes() <= 48 << 10;
            first_broken([(has_room, "the tile is too large for doubles")])
        })
        .or_else(|| self.grid.misfit(problem))
    }
}

impl Configuration for Simt {
    fn candidates(problem: &Canonical, device: &Device, target: Target) -> Vec<Self> {
        /// Fewer steps than this do not repay the sum of the parts.
        const FEWEST_STEPS: usize = 4;
        if !warp_tiles(target, problem.a.element).is_empty() {
            return Vec::new();
        }
        let block_counts = [1, 2, 4, 8].map(|each| each * device.compute_units());
        let all = TILES.into_iter().flat_map(|([m, n, k], lane)| {
            Grid::with_splits(Shape::new(m, n, k), problem, block_counts, FEWEST_STEPS)
                .map(move |grid| Self { grid, lane })
        });
        all.filter(|config| config.misfit(problem).is_none()).collect()
    }

    fn parse(choice: &Choice, _: &Canonical, _: Target) -> Option<Result<Self>> {
        Self::named(&choice.name.trim().to_lowercase()).map(Ok)
    }

    fn refusal(self, problem: &Canonical, _: Target) -> Option<String> {
        self.misfit(problem).map(with_way_out)
    }

    fn splits(self) -> usize {
        self.grid.splits
    }

    fn microseconds(self, problem: &Canonical, device: &Device) -> f64 {
        cost::FITTED.microseconds(self, problem, Card::of(device))
    }

    fn stages(self, problem: &Canonical) -> Stages {
        self.grid.stages(problem)
    }

    fn source(self, product: &Canonical, target: Target) -> Source {
        // In RDNA's narrower waves, NVIDIA's count of threads would leave each too few registers.
        let lanes = if target.vendor() == Vendor::Nvidia { 32 } else { 64 };
        let blocks = self.resident_threads(product) / self.threads();
        self.grid
            .specialised(kernel_source!("gemm/simt/simt.hip"), product)
            .define("LANE_M", self.lane[0])
            .define("LANE_N", self.lane[1])
            .define("OCCUPANCY", occupancy(target, blocks, self.threads() / lanes))
    }

    unsafe fn launch(
        self,
        kernel: &Kernel,
        stream: &Stream,
        product: &Canonical,
        operands: Addresses,
    ) -> Result<()> {
        let launch_of = |grid| Launch::new(grid, self.threads() as u32);
        // SAFETY: passed on from the caller.
        unsafe { self.grid.queue((kernel, stream), product, operands, launch_of) }
    }
}

/// Such as `simt_128x128x16_8x8` or `simt_32x32x32_4x4_split16`.
impl fmt::Display for Simt {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.grid.name(f, PREFIX, format_args!("{}x{}", self.lane[0], self.lane[1]))
    }
}
