//! Seeded test data.

use rand::rngs::Xoshiro256PlusPlus;
use rand::{Rng, SeedableRng};
use rayon::prelude::*;

use super::compressed::{GROUP, KEPT};
use super::{CompressedMatrix, Matrix};
use crate::error::Result;
use crate::layout::Layout::RowMajor;
use crate::numeric::{ElementType, packing};
use crate::threads;

/// The elements that one generator makes, so that the data does not depend on the thread count.
pub(crate) const PIECE: usize = 1 << 16;

/// What to fill an operand with.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Data {
    /// Nearly normal floats with a deviation of 1, or integers over their type's whole range.
    Random,
    /// Integers from -3 to 3, whose sums are exact in any order.
    SmallIntegers,
}

impl Data {
    fn value(self, element: ElementType, bits: u64) -> f64 {
        match self {
            Self::SmallIntegers if element == ElementType::E8M0 => (1 + bits % 2) as f64,
            Self::Random if element == ElementType::E8M0 => ((bits % 7) as f64 - 3.0).exp2(),
            Self::SmallIntegers if matches!(element, ElementType::U8 | ElementType::U4) => {
                (bits % 4) as f64
            }
            Self::SmallIntegers => (bits % 7) as f64 - 3.0,
            Self::Random if element == ElementType::I32 => f64::from(bits as i16),
            Self::Random if element.is_integer() => element.decode(bits),
            Self::Random => {
                // The sum of four uniform numbers, each of variance 1/12.
                let parts: [u16; 4] = bytemuck::cast(bits);
                (parts.iter().map(|&part| f64::from(part)).sum::<f64>() / 65535.0 - 2.0)
                    * 3f64.sqrt()
            }
        }
    }

    /// A 2:4 matrix whose groups keep pairs of every kind.
    pub(crate) fn compressed(
        self,
        element: ElementType,
        rows: usize,
        cols: usize,
        seed: u64,
    ) -> Result<CompressedMatrix> {
        const PAIRS: [u8; 6] = [0x4, 0x8, 0x9, 0xC, 0xD, 0xE];
        let [value_cols, index_cols] = CompressedMatrix::widths(cols);
        let mut values = Matrix::zeros(element, rows, value_cols, RowMajor)?;
        let mut indices = Matrix::zeros(ElementType::U8, rows, index_cols, RowMajor)?;
        self.fill(values.bytes_mut(), element, seed, 0);
        Self::Random.fill(indices.bytes_mut(), ElementType::U8, !seed, 0);
        threads::run(|| {
            indices.bytes_mut().par_iter_mut().for_each(|byte| {
                let pair = |number: u8| PAIRS[usize::from(number) % PAIRS.len()];
                *byte = pair(*byte) | pair(*byte / 6) << 4;
            })
        });
        let last = cols / GROUP;
        for row in (0..rows).filter(|_| last * GROUP < cols) {
            let nibble = packing::read(&indices.bytes()[row * index_cols..], 4, last) as usize;
            for slot in (0..KEPT).filter(|slot| last * GROUP + (nibble >> (2 * slot) & 3) >= cols) {
                packing::set_value(
                    values.bytes_mut(),
                    element,
                    row * value_cols + last * KEPT + slot,
                    0.0,
                );
            }
        }
        Ok(CompressedMatrix::from_right_parts(cols, values, indices))
    }

    /// Fills `bytes`, which start at piece number `first_piece` of a sequence of `element`s.
    pub(crate) fn fill(
        self,
        bytes: &mut [u8],
        element: ElementType,
        seed: u64,
        first_piece: usize,
    ) {
        threads::run(|| {
            bytes.par_chunks_mut(element.bytes(PIECE) as usize).enumerate().for_each(
                |(piece, bytes)| {
                    let mut generator = Xoshiro256PlusPlus::seed_from_u64(
                        seed.rotate_left(40) ^ (first_piece + piece) as u64,
                    );
                    for index in 0..bytes.len() * 8 / element.bits() {
                        packing::set_value(
                            bytes,
                            element,
                            index,
                            self.value(element, generator.next_u64()),
                        );
                    }
                },
            )
        });
    }
}
