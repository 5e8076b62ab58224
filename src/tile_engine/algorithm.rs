//! How a kernel is to work, as far as its author cares; and filling in the rest.

use std::fmt;

use super::instance::misfit;
use super::{Instance, Signature};
use crate::catalogue::Shape;
use crate::error::{Error, Result};
use crate::ops::gemm::families::tiled::{
    EpilogueKind, Misfit, PipelineKind, SchedulerKind, Tiled, warp_tiles, wave_grids,
};
use crate::target::Target;

/// A wildcard for an axis of [`Algorithm::wave`] or [`Algorithm::warp`].
pub const ANY: usize = usize::MAX;

const USUAL_TILE: Shape = Shape::new(128, 128, 64);

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
enum Word<T> {
    #[default]
    Omitted,
    Any,
    Given(T),
}

/// The options of a tiled kernel. What is omitted is filled in, and a wildcard stands for every
/// choice that fits.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Algorithm {
    tile: Option<Shape>,
    wave: Option<Shape>,
    warp: Option<Shape>,
    pipeline: Word<PipelineKind>,
    scheduler: Word<SchedulerKind>,
    epilogue: Word<EpilogueKind>,
    pad: Option<[bool; 3]>,
    persistent: bool,
    split_k: Option<usize>,
}

/// What was done to a declaration.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Change {
    /// Omitted options, with the values that they got.
    Filled(String),
    /// An invalid option, its replacement, and the reason.
    Corrected(String),
}

impl fmt::Display for Change {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Filled(what) => write!(f, "[AUTOFILL] {what}"),
            Self::Corrected(what) => write!(f, "[AUTOCORRECT] {what}"),
        }
    }
}

impl<T: Copy> Word<T> {
    fn choices(self, usual: T, all: &[T]) -> Vec<T> {
        match self {
            Self::Omitted => vec![usual],
            Self::Any => all.to_vec(),
            Self::Given(value) => vec![value],
        }
    }
}

fn is_wild(shape: Option<Shape>) -> bool {
    shape.is_some_and(|Shape { m, n, k }| [m, n, k].contains(&ANY))
}

/// Those of `valid` that `asked` stands for. If it is omitted or invalid, any may take its place.
fn shapes(asked: Option<Shape>, valid: &[Shape]) -> Vec<Shape> {
    let Some(pattern) = asked else { return valid.to_vec() };
    let is_match = |it: &Shape| {
        [(pattern.m, it.m), (pattern.n, it.n), (pattern.k, it.k)]
            .iter()
            .all(|&(asked, size)| asked == ANY || asked == size)
    };
    let matches: Vec<Shape> = valid.iter().copied().filter(is_match).collect();
    if matches.is_empty() && !is_wild(asked) { valid.to_vec() } else { matches }
}

impl Algorithm {
    /// With everything omitted.
    pub fn new() -> Self {
        Self::default()
    }

    /// A block's tile of D, and the depth of a step. By default 128 x 128 x 64.
    pub const fn tile(self, m: usize, n: usize, k: usize) -> Self {
        Self { tile: Some(Shape::new(m, n, k)), ..self }
    }

    /// The block's waves along each axis, or [`ANY`].
    pub const fn wave(self, m: usize, n: usize, k: usize) -> Self {
        Self { wave: Some(Shape::new(m, n, k)), ..self }
    }

    /// What a wave multiplies at a time, or [`ANY`].
    pub const fn warp(self, m: usize, n: usize, k: usize) -> Self {
        Self { warp: Some(Shape::new(m, n, k)), ..self }
    }

    /// By default `compv3`.
    pub const fn pipeline(self, pipeline: PipelineKind) -> Self {
        Self { pipeline: Word::Given(pipeline), ..self }
    }

    /// One kernel for each pipeline.
    pub const fn any_pipeline(self) -> Self {
        Self { pipeline: Word::Any, ..self }
    }

    /// By default `intrawave`.
    pub const fn scheduler(self, scheduler: SchedulerKind) -> Self {
        Self { scheduler: Word::Given(scheduler), ..self }
    }

    /// One kernel for each scheduler.
    pub const fn any_scheduler(self) -> Self {
        Self { scheduler: Word::Any, ..self }
    }

    /// By default `cshuffle`.
    pub const fn epilogue(self, epilogue: EpilogueKind) -> Self {
        Self { epilogue: Word::Given(epilogue), ..self }
    }

    /// One kernel for each epilogue.
    pub const fn any_epilogue(self) -> Self {
        Self { epilogue: Word::Any, ..self }
    }

    /// Whether M, N and K may end within a tile. By default none may.
    pub const fn pad(self, m: bool, n: bool, k: bool) -> Self {
        Self { pad: Some([m, n, k]), ..self }
    }

    /// Whether a grid that just fills the device takes all the tiles.
    pub const fn persistent(self, persistent: bool) -> Self {
        Self { persistent, ..self }
    }

    /// The parts that K is cut into.
    pub const fn split_k(self, splits: usize) -> Self {
        Self { split_k: Some(splits), ..self }
    }

    /// Every configuration that it could mean, the preferred first.
    fn readings(&self, signature: Signature, target: Target) -> Vec<Tiled> {
        let tile = self.tile.unwrap_or(USUAL_TILE);
        let usual = Tiled {
            layouts: signature.layouts,
            pad: self.pad.unwrap_or_default(),
            persistent: self.persistent,
            splits: self.split_k.unwrap_or(1),
            ..Tiled::new(signature.input, tile, tile, tile)
        };
        let pipelines = self.pipeline.choices(usual.pipeline, PipelineKind::ALL);
        let can_interleave = pipelines.contains(&PipelineKind::Mem);
        let scheduler = match self.scheduler {
            Word::Given(_) if !can_interleave => Word::Omitted,
            asked => asked,
        };
        let schedulers = scheduler.choices(usual.scheduler, SchedulerKind::ALL);
        let epilogues = self.epilogue.choices(usual.epilogue, EpilogueKind::ALL);
        let grids = shapes(self.wave, wave_grids(target));
        let warps = shapes(self.warp, warp_tiles(target, signature.input));
        let product = itertools::iproduct!(grids, warps, pipelines, schedulers, epilogues);
        product
            .map(|(waves, warp_tile, pipeline, scheduler, epilogue)| Tiled {
                waves,
                warp_tile,
                pipeline,
                scheduler,
                epilogue,
                ..usual
            })
            .collect()
    }

    /// The kernels that it stands for, and what had to be changed.
    pub(super) fn resolve(
        &self,
        signature: Signature,
        target: Target,
    ) -> Result<(Vec<Instance>, Vec<Change>)> {
        signature.problem(USUAL_TILE).lengths()?;
        let readings = self.readings(signature, target);
        let Some(first) = readings.iter().find(|it| it.fits(target).is_ok()) else {
            return Err(match readings.first().and_then(|it| Some((it, it.fits(target).err()?))) {
                Some((tiled, why)) => misfit(tiled, target, why),
                None if warp_tiles(target, signature.input).is_empty() => Error::unsupported(
                    target,
                    format!("cannot run it: {}", Misfit::Type(signature.input)),
                ),
                None => Error::unsupported(
                    target,
                    "has no wave or warp shape that the wildcard matches; use ANY on more axes",
                ),
            });
        };
        let is_meant = |it: &&Tiled| {
            (is_wild(self.wave) || it.waves == first.waves)
                && (is_wild(self.warp) || it.warp_tile == first.warp_tile)
        };
        let meant = readings.iter().filter(is_meant);
        let kernels = meant.filter_map(|it| Instance::tiled(signature, *it, target).ok()).collect();
        Ok((kernels, self.changes(first, target)))
    }

    fn changes(&self, to: &Tiled, target: Target) -> Vec<Change> {
        let options = [
            (self.tile.is_none(), format!("tile={}", to.tile)),
            (self.wave.is_none(), format!("wave={}", to.waves)),
            (self.warp.is_none(), format!("warp={}", to.warp_tile)),
            (self.pipeline == Word::Omitted, format!("pipeline={}", to.pipeline)),
            (self.scheduler == Word::Omitted, format!("scheduler={}", to.scheduler)),
            (self.epilogue == Word::Omitted, format!("epilogue={}", to.epilogue)),
            (self.pad.is_none(), "pad=none".to_owned()),
        ];
        let filled: Vec<String> = options.into_iter().filter(|it| it.0).map(|it| it.1).collect();
        let mut changes =
            Vec::from_iter((!filled.is_empty()).then(|| Change::Filled(filled.join(", "))));
        for (option, asked, now) in
            [("wave", self.wave, to.waves), ("warp", self.warp, to.warp_tile)]
        {
            if let Some(asked) = asked.filter(|it| !is_wild(Some(*it)) && *it != now) {
                changes.push(Change::Corrected(format!(
                    "{option} {asked} -> {now} (invalid for {target})"
                )));
            }
        }
        match self.scheduler {
            Word::Given(asked) if asked != to.scheduler => changes.push(Change::Corrected(
                format!("scheduler {asked} -> {} (invalid with {})", to.scheduler, to.pipeline),
            )),
            _ => {}
        }
        changes
    }
}
