//! One kernel: what it computes, how, and for which target.

use std::fmt;

use arrayvec::ArrayString;

use super::{EpilogueKind, PipelineKind, SchedulerKind, Signature};
use crate::catalogue::Shape;
use crate::engine::{self, Candidate, Choice, Request};
use crate::error::{Error, Result};
use crate::ops::gemm::Plan;
use crate::ops::gemm::families::kernels::Kernels;
use crate::ops::gemm::families::tiled::Tiled;
use crate::ops::gemm::problem::{Canonical, Problem};
use crate::runtime::Device;
use crate::target::Target;
use crate::toolchain::{self, Emit};

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Config {
    Tiled(Tiled),
    /// The name of one of another family.
    Other(ArrayString<96>),
}

/// A kernel that fits its target. It is compiled only when it is planned with, or asked for.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Instance {
    pub(super) signature: Signature,
    pub(super) target: Target,
    pub(super) config: Config,
}

/// The options of a kernel of the tiled family.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Tiling {
    /// A block's tile of D, and the depth of one step along K.
    pub tile: Shape,
    /// The block's waves along each axis: Tile Engine's `warp_m`, `warp_n` and `warp_k`.
    pub wave: Shape,
    /// What a wave multiplies at a time: Tile Engine's `warp_tile_m` and so on.
    pub warp: Shape,
    /// How loads overlap multiplies.
    pub pipeline: PipelineKind,
    /// What hides a wave's waits.
    pub scheduler: SchedulerKind,
    /// How results reach memory.
    pub epilogue: EpilogueKind,
    /// Whether M, N and K may end within a tile.
    pub pad: [bool; 3],
    /// Whether a grid that just fills the device takes all the tiles.
    pub persistent: bool,
    /// The parts that K is cut into.
    pub split_k: usize,
    /// The blocks that the compiler leaves room for on a compute unit.
    pub blocks_per_cu: usize,
}

pub(super) fn misfit(tiled: &Tiled, target: Target, why: impl fmt::Display) -> Error {
    Error::unsupported(target, format!("cannot run {tiled}: {why}"))
}

impl Instance {
    pub(super) fn tiled(signature: Signature, tiled: Tiled, target: Target) -> Result<Self> {
        let tiled = Tiled { input: signature.input, layouts: signature.layouts, ..tiled };
        tiled.fits(target).map_err(|why| misfit(&tiled, target, why))?;
        Ok(Self { signature, target, config: Config::Tiled(tiled) })
    }

    /// The kernel that has this Tile Engine name, or why `target` cannot run it.
    pub fn parse(name: &str, target: Target) -> Result<Self> {
        let tiled = Tiled::named(name, target)?;
        Self::tiled(Signature::new(tiled.input).layouts(tiled.layouts), tiled, target)
    }

    /// One of the engine's candidates. `None` if its name is longer than any that a family has.
    pub(super) fn chosen(signature: Signature, choice: &Choice, target: Target) -> Option<Self> {
        let blocks_per_cu = choice.blocks_per_cu.unwrap_or(1);
        match Tiled::named(&choice.name, target) {
            Ok(tiled) => Self::tiled(signature, Tiled { blocks_per_cu, ..tiled }, target).ok(),
            Err(_) => {
                Some(Self { signature, target, config: Config::Other(choice.name.parse().ok()?) })
            }
        }
    }

    /// The kernel as the engine has it, for a problem of its signature.
    fn for_engine(&self, problem: &Canonical) -> Result<Candidate<Plan>> {
        match self.config {
            Config::Tiled(tiled) => Ok(Box::new(Kernels(tiled))),
            Config::Other(name) => {
                engine::parse(&Choice::named(&*name), problem, Some(self.target))
                    .expect("a family parses the names that it gives")
            }
        }
    }

    fn changed(&self, target: Target, change: impl FnOnce(Tiled) -> Tiled) -> Result<Self> {
        let Config::Tiled(tiled) = self.config else {
            return Err(Error::invalid(self, "only a kernel of the tiled family can be changed"));
        };
        let is_moved = target != self.target;
        let signature = if is_moved { self.signature.native_to(target) } else { self.signature };
        Self::tiled(signature, change(tiled), target)
    }

    /// The tiled kernel of the same name for another target, or why it does not fit there.
    pub fn for_target(&self, target: Target) -> Result<Self> {
        self.changed(target, |tiled| tiled)
    }

    /// The same tiled kernel with K cut into `splits` parts.
    pub fn split_k(&self, splits: usize) -> Result<Self> {
        self.changed(self.target, |tiled| Tiled { splits, ..tiled })
    }

    /// The same tiled kernel with another `k_block_per_cu`.
    pub fn blocks_per_cu(&self, blocks_per_cu: usize) -> Result<Self> {
        self.changed(self.target, |tiled| Tiled { blocks_per_cu, ..tiled })
    }

    /// What [`Plan::with_kernel`](crate::Plan::with_kernel) calls it.
    pub fn name(&self) -> String {
        match self.config {
            Config::Tiled(tiled) => tiled.to_string(),
            Config::Other(name) => name.to_string(),
        }
    }

    /// What a [`Registry`](super::Registry) calls it: the type and layout, the rest of the name, and
    /// any fused operations.
    pub fn identifier(&self) -> String {
        let (name, signature) = (self.name(), &self.signature);
        match name.strip_prefix("gemm_") {
            Some(rest) => [rest, &signature.suffix()].concat(),
            None => format!(
                "{}_{}_{name}{}",
                signature.datatype(),
                signature.layout(),
                signature.suffix()
            ),
        }
    }

    /// What it computes.
    pub fn signature(&self) -> Signature {
        self.signature
    }

    /// What it is for.
    pub fn target(&self) -> Target {
        self.target
    }

    /// `None` unless it is of the tiled family.
    pub fn tiling(&self) -> Option<Tiling> {
        let Config::Tiled(it) = self.config else { return None };
        let Tiled { tile, pipeline, scheduler, epilogue, pad, persistent, blocks_per_cu, .. } = it;
        let (wave, warp, split_k) = (it.waves, it.warp_tile, it.splits);
        Some(Tiling {
            tile,
            wave,
            warp,
            pipeline,
            scheduler,
            epilogue,
            pad,
            persistent,
            split_k,
            blocks_per_cu,
        })
    }

    /// Compiles it for aligned operands. Its target need not be present.
    pub fn compile(&self, emit: Emit) -> Result<Vec<u8>> {
        let side = 4096;
        let problem = self.signature.problem(Shape::new(side, side, side)).canonical()?;
        let source = self.for_engine(&problem)?.source(&problem, self.target);
        toolchain::compile(&source.expect("only kernels are registered"), self.target, emit)
    }

    /// Whether it can run `problem` on `device`.
    pub fn supports(&self, device: &Device, problem: &Problem) -> bool {
        problem
            .canonical()
            .is_ok_and(|problem| self.candidate(Request::new(&problem, device)).is_ok())
    }

    /// The kernel as a candidate for `request`, or why it is none.
    pub(crate) fn candidate(&self, request: Request<'_, Plan>) -> Result<Candidate<Plan>, String> {
        let Request { problem, device, .. } = request;
        if device.target().is_none_or(|own| own.select(&[self.target]).is_err()) {
            return Err(format!("it is for {}, and the device is {device}", self.target));
        }
        if self.signature != Signature::of_canonical(problem) {
            return Err("the types, layouts or fused operations differ".to_owned());
        }
        match self.for_engine(problem).and_then(|it| it.check(request).map(|()| it)) {
            Err(Error::Refused { rule, .. }) => Err(rule),
            outcome => outcome.map_err(|error| error.to_string()),
        }
    }
}

/// Its identifier.
impl fmt::Display for Instance {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(&self.identifier())
    }
}
