//! A product of arrays that is ready to run: copies, one or more GEMMs, and perhaps a copy of the result.

use std::ffi::c_void;

use super::Recipe;
use super::staging::Staging;
use super::strided::Strided;
use crate::error::{Error, Result};
use crate::matrix::Operand;
use crate::numeric::ElementType;
use crate::ops::gemm::{Inputs, Plan};
use crate::runtime::{Device, MemoryMut, Slice, SliceMut, Stream};

pub(super) const A: usize = 0;
pub(super) const B: usize = 1;
pub(super) const D: usize = 2;
pub(super) const C: usize = 3;
pub(super) const GATE: usize = 4;
pub(super) const RESIDUAL: usize = 5;
pub(super) const SCALES: [usize; 2] = [6, 7];

/// The arrays that have a matrix for each of the batch, by those indices.
pub(super) type Parts = [Option<Strided>; 8];

/// A [`Matmul`](super::Matmul) with the place for its result.
#[derive(Debug)]
pub struct Job<'a> {
    pub(super) device: &'a Device,
    pub(super) recipe: Recipe,
    /// Alpha and beta.
    pub(super) factors: [f64; 2],
    /// The last axis of their batch is the GEMM's, and the others are looped over.
    pub(super) parts: Parts,
    pub(super) bias: Option<Strided>,
    pub(super) out_scale: Option<Strided>,
    pub(super) staging: Staging,
}

impl Job<'_> {
    /// What its plan is made from.
    pub fn recipe(&self) -> &Recipe {
        &self.recipe
    }

    /// The memory that a run needs from its caller, where the arrays are.
    pub fn workspace_bytes(&self, plan: &Plan) -> usize {
        self.staging.workspace_bytes(plan.workspace_bytes())
    }

    /// Queues the product on `stream`, and waits for nothing. `plan` is its recipe's.
    pub fn run(&self, plan: &Plan, stream: &Stream, workspace: &mut impl MemoryMut) -> Result<()> {
        if !self.recipe.is_of(plan) {
            return Err(Error::invalid("plan", "it is not this job's; take that from its recipe"));
        }
        self.device.check_owns("stream", stream.device())?;
        let d = self.parts[D].as_ref().expect("there always is a result");
        if d.is_empty() {
            return Ok(());
        }
        let count = d.batch()[..d.batch().len() - 1].iter().map(|axis| axis.size).product();
        self.staging.around(stream, (workspace, plan.workspace_bytes()), |start, rest| {
            (0..count).try_for_each(|index| self.multiply(plan, stream, (start, rest), index))
        })
    }

    /// The GEMM of this `index` among the looped axes.
    fn multiply(
        &self,
        plan: &Plan,
        stream: &Stream,
        (workspace, rest): (u64, &mut SliceMut<'_>),
        index: usize,
    ) -> Result<()> {
        let (device, problem) = (self.device, plan.problem());
        let slice = |part: &Strided, element: Option<ElementType>| {
            let (looped, own) = part.axes.split_at(part.axes.len().saturating_sub(3));
            let (mut address, mut rest) = (part.address_in(workspace), index);
            for axis in looped.iter().rev() {
                address += (rest % axis.size) as u64 * axis.stride as u64;
                rest /= axis.size;
            }
            let last =
                || own.iter().map(|axis| (axis.size - 1) * axis.stride as usize).sum::<usize>();
            let len = if part.is_empty() { 0 } else { last() / part.dtype.bytes() + 1 };
            let element = element.unwrap_or(part.element());
            // SAFETY: the elements are a part of an array or of the workspace, on this device.
            unsafe { Slice::from_raw(device, address as *const c_void, element, len) }
        };
        let optional = |part: &Option<Strided>| part.as_ref().map(|it| slice(it, None)).transpose();
        let operand = |side: usize, operand: Operand| {
            let part = self.parts[side].as_ref().expect("there always are A and B");
            if problem.sparse_operand() == Some(operand) {
                // SAFETY: a compressed array is what `prune_and_pack` made of such a matrix.
                return unsafe {
                    Slice::from_raw(
                        device,
                        part.address as _,
                        ElementType::U8,
                        plan.packed_bytes()?,
                    )
                };
            }
            slice(part, Some(problem.input_type()).filter(|it| *it == ElementType::Tf32))
        };
        let (a, b) = (operand(A, Operand::A)?, operand(B, Operand::B)?);
        let d = optional(&self.parts[D])?.expect("there always is a result");
        let (c, gate, residual) = (
            optional(&self.parts[C])?,
            optional(&self.parts[GATE])?,
            optional(&self.parts[RESIDUAL])?,
        );
        let (a_scales, b_scales) =
            (optional(&self.parts[SCALES[A]])?, optional(&self.parts[SCALES[B]])?);
        let (bias, out_scale) = (optional(&self.bias)?, optional(&self.out_scale)?);
        let inputs = match problem.sparse_operand() {
            None => Inputs::new(&a, &b),
            Some(Operand::A) => Inputs::packed_in(&b, &a),
            Some(Operand::B) => Inputs::packed_in(&a, &b),
        };
        let is_in_place = c.is_some_and(|c| c.address() == d.address());
        let inputs = if is_in_place { inputs.c_in_d() } else { inputs.c(c.as_ref()) }
            .alpha(self.factors[0])
            .beta(self.factors[1])
            .bias(bias.as_ref())
            .a_scales(a_scales.as_ref())
            .b_scales(b_scales.as_ref())
            .gate(gate.as_ref())
            .residual(residual.as_ref())
            .d_scale(out_scale.as_ref());
        // SAFETY: the result may be written.
        let mut d =
            unsafe { SliceMut::from_raw(device, d.address() as _, d.element_type(), d.len()) }?;
        plan.run_in(stream, inputs, &mut d, rest)
    }
}
