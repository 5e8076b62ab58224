//! A grouped problem with its kernel chosen and compiled.

use super::{Inputs, Problem, Routed, Runner};
use crate::engine::{Choice, Request};
use crate::error::Result;
use crate::runtime::{Buffer, Device, Memory, MemoryMut, Stream};
use crate::toolchain::Emit;

/// One grouped product, ready to run on one device any number of times, with any routing.
#[derive(Debug)]
pub struct Plan {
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

    /// Chooses a kernel, compiles it unless it is in the cache, and allocates the workspace.
    pub fn build(self) -> Result<Plan> {
        let routed = self.problem.routed()?;
        let request = Request::new(&routed, &self.device);
        Ok(Plan { runner: Runner::new(request, self.kernel.as_ref(), self.owns_workspace)? })
    }
}

impl Plan {
    /// Chooses a kernel, and compiles it unless it is in the cache.
    pub fn new(device: &Device, problem: Problem) -> Result<Self> {
        Self::builder(device, problem).build()
    }

    /// For a plan with more choices than [`new`](Self::new) gives.
    pub fn builder(device: &Device, problem: Problem) -> PlanBuilder {
        PlanBuilder { device: device.clone(), problem, kernel: None, owns_workspace: true }
    }

    /// The kernels that can run `problem` on `device`, with [`new`](Self::new)'s choice first.
    pub fn candidates(device: &Device, problem: Problem) -> Result<Vec<String>> {
        let candidates = Request::<Self>::new(&problem.routed()?, device).candidates()?;
        Ok(candidates.iter().map(ToString::to_string).collect())
    }

    /// The device that it runs on.
    pub fn device(&self) -> &Device {
        &self.runner.device
    }

    /// The problem that it solves.
    pub fn problem(&self) -> &Problem {
        self.routed()
    }

    pub(crate) fn routed(&self) -> &Routed {
        &self.runner.problem
    }

    /// The name of the kernel that was chosen.
    pub fn kernel_name(&self) -> String {
        self.runner.kernel.name.clone()
    }

    /// That kernel, compiled for the device's target: as assembly, for instance.
    pub fn compile(&self, emit: Emit) -> Result<Vec<u8>> {
        self.runner.compile(emit)
    }

    /// The device memory that a run needs: a few bytes on a GPU, and on `cpu` room for what is fused.
    pub fn workspace_bytes(&self) -> usize {
        self.runner.workspace.bytes
    }

    /// A buffer for D, with every byte `0xFF`, so that an element that is not written shows.
    pub fn output_buffer(&self) -> Result<Buffer> {
        self.runner.output_buffer()
    }

    /// Queues the product on `stream`, and waits for nothing. Rows of D past the last end become zero.
    ///
    /// Off a GPU it refuses wrong ends and indices before it writes anything. On a GPU each wrong end counts
    /// as the nearest right one, a row whose index is wrong reads as zeros, and
    /// [`check_routing`](Self::check_routing) reports both.
    pub fn run(&self, stream: &Stream, inputs: Inputs<'_>, d: &mut impl MemoryMut) -> Result<()> {
        self.runner.run(stream, inputs, d, None)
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
        self.runner.run(stream, inputs, d, Some(workspace))
    }

    /// Waits for the last [`run`](Self::run), and fails if that met a wrong end or index.
    pub fn check_routing(&self) -> Result<()> {
        self.runner.check_routing(None)
    }

    /// The same for the last [`run_in`](Self::run_in) with this workspace.
    pub fn check_routing_in(&self, workspace: &impl Memory) -> Result<()> {
        self.runner.check_routing(Some(workspace))
    }
}
