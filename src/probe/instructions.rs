//! Every row of the catalogue by itself: its wrapper, given registers that are filled from its layout,
//! must multiply.

use rand::rngs::Xoshiro256PlusPlus;
use rand::{Rng, SeedableRng};

use crate::catalogue::{Instruction, Operand, Placement, Shape};
use crate::error::{Error, Result};
use crate::numeric::{ElementType, packing};
use crate::runtime::{Device, Kernel, Launch};
use crate::toolchain::Source;
use crate::verify::{Expected, Verifier};

/// Room for any operand in one lane, and in a whole wave.
const LANE_BYTES: usize = 128;
const WAVE_BYTES: usize = 64 * LANE_BYTES;
/// The operands in the order of the kernel's registers. A sparse A's indices take the place of its scales.
const INPUTS: [Operand; 5] = [Operand::A, Operand::B, Operand::C, Operand::ScaleA, Operand::ScaleB];

/// The bits of an element in a wave's registers, from the lowest.
fn bits_at(at: &Placement, width: usize) -> std::ops::Range<usize> {
    let first = 8 * at.lane * LANE_BYTES + 32 * at.reg + at.bit;
    first..first + width
}

fn put(registers: &mut [u8], at: &Placement, width: usize, code: u64) {
    for (index, bit) in bits_at(at, width).enumerate() {
        packing::write(registers, 1, bit, code >> index & 1);
    }
}

/// The wrappers take A's registers along K first, which on NVIDIA is not the hardware's order.
fn in_wrapper_order(mut placements: Vec<Placement>, words_each: usize) -> Vec<Placement> {
    let mut firsts = Vec::from_iter(placements.iter().filter(|at| at.lane == 0 && at.bit < 4));
    firsts.sort_by_key(|at| (at.row, at.col));
    let mut order = Vec::from_iter(firsts.iter().map(|at| at.reg));
    order.dedup();
    for at in &mut placements {
        at.reg = words_each * order.iter().take_while(|reg| **reg != at.reg).count();
    }
    placements
}

/// A value that every type holds, and whose sums are exact. Integers of 8 bits and fewer take their whole
/// range, so that a wrong signedness shows.
fn small(element: ElementType, bits: u64) -> f64 {
    match element {
        ElementType::E8M0 => [0.5, 1.0, 2.0][bits as usize % 3],
        _ if element.is_integer() && element.bits() <= 8 => element.decode(bits),
        _ => (bits % 5) as f64 - 2.0,
    }
}

/// Seeded registers, and the dense row-major A, B and C that they stand for.
fn seeded_inputs(instruction: &Instruction) -> (Vec<u8>, Vec<Vec<f64>>) {
    const KEPT_PAIRS: [[usize; 2]; 6] = [[0, 1], [0, 2], [0, 3], [1, 2], [1, 3], [2, 3]];
    let (Shape { m, n, k }, mut random) =
        (instruction.shape(), Xoshiro256PlusPlus::seed_from_u64(7));
    let (scale_block, stored) =
        (instruction.scale_block().unwrap_or(k), k >> u8::from(instruction.is_sparse()));
    let extents = [(m, stored), (k, n), (m, n), (m, k / scale_block), (k / scale_block, n)];
    let (mut registers, mut matrices) = (vec![0; INPUTS.len() * WAVE_BYTES], Vec::new());
    for ((operand, (rows, cols)), own) in
        INPUTS.into_iter().zip(extents).zip(registers.chunks_mut(WAVE_BYTES))
    {
        let Some(element) = instruction.element_type(operand) else { continue };
        let drawn = if matches!(operand, Operand::ScaleA | Operand::ScaleB) {
            ElementType::E8M0
        } else {
            element
        };
        let matrix = Vec::from_iter(
            (0..instruction.blocks() * rows * cols).map(|_| small(drawn, random.next_u64())),
        );
        let mut placements = instruction.placements(operand);
        if operand == Operand::A && instruction.builtin().is_none() {
            placements = in_wrapper_order(placements, element.bits().div_ceil(32));
        }
        for at in &placements {
            put(
                own,
                at,
                element.bits(),
                element.encode(matrix[(at.block * rows + at.row) * cols + at.col]),
            );
        }
        matrices.push(matrix);
    }
    if let [a, b, _, of_a, of_b] = &mut matrices[..] {
        (0..m * k).for_each(|index| a[index] *= of_a[index / scale_block]);
        (0..k * n).for_each(|index| b[index] *= of_b[index / n / scale_block * n + index % n]);
    }
    if instruction.is_sparse() {
        let pairs =
            (0..m * k / 4).flat_map(|_| KEPT_PAIRS[random.next_u64() as usize % KEPT_PAIRS.len()]);
        let (positions, mut dense) = (Vec::from_iter(pairs), vec![0.0; m * k]);
        for at in &instruction.placements(Operand::Indices) {
            put(
                &mut registers[3 * WAVE_BYTES..],
                at,
                2,
                positions[at.row * stored + at.col] as u64,
            );
        }
        for (index, (value, position)) in matrices[0].iter().zip(positions).enumerate() {
            dense[index / 2 * 4 + position] = *value;
        }
        matrices[0] = dense;
    }
    (registers, matrices)
}

fn check(device: &Device, kernel: &Kernel, instruction: &Instruction) -> Result<()> {
    let (Shape { m, n, k }, (registers, matrices)) =
        (instruction.shape(), seeded_inputs(instruction));
    let (inputs, mut output) = (device.upload(&registers)?, device.upload(&[0xFFu8; WAVE_BYTES])?);
    // SAFETY: the kernel reads five operands' worth of registers, and writes one.
    unsafe {
        kernel.launch(
            &device.stream()?,
            Launch::of_waves(1, 1),
            &[(&inputs).into(), (&mut output).into()],
        )
    }?;
    let output = output.to_vec::<u8>()?;
    let [input, sum] = [Operand::A, Operand::D]
        .map(|it| instruction.element_type(it).expect("every instruction has both"));
    let verifier = Verifier::new(device, input);
    // Only hardware that rounds even small integers may be off at all.
    let rounds = verifier.dot([(1.0, 1.0)]) != Expected::from(1.0);
    instruction.placements(Operand::D).iter().try_for_each(|at| {
        let row = at.block * m + at.row;
        let terms = (0..k).map(|depth| {
            (matrices[0][row * k + depth], matrices[1][(at.block * k + depth) * n + at.col])
        });
        let terms = terms.chain([(matrices[2][row * n + at.col], 1.0)]);
        let exact: f64 = terms.clone().map(|(a, b)| a * b).sum();
        let code = bits_at(at, sum.bits())
            .rev()
            .fold(0, |code, bit| code << 1 | packing::read(&output, 1, bit));
        let found = sum.decode(code);
        if found == exact || rounds && verifier.dot(terms).admits(found, sum) {
            return Ok(());
        }
        Err(Error::WrongResult {
            detail: format!("{} gave {found}, not {exact}, at {at:?}", instruction.name()),
        })
    })
}

impl Device {
    /// Runs each of the target's matrix instructions on small integers, and checks every element of its
    /// result.
    pub fn check_instructions(&self) -> Result<Vec<(Instruction, Result<()>)>> {
        let instructions = Vec::from_iter(self.kernel_target()?.instructions());
        let cases = (0..instructions.len()).map(|index| format!("CASE({index})\n"));
        let text = include_str!("../../device/kernels/probe/instruction.hip").to_owned();
        let source = Source::built_in("instruction.hip", &(text + &String::from_iter(cases)));
        let names = Vec::from_iter((0..instructions.len()).map(|index| format!("case{index}")));
        // SAFETY: the source has no global variables.
        let kernels =
            unsafe { self.kernels(&source, &Vec::from_iter(names.iter().map(String::as_str))) }?;
        Ok(instructions
            .into_iter()
            .zip(&kernels)
            .map(|(it, kernel)| (it, check(self, kernel, &it)))
            .collect())
    }
}
