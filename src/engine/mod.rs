//! Choosing, loading, caching and tuning kernels, for any operator.
//!
//! An [`Operator`] says what is to be computed. Each of its kernel [`Family`]s lists candidates, of
//! which a [`Request`] picks one and loads it as an [`Executable`].

mod cache;
pub(crate) mod contest;
mod database;
mod select;
pub(crate) mod timing;
mod tuner;
mod workspace;

use std::any::Any;
use std::fmt::{Debug, Display};

pub(crate) use cache::{Loaded, shared_kernel};
pub use database::Database;
pub(crate) use select::{Choice, Request, parse};
#[cfg(test)]
pub(crate) use select::{MOST_REFINED, NEAR};
pub(crate) use tuner::Search;
pub use tuner::Tuned;
pub(crate) use workspace::{WORKSPACE_ALIGNMENT, Workspace};

use crate::error::Result;
use crate::matrix::random::Data;
use crate::runtime::{Buffer, Stream};
use crate::target::Target;
use crate::toolchain::Source;

/// One kind of work. A value is a plan for one problem.
pub(crate) trait Operator: Sized + Send + Sync + 'static {
    /// A valid problem. Two that print alike for debugging are the same.
    type Problem: Debug + Sync;
    /// The memory of one run, which has been found to suit its problem.
    type Operands<'a>;
    /// Seeded inputs.
    type Trial;

    /// Of candidates that cost the same, the earlier wins.
    const FAMILIES: &'static [Listing<Self>];

    /// All that the best kernel can depend on. Users' databases hold these, so they must not change.
    fn tuning_key(problem: &Self::Problem) -> String;

    fn trial(&self, data: Data) -> Result<Self::Trial>;

    /// Room for a result, in which an element that is not written shows.
    fn poisoned_output(&self) -> Result<Buffer>;

    fn run_trial(&self, stream: &Stream, trial: &Self::Trial, output: &mut Buffer) -> Result<()>;

    /// Holds each named result to the operator's reference.
    fn check_trial(&self, trial: &Self::Trial, results: &[(&str, &Buffer)]) -> Result<()>;
}

/// Kernels that differ only in their settings. A value is one of them, and displays as its name.
pub(crate) trait Family<O: Operator>: Display + Send + Sync + 'static {
    /// Those that can run the problem and are worth weighing; or why none can.
    fn candidates(request: Request<'_, O>) -> Result<Vec<Self>>
    where
        Self: Sized;

    /// `None` if that is not a name of this family.
    fn parse(choice: &Choice, problem: &O::Problem, target: Option<Target>) -> Option<Result<Self>>
    where
        Self: Sized;

    /// Says why it cannot run the problem, if it cannot.
    fn check(&self, request: Request<'_, O>) -> Result<()>;

    /// Roughly. Only the order of the candidates matters.
    fn microseconds(&self, request: Request<'_, O>) -> f64;

    /// A better estimate than those `rough` microseconds, which takes too long to make for every candidate.
    fn refined(&self, _request: Request<'_, O>, rough: f64) -> f64 {
        rough
    }

    fn workspace_bytes(&self, problem: &O::Problem) -> usize;

    /// The blocks that the compiler must leave room for on a compute unit, if that is a setting which
    /// the name leaves out, and is not 1.
    fn blocks_per_cu(&self) -> Option<usize> {
        None
    }

    /// Its main kernel, if it is compiled at run time.
    fn source(&self, problem: &O::Problem, target: Target) -> Option<Source>;

    /// It can run the problem.
    fn load(&self, request: Request<'_, O>) -> Result<Box<dyn Executable<O>>>;
}

/// A candidate that is ready to run.
pub(crate) trait Executable<O: Operator>: Any + Debug + Send + Sync {
    /// # Safety
    /// `problem` is one that the operator says the loaded one stands for, and `operands` suit it.
    /// `workspace` is the address of as much as the candidate asked for, which nothing else uses meanwhile.
    unsafe fn queue(
        &self,
        stream: &Stream,
        problem: &O::Problem,
        operands: O::Operands<'_>,
        workspace: u64,
    ) -> Result<()>;
}

pub(crate) type Candidate<O> = Box<dyn Family<O>>;

type Parsed<O> = Option<Result<Candidate<O>>>;

/// A family, in an operator's list.
pub(crate) struct Listing<O: Operator> {
    candidates: fn(Request<'_, O>) -> Result<Vec<Candidate<O>>>,
    parse: fn(&Choice, &O::Problem, Option<Target>) -> Parsed<O>,
}

impl<O: Operator> Listing<O> {
    pub(crate) const fn of<F: Family<O>>() -> Self {
        Self {
            candidates: |request| {
                Ok(F::candidates(request)?.into_iter().map(|it| Box::new(it) as _).collect())
            },
            parse: |choice, problem, target| {
                Some(F::parse(choice, problem, target)?.map(|it| Box::new(it) as _))
            },
        }
    }
}
