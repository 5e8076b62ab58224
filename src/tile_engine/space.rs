//! Tile Engine's search space, and the kernels in it.

use std::fmt;
use std::path::Path;

use itertools::iproduct;

use super::instance::Config;
use super::{EpilogueKind, Instance, PipelineKind, SchedulerKind, Signature};
use crate::catalogue::Shape;
use crate::error::{Error, Result};
use crate::ops::gemm::families::tiled::{Misfit, Tiled};
use crate::target::Target;
use crate::toolchain::write_file;

/// The sixteen lists of a Tile Engine config. Its kernels are those of their product that fit.
///
/// ```
/// use wavemma::dispatch::{PipelineKind, SearchSpace, Signature};
///
/// let space = SearchSpace::default().only_pipelines(&[PipelineKind::CompV4]);
/// let gfx942 = "gfx942".parse()?;
/// let first = space.kernels(Signature::parse("fp16", "rcr", gfx942)?, &[gfx942])[0];
/// assert!(first.name().starts_with("gemm_fp16_rcr_compv4_cshuffle_intrawave_False"));
/// # Ok::<(), wavemma::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct SearchSpace {
    /// The tile, the waves and the warp tile, each along M, N and K.
    pub(super) sizes: [[Vec<usize>; 3]; 3],
    pub(super) pipelines: Vec<PipelineKind>,
    pub(super) epilogues: Vec<EpilogueKind>,
    pub(super) schedulers: Vec<SchedulerKind>,
    /// `pad_m`, `pad_n`, `pad_k` and `persistent`.
    pub(super) flags: [Vec<bool>; 4],
    pub(super) blocks_per_cu: usize,
}

/// The space of Tile Engine's `default_config.json`.
impl Default for SearchSpace {
    fn default() -> Self {
        let (tile, waves) = (vec![64, 128, 192, 256], vec![4, 2, 1]);
        Self {
            sizes: [
                [tile.clone(), tile.clone(), tile],
                [waves.clone(), waves, vec![1]],
                [vec![4, 16, 32], vec![16, 32, 64], vec![8, 16, 32, 64, 128]],
            ],
            pipelines: vec![PipelineKind::CompV3, PipelineKind::CompV4, PipelineKind::Mem],
            epilogues: vec![EpilogueKind::CShuffle, EpilogueKind::Default],
            schedulers: vec![SchedulerKind::Intrawave, SchedulerKind::Interwave],
            flags: [vec![false], vec![false], vec![false], vec![false, true]],
            blocks_per_cu: 1,
        }
    }
}

/// A combination that is not a kernel. It prints as its name, a colon, and the reason.
#[derive(Clone, Copy, Debug)]
pub struct Exclusion {
    tiled: Tiled,
    target: Target,
    why: Misfit,
}

impl fmt::Display for Exclusion {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}: on {}, {}", self.tiled, self.target, self.why)
    }
}

impl SearchSpace {
    /// Leaves out the other pipelines. An empty list leaves out none, here and in the next two.
    pub fn only_pipelines(mut self, wanted: &[PipelineKind]) -> Self {
        self.pipelines.retain(|it| wanted.is_empty() || wanted.contains(it));
        self
    }

    /// Leaves out the other epilogues.
    pub fn only_epilogues(mut self, wanted: &[EpilogueKind]) -> Self {
        self.epilogues.retain(|it| wanted.is_empty() || wanted.contains(it));
        self
    }

    /// Leaves out the other schedulers.
    pub fn only_schedulers(mut self, wanted: &[SchedulerKind]) -> Self {
        self.schedulers.retain(|it| wanted.is_empty() || wanted.contains(it));
        self
    }

    /// Its `k_block_per_cu`, which no name shows.
    pub fn blocks_per_cu(&self) -> usize {
        self.blocks_per_cu
    }

    pub(super) fn combinations(&self) -> u128 {
        let words = [self.pipelines.len(), self.epilogues.len(), self.schedulers.len()];
        let sizes = self.sizes.iter().flatten().map(Vec::len);
        let lengths = sizes.chain(words).chain(self.flags.iter().map(Vec::len));
        lengths.fold(1, |product, length| product.saturating_mul(length as u128))
    }

    /// Each combination of the nine sizes, with the traits that ask least of a target.
    fn shapes(&self, signature: Signature) -> impl Iterator<Item = Tiled> {
        let [tiles, grids, warps] = self
            .sizes
            .each_ref()
            .map(|[m, n, k]| iproduct!(m, n, k).map(|(m, n, k)| Shape::new(*m, *n, *k)));
        // With an empty list of traits, the sizes are not held to the limit on combinations.
        let tiles = tiles.take(if self.combinations() == 0 { 0 } else { usize::MAX });
        iproduct!(tiles, grids, warps).map(move |(tile, waves, warp_tile)| Tiled {
            layouts: signature.layouts,
            blocks_per_cu: self.blocks_per_cu,
            ..Tiled::new(signature.input, tile, waves, warp_tile)
        })
    }

    fn with_traits(&self, shape: Tiled) -> impl Iterator<Item = Tiled> {
        let [m, n, k, persistent] = &self.flags;
        let flags = iproduct!(m, n, k, persistent);
        iproduct!(&self.pipelines, &self.epilogues, &self.schedulers, flags).map(
            move |(&pipeline, &epilogue, &scheduler, (&m, &n, &k, &persistent))| Tiled {
                pipeline,
                epilogue,
                scheduler,
                pad: [m, n, k],
                persistent,
                ..shape
            },
        )
    }

    /// The kernels that fit any of `targets`, each for the first that it fits, in Tile Engine's order.
    pub fn kernels(&self, signature: Signature, targets: &[Target]) -> Vec<Instance> {
        let home =
            |tiled: &Tiled| targets.iter().copied().find(|target| tiled.fits(*target).is_ok());
        let instance = |tiled: Tiled| {
            let target = home(&tiled)?;
            let own = if target == targets[0] { signature } else { signature.native_to(target) };
            Instance::tiled(own, tiled, target).ok()
        };
        let shapes = self.shapes(signature).filter(|shape| home(shape).is_some());
        shapes.flat_map(|shape| self.with_traits(shape)).filter_map(instance).collect()
    }

    /// The other combinations, each with the reason for each target.
    pub fn exclusions(
        &self,
        signature: Signature,
        targets: &[Target],
    ) -> impl Iterator<Item = Exclusion> {
        let all = self.shapes(signature).flat_map(|shape| self.with_traits(shape));
        let out = all.filter(|tiled| targets.iter().all(|target| tiled.fits(*target).is_err()));
        out.flat_map(move |tiled| {
            targets.iter().filter_map(move |&target| {
                Some(Exclusion { tiled, target, why: tiled.fits(target).err()? })
            })
        })
    }
}

/// Writes Tile Engine's `gemm_kernel_list.txt` and `gemm_kernel_count.txt` into `folder`.
pub fn write_list_files(kernels: &[Instance], folder: &Path) -> Result<()> {
    let line = |kernel: &Instance| match kernel.config {
        Config::Tiled(it) => Ok(format!("{it}|{}|{}\n", it.tile_name(), it.trait_name())),
        _ => {
            Err(Error::invalid(kernel, "Tile Engine's lists hold only kernels of the tiled family"))
        }
    };
    let list = kernels.iter().map(line).collect::<Result<String>>()?;
    write_file(&folder.join("gemm_kernel_list.txt"), list.as_bytes())?;
    write_file(&folder.join("gemm_kernel_count.txt"), kernels.len().to_string().as_bytes())
}
