//! The rows of A as the CPU's loops read them: in the weights' order of K, in whole steps, and as f32 or i8.

use crate::matrix::quantized::format::{Offsets, STEP, Scaling};
use crate::numeric::{ElementType, packing};
use crate::ops::gemm::families::cpu::kernel::{Conversion, Moves};
use crate::ops::gemm::families::cpu::machine::Level;
use crate::ops::gemm::families::cpu::memory::padded_stride;
use crate::ops::quantized::Checked;
use crate::ops::quantized::dynamic::{
    Dynamic, LARGEST_NVFP4, LEAST_MX_EXPONENT, LEAST_NVFP4_EXPONENT,
};

/// What is converted at a time.
const PIECE: usize = 8 * STEP;

/// The step of an f32's bits from one power of two to the next.
const OCTAVE: u32 = 1 << 23;

/// The least power of two, from 2^`least` on, whose product with `limit` covers `most`. NaN if none does.
#[inline(always)]
fn covering_power(most: f32, limit: f32, least: i32) -> f32 {
    let exponent = (most.to_bits() as i32 - limit.to_bits() as i32 + OCTAVE as i32 - 1) >> 23;
    if most.is_finite() {
        f32::from_bits((127 + exponent.max(least)) as u32 * OCTAVE)
    } else {
        f32::NAN
    }
}

/// Rounds each block of `values` to the floats of `dynamic` times its scale.
#[inline(always)]
fn round_blocks(values: &mut [f32], dynamic: Dynamic) {
    /// The bits of an f32 that an e4m3 lacks.
    const PAST_E4M3: u32 = (OCTAVE >> 3) - 1;
    let (largest, least_normal, mantissa_bits) =
        if dynamic == Dynamic::Mxfp8 { (448f32, 1f32 / 64.0, 3) } else { (6.0, 1.0, 1) };
    for block in values.chunks_exact_mut(dynamic.block_depth()) {
        let most = f32::from_bits(block.iter().fold(0, |most, it| it.abs().to_bits().max(most)));
        let scale = match dynamic {
            Dynamic::Nvfp4 => f32::from_bits(
                ((most / largest).max(1.0 / 64.0).to_bits() + PAST_E4M3) & !PAST_E4M3,
            ),
            _ => covering_power(most, largest, LEAST_MX_EXPONENT),
        };
        for value in block {
            // Added to this, a magnitude keeps only the bits that the element has.
            let scaled = (*value / scale).abs();
            let rounder = f32::from_bits(
                (scaled.max(least_normal).to_bits() / OCTAVE + 23 - mantissa_bits) * OCTAVE,
            );
            *value = ((scaled + rounder - rounder) * scale).copysign(*value);
        }
    }
}

/// A row is its elements, and then floats: its sum over each group, its scale, and the bits of its whole sum.
#[derive(Clone, Copy, Debug)]
pub(super) struct Rows {
    from: ElementType,
    depth: usize,
    group_depth: usize,
    groups: usize,
    dynamic: Option<Dynamic>,
    needs_sums: bool,
    pub holds_bytes: bool,
}

impl Rows {
    pub(super) fn new(problem: &Checked, holds_bytes: bool) -> Self {
        let format = problem.storage.format;
        let is_by_channel = (format.scaling, format.offsets) == (Scaling::Channel, Offsets::Middle);
        Self {
            from: problem.routed.canonical.a.element,
            depth: problem.storage.depth,
            group_depth: format.depth,
            groups: problem.storage.depth.next_multiple_of(STEP) / format.depth,
            dynamic: problem.dynamic,
            needs_sums: format.offsets == Offsets::Minima
                || holds_bytes && (!is_by_channel || format.codes.bits() == 4),
            holds_bytes,
        }
    }

    pub(super) fn element_bytes(&self) -> usize {
        self.depth.next_multiple_of(STEP) * if self.holds_bytes { 1 } else { size_of::<f32>() }
    }

    pub(super) fn stride(&self) -> usize {
        padded_stride(self.element_bytes() + (self.groups + 2) * size_of::<f32>())
    }

    /// A row's elements, its groups' sums, its scale, and if it holds bytes their sum.
    #[inline]
    pub(super) fn parts<'a>(&self, row: &'a [u8]) -> (&'a [u8], &'a [f32], f32, i32) {
        let (elements, rest) = row[..self.stride()].split_at(self.element_bytes());
        let (sums, rest) = bytemuck::cast_slice::<_, f32>(rest).split_at(self.groups);
        (elements, sums, rest[0], rest[1].to_bits() as i32)
    }

    /// The row's elements from `first` on, as many as fit `room`, with zeros past its end.
    #[inline(always)]
    fn read<'a>(
        &self,
        moves: &Moves,
        (row, permutation): (&'a [u8], &[[u8; 4]]),
        first: usize,
        room: &'a mut [f32],
    ) -> &'a [f32] {
        let (own, count) =
            (&row[first * self.from.bits() / 8..], room.len().min(self.depth - first));
        if (self.from, count, permutation.len()) == (ElementType::F32, room.len(), 0)
            && let Ok(floats) = bytemuck::try_cast_slice(&own[..4 * count])
        {
            return floats;
        }
        let (values, padding) = room.split_at_mut(count);
        padding.fill(0.0);
        if permutation.is_empty() {
            let conversion = match self.from {
                ElementType::F16 => Conversion::F16ToF32,
                ElementType::Bf16 => Conversion::Bf16ToF32,
                _ => Conversion::None,
            };
            moves.convert(conversion, own, bytemuck::cast_slice_mut(values));
        }
        for (to, column) in values.iter_mut().zip(permutation.iter().skip(first)) {
            let column = u32::from_le_bytes(*column) as usize;
            *to = if column < self.depth {
                packing::value(row, self.from, column) as f32
            } else {
                0.0
            };
        }
        room
    }

    /// `from` is a row of A, and the weights' permutation.
    pub(super) fn write(
        &self,
        level: Level,
        moves: &Moves,
        from: (&[u8], &[[u8; 4]]),
        to: &mut [u8],
        room: &mut [f32],
    ) {
        let (elements, rest) = to.split_at_mut(self.element_bytes());
        let (sums, rest) = bytemuck::cast_slice_mut::<_, f32>(rest).split_at_mut(self.groups);
        let padded = self.depth.next_multiple_of(STEP);
        let pieces = || (0..padded).step_by(PIECE).map(|first| (first, PIECE.min(padded - first)));
        let has_scale = matches!(self.dynamic, Some(Dynamic::Int8 | Dynamic::Nvfp4));
        let is_int8 = self.dynamic == Some(Dynamic::Int8);
        level.enter(
            #[inline(always)]
            || {
                // As bits, NaN is above infinity.
                let (mut largest, mut whole) = (0, 0);
                for (first, count) in pieces().filter(|_| has_scale) {
                    let values = self.read(moves, from, first, &mut room[..count]);
                    largest =
                        values.iter().fold(largest, |largest, it| largest.max(it.abs().to_bits()));
                }
                let scale = match f32::from_bits(largest) {
                    _ if !has_scale => 1.0,
                    largest if !is_int8 => {
                        covering_power(largest, LARGEST_NVFP4, LEAST_NVFP4_EXPONENT)
                    }
                    largest if largest.is_finite() => (largest / 127.0).max(f32::MIN_POSITIVE),
                    _ => f32::NAN,
                };
                let factor = if scale.is_nan() { 0.0 } else { scale.recip() };
                for (first, count) in pieces() {
                    let values = self.read(moves, from, first, &mut room[..count]);
                    // Added to this, a number is rounded to an integer, which is then its last bits.
                    const ROUNDER: f32 = 12582912.0;
                    if self.holds_bytes {
                        let bytes = &mut elements[first..][..count];
                        for (to, value) in bytes.iter_mut().zip(values) {
                            *to = (value * factor + ROUNDER).to_bits() as u8;
                            whole += i32::from(*to as i8);
                        }
                        let sum = |run: &[u8; 32]| {
                            i32::from(run.iter().map(|it| i16::from(*it as i8)).sum::<i16>())
                        };
                        for (to, group) in sums[first / self.group_depth..]
                            .iter_mut()
                            .zip(bytes.chunks(self.group_depth))
                            .take_while(|_| self.needs_sums)
                        {
                            *to = group.as_chunks().0.iter().map(sum).sum::<i32>() as f32;
                        }
                        continue;
                    }
                    let own: &mut [f32] =
                        bytemuck::cast_slice_mut(&mut elements[4 * first..][..4 * count]);
                    for (to, value) in own.iter_mut().zip(values) {
                        *to = if is_int8 {
                            value * factor + ROUNDER - ROUNDER
                        } else {
                            value * factor
                        };
                    }
                    if let Some(dynamic) = self.dynamic.filter(|_| !is_int8) {
                        round_blocks(own, dynamic);
                    }
                    for (to, group) in sums[first / self.group_depth..]
                        .iter_mut()
                        .zip(own.chunks(self.group_depth))
                        .take_while(|_| self.needs_sums)
                    {
                        let quads = group.as_chunks::<4>().0.iter();
                        *to = quads
                            .fold([0.0; 4], |all, it| {
                                std::array::from_fn(|lane| all[lane] + it[lane])
                            })
                            .iter()
                            .sum();
                    }
                }
                rest[..2].copy_from_slice(&[scale, f32::from_bits(whole as u32)]);
            },
        );
    }
}
