//! What the plans of grouped and quantised products share: a loaded kernel, and the checks of a run.

use std::sync::Arc;

use super::families::arguments::Status;
use super::inputs::check_aligned;
use super::{Inputs, Routed, Run};
use crate::engine::{Choice, Loaded, Operator, Request, Workspace};
use crate::error::Result;
use crate::ops::gemm::inputs::{Lender, check_apart, fitted};
use crate::runtime::{Borrower, Buffer, Device, Memory, MemoryMut, Stream};
use crate::toolchain::Emit;

#[derive(Debug)]
pub(crate) struct Runner<O: Operator> {
    pub device: Device,
    pub problem: O::Problem,
    pub kernel: Arc<Loaded<O>>,
    pub workspace: Workspace,
}

impl AsRef<Self> for Routed {
    fn as_ref(&self) -> &Self {
        self
    }
}

impl<O: for<'a> Operator<Operands<'a> = Run<'a>, Problem: AsRef<Routed> + Copy>> Runner<O> {
    pub(crate) fn new(
        request: Request<'_, O>,
        asked: Option<&Choice>,
        owns_workspace: bool,
    ) -> Result<Self> {
        let (device, kernel) = (request.device.clone(), request.load(asked)?);
        let workspace = Workspace::new(&device, kernel.workspace_bytes, owns_workspace)?;
        Ok(Self { device, problem: *request.problem, kernel, workspace })
    }

    pub(crate) fn compile(&self, emit: Emit) -> Result<Vec<u8>> {
        Request::<O>::new(&self.problem, &self.device).compile(&self.kernel.name, emit)
    }

    pub(crate) fn output_buffer(&self) -> Result<Buffer> {
        let view = self.problem.as_ref().canonical.d;
        self.device.poisoned(view.element, view.span() as usize)
    }

    pub(crate) fn borrower<'a>(
        &'a self,
        operand: &'static str,
        stream: Option<&'a Stream>,
    ) -> Borrower<'a> {
        Borrower { operand, device: &self.device, stream }
    }

    /// In the caller's `workspace`, or else the plan's own.
    pub(crate) fn check_routing(&self, workspace: Option<&dyn Memory>) -> Result<()> {
        match workspace {
            _ if !self.problem.as_ref().has_ends => Ok(()),
            None => self.workspace.inspect(|own| Status::check(own.whole())),
            Some(callers) => Status::check(
                self.workspace.within(callers.lend(self.borrower("workspace", None))?.slice)?,
            ),
        }
    }

    pub(crate) fn run(
        &self,
        stream: &Stream,
        inputs: Inputs<'_>,
        d: &mut dyn MemoryMut,
        workspace: Option<&mut dyn MemoryMut>,
    ) -> Result<()> {
        let mut d = d.lend_mut(self.borrower("D", Some(stream)))?;
        let loan = workspace
            .map(|it| it.lend_mut(self.borrower("workspace", Some(stream))))
            .transpose()?;
        let workspace =
            loan.as_ref().map(|it| self.workspace.within(it.slice.as_slice())).transpose()?;
        let (problem, product) = (self.problem.as_ref(), &self.problem.as_ref().canonical);
        let result = fitted("D", d.slice.as_slice(), product.d)?;
        let written = [("D", result), ("workspace", workspace.unwrap_or(result.part(0..0)?))];
        check_apart(written[1], written[0])?;
        let lender = Lender { device: &self.device, stream: Some(stream), written: &written };
        let (operands, routing) = inputs.lend(problem, lender)?;
        let (inputs, routing) = (operands.map(|it| it.slice), routing.map(|it| it.slice));
        let matrices = [
            ("A", inputs.a, product.a),
            ("B", inputs.b, problem.stored_b),
            ("D", result, product.d),
            ("C", inputs.c.unwrap_or(result), product.d),
        ];
        matrices
            .into_iter()
            .try_for_each(|(name, slice, view)| check_aligned(name, slice, view))?;
        // The CPU's own family reads them.
        if !self.device.is_gpu() && !self.device.multiplies_on_cpu() {
            routing.read(problem)?;
        }
        let run = Run { inputs, routing, d: d.slice.reborrowed() };
        // SAFETY: the kernel is this problem's, the memory was just checked, and the workspace is its size.
        let queue = |workspace| unsafe {
            self.kernel.executable.queue(stream, &self.problem, run, workspace)
        };
        match workspace {
            Some(callers) => queue(callers.address()),
            None => self.workspace.lend(stream, queue),
        }
    }
}
