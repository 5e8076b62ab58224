//! A B that is packed once, for any M.

use std::ops::Range;

use memmap2::MmapMut;
use rayon::prelude::*;

use super::kernel::{Conversion, Format, Kernel, LINE_BYTES, STEP_WORDS};
use super::machine::Level;
use super::memory::{borrow_scratch, pages};
use super::operand::{Operand, conversion};
use super::pack::Block;
use super::strategy::{LONG_SEGMENT, Side, pieces};
use crate::error::Result;
use crate::layout::Layout;
use crate::numeric::{ElementType, packing};
use crate::ops::gemm::problem::View;

/// How weights are packed. Plans with equal forms can share them.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Form {
    /// Its rows are the lines. For panels, only its type and sizes count.
    pub view: View,
    /// The format and width of panels. Weights that must be widened or scaled are kept as contiguous
    /// lines instead: widened, they would take up to eight times as long to read.
    pub panels: Option<(Format, usize)>,
}

impl Form {
    /// For `side` as the right operand of `kernel`.
    pub(super) fn new(side: Side, kernel: &Kernel, is_scaled: bool) -> Self {
        let (View { element, cols, batch_stride, .. }, format) = (side.view, kernel.formats[1]);
        let is_native = !is_scaled && conversion(element, format) == Some(Conversion::None);
        let stride = cols.next_multiple_of(LINE_BYTES * 8 / element.bits());
        let view = View {
            layout: Layout::RowMajor,
            stride,
            start_alignment: LINE_BYTES,
            batches: side.view.matrices(),
            batch_stride: if batch_stride == 0 { 0 } else { stride.saturating_mul(side.view.rows) },
            ..side.view
        };
        Self { view, panels: is_native.then_some((format, kernel.cols)) }
    }

    /// The bytes of a panel, and the panels of a matrix.
    fn panel_sizes(&self, (format, width): (Format, usize)) -> [usize; 2] {
        let words = self.view.cols.div_ceil(format.per_word()).next_multiple_of(STEP_WORDS);
        [words * width * format.word_bytes(), self.view.rows.div_ceil(width)]
    }
}

#[derive(Debug)]
pub(crate) struct Weights {
    pub(super) form: Form,
    pub(super) bytes: MmapMut,
    /// Of each line of each segment of each matrix, for panels of integers.
    line_sums: Vec<i32>,
}

/// One matrix as panels over its whole depth.
#[derive(Clone)]
pub(super) struct Panels<'a> {
    pub bytes: &'a [u8],
    pub stride: usize,
    line_sums: &'a [i32],
    lines: usize,
}

impl Panels<'_> {
    /// Adds to `sums` those of the lines from `first` on, over whole segments of the depth.
    pub(super) fn add_line_sums(&self, first: usize, depth: &Range<usize>, sums: &mut [i32]) {
        for segment in depth.start / LONG_SEGMENT..depth.end.div_ceil(LONG_SEGMENT) {
            let own = &self.line_sums[segment * self.lines + first..];
            sums.iter_mut().zip(own).for_each(|(sum, own)| *sum = sum.wrapping_add(*own));
        }
    }
}

impl Weights {
    pub(super) fn pack(form: Form, level: Level, source: Operand<'_>) -> Result<Self> {
        let View { element, rows, cols, batches, stride, .. } = form.view;
        let Some((format, width)) = form.panels else {
            let line_bytes = element.bytes(stride) as usize;
            let mut bytes = pages(line_bytes as u128 * rows as u128 * batches as u128)?;
            bytes.par_chunks_mut(line_bytes.max(1)).enumerate().for_each(|(index, line)| {
                let (batch, bits) = (index / rows, element.bits());
                for depth in 0..cols {
                    let offset = source.view.offset(batch, index % rows, depth);
                    packing::write(line, bits, depth, packing::read(source.bytes, bits, offset));
                }
            });
            return Ok(Self { form, bytes, line_sums: Vec::new() });
        };

        let [panel_bytes, panels] = form.panel_sizes((format, width));
        let mut bytes = pages(panel_bytes as u128 * panels as u128 * batches as u128)?;
        let lines_of = |panel: usize| panel * width..rows.min((panel + 1) * width);
        bytes.par_chunks_mut(panel_bytes.max(1)).enumerate().for_each(|(index, panel)| {
            const WORDS: usize = 256;
            let source = Operand { batch: index / panels, ..source };
            let mut stage = borrow_scratch(rayon::current_thread_index().unwrap_or(0));
            let parts = panel.chunks_mut(WORDS * width * format.word_bytes());
            for (depth, to) in pieces(0..cols, WORDS * format.per_word()).zip(parts) {
                let block = Block { lines: lines_of(index % panels), depth };
                source.pack_panels(&block, to, [width, WORDS], &mut stage);
            }
        });
        let is_integer = format.sum() == ElementType::I32;
        let segments = if is_integer { cols.div_ceil(LONG_SEGMENT) } else { 0 };
        let mut line_sums = packing::zeroed(segments as u128 * rows as u128 * batches as u128)?;
        line_sums.par_chunks_mut(rows.max(1)).enumerate().for_each(|(index, sums)| {
            let (batch, start) = (index / segments, index % segments * LONG_SEGMENT);
            Operand { batch, ..source }.add_line_sums(
                level,
                0,
                start..cols.min(start + LONG_SEGMENT),
                sums,
            );
        });
        Ok(Self { form, bytes, line_sums })
    }

    pub(crate) fn size_bytes(&self) -> usize {
        self.bytes.len() + size_of_val(&*self.line_sums)
    }

    pub(super) fn panels(&self, batch: usize) -> Option<Panels<'_>> {
        let [stride, panels] = self.form.panel_sizes(self.form.panels?);
        let matrix = batch % self.form.view.batches;
        let (lines, each) = (self.form.view.rows, self.line_sums.len() / self.form.view.batches);
        let line_sums = &self.line_sums[matrix * each..];
        Some(Panels { bytes: &self.bytes[matrix * panels * stride..], stride, line_sums, lines })
    }
}
