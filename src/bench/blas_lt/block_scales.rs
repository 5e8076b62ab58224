//! Scales in blocks of 128 along K, laid out as cuBLASLt 12.9 and later take them.

use std::ffi::c_int;

use super::dialect::{CUBLAS, Dialect};
use crate::error::Result;
use crate::numeric::ElementType::F32;
use crate::ops::gemm::problem::{Canonical, Operands, Scales, View};
use crate::runtime::{Buffer, Device};

/// `CUBLASLT_MATMUL_DESC_*_SCALE_POINTER` and `_MODE`, for our A and B, which are its B and A.
const ATTRIBUTES: [[c_int; 2]; 2] = [[18, 32], [17, 31]];
/// `CUBLASLT_MATMUL_MATRIX_SCALE_VEC128_32F`, whose channels are contiguous.
const PER_LINE: c_int = 4;
/// `..._BLK128x128_32F`, whose blocks of K are.
const PER_SQUARE: c_int = 5;

/// For A and B: our table, the library's mode, and its table.
pub(super) struct BlockScales(Vec<(View, c_int, Buffer)>);

impl BlockScales {
    /// `None` unless both operands have scales that the library takes.
    pub(super) fn new(
        dialect: &Dialect,
        device: &Device,
        problem: &Canonical,
    ) -> Result<Option<Self>> {
        let mut sides = Vec::new();
        for (scales, table) in problem.scales.into_iter().zip(problem.scale_views()) {
            let mode = [(1, PER_LINE), (128, PER_SQUARE)]
                .into_iter()
                .find(|it| scales == Some(Scales::per_block(it.0, 128)));
            let (Some((_, mode)), Some(table @ View { batches: 1, .. }), true) =
                (mode, table, dialect.name == CUBLAS.name)
            else {
                return Ok(None);
            };
            sides.push((
                table,
                mode,
                device
                    .zeros(F32, table.rows.next_multiple_of(4) * table.cols.next_multiple_of(4))?,
            ));
        }
        Ok(Some(Self(sides)))
    }

    /// For each side: the two attributes, and their values.
    pub(super) fn attributes(&self) -> impl Iterator<Item = ([c_int; 2], u64, c_int)> {
        ATTRIBUTES
            .into_iter()
            .zip(&self.0)
            .map(|(attributes, (_, mode, theirs))| (attributes, theirs.address(), *mode))
    }

    /// From operands as the problem was stated.
    pub(super) fn fill(&mut self, problem: &Canonical, operands: &Operands<Buffer>) -> Result<()> {
        for (side, (table, mode, theirs)) in self.0.iter_mut().enumerate() {
            let Some(ours) = &operands.scales[side ^ usize::from(problem.swapped)] else {
                continue;
            };
            let mut values = vec![0f32; theirs.len()];
            for (index, scale) in
                ours.to_vec::<f32>()?.into_iter().enumerate().take(table.rows * table.cols)
            {
                let (row, col) = (index / table.cols, index % table.cols);
                let place = if *mode == PER_LINE {
                    col * table.rows.next_multiple_of(4) + row
                } else {
                    row * table.cols.next_multiple_of(4) + col
                };
                values[place] = scale;
            }
            theirs.copy_from_slice(&values)?;
        }
        Ok(())
    }
}
