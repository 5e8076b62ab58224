//! How a wave holds one square block of a fragment, worked out from the target's instructions.
//!
//! Fragments are grids of such blocks. The code generator hands these same values to the headers.

use super::map::Step;
use crate::catalogue::{Instruction, Operand, Shape};
use crate::layout::{BitMap, Coordinate};
use crate::numeric::ElementType;
use crate::target::Target;

/// The elements along K that share a scale.
pub(crate) const SCALE_BLOCK: usize = 32;

/// The dense instructions that fragments of blocks with this `edge` can use.
pub(crate) fn usable(target: Target, edge: usize) -> impl Iterator<Item = Instruction> + Clone {
    fitting(target, edge).filter(|instruction| !instruction.is_sparse())
}

/// Those that sparse slices of shared tiles can use.
pub(crate) fn usable_by_slices(target: Target) -> impl Iterator<Item = Instruction> + Clone {
    fitting(target, 16).filter(|it| it.is_sparse() && it.a().element.bits() >= 8)
}

/// Those that sparse fragments can use. The layout of the others has only one witness.
pub(crate) fn usable_sparse(target: Target) -> impl Iterator<Item = Instruction> + Clone {
    usable_by_slices(target).filter(|it| !it.has_long_indices())
}

fn fitting(target: Target, edge: usize) -> impl Iterator<Item = Instruction> + Clone {
    target.instructions().filter(move |instruction| {
        let Shape { m, n, .. } = instruction.shape();
        instruction.row.serves_fragments() && m.max(16) == edge && n.max(16) == edge
    })
}

impl crate::catalogue::Row {
    pub(crate) const fn serves_fragments(&self) -> bool {
        let scales_fit = match self.scales {
            Some(scales) => scales.block == SCALE_BLOCK,
            None => true,
        };
        self.maps.sum.last().block == 0
            && self.c as u8 == self.d as u8
            && self.maps.a.lanes() == self.maps.sum.lanes()
            && scales_fit
    }
}

/// How many consecutive elements along K a lane must hold of A and of B, where that matters:
/// with scales, or where the two may differ in width. Otherwise any order that they share will do.
pub(crate) fn required_runs(instruction: &Instruction) -> Option<(usize, usize)> {
    let inputs = instruction.row.inputs;
    let mixed = inputs.iter().any(|input| input.bits() != inputs[0].bits());
    (mixed || instruction.scales().is_some())
        .then(|| (run_of(instruction.a().map), run_of(instruction.b().map)))
}

/// How many consecutive elements along K a lane's first slots hold.
pub(crate) fn run_of(map: &BitMap) -> usize {
    let in_order = |(index, bit): &(usize, &Coordinate)| bit.k == 1 << index;
    1 << map.slot_bits().iter().enumerate().take_while(in_order).count()
}

/// The elements in 16 bytes, or for 6-bit types in 24.
pub(crate) const fn full_run(element: ElementType) -> usize {
    if element.bits() == 6 { 32 } else { 128 / element.bits() }
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Block {
    pub edge: usize,
    /// For A, B and their scales, by lane bit: the row of A or column of B, and the group along K.
    pub operand_lanes: [Vec<Step>; 4],
    pub accumulator_lanes: Vec<Step>,
    pub accumulator_slots: Vec<Step>,
}

/// How fragments of one input type are cut along K.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct DepthRule {
    /// The shallowest instruction.
    pub granule: usize,
    /// The most consecutive elements that a lane holds by default.
    pub widest_run: usize,
}

impl DepthRule {
    /// `None` for a type that no instruction takes.
    pub(crate) fn of(target: Target, edge: usize, element: ElementType) -> Option<Self> {
        let own = usable(target, edge).filter(|instruction| instruction.a().element == element);
        let required = own.clone().filter_map(|instruction| required_runs(&instruction));
        Some(Self {
            granule: own.map(|instruction| instruction.shape().k).min()?,
            widest_run: required.map(|(run, _)| run).max().unwrap_or(full_run(element)),
        })
    }
}

impl Block {
    /// The block for fragments of `element`, or of any type that has no instruction.
    ///
    /// Where a type's instruction orders its sums differently from the target's first, its rows are
    /// renumbered to agree, unless `hardware_rows`.
    pub(crate) fn of(
        target: Target,
        edge: usize,
        element: Option<ElementType>,
        hardware_rows: bool,
    ) -> Option<Self> {
        let target = with_matrix_cores(target);
        let instructions = usable(target, edge);
        let first = instructions.clone().next()?;
        let own = instructions.clone().find(|it| Some(it.a().element) == element).unwrap_or(first);
        let own_accumulator = whole_block(own.c().map, edge);
        let sum =
            if hardware_rows { own_accumulator.clone() } else { whole_block(first.c().map, edge) };
        let renumbered = |bit: Coordinate| {
            let position = own_accumulator.iter().position(|own| *own == bit);
            position.map_or(bit, |position| sum[position])
        };

        let lane_bits = target.wave_size().ilog2() as usize;
        let (a, b) = (
            operand_lanes(own.a().map, lane_bits, renumbered),
            operand_lanes(own.b().map, lane_bits, renumbered),
        );
        let scaled = instructions.clone().find(|instruction| instruction.scales().is_some());
        let scale_lanes =
            |operand, unscaled: &[Step]| match scaled.and_then(|it| it.registers(operand)) {
                Some(registers) => operand_lanes(registers.map, lane_bits, renumbered),
                None => unscaled.iter().map(|step| Step::new(step.row, 0)).collect(),
            };
        let (scale_a, scale_b) =
            (scale_lanes(Operand::ScaleA, &a), scale_lanes(Operand::ScaleB, &b));
        let mut accumulator_lanes: Vec<Step> =
            sum.iter().map(|bit| Step::new(bit.m.into(), bit.n.into())).collect();
        let accumulator_slots = accumulator_lanes.split_off(lane_bits);
        Some(Self {
            edge,
            operand_lanes: [a, b, scale_a, scale_b],
            accumulator_lanes,
            accumulator_slots,
        })
    }

    /// Among how many groups of lanes the `operand`th of `operand_lanes` shares out K.
    pub(crate) fn groups(&self, operand: usize) -> usize {
        1 + self.operand_lanes[operand].iter().map(|step| step.col).sum::<usize>()
    }
}

/// A target without matrix cores holds its fragments as one with them and the same wave size does.
fn with_matrix_cores(target: Target) -> Target {
    match target.wave_size() {
        _ if target.has_matrix_cores() => target,
        64 => const { Target::named("gfx90a") },
        _ => const { Target::named("gfx1200") },
    }
}

/// The lane bits, then the slot bits, of as many results side by side as make a block.
fn whole_block(sum: &BitMap, edge: usize) -> Vec<Coordinate> {
    let mut bits = [sum.lane_bits(), sum.slot_bits()].concat();
    let missing = |last: u8| (0..edge.ilog2()).map(|bit| 1 << bit).filter(move |bit| *bit > last);
    bits.extend(missing(sum.last().m).map(|m| Coordinate { m, ..Coordinate::default() }));
    bits.extend(missing(sum.last().n).map(|n| Coordinate { n, ..Coordinate::default() }));
    bits
}

fn operand_lanes(
    map: &BitMap,
    lane_bits: usize,
    renumbered: impl Fn(Coordinate) -> Coordinate,
) -> Vec<Step> {
    let mut groups = 1;
    let mut step = |bit: Coordinate| {
        if bit.k == 0 {
            let outer = renumbered(bit);
            return Step::new((outer.m | outer.n).into(), 0);
        }
        groups *= 2;
        Step::new(0, groups / 2)
    };
    // Lanes that the instruction ignores hold copies.
    (0..lane_bits).map(|bit| step(map.lane_bits().get(bit).copied().unwrap_or_default())).collect()
}
