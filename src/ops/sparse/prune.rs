//! Choosing which half of a matrix to keep, by hipSPARSELt's rules.

use std::array::from_fn;
use std::str::FromStr;
use std::sync::LazyLock;

use num_traits::Float;
use rayon::prelude::*;

use super::{CompressedMatrix, group_values};
use crate::error::{Error, Result};
use crate::matrix::Matrix;
use crate::matrix::compressed::{GROUP, KEPT};
use crate::numeric::{ElementType, packing};
use crate::progress::Task;
use crate::threads;

/// How to choose the elements that stay. NaN counts as heavier than any number, and of equal choices
/// the first wins.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Pruning {
    /// The heaviest pair of each group.
    #[default]
    Strip,
    /// The heaviest eight of each 4 x 4 block that has two in each row and each column, so that the
    /// transpose is 2:4 too. A block with no more than that stays as it is.
    Tile,
}

impl FromStr for Pruning {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        match text.trim().to_lowercase().as_str() {
            "strip" => Ok(Self::Strip),
            "tile" => Ok(Self::Tile),
            _ => Err(Error::unknown("way to prune", text, ["strip", "tile"])),
        }
    }
}

type Pair = [usize; KEPT];

/// What a row of a tile may drop, in the order in which hipSPARSELt settles ties.
const TILE_PAIRS: [Pair; 6] = [[1, 3], [1, 2], [2, 3], [0, 2], [0, 3], [0, 1]];

/// The 90 ways to give each of four rows a pair so that each position is taken twice.
static TILES: LazyLock<Vec<[Pair; GROUP]>> = LazyLock::new(|| {
    let pairs = |number: usize| [216, 36, 6, 1].map(|weight| TILE_PAIRS[number / weight % 6]);
    let is_even = |tile: &[Pair; GROUP]| {
        (0..GROUP).all(|position| tile.iter().filter(|it| it.contains(&position)).count() == KEPT)
    };
    (0..6usize.pow(4)).map(pairs).filter(is_even).collect()
});

/// A bit for each position of a group that stays.
type Mask = u8;

fn heaviest_pair(group: [f64; GROUP]) -> Mask {
    let ranks = group.map(|value| value.abs().to_bits().min(f64::INFINITY.to_bits() + 1));
    let beats = |one: usize, other: usize| (ranks[one], other) > (ranks[other], one);
    let stays =
        |&position: &usize| (0..GROUP).filter(|&other| beats(other, position)).count() < KEPT;
    (0..GROUP).filter(stays).map(|position| 1 << position).sum()
}

/// It adds up what each choice drops, in `T` and in the order of the elements, as the kernel does. A
/// sum of what stays would lose the small values beside a large one.
fn heaviest_tile<T: Float>(block: [[f64; GROUP]; GROUP]) -> [Mask; GROUP] {
    let count = |line: [f64; GROUP]| line.iter().filter(|value| **value != 0.0).count();
    if (0..GROUP).all(|line| count(block[line]).max(count(block.map(|row| row[line]))) <= KEPT) {
        return [Mask::MAX; GROUP];
    }
    // Eight numbers weigh less than one infinity, and eight of those less than one NaN.
    let power = |exponent| T::from(2.0f64.powi(exponent)).unwrap_or(T::nan());
    let weight = |value: f64| match T::from(value.abs()) {
        Some(size) if size.is_finite() => size * power(-12),
        _ => T::max_value() * power(if value.is_nan() { -4 } else { -8 }),
    };
    let weights = block.map(|row| row.map(weight));
    let dropped = |tile: &[Pair; GROUP]| {
        let add =
            |sum: T, (&[first, second], row): (&Pair, &[T; GROUP])| sum + row[first] + row[second];
        tile.iter().zip(&weights).fold(T::zero(), add)
    };
    let keep = |best: ([Pair; GROUP], T), next: ([Pair; GROUP], T)| {
        if next.1 < best.1 { next } else { best }
    };
    let lightest =
        TILES.iter().map(|tile| (*tile, dropped(tile))).fold((TILES[0], T::infinity()), keep);
    lightest.0.map(|[first, second]| !(1 << first | 1 << second))
}

fn choose(block: [[f64; GROUP]; GROUP], method: Pruning, element: ElementType) -> [Mask; GROUP] {
    match (method, element) {
        (Pruning::Strip, _) => block.map(heaviest_pair),
        (Pruning::Tile, ElementType::F64 | ElementType::I32) => heaviest_tile::<f64>(block),
        (Pruning::Tile, _) => heaviest_tile::<f32>(block),
    }
}

/// The sum of the magnitudes of the finite elements.
pub fn magnitude(matrix: &Matrix) -> f64 {
    let element = matrix.element_type();
    let sum = |bytes: &[u8]| -> f64 {
        let values =
            (0..bytes.len() * 8 / element.bits()).map(|it| packing::value(bytes, element, it));
        values.filter(|value| value.is_finite()).map(f64::abs).sum()
    };
    // Pieces of whole elements, added in order, so that the number of threads changes nothing.
    threads::run(|| matrix.bytes().par_chunks(3 << 16).map(sum).collect::<Vec<_>>()).iter().sum()
}

/// Sets all but two elements of each group to +0, and gives the share of the finite elements'
/// magnitude that is kept. A block at the matrix's edge is taken to go on with zeros.
pub fn prune(matrix: &mut Matrix, method: Pruning) -> Result<f64> {
    /// The blocks that are chosen for at a time.
    const BATCH: usize = 1 << 16;
    let element = matrix.element_type();
    CompressedMatrix::check_type(element)?;
    let (rows, cols, layout) = (matrix.rows(), matrix.cols(), matrix.layout());
    let (across, stride) = (cols.div_ceil(GROUP), layout.by_line(rows, cols).1);
    let (count, bits) = (rows.div_ceil(GROUP) * across, element.bits());
    let (before, task) = (magnitude(matrix), Task::start("pruning", count));
    for first in (0..count).step_by(BATCH) {
        let blocks = first..count.min(first + BATCH);
        let values = |block| {
            from_fn(|row| group_values(matrix, block / across * GROUP + row, block % across))
        };
        let chosen: Vec<_> = threads::run(|| {
            blocks
                .clone()
                .into_par_iter()
                .map(|block| choose(values(block), method, element))
                .collect()
        });
        for (block, masks) in blocks.zip(chosen) {
            let (top, left) = (block / across * GROUP, block % across * GROUP);
            for (row, mask) in (top..rows).zip(masks) {
                for col in
                    (left..cols.min(left + GROUP)).filter(|col| mask >> (col - left) & 1 == 0)
                {
                    packing::write(matrix.bytes_mut(), bits, layout.offset(row, col, stride), 0);
                }
            }
        }
        task.advance(BATCH);
    }
    Ok(if before > 0.0 { magnitude(matrix) / before } else { 1.0 })
}
