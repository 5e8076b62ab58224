//! The functions that an epilogue can end with.

use std::fmt;
use std::str::FromStr;

use crate::error::Error;

/// An element-wise function of the result. NaN passes through each of them.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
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
}

/// Each with its name, which is also its function's in `problem.hpp`, then other spellings.
const SPELLINGS: &[(Activation, &[&str])] = &[
    (Activation::None, &["none", "identity", "linear"]),
    (Activation::Relu, &["relu"]),
    (Activation::Gelu, &["gelu", "gelu_tanh"]),
    (Activation::GeluErf, &["gelu_erf"]),
    (Activation::Silu, &["silu", "swish"]),
    (Activation::Tanh, &["tanh"]),
    (Activation::Sigmoid, &["sigmoid"]),
];

impl Activation {
    /// The function's value, in double precision.
    pub fn apply(self, x: f64) -> f64 {
        let sigmoid = |x: f64| 1.0 / (1.0 + (-x).exp());
        match self {
            Self::Relu if x < 0.0 => 0.0,
            Self::None | Self::Relu => x,
            Self::Gelu => {
                x * (1.0
                    + ((2.0 / std::f64::consts::PI).sqrt() * (x + 0.044715 * x.powi(3))).tanh())
                    / 2.0
            }
            Self::GeluErf => x * (1.0 + libm::erf(x / std::f64::consts::SQRT_2)) / 2.0,
            Self::Silu => x * sigmoid(x),
            Self::Tanh => x.tanh(),
            Self::Sigmoid => sigmoid(x),
        }
    }

    /// Whether computing it rounds nothing.
    pub(crate) fn is_exact(self) -> bool {
        matches!(self, Self::None | Self::Relu)
    }
}

impl fmt::Display for Activation {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(SPELLINGS[*self as usize].1[0])
    }
}

impl FromStr for Activation {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self, Error> {
        let word = text.trim().to_lowercase().replace('-', "_");
        let found = SPELLINGS.iter().find(|(_, spellings)| spellings.contains(&word.as_str()));
        let names = SPELLINGS.iter().map(|(_, spellings)| spellings[0]);
        found
            .map(|(activation, _)| *activation)
            .ok_or_else(|| Error::unknown("activation", text, names))
    }
}
