//! The plans of products of arrays, which the process keeps.
//!
//! Products that differ only in M are a class. The first of a class loads kernels for all its members,
//! each of which takes the best of those. So a new M compiles nothing, and its choice does not depend
//! on what came before.

use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use rayon::prelude::*;

use super::shelf::{Key, Shelf};
use crate::bench::Tuner;
use crate::catalogue::Shape;
use crate::engine::{Choice, Loaded, Request, Tuned};
use crate::error::Result;
use crate::layout::Layout::RowMajor;
use crate::matrix::Operand;
use crate::ops::gemm::problem::Problem;
use crate::ops::gemm::{Plan, row_counts};
use crate::runtime::Device;
use crate::threads::{self, PerProcess};

/// From here on the best kernel seldom changes.
const MOST_ROWS: usize = 16384;

/// The values of M that a class has kernels for, the commonest first. With each goes the gain, by the cost
/// model, that is worth compiling another kernel for.
fn sampled_rows() -> impl Iterator<Item = (usize, f64)> {
    let (round, others): (Vec<_>, Vec<_>) =
        row_counts(1, MOST_ROWS).partition(|m| m.is_power_of_two());
    // One row past a whole number of tiles is where the round numbers' kernels do worst.
    let awkward = (128..2048).step_by(128).chain((2048..8192).step_by(256)).map(|m| m + 1);
    let round = round.into_iter().rev().map(|m| (m, 1.005));
    round.chain(others.into_iter().chain(awkward).map(|m| (m, 1.03)))
}

/// All that a plan for a [`Job`](super::Job) depends on. It borrows no array.
#[derive(Clone, Debug)]
pub struct Recipe {
    device: Device,
    problem: Problem,
    kernel: Option<String>,
    expression: Option<String>,
}

type Class = Vec<(Choice, Arc<Loaded<Plan>>)>;

type Shelves = (Shelf<Recipe, Plan>, Shelf<Recipe, Class>);

fn shelves() -> MutexGuard<'static, Shelves> {
    static SHELVES: PerProcess<Mutex<Shelves>> = PerProcess::new();
    SHELVES.get(Mutex::default).lock().unwrap_or_else(PoisonError::into_inner)
}

impl Key for Recipe {
    fn shape(&self) -> Shape {
        self.problem.shape()
    }

    fn is_same(&self, other: &Self) -> bool {
        (&self.problem, &self.kernel, &self.expression, self.device.identity())
            == (&other.problem, &other.kernel, &other.expression, other.device.identity())
    }
}

impl Recipe {
    pub(super) fn new(
        device: &Device,
        problem: Problem,
        kernel: Option<&str>,
        expression: Option<&str>,
    ) -> Self {
        // Each run brings its own, and only these differences call for other kernels.
        let kind = |factor: f64| if factor == 0.0 || factor == 1.0 { factor } else { 2.0 };
        let problem = problem.alpha(kind(problem.features.alpha)).beta(kind(problem.features.beta));
        let [kernel, expression] = [kernel, expression].map(|it| it.map(str::to_owned));
        Self { device: device.clone(), problem, kernel, expression }
    }

    /// The GEMM that the job comes down to, but for the values of alpha and beta.
    pub fn problem(&self) -> Problem {
        self.problem
    }

    /// Where it runs.
    pub fn device(&self) -> &Device {
        &self.device
    }

    pub(super) fn is_of(&self, plan: &Plan) -> bool {
        let mut stated = *plan.problem();
        (stated.features.rows_vary, stated.features.fuses_expression) = (false, false);
        stated == self.problem
    }

    /// Its plan, if that has been made.
    pub fn known_plan(&self) -> Option<Arc<Plan>> {
        shelves().0.get(self)
    }

    /// Its plan, which may have to be compiled.
    pub fn plan(&self) -> Result<Arc<Plan>> {
        if let Some(plan) = self.known_plan() {
            return Ok(plan);
        }
        let builder = match (&self.kernel, self.best_of_class()?) {
            (Some(name), _) => Plan::builder(&self.device, self.problem).kernel(name),
            (_, Some(best)) => {
                Plan::builder(&self.device, self.problem.for_any_rows()).choice(best)
            }
            _ => Plan::builder(&self.device, self.problem),
        };
        // SAFETY: whoever fused the expression vouched for it.
        let builder = self.expression.iter().fold(builder, |it, text| unsafe { it.epilogue(text) });
        let plan = builder.callers_workspace().build()?;
        Ok(shelves().0.put(self, plan))
    }

    /// Finds the fastest kernel, for later plans to use if the tuner has the usual database.
    pub fn tune(&self, tuner: &mut Tuner) -> Result<Tuned> {
        tuner.tune(&self.device, self.problem).inspect(|_| shelves().0 = Shelf::default())
    }

    /// `None` if it has a tuned kernel, or is of no class: where M bears on the alignment or the batch.
    fn best_of_class(&self) -> Result<Option<Choice>> {
        let ([a, _, d], exact) = (self.problem.views(), self.problem.canonical()?);
        let has_class = self.device.is_gpu()
            && (&self.kernel, &self.expression) == (&None, &None)
            && (a.layout, d.layout, d.batches) == (RowMajor, RowMajor, 1)
            && a.span().min(d.span()) > 0
            && self.problem.sparse_operand() != Some(Operand::A);
        if !has_class || Request::<Plan>::new(&exact, &self.device).tuned().is_some() {
            return Ok(None);
        }
        let of_class = Self { problem: self.problem.for_any_rows().with_rows(0), ..self.clone() };
        let known = shelves().1.get(&of_class);
        let class = match known {
            Some(class) => class,
            None => of_class.load_class().map(|class| shelves().1.put(&of_class, class))?,
        };
        let problem = self.problem.for_any_rows().canonical()?;
        Ok(fastest(Request::new(&problem, &self.device), class.iter().map(|it| &it.0))
            .map(|it| it.0.clone()))
    }

    fn load_class(&self) -> Result<Class> {
        let samples = Vec::from_iter(sampled_rows());
        let problems = samples.iter().map(|(m, _)| self.problem.with_rows(*m).canonical());
        let problems = problems.collect::<Result<Vec<_>>>()?;
        let request = |index: usize| Request::<Plan>::new(&problems[index], &self.device);
        threads::run(|| {
            let best = |index| {
                request(index)
                    .untuned()
                    .map(|all| (Choice::of(&*all[0]), all[0].microseconds(request(index))))
            };
            let bests =
                (0..problems.len()).into_par_iter().map(best).collect::<Result<Vec<_>>>()?;
            let mut chosen: Vec<(Choice, usize)> = Vec::new();
            for (index, (choice, time)) in bests.into_iter().enumerate() {
                if fastest(request(index), chosen.iter().map(|it| &it.0))
                    .is_none_or(|it| it.1 > time * samples[index].1)
                {
                    chosen.push((choice, index));
                }
            }
            let load = |(choice, index): (Choice, usize)| {
                request(index).load(Some(&choice)).map(|it| (choice, it))
            };
            chosen.into_par_iter().with_max_len(1).map(load).collect()
        })
    }
}

/// With its time by the cost model.
fn fastest<'a>(
    request: Request<'_, Plan>,
    choices: impl Iterator<Item = &'a Choice>,
) -> Option<(&'a Choice, f64)> {
    let timed = choices.filter_map(|it| Some((it, request.named(it).ok()?.microseconds(request))));
    timed.min_by(|one, other| one.1.total_cmp(&other.1))
}
