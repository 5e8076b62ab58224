//! Measuring a problem's candidates, and keeping the winner.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

use itertools::Itertools;
use rayon::iter::Either;
use rayon::prelude::*;

use super::contest::{self, Rejected};
use super::database::{Entry, Key};
use super::{Candidate, Choice, Database, Operator, Request};
use crate::error::{Error, Result};
use crate::progress::Task;
use crate::threads;

/// The result of tuning one problem.
#[derive(Clone, Debug, serde::Serialize)]
#[non_exhaustive]
pub struct Tuned {
    /// The winner.
    pub kernel: String,
    /// Its median time.
    pub microseconds: f64,
    /// What the cost model chooses.
    pub untuned_kernel: String,
    /// Its median time in the same race.
    pub untuned_microseconds: f64,
    /// How many kernels took part.
    pub candidates: usize,
    /// Those that did not compile or gave a wrong result, each with the reason.
    pub rejected: Vec<(String, String)>,
    /// Whether the database had this search's result already, so that nothing was run.
    pub resumed: bool,
}

impl Tuned {
    fn new(entry: &Entry, candidates: usize) -> Self {
        let Entry { kernel, microseconds, untuned_kernel, untuned_microseconds, .. } =
            entry.clone();
        let (rejected, resumed) = (Vec::new(), false);
        Self {
            kernel,
            microseconds,
            untuned_kernel,
            untuned_microseconds,
            candidates,
            rejected,
            resumed,
        }
    }
}

/// The settings of a tuner.
#[derive(Debug)]
pub(crate) struct Search {
    pub database: Database,
    pub most_candidates: usize,
    /// Whether to repeat a search whose result the database has.
    pub again: bool,
    pub stops: Arc<AtomicBool>,
}

impl Search {
    /// Measures the untuned choice and the first of `ranked`, each with its `plan`.
    pub(crate) fn run<O: Operator>(
        &mut self,
        request: Request<'_, O>,
        ranked: &[Candidate<O>],
        plan: impl Fn(&Choice) -> Result<O> + Sync,
    ) -> Result<Tuned> {
        let (key, untuned) = (Key::new(request)?, Choice::of(&*request.untuned()?[0]));
        let best = ranked.iter().take(self.most_candidates).map(|it| Choice::of(&**it));
        let mut choices = Vec::from_iter(best.filter(|choice| *choice != untuned));
        choices.insert(0, untuned);
        let names =
            choices.iter().map(|it| format!("{} {:?}", it.name, it.blocks_per_cu)).join("\n");
        let search = blake3::hash(names.as_bytes()).to_hex()[..16].to_owned();

        let known = self.database.get(&key);
        let holder = known.and_then(|entry| request.stored(entry)).map(|it| Choice::of(&*it));
        if let Some(entry) =
            known.filter(|it| holder.is_some() && it.search == search && !self.again)
        {
            return Ok(Tuned { resumed: true, ..Tuned::new(entry, choices.len()) });
        }
        // A second search must not put a slower kernel in the place of the first one's winner.
        choices.extend(holder.filter(|holder| !choices.contains(holder)));

        let goes_on = || if self.stops.load(Relaxed) { Err(Error::Interrupted) } else { Ok(()) };
        let (plans, mut rejected) = compile(&choices, |it| goes_on().and_then(|()| plan(it)))?;
        let names = Vec::from_iter(plans.iter().map(|(choice, _)| choice.name.clone()));
        let verdict =
            contest::hold(&plans[0].1, request.device, &names, &|index, stream, trial, output| {
                goes_on().and_then(|()| plans[index].1.run_trial(stream, trial, output))
            })?;
        rejected.extend(verdict.rejected);
        let [(winner, seconds), (first, first_seconds)] = [verdict.winner, verdict.untuned];
        let microseconds = |seconds: f64| (seconds * 1e9).round() / 1e3;
        let entry = Entry {
            key,
            build: env!("CARGO_PKG_VERSION").to_owned(),
            kernel: names[winner].clone(),
            blocks_per_cu: plans[winner].0.blocks_per_cu,
            microseconds: microseconds(seconds),
            untuned_kernel: names[first].clone(),
            untuned_microseconds: microseconds(first_seconds),
            search,
        };
        self.database.add(std::slice::from_ref(&entry))?;
        let rejected = rejected.into_iter().map(|(name, why)| (name, why.to_string())).collect();
        Ok(Tuned { rejected, ..Tuned::new(&entry, choices.len()) })
    }
}

/// The plans of the choices that compile, of which there is at least one; and the others.
fn compile<O: Operator>(
    choices: &[Choice],
    plan: impl Fn(&Choice) -> Result<O> + Sync,
) -> Result<(Vec<(&Choice, O)>, Rejected)> {
    let task = Task::start("compiling candidates", choices.len());
    let outcomes = choices.par_iter().with_max_len(1).map(|choice| match plan(choice) {
        Ok(plan) => Either::Left((choice, plan)),
        Err(error) => Either::Right((choice.name.clone(), error)),
    });
    let (plans, mut rejected): (Vec<_>, Rejected) =
        threads::run(|| outcomes.inspect(|_| task.advance(1)).collect());
    match rejected.iter().position(|(_, error)| plans.is_empty() || !contest::is_own_fault(error)) {
        Some(fatal) => Err(rejected.swap_remove(fatal).1),
        None => Ok((plans, rejected)),
    }
}
