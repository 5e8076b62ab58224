//! Quantised weights on the host, and the checkpoints that hold them.

mod affine;
mod checkpoint;
pub(crate) mod format;
mod ggml;
pub(crate) mod order;
mod random;
mod rounding;
pub(crate) mod saved;

use std::fmt;

pub use checkpoint::Loaded;
pub use format::Format;
use format::{PANEL, STEP, Storage};
use order::{Line, Order, Places};
use rayon::prelude::*;

use super::Matrix;
use crate::error::{Error, Result};
use crate::layout::Layout::RowMajor;
use crate::numeric::{ElementType, packing};
use crate::threads;

/// The N x K weights of a linear layer in 4 to 8 bits, or a stack of such matrices. They are on the host.
///
/// [`MatrixFile::load_weights`](crate::MatrixFile::load_weights) reads them from a checkpoint, and
/// [`quantize`](Self::quantize) makes them from floats.
#[derive(Clone, PartialEq)]
pub struct Weights {
    storage: Storage,
    is_stack: bool,
    /// In the CPU's order.
    bytes: Vec<u8>,
}

impl Weights {
    /// `channel(index)` gives the scale of that channel among those of all the matrices, and its line at each
    /// step. Column `k` of those stands for column `permutation[k]` of the weights.
    fn build<F: FnMut(usize, &mut Line)>(
        storage: Storage,
        permutation: &[u32],
        channel: impl Fn(usize) -> (f32, F) + Sync,
    ) -> Result<Self> {
        let (format, mut bytes) = (storage.format, packing::zeroed::<u8>(storage.bytes() as u128)?);
        let (blocks, rest) = bytes.split_at_mut(storage.channel_scales_start());
        let (scales, columns) = rest.split_at_mut(storage.permutation_start() - blocks.len());
        columns.copy_from_slice(bytemuck::cast_slice(permutation));
        let places = Places::new(Order::Cpu, format);
        let fill = |(panel, (blocks, scales)): (usize, (&mut [u8], &mut [u8]))| {
            let (matrix, first) = (panel / storage.panels(), panel % storage.panels() * PANEL);
            let own = (first..storage.channels)
                .take(PANEL)
                .map(|it| channel(matrix * storage.channels + it));
            let mut own = Vec::from_iter(own);
            for (to, (scale, _)) in scales.as_chunks_mut().0.iter_mut().zip(&own) {
                *to = scale.to_le_bytes();
            }
            for (step, block) in blocks.chunks_mut(format.block_bytes()).enumerate() {
                for (index, (_, fill)) in own.iter_mut().enumerate() {
                    let mut line = Line::zeros(format);
                    fill(step, &mut line);
                    places.write(block, index, &line);
                }
            }
        };
        let scales = scales.par_chunks_mut(PANEL * size_of::<f32>());
        threads::run(|| {
            blocks.par_chunks_mut(storage.panel_bytes()).zip(scales).enumerate().for_each(fill)
        });
        Ok(Self { storage, is_stack: false, bytes })
    }

    /// Matrices of one size and format, as the experts of a grouped product.
    pub fn stack<'a>(parts: impl IntoIterator<Item = &'a Self>) -> Result<Self> {
        let parts = Vec::from_iter(parts);
        let first = parts
            .first()
            .ok_or_else(|| Error::invalid("a stack of weights", "it needs a matrix"))?;
        let one = |it: &Self| Storage { matrices: 1, ..it.storage };
        if let Some(other) =
            parts.iter().find(|it| (one(it), it.sections()[2]) != (one(first), first.sections()[2]))
        {
            let rule = format!(
                "its matrices have one size, one format and one order of K, but there are {} and {}",
                first.storage, other.storage
            );
            return Err(Error::invalid("a stack of weights", rule));
        }
        let matrices = parts.iter().map(|it| it.storage.matrices).sum();
        let storage =
            Storage::new(first.format(), [matrices, first.storage.channels, first.storage.depth])?;
        let [blocks, scales] =
            [0, 1].map(|section| parts.iter().map(move |it| it.sections()[section]));
        let bytes = Vec::from_iter(blocks.chain(scales).chain([first.sections()[2]])).concat();
        Ok(Self { storage, is_stack: true, bytes })
    }

    /// How they are stored.
    pub fn format(&self) -> Format {
        self.storage.format
    }

    /// N and K, after the number of matrices if they are a stack.
    pub fn shape(&self) -> Vec<usize> {
        self.storage.sizes()[usize::from(!self.is_stack)..].to_vec()
    }

    /// The memory that they take, here or on a device.
    pub fn size_bytes(&self) -> usize {
        self.bytes.len()
    }

    /// The numbers that they stand for, as f32. The matrices of a stack are one below another.
    pub fn decode(&self) -> Result<Matrix> {
        let Storage { format, matrices, channels, depth } = self.storage;
        let mut matrix = Matrix::zeros(ElementType::F32, matrices * channels, depth, RowMajor)?;
        let ([blocks, scales, permutation], places) =
            (self.sections(), Places::new(Order::Cpu, format));
        let values: [f32; 256] = std::array::from_fn(|code| {
            format.codes.float().map_or(code as f32, |it| it.decode(code as u64 & it.mask()) as f32)
        });
        let column = |k: usize| {
            permutation.as_chunks().0.get(k).map_or(k, |it| u32::from_le_bytes(*it) as usize)
        };
        let decode = |(index, row): (usize, &mut [u8])| {
            let own = index / channels * self.storage.panels() * PANEL + index % channels;
            let outer = f32::from_le_bytes(scales.as_chunks().0[own]);
            let blocks =
                blocks[own / PANEL * self.storage.panel_bytes()..].chunks(format.block_bytes());
            for (first, block) in (0..depth).step_by(STEP).zip(blocks) {
                let line = places.read(block, own % PANEL);
                for (group, codes) in
                    line.codes[..STEP.min(depth - first)].chunks(format.depth).enumerate()
                {
                    let [scale, zero, minimum] = line.numbers(format, group);
                    for (k, code) in (first + group * format.depth..).zip(codes) {
                        let weight =
                            (scale * (values[usize::from(*code)] - zero) - minimum) * outer;
                        row.as_chunks_mut().0[column(k)] = weight.to_le_bytes();
                    }
                }
            }
        };
        threads::run(|| matrix.bytes_mut().par_chunks_mut(4 * depth).enumerate().for_each(decode));
        Ok(matrix)
    }

    pub(crate) fn storage(&self) -> Storage {
        self.storage
    }

    /// The blocks, the channels' scales, and the permutation.
    fn sections(&self) -> [&[u8]; 3] {
        let (rest, permutation) = self.bytes.split_at(self.storage.permutation_start());
        let (blocks, scales) = rest.split_at(self.storage.channel_scales_start());
        [blocks, scales, permutation]
    }

    /// Their bytes in a device's `order`.
    pub(crate) fn in_order(&self, order: Order) -> Result<std::borrow::Cow<'_, [u8]>> {
        if order == Order::Cpu {
            return Ok(self.bytes.as_slice().into());
        }
        let mut bytes = packing::zeroed(self.bytes.len() as u128)?;
        bytes.copy_from_slice(&self.bytes);
        reorder(self.storage, &mut bytes, [Order::Cpu, order]);
        Ok(bytes.into())
    }
}

fn reorder(storage: Storage, bytes: &mut [u8], orders: [Order; 2]) {
    if orders[0] == orders[1] {
        return;
    }
    let [from, to] = orders.map(|order| Places::new(order, storage.format));
    let blocks =
        bytes[..storage.channel_scales_start()].par_chunks_mut(storage.format.block_bytes());
    threads::run(|| {
        blocks.for_each(|block| {
            let before = block.to_vec();
            (0..PANEL).for_each(|channel| to.write(block, channel, &from.read(&before, channel)));
        })
    });
}

impl fmt::Debug for Weights {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{:?} weights in {}", self.shape(), self.format())
    }
}
