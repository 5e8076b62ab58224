//! Roughly how many microseconds a tiled configuration takes.
//!
//! The rates are Hopper's, slowed by the ratio of the data sheets where a compute unit is much weaker.
//! No other GPU has been timed, so on those they only rank the candidates.

use super::{Configuration, Tiled};
use crate::layout::Layout;
use crate::numeric::ElementType;
use crate::ops::gemm::families::kernels::cost::{
    Card, lines_inside, memory_time, overlapped, rates,
};
use crate::ops::gemm::problem::Canonical;
use crate::target::{Family, Target};

rates! {
    start: 4.63,
    /// The share of memory's time that counts.
    memory: 1.23,
    /// For each product of one byte's depth; and of f64.
    multiply: 2.63e-7,
    multiply_f64: 5.10e-7,
    /// For each byte that a wave reads from shared memory; each element that it reads across K; and each
    /// float that it makes a double.
    read: 8.18e-7,
    read_across: 1.08e-6,
    convert: 5.38e-6,
    /// For each byte that a block loads, each load of under 16 bytes, and each byte of any block.
    load: 1.35e-5,
    narrow_load: 1.94e-4,
    any_byte: 8.32e-8,
    /// The wait for memory, of which each stage that is on its way hides a share.
    latency: 0.751,
    /// For each step, each byte of D, and each tile. Other blocks on the compute unit hide their share.
    barrier: 0.0416,
    store: 3.40e-5,
    tile: 1.03,
}

/// RDNA's waves issue multiplies and accesses to LDS in turn, and LDS gives 128 bytes a cycle.
const LDS_ON_RDNA: f64 = 3.3e-6;
/// For each 8-bit float that a block widens: 0.09 of a wave's instruction, on one of two SIMDs.
const WIDEN: f64 = 1.8e-5;

/// How many times longer than an H100's multiprocessor a compute unit takes over `mma.sync`'s work, for
/// each byte of `multiplied`. That does 2.1e6 products of f16 in a microsecond, and these 256 or 512 a cycle.
pub(crate) fn slowness(target: Target, multiplied: ElementType) -> f64 {
    let bytes = multiplied.bits() / 8;
    match (target.family(), target.compute_capability(), multiplied) {
        // Outside data centres a multiprocessor has two units for doubles, and not 128.
        (_, Some(86..90 | 120..), ElementType::F64) => 50.0,
        // MFMA does 128 products of floats in a cycle.
        (Family::Cdna1 | Family::Cdna2, _, ElementType::F32) => 4.8,
        (_, None, ElementType::F32) => 4.0,
        (_, _, ElementType::F64) => 1.0,
        // 8-bit integers are no faster than f16 there.
        (Family::Rdna3, ..) => 3.3 * 2.0 / bytes as f64,
        (Family::Cdna1 | Family::Cdna2, ..) => 2.4 * 2.0 / bytes.min(2) as f64,
        (Family::Rdna4, ..) => 1.6,
        _ => 1.0,
    }
}

impl Rates {
    pub(crate) fn microseconds(&self, config: Tiled, problem: &Canonical, card: Card) -> f64 {
        let memory = self.memory * memory_time(problem, card);
        self.start + overlapped(&[self.working(config, problem, card), memory])
    }

    /// The time that the blocks work, if memory keeps up.
    pub(crate) fn working(&self, config: Tiled, problem: &Canonical, card: Card) -> f64 {
        let (product, Tiled { tile, waves, .. }) = (&config.stages(problem).product, config);
        let blocks = config.tiles(product);
        let each = blocks.div_ceil(card.units);
        let resident = config.resident_blocks(product, card.target).min(each).max(1) as f64;

        let size = config.input.bits() / 8;
        let loaded =
            lines_inside(tile, product) / (tile.m + tile.n) as f64 * config.stage_bytes() as f64;
        let widths = [tile.m, tile.n].into_iter().zip(Tiled::vector_bytes(product));
        let narrow: usize =
            widths.filter(|it| it.1 < 16).map(|(edge, bytes)| edge * tile.k * size / bytes).sum();
        let step = overlapped(&[
            self.multiplying(config, card.target, [tile.m * waves.n, tile.n * waves.m]),
            self.load * loaded + self.narrow_load * narrow as f64,
            self.any_byte * loaded * blocks as f64 / each.max(1) as f64,
            self.latency / (resident * (config.buffers(card.target) - 1).max(1) as f64),
        ]) + self.barrier / resident;
        let storing = self.store * (tile.m * tile.n * product.d.element.bits() / 8) as f64;
        each as f64 * (config.steps(product) as f64 * step + (storing + self.tile) / resident)
    }

    /// One step of a block, whose waves read so many rows of A and columns of B in all.
    fn multiplying(&self, config: Tiled, target: Target, [of_a, of_b]: [usize; 2]) -> f64 {
        let (Tiled { tile, input, layouts, .. }, lines) = (config, (of_a + of_b) as f64);
        let multiplied = Tiled::mma_type(input, target);
        let rate = if multiplied.bits() == 64 { self.multiply_f64 } else { self.multiply };
        // The data sheets give sparse instructions twice the rate.
        let rate = rate * slowness(target, multiplied) / if config.is_sparse { 2.0 } else { 1.0 };
        let (read, written) =
            if target.is_rdna() { (LDS_ON_RDNA, tile.m + tile.n) } else { (self.read, 0) };
        let across = if layouts[0] == Layout::ColMajor { of_a } else { 0 }
            + if layouts[1] == Layout::RowMajor { of_b } else { 0 };
        let widening = match (input.bits(), multiplied.bits()) {
            (8, 16) => WIDEN * (tile.m + tile.n) as f64,
            (32, 64) => self.convert * lines,
            _ => 0.0,
        };
        let each_depth = rate * (tile.m * tile.n * multiplied.bits() / 8) as f64
            + read * (lines + written as f64) * (config.staged(target).bits() / 8) as f64
            + self.read_across * across as f64
            + widening;
        each_depth * tile.k as f64
    }
}
