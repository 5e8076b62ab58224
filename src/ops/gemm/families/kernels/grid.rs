//! A grid with a block for each tile of D and each part of K: the host's side of `grid.hpp`.

use std::fmt;

use itertools::Itertools;

use super::arguments::{Addresses, Arguments};
use super::{Stages, reduce};
use crate::catalogue::Shape;
use crate::error::Result;
use crate::ops::gemm::families::tiled::Tiled;
use crate::ops::gemm::problem::Canonical;
use crate::runtime::{Kernel, Launch, Stream};
use crate::target::{Family, Target, Vendor};
use crate::toolchain::Source;

/// NVIDIA's limit along y and z. Along x, AMD counts up to 2^32 threads.
const MOST_BLOCKS: [usize; 3] = [1 << 21, 65535, 65535];
/// The kernel counts rows, columns and depths in signed 32-bit numbers.
const LARGEST_EXTENT: usize = 1 << 30;

/// Whether 32 bits reach all of a `tile` of A and of B.
pub(crate) fn is_near(Shape { m, n, k }: Shape, problem: &Canonical) -> bool {
    [(problem.a, m, k), (problem.b, k, n)].into_iter().all(|(view, rows, cols)| {
        view.layout.span(rows, cols, view.stride) * (view.element.bits() / 8) as u128
            <= LARGEST_EXTENT as u128
    })
}

/// The second launch bound that leaves room for so many `blocks` of `waves` on a compute unit. It counts
/// blocks on NVIDIA, and waves on each SIMD on AMD.
pub(crate) fn occupancy(target: Target, blocks: usize, waves: usize) -> usize {
    const SIMDS_PER_CU: usize = 4;
    let on_each = (blocks * waves / SIMDS_PER_CU).max(1);
    match (target.vendor(), target.family()) {
        (Vendor::Nvidia, _) => blocks,
        // That leaves each 256 registers, past which clang 22 makes wrong code.
        (_, Family::Gfx1250 | Family::Gfx1250Generic) => on_each.max(4),
        _ => on_each,
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Grid {
    /// A block's tile of D, and the depth of one step along K.
    pub tile: Shape,
    /// The parts of K that a second kernel adds up.
    pub splits: usize,
}

impl Grid {
    /// Reads `PREFIX_MxNxK_REST`, perhaps followed by `_splitS`, and gives `REST` too.
    pub(crate) fn named<'a>(name: &'a str, prefix: &str) -> Option<(Self, &'a str)> {
        let (unsplit, splits) = name.split_once("_split").unwrap_or((name, "1"));
        let (tile, rest) = unsplit.strip_prefix(prefix)?.strip_prefix('_')?.split_once('_')?;
        let splits = splits.parse::<u16>().ok().filter(|it| *it > 0)?.into();
        Some((Self { tile: tile.parse().ok()?, splits }, rest))
    }

    /// Writes such a name.
    pub(crate) fn name(
        self,
        f: &mut fmt::Formatter<'_>,
        prefix: &str,
        rest: fmt::Arguments<'_>,
    ) -> fmt::Result {
        write!(f, "{prefix}_{}_{rest}", self.tile)?;
        if self.splits > 1 { write!(f, "_split{}", self.splits) } else { Ok(()) }
    }

    /// Along x, y and z.
    pub(crate) fn extents(self, Canonical { d, .. }: &Canonical) -> [usize; 3] {
        let (down, across) = (d.rows.div_ceil(self.tile.m), d.cols.div_ceil(self.tile.n));
        [down, across, d.batches.saturating_mul(self.splits)]
    }

    pub(crate) fn blocks(self, problem: &Canonical) -> usize {
        self.extents(problem).into_iter().fold(1, usize::saturating_mul)
    }

    /// The steps in one part of K.
    pub(crate) fn steps(self, problem: &Canonical) -> usize {
        problem.a.cols.div_ceil(self.tile.k).div_ceil(self.splits)
    }

    /// With all of K; then with K cut so that each of `block_counts` is just reached, into parts of at
    /// least `fewest_steps`.
    pub(crate) fn with_splits(
        tile: Shape,
        problem: &Canonical,
        block_counts: impl IntoIterator<Item = usize>,
        fewest_steps: usize,
    ) -> impl Iterator<Item = Self> {
        let whole = Self { tile, splits: 1 };
        let (blocks, steps) = (whole.blocks(problem).max(1), whole.steps(problem).max(1));
        let wanted =
            block_counts.into_iter().map(move |it| (it / blocks).min(steps / fewest_steps));
        let counts = wanted.map(move |count| reduce::filled_parts(steps, count.max(1)));
        [1].into_iter().chain(counts).dedup().map(move |splits| Self { tile, splits })
    }

    /// Why it cannot run `problem`, if it cannot.
    pub(crate) fn misfit(self, problem: &Canonical) -> Option<&'static str> {
        let Shape { m, n, k } = problem.shape();
        let is_small = m.max(n).max(k) <= LARGEST_EXTENT
            && is_near(self.tile, problem)
            && self.extents(problem).iter().zip(MOST_BLOCKS).all(|(blocks, most)| *blocks <= most);
        let has_few_parts = self.splits == 1
            || reduce::parts(problem, self.splits).padded_bytes() <= reduce::LARGEST_PARTS_BYTES;
        super::first_broken([
            (problem.sparse.is_none(), "it takes no 2:4 operand"),
            (!problem.scales_along_k(), "it takes no scales in blocks of K"),
            (!problem.needs_wide_total(), "a sum of so many integers may wrap"),
            (
                is_small,
                "a size or the bytes that a tile spans pass 2^30, or there are too many tiles or batches for one grid",
            ),
            (has_few_parts, "the parts of K would take more than 32 MiB"),
        ])
    }

    pub(crate) fn stages(self, problem: &Canonical) -> Stages {
        Stages::new(problem, [None; 2], self.splits, false)
    }

    /// `source` with the macros of `grid.hpp`, and the widths of its loads.
    pub(crate) fn specialised(self, source: Source, product: &Canonical) -> Source {
        let [vector_a, vector_b] = Tiled::vector_bytes(product);
        source
            .define("TILE_M", self.tile.m)
            .define("TILE_N", self.tile.n)
            .define("TILE_K", self.tile.k)
            .define("IS_SPLIT", self.splits > 1)
            .define("VECTOR_BYTES_A", vector_a)
            .define("VECTOR_BYTES_B", vector_b)
    }

    /// Launches the blocks as `launch_of` makes them from the grid's extents.
    ///
    /// # Safety
    /// As for [`Configuration::launch`](super::Configuration::launch).
    pub(crate) unsafe fn queue(
        self,
        (kernel, stream): (&Kernel, &Stream),
        product: &Canonical,
        operands: Addresses,
        launch_of: impl FnOnce([u32; 3]) -> Launch,
    ) -> Result<()> {
        // The product's D has a matrix for each part already.
        let extents = Self { splits: 1, ..self }.extents(product).map(|it| it as u32);
        let (splits, part_depth) = (self.splits as u32, (self.steps(product) * self.tile.k) as i32);
        let arguments = Arguments::new(product, operands);
        let arguments = [arguments.for_kernel_of(product), splits.into(), part_depth.into()];
        // SAFETY: these are the kernel's parameters, and it bounds every access by the sizes.
        unsafe { kernel.launch(stream, launch_of(extents), &arguments) }
    }
}
