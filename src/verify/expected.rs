//! The results that a correct kernel may give for one element.

use crate::numeric::ElementType;

/// The true value of a result, and how far from it a correct kernel may be before it rounds to the
/// result's type.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Expected {
    pub(crate) value: f64,
    pub(crate) slack: f64,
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

    /// Whether a correct kernel may give `result`, in the type `output`.
    #[inline]
    pub fn admits(&self, result: f64, output: ElementType) -> bool {
        if self.value.is_nan() || result.is_nan() {
            return self.value.is_nan() == result.is_nan() || self.slack == f64::INFINITY;
        }
        // Rounding never reorders, so a correct result lies between the two rounded extremes.
        (output.round(self.value - self.slack)..=output.round(self.value + self.slack))
            .contains(&result)
    }
}
