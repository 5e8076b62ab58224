//! A batch of matrices as one argument of a kernel.

use bytemuck::Zeroable;

use super::device::Device;
use super::launch::Argument;
use super::tensor_map::{TensorBoxes, TensorMap};
use crate::error::{Error, Result};

/// The lines of a box that is loaded, and of one that is stored.
const BOX_LINES: [usize; 2] = [64, 16];
/// Kernels count in `int`, and step a tile past the edge.
const MOST_EXTENT: usize = (1 << 31) - (1 << 16);

/// The twin of `wavemma::tensor`.
#[derive(Clone, Copy, bytemuck::Pod, bytemuck::Zeroable)]
#[repr(C)]
pub(crate) struct TensorDescription {
    maps: [TensorMap; 2],
    address: u64,
    stride: u64,
    batch_stride: u64,
    rows: u32,
    cols: u32,
    batches: u32,
    has_maps: u32,
    unused: [u64; 11],
}

/// A stride that is never taken must not cost a tensor its alignment.
fn taken_strides(shape: [usize; 3], strides: [usize; 2]) -> [usize; 2] {
    [0, 1].map(|axis| if shape[axis] > 1 && !shape.contains(&0) { strides[axis] } else { 0 })
}

impl TensorDescription {
    /// `shape` and `strides` are as for [`Tensor::strided`].
    pub(crate) fn new(
        device: &Device,
        address: u64,
        element_bytes: usize,
        shape: [usize; 3],
        strides: [usize; 2],
    ) -> Result<Self> {
        let ([batches, rows, cols], [batch_stride, stride]) =
            (shape, taken_strides(shape, strides));
        let stride_bytes = [stride, batch_stride].map(|it| it * element_bytes);
        let has_maps = device.target().and_then(|it| it.compute_capability()) >= Some(90)
            && !shape.contains(&0)
            && (address as usize | stride_bytes[0] | stride_bytes[1])
                .is_multiple_of(TensorBoxes::ALIGNMENT);
        let mut description = Self {
            address,
            stride: stride as u64,
            batch_stride: batch_stride as u64,
            rows: rows as u32,
            cols: cols as u32,
            batches: batches as u32,
            has_maps: has_maps.into(),
            ..Zeroable::zeroed()
        };
        for (map, box_lines) in description.maps.iter_mut().zip(BOX_LINES).filter(|_| has_maps) {
            let extents = [cols, rows, batches];
            *map = device.tensor_map(&TensorBoxes {
                address,
                element_bytes,
                extents,
                stride_bytes,
                box_lines,
                is_streamed: false,
            })?;
        }
        Ok(description)
    }
}

/// A batch of row-major matrices in a buffer, for a kernel's `wavemma::tensor<T>` parameter. It carries
/// tensor maps where the device has TMA and the rows start on 16 bytes.
///
/// ```
/// # use wavemma::{Argument, Device, ElementType, Tensor};
/// let device = Device::open("emu:sm_90a")?;
/// let mut buffer = device.zeros(ElementType::Bf16, 2 * 100 * 64)?;
/// let tensor = Tensor::new(&mut buffer, [2, 100, 64])?;
/// let argument: Argument = (&tensor).into();
/// # Ok::<(), wavemma::Error>(())
/// ```
pub struct Tensor<'a> {
    buffer: Argument<'a>,
    description: TensorDescription,
}

impl<'a> Tensor<'a> {
    /// `buffer` is `&buffer` to read, or `&mut buffer` to write. `shape` is batches, rows and columns.
    pub fn new(buffer: impl Into<Argument<'a>>, shape: [usize; 3]) -> Result<Self> {
        let [_, rows, cols] = shape;
        Self::strided(buffer, shape, [rows.saturating_mul(cols), cols])
    }

    /// The same, with `strides` in elements from matrix to matrix and from row to row.
    pub fn strided(
        buffer: impl Into<Argument<'a>>,
        shape: [usize; 3],
        strides: [usize; 2],
    ) -> Result<Self> {
        let refuse = |rule: String| Err(Error::invalid(format!("tensor of shape {shape:?}"), rule));
        let buffer = buffer.into();
        let (Some(memory), Some(number)) = (buffer.memory, buffer.number) else {
            return refuse("it is made of a buffer; pass `&buffer` or `&mut buffer`".to_owned());
        };
        if !number.bits().is_multiple_of(8) {
            return refuse(format!(
                "its elements are whole bytes, which {number} is not; upload them as u8"
            ));
        }
        if shape.iter().any(|extent| *extent > MOST_EXTENT) {
            return refuse(format!("an extent is at most {MOST_EXTENT}; split it"));
        }
        let ([batches, rows, cols], element_bytes) = (shape, number.bits() / 8);
        let [batch_stride, stride] = taken_strides(shape, strides);
        if !shape.contains(&0) {
            let span = |count: usize, stride: usize| (count - 1) as u128 * stride as u128;
            let needed = span(batches, batch_stride) + span(rows, stride) + cols as u128;
            let held = memory.size_bytes() / element_bytes;
            if needed > held as u128 {
                return refuse(format!(
                    "with strides {strides:?} it spans {needed} elements, but its buffer has {held}; use a larger buffer"
                ));
            }
        }
        let description = TensorDescription::new(
            memory.device(),
            memory.address(),
            element_bytes,
            shape,
            strides,
        )?;
        Ok(Self { buffer, description })
    }
}

impl<'a> From<&'a Tensor<'_>> for Argument<'a> {
    fn from(tensor: &'a Tensor<'_>) -> Self {
        tensor.buffer.described_by(bytemuck::bytes_of(&tensor.description))
    }
}
