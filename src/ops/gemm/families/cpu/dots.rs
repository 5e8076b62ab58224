//! The loops around the dot kernel, for products whose time goes into reading the right operand.

use std::array::from_fn;
use std::ops::Range;

use super::job::Job;
use super::kernel::{Conversion, DOT_LINES, DOT_ROWS, Dots};
use super::memory::{carve, padded_stride};
use super::pack::Block;
use super::strategy::pieces;
use crate::numeric::ElementType;

/// The elements of each row that are packed at a time. It is fixed, since the accumulators depend on it.
const DEPTH: usize = 4096;
/// Shorter lines are read with their neighbours, as one stream.
const LONG_LINE_BYTES: u128 = 512;

impl Job<'_> {
    pub(super) fn run_dots(&self, scratch: &mut [u8]) {
        let (kernel, [left, right]) = (&self.strategy.kernel, &self.operands);
        let (rows, cols, word) = (&self.task.rows, &self.task.cols, kernel.word_bytes());
        let (step, lanes) = (DEPTH.min(self.depth.len()), kernel.lanes());
        let stride = padded_stride(left.padded_words(step) * word);
        let accumulator_stride =
            padded_stride(cols.len().next_multiple_of(DOT_LINES.max(lanes)) * word);
        // Transposing, in packing or in finishing, goes by whole vectors of rows.
        let height = DOT_ROWS.max(lanes);
        let stage_bytes =
            left.stage_bytes(DOT_ROWS, step).max(DOT_LINES * stride).max(self.finish_bytes());
        let [lines, accumulators, corrections, stage] = carve(
            scratch,
            [height * stride, height * accumulator_stride, self.corrections_bytes(), stage_bytes],
        );
        let mut corrections = self.corrections(corrections);
        let kernel_rows = if rows.len() == 1 { 1 } else { DOT_ROWS };
        accumulators[..kernel_rows * accumulator_stride].fill(0);
        let on_packed = kernel.dots(Conversion::None, false, rows.len());
        let on_packed = on_packed.expect("a kernel for dots takes its own format");
        let on_stored = right
            .conversion
            .and_then(|conversion| kernel.dots(conversion, right.scales.is_some(), rows.len()));
        let per_vector = lanes * right.format.per_word();
        // Lines that lie far apart, each followed by the next call's, make a few long streams, which
        // the processor fetches ahead far better than many short ones.
        let calls = cols.len().div_ceil(DOT_LINES);
        let is_long = right.view.element.bytes(step) >= LONG_LINE_BYTES;
        let (run, spacing) = if is_long { (1, calls) } else { (DOT_LINES, 1) };

        for depth in pieces(self.depth.clone(), DEPTH) {
            left.pack_lines(
                &Block { lines: rows.clone(), depth: depth.clone() },
                lines,
                stride,
                stage,
            );
            lines[rows.len() * stride..kernel_rows * stride].fill(0);
            self.note(&mut corrections, 0, rows, &depth);
            let [groups, group] =
                on_stored.map_or([0, 0], |_| self.groups_in_place(&depth, per_vector));
            let rest = depth.start + groups * group..depth.end;
            for first in (cols.start..).step_by(run).take(calls) {
                // Past the end, the last line stands in; those accumulators are never read.
                let last = (cols.end - 1 - first) / spacing;
                let line = |index: usize| first + index.min(last) * spacing;
                let runs = (0..DOT_LINES.min(last + 1))
                    .step_by(run)
                    .map(|index| (index, line(index)..cols.end.min(line(index) + run)));
                let mut dots = Dots {
                    groups,
                    group_vectors: group / per_vector,
                    left: lines.as_ptr(),
                    left_stride: stride,
                    lines: [std::ptr::null(); DOT_LINES],
                    ahead: right.stride_bytes().wrapping_mul(run),
                    lead_bytes: self.leads.line_bytes,
                    scales: [std::ptr::null(); DOT_LINES],
                    accumulators: accumulators[(first - cols.start) * word..].as_mut_ptr(),
                    accumulator_stride,
                    accumulator_spacing: spacing * word,
                };
                if let Some(on_stored) = on_stored.filter(|_| groups > 0) {
                    let bytes = right.view.element.bytes(groups * group) as usize;
                    dots.lines =
                        from_fn(|index| right.at(line(index), depth.start)[..bytes].as_ptr());
                    if let Some(table) = right.scales {
                        dots.scales = from_fn(|index| {
                            right.scales_from(table, line(index), depth.start)[..groups].as_ptr()
                        });
                    }
                    // SAFETY: the lines and scales were just sliced, and the scratch was cut for
                    // the kernel's rows, this depth and whole groups of lines.
                    unsafe { on_stored(&dots) };
                }
                if !rest.is_empty() {
                    for (index, lines) in runs.clone() {
                        let block = Block { lines, depth: rest.clone() };
                        right.pack_lines(&block, &mut stage[index * stride..], stride, &mut []);
                    }
                    dots.lines = from_fn(|index| stage[index.min(last) * stride..].as_ptr());
                    dots.left = lines[groups * group * left.format.bytes()..].as_ptr();
                    (dots.groups, dots.group_vectors, dots.ahead) =
                        (1, rest.len().div_ceil(per_vector), 0);
                    // SAFETY: as above; both sides are padded to whole vectors.
                    unsafe { on_packed(&dots) };
                }
                runs.for_each(|(_, lines)| self.note(&mut corrections, 1, &lines, &depth));
            }
        }
        self.finish(
            [rows.clone(), cols.clone()],
            (accumulators, accumulator_stride),
            &corrections,
            stage,
        );
    }

    /// How many groups of how many elements, from the start of `depth`, a kernel can read where
    /// they lie. Each is whole vectors under one scale, and starts on a byte.
    fn groups_in_place(&self, depth: &Range<usize>, per_vector: usize) -> [usize; 2] {
        let right = &self.operands[1];
        let offsets = right.view.stride | right.view.offset(right.batch, 0, 0);
        let is_on_bytes = right.view.element.bits() >= 8 || offsets.is_multiple_of(2);
        match right.scales.map(|table| table.scales.depth) {
            _ if right.scales.is_some_and(|table| table.scales.element != ElementType::F32) => {
                [0, 0]
            }
            _ if !is_on_bytes || !right.is_dense() || depth.len() < per_vector => [0, 0],
            None => [1, depth.len() / per_vector * per_vector],
            Some(block)
                if block.is_multiple_of(per_vector) && depth.start.is_multiple_of(block) =>
            {
                [depth.len() / block, block]
            }
            Some(_) => [0, 0],
        }
    }
}
