//! Element types as run-time values.

use std::fmt;
use std::str::FromStr;

use super::float_format::power_of_two;
use super::{FloatFormat, Overflow};
use crate::error::Error;

/// The type of a matrix's elements.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
#[non_exhaustive]
pub enum ElementType {
    /// IEEE double precision.
    F64,
    /// IEEE single precision.
    F32,
    /// An f32 whose low 13 bits are zero. AMD calls it xf32.
    Tf32,
    /// IEEE half precision.
    F16,
    /// The upper half of an f32.
    Bf16,
    /// A signed 32-bit integer.
    I32,
    /// A signed 8-bit integer.
    I8,
    /// An unsigned 8-bit integer.
    U8,
    /// A signed 4-bit integer.
    I4,
    /// An unsigned 4-bit integer.
    U4,
    /// OCP fp8, up to 448.
    E4M3,
    /// OCP bf8, up to 57344.
    E5M2,
    /// gfx942's fp8, up to 240.
    E4M3Fnuz,
    /// gfx942's bf8, up to 57344.
    E5M2Fnuz,
    /// OCP fp6, up to 7.5.
    E2M3,
    /// OCP bf6, up to 28.
    E3M2,
    /// OCP fp4, up to 6.
    E2M1,
    /// An MX block scale: a power of two from 2^-127 to 2^127.
    E8M0,
}

use ElementType::*;

/// Each type with its name, then the other spellings that people bring.
const SPELLINGS: &[(ElementType, &[&str])] = &[
    (F64, &["f64", "fp64", "float64", "double"]),
    (F32, &["f32", "fp32", "float32", "float", "single"]),
    (Tf32, &["tf32", "xf32", "tfloat32", "xfloat32"]),
    (F16, &["f16", "fp16", "float16", "half"]),
    (Bf16, &["bf16", "bfloat16"]),
    (I32, &["i32", "int32", "s32", "int"]),
    (I8, &["i8", "int8", "s8"]),
    (U8, &["u8", "uint8"]),
    (I4, &["i4", "int4", "s4"]),
    (U4, &["u4", "uint4"]),
    (E4M3, &["e4m3", "e4m3fn", "e4m3ocp"]),
    (E5M2, &["e5m2", "e5m2ocp"]),
    (E4M3Fnuz, &["e4m3fnuz", "fp8fnuz"]),
    (E5M2Fnuz, &["e5m2fnuz", "bf8fnuz"]),
    (E2M3, &["e2m3", "e2m3fn", "fp6"]),
    (E3M2, &["e3m2", "e3m2fn", "bf6"]),
    (E2M1, &["e2m1", "e2m1fn", "fp4", "f4"]),
    (E8M0, &["e8m0", "e8m0fnu", "ue8m0"]),
];

const TF32_UNUSED_BITS: u32 = 13;
const E8M0_BIAS: i32 = 127;
const E8M0_NAN: u64 = 255;

impl ElementType {
    /// Every type.
    pub fn all() -> impl Iterator<Item = Self> + Clone {
        SPELLINGS.iter().map(|(element, _)| *element)
    }

    /// The name used on the command line.
    pub const fn name(self) -> &'static str {
        SPELLINGS[self as usize].1[0]
    }

    /// The bits that one element takes in memory. Types under 8 bits are packed, low bits first.
    pub const fn bits(self) -> usize {
        match self {
            F64 => 64,
            F32 | Tf32 | I32 => 32,
            F16 | Bf16 => 16,
            I8 | U8 | E4M3 | E5M2 | E4M3Fnuz | E5M2Fnuz | E8M0 => 8,
            E2M3 | E3M2 => 6,
            I4 | U4 | E2M1 => 4,
        }
    }

    /// Whether this is an integer type.
    pub const fn is_integer(self) -> bool {
        matches!(self, I32 | I8 | U8 | I4 | U4)
    }

    /// The type in which products of this type are usually summed.
    pub const fn accumulator(self) -> Self {
        match self {
            F64 => F64,
            _ if self.is_integer() => I32,
            _ => F32,
        }
    }

    /// The type's name in C++.
    pub(crate) fn cpp_name(self) -> String {
        match self {
            F64 => "double".to_owned(),
            F32 => "float".to_owned(),
            I32 => "int".to_owned(),
            I8 => "signed char".to_owned(),
            U8 => "unsigned char".to_owned(),
            _ => format!("wavemma::{self}"),
        }
    }

    /// The bytes that `count` packed elements take.
    pub(crate) const fn bytes(self, count: usize) -> u128 {
        (count as u128 * self.bits() as u128).div_ceil(8)
    }

    #[inline]
    const fn format(self) -> Option<FloatFormat> {
        Some(match self {
            Tf32 => FloatFormat::TF32,
            F16 => FloatFormat::F16,
            Bf16 => FloatFormat::BF16,
            E4M3 => FloatFormat::E4M3,
            E5M2 => FloatFormat::E5M2,
            E4M3Fnuz => FloatFormat::E4M3_FNUZ,
            E5M2Fnuz => FloatFormat::E5M2_FNUZ,
            E2M3 => FloatFormat::E2M3,
            E3M2 => FloatFormat::E3M2,
            E2M1 => FloatFormat::E2M1,
            _ => return None,
        })
    }

    /// The gap between 1 and the next number; zero for integers, whose sums are exact.
    pub(crate) fn epsilon(self) -> f64 {
        match (self, self.format()) {
            (_, Some(format)) => power_of_two(-(format.mantissa_bits() as i32)),
            (F64, _) => f64::EPSILON,
            (F32, _) => f32::EPSILON.into(),
            _ => 0.0,
        }
    }

    /// The number that the low [`bits`](Self::bits) of `code` stand for.
    #[inline]
    pub fn decode(self, code: u64) -> f64 {
        match (self, self.format()) {
            (Tf32, Some(format)) => format.decode(code as u32 >> TF32_UNUSED_BITS),
            (_, Some(format)) => format.decode(code as u32),
            (F64, _) => f64::from_bits(code),
            (F32, _) => f32::from_bits(code as u32).into(),
            (E8M0, _) if code & 0xFF == E8M0_NAN => f64::NAN,
            (E8M0, _) => power_of_two(i32::from(code as u8) - E8M0_BIAS),
            (U8 | U4, _) => (code & self.mask()) as f64,
            _ => ((code << (64 - self.bits())) as i64 >> (64 - self.bits())) as f64,
        }
    }

    /// The code nearest to `value`, ties to even.
    ///
    /// A float that overflows becomes infinity, or NaN in a format without one, or the largest
    /// number in a format with neither. Integers always saturate, and take NaN as zero.
    #[inline]
    pub fn encode(self, value: f64) -> u64 {
        self.encode_with(value, Overflow::Special)
    }

    /// As [`encode`](Self::encode), but overflow and infinity give the largest finite number.
    #[inline]
    pub fn encode_saturating(self, value: f64) -> u64 {
        self.encode_with(value, Overflow::Saturate)
    }

    #[inline]
    fn encode_with(self, value: f64, overflow: Overflow) -> u64 {
        let within = |limit: f64| match overflow {
            Overflow::Saturate => value.clamp(-limit, limit),
            Overflow::Special => value,
        };
        match (self, self.format()) {
            (Tf32, Some(format)) => (format.encode(value, overflow) << TF32_UNUSED_BITS).into(),
            (_, Some(format)) => format.encode(value, overflow).into(),
            (F64, _) => within(f64::MAX).to_bits(),
            (F32, _) => (within(f32::MAX.into()) as f32).to_bits().into(),
            (E8M0, _) => encode_scale(within(power_of_two(E8M0_BIAS))),
            _ => {
                let lowest = if matches!(self, U8 | U4) { 0 } else { -1 << (self.bits() - 1) };
                let highest = lowest + self.mask() as i64;
                (value.round_ties_even() as i64).clamp(lowest, highest) as u64 & self.mask()
            }
        }
    }

    /// Whether `value` is finite in this type, and zero only if it is zero.
    pub(crate) fn has_in_range(self, value: f64) -> bool {
        let held = self.round(value);
        held.is_finite() && (held == 0.0) == (value == 0.0)
    }

    /// `value` as this type holds it.
    #[inline]
    pub(crate) fn round(self, value: f64) -> f64 {
        self.decode(self.encode(value))
    }

    #[inline]
    pub(crate) const fn mask(self) -> u64 {
        u64::MAX >> (64 - self.bits())
    }
}

/// The nearest power of two. With no mantissa to be even, ties go up.
fn encode_scale(value: f64) -> u64 {
    if value.is_nan() || value < 0.0 {
        return E8M0_NAN;
    }
    let exponent = ((value.abs().to_bits() + (1 << 51)) >> 52) as i32 - 1023;
    (exponent + E8M0_BIAS).clamp(0, E8M0_NAN as i32) as u64
}

impl fmt::Display for ElementType {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.name())
    }
}

impl serde::Serialize for ElementType {
    fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_str(self.name())
    }
}

/// Takes any letter case and the usual spellings, such as `fp16`, `half` or `float8_e4m3fn`.
/// `fp8` and `bf8` depend on the target: see [`Fp8Encoding`](crate::Fp8Encoding).
impl FromStr for ElementType {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self, Error> {
        let word = text.trim().to_lowercase().replace(['_', '-'], "");
        let without_width = ["float8", "float6", "float4", "fp8", "f8"]
            .iter()
            .find_map(|width| word.strip_prefix(width).filter(|rest| rest.starts_with('e')));
        let word = without_width.unwrap_or(&word);
        SPELLINGS
            .iter()
            .find_map(|(element, spellings)| spellings.contains(&word).then_some(*element))
            .ok_or_else(|| Error::unknown("type", text, Self::all().map(Self::name)))
    }
}
