//! A grouped problem with its kernel chosen and compiled.

use std::sync::Arc;

use super::families::Status;
use super::inputs::check_aligned;
use super::{Inputs, Problem, Routed, Run};
use crate::engine::{Choice, Loaded, Request, Workspace};
use crate::error::{Error, Result};
use crate::ops::gemm::inputs::{Lender, check_apart, fitted};
use crate::runtime::{Borrower, Buffer, Device, Memory, MemoryMut, Slice, SliceMut, Stream};
use crate::toolchain::{self, Emit};

/// One grouped product, ready to run on one device any number of times, with any routing.
#[derive(Debug)]
pub struct Plan {
    device: Device,
    pub(crate) routed: Routed,
    kernel: Arc<Loaded<Self>>,
    workspace: Workspace,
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
        let (device, routed) = (self.device, self.problem.routed()?);
        let kernel = Request::new(&routed, &device).load(self.kernel.as_ref())?;
        let workspace = Workspace::new(&device, kernel.workspace_bytes, self.owns_workspace)?;
        Ok(Plan { device, routed, kernel, workspace })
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
        &self.device
    }

    /// The problem that it solves.
    pub fn problem(&self) -> &Problem {
        &self.routed
    }

    /// The name of the kernel that was chosen.
    pub fn kernel_name(&self) -> String {
        self.kernel.name.clone()
    }

    /// That kernel, compiled for the device's target: as assembly, for instance.
    pub fn compile(&self, emit: Emit) -> Result<Vec<u8>> {
        let (target, choice) = (self.device.kernel_target()?, Choice::named(self.kernel_name()));
        let source = Request::<Self>::new(&self.routed, &self.device)
            .named(&choice)?
            .source(&self.routed, target);
        toolchain::compile(
            &source
                .ok_or_else(|| Error::invalid("the plan", "it runs on `cpu`, and has no kernel"))?,
            target,
            emit,
        )
    }

    /// The device memory that a run needs: a few bytes on a GPU, and on `cpu` room for what is fused.
    pub fn workspace_bytes(&self) -> usize {
        self.workspace.bytes
    }

    /// A buffer for D, with every byte `0xFF`, so that an element that is not written shows.
    pub fn output_buffer(&self) -> Result<Buffer> {
        let view = self.routed.canonical.d;
        let mut buffer = self.device.allocate(view.element, view.span() as usize)?;
        buffer.fill_bytes(0xFF).map(|()| buffer)
    }

    /// Queues the product on `stream`, and waits for nothing. Rows of D past the last end become zero.
    ///
    /// Off a GPU it refuses wrong ends and indices before it writes anything. On a GPU each wrong end counts
    /// as the nearest right one, a row whose index is wrong reads as zeros, and
    /// [`check_routing`](Self::check_routing) reports both.
    pub fn run(&self, stream: &Stream, inputs: Inputs<'_>, d: &mut impl MemoryMut) -> Result<()> {
        let mut d = d.lend_mut(self.borrower("D", Some(stream)))?;
        self.queue(stream, inputs, d.slice.reborrowed(), None)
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
        let mut d = d.lend_mut(self.borrower("D", Some(stream)))?;
        let workspace = workspace.lend_mut(self.borrower("workspace", Some(stream)))?;
        let workspace = self.workspace.within(workspace.slice.as_slice())?;
        self.queue(stream, inputs, d.slice.reborrowed(), Some(workspace))
    }

    /// Waits for the last [`run`](Self::run), and fails if that met a wrong end or index.
    pub fn check_routing(&self) -> Result<()> {
        self.workspace.inspect(|own| self.check_routing_in(own))
    }

    /// The same for the last [`run_in`](Self::run_in) with this workspace.
    pub fn check_routing_in(&self, workspace: &impl Memory) -> Result<()> {
        let workspace = workspace.lend(self.borrower("workspace", None))?;
        let workspace = self.workspace.within(workspace.slice)?;
        if self.device.is_gpu() { Status::read(workspace)?.verdict() } else { Ok(()) }
    }

    pub(super) fn borrower<'a>(
        &'a self,
        operand: &'static str,
        stream: Option<&'a Stream>,
    ) -> Borrower<'a> {
        Borrower { operand, device: &self.device, stream }
    }

    /// `workspace` is the caller's, and borrowed mutably.
    fn queue(
        &self,
        stream: &Stream,
        inputs: Inputs<'_>,
        mut d: SliceMut<'_>,
        workspace: Option<Slice<'_>>,
    ) -> Result<()> {
        let (problem, product) = (&self.routed, &self.routed.canonical);
        let result = fitted("D", d.as_slice(), product.d)?;
        let written = [("D", result), ("workspace", workspace.unwrap_or(result.part(0..0)?))];
        check_apart(written[1], written[0])?;
        let (operands, routing) = inputs.lend(
            problem,
            Lender { device: &self.device, stream: Some(stream), written: &written },
        )?;
        let (inputs, routing) = (operands.map(|it| it.slice), routing.map(|it| it.slice));
        let matrices = [
            ("A", inputs.a, product.a),
            ("B", inputs.b, product.b),
            ("D", result, product.d),
            ("C", inputs.c.unwrap_or(result), product.d),
        ];
        matrices
            .into_iter()
            .try_for_each(|(name, slice, view)| check_aligned(name, slice, view))?;
        if !self.device.is_gpu() {
            routing.read(problem)?;
        }
        let run = Run { inputs, routing, d: d.reborrowed() };
        // SAFETY: the kernel is this problem's, the memory was just checked, and the workspace is its size.
        let queue =
            |workspace| unsafe { self.kernel.executable.queue(stream, problem, run, workspace) };
        match workspace {
            Some(callers) => queue(callers.address()),
            None => self.workspace.lend(stream, queue),
        }
    }
}
