//! Checking, compressing and expanding on the host.

use rayon::prelude::*;

use super::{CompressedMatrix, group_values};
use crate::error::{Error, Result};
use crate::layout::Layout::RowMajor;
use crate::matrix::Matrix;
use crate::matrix::compressed::{GROUP, KEPT};
use crate::numeric::{ElementType, packing};
use crate::threads;

/// A group with more than two elements that are not zero.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[error("row {row}, columns {col} to {} (group {}) has more than two non-zeros", col + GROUP - 1, col / GROUP)]
#[non_exhaustive]
pub struct DenseGroup {
    /// Its row, from 0.
    pub row: usize,
    /// Its first column, from 0.
    pub col: usize,
}

impl From<DenseGroup> for Error {
    fn from(group: DenseGroup) -> Self {
        Self::invalid("the matrix is not 2:4", format!("{group}; prune it first"))
    }
}

fn non_zeros(matrix: &Matrix, row: usize, group: usize) -> impl Iterator<Item = usize> {
    let values = group_values(matrix, row, group);
    (0..GROUP).filter(move |&position| values[position] != 0.0)
}

/// The first group, row by row, that breaks the rule. -0 is zero, and NaN is not.
pub fn check(matrix: &Matrix) -> Result<(), DenseGroup> {
    let groups = matrix.cols().div_ceil(GROUP);
    let is_dense = |index: &usize| non_zeros(matrix, index / groups, index % groups).count() > KEPT;
    match threads::run(|| (0..matrix.rows() * groups).into_par_iter().find_first(is_dense)) {
        Some(index) => Err(DenseGroup { row: index / groups, col: index % groups * GROUP }),
        None => Ok(()),
    }
}

/// Leaves out the zeros of a matrix that passes [`check`]. It never prunes.
pub fn compress(matrix: &Matrix) -> Result<CompressedMatrix> {
    let (element, rows) = (matrix.element_type(), matrix.rows());
    CompressedMatrix::check_type(element)?;
    check(matrix)?;
    let [value_cols, index_cols] = CompressedMatrix::widths(matrix.cols());
    let mut values = Matrix::zeros(element, rows, value_cols, RowMajor)?;
    let mut indices = Matrix::zeros(ElementType::U8, rows, index_cols, RowMajor)?;
    let value_rows = values.bytes_mut().par_chunks_mut((value_cols * element.bits() / 8).max(1));
    let index_rows = indices.bytes_mut().par_chunks_mut(index_cols.max(1));
    threads::run(|| {
        value_rows.zip(index_rows).enumerate().for_each(|(row, (values, indices))| {
            for group in 0..2 * index_cols {
                let mut found = non_zeros(matrix, row, group);
                // A short group is filled up from its end, as in hipSPARSELt.
                let positions = match (found.next(), found.next()) {
                    (Some(first), Some(second)) => [first, second],
                    (Some(only @ 0..3), None) => [only, 3],
                    _ => [2, 3],
                };
                packing::write(indices, 4, group, (positions[0] | positions[1] << 2) as u64);
                for position in non_zeros(matrix, row, group) {
                    let slot = group * KEPT + usize::from(position == positions[1]);
                    let code = matrix.code(row, group * GROUP + position);
                    packing::write(values, element.bits(), slot, code);
                }
            }
        })
    });
    Ok(CompressedMatrix::from_right_parts(matrix.cols(), values, indices))
}

/// The whole matrix, row-major.
pub fn expand(compressed: &CompressedMatrix) -> Result<Matrix> {
    let (element, cols) = (compressed.element_type(), compressed.cols());
    let mut matrix = Matrix::zeros(element, compressed.rows(), cols, RowMajor)?;
    let rows = matrix.bytes_mut().par_chunks_mut(cols.saturating_mul(element.bits() / 8).max(1));
    threads::run(|| {
        rows.enumerate().for_each(|(row, bytes)| {
            for slot in 0..compressed.values().cols() {
                let col = slot / KEPT * GROUP + compressed.positions(row, slot / KEPT)[slot % KEPT];
                if col < cols {
                    packing::write(bytes, element.bits(), col, compressed.values().code(row, slot));
                }
            }
        })
    });
    Ok(matrix)
}
