//! The functions that an epilogue can end with.

use std::fmt;
use std::str::FromStr;

use crate::error::{Error, Result};
use crate::numeric::ElementType;

/// An element-wise function of the result. NaN passes through each of them.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[non_exhaustive]
pub enum Activation {
    /// `x`.
    #[default]
    None,
    /// `max(x, 0)`.
    Relu,
    /// GELU in its tanh form, as the vendors' libraries compute it.
    Gelu,
    /// `x * (1 + erf(x / sqrt(2))) / 2`, PyTorch's default GELU.
    GeluErf,
    /// `x * sigmoid(x)`.
    Silu,
    /// `tanh(x)`.
    Tanh,
    /// `1 / (1 + exp(-x))`.
    Sigmoid,
    /// `x` held between a lower and an upper limit, written `clamp:0:6`.
    Clamp(f64, f64),
    /// `|x|`.
    Abs,
    /// `x` above zero, else `slope * x`; written `leaky_relu:0.01`.
    LeakyRelu(f64),
    /// `min(x, upper)` above a threshold, else `min(0, upper)`; written `relu:THRESHOLD:UPPER`.
    BoundedRelu(f64, f64),
    /// [`Gelu`](Self::Gelu) times a factor, written `gelu:0.5`.
    ScaledGelu(f64),
    /// `outer * tanh(inner * x)`, written `tanh:INNER:OUTER`.
    ScaledTanh(f64, f64),
}

/// Those that are written without numbers, each with its name, then other spellings.
const SPELLINGS: &[(Activation, &[&str])] = &[
    (Activation::None, &["none", "identity", "linear"]),
    (Activation::Relu, &["relu"]),
    (Activation::Gelu, &["gelu", "gelu_tanh"]),
    (Activation::GeluErf, &["gelu_erf"]),
    (Activation::Silu, &["silu", "swish"]),
    (Activation::Tanh, &["tanh"]),
    (Activation::Sigmoid, &["sigmoid"]),
    (Activation::Abs, &["abs"]),
    (Activation::Clamp(0.0, 6.0), &["relu6"]),
];

/// How the others are written.
const FORMS: [&str; 5] = [
    "clamp:LOW:HIGH",
    "leaky_relu:SLOPE",
    "relu:THRESHOLD:UPPER",
    "gelu:FACTOR",
    "tanh:INNER:OUTER",
];

impl Activation {
    /// The function's value, in double precision. At an infinity it is the limit.
    pub fn apply(self, x: f64) -> f64 {
        let sigmoid = |x: f64| 1.0 / (1.0 + (-x).exp());
        match self.simplified() {
            Self::Gelu | Self::GeluErf | Self::Silu if x == f64::NEG_INFINITY => -0.0,
            Self::Relu if x < 0.0 => 0.0,
            Self::Clamp(low, _) if x < low => low,
            Self::Clamp(_, high) if x > high => high,
            Self::LeakyRelu(slope) if x <= 0.0 => slope * x,
            Self::BoundedRelu(threshold, upper) if x <= threshold => upper.min(0.0),
            Self::BoundedRelu(_, upper) if x > upper => upper,
            Self::None
            | Self::Relu
            | Self::Clamp(..)
            | Self::LeakyRelu(_)
            | Self::BoundedRelu(..) => x,
            Self::Abs => x.abs(),
            Self::ScaledGelu(factor) => factor * Self::Gelu.apply(x),
            Self::ScaledTanh(inner, outer) => outer * (inner * x).tanh(),
            Self::Gelu => {
                x * sigmoid((8.0 / std::f64::consts::PI).sqrt() * (x + 0.044715 * x.powi(3)))
            }
            Self::GeluErf => x * (libm::erfc(-x / std::f64::consts::SQRT_2) / 2.0),
            Self::Silu => x * sigmoid(x),
            Self::Tanh => x.tanh(),
            Self::Sigmoid => sigmoid(x),
        }
    }

    /// The same function without a factor of zero, which would make NaN of an infinity.
    pub(super) fn simplified(self) -> Self {
        match self {
            Self::LeakyRelu(0.0) => Self::Relu,
            Self::ScaledGelu(0.0) | Self::ScaledTanh(0.0, _) => Self::Clamp(0.0, 0.0),
            _ => self,
        }
    }

    /// Whether it takes only a few cheap instructions.
    pub(crate) fn is_piecewise_linear(self) -> bool {
        use Activation::*;
        matches!(self, None | Relu | Clamp(..) | Abs | LeakyRelu(_) | BoundedRelu(..))
    }

    /// Its name without its parameters, which is its function's in `epilogue.hpp`.
    pub(crate) fn name(self) -> &'static str {
        match self {
            Self::Clamp(..) => "clamp",
            Self::LeakyRelu(_) => "leaky_relu",
            Self::BoundedRelu(..) => "bounded_relu",
            Self::ScaledGelu(_) => "scaled_gelu",
            Self::ScaledTanh(..) => "scaled_tanh",
            _ => SPELLINGS.iter().find(|(it, _)| *it == self).map_or("none", |(_, words)| words[0]),
        }
    }

    /// Its numbers, in the order in which they are written, then zeros.
    pub(crate) fn parameters(self) -> [f64; 2] {
        match self {
            Self::LeakyRelu(only) | Self::ScaledGelu(only) => [only, 0.0],
            Self::Clamp(first, second)
            | Self::BoundedRelu(first, second)
            | Self::ScaledTanh(first, second) => [first, second],
            _ => [0.0; 2],
        }
    }

    pub(super) fn rounded_to(self, scalar: ElementType) -> Self {
        let [first, second] = self.parameters().map(|number| scalar.round(number));
        match self {
            Self::Clamp(..) => Self::Clamp(first, second),
            Self::LeakyRelu(_) => Self::LeakyRelu(first),
            Self::BoundedRelu(..) => Self::BoundedRelu(first, second),
            Self::ScaledGelu(_) => Self::ScaledGelu(first),
            Self::ScaledTanh(..) => Self::ScaledTanh(first, second),
            _ => self,
        }
    }

    pub(super) fn check(self, scalar: ElementType) -> Result<()> {
        let numbers @ [first, second] = self.parameters();
        let rule = match self {
            _ if first.is_nan() || second.is_nan() => "give numbers, not NaN".to_owned(),
            Self::Clamp(..) if first > second => "give two numbers, the lower limit first".into(),
            Self::Clamp(..) | Self::BoundedRelu(..) => return Ok(()),
            _ if numbers.iter().all(|it| scalar.has_in_range(*it)) => return Ok(()),
            _ => format!("give factors that are finite in {scalar}, and not too small for it"),
        };
        Err(Error::invalid(format!("activation {self}"), rule))
    }
}

impl fmt::Display for Activation {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Clamp(low, high) => f.pad(&format!("clamp:{low}:{high}")),
            Self::LeakyRelu(slope) => f.pad(&format!("leaky_relu:{slope}")),
            Self::BoundedRelu(threshold, upper) => f.pad(&format!("relu:{threshold}:{upper}")),
            Self::ScaledGelu(factor) => f.pad(&format!("gelu:{factor}")),
            Self::ScaledTanh(inner, outer) => f.pad(&format!("tanh:{inner}:{outer}")),
            _ => f.pad(self.name()),
        }
    }
}

impl FromStr for Activation {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        let lowered = text.to_lowercase();
        let mut parts = lowered
            .split(|it: char| it.is_whitespace() || ":,()".contains(it))
            .filter(|it| !it.is_empty());
        let word = parts.next().unwrap_or_default().replace('-', "_");
        let numbers: Option<Vec<f64>> = parts.map(|part| part.parse().ok()).collect();
        let found = match (word.as_str(), numbers.as_deref()) {
            (word, Some([])) => {
                SPELLINGS.iter().find(|(_, words)| words.contains(&word)).map(|(it, _)| *it)
            }
            ("clamp", Some(&[low, high])) => Some(Self::Clamp(low, high)),
            ("leaky_relu" | "leakyrelu", Some(&[slope])) => Some(Self::LeakyRelu(slope)),
            ("relu", Some(&[threshold, upper])) => Some(Self::BoundedRelu(threshold, upper)),
            ("gelu" | "gelu_tanh", Some(&[factor])) => Some(Self::ScaledGelu(factor)),
            ("tanh", Some(&[inner, outer])) => Some(Self::ScaledTanh(inner, outer)),
            _ => None,
        };
        let names = SPELLINGS.iter().map(|(_, words)| words[0]).chain(FORMS);
        found.ok_or_else(|| Error::unknown("activation", text, names))
    }
}
