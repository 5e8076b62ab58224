//! The host's side of `quantized/tiled.hip`, which runs on every target.

use std::fmt;

use itertools::iproduct;

use super::kernels::{Configuration, Launching, product, steps, strips, traffic};
use super::prepare::step_length;
use crate::catalogue;
use crate::error::Result;
use crate::matrix::quantized::format::{Offsets, PANEL, STEP, Scaling};
use crate::numeric::ElementType::{E4M3, E8M0};
use crate::ops::gemm::families::kernels::arguments::{Arguments, Operand, by_bytes};
use crate::ops::gemm::families::kernels::cost::{PER_BYTE_OF_MEMORY, overlapped};
use crate::ops::grouped::families::tiled::MOST_BLOCKS;
use crate::ops::quantized::{Checked, Dynamic};
use crate::runtime::{Device, Kernel, Launch, Stream};
use crate::target::{Family, Target};
use crate::toolchain::{Source, kernel_source};

/// The channels that an instruction takes.
const EDGE: usize = 16;
/// The blocks that zero the rows of no group.
const SPARE_BLOCKS: usize = 64;

#[derive(Clone, Copy, Debug)]
pub(super) struct Tiled {
    rows: usize,
    waves: usize,
    /// The tiles of channels that each wave takes.
    columns: usize,
    splits: usize,
    /// Whether its instructions take the codes, and both sides' block scales.
    is_scaled: bool,
}

impl fmt::Display for Tiled {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { rows, waves, columns, splits, is_scaled } = *self;
        let split = if splits > 1 { format!("_split{splits}") } else { String::new() };
        let kind = if is_scaled { "scaled" } else { "tiled" };
        f.pad(&format!("{kind}_quantized_{rows}x{}_{waves}{split}", waves * columns * EDGE))
    }
}

/// Of a tile in a step. RDNA3's lanes hold copies.
fn widened_by_a_lane(target: Target) -> usize {
    if target.family() == Family::Rdna3 { STEP } else { EDGE * STEP / target.wave_size() as usize }
}

/// Whether `target` multiplies the problem's rounded floats by its weights' codes.
fn takes_scaled(problem: &Checked, target: Target) -> bool {
    let scale = if problem.dynamic == Some(Dynamic::Nvfp4) { E4M3 } else { E8M0 };
    problem.block_type().is_some()
        && problem.storage.format.scaling == Scaling::Folded
        && target
            .instructions()
            .any(|it| it.element_type(catalogue::Operand::ScaleA) == Some(scale))
}

impl Tiled {
    fn across(self, problem: &Checked) -> usize {
        problem
            .routed
            .canonical
            .d
            .cols
            .div_ceil((self.waves * self.columns * EDGE) >> u8::from(problem.routed.is_gated))
    }

    /// Enough for any routing.
    fn blocks(self, problem: &Checked) -> usize {
        let (routed, across) = (&problem.routed, self.across(problem));
        match routed.has_ends {
            true => {
                (routed.rows() / self.rows + routed.groups.min(routed.rows())) * across
                    + SPARE_BLOCKS
            }
            false => routed.rows().div_ceil(self.rows) * across * self.splits,
        }
    }

    fn shared_bytes(self, problem: &Checked) -> usize {
        product(problem).a.element.bytes(2 * self.rows * step_length(problem)) as usize
    }

    /// Those of a lane, for its sums, two steps of weights, and a step of x on its way.
    fn registers(self, problem: &Checked, target: Target) -> usize {
        let (format, lanes) = (problem.storage.format, target.wave_size() as usize);
        let sums = (self.columns << u8::from(super::kernels::promotes(problem)))
            + usize::from(format.offsets == Offsets::Minima);
        let weights = 2
            * self.columns
            * (widened_by_a_lane(target) * format.block_bytes()).div_ceil(4 * PANEL * STEP);
        sums * self.rows * EDGE / lanes
            + weights
            + self.shared_bytes(problem) / 8 / (self.waves * lanes)
    }
}

impl Configuration for Tiled {
    const IS_TRANSPOSED: bool = false;

    fn all(problem: &Checked, target: Target) -> Vec<Self> {
        // The rest are for the operands on their way to an instruction, which RDNA3 holds twice.
        let most_registers = if target.family() == Family::Rdna3 { 142 } else { 170 };
        let is_scaled = takes_scaled(problem, target);
        let (routed, problem) = (&problem.routed, &Checked { is_scaled, ..*problem });
        let suits = |it: &Self| {
            let is_least = it.rows == EDGE && it.waves == 4;
            (it.rows == EDGE || it.rows < 2 * routed.rows())
                && (it.splits == 1 || !routed.has_ends && it.splits <= steps(problem) && it.blocks(problem) <= 1 << 12)
                // Only RDNA has the registers for so many.
                && (it.waves <= 8 || target.is_rdna() && target.wave_size() == 32)
                && (it.rows <= 128 || is_scaled)
                && (it.columns == 2 || !routed.is_gated)
                && (is_least || it.registers(problem, target) <= most_registers)
                && it.shared_bytes(problem) <= target.shared_bytes() as usize
                && it.blocks(problem) <= MOST_BLOCKS
        };
        iproduct!([16, 32, 64, 96, 128, 256], [4, 8, 16], [1, 2], [1, 2, 4, 8, 16])
            .map(|(rows, waves, columns, splits)| Self { rows, waves, columns, splits, is_scaled })
            .filter(suits)
            .collect()
    }

    fn seen(self, problem: &Checked) -> Checked {
        Checked { is_scaled: self.is_scaled, ..*problem }
    }

    fn microseconds(self, problem: &Checked, device: &Device) -> f64 {
        /// More than any time: Hopper's own family is faster wherever it can run.
        const LAST_RESORT: f64 = 1e9;
        /// For a tile of 16 channels in a step: each element that a lane widens, and each row that is multiplied. For a
        /// wave: each row that it reads.
        const WIDEN: f64 = 1.2e-3;
        const MULTIPLY: f64 = 8e-4;
        const READ: f64 = 8e-4;
        /// What a step takes at least, since it waits for memory.
        const LATENCY: f64 = 0.5;
        const SECOND_KERNEL: f64 = 3.0;
        const RESIDENT_WAVES: usize = 16;
        let (rows, columns) = (self.rows as f64, self.columns as f64);
        let widened = device.target().map_or(0, widened_by_a_lane) as f64;
        let blocks = strips(problem, self.rows) * (self.across(problem) * self.splits) as f64;
        let (each, depth) = (
            (blocks / device.compute_units() as f64).ceil(),
            steps(problem).div_ceil(self.splits) as f64 + 1.0,
        );
        let busy = each
            * depth
            * self.waves as f64
            * (columns * (WIDEN * widened + MULTIPLY * rows) + READ * rows)
            * (1.0 + 0.4 / self.waves as f64);
        let waiting = (each * self.waves as f64 / RESIDENT_WAVES as f64).ceil() * depth * LATENCY;
        let parts =
            (self.splits * 2 * size_of::<f32>()) as f64 * problem.routed.canonical.d.span() as f64;
        let time = overlapped(&[busy, waiting, traffic(problem) * PER_BYTE_OF_MEMORY])
            + if self.splits > 1 { SECOND_KERNEL + parts * PER_BYTE_OF_MEMORY } else { 0.0 };
        if device.target().is_some_and(|it| it.family() == Family::Sm90a) {
            LAST_RESORT + time
        } else {
            time
        }
    }

    fn parts(self) -> usize {
        self.splits
    }

    fn source(self, problem: &Checked, target: Target) -> Source {
        // Two waves on each of CDNA's SIMDs keep the sums out of the registers that only MFMA can use.
        let occupancy = if target.wave_size() == 64 { 2 } else { 1 };
        let mut source = kernel_source!("quantized/tiled.hip");
        if let Some(element) = problem.block_type().filter(|_| self.is_scaled) {
            source = source.define("BLOCK_TYPE", element.cpp_name());
        }
        source
            .define("TILE_M", self.rows)
            .define("WAVES", self.waves)
            .define("COLUMNS", self.columns)
            .define("SPLITS", self.splits)
            .define("OCCUPANCY", occupancy)
    }

    unsafe fn launch(
        self,
        kernel: &Kernel,
        stream: &Stream,
        problem: &Checked,
        given: Launching,
    ) -> Result<()> {
        let Launching { product, operands, route, weights, parts: (parts, address) } = given;
        let launch = Launch::of_waves(self.blocks(problem) as u32, self.waves as u32)
            .shared_bytes(self.shared_bytes(problem) as u32);
        let (arguments, parts) = (Arguments::new(&product, operands), Operand::new(address, parts));
        let seen = if self.splits > 1 { product.plain_into(product.d) } else { product };
        let arguments = [
            arguments.for_kernel_of(&seen),
            by_bytes(&route),
            by_bytes(&weights),
            by_bytes(&parts),
        ];
        // SAFETY: these are the kernel's parameters. It clamps the ends and the panels, and checks each axis.
        unsafe { kernel.launch(stream, launch, &arguments) }
    }
}
