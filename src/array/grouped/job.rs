//! A grouped or quantised product of arrays that is ready to run, and its plan, which the process keeps.

use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use crate::array::shelf::{Key, Shelf};
use crate::array::staging::Staging;
use crate::array::strided::Strided;
use crate::catalogue::Shape;
use crate::engine::Operator;
use crate::error::{Error, Result};
use crate::numeric::ElementType::{I32, Tf32};
use crate::ops::gemm::problem::Operands;
use crate::ops::grouped::{self, Inputs, Problem, Routed, Routing, Run, Runner};
use crate::ops::quantized;
use crate::runtime::{Device, Memory, MemoryMut, Slice, SliceMut, Stream};
use crate::threads::PerProcess;

/// All that a plan for a [`Job`] depends on. It borrows no array.
#[derive(Clone, Debug)]
pub struct Recipe {
    pub(super) device: Device,
    pub(super) problem: Problem,
    pub(super) quantized: Option<quantized::Problem>,
    pub(super) kernel: Option<String>,
    pub(super) expression: Option<String>,
}

/// The kernel of a [`Recipe`].
#[derive(Debug)]
pub struct Plan(Kind);

#[derive(Debug)]
#[allow(clippy::large_enum_variant, reason = "both are large")]
enum Kind {
    Grouped(grouped::Plan),
    Quantized(quantized::Plan),
}

fn shelf() -> MutexGuard<'static, Shelf<Recipe, Plan>> {
    static SHELF: PerProcess<Mutex<Shelf<Recipe, Plan>>> = PerProcess::new();
    SHELF.get(Mutex::default).lock().unwrap_or_else(PoisonError::into_inner)
}

impl Key for Recipe {
    fn shape(&self) -> Shape {
        self.problem.product().shape()
    }

    fn is_same(&self, other: &Self) -> bool {
        (&self.problem, &self.quantized, &self.kernel, &self.expression, self.device.identity())
            == (
                &other.problem,
                &other.quantized,
                &other.kernel,
                &other.expression,
                other.device.identity(),
            )
    }
}

impl Recipe {
    /// Where it runs.
    pub fn device(&self) -> &Device {
        &self.device
    }

    /// Its plan, if that has been made.
    pub fn known_plan(&self) -> Option<Arc<Plan>> {
        shelf().get(self)
    }

    /// Its plan, which may have to be compiled.
    pub fn plan(&self) -> Result<Arc<Plan>> {
        if let Some(plan) = self.known_plan() {
            return Ok(plan);
        }
        let kind = if let Some(problem) = self.quantized {
            let builder = quantized::Plan::builder(&self.device, problem).callers_workspace();
            // SAFETY: whoever fused it vouched for it.
            let builder =
                self.expression.iter().fold(builder, |it, text| unsafe { it.epilogue(text) });
            Kind::Quantized(self.kernel.iter().fold(builder, |it, name| it.kernel(name)).build()?)
        } else {
            let builder = grouped::Plan::builder(&self.device, self.problem).callers_workspace();
            Kind::Grouped(self.kernel.iter().fold(builder, |it, name| it.kernel(name)).build()?)
        };
        Ok(shelf().put(self, Plan(kind)))
    }
}

/// A grouped or quantised product with the place for its result.
#[derive(Debug)]
pub struct Job<'a> {
    pub(super) device: &'a Device,
    pub(super) recipe: Recipe,
    pub(super) operands: Operands<Strided>,
    pub(super) routing: Routing<Strided>,
    pub(super) d: Strided,
    pub(super) staging: Staging,
    pub(super) checks: bool,
}

impl Job<'_> {
    /// What its plan is made from.
    pub fn recipe(&self) -> &Recipe {
        &self.recipe
    }

    /// The memory that a run needs from its caller, where the arrays are.
    pub fn workspace_bytes(&self, plan: &Plan) -> usize {
        self.staging.workspace_bytes(match &plan.0 {
            Kind::Grouped(plan) => plan.workspace_bytes(),
            Kind::Quantized(plan) => plan.workspace_bytes(),
        })
    }

    /// Queues the product on `stream`, and waits for nothing unless it checks. `plan` is its recipe's.
    pub fn run(&self, plan: &Plan, stream: &Stream, workspace: &mut impl MemoryMut) -> Result<()> {
        match (&plan.0, &self.recipe) {
            (Kind::Grouped(plan), Recipe { quantized: None, problem, .. })
                if plan.problem() == problem =>
            {
                self.run_by(&plan.runner, stream, workspace)
            }
            (Kind::Quantized(plan), Recipe { quantized: Some(problem), .. })
                if plan.problem() == problem =>
            {
                self.run_by(&plan.runner, stream, workspace)
            }
            _ => Err(Error::invalid("plan", "it is not this job's; take that from its recipe")),
        }
    }

    fn run_by<O>(
        &self,
        runner: &Runner<O>,
        stream: &Stream,
        workspace: &mut impl MemoryMut,
    ) -> Result<()>
    where
        O: for<'b> Operator<Operands<'b> = Run<'b>, Problem: AsRef<Routed> + Copy>,
    {
        self.device.check_owns("stream", stream.device())?;
        self.staging.around(stream, (workspace, runner.workspace.bytes), |start, rest| {
            // SAFETY: each is a part of an array or of the workspace, on this device.
            let slice_of =
                |part: &Strided, element| unsafe { part.slice(self.device, start, element) };
            let slice = |part: &Strided| slice_of(part, part.dtype.element_type().unwrap_or(I32));
            let mut operands = self.operands.try_map(slice)?;
            if self.recipe.problem.product().input_type() == Tf32 {
                (operands.a, operands.b) =
                    (slice_of(&self.operands.a, Tf32)?, slice_of(&self.operands.b, Tf32)?);
            }
            let (routing, d) = (self.routing.try_map(slice)?, slice(&self.d)?);
            let c_in_d = operands.c.take_if(|c| c.address() == d.address()).is_some();
            fn any<'a>(slice: &'a Slice<'_>) -> &'a dyn Memory {
                slice
            }
            let inputs = Inputs { operands: operands.map(any), routing: routing.map(any), c_in_d };
            // SAFETY: the result may be written.
            let mut d = unsafe { SliceMut::new(d) };
            runner.run(stream, inputs, &mut d, Some(rest))?;
            if self.checks { runner.check_routing(Some(rest)) } else { Ok(()) }
        })
    }
}
