//! The two encodings of 8-bit floats.

use std::fmt;

use crate::error::Result;
use crate::numeric::ElementType;

/// One of the two incompatible pairs of 8-bit float encodings.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, serde::Serialize)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum Fp8Encoding {
    /// The Open Compute Project's `e4m3` and `e5m2`.
    Ocp,
    /// gfx942's `e4m3fnuz` and `e5m2fnuz`.
    Fnuz,
}

impl Fp8Encoding {
    /// The types that `fp8` and `bf8` mean in this encoding.
    pub const fn types(self) -> [ElementType; 2] {
        match self {
            Self::Ocp => [ElementType::E4M3, ElementType::E5M2],
            Self::Fnuz => [ElementType::E4M3Fnuz, ElementType::E5M2Fnuz],
        }
    }

    /// Parses a type's name, taking `fp8` and `bf8` in this encoding.
    pub fn element_type(self, name: &str) -> Result<ElementType> {
        match name.trim().to_lowercase().as_str() {
            "fp8" | "f8" | "float8" => Ok(self.types()[0]),
            "bf8" | "bfloat8" => Ok(self.types()[1]),
            _ => name.parse(),
        }
    }
}

impl fmt::Display for Fp8Encoding {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            Self::Ocp => "OCP",
            Self::Fnuz => "FNUZ",
        })
    }
}
