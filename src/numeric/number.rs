//! The types that files and kernels' parameters have, which are more than a matrix can have.

use std::fmt;
use std::str::FromStr;

use super::{ElementType, packing};
use crate::error::{Error, Result};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Number {
    Element(ElementType),
    /// One that is no element type.
    Integer {
        bits: usize,
        signed: bool,
    },
    Bool,
    /// C's `long double` in 16 bytes: x87's 80 bits on x86, and IEEE's 128 elsewhere.
    LongDouble,
}

impl Number {
    pub(crate) fn integer(bits: usize, signed: bool) -> Self {
        match (bits, signed) {
            (8, true) => Self::Element(ElementType::I8),
            (8, false) => Self::Element(ElementType::U8),
            (32, true) => Self::Element(ElementType::I32),
            _ => Self::Integer { bits, signed },
        }
    }

    pub(crate) fn bits(self) -> usize {
        match self {
            Self::Element(element) => element.bits(),
            Self::Integer { bits, .. } => bits,
            Self::Bool => 8,
            Self::LongDouble => 128,
        }
    }

    /// Whether it has negative values, if it is an integer or a boolean.
    pub(crate) fn is_signed(self) -> Option<bool> {
        match self {
            Self::Element(element) if element.is_integer() => Some(element.round(-1.0) < 0.0),
            Self::Integer { signed, .. } => Some(signed),
            Self::Bool => Some(false),
            _ => None,
        }
    }

    /// The type of a matrix that holds such numbers.
    pub(crate) fn element_type(self) -> ElementType {
        match self {
            Self::Element(element) => element,
            Self::Bool => ElementType::U8,
            _ => ElementType::F64,
        }
    }

    /// Whether code that takes the `bytes` of such numbers for `other` gets what was meant: the same
    /// values, or the codes of a narrow type, which one side holds as integers for want of the type.
    pub(crate) fn suits<B: AsRef<[u8]>>(
        self,
        other: Self,
        bytes: impl FnOnce() -> Result<B>,
    ) -> Result<bool> {
        use ElementType::{F16, F32, Tf32};
        let size = self.bits().div_ceil(8);
        let is_narrow =
            |number: Self| number.bits() < 8 || number.bits() <= 16 && number.is_signed().is_none();
        Ok(match (self, other, self.is_signed(), other.is_signed()) {
            (Self::Element(F32 | Tf32), Self::Element(F32 | Tf32), ..) => true,
            _ if self == other || size != other.bits().div_ceil(8) => self == other,
            (.., Some(false), _) if is_narrow(other) => other != Self::Element(F16),
            (.., Some(_)) if is_narrow(self) => other != Self::Bool,
            (_, Self::Bool, Some(_), _) => bytes()?.as_ref().iter().all(|byte| *byte <= 1),
            (.., Some(one), Some(two)) if self.bits() == other.bits() => {
                one == two || bytes()?.as_ref().chunks(size).all(|it| it[size - 1] < 0x80)
            }
            _ => false,
        })
    }

    /// The double nearest to element `index`; `None` if that is past a double's range.
    #[inline]
    pub(crate) fn value(self, bytes: &[u8], index: usize) -> Option<f64> {
        let code = || packing::read(bytes, self.bits(), index);
        Some(match self {
            Self::Element(element) => element.decode(code()),
            Self::Integer { bits, signed: true } => {
                ((code() << (64 - bits)) as i64 >> (64 - bits)) as f64
            }
            Self::Integer { .. } => code() as f64,
            Self::Bool => f64::from(code() != 0),
            Self::LongDouble => {
                return long_double(bytemuck::pod_read_unaligned(&bytes[16 * index..][..16]));
            }
        })
    }
}

fn long_double(code: u128) -> Option<f64> {
    const BIAS: i32 = 16383;
    // x87 stores the leading one of its significand.
    let (fraction_bits, stored_bits) =
        if cfg!(target_arch = "x86_64") { (63, 64) } else { (112, 112) };
    let (fraction, top) = (code & ((1 << fraction_bits) - 1), (code >> stored_bits) as u16);
    let magnitude = match (i32::from(top & 0x7FFF), fraction) {
        (0, 0) => 0.0,
        (0x7FFF, 0) => f64::INFINITY,
        (0x7FFF, _) => f64::NAN,
        (exponent, _) => {
            let value = libm::scalbn(
                (fraction | 1 << fraction_bits) as f64,
                exponent - BIAS - fraction_bits,
            );
            Some(value).filter(|it| it.is_finite() && *it != 0.0)?
        }
    };
    Some(if top >> 15 == 1 { -magnitude } else { magnitude })
}

impl fmt::Display for Number {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match *self {
            Self::Element(element) => element.fmt(f),
            Self::Integer { bits, signed } => write!(f, "{}{bits}", if signed { 'i' } else { 'u' }),
            Self::Bool => f.write_str("bool"),
            Self::LongDouble => f.write_str("long double"),
        }
    }
}

impl FromStr for Number {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        let integers = [16, 32, 64]
            .into_iter()
            .flat_map(|bits| [true, false].map(|it| Self::integer(bits, it)));
        let other = integers
            .chain([Self::Bool])
            .find(|it| it.to_string().eq_ignore_ascii_case(text.trim()));
        other.map_or_else(|| text.parse().map(Self::Element), Ok)
    }
}
