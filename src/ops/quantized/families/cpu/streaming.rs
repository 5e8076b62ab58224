//! The loop for a few rows, which goes at the speed of memory.
#![allow(clippy::needless_range_loop, reason = "plain loops are sure to be unrolled")]

use std::ops::Range;

use super::lanes::Lanes;
use super::widen::{Loop, NIBBLES, Numbers, Widener, centred};
use crate::matrix::quantized::format::{Offsets, PANEL, STEP};
use crate::ops::gemm::families::cpu::kernel::simd::prefetch;

/// The most rows that [`Streaming`] takes.
pub(super) const STREAMED_ROWS: usize = 4;
/// How far ahead of its reads a stream asks for lines, in the first cache and in the second.
const NEAR_BYTES: usize = 1024;
const FAR_BYTES: usize = 8192;

/// The octets over which sums of nibbles times bytes fit 16 bits.
const SHORT_OCTETS: usize = 4;

/// Adds the product of `ROWS` rows with a panel's `blocks` to the `totals`, reading each weight once.
///
/// The rows hold f32, or if `HOLDS_BYTES` i8, and then the codes are integers of four bits.
pub(super) struct Streaming<'a, const ROWS: usize, const HOLDS_BYTES: bool> {
    pub blocks: &'a [u8],
    /// For each row, its elements, and with minima or bytes their sum over each group.
    pub rows: [(&'a [u8], &'a [f32]); ROWS],
    pub totals: &'a mut [[f32; PANEL]; ROWS],
}

impl<const ROWS: usize, const HOLDS_BYTES: bool> Loop for Streaming<'_, ROWS, HOLDS_BYTES> {
    #[inline(always)]
    unsafe fn run<S: Lanes, const WAY: u8>(self, widener: &Widener) {
        // SAFETY: passed on from the caller.
        unsafe {
            if const { HOLDS_BYTES && WAY > NIBBLES } {
                unreachable!("wider codes go to the GEMM's micro-kernels")
            } else if const { S::ROOMY && !HOLDS_BYTES || ROWS == 1 } {
                self.in_vectors::<S, WAY, 4>(widener)
            } else {
                self.in_vectors::<S, WAY, 2>(widener)
            }
        }
    }
}

impl<const ROWS: usize, const HOLDS_BYTES: bool> Streaming<'_, ROWS, HOLDS_BYTES> {
    /// # Safety
    /// As for [`Loop::run`].
    #[inline(always)]
    unsafe fn in_vectors<S: Lanes, const WAY: u8, const COUNT: usize>(self, widener: &Widener) {
        let (format, block_bytes) = (widener.format, widener.format.block_bytes());
        let (steps, groups, octets) =
            (self.blocks.len() / block_bytes, format.groups(), format.depth / 8);
        let (size, has_minima) =
            (if HOLDS_BYTES { 1 } else { size_of::<f32>() }, format.offsets == Offsets::Minima);
        assert!(
            self.rows.iter().all(|(values, sums)| values.len() >= steps * STEP * size
                && sums.len() >= steps * groups)
        );
        assert!(!HOLDS_BYTES || octets % SHORT_OCTETS == 0);
        // An octet of a panel has as many lines as a code has bits.
        let lines = const { [4, 4, 6, 8, 8][WAY as usize] };
        let near = if COUNT * S::LANES == PANEL { NEAR_BYTES } else { block_bytes };
        for (step, block) in self.blocks.chunks_exact(block_bytes).map(<[u8]>::as_ptr).enumerate() {
            for line in (widener.planes[0].start..block_bytes).step_by(64) {
                prefetch(block.wrapping_add(block_bytes + line), true);
                prefetch(block.wrapping_add(3 * block_bytes + line), false);
            }
            for channel in (0..PANEL).step_by(COUNT * S::LANES) {
                let fetch = |octet: usize| {
                    for line in 0..if channel == 0 { lines } else { 0 } {
                        let own = block.wrapping_add((octet * lines + line) * 64);
                        prefetch(own.wrapping_add(near), true);
                        prefetch(own.wrapping_add(near + FAR_BYTES), false);
                    }
                };
                for group in 0..groups {
                    // SAFETY: the block is whole, the rows were just found long enough, and a panel is whole vectors.
                    unsafe {
                        let (numbers, first) = (
                            widener.numbers::<S, COUNT>(block, group, channel),
                            block.add(4 * channel),
                        );
                        let (x, own) = (
                            self.rows.map(|it| it.0.as_ptr().add(step * STEP * size)),
                            group * octets..(group + 1) * octets,
                        );
                        let sums = match HOLDS_BYTES {
                            true => Self::sum_bytes::<S, COUNT>(first, x, own, fetch),
                            false => Self::sum_floats::<S, WAY, COUNT>(
                                widener, &numbers, first, x, own, fetch,
                            ),
                        };
                        for row in 0..ROWS {
                            let of_x = *self.rows[row].1.get_unchecked(step * groups + group);
                            for vector in 0..COUNT {
                                let (Numbers { scale, zero, minimum }, sum) =
                                    (numbers[vector], sums[row][vector]);
                                let sum =
                                    if HOLDS_BYTES { centred::<S>(sum, zero, of_x) } else { sum };
                                let place = self.totals[row]
                                    .as_mut_ptr()
                                    .add(channel + vector * S::LANES)
                                    .cast::<S::Vector>();
                                let total = S::add_f32_products(place.read_unaligned(), sum, scale);
                                place.write_unaligned(if has_minima {
                                    S::add_f32_products(total, S::splat_32(of_x.to_bits()), minimum)
                                } else {
                                    total
                                });
                            }
                        }
                    }
                }
            }
        }
    }

    /// The sums over some `octets` of the channels whose first word is at `first`.
    ///
    /// # Safety
    /// As for [`Widener::words`], and each of `x` is at a whole step.
    #[inline(always)]
    unsafe fn sum_floats<S: Lanes, const WAY: u8, const COUNT: usize>(
        widener: &Widener,
        numbers: &[Numbers<S::Vector>; COUNT],
        first: *const u8,
        x: [*const u8; ROWS],
        octets: Range<usize>,
        fetch: impl Fn(usize),
    ) -> [[S::Vector; COUNT]; ROWS] {
        // SAFETY: passed on from the caller.
        unsafe {
            let mut sums = [[S::splat_32(0); COUNT]; ROWS];
            for octet in octets {
                fetch(octet);
                let mut words = [[S::splat_32(0); 2]; COUNT];
                for vector in 0..COUNT {
                    words[vector] = Widener::words::<S, WAY>(first.add(vector * S::BYTES), octet);
                }
                macro_rules! elements {
                    ($($element:literal)*) => {$(
                        for vector in 0..COUNT {
                            let weight = widener.value::<S, WAY>(words[vector], $element, numbers[vector].zero);
                            for row in 0..ROWS {
                                let x = x[row].cast::<[u32; 8]>().add(octet).cast::<u32>().add($element).read_unaligned();
                                sums[row][vector] = S::add_f32_products(sums[row][vector], weight, S::splat_32(x));
                            }
                        }
                    )*};
                }
                elements!(0 1 2 3 4 5 6 7);
            }
            sums
        }
    }

    /// The same as integers, with the codes' zero still in them.
    ///
    /// # Safety
    /// The same.
    #[inline(always)]
    unsafe fn sum_bytes<S: Lanes, const COUNT: usize>(
        first: *const u8,
        x: [*const u8; ROWS],
        octets: Range<usize>,
        fetch: impl Fn(usize),
    ) -> [[S::Vector; COUNT]; ROWS] {
        // SAFETY: passed on from the caller.
        unsafe {
            let (mut sums, mask) = ([[S::splat_32(0); COUNT]; ROWS], S::splat_32(0x0F0F_0F0F));
            for run in octets.start / SHORT_OCTETS..octets.end / SHORT_OCTETS {
                let mut short = [[S::splat_32(0); COUNT]; ROWS];
                for octet in run * SHORT_OCTETS..(run + 1) * SHORT_OCTETS {
                    fetch(octet);
                    for vector in 0..COUNT {
                        let [words, _] =
                            Widener::words::<S, NIBBLES>(first.add(vector * S::BYTES), octet);
                        let nibbles = [S::and(words, mask), S::and(S::shift(words, 4), mask)];
                        for row in 0..ROWS {
                            for half in 0..2 {
                                let x = S::splat_32(
                                    x[row].cast::<u32>().add(2 * octet + half).read_unaligned(),
                                );
                                short[row][vector] =
                                    S::add_nibble_products(short[row][vector], nibbles[half], x);
                            }
                        }
                    }
                }
                for row in 0..ROWS {
                    for vector in 0..COUNT {
                        sums[row][vector] = S::add_halves(sums[row][vector], short[row][vector]);
                    }
                }
            }
            sums
        }
    }
}
