//! A product of whole fragments on the host, as the sequence of instructions that the headers
//! issue. `detail/issue.hpp` is its C++ twin.

use super::block::{DepthRule, required_runs};
use super::geometry::{Geometry, Multiply};
use super::map::{LaneMap, Role, default_block};
use super::sparse::Compressed;
use crate::catalogue::{Executor, Instruction, Operand, Registers, Shape};
use crate::numeric::{ElementType, packing};
use crate::target::Target;

/// The codes in every slot of every lane. Padding holds zero.
#[derive(Clone, Debug)]
pub(super) struct Wave {
    pub map: LaneMap,
    codes: Vec<u64>,
}

impl Wave {
    pub(super) fn zeroed(map: LaneMap) -> Self {
        Self { codes: vec![0; map.lanes() * map.slots()], map }
    }

    pub(super) fn code(&self, lane: usize, slot: usize) -> u64 {
        self.codes[lane * self.map.slots() + slot]
    }

    /// Replaces each code with `function((row, column), code)`.
    pub(super) fn update(&mut self, function: impl Fn((usize, usize), u64) -> u64) {
        let slots = self.map.slots();
        for ((lane, slot), position) in self.map.elements() {
            let code = &mut self.codes[lane * slots + slot];
            *code = function(position, *code);
        }
    }

    /// The codes row by row.
    pub(super) fn dense(&self) -> Vec<u64> {
        let mut dense = vec![0; self.map.rows() * self.map.cols()];
        for ((lane, slot), (row, col)) in self.map.elements() {
            dense[row * self.map.cols() + col] = self.code(lane, slot);
        }
        dense
    }

    fn remapped(&self, map: LaneMap) -> Self {
        let (dense, cols) = (self.dense(), map.cols());
        let mut wave = Self::zeroed(map);
        wave.update(|(row, col), _| dense[row * cols + col]);
        wave
    }
}

/// The left operand.
#[derive(Clone, Copy)]
pub(super) enum Left<'a> {
    Dense(&'a Wave),
    Sparse(&'a Compressed),
}

pub(super) fn multiply(
    target: Target,
    geometry: &Geometry,
    method: Multiply,
    sum: &mut Wave,
    a: Left<'_>,
    b: &Wave,
) {
    let declared = geometry.accumulator;
    let working = match method {
        Multiply::Native { instruction, .. } => instruction.c().element,
        Multiply::Portable => geometry.a.accumulator(),
    };
    sum.update(|_, code| working.encode(declared.decode(code)));
    let densely = |sum: &mut Wave, a: &Wave| match method {
        Multiply::Native { instruction, .. } => issue(target, geometry, &instruction, sum, a, b),
        Multiply::Portable => portable(geometry, working, sum, a, b),
    };
    match (a, method) {
        (Left::Dense(a), _) => densely(sum, a),
        (Left::Sparse(a), Multiply::Native { instruction, .. }) if instruction.is_sparse() => {
            a.issue(&instruction, geometry.shape, sum, b);
        }
        (Left::Sparse(a), _) => densely(sum, &a.expanded()),
    }
    sum.update(|_, code| declared.encode(working.decode(code)));
}

fn portable(geometry: &Geometry, working: ElementType, sum: &mut Wave, a: &Wave, b: &Wave) {
    let (Shape { n, k, .. }, left, right) = (geometry.shape, a.dense(), b.dense());
    sum.update(|(row, col), code| {
        let terms = (0..k).map(|depth| {
            geometry.a.decode(left[row * k + depth]) * geometry.b.decode(right[depth * n + col])
        });
        let total = terms.fold(working.decode(code), |total, term| total + term);
        if working == ElementType::I32 { total as i64 as u32 as u64 } else { working.encode(total) }
    });
}

/// One lane's registers of an operand: the most that any instruction takes.
type LaneBytes = [u8; 128];

/// Every lane's registers, with `code(lane, slot)` in each slot.
pub(super) fn registers_of(
    registers: Registers,
    code: impl Fn(usize, usize) -> u64,
) -> Vec<LaneBytes> {
    let mut lanes = vec![[0; size_of::<LaneBytes>()]; registers.map.lanes()];
    for (lane, slot, _) in registers.map.elements() {
        packing::write(
            &mut lanes[lane],
            registers.stride,
            slot,
            code(lane, slot) << registers.shift,
        );
    }
    lanes
}

/// The instruction's A or B: the `tile`th along M or N, and the `step`th of `steps` along K.
fn operand(
    registers: Registers,
    wave: &Wave,
    tile: usize,
    step: usize,
    steps: usize,
) -> Vec<LaneBytes> {
    // A fragment's slots run along K first; the instruction's may interleave two rows.
    let order: Vec<_> =
        (0..registers.map.slots()).map(|slot| registers.map.coordinate(0, slot)).collect();
    let per_row = order.iter().filter(|at| at.m == 0).count();
    let rows = order.len() / per_row;
    registers_of(registers, |lane, slot| {
        let along = order.iter().filter(|at| at.m == 0 && at.k < order[slot].k).count();
        let row = tile * rows + usize::from(order[slot].m != 0);
        wave.code(lane, (row * steps + step) * per_row + along)
    })
}

fn issue(
    target: Target,
    geometry: &Geometry,
    instruction: &Instruction,
    sum: &mut Wave,
    a: &Wave,
    b: &Wave,
) {
    let (shape, Shape { m, n, k }) = (geometry.shape, instruction.shape());
    let (block, steps) = (default_block(target, geometry.a), shape.k.div_ceil(k));
    let common_run = DepthRule::of(target, block.edge, geometry.a).map_or(1, |rule| {
        let own_depth = shape.k.next_multiple_of(rule.granule) / block.groups(0);
        rule.widest_run.min(1 << own_depth.trailing_zeros())
    });
    let (run_a, run_b) = required_runs(instruction).unwrap_or((common_run, common_run));
    let left = a.remapped(LaneMap::of_operand(&block, Role::MatrixA, shape, steps * k, run_a));
    let right = b.remapped(LaneMap::of_operand(&block, Role::MatrixB, shape, steps * k, run_b));

    // A tile is what one instruction covers: a block, or on NVIDIA a half or a quarter of one.
    let (down, across, block_cols) = (block.edge / m, block.edge / n, shape.n.div_ceil(block.edge));
    let (sums, slots) = (instruction.c(), sum.map.slots());
    let mut executor = Executor::new(instruction);
    for (row, col) in
        (0..shape.m.div_ceil(m)).flat_map(|row| (0..shape.n.div_ceil(n)).map(move |col| (row, col)))
    {
        let block_index = row / down * block_cols + col / across;
        let first = ((block_index * across + col % across) * down + row % down) * sums.map.slots();
        let mut total = registers_of(sums, |lane, slot| sum.code(lane, first + slot));
        for step in 0..steps {
            let a = operand(instruction.a(), &left, row, step, steps);
            let b = operand(instruction.b(), &right, col, step, steps);
            executor.multiply(|operand, lane| match operand {
                Operand::A => &a[lane],
                Operand::B => &b[lane],
                _ => &total[lane],
            });
            total.iter_mut().enumerate().for_each(|(lane, bytes)| executor.result(lane, bytes));
        }
        for (lane, slot, _) in sums.map.elements() {
            if sum.map.position(lane, first + slot).is_some() {
                sum.codes[lane * slots + first + slot] =
                    packing::read(&total[lane], sums.stride, slot) & sums.element.mask();
            }
        }
    }
}
