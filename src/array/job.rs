//! A product of arrays that is ready to run: copies, one or more GEMMs, and perhaps a copy of the result.

use std::sync::Arc;

use super::Recipe;
use super::staging::Staging;
use super::strided::Strided;
use crate::error::{Error, Result};
use crate::matrix::Operand;
use crate::numeric::ElementType;
use crate::ops::gemm::Plan;
use crate::ops::gemm::problem::{Operands, Step};
use crate::runtime::{Device, MemoryMut, Slice, SliceMut, Stream};

pub(super) const A: usize = 0;
pub(super) const B: usize = 1;
pub(super) const D: usize = 2;
pub(super) const C: usize = 3;
pub(super) const GATE: usize = 4;
pub(super) const RESIDUAL: usize = 5;
pub(super) const SCALES: [usize; 2] = [6, 7];
pub(super) const BIAS: usize = 8;
pub(super) const OUT_SCALE: usize = 9;

/// Something of each of a product's arrays, by those indices.
pub(super) type Each<T> = [Option<T>; 10];

/// The GEMMs and copies that a product comes down to.
#[derive(Debug)]
pub(super) struct Lowered {
    pub recipe: Recipe,
    /// Alpha and beta.
    pub factors: [f64; 2],
    /// The last axis of their batch is the GEMM's, and the others are looped over.
    pub parts: Each<Strided>,
    pub staging: Staging,
}

/// A [`Matmul`](super::Matmul) with the place for its result.
#[derive(Debug)]
pub struct Job<'a> {
    pub(super) device: &'a Device,
    /// It may have been made for other arrays that lie as these do.
    pub(super) lowered: Arc<Lowered>,
    pub(super) addresses: Each<u64>,
}

impl Job<'_> {
    /// What its plan is made from.
    pub fn recipe(&self) -> &Recipe {
        &self.lowered.recipe
    }

    /// The memory that a run needs from its caller, where the arrays are.
    pub fn workspace_bytes(&self, plan: &Plan) -> usize {
        self.lowered.staging.workspace_bytes(plan.workspace_bytes())
    }

    /// Queues the product on `stream`, and waits for nothing. `plan` is its recipe's.
    pub fn run(&self, plan: &Plan, stream: &Stream, workspace: &mut impl MemoryMut) -> Result<()> {
        let Lowered { recipe, parts, staging, .. } = &*self.lowered;
        if !recipe.is_of(plan) {
            return Err(Error::invalid("plan", "it is not this job's; take that from its recipe"));
        }
        self.device.check_owns("plan", plan.device())?;
        self.device.check_owns("stream", stream.device())?;
        let d = parts[D].as_ref().expect("there always is a result");
        if d.is_empty() {
            return Ok(());
        }
        let count = d.batch()[..d.batch().len() - 1].iter().map(|axis| axis.size).product();
        staging.around(stream, (workspace, plan.workspace_bytes()), |start, rest| {
            (0..count).try_for_each(|index| self.multiply(plan, stream, (start, rest), index))
        })
    }

    /// The memory of one of the parts, for the GEMM of this `index` among the looped axes.
    fn slice(&self, of: usize, workspace: u64, mut index: usize) -> Result<Option<Slice<'_>>> {
        let (Some(part), Some(own)) = (&self.lowered.parts[of], self.addresses[of]) else {
            return Ok(None);
        };
        let mut address = if part.is_staged { part.address_in(workspace) } else { own };
        let (looped, inner) = part.axes.split_at(part.axes.len().saturating_sub(3));
        for axis in looped.iter().rev() {
            address += (index % axis.size) as u64 * axis.stride as u64;
            index /= axis.size;
        }
        let last = || inner.iter().map(|it| (it.size - 1) * it.stride as usize).sum::<usize>();
        let len = if part.is_empty() { 0 } else { last() / part.dtype.bytes() + 1 };
        // SAFETY: the elements are a part of an array or of the workspace, on this device.
        unsafe { Slice::from_raw(self.device, address as _, part.element(), len) }.map(Some)
    }

    /// The GEMM of this `index` among the looped axes.
    fn multiply(
        &self,
        plan: &Plan,
        stream: &Stream,
        (workspace, rest): (u64, &mut SliceMut<'_>),
        index: usize,
    ) -> Result<()> {
        let slice = |of: usize| self.slice(of, workspace, index);
        let matrix = |of: usize| slice(of).map(|it| it.expect("there always are A, B and D"));
        let operand = |of: usize, operand: Operand| match self.addresses[of] {
            // SAFETY: a compressed array is what `prune_and_pack` made of such a matrix.
            Some(packed) if plan.problem().sparse_operand() == Some(operand) => unsafe {
                Slice::from_raw(self.device, packed as _, ElementType::U8, plan.packed_bytes()?)
            },
            _ => matrix(of),
        };
        let d = matrix(D)?;
        let mut inputs = Operands::new(operand(A, Operand::A)?, operand(B, Operand::B)?);
        inputs.c = slice(C)?.filter(|c| c.address() != d.address());
        inputs.bias = slice(BIAS)?;
        inputs.scales = [slice(SCALES[A])?, slice(SCALES[B])?];
        inputs.steps[Step::GATE] = slice(GATE)?;
        inputs.steps[Step::RESIDUAL] = slice(RESIDUAL)?;
        inputs.steps[Step::D_SCALE] = slice(OUT_SCALE)?;
        // SAFETY: the result may be written, and overlaps no input. The plan's problem was stated from these
        // parts, with their types, strides and alignment.
        unsafe { plan.run_fitted(stream, (inputs, self.lowered.factors), SliceMut::new(d), rest) }
    }
}
