//! Vectors as arrays, for the compiler to make of them what it can.

use std::array::from_fn;

use half::f16;

use super::simd::{Conversion, Simd, TF32_MASK};

/// Vectors of `WORDS` 32-bit words.
pub(crate) struct Portable<const WORDS: usize>;

/// Where fused multiply-add is not an instruction, it is a very slow function.
const HAS_FMA: bool = cfg!(any(target_arch = "aarch64", target_feature = "fma"));

impl<const WORDS: usize> Simd for Portable<WORDS> {
    type Vector = [u32; WORDS];
    const NAME: &str = "portable";
    const TUNED: bool = false;
    const ROOMY: bool = WORDS > 4 || cfg!(target_arch = "aarch64");

    #[inline]
    unsafe fn enter<R>(work: impl FnOnce() -> R) -> R {
        work()
    }

    #[inline]
    unsafe fn splat_32(word: u32) -> Self::Vector {
        [word; WORDS]
    }

    #[inline]
    unsafe fn splat_64(word: u64) -> Self::Vector {
        from_fn(|lane| (word >> (lane % 2 * 32)) as u32)
    }

    #[inline]
    unsafe fn multiply_f32(a: Self::Vector, b: Self::Vector) -> Self::Vector {
        from_fn(|lane| (f32::from_bits(a[lane]) * f32::from_bits(b[lane])).to_bits())
    }

    #[inline]
    unsafe fn add_f32_products(
        mut sum: Self::Vector,
        a: Self::Vector,
        b: Self::Vector,
    ) -> Self::Vector {
        for lane in 0..WORDS {
            let value = |vector: &Self::Vector| f32::from_bits(vector[lane]);
            let (old, a, b) = (value(&sum), value(&a), value(&b));
            sum[lane] = if HAS_FMA { a.mul_add(b, old) } else { a * b + old }.to_bits();
        }
        sum
    }

    #[inline]
    unsafe fn add_f64_products(
        mut sum: Self::Vector,
        a: Self::Vector,
        b: Self::Vector,
    ) -> Self::Vector {
        for lane in 0..WORDS / 2 {
            let value =
                |vector: &Self::Vector| bytemuck::cast([vector[2 * lane], vector[2 * lane + 1]]);
            let (old, a, b): (f64, f64, f64) = (value(&sum), value(&a), value(&b));
            [sum[2 * lane], sum[2 * lane + 1]] =
                bytemuck::cast(if HAS_FMA { a.mul_add(b, old) } else { a * b + old });
        }
        sum
    }

    #[inline]
    unsafe fn add_i16_products(
        mut sum: Self::Vector,
        a: Self::Vector,
        b: Self::Vector,
    ) -> Self::Vector {
        for lane in 0..WORDS {
            let half = |word: u32, shift: u32| i32::from((word >> shift) as i16);
            let product = |shift| half(a[lane], shift).wrapping_mul(half(b[lane], shift));
            sum[lane] = sum[lane].wrapping_add_signed(product(0).wrapping_add(product(16)));
        }
        sum
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    unsafe fn load(conversion: Conversion, from: *const u8) -> Self::Vector {
        // SAFETY: the caller vouches for this many bytes.
        let bytes = unsafe { std::slice::from_raw_parts(from, Self::BYTES / conversion.growth()) };
        let half = |index: usize| u16::from_le_bytes([bytes[2 * index], bytes[2 * index + 1]]);
        let word = |index: usize| bytemuck::pod_read_unaligned::<u32>(&bytes[4 * index..][..4]);
        let mut vector = [0; WORDS];
        for (lane, packed) in vector.iter_mut().enumerate() {
            *packed = match conversion {
                Conversion::None => word(lane),
                Conversion::FlipSign => word(lane) ^ 0x8080_8080,
                Conversion::Tf32ToF32 => word(lane) & TF32_MASK,
                Conversion::Bf16ToF32 => u32::from(half(lane)) << 16,
                Conversion::F16ToF32 => f16::from_bits(half(lane)).to_f32_const().to_bits(),
                Conversion::I8ToF32 => f32::from(bytes[lane] as i8).to_bits(),
                Conversion::U8ToF32 => f32::from(bytes[lane]).to_bits(),
                Conversion::I4ToF32 => {
                    f32::from((bytes[lane / 2] << (4 - lane % 2 * 4)) as i8 >> 4).to_bits()
                }
                Conversion::I8ToI16 => {
                    bytemuck::cast([bytes[2 * lane] as i8 as i16, bytes[2 * lane + 1] as i8 as i16])
                }
                Conversion::U8ToI16 => {
                    u32::from(bytes[2 * lane]) | u32::from(bytes[2 * lane + 1]) << 16
                }
            };
        }
        vector
    }

    #[inline]
    unsafe fn transpose(from: *const u8, from_stride: usize, to: *mut u8, to_stride: usize) {
        for line in 0..WORDS {
            for word in 0..WORDS {
                // SAFETY: the caller vouches for both squares.
                unsafe {
                    let from = from.add(line * from_stride + 4 * word);
                    to.add(word * to_stride + 4 * line).copy_from_nonoverlapping(from, 4);
                }
            }
        }
    }
}
