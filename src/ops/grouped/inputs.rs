//! The memory that a grouped product reads, and whether it suits a problem.

use super::{Integers, Routed, Routing};
use crate::error::{Error, Result};
use crate::numeric::ElementType::{F32, I32};
use crate::ops::gemm::inputs::{Lender, any};
use crate::ops::gemm::problem::{Operands, STEPS, Step, View};
use crate::runtime::{Loan, Memory, Slice};

/// The memory that a grouped product reads.
#[derive(Clone, Copy, Debug)]
pub struct Inputs<'a> {
    pub(crate) operands: Operands<&'a dyn Memory>,
    pub(crate) routing: Routing<&'a dyn Memory>,
    pub(crate) c_in_d: bool,
}

type Lent<'a> = Loan<'a, Slice<'a>>;

impl<'a> Inputs<'a> {
    /// `ends` has an i32 for each group: the row after its last, where the next one starts.
    pub fn new(a: &'a impl Memory, b: &'a impl Memory, ends: &'a impl Memory) -> Self {
        let ends = Integers { memory: ends as _, is_wide: false };
        Self {
            operands: Operands::new(a, b),
            routing: Routing { ends, indices: None, row_weights: None },
            c_in_d: false,
        }
    }

    /// An i32 for each row of D: the row of A that it [is made from](super::Problem::gathering_from).
    pub fn indices<M: Memory + 'a>(mut self, indices: impl Into<Option<&'a M>>) -> Self {
        self.routing.indices = any(indices).map(|memory| Integers { memory, is_wide: false });
        self
    }

    /// An f32 for each row of D, which [multiplies](super::Problem::row_weights) it.
    pub fn row_weights<M: Memory + 'a>(mut self, weights: impl Into<Option<&'a M>>) -> Self {
        self.routing.row_weights = any(weights);
        self
    }

    /// The matrix that beta multiplies, which lies as D does.
    pub fn c<M: Memory + 'a>(mut self, c: impl Into<Option<&'a M>>) -> Self {
        (self.operands.c, self.c_in_d) = (any(c), false);
        self
    }

    /// Takes what D holds as C.
    pub fn c_in_d(mut self) -> Self {
        (self.operands.c, self.c_in_d) = (None, true);
        self
    }

    /// For each group, one value for each column of B.
    pub fn bias<M: Memory + 'a>(mut self, bias: impl Into<Option<&'a M>>) -> Self {
        self.operands.bias = any(bias);
        self
    }

    /// The [`Scales`](crate::Scales) of A and of B.
    pub fn scales<M: Memory + 'a>(mut self, scales: [Option<&'a M>; 2]) -> Self {
        self.operands.scales = scales.map(any);
        self
    }

    /// The one f32 that [scales D](crate::Problem::d_scale).
    pub fn d_scale<M: Memory + 'a>(mut self, scale: impl Into<Option<&'a M>>) -> Self {
        self.operands.steps[Step::D_SCALE] = any(scale);
        self
    }

    pub(super) fn lend(
        self,
        problem: &Routed,
        lender: Lender<'a, '_>,
    ) -> Result<(Operands<Lent<'a>>, Routing<Lent<'a>>)> {
        let (given, product, scales) = (self.operands, &problem.canonical, problem.scale_views());
        let mut operands = Operands {
            c: lender.c(product, given.c, self.c_in_d)?,
            bias: lender.optional("bias", given.bias, problem.bias_view(), "bias(true)")?,
            scales: lender.scales(given.scales, scales)?,
            ..Operands::new(
                lender.lend("A", given.a, product.a)?,
                lender.lend("B", given.b, product.b)?,
            )
        };
        for (index, step) in STEPS.iter().enumerate() {
            let view = product.steps[index].then(|| step.view(product.d));
            operands.steps[index] =
                lender.optional(step.name, given.steps[index], view, step.name)?;
        }
        let Routing { ends, indices, row_weights } = self.routing;
        let vector =
            |length: usize, is_wide: bool| View::row_major(I32, 1, length << u8::from(is_wide));
        let (rows, is_wide) = (problem.rows(), indices.is_some_and(|it| it.is_wide));
        let of_indices = problem.source_rows.map(|_| vector(rows, is_wide));
        let indices = lender.optional(
            "indices",
            indices.map(|it| it.memory),
            of_indices,
            "gathering_from",
        )?;
        let routing = Routing {
            ends: Integers {
                memory: lender.lend(
                    "offsets",
                    ends.memory,
                    vector(problem.groups, ends.is_wide),
                )?,
                is_wide: ends.is_wide,
            },
            indices: indices.map(|memory| Integers { memory, is_wide }),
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
