//! Every row of the catalogue by itself.

use wavemma::catalogue::Operand;
use wavemma::{Device, Source, Target};

use crate::support::{families, on_every_device};

/// Kernel `caseN` issues the target's Nth instruction.
pub fn source(target: Target) -> Source {
    let cases = (0..target.instructions().count()).map(|index| format!("CASE({index})\n"));
    let text = include_str!("../../device/kernels/probe/instruction.hip").to_owned();
    Source::new("instruction.hip", text + &String::from_iter(cases))
}

fn check_all(device: &Device) {
    let checked = device.check_instructions().unwrap();
    assert_eq!(checked.len(), device.kernel_target().unwrap().instructions().count());
    let faults = Vec::from_iter(checked.into_iter().filter_map(|(_, outcome)| outcome.err()));
    assert!(faults.is_empty(), "on {device}: {faults:#?}");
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
