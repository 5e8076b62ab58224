//! Element types as Rust types.

use std::fmt::Debug;

use half::{bf16, f16};

use super::ElementType;

pub(super) mod sealed {
    /// Access to an element's bits, kept private so that the set of types stays ours to extend.
    pub trait Code: bytemuck::Pod {
        fn code(self) -> u64;
        fn from_code(code: u64) -> Self;
    }
}

/// A Rust type that matrices, buffers and fragments can hold.
pub trait Element: sealed::Code + Debug + PartialEq + Send + Sync {
    /// The same type as a run-time value.
    const TYPE: ElementType;

    /// The exact value.
    fn widen(self) -> f64 {
        Self::TYPE.decode(self.code())
    }

    /// The nearest element, as [`ElementType::encode`] finds it.
    fn nearest(value: f64) -> Self {
        Self::from_code(Self::TYPE.encode(value))
    }

    /// The nearest finite element; NaN stays NaN.
    fn saturating(value: f64) -> Self {
        Self::from_code(Self::TYPE.encode_saturating(value))
    }
}

/// Makes a type whose bits fill `$bits` an [`Element`].
macro_rules! element {
    ($type:ty, $variant:ident, $bits:ty) => {
        impl $crate::numeric::element::sealed::Code for $type {
            #[inline]
            fn code(self) -> u64 {
                let code: u64 = bytemuck::cast::<Self, $bits>(self).into();
                code & ElementType::$variant.mask()
            }

            #[inline]
            fn from_code(code: u64) -> Self {
                bytemuck::cast(code as $bits)
            }
        }

        impl Element for $type {
            const TYPE: ElementType = ElementType::$variant;
        }
    };
}
pub(super) use element;

element!(f64, F64, u64);
element!(f32, F32, u32);
element!(f16, F16, u16);
element!(bf16, Bf16, u16);
element!(i32, I32, u32);
element!(i8, I8, u8);
element!(u8, U8, u8);
