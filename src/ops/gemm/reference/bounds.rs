//! How far a correct epilogue may take an element from its true value.

use crate::numeric::ElementType;
use crate::ops::gemm::problem::{Activation, Canonical, Operation};
use crate::verify::{Expected, Total, Verifier};

/// What is the same for every element of a GEMM.
pub(super) struct Bounds<'a> {
    verifier: &'a Verifier,
    problem: &'a Canonical,
    /// The data is such that no partial sum needs rounding.
    pub small_integers: bool,
    accumulator: ElementType,
    terms: f64,
    needs_wide_total: bool,
    has_epilogue: bool,
}

fn scalings(problem: &Canonical, along_k: bool) -> f64 {
    problem.scales.iter().flatten().filter(|it| it.along_k() == along_k).count() as f64
}

impl<'a> Bounds<'a> {
    pub(super) fn new(
        verifier: &'a Verifier,
        problem: &'a Canonical,
        small_integers: bool,
    ) -> Self {
        Self {
            verifier,
            problem,
            small_integers,
            accumulator: problem.accumulator_type(),
            terms: problem.a.cols as f64 + scalings(problem, true),
            needs_wide_total: problem.needs_wide_total(),
            has_epilogue: problem.has_epilogue(),
        }
    }

    /// `others` gives the product of the element's scales that hold for all of K, its C, and its bias.
    #[inline]
    pub(super) fn expected(&self, total: Total, others: impl FnOnce() -> [f64; 3]) -> Expected {
        let sum = match self.accumulator {
            _ if self.problem.alpha == 0.0 => Expected::from(0.0),
            _ if self.needs_wide_total => total.sum.into(),
            accumulator => self.verifier.sum(total, self.terms, accumulator, self.small_integers),
        };
        if self.has_epilogue {
            sum.scaled(self.problem, others(), self.small_integers)
        } else {
            sum
        }
    }
}

impl Expected {
    /// The same after alpha, beta, the bias and the activation.
    fn scaled(self, problem: &Canonical, [scale, c, bias]: [f64; 3], small_integers: bool) -> Self {
        let Self { value: sum, mut slack } = self;
        let (scale, exact_sums) =
            (if problem.alpha == 0.0 { 1.0 } else { scale }, small_integers && slack == 0.0);
        let parts = [problem.alpha * scale * sum, problem.beta * c, bias];
        let (x, size) =
            (parts.iter().sum::<f64>(), parts.iter().map(|part| part.abs()).sum::<f64>());
        let epsilon = problem.scalar.epsilon();
        let whole =
            exact_sums && size * epsilon < 1.0 && parts.iter().all(|part| part.fract() == 0.0);
        slack = (problem.alpha * scale).abs() * slack
            + if whole { 0.0 } else { (3.0 + scalings(problem, false)) * epsilon * size };
        let after = Self { value: x, slack }.activated(problem.activation, epsilon);
        if x.is_finite() { after } else { Self { slack: 0.0, ..after } }
    }

    /// The same after `activation`, computed with roundings of `epsilon`.
    fn activated(self, activation: Activation, epsilon: f64) -> Self {
        /// The steepest that any curve is: GELU's slope peaks at 1.13.
        const STEEPEST: f64 = 1.13;
        /// Roundings that a curve's own arithmetic may amount to.
        const ROUNDINGS: f64 = 16.0;
        const FLUSHED: f64 = f32::MIN_POSITIVE as f64;
        let (Self { value: x, slack }, value) = (self, activation.apply(self.value));
        let of_curve = |inner: f64, outer: f64| {
            let rounding = ROUNDINGS * epsilon * (inner * x).abs().min(8.0);
            outer.abs() * (STEEPEST * inner.abs() * slack + rounding)
                + ROUNDINGS * epsilon * value.abs()
                + outer.abs().max(1.0) * FLUSHED
        };
        let slack = match activation {
            // So near its step, a result may fall on either side.
            Activation::BoundedRelu(threshold, upper) if (x - threshold).abs() < slack => {
                slack + (threshold.min(upper) - upper.min(0.0)).abs()
            }
            Activation::LeakyRelu(slope) if x < slack => {
                let carried = slope.abs().max(1.0) * slack;
                carried + epsilon * (value.abs() + carried) + FLUSHED
            }
            _ if activation.is_piecewise_linear() => slack,
            Activation::ScaledGelu(factor) => of_curve(1.0, factor),
            Activation::ScaledTanh(inner, outer) => of_curve(inner, outer),
            _ => of_curve(1.0, 1.0),
        };
        Self { value, slack }
    }

    /// The same after a step with this `input`, in the type `scalar`.
    pub(super) fn after(self, operation: Operation, input: f64, scalar: ElementType) -> Self {
        let (factor, term) =
            if operation == Operation::Multiply { (input, 0.0) } else { (1.0, input) };
        let (value, slack) = (self.value * factor + term, self.slack * factor.abs());
        let is_exact = slack == 0.0 && scalar.round(value) == value && value.fract() == 0.0;
        // What it starts from was rounded too.
        let size = if is_exact { 0.0 } else { value.abs() + slack + (value - term).abs() };
        Self { value, slack: if value.is_finite() { slack + scalar.epsilon() * size } else { 0.0 } }
    }

    /// The same held to the range of `output`. An integer takes NaN as zero.
    pub(super) fn saturated(self, output: ElementType) -> Self {
        let limit = |value: f64| output.decode(output.encode_saturating(value));
        let [low, high] = [-self.slack, self.slack].map(|it| limit(self.value + it));
        Self { value: (low + high) / 2.0, slack: (high - low) / 2.0 }
    }
}
