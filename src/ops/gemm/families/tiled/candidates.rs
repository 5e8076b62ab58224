//! The tiled configurations that are worth weighing for a problem.

use itertools::Itertools;

use super::{PipelineKind, Tiled, warp_tiles};
use crate::catalogue::Shape;
use crate::layout::Layout;
use crate::ops::gemm::families::kernels::Repack;
use crate::ops::gemm::families::kernels::reduce::{LARGEST_PARTS_BYTES, filled_parts};
use crate::ops::gemm::problem::Canonical;
use crate::runtime::Device;
use crate::target::{Family, Target, Vendor};

use PipelineKind::{CompV3, CompV4, Mem};

/// A block's rows and columns, the bytes of its depth, its waves down and across, and its pipeline.
pub(super) type Row = ([usize; 3], [usize; 2], PipelineKind);

/// The largest comes first. Its sums take 128 registers in each lane.
fn rows(target: Target, mma_bytes: usize) -> &'static [Row] {
    const SMALL_ON_4: Row = ([64, 64, 128], [2, 2], CompV3);
    const SMALL_ON_8: Row = ([64, 64, 128], [2, 4], CompV3);
    const MEDIUM_ON_NVIDIA: Row = ([128, 128, 64], [2, 4], CompV4);
    const SMALL_ON_NVIDIA: Row = ([64, 64, 128], [2, 2], CompV4);
    const SKINNY: Row = ([16, 64, 256], [1, 4], Mem);
    const SKINNY_ON_NVIDIA: Row = ([16, 64, 256], [1, 4], CompV4);
    const SKINNY_ON_8: Row = ([16, 128, 128], [1, 8], Mem);
    match (target.vendor(), target.family(), target.wave_size(), mma_bytes) {
        (Vendor::Nvidia, .., 8) => &[
            ([128, 128, 128], [2, 4], CompV4),
            ([128, 64, 128], [4, 2], CompV4),
            ([128, 64, 128], [2, 2], CompV4),
            ([64, 128, 128], [2, 2], CompV4),
            SMALL_ON_NVIDIA,
            ([32, 128, 128], [1, 4], CompV4),
            ([32, 64, 128], [2, 2], CompV4),
            ([64, 32, 128], [2, 2], CompV4),
            ([32, 32, 256], [2, 2], CompV4),
            SKINNY_ON_NVIDIA,
        ],
        (Vendor::Nvidia, ..) if target.shared_bytes() >= 144 << 10 => &[
            ([256, 128, 128], [4, 2], CompV4),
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
    let depth = depth_bytes * 8 / input.bits().max(Tiled::mma_type(input, target).bits().min(16));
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

/// `config`, then the same with K split so that the parts just fill the device, up to four times.
pub(super) fn with_split(
    config: Tiled,
    problem: &Canonical,
    units: usize,
) -> impl Iterator<Item = Tiled> {
    /// Fewer steps than this do not repay the sum of the parts.
    const FEWEST_STEPS: usize = 4;
    let steps = config.steps(problem);
    let tile_bytes = config.tile.m * config.tile.n * config.input.accumulator().bits() / 8;
    let counts = [1, 2, 3, 4].map(|each| {
        let blocks = (each * units).min(LARGEST_PARTS_BYTES as usize / tile_bytes);
        let wanted = (blocks / config.tiles(problem).max(1)).min(steps / FEWEST_STEPS);
        wanted.max(problem.fewest_parts(config.tile.k))
    });
    let counts = counts.into_iter().filter(|it| *it > 1).map(move |it| filled_parts(steps, it));
    let depth = problem.a.cols;
    [config].into_iter().chain(counts.dedup().map(move |splits| Tiled {
        splits,
        pad: [true, true, !depth.is_multiple_of(config.tile.k * splits)],
        ..config
    }))
}

/// The largest tile whose sums leave registers for what else the problem needs them for.
pub(super) fn most_accumulators(config: &Tiled, problem: &Canonical, target: Target) -> usize {
    let narrowest = Tiled::vector_bytes(problem).into_iter().min().unwrap_or(0);
    let multiplied = Tiled::mma_type(config.input, target);
    let is_widened = config.input.bits() == 8 && multiplied != config.staged(target);
    // NVIDIA's large tiles count on direct copies, which cannot transpose bytes.
    let is_transposed = target.vendor() == Vendor::Nvidia
        && config.input.bits() == 8
        && config.layouts != [Layout::RowMajor, Layout::ColMajor];
    let promotes = problem.scales_along_k() && !config.scales_natively(problem, target);
    let is_direct = narrowest == 16 || config.copies_narrowly(target) && problem.sparse.is_none();
    let words = match narrowest {
        // Each such load takes a register of its own.
        ..4 => return 64 * 64,
        _ if is_direct && !is_widened && !is_transposed && !promotes => 128,
        _ => 64,
    };
    words * config.wave_count() * target.wave_size() as usize * 32 / multiplied.accumulator().bits()
}

/// Those whose registers suit the problem, the largest first, each with all of K.
pub(crate) fn unsplit(problem: &Canonical, target: Target) -> impl Iterator<Item = Tiled> {
    let configs = rows(target, Tiled::mma_type(problem.a.element, target).bits() / 8)
        .iter()
        .filter_map(move |row| config_of(row, problem, target));
    configs.filter(move |it| it.tile.m * it.tile.n <= most_accumulators(it, problem, target))
}

pub(super) fn all(problem: &Canonical, device: &Device, target: Target) -> Vec<Tiled> {
    // Hopper has faster kernels for all but f32 and f64, unless those need a copy of an operand.
    let is_wide = Tiled::mma_type(problem.a.element, target).bits() == 64;
    if target.family() == Family::Sm90a
        && !is_wide
        && Repack::for_tma(problem, None).iter().all(Option::is_none)
    {
        return Vec::new();
    }
    unsplit(problem, target)
        .flat_map(|config| with_split(config, problem, device.compute_units()))
        .filter(|config| config.runs(problem, target).is_ok())
        .collect()
}
