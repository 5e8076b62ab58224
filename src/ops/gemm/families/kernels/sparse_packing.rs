//! A 2:4 operand as the kernels read it: the twin of `device/kernels/gemm/packed_order.hpp`.

use rayon::prelude::*;

use super::arguments::by_bytes;
use crate::engine::shared_kernel;
use crate::error::Result;
use crate::layout::Layout;
use crate::matrix::{CompressedMatrix, Matrix};
use crate::numeric::ElementType;
use crate::ops::gemm::problem::View;
use crate::runtime::{Argument, Buffer, Device, Launch, Stream};
use crate::target::{Target, Vendor};
use crate::threads;
use crate::toolchain::kernel_source;

const ROWS: usize = 64;
/// A tile's depth before compression.
const DEPTH_BYTES: usize = 128;
const RUN_BYTES: usize = 16;
const VALUE_BYTES: usize = ROWS * DEPTH_BYTES / 2;
/// Two groups that keep their first two elements. The hardware needs legal indices for zeros too.
const PADDING: u8 = 0x44;

/// The elements of K in one step, zeros included.
pub(crate) fn depth(element: ElementType) -> usize {
    DEPTH_BYTES * 8 / element.bits()
}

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
    let stride = stated.cols.next_multiple_of(depth(stated.element));
    let batch_stride = if stated.batch_stride > 0 { stated.rows.saturating_mul(stride) } else { 0 };
    View {
        layout: Layout::RowMajor,
        stride,
        batch_stride,
        start_alignment: View::ALIGNED,
        ..stated
    }
}

/// Whether its order is that of `sparse_tile`s, and not all rows of values, then all rows of indices.
pub(crate) fn is_in_tiles(target: Target) -> bool {
    target.vendor() == Vendor::Nvidia
}

/// The rows and the steps along K of one matrix of `view`, which has K along its rows, once it is padded.
fn extents(view: View, target: Target) -> [usize; 2] {
    let rows = if is_in_tiles(target) { view.rows.next_multiple_of(ROWS) } else { view.rows };
    [rows, view.cols.div_ceil(depth(view.element))]
}

/// Of all its matrices.
pub(crate) fn bytes(view: View, target: Target) -> usize {
    let [rows, steps] = extents(view, target);
    matrices(view) * rows * steps * (tile_bytes(view.element) / ROWS)
}

fn matrices(view: View) -> usize {
    view.matrices().min(view.batches)
}

/// # Safety
/// The addresses are of memory on the stream's device, which holds `view` and its [`bytes`].
pub(crate) unsafe fn pack(stream: &Stream, view: View, dense: u64, packed: u64) -> Result<()> {
    // SAFETY: passed on from the caller.
    unsafe { pack_strided(stream, view, view.steps(), dense, packed) }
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
    packed: u64,
) -> Result<()> {
    // SAFETY: passed on from the caller.
    unsafe { queue(stream, "pack", view, steps, &[dense, packed]) }
}

/// As [`pack`], from the compressed matrices whose values lie as `values`, and whose indices follow row after row.
///
/// # Safety
/// The addresses, of the values, the indices and the result, are of memory on the stream's device that holds them.
pub(crate) unsafe fn repack(
    stream: &Stream,
    view: View,
    values: View,
    addresses: [u64; 3],
) -> Result<()> {
    let view = View { batch_stride: values.batch_stride, ..view };
    // SAFETY: passed on from the caller.
    unsafe { queue(stream, "repack", view, values.steps(), &addresses) }
}

/// # Safety
/// `addresses` are the kernel's first parameters, and their memory holds what `view` and `steps` reach.
unsafe fn queue(
    stream: &Stream,
    name: &'static str,
    view: View,
    steps: [usize; 2],
    addresses: &[u64],
) -> Result<()> {
    const THREADS: usize = 256;
    const MOST_BLOCKS: usize = 1 << 20;
    let [rows, along] = extents(view, stream.device().kernel_target()?);
    let pieces = matrices(view) * rows * along * index_bytes_of_row(view.element);
    if pieces == 0 {
        return Ok(());
    }
    let source = kernel_source!("gemm/pack.hip").define("ELEMENT_TYPE", view.element.cpp_name());
    let kernel = shared_kernel(stream.device(), source, name)?;
    let job = [view.rows, view.cols, matrices(view), steps[0], steps[1], view.batch_stride];
    let arguments =
        Vec::from_iter(addresses.iter().map(|it| Argument::from(*it)).chain([by_bytes(&job)]));
    let launch = Launch::new(pieces.div_ceil(THREADS).min(MOST_BLOCKS) as u32, THREADS as u32);
    // SAFETY: these are the kernel's parameters, and it keeps to those sizes.
    unsafe { kernel.launch(stream, launch, &arguments) }
}

/// The packed form of `all` the matrices of `view`.
pub(crate) fn upload(device: &Device, view: View, all: &[CompressedMatrix]) -> Result<Buffer> {
    let target = device.kernel_target()?;
    let (mut buffer, [rows, steps]) =
        (device.allocate(ElementType::U8, bytes(view, target))?, extents(view, target));
    let (count, size) = (matrices(view), tile_bytes(view.element));
    for (number, matrix) in all.iter().take(count).enumerate().filter(|_| rows * steps > 0) {
        if is_in_tiles(target) {
            let mut tiles = vec![0; rows / ROWS * steps * size];
            threads::run(|| {
                tiles.par_chunks_mut(size).enumerate().for_each(|(index, tile)| {
                    fill(tile, matrix, index / steps * ROWS, index % steps);
                })
            });
            buffer.write_bytes(number * tiles.len(), &tiles)?;
            continue;
        }
        let values = padded(matrix.values(), steps * DEPTH_BYTES / 2, 0);
        let indices = padded(matrix.indices(), steps * index_bytes_of_row(view.element), PADDING);
        buffer.write_bytes(number * values.len(), &values)?;
        buffer.write_bytes(count * values.len() + number * indices.len(), &indices)?;
    }
    Ok(buffer)
}

/// The rows of `part`, each filled out to `length` bytes.
fn padded(part: &Matrix, length: usize, filler: u8) -> Vec<u8> {
    let mut rows = vec![filler; part.rows() * length];
    for (to, from) in
        rows.chunks_mut(length).zip(part.bytes().chunks(part.bytes().len() / part.rows()))
    {
        to[..from.len()].copy_from_slice(from);
    }
    rows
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
