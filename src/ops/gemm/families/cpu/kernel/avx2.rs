//! Vectors of 256 bits.

use std::arch::asm;
use std::arch::x86_64::*;

use super::simd::{Conversion, Simd, TF32_MASK, Vnni};

pub(crate) struct Avx2;

impl Simd for Avx2 {
    type Vector = __m256i;
    const NAME: &str = "avx2";
    const ROOMY: bool = false;

    #[target_feature(enable = "avx2,fma,f16c")]
    unsafe fn enter<R>(work: impl FnOnce() -> R) -> R {
        work()
    }

    #[inline(always)]
    unsafe fn splat_32(word: u32) -> __m256i {
        // SAFETY: the caller vouches for the instructions.
        unsafe { _mm256_set1_epi32(word as i32) }
    }

    #[inline(always)]
    unsafe fn splat_64(word: u64) -> __m256i {
        // SAFETY: the caller vouches for the instructions.
        unsafe { _mm256_set1_epi64x(word as i64) }
    }

    #[inline(always)]
    unsafe fn multiply_f32(a: __m256i, b: __m256i) -> __m256i {
        // SAFETY: the caller vouches for the instructions.
        unsafe {
            _mm256_castps_si256(_mm256_mul_ps(_mm256_castsi256_ps(a), _mm256_castsi256_ps(b)))
        }
    }

    #[inline(always)]
    unsafe fn add_f32_products(sum: __m256i, a: __m256i, b: __m256i) -> __m256i {
        // SAFETY: the caller vouches for the instructions.
        unsafe {
            let (a, b) = (_mm256_castsi256_ps(a), _mm256_castsi256_ps(b));
            _mm256_castps_si256(_mm256_fmadd_ps(a, b, _mm256_castsi256_ps(sum)))
        }
    }

    #[inline(always)]
    unsafe fn add_f64_products(sum: __m256i, a: __m256i, b: __m256i) -> __m256i {
        // SAFETY: the caller vouches for the instructions.
        unsafe {
            let (a, b) = (_mm256_castsi256_pd(a), _mm256_castsi256_pd(b));
            _mm256_castpd_si256(_mm256_fmadd_pd(a, b, _mm256_castsi256_pd(sum)))
        }
    }

    /// Given intrinsics, the compiler reorders the additions and the loads, and runs out of registers.
    #[inline]
    #[target_feature(enable = "avx2")]
    unsafe fn add_i16_products(mut sum: __m256i, a: __m256i, b: __m256i) -> __m256i {
        // SAFETY: the caller vouches for the instructions, which touch only these registers.
        unsafe {
            asm!(
                "vpmaddwd {products}, {a}, {b}",
                "vpaddd {sum}, {sum}, {products}",
                sum = inout(ymm_reg) sum,
                a = in(ymm_reg) a,
                b = in(ymm_reg) b,
                products = out(ymm_reg) _,
                options(nostack, preserves_flags)
            );
        }
        sum
    }

    #[inline(always)]
    unsafe fn load(conversion: Conversion, from: *const u8) -> __m256i {
        // SAFETY: the caller vouches for the instructions and the memory.
        unsafe {
            match conversion {
                Conversion::None => _mm256_loadu_si256(from.cast()),
                Conversion::FlipSign => {
                    _mm256_xor_si256(_mm256_loadu_si256(from.cast()), _mm256_set1_epi8(i8::MIN))
                }
                Conversion::Tf32ToF32 => {
                    _mm256_and_si256(_mm256_loadu_si256(from.cast()), Self::splat_32(TF32_MASK))
                }
                Conversion::Bf16ToF32 => {
                    _mm256_slli_epi32::<16>(_mm256_cvtepu16_epi32(_mm_loadu_si128(from.cast())))
                }
                Conversion::F16ToF32 => {
                    _mm256_castps_si256(_mm256_cvtph_ps(_mm_loadu_si128(from.cast())))
                }
                Conversion::I8ToF32 => _mm256_castps_si256(_mm256_cvtepi32_ps(
                    _mm256_cvtepi8_epi32(_mm_loadl_epi64(from.cast())),
                )),
                Conversion::U8ToF32 => _mm256_castps_si256(_mm256_cvtepi32_ps(
                    _mm256_cvtepu8_epi32(_mm_loadl_epi64(from.cast())),
                )),
                Conversion::I4ToF32 => {
                    let words = _mm256_set1_epi32(from.cast::<i32>().read_unaligned());
                    let to_top = _mm256_setr_epi32(28, 24, 20, 16, 12, 8, 4, 0);
                    _mm256_castps_si256(_mm256_cvtepi32_ps(_mm256_srai_epi32::<28>(
                        _mm256_sllv_epi32(words, to_top),
                    )))
                }
                Conversion::I8ToI16 => _mm256_cvtepi8_epi16(_mm_loadu_si128(from.cast())),
                Conversion::U8ToI16 => _mm256_cvtepu8_epi16(_mm_loadu_si128(from.cast())),
            }
        }
    }

    #[inline(always)]
    unsafe fn transpose(from: *const u8, from_stride: usize, to: *mut u8, to_stride: usize) {
        // SAFETY: the caller vouches for the instructions and the memory.
        unsafe {
            for half in 0..2 {
                // The loads do the part of the work that crosses the middle of a vector.
                let mut lines = [_mm256_setzero_si256(); 4];
                for (index, line) in lines.iter_mut().enumerate() {
                    let low = from.add(index * from_stride + 16 * half);
                    *line = _mm256_loadu2_m128i(low.add(4 * from_stride).cast(), low.cast());
                }
                for (index, line) in transpose_quarters(lines).iter().enumerate() {
                    _mm256_storeu_si256(to.add((4 * half + index) * to_stride).cast(), *line);
                }
            }
        }
    }
}

impl Vnni for Avx2 {
    #[target_feature(enable = "avx2,fma,f16c,avxvnni")]
    unsafe fn enter_vnni<R>(work: impl FnOnce() -> R) -> R {
        work()
    }

    #[inline(always)]
    unsafe fn add_byte_products(sum: __m256i, unsigned: __m256i, signed: __m256i) -> __m256i {
        // SAFETY: the caller vouches for the instructions.
        unsafe { _mm256_dpbusd_avx_epi32(sum, unsigned, signed) }
    }
}

/// Transposes each 128-bit column of four vectors, as a square of 32-bit words.
#[inline(always)]
unsafe fn transpose_quarters([a, b, c, d]: [__m256i; 4]) -> [__m256i; 4] {
    // SAFETY: the caller vouches for the instructions.
    unsafe {
        let (ab_low, ab_high) = (_mm256_unpacklo_epi32(a, b), _mm256_unpackhi_epi32(a, b));
        let (cd_low, cd_high) = (_mm256_unpacklo_epi32(c, d), _mm256_unpackhi_epi32(c, d));
        [
            _mm256_unpacklo_epi64(ab_low, cd_low),
            _mm256_unpackhi_epi64(ab_low, cd_low),
            _mm256_unpacklo_epi64(ab_high, cd_high),
            _mm256_unpackhi_epi64(ab_high, cd_high),
        ]
    }
}
