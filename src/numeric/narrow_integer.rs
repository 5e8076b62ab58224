//! Four-bit integers. They are storage: do arithmetic on a wider type.

use std::cmp::Ordering;
use std::fmt;

use num_traits::{Bounded, FromPrimitive, NumCast, ToPrimitive};

use super::element::element;
use super::{Element, ElementType};

macro_rules! nibble {
    ($(#[$doc:meta])* $name:ident($wide:ty)) => {
        $(#[$doc])*
        #[derive(Clone, Copy, Default, bytemuck::Pod, bytemuck::Zeroable)]
        #[repr(transparent)]
        pub struct $name(u8);

        element!($name, $name, u8);

        impl From<$name> for $wide {
            fn from(value: $name) -> Self {
                value.widen() as $wide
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
                fmt::Debug::fmt(&(self.widen() as $wide), f)
            }
        }

        impl Bounded for $name {
            fn min_value() -> Self {
                Self::nearest(f64::NEG_INFINITY)
            }

            fn max_value() -> Self {
                Self::nearest(f64::INFINITY)
            }
        }

        impl ToPrimitive for $name {
            fn to_i64(&self) -> Option<i64> {
                self.widen().to_i64()
            }

            fn to_u64(&self) -> Option<u64> {
                self.widen().to_u64()
            }
        }

        impl FromPrimitive for $name {
            fn from_i64(value: i64) -> Option<Self> {
                Some(Self::nearest(value as f64)).filter(|near| near.to_i64() == Some(value))
            }

            fn from_u64(value: u64) -> Option<Self> {
                Self::from_i64(value.to_i64()?)
            }
        }

        impl NumCast for $name {
            fn from<T: ToPrimitive>(value: T) -> Option<Self> {
                Self::from_i64(value.to_i64()?)
            }
        }
    };
}

nibble!(
    /// An integer from -8 to 7.
    I4(i8)
);
nibble!(
    /// An integer from 0 to 15.
    U4(u8)
);
