//! The Hopper configurations that are worth weighing for a problem.

use super::{Configuration, Hopper};
use crate::ops::gemm::families::kernels::reduce::filled_parts;
use crate::ops::gemm::problem::Canonical;
use crate::runtime::Device;

/// A cluster's blocks along M and N.
const LAYERS: [(usize, usize); 10] =
    [(1, 1), (2, 1), (1, 2), (3, 1), (1, 3), (4, 1), (2, 2), (1, 4), (4, 2), (2, 4)];
/// A part of K with fewer stages does not repay its sum.
const FEWEST_STEPS: usize = 2;

pub(super) fn all(problem: &Canonical, device: &Device) -> Vec<Hopper> {
    Hopper::tiles()
        .flat_map(|tile| [false, true].map(|transposed| (tile, transposed)))
        .flat_map(|(tile, transposed)| in_clusters(tile, transposed, problem))
        .map(|config| Hopper { splits: problem.fewest_parts(Hopper::tile_k(problem)), ..config })
        .filter(|config| config.misfit(problem).is_none())
        .flat_map(|config| {
            let split = with_splits(config, problem, device.compute_units());
            [config].into_iter().chain(split.filter(|it| it.misfit(problem).is_none()))
        })
        .collect()
}

/// None if a smaller tile would cover D with as many, unless this one's lines of D are whole.
fn in_clusters(
    (tile_m, tile_n): (usize, usize),
    transposed: bool,
    problem: &Canonical,
) -> impl Iterator<Item = Hopper> + use<> {
    let d = if transposed { problem.d.transposed() } else { problem.d };
    let (down, across) = (d.rows.div_ceil(tile_m), d.cols.div_ceil(tile_n));
    let is_snug = |tile: usize, step: usize, extent: usize| {
        tile == step || extent.div_ceil(tile - step) > extent.div_ceil(tile)
    };
    let is_useful = is_snug(tile_m, 64, d.rows)
        && (is_snug(tile_n, 16, d.cols)
            || (!transposed || problem.sparse.is_some()) && tile_n % 64 == 0);
    let layers = LAYERS.into_iter().filter(move |(m, n)| is_useful && *m <= down && *n <= across);
    layers.map(move |(cluster_m, cluster_n)| Hopper {
        tile_m,
        tile_n,
        cluster_m,
        cluster_n,
        cluster_k: 1,
        transposed,
        splits: 1,
    })
}

/// `config` with K split: within a cluster, and for a second kernel so that the parts
/// fill up to three rounds.
fn with_splits(
    config: Hopper,
    problem: &Canonical,
    units: usize,
) -> impl Iterator<Item = Hopper> + use<> {
    let whole = Hopper { splits: 1, ..config };
    let product = whole.stages(problem).product;
    let (blocks, steps) =
        (whole.cluster_tiles(&product) * whole.cluster_size(), whole.steps(&product));
    // An emulator has few units, but is where each kind gets tested.
    let units = units.max(64);
    let most = |room: usize| (room / blocks).min(steps / FEWEST_STEPS).min(units);
    let mut counts = [units / 2, units, 2 * units, 3 * units].map(most).to_vec();
    counts.retain(|count| *count > config.splits);
    counts.iter_mut().for_each(|count| *count = filled_parts(steps, *count));
    counts.dedup();
    let within = (2..=most(3 * units).min(8)).map(move |cluster_k| Hopper { cluster_k, ..config });
    within.chain(counts.into_iter().map(move |splits| Hopper { splits, ..config }))
}
