//! Whether a configuration fits a target, and whether it takes a problem. Nothing here allocates,
//! since a listing asks a million times.

use std::fmt;

use super::{PipelineKind, SchedulerKind, Tiled, axes};
use crate::catalogue::Shape;
use crate::layout::Layout;
use crate::numeric::ElementType::{self, *};
use crate::ops::gemm::families::kernels::grid;
use crate::ops::gemm::problem::Canonical;
use crate::target::Family::*;
use crate::target::{Target, Vendor};

const MOST_SPLITS: usize = 1024;
const MOST_BLOCKS_PER_CU: usize = 8;
/// AMD counts a grid's threads in 32 bits.
const MOST_TILES: usize = (1 << 23) - 1;
/// The kernel counts rows, columns, depths, and the bytes within a tile, in signed 32-bit numbers.
const LARGEST_NUMBER: usize = 1 << 30;

macro_rules! shapes {
    ($($m:literal x $n:literal x $k:literal),*) => { const { &[$(Shape::new($m, $n, $k)),*] } };
}

/// The waves along M, N and K that a block may have. Tile Engine's targets have 256 threads.
pub(crate) fn wave_grids(target: Target) -> &'static [Shape] {
    match (target.vendor(), target.wave_size()) {
        (Vendor::Amd, 64) => shapes![2 x 2 x 1, 1 x 4 x 1, 4 x 1 x 1],
        (Vendor::Amd, _) if target.family() != Rdna4 => {
            shapes![2 x 4 x 1, 4 x 2 x 1, 1 x 8 x 1, 8 x 1 x 1, 4 x 4 x 1]
        }
        (Vendor::Amd, _) => shapes![2 x 4 x 1, 4 x 2 x 1, 1 x 8 x 1, 8 x 1 x 1],
        _ => shapes![2 x 2 x 1, 1 x 4 x 1, 4 x 1 x 1, 2 x 4 x 1, 4 x 2 x 1, 1 x 8 x 1, 8 x 1 x 1],
    }
}

/// What a wave may multiply at a time: an instruction, or a few along K. There are none where the
/// matrix cores lack the type, unless it is [widened](Tiled::mma_type).
pub(crate) fn warp_tiles(target: Target, input: ElementType) -> &'static [Shape] {
    let is_fp8 = matches!(input, E4M3 | E5M2 | E4M3Fnuz | E5M2Fnuz);
    match (target.family(), input) {
        (Vega | Rdna2, _) => &[],
        (Cdna1 | Cdna2 | Cdna3 | Cdna3Generic | Cdna4, F16 | Bf16) => shapes![
            32 x 32 x 16, 16 x 16 x 32, 32 x 32 x 8, 16 x 16 x 16, 4 x 64 x 16, 64 x 4 x 16
        ],
        (Cdna1 | Cdna2 | Cdna3Generic, _) if is_fp8 => shapes![32 x 32 x 16, 32 x 32 x 32],
        (Cdna4, _) if is_fp8 => shapes![
            32 x 32 x 16, 32 x 32 x 32, 16 x 16 x 32, 16 x 16 x 64, 16 x 16 x 128, 32 x 32 x 64
        ],
        (Cdna1 | Cdna2 | Cdna3 | Cdna3Generic | Cdna4, _) if is_fp8 || input == I8 => {
            shapes![32 x 32 x 16, 32 x 32 x 32, 16 x 16 x 32, 16 x 16 x 64]
        }
        (Cdna1 | Cdna2 | Cdna3 | Cdna3Generic | Cdna4, F32) | (Cdna3, Tf32) => {
            shapes![32 x 32 x 8, 16 x 16 x 16]
        }
        (Cdna2 | Cdna3 | Cdna3Generic | Cdna4, F64) => shapes![16 x 16 x 8],
        (Cdna1 | Cdna2 | Cdna3 | Cdna3Generic | Cdna4, _) => &[],

        (Rdna3 | Rdna4, F16 | Bf16) => shapes![16 x 16 x 16],
        (Rdna3 | Rdna4, _) if is_fp8 || matches!(input, I8 | U8) => {
            shapes![16 x 16 x 16, 16 x 16 x 32]
        }
        (Gfx1250 | Gfx1250Generic, F16 | Bf16) => shapes![16 x 16 x 32],
        (Gfx1250 | Gfx1250Generic, _) if is_fp8 || matches!(input, I8 | U8) => {
            shapes![16 x 16 x 64, 16 x 16 x 128]
        }
        (Gfx1250 | Gfx1250Generic, F32) => shapes![16 x 16 x 8],
        (Rdna3 | Rdna4 | Gfx1250 | Gfx1250Generic, _) | (Sm75, Bf16 | Tf32 | F64) => &[],

        (_, F16 | Bf16) => shapes![16 x 16 x 16],
        (_, Tf32) => shapes![16 x 16 x 8],
        _ if Tiled::mma_type(input, target) == F64 => {
            shapes![16 x 16 x 4, 16 x 16 x 8, 16 x 16 x 16]
        }
        _ if is_fp8 || matches!(input, I8 | U8) => shapes![16 x 16 x 32],
        _ => &[],
    }
}

/// Why a configuration does not fit a target, or does not take a problem. An axis is `m`, `n` or `k`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Misfit {
    Type(ElementType),
    Waves { waves: Shape, allowed: &'static [Shape] },
    WarpTile { warp_tile: Shape, allowed: &'static [Shape] },
    Uneven { axis: char, tile: usize, waves: usize, warp_tile: usize },
    Scheduler(PipelineKind),
    SharedMemory { needed: usize, limit: usize },
    Splits(usize),
    BlocksPerCu(usize),
    Signature { input: ElementType, layout: &'static str },
    Unpadded { axis: char, size: usize, multiple: usize },
    Varying(char),
    BlockScales,
    Wraps { fewest_parts: usize },
    Sparse,
    TooLarge,
}

impl Tiled {
    /// One step's tiles of A and B.
    pub(crate) fn stage_bytes(&self) -> usize {
        let Shape { m, n, k } = self.tile;
        let line = k.saturating_mul(self.input.bits() / 8);
        let line_of_a = if self.is_sparse { line / 2 + k / 8 } else { line };
        m.saturating_mul(line_of_a).saturating_add(n.saturating_mul(line))
    }

    pub(crate) fn fits(&self, target: Target) -> Result<(), Misfit> {
        let Self { waves, warp_tile, pipeline, .. } = *self;
        let (grids, tiles) = (wave_grids(target), warp_tiles(target, self.input));
        if tiles.is_empty() {
            return Err(Misfit::Type(self.input));
        }
        if !grids.contains(&waves) {
            return Err(Misfit::Waves { waves, allowed: grids });
        }
        if !tiles.contains(&warp_tile) && !self.is_sparse {
            return Err(Misfit::WarpTile { warp_tile, allowed: tiles });
        }
        for (index, axis) in ['m', 'n', 'k'].into_iter().enumerate() {
            let [tile, waves, warp_tile] = [self.tile, waves, warp_tile].map(|it| axes(it)[index]);
            if tile == 0 || !tile.is_multiple_of(waves * warp_tile) {
                return Err(Misfit::Uneven { axis, tile, waves, warp_tile });
            }
        }
        if self.scheduler == SchedulerKind::Interwave && pipeline != PipelineKind::Mem {
            return Err(Misfit::Scheduler(pipeline));
        }
        let buffers = if pipeline == PipelineKind::CompV4 { 2 } else { 1 };
        let (needed, limit) =
            (self.stage_bytes().saturating_mul(buffers), target.shared_bytes() as usize);
        if needed > limit {
            return Err(Misfit::SharedMemory { needed, limit });
        }
        if !(1..=MOST_SPLITS).contains(&self.splits) {
            return Err(Misfit::Splits(self.splits));
        }
        if !(1..=MOST_BLOCKS_PER_CU).contains(&self.blocks_per_cu) {
            return Err(Misfit::BlocksPerCu(self.blocks_per_cu));
        }
        Ok(())
    }

    /// Tile Engine's rule: only an axis along which some matrix is contiguous needs its flag. The
    /// configuration [fits](Self::fits) some target, as it does for the next.
    pub(crate) fn takes_shape(&self, shape: Shape) -> Result<(), Misfit> {
        let [a, b] = self.layouts;
        let contiguous =
            [a == Layout::ColMajor, true, a == Layout::RowMajor || b == Layout::ColMajor];
        let multiples = [self.tile.m, self.tile.n, self.tile.k * self.splits];
        for (index, axis) in ['m', 'n', 'k'].into_iter().enumerate() {
            let (size, multiple) = (axes(shape)[index], multiples[index]);
            if contiguous[index] && !self.pad[index] && !size.is_multiple_of(multiple) {
                return Err(Misfit::Unpadded { axis, size, multiple });
            }
        }
        Ok(())
    }

    pub(crate) fn takes(&self, problem: &Canonical) -> Result<(), Misfit> {
        if (self.input, self.layouts) != (problem.a.element, [problem.a.layout, problem.b.layout]) {
            return Err(Misfit::Signature { input: self.input, layout: self.layout_word() });
        }
        if problem.sparse.is_some() != self.is_sparse {
            return Err(Misfit::Sparse);
        }
        self.takes_shape(problem.shape())?;
        if let Some(index) =
            (0..2).find(|index| problem.varying_axes()[*index] && !self.pad[*index])
        {
            return Err(Misfit::Varying(['m', 'n'][index]));
        }
        if problem
            .scales
            .iter()
            .flatten()
            .any(|it| it.along_k() && !it.depth.is_multiple_of(self.tile.k))
        {
            return Err(Misfit::BlockScales);
        }
        let fewest_parts = problem.fewest_parts(self.tile.k);
        if self.splits < fewest_parts {
            return Err(Misfit::Wraps { fewest_parts });
        }
        // A part of a split K is summed by a second kernel, with a block for each 16 x 16.
        let summed = problem.d.rows.div_ceil(16) * problem.d.cols.div_ceil(16) * problem.d.batches;
        let is_small = axes(problem.shape()).iter().all(|size| *size <= LARGEST_NUMBER)
            && self.tiles(problem).saturating_mul(self.splits) <= MOST_TILES
            && (self.splits == 1 || summed <= MOST_TILES)
            && problem.has_near_scales()
            && self.is_near(problem);
        if is_small { Ok(()) } else { Err(Misfit::TooLarge) }
    }

    /// Whether 32 bits reach all of a tile of A and of B.
    pub(crate) fn is_near(&self, problem: &Canonical) -> bool {
        grid::is_near(self.tile, problem)
    }

    /// Whether it both [fits](Self::fits) and [takes](Self::takes), with the problem's scales in its stages.
    pub(crate) fn runs(&self, problem: &Canonical, target: Target) -> Result<(), Misfit> {
        self.fits(target)?;
        self.takes(problem)?;
        let (needed, limit) = (self.shared_bytes(problem, target), target.shared_bytes() as usize);
        if needed > limit { Err(Misfit::SharedMemory { needed, limit }) } else { Ok(()) }
    }

    /// The tiles of D, in all its batches.
    pub(crate) fn tiles(&self, Canonical { d, .. }: &Canonical) -> usize {
        d.rows.div_ceil(self.tile.m) * d.cols.div_ceil(self.tile.n) * d.batches
    }
}

impl fmt::Display for Misfit {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let list =
            |shapes: &[Shape]| Vec::from_iter(shapes.iter().map(Shape::to_string)).join(", ");
        match *self {
            Self::Type(input) => {
                write!(f, "the target has no matrix instruction for {input}; use another type")
            }
            Self::Waves { waves, allowed } => {
                write!(f, "the waves are {waves}; the target takes {}", list(allowed))
            }
            Self::WarpTile { warp_tile, allowed } => write!(
                f,
                "the warp tile is {warp_tile}; for this type the target takes {}",
                list(allowed)
            ),
            Self::Uneven { axis, tile, waves, warp_tile } => write!(
                f,
                "tile_{axis} is {tile}; it must be a positive multiple of {waves} waves x {warp_tile}"
            ),
            Self::Scheduler(pipeline) => {
                write!(f, "{pipeline} does not go with interwave; use intrawave, or mem")
            }
            Self::SharedMemory { needed, limit } => write!(
                f,
                "it needs {needed} bytes of shared memory, and the target has {limit}; use a smaller tile"
            ),
            Self::Splits(splits) => {
                write!(f, "K is split {splits} ways; choose from 1 to {MOST_SPLITS}")
            }
            Self::BlocksPerCu(blocks) => {
                write!(f, "k_block_per_cu is {blocks}; choose from 1 to {MOST_BLOCKS_PER_CU}")
            }
            Self::Signature { input, layout } => {
                write!(f, "it multiplies {input} in the layout {layout}, and the problem differs")
            }
            Self::Unpadded { axis, size, multiple } => write!(
                f,
                "{} is {size}, not a multiple of {multiple}; use a kernel with pad_{axis}",
                axis.to_ascii_uppercase()
            ),
            Self::Varying(axis) => {
                write!(f, "the plan takes a range of sizes; use a kernel with pad_{axis}")
            }
            Self::Wraps { fewest_parts } => {
                write!(f, "a sum of so many integers may wrap; split K {fewest_parts} ways or more")
            }
            Self::Sparse => write!(f, "it takes no 2:4 operand; use a `tiled_sparse` kernel"),
            Self::BlockScales => {
                write!(
                    f,
                    "the scales change within a step along K; use a tile_k that divides their blocks"
                )
            }
            Self::TooLarge => write!(
                f,
                "a size, or the bytes that a tile spans, pass 2^30, or there are 2^23 tiles; use a general kernel"
            ),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::fragment::{Geometry, Multiply};

    #[test]
    fn a_type_has_warp_tiles_just_where_the_catalogue_has_an_instruction() {
        for target in Target::all() {
            for input in [F64, F32, Tf32, F16, Bf16, E4M3, E5M2, E4M3Fnuz, E5M2Fnuz, I8, U8] {
                let multiplied = Tiled::mma_type(input, target);
                let multiply = Geometry::new(Shape::new(16, 16, 16), multiplied).check(target);
                let is_native = matches!(multiply, Ok(Multiply::Native { .. }));
                assert_eq!(!warp_tiles(target, input).is_empty(), is_native, "{input} on {target}");
            }
        }
    }
}
