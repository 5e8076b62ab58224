//! `wgmma`: each wave of a group multiplies its 16 rows of A, in registers or shared memory, by
//! a B in shared memory.

use std::collections::BTreeMap;

use super::{Queue, swizzled};
use crate::catalogue::{Executor, WARP_GROUP_ROWS};
use crate::emulator::abi::{GroupProduct, Operation, Request};
use crate::emulator::cluster::Cluster;
use crate::emulator::faults::Fault;
use crate::emulator::memory::Memory;
use crate::emulator::order::At;
use crate::emulator::profile::Access;
use crate::emulator::trace::Site;
use crate::numeric::ElementType::{self, *};
use crate::numeric::packing;

/// In the order of `type_number` in the prelude.
const TYPES: [ElementType; 7] = [F16, Bf16, Tf32, E4M3, E5M2, I8, U8];
const GROUP_WAVES: usize = 4;
const LANES: usize = 32;
/// Accumulators are kept, and B is read, in blocks of this many rows and columns.
const EDGE: usize = 16;
const DEPTH_BYTES: usize = 32;
const LINE_BYTES: usize = 128;
const CHUNK_BYTES: usize = 16;
const NO_SWIZZLE: u64 = 0;
const SWIZZLE_128: u64 = 1;

/// One wave's part of A, or all of B.
#[derive(Clone, Copy)]
struct Operand {
    element: ElementType,
    descriptor: u64,
    /// Its lines run along M or N, and not along K.
    transposed: bool,
    /// Along M or N.
    first: usize,
    count: usize,
    /// Its stored elements along K.
    depth: usize,
}

impl Operand {
    fn is_swizzled(&self) -> bool {
        self.descriptor >> 62 == SWIZZLE_128
    }

    /// Each 16 bytes of it: their offset in shared memory, and their first element's place along M
    /// or N and along K.
    fn chunks(self) -> impl Iterator<Item = (usize, usize, usize)> {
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
    fn read(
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
    fn gather(self, lanes: [[u8; 16]; LANES]) -> Vec<f64> {
        let (bits, decode) = (self.element.bits(), Executor::decoder(self.element));
        let value = |index: usize| {
            let (row, k) = (index / self.depth, index % self.depth);
            let (word, within) = (k * bits / 32, k % (32 / bits));
            let (lane, register) = (row % 8 * 4 + word % 4, row / 8 + word / 4 * 2);
            decode(packing::read(&lanes[lane][4 * register..], bits, within))
        };
        (0..EDGE * self.depth).map(value).collect()
    }
}

pub(super) struct Product {
    operands: [Operand; 2],
    /// A's values, if they came from registers.
    held: Option<Vec<f64>>,
    accumulates: bool,
    /// If A is sparse: where each of its stored values belongs, row by row.
    places: Option<Vec<usize>>,
    /// Where each lane keeps its accumulators.
    registers: [*mut u32; LANES],
}

impl Product {
    fn is_integer(&self) -> bool {
        self.operands[0].element.is_integer()
    }

    fn accumulator_count(&self) -> usize {
        EDGE * self.operands[1].count
    }

    /// Each register, with its place among blocks of 16 x 16. A lane holds pairs along a row.
    fn slots(&self) -> impl Iterator<Item = (*mut u32, usize)> {
        (0..self.accumulator_count()).map(|index| {
            let (lane, slot) = (index % LANES, index / LANES);
            let (row, col) = (lane / 4 + slot / 2 % 2 * 8, slot / 4 * 8 + lane % 4 * 2 + slot % 2);
            (self.registers[lane].wrapping_add(slot), (col / EDGE * EDGE + row) * EDGE + col % EDGE)
        })
    }

    fn add_to(&self, accumulators: &mut [f64], memory: &mut Memory) -> Result<(), String> {
        let [a, b] = self.operands;
        let depth = b.depth;
        let mut left =
            self.held.clone().map_or_else(|| a.read(memory, |row, k| row * a.depth + k), Ok)?;
        if let Some(places) = &self.places {
            let stored = std::mem::replace(&mut left, vec![0.0; EDGE * depth]);
            places.iter().zip(stored).for_each(|(place, value)| left[*place] = value);
        }
        let right = b.read(memory, |col, k| (col / EDGE * depth + k) * EDGE + col % EDGE)?;
        if !self.accumulates {
            accumulators.fill(0.0);
        }
        for (block, accumulators) in
            right.chunks(depth * EDGE).zip(accumulators.chunks_mut(EDGE * EDGE))
        {
            Executor::add_product::<EDGE>(&left, block, accumulators);
        }
        match self.is_integer() {
            true => accumulators.iter_mut().for_each(|sum| *sum = f64::from(*sum as i64 as i32)),
            false => accumulators.iter_mut().for_each(|sum| *sum = f64::from(*sum as f32)),
        }
        Ok(())
    }
}

/// Where the stored values of a sparse `a` belong, by the indices that the lanes offer.
fn places(a: Operand, offers: [u32; LANES], selector: u32) -> Result<Vec<usize>, String> {
    let row = WARP_GROUP_ROWS.iter().find(|row| row.inputs.contains(&a.element));
    let map = row.and_then(|row| row.sparse_indices()).ok_or("this type has no sparse multiply")?;
    let copy_bit = map.lane_bits().iter().position(|bit| *bit == Default::default());
    let is_read = |lane: usize| copy_bit.is_none_or(|bit| lane >> bit & 1 == selector as usize);
    let mut places = vec![0; EDGE * a.depth];
    for (lane, slot, at) in map.elements().filter(|(lane, ..)| is_read(*lane)) {
        let stored = usize::from(at.m) * a.depth + usize::from(at.k);
        places[stored] = stored / 2 * 4 + (offers[lane] >> (2 * slot) & 3) as usize;
    }
    if places.is_sorted_by(|first, second| first < second) {
        return Ok(places);
    }
    Err("a sparse multiply has an illegal index: of two positions, the first is the lower"
        .to_owned())
}

/// One wave's multiplies.
pub(super) struct Multiplies {
    pub queue: Queue<Product>,
    /// The accumulators in flight, by where lane 0 keeps them. Meanwhile the registers hold all ones.
    accumulators: BTreeMap<(*mut u32, usize), Vec<f64>>,
}

impl Multiplies {
    fn start(&mut self, product: &Product) {
        self.accumulators
            .entry((product.registers[0], product.accumulator_count()))
            .or_insert_with(|| {
                let mut accumulators = vec![0.0; product.accumulator_count()];
                for (register, place) in product.slots() {
                    // SAFETY: the lane passed this many accumulators, and is stopped.
                    let code = unsafe { register.replace(u32::MAX) };
                    accumulators[place] = if product.is_integer() {
                        f64::from(code as i32)
                    } else {
                        f32::from_bits(code).into()
                    };
                }
                accumulators
            });
    }

    fn finish(&mut self, due: &[Product], memory: &mut Memory) -> Result<(), String> {
        let key = |product: &Product| (product.registers[0], product.accumulator_count());
        for product in due {
            product.add_to(
                self.accumulators.get_mut(&key(product)).expect("it was started"),
                memory,
            )?;
        }
        for product in due {
            if self.queue.pending.iter().any(|(_, later)| key(later) == key(product)) {
                continue;
            }
            let Some(accumulators) = self.accumulators.remove(&key(product)) else { continue };
            for (register, place) in product.slots() {
                let code = if product.is_integer() {
                    accumulators[place] as i32 as u32
                } else {
                    (accumulators[place] as f32).to_bits()
                };
                // SAFETY: the accumulators are on the stack of a lane that is stopped.
                unsafe { register.write(code) };
            }
        }
        Ok(())
    }
}

impl Cluster<'_> {
    fn multiplies(&mut self, wave: usize) -> &mut Multiplies {
        let new =
            || Multiplies { queue: Queue::new(&mut self.order), accumulators: BTreeMap::new() };
        self.hopper.multiplies.entry(wave).or_insert_with(new)
    }

    /// Every lane of `wave` waits at `request`.
    pub(in crate::emulator) fn serve_warp_group(
        &mut self,
        wave: usize,
        request: &Request,
    ) -> Result<(), Fault> {
        let at = At { wave, lane: 0 };
        match request.what {
            Operation::GroupMultiply => self.start_product(at)?,
            Operation::CommitMultiplies => self.multiplies(wave).queue.committed += 1,
            _ => {
                let Some(own) = self.hopper.multiplies.get_mut(&wave) else { return Ok(()) };
                let due = own.queue.wait(request.index, wave, &mut self.order);
                own.finish(&due, &mut self.memory).map_err(|message| self.fault(at, message))?;
            }
        }
        Ok(())
    }

    fn start_product(&mut self, at: At) -> Result<(), Fault> {
        // SAFETY: `issue` in the prelude passes one, and the lane is stopped.
        let of = |lane| unsafe { *self.request(At { lane, ..at }).details.cast::<GroupProduct>() };
        let (asked, registers) = (of(0), std::array::from_fn(|lane| of(lane).accumulators));
        let in_block = at.wave % self.waves_per_block;
        if (in_block + 1).next_multiple_of(GROUP_WAVES) > self.waves_per_block {
            return Err(self.fault(
                at,
                "a warp group's multiply needs four whole waves; launch a multiple of 128 threads",
            ));
        }
        let is_sparse = asked.is_sparse != 0;
        let extents = [(in_block % GROUP_WAVES * EDGE, EDGE), (0, asked.width as usize)];
        let operands = [0, 1].map(|side| Operand {
            element: TYPES[asked.types[side] as usize],
            descriptor: asked.descriptors[side],
            transposed: asked.transposed[side] != 0,
            first: extents[side].0,
            count: extents[side].1,
            depth: (8 * DEPTH_BYTES / TYPES[asked.types[side] as usize].bits())
                << (side * usize::from(is_sparse)),
        });
        let is_known =
            |it: &Operand| it.is_swizzled() || it.descriptor >> 62 == NO_SWIZZLE && !it.transposed;
        if !operands.iter().all(is_known) {
            let rule = "a warp group's multiply is emulated with the 128-byte swizzle, or along K with none";
            return Err(self.fault(at, rule));
        }
        let held = (!asked.registers.is_null()).then(|| {
            // SAFETY: each lane passed four registers, and is stopped.
            operands[0].gather(std::array::from_fn(|lane| unsafe { *of(lane).registers }))
        });
        let in_shared = &operands[usize::from(held.is_some())..];
        let offers = std::array::from_fn(|lane| of(lane).indices);
        let places = is_sparse.then(|| places(operands[0], offers, asked.selector));
        let places = places.transpose().map_err(|message| self.fault(at, message))?;
        let site = self.site(at);
        let queue = &self.multiplies(at.wave).queue;
        let (stamp, is_running) =
            (queue.stamp(site), queue.pending.iter().any(|(it, _)| it.site == site));
        if is_sparse && is_running && site != Site::default() {
            let rule = "this sparse multiply is still running from the last time round, and its \
                        indices would be overwritten; wait for it first";
            return Err(self.fault(at, rule));
        }
        if self.function.is_checked {
            for (offset, ..) in in_shared.iter().flat_map(|it| it.chunks()) {
                self.memory.shared(offset, CHUNK_BYTES).map_err(|message| Fault {
                    at,
                    site,
                    message,
                })?;
                self.watch(
                    at,
                    self.waves[at.wave].block,
                    offset..offset + CHUNK_BYTES,
                    false,
                    stamp,
                );
            }
        }
        if let Some(costs) = self.costs.as_mut().filter(|_| in_block.is_multiple_of(GROUP_WAVES)) {
            let [a, b] = operands;
            costs.instruction(format!(
                "wgmma{}.m64n{}k{}.{}.{}",
                if is_sparse { ".sp" } else { "" },
                b.count,
                b.depth,
                a.element,
                b.element
            ));
            let rows = if held.is_some() { 0 } else { GROUP_WAVES * EDGE };
            let bytes = (rows * a.depth + b.count * b.depth) * a.element.bits() / 8;
            costs.traffic(Access { site, offset: Some(0), bytes, writes: false });
        }
        let product =
            Product { operands, held, accumulates: asked.accumulate != 0, places, registers };
        let own = self.multiplies(at.wave);
        own.start(&product);
        own.queue.pending.push_back((stamp, product));
        Ok(())
    }
}
