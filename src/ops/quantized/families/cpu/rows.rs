//! The rows of A as the CPU's loops read them: in the weights' order of K, in whole steps, and as f32 or i8.

use crate::matrix::quantized::format::{Offsets, STEP, Scaling};
use crate::numeric::{ElementType, packing};
use crate::ops::gemm::families::cpu::kernel::{Conversion, Moves};
use crate::ops::gemm::families::cpu::machine::Level;
use crate::ops::gemm::families::cpu::memory::padded_stride;
use crate::ops::quantized::Checked;

/// What is converted at a time.
const PIECE: usize = 8 * STEP;

/// A row is its elements, and then floats: its sum over each group, its scale, and the bits of its whole sum.
#[derive(Clone, Copy, Debug)]
pub(super) struct Rows {
    from: ElementType,
    depth: usize,
    group_depth: usize,
    is_rounded: bool,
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
            is_rounded: problem.is_dynamic,
            needs_sums: format.offsets == Offsets::Minima || holds_bytes && !is_by_channel,
            holds_bytes,
        }
    }

    fn element_bytes(&self) -> usize {
        self.depth.next_multiple_of(STEP) * if self.holds_bytes { 1 } else { size_of::<f32>() }
    }

    fn groups(&self) -> usize {
        self.depth.next_multiple_of(STEP) / self.group_depth
    }

    pub(super) fn stride(&self) -> usize {
        padded_stride(self.element_bytes() + (self.groups() + 2) * size_of::<f32>())
    }

    /// A row's elements, its groups' sums, its scale, and if it holds bytes their sum.
    #[inline]
    pub(super) fn parts<'a>(&self, row: &'a [u8]) -> (&'a [u8], &'a [f32], f32, i32) {
        let (elements, rest) = row[..self.stride()].split_at(self.element_bytes());
        let (sums, rest) = bytemuck::cast_slice::<_, f32>(rest).split_at(self.groups());
        (elements, sums, rest[0], rest[1].to_bits() as i32)
    }

    /// Fills `to` with the row's elements from `first` on, and zeros past its end.
    #[inline(always)]
    fn read(&self, moves: &Moves, (row, permutation): (&[u8], &[[u8; 4]]), first: usize, to: &mut [f32]) {
        let (values, padding) = to.split_at_mut(to.len().min(self.depth - first));
        padding.fill(0.0);
        if permutation.is_empty() {
            let conversion = match self.from {
                ElementType::F16 => Conversion::F16ToF32,
                ElementType::Bf16 => Conversion::Bf16ToF32,
                _ => Conversion::None,
            };
            return moves.convert(conversion, &row[first * self.from.bits() / 8..], bytemuck::cast_slice_mut(values));
        }
        for (to, column) in values.iter_mut().zip(&permutation[first..]) {
            let column = u32::from_le_bytes(*column) as usize;
            *to = if column < self.depth { packing::value(row, self.from, column) as f32 } else { 0.0 };
        }
    }

    /// `from` is a row of A, and the weights' permutation.
    pub(super) fn write(&self, level: Level, moves: &Moves, from: (&[u8], &[[u8; 4]]), to: &mut [u8], room: &mut [f32]) {
        let (elements, rest) = to.split_at_mut(self.element_bytes());
        let (sums, rest) = bytemuck::cast_slice_mut::<_, f32>(rest).split_at_mut(self.groups());
        let padded = self.depth.next_multiple_of(STEP);
        let pieces = || (0..padded).step_by(PIECE).map(|first| (first, PIECE.min(padded - first)));
        level.enter(
            #[inline(always)]
            || {
                // As bits, NaN is above infinity.
                let (mut largest, mut whole) = (0, 0);
                for (first, count) in pieces().filter(|_| self.is_rounded) {
                    self.read(moves, from, first, &mut room[..count]);
                    largest = room[..count].iter().fold(largest, |largest, it| largest.max(it.abs().to_bits()));
                }
                let scale = match f32::from_bits(largest) {
                    _ if !self.is_rounded => 1.0,
                    largest if largest.is_finite() => (largest / 127.0).max(f32::MIN_POSITIVE),
                    _ => f32::NAN,
                };
                let factor = if scale.is_nan() { 0.0 } else { scale.recip() };
                for (first, count) in pieces() {
                    let values = &mut room[..count];
                    if !self.is_rounded || padded > PIECE {
                        self.read(moves, from, first, values);
                    }
                    // Added to this, a number is rounded to an integer, which is then its last bits.
                    const ROUNDER: f32 = 12582912.0;
                    if self.holds_bytes {
                        let bytes = &mut elements[first..][..count];
                        bytes.iter_mut().zip(&*values).for_each(|(to, it)| *to = (it * factor + ROUNDER).to_bits() as u8);
                        let sum = |bytes: &[u8]| bytes.iter().map(|it| i32::from(*it as i8)).sum::<i32>();
                        whole += sum(bytes);
                        for (to, group) in sums[first / self.group_depth..].iter_mut().zip(bytes.chunks(self.group_depth)).filter(|_| self.needs_sums) {
                            *to = sum(group) as f32;
                        }
                        continue;
                    }
                    if self.is_rounded {
                        values.iter_mut().for_each(|it| *it = *it * factor + ROUNDER - ROUNDER);
                    }
                    elements[4 * first..][..4 * count].copy_from_slice(bytemuck::cast_slice(values));
                    for (to, group) in sums[first / self.group_depth..].iter_mut().zip(values.chunks(self.group_depth)).filter(|_| self.needs_sums) {
                        let quads = group.as_chunks::<4>().0.iter();
                        *to = quads.fold([0.0; 4], |all, it| std::array::from_fn(|lane| all[lane] + it[lane])).iter().sum();
                    }
                }
                rest[..2].copy_from_slice(&[scale, f32::from_bits(whole as u32)]);
            },
        );
    }
}
