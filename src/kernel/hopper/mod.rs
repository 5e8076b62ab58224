//! The host's side of `hopper.hip`.

mod budget;
mod launch;
mod name;
mod schedule;

use budget::Route;

use super::clusters::LARGEST_CLUSTER;
use super::{Config, Stages};
use crate::catalogue::Shape;
use crate::numeric::ElementType::*;
use crate::problem::{Canonical, Operand, View};
use crate::runtime::TensorBoxes;
use crate::toolchain::Source;

const LINE_BYTES: usize = TensorBoxes::LINE_BYTES;
/// What L2 writes at once.
const SECTOR_BYTES: usize = 32;
/// The swizzle's period, which a block's share of a tile is a multiple of.
const SWIZZLE_LINES: usize = 8;
/// What one warp group multiplies.
const GROUP_ROWS: usize = 64;
const WIDEST_INSTRUCTION: usize = 256;
const STAGES: std::ops::RangeInclusive<usize> = 3..=12;
/// The copy engine's coordinates are signed 32-bit numbers, and tiles overhang their matrix.
const LARGEST_EXTENT: usize = 1 << 30;
const LARGEST_STRIDE_BYTES: usize = 1 << 40;
const LARGEST_PARTS_BYTES: u128 = 32 << 20;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Hopper {
    pub tile_m: usize,
    pub tile_n: usize,
    /// The blocks of a cluster along M, N and K.
    pub cluster_m: usize,
    pub cluster_n: usize,
    pub cluster_k: usize,
    /// Computes the transposed product, so that M becomes the instruction's side of any width.
    pub transposed: bool,
    /// The parts of K that a second kernel adds up. This or `cluster_k` is 1.
    pub splits: usize,
}

impl Hopper {
    /// Every tile's rows and columns.
    pub(crate) fn tiles() -> impl Iterator<Item = (usize, usize)> {
        // One instruction must fit in the registers of the launch, of which four groups get 128 each.
        let widths = [(1, 16..=256), (2, 16..=320), (3, 16..=192), (4, 64..=128)];
        widths.into_iter().flat_map(|(groups, widths)| {
            widths.step_by(16).map(move |cols| (groups * GROUP_ROWS, cols))
        })
    }

    /// The runs of rows that the consumers multiply in turn. They share one running sum, which lets a kernel
    /// that [promotes](Self::promotes) have as large a tile as the others.
    pub(crate) fn slabs(self) -> usize {
        if self.tile_m > 3 * GROUP_ROWS { 2 } else { 1 }
    }

    /// The warp groups that multiply.
    pub(crate) fn consumers(self) -> usize {
        self.tile_m / self.slabs() / GROUP_ROWS
    }

    /// Whether this can run `problem` on a Hopper GPU.
    pub(crate) fn takes(self, problem: &Canonical) -> bool {
        let (Shape { m, n, k }, input) = (problem.shape(), problem.a.element);
        let sized =
            [m, n, k, problem.d.batches].iter().all(|size| (1..=LARGEST_EXTENT).contains(size));
        if !sized
            || !matches!(input, F16 | Bf16 | Tf32 | E4M3 | E5M2 | I8 | U8)
            || problem.d.element.bits() > 32
            || self.cluster_size() > LARGEST_CLUSTER
            || self.splits.max(self.slabs()).min(self.cluster_k) > 1
            || self.slabs() > 1 && !Self::promotes(problem)
            || problem.sparse.is_some_and(|operand| {
                self.transposed != (operand == Operand::B) || self.tile_n > WIDEST_INSTRUCTION
            })
        {
            return false;
        }
        let Stages { product, parts, repacks, .. } = Stages::new(Config::Hopper(self), problem);
        let near = |view: View| {
            view.stride.max(view.batch_stride).saturating_mul(view.element.bits() / 8)
                < LARGEST_STRIDE_BYTES
        };
        let fewest_parts = problem.fewest_parts(Self::tile_k(problem));
        let [lines_a, lines_b] = self.lines(&product);
        let shares = [(lines_a, self.cluster_n), (lines_b, self.cluster_m)];
        shares.iter().all(|(lines, sharers)| lines.is_multiple_of(SWIZZLE_LINES * sharers))
            && self.sum_registers(&product) + self.scale_registers(&product)
                <= self.tile_registers()
            && STAGES.contains(&self.stages(&product))
            && self.inbox_bytes() <= self.stages(&product) * self.stage_bytes(&product)
            && (self.parts() - 1) * self.steps(&product) < k.div_ceil(Self::tile_k(&product))
            && self.splits >= fewest_parts
            && (self.splits == fewest_parts
                || parts.is_none_or(|parts| parts.padded_bytes() <= LARGEST_PARTS_BYTES))
            && [product.a, product.b, product.d].into_iter().all(near)
            && repacks.iter().flatten().all(|repack| repack.blocks() < LARGEST_EXTENT)
            && self.cluster_tiles(&product) <= LARGEST_EXTENT / self.cluster_size()
    }

    pub(crate) fn cluster_size(self) -> usize {
        self.cluster_m * self.cluster_n * self.cluster_k
    }

    fn parts(self) -> usize {
        self.splits * self.cluster_k
    }

    /// The clusters' tiles down and across one matrix of D. Here and below, `product` is what the
    /// kernel sees.
    pub(crate) fn grid(self, product: &Canonical) -> (usize, usize) {
        let overlap = self.overlap(product);
        (
            product.d.rows.div_ceil(self.tile_m * self.cluster_m),
            (product.d.cols - overlap).div_ceil((self.tile_n - overlap) * self.cluster_n),
        )
    }

    /// The columns that tiles side by side both compute, so that each writes whole sectors of an
    /// unaligned D. That pays where the stores take longer than the multiplies. It moves the tiles
    /// off their blocks of scales, and one would read the C that its neighbour is overwriting.
    fn overlap(self, product: &Canonical) -> usize {
        const MOST_STEPS: usize = 8;
        const FEWEST_TILES: usize = 16;
        let pays = product.d.element.bits() == 32
            && self.route(product) == Route::Lines
            && self.steps(product) <= MOST_STEPS
            && product.d.cols >= FEWEST_TILES * self.tile_n;
        if pays && !product.scales_along_k() && !product.adds_c { SECTOR_BYTES / 4 } else { 0 }
    }

    /// The lines of D in a tile that start and end within a sector.
    pub(crate) fn cut_lines(self, product: &Canonical) -> usize {
        if product.d.alignment() >= TensorBoxes::ALIGNMENT || self.overlap(product) > 0 {
            return 0;
        }
        let (rows, cols) = (self.tile_m.min(product.d.rows), self.tile_n.min(product.d.cols));
        product.d.layout.by_line(rows, cols).0 / self.cluster_k
    }

    pub(crate) fn cluster_tiles(self, product: &Canonical) -> usize {
        let (down, across) = self.grid(product);
        (down * across).saturating_mul(product.d.batches)
    }

    pub(crate) fn tile_k(product: &Canonical) -> usize {
        LINE_BYTES * 8 / product.a.element.bits()
    }

    /// The stages that one tile takes.
    pub(crate) fn steps(self, product: &Canonical) -> usize {
        let steps = product.a.cols.div_ceil(Self::tile_k(product)).div_ceil(self.parts());
        steps.next_multiple_of(Self::steps_per_wait(product))
    }

    /// The stages that are multiplied before a wait for them all. A 2:4 stage has half the terms.
    fn steps_per_wait(product: &Canonical) -> usize {
        if product.sparse.is_some() && !product.scales_along_k() { 2 } else { 1 }
    }

    /// Whether each stage is summed apart, and then added to the whole.
    pub(crate) fn promotes(product: &Canonical) -> bool {
        matches!(product.a.element, E4M3 | E5M2)
    }

    pub(super) fn source(self, product: &Canonical) -> Source {
        let route = self.route(product);
        Source::built_in("hopper.hip", include_str!("../../../device/kernels/hopper.hip"))
            .define("TILE_M", self.tile_m)
            .define("TILE_N", self.tile_n)
            .define("SLABS", self.slabs())
            .define("FETCHED_N", self.fetched_n(product))
            .define("STAGES", self.stages(product))
            .define("CLUSTER_M", self.cluster_m)
            .define("CLUSTER_N", self.cluster_n)
            .define("CLUSTER_K", self.cluster_k)
            .define("PROMOTES", Self::promotes(product))
            .define(
                "SLOW_EPILOGUE",
                !product.activation.is_piecewise_linear() && self.cluster_k == 1,
            )
            .define("STEPS_PER_WAIT", Self::steps_per_wait(product))
            .define("DEFERRED", self.deferred(product))
            .define("ROUTE_OF_D", ["rows", "columns", "lines", "registers"][route as usize])
            .define("D_BUFFERS", self.d_buffers(product))
            .define("SHARED_BYTES", self.shared_bytes(product))
    }
}
