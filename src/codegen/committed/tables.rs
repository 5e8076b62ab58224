//! The constants from which the headers lay out fragments and choose instructions.

use crate::catalogue::Instruction;
use crate::codegen::{emit, list};
use crate::fragment::{
    Block, DepthRule, Step, full_run, required_runs, run_of, usable, usable_by_slices,
};
use crate::layout::Coordinate;
use crate::numeric::ElementType;
use crate::target::Target;

/// The edges of the blocks that fragments can be made of. Every target has the first.
const EDGES: [usize; 2] = [16, 32];

pub(super) fn all(target: Target) -> String {
    let mut sparse_layouts = Vec::new();
    let instructions = instructions(target, &mut sparse_layouts);
    let tables = [
        ("block_layout", "block_layouts", blocks(target)),
        ("depth_rule", "depth_rules", depth_rules(target)),
        ("instruction_info", "instructions", instructions),
        ("sparse_layout", "sparse_layouts", sparse_layouts),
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
    let is_nvfp4 =
        |it: Instruction| it.row.scales.is_some_and(|it| it.element == ElementType::E4M3);
    if let Some(wrapper) = target.instructions().position(is_nvfp4) {
        emit!(text, "inline constexpr int nvfp4_wrapper = {wrapper};");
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
            let (lanes, slots) = (steps(&block.accumulator_lanes), steps(&block.accumulator_slots));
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

/// The run along K in which B suits a sparse instruction, and how a wave then holds A.
///
/// Whole groups of four may be taken in any order, so B's registers go to the instruction as a
/// fragment has them. Each group of A is then the one that the instruction pairs with those.
fn sparse_layout(target: Target, instruction: &Instruction) -> (usize, String) {
    let (b, maps) = (instruction.b(), instruction.row.maps);
    let block = Block::of(target, 16, Some(b.element), false).unwrap();
    let run = run_of(b.map).min(full_run(b.element));
    let in_memory = |stored: u8| {
        let find =
            |bits: &[Coordinate]| bits.iter().position(|bit| stored > 0 && bit.k == 2 * stored);
        match (find(b.map.lane_bits()), find(b.map.slot_bits())) {
            (Some(lane), _) => block.operand_lanes[1][lane].col * run,
            (_, Some(slot)) if 1 << slot < run => 1 << slot,
            (_, Some(slot)) => block.groups(1) << slot,
            _ => 0,
        }
    };
    // Columns are counted in `unit`s; the bits within one are dropped.
    let in_units = |bits: &[Coordinate], unit: usize| {
        let whole = bits.iter().filter(|bit| bit.k == 0 || 2 * usize::from(bit.k) >= unit);
        let step = |bit: &Coordinate| Step::new(bit.m.into(), in_memory(bit.k) / unit);
        steps(&Vec::from_iter(whole.map(step)))
    };
    // The wrappers take A along K first.
    let mut slots = maps.a.slot_bits().to_vec();
    slots.sort_by_key(|bit| bit.m);
    let indices = maps.indices.unwrap();
    let parts =
        [(maps.a.lane_bits(), 4), (&slots, 4), (indices.lane_bits(), 8), (indices.slot_bits(), 8)];
    (run, list(parts.map(|(bits, unit)| in_units(bits, unit))))
}

fn instructions(target: Target, sparse_layouts: &mut Vec<String>) -> Vec<String> {
    let row = |instruction: Instruction| {
        let wrapper = target.instructions().position(|it| it == instruction).unwrap();
        let types = [instruction.a(), instruction.b(), instruction.c()];
        let types = list(types.map(|registers| format!("kind::{}", registers.element)));
        let (shape, row) = (instruction.shape(), instruction.row);
        let (mut runs, mut sparse) = (required_runs(&instruction).unwrap_or_default(), -1);
        if instruction.is_sparse() {
            let (run, layout) = sparse_layout(target, &instruction);
            if !sparse_layouts.contains(&layout) {
                sparse_layouts.push(layout.clone());
            }
            sparse = sparse_layouts.iter().position(|it| *it == layout).unwrap() as isize;
            runs = (0, run);
        }
        format!(
            "{wrapper}, {types}, {}, {}, {}, {}, {}, {sparse}",
            list([shape.m, shape.n, shape.k]),
            row.scales.is_some(),
            list([runs.0, runs.1]),
            row.byte_inputs,
            row.word_sums
        )
    };
    let dense = EDGES.iter().flat_map(|&edge| usable(target, edge));
    dense.chain(usable_by_slices(target)).map(row).collect()
}
