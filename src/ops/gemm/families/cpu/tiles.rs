//! The loops around the micro-kernel.
//!
//! For each block of the depth, the right operand's panels are packed to stay in the second cache.
//! One tile's rows of the left operand then stay in the first cache while they meet every panel.

use std::ops::Range;

use super::job::Job;
use super::kernel::{Ahead, Kernel, LINE_BYTES, STEP_WORDS, Surplus, Tile};
use super::memory::{carve, padded_stride};
use super::pack::{BAND, Block};
use super::strategy::pieces;

/// A right operand that spans no more than this is as near as a copy of it would be.
const SMALL_BYTES: usize = 64 << 10;

/// A block of the right operand: word `w` of panel `p` starts at `p * panel_stride + w * stride`.
struct Right<'a> {
    bytes: &'a [u8],
    panel_stride: usize,
    stride: usize,
    /// The depth that a kernel goes through.
    words: usize,
    panels: usize,
    /// Of each column, if the kernel has one.
    surplus: &'a [i32],
}

impl<'a> Right<'a> {
    /// A kernel that has one only ever gets panels that were packed for it.
    fn with_surplus(self, kernel: &Kernel, room: &'a mut [i32]) -> Self {
        let Some(surplus) = kernel.surplus else { return self };
        for (panel, sums) in room.chunks_mut(kernel.cols).enumerate() {
            surplus.of_panel(
                &self.bytes[panel * self.panel_stride..][..self.words * self.stride],
                sums,
            );
        }
        Self { surplus: room, ..self }
    }
}

/// Some rows of the left operand over one block of the depth, and where their accumulators stand.
struct Strip<'a> {
    rows: Range<usize>,
    depth: Range<usize>,
    left: &'a [u8],
    left_stride: usize,
    accumulators: &'a mut [u8],
    accumulator_stride: usize,
    /// Whether whole tiles go straight to D.
    is_final: bool,
}

impl Job<'_> {
    pub(super) fn run_tiles(&self, scratch: &mut [u8]) {
        let (kernel, [left, right], step) = (&self.strategy.kernel, &self.operands, self.step);
        let (rows, cols, word) = (&self.task.rows, &self.task.cols, kernel.word_bytes());
        let (words, width) = (left.padded_words(step), cols.len().next_multiple_of(kernel.cols));
        let band = if left.is_along_depth() { kernel.rows } else { BAND };
        let (left_stride, accumulator_stride) =
            (padded_stride(words * word), padded_stride(width * word));
        // Otherwise one tile's rows are finished before the next one's are begun.
        let keeps_accumulators = self.strategy.transposed || step < self.depth.len();
        let accumulator_rows = if keeps_accumulators {
            rows.len() + kernel.rows.max(kernel.lanes())
        } else {
            kernel.rows
        };
        let stages =
            [left.stage_bytes(BAND, step), right.stage_bytes(width, step), self.finish_bytes()];
        let [panels, surplus, lines, accumulators, corrections, stage] = carve(
            scratch,
            [
                if self.panels.is_some() { 0 } else { width * words * word },
                kernel.surplus.map_or(0, |_| width * word),
                band * left_stride,
                accumulator_rows * accumulator_stride,
                self.corrections_bytes(),
                stages.into_iter().fold(0, usize::max),
            ],
        );
        let mut corrections = self.corrections(corrections);
        let is_plain = !self.strategy.transposed
            && self.totals.is_empty()
            && !corrections.is_needed()
            && self.epilogue.is_plain_copy_of(kernel.formats[0].sum());

        for depth in pieces(self.depth.clone(), step) {
            let is_last = depth.end == self.depth.end;
            let right = self
                .right_block(&depth, panels, stage)
                .with_surplus(kernel, bytemuck::cast_slice_mut(surplus));
            self.note(&mut corrections, 1, cols, &depth);
            for band in pieces(rows.clone(), band) {
                let block = Block { lines: band.clone(), depth: depth.clone() };
                let (left, left_stride) = self.left_band(&block, (lines, left_stride), stage);
                self.note(&mut corrections, 0, &band, &depth);
                for strip in pieces(band.clone(), kernel.rows) {
                    let first_accumulator =
                        if keeps_accumulators { strip.start - rows.start } else { 0 };
                    let accumulators = &mut accumulators[first_accumulator * accumulator_stride..];
                    if is_last && !is_plain && !self.strategy.transposed {
                        self.epilogue.prefetch(self.task.batch, strip.clone(), cols);
                    }
                    let written = self.multiply(
                        Strip {
                            rows: strip.clone(),
                            depth: depth.clone(),
                            left: &left[(strip.start - band.start) * left_stride..],
                            left_stride,
                            accumulators,
                            accumulator_stride,
                            is_final: is_last && is_plain,
                        },
                        &right,
                    );
                    if is_last && !self.strategy.transposed && written < cols.len() {
                        let rest = (&mut accumulators[written * word..], accumulator_stride);
                        self.finish(
                            [strip, cols.start + written..cols.end],
                            rest,
                            &corrections,
                            stage,
                        );
                    }
                }
            }
        }
        if self.strategy.transposed {
            self.finish(
                [rows.clone(), cols.clone()],
                (accumulators, accumulator_stride),
                &corrections,
                stage,
            );
        }
    }

    /// Whether a kernel can read this much of the depth without padding.
    fn is_whole(&self, depth: &Range<usize>) -> bool {
        let kernel = &self.strategy.kernel;
        !depth.is_empty()
            && depth.len() & (kernel.depth_words * kernel.formats[0].per_word() - 1) == 0
    }

    fn right_block<'a>(
        &'a self,
        depth: &Range<usize>,
        room: &'a mut [u8],
        stage: &mut [u8],
    ) -> Right<'a> {
        let (kernel, right, cols) = (&self.strategy.kernel, &self.operands[1], &self.task.cols);
        let stride = kernel.cols * kernel.word_bytes();
        let words = depth.len().div_ceil(right.format.per_word());
        let (words, panels) =
            (words.next_multiple_of(kernel.depth_words), cols.len().div_ceil(kernel.cols));
        let found = |bytes, panel_stride, stride| Right {
            bytes,
            panel_stride,
            stride,
            words,
            panels,
            surplus: &[],
        };
        if let Some(panels) = &self.panels {
            let first_word = depth.start / right.format.per_word();
            let start = cols.start / kernel.cols * panels.stride + first_word * stride;
            return found(&panels.bytes[start..], panels.stride, stride);
        }
        let is_as_packed = right.is_native() && right.format.per_word() == 1;
        let is_whole = self.is_whole(depth) && cols.len().is_multiple_of(kernel.cols);
        let is_small = !right.is_along_depth() && depth.len() * right.stride_bytes() <= SMALL_BYTES;
        if (self.strategy.streams_across() || is_small) && is_as_packed && is_whole {
            return found(right.at(cols.start, depth.start), stride, right.stride_bytes());
        }
        let (block, words) =
            (Block { lines: cols.clone(), depth: depth.clone() }, right.padded_words(depth.len()));
        right.pack_panels(&block, room, [kernel.cols, words], stage);
        found(room, words * stride, stride)
    }

    /// The band's lines and their stride, with zeros for the rows that its last tile has too many.
    fn left_band<'a>(
        &'a self,
        block: &Block,
        (room, stride): (&'a mut [u8], usize),
        stage: &mut [u8],
    ) -> (&'a [u8], usize) {
        let (kernel, left, rows) = (&self.strategy.kernel, &self.operands[0], block.lines.len());
        let last_rows = (rows - 1) % kernel.rows + 1;
        let surplus = kernel.tile(last_rows, kernel.cols).rows - last_rows;
        // Copying does not pay for few panels. Nor does it unless the lines crowd into a few sets of
        // the first cache, or make each row of the matrix unit's loads straddle two of its lines.
        let is_awkward = left.stride_bytes().is_multiple_of(2048)
            || kernel.depth_words > 1 && !left.stride_bytes().is_multiple_of(LINE_BYTES);
        let pays = is_awkward && self.task.cols.len() > 2 * kernel.cols;
        let is_as_packed = left.is_native() && left.is_along_depth();
        if is_as_packed && surplus == 0 && self.is_whole(&block.depth) && !pays {
            return (left.at(block.lines.start, block.depth.start), left.stride_bytes());
        }
        left.pack_lines(block, room, stride, stage);
        if surplus > 0 {
            room[rows * stride..][..surplus * stride].fill(0);
        }
        (room, stride)
    }

    /// Multiplies a strip by every panel, and says how many columns went straight to D.
    #[inline(always)]
    fn multiply(&self, strip: Strip<'_>, right: &Right<'_>) -> usize {
        let (kernel, task) = (&self.strategy.kernel, &self.task);
        let word = kernel.word_bytes();
        let Right { words, panels, .. } = *right;
        let next_block = self.next_block(&strip, right);
        let (d, d_stride) = match strip.is_final {
            true => self.epilogue.address(task.batch, strip.rows.start, task.cols.start),
            false => (std::ptr::null_mut(), 0),
        };
        let span = |lines: usize, stride: usize, bytes: usize| {
            if words == 0 { 0 } else { (lines - 1) * stride + bytes }
        };
        let mut tile = kernel.tile(strip.rows.len(), kernel.cols);
        let mut of_rows = [0; Surplus::MOST_ROWS];
        if let Some(surplus) = kernel.surplus {
            let bytes = words.next_multiple_of(STEP_WORDS) * word;
            for (row, sum) in of_rows[..tile.rows].iter_mut().enumerate() {
                *sum = surplus.of_line(&strip.left[row * strip.left_stride..][..bytes]);
            }
        }
        let mut arguments = Tile {
            words,
            left: strip.left[..span(tile.rows, strip.left_stride, words * word)].as_ptr(),
            left_stride: strip.left_stride,
            right: std::ptr::null(),
            right_stride: right.stride,
            from: std::ptr::null(),
            from_stride: strip.accumulator_stride,
            to: d,
            to_stride: 0,
            ahead: next_block,
            lead_bytes: self.leads.panel_bytes,
            surplus: [of_rows.as_ptr(), right.surplus.as_ptr()],
        };
        let mut written = 0;
        for panel in 0..panels {
            let first = panel * kernel.cols;
            let cols = kernel.cols.min(task.cols.len() - first);
            if cols < kernel.cols {
                tile = kernel.tile(strip.rows.len(), cols);
            }
            let panel_bytes = span(words, right.stride, tile.cols * word);
            arguments.right = right.bytes[panel * right.panel_stride..][..panel_bytes].as_ptr();
            let accumulator_bytes = (tile.rows - 1) * strip.accumulator_stride + tile.cols * word;
            let accumulators = strip.accumulators[first * word..][..accumulator_bytes].as_mut_ptr();
            if strip.depth.start > self.depth.start {
                arguments.from = accumulators;
            }
            (arguments.to, arguments.to_stride) = (accumulators, strip.accumulator_stride);
            if strip.is_final && tile.rows == strip.rows.len() && tile.cols == cols {
                (arguments.to, arguments.to_stride) = (d.wrapping_add(first * word), d_stride);
                written = first + cols;
            }
            arguments.surplus[1] = right.surplus.as_ptr().wrapping_add(first);
            arguments.ahead.start = next_block.start.wrapping_add(panel * right.panel_stride);
            // SAFETY: the operands and the accumulators were just sliced to the tile's size, and a surplus has whole panels. A final tile
            // is exactly a part of this task's rectangle of D, whose elements are words.
            unsafe { (tile.run)(&arguments) };
        }
        written
    }

    /// This strip's share of the first panel's next block, if that was packed beforehand. The last
    /// strips share it. A lone strip reads at the memory's speed anyway.
    #[inline(always)]
    fn next_block(&self, strip: &Strip<'_>, right: &Right<'_>) -> Ahead {
        let (kernel, rows) = (&self.strategy.kernel, &self.task.rows);
        if self.panels.is_none()
            || strip.depth.end == self.operands[0].view.cols
            || *rows == strip.rows
        {
            return Ahead::NOTHING;
        }
        // A block is one run, which is shared out in as many bytes as a line has in it.
        let each = kernel.cols.div_ceil(rows.len().div_ceil(kernel.rows));
        let end =
            kernel.cols.saturating_sub((rows.end - strip.rows.end).div_ceil(kernel.rows) * each);
        let (first, line_bytes) = (end.saturating_sub(each), self.step * kernel.formats[1].bytes());
        let start = right.bytes.as_ptr().wrapping_add((kernel.cols + first) * line_bytes);
        Ahead { start, lines: (end - first) * STEP_WORDS * kernel.word_bytes() / LINE_BYTES }
    }
}
