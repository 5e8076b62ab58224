//! Descriptions of a matrix for Hopper's tensor copy engine.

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
}

/// C++'s `wavemma::tensor_map`: the driver's opaque encoding of a [`TensorBoxes`].
#[derive(Clone, Copy, bytemuck::Pod, bytemuck::Zeroable)]
#[repr(C, align(128))]
pub(crate) struct TensorMap([u64; 16]);
