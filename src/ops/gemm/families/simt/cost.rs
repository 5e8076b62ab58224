//! Roughly how many microseconds a configuration of plain multiply-adds takes.

use super::Simt;
use crate::ops::gemm::families::kernels::cost::{Card, memory_time, overlapped, rates};
use crate::ops::gemm::problem::Canonical;

rates! {
    start: 4.84,
    /// The share of memory's time that counts.
    memory: 0.774,
    /// What a block waits for in each step, and in each tile.
    latency: 0.913,
    tile: 0.874,
    /// For each product, each operand that a thread reads, and each byte of D.
    multiply: 2.83e-6,
    read: 1.56e-5,
    store: 1.78e-5,
}

impl Rates {
    pub(crate) fn microseconds(&self, simt: Simt, problem: &Canonical, card: Card) -> f64 {
        let grid = simt.grid;
        let (blocks, steps) = (grid.blocks(problem), grid.steps(problem) as f64);
        let each = blocks.div_ceil(card.units);
        let rounds =
            each.saturating_mul(simt.threads()).div_ceil(simt.resident_threads(problem)) as f64;
        let reads = 1.0 / simt.lane[0] as f64 + 1.0 / simt.lane[1] as f64;
        let written =
            if grid.splits > 1 { problem.a.element.accumulator() } else { problem.d.element };
        let each_element = grid.tile.k as f64 * steps * (self.multiply + self.read * reads)
            + self.store * (written.bits() / 8) as f64;
        self.start
            + overlapped(&[
                rounds * (steps * self.latency + self.tile),
                each as f64 * (grid.tile.m * grid.tile.n) as f64 * each_element,
                self.memory * memory_time(problem, card),
            ])
    }
}
