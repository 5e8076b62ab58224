//! One task's operands, and the way from its accumulators to D.

use std::cell::Cell;
use std::ops::Range;

use super::epilogue::{Accumulators, Epilogue};
use super::kernel::{Format, LINE_BYTES};
use super::machine::{Leads, Level};
use super::memory::padded_stride;
use super::operand::Operand;
use super::strategy::{Path, Strategy, Task, pieces};
use super::weights::Panels;
use crate::numeric::ElementType;

#[derive(Clone)]
pub(super) struct Job<'a> {
    pub level: Level,
    pub leads: Leads,
    pub strategy: &'a Strategy,
    pub task: Task,
    /// The part of the depth that is being summed.
    pub depth: Range<usize>,
    /// The accumulators of the earlier parts, a row of the task at a time; none if the depth is one part.
    pub totals: &'a [Cell<f64>],
    /// The elements of the depth that tiles take at a time.
    pub step: usize,
    /// The left operand and the right.
    pub operands: [Operand<'a>; 2],
    pub zero_points: [i32; 2],
    /// The right operand, if it was packed beforehand.
    pub panels: Option<Panels<'a>>,
    pub epilogue: &'a Epilogue<'a>,
}

/// Kernels multiply integers as they are packed. This makes up for their zero points, by
/// `sum((a - za) * (b - zb)) = sum(a * b) - za * sum(b) - zb * sum(a) + K * za * zb`.
pub(super) struct Corrections<'a> {
    /// For each operand: what its lines' sums are multiplied by, and those sums.
    factors: [i32; 2],
    line_sums: [&'a mut [i32]; 2],
    constant: i32,
}

impl Corrections<'_> {
    pub(super) fn is_needed(&self) -> bool {
        self.factors != [0, 0] || self.constant != 0
    }
}

impl Job<'_> {
    /// Sums the depth in segments, and those in f64: floats then lose no more than over one segment,
    /// and integers cannot wrap.
    pub(super) fn run(&self, scratch: &mut [u8]) {
        let run_part = |job: &Job<'_>, scratch: &mut [u8]| match self.strategy.path {
            Path::Dots => job.run_dots(scratch),
            _ => self.strategy.kernel.with_tiles(|| job.run_tiles(scratch)),
        };
        if self.depth.len() <= self.strategy.segment {
            return run_part(self, scratch);
        }
        let bytes = (self.task.rows.len() * self.task.cols.len() * size_of::<f64>())
            .next_multiple_of(LINE_BYTES);
        let (totals, rest) = scratch.split_at_mut(bytes);
        let totals: &mut [f64] = bytemuck::cast_slice_mut(totals);
        totals.fill(0.0);
        for depth in pieces(self.depth.clone(), self.strategy.segment) {
            run_part(
                &Job { depth, totals: Cell::from_mut(totals).as_slice_of_cells(), ..self.clone() },
                rest,
            );
        }
        self.finish_totals(totals, bytemuck::cast_slice_mut(rest));
    }

    fn finish_totals(&self, totals: &[f64], column: &mut [f64]) {
        let Task { batch, rows, cols } = &self.task;
        let finish = |rows: Range<usize>, cols: Range<usize>, totals: &[f64]| {
            let (bytes, stride) = (bytemuck::cast_slice(totals), cols.len() * size_of::<f64>());
            // SAFETY: the rectangle is in this task's, and tasks do not overlap.
            unsafe {
                self.epilogue.finish(
                    *batch,
                    rows,
                    cols,
                    Accumulators { element: ElementType::F64, bytes, stride },
                )
            };
        };
        if !self.strategy.transposed {
            return finish(rows.clone(), cols.clone(), totals);
        }
        for (index, col) in cols.clone().enumerate() {
            let own = totals[index..].iter().step_by(cols.len());
            column.iter_mut().zip(own).for_each(|(to, total)| *to = *total);
            finish(col..col + 1, rows.clone(), column);
        }
    }

    fn add_to_totals(
        &self,
        [rows, cols]: [Range<usize>; 2],
        (accumulators, stride): (&[u8], usize),
    ) {
        #[inline(always)]
        fn add<const N: usize>(
            totals: &[Cell<f64>],
            accumulators: &[u8],
            value: impl Fn([u8; N]) -> f64,
        ) {
            for (total, sum) in totals.iter().zip(accumulators.as_chunks().0) {
                total.set(total.get() + value(*sum));
            }
        }
        let (own, element) = (&self.task, self.strategy.kernel.formats[0].sum());
        self.level.enter(
            #[inline(always)]
            || {
                for (row, accumulators) in rows.zip(accumulators.chunks(stride)) {
                    let first =
                        (row - own.rows.start) * own.cols.len() + cols.start - own.cols.start;
                    let totals = &self.totals[first..][..cols.len()];
                    match element {
                        ElementType::F64 => add(totals, accumulators, f64::from_le_bytes),
                        ElementType::F32 => {
                            add(totals, accumulators, |sum| f32::from_le_bytes(sum).into())
                        }
                        _ => add(totals, accumulators, |sum| i32::from_le_bytes(sum).into()),
                    }
                }
            },
        );
    }

    fn lines(&self, side: usize) -> &Range<usize> {
        [&self.task.rows, &self.task.cols][side]
    }

    pub(super) fn corrections_bytes(&self) -> usize {
        (self.task.rows.len() + self.task.cols.len()) * size_of::<i32>()
    }

    pub(super) fn corrections<'a>(&self, room: &'a mut [u8]) -> Corrections<'a> {
        let packed_zero = |side: usize| {
            let operand = &self.operands[side];
            self.zero_points[side].wrapping_add(match (operand.view.element, operand.format) {
                (ElementType::I8, Format::U8) => 128,
                (ElementType::U8, Format::I8) => -128,
                _ => 0,
            })
        };
        let factors = [packed_zero(1), packed_zero(0)];
        let room: &mut [i32] = bytemuck::cast_slice_mut(&mut room[..self.corrections_bytes()]);
        let (rows, cols) = room.split_at_mut(self.task.rows.len());
        let constant =
            self.zero_points.into_iter().fold(self.depth.len() as i32, i32::wrapping_mul);
        if factors != [0, 0] || constant != 0 {
            rows.fill(0);
            cols.fill(0);
            if let Some(panels) = &self.panels {
                panels.add_line_sums(self.task.cols.start, &self.depth, cols);
            }
        }
        Corrections { factors, line_sums: [rows, cols], constant }
    }

    /// Takes in a block of one operand, best while it is in the cache.
    #[inline]
    pub(super) fn note(
        &self,
        corrections: &mut Corrections<'_>,
        side: usize,
        lines: &Range<usize>,
        depth: &Range<usize>,
    ) {
        if corrections.factors[side] != 0 && !(side == 1 && self.panels.is_some()) {
            let sums = &mut corrections.line_sums[side][lines.start - self.lines(side).start..];
            self.operands[side].add_line_sums(
                self.level,
                lines.start,
                depth.clone(),
                &mut sums[..lines.len()],
            );
        }
    }

    /// The `stage` that [`finish`](Self::finish) needs.
    pub(super) fn finish_bytes(&self) -> usize {
        let kernel = &self.strategy.kernel;
        let rows = self.task.rows.len().next_multiple_of(kernel.lanes());
        usize::from(self.strategy.transposed)
            * kernel.lanes()
            * padded_stride(rows * kernel.word_bytes())
    }

    /// Makes a rectangle of accumulators, which starts at `accumulators`, into elements of D, or adds it to the totals. If the strategy
    /// is transposed, there must be room for whole vectors of rows and columns.
    pub(super) fn finish(
        &self,
        [rows, cols]: [Range<usize>; 2],
        (accumulators, stride): (&mut [u8], usize),
        corrections: &Corrections<'_>,
        stage: &mut [u8],
    ) {
        let (kernel, batch) = (&self.strategy.kernel, self.task.batch);
        let (word, lanes, element) = (kernel.word_bytes(), kernel.lanes(), kernel.formats[0].sum());
        if corrections.is_needed() {
            let Corrections { factors, line_sums: [of_rows, of_cols], constant } = corrections;
            let of_rows = &of_rows[rows.start - self.task.rows.start..][..rows.len()];
            let of_cols = &of_cols[cols.start - self.task.cols.start..][..cols.len()];
            self.level.enter(
                #[inline(always)]
                || {
                    for (row, of_row) in accumulators.chunks_mut(stride).zip(of_rows) {
                        let base = constant.wrapping_sub(factors[0].wrapping_mul(*of_row));
                        let row: &mut [i32] = bytemuck::cast_slice_mut(row);
                        for (sum, of_col) in row.iter_mut().zip(of_cols) {
                            *sum = sum
                                .wrapping_add(base)
                                .wrapping_sub(factors[1].wrapping_mul(*of_col));
                        }
                    }
                },
            );
        }
        if !self.totals.is_empty() {
            return self.add_to_totals([rows, cols], (accumulators, stride));
        }
        if !self.strategy.transposed {
            // SAFETY: the rectangle is this task's, and tasks do not overlap.
            return unsafe {
                self.epilogue.finish(
                    batch,
                    rows,
                    cols,
                    Accumulators { element, bytes: accumulators, stride },
                )
            };
        }
        let height = rows.len().next_multiple_of(lanes);
        let stage_stride = padded_stride(height * word);
        for part in pieces(cols.clone(), lanes) {
            let from = &accumulators[(part.start - cols.start) * word..];
            kernel.moves.transpose((from, stride), (stage, stage_stride), [height, lanes], word);
            let accumulators = Accumulators { element, bytes: stage, stride: stage_stride };
            // SAFETY: as above.
            unsafe { self.epilogue.finish(batch, part, rows.clone(), accumulators) };
        }
    }
}
