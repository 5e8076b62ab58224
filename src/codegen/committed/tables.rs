//! The constants from which the headers lay out fragments and choose instructions.

use crate::codegen::{emit, list};
use crate::fragment::{Block, DepthRule, Step, required_runs, usable};
use crate::numeric::ElementType;
use crate::target::Target;

/// The edges of the blocks that fragments can be made of. Every target has the first.
const EDGES: [usize; 2] = [16, 32];

pub(super) fn all(target: Target) -> String {
    let tables = [
        ("block_layout", "block_layouts", blocks(target)),
        ("depth_rule", "depth_rules", depth_rules(target)),
        ("instruction_info", "instructions", instructions(target)),
    ];
    let mut text = String::new();
    for (row_type, name, mut rows) in tables {
        // C++ has no empty arrays. A row of zeros matches nothing, since no edge is zero.
        if rows.is_empty() {
            rows.push(String::new());
        }
        emit!(text, "inline constexpr {row_type} {name}[] = {{");
        for row in rows {
            emit!(text, "    {{{row}}},");
        }
        emit!(text, "}};");
    }
    text
}

fn steps(steps: &[Step]) -> String {
    format!("{{{}}}", list(steps.iter().map(|step| format!("{{{}, {}}}", step.row, step.col))))
}

/// For each edge the common block, then those of the types that differ from it.
fn blocks(target: Target) -> Vec<String> {
    let edges = if target.has_matrix_cores() { &EDGES[..] } else { &EDGES[..1] };
    let mut rows = Vec::new();
    for &edge in edges {
        let Some(common) = Block::of(target, edge, None, false) else { continue };
        let mut add = |element: &str, hardware_rows: bool, block: &Block| {
            let operands = list(block.operand_lanes.iter().map(|lanes| steps(lanes)));
            let (lanes, slots) = (steps(&block.sum_lanes), steps(&block.sum_slots));
            rows.push(format!(
                "{edge}, kind::{element}, {hardware_rows}, {{{operands}}}, {lanes}, {slots}"
            ));
        };
        add("none", false, &common);
        for (element, hardware_rows) in ElementType::all().flat_map(|it| [(it, false), (it, true)])
        {
            if let Some(own) =
                Block::of(target, edge, Some(element), hardware_rows).filter(|own| *own != common)
            {
                add(element.name(), hardware_rows, &own);
            }
        }
    }
    rows
}

fn depth_rules(target: Target) -> Vec<String> {
    let rule = |edge, element| {
        let DepthRule { granule, widest_run } = DepthRule::of(target, edge, element)?;
        Some(format!("{edge}, kind::{element}, {granule}, {widest_run}"))
    };
    EDGES.iter().flat_map(|&edge| ElementType::all().filter_map(move |it| rule(edge, it))).collect()
}

fn instructions(target: Target) -> Vec<String> {
    let row = |instruction: crate::catalogue::Instruction| {
        let wrapper = target.instructions().position(|it| it == instruction).unwrap();
        let types = [instruction.a(), instruction.b(), instruction.c()];
        let types = list(types.map(|registers| format!("kind::{}", registers.element)));
        let (shape, row) = (instruction.shape(), instruction.row);
        let (run_a, run_b) = required_runs(&instruction).unwrap_or_default();
        format!(
            "{wrapper}, {types}, {}, {}, {run_a}, {run_b}, {}, {}",
            list([shape.m, shape.n, shape.k]),
            row.scales.is_some(),
            row.byte_inputs,
            row.word_sums
        )
    };
    EDGES.iter().flat_map(|&edge| usable(target, edge)).map(row).collect()
}
