//! Roughly how many microseconds a skinny configuration takes.

use super::Skinny;
use crate::layout::Layout;
use crate::ops::gemm::families::kernels::cost::{
    Card, lines_inside, memory_time, overlapped, rates,
};
use crate::ops::gemm::families::tiled::Tiled;
use crate::ops::gemm::families::tiled::cost::slowness;
use crate::ops::gemm::problem::Canonical;

rates! {
    /// For the kernel, for each wave of a block, and for each 16 x 16 of each block on a compute unit.
    start: 4.91,
    wave: 0.0399,
    block: 0.0403,
    /// The share of memory's time that counts.
    memory: 1.18,
    /// What a wave waits in each step: for memory, and for each of its loads. It multiplies so many
    /// times slower than a whole compute unit.
    latency: 0.506,
    issue: 8.51e-3,
    alone: 3.37,
    /// For each byte and each load of a compute unit's blocks, and for each byte of any block.
    own_byte: 1.15e-5,
    own_load: 1.93e-3,
    any_byte: 1.08e-7,
    /// For each product of one byte's depth; of f64; and for each float that is made a double.
    multiply: 5.57e-7,
    multiply_f64: 5.90e-7,
    convert: 3.33e-5,
    /// For each 16 x 16 that a wave finishes, and for each wave's part of that.
    piece: 0.0792,
    sum: 5.15e-3,
}

impl Rates {
    pub(crate) fn microseconds(&self, skinny: Skinny, problem: &Canonical, card: Card) -> f64 {
        /// Of a compute unit, counted for one lane of each wave; and those of a lane that hold no fragment.
        const REGISTERS: usize = 2048;
        const OTHER_REGISTERS: usize = 32;
        let (Skinny { grid, waves }, input) = (skinny, problem.a.element);
        let (tile, size, multiplied) =
            (grid.tile, input.bits() / 8, Tiled::mma_type(input, card.target));
        let (blocks, steps) = (grid.blocks(problem), grid.steps(problem));
        let registers = waves * (skinny.registers(input, card.target) + OTHER_REGISTERS);
        let each = blocks.div_ceil(card.units);
        let rounds = each.div_ceil((REGISTERS / registers).clamp(1, 32));

        // These three are for one step of one wave.
        let bytes = lines_inside(tile, problem) * (tile.k * size) as f64;
        let [vector_a, vector_b] = Tiled::vector_bytes(problem);
        let width_a = if problem.a.layout == Layout::RowMajor { vector_a } else { size };
        let width_b = if problem.b.layout == Layout::ColMajor { vector_b } else { size };
        let loads =
            (tile.m * tile.k * size / width_a + tile.n * tile.k * size / width_b) as f64 / 32.0;
        let rate = if multiplied.bits() == 64 { self.multiply_f64 } else { self.multiply };
        let products = (tile.m.max(16) * tile.n * multiplied.bits() / 8) as f64;
        let converted = if multiplied == input { 0 } else { tile.m + tile.n };
        let multiplying = (rate * slowness(card.target, multiplied) * products
            + self.convert * converted as f64)
            * tile.k as f64;

        let pieces = tile.m.div_ceil(16) * tile.n.div_ceil(16);
        let ending = pieces.div_ceil(waves) as f64 * (self.piece + self.sum * waves as f64);
        let turn = self.latency + self.issue * loads + self.alone * multiplying;
        let loading = steps as f64 * (self.own_byte * bytes + self.own_load * loads);
        self.start
            + self.wave * waves as f64
            + overlapped(&[
                rounds as f64 * (steps.div_ceil(waves) as f64 * turn + ending),
                each as f64 * (loading + self.block * pieces as f64),
                each as f64 * steps as f64 * multiplying,
                blocks as f64 * steps as f64 * bytes * self.any_byte,
                self.memory * memory_time(problem, card),
            ])
    }
}
