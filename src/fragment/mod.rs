//! Fragments on the host: their geometry, their lane maps, and typed fragments that multiply.

mod block;
mod chart;
mod geometry;
mod map;
mod multiply;
mod picture;
mod typed;

pub use chart::Chart;
pub use geometry::{Geometry, Multiply};
pub use map::{LaneMap, Role};
pub use typed::{
    Accumulator, ColMajor, Fragment, LayoutTag, MatrixA, MatrixB, RoleTag, RowMajor, fill_fragment,
    load_matrix_sync, mma_sync, store_matrix_sync,
};
#[cfg(test)]
pub(crate) use {
    block::{Block, DepthRule, required_runs, usable},
    map::Step,
};
