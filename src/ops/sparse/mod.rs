//! 2:4 structured sparsity: in each aligned group of four elements of a row, at most two are not
//! zero. The rows run along K, so transpose a right-hand operand first.
//!
//! ```
//! use wavemma::Matrix;
//! use wavemma::sparse::{self, Pruning};
//!
//! let mut weights = Matrix::from_slice(1, 4, &[1.0f32, -3.0, 2.0, 2.0])?;
//! assert!(sparse::check(&weights).is_err());
//! assert_eq!(sparse::prune(&mut weights, Pruning::Strip)?, 5.0 / 8.0);
//! let compressed = sparse::compress(&weights)?;
//! assert_eq!(compressed.values().to_vec::<f32>()?, [-3.0, 2.0]);
//! assert_eq!(sparse::expand(&compressed)?.to_vec::<f32>()?, [0.0, -3.0, 2.0, 0.0]);
//! # Ok::<(), wavemma::Error>(())
//! ```

mod compress;
mod device;
mod kernels;
mod placed;
mod prune;

pub use compress::{DenseGroup, check, compress, expand};
pub use device::OnDevice;
pub(crate) use placed::{Parts, Placed};
pub use prune::{Pruning, magnitude, prune};

pub use crate::matrix::CompressedMatrix;
use crate::matrix::Matrix;
pub use crate::matrix::Operand;
use crate::matrix::compressed::GROUP;

/// The values of one group. What lies outside the matrix is zero.
fn group_values(matrix: &Matrix, row: usize, group: usize) -> [f64; GROUP] {
    std::array::from_fn(|position| matrix.get(row, group * GROUP + position).unwrap_or(0.0))
}
