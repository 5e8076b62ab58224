//! Executing a wave's matrix instructions.

use std::{array, slice};

use super::abi::Operands;
use super::cluster::Cluster;
use super::faults::Fault;
use super::order::At;
use crate::catalogue::{Executor, Instruction, Modifier, Operand, Registers};
use crate::numeric::{ElementType, packing};
use crate::target::Target;

/// In the order of a request's inputs. Indices come in the place of A's scales.
fn inputs(instruction: &Instruction) -> [Operand; 5] {
    let of_a = if instruction.is_sparse() { Operand::Indices } else { Operand::ScaleA };
    [Operand::A, Operand::B, Operand::C, of_a, Operand::ScaleB]
}

struct Prepared {
    executor: Executor,
    input_bytes: [usize; 5],
    output_bytes: usize,
}

/// A target's instructions, each made ready when it is first met.
pub(super) struct MatrixUnit(Vec<(Instruction, Option<Prepared>)>);

impl MatrixUnit {
    pub(super) fn new(target: Target) -> Self {
        Self(target.instructions().map(|instruction| (instruction, None)).collect())
    }

    pub(super) fn name(&self, index: usize) -> String {
        self.0[index].0.name()
    }

    fn prepared(&mut self, index: usize) -> (Instruction, &mut Prepared) {
        let (instruction, prepared) = &mut self.0[index];
        let prepare = || Prepared {
            executor: Executor::new(instruction),
            input_bytes: inputs(instruction)
                .map(|operand| instruction.registers(operand).map_or(0, |it| 4 * it.words())),
            output_bytes: 4 * instruction.d().words(),
        };
        (*instruction, prepared.get_or_insert_with(prepare))
    }
}

/// Its place among a request's inputs.
fn place_of(operand: Operand) -> usize {
    match operand {
        Operand::A => 0,
        Operand::B => 1,
        Operand::C | Operand::D => 2,
        Operand::ScaleA | Operand::Indices => 3,
        Operand::ScaleB => 4,
    }
}

/// Clears each element's sign if bit 1 of `how` is set, and then flips it if bit 0 is.
fn change_signs(bytes: &mut [u8], registers: Registers, how: usize) {
    let sign = 1 << (registers.element.bits() + registers.shift - 1);
    for slot in (0..registers.map.slots()).filter(|_| how != 0) {
        let code = packing::read(bytes, registers.stride, slot) & !(sign * (how as u64 >> 1));
        packing::write(bytes, registers.stride, slot, code ^ (sign * (how as u64 & 1)));
    }
}

/// The inputs of `lane` that give, with no modifiers, what `given` gives with these.
fn unmodified<'a>(
    instruction: &Instruction,
    modifiers: u64,
    lane: usize,
    given: impl Fn(usize, usize) -> &'a [u8],
) -> [Vec<u8>; 5] {
    let [size, block, pattern] =
        [Modifier::CBSZ, Modifier::ABID, Modifier::BLGP].map(|it| it.of(modifiers));
    let mut signs =
        [Modifier::NEGATE_A, Modifier::NEGATE_B, Modifier::SIGN_C].map(|it| it.of(modifiers));
    let mut sources = [lane; 5];
    if instruction.a().element == ElementType::F64 {
        signs = [0, 1, 2].map(|bit| pattern >> bit & 1);
    } else {
        let block_lanes = 64 / instruction.blocks();
        let group = ((1 << size).min(instruction.blocks()) - 1) * block_lanes;
        sources[0] = lane & !group | (block * block_lanes) & group;
        sources[1] = match pattern {
            0 => lane,
            1 | 2 => lane % 32 + 32 * (pattern - 1),
            3 => (lane + 16) % 64,
            _ => lane % 16 + 16 * (pattern - 4),
        };
    }
    let mut inputs: [Vec<u8>; 5] = array::from_fn(|input| given(input, sources[input]).to_vec());
    let index_bytes = instruction.registers(Operand::Indices).map(|it| it.map.slots() / 4);
    let of_a = index_bytes
        .filter(|_| size == 0)
        .map_or(Modifier::SCALE_A.of(modifiers), |it| block * it % 4);
    for (input, skipped) in
        [(2, 2 * Modifier::OPSEL.of(modifiers)), (3, of_a), (4, Modifier::SCALE_B.of(modifiers))]
    {
        let skipped = skipped.min(inputs[input].len());
        inputs[input].rotate_left(skipped);
    }
    for (input, registers) in
        [instruction.a(), instruction.b(), instruction.c()].into_iter().enumerate()
    {
        change_signs(&mut inputs[input], registers, signs[input]);
    }
    inputs
}

/// Whether these are the bytes that clang or g++ give such registers when nothing else does.
fn looks_unset(element: ElementType, bytes: &[u8]) -> bool {
    // As integers, all ones is a likely value.
    let is_pattern =
        matches!(bytes[0], 0xAA | 0xFE) || (bytes[0] == 0xFF && element != ElementType::I32);
    is_pattern && bytes.iter().all(|byte| *byte == bytes[0])
}

impl Cluster<'_> {
    /// Every lane of `wave` waits at the instruction `index`.
    pub(super) fn multiply(
        &mut self,
        wave: usize,
        index: usize,
        modifiers: u64,
    ) -> Result<(), Fault> {
        static ZEROS: [u8; 256] = [0; _];
        // SAFETY: `multiply` in the prelude passes its operands, and the lane is stopped.
        let of = |lane| unsafe { *self.request(At { wave, lane }).details.cast::<Operands>() };
        let mut lanes: [Operands; 64] = array::from_fn(|lane| of(lane % self.wave_size));
        let lanes = &mut lanes[..self.wave_size];
        if let Some(costs) = &mut self.costs {
            costs.instruction(self.matrix.name(index));
        }
        let (instruction, &mut Prepared { input_bytes, output_bytes, .. }) =
            self.matrix.prepared(index);
        let read = |operands: &Operands, input: usize| match input_bytes[input] {
            0 => &[][..],
            // SAFETY: the lane passes its registers of each operand that the instruction has, and is stopped.
            bytes => unsafe { slice::from_raw_parts(operands.inputs[input], bytes) },
        };
        let is_checked = self.function.is_checked && !self.data_looks_unset;
        if is_checked && lanes.iter().all(|it| looks_unset(instruction.c().element, read(it, 2))) {
            let first = At { wave, lane: 0 };
            self.complain_of_unset(first, first, "the accumulator");
            // The result would look unset in its turn.
            lanes.iter_mut().for_each(|it| it.inputs[2] = ZEROS.as_ptr());
        }

        let given = |input: usize, lane: usize| read(&lanes[lane], input);
        let changed = (0..lanes.len())
            .filter(|_| modifiers != 0)
            .map(|lane| unmodified(&instruction, modifiers, lane, given));
        let changed: Vec<_> = changed.collect();
        let registers = |operand, lane: usize| {
            changed
                .get(lane)
                .map_or_else(|| given(place_of(operand), lane), |it| &it[place_of(operand)])
        };
        let executor = &mut self.matrix.prepared(index).1.executor;
        if let Some(lane) = executor.stray_copy(registers) {
            let name = instruction.name();
            return Err(self.fault(
                At { wave, lane },
                format!("{name} needs the same A and B in every 16 lanes, but this lane's differ"),
            ));
        }
        executor.multiply(registers);
        if Modifier::CLAMP.of(modifiers) == 1 && instruction.d().element == ElementType::I32 {
            executor.saturate();
        }
        for (lane, operands) in lanes.iter().enumerate() {
            // The other half of each register keeps what C had.
            let kept = instruction.row.word_sums.then(|| given(2, lane).to_vec());
            // SAFETY: as for the inputs, none of which is borrowed any more.
            let output = unsafe { slice::from_raw_parts_mut(operands.output, output_bytes) };
            executor.result(lane, output);
            for (word, old) in output
                .as_chunks_mut::<4>()
                .0
                .iter_mut()
                .zip(kept.iter().flat_map(|it| it.as_chunks::<4>().0))
            {
                let is_high = Modifier::OPSEL.of(modifiers) == 1;
                *word = if is_high {
                    [old[0], old[1], word[0], word[1]]
                } else {
                    [word[0], word[1], old[2], old[3]]
                };
            }
        }
        Ok(())
    }
}
