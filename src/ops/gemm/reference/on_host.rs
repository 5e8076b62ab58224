//! The host's reference. It multiplies by `matrixmultiply`, which shares no code with our kernels.

use std::ops::Range;

use itertools::izip;

use super::Window;
use super::panel::{Float, Panel};
use crate::numeric::ElementType;
use crate::ops::gemm::problem::{Canonical, ScaleTable};
use crate::verify::{Total, Verifier};

/// The terms that are decoded and summed at a time. f32 holds any sum of so many products of bytes.
const PANEL_DEPTH: usize = 256;

pub(super) struct HostReference<'a> {
    pub verifier: &'a Verifier,
    pub problem: &'a Canonical,
    /// The bytes of A and B.
    pub operands: [&'a [u8]; 2],
    pub scales: &'a [Option<ScaleTable<'a>>; 2],
}

impl HostReference<'_> {
    /// The window's totals in double precision, row by row. Scales that change along K are in them.
    pub(super) fn totals(&self, window: &Window) -> Vec<Total> {
        let (depth, all) = (self.problem.a.cols, |_| true);
        let sums = self.sums::<f64>(window, depth);
        let magnitudes = self.magnitudes(window, depth, [&all, &all]);
        let mut flushable = vec![0.0; sums.len()];
        if self.verifier.flushes_below > 0.0 {
            let tiny = |value| self.verifier.may_flush(value);
            let of_a = self.magnitudes(window, depth, [&tiny, &all]);
            let of_b = self.magnitudes(window, depth, [&|value| !tiny(value), &tiny]);
            flushable = izip!(of_a, of_b).map(|(of_a, of_b)| of_a + of_b).collect();
        }
        let total = |(sum, magnitude, flushable)| Total { sum, magnitude, flushable };
        izip!(sums, magnitudes, flushable).map(total).collect()
    }

    /// Totals at a quarter of the cost, whose bounds lie inside those of the true ones. So a result
    /// that passes with these is right, and any other needs [`totals`](Self::totals).
    ///
    /// The sums may be made in f32, which errs by at most half of the true bound. The magnitudes are
    /// at most a quarter of the true ones, and come from the first few terms.
    pub(super) fn quick_totals(&self, window: &Window, small_integers: bool) -> Option<Vec<Total>> {
        const FEW_TERMS: usize = 16;
        const DEEPEST_OF_BYTES: usize = i32::MAX as usize / (255 * 255);
        let (depth, all) = (self.problem.a.cols, |_| true);
        let f32_will_do = match self.problem.accumulator_type() {
            ElementType::I32 => self.problem.deepest_exact() >= Some(DEEPEST_OF_BYTES),
            accumulator => accumulator == ElementType::F32 || small_integers,
        };
        let sums = if f32_will_do {
            self.sums::<f32>(window, depth)
        } else {
            self.sums::<f64>(window, depth)
        };
        let magnitudes = self.magnitudes(window, depth.min(FEW_TERMS), [&all, &all]);
        let total = |(sum, magnitude): (f64, f64)| Total {
            sum,
            magnitude: magnitude.max(sum.abs()) / 4.0,
            flushable: 0.0,
        };
        sums.iter().all(|it| it.is_finite()).then(|| izip!(sums, magnitudes).map(total).collect())
    }

    fn sums<T: Float>(&self, window: &Window, depth: usize) -> Vec<f64> {
        products(window, depth, |side, depths| self.panel::<T>(window, side, depths, None))
    }

    /// The sums of `|a * b|` over the elements of A and of B that count.
    fn magnitudes(&self, window: &Window, depth: usize, counts: [Filter<'_>; 2]) -> Vec<f64> {
        products(window, depth, |side, depths| {
            self.panel::<f64>(window, side, depths, Some(counts[side])).map(f64::abs)
        })
    }

    /// The window's rows of A, if `side` is 0, or its columns of B.
    fn panel<T: Float>(
        &self,
        window: &Window,
        side: usize,
        depths: &Range<usize>,
        counts: Option<Filter<'_>>,
    ) -> Panel<T> {
        let (problem, batch, bytes) = (self.problem, window.batch, self.operands[side]);
        let (view, channels) =
            [(problem.a, &window.rows), (problem.b.transposed(), &window.cols)][side];
        let scales = self.scales[side].filter(|table| table.scales.along_k());
        let counted = |value| if counts.is_none_or(|it| it(value)) { value } else { 0.0 };
        if scales.is_some() || side == 0 && problem.convolution.is_some() {
            return Panel::from_fn(channels, depths, |channel, depth| {
                let value = match side {
                    0 => problem.a_at(bytes, batch, channel, depth),
                    _ => problem.b_at(bytes, batch, depth, channel),
                };
                counted(value) * scales.map_or(1.0, |table| table.at(batch, channel, depth))
            });
        }
        let corner = view.offset(batch, channels.start, depths.start);
        let panel = Panel::decoded(view, bytes, corner, [channels.len(), depths.len()]);
        match (problem.zero_points[side], counts) {
            (0, None) => panel,
            (zero_point, _) => panel.map(|value| counted(value - f64::from(zero_point))),
        }
    }
}

/// Whether an element counts, by its value before any scale.
type Filter<'a> = &'a dyn Fn(f64) -> bool;

/// The window's sums over the first `depth` terms, from the `panel` of each side and stretch of K.
fn products<T: Float>(
    window: &Window,
    depth: usize,
    panel: impl Fn(usize, &Range<usize>) -> Panel<T>,
) -> Vec<f64> {
    let mut sums = vec![0.0; window.rows.len() * window.cols.len()];
    for first in (0..depth).step_by(PANEL_DEPTH) {
        let depths = first..depth.min(first + PANEL_DEPTH);
        panel(0, &depths).add_products(&panel(1, &depths), &mut sums);
    }
    sums
}
