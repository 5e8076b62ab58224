//! Fragments on the host: their geometry, their lane maps, and typed fragments that multiply.

mod block;
mod chart;
mod geometry;
mod map;
mod multiply;
mod picture;
mod sparse;
mod typed;

pub use chart::Chart;
pub use geometry::{Geometry, Multiply};
pub use map::{LaneMap, Role};
pub use sparse::SparseFragment;
pub use typed::{
    Accumulator, ColMajor, Fragment, LayoutTag, LeftFactor, MatrixA, MatrixB, RoleTag, RowMajor,
    fill_fragment, load_matrix_sync, mma_sync, store_matrix_sync,
};
#[cfg(test)]
pub(crate) use {
    block::{
        Block, DepthRule, full_run, required_runs, run_of, usable, usable_by_slices, usable_sparse,
    },
    map::Step,
};
