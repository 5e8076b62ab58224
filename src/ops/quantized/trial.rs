//! Checking a result against the product with the decoded weights; and seeded inputs to check it on.

use super::dynamic::{LARGEST_NVFP4, LEAST_MX_EXPONENT, LEAST_NVFP4_EXPONENT};
use super::{Dynamic, Inputs, Packed, Plan, Weights};
use crate::error::{Error, Result};
use crate::matrix::random::Data;
use crate::numeric::ElementType::{self, F32};
use crate::ops::gemm::inputs::fitted;
use crate::ops::gemm::problem::View;
use crate::ops::grouped;
use crate::runtime::{Buffer, Memory, Slice};

/// The first of the rising `scales` at which no magnitude of `values` passes `limit`.
fn least_covering(values: &[f32], limit: f64, mut scales: impl Iterator<Item = f64>) -> f64 {
    let most = values.iter().fold(0.0, |most, it| f64::from(it.abs()).max(most));
    scales.find(|scale| most <= limit * scale).unwrap_or(f64::NAN)
}

fn powers_from(exponent: i32) -> impl Iterator<Item = f64> {
    std::iter::successors(Some(2f64.powi(exponent)), |it| Some(2.0 * it))
}

/// Rounds each block of a finite `row` to `element`s times its scale.
fn round_blocks(row: &mut [f32], dynamic: Dynamic, element: ElementType) {
    const NORMAL_E4M3: std::ops::RangeInclusive<u64> = 0x08..=0x7E;
    let largest = element.decode(element.encode_saturating(f64::MAX));
    let of_row = least_covering(row, LARGEST_NVFP4.into(), powers_from(LEAST_NVFP4_EXPONENT));
    let of_nvfp4 = Vec::from_iter(NORMAL_E4M3.map(|code| of_row * ElementType::E4M3.decode(code)));
    for block in row.chunks_mut(dynamic.block_depth()) {
        let scale = match dynamic {
            Dynamic::Nvfp4 => least_covering(block, largest, of_nvfp4.iter().copied()),
            _ => least_covering(block, largest, powers_from(LEAST_MX_EXPONENT)),
        };
        block
            .iter_mut()
            .for_each(|it| *it = (element.round(f64::from(*it) / scale) * scale) as f32);
    }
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
            round_blocks(own, dynamic, element);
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
