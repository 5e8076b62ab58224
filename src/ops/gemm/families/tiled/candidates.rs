//! The tiled configurations that are worth weighing for a problem, and what each costs.
//!
//! The rates are an H100's, slowed by the ratio of the data sheets where a compute unit is much weaker.
//! No other GPU has been timed, so on those they only rank the candidates.

use super::{Configuration, PipelineKind, Stages, Tiled, warp_tiles};
use crate::catalogue::Shape;
use crate::layout::Layout;
use crate::ops::gemm::problem::Canonical;
use crate::runtime::Device;
use crate::target::{Family, Target, Vendor};

use PipelineKind::{CompV3, CompV4, Mem};

/// A block's rows and columns, the bytes of its depth, its waves down and across, and its pipeline.
pub(super) type Row = ([usize; 3], [usize; 2], PipelineKind);

/// The largest comes first. Its sums take 128 registers in each lane.
fn rows(target: Target, input_bytes: usize) -> &'static [Row] {
    const SMALL_ON_4: Row = ([64, 64, 128], [2, 2], CompV3);
    const SMALL_ON_8: Row = ([64, 64, 128], [2, 4], CompV3);
    const MEDIUM_ON_NVIDIA: Row = ([128, 128, 64], [2, 4], CompV4);
    const SMALL_ON_NVIDIA: Row = ([64, 64, 128], [2, 2], CompV4);
    const SKINNY: Row = ([16, 64, 256], [1, 4], Mem);
    const SKINNY_ON_NVIDIA: Row = ([16, 64, 256], [1, 4], CompV4);
    const SKINNY_ON_8: Row = ([16, 128, 128], [1, 8], Mem);
    match (target.vendor(), target.family(), target.wave_size(), input_bytes) {
        (Vendor::Nvidia, .., 8) => &[
            ([128, 128, 128], [2, 4], CompV4),
            ([128, 64, 128], [4, 2], CompV4),
            SMALL_ON_NVIDIA,
            SKINNY_ON_NVIDIA,
        ],
        (Vendor::Nvidia, ..) if target.shared_bytes() >= 144 << 10 => &[
            ([128, 256, 128], [2, 4], CompV4),
            ([128, 128, 128], [2, 2], CompV4),
            MEDIUM_ON_NVIDIA,
            SMALL_ON_NVIDIA,
            SKINNY_ON_NVIDIA,
        ],
        (Vendor::Nvidia, ..) => &[
            ([128, 256, 64], [2, 4], CompV4),
            ([128, 128, 64], [2, 2], CompV4),
            MEDIUM_ON_NVIDIA,
            SMALL_ON_NVIDIA,
            SKINNY_ON_NVIDIA,
        ],
        (.., 8) => &[([128, 128, 128], [2, 2], CompV3), SMALL_ON_4, SKINNY],
        (_, Family::Cdna4, ..) => &[
            ([256, 128, 128], [2, 2], CompV4),
            ([128, 128, 128], [2, 2], CompV4),
            ([64, 64, 128], [2, 2], CompV4),
            SKINNY,
        ],
        _ if !target.is_rdna() => &[
            ([256, 128, 128], [2, 2], CompV3),
            ([128, 128, 128], [2, 2], CompV3),
            SMALL_ON_4,
            SKINNY,
        ],
        (.., 64, _) => &[([128, 128, 64], [2, 2], CompV3), SMALL_ON_4, SKINNY],
        (_, Family::Rdna4, ..) => &[
            ([128, 256, 64], [2, 4], CompV4),
            ([128, 128, 64], [2, 4], CompV4),
            SMALL_ON_8,
            SKINNY_ON_8,
        ],
        // Their operands take twice the registers, so the large tile is one instruction deep.
        (_, Family::Rdna3, ..) => &[
            ([256, 256, 32], [4, 4], CompV3),
            ([128, 128, 64], [2, 4], CompV3),
            SMALL_ON_8,
            SKINNY_ON_8,
        ],
        _ => &[
            ([256, 256, 64], [4, 4], CompV3),
            ([128, 128, 128], [2, 4], CompV3),
            SMALL_ON_8,
            SKINNY_ON_8,
        ],
    }
}

fn config_of(row: &Row, problem: &Canonical, target: Target) -> Option<Tiled> {
    let (&([m, n, depth_bytes], [down, across], pipeline), input) = (row, problem.a.element);
    let depth = depth_bytes * 8 / Tiled::mma_type(input, target).bits();
    let tile = Shape::new(m, n, if problem.scales_along_k() { depth.min(128) } else { depth });
    let promotes = problem.scales_along_k() && !Tiled::may_scale_natively(problem, target);
    let with = |warp_tile: &Shape| Tiled {
        layouts: [problem.a.layout, problem.b.layout],
        // A promotion needs the registers of a second set of operands, and its scales come through registers.
        pipeline: if promotes && pipeline == CompV4 && target.vendor() == Vendor::Amd {
            CompV3
        } else {
            pipeline
        },
        // Only K's check costs anything in the loop.
        pad: [true, true, !problem.a.cols.is_multiple_of(tile.k)],
        ..Tiled::new(input, tile, Shape::new(down, across, 1), *warp_tile)
    };
    let fitting = warp_tiles(target, input).iter().map(with).filter(|it| it.fits(target).is_ok());
    // AMD's 16 x 16 instructions are its faster ones, and its deeper warp tiles read more at once.
    // Widening needs the registers that those would take.
    let goes_deep = target.vendor() == Vendor::Amd && Tiled::mma_type(input, target) == input;
    fitting.min_by_key(|it| {
        (it.warp_tile.m != 16, std::cmp::Reverse(usize::from(goes_deep) * it.warp_tile.k))
    })
}

/// `config`, then the same with K split so that the parts just fill the device.
pub(super) fn with_split(
    config: Tiled,
    problem: &Canonical,
    units: usize,
) -> impl Iterator<Item = Tiled> {
    /// Fewer steps than this do not repay the sum of the parts.
    const FEWEST_STEPS: usize = 8;
    const LARGEST_PARTS_BYTES: usize = 32 << 20;
    let steps = config.steps(problem);
    let tile_bytes = config.tile.m * config.tile.n * config.input.accumulator().bits() / 8;
    let blocks = units.min(LARGEST_PARTS_BYTES / tile_bytes);
    let wanted = (blocks / config.tiles(problem).max(1)).min(steps / FEWEST_STEPS);
    let wanted = wanted.max(problem.fewest_parts(config.tile.k));
    let split = (wanted > 1).then(|| {
        // No part may be empty.
        let splits = steps.div_ceil(steps.div_ceil(wanted));
        let is_ragged = !problem.a.cols.is_multiple_of(config.tile.k * splits);
        Tiled { splits, pad: [true, true, is_ragged], ..config }
    });
    [config].into_iter().chain(split)
}

/// The largest tile whose sums leave registers for what else the problem needs them for.
pub(super) fn most_accumulators(config: &Tiled, problem: &Canonical, target: Target) -> usize {
    let narrowest = Tiled::vector_bytes(problem).into_iter().min().unwrap_or(0);
    let is_widened = Tiled::mma_type(config.input, target) != config.staged(target);
    // NVIDIA's large tiles count on direct copies, which cannot transpose bytes.
    let is_transposed = target.vendor() == Vendor::Nvidia
        && config.input.bits() == 8
        && config.layouts != [Layout::RowMajor, Layout::ColMajor];
    let promotes = problem.scales_along_k() && !config.scales_natively(problem, target);
    let words = match narrowest {
        // Each such load takes a register of its own.
        ..4 => return 64 * 64,
        16 if !is_widened && !is_transposed && !promotes => 128,
        _ => 64,
    };
    words * config.wave_count() * target.wave_size() as usize * 32
        / config.input.accumulator().bits()
}

/// Those whose registers suit the problem, the largest first, each with all of K.
pub(crate) fn unsplit(problem: &Canonical, target: Target) -> impl Iterator<Item = Tiled> {
    let configs = rows(target, problem.a.element.bits() / 8)
        .iter()
        .filter_map(move |row| config_of(row, problem, target));
    configs.filter(move |it| it.tile.m * it.tile.n <= most_accumulators(it, problem, target))
}

pub(super) fn all(problem: &Canonical, device: &Device, target: Target) -> Vec<Tiled> {
    // Hopper has faster kernels for all but f64.
    if target.family() == Family::Sm90a && problem.a.element.bits() != 64 {
        return Vec::new();
    }
    unsplit(problem, target)
        .flat_map(|config| with_split(config, problem, device.compute_units()))
        .filter(|config| config.runs(problem, target).is_ok())
        .collect()
}

/// How many times longer than an H100's multiprocessor a compute unit takes over `mma.sync`'s work, for
/// operands of `bytes`. That does 2.1e6 products of f16 in a microsecond, and these 256 or 512 a cycle.
fn slowness(target: Target, bytes: usize) -> f64 {
    match target.family() {
        // 8-bit integers are no faster than f16 there.
        Family::Rdna3 => 3.3 * 2.0 / bytes as f64,
        Family::Cdna1 | Family::Cdna2 => 2.4 * 2.0 / bytes.min(2) as f64,
        Family::Rdna4 => 1.6,
        _ => 1.0,
    }
}

/// The microseconds that the blocks work, and that the sum of their parts takes.
pub(crate) fn microseconds(config: Tiled, problem: &Canonical, device: &Device) -> (f64, f64) {
    /// For each product of one byte's depth; of f64; and for each byte that a block loads or stores.
    const MULTIPLY: f64 = 2.4e-7;
    const MULTIPLY_F64: f64 = 5.2e-7;
    const LOAD: f64 = 1.0e-5;
    const STORE: f64 = 2.0e-5;
    /// The wait for memory, of which each stage that is on its way hides a share.
    const LATENCY: f64 = 1.2;
    /// RDNA's memory is nearer. Its waves issue multiplies and reads of LDS in turn, and LDS gives 128
    /// bytes a cycle.
    const LATENCY_ON_RDNA: f64 = 0.7;
    const READ_ON_RDNA: f64 = 3.3e-6;
    /// For each 8-bit float that a block widens: 0.09 of a wave's instruction, on one of two SIMDs.
    const WIDEN: f64 = 1.8e-5;
    /// The second kernel, and each byte of the parts.
    const SPLIT: [f64; 2] = [5.4, 4.8e-7];

    let Stages { product, parts, .. } = config.stages(problem);
    let area = (config.tile.m * config.tile.n) as f64;
    let bytes =
        device.target().map_or(config.input, |it| Tiled::mma_type(config.input, it)).bits() / 8;
    let rate = if bytes == 8 { MULTIPLY_F64 } else { MULTIPLY }
        * device.target().map_or(1.0, |it| slowness(it, bytes));
    let is_rdna = device.target().is_some_and(Target::is_rdna);
    let (latency, read) = if is_rdna { (LATENCY_ON_RDNA, READ_ON_RDNA) } else { (LATENCY, 0.0) };
    let lines_read = config.tile.m * config.waves.n + config.tile.n * config.waves.m;
    // The data sheets give sparse instructions twice the rate.
    let rate = if config.is_sparse { rate / 2.0 } else { rate };
    let multiplying = (rate * area + read * lines_read as f64) * (config.tile.k * bytes) as f64;
    let widened = if bytes > config.input.bits() / 8 { config.tile.m + config.tile.n } else { 0 };
    let multiplying = multiplying + WIDEN * (widened * config.tile.k) as f64;
    let loading = LOAD * config.stage_bytes() as f64;
    let storing = STORE * area * (product.d.element.bits() / 8) as f64;
    let rounds = config.tiles(&product).div_ceil(device.compute_units());
    let in_flight = device.target().map_or(1, |target| {
        config.resident_blocks(&product, target).min(rounds).max(1)
            * (config.buffers(target) - 1).max(1)
    });
    let step = multiplying.hypot(loading).max(latency / in_flight as f64);
    (
        rounds as f64 * (config.steps(&product) as f64 * step + storing),
        parts.map_or(0.0, |parts| SPLIT[0] + SPLIT[1] * parts.padded_bytes() as f64),
    )
}
