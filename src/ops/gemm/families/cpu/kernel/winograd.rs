//! Products of 16-bit integers with half the multiplies, for processors that have more adders than multipliers.
//!
//! For words that follow each other, `(a0 + b1) * (a1 + b0)` is `a0 * b0 + a1 * b1`, and `a0 * a1 + b0 * b1` too
//! (Winograd, 1968). Those last are summed once for each line, and taken away. It is exact, since the elements are bytes.

use std::arch::asm;
use std::arch::x86_64::*;

use super::avx2::Avx2;
use super::product::Shorts;
use super::simd::prefetch;
use super::tile::TileFunction;
use super::{Format, Kernel, Moves, STEP_WORDS, Surplus, Tile, dot};

const LANES: usize = 8;
const WORD: usize = 4;

/// Eight sums, four vectors of the right operand and four on their way fill the registers.
///
/// # Safety
/// The processor has AVX2, FMA and F16C.
pub(super) unsafe fn kernel() -> Kernel {
    const fn widths<const ROWS: usize>() -> (usize, [TileFunction; 3]) {
        (ROWS, [multiply::<ROWS, 1>, multiply::<ROWS, 2>, multiply::<ROWS, 2>])
    }
    Kernel {
        name: ["avx2", "i16"],
        formats: [Format::I16; 2],
        rows: Surplus::MOST_ROWS,
        cols: 2 * LANES,
        depth_words: 2,
        speed: 2 * LANES,
        // SAFETY: passed on from the caller.
        moves: unsafe { Moves::of::<Avx2>() },
        tiles: const { &[widths::<1>(), widths::<4>()] },
        dots: dot::find::<Shorts<Avx2>>,
        surplus: Some(Surplus { of_line, of_panel }),
        bracket: None,
    }
}

/// `line` is whole steps.
#[target_feature(enable = "avx2")]
fn of_line(line: &[u8]) -> i32 {
    let mut sums = _mm256_setzero_si256();
    for step in line.as_chunks::<{ STEP_WORDS * WORD }>().0 {
        let [low, high]: [__m256; 2] =
            bytemuck::pod_read_unaligned::<[[f32; LANES]; 2]>(step).map(bytemuck::cast);
        let (even, odd) =
            (_mm256_shuffle_ps::<0x88>(low, high), _mm256_shuffle_ps::<0xDD>(low, high));
        sums = _mm256_add_epi32(
            sums,
            _mm256_madd_epi16(_mm256_castps_si256(even), _mm256_castps_si256(odd)),
        );
    }
    bytemuck::cast::<_, [i32; LANES]>(sums).into_iter().fold(0, i32::wrapping_add)
}

/// `panel` is whole pairs of words, and `sums` has one for each of its lines.
#[target_feature(enable = "avx2")]
fn of_panel(panel: &[u8], sums: &mut [i32]) {
    let mut totals = [_mm256_setzero_si256(); 2];
    for pair in panel.as_chunks::<{ 4 * LANES * WORD }>().0 {
        let vectors: [__m256i; 4] = bytemuck::pod_read_unaligned(pair);
        for (side, total) in totals.iter_mut().enumerate() {
            *total = _mm256_add_epi32(*total, _mm256_madd_epi16(vectors[side], vectors[side + 2]));
        }
    }
    sums.copy_from_slice(bytemuck::cast_slice(&totals));
}

/// # Safety
/// The processor has AVX2, and the memory is as [`Tile`] says.
#[target_feature(enable = "avx2")]
#[allow(clippy::needless_range_loop, reason = "plain loops are sure to be unrolled")]
unsafe fn multiply<const ROWS: usize, const VECTORS: usize>(tile: &Tile) {
    const BYTES: usize = LANES * WORD;
    // SAFETY: every access is one that `Tile` describes.
    unsafe {
        let mut sums = [[_mm256_setzero_si256(); VECTORS]; ROWS];
        let (mut left, mut right) = (tile.left, tile.right);
        let (left_stride, right_stride) = (tile.left_stride, tile.right_stride);
        macro_rules! add_pair {
            () => {
                let of_right = [right, right.add(right_stride)].map(|word| {
                    std::array::from_fn(|vector| {
                        _mm256_loadu_si256(word.add(vector * BYTES).cast())
                    })
                });
                for row in 0..ROWS {
                    add_products(&mut sums[row], left.add(row * left_stride), &of_right);
                }
                (left, right) = (left.wrapping_add(2 * WORD), right.wrapping_add(2 * right_stride));
            };
        }
        for step in 0..tile.words / STEP_WORDS {
            if step < ROWS {
                prefetch(tile.to.add(step * tile.to_stride), true);
            }
            for _ in 0..STEP_WORDS / 4 {
                add_pair!();
                add_pair!();
            }
        }
        for _ in 0..tile.words % STEP_WORDS / 2 {
            add_pair!();
        }
        for row in 0..ROWS {
            for vector in 0..VECTORS {
                let surplus = _mm256_add_epi32(
                    _mm256_set1_epi32(*tile.surplus[0].add(row)),
                    _mm256_loadu_si256(tile.surplus[1].add(vector * LANES).cast()),
                );
                let mut sum = _mm256_sub_epi32(sums[row][vector], surplus);
                if !tile.from.is_null() {
                    sum = _mm256_add_epi32(
                        sum,
                        _mm256_loadu_si256(
                            tile.from.add(row * tile.from_stride + vector * BYTES).cast(),
                        ),
                    );
                }
                _mm256_storeu_si256(tile.to.add(row * tile.to_stride + vector * BYTES).cast(), sum);
            }
        }
    }
}

/// For one row's two words at `left`. The order of these instructions is the fastest on Zen 3, and the compiler
/// would change it.
///
/// # Safety
/// The processor has AVX2, and `left` is good for both words.
#[inline]
#[target_feature(enable = "avx2")]
unsafe fn add_products<const VECTORS: usize>(
    sums: &mut [__m256i; VECTORS],
    left: *const u8,
    [first, second]: &[[__m256i; VECTORS]; 2],
) {
    // SAFETY: the caller vouches for the words, and the assembly touches only these registers.
    unsafe {
        let [a0, a1] =
            [0, 1].map(|word| _mm256_set1_epi32(left.cast::<i32>().add(word).read_unaligned()));
        match sums.as_mut_slice() {
            [one, other] => asm!(
                "vpaddw {x}, {a0}, {second_0}",
                "vpaddw {y}, {a1}, {first_0}",
                "vpaddw {a0}, {a0}, {second_1}",
                "vpaddw {a1}, {a1}, {first_1}",
                "vpmaddwd {x}, {x}, {y}",
                "vpmaddwd {a0}, {a0}, {a1}",
                "vpaddd {one}, {one}, {x}",
                "vpaddd {other}, {other}, {a0}",
                one = inout(ymm_reg) *one,
                other = inout(ymm_reg) *other,
                a0 = inout(ymm_reg) a0 => _,
                a1 = inout(ymm_reg) a1 => _,
                first_0 = in(ymm_reg) first[0],
                first_1 = in(ymm_reg) first[VECTORS - 1],
                second_0 = in(ymm_reg) second[0],
                second_1 = in(ymm_reg) second[VECTORS - 1],
                x = out(ymm_reg) _,
                y = out(ymm_reg) _,
                options(nostack, preserves_flags)
            ),
            sums => {
                let products = _mm256_madd_epi16(
                    _mm256_add_epi16(a0, second[0]),
                    _mm256_add_epi16(a1, first[0]),
                );
                sums[0] = _mm256_add_epi32(sums[0], products);
            }
        }
    }
}
