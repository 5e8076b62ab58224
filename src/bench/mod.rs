//! Timing a GEMM, beside the vendor's library.
//!
//! A speed is the median of many runs on random data, each after the L2 cache is flushed, timed by
//! device events around all of a call's work. The two sides take turns. Both are verified first on
//! the data that is timed, and ours on small integers too; the peer may round its partial sums.
//! On `cpu` the caches stay warm, and a turn is a run of calls.

mod blas_lt;
mod candidates;
#[cfg(feature = "cli")]
mod card;
mod chain;
mod clock;
mod gpu;
mod grouped;
mod host;
mod measurement;
mod quantized;
mod random_shapes;
mod report;
mod shapes;
mod sparse_lt;
mod tuner;

#[cfg(feature = "cli")]
pub(crate) use candidates::likeliest;
pub use candidates::measure_candidates;
#[cfg(feature = "cli")]
pub(crate) use card::CardReport;
pub use chain::measure_chain;
pub use grouped::measure_grouped;
pub use measurement::{Candidate, Measurement};
pub use quantized::measure_quantized;
pub use random_shapes::random_shapes;
pub use report::{to_csv, to_svg};
pub use shapes::{NamedShape, read_shapes};
pub use tuner::Tuner;

pub use crate::engine::Tuned;
use crate::engine::timing;
use crate::error::Result;
use crate::ops::gemm::Plan;

/// What to time a plan against.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Against {
    /// Time it alone.
    Nothing,
    /// The best of cuBLASLt's or hipBLASLt's first eight choices, with 32 MiB of workspace; with a
    /// 2:4 operand, cuSPARSELt after its own search. On `cpu`, the fastest of oneDNN, MKL and OpenBLAS,
    /// of those that are found.
    Vendor,
    /// Our own product of the same operands, with no epilogue and no scales. Not on `cpu`.
    Plain,
}

/// As [`measure`], with B [packed](Plan::pack) beforehand, by us and by the peers that can.
pub fn measure_packed(name: &str, plan: &Plan, against: Against) -> Result<Measurement> {
    plan.packing()?;
    host::measure(name, plan, against, plan.problem().sparse_operand().is_none())
}

/// Verifies and times `plan`.
pub fn measure(name: &str, plan: &Plan, against: Against) -> Result<Measurement> {
    match plan.on_cpu() {
        Some(_) => host::measure(name, plan, against, false),
        None => gpu::measure(name, (plan, &[]), against, timing::MEASURING),
    }
}

/// As [`measure`] with no peer, for a kernel: with at least `warm_ups` runs, then `repeats` timed ones.
pub fn measure_at_least(
    name: &str,
    plan: &Plan,
    warm_ups: usize,
    repeats: usize,
) -> Result<Measurement> {
    plan.device().kernel_target()?;
    gpu::measure(name, (plan, &[]), Against::Nothing, timing::MEASURING.at_least(warm_ups, repeats))
}
