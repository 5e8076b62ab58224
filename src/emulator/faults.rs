//! The faults of a launch: each distinct one, once.

use itertools::Itertools;

use super::Check;
use super::abi::Operation;
use super::cluster::Cluster;
use super::grid::unflatten;
use super::order::At;
use super::trace::{Line, Site};
use super::wave::lanes_in;
use crate::error::Error;

/// What a lane did wrong, and where. As an error, it ends the lane or its block.
pub(super) struct Fault {
    pub at: At,
    pub site: Site,
    pub message: String,
}

/// Faults are the same if one check found them at the same lines.
#[derive(Clone, PartialEq, Eq, Hash)]
pub(crate) struct Identity {
    check: Option<Check>,
    lines: [Line; 2],
}

pub(crate) struct Finding {
    pub identity: Identity,
    pub error: Error,
    pub(super) cluster: usize,
    pub(super) is_halt: bool,
}

/// The distinct ones, in the order of the grid.
pub(super) fn distinct(mut findings: Vec<Finding>) -> Vec<Finding> {
    findings.sort_by_key(|finding| finding.cluster);
    let is_misuse = |it: &Identity| it.check == Some(Check::FragmentArguments);
    let misused: Vec<Identity> =
        findings.iter().map(|it| it.identity.clone()).filter(is_misuse).collect();
    // What else goes wrong in a call with bad arguments only follows from them.
    let follows = |it: &Identity| !is_misuse(it) && misused.iter().any(|bad| bad.lines == it.lines);
    findings.retain(|it| it.is_halt || !follows(&it.identity));
    findings.into_iter().unique_by(|it| (it.identity.clone(), it.is_halt)).collect()
}

impl Cluster<'_> {
    /// Whether `check` is on, and has found nothing yet at these sites.
    pub(super) fn looks_for(&self, check: Check, sites: [Site; 2]) -> bool {
        self.function.options.has(check) && !self.reported.contains(&(Some(check), sites))
    }

    /// Notes a fault after which the lane may go on. A race has the `other` access's site too.
    pub(super) fn report(&mut self, check: Option<Check>, fault: Fault, other: Option<Site>) {
        let Fault { at, site, message } = fault;
        let sites = [site, other.unwrap_or(site)];
        if !self.reported.insert((check, sites)) && !self.has_halted {
            return;
        }
        let mut lines = sites.map(|site| self.sites.place(site).line.clone());
        let error = Error::Fault {
            kernel: self.function.name.clone(),
            block: self.block_index(self.index, at),
            thread: self.thread(at) as u32,
            lane: at.lane as u32,
            line: lines[0].to_string(),
            fault: message,
            others: Box::default(),
        };
        lines.sort();
        self.findings.push(Finding {
            identity: Identity { check, lines },
            error,
            cluster: self.index,
            is_halt: self.has_halted,
        });
    }

    /// As [`report`](Self::report), where the lane is stopped, if `check` is on.
    pub(super) fn complain(&mut self, check: Check, at: At, message: impl FnOnce(&Self) -> String) {
        let site = self.site(at);
        if self.looks_for(check, [site; 2]) {
            self.report(Some(check), Fault { at, site, message: message(self) }, None);
        }
    }

    /// The place in the grid of the block that holds the lane `at` of `cluster`.
    pub(super) fn block_index(&self, cluster: usize, at: At) -> [u32; 3] {
        let block = cluster * self.function.cluster_size + at.wave / self.waves_per_block;
        unflatten(block, self.grid.blocks)
    }

    /// `why` the launch ends, and where each wave stands. `running` was stopped in mid-stride.
    pub(super) fn halt(&mut self, why: &str, running: Option<(At, Site)>) -> Fault {
        self.shared.halt();
        self.has_halted = true;
        let mut standings = Vec::new();
        for wave in 0..self.waves.len() {
            let Some(lane) = lanes_in(self.waves[wave].live).next() else { continue };
            let is_ready = lanes_in(self.waves[wave].ready).next();
            let (at, site) = running.filter(|it| it.0.wave == wave).unwrap_or_else(|| {
                let at = At { wave, lane: is_ready.unwrap_or(lane) };
                (at, self.site(at))
            });
            let line = self.sites.place(site).line.clone();
            let state = match self.waves[wave].lanes[at.lane].request().map(|it| it.what) {
                _ if running.is_some_and(|it| it.0 == at) => format!("running at {line}"),
                None => "not yet started".to_owned(),
                Some(what) if what == Operation::GiveWay || is_ready.is_some() => {
                    format!("running at {line}")
                }
                Some(_) => format!("at {} at {line}", self.describe(at)),
            };
            standings.push((at, site, state));
        }
        let list = standings.chunk_by(|a, b| a.2 == b.2).map(|alike| match alike {
            [(only, _, state)] => format!("wave {} is {state}", only.wave),
            _ => {
                format!("waves {} are {}", alike.iter().map(|it| it.0.wave).join(", "), alike[0].2)
            }
        });
        let message = format!("{why}: {}", list.format("; "));
        let busy = standings.iter().find(|it| it.2.starts_with("running")).or(standings.first());
        let (at, site) = running.or(busy.map(|it| (it.0, it.1))).unwrap_or_default();
        Fault { at, site, message }
    }
}
