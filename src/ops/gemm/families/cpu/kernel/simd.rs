//! The few vector operations that the kernels are written in.
//!
//! Every function here is unsafe for one reason: the processor must have the instructions, and a
//! pointer must be good for the bytes that the function says it reads or writes. Each is inlined
//! into a closure that `enter` compiles for those instructions.

/// How a vector of packed elements is made from stored ones.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Conversion {
    None,
    /// i8 to u8 by adding 128, or back.
    FlipSign,
    Tf32ToF32,
    Bf16ToF32,
    F16ToF32,
    I8ToF32,
    U8ToF32,
    I4ToF32,
    I8ToI16,
    U8ToI16,
}

use Conversion::*;

impl Conversion {
    /// By discriminant, since an enum cannot be a const parameter.
    pub(crate) const ALL: [Self; 10] = [
        None, FlipSign, Tf32ToF32, Bf16ToF32, F16ToF32, I8ToF32, U8ToF32, I4ToF32, I8ToI16, U8ToI16,
    ];

    /// Packed bytes for each stored byte.
    pub(crate) const fn growth(self) -> usize {
        match self {
            None | FlipSign | Tf32ToF32 => 1,
            Bf16ToF32 | F16ToF32 | I8ToI16 | U8ToI16 => 2,
            I8ToF32 | U8ToF32 => 4,
            I4ToF32 => 8,
        }
    }
}

pub(crate) const TF32_MASK: u32 = !0x1FFF;

pub(crate) trait Simd: 'static {
    /// Plain bits, which each operation reads as its own type.
    type Vector: Copy;
    const BYTES: usize = size_of::<Self::Vector>();
    const NAME: &str;
    /// Whether kernels for special cases are worth their time to compile.
    const TUNED: bool = true;
    /// Whether there are 32 registers, not 16.
    const ROOMY: bool;

    unsafe fn enter<R>(work: impl FnOnce() -> R) -> R;
    unsafe fn splat_32(word: u32) -> Self::Vector;
    unsafe fn splat_64(word: u64) -> Self::Vector;
    unsafe fn multiply_f32(a: Self::Vector, b: Self::Vector) -> Self::Vector;
    unsafe fn add_f32_products(sum: Self::Vector, a: Self::Vector, b: Self::Vector)
    -> Self::Vector;
    unsafe fn add_f64_products(sum: Self::Vector, a: Self::Vector, b: Self::Vector)
    -> Self::Vector;
    /// Two to each i32.
    unsafe fn add_i16_products(sum: Self::Vector, a: Self::Vector, b: Self::Vector)
    -> Self::Vector;
    /// Reads `BYTES / conversion.growth()` bytes.
    unsafe fn load(conversion: Conversion, from: *const u8) -> Self::Vector;
    /// Transposes a square of 32-bit words whose lines are one vector each.
    unsafe fn transpose(from: *const u8, from_stride: usize, to: *mut u8, to_stride: usize);
}

pub(crate) trait Vnni: Simd {
    unsafe fn enter_vnni<R>(work: impl FnOnce() -> R) -> R;
    /// Four to each i32, without saturation.
    unsafe fn add_byte_products(
        sum: Self::Vector,
        unsigned: Self::Vector,
        signed: Self::Vector,
    ) -> Self::Vector;
}

/// Four to each i32, of bytes that are both signed or both unsigned.
#[cfg(target_arch = "aarch64")]
pub(crate) trait ByteDots: Simd {
    unsafe fn enter_dots<R>(work: impl FnOnce() -> R) -> R;
    unsafe fn add_signed_products(
        sum: Self::Vector,
        a: Self::Vector,
        b: Self::Vector,
    ) -> Self::Vector;
    unsafe fn add_unsigned_products(
        sum: Self::Vector,
        a: Self::Vector,
        b: Self::Vector,
    ) -> Self::Vector;
}

pub(crate) trait Bf16Pairs: Simd {
    unsafe fn enter_bf16<R>(work: impl FnOnce() -> R) -> R;
    /// Two to each f32.
    unsafe fn add_bf16_products(
        sum: Self::Vector,
        a: Self::Vector,
        b: Self::Vector,
    ) -> Self::Vector;
}

/// Asks for the line at `address`, which may be any, in the first cache if `soon` or else the second.
#[inline(always)]
pub(crate) fn prefetch(address: *const u8, soon: bool) {
    #[cfg(target_arch = "x86_64")]
    // SAFETY: a prefetch never faults.
    unsafe {
        use std::arch::x86_64::{_MM_HINT_T0, _MM_HINT_T1, _mm_prefetch};
        if soon {
            _mm_prefetch::<_MM_HINT_T0>(address.cast());
        } else {
            _mm_prefetch::<_MM_HINT_T1>(address.cast());
        }
    }
    #[cfg(target_arch = "aarch64")]
    // SAFETY: a prefetch never faults.
    unsafe {
        use std::arch::asm;
        if soon {
            asm!("prfm pldl1keep, [{}]", in(reg) address, options(readonly, nostack, preserves_flags));
        } else {
            asm!("prfm pldl2keep, [{}]", in(reg) address, options(readonly, nostack, preserves_flags));
        }
    }
    #[cfg(not(any(target_arch = "x86_64", target_arch = "aarch64")))]
    let _ = (address, soon);
}
