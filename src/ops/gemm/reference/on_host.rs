//! The host's reference: each sum in double precision.

use std::ops::Range;

use rayon::prelude::*;

use crate::ops::gemm::problem::{Canonical, ScaleTable};
use crate::verify::{Total, Verifier};

/// A rectangle of one matrix of D.
#[derive(Clone, Debug)]
pub(crate) struct Window {
    pub batch: usize,
    pub rows: Range<usize>,
    pub cols: Range<usize>,
}

/// The product of those scales of element (`row`, `col`) that hold for all of K.
pub(crate) fn whole_scale(
    scales: &[Option<ScaleTable<'_>>; 2],
    batch: usize,
    row: usize,
    col: usize,
) -> f64 {
    let tables =
        scales.iter().zip([row, col]).filter_map(|(table, at)| Some((table.as_ref()?, at)));
    tables
        .filter(|(table, _)| !table.scales.along_k())
        .map(|(table, at)| table.at(batch, at, 0))
        .product()
}

/// Sets `totals` to the window's, row by row. Scales that change along K are in them.
pub(super) fn totals(
    verifier: &Verifier,
    problem: &Canonical,
    a: &[u8],
    b: &[u8],
    scales: &[Option<ScaleTable<'_>>; 2],
    window: &Window,
    totals: &mut [Total],
) {
    /// Rows that share the work of decoding B, and the columns of it that are decoded at a time.
    const BAND: usize = 32;
    const PANEL: usize = 512;
    let width = window.cols.len();
    let scales = scales.map(|table| table.filter(|it| it.scales.along_k()));
    let scale = |side: usize, channel, depth| {
        scales[side].map_or(1.0, |it| it.at(window.batch, channel, depth))
    };
    let factor = |value: f64, scale: f64| (value * scale, verifier.may_flush(value));
    totals.fill(Total::default());
    totals.par_chunks_mut(BAND * width).enumerate().for_each(|(band, totals)| {
        let mut b_row = Vec::with_capacity(PANEL);
        for (first, depth) in (0..width)
            .step_by(PANEL)
            .flat_map(|first| (0..problem.a.cols).map(move |depth| (first, depth)))
        {
            b_row.clear();
            b_row.extend(window.cols.clone().skip(first).take(PANEL).map(|col| {
                factor(problem.b_at(b, window.batch, depth, col), scale(1, col, depth))
            }));
            for (row, totals) in (window.rows.start + band * BAND..).zip(totals.chunks_mut(width)) {
                let left = factor(problem.a_at(a, window.batch, row, depth), scale(0, row, depth));
                for (total, right) in totals[first..].iter_mut().zip(&b_row) {
                    total.add(left.0 * right.0, left.1 | right.1);
                }
            }
        }
    });
}
