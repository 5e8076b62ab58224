//! The choices that go into a plan.

use rayon::prelude::*;

use super::Plan;
use super::plan::Rung;
use super::workspace::Workspace;
use crate::cpu;
use crate::dispatch::{self, Request};
use crate::error::{Error, Result};
use crate::kernel::{Pipeline, check_for_kernels};
use crate::problem::Problem;
use crate::runtime::Device;

const LONGEST_EXPRESSION: usize = 4096;

/// A [`Plan`] in the making.
#[derive(Clone, Debug)]
#[must_use]
pub struct PlanBuilder {
    device: Device,
    problem: Problem,
    kernel: Option<String>,
    fewest_rows: usize,
    workspace_limit: usize,
    owns_workspace: bool,
    expression: Option<String>,
}

impl Plan {
    /// For a plan with more choices than [`new`](Self::new) gives.
    pub fn builder(device: &Device, problem: Problem) -> PlanBuilder {
        PlanBuilder {
            device: device.clone(),
            problem,
            kernel: None,
            fewest_rows: problem.shape().m,
            workspace_limit: usize::MAX,
            owns_workspace: true,
            expression: None,
        }
    }
}

impl PlanBuilder {
    /// Uses this one of the [`candidates`](Plan::candidates).
    pub fn kernel(self, name: impl Into<String>) -> Self {
        Self { kernel: Some(name.into()), ..self }
    }

    /// Takes any M from `fewest` up to the problem's. Each run names its own, with
    /// [`Inputs::rows`](super::Inputs::rows); strides that the problem leaves out follow it.
    pub fn rows_from(self, fewest: usize) -> Self {
        Self { fewest_rows: fewest, ..self }
    }

    /// Chooses among the kernels that need at most `bytes` of workspace. Zero always works.
    pub fn workspace_limit(self, bytes: usize) -> Self {
        Self { workspace_limit: bytes, ..self }
    }

    /// Allocates no workspace: each run brings one, through [`Plan::run_in`].
    pub fn callers_workspace(self) -> Self {
        Self { owns_workspace: false, ..self }
    }

    /// Fuses a C++ expression, such as `col <= row ? x : 0`, whose value is stored in D. `x` is the
    /// activation's result, of the problem's [`bias_type`](Problem::bias_type); `batch`, `row` and `col`
    /// are its place, as `long long`. HIP's math functions are at hand.
    ///
    /// # Safety
    /// It runs as a part of the kernel, also for places a little past D's edge, and must be sound there.
    pub unsafe fn epilogue(self, expression: impl Into<String>) -> Self {
        Self { expression: Some(expression.into()), ..self }
    }

    /// Chooses kernels, compiles those that are not in the cache, and allocates the workspace.
    pub fn build(self) -> Result<Plan> {
        let most_rows = self.problem.shape().m;
        if self.fewest_rows > most_rows {
            let rule = format!(
                "it ends at the problem's M, {most_rows}, so it cannot start at {}",
                self.fewest_rows
            );
            return Err(Error::invalid("the range of M", rule));
        }
        self.check_expression()?;
        let problem =
            if self.fewest_rows < most_rows { self.problem.for_any_rows() } else { self.problem };
        let problem = problem.fusing(self.expression.is_some());
        let cpu = self.on_cpu(problem)?;
        let rungs = if cpu.is_some() { Vec::new() } else { self.rungs(problem)? };
        let bytes = rungs.iter().map(|rung| rung.kernel.workspace_bytes()).max().unwrap_or(0);
        let workspace = Workspace::new(&self.device, bytes, self.owns_workspace)?;
        Ok(Plan {
            device: self.device,
            problem,
            cpu,
            fewest_rows: self.fewest_rows,
            rungs,
            workspace,
        })
    }

    /// `None` if a kernel is to do the work.
    fn on_cpu(&self, problem: Problem) -> Result<Option<cpu::Gemm>> {
        let problem = problem.canonical()?;
        if !self.device.multiplies_on_cpu() || self.expression.is_some() {
            return Ok(None);
        }
        let gemm = cpu::Gemm::new(&problem)?;
        match self.kernel.as_ref().filter(|name| !name.trim().eq_ignore_ascii_case(&gemm.name())) {
            None => Ok(Some(gemm)),
            Some(_) if self.device.target().is_some() => Ok(None),
            Some(name) => {
                Err(Error::unknown("kernel for this problem on cpu", name, [&*gemm.name()]))
            }
        }
    }

    fn check_expression(&self) -> Result<()> {
        let is_a_line = |text: &&String| {
            (1..=LONGEST_EXPRESSION).contains(&text.trim().len())
                && !text.trim().contains(['\n', '\r', '#'])
        };
        if self.expression.iter().all(|text| is_a_line(&text)) {
            return Ok(());
        }
        let rule = format!(
            "write one C++ expression of `x`, with no `#`, on one line of up to {LONGEST_EXPRESSION} bytes"
        );
        Err(Error::invalid("epilogue", rule))
    }

    fn rungs(&self, problem: Problem) -> Result<Vec<Rung>> {
        self.device.kernel_target()?;
        check_for_kernels(&problem.canonical()?)?;
        let mut chosen = Vec::new();
        for most_rows in ladder(self.fewest_rows, problem.shape().m) {
            let problem = problem.with_rows(most_rows).canonical()?;
            let request = Request {
                problem: &problem,
                device: &self.device,
                workspace_limit: self.workspace_limit,
            };
            let config = match &self.kernel {
                Some(name) => dispatch::named(name, request)?,
                None => dispatch::candidates(request)[0],
            };
            chosen.pop_if(|(_, _, last)| *last == config);
            chosen.push((most_rows, problem, config));
        }
        let load = |(most_rows, problem, config)| {
            let kernel =
                Pipeline::load(config, &problem, self.expression.as_deref(), &self.device)?;
            Ok(Rung { most_rows, kernel })
        };
        chosen.into_par_iter().map(load).collect()
    }
}

/// The values of M, from `fewest` on and ending with `most`, that each get a kernel chosen for them:
/// 16, 32, 48, 64, 96, 128, 192 and so on.
fn ladder(fewest: usize, most: usize) -> impl Iterator<Item = usize> {
    let steps = (5..usize::BITS - 1).flat_map(|power| [1 << power, 3 << (power - 1)]);
    [16].into_iter().chain(steps).filter(move |m| (fewest..most).contains(m)).chain([most])
}
