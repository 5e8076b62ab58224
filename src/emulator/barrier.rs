//! The barriers of a block and of a cluster, and what to say when lanes wait for good.

use std::ops::Range;

use super::Check;
use super::abi::Operation;
use super::cluster::Cluster;
use super::faults::Fault;
use super::order::{At, Clock};
use super::wave::{first_lanes, lanes_in};

impl Cluster<'_> {
    fn live_lanes(&self, waves: Range<usize>) -> impl Iterator<Item = At> {
        waves.flat_map(|wave| lanes_in(self.waves[wave].live).map(move |lane| At { wave, lane }))
    }

    /// Lets `waves` through, if all their lanes are at the barrier `what`. Gives whether it did.
    pub(super) fn pass_barrier(&mut self, what: Operation, waves: Range<usize>) -> bool {
        let Some(first) = self.live_lanes(waves.clone()).next() else { return false };
        if self.waves[waves.clone()].iter().any(|wave| wave.at(what) != wave.live) {
            return false;
        }
        if self.function.is_checked {
            if let Some((at, absent)) = self.absent_from_barrier(first, waves.clone())
                && let site = self.site(at)
                && self.looks_for(Check::Barriers, [site; 2])
            {
                let fault = self.parted(at, absent);
                self.report(Some(Check::Barriers), fault, None);
            }
            let mut clock = Clock::default();
            waves.clone().for_each(|wave| self.order.release(wave, &mut clock));
            waves.clone().for_each(|wave| self.order.acquire(wave, &clock));
        }
        let votes = self.live_lanes(waves.clone()).map(|at| self.request(at).value).sum();
        for wave in &mut self.waves[waves] {
            wave.lanes.iter_mut().for_each(|lane| lane.answer(votes));
            wave.ready = wave.live;
        }
        true
    }

    /// A lane at a barrier, and one that should be with it. The hardware's own barrier lets whole
    /// waves meet from different places, which pipelines use; `__syncthreads` does not.
    fn absent_from_barrier(&mut self, first: At, waves: Range<usize>) -> Option<(At, At)> {
        let site = self.site(first);
        for wave in waves {
            let all = first_lanes(self.waves[wave].lanes.len());
            if let Some(lane) = lanes_in(all & !self.waves[wave].live).next() {
                return Some((first, At { wave, lane }));
            }
            let leader = At { wave, lane: 0 };
            if let Some(lane) = lanes_in(all & !self.beside(leader, all)).next() {
                return Some((leader, At { wave, lane }));
            }
            let own = self.site(leader);
            let both_strict = self.request(first).index == 1 && self.request(leader).index == 1;
            if both_strict
                && !self.sites.are_one_place(site, own)
                && [site, own].iter().all(|it| !self.sites.place(*it).in_library)
            {
                return Some((first, leader));
            }
        }
        None
    }

    /// Why no lane can move.
    pub(super) fn deadlock(&mut self) -> Fault {
        let everyone = 0..self.waves.len();
        // A wave's own operations come first: the rest may only be waiting for that wave.
        let urgency = |at: &At| match self.request(*at).what {
            Operation::BarrierWait => 1,
            Operation::BlockBarrier => 2,
            Operation::ClusterBarrier => 3,
            _ => 0,
        };
        let at = self.live_lanes(everyone).min_by_key(urgency).expect("some lane is waiting");
        let (request, wave) = (self.request(at), &self.waves[at.wave]);
        let absent = match request.what {
            Operation::BarrierWait => return self.endless_wait(at),
            Operation::BlockBarrier => {
                let first = wave.block * self.waves_per_block;
                self.live_lanes(first..first + self.waves_per_block)
                    .find(|other| self.request(*other).what != request.what)
            }
            _ if wave.lanes.len() < self.wave_size
                && wave.at(request.what) == first_lanes(wave.lanes.len()) =>
            {
                let threads = self.thread(At { lane: wave.lanes.len(), ..at });
                let (what, size) = (self.describe(at), self.wave_size);
                return self.fault(at, format!(
                    "{what} needs all {size} lanes of the wave, but a block of {threads} threads is not a whole number of waves; launch a multiple of {size}"
                ));
            }
            what => {
                let (all, there) = (first_lanes(wave.lanes.len()), wave.at(what));
                lanes_in(all & !self.beside(at, there)).next().map(|lane| At { lane, ..at })
            }
        };
        match absent {
            Some(absent) => self.parted(at, absent),
            None => {
                self.fault(at, "the lanes of its wave give different masks or instructions here")
            }
        }
    }

    fn parted(&mut self, at: At, absent: At) -> Fault {
        let state = if self.waves[absent.wave].live >> absent.lane & 1 == 0 {
            "has left the kernel".to_owned()
        } else {
            let site = self.site(absent);
            format!("is at {} at {}", self.describe(absent), self.sites.place(site).line)
        };
        let group = match self.request(at).what {
            Operation::BlockBarrier => "threads of the block",
            Operation::ClusterBarrier => "threads of the cluster",
            _ => "lanes of the wave",
        };
        let (what, thread) = (self.describe(at), self.thread(absent));
        self.fault(at, format!(
            "only some {group} reach {what}: thread {thread} {state}. Move it out of the branch, so that all do"
        ))
    }

    pub(super) fn describe(&self, at: At) -> String {
        let request = self.request(at);
        let words = match request.what {
            Operation::Multiply => {
                return format!(
                    "the matrix instruction {}",
                    self.matrix.name(request.index as usize)
                );
            }
            Operation::BlockBarrier => "a barrier",
            Operation::ClusterBarrier => "a cluster's barrier",
            Operation::BarrierWait => "a wait for a stage",
            Operation::WaveBarrier | Operation::DealMatrices => {
                "a fragment's load or store, or a wave's barrier"
            }
            Operation::Shuffle => "a shuffle",
            Operation::Ballot => "a vote",
            Operation::GridBarrier => "the grid's barrier",
            Operation::AllocateColumns
            | Operation::RelinquishColumns
            | Operation::FreeColumns
            | Operation::TensorLoad => "a call on tensor memory",
            _ => "a warp group's multiply",
        };
        words.to_owned()
    }
}
