//! The results that a correct kernel may give for one element.

use super::Verifier;
use super::reference::Total;
use crate::numeric::ElementType;
use crate::problem::{Activation, Canonical};

/// The true value of a result, and how far from it a correct kernel may be before it rounds to the
/// result's type.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Expected {
    pub(super) value: f64,
    pub(super) slack: f64,
}

/// A value that must come out exactly.
impl From<f64> for Expected {
    fn from(value: f64) -> Self {
        Self { value, slack: 0.0 }
    }
}

impl Expected {
    /// A value with a bound that you have derived.
    pub fn within(value: f64, slack: f64) -> Self {
        Self { value, slack }
    }

    /// The true value.
    pub fn value(&self) -> f64 {
        self.value
    }

    /// The result of `function` in f32. It is monotonic on each side of the true value, and exact where
    /// its argument is.
    pub fn then(self, function: impl Fn(f64) -> f64) -> Self {
        let value = function(self.value);
        let distance = |sign: f64| (function(self.value + sign * self.slack) - value).abs();
        let slack = distance(-1.0).max(distance(1.0));
        let rounding =
            if self.slack > 0.0 { ElementType::F32.epsilon() * (value.abs() + slack) } else { 0.0 };
        Self { value, slack: slack + rounding }
    }

    /// An element of a GEMM. With `small_integers`, the data is such that no partial sum needs
    /// rounding. `scale` is the element's [`whole_scale`](super::reference::whole_scale).
    pub(super) fn of_gemm(
        verifier: &Verifier,
        problem: &Canonical,
        total: Total,
        [scale, c, bias]: [f64; 3],
        small_integers: bool,
    ) -> Self {
        let scalings = |along_k| {
            problem.scales.iter().flatten().filter(|it| it.along_k() == along_k).count() as f64
        };
        let (accumulator, terms) = (problem.sum_type(), problem.a.cols as f64 + scalings(true));
        let Self { value: sum, mut slack } = match accumulator {
            _ if problem.alpha == 0.0 => Self::from(0.0),
            ElementType::I32 if problem.needs_wide_total() => total.sum.into(),
            _ => verifier.sum(total, terms, accumulator, small_integers),
        };
        if !problem.has_epilogue() {
            return Self { value: sum, slack };
        }
        let (scale, exact_sums) =
            (if problem.alpha == 0.0 { 1.0 } else { scale }, small_integers && slack == 0.0);
        let parts = [problem.alpha * scale * sum, problem.beta * c, bias];
        let (x, size) =
            (parts.iter().sum::<f64>(), parts.iter().map(|part| part.abs()).sum::<f64>());
        let epsilon = problem.scalar.epsilon();
        let whole =
            exact_sums && size * epsilon < 1.0 && parts.iter().all(|part| part.fract() == 0.0);
        slack = (problem.alpha * scale).abs() * slack
            + if whole { 0.0 } else { (3.0 + scalings(false)) * epsilon * size };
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

    /// The same after a gate and a residual, each of which rounds once.
    pub(super) fn combined(self, problem: &Canonical, [gate, residual]: [Option<f64>; 2]) -> Self {
        let mut result = self;
        for (factor, term) in
            gate.map(|gate| (gate, 0.0)).into_iter().chain(residual.map(|term| (1.0, term)))
        {
            let (value, slack) = (result.value * factor + term, result.slack * factor.abs());
            let is_exact =
                slack == 0.0 && problem.scalar.round(value) == value && value.fract() == 0.0;
            let rounding =
                if is_exact { 0.0 } else { problem.scalar.epsilon() * (value.abs() + slack) };
            // The activation's result was rounded too.
            let before =
                if is_exact { 0.0 } else { problem.scalar.epsilon() * (value - term).abs() };
            result = Self {
                value,
                slack: if value.is_finite() { slack + rounding + before } else { 0.0 },
            };
        }
        result
    }

    /// Whether a correct kernel may give `result`, in the type `output`.
    pub fn admits(&self, result: f64, output: ElementType) -> bool {
        if self.value.is_nan() || result.is_nan() {
            return self.value.is_nan() == result.is_nan() || self.slack == f64::INFINITY;
        }
        // Rounding never reorders, so a correct result lies between the two rounded extremes.
        (output.round(self.value - self.slack)..=output.round(self.value + self.slack))
            .contains(&result)
    }
}
