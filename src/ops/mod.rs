//! The operators, each a folder.

pub(crate) mod gemm;
pub mod sparse;
