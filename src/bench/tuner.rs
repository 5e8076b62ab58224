//! Tuning GEMMs.

use std::sync::Arc;
use std::sync::atomic::AtomicBool;

use crate::engine::{Candidate, Database, Request, Search, Tuned};
use crate::error::Result;
use crate::ops::gemm::Plan;
use crate::ops::gemm::problem::Problem;
use crate::runtime::Device;
use crate::tile_engine::Instance;

/// Finds the fastest kernel for each problem that it is given, and adds it to a database at once.
///
/// The cost model's best few are compiled in parallel and verified, on small integers and on random
/// data, before they are timed. The untuned choice is always among them, and stays unless another
/// beats it by 1%.
#[derive(Debug)]
pub struct Tuner {
    search: Search,
}

impl Tuner {
    /// How many of the cost model's best are measured, unless [`candidates`](Self::candidates) says.
    pub const USUAL_CANDIDATES: usize = 16;

    /// Keeps its winners in `database`.
    pub fn new(database: Database) -> Self {
        Self {
            search: Search {
                database,
                most_candidates: Self::USUAL_CANDIDATES,
                again: false,
                stops: Arc::default(),
            },
        }
    }

    /// How many of the cost model's best are measured.
    pub fn candidates(self, most_candidates: usize) -> Self {
        Self { search: Search { most_candidates, ..self.search } }
    }

    /// Whether to repeat a search whose result the database has.
    pub fn again(self, again: bool) -> Self {
        Self { search: Search { again, ..self.search } }
    }

    /// Once `flag` is set, a search ends with [`Error::Interrupted`](crate::Error::Interrupted), and stores
    /// nothing.
    pub fn stop_on(self, flag: Arc<AtomicBool>) -> Self {
        Self { search: Search { stops: flag, ..self.search } }
    }

    /// Searches the built-in kernels.
    pub fn tune(&mut self, device: &Device, problem: Problem) -> Result<Tuned> {
        self.search(device, problem, |request| request.untuned())
    }

    /// Searches those of `kernels` that can run `problem`.
    pub fn tune_among(
        &mut self,
        device: &Device,
        problem: Problem,
        kernels: &[Instance],
    ) -> Result<Tuned> {
        self.search(device, problem, |request| {
            let able = kernels.iter().filter_map(|kernel| kernel.candidate(request).ok());
            let ranked = request.ranked(able.collect());
            if ranked.is_empty() {
                let why = kernels.first().and_then(|it| it.candidate(request).err());
                let why = why.map(|why| format!(" (of the first: {why})")).unwrap_or_default();
                let (count, shape) = (kernels.len(), problem.shape());
                tracing::warn!("warning: none of the {count} kernels takes {shape}{why}");
            }
            Ok(ranked)
        })
    }

    fn search(
        &mut self,
        device: &Device,
        problem: Problem,
        rank: impl FnOnce(Request<'_, Plan>) -> Result<Vec<Candidate<Plan>>>,
    ) -> Result<Tuned> {
        let (device, canonical) = (&device.for_kernels()?, problem.canonical()?);
        let request = Request::new(&canonical, device);
        self.search.run(request, &rank(request)?, |choice| {
            Plan::builder(device, problem).choice(choice.clone()).build()
        })
    }
}
