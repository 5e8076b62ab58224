//! The float types that neither Rust nor `half` has.

use std::cmp::Ordering;
use std::fmt;
use std::ops::{Add, Div, Mul, Neg, Rem, Sub};

use num_traits::{AsPrimitive, Bounded, FromPrimitive, Num, NumCast, One, ToPrimitive, Zero};

use super::element::element;
use super::{Element, ElementType};

/// Arithmetic is done in f64, which is wide enough for the second rounding to change nothing.
macro_rules! operators {
    ($name:ident: $($trait:ident $method:ident),*) => {$(
        impl $trait for $name {
            type Output = Self;

            fn $method(self, other: Self) -> Self {
                Self::nearest(self.widen().$method(other.widen()))
            }
        }
    )*};
}

/// What every float here has, signed or not.
macro_rules! float {
    ($(#[$doc:meta])* $name:ident($bits:ty)) => {
        $(#[$doc])*
        #[derive(Clone, Copy, Default, bytemuck::Pod, bytemuck::Zeroable)]
        #[repr(transparent)]
        pub struct $name($bits);

        element!($name, $name, $bits);

        impl $name {
            /// The number with this encoding.
            pub const fn from_bits(bits: $bits) -> Self {
                Self(bits & ElementType::$name.mask() as $bits)
            }

            /// The encoding.
            pub const fn to_bits(self) -> $bits {
                self.0
            }

            /// Whether this is NaN.
            pub fn is_nan(self) -> bool {
                self.widen().is_nan()
            }
        }

        impl From<$name> for f32 {
            fn from(value: $name) -> Self {
                value.widen() as f32
            }
        }

        impl From<$name> for f64 {
            fn from(value: $name) -> Self {
                value.widen()
            }
        }

        impl PartialEq for $name {
            fn eq(&self, other: &Self) -> bool {
                self.widen() == other.widen()
            }
        }

        impl PartialOrd for $name {
            fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
                self.widen().partial_cmp(&other.widen())
            }
        }

        impl fmt::Debug for $name {
            fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
                fmt::Debug::fmt(&self.widen(), f)
            }
        }

        impl fmt::Display for $name {
            fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
                fmt::Display::fmt(&self.widen(), f)
            }
        }

        impl ToPrimitive for $name {
            fn to_i64(&self) -> Option<i64> {
                self.widen().to_i64()
            }

            fn to_u64(&self) -> Option<u64> {
                self.widen().to_u64()
            }

            fn to_f64(&self) -> Option<f64> {
                Some(self.widen())
            }
        }

        impl FromPrimitive for $name {
            fn from_i64(value: i64) -> Option<Self> {
                Some(Self::nearest(sticky(value.unsigned_abs()).copysign(value as f64)))
            }

            fn from_u64(value: u64) -> Option<Self> {
                Some(Self::nearest(sticky(value)))
            }

            fn from_f64(value: f64) -> Option<Self> {
                Some(Self::nearest(value))
            }
        }

        impl NumCast for $name {
            fn from<T: ToPrimitive>(value: T) -> Option<Self> {
                value.to_f64().map(Self::nearest)
            }
        }

        impl AsPrimitive<f32> for $name {
            fn as_(self) -> f32 {
                self.into()
            }
        }

        impl AsPrimitive<$name> for f32 {
            fn as_(self) -> $name {
                $name::nearest(self.into())
            }
        }

        impl One for $name {
            fn one() -> Self {
                Self::nearest(1.0)
            }
        }

        operators!($name: Mul mul, Div div);
    };
}

macro_rules! signed_float {
    ($(#[$doc:meta])* $name:ident($bits:ty)) => {
        float!($(#[$doc])* $name($bits));
        operators!($name: Add add, Sub sub, Rem rem);

        impl Neg for $name {
            type Output = Self;

            fn neg(self) -> Self {
                Self::nearest(-self.widen())
            }
        }

        impl Zero for $name {
            fn zero() -> Self {
                Self(0)
            }

            fn is_zero(&self) -> bool {
                self.widen() == 0.0
            }
        }

        impl Bounded for $name {
            fn min_value() -> Self {
                Self::saturating(f64::NEG_INFINITY)
            }

            fn max_value() -> Self {
                Self::saturating(f64::INFINITY)
            }
        }

        impl Num for $name {
            type FromStrRadixErr = <f64 as Num>::FromStrRadixErr;

            fn from_str_radix(text: &str, radix: u32) -> Result<Self, Self::FromStrRadixErr> {
                f64::from_str_radix(text, radix).map(Self::nearest)
            }
        }
    };
}

/// `value` as an f64 that keeps a trace of any bits it drops, so that a later rounding is the
/// only one.
fn sticky(value: u64) -> f64 {
    const DROPPED: u64 = (1 << 11) - 1;
    if value >> 53 == 0 || value & DROPPED == 0 {
        value as f64
    } else {
        (value & !DROPPED | (DROPPED + 1)) as f64
    }
}

signed_float!(
    /// An f32 with 10 bits of mantissa: its low 13 bits are zero.
    Tf32(u32)
);
signed_float!(
    /// OCP fp8: up to 448, with NaN and no infinity.
    E4M3(u8)
);
signed_float!(
    /// OCP bf8: up to 57344, with NaN and infinity.
    E5M2(u8)
);
signed_float!(
    /// gfx942's fp8: up to 240, with one NaN, one zero and no infinity.
    E4M3Fnuz(u8)
);
signed_float!(
    /// gfx942's bf8: up to 57344, with one NaN, one zero and no infinity.
    E5M2Fnuz(u8)
);
signed_float!(
    /// OCP fp6: up to 7.5, always finite.
    E2M3(u8)
);
signed_float!(
    /// OCP bf6: up to 28, always finite.
    E3M2(u8)
);
signed_float!(
    /// OCP fp4: up to 6, always finite.
    E2M1(u8)
);
float!(
    /// An MX block scale: a power of two from 2^-127 to 2^127, or NaN.
    E8M0(u8)
);

/// Conversions that keep the bits, since both crates implement the same encoding.
macro_rules! same_encoding {
    ($ours:ty, $theirs:ty) => {
        impl From<$theirs> for $ours {
            fn from(value: $theirs) -> Self {
                Self::from_bits(value.to_bits())
            }
        }

        impl From<$ours> for $theirs {
            fn from(value: $ours) -> Self {
                Self::from_bits(value.to_bits())
            }
        }
    };
}

same_encoding!(E4M3, float8::F8E4M3);
same_encoding!(E5M2, float8::F8E5M2);

/// Widening to `half`'s types, which hold every value of these exactly.
macro_rules! fits_in_half {
    ($($narrow:ty),*) => {$(
        impl From<$narrow> for half::f16 {
            fn from(value: $narrow) -> Self {
                Self::nearest(value.widen())
            }
        }

        impl From<$narrow> for half::bf16 {
            fn from(value: $narrow) -> Self {
                Self::nearest(value.widen())
            }
        }
    )*};
}

fits_in_half!(E4M3, E5M2, E4M3Fnuz, E5M2Fnuz, E2M3, E3M2, E2M1);
