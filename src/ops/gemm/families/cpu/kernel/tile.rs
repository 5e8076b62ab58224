//! The micro-kernel: a tile of accumulators that stays in registers for a whole block of the depth.

use super::product::{Product, Vector};
use super::simd::{Conversion, Simd, prefetch};
use super::{Format, LINE_BYTES, STEP_WORDS};

/// The arguments of a micro-kernel of some height and width. Strides count bytes.
///
/// For each row `r` and column `c`, it starts from the sum at `from + r * from_stride + c * word`,
/// or from zero if `from` is null. It adds, for `w` in `0..words` in that order, the product of the
/// words at `left + r * left_stride + w * word` and `right + w * right_stride + c * word`. It writes
/// the sum to `to + r * to_stride + c * word`. It touches nothing else, and needs no alignment.
///
/// So a sum does not depend on its place in a tile, nor on how the depth is cut into blocks.
#[derive(Clone, Copy)]
pub(crate) struct Tile {
    /// A multiple of the kernel's `depth_words`.
    pub words: usize,
    pub left: *const u8,
    pub left_stride: usize,
    pub right: *const u8,
    pub right_stride: usize,
    pub from: *const u8,
    pub from_stride: usize,
    pub to: *mut u8,
    pub to_stride: usize,
    pub ahead: Ahead,
    /// How far down the right operand a short tile asks ahead.
    pub lead_bytes: usize,
    /// If the kernel has a [`Surplus`](super::Surplus): those of the rows, and of the columns.
    pub surplus: [*const i32; 2],
}

/// Memory that a later call needs. For each `STEP_WORDS` of its depth, a kernel asks for the next
/// `lines` lines of the cache.
#[derive(Clone, Copy)]
pub(crate) struct Ahead {
    pub start: *const u8,
    pub lines: usize,
}

impl Ahead {
    pub(crate) const NOTHING: Self = Self { start: std::ptr::null(), lines: 0 };

    #[inline(always)]
    pub(super) fn fetch(&self, step: usize) {
        let mut line = self.start.wrapping_add(step * self.lines * LINE_BYTES);
        for _ in 0..self.lines {
            prefetch(line, false);
            // Keeps this rare loop from being unrolled into the registers that the product needs.
            line = std::hint::black_box(line).wrapping_add(LINE_BYTES);
        }
    }
}

pub(super) type TileFunction = unsafe fn(&Tile);

/// # Safety
/// The processor has `P`'s instructions, and the memory is as [`Tile`] says.
pub(super) unsafe fn multiply<P: Product, const ROWS: usize, const VECTORS: usize>(tile: &Tile) {
    // SAFETY: passed on from the caller.
    unsafe {
        P::enter(
            #[inline(always)]
            || multiply_in_registers::<P, ROWS, VECTORS>(tile),
        )
    }
}

#[inline(always)]
#[allow(clippy::needless_range_loop, reason = "plain loops are sure to be unrolled")]
unsafe fn multiply_in_registers<P: Product, const ROWS: usize, const VECTORS: usize>(tile: &Tile) {
    const UNROLLED: usize = 4;
    let (bytes, word) = (P::Simd::BYTES, P::FORMATS[0].word_bytes());
    // SAFETY: every access is one that `Tile` describes.
    unsafe {
        let mut accumulators = [[P::Simd::splat_32(0); VECTORS]; ROWS];
        for row in 0..if tile.from.is_null() { 0 } else { ROWS } {
            for vector in 0..VECTORS {
                let from = tile.from.add(row * tile.from_stride + vector * bytes);
                accumulators[row][vector] = P::Simd::load(Conversion::None, from);
            }
        }
        let (mut left, mut right) = (tile.left, tile.right);
        let (left_stride, right_stride) = (tile.left_stride, tile.right_stride);
        let lead_bytes = tile.lead_bytes;
        for step in 0..tile.words / STEP_WORDS {
            // A row at a time: all at once, they would use up the buffers for missed lines.
            if step < ROWS {
                for offset in (0..VECTORS * bytes).step_by(LINE_BYTES) {
                    prefetch(tile.to.add(step * tile.to_stride + offset), true);
                }
            }
            tile.ahead.fetch(step);
            for _ in 0..STEP_WORDS / UNROLLED {
                for _ in 0..UNROLLED {
                    add_word::<P, ROWS, VECTORS>(
                        &mut accumulators,
                        left,
                        left_stride,
                        right,
                        lead_bytes,
                    );
                    (left, right) = (left.wrapping_add(word), right.wrapping_add(right_stride));
                }
            }
        }
        for _ in 0..tile.words % STEP_WORDS {
            add_word::<P, ROWS, VECTORS>(&mut accumulators, left, left_stride, right, lead_bytes);
            (left, right) = (left.wrapping_add(word), right.wrapping_add(right_stride));
        }
        for row in 0..ROWS {
            for vector in 0..VECTORS {
                let to = tile.to.add(row * tile.to_stride + vector * bytes);
                to.cast::<Vector<P>>().write_unaligned(accumulators[row][vector]);
            }
        }
    }
}

#[inline(always)]
#[allow(clippy::needless_range_loop, reason = "plain loops are sure to be unrolled")]
unsafe fn add_word<P: Product, const ROWS: usize, const VECTORS: usize>(
    accumulators: &mut [[Vector<P>; VECTORS]; ROWS],
    left: *const u8,
    left_stride: usize,
    right: *const u8,
    lead_bytes: usize,
) {
    // SAFETY: the caller passes one word of each row, and one line of the right operand.
    unsafe {
        let mut columns = [P::Simd::splat_32(0); VECTORS];
        for vector in 0..VECTORS {
            let from = right.add(vector * P::Simd::BYTES);
            columns[vector] = P::Simd::load(Conversion::None, from);
            // A short tile waits for memory. In a tall one, asking costs more than it saves.
            if P::Simd::BYTES == LINE_BYTES && ROWS < 6 {
                prefetch(from.wrapping_add(lead_bytes), true);
            }
        }
        for row in 0..ROWS {
            let from = left.add(row * left_stride);
            let word = match P::FORMATS[0] {
                Format::F64 => P::Simd::splat_64(from.cast::<u64>().read_unaligned()),
                _ => P::Simd::splat_32(from.cast::<u32>().read_unaligned()),
            };
            for vector in 0..VECTORS {
                accumulators[row][vector] =
                    P::add(accumulators[row][vector], word, columns[vector]);
            }
        }
    }
}
