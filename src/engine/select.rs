//! The one way in which a kernel is chosen: the one that was asked for, else the tuner's winner, else
//! the cheapest by its family's cost model.

use super::database::{self, Entry};
use super::{Candidate, Family, Operator};
use crate::error::{Error, Result};
use crate::runtime::Device;
use crate::target::Target;

/// The candidates that get a second look: so many of those whose rough time is within so many times the least.
pub(crate) const MOST_REFINED: usize = 200;
pub(crate) const NEAR: f64 = 1.3;
/// The share by which one must then beat the first. A smaller gain is mostly the timings' noise.
const DOUBT: f64 = 0.015;

/// All that tells one kernel from another.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Choice {
    pub name: String,
    pub blocks_per_cu: Option<usize>,
}

impl Choice {
    pub(crate) fn named(name: impl Into<String>) -> Self {
        Self { name: name.into(), blocks_per_cu: None }
    }

    pub(crate) fn of<O: Operator>(candidate: &dyn Family<O>) -> Self {
        Self { name: candidate.to_string(), blocks_per_cu: candidate.blocks_per_cu() }
    }
}

/// What a kernel is wanted for.
pub(crate) struct Request<'a, O: Operator> {
    pub problem: &'a O::Problem,
    pub device: &'a Device,
    pub workspace_limit: usize,
    /// Source text of the user's that the problem fuses.
    pub fused_text: Option<&'a str>,
    /// The kernel must serve more than this problem, which its tuned one need not.
    pub is_general: bool,
}

impl<O: Operator> Clone for Request<'_, O> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<O: Operator> Copy for Request<'_, O> {}

/// The kernel of that name, if a family has one. It need not be able to run the problem.
pub(crate) fn parse<O: Operator>(
    choice: &Choice,
    problem: &O::Problem,
    target: Option<Target>,
) -> Option<Result<Candidate<O>>> {
    O::FAMILIES.iter().find_map(|family| (family.parse)(choice, problem, target))
}

impl<'a, O: Operator> Request<'a, O> {
    /// With any workspace.
    pub(crate) fn new(problem: &'a O::Problem, device: &'a Device) -> Self {
        Self { problem, device, workspace_limit: usize::MAX, fused_text: None, is_general: false }
    }

    fn has_room_for(self, candidate: &dyn Family<O>) -> bool {
        self.workspace_limit == usize::MAX
            || candidate.workspace_bytes(self.problem) <= self.workspace_limit
    }

    /// Those of `candidates` that there is room for, the likely fastest first. All can run the problem.
    pub(crate) fn ranked(self, candidates: Vec<Candidate<O>>) -> Vec<Candidate<O>> {
        let roomy = candidates.into_iter().filter(|it| self.has_room_for(&**it));
        let mut ranked = Vec::from_iter(roomy.map(|it| (it.microseconds(self), it)));
        ranked.sort_by(|left, right| left.0.total_cmp(&right.0));
        let bound = ranked.first().map_or(0.0, |first| NEAR * first.0);
        let near = ranked.partition_point(|it| it.0 <= bound).min(MOST_REFINED);
        ranked[..near].iter_mut().for_each(|(time, it)| *time = it.refined(self, *time));
        ranked.iter_mut().take(1).for_each(|(time, _)| *time *= 1.0 - DOUBT);
        ranked[..near].sort_by(|left, right| left.0.total_cmp(&right.0));
        ranked.into_iter().map(|(_, candidate)| candidate).collect()
    }

    /// The families' candidates, the likely fastest first. There is at least one.
    pub(crate) fn untuned(self) -> Result<Vec<Candidate<O>>> {
        let (mut all, mut refusal) = (Vec::new(), None);
        for family in O::FAMILIES {
            match (family.candidates)(self) {
                Ok(candidates) => all.extend(candidates),
                Err(error @ Error::Refused { .. }) => refusal = Some(error),
                Err(error) => return Err(error),
            }
        }
        let none =
            || Error::refused("the problem", format!("no kernel takes it on {}", self.device));
        Some(self.ranked(all))
            .filter(|it| !it.is_empty())
            .ok_or_else(|| refusal.unwrap_or_else(none))
    }

    /// The same, after the tuner's winner if there is one.
    pub(crate) fn candidates(self) -> Result<Vec<Candidate<O>>> {
        let mut candidates = self.untuned()?;
        if let Some(winner) = self.tuned() {
            let choice = Choice::of(&*winner);
            candidates.retain(|it| Choice::of(&**it) != choice);
            candidates.insert(0, winner);
        }
        Ok(candidates)
    }

    pub(super) fn choose(self, asked: Option<&Choice>) -> Result<Candidate<O>> {
        match asked {
            Some(choice) => self.named(choice),
            None => self.tuned().map_or_else(|| Ok(self.untuned()?.swap_remove(0)), Ok),
        }
    }

    pub(crate) fn tuned(self) -> Option<Candidate<O>> {
        let entry = database::hint(self)?;
        self.stored(&entry).filter(|it| self.has_room_for(&**it))
    }

    /// The winner of a database's entry, if it still exists and can run the problem.
    pub(super) fn stored(self, entry: &Entry) -> Option<Candidate<O>> {
        let choice = Choice { name: entry.kernel.clone(), blocks_per_cu: entry.blocks_per_cu };
        match (Self { workspace_limit: usize::MAX, ..self }).named(&choice) {
            Err(Error::Refused { .. }) if self.is_general => None,
            outcome => outcome
                .inspect_err(|error| {
                    tracing::warn!(
                        "warning: passing over a tuned kernel; tune again to replace it: {error}"
                    )
                })
                .ok(),
        }
    }

    /// Any kernel of a family that can run the problem, whether it is a candidate or not.
    pub(crate) fn named(self, choice: &Choice) -> Result<Candidate<O>> {
        let Some(parsed) = parse(choice, self.problem, self.device.target()) else {
            let names = Vec::from_iter(self.untuned()?.iter().map(ToString::to_string));
            let kind = "kernel for this problem and device";
            return Err(Error::unknown(kind, &choice.name, names.iter().map(String::as_str)));
        };
        let candidate = parsed?;
        candidate.check(self)?;
        if self.has_room_for(&*candidate) {
            return Ok(candidate);
        }
        let bytes = candidate.workspace_bytes(self.problem);
        let rule =
            format!("it needs {bytes} bytes of workspace; raise the limit, or use another kernel");
        Err(Error::refused(format!("kernel `{candidate}`"), rule))
    }
}
