//! What the families' cost models share. Times are in microseconds.

use super::sparse_packing;
use crate::ops::gemm::problem::{Canonical, Operand, View};

pub(crate) const LAUNCH: f64 = 6.1;
pub(crate) const PER_BYTE_OF_MEMORY: f64 = 3.5e-7;

/// The time of several things that overlap: the longest, and a little more where others come near.
pub(crate) fn overlapped(times: &[f64]) -> f64 {
    times.iter().map(|time| time.powi(4)).sum::<f64>().sqrt().sqrt()
}

pub(crate) fn memory_time(problem: &Canonical) -> f64 {
    let bytes = |view: View| {
        view.rows as f64 * view.cols as f64 * view.matrices() as f64 * view.element.bits() as f64
            / 8.0
    };
    let [a, b] = [Operand::A, Operand::B].map(|operand| stored_share(problem, operand));
    (a * bytes(problem.a) + b * bytes(problem.b) + bytes(problem.d)) * PER_BYTE_OF_MEMORY
}

/// The bytes of an operand, as a share of a dense one's.
pub(crate) fn stored_share(problem: &Canonical, operand: Operand) -> f64 {
    if problem.sparse == Some(operand) { sparse_packing::share(problem.a.element) } else { 1.0 }
}
