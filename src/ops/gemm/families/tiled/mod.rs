//! The host's side of `tiled.hip`: the family of pipelined GEMMs, whose options and names are those
//! of Composable Kernel's Tile Engine.

mod candidates;
pub(crate) mod cost;
mod fit;
mod launch;
mod name;
mod options;
pub(super) mod sparse;

pub(crate) use candidates::unsplit;
pub(crate) use fit::{Misfit, warp_tiles, wave_grids};
pub(crate) use launch::{DIES, Gathering};
pub use options::{EpilogueKind, PipelineKind, SchedulerKind};
pub(super) use sparse::SparseTiled;

use super::kernels::arguments::Addresses;
use super::kernels::correction::{Own, Tiling, log};
use super::kernels::cost::Card;
use super::kernels::{Configuration, Stages};
use crate::catalogue::Shape;
use crate::engine::Choice;
use crate::error::Result;
use crate::layout::Layout;
use crate::numeric::ElementType;
use crate::ops::gemm::problem::Canonical;
use crate::runtime::{Device, Kernel, Stream};
use crate::target::{Fp8Encoding, Target};
use crate::toolchain::{Source, kernel_source};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Tiled {
    pub input: ElementType,
    /// Of A and B. D is row-major.
    pub layouts: [Layout; 2],
    /// A block's tile of D, and the depth of one step along K.
    pub tile: Shape,
    /// The block's waves along each axis.
    pub waves: Shape,
    /// What a wave multiplies at a time.
    pub warp_tile: Shape,
    pub pipeline: PipelineKind,
    pub scheduler: SchedulerKind,
    pub epilogue: EpilogueKind,
    /// Whether M, N and K may end within a tile.
    pub pad: [bool; 3],
    /// Whether a grid that just fills the device takes all the tiles in a loop.
    pub persistent: bool,
    /// The parts that K is cut into.
    pub splits: usize,
    /// How many blocks the compiler must leave room for on a compute unit. It is not in the name.
    pub blocks_per_cu: usize,
    /// Whether A is 2:4, as it is within a [`SparseTiled`].
    pub is_sparse: bool,
}

impl Tiled {
    /// `compv3`, `intrawave` and `cshuffle` with no padding, for inputs that run along K.
    pub(crate) const fn new(
        input: ElementType,
        tile: Shape,
        waves: Shape,
        warp_tile: Shape,
    ) -> Self {
        Self {
            input,
            layouts: [Layout::RowMajor, Layout::ColMajor],
            tile,
            waves,
            warp_tile,
            pipeline: PipelineKind::CompV3,
            scheduler: SchedulerKind::Intrawave,
            epilogue: EpilogueKind::CShuffle,
            pad: [false; 3],
            persistent: false,
            splits: 1,
            blocks_per_cu: 1,
            is_sparse: false,
        }
    }
}

impl Configuration for Tiled {
    fn candidates(problem: &Canonical, device: &Device, target: Target) -> Vec<Self> {
        candidates::all(problem, device, target)
    }

    fn parse(choice: &Choice, problem: &Canonical, target: Target) -> Option<Result<Self>> {
        // A registry's identifier is the name without its `gemm_`, and so starts with a type.
        let first = choice.name.trim().split('_').next()?.to_ascii_lowercase();
        if first != "gemm" && Fp8Encoding::Ocp.element_type(&first).is_err() {
            return None;
        }
        Some(Self::named(&choice.name, target).map(|tiled| {
            // A name does not say which encoding its 8-bit floats have.
            let is_alike = Self::type_word(tiled.input) == Self::type_word(problem.a.element);
            let input = if is_alike { problem.a.element } else { tiled.input };
            Self { input, blocks_per_cu: choice.blocks_per_cu.unwrap_or(1), ..tiled }
        }))
    }

    fn refusal(self, problem: &Canonical, target: Target) -> Option<String> {
        self.runs(problem, target).err().map(|why| why.to_string())
    }

    fn splits(self) -> usize {
        self.splits
    }

    fn microseconds(self, problem: &Canonical, device: &Device) -> f64 {
        cost::FITTED.microseconds(self, problem, Card::of(device))
    }

    fn tiling(self, problem: &Canonical) -> Option<Tiling> {
        let (Self { tile, waves, splits, .. }, product) = (self, self.stages(problem).product);
        let step_bytes = tile.k * self.input.bits() / 8;
        Some(Tiling {
            product,
            tile: [tile.m, tile.n],
            cluster_size: 1,
            clusters: self.tiles(&product),
            depth_bytes: self.steps(&product) * step_bytes,
            splits,
            own: Own::Tiled([waves.m * waves.n, tile.m / 8, tile.n / 8, step_bytes / 16].map(log)),
        })
    }

    fn blocks_per_cu(self) -> Option<usize> {
        Some(self.blocks_per_cu).filter(|blocks| *blocks != 1)
    }

    fn stages(self, problem: &Canonical) -> Stages {
        Stages::new(problem, [None; 2], self.splits, false)
    }

    fn source(self, product: &Canonical, target: Target) -> Source {
        self.specialised(kernel_source!("gemm/tiled/tiled.hip"), product, target, Gathering::NONE)
    }

    unsafe fn launch(
        self,
        kernel: &Kernel,
        stream: &Stream,
        product: &Canonical,
        operands: Addresses,
    ) -> Result<()> {
        // SAFETY: passed on from the caller.
        unsafe { self.queue(kernel, stream, product, operands) }
    }
}

const fn axes(shape: Shape) -> [usize; 3] {
    [shape.m, shape.n, shape.k]
}
