//! The host's side of `quantized/hopper.hip`.

use std::fmt;

use itertools::iproduct;

use super::kernels::{Configuration, Launching, product, promotes, steps, strips, traffic};
use crate::error::Result;
use crate::matrix::quantized::format::{Codes, Offsets, PANEL, STEP};
use crate::ops::gemm::families::hopper::{boxes_of, resident_clusters};
use crate::ops::gemm::families::kernels::arguments::{Arguments, by_bytes};
use crate::ops::gemm::families::kernels::cost::{PER_BYTE_OF_MEMORY, overlapped};
use crate::ops::gemm::problem::View;
use crate::ops::quantized::Checked;
use crate::runtime::{Device, Kernel, Launch, Stream};
use crate::target::{Family, Target};
use crate::toolchain::{Source, kernel_source};

const GROUP_THREADS: usize = 128;
/// What a multiprocessor has, what each block takes of that for itself, and what its barriers and alignment take.
const SHARED_BYTES: usize = 228 << 10;
const RESERVED_BYTES: usize = 1024;
const FIXED_BYTES: usize = 2048;
/// Those of a consumer's four waves.
const TURNTABLE_BYTES: usize = 3072;
/// A few rounds of them. With more, splitting gains nothing.
const MOST_SPLIT_BLOCKS: usize = 400;
const STAGES: std::ops::RangeInclusive<usize> = 3..=16;

#[derive(Clone, Copy, Debug)]
pub(super) struct Hopper {
    consumers: usize,
    /// The panels that each takes.
    bands: usize,
    /// The rows of x in a tile.
    width: usize,
    splits: usize,
    /// The blocks on a multiprocessor.
    residents: usize,
}

impl fmt::Display for Hopper {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { consumers, bands, width, splits, residents } = *self;
        let split = if splits > 1 { format!("_split{splits}") } else { String::new() };
        f.pad(&format!(
            "hopper_quantized_{width}x{}_{consumers}x{residents}{split}",
            consumers * bands * PANEL
        ))
    }
}

impl Hopper {
    fn stage_bytes(self, problem: &Checked) -> usize {
        let of_x = product(problem).a.element.bytes(self.width * STEP) as usize;
        of_x + self.consumers * self.bands * problem.storage.format.block_bytes()
    }

    fn fixed_bytes(self) -> usize {
        FIXED_BYTES + self.consumers * TURNTABLE_BYTES
    }

    fn stages(self, problem: &Checked) -> usize {
        ((SHARED_BYTES / self.residents - RESERVED_BYTES - self.fixed_bytes())
            / self.stage_bytes(problem))
        .min(*STAGES.end())
    }

    /// Where the parts of a split K arrive.
    fn inbox_bytes(self) -> usize {
        let pieces = self.consumers * PANEL / 16 * (self.width / 16);
        usize::from(self.splits > 1)
            * pieces.next_multiple_of(self.splits)
            * 16
            * 16
            * size_of::<f32>()
    }

    fn shared_bytes(self, problem: &Checked) -> usize {
        (self.stages(problem) * self.stage_bytes(problem)).max(self.inbox_bytes())
            + self.fixed_bytes()
    }

    /// Whether a consumer has registers for its totals, one group's sums, and a step's codes before and after.
    fn has_registers(self, problem: &Checked) -> bool {
        const OTHERS: usize = 16;
        let (format, groups) = (problem.storage.format, 1 + self.consumers);
        let at_launch = 512 / (self.residents * groups) / 8 * 8;
        let own = ((at_launch * groups - 32) / self.consumers / 8 * 8).min(232);
        let sums = usize::from(promotes(problem)) << u8::from(format.offsets == Offsets::Minima);
        // With several groups in a step ptxas needs more, and spills or serialises these.
        let is_crowded = match sums * usize::from(format.groups() > 1) {
            0 => false,
            1 => self.bands * self.width > 128,
            _ => self.width > 96 || self.width > 32 && self.bands > 1,
        };
        let depth = if promotes(problem) { format.depth } else { STEP };
        let widened = depth * product(problem).a.element.bits() / 64;
        let stored = format.block_bytes().div_ceil(PANEL * 8);
        !is_crowded && (self.bands + sums) * self.width / 2 + widened + stored + OTHERS <= own
    }

    /// Narrow tiles are for few rows, and are fastest with many consumers to hide each other's latency.
    fn is_worth_weighing(self, problem: &Checked) -> bool {
        let rows = problem.routed.rows();
        let is_for_rows = (self.width == 16 || self.width < 2 * rows)
            && (self.width >= 64 || 2 * self.width * problem.routed.groups >= rows);
        is_for_rows
            && (self.width > 32
                || (self.consumers, self.residents) == (1, 4)
                || (self.consumers, self.bands) == (2, 2))
    }

    fn across(self, problem: &Checked) -> usize {
        let panels = (self.consumers * self.bands) >> u8::from(problem.routed.is_gated);
        problem.routed.canonical.d.cols.div_ceil(panels * PANEL)
    }

    fn most_tiles(self, problem: &Checked) -> usize {
        let spare = if problem.routed.has_ends { problem.routed.groups } else { 0 };
        (problem.routed.rows().div_ceil(self.width) + spare) * self.across(problem)
    }
}

impl Configuration for Hopper {
    const IS_TRANSPOSED: bool = true;

    fn all(problem: &Checked, target: Target) -> Vec<Self> {
        let routed = &problem.routed;
        let teams = [(1, 4), (1, 3), (2, 2), (2, 1), (3, 1)];
        let suits = |it: &Self| {
            let may_split =
                !routed.has_ends && it.bands == 1 && it.splits <= steps(problem) && it.width <= 128;
            (it.splits == 1
                || may_split
                    && it.most_tiles(problem) * it.splits <= MOST_SPLIT_BLOCKS * it.residents)
                && (it.bands == 2 || !routed.is_gated)
                && it.is_worth_weighing(problem)
                && it.has_registers(problem)
                && it.stages(problem) >= *STAGES.start()
                && it.shared_bytes(problem) + RESERVED_BYTES <= SHARED_BYTES / it.residents
                && it.most_tiles(problem) < 1 << 30
        };
        iproduct!([16, 32, 64, 96, 128, 192, 256], teams, [1, 2], [1, 2, 3, 4, 6, 8])
            .filter(|_| target.family() == Family::Sm90a)
            .map(|(width, (consumers, residents), bands, splits)| Self {
                consumers,
                bands,
                width,
                splits,
                residents,
            })
            .filter(suits)
            .collect()
    }

    fn microseconds(self, problem: &Checked, device: &Device) -> f64 {
        /// Cycles, as fitted on an H100. For a panel's step: each row and byte of x on the tensor cores, which take as
        /// long for a few more; each instruction that widens; each row of a group that is promoted; and the ring.
        const MULTIPLY: f64 = 1.6;
        const FREE_ROWS: f64 = 36.0;
        const EXTRA_ROWS: f64 = 39.0;
        const WIDEN: f64 = 1.4;
        const PROMOTE: f64 = 1.0;
        const RING: f64 = 100.0;
        /// For each byte of a stage.
        const LOAD: f64 = 0.02;
        const CYCLES_A_MICROSECOND: f64 = 1700.0;
        /// Microseconds: for each row of a band that is stored, each row of a consumer that is sent, and each part.
        const STORE: f64 = 0.017;
        const SEND: f64 = 0.0094;
        const PART: f64 = 0.2;
        let (format, bytes) =
            (problem.storage.format, (product(problem).a.element.bits() / 8) as f64);
        let [consumers, bands, width, splits] =
            [self.consumers, self.bands, self.width, self.splits].map(|it| it as f64);
        let widening = match format.codes {
            _ if problem.is_int8() => 16.0,
            Codes::Int4 => 88.0,
            _ => 140.0,
        };
        let products = if format.offsets == Offsets::Minima { 2.0 } else { 1.0 };
        let promoted = (usize::from(promotes(problem)) * format.groups()) as f64 + products - 1.0;
        let tensor = MULTIPLY * (width.max(FREE_ROWS) + EXTRA_ROWS) * bytes * products;
        let issue = WIDEN * widening + PROMOTE * promoted * width + RING / bands;
        // The tiles that a multiprocessor takes, and how many times it fills up with them.
        let tiles = strips(problem, self.width) * self.across(problem) as f64;
        let turns = (tiles / resident_clusters(device, self.splits) as f64).ceil();
        let (rounds, panels) = ((turns / self.residents as f64).ceil(), turns * consumers * bands);
        let loading = turns * LOAD * self.stage_bytes(problem) as f64;
        let step = overlapped(&[
            panels * tensor,
            panels * issue,
            loading,
            rounds * bands * (tensor + 0.8 * issue),
        ]);
        let joining =
            if self.splits > 1 { turns * SEND * width * consumers + PART * splits } else { 0.0 };
        let work = step * steps(problem).div_ceil(self.splits) as f64 / CYCLES_A_MICROSECOND
            + rounds * STORE * bands * width;
        overlapped(&[work + joining, traffic(problem) * PER_BYTE_OF_MEMORY])
    }

    fn source(self, problem: &Checked, _: Target) -> Source {
        let d = problem.routed.canonical.d;
        let mut source = kernel_source!("quantized/hopper.hip");
        // A rare format with a long epilogue can run out of registers, which must not fail the plan.
        source.may_be_slow = true;
        source
            .define("CONSUMERS", self.consumers)
            .define("BANDS", self.bands)
            .define("WIDTH", self.width)
            .define("SPLITS", self.splits)
            .define("RESIDENTS", self.residents)
            .define("STAGES", self.stages(problem))
            .define(
                "STORES_WHOLE_CHUNKS",
                d.element.bits() == 16
                    && d.alignment() == View::ALIGNED
                    && d.cols.is_multiple_of(8),
            )
            .define("SHARED_BYTES", self.shared_bytes(problem))
    }

    unsafe fn launch(
        self,
        kernel: &Kernel,
        stream: &Stream,
        problem: &Checked,
        given: Launching,
    ) -> Result<()> {
        let (device, Launching { product, operands, route, weights, .. }) =
            (stream.device(), given);
        let x = device.tensor_map(&boxes_of(
            operands.a,
            product.a,
            self.width.min(problem.routed.rows()),
        ))?;
        let blocks = match self.splits {
            1 => self.most_tiles(problem).min(device.compute_units() * self.residents),
            splits => self.most_tiles(problem) * splits,
        };
        let launch = Launch::new(blocks as u32, ((1 + self.consumers) * GROUP_THREADS) as u32)
            .shared_bytes(self.shared_bytes(problem) as u32)
            .starting_early();
        let product = product.transposed();
        let arguments = Arguments::new(&product, operands.transposed());
        let arguments =
            [arguments.for_kernel_of(&product), by_bytes(&route), by_bytes(&weights), by_bytes(&x)];
        // SAFETY: these are the kernel's parameters. It clamps the ends and the panels, and the map confines it to x.
        unsafe { kernel.launch(stream, launch, &arguments) }
    }
}
