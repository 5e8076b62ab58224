//! One task: some rows of one group, by some panels of its weights, over all of K.

use std::array::from_fn;
use std::ops::Range;

use super::rows::Rows;
use super::streaming::{STREAMED_ROWS, Streaming};
use super::widen::{Decoding, Promoting, WORD_STRIDE, Widener};
use crate::matrix::quantized::format::{Offsets, PANEL, STEP, Scaling};
use crate::numeric::ElementType::F32;
use crate::ops::gemm::families::cpu::epilogue::{Accumulators, Epilogue};
use crate::ops::gemm::families::cpu::kernel::{Ahead, Kernel, Tile};
use crate::ops::gemm::families::cpu::machine::Machine;
use crate::ops::gemm::families::cpu::memory::carve;

/// A micro-kernel may read so many rows past the last.
pub(super) const SPARE_ROWS: usize = 32;
pub(super) const MOST_ROWS: usize = 288;
pub(super) const MOST_PANELS: usize = 4;
/// The steps that a micro-kernel takes at a time, of floats and of bytes.
const FLOAT_STEPS: usize = 4;
const BYTE_STEPS: usize = 8;
const BYTES_A_STEP: usize = STEP * PANEL;

pub(super) struct Task<'a> {
    pub machine: &'a Machine,
    pub kernel: &'a Kernel,
    pub widener: &'a Widener,
    pub layout: &'a Rows,
    /// From the task's first row on.
    pub x: &'a [u8],
    /// Of the group's D.
    pub rows: Range<usize>,
    pub cols: Range<usize>,
    /// From the task's first on: the panels, and their channels' scales.
    pub panels: &'a [u8],
    pub panel_bytes: usize,
    pub channel_scales: &'a [[u8; 4]],
    pub epilogue: &'a Epilogue<'a>,
}

type Line = [f32; PANEL];

impl Task<'_> {
    #[inline(always)]
    fn row(&self, index: usize) -> (&[u8], &[f32], f32, i32) {
        self.layout.parts(&self.x[index * self.layout.stride()..])
    }

    fn panel(&self, index: usize) -> &[u8] {
        &self.panels[index * self.panel_bytes..][..self.panel_bytes]
    }

    pub(super) fn run(&self, scratch: &mut [u8]) {
        let (count, height) = (self.cols.len().div_ceil(PANEL), self.rows.len() + SPARE_ROWS);
        let sizes = [
            count * height * size_of::<Line>(),
            SPARE_ROWS * size_of::<Line>(),
            MOST_PANELS * BYTE_STEPS * BYTES_A_STEP,
        ];
        let [totals, sums, room] = carve(scratch, sizes);
        let totals: &mut [Line] = bytemuck::cast_slice_mut(totals);
        let streams_nibbles =
            self.widener.format.codes.bits() == 4 && self.rows.len() <= STREAMED_ROWS;
        if self.layout.holds_bytes && !streams_nibbles {
            return self
                .kernel
                .with_tiles(|| self.multiply_bytes(totals, bytemuck::cast_slice_mut(sums), room));
        }
        for index in 0..count {
            match self.rows.len() {
                1 => self.stream::<1>(self.panel(index), totals),
                ..=STREAMED_ROWS => self.stream::<STREAMED_ROWS>(self.panel(index), totals),
                _ => self.multiply_floats(self.panel(index), totals, room),
            }
            self.finish(index, 0..self.rows.len(), totals, |total, _| total);
        }
    }

    fn stream<const ROWS: usize>(&self, blocks: &[u8], totals: &mut [Line]) {
        let totals = totals.first_chunk_mut().expect("there are spare rows");
        *totals = [[0.0; PANEL]; ROWS];
        let rows = from_fn(|index| {
            let (elements, sums, ..) = self.row(index.min(self.rows.len() - 1));
            (elements, sums)
        });
        match self.layout.holds_bytes {
            true => self
                .widener
                .run(self.machine.level, Streaming::<ROWS, true> { blocks, rows, totals }),
            false => self
                .widener
                .run(self.machine.level, Streaming::<ROWS, false> { blocks, rows, totals }),
        }
    }

    /// The strips of rows that the micro-kernel takes.
    fn strips(&self) -> impl Iterator<Item = Range<usize>> {
        (0..self.rows.len())
            .step_by(self.kernel.rows)
            .map(|first| first..self.rows.len().min(first + self.kernel.rows))
    }

    /// Multiplies a `strip` from this byte of its rows on by a `panel` of the GEMM's, into `sums`.
    #[inline(always)]
    fn tiles<T>(
        &self,
        strip: &Range<usize>,
        first_byte: usize,
        panel: &[u8],
        sums: &mut [[T; PANEL]],
        accumulates: bool,
        ahead: Ahead,
    ) {
        let (tile, words, stride) = (
            self.kernel.tile(strip.len(), self.kernel.cols),
            panel.len() / WORD_STRIDE,
            self.layout.stride(),
        );
        let left = self.x[strip.start * stride + first_byte..]
            [..(tile.rows - 1) * stride + 4 * words]
            .as_ptr();
        let sums = sums[..tile.rows].as_mut_ptr().cast::<u8>();
        for offset in (0..WORD_STRIDE).step_by(4 * tile.cols) {
            let to = sums.wrapping_add(offset);
            let arguments = Tile {
                words,
                left,
                left_stride: stride,
                right: panel[offset..].as_ptr(),
                right_stride: WORD_STRIDE,
                from: if accumulates { to } else { std::ptr::null() },
                from_stride: WORD_STRIDE,
                to,
                to_stride: WORD_STRIDE,
                ahead: if offset == 0 { ahead } else { Ahead::NOTHING },
                lead_bytes: self.machine.leads.panel_bytes,
                surplus: [std::ptr::null(); 2],
            };
            // SAFETY: the rows and the sums were just sliced to the tile's size, and a panel is whole tiles.
            unsafe { (tile.run)(&arguments) };
        }
    }

    fn multiply_floats(&self, blocks: &[u8], totals: &mut [Line], room: &mut [u8]) {
        let block_bytes = self.widener.format.block_bytes();
        for (index, blocks) in blocks.chunks(FLOAT_STEPS * block_bytes).enumerate() {
            let panel = &mut room[..blocks.len() / block_bytes * STEP * size_of::<Line>()];
            self.widener.run(
                self.machine.level,
                Decoding { blocks, panel: bytemuck::cast_slice_mut(panel) },
            );
            for strip in self.strips() {
                self.tiles(
                    &strip,
                    index * FLOAT_STEPS * STEP * size_of::<f32>(),
                    panel,
                    &mut totals[strip.start..],
                    index > 0,
                    Ahead::NOTHING,
                );
            }
        }
    }

    /// Gives each nibble of some `blocks` a byte.
    fn unpack(&self, blocks: &[u8], to: &mut [u8]) {
        let blocks = blocks.chunks(self.widener.format.block_bytes());
        self.machine.level.enter(
            #[inline(always)]
            || {
                for (block, to) in blocks.zip(to.chunks_mut(BYTES_A_STEP)) {
                    let pairs = to.as_chunks_mut::<WORD_STRIDE>().0.as_chunks_mut().0;
                    for (words, [lower, upper]) in
                        block.as_chunks::<WORD_STRIDE>().0.iter().zip(pairs)
                    {
                        for index in 0..WORD_STRIDE {
                            (lower[index], upper[index]) = (words[index] & 15, words[index] >> 4);
                        }
                    }
                }
            },
        );
    }

    /// A strip stays in the first cache while it meets each panel.
    fn multiply_bytes(&self, totals: &mut [Line], sums: &mut [[i32; PANEL]], room: &mut [u8]) {
        let (format, count) = (self.widener.format, self.cols.len().div_ceil(PANEL));
        let (block_bytes, height, is_packed) =
            (format.block_bytes(), totals.len() / count, format.codes.bits() == 4);
        let is_by_channel = (format.scaling, format.offsets) == (Scaling::Channel, Offsets::Middle);
        let (steps, groups, strips) =
            (self.panel(0).len() / block_bytes, format.groups(), self.strips().count());
        let (floats, stride): (&[f32], _) =
            (bytemuck::cast_slice(self.x), self.layout.stride() / size_of::<f32>());
        if !is_by_channel {
            totals.chunks_mut(height).for_each(|own| own[..self.rows.len()].fill([0.0; PANEL]));
        }
        for first in (0..steps).step_by(BYTE_STEPS) {
            let depth = BYTE_STEPS.min(steps - first);
            let blocks = |index| &self.panel(index)[first * block_bytes..][..depth * block_bytes];
            for (index, to) in
                room.chunks_mut(depth * BYTES_A_STEP).take(count).enumerate().filter(|_| is_packed)
            {
                self.unpack(blocks(index), to);
            }
            for (turn, strip) in self.strips().enumerate() {
                for (index, totals) in totals.chunks_mut(height).enumerate() {
                    let (codes, spacing) = match is_packed {
                        true => (
                            &room[index * depth * BYTES_A_STEP..][..depth * BYTES_A_STEP],
                            BYTES_A_STEP,
                        ),
                        false => (blocks(index), block_bytes),
                    };
                    if first + depth == steps {
                        let (top, left) = (self.rows.start, self.cols.start + index * PANEL);
                        self.epilogue.prefetch(
                            0,
                            top + strip.start..top + strip.end,
                            &(left..left + PANEL),
                        );
                    }
                    // The strips share the fetching of the panel's next blocks, some lines for each line of a row.
                    let lines = block_bytes.div_ceil(STEP * strips);
                    let ahead = |column: usize| match strips {
                        1 => Ahead::NOTHING,
                        _ => Ahead {
                            start: blocks(index)
                                .as_ptr_range()
                                .end
                                .wrapping_add((turn * depth * STEP + column) * lines),
                            lines,
                        },
                    };
                    if is_by_channel {
                        self.tiles(
                            &strip,
                            first * STEP,
                            codes,
                            &mut totals[strip.start..],
                            first > 0,
                            ahead(0),
                        );
                    }
                    for step in 0..if is_by_channel { 0 } else { depth } {
                        for group in 0..groups {
                            let own = &codes[step * spacing + group * format.depth * PANEL..]
                                [..format.depth * PANEL];
                            let number = (first + step) * groups + group;
                            self.tiles(
                                &strip,
                                number * format.depth,
                                own,
                                sums,
                                false,
                                ahead(step * STEP + group * format.depth),
                            );
                            let (block, totals) =
                                (&blocks(index)[step * block_bytes..], &mut totals[strip.clone()]);
                            let of_x = &floats
                                [strip.start * stride + self.layout.element_bytes() / 4 + number..];
                            self.widener.run(
                                self.machine.level,
                                Promoting { block, group, sums, of_x, stride, totals },
                            );
                        }
                    }
                    // The sums of codes, which wrap, less those of their zero.
                    let middle = i32::from(format.codes.middle());
                    let centred = move |total: f32, whole: i32| {
                        (total.to_bits() as i32).wrapping_sub(whole.wrapping_mul(middle)) as f32
                    };
                    match first + depth == steps {
                        true if is_by_channel => self.finish(index, strip.clone(), totals, centred),
                        true => self.finish(index, strip.clone(), totals, |total, _| total),
                        false => {}
                    }
                }
            }
        }
    }

    /// Makes a `strip` of a panel's `totals` into elements of D. `value` gets each, and the sum of its row of x.
    fn finish(
        &self,
        panel: usize,
        strip: Range<usize>,
        totals: &mut [Line],
        value: impl Fn(f32, i32) -> f32 + Copy,
    ) {
        let scales: &[[u8; 4]; PANEL] =
            self.channel_scales[panel * PANEL..].first_chunk().expect("a panel is whole");
        let totals = &mut totals[strip.clone()];
        self.machine.level.enter(
            #[inline(always)]
            || {
                // Copies, which the stores cannot change, let the loop be vectorised.
                let (value, scales) = (value, bytemuck::cast::<_, Line>(*scales));
                for (row, line) in strip.clone().zip(&mut *totals) {
                    let (.., of_row, whole) = self.row(row);
                    for (total, scale) in line.iter_mut().zip(&scales) {
                        *total = value(*total, whole) * scale * of_row;
                    }
                }
            },
        );
        let first = self.cols.start + panel * PANEL;
        let accumulators = Accumulators {
            element: F32,
            bytes: bytemuck::cast_slice(totals),
            stride: size_of::<Line>(),
        };
        let rows = self.rows.start + strip.start..self.rows.start + strip.end;
        // SAFETY: the rectangle is in this task's, and tasks do not overlap.
        unsafe {
            self.epilogue.finish(0, rows, first..self.cols.end.min(first + PANEL), accumulators)
        };
    }
}
