//! The memory that a grouped product reads, and whether it suits a problem.

use super::{Integers, Routed, Routing};
use crate::error::{Error, Result};
use crate::numeric::ElementType::{F32, I32};
use crate::ops::gemm::inputs::{Lender, any, epilogue_inputs};
use crate::ops::gemm::problem::{Operands, Step, View};
use crate::runtime::{Loan, Memory, Slice};

/// The memory that a grouped product reads.
#[derive(Clone, Copy, Debug)]
pub struct Inputs<'a> {
    pub(crate) operands: Operands<&'a dyn Memory>,
    pub(crate) routing: Routing<&'a dyn Memory>,
    pub(crate) c_in_d: bool,
}

type Lent<'a> = Loan<'a, Slice<'a>>;

/// The methods that give an operator's `Inputs` what is fused with its routing.
macro_rules! routing_inputs {
    () => {
        /// An i32 for each row of D: the row of A that it [is made from](crate::grouped::Problem::gathering_from).
        pub fn indices<M: Memory + 'a>(mut self, indices: impl Into<Option<&'a M>>) -> Self {
            self.routing.indices = any(indices).map(Integers::narrow);
            self
        }

        /// An f32 for each row of D, which [multiplies](crate::grouped::Problem::row_weights) it.
        pub fn row_weights<M: Memory + 'a>(mut self, weights: impl Into<Option<&'a M>>) -> Self {
            self.routing.row_weights = any(weights);
            self
        }
    };
}
pub(crate) use routing_inputs;

impl<'a> Inputs<'a> {
    /// `ends` has an i32 for each group: the row after its last, where the next one starts.
    pub fn new(a: &'a impl Memory, b: &'a impl Memory, ends: &'a impl Memory) -> Self {
        let routing =
            Routing { ends: Some(Integers::narrow(ends as _)), indices: None, row_weights: None };
        Self { operands: Operands::new(a, b), routing, c_in_d: false }
    }

    routing_inputs!();
    epilogue_inputs!();

    /// The [`Scales`](crate::Scales) of A and of B.
    pub fn scales<M: Memory + 'a>(mut self, scales: [Option<&'a M>; 2]) -> Self {
        self.operands.scales = scales.map(any);
        self
    }

    pub(crate) fn lend(
        self,
        problem: &Routed,
        lender: Lender<'a, '_>,
    ) -> Result<(Operands<Lent<'a>>, Routing<Lent<'a>>)> {
        let (given, product, scales) = (self.operands, &problem.canonical, problem.scale_views());
        let operands = Operands {
            a: lender.lend("A", given.a, product.a)?,
            b: lender.lend("B", given.b, problem.stored_b)?,
            c: lender.c(product, given.c, self.c_in_d)?,
            bias: lender.optional("bias", given.bias, problem.bias_view(), "bias(true)")?,
            scales: lender.scales(given.scales, scales)?,
            steps: lender.steps(product, given.steps)?,
        };
        let Routing { ends, indices, row_weights } = self.routing;
        let integers =
            |name, given: Option<Integers<_>>, length: Option<usize>, method| -> Result<_> {
                let is_wide = given.is_some_and(|it| it.is_wide);
                let view =
                    length.map(|length| View::row_major(I32, 1, length << u8::from(is_wide)));
                let loan = lender.optional(name, given.map(|it| it.memory), view, method)?;
                Ok(loan.map(|memory| Integers { memory, is_wide }))
            };
        let rows = problem.rows();
        let routing = Routing {
            indices: integers(
                "indices",
                indices,
                problem.source_rows.map(|_| rows),
                "gathering_from",
            )?,
            ends: integers("offsets", ends, problem.has_ends.then_some(problem.groups), "grouped")?,
            row_weights: lender.optional(
                "row weights",
                row_weights,
                problem.weighs_rows.then(|| View::row_major(F32, 1, rows)),
                "row_weights(true)",
            )?,
        };
        Ok((operands, routing))
    }
}

/// Refuses memory that starts on less than its `view` was planned for.
pub(super) fn check_aligned(name: &str, slice: Slice<'_>, view: View) -> Result<()> {
    if slice.len() == 0
        || slice.device().multiplies_on_cpu()
        || slice.address().is_multiple_of(view.alignment() as u64)
    {
        return Ok(());
    }
    let rule = format!(
        "the plan is for memory that starts on a multiple of {} bytes; plan with `alignments`",
        view.alignment()
    );
    Err(Error::invalid(name, rule))
}
