//! Which lane and slot of a fragment hold which element. `detail/fragment_maps.hpp` mirrors this.

use super::block::{Block, DepthRule, full_run};
use crate::catalogue::Shape;
use crate::error::{Error, Result};
use crate::numeric::ElementType;
use crate::target::Target;

/// The largest M, N or K of a fragment.
pub(super) const LARGEST_EXTENT: usize = 4096;
/// The most elements that a fragment may put in one lane.
pub(super) const MOST_ELEMENTS: usize = 512;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Step {
    pub row: usize,
    pub col: usize,
}

impl Step {
    pub(crate) const fn new(row: usize, col: usize) -> Self {
        Self { row, col }
    }
}

/// A fragment's part in a product of M x N x K.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Role {
    /// M x K.
    MatrixA,
    /// K x N.
    MatrixB,
    /// M x N.
    Accumulator,
}

/// A number read as mixed-radix digits, lowest first, each with a radix and a step.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
struct Digits(Vec<(usize, Step)>);

impl Digits {
    fn size(&self) -> usize {
        self.0.iter().map(|(radix, _)| radix).product()
    }

    fn at(&self, mut index: usize) -> Step {
        self.0.iter().fold(Step::default(), |sum, (radix, step)| {
            let digit = index % radix;
            index /= radix;
            Step::new(sum.row + digit * step.row, sum.col + digit * step.col)
        })
    }
}

/// The map from lane and slot to row and column of a fragment in the default element order.
///
/// It is the map that the C++ headers use: slot `i` is `x[i]`.
///
/// ```
/// use wavemma::fragment::{LaneMap, Role};
/// use wavemma::{ElementType, Shape};
///
/// let shape = Shape::new(16, 16, 16);
/// let map = LaneMap::new("gfx942".parse()?, Role::Accumulator, shape, ElementType::F32)?;
/// assert_eq!(map.position(17, 2), Some((6, 1)));
/// # Ok::<(), wavemma::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct LaneMap {
    rows: usize,
    cols: usize,
    lanes: Digits,
    slots: Digits,
}

impl LaneMap {
    /// The map of a fragment of `element`s on `target`.
    pub fn new(target: Target, role: Role, shape: Shape, element: ElementType) -> Result<Self> {
        let Shape { m, n, k } = shape;
        if [m, n, k].iter().any(|extent| !(1..=LARGEST_EXTENT).contains(extent)) {
            let reason =
                format!("has no {shape} fragment: M, N and K are each from 1 to {LARGEST_EXTENT}");
            return Err(Error::unsupported(target, reason));
        }
        let block = default_block(target, element);
        let map = if role == Role::Accumulator {
            Self::of_accumulator(&block, m, n)
        } else {
            let rule = DepthRule::of(target, block.edge, element).unwrap_or(DepthRule {
                granule: block.groups(0)
                    * if element.bits() == 6 { 4 } else { 32usize.div_ceil(element.bits()) },
                widest_run: full_run(element),
            });
            Self::of_operand(&block, role, shape, k.next_multiple_of(rule.granule), rule.widest_run)
        };
        if map.slots() > MOST_ELEMENTS {
            let reason = format!(
                "would hold {} elements of a {shape} {role:?} in each lane, and {MOST_ELEMENTS} is the most",
                map.slots()
            );
            return Err(Error::unsupported(target, reason));
        }
        Ok(map)
    }

    /// Slots go through one block, then along a row of blocks, then down the rows of blocks.
    fn of_accumulator(block: &Block, rows: usize, cols: usize) -> Self {
        let bits = |steps: &[Step]| Digits(steps.iter().map(|&step| (2, step)).collect());
        let mut slots = bits(&block.accumulator_slots);
        slots.0.push((cols.div_ceil(block.edge), Step::new(0, block.edge)));
        slots.0.push((rows.div_ceil(block.edge), Step::new(block.edge, 0)));
        Self { rows, cols, lanes: bits(&block.accumulator_lanes), slots }
    }

    /// A lane holds runs along K, with the runs of the other lanes of its row in between.
    pub(super) fn of_operand(
        block: &Block,
        role: Role,
        shape: Shape,
        padded_depth: usize,
        widest_run: usize,
    ) -> Self {
        let is_a = role == Role::MatrixA;
        let step =
            |outer, depth| if is_a { Step::new(outer, depth) } else { Step::new(depth, outer) };
        let (operand, outer) = if is_a { (0, shape.m) } else { (1, shape.n) };
        let (lanes, groups) = (&block.operand_lanes[operand], block.groups(operand));
        let own_depth = padded_depth / groups;
        let run = widest_run.min(1 << own_depth.trailing_zeros());
        let rows_in_lanes = 1 + lanes.iter().map(|lane| lane.row).sum::<usize>();
        let extent = step(outer, shape.k);
        Self {
            rows: extent.row,
            cols: extent.col,
            lanes: Digits(lanes.iter().map(|lane| (2, step(lane.row, lane.col * run))).collect()),
            slots: Digits(vec![
                (run, step(0, 1)),
                (own_depth / run, step(0, groups * run)),
                (block.edge / rows_in_lanes, step(rows_in_lanes, 0)),
                (outer.div_ceil(block.edge), step(block.edge, 0)),
            ]),
        }
    }

    /// The fragment's rows.
    pub fn rows(&self) -> usize {
        self.rows
    }

    /// The fragment's columns.
    pub fn cols(&self) -> usize {
        self.cols
    }

    /// The lanes of the wave.
    pub fn lanes(&self) -> usize {
        self.lanes.size()
    }

    /// The elements in each lane, padding included: C++'s `num_elements`.
    pub fn slots(&self) -> usize {
        self.slots.size()
    }

    /// The row and column in `slot` of `lane`; `None` for padding, or past the last lane or slot.
    pub fn position(&self, lane: usize, slot: usize) -> Option<(usize, usize)> {
        let (origin, offset) = (self.lanes.at(lane), self.slots.at(slot));
        let (row, col) = (origin.row + offset.row, origin.col + offset.col);
        let exists = lane < self.lanes() && slot < self.slots();
        (exists && row < self.rows && col < self.cols).then_some((row, col))
    }

    /// Every `(lane, slot)` with its `(row, column)`, lane by lane, padding left out.
    pub fn elements(&self) -> impl Iterator<Item = ((usize, usize), (usize, usize))> + '_ {
        let places =
            (0..self.lanes()).flat_map(|lane| (0..self.slots()).map(move |slot| (lane, slot)));
        places.filter_map(|(lane, slot)| Some(((lane, slot), self.position(lane, slot)?)))
    }
}

pub(super) fn default_block(target: Target, element: ElementType) -> Block {
    Block::of(target, 16, Some(element), false).expect("every target has blocks of 16")
}
