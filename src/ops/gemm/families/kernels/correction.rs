//! What the formulas of the cost models miss on Hopper, learnt from timings by a small network.
//!
//! `scripts/fit-correction.py` writes its weights.

use std::sync::LazyLock;

use super::cost::{Card, input_bytes, memory_time};
use crate::layout::Layout;
use crate::numeric::ElementType::{Bf16, E4M3, E5M2, F16};
use crate::ops::gemm::problem::{Canonical, View};
use crate::runtime::TensorBoxes;
use crate::target::{Family, Target};

/// The features that every family has, and those of each.
const COMMON: usize = 25;
const OF_HOPPER: usize = 18;
const OF_SKINNY: usize = 4;
const OF_TILED: usize = 4;
const FEATURES: usize = COMMON + OF_HOPPER + OF_SKINNY + OF_TILED;
const WIDTH: usize = 64;

pub(crate) type Features = [f32; FEATURES];

/// How a kernel covers its product.
pub(crate) struct Tiling {
    pub product: Canonical,
    /// The rows and columns of D that one cluster takes.
    pub tile: [usize; 2],
    pub cluster_size: usize,
    /// The clusters in all, and the bytes along K that each block takes.
    pub clusters: usize,
    pub depth_bytes: usize,
    pub splits: usize,
    pub own: Own,
}

/// The features that only one family has.
pub(crate) enum Own {
    Hopper([f32; OF_HOPPER]),
    Skinny([f32; OF_SKINNY]),
    Tiled([f32; OF_TILED]),
}

pub(crate) fn log(count: usize) -> f32 {
    (count as f32).log2()
}

/// Whether problems of its kind were timed, on such a card.
pub(crate) fn is_known(problem: &Canonical, target: Target) -> bool {
    /// Few larger ones were, and the formulas serve those well.
    const MOST_PRODUCTS: f64 = 4e11;
    let Canonical { a, d, .. } = problem;
    target.family() == Family::Sm90a
        && matches!(a.element, F16 | Bf16 | E4M3 | E5M2)
        && d.batches == 1
        && d.alignment() == TensorBoxes::ALIGNMENT
        && d.rows as f64 * d.cols as f64 * a.cols as f64 <= MOST_PRODUCTS
        && problem.activation.is_piecewise_linear()
        && problem.sparse.is_none()
        && !problem.scales_along_k()
}

impl Tiling {
    /// The card runs `resident` clusters at once, and `microseconds` are by the formulas.
    pub(crate) fn features(&self, card: Card, resident: usize, microseconds: f64) -> Features {
        let product @ Canonical { a, b, d, .. } = &self.product;
        let alignment = |view: &View| {
            view.stride.wrapping_mul(view.element.bits() / 8).trailing_zeros().min(7) as f32
        };
        let [rows, cols] = self.tile;
        let (down, across) = (d.rows.div_ceil(rows), d.cols.div_ceil(cols));
        let rounds = self.clusters.div_ceil(resident);
        let common: [f32; COMMON] = [
            microseconds.log2() as f32,
            (memory_time(product, card) / microseconds) as f32,
            (input_bytes(product) / card.l2_bytes as f64).log2() as f32,
            (card.bytes_per_microsecond / card.units as f64).log2() as f32,
            log(d.rows),
            log(d.cols),
            log(self.depth_bytes),
            log(self.splits),
            f32::from(self.splits > 1),
            log(down),
            log(across),
            f32::from(down == 1),
            f32::from(across == 1),
            d.rows as f32 / (down * rows) as f32,
            d.cols as f32 / (across * cols) as f32,
            log(rounds),
            (self.clusters * self.cluster_size) as f32 / (rounds * card.units) as f32,
            f32::from(rounds == 1),
            (self.depth_bytes as f64 * rounds as f64 / microseconds).log2() as f32,
            alignment(a),
            alignment(b),
            alignment(d),
            f32::from(a.layout == Layout::ColMajor),
            f32::from(b.layout == Layout::RowMajor),
            f32::from(d.layout == Layout::ColMajor),
        ];
        let mut all = [0.0; FEATURES];
        all[..COMMON].copy_from_slice(&common);
        match &self.own {
            Own::Hopper(own) => all[COMMON..][..OF_HOPPER].copy_from_slice(own),
            Own::Skinny(own) => all[COMMON + OF_HOPPER..][..OF_SKINNY].copy_from_slice(own),
            Own::Tiled(own) => all[FEATURES - OF_TILED..].copy_from_slice(own),
        }
        all
    }
}

type Row = [f32; WIDTH];

/// Each layer has a row for each input, and then its bias.
#[derive(Clone, Copy, bytemuck::Pod, bytemuck::Zeroable)]
#[repr(C)]
struct Network {
    /// The range of each feature in the timings. Nothing is known of what lies outside.
    least: Features,
    most: Features,
    first: [Row; FEATURES + 1],
    others: [[Row; WIDTH + 1]; 2],
    last: [f32; WIDTH + 1],
}

/// A layer's outputs, after hard swish.
fn through(layer: &[Row], inputs: &[f32]) -> Row {
    let mut sums = layer[inputs.len()];
    for (weights, input) in layer.iter().zip(inputs) {
        sums.iter_mut().zip(weights).for_each(|(sum, weight)| *sum += weight * input);
    }
    sums.map(|sum| sum * (sum / 6.0 + 0.5).clamp(0.0, 1.0))
}

/// How many times as long a kernel takes as the formulas say.
pub(crate) fn factor(features: &Features) -> f64 {
    static FITTED: LazyLock<Network> = LazyLock::new(|| {
        let numbers = include_str!("correction.txt").split_whitespace();
        let numbers = Vec::from_iter(numbers.map(|it| it.parse::<f32>().expect("a number")));
        bytemuck::pod_read_unaligned(bytemuck::cast_slice(&numbers))
    });
    let Network { least, most, first, others, last } = &*FITTED;
    let known: Features = std::array::from_fn(|at| features[at].max(least[at]).min(most[at]));
    let hidden = others.iter().fold(through(first, &known), |row, layer| through(layer, &row));
    let sum = last[WIDTH] + hidden.iter().zip(last).map(|(x, weight)| x * weight).sum::<f32>();
    sum.clamp(-1.0, 1.0).exp().into()
}
