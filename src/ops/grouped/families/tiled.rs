//! The host's side of `grouped/tiled.hip`, which runs on every target.

use std::fmt;

use super::arguments::Route;
use super::kernels::{Configuration, strips, traffic};
use crate::catalogue::Shape;
use crate::error::Result;
use crate::ops::gemm::families::kernels::arguments::{Addresses, Arguments, by_bytes, with_macros};
use crate::ops::gemm::families::kernels::cost::{Card, overlapped};
use crate::ops::gemm::families::tiled::{self, DIES, Gathering, PipelineKind, Tiled};
use crate::ops::gemm::problem::{Canonical, View};
use crate::ops::grouped::Routed;
use crate::runtime::{Device, Kernel, Launch, Stream};
use crate::target::{Family, Target};
use crate::toolchain::{Source, kernel_source};

/// The tiles that a die takes in a row.
const RUN: usize = 8;
/// AMD counts a grid's threads in 32 bits.
pub(crate) const MOST_BLOCKS: usize = (1 << 23) - 1;

/// The tiled family's main loops for `product`, whose tiles may overhang M and N. Where the matrix cores lack
/// the type, there is one that does without them.
pub(crate) fn main_loops(product: &Canonical, target: Target) -> Vec<Tiled> {
    let (input, mut all) = (product.a.element, Vec::from_iter(tiled::unsplit(product, target)));
    if all.is_empty() {
        all.push(Tiled {
            layouts: [product.a.layout, product.b.layout],
            pipeline: PipelineKind::CompV3,
            pad: [true; 3],
            ..Tiled::new(input, Shape::new(64, 64, 32), Shape::new(2, 2, 1), Shape::new(16, 16, 16))
        });
    }
    all.retain(|it| {
        it.is_near(product) && it.shared_bytes(product, target) <= target.shared_bytes() as usize
    });
    all
}

#[derive(Clone, Copy, Debug)]
pub(super) struct OnTiles(Tiled);

impl fmt::Display for OnTiles {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(&format!("tiled_grouped_{}", self.0.tile_name()))
    }
}

/// What the main loop is compiled for: one of B's halves, since no load may cross into the other.
fn seen(problem: &Routed) -> Canonical {
    let mut product = problem.canonical;
    product.b.cols = product.d.cols;
    product
}

impl OnTiles {
    fn across(self, problem: &Routed) -> usize {
        problem.canonical.d.cols.div_ceil(self.0.tile.n >> u8::from(problem.is_gated))
    }

    /// Enough for any routing, and one more that reads all the ends.
    fn blocks(self, problem: &Routed) -> usize {
        let (rows, height) = (problem.canonical.d.rows, self.0.tile.m);
        let strips = if problem.is_along_k {
            problem.groups * rows.div_ceil(height)
        } else {
            rows / height + problem.groups + 1
        };
        strips.saturating_mul(self.across(problem)).min(MOST_BLOCKS).next_multiple_of(DIES * RUN)
            + DIES * RUN
    }
}

impl Configuration for OnTiles {
    fn all(problem: &Routed, target: Target) -> Vec<Self> {
        let with_pairs = |config: Tiled| {
            let is_odd =
                problem.is_gated && (config.tile.n / config.waves.n / config.warp_tile.n) % 2 == 1;
            // Each wave needs a warp tile of either half.
            let tile = if is_odd {
                Shape::new(config.tile.m, 2 * config.tile.n, config.tile.k / 2)
            } else {
                config.tile
            };
            let is_ragged = problem.is_along_k || !problem.canonical.a.cols.is_multiple_of(tile.k);
            Self(Tiled { tile, pad: [true, true, is_ragged], ..config })
        };
        let suits = |it: &Self| {
            it.0.tile.k.is_multiple_of(it.0.warp_tile.k) && it.blocks(problem) <= MOST_BLOCKS
        };
        main_loops(&seen(problem), target).into_iter().map(with_pairs).filter(suits).collect()
    }

    fn microseconds(self, problem: &Routed, device: &Device) -> f64 {
        /// More than any time: Hopper's own family is faster wherever it can run.
        const LAST_RESORT: f64 = 1e9;
        let mut product = problem.canonical;
        if problem.is_along_k {
            product.a.cols = product.a.cols.div_ceil(problem.groups);
        } else {
            let rows = strips(problem, self.0.tile.m) as usize * self.0.tile.m;
            product.d = View { rows, cols: product.b.cols, ..product.d };
        }
        let card = Card::of(device);
        let time = overlapped(&[
            tiled::cost::FITTED.working(self.0, &product, card),
            card.streaming(traffic(problem)),
        ]);
        if device.target().is_some_and(|it| it.family() == Family::Sm90a) {
            LAST_RESORT + time
        } else {
            time
        }
    }

    fn source(self, problem: &Routed, target: Target) -> Source {
        let gathering = Gathering { rows: problem.source_rows.is_some(), halves: problem.is_gated };
        let source = with_macros(kernel_source!("grouped/tiled.hip"), &problem.canonical, None);
        self.0.specialised(source, &seen(problem), target, gathering)
    }

    unsafe fn launch(
        self,
        kernel: &Kernel,
        stream: &Stream,
        problem: &Routed,
        operands: Addresses,
        route: Route,
    ) -> Result<()> {
        let (product, target) = (&problem.canonical, stream.device().kernel_target()?);
        let launch = Launch::of_waves(self.blocks(problem) as u32, self.0.wave_count() as u32)
            .shared_bytes(self.0.shared_bytes(product, target) as u32);
        let arguments = Arguments::with_tables(product, operands, problem.scale_views());
        // SAFETY: these are the kernel's parameters. It clamps the ends, checks each index and each axis, and its
        // 32-bit numbers have been found to suffice.
        unsafe {
            kernel.launch(stream, launch, &[arguments.for_kernel_of(product), by_bytes(&route)])
        }
    }
}
