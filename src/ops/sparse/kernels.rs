//! The host's side of `sparse.hip`. Each view here has K along its rows.

use super::{CompressedMatrix, DenseGroup, Pruning};
use crate::error::{Error, Result};
use crate::layout::Layout;
use crate::matrix::compressed::GROUP;
use crate::numeric::ElementType;
use crate::ops::gemm::families::kernels::arguments::by_bytes;
use crate::ops::gemm::problem::View;
use crate::runtime::{Argument, Buffer, Kernel, Launch, Stream};
use crate::toolchain::{Source, kernel_source};

const THREADS: usize = 256;
/// HIP counts a grid's threads in 32 bits.
const MOST_THREADS: u128 = 1 << 31;

#[derive(Clone, Copy)]
pub(super) enum Job {
    PruneStrip,
    PruneTile,
    Check,
    Flag,
    Compress,
    Expand,
}

/// In the order of [`Job`].
pub(super) const KERNELS: [&str; 6] =
    ["prune_strip", "prune_tile", "check", "flag", "compress", "expand"];

/// What one thread takes of a row: at least 16 bytes, and a whole byte of indices.
fn run_length(element: ElementType) -> usize {
    (128 / element.bits()).max(2 * GROUP)
}

/// How the values of the compressed matrices lie: as `dense` does, with K halved and no gaps.
pub(super) fn values_of(dense: View) -> View {
    let [cols, _] = CompressedMatrix::widths(dense.cols);
    let batch_stride = if dense.matrices() > 1 { dense.rows * cols } else { 0 };
    View { cols, stride: dense.layout.by_line(dense.rows, cols).1, batch_stride, ..dense }
}

/// Its `start_alignment` holds for the values and the indices too.
pub(super) fn source(dense: View) -> Source {
    let element = dense.element;
    let code = ["char", "short", "int", "long long"][(element.bits() / 8).ilog2() as usize];
    // Those that no zero has set: not the sign of a float with a -0, nor tf32's unused bits.
    let bits = (0..element.bits()).map(|bit| 1u64 << bit);
    let non_zero_bits: u64 = bits.filter(|&bit| element.decode(bit) != 0.0).sum();
    let has_whole_runs = dense.layout == Layout::RowMajor
        && dense.cols.is_multiple_of(run_length(element))
        && dense.alignment() == View::ALIGNED;
    kernel_source!("sparse/sparse.hip")
        .define("ELEMENT_TYPE", element.cpp_name())
        .define(
            "REAL_TYPE",
            if matches!(element, ElementType::F64 | ElementType::I32) { "double" } else { "float" },
        )
        .define("CODE_TYPE", format!("unsigned {code}"))
        .define("NON_ZERO_BITS", format!("{non_zero_bits}ull"))
        .define("RUN", run_length(element))
        .define("WHOLE_RUNS", has_whole_runs)
        .define("BATCHED", dense.matrices() > 1)
        .define("BY_COLUMNS", dense.layout == Layout::ColMajor)
}

pub(super) fn check_size(dense: View) -> Result<()> {
    let View { element, rows, cols, .. } = dense;
    CompressedMatrix::check_type(element)?;
    let threads = (rows as u128 * cols.div_ceil(run_length(element)) as u128)
        .next_multiple_of(THREADS as u128);
    if threads.saturating_mul(dense.matrices() as u128) > MOST_THREADS {
        let rule = "it is too large for one launch; work on some of its rows at a time";
        return Err(Error::invalid(format!("a {rows} x {cols} matrix"), rule));
    }
    Ok(())
}

/// What a kernel has left in its `fault`.
pub(super) fn first_fault(fault: &Buffer, cols: usize) -> Result<Option<DenseGroup>> {
    let mut bytes = [0; 8];
    fault.read_bytes(0, &mut bytes)?;
    let offset = Some(u64::from_le_bytes(bytes)).filter(|offset| *offset != u64::MAX);
    Ok(offset.map(|offset| DenseGroup { row: offset as usize / cols, col: offset as usize % cols }))
}

impl Job {
    pub(super) fn pruning(method: Pruning) -> Self {
        if method == Pruning::Tile { Self::PruneTile } else { Self::PruneStrip }
    }

    /// # Safety
    /// The kernel is this job's, from the [`source`] of `dense`, which passes [`check_size`]. `pointers`
    /// are its parameters but the last, and their memory holds all that it touches.
    pub(super) unsafe fn launch<'a>(
        self,
        kernel: &Kernel,
        stream: &Stream,
        dense: View,
        pointers: impl IntoIterator<Item = Argument<'a>>,
    ) -> Result<()> {
        let View { element, rows, cols, .. } = dense;
        let down = if matches!(self, Self::PruneTile) { rows.div_ceil(GROUP) } else { rows };
        let blocks = (down * cols.div_ceil(run_length(element))).div_ceil(THREADS);
        let job = [[rows, cols, blocks], dense.batched_steps(), values_of(dense).batched_steps()];
        let mut arguments: Vec<Argument<'_>> = pointers.into_iter().collect();
        arguments.push(by_bytes(&job));
        let launch = Launch::new((blocks * dense.matrices()) as u32, THREADS as u32);
        // SAFETY: passed on from the caller.
        unsafe { kernel.launch(stream, launch, &arguments) }
    }
}
