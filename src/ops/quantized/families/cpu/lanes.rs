//! The vector operations that widening needs, beyond the GEMM's. They are unsafe as those are.

use std::array::from_fn;

use crate::ops::gemm::families::cpu::kernel::portable::Portable;
use crate::ops::gemm::families::cpu::kernel::simd::Simd;

pub(super) trait Lanes: Simd {
    const LANES: usize = Self::BYTES / 4;
    /// Whether [`look_up`](Self::look_up) is one instruction.
    const HAS_TABLES: bool = false;

    /// To the right, or if `bits` is negative to the left.
    unsafe fn shift(words: Self::Vector, bits: i32) -> Self::Vector;
    unsafe fn and(a: Self::Vector, b: Self::Vector) -> Self::Vector;
    unsafe fn or(a: Self::Vector, b: Self::Vector) -> Self::Vector;
    unsafe fn i32_to_f32(words: Self::Vector) -> Self::Vector;
    unsafe fn subtract_f32(a: Self::Vector, b: Self::Vector) -> Self::Vector;
    unsafe fn least_f32(a: Self::Vector, b: Self::Vector) -> Self::Vector;
    /// Adds to each i16 of `sums` the two products of its unsigned `nibbles`, each in a byte, with signed `bytes`.
    unsafe fn add_nibble_products(
        sums: Self::Vector,
        nibbles: Self::Vector,
        bytes: Self::Vector,
    ) -> Self::Vector;
    /// Adds to each i32 its two `halves`.
    unsafe fn add_halves(sums: Self::Vector, halves: Self::Vector) -> Self::Vector;
    /// By each word's last four bits. Without [`HAS_TABLES`](Self::HAS_TABLES), the table's second half is the
    /// negative of its first.
    unsafe fn look_up(words: Self::Vector, table: &[f32; 16]) -> Self::Vector;
}

impl Lanes for Portable<4> {
    #[inline(always)]
    unsafe fn shift(words: [u32; 4], bits: i32) -> [u32; 4] {
        words.map(|word| if bits < 0 { word << -bits } else { word >> bits })
    }

    #[inline(always)]
    unsafe fn and(a: [u32; 4], b: [u32; 4]) -> [u32; 4] {
        from_fn(|lane| a[lane] & b[lane])
    }

    #[inline(always)]
    unsafe fn or(a: [u32; 4], b: [u32; 4]) -> [u32; 4] {
        from_fn(|lane| a[lane] | b[lane])
    }

    #[inline(always)]
    unsafe fn i32_to_f32(words: [u32; 4]) -> [u32; 4] {
        words.map(|word| (word as i32 as f32).to_bits())
    }

    #[inline(always)]
    unsafe fn subtract_f32(a: [u32; 4], b: [u32; 4]) -> [u32; 4] {
        from_fn(|lane| (f32::from_bits(a[lane]) - f32::from_bits(b[lane])).to_bits())
    }

    #[inline(always)]
    unsafe fn least_f32(a: [u32; 4], b: [u32; 4]) -> [u32; 4] {
        from_fn(|lane| f32::from_bits(a[lane]).min(f32::from_bits(b[lane])).to_bits())
    }

    /// Here a word is one sum.
    #[inline(always)]
    unsafe fn add_nibble_products(sums: [u32; 4], nibbles: [u32; 4], bytes: [u32; 4]) -> [u32; 4] {
        let product = |lane: usize, shift: u32| {
            i32::from((nibbles[lane] >> shift) as u8) * i32::from((bytes[lane] >> shift) as i8)
        };
        from_fn(|lane| {
            sums[lane].wrapping_add_signed([0, 8, 16, 24].map(|it| product(lane, it)).iter().sum())
        })
    }

    #[inline(always)]
    unsafe fn add_halves(sums: [u32; 4], halves: [u32; 4]) -> [u32; 4] {
        from_fn(|lane| sums[lane].wrapping_add(halves[lane]))
    }

    #[inline(always)]
    unsafe fn look_up(words: [u32; 4], table: &[f32; 16]) -> [u32; 4] {
        words.map(|word| table[word as usize % 16].to_bits())
    }
}

#[cfg(target_arch = "x86_64")]
mod x86 {
    use std::arch::x86_64::*;
    use std::mem::transmute;

    use super::{Lanes, Simd};
    use crate::ops::gemm::families::cpu::kernel::avx2::Avx2;
    use crate::ops::gemm::families::cpu::kernel::avx512::Avx512;

    macro_rules! arithmetic {
        ($words:ty, $floats:ty, $left:ident, $right:ident, $and:ident, $or:ident, $convert:ident, $subtract:ident, $least:ident; $add_16:ident, $add_32:ident, $byte_pairs:ident, $half_pairs:ident) => {
            #[inline(always)]
            unsafe fn add_nibble_products(sums: $words, nibbles: $words, bytes: $words) -> $words {
                // SAFETY: the caller vouches for the instructions.
                unsafe { $add_16(sums, $byte_pairs(nibbles, bytes)) }
            }

            #[inline(always)]
            unsafe fn add_halves(sums: $words, halves: $words) -> $words {
                // SAFETY: as above.
                unsafe { $add_32(sums, $half_pairs(halves, Self::splat_32(0x10001))) }
            }

            #[inline(always)]
            unsafe fn shift(words: $words, bits: i32) -> $words {
                // SAFETY: as above.
                unsafe {
                    let count = _mm_cvtsi32_si128(bits.abs());
                    if bits < 0 { $left(words, count) } else { $right(words, count) }
                }
            }

            #[inline(always)]
            unsafe fn and(a: $words, b: $words) -> $words {
                // SAFETY: as above.
                unsafe { $and(a, b) }
            }

            #[inline(always)]
            unsafe fn or(a: $words, b: $words) -> $words {
                // SAFETY: as above.
                unsafe { $or(a, b) }
            }

            #[inline(always)]
            unsafe fn i32_to_f32(words: $words) -> $words {
                // SAFETY: as above; and any bits are a vector of either kind.
                unsafe { transmute::<$floats, $words>($convert(words)) }
            }

            #[inline(always)]
            unsafe fn subtract_f32(a: $words, b: $words) -> $words {
                // SAFETY: as above.
                unsafe {
                    transmute::<$floats, $words>($subtract(
                        transmute::<$words, $floats>(a),
                        transmute::<$words, $floats>(b),
                    ))
                }
            }

            #[inline(always)]
            unsafe fn least_f32(a: $words, b: $words) -> $words {
                // SAFETY: as above.
                unsafe {
                    transmute::<$floats, $words>($least(
                        transmute::<$words, $floats>(a),
                        transmute::<$words, $floats>(b),
                    ))
                }
            }
        };
    }

    impl Lanes for Avx2 {
        arithmetic!(__m256i, __m256, _mm256_sll_epi32, _mm256_srl_epi32, _mm256_and_si256, _mm256_or_si256, _mm256_cvtepi32_ps, _mm256_sub_ps, _mm256_min_ps;
            _mm256_add_epi16, _mm256_add_epi32, _mm256_maddubs_epi16, _mm256_madd_epi16);

        #[inline(always)]
        unsafe fn look_up(words: __m256i, table: &[f32; 16]) -> __m256i {
            // SAFETY: the caller vouches for the instructions, and the table is two vectors.
            unsafe {
                let magnitudes =
                    _mm256_permutevar8x32_epi32(_mm256_loadu_si256(table.as_ptr().cast()), words);
                Self::or(
                    magnitudes,
                    Self::and(Self::shift(words, -28), _mm256_set1_epi32(i32::MIN)),
                )
            }
        }
    }

    impl Lanes for Avx512 {
        const HAS_TABLES: bool = true;

        arithmetic!(__m512i, __m512, _mm512_sll_epi32, _mm512_srl_epi32, _mm512_and_si512, _mm512_or_si512, _mm512_cvtepi32_ps, _mm512_sub_ps, _mm512_min_ps;
            _mm512_add_epi16, _mm512_add_epi32, _mm512_maddubs_epi16, _mm512_madd_epi16);

        #[inline(always)]
        unsafe fn look_up(words: __m512i, table: &[f32; 16]) -> __m512i {
            // SAFETY: the caller vouches for the instructions, and the table is one vector.
            unsafe { _mm512_permutexvar_epi32(words, _mm512_loadu_si512(table.as_ptr().cast())) }
        }
    }
}
