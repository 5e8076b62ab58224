//! The host's side of `hopper.hip`.

mod budget;
mod candidates;
mod clusters;
pub(super) mod cost;
mod launch;
mod name;
mod schedule;
mod staged_scales;

use budget::Route;
pub(crate) use launch::boxes_of;
pub(crate) use staged_scales::Varying;

pub(crate) use clusters::{LARGEST_CLUSTER, resident_clusters};

use super::kernels::arguments::Addresses;
use super::kernels::correction::Tiling;
use super::kernels::cost::Card;
use super::kernels::reduce::LARGEST_PARTS_BYTES;
use super::kernels::{Configuration, LoopConfig, Repack, Stages, first_broken, with_way_out};
use crate::catalogue::Shape;
use crate::engine::Choice;
use crate::error::Result;
use crate::layout::Layout;
use crate::numeric::ElementType::*;
use crate::ops::gemm::problem::{Canonical, Operand, View};
use crate::runtime::{Device, Kernel, Stream, TensorBoxes};
use crate::target::{Family, Target};
use crate::toolchain::{Source, kernel_source};

const LINE_BYTES: usize = TensorBoxes::LINE_BYTES;
/// What L2 writes at once.
const SECTOR_BYTES: usize = 32;
/// The swizzle's period, which a block's share of a tile is a multiple of.
const SWIZZLE_LINES: usize = 8;
/// What one warp group multiplies.
const GROUP_ROWS: usize = 64;
const WIDEST_INSTRUCTION: usize = 256;
const STAGES: std::ops::RangeInclusive<usize> = 3..=12;
/// TMA's coordinates are signed 32-bit numbers, and tiles overhang their matrix.
const LARGEST_EXTENT: usize = 1 << 30;
const LARGEST_STRIDE_BYTES: usize = 1 << 40;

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

/// An A of one row, or a B of one column, with no gaps is one line along K, whatever its layout says. TMA
/// then reads it in place.
fn with_vectors_along_k(problem: &Canonical) -> Canonical {
    let along_k = |view: View| {
        let is_vector = view.rows == 1 && view.steps()[1] == 1 && !problem.rows_vary;
        let stride = view.cols.next_multiple_of(LINE_BYTES);
        if is_vector { View { layout: Layout::RowMajor, stride, ..view } } else { view }
    };
    let mut problem = *problem;
    (problem.a, problem.b) = (along_k(problem.a), along_k(problem.b.transposed()).transposed());
    problem
}

impl Hopper {
    /// Every tile's rows and columns.
    pub(crate) fn tiles() -> impl Iterator<Item = (usize, usize)> {
        // One instruction must fit in the registers of the launch, of which four groups get 128 each.
        let widths = [(1, 16..=256), (2, 16..=368), (3, 16..=192), (4, 64..=128)];
        widths.into_iter().flat_map(|(groups, widths)| {
            widths.step_by(16).map(move |cols| (groups * GROUP_ROWS, cols))
        })
    }

    /// The runs of rows that the consumers multiply in turn. They share one running sum, which lets a kernel
    /// that [promotes](Self::promotes) have as large a tile as the others.
    pub(crate) fn bands(self) -> usize {
        if self.tile_m > 3 * GROUP_ROWS { 2 } else { 1 }
    }

    /// The warp groups that multiply.
    pub(crate) fn consumers(self) -> usize {
        self.tile_m / self.bands() / GROUP_ROWS
    }

    /// Why it cannot run `problem` on a Hopper GPU, if it cannot.
    fn misfit(self, problem: &Canonical) -> Option<&'static str> {
        let (Shape { m, n, k }, input) = (problem.shape(), problem.a.element);
        let is_sized =
            [m, n, k, problem.d.batches].iter().all(|size| (1..=LARGEST_EXTENT).contains(size));
        let is_sparse_a = problem.sparse.is_none_or(|it| self.transposed == (it == Operand::B));
        first_broken([
            (is_sized, "each size must be from 1 to 2^30"),
            (
                matches!(input, F16 | Bf16 | Tf32 | E4M3 | E5M2 | I8 | U8),
                "wgmma takes f16, bf16, tf32, OCP fp8, i8 and u8",
            ),
            (problem.has_near_scales(), "an operand has 2^28 scales or more"),
            (problem.d.element.bits() <= 32, "it cannot write an f64 D"),
            (self.cluster_size() <= LARGEST_CLUSTER, "a cluster has at most 8 blocks"),
            (
                self.splits.max(self.bands()).min(self.cluster_k) <= 1,
                "a cluster along K goes with no `_split`, and no tile of 256 rows",
            ),
            (
                self.bands() == 1 || Self::promotes(problem),
                "only fp8 that is promoted has tiles of 256 rows",
            ),
            (is_sparse_a, "the 2:4 operand must be wgmma's A: use `_t` for a 2:4 B, and only then"),
            (
                problem.sparse.is_none() || self.tile_n <= WIDEST_INSTRUCTION,
                "a 2:4 tile has at most 256 columns",
            ),
        ])
        .or_else(|| self.overdraft(problem))
    }

    /// The same for what a configuration that suits the problem's kind may have too little of.
    fn overdraft(self, problem: &Canonical) -> Option<&'static str> {
        let Stages { product, parts, repacks, .. } = &self.stages(problem);
        let is_near = |view: View| {
            view.stride.max(view.batch_stride).saturating_mul(view.element.bits() / 8)
                < LARGEST_STRIDE_BYTES
        };
        let (depth, ring) = (Self::tile_k(problem), self.ring_stages(product));
        let (fewest_parts, [lines_a, lines_b]) = (problem.fewest_parts(depth), self.lines(product));
        let shares = [(lines_a, self.cluster_n), (lines_b, self.cluster_m)];
        let has_few_parts = self.splits == fewest_parts
            || parts.is_none_or(|it| it.padded_bytes() <= LARGEST_PARTS_BYTES);
        first_broken([
            (
                shares.iter().all(|(lines, sharers)| lines.is_multiple_of(SWIZZLE_LINES * sharers)),
                "the cluster's blocks cannot share a tile in runs of 8 lines",
            ),
            (self.has_registers(product), "its accumulators need more registers than there are"),
            (STAGES.contains(&ring), "shared memory holds fewer than 3 of its stages"),
            (
                self.inbox_bytes() <= ring * self.stage_bytes(product),
                "shared memory cannot hold the cluster's accumulators",
            ),
            (
                (self.parts() - 1) * self.steps(product) < problem.a.cols.div_ceil(depth),
                "K is too short for so many parts",
            ),
            (
                self.splits >= fewest_parts,
                "a sum of so many integers may wrap, unless K is split more ways",
            ),
            (has_few_parts, "the parts of K would take more than 32 MiB"),
            (
                [product.a, product.b, product.d].into_iter().all(is_near),
                "TMA takes strides under 2^40 bytes",
            ),
            (
                repacks.iter().flatten().all(|it| it.blocks() < LARGEST_EXTENT),
                "an operand is too large to copy",
            ),
            (
                self.cluster_tiles(product) <= LARGEST_EXTENT / self.cluster_size(),
                "there are more than 2^30 tiles",
            ),
        ])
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
        if pays && !product.scales_along_k() && !product.adds_c() { SECTOR_BYTES / 4 } else { 0 }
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
        steps.next_multiple_of(self.steps_per_wait(product))
    }

    /// The stages that are multiplied before a wait for them all. A 2:4 stage has half the terms; and a
    /// narrow tile's are so short that the next A must be read meanwhile.
    fn steps_per_wait(self, product: &Canonical) -> usize {
        let is_short = product.sparse.is_some() || Self::loads_a(product) && self.tile_n <= 128;
        if is_short && !product.scales_along_k() { 2 } else { 1 }
    }

    /// Whether the consumers read A into their registers: from shared memory, wgmma takes tf32 only along K.
    pub(crate) fn loads_a(product: &Canonical) -> bool {
        product.a.element == Tf32 && product.a.layout == Layout::ColMajor
    }

    /// Whether each stage is summed apart, and then added to the whole.
    pub(crate) fn promotes(product: &Canonical) -> bool {
        matches!(product.a.element, E4M3 | E5M2) && !product.coarse_sums
    }
}

impl Configuration for Hopper {
    fn candidates(problem: &Canonical, device: &Device, target: Target) -> Vec<Self> {
        if target.family() == Family::Sm90a { candidates::all(problem, device) } else { Vec::new() }
    }

    fn parse(choice: &Choice, _: &Canonical, _: Target) -> Option<Result<Self>> {
        Self::named(&choice.name).map(Ok)
    }

    fn refusal(self, problem: &Canonical, target: Target) -> Option<String> {
        let why = if target.family() == Family::Sm90a {
            self.misfit(problem)?
        } else {
            "it needs sm_90a"
        };
        Some(with_way_out(why))
    }

    fn splits(self) -> usize {
        self.splits
    }

    fn microseconds(self, problem: &Canonical, device: &Device) -> f64 {
        let resident = resident_clusters(device, self.cluster_size());
        cost::FITTED.microseconds(self, problem, Card::of(device), resident)
    }

    fn tiling(self, problem: &Canonical) -> Option<Tiling> {
        Some(cost::tiling(self, problem))
    }

    fn stages(self, problem: &Canonical) -> Stages {
        let problem = &with_vectors_along_k(problem);
        let first = if self.transposed { Operand::B } else { Operand::A };
        let may_load = problem.a.element == Tf32 && self.tile_n <= WIDEST_INSTRUCTION;
        Stages::new(
            problem,
            Repack::for_tma(problem, may_load.then_some(first)),
            self.splits,
            self.transposed,
        )
    }

    fn prepare(self, device: &Device) {
        // The first such question compiles and loads.
        resident_clusters(device, self.cluster_size());
    }

    unsafe fn launch(
        self,
        kernel: &Kernel,
        stream: &Stream,
        product: &Canonical,
        operands: Addresses,
    ) -> Result<()> {
        // SAFETY: passed on from the caller.
        unsafe { self.queue(kernel, stream, product, operands) }
    }

    fn source(self, product: &Canonical, _: Target) -> Source {
        let config = LoopConfig::new(Shape::new(self.tile_m, self.tile_n, Self::tile_k(product)))
            .schedule("producer_wave")
            .value("stages", self.ring_stages(product))
            .value("bands", self.bands())
            .value("steps_per_wait", self.steps_per_wait(product))
            .value("promotes", Self::promotes(product))
            .value("fetched_cols", self.fetched_n(product))
            .value("loads_a", Self::loads_a(product))
            .value("cluster_down", self.cluster_m)
            .value("cluster_across", self.cluster_n)
            .value("cluster_deep", self.cluster_k)
            .value(
                "has_slow_epilogue",
                !product.activation.is_piecewise_linear() && self.cluster_k == 1,
            )
            .value("deferred_pieces", self.deferred(product))
            .value("route_of_d", self.route(product) as usize)
            .value("d_buffers", self.d_buffers(product))
            .value("shared_bytes", self.shared_bytes(product));
        // Only a macro can leave out an attribute.
        let source = kernel_source!("gemm/hopper/hopper.hip")
            .define("HAS_CLUSTERS", u8::from(self.cluster_size() > 1));
        self.varying(product).added_to(config).given_to(source)
    }
}
