//! Launching the kernel.

use super::schedule::{Schedule, Tiles};
use super::{Hopper, LINE_BYTES, Route, resident_clusters};
use crate::error::Result;
use crate::layout::Layout;
use crate::ops::gemm::families::kernels::arguments::{Addresses, Arguments, by_bytes};
use crate::ops::gemm::problem::{Canonical, View};
use crate::runtime::{Kernel, Launch, Stream, TensorBoxes};

const GROUP_THREADS: usize = 128;
/// What one wave stores.
const WAVE_ROWS: usize = 16;
const MOST_BOX_LINES: usize = 256;
/// The rows of D in a band of tiles that are visited together.
const BAND_ROWS: usize = 2048;

/// The matrices of `view` at `address`, in boxes of so many lines.
pub(crate) fn boxes_of(address: u64, view: View, box_lines: usize) -> TensorBoxes {
    let element_bytes = view.element.bits() / 8;
    // With one matrix the batch stride is not used, but must still be valid.
    let batch_stride = if view.matrices() > 1 { view.batch_stride } else { view.stride };
    let extents = [view.line_length(), view.lines(), view.matrices()];
    let stride_bytes = [view.stride * element_bytes, batch_stride * element_bytes];
    TensorBoxes { address, element_bytes, extents, stride_bytes, box_lines, is_streamed: false }
}

impl Hopper {
    /// Of A and B, the lines of a box, and those of a stage that no box fills. TMA is slow to make up zeros, and
    /// rows of A or columns of B past the edge reach only what is not stored; so a box has no more than there are.
    fn boxes(self, product: &Canonical) -> [(usize, usize); 2] {
        let [lines_a, lines_b] = self.lines(product);
        let may_cut = [
            product.a.layout == Layout::RowMajor && product.sparse.is_none(),
            product.b.layout == Layout::ColMajor,
        ];
        let sides = [(product.a, lines_a, self.cluster_n), (product.b, lines_b, self.cluster_m)];
        [0, 1].map(|side| {
            let (view, lines, sharers) = sides[side];
            let boxes = sharers * (lines / sharers).div_ceil(MOST_BOX_LINES);
            let each = if may_cut[side] { view.lines().min(lines / boxes) } else { lines / boxes };
            (each, lines - each * boxes)
        })
    }

    /// Of A and B, whether L2 should drop it first: if no block will come back to what it has read. That
    /// spares L2's other contents, which may have to be written back; but on a long stream, wide fetches gain more.
    fn streams(self, product: &Canonical, rounds: usize, l2_bytes: usize) -> [bool; 2] {
        let (down, across) = self.grid(product);
        let fits = |times: u128| {
            product.a.padded_bytes() + product.b.padded_bytes() <= times * l2_bytes as u128
        };
        [across, down].map(|readers| readers == 1 && fits(6) || rounds == 1 && fits(2))
    }

    /// The rows of tiles in a band, so that a round of `resident` clusters reads few panels of A and B. A round
    /// that ends within a band reads that band's A once more, which on a narrow D outweighs its square shape.
    pub(super) fn band_for_reads(self, product: &Canonical, resident: f64) -> usize {
        let (down, across) = self.grid(product);
        let (rows, cols) = (self.tile_m * self.cluster_m, self.tile_n * self.cluster_n);
        let square = down.div_ceil(((down * rows + BAND_ROWS / 2) / BAND_ROWS).max(1));
        let panels = |band: f64| {
            (band + resident / across as f64).min(down as f64) * rows as f64
                + (resident / band + 1.0).min(across as f64) * cols as f64
        };
        if panels(1.0) < 0.9 * panels(square as f64) { 1 } else { square }
    }

    /// The rows of tiles that are visited together. Where the time goes on writing D and the operand along it stays
    /// in L2 anyway, the tiles follow D's lines, which memory takes faster.
    fn band(self, product: &Canonical, resident: usize, l2_bytes: usize) -> usize {
        let inputs = product.a.padded_bytes() + product.b.padded_bytes();
        let swept = if self.transposed { product.a } else { product.b };
        let follows_lines =
            swept.padded_bytes() <= l2_bytes as u128 / 8 && product.d.padded_bytes() > 4 * inputs;
        match (follows_lines, self.transposed) {
            (false, _) => self.band_for_reads(product, resident as f64),
            (true, false) => 1,
            (true, true) => usize::MAX,
        }
    }

    /// # Safety
    /// As for [`Configuration::launch`](super::Configuration::launch).
    pub(super) unsafe fn queue(
        self,
        kernel: &Kernel,
        stream: &Stream,
        product: &Canonical,
        operands: Addresses,
    ) -> Result<()> {
        let device = stream.device();
        let (count, resident) =
            (self.cluster_tiles(product), resident_clusters(device, self.cluster_size()));
        let streams = self.streams(product, count.div_ceil(resident), device.properties().l2_bytes);
        let map = |address, view: View, box_lines: usize, is_streamed| {
            device.tensor_map(&TensorBoxes { is_streamed, ..boxes_of(address, view, box_lines) })
        };
        let [(lines_a, unfilled_a), (lines_b, unfilled_b)] = self.boxes(product);
        let b = map(operands.b, product.b, lines_b, streams[1])?;
        // The kernel ignores the map of a 2:4 A, and of a D that it writes by itself.
        let a = match product.sparse {
            None => map(operands.a, product.a, lines_a, streams[0])?,
            Some(_) => b,
        };
        let d = match self.route(product) {
            Route::Rows => map(operands.d, product.d, WAVE_ROWS, false)?,
            Route::Columns => map(operands.d, product.d, Self::piece_cols(product), false)?,
            Route::Lines | Route::Registers => b,
        };

        let (down, across) = self.grid(product);
        // Writes far apart let the ring fill again between them, but long ones drain it each time.
        let widest_spacing = if product.activation.is_piecewise_linear() { 16 } else { 4 };
        let tiles = Tiles {
            down,
            across,
            matrices: product.d.batches,
            splits: self.splits,
            steps: self.steps(product),
            spacing: (self.steps(product) / self.deferred(product).max(1)).min(widest_spacing),
            band: self.band(product, resident, device.properties().l2_bytes),
            overlap: self.overlap(product) > 0,
            unfilled_bytes: (unfilled_a + unfilled_b) * LINE_BYTES,
        };
        let (schedule, arguments) =
            (Schedule::new(tiles, streams), Arguments::new(product, operands));

        let clusters = if self.cluster_k > 1 { count } else { count.min(resident) };
        let threads = (1 + self.consumers()) * GROUP_THREADS;
        let launch = Launch::new((clusters * self.cluster_size()) as u32, threads as u32)
            .shared_bytes(self.shared_bytes(product) as u32)
            .starting_early();
        let arguments = [
            arguments.for_kernel_of(product),
            by_bytes(&schedule),
            by_bytes(&a),
            by_bytes(&b),
            by_bytes(&d),
        ];
        // SAFETY: these are the kernel's parameters, and the maps confine it to the operands.
        unsafe { kernel.launch(stream, launch, &arguments) }
    }
}
