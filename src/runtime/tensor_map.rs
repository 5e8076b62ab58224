//! Descriptions of a matrix for Hopper's tensor copy engine.

use crate::emulator;
use crate::error::{Error, Result};

/// A batch of matrices in device memory, to be copied in boxes 128 bytes wide, swizzled.
#[derive(Clone, Copy, Debug)]
pub(crate) struct TensorBoxes {
    /// This and both strides are multiples of [`Self::ALIGNMENT`].
    pub address: u64,
    pub element_bytes: usize,
    /// The elements in a line, the lines in a matrix, and the matrices.
    pub extents: [usize; 3],
    /// From line to line, and from matrix to matrix.
    pub stride_bytes: [usize; 2],
    pub box_lines: usize,
}

impl TensorBoxes {
    pub(crate) const ALIGNMENT: usize = 16;
    pub(crate) const LINE_BYTES: usize = 128;

    pub(super) fn for_emulator(&self) -> Result<TensorMap> {
        let Self { address, element_bytes, extents, stride_bytes, box_lines } = *self;
        let own = emulator::TensorMap::new(address as usize, element_bytes, extents, stride_bytes, box_lines);
        let rule = "it needs an address and strides that are multiples of 16 bytes, strides under 2^40, sizes from 1 to 2^32, and boxes of 1 to 256 lines";
        let own = own.ok_or_else(|| Error::invalid("tensor map", rule))?;
        let mut map = TensorMap([0; 16]);
        bytemuck::bytes_of_mut(&mut map)[..size_of_val(&own)].copy_from_slice(bytemuck::bytes_of(&own));
        Ok(map)
    }
}

/// C++'s `wavemma::tensor_map`: the driver's opaque encoding of a [`TensorBoxes`].
#[derive(Clone, Copy, bytemuck::Pod, bytemuck::Zeroable)]
#[repr(C, align(128))]
pub(crate) struct TensorMap([u64; 16]);
