//! The two packed forms of a block. Both are filled up with zeros to whole steps of the depth.
//!
//! *Lines*, for the left operand: each line's words follow each other.
//! *Panels*, for the right: a panel has one word of each of its lines, then the next of each.

use std::ops::Range;

use super::kernel::STEP_WORDS;
use super::memory::padded_stride;
use super::operand::Operand;

/// The most lines that are packed as lines at a time: whole tiles and vectors of every kernel.
pub(super) const BAND: usize = 96;

/// A rectangle of an operand.
#[derive(Clone)]
pub(super) struct Block {
    pub lines: Range<usize>,
    pub depth: Range<usize>,
}

impl Operand<'_> {
    /// The words that a packed line of this many elements takes.
    pub(super) fn padded_words(&self, depth: usize) -> usize {
        (depth * self.format.bytes()).next_multiple_of(STEP_WORDS * self.format.word_bytes())
            >> self.format.word_bytes().trailing_zeros()
    }

    fn lanes(&self) -> usize {
        self.moves.vector_bytes >> self.format.word_bytes().trailing_zeros()
    }

    /// The `stage` that packing up to `lines` lines of `depth` elements needs, in either form.
    pub(super) fn stage_bytes(&self, lines: usize, depth: usize) -> usize {
        let (word, words) = (self.format.word_bytes(), self.padded_words(depth));
        if self.is_along_depth() {
            return self.lanes() * padded_stride(words * word);
        }
        (BAND * words + lines + BAND) * word
    }

    /// Packs up to a `BAND` of lines, `stride` bytes apart. `to` has room for whole vectors of lines.
    pub(super) fn pack_lines(&self, block: &Block, to: &mut [u8], stride: usize, stage: &mut [u8]) {
        let (word, words) = (self.format.word_bytes(), self.padded_words(block.depth.len()));
        if self.is_along_depth() {
            for (line, to) in block.lines.clone().zip(to.chunks_mut(stride)) {
                let (values, padding) =
                    to[..words * word].split_at_mut(block.depth.len() * self.format.bytes());
                self.read(line, block.depth.start, values);
                if !padding.is_empty() {
                    padding.fill(0);
                }
            }
            return;
        }
        let width = block.lines.len().next_multiple_of(self.lanes());
        let (panel, stage) = stage.split_at_mut(words * width * word);
        self.pack_panels(block, panel, [width, words], stage);
        self.moves.transpose((panel, width * word), (to, stride), [words, width], word);
    }

    /// Packs panels of `width` lines, which start `panel_words` apart along the depth.
    pub(super) fn pack_panels(
        &self,
        block: &Block,
        to: &mut [u8],
        [width, panel_words]: [usize; 2],
        stage: &mut [u8],
    ) {
        let row_bytes = width * self.format.word_bytes();
        if block.depth.is_empty() {
        } else if self.is_along_depth() {
            let firsts = block.lines.clone().step_by(width);
            for (first, panel) in firsts.zip(to.chunks_mut(panel_words * row_bytes)) {
                for offset in (0..width).step_by(self.lanes()) {
                    let [start, end] =
                        [0, self.lanes()].map(|lane| block.lines.end.min(first + offset + lane));
                    let to = &mut panel[offset * self.format.word_bytes()..];
                    self.transpose(
                        Block { lines: start..end, ..block.clone() },
                        to,
                        row_bytes,
                        stage,
                    );
                }
            }
        } else {
            self.interleave(block, (to, panel_words * row_bytes), width, stage);
        }
    }

    /// Makes up to a vector's worth of contiguous lines into columns.
    fn transpose(&self, mut block: Block, mut to: &mut [u8], to_stride: usize, stage: &mut [u8]) {
        let (word, lanes) = (self.format.word_bytes(), self.lanes());
        if self.is_native() && block.lines.len() == lanes {
            let words = block.depth.len() / (STEP_WORDS * self.format.per_word()) * STEP_WORDS;
            let from = (self.at(block.lines.start, block.depth.start), self.stride_bytes());
            self.moves.transpose(from, (to, to_stride), [lanes, words], word);
            block.depth.start += words * self.format.per_word();
            if block.depth.is_empty() {
                return;
            }
            to = &mut to[words * to_stride..];
        }
        let words = self.padded_words(block.depth.len());
        let stride = padded_stride(words * word);
        self.pack_lines(&block, stage, stride, &mut []);
        stage[block.lines.len() * stride..lanes * stride].fill(0);
        self.moves.transpose((stage, stride), (to, to_stride), [lanes, words], word);
    }

    /// Packs panels of an operand that is contiguous across its lines.
    fn interleave(
        &self,
        block: &Block,
        (to, to_stride): (&mut [u8], usize),
        width: usize,
        stage: &mut [u8],
    ) {
        let (count, row_bytes) = (self.format.per_word(), width * self.format.word_bytes());
        let filled = block.lines.len() * self.format.bytes();
        let run_bytes = block.lines.len().next_multiple_of(width) * self.format.bytes();
        let stage = &mut stage[..count * run_bytes];
        stage.fill(0);
        for word in 0..self.padded_words(block.depth.len()) {
            let first = block.depth.start + word * count;
            let from =
                if self.is_native() && filled == run_bytes && first + count <= block.depth.end {
                    let stride = self.stride_bytes();
                    (&self.at(block.lines.start, first)[..(count - 1) * stride + run_bytes], stride)
                } else {
                    for (depth, run) in (first..).zip(stage.chunks_exact_mut(run_bytes)) {
                        if depth < block.depth.end {
                            self.read(block.lines.start, depth, &mut run[..filled]);
                        } else {
                            run.fill(0);
                        }
                    }
                    (&*stage, run_bytes)
                };
            self.moves.interleave(from, count, (&mut to[word * row_bytes..], to_stride), row_bytes);
        }
    }
}
