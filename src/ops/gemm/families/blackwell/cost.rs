//! Roughly how many microseconds a Blackwell configuration takes.
//!
//! No such card has been timed. The rates are the tiled family's, so that the two compare, but for that of `tcgen05`.

use super::{Blackwell, Configuration};
use crate::ops::gemm::families::kernels::cost::{Card, lines_inside, memory_time, overlapped};
use crate::ops::gemm::problem::Canonical;
use crate::runtime::TensorBoxes;

/// For each launch, and for each tile.
const START: f64 = 4.6;
const TILE: f64 = 1.0;
/// The share of memory's time that counts.
const MEMORY: f64 = 1.23;
/// For each product of one byte's depth: by `mma.sync`, with its reads of shared memory; and at the B200's stated rate.
const BY_FRAGMENTS: f64 = 2.9e-7;
const BY_TCGEN05: f64 = 6.6e-8;
/// For each byte that a block loads, and each that it stores.
const LOAD: f64 = 1.35e-5;
const STORE: f64 = 3.4e-5;

pub(super) fn microseconds(config: Blackwell, problem: &Canonical, card: Card) -> f64 {
    let (stages, tile) = (config.stages(problem), config.grid.tile);
    let rate = if config.has_tensor_memory { BY_TCGEN05 } else { BY_FRAGMENTS };
    let each_byte =
        overlapped(&[rate * (tile.m * tile.n) as f64, LOAD * lines_inside(tile, problem)]);
    let multiplying = each_byte * (config.grid.steps(problem) * TensorBoxes::LINE_BYTES) as f64;
    let storing = TILE + STORE * (tile.m * tile.n * stages.product.d.element.bits() / 8) as f64;
    // Tensor memory holds the next tile's sums while the last is stored.
    let hidden = if config.has_tensor_memory { multiplying.min(storing) } else { 0.0 };
    let rounds = config.grid.blocks(problem).div_ceil(card.units) as f64;
    let working = rounds * (multiplying + storing - hidden) + hidden;

    let copied: u128 = stages.repacks.iter().flatten().map(|it| it.to.padded_bytes()).sum();
    let copying = if copied > 0 { START + card.streaming(2.0 * copied as f64) } else { 0.0 };
    START + copying + overlapped(&[working, MEMORY * memory_time(problem, card)])
}
