//! The host's side of `grouped/hopper.hip`. Here M is the weights' side, and N the rows'.

use std::fmt;

use super::arguments::Route;
use super::kernels::{Configuration, strips, traffic};
use crate::error::Result;
use crate::layout::Layout::{ColMajor, RowMajor};
use crate::numeric::ElementType::*;
use crate::ops::gemm::families::hopper::{Varying, boxes_of};
use crate::ops::gemm::families::kernels::arguments::{Addresses, Arguments, by_bytes, with_macros};
use crate::ops::gemm::families::kernels::cost::{PER_BYTE_OF_MEMORY, overlapped};
use crate::ops::gemm::problem::{Canonical, Scales, View};
use crate::ops::grouped::Routed;
use crate::runtime::{Device, Kernel, Launch, Stream, TensorBoxes};
use crate::target::{Family, Target};
use crate::toolchain::{Source, kernel_source};

const LINE_BYTES: usize = TensorBoxes::LINE_BYTES;
const BAND_ROWS: usize = 128;
const THREADS: u32 = 384;
/// The kernel's `window_place::size`.
const WINDOW: usize = 256;
/// What a tile in shared memory is aligned to, and what the barriers take with that.
const ALIGNMENT: usize = 1024;
const MOST_STAGES: usize = 12;
/// A window starts so many lines before its matrix, which must still be an address.
const LARGEST_STRIDE_BYTES: usize = 1 << 24;

#[derive(Clone, Copy, Debug)]
pub(super) struct Hopper {
    bands: usize,
    tile_n: usize,
}

impl fmt::Display for Hopper {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(&format!("hopper_grouped_{}x{}", self.bands * BAND_ROWS, self.tile_n))
    }
}

fn promotes(problem: &Routed) -> bool {
    matches!(problem.canonical.a.element, E4M3 | E5M2)
}

fn tile_k(problem: &Routed) -> usize {
    LINE_BYTES * 8 / problem.canonical.a.element.bits()
}

/// Whether TMA can read and write the operands where they lie, and `wgmma` take them so.
fn takes(problem: &Routed) -> bool {
    let Canonical { a, b, d, .. } = problem.canonical;
    let bytes = |view: View, count: usize| count.saturating_mul(view.element.bits() / 8);
    let is_mappable = |view: View| {
        view.alignment() == TensorBoxes::ALIGNMENT
            && view.span() > 0
            && bytes(view, view.stride) < LARGEST_STRIDE_BYTES
            && bytes(view, view.batch_stride) < 1 << 40
    };
    let is_whole = |view: View, count| bytes(view, count).is_multiple_of(TensorBoxes::ALIGNMENT);
    let tiles = (problem.rows() / 64 + problem.groups) as u128
        * if problem.is_along_k {
            d.cols.div_ceil(64) * d.rows.div_ceil(64)
        } else {
            d.cols.div_ceil(64)
        } as u128;
    matches!(a.element, F16 | Bf16 | Tf32 | E4M3 | E5M2 | I8 | U8)
        && (a.element.bits() == 16 || (a.layout, b.layout) == (RowMajor, ColMajor))
        && matches!(d.element.bits(), 16 | 32)
        && [a, b, d].into_iter().all(is_mappable)
        && is_whole(d, d.cols)
        && (problem.source_rows.is_none() || is_whole(a, a.cols))
        && (!problem.is_gated || b.layout == ColMajor || is_whole(b, d.cols))
        && tiles < 1 << 31
}

impl Hopper {
    /// What a tile's width is a multiple of.
    fn granule(self) -> usize {
        if self.tile_n > 192 { 32 } else { 16 }
    }

    fn box_lines(self) -> usize {
        self.tile_n / 4
    }

    fn rows_of_d(self, problem: &Routed) -> usize {
        if problem.is_gated { BAND_ROWS } else { self.bands * BAND_ROWS }
    }

    fn varying(self, problem: &Routed) -> Varying {
        let product = &problem.canonical;
        let [of_rows, of_weights] = product.scales.map(|scales| scales.filter(|it| it.along_k()));
        // The second half's bands start where the first half ends.
        let is_split =
            problem.is_gated && of_weights.is_some() && !product.d.cols.is_multiple_of(BAND_ROWS);
        Varying::of(
            product.scales_along_k(),
            [Scales::are_shared_by(of_weights, BAND_ROWS) && !is_split, of_rows.is_none()],
        )
    }

    fn stage_bytes(self, problem: &Routed) -> usize {
        let tile = [self.bands * BAND_ROWS, self.tile_n];
        ((tile[0] + tile[1]) * LINE_BYTES + self.varying(problem).bytes(tile, self.bands))
            .next_multiple_of(ALIGNMENT)
    }

    /// The stages, each consumer's buffers for D, and the bytes of all shared memory. A second buffer gives way
    /// to a fourth or fifth stage.
    fn budget(self, problem: &Routed) -> (usize, usize, usize) {
        let (all, stage) =
            (const { Target::named("sm_90a") }.shared_bytes() as usize, self.stage_bytes(problem));
        let with = |buffers: usize| {
            let fixed = buffers * BAND_ROWS * LINE_BYTES + ALIGNMENT;
            let stages = ((all - fixed) / stage).min(MOST_STAGES);
            (stages, buffers, stages * stage + fixed)
        };
        if with(2).0 < with(1).0.min(5) { with(1) } else { with(2) }
    }
}

impl Configuration for Hopper {
    fn all(problem: &Routed, target: Target) -> Vec<Self> {
        if target.family() != Family::Sm90a || !takes(problem) {
            return Vec::new();
        }
        let widest = if promotes(problem) { 192 } else { 256 };
        let suits = |it: &Self| {
            (!problem.is_gated || it.bands == 2)
                && (problem.source_rows.is_none() || it.tile_n <= 128)
        };
        let all = [(1, widest), (2, 128), (1, 128), (2, 64), (1, 64)];
        all.into_iter().map(|(bands, tile_n)| Self { bands, tile_n }).filter(suits).collect()
    }

    fn microseconds(self, problem: &Routed, device: &Device) -> f64 {
        /// For each element of a tile in each stage, each line of a stage, and each byte of D.
        const MULTIPLY: f64 = 1.75e-5;
        const LINE: f64 = 1.3e-3;
        const STORE: f64 = 2.5e-5;
        let (d, rows) = (problem.canonical.d, problem.rows() as f64);
        let (depth, down) =
            (tile_k(problem) as f64, d.cols.div_ceil(self.rows_of_d(problem)) as f64);
        let (strips, width, steps) = if problem.is_along_k {
            let groups = problem.groups as f64;
            (
                groups * d.rows.div_ceil(self.tile_n) as f64,
                self.tile_n as f64,
                rows / groups / depth + 0.5,
            )
        } else {
            let strips = strips(problem, self.tile_n);
            (
                strips,
                rows / strips + 0.5 * self.granule() as f64,
                (problem.canonical.a.cols as f64 / depth).ceil(),
            )
        };
        let height = (self.bands * BAND_ROWS) as f64;
        let step = overlapped(&[MULTIPLY * height * width, LINE * (height + width)]);
        let storing =
            STORE * self.rows_of_d(problem) as f64 * width * (d.element.bits() / 8) as f64;
        let (tiles, units) = (strips * down, device.compute_units() as f64);
        let (tile, memory) = (steps * step + storing, traffic(problem) * PER_BYTE_OF_MEMORY);
        // Blocks draw their tiles, so they end within about half a tile of each other.
        overlapped(&[tile * tiles / units, memory]) * (1.0 + 0.5 * units / tiles)
    }

    fn source(self, problem: &Routed, _: Target) -> Source {
        let (stages, d_buffers, shared_bytes) = self.budget(problem);
        with_macros(kernel_source!("grouped/hopper.hip"), &problem.canonical.transposed(), None)
            .define("BANDS", self.bands)
            .define("TILE_N", self.tile_n)
            .define("STAGES", stages)
            .define("GRANULE", self.granule())
            .define("BOX_LINES", self.box_lines())
            .define("D_BUFFERS", d_buffers)
            .define("PROMOTES", u8::from(promotes(problem)))
            .define("SCALES_VARY", self.varying(problem).cpp_name())
            .define("SHARED_BYTES", shared_bytes)
    }

    unsafe fn launch(
        self,
        kernel: &Kernel,
        stream: &Stream,
        problem: &Routed,
        operands: Addresses,
        route: Route,
    ) -> Result<()> {
        let (device, product, at) =
            (stream.device(), problem.canonical.transposed(), operands.transposed());
        let windows = |address: u64, view: View, box_lines| {
            let boxes = boxes_of(address, view, box_lines);
            let stride = boxes.stride_bytes[0];
            let address = address.wrapping_sub((WINDOW * stride) as u64);
            TensorBoxes {
                address,
                extents: [view.line_length(), WINDOW, view.lines() + 1],
                stride_bytes: [stride; 2],
                ..boxes
            }
        };
        let (depth, piece) = (tile_k(problem), LINE_BYTES * 8 / product.d.element.bits());
        let [a, b, d] = match problem.is_along_k {
            true => [
                windows(at.a, product.a, depth),
                windows(at.b, product.b, depth),
                boxes_of(at.d, product.d, piece),
            ],
            false => [
                boxes_of(at.a, product.a, product.a.layout.by_line(BAND_ROWS, depth).0),
                windows(at.b, product.b, self.box_lines()),
                windows(at.d, product.d, piece),
            ],
        };
        let [a, b, d] = [device.tensor_map(&a)?, device.tensor_map(&b)?, device.tensor_map(&d)?];
        let [of_rows, of_weights] = problem.scale_views();
        let arguments = Arguments::with_tables(&product, at, [of_weights, of_rows]);
        let launch = Launch::new(device.compute_units() as u32, THREADS)
            .shared_bytes(self.budget(problem).2 as u32);
        let arguments = [
            arguments.for_kernel_of(&product),
            by_bytes(&route),
            by_bytes(&a),
            by_bytes(&b),
            by_bytes(&d),
        ];
        // SAFETY: these are the kernel's parameters. It clamps the ends, and asks for no line of a window that lies
        // before its group's first.
        unsafe { kernel.launch(stream, launch, &arguments) }
    }
}
