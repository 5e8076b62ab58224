//! The choices that go into a plan.

use std::sync::{Arc, Mutex};

use rayon::prelude::*;

use super::Plan;
use super::plan::Prepared;
use super::problem::Problem;
use crate::engine::{Choice, Loaded, Request, Workspace};
use crate::error::{Error, Result};
use crate::runtime::Device;
use crate::threads;

const LONGEST_EXPRESSION: usize = 4096;

/// A [`Plan`] in the making.
#[derive(Clone, Debug)]
#[must_use]
pub struct PlanBuilder {
    pub(super) device: Device,
    pub(super) problem: Problem,
    pub(super) kernel: Option<Choice>,
    pub(super) fewest_rows: usize,
    pub(super) workspace_limit: usize,
    pub(super) owns_workspace: bool,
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
        self.choice(Choice::named(name))
    }

    pub(crate) fn choice(self, choice: Choice) -> Self {
        Self { kernel: Some(choice), ..self }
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

    /// The kernels within its [limit](Self::workspace_limit), with the one that it would choose first.
    pub(crate) fn candidates(&self) -> Result<Vec<String>> {
        let problem = self.problem.canonical()?;
        let request = Request::<Plan> {
            workspace_limit: self.workspace_limit,
            ..Request::new(&problem, &self.device)
        };
        Ok(request.candidates()?.iter().map(ToString::to_string).collect())
    }

    /// Chooses kernels, compiles those that are not in the cache, and allocates the workspace.
    pub fn build(mut self) -> Result<Plan> {
        let most_rows = self.problem.shape().m;
        if self.fewest_rows > most_rows {
            let rule = format!(
                "it ends at the problem's M, {most_rows}, so it cannot start at {}",
                self.fewest_rows
            );
            return Err(Error::invalid("the range of M", rule));
        }
        self.expression.as_deref().map_or(Ok(()), check_expression)?;
        if self.fewest_rows < most_rows {
            self.problem = self.problem.for_any_rows();
        }
        self.problem.features.fuses_expression = self.expression.is_some();
        let (canonical, prepared) = (self.problem.canonical()?, self.prepare()?);
        Ok(Plan { settings: self, canonical, prepared, variants: Mutex::default() })
    }

    pub(super) fn prepare(&self) -> Result<Prepared> {
        let load = |most_rows| -> Result<(usize, Arc<Loaded<Plan>>)> {
            let problem = self.problem.with_rows(most_rows).canonical()?;
            let request = Request {
                workspace_limit: self.workspace_limit,
                fused_text: self.expression.as_deref(),
                is_general: problem.rows_vary,
                ..Request::new(&problem, &self.device)
            };
            Ok((most_rows, request.load(self.kernel.as_ref())?))
        };
        let most_rows = self.problem.shape().m;
        // The CPU chooses again for each M that it runs.
        let fewest_rows =
            if self.device.multiplies_on_cpu() { most_rows } else { self.fewest_rows };
        let kernels = match &Vec::from_iter(row_counts(fewest_rows, most_rows))[..] {
            &[only] => vec![load(only)?],
            counts => threads::run(|| counts.par_iter().copied().map(load).collect::<Result<_>>())?,
        };
        let bytes = kernels.iter().map(|(_, kernel)| kernel.workspace_bytes).max().unwrap_or(0);
        Ok(Prepared {
            kernels,
            workspace: Workspace::new(&self.device, bytes, self.owns_workspace)?,
        })
    }
}

/// Refuses C++ that is not one line.
pub(crate) fn check_expression(text: &str) -> Result<()> {
    if (1..=LONGEST_EXPRESSION).contains(&text.trim().len())
        && !text.trim().contains(['\n', '\r', '#'])
    {
        return Ok(());
    }
    let rule = format!(
        "write one C++ expression of `x`, with no `#`, on one line of up to {LONGEST_EXPRESSION} bytes"
    );
    Err(Error::invalid("epilogue", rule))
}

/// The values of M, from `fewest` on and ending with `most`, that each get a kernel chosen for them:
/// 16, 32, 48, 64, 96, 128, 192 and so on.
pub(crate) fn row_counts(fewest: usize, most: usize) -> impl Iterator<Item = usize> {
    let steps = (5..usize::BITS - 1).flat_map(|power| [1 << power, 3 << (power - 1)]);
    [16].into_iter().chain(steps).filter(move |m| (fewest..most).contains(m)).chain([most])
}
