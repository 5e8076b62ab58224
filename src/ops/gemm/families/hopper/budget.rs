//! How a configuration spends its registers and its shared memory.

use super::{GROUP_ROWS, Hopper, LINE_BYTES, SECTOR_BYTES, STAGES, SWIZZLE_LINES, Varying};
use crate::layout::Layout;
use crate::numeric::ElementType::{self, F64};
use crate::ops::gemm::families::kernels::sparse_packing;
use crate::ops::gemm::problem::{Canonical, Scales};
use crate::runtime::TensorBoxes;
use crate::target::Target;

const SHARED_BYTES: usize = Target::named("sm_90a").shared_bytes() as usize;
/// What the driver takes for each block.
const RESERVED_BYTES: usize = 1024;
/// The barriers, rounded up to the tiles' alignment.
const BARRIER_BYTES: usize = 1024;

/// How D is written: the twin of `writer.hpp`'s `route`.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Route {
    /// By TMA, as is the next.
    Rows,
    Columns,
    Lines,
    Registers,
}

impl Hopper {
    /// Of a consumer thread's 232 registers, or 160 among three consumers, those that tiles may take.
    pub(super) fn tile_registers(self) -> usize {
        if self.consumers() > 2 { 128 } else { 192 }
    }

    /// An epilogue needs some of those while all the accumulators are live.
    pub(super) fn has_registers(self, product: &Canonical) -> bool {
        const WIDEST_WITH_EPILOGUE: usize = 320;
        self.accumulator_registers(product) <= self.tile_registers()
            && (self.tile_n <= WIDEST_WITH_EPILOGUE || !product.has_epilogue())
    }

    /// With those of the stages of A that wait there, 16 each.
    pub(super) fn accumulator_registers(self, product: &Canonical) -> usize {
        let of_a = if Self::loads_a(product) { 16 * self.steps_per_wait(product) } else { 0 };
        self.tile_n / 2 * (self.bands() + usize::from(Self::promotes(product))) + of_a
    }

    pub(super) fn varying(self, product: &Canonical) -> Varying {
        let lines = [self.tile_m / self.bands(), self.tile_n];
        Varying::of(
            product.scales_along_k(),
            [0, 1].map(|side| Scales::are_shared_by(product.scales[side], lines[side])),
        )
    }

    /// The type in which a finished tile waits.
    fn waiting_type(product: &Canonical) -> ElementType {
        if product.has_epilogue() { product.a.element.accumulator() } else { product.d.element }
    }

    /// The pieces of a finished tile that wait in registers while the next one starts. A wave that
    /// writes D straight from them would keep the tensor cores waiting instead.
    pub(super) fn deferred(self, product: &Canonical) -> usize {
        /// For a wave that lines up 16-bit elements by itself.
        const STAGING_REGISTERS: usize = 16;
        let route = self.route(product);
        if route == Route::Registers || self.splits > 1 {
            return 0;
        }
        let cols = Self::piece_cols(product);
        let stages_halves = route == Route::Lines && product.d.element.bits() == 16;
        let used =
            self.accumulator_registers(product) + if stages_halves { STAGING_REGISTERS } else { 0 };
        let each = cols / 2 * Self::waiting_type(product).bits() / 32;
        // An epilogue in double precision needs the room itself.
        let spare = if product.has_epilogue() && product.scalar == F64 {
            0
        } else {
            self.tile_registers().saturating_sub(used)
        };
        (spare / each).min(self.tile_n / cols)
    }

    pub(crate) fn deferred_cols(self, product: &Canonical) -> usize {
        self.deferred(product) * Self::piece_cols(product)
    }

    /// The columns of D that pass through shared memory together.
    pub(super) fn piece_cols(product: &Canonical) -> usize {
        LINE_BYTES * 8 / product.d.element.bits()
    }

    pub(crate) fn stores_directly(self, product: &Canonical) -> bool {
        self.route(product) == Route::Registers
    }

    /// The columns of B that are copied for a tile: whole boxes along N, or else equal shares.
    pub(crate) fn fetched_n(self, product: &Canonical) -> usize {
        self.tile_n.next_multiple_of(match product.b.layout {
            Layout::RowMajor => Self::tile_k(product),
            Layout::ColMajor => SWIZZLE_LINES * self.cluster_m,
        })
    }

    /// The lines of a stage's tiles of A and B.
    pub(super) fn lines(self, product: &Canonical) -> [usize; 2] {
        let depth = Self::tile_k(product);
        [
            product.a.layout.by_line(self.tile_m, depth).0,
            product.b.layout.by_line(depth, self.fetched_n(product)).0,
        ]
    }

    pub(super) fn stage_bytes(self, product: &Canonical) -> usize {
        let of_group = match product.sparse {
            None => GROUP_ROWS * LINE_BYTES,
            Some(_) => sparse_packing::tile_bytes(product.a.element),
        };
        let scales = self.varying(product).bytes([self.tile_m, self.tile_n], self.bands());
        (self.tile_m / GROUP_ROWS * of_group + self.fetched_n(product) * LINE_BYTES + scales)
            .next_multiple_of(SWIZZLE_LINES * LINE_BYTES)
    }

    /// Where a block of a cluster along K receives its pieces of 16 x 16 sums.
    pub(super) fn inbox_bytes(self) -> usize {
        let pieces = (self.tile_m * self.tile_n / 256).next_multiple_of(self.cluster_k);
        if self.cluster_k > 1 { pieces * 1024 } else { 0 }
    }

    /// The buffers that each consumer wave has for its results: two, unless another stage needs the
    /// room: the fourth, or the fifth of those that a 2:4 product gets through in half the time.
    pub(super) fn d_buffers(self, product: &Canonical) -> usize {
        match (self.route(product), self.room(product, 2), self.room(product, 1)) {
            (Route::Registers, ..) => 0,
            (Route::Lines, ..) | (_, 3, 4) => 1,
            (_, 4, 5) if product.sparse.is_some() => 1,
            _ => 2,
        }
    }

    fn fixed_bytes(self, product: &Canonical, d_buffers: usize) -> usize {
        let carried = if self.route(product) == Route::Lines { SECTOR_BYTES } else { 0 };
        d_buffers * self.consumers() * GROUP_ROWS * (LINE_BYTES + carried) + BARRIER_BYTES
    }

    /// The stages that fit beside `d_buffers`.
    fn room(self, product: &Canonical, d_buffers: usize) -> usize {
        (SHARED_BYTES - self.fixed_bytes(product, d_buffers)) / self.stage_bytes(product)
    }

    pub(crate) fn ring_stages(self, product: &Canonical) -> usize {
        /// With fewer, a block that takes tile after tile would wait for memory.
        const ENOUGH: usize = 8;
        let d_buffers = self.d_buffers(product);
        // A short kernel leaves half of shared memory, so that the next can start beside it.
        let spent = self.fixed_bytes(product, d_buffers) + RESERVED_BYTES;
        let in_half = (SHARED_BYTES / 2).saturating_sub(spent) / self.stage_bytes(product);
        let is_short = in_half >= ENOUGH.max(self.steps(product));
        (if is_short { in_half } else { self.room(product, d_buffers) }).min(*STAGES.end())
    }

    pub(super) fn shared_bytes(self, product: &Canonical) -> usize {
        self.ring_stages(product) * self.stage_bytes(product)
            + self.fixed_bytes(product, self.d_buffers(product))
    }

    pub(super) fn route(self, Canonical { d, .. }: &Canonical) -> Route {
        let line_bytes = |cols: usize| cols * d.element.bits() / 8;
        // TMA writes whole 16 bytes, past a line's end too.
        let is_whole = line_bytes(d.line_length()).is_multiple_of(TensorBoxes::ALIGNMENT);
        let tma_can = is_whole && d.alignment() == TensorBoxes::ALIGNMENT;
        match (self.transposed, tma_can) {
            _ if self.cluster_k > 1 || line_bytes(self.tile_n) < LINE_BYTES => Route::Registers,
            (false, true) => Route::Rows,
            _ if d.element.bits() == 8 => Route::Registers,
            (false, false) => Route::Lines,
            (true, true) => Route::Columns,
            (true, false) => Route::Registers,
        }
    }
}
