//! The operators, each a folder.

pub(crate) mod gemm;
pub mod grouped;
mod quantize;
pub mod quantized;
pub mod sparse;

pub use quantize::Quantizer;
