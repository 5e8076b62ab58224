//! What a quantised product may round its activations to.

use std::fmt;
use std::str::FromStr;

use crate::error::{Error, Result};
use crate::numeric::ElementType;

/// The exponent of the least MX scale. With it, the least element is still a normal f32.
pub(crate) const LEAST_MX_EXPONENT: i32 = -117;
/// The same for the scale of a row of NVFP4.
pub(crate) const LEAST_NVFP4_EXPONENT: i32 = -110;
/// The largest e2m1, times the largest e4m3.
pub(crate) const LARGEST_NVFP4: f32 = 6.0 * 448.0;

/// A type that each row of A is rounded to within the product, which is then faster for many rows, and less exact.
/// A row that has an infinity becomes NaN. It parses from `int8`, `mxfp8`, `mxfp4` or `nvfp4`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Dynamic {
    /// Integers from -127 to 127, with a scale that takes the row's largest magnitude to 127. For integer weights.
    Int8,
    /// e4m3, with the least power of two that covers each 32 as their scale. For MXFP4 weights.
    Mxfp8,
    /// The same in e2m1.
    Mxfp4,
    /// e2m1, with the least normal e4m3 that covers each 16 as their scale, and the least power of two that allows
    /// that as the row's. For NVFP4 weights.
    Nvfp4,
}

impl Dynamic {
    const NAMES: [(&str, Self); 4] = [
        ("int8", Self::Int8),
        ("mxfp8", Self::Mxfp8),
        ("mxfp4", Self::Mxfp4),
        ("nvfp4", Self::Nvfp4),
    ];

    /// The type of its elements, if those are floats in blocks.
    pub(crate) const fn float(self) -> Option<ElementType> {
        match self {
            Self::Int8 => None,
            Self::Mxfp8 => Some(ElementType::E4M3),
            Self::Mxfp4 | Self::Nvfp4 => Some(ElementType::E2M1),
        }
    }

    /// The floats along K that share a scale.
    pub(crate) const fn block_depth(self) -> usize {
        if matches!(self, Self::Nvfp4) { 16 } else { 32 }
    }
}

impl FromStr for Dynamic {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        let found = Self::NAMES.iter().find(|(name, _)| name.eq_ignore_ascii_case(text.trim()));
        found
            .map(|it| it.1)
            .ok_or_else(|| Error::unknown("dynamic type", text, Self::NAMES.map(|it| it.0)))
    }
}

impl fmt::Display for Dynamic {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(Self::NAMES[*self as usize].0)
    }
}
