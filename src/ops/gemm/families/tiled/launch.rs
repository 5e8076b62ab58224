//! What follows from a configuration: its kernel's `Config`, its shared memory and its grid.

use super::{EpilogueKind, PipelineKind, SchedulerKind, Tiled};
use crate::catalogue::Shape;
use crate::error::Result;
use crate::layout::Layout;
use crate::numeric::ElementType;
use crate::ops::gemm::families::kernels::arguments::{Addresses, Arguments, by_bytes};
use crate::ops::gemm::families::kernels::{LoopConfig, grid};
use crate::ops::gemm::problem::{Canonical, Scales, View};
use crate::runtime::{Kernel, Launch, Stream};
use crate::target::{Family, Target, Vendor};
use crate::toolchain::Source;

const VECTOR_BYTES: usize = 16;
/// What `mem` keeps on its way from memory.
const BYTES_IN_FLIGHT: usize = 32 << 10;
const MOST_BUFFERS: usize = 4;
/// The most of a line of D that a wave passes through shared memory at once: a line of cache.
const SHUFFLED_BYTES: usize = 128;

/// The most dies that blocks are dealt to.
pub(crate) const DIES: usize = 8;

/// Which lines a kernel on this main loop picks one by one.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Gathering {
    pub rows: bool,
    /// Warp tiles come in turn from two halves of B, and each pair makes one of D.
    pub halves: bool,
}

impl Gathering {
    pub(crate) const NONE: Self = Self { rows: false, halves: false };
}

/// The kernel's `schedule`.
#[derive(Clone, Copy, bytemuck::Pod, bytemuck::Zeroable)]
#[repr(C)]
struct Schedule {
    down: u32,
    across: u32,
    items: u32,
    splits: u32,
    steps: u32,
}

impl Tiled {
    pub(crate) fn wave_count(&self) -> usize {
        self.waves.m * self.waves.n
    }

    /// The steps along K that one block takes for a tile. Here and below, `product` is what the
    /// kernel sees.
    pub(crate) fn steps(&self, product: &Canonical) -> usize {
        product.a.cols.div_ceil(self.tile.k).div_ceil(self.splits)
    }

    /// The type that the matrix cores get. The A100's and Hopper's multiply doubles as fast as their other
    /// units multiply floats, and with far fewer instructions.
    pub(crate) fn mma_type(input: ElementType, target: Target) -> ElementType {
        match input {
            ElementType::F32 if matches!(target.compute_capability(), Some(80 | 90)) => {
                ElementType::F64
            }
            _ if input.bits() > 8 || input.is_integer() => input,
            _ if target.instructions().any(|it| it.a().element == input) => input,
            _ => ElementType::F16,
        }
    }

    /// The bytes of the sums of a block's tile.
    pub(super) fn accumulator_bytes(&self, target: Target) -> usize {
        self.tile.m * self.tile.n * Self::mma_type(self.input, target).accumulator().bits() / 8
    }

    /// The type in shared memory. AMD's targets, whose copies pass through registers anyway, widen on
    /// the way there if there is room.
    pub(crate) fn staged(&self, target: Target) -> ElementType {
        let has_room =
            2 * self.stage_bytes() * self.buffers(target) <= target.shared_bytes() as usize;
        if target.vendor() == Vendor::Amd && has_room {
            Self::mma_type(self.input, target)
        } else {
            self.input
        }
    }

    /// `cp.async` can fill several buffers at once. Blocks of four waves leave room for a second.
    pub(crate) fn buffers(&self, target: Target) -> usize {
        let room = target.shared_bytes() as usize * self.wave_count() / 8 / self.blocks_per_cu;
        match (self.pipeline, target.compute_capability()) {
            (PipelineKind::CompV4, Some(80..)) => {
                (room / self.stage_bytes()).clamp(2, MOST_BUFFERS)
            }
            (PipelineKind::CompV4, _) => 2,
            _ => 1,
        }
    }

    /// Whether lines that are aligned to only 4 or 8 bytes still bypass the registers, by `cp.async`.
    pub(super) fn copies_narrowly(&self, target: Target) -> bool {
        matches!(target.compute_capability(), Some(80..)) && self.buffers(target) > 1
    }

    /// The warp tiles that `cshuffle` takes along a line of D.
    fn shuffled(&self, product: &Canonical, halves: bool) -> usize {
        let [tile, waves, each] = [self.tile, self.waves, self.warp_tile]
            .map(|it| product.d.layout.by_line(it.m, it.n).1);
        let all = (tile / waves / each) >> u8::from(halves);
        let most = SHUFFLED_BYTES * 8 / product.d.element.bits() / each;
        (1..=most).rfind(|count| all.is_multiple_of(*count)).unwrap_or(1)
    }

    /// Whether the target has matrix instructions that apply the scales that change along K.
    pub(super) fn may_scale_natively(product: &Canonical, target: Target) -> bool {
        product.scales_along_k()
            && product
                .scales
                .iter()
                .flatten()
                .all(|it| !it.along_k() || it.element == ElementType::E8M0)
            && matches!(target.family(), Family::Cdna4 | Family::Gfx1250)
            && matches!(product.a.element, ElementType::E4M3 | ElementType::E5M2)
    }

    pub(super) fn scales_natively(&self, product: &Canonical, target: Target) -> bool {
        Self::may_scale_natively(product, target) && self.warp_tile == Shape::new(16, 16, 128)
    }

    /// The depth that a wave multiplies at a time. Each such product is promoted by itself, so with scales it
    /// is as deep as the registers allow.
    fn warp_depth(&self, product: &Canonical, target: Target) -> usize {
        let bytes = Self::mma_type(self.input, target).bits() / 8;
        let deepest = if product.scales_along_k() {
            self.tile.k.min(2 * target.wave_size() as usize / bytes)
        } else {
            0
        };
        deepest.max(self.warp_tile.k)
    }

    pub(crate) fn shared_bytes(&self, product: &Canonical, target: Target) -> usize {
        /// The most that a tile in shared memory is aligned to.
        const ALIGNMENT: usize = 1024;
        let lines = if product.scales_along_k() { self.tile.m + self.tile.n } else { 0 };
        let scales = (lines * size_of::<f32>()).next_multiple_of(ALIGNMENT);
        let line = self.shuffled(product, false) * self.warp_tile.n * product.d.element.bits() / 8;
        let lines = match self.epilogue {
            EpilogueKind::CShuffle => self.wave_count() * self.warp_tile.m,
            EpilogueKind::Default => 0,
        };
        let shuffling = lines * (line.next_multiple_of(VECTOR_BYTES) + VECTOR_BYTES);
        let widening = self.staged(target).bits() / self.input.bits();
        shuffling.max(self.buffers(target) * (self.stage_bytes() * widening + scales))
    }

    /// How many blocks a compute unit holds, as far as that can be told without compiling.
    pub(crate) fn resident_blocks(&self, product: &Canonical, target: Target) -> usize {
        /// The registers of a compute unit on most targets. Sums take about half of a block's.
        const REGISTER_BYTES: usize = 256 << 10;
        let by_memory = target.shared_bytes() as usize / self.shared_bytes(product, target);
        by_memory
            .min(REGISTER_BYTES / (2 * self.accumulator_bytes(target)))
            .min(4)
            .max(self.blocks_per_cu)
    }

    /// The widest load that is aligned, and that no line of A or B ends within.
    pub(crate) fn vector_bytes(product: &Canonical) -> [usize; 2] {
        let of = |view: View, length_varies: bool| {
            let length = if length_varies { 1 } else { view.line_length() };
            1 << ((length * view.element.bits() / 8) | view.alignment()).trailing_zeros()
        };
        let [m_varies, n_varies, _] = product.varying_axes();
        [
            match product.sparse {
                None => of(product.a, m_varies && product.a.layout == Layout::ColMajor),
                Some(_) => VECTOR_BYTES,
            },
            of(product.b, n_varies && product.b.layout == Layout::RowMajor),
        ]
    }

    /// `source`, which includes the main loop, with that loop's settings.
    pub(crate) fn specialised(
        &self,
        source: Source,
        product: &Canonical,
        target: Target,
        gathering: Gathering,
    ) -> Source {
        let [sizes, tile] = [product.shape(), self.tile].map(super::axes);
        let is_ragged = |axis: usize| self.pad[axis] || !sizes[axis].is_multiple_of(tile[axis]);
        let [vector_a, vector_b] = Self::vector_bytes(product);
        // The dies that blocks are dealt to, and the rows of tiles in a band.
        let (dies, band) = if target.vendor() == Vendor::Amd { (DIES, 4) } else { (1, 8) };
        LoopConfig::new(self.tile)
            .schedule(self.pipeline)
            .value("stages", self.buffers(target))
            .value("prefetches", BYTES_IN_FLIGHT.div_ceil(self.stage_bytes()).clamp(2, 8))
            .value("is_interwave", self.scheduler == SchedulerKind::Interwave)
            .value("waves_down", self.waves.m)
            .value("waves_across", self.waves.n)
            .value("warp_rows", self.warp_tile.m)
            .value("warp_cols", self.warp_tile.n)
            .value("warp_depth", self.warp_depth(product, target))
            .type_named("staged_type", self.staged(target).cpp_name())
            .type_named("multiplied_type", Self::mma_type(self.input, target).cpp_name())
            .type_named("layout_d", product.d.layout.cpp_name())
            .value("has_ragged_rows", is_ragged(0))
            .value("has_ragged_cols", is_ragged(1))
            .value("has_ragged_depth", is_ragged(2))
            .value("vector_bytes_a", vector_a)
            .value("vector_bytes_b", vector_b)
            .value("copies_narrowly", self.copies_narrowly(target))
            .value("gathers_a", gathering.rows)
            .value("gathers_b", gathering.halves)
            .value("scales_natively", self.scales_natively(product, target))
            .value(
                "shares_col_scale",
                !gathering.halves && Scales::are_shared_by(product.scales[1], self.tile.n),
            )
            .value("shuffles", self.epilogue == EpilogueKind::CShuffle)
            .value("shuffled_tiles", self.shuffled(product, gathering.halves))
            .value("is_persistent", self.persistent)
            .value("shared_bytes", self.shared_bytes(product, target))
            .value("occupancy", grid::occupancy(target, self.blocks_per_cu, self.wave_count()))
            .value("dies", dies)
            .value("band", band)
            .given_to(source)
    }

    /// # Safety
    /// As for [`Configuration::launch`](super::Configuration::launch).
    pub(super) unsafe fn queue(
        &self,
        kernel: &Kernel,
        stream: &Stream,
        product: &Canonical,
        operands: Addresses,
    ) -> Result<()> {
        let (device, items) = (stream.device(), self.tiles(product));
        let target = device.kernel_target()?;
        let blocks = match self.persistent {
            true => items.min(device.compute_units() * self.resident_blocks(product, target)),
            false => items,
        };
        let (down, across) =
            (product.d.rows.div_ceil(self.tile.m), product.d.cols.div_ceil(self.tile.n));
        let [down, across, items, splits, steps] =
            [down, across, items, self.splits, self.steps(product)].map(|it| it as u32);
        let launch = Launch::new(blocks as u32, self.wave_count() as u32 * target.wave_size())
            .shared_bytes(self.shared_bytes(product, target) as u32);
        let (schedule, arguments) =
            (Schedule { down, across, items, splits, steps }, Arguments::new(product, operands));
        // SAFETY: these are the kernel's parameters. It checks each axis that a tile may overhang,
        // and `takes` has seen that its 32-bit numbers suffice.
        unsafe {
            kernel.launch(stream, launch, &[arguments.for_kernel_of(product), by_bytes(&schedule)])
        }
    }
}
