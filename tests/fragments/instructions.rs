//! Every row of the catalogue by itself: its wrapper, given registers that are filled from its
//! layout, must multiply.

use wavemma::catalogue::{Instruction, Operand, Placement};
use wavemma::{Device, ElementType, Source, Target};

use crate::support::{
    Random, expanded, families, get_bits, is_right, load_cases, on_every_device, poisoned, product,
    run_block, set_bits,
};

/// Room for any operand in one lane.
const LANE_BYTES: usize = 128;

/// Kernel `caseN` issues the target's Nth instruction.
pub fn source(target: Target) -> Source {
    let mut text = include_str!("kernels/instruction.hip").to_owned();
    for index in 0..target.instructions().count() {
        text += &format!("CASE({index})\n");
    }
    Source::new("instruction.hip", text)
}

/// The wrappers take A's registers along K first, which on NVIDIA is not the hardware's order.
fn in_wrapper_order(mut placements: Vec<Placement>, words_each: usize) -> Vec<Placement> {
    let mut firsts: Vec<&Placement> =
        placements.iter().filter(|at| at.lane == 0 && at.bit < 4).collect();
    firsts.sort_by_key(|at| (at.row, at.col));
    let mut order: Vec<usize> = firsts.iter().map(|at| at.reg).collect();
    order.dedup();
    for at in &mut placements {
        at.reg = words_each * order.iter().position(|reg| *reg == at.reg).unwrap();
    }
    placements
}

fn first_fault(
    device: &Device,
    kernel: &wavemma::Kernel,
    instruction: &Instruction,
) -> Option<String> {
    let (shape, blocks, mut random) = (instruction.shape(), instruction.blocks(), Random(7));
    let (m, n, k) = (shape.m, shape.n, shape.k);
    let scale_block = instruction.scale_block().unwrap_or(k);
    let stored = if instruction.is_sparse() { k / 2 } else { k };
    let operands = [
        (Operand::A, m, stored),
        (Operand::B, k, n),
        (Operand::C, m, n),
        (Operand::ScaleA, m, k / scale_block),
        (Operand::ScaleB, k / scale_block, n),
    ];
    let mut registers = vec![0; operands.len() * 64 * LANE_BYTES];
    let mut values = Vec::new();
    for (&(operand, rows, cols), registers) in
        operands.iter().zip(registers.chunks_mut(64 * LANE_BYTES))
    {
        let Some(element) = instruction.element_type(operand) else { continue };
        let is_scale = matches!(operand, Operand::ScaleA | Operand::ScaleB);
        let matrix =
            random.small(if is_scale { ElementType::E8M0 } else { element }, blocks * rows * cols);
        let mut placements = instruction.placements(operand);
        if operand == Operand::A && instruction.builtin().is_none() {
            placements = in_wrapper_order(placements, element.bits().div_ceil(32));
        }
        for at in placements {
            let code = element.encode(matrix[(at.block * rows + at.row) * cols + at.col]);
            set_bits(
                &mut registers[at.lane * LANE_BYTES..],
                32 * at.reg + at.bit,
                element.bits(),
                code,
            );
        }
        values.push(matrix);
    }
    if let [a, b, _, of_a, of_b] = &mut values[..] {
        (0..m * k).for_each(|index| a[index] *= of_a[index / scale_block]);
        (0..k * n).for_each(|index| b[index] *= of_b[index / n / scale_block * n + index % n]);
    }
    if instruction.is_sparse() {
        let positions = random.positions(m * stored / 2);
        let in_place_of_scales = &mut registers[3 * 64 * LANE_BYTES..];
        for at in instruction.placements(Operand::Indices) {
            let lane = &mut in_place_of_scales[at.lane * LANE_BYTES..];
            set_bits(lane, at.bit, 2, positions[at.row * stored + at.col] as u64);
        }
        values[0] = expanded(&values[0], &positions);
    }

    let (inputs, mut output) =
        (device.upload(&registers).unwrap(), poisoned(device, ElementType::U8, 64 * LANE_BYTES));
    // SAFETY: the kernel reads five operands' worth of registers, and writes one.
    unsafe { run_block(device, kernel, [1, 1], &[(&inputs).into(), (&mut output).into()]) };
    let (output, element) =
        (output.to_vec::<u8>().unwrap(), instruction.element_type(Operand::D).unwrap());
    let part = |matrix: usize, block: usize, size: usize| &values[matrix][block * size..][..size];
    let expected: Vec<Vec<f64>> = (0..blocks)
        .map(|block| {
            product(part(0, block, m * k), part(1, block, k * n), part(2, block, m * n), n, k)
        })
        .collect();
    instruction.placements(Operand::D).iter().find_map(|at| {
        let found = element.decode(get_bits(
            &output[at.lane * LANE_BYTES..],
            32 * at.reg + at.bit,
            element.bits(),
        ));
        let expected = expected[at.block][at.row * n + at.col];
        let input = instruction.element_type(Operand::A).unwrap();
        (!is_right(device, [input, element], k, [found, expected]))
            .then(|| format!("{instruction:?} gave {found}, not {expected}, at {at:?}"))
    })
}

fn check_all(device: &Device) {
    let target = device.kernel_target().unwrap();
    let kernels = load_cases(device, &source(target), target.instructions().count());
    let faults: Vec<String> = kernels
        .iter()
        .zip(target.instructions())
        .filter_map(|(kernel, it)| first_fault(device, kernel, &it))
        .collect();
    assert!(faults.is_empty(), "on {device}:\n{}", faults.join("\n"));
}

on_every_device!(each_instruction_multiplies_as_its_layout_says, families(), check_all);

#[test]
fn each_layout_holds_every_element_equally_often() {
    for instruction in families().into_iter().flat_map(Target::instructions) {
        let shape = instruction.shape();
        for (operand, size) in [
            (Operand::A, (shape.m * shape.k) >> u8::from(instruction.is_sparse())),
            (Operand::B, shape.k * shape.n),
            (Operand::D, shape.m * shape.n),
        ] {
            let mut counts = std::collections::HashMap::new();
            for at in instruction.placements(operand) {
                *counts.entry((at.block, at.row, at.col)).or_insert(0) += 1;
            }
            let copies = if operand == Operand::D { 1 } else { counts[&(0, 0, 0)] };
            assert!(
                counts.len() == size * instruction.blocks()
                    && counts.values().all(|count| *count == copies),
                "{instruction:?}"
            );
        }
    }
}
