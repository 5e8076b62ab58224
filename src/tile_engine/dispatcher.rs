//! Choosing among an application's own kernels.

use std::fmt;
use std::time::Duration;

use super::{Instance, Registry};
use crate::catalogue::Shape;
use crate::engine::{Choice, Request};
use crate::error::{Error, Result};
use crate::ops::gemm::problem::Problem;
use crate::ops::gemm::{Inputs, Plan};
use crate::runtime::{Buffer, Device, Stream};

type Heuristic<'a> = Box<dyn Fn(&Problem) -> Vec<String> + Send + Sync + 'a>;

/// Picks, for each problem, a kernel of a [`Registry`] that can run it on one device: by default the
/// first that was registered.
pub struct Dispatcher<'a> {
    registry: &'a Registry,
    device: Device,
    takes_fastest: bool,
    heuristic: Option<Heuristic<'a>>,
}

fn sizes(problem: &Problem) -> String {
    let Shape { m, n, k } = problem.shape();
    format!("M={m} N={n} K={k}")
}

impl<'a> Dispatcher<'a> {
    /// It sees the kernels that are registered later, too.
    pub fn new(registry: &'a Registry, device: &Device) -> Self {
        Self { registry, device: device.clone(), takes_fastest: false, heuristic: None }
    }

    /// Chooses as [`Plan::new`] does: the tuner's winner if it is registered, else by the cost model.
    pub fn fastest(self) -> Self {
        Self { takes_fastest: true, ..self }
    }

    /// Tries first, in their order, the identifiers that `rank` gives for a problem.
    pub fn heuristic(self, rank: impl Fn(&Problem) -> Vec<String> + Send + Sync + 'a) -> Self {
        Self { heuristic: Some(Box::new(rank)), ..self }
    }

    /// The kernel for `problem`, if any can run it.
    pub fn select(&self, problem: &Problem) -> Option<Instance> {
        let canonical = problem.canonical().ok()?;
        let request = Request::new(&canonical, &self.device);
        let able = |kernel: Instance| Some((kernel, kernel.candidate(request).ok()?));
        let wanted = self.heuristic.iter().flat_map(|rank| rank(problem));
        if let Some((kernel, _)) = wanted.filter_map(|name| self.registry.get(&name)).find_map(able)
        {
            return Some(kernel);
        }
        let mut kernels = self.registry.kernels().into_iter().filter_map(able);
        if !self.takes_fastest {
            return kernels.next().map(|(kernel, _)| kernel);
        }
        let (kernels, candidates): (Vec<_>, Vec<_>) = kernels.unzip();
        let choices = Vec::from_iter(candidates.iter().map(|it| Choice::of(&**it)));
        let mut likeliest = request.tuned().into_iter().chain(request.ranked(candidates));
        likeliest.find_map(|it| {
            let choice = Choice::of(&*it);
            Some(kernels[choices.iter().position(|own| *own == choice)?])
        })
    }

    /// Selects a kernel and compiles it.
    pub fn plan(&self, problem: Problem) -> Result<Plan> {
        let canonical = problem.canonical()?;
        let none_fits = || {
            let why = |first: &Instance| {
                Some(format!(
                    "of {first}: {}",
                    first.candidate(Request::new(&canonical, &self.device)).err()?
                ))
            };
            let why = self.registry.kernels().first().and_then(why);
            Error::refused(
                format!("No suitable kernel found for problem: {}", sizes(&problem)),
                why.unwrap_or("the registry is empty".to_owned()),
            )
        };
        Plan::with_instance(&self.device, problem, &self.select(&problem).ok_or_else(none_fits)?)
    }

    /// Compiles the registry's kernel `identifier`.
    pub fn plan_explicit(&self, identifier: &str, problem: Problem) -> Result<Plan> {
        let absent = || {
            let known: Vec<String> =
                self.registry.kernels().iter().map(Instance::identifier).collect();
            Error::unknown("kernel", identifier, known.iter().map(String::as_str))
        };
        Plan::with_instance(
            &self.device,
            problem,
            &self.registry.get(identifier).ok_or_else(absent)?,
        )
    }

    /// Plans, runs once and waits, and gives the time of the run. To run often, keep a
    /// [`plan`](Self::plan).
    pub fn run(
        &self,
        problem: Problem,
        stream: &Stream,
        inputs: Inputs<'_>,
        d: &mut Buffer,
    ) -> Result<Duration> {
        let plan = self.plan(problem)?;
        let start = stream.event()?;
        plan.run(stream, inputs, d)?;
        stream.event()?.since(&start)
    }
}

impl fmt::Debug for Dispatcher<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "dispatcher over `{}` on {}", self.registry.name(), self.device)
    }
}

impl Plan {
    /// As [`new`](Self::new), with this kernel.
    pub fn with_instance(device: &Device, problem: Problem, kernel: &Instance) -> Result<Self> {
        let candidate =
            kernel.candidate(Request::new(&problem.canonical()?, device)).map_err(|why| {
                Error::refused(
                    format!("Kernel {kernel} does not support problem: {}", sizes(&problem)),
                    why,
                )
            })?;
        Self::builder(device, problem).choice(Choice::of(&*candidate)).build()
    }
}
