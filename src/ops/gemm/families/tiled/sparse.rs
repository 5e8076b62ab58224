//! The tiled family's main loop with a 2:4 operand, on the target's sparse instructions.

use std::fmt;

use super::candidates::{self, Row};
use super::{PipelineKind, Tiled};
use crate::catalogue::Shape;
use crate::engine::Choice;
use crate::error::{Error, Result};
use crate::layout::Layout::{ColMajor, RowMajor};
use crate::numeric::ElementType;
use crate::ops::gemm::families::kernels::arguments::Addresses;
use crate::ops::gemm::families::kernels::with_way_out;
use crate::ops::gemm::families::kernels::{Configuration, SelfTest, Stages, sparse_packing};
use crate::ops::gemm::problem::{Canonical, Operand, Problem};
use crate::runtime::{Device, Kernel, Stream};
use crate::target::{Family, Target, Vendor};
use crate::toolchain::Source;

use PipelineKind::{CompV3, CompV4, Mem};

const PREFIX: &str = "tiled_sparse_";

/// Its M is that of the 2:4 operand, which is the instruction's A. The rest of its main loop's
/// options follow from the problem.
#[derive(Clone, Copy, Debug)]
pub(crate) struct SparseTiled {
    tile: Shape,
    waves: [usize; 2],
    pipeline: PipelineKind,
    splits: usize,
}

/// The largest comes first. The last is for a few rows of activations.
fn rows(target: Target) -> &'static [Row] {
    match (target.vendor(), target.family(), target.wave_size()) {
        (Vendor::Nvidia, ..) => &[
            ([256, 128, 128], [4, 2], CompV4),
            ([128, 128, 128], [2, 2], CompV4),
            ([128, 64, 128], [4, 1], CompV4),
            ([64, 64, 128], [2, 2], CompV4),
            ([64, 16, 256], [4, 1], CompV4),
        ],
        (_, Family::Cdna4, _) => &[
            ([256, 128, 128], [2, 2], CompV4),
            ([128, 128, 128], [2, 2], CompV4),
            ([64, 64, 256], [2, 2], CompV4),
            ([64, 16, 256], [4, 1], Mem),
        ],
        (.., 64) => &[
            ([256, 128, 128], [2, 2], CompV3),
            ([128, 128, 128], [2, 2], CompV3),
            ([64, 64, 128], [2, 2], CompV3),
            ([64, 16, 256], [4, 1], Mem),
        ],
        _ => &[
            ([192, 128, 128], [4, 2], CompV3),
            ([128, 128, 128], [2, 4], CompV3),
            ([64, 64, 128], [4, 2], CompV3),
            ([128, 16, 256], [8, 1], Mem),
        ],
    }
}

/// `sparse_depth` of `sparse_operand_tile.hpp`, if the target has a sparse instruction for `input`.
fn slice_depth(input: ElementType, target: Target) -> Option<usize> {
    let sparse = target.instructions().filter(|it| it.is_sparse() && it.a().element == input);
    let deepest = sparse.map(|it| it.shape().k).max()?;
    Some(if target.vendor() == Vendor::Amd {
        deepest.max(sparse_packing::depth(input))
    } else {
        deepest
    })
}

/// With the 2:4 operand as A, and packed.
fn oriented(problem: &Canonical) -> Canonical {
    Stages::new(problem, [None; 2], 1, problem.sparse == Some(Operand::B)).product
}

impl SparseTiled {
    /// `product` is [`oriented`].
    fn main_loop(self, product: &Canonical, target: Target) -> Tiled {
        let (input, [down, across]) = (product.a.element, self.waves);
        let warp_tile = Shape::new(16, 16, slice_depth(input, target).unwrap_or(self.tile.k));
        let is_ragged = !product.a.cols.is_multiple_of(self.tile.k.saturating_mul(self.splits));
        Tiled {
            layouts: [product.a.layout, product.b.layout],
            pipeline: self.pipeline,
            pad: [true, true, is_ragged],
            splits: self.splits,
            is_sparse: true,
            ..Tiled::new(input, self.tile, Shape::new(down, across, 1), warp_tile)
        }
    }

    fn named(name: &str) -> Option<Self> {
        let (rest, splits) = name.split_once("_splitk").unwrap_or((name, "1"));
        let [tile, waves, pipeline] = Vec::from_iter(rest.split('_'))[..] else { return None };
        let (down, across) = waves.split_once('x')?;
        Some(Self {
            tile: tile.parse().ok()?,
            waves: [down.parse().ok()?, across.parse().ok()?],
            pipeline: pipeline.parse().ok()?,
            splits: splits.parse().ok()?,
        })
    }
}

/// The one that a target needs whose sparse instruction for the problem's type has an unsure layout.
pub(crate) fn self_test(problem: &Canonical, device: &Device) -> Option<SelfTest> {
    let input = problem.a.element;
    device
        .target()?
        .instructions()
        .find(|it| it.is_sparse() && it.a().element == input && it.is_tentative())?;
    let tile = Shape::new(64, 64, sparse_packing::depth(input));
    let kernel = SparseTiled { tile, waves: [4, 2], pipeline: CompV3, splits: 1 }.to_string();
    let problem = Problem::new(Shape::new(80, 80, 3 * tile.k + 16), input)
        .layouts([RowMajor, ColMajor, RowMajor]);
    Some(SelfTest { problem: problem.sparse(Operand::A), kernel })
}

impl Configuration for SparseTiled {
    fn candidates(problem: &Canonical, device: &Device, target: Target) -> Vec<Self> {
        // Hopper has faster kernels.
        if problem.sparse.is_none()
            || target.family() == Family::Sm90a
            || self_test(problem, device).is_some_and(|it| !it.has_passed(device))
        {
            return Vec::new();
        }
        let product = &oriented(problem);
        let unsplit = rows(target).iter().map(|&([m, n, bytes], waves, pipeline)| {
            let tile = Shape::new(m, n, bytes * 8 / product.a.element.bits());
            (Self { tile, waves, pipeline, splits: 1 }, m * n)
        });
        unsplit
            .flat_map(|(config, area)| {
                let main_loop = config.main_loop(product, target);
                let has_registers =
                    area <= candidates::most_accumulators(&main_loop, product, target);
                candidates::with_split(main_loop, product, device.compute_units())
                    .filter(move |_| has_registers)
                    .map(move |Tiled { splits, .. }| Self { splits, ..config })
            })
            .filter(|config| config.refusal(problem, target).is_none())
            .collect()
    }

    fn parse(choice: &Choice, _: &Canonical, _: Target) -> Option<Result<Self>> {
        let name = choice.name.trim().to_ascii_lowercase();
        let form = "write tiled_sparse_MxNxK_WAVESxWAVES_PIPELINE, and perhaps _splitkN";
        let config = Self::named(name.strip_prefix(PREFIX)?);
        Some(config.ok_or_else(|| Error::invalid(format!("kernel name `{name}`"), form)))
    }

    fn refusal(self, problem: &Canonical, target: Target) -> Option<String> {
        let (input, rows) = (problem.a.element, self.tile.m);
        let rule = if problem.sparse.is_none() {
            "it takes a 2:4 operand, and the problem has none".to_owned()
        } else if slice_depth(input, target).is_none() {
            format!("the target has no sparse instruction for {input}")
        } else if problem.scales_along_k() {
            "it takes no scales in blocks of K".to_owned()
        } else if !self.tile.k.is_multiple_of(sparse_packing::depth(input))
            || !(rows.is_multiple_of(64) || rows.is_power_of_two())
        {
            "a tile is a multiple of 128 bytes deep, and has 16, 32 or a multiple of 64 rows"
                .to_owned()
        } else {
            let product = &oriented(problem);
            return self.main_loop(product, target).refusal(product, target);
        };
        Some(with_way_out(&rule))
    }

    fn splits(self) -> usize {
        self.splits
    }

    fn microseconds(self, problem: &Canonical, device: &Device) -> f64 {
        let product = &oriented(problem);
        let time = |target| self.main_loop(product, target).microseconds(product, device);
        device.target().map_or(f64::INFINITY, time)
    }

    fn stages(self, problem: &Canonical) -> Stages {
        Stages::new(problem, [None; 2], self.splits, problem.sparse == Some(Operand::B))
    }

    fn source(self, product: &Canonical, target: Target) -> Source {
        self.main_loop(product, target).source(product, target)
    }

    unsafe fn launch(
        self,
        kernel: &Kernel,
        stream: &Stream,
        product: &Canonical,
        operands: Addresses,
    ) -> Result<()> {
        let main_loop = self.main_loop(product, stream.device().kernel_target()?);
        // SAFETY: passed on from the caller.
        unsafe { main_loop.queue(kernel, stream, product, operands) }
    }
}

/// Such as `tiled_sparse_256x128x64_2x2_compv3`.
impl fmt::Display for SparseTiled {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { tile, waves: [down, across], pipeline, splits } = *self;
        write!(f, "{PREFIX}{tile}_{down}x{across}_{pipeline}")?;
        if splits > 1 { write!(f, "_splitk{splits}") } else { Ok(()) }
    }
}
