//! The host's side of `grouped/hopper/hopper.hip`.

use std::fmt;

use super::arguments::Route;
use super::kernels::{Configuration, strips, traffic};
use crate::catalogue::Shape;
use crate::error::Result;
use crate::layout::Layout::{ColMajor, RowMajor};
use crate::numeric::ElementType::*;
use crate::ops::gemm::families::hopper::{Varying, boxes_of};
use crate::ops::gemm::families::kernels::LoopConfig;
use crate::ops::gemm::families::kernels::arguments::{Addresses, Arguments, by_bytes, with_macros};
use crate::ops::gemm::families::kernels::cost::{PER_BYTE_OF_MEMORY, overlapped};
use crate::ops::gemm::problem::{Canonical, Scales, View};
use crate::ops::grouped::Routed;
use crate::runtime::{Device, Kernel, Launch, Stream, TensorBoxes};
use crate::target::{Family, Target};
use crate::toolchain::{Source, kernel_source};

const LINE_BYTES: usize = TensorBoxes::LINE_BYTES;
const BAND_ROWS: usize = 128;
/// What one wave stores.
const WAVE_ROWS: usize = 16;
const THREADS: u32 = 384;
/// What a tile in shared memory is aligned to, and what the barriers take with that.
const ALIGNMENT: usize = 1024;
const MOST_STAGES: usize = 12;
const LARGEST_STRIDE_BYTES: usize = 1 << 40;

#[derive(Clone, Copy, Debug)]
pub(super) struct Hopper {
    bands: usize,
    tile_n: usize,
    /// Whether the weights are wgmma's A, and the rows its columns.
    transposed: bool,
}

impl fmt::Display for Hopper {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(&format!(
            "hopper_grouped_{}x{}{}",
            self.bands * BAND_ROWS,
            self.tile_n,
            if self.transposed { "_t" } else { "" }
        ))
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
            && bytes(view, view.stride.max(view.batch_stride)) < LARGEST_STRIDE_BYTES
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
    /// What the kernel sees.
    fn product(self, problem: &Routed) -> Canonical {
        if self.transposed { problem.canonical.transposed() } else { problem.canonical }
    }

    /// The most of a group's rows that a tile has, and its columns of D.
    fn tile(self, problem: &Routed) -> [usize; 2] {
        let height = if problem.is_gated { BAND_ROWS } else { self.bands * BAND_ROWS };
        if self.transposed { [self.tile_n, height] } else { [height, self.tile_n] }
    }

    /// What the rows that a tile multiplies are a multiple of, and those of a box.
    fn granules(self) -> [usize; 2] {
        if self.transposed {
            [if self.tile_n > 192 { 32 } else { 16 }, self.tile_n / 4]
        } else {
            [BAND_ROWS / 2; 2]
        }
    }

    fn varying(self, problem: &Routed) -> Varying {
        let product = &problem.canonical;
        let [of_rows, of_weights] = product.scales.map(|scales| scales.filter(|it| it.along_k()));
        // The second half's bands start where the first half ends.
        let is_split =
            problem.is_gated && of_weights.is_some() && !product.d.cols.is_multiple_of(BAND_ROWS);
        let [by_rows, by_weights] =
            [of_rows.is_none(), Scales::are_shared_by(of_weights, BAND_ROWS) && !is_split];
        Varying::of(
            product.scales_along_k(),
            if self.transposed { [by_weights, by_rows] } else { [by_rows, by_weights] },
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
        let gathers = problem.source_rows.is_some();
        let suits = |it: &Self| match it.transposed {
            true => (!problem.is_gated || it.bands == 2) && (!gathers || it.tile_n <= 128),
            false => {
                !problem.is_gated
                    && !gathers
                    && problem.canonical.scales[0].is_some_and(|it| it.along_k())
            }
        };
        let all =
            [(1, widest, true), (2, 128, true), (1, 128, true), (2, 128, false), (1, 128, false)];
        all.into_iter()
            .map(|(bands, tile_n, transposed)| Self { bands, tile_n, transposed })
            .filter(suits)
            .collect()
    }

    fn microseconds(self, problem: &Routed, device: &Device) -> f64 {
        /// For each element of a tile in each stage, each line of a stage, each byte of D, and each band.
        const MULTIPLY: f64 = 1.85e-5;
        const LINE: f64 = 1.9e-3;
        const STORE: f64 = 2.5e-5;
        const BAND: f64 = 0.9;
        /// What memory idles between tiles, which the stages divide.
        const REFILL: f64 = 0.2;
        let (d, rows, [strip, channels]) =
            (problem.canonical.d, problem.rows() as f64, self.tile(problem));
        let (depth, across) = (tile_k(problem) as f64, d.cols.div_ceil(channels) as f64);
        let (strips, height, steps) = if problem.is_along_k {
            let groups = problem.groups as f64;
            (groups * d.rows.div_ceil(strip) as f64, strip as f64, rows / groups / depth + 0.5)
        } else {
            let strips = strips(problem, strip);
            let spare = if self.transposed { 0.5 } else { 1.0 } * self.granules()[0] as f64;
            (
                strips,
                (rows / strips + spare).min(strip as f64),
                (problem.canonical.a.cols as f64 / depth).ceil(),
            )
        };
        let weights = (channels << u8::from(problem.is_gated)) as f64;
        let step = overlapped(&[
            self.varying(problem).slowdown() * MULTIPLY * weights * height,
            LINE * (weights + height),
        ]);
        let tile = steps * step
            + STORE * channels as f64 * height * (d.element.bits() / 8) as f64
            + BAND * self.bands as f64;
        let (tiles, units) = (strips * across, device.compute_units() as f64);
        let memory =
            traffic(problem) * PER_BYTE_OF_MEMORY * (1.0 + REFILL / self.budget(problem).0 as f64);
        // Blocks draw their tiles, so they end within about half a tile of each other.
        overlapped(&[
            tile * (tiles / units + 0.5).max(1.0),
            memory * (1.0 + 0.1 * (units / tiles).min(1.0)),
        ])
    }

    fn source(self, problem: &Routed, _: Target) -> Source {
        let (stages, d_buffers, shared_bytes) = self.budget(problem);
        let config =
            LoopConfig::new(Shape::new(self.bands * BAND_ROWS, self.tile_n, tile_k(problem)))
                .schedule("producer_wave")
                .value("stages", stages)
                .value("bands", self.bands)
                .value("promotes", promotes(problem))
                .value("fetched_cols", self.tile_n)
                .value("loads_a", false)
                .value("granule", self.granules()[0])
                .value("box_lines", self.granules()[1])
                .value("d_buffers", d_buffers)
                .value("shared_bytes", shared_bytes);
        let source = kernel_source!("grouped/hopper/hopper.hip");
        self.varying(problem).added_to(config).given_to(with_macros(
            source,
            &self.product(problem),
            None,
        ))
    }

    unsafe fn launch(
        self,
        kernel: &Kernel,
        stream: &Stream,
        problem: &Routed,
        operands: Addresses,
        route: Route,
    ) -> Result<()> {
        let (device, product, [of_rows, of_weights]) =
            (stream.device(), self.product(problem), problem.scale_views());
        let (at, tables) = if self.transposed {
            (operands.transposed(), [of_weights, of_rows])
        } else {
            (operands, [of_rows, of_weights])
        };
        let windows = |address: u64, view: View, lines| {
            let boxes = boxes_of(address, view, lines);
            TensorBoxes {
                extents: [view.line_length(), lines, view.lines()],
                stride_bytes: [boxes.stride_bytes[0]; 2],
                ..boxes
            }
        };
        let (depth, piece, [_, box_lines]) =
            (tile_k(problem), LINE_BYTES * 8 / product.d.element.bits(), self.granules());
        let [a, b, d] = match (problem.is_along_k, self.transposed) {
            (true, _) => [
                windows(at.a, product.a, depth),
                windows(at.b, product.b, depth),
                boxes_of(at.d, product.d, piece),
            ],
            (_, true) => [
                boxes_of(at.a, product.a, product.a.layout.by_line(BAND_ROWS, depth).0),
                boxes_of(at.b, product.b, box_lines),
                windows(at.d, product.d, piece),
            ],
            _ => [
                boxes_of(at.a, product.a, box_lines),
                boxes_of(at.b, product.b, self.tile_n),
                boxes_of(at.d, product.d, WAVE_ROWS),
            ],
        };
        let [a, b, d] = [device.tensor_map(&a)?, device.tensor_map(&b)?, device.tensor_map(&d)?];
        let arguments = Arguments::with_tables(&product, at, tables);
        let launch = Launch::new(device.compute_units() as u32, THREADS)
            .shared_bytes(self.budget(problem).2 as u32);
        let arguments = [
            arguments.for_kernel_of(&product),
            by_bytes(&route),
            by_bytes(&a),
            by_bytes(&b),
            by_bytes(&d),
        ];
        // SAFETY: these are the kernel's parameters. It clamps the ends, and asks for no line of a window
        // that lies past them.
        unsafe { kernel.launch(stream, launch, &arguments) }
    }
}
