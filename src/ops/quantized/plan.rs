//! A quantised problem with its kernel chosen and compiled.

use super::{Inputs, Problem};
use crate::engine::{Choice, Request};
use crate::error::{Error, Result};
use crate::matrix::quantized::format::Storage;
use crate::ops::gemm::check_expression;
use crate::ops::grouped::Runner;
use crate::runtime::{Buffer, Device, Memory, MemoryMut, Stream};
use crate::toolchain::Emit;

/// One quantised product, ready to run on one device any number of times, with any weights of its format.
#[derive(Debug)]
pub struct Plan {
    problem: Problem,
    pub(crate) runner: Runner<Self>,
}

/// A [`Plan`] in the making.
#[derive(Clone, Debug)]
#[must_use]
pub struct PlanBuilder {
    device: Device,
    problem: Problem,
    kernel: Option<Choice>,
    owns_workspace: bool,
    expression: Option<String>,
}

impl PlanBuilder {
    /// Uses this one of the [`candidates`](Plan::candidates).
    pub fn kernel(self, name: impl Into<String>) -> Self {
        Self { kernel: Some(Choice::named(name)), ..self }
    }

    /// Allocates no workspace: each run brings one, through [`Plan::run_in`].
    pub fn callers_workspace(self) -> Self {
        Self { owns_workspace: false, ..self }
    }

    /// Fuses a line of C++, as [the GEMM's](crate::PlanBuilder::epilogue) does, though not on `cpu`. Its `batch`
    /// is the group.
    ///
    /// # Safety
    /// As for that.
    pub unsafe fn epilogue(self, expression: impl Into<String>) -> Self {
        Self { expression: Some(expression.into()), ..self }
    }

    /// Chooses a kernel, compiles it unless it is in the cache, and allocates the workspace.
    pub fn build(self) -> Result<Plan> {
        let (mut problem, fused_text) = (self.problem, self.expression.as_deref());
        fused_text.map_or(Ok(()), check_expression)?;
        problem.groups.product.features.fuses_expression = fused_text.is_some();
        let checked = problem.checked()?;
        let request = Request { fused_text, ..Request::new(&checked, &self.device) };
        Ok(Plan {
            problem: self.problem,
            runner: Runner::new(request, self.kernel.as_ref(), self.owns_workspace)?,
        })
    }
}

impl Plan {
    /// Chooses a kernel, and compiles it unless it is in the cache. Plans that differ only in M share a few.
    pub fn new(device: &Device, problem: Problem) -> Result<Self> {
        Self::builder(device, problem).build()
    }

    /// For a plan with more choices than [`new`](Self::new) gives.
    pub fn builder(device: &Device, problem: Problem) -> PlanBuilder {
        PlanBuilder {
            device: device.clone(),
            problem,
            kernel: None,
            owns_workspace: true,
            expression: None,
        }
    }

    /// The kernels that can run `problem` on `device`, with [`new`](Self::new)'s choice first.
    pub fn candidates(device: &Device, problem: Problem) -> Result<Vec<String>> {
        let candidates = Request::<Self>::new(&problem.checked()?, device).candidates()?;
        Ok(candidates.iter().map(ToString::to_string).collect())
    }

    /// The device that it runs on.
    pub fn device(&self) -> &Device {
        &self.runner.device
    }

    /// The problem that it solves.
    pub fn problem(&self) -> &Problem {
        &self.problem
    }

    /// The name of the kernel that was chosen.
    pub fn kernel_name(&self) -> String {
        self.runner.kernel.name.clone()
    }

    /// That kernel, compiled for the device's target: as assembly, for instance.
    pub fn compile(&self, emit: Emit) -> Result<Vec<u8>> {
        self.runner.compile(emit)
    }

    /// The device memory that a run needs, for a copy of A where the kernel cannot read that as it lies, and for
    /// the parts of a split K.
    pub fn workspace_bytes(&self) -> usize {
        self.runner.workspace.bytes
    }

    /// A buffer for D, with every byte `0xFF`, so that an element that is not written shows.
    pub fn output_buffer(&self) -> Result<Buffer> {
        self.runner.output_buffer()
    }

    /// Queues the product on `stream`, and waits for nothing. It treats wrong ends and indices as
    /// [a grouped product](crate::grouped::Plan::run) does.
    pub fn run(&self, stream: &Stream, inputs: Inputs<'_>, d: &mut impl MemoryMut) -> Result<()> {
        self.check_takes(inputs.storage)?;
        self.runner.run(stream, inputs.as_grouped(), d, None)
    }

    /// As [`run`](Self::run), with [`workspace_bytes`](Self::workspace_bytes) or more of your own, of any
    /// type and contents.
    pub fn run_in(
        &self,
        stream: &Stream,
        inputs: Inputs<'_>,
        d: &mut impl MemoryMut,
        workspace: &mut impl MemoryMut,
    ) -> Result<()> {
        self.check_takes(inputs.storage)?;
        self.runner.run(stream, inputs.as_grouped(), d, Some(workspace))
    }

    /// Waits for the last [`run`](Self::run), and fails if that met a wrong end or index.
    pub fn check_routing(&self) -> Result<()> {
        self.runner.check_routing(None)
    }

    /// The same for the last [`run_in`](Self::run_in) with this workspace.
    pub fn check_routing_in(&self, workspace: &impl Memory) -> Result<()> {
        self.runner.check_routing(Some(workspace))
    }

    pub(super) fn check_takes(&self, given: Storage) -> Result<()> {
        match self.runner.problem.storage {
            own if own == given => Ok(()),
            own => Err(Error::invalid(
                "weights",
                format!("the plan takes {own}, but they are {given}; plan again"),
            )),
        }
    }
}
