//! Checking a result against the product with the decoded weights; and seeded inputs to check it on.

use super::dynamic::{LEAST_MX_EXPONENT, MX_BLOCK};
use super::{Dynamic, Inputs, Packed, Plan, Weights};
use crate::error::{Error, Result};
use crate::matrix::random::Data;
use crate::numeric::ElementType::{self, F32};
use crate::ops::gemm::inputs::fitted;
use crate::ops::gemm::problem::View;
use crate::ops::grouped;
use crate::runtime::{Buffer, Memory, Slice};

/// The least power of two at which no magnitude of `values` passes the largest `element`.
fn mx_scale(values: &[f32], element: ElementType) -> f64 {
    let largest = element.decode(element.encode_saturating(f64::MAX));
    let covers = |scale: &f64| values.iter().all(|it| f64::from(it.abs()) <= largest * scale);
    let wanted = values.iter().fold(0.0, |most, it| f64::from(it.abs()).max(most)) / largest;
    let near = libm::ilogb(wanted).clamp(LEAST_MX_EXPONENT, 127);
    [near, near + 1].map(|it| 2f64.powi(it)).into_iter().find(covers).unwrap_or(f64::NAN)
}

/// What `dynamic` makes of each row of `a`, as f32 that lie as `view` says.
fn rounded_rows(a: Slice<'_>, view: View, dynamic: Dynamic) -> Result<Buffer> {
    let (bytes, mut rounded) = (a.bytes(0..a.size_bytes())?, vec![0.0; view.span() as usize]);
    for row in 0..view.rows {
        let own = &mut rounded[view.offset(0, row, 0)..][..view.cols];
        own.iter_mut().zip(0..).for_each(|(to, col)| *to = view.value(&bytes, 0, row, col) as f32);
        if !own.iter().all(|it| it.is_finite()) {
            own.fill(f32::NAN);
        } else if let Some(element) = dynamic.float() {
            for block in own.chunks_mut(MX_BLOCK) {
                let scale = mx_scale(block, element);
                block
                    .iter_mut()
                    .for_each(|it| *it = (element.round(f64::from(*it) / scale) * scale) as f32);
            }
        } else {
            let largest = own.iter().fold(0.0, |largest, it| it.abs().max(largest));
            let scale = (largest / 127.0).max(f32::MIN_POSITIVE);
            own.iter_mut().for_each(|it| *it = (*it * scale.recip()).round_ties_even() * scale);
        }
    }
    a.device().upload(&rounded)
}

impl Plan {
    /// Checks every element of `d` against the product with the decoded `weights`, in double precision, within the
    /// bound that rounding allows. It takes no plan with indices, gating or row weights.
    pub fn verify(&self, inputs: Inputs<'_>, weights: &Weights, d: &impl Memory) -> Result<()> {
        let d = d.lend(self.runner.borrower("D", None))?;
        self.check(inputs, weights, &[(&self.kernel_name(), d.slice)], false)
    }

    /// Runs such a plan on seeded `data` and weights of its own, and checks every element. On
    /// [`Data::SmallIntegers`] the sums must be exact.
    pub fn self_test(&self, data: Data) -> Result<()> {
        let (trial, mut d) = (Trial::new(self, data)?, self.output_buffer()?);
        self.run(&self.device().stream()?, trial.inputs(), &mut d)?;
        trial.check(self, &[(&self.kernel_name(), &d)])
    }

    fn check(
        &self,
        inputs: Inputs<'_>,
        weights: &Weights,
        results: &[(&str, Slice<'_>)],
        small_integers: bool,
    ) -> Result<()> {
        self.check_takes(weights.storage())?;
        let (mut routed, mut inputs) = (self.runner.problem.routed, inputs.as_grouped());
        if routed.canonical.fuses_expression {
            return Err(Error::invalid(
                "epilogue",
                "the reference cannot compute your C++; verify a plan without it",
            ));
        }
        let (decoded, rounded) =
            (self.device().upload_matrix(&weights.decode()?)?, self.rounded_a(inputs)?);
        (inputs.operands.b, routed.canonical.b.element) = (&decoded, F32);
        routed.stored_b = routed.canonical.b;
        if let Some(rounded) = &rounded {
            (inputs.operands.a, routed.canonical.a.element) = (rounded, F32);
        }
        routed.check(self.device(), inputs, results, small_integers)
    }

    fn rounded_a(&self, inputs: grouped::Inputs<'_>) -> Result<Option<Buffer>> {
        let (view, a) = (
            self.runner.problem.routed.canonical.a,
            inputs.operands.a.lend(self.runner.borrower("A", None))?,
        );
        self.problem()
            .dynamic
            .map(|dynamic| rounded_rows(fitted("A", a.slice, view)?, view, dynamic))
            .transpose()
    }
}

pub(crate) struct Trial {
    /// Its B is empty.
    pub others: grouped::Trial,
    pub weights: Weights,
    packed: Packed,
}

impl Trial {
    pub(crate) fn new(plan: &Plan, data: Data) -> Result<Self> {
        let (device, problem) = (plan.device(), &plan.runner.problem);
        let mut others = grouped::Trial::new(device, &problem.routed, data)?;
        // A row whose largest is 127 has a scale of 1, and so stays as it is.
        if problem.is_int8() && data == Data::SmallIntegers {
            let (view, a) = (problem.routed.canonical.a, &mut others.operands.a);
            let mut bytes = a.whole().bytes(0..a.size_bytes())?.into_owned();
            for row in 0..view.rows {
                crate::numeric::packing::set_value(
                    &mut bytes,
                    view.element,
                    view.offset(0, row, row % view.cols),
                    127.0,
                );
            }
            a.write_bytes(0, &bytes)?;
        }
        let weights = Weights::random(problem.storage, data)?;
        Ok(Self { others, packed: weights.pack(device)?, weights })
    }

    pub(crate) fn inputs(&self) -> Inputs<'_> {
        Inputs::beside(self.others.inputs(), &self.packed)
    }

    /// Checks each named result of the plan's problem on these inputs.
    pub(crate) fn check(&self, plan: &Plan, results: &[(&str, &Buffer)]) -> Result<()> {
        /// Sums wander by about 600 sqrt(K), so this keeps them far under 2^24.
        const DEEPEST_EXACT: usize = 1 << 20;
        let small_integers =
            self.others.data == Data::SmallIntegers && self.weights.storage().depth < DEEPEST_EXACT;
        let results = Vec::from_iter(results.iter().map(|(name, result)| (*name, result.whole())));
        plan.check(self.inputs(), &self.weights, &results, small_integers)
    }
}
