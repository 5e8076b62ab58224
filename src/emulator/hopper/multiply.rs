//! `wgmma`: each wave of a group multiplies its 16 rows of A, in registers or shared memory, by
//! a B in shared memory.

use std::collections::BTreeMap;

use super::Queue;
use super::operand::{
    DEPTH_BYTES, EDGE, LANES, Operand, TYPES, accumulator_code, accumulator_place,
    accumulator_value, add_product,
};
use crate::catalogue::WARP_GROUP_ROWS;
use crate::emulator::abi::{GroupProduct, Operation, Request};
use crate::emulator::cluster::Cluster;
use crate::emulator::faults::Fault;
use crate::emulator::memory::Memory;
use crate::emulator::order::At;
use crate::emulator::profile::Access;
use crate::emulator::trace::Site;

const GROUP_WAVES: usize = 4;
const NO_SWIZZLE: u64 = 0;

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

    /// Each register, with its place among blocks of 16 x 16.
    fn slots(&self) -> impl Iterator<Item = (*mut u32, usize)> {
        (0..self.accumulator_count()).map(|index| {
            let (lane, slot) = (index % LANES, index / LANES);
            let (row, col) = accumulator_place(lane, slot);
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
        if !self.accumulates {
            accumulators.fill(0.0);
        }
        add_product(&left, &b.read_blocks(memory)?, accumulators, self.is_integer());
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
                    accumulators[place] = accumulator_value(code, product.is_integer());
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
                let code = accumulator_code(accumulators[place], product.is_integer());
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
        self.watch_operands(at, in_shared, stamp)?;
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
