//! The multiply-adds: each takes a word of the left operand and one of the right into a lane's sum.

use std::marker::PhantomData;

use super::Format;
#[cfg(target_arch = "aarch64")]
use super::simd::ByteDots;
use super::simd::{Bf16Pairs, Simd, Vnni};

pub(super) type Vector<P> = <<P as Product>::Simd as Simd>::Vector;

/// Its functions are unsafe as [`Simd`]'s are.
pub(super) trait Product: 'static {
    type Simd: Simd;
    /// Of the left and the right operand.
    const FORMATS: [Format; 2];
    const NAME: &str;

    unsafe fn enter<R>(work: impl FnOnce() -> R) -> R;
    unsafe fn add(sum: Vector<Self>, left: Vector<Self>, right: Vector<Self>) -> Vector<Self>;
}

macro_rules! product {
    (
        $type:ident: $bound:ident, $name:literal, [$left:ident, $right:ident], $enter:ident,
        |$sum:ident, $a:ident, $b:ident| $add:expr
    ) => {
        pub(super) struct $type<S>(PhantomData<S>);

        impl<S: $bound> Product for $type<S> {
            type Simd = S;
            const FORMATS: [Format; 2] = [Format::$left, Format::$right];
            const NAME: &str = $name;

            #[inline(always)]
            unsafe fn enter<R>(work: impl FnOnce() -> R) -> R {
                // SAFETY: passed on from the caller.
                unsafe { S::$enter(work) }
            }

            #[inline(always)]
            unsafe fn add($sum: S::Vector, $a: S::Vector, $b: S::Vector) -> S::Vector {
                // SAFETY: passed on from the caller.
                unsafe { $add }
            }
        }
    };
}

product!(Doubles: Simd, "f64", [F64, F64], enter, |sum, a, b| S::add_f64_products(sum, a, b));
product!(Singles: Simd, "f32", [F32, F32], enter, |sum, a, b| S::add_f32_products(sum, a, b));
// Bytes are widened for this, because the instruction that multiplies them without VNNI saturates.
product!(Shorts: Simd, "i16", [I16, I16], enter, |sum, a, b| S::add_i16_products(sum, a, b));
product!(UnsignedBySigned: Vnni, "vnni", [U8, I8], enter_vnni, |sum, a, b| S::add_byte_products(sum, a, b));
product!(SignedByUnsigned: Vnni, "vnni", [I8, U8], enter_vnni, |sum, a, b| S::add_byte_products(sum, b, a));
product!(Bfloats: Bf16Pairs, "bf16", [Bf16, Bf16], enter_bf16, |sum, a, b| S::add_bf16_products(sum, a, b));
#[cfg(target_arch = "aarch64")]
product!(SignedDots: ByteDots, "dot", [I8, I8], enter_dots, |sum, a, b| S::add_signed_products(sum, a, b));
#[cfg(target_arch = "aarch64")]
product!(UnsignedDots: ByteDots, "dot", [U8, U8], enter_dots, |sum, a, b| S::add_unsigned_products(sum, a, b));
