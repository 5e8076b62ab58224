//! A 2:4 operand as the kernels read it: the twin of `sparse_tile` and of
//! `device/kernels/gemm/sparse_operand.hpp`.

use rayon::prelude::*;

use super::arguments::by_bytes;
use crate::engine::shared_kernel;
use crate::error::Result;
use crate::layout::Layout;
use crate::matrix::CompressedMatrix;
use crate::numeric::ElementType;
use crate::ops::gemm::problem::View;
use crate::runtime::{Buffer, Device, Launch, Stream};
use crate::threads;
use crate::toolchain::kernel_source;

const ROWS: usize = 64;
/// A tile's depth before compression.
const DEPTH_BYTES: usize = 128;
const RUN_BYTES: usize = 16;
const VALUE_BYTES: usize = ROWS * DEPTH_BYTES / 2;
/// Two groups that keep their first two elements. The hardware needs legal indices for zeros too.
const PADDING: u8 = 0x44;

fn index_bytes_of_row(element: ElementType) -> usize {
    DEPTH_BYTES / element.bits()
}

pub(crate) fn tile_bytes(element: ElementType) -> usize {
    VALUE_BYTES + ROWS * index_bytes_of_row(element)
}

/// A tile's bytes, over those that it would have with its zeros.
pub(crate) fn share(element: ElementType) -> f64 {
    tile_bytes(element) as f64 / (ROWS * DEPTH_BYTES) as f64
}

/// A left operand as if it were dense and padded like its tiles, so that the strides which the user
/// stated have no bearing on a kernel.
pub(super) fn view(stated: View) -> View {
    let stride = stated.cols.next_multiple_of(DEPTH_BYTES * 8 / stated.element.bits());
    let batch_stride = if stated.batch_stride > 0 { stated.rows.saturating_mul(stride) } else { 0 };
    View {
        layout: Layout::RowMajor,
        stride,
        batch_stride,
        start_alignment: View::ALIGNED,
        ..stated
    }
}

/// The tiles down and along one matrix of `view`, which has K along its rows.
fn grid(view: View) -> [usize; 2] {
    [view.rows.div_ceil(ROWS), view.cols.div_ceil(DEPTH_BYTES * 8 / view.element.bits())]
}

/// Of the tile of zeros, and those of all its matrices.
pub(crate) fn bytes(view: View) -> usize {
    (1 + view.matrices() * grid(view).iter().product::<usize>()) * tile_bytes(view.element)
}

/// # Safety
/// The addresses are of memory on the stream's device, which holds `view` and its [`bytes`].
pub(crate) unsafe fn pack(stream: &Stream, view: View, dense: u64, tiles: u64) -> Result<()> {
    // SAFETY: passed on from the caller.
    unsafe {
        pack_strided(stream, view, [view.offset(0, 1, 0), view.offset(0, 0, 1)], dense, tiles)
    }
}

/// The same, with these `steps` from row to row and from column to column. They wrap, so they may be negative.
///
/// # Safety
/// As for [`pack`].
pub(crate) unsafe fn pack_strided(
    stream: &Stream,
    view: View,
    steps: [usize; 2],
    dense: u64,
    tiles: u64,
) -> Result<()> {
    const THREADS: usize = 256;
    const MOST_BLOCKS: usize = 1 << 20;
    let source = kernel_source!("gemm/pack.hip").define("ELEMENT_TYPE", view.element.cpp_name());
    let kernel = shared_kernel(stream.device(), source, "pack")?;
    let ([down, along], count) = (grid(view), bytes(view) / tile_bytes(view.element));
    let job = [view.rows, view.cols, steps[0], steps[1], view.batch_stride, down, along, count];
    let blocks =
        (count * ROWS * index_bytes_of_row(view.element)).div_ceil(THREADS).min(MOST_BLOCKS);
    let launch = Launch::new(blocks as u32, THREADS as u32);
    // SAFETY: these are the kernel's parameters, and it keeps to those sizes.
    unsafe { kernel.launch(stream, launch, &[dense.into(), tiles.into(), by_bytes(&job)]) }
}

/// The tiles of `matrices`, which are those of `view`.
pub(crate) fn upload(device: &Device, view: View, matrices: &[CompressedMatrix]) -> Result<Buffer> {
    let (size, [down, along]) = (tile_bytes(view.element), grid(view));
    let mut buffer = device.zeros(ElementType::U8, bytes(view))?;
    buffer.write_bytes(VALUE_BYTES, &vec![PADDING; size - VALUE_BYTES])?;
    let mut tiles = vec![0; down * along * size];
    for (number, matrix) in matrices.iter().take(view.matrices()).enumerate() {
        threads::run(|| {
            tiles.par_chunks_mut(size).enumerate().for_each(|(index, tile)| {
                fill(tile, matrix, index / along * ROWS, index % along);
            })
        });
        buffer.write_bytes(size + number * tiles.len(), &tiles)?;
    }
    Ok(buffer)
}

/// Writes the tile that starts at row `top`, and is number `step` along K.
fn fill(tile: &mut [u8], matrix: &CompressedMatrix, top: usize, step: usize) {
    let (values, indices) = tile.split_at_mut(VALUE_BYTES);
    values.fill(0);
    indices.fill(PADDING);
    let width = index_bytes_of_row(matrix.element_type());
    for row in 0..ROWS.min(matrix.rows() - top) {
        let [own_values, own_indices] =
            [(matrix.values(), DEPTH_BYTES / 2), (matrix.indices(), width)].map(|(part, width)| {
                let length = part.bytes().len() / part.rows();
                let rest = &part.bytes()[(top + row) * length..][step * width..length];
                &rest[..width.min(rest.len())]
            });
        for (run, bytes) in own_values.chunks(RUN_BYTES).enumerate() {
            values[(run * ROWS + row) * RUN_BYTES..][..bytes.len()].copy_from_slice(bytes);
        }
        indices[row * width..][..own_indices.len()].copy_from_slice(own_indices);
    }
}
