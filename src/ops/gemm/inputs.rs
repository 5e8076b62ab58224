//! The memory that a GEMM reads, and whether it suits a problem.

use super::Plan;
use super::families::cpu;
use super::packed::{Packed, PackedWeights};
use super::problem::{Canonical, Operand, Operands, STEPS, Step, View};
use crate::error::{Error, Result};
use crate::runtime::{Borrower, Device, Loan, Memory, Slice, Stream};

/// The memory that a GEMM reads, and the numbers that each run may have of its own.
#[derive(Clone, Copy, Debug)]
pub struct Inputs<'a> {
    pub(super) operands: Operands<&'a dyn Memory>,
    c_in_d: bool,
    /// If so, the other operand stands in its place too.
    pub(super) packed: Option<Packing<'a>>,
    pub(super) rows: Option<usize>,
    pub(super) alpha: Option<f64>,
    pub(super) beta: Option<f64>,
}

/// Whose memory holds a packed operand.
#[derive(Clone, Copy, Debug)]
pub(super) enum Packing<'a> {
    Ours(&'a PackedWeights),
    Callers(&'a dyn Memory),
}

/// Inputs that suit their problem, in its order.
pub(super) type Loans<'a> = Operands<Loan<'a, Slice<'a>>>;

pub(crate) fn any<'a, M: Memory + 'a>(memory: impl Into<Option<&'a M>>) -> Option<&'a dyn Memory> {
    memory.into().map(|memory| memory as _)
}

/// The methods that give an operator's `Inputs` the operands of the epilogue.
macro_rules! epilogue_inputs {
    () => {
        /// The matrix that beta multiplies, which lies as D does. It is not read if beta is zero.
        pub fn c<M: Memory + 'a>(mut self, c: impl Into<Option<&'a M>>) -> Self {
            (self.operands.c, self.c_in_d) = (any(c), false);
            self
        }

        /// Takes what D holds as C, as BLAS does.
        pub fn c_in_d(mut self) -> Self {
            (self.operands.c, self.c_in_d) = (None, true);
            self
        }

        /// One value for each column of B, or [for each row](crate::Problem::bias_per_row). Each group has its own.
        pub fn bias<M: Memory + 'a>(mut self, bias: impl Into<Option<&'a M>>) -> Self {
            self.operands.bias = any(bias);
            self
        }

        /// The [gate](crate::Problem::gate), which has D's type, layout and strides.
        pub fn gate<M: Memory + 'a>(mut self, gate: impl Into<Option<&'a M>>) -> Self {
            self.operands.steps[Step::GATE] = any(gate);
            self
        }

        /// The [residual](crate::Problem::residual), which has D's type, layout and strides.
        pub fn residual<M: Memory + 'a>(mut self, residual: impl Into<Option<&'a M>>) -> Self {
            self.operands.steps[Step::RESIDUAL] = any(residual);
            self
        }

        /// The one f32 that [scales D](crate::Problem::d_scale).
        pub fn d_scale<M: Memory + 'a>(mut self, scale: impl Into<Option<&'a M>>) -> Self {
            self.operands.steps[Step::D_SCALE] = any(scale);
            self
        }
    };
}
pub(crate) use epilogue_inputs;

impl<'a> Inputs<'a> {
    /// The two operands.
    pub fn new(a: &'a impl Memory, b: &'a impl Memory) -> Self {
        Self::of(Operands::new(a, b))
    }

    pub(super) fn of(operands: Operands<&'a dyn Memory>) -> Self {
        Self { operands, c_in_d: false, packed: None, rows: None, alpha: None, beta: None }
    }

    /// The two operands, of which `weights` is B from [`Plan::pack`](super::Plan::pack), or the 2:4 one
    /// from [`Plan::pack_compressed`](super::Plan::pack_compressed).
    pub fn packed(other: &'a impl Memory, weights: &'a PackedWeights) -> Self {
        Self { packed: Some(Packing::Ours(weights)), ..Self::new(other, other) }
    }

    /// The two operands, of which the 2:4 one is in `packed`, where [`Plan::prune_and_pack`] put it.
    pub fn packed_in(other: &'a impl Memory, packed: &'a impl Memory) -> Self {
        Self { packed: Some(Packing::Callers(packed)), ..Self::new(other, other) }
    }

    /// This run's alpha, in the place of the problem's.
    pub fn alpha(self, alpha: f64) -> Self {
        Self { alpha: Some(alpha), ..self }
    }

    /// This run's beta, in the place of the problem's.
    pub fn beta(self, beta: f64) -> Self {
        Self { beta: Some(beta), ..self }
    }

    epilogue_inputs!();

    /// The [`Scales`](crate::Scales) of A.
    pub fn a_scales<M: Memory + 'a>(mut self, scales: impl Into<Option<&'a M>>) -> Self {
        self.operands.scales[0] = any(scales);
        self
    }

    /// The [`Scales`](crate::Scales) of B.
    pub fn b_scales<M: Memory + 'a>(mut self, scales: impl Into<Option<&'a M>>) -> Self {
        self.operands.scales[1] = any(scales);
        self
    }

    /// This run's M, for a plan that [takes a range](crate::PlanBuilder::rows_from). By default it is the
    /// problem's.
    pub fn rows(self, m: usize) -> Self {
        Self { rows: Some(m), ..self }
    }

    pub(super) fn panels(self) -> Option<&'a cpu::Weights> {
        let Some(Packing::Ours(PackedWeights(Packed::Panels(weights)))) = self.packed else {
            return None;
        };
        Some(weights)
    }

    /// The inputs that `problem` reads, once they are found fit for it and clear of what it writes.
    pub(super) fn lend(
        self,
        plan: &'a Plan,
        problem: &Canonical,
        stream: Option<&'a Stream>,
        written: &[(&str, Slice<'_>)],
    ) -> Result<Loans<'a>> {
        let device = plan.device();
        // A check takes a 2:4 operand with its zeros.
        stream.map_or(Ok(()), |_| plan.check_packed(self.packed))?;
        let lender = Lender { device, stream, written };
        let stated = problem.stated();
        let (given, scales) = (self.operands, stated.scale_views());
        let a = stated.convolution.map_or(stated.a, |it| it.stored(stated.a));
        let side = |operand, name, memory, view| {
            let packed = match self
                .packed
                .filter(|_| stated.sparse == Some(operand) || self.panels().is_some())
            {
                None => return lender.lend(name, memory, view),
                Some(Packing::Ours(PackedWeights(Packed::Panels(_)))) => {
                    return lender.lend("A", memory, a);
                }
                Some(Packing::Ours(PackedWeights(Packed::Sparse(buffer, _)))) => buffer as _,
                Some(Packing::Callers(memory)) => memory,
            };
            let mut loan = packed.lend(Borrower { operand: name, device, stream })?;
            loan.slice = plan.room_for_packed(loan.slice)?;
            written.iter().try_for_each(|it| check_apart(*it, (name, loan.slice))).map(|()| loan)
        };
        let loans = Operands {
            a: side(Operand::A, "A", given.a, a)?,
            b: side(Operand::B, "B", given.b, stated.b)?,
            c: lender.c(&stated, given.c, self.c_in_d)?,
            bias: lender.optional("bias", given.bias, stated.bias_view(), "bias(true)")?,
            scales: lender.scales(given.scales, scales)?,
            steps: lender.steps(&stated, given.steps)?,
        };
        Ok(if problem.swapped { loans.transposed() } else { loans })
    }
}

/// Borrows the inputs of one run, once each is found fit for its view and clear of what is `written`.
#[derive(Clone, Copy)]
pub(crate) struct Lender<'a, 'b> {
    pub device: &'a Device,
    pub stream: Option<&'a Stream>,
    pub written: &'b [(&'b str, Slice<'b>)],
}

type Optional<'a> = Option<Loan<'a, Slice<'a>>>;

impl<'a> Lender<'a, '_> {
    pub(crate) fn lend(
        self,
        operand: &'static str,
        memory: &'a dyn Memory,
        view: View,
    ) -> Result<Loan<'a, Slice<'a>>> {
        let mut loan =
            memory.lend(Borrower { operand, device: self.device, stream: self.stream })?;
        loan.slice = fitted(operand, loan.slice, view)?;
        self.written.iter().try_for_each(|it| check_apart(*it, (operand, loan.slice)))?;
        Ok(loan)
    }

    /// One that the problem has a `view` of only if it was planned with `method`.
    pub(crate) fn optional(
        self,
        operand: &'static str,
        memory: Option<&'a dyn Memory>,
        view: Option<View>,
        method: &str,
    ) -> Result<Optional<'a>> {
        match (memory, view) {
            (Some(memory), Some(view)) => self.lend(operand, memory, view).map(Some),
            (None, None) => Ok(None),
            (None, _) => Err(Error::invalid(operand, "the problem has it, so it is needed")),
            _ => Err(Error::invalid(
                operand,
                format!("the problem has none; plan it with `{method}`"),
            )),
        }
    }

    pub(crate) fn c(
        self,
        problem: &Canonical,
        c: Option<&'a dyn Memory>,
        c_in_d: bool,
    ) -> Result<Optional<'a>> {
        match c {
            _ if !problem.adds_c() || c_in_d => Ok(None),
            Some(c) => self.lend("C", c, problem.d).map(Some),
            None => Err(Error::invalid(
                "C",
                "beta is not zero, so it is needed; pass it, or set beta to 0",
            )),
        }
    }

    pub(crate) fn steps(
        self,
        problem: &Canonical,
        given: [Option<&'a dyn Memory>; STEPS.len()],
    ) -> Result<[Optional<'a>; STEPS.len()]> {
        let mut loans: [Optional<'a>; STEPS.len()] = Default::default();
        for (index, step) in STEPS.iter().enumerate() {
            let view = problem.steps[index].then(|| step.view(problem.d));
            loans[index] = self.optional(step.name, given[index], view, step.name)?;
        }
        Ok(loans)
    }

    pub(crate) fn scales(
        self,
        given: [Option<&'a dyn Memory>; 2],
        views: [Option<View>; 2],
    ) -> Result<[Optional<'a>; 2]> {
        Ok([
            self.optional("scales of A", given[0], views[0], "a_scales")?,
            self.optional("scales of B", given[1], views[1], "b_scales")?,
        ])
    }
}

/// The part of `slice` that `view` spans, if it can hold it.
pub(crate) fn fitted<'a>(operand: &str, slice: Slice<'a>, view: View) -> Result<Slice<'a>> {
    let (element, length) = (view.element, view.span());
    let rule = if slice.element_type() != element {
        format!(
            "the plan takes {element}, but the buffer holds {}; convert it, or plan again",
            slice.element_type()
        )
    } else if (slice.len() as u128) < length {
        format!(
            "its sizes and strides span {length} elements, but the buffer has only {}",
            slice.len()
        )
    } else {
        return slice.part(0..length as usize);
    };
    Err(Error::invalid(operand, rule))
}

/// Only raw pointers can overlap.
pub(crate) fn check_apart(written: (&str, Slice<'_>), other: (&str, Slice<'_>)) -> Result<()> {
    let [one, two] =
        [written.1, other.1].map(|it| it.address()..it.address() + it.size_bytes() as u64);
    if one.start.max(two.start) >= one.end.min(two.end) {
        return Ok(());
    }
    let in_place = if (written.0, other.0) == ("D", "C") { ", or use `c_in_d`" } else { "" };
    let rule =
        format!("it is written, and overlaps {}; give it memory of its own{in_place}", other.0);
    Err(Error::invalid(written.0, rule))
}
