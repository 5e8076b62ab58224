//! Vectors of 512 bits.

use std::arch::asm;
use std::arch::x86_64::*;

use super::simd::{Bf16Pairs, Conversion, Simd, TF32_MASK, Vnni};

pub(crate) struct Avx512;

impl Simd for Avx512 {
    type Vector = __m512i;
    const NAME: &str = "avx512";
    const ROOMY: bool = true;

    #[target_feature(enable = "avx512f,avx512bw,avx512dq,avx512vl")]
    unsafe fn enter<R>(work: impl FnOnce() -> R) -> R {
        work()
    }

    #[inline(always)]
    unsafe fn splat_32(word: u32) -> __m512i {
        // SAFETY: the caller vouches for the instructions.
        unsafe { _mm512_set1_epi32(word as i32) }
    }

    #[inline(always)]
    unsafe fn splat_64(word: u64) -> __m512i {
        // SAFETY: the caller vouches for the instructions.
        unsafe { _mm512_set1_epi64(word as i64) }
    }

    #[inline(always)]
    unsafe fn multiply_f32(a: __m512i, b: __m512i) -> __m512i {
        // SAFETY: the caller vouches for the instructions.
        unsafe {
            _mm512_castps_si512(_mm512_mul_ps(_mm512_castsi512_ps(a), _mm512_castsi512_ps(b)))
        }
    }

    #[inline(always)]
    unsafe fn add_f32_products(sum: __m512i, a: __m512i, b: __m512i) -> __m512i {
        // SAFETY: the caller vouches for the instructions.
        unsafe {
            let (a, b) = (_mm512_castsi512_ps(a), _mm512_castsi512_ps(b));
            _mm512_castps_si512(_mm512_fmadd_ps(a, b, _mm512_castsi512_ps(sum)))
        }
    }

    #[inline(always)]
    unsafe fn add_f64_products(sum: __m512i, a: __m512i, b: __m512i) -> __m512i {
        // SAFETY: the caller vouches for the instructions.
        unsafe {
            let (a, b) = (_mm512_castsi512_pd(a), _mm512_castsi512_pd(b));
            _mm512_castpd_si512(_mm512_fmadd_pd(a, b, _mm512_castsi512_pd(sum)))
        }
    }

    #[inline]
    #[target_feature(enable = "avx512bw")]
    unsafe fn add_i16_products(sum: __m512i, a: __m512i, b: __m512i) -> __m512i {
        let mut sum = _mm512_add_epi32(sum, _mm512_madd_epi16(a, b));
        // SAFETY: it is empty. It keeps the compiler from reordering the additions into spills.
        unsafe { asm!("/* {} */", inout(zmm_reg) sum, options(nostack, preserves_flags)) };
        sum
    }

    #[inline(always)]
    unsafe fn load(conversion: Conversion, from: *const u8) -> __m512i {
        // SAFETY: the caller vouches for the instructions and the memory.
        unsafe {
            match conversion {
                Conversion::None => _mm512_loadu_si512(from.cast()),
                Conversion::FlipSign => {
                    _mm512_xor_si512(_mm512_loadu_si512(from.cast()), _mm512_set1_epi8(i8::MIN))
                }
                Conversion::Tf32ToF32 => {
                    _mm512_and_si512(_mm512_loadu_si512(from.cast()), Self::splat_32(TF32_MASK))
                }
                Conversion::Bf16ToF32 => {
                    _mm512_slli_epi32::<16>(_mm512_cvtepu16_epi32(_mm256_loadu_si256(from.cast())))
                }
                Conversion::F16ToF32 => {
                    _mm512_castps_si512(_mm512_cvtph_ps(_mm256_loadu_si256(from.cast())))
                }
                Conversion::I8ToF32 => _mm512_castps_si512(_mm512_cvtepi32_ps(
                    _mm512_cvtepi8_epi32(_mm_loadu_si128(from.cast())),
                )),
                Conversion::U8ToF32 => _mm512_castps_si512(_mm512_cvtepi32_ps(
                    _mm512_cvtepu8_epi32(_mm_loadu_si128(from.cast())),
                )),
                Conversion::I4ToF32 => {
                    let bytes = _mm_loadl_epi64(from.cast());
                    let words = _mm512_cvtepu8_epi32(_mm_unpacklo_epi8(bytes, bytes));
                    let to_top = _mm512_set4_epi32(24, 28, 24, 28);
                    _mm512_castps_si512(_mm512_cvtepi32_ps(_mm512_srai_epi32::<28>(
                        _mm512_sllv_epi32(words, to_top),
                    )))
                }
                Conversion::I8ToI16 => _mm512_cvtepi8_epi16(_mm256_loadu_si256(from.cast())),
                Conversion::U8ToI16 => _mm512_cvtepu8_epi16(_mm256_loadu_si256(from.cast())),
            }
        }
    }

    #[inline(always)]
    unsafe fn transpose(from: *const u8, from_stride: usize, to: *mut u8, to_stride: usize) {
        // SAFETY: the caller vouches for the instructions and the memory.
        unsafe {
            for quarter in 0..4 {
                // The loads do the part of the work that crosses the quarters of a vector.
                let mut lines = [_mm512_setzero_si512(); 4];
                for (index, line) in lines.iter_mut().enumerate() {
                    for part in 0..4 {
                        let piece = from.add((4 * part + index) * from_stride + 16 * quarter);
                        *line = _mm512_mask_broadcast_i32x4(
                            *line,
                            0xF << (4 * part),
                            _mm_loadu_si128(piece.cast()),
                        );
                    }
                }
                for (index, line) in transpose_quarters(lines).iter().enumerate() {
                    _mm512_storeu_si512(to.add((4 * quarter + index) * to_stride).cast(), *line);
                }
            }
        }
    }
}

impl Vnni for Avx512 {
    #[target_feature(enable = "avx512f,avx512bw,avx512dq,avx512vl,avx512vnni")]
    unsafe fn enter_vnni<R>(work: impl FnOnce() -> R) -> R {
        work()
    }

    #[inline(always)]
    unsafe fn add_byte_products(sum: __m512i, unsigned: __m512i, signed: __m512i) -> __m512i {
        // SAFETY: the caller vouches for the instructions.
        unsafe { _mm512_dpbusd_epi32(sum, unsigned, signed) }
    }
}

impl Bf16Pairs for Avx512 {
    #[target_feature(enable = "avx512f,avx512bw,avx512dq,avx512vl,avx512bf16")]
    unsafe fn enter_bf16<R>(work: impl FnOnce() -> R) -> R {
        work()
    }

    #[inline(always)]
    unsafe fn add_bf16_products(sum: __m512i, a: __m512i, b: __m512i) -> __m512i {
        // SAFETY: the caller vouches for the instructions, and both types are 64 plain bytes.
        unsafe {
            let [a, b] = std::mem::transmute::<[__m512i; 2], [__m512bh; 2]>([a, b]);
            _mm512_castps_si512(_mm512_dpbf16_ps(_mm512_castsi512_ps(sum), a, b))
        }
    }
}

/// Transposes each 128-bit column of four vectors, as a square of 32-bit words.
#[inline(always)]
unsafe fn transpose_quarters([a, b, c, d]: [__m512i; 4]) -> [__m512i; 4] {
    // SAFETY: the caller vouches for the instructions.
    unsafe {
        let (ab_low, ab_high) = (_mm512_unpacklo_epi32(a, b), _mm512_unpackhi_epi32(a, b));
        let (cd_low, cd_high) = (_mm512_unpacklo_epi32(c, d), _mm512_unpackhi_epi32(c, d));
        [
            _mm512_unpacklo_epi64(ab_low, cd_low),
            _mm512_unpackhi_epi64(ab_low, cd_low),
            _mm512_unpacklo_epi64(ab_high, cd_high),
            _mm512_unpackhi_epi64(ab_high, cd_high),
        ]
    }
}
