//! The host's side of `hopper.hip`.

use std::fmt;

use super::arguments::Arguments;
use crate::catalogue::Shape;
use crate::error::Result;
use crate::layout::Layout;
use crate::numeric::ElementType;
use crate::problem::{Canonical, View};
use crate::runtime::{Argument, Device, Kernel, Launch, Stream, TensorBoxes};
use crate::target::{Family, Target};
use crate::toolchain::Source;

const LINE_BYTES: usize = TensorBoxes::LINE_BYTES;
/// What one warp group multiplies, and what one of its waves stores.
const GROUP_ROWS: usize = 64;
const WAVE_ROWS: usize = 16;
const GROUP_THREADS: usize = 128;
/// The barriers, rounded up to the tiles' alignment.
const BARRIER_BYTES: usize = 1024;
const MOST_STAGES: usize = 8;
/// The rows of D in a band of tiles that are visited together.
const BAND_ROWS: usize = 2048;
/// The copy engine's coordinates are signed 32-bit numbers, and tiles overhang their matrix.
const LARGEST_EXTENT: usize = (1 << 31) - 1024;
const LARGEST_STRIDE_BYTES: usize = 1 << 40;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Hopper {
    pub tile_m: usize,
    pub tile_n: usize,
    /// The blocks of a cluster along M and along N; at most one of them is over 1.
    pub cluster_m: usize,
    pub cluster_n: usize,
}

/// Whether the copy engine can store D. It writes whole 16 bytes, past a line's end too.
fn copies_d(Canonical { d, .. }: &Canonical) -> bool {
    let whole = (d.cols * d.element.bits() / 8).is_multiple_of(TensorBoxes::ALIGNMENT);
    whole && d.alignment() == TensorBoxes::ALIGNMENT
}

impl Hopper {
    pub(crate) fn all() -> impl Iterator<Item = Self> {
        let tiles = [(128, 256), (128, 192), (128, 128), (128, 64), (64, 256), (64, 128), (64, 64)];
        tiles.into_iter().flat_map(|(tile_m, tile_n)| {
            [(1, 1), (2, 1), (1, 2)].map(|(cluster_m, cluster_n)| Self {
                tile_m,
                tile_n,
                cluster_m,
                cluster_n,
            })
        })
    }

    pub(crate) fn cluster_size(self) -> usize {
        self.cluster_m * self.cluster_n
    }

    /// The tiles of whole clusters that cover D.
    pub(crate) fn cluster_tiles(self, problem: &Canonical) -> usize {
        let d = problem.d;
        d.rows.div_ceil(self.tile_m * self.cluster_m)
            * d.cols.div_ceil(self.tile_n * self.cluster_n)
            * d.batches
    }

    fn stage_bytes(self) -> usize {
        (self.tile_m + self.tile_n) * LINE_BYTES
    }

    /// Each consumer wave has two buffers for its results.
    fn fixed_bytes(self) -> usize {
        2 * self.tile_m * LINE_BYTES + BARRIER_BYTES
    }

    fn stages(self) -> usize {
        let room = const { Target::named("sm_90a") }.shared_bytes() as usize - self.fixed_bytes();
        (room / self.stage_bytes()).min(MOST_STAGES)
    }

    fn shared_bytes(self) -> usize {
        self.stages() * self.stage_bytes() + self.fixed_bytes()
    }

    pub(super) fn refusal(self, problem: &Canonical, device: &Device) -> Option<String> {
        let (Shape { m, n, k }, views) = (problem.shape(), [problem.a, problem.b, problem.d]);
        let too_far = |view: &View| {
            view.stride.max(view.batch_stride).saturating_mul(view.element.bits() / 8)
                >= LARGEST_STRIDE_BYTES
        };
        let reason =
            if !device.is_gpu() || device.target().map(Target::family) != Some(Family::Sm90a) {
                "it needs a Hopper GPU"
            } else if !matches!(problem.a.element, ElementType::F16 | ElementType::Bf16)
                || problem.d.element.bits() > 32
            {
                "it takes f16 and bf16, and gives at most 32 bits"
            } else if problem.a.alignment().min(problem.b.alignment()) < TensorBoxes::ALIGNMENT {
                "it needs the strides of A and B to be multiples of 16 bytes"
            } else if [m, n, k, self.cluster_tiles(problem)]
                .iter()
                .any(|size| !(1..=LARGEST_EXTENT).contains(size))
                || views.iter().any(too_far)
            {
                "it needs sizes from 1 to about 2^31, and strides under 2^40 bytes"
            } else {
                return None;
            };
        Some(reason.to_owned())
    }

    pub(super) fn source(self, problem: &Canonical) -> Source {
        Source::new("hopper.hip", include_str!("../../device/kernels/hopper.hip"))
            .define("COPIES_D", copies_d(problem))
            .define("TILE_M", self.tile_m)
            .define("TILE_N", self.tile_n)
            .define("STAGES", self.stages())
            .define("CLUSTER_M", self.cluster_m)
            .define("CLUSTER_N", self.cluster_n)
            .define("BAND", BAND_ROWS / self.tile_m)
            .define("SHARED_BYTES", self.shared_bytes())
    }

    /// # Safety
    /// As for [`Loaded::launch`](super::Loaded::launch).
    pub(super) unsafe fn launch(
        self,
        kernel: &Kernel,
        stream: &Stream,
        problem: &Canonical,
        arguments: &Arguments,
    ) -> Result<()> {
        let device = stream.device();
        let map = |address, view: View, box_lines| {
            let element_bytes = view.element.bits() / 8;
            // With one matrix the batch stride is not used, but must still be valid.
            let (batches, batch_stride) = match (view.batches, view.batch_stride) {
                (1, _) | (_, 0) => (1, view.stride),
                several => several,
            };
            let extents = [view.line_length(), view.lines(), batches];
            let stride_bytes = [view.stride * element_bytes, batch_stride * element_bytes];
            device.tensor_map(&TensorBoxes {
                address,
                element_bytes,
                extents,
                stride_bytes,
                box_lines,
            })
        };
        let depth = LINE_BYTES * 8 / problem.a.element.bits();
        let lines_a = if problem.a.layout == Layout::RowMajor { self.tile_m } else { depth };
        let lines_b = if problem.b.layout == Layout::ColMajor { self.tile_n } else { depth };
        let a = map(arguments.a.address, problem.a, lines_a / self.cluster_n)?;
        let b = map(arguments.b.address, problem.b, lines_b / self.cluster_m)?;
        // The kernel writes a D that the copy engine cannot address by itself, and ignores this map.
        let d =
            if !copies_d(problem) { a } else { map(arguments.d.address, problem.d, WAVE_ROWS)? };

        let clusters =
            self.cluster_tiles(problem).min(device.compute_units() / self.cluster_size());
        let threads = (1 + self.tile_m / GROUP_ROWS) * GROUP_THREADS;
        let launch = Launch::new((clusters * self.cluster_size()) as u32, threads as u32)
            .shared_bytes(self.shared_bytes() as u32);
        let [a, b, d] = [&a, &b, &d].map(|map| Argument::bytes(bytemuck::bytes_of(map)));
        // SAFETY: these are the kernel's parameters, and the maps confine it to the operands.
        unsafe { kernel.launch(stream, launch, &[arguments.as_argument(), a, b, d]) }
    }
}

impl fmt::Display for Hopper {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "hopper_{}x{}_{}x{}", self.tile_m, self.tile_n, self.cluster_m, self.cluster_n)
    }
}
