//! Arm's vectors of 128 bits.

use std::arch::aarch64::*;
use std::arch::asm;

use super::simd::{ByteDots, Conversion, Simd, TF32_MASK};

pub(crate) struct Neon;

impl Simd for Neon {
    type Vector = uint32x4_t;
    const NAME: &str = "neon";
    const ROOMY: bool = true;

    #[inline]
    unsafe fn enter<R>(work: impl FnOnce() -> R) -> R {
        work()
    }

    #[inline(always)]
    unsafe fn splat_32(word: u32) -> uint32x4_t {
        // SAFETY: the caller vouches for the instructions.
        unsafe { vdupq_n_u32(word) }
    }

    #[inline(always)]
    unsafe fn splat_64(word: u64) -> uint32x4_t {
        // SAFETY: the caller vouches for the instructions.
        unsafe { vreinterpretq_u32_u64(vdupq_n_u64(word)) }
    }

    #[inline(always)]
    unsafe fn multiply_f32(a: uint32x4_t, b: uint32x4_t) -> uint32x4_t {
        // SAFETY: the caller vouches for the instructions.
        unsafe {
            vreinterpretq_u32_f32(vmulq_f32(vreinterpretq_f32_u32(a), vreinterpretq_f32_u32(b)))
        }
    }

    #[inline(always)]
    unsafe fn add_f32_products(sum: uint32x4_t, a: uint32x4_t, b: uint32x4_t) -> uint32x4_t {
        // SAFETY: the caller vouches for the instructions.
        unsafe {
            let (a, b) = (vreinterpretq_f32_u32(a), vreinterpretq_f32_u32(b));
            vreinterpretq_u32_f32(vfmaq_f32(vreinterpretq_f32_u32(sum), a, b))
        }
    }

    #[inline(always)]
    unsafe fn add_f64_products(sum: uint32x4_t, a: uint32x4_t, b: uint32x4_t) -> uint32x4_t {
        // SAFETY: the caller vouches for the instructions.
        unsafe {
            let (a, b) = (vreinterpretq_f64_u32(a), vreinterpretq_f64_u32(b));
            vreinterpretq_u32_f64(vfmaq_f64(vreinterpretq_f64_u32(sum), a, b))
        }
    }

    #[inline(always)]
    unsafe fn add_i16_products(sum: uint32x4_t, a: uint32x4_t, b: uint32x4_t) -> uint32x4_t {
        // SAFETY: the caller vouches for the instructions.
        unsafe {
            let (a, b) = (vreinterpretq_s16_u32(a), vreinterpretq_s16_u32(b));
            let pairs =
                vpaddq_s32(vmull_s16(vget_low_s16(a), vget_low_s16(b)), vmull_high_s16(a, b));
            vaddq_u32(sum, vreinterpretq_u32_s32(pairs))
        }
    }

    #[inline(always)]
    unsafe fn load(conversion: Conversion, from: *const u8) -> uint32x4_t {
        // SAFETY: the caller vouches for the instructions and the memory.
        unsafe {
            let whole = || vreinterpretq_u32_u8(vld1q_u8(from));
            let four_bytes =
                || vreinterpret_u8_u32(vdup_n_u32(from.cast::<u32>().read_unaligned()));
            let floats = |words| vreinterpretq_u32_f32(vcvtq_f32_s32(words));
            match conversion {
                Conversion::None => whole(),
                Conversion::FlipSign => veorq_u32(whole(), vdupq_n_u32(0x8080_8080)),
                Conversion::Tf32ToF32 => vandq_u32(whole(), vdupq_n_u32(TF32_MASK)),
                Conversion::Bf16ToF32 => vshll_n_u16::<16>(vreinterpret_u16_u8(vld1_u8(from))),
                Conversion::F16ToF32 => {
                    let wide: uint32x4_t;
                    asm!(
                        "fcvtl {wide:v}.4s, {narrow:v}.4h",
                        wide = lateout(vreg) wide,
                        narrow = in(vreg) vld1_u8(from),
                        options(pure, nomem, nostack)
                    );
                    wide
                }
                Conversion::I8ToF32 => {
                    floats(vmovl_s16(vget_low_s16(vmovl_s8(vreinterpret_s8_u8(four_bytes())))))
                }
                Conversion::U8ToF32 => {
                    floats(vreinterpretq_s32_u32(vmovl_u16(vget_low_u16(vmovl_u8(four_bytes())))))
                }
                Conversion::I4ToF32 => {
                    let words = vdupq_n_s32(from.cast::<u16>().read_unaligned().into());
                    floats(vshrq_n_s32::<28>(vshlq_s32(
                        words,
                        vld1q_s32([28, 24, 20, 16].as_ptr()),
                    )))
                }
                Conversion::I8ToI16 => vreinterpretq_u32_s16(vmovl_s8(vld1_s8(from.cast()))),
                Conversion::U8ToI16 => vreinterpretq_u32_u16(vmovl_u8(vld1_u8(from))),
            }
        }
    }

    #[inline(always)]
    unsafe fn transpose(from: *const u8, from_stride: usize, to: *mut u8, to_stride: usize) {
        // SAFETY: the caller vouches for the instructions and the memory.
        unsafe {
            let line = |index: usize| Self::load(Conversion::None, from.add(index * from_stride));
            let (even, odd) = (vzipq_u32(line(0), line(2)), vzipq_u32(line(1), line(3)));
            let (low, high) = (vzipq_u32(even.0, odd.0), vzipq_u32(even.1, odd.1));
            for (index, words) in [low.0, low.1, high.0, high.1].into_iter().enumerate() {
                vst1q_u8(to.add(index * to_stride), vreinterpretq_u8_u32(words));
            }
        }
    }
}

/// The intrinsics of these instructions are not stable.
macro_rules! dot {
    ($name:ident, $instruction:literal) => {
        #[inline]
        #[target_feature(enable = "dotprod")]
        unsafe fn $name(mut sum: uint32x4_t, a: uint32x4_t, b: uint32x4_t) -> uint32x4_t {
            // SAFETY: the caller vouches for the instruction, which touches only these registers.
            unsafe {
                asm!(
                    concat!($instruction, " {sum:v}.4s, {a:v}.16b, {b:v}.16b"),
                    sum = inout(vreg) sum,
                    a = in(vreg) a,
                    b = in(vreg) b,
                    options(pure, nomem, nostack, preserves_flags)
                );
            }
            sum
        }
    };
}

impl ByteDots for Neon {
    #[target_feature(enable = "dotprod")]
    unsafe fn enter_dots<R>(work: impl FnOnce() -> R) -> R {
        work()
    }

    dot!(add_signed_products, "sdot");
    dot!(add_unsigned_products, "udot");
}
