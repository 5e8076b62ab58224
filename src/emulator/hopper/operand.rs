//! An operand of `wgmma` or `tcgen05`, which a descriptor places in shared memory.

use super::swizzled;
use crate::catalogue::Executor;
use crate::emulator::cluster::Cluster;
use crate::emulator::faults::Fault;
use crate::emulator::memory::Memory;
use crate::emulator::order::{At, Stamp};
use crate::numeric::ElementType::{self, *};
use crate::numeric::packing;

/// In the order of `type_number` in the prelude.
pub(super) const TYPES: [ElementType; 7] = [F16, Bf16, Tf32, E4M3, E5M2, I8, U8];
pub(super) const LANES: usize = 32;
/// Accumulators are kept, and B is read, in blocks of this many rows and columns.
pub(super) const EDGE: usize = 16;
pub(super) const DEPTH_BYTES: usize = 32;
const LINE_BYTES: usize = 128;
const CHUNK_BYTES: usize = 16;
const SWIZZLE_128: u64 = 1;

/// Some rows of A, or all of B.
#[derive(Clone, Copy)]
pub(super) struct Operand {
    pub element: ElementType,
    pub descriptor: u64,
    /// Its lines run along M or N, and not along K.
    pub transposed: bool,
    /// Along M or N.
    pub first: usize,
    pub count: usize,
    /// Its stored elements along K.
    pub depth: usize,
}

impl Operand {
    pub(super) fn is_swizzled(&self) -> bool {
        self.descriptor >> 62 == SWIZZLE_128
    }

    /// Each 16 bytes of it: their offset in shared memory, and their first element's place along M
    /// or N and along K.
    pub(super) fn chunks(self) -> impl Iterator<Item = (usize, usize, usize)> {
        let field = |shift: u32| (self.descriptor >> shift & 0x3FFF) as usize * CHUNK_BYTES;
        let (start, next_box, next_lines) = (field(0), field(16), field(32));
        let size = self.element.bits() / 8;
        let (lines, length) =
            if self.transposed { (self.depth, self.count) } else { (self.count, self.depth) };
        let starts = (0..lines).flat_map(move |line| {
            (0..length).step_by(CHUNK_BYTES / size).map(move |at| (line, at))
        });
        starts.map(move |(line, at)| {
            let (outer, depth) = if self.transposed { (at, line) } else { (line, at) };
            let (line, byte) = if self.transposed {
                (line, (self.first + at) * size)
            } else {
                (self.first + line, at * size)
            };
            let width = if self.is_swizzled() { LINE_BYTES } else { CHUNK_BYTES };
            let offset = start
                + line / 8 * next_lines
                + line % 8 * width
                + byte / width * next_box
                + byte % width;
            (if self.is_swizzled() { swizzled(offset) } else { offset }, outer, depth)
        })
    }

    /// Its values, each at `place(outer, depth)`.
    pub(super) fn read(
        self,
        memory: &mut Memory,
        place: impl Fn(usize, usize) -> usize,
    ) -> Result<Vec<f64>, String> {
        let (bits, decode) = (self.element.bits(), Executor::decoder(self.element));
        let mut values = vec![0.0; self.count * self.depth];
        for (offset, outer, depth) in self.chunks() {
            let chunk = memory.shared(offset, CHUNK_BYTES)?;
            for index in 0..8 * CHUNK_BYTES / bits {
                let at = if self.transposed {
                    place(outer + index, depth)
                } else {
                    place(outer, depth + index)
                };
                values[at] = decode(packing::read(chunk, bits, index));
            }
        }
        Ok(values)
    }

    /// The values of an A, row by row, from each lane's four registers.
    pub(super) fn gather(self, lanes: [[u8; 16]; LANES]) -> Vec<f64> {
        let (bits, decode) = (self.element.bits(), Executor::decoder(self.element));
        let value = |index: usize| {
            let (row, k) = (index / self.depth, index % self.depth);
            let (word, within) = (k * bits / 32, k % (32 / bits));
            let (lane, register) = (row % 8 * 4 + word % 4, row / 8 + word / 4 * 2);
            decode(packing::read(&lanes[lane][4 * register..], bits, within))
        };
        (0..EDGE * self.depth).map(value).collect()
    }

    /// The values of a B, as [`add_product`] takes them.
    pub(super) fn read_blocks(self, memory: &mut Memory) -> Result<Vec<f64>, String> {
        self.read(memory, |col, k| (col / EDGE * self.depth + k) * EDGE + col % EDGE)
    }
}

/// Adds 16 rows of A times B to their accumulators, and rounds those to 32 bits.
pub(super) fn add_product(
    rows: &[f64],
    blocks: &[f64],
    accumulators: &mut [f64],
    is_integer: bool,
) {
    for (block, accumulators) in blocks.chunks(rows.len()).zip(accumulators.chunks_mut(EDGE * EDGE))
    {
        Executor::add_product::<EDGE>(rows, block, accumulators);
    }
    match is_integer {
        true => accumulators.iter_mut().for_each(|sum| *sum = f64::from(*sum as i64 as i32)),
        false => accumulators.iter_mut().for_each(|sum| *sum = f64::from(*sum as f32)),
    }
}

pub(super) fn accumulator_value(code: u32, is_integer: bool) -> f64 {
    if is_integer { f64::from(code as i32) } else { f32::from_bits(code).into() }
}

pub(super) fn accumulator_code(value: f64, is_integer: bool) -> u32 {
    if is_integer { value as i32 as u32 } else { (value as f32).to_bits() }
}

/// The row and column of an accumulator that a lane holds in a slot. It has pairs along a row.
pub(super) fn accumulator_place(lane: usize, slot: usize) -> (usize, usize) {
    (lane / 4 + slot / 2 % 2 * 8, slot / 4 * 8 + lane % 4 * 2 + slot % 2)
}

impl Cluster<'_> {
    /// Records that the multiply which `at` starts will read these, if the kernel is checked.
    pub(super) fn watch_operands(
        &mut self,
        at: At,
        operands: &[Operand],
        stamp: Stamp,
    ) -> Result<(), Fault> {
        let is_checked = self.function.is_checked;
        for (offset, ..) in operands.iter().filter(|_| is_checked).flat_map(|it| it.chunks()) {
            let refuse = |message| Fault { at, site: stamp.site, message };
            self.memory.shared(offset, CHUNK_BYTES).map_err(refuse)?;
            self.watch(at, self.waves[at.wave].block, offset..offset + CHUNK_BYTES, false, stamp);
        }
        Ok(())
    }
}
