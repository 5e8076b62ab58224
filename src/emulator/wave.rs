//! What the lanes of a wave do together.

use std::rc::Rc;

use super::abi::{Operation, Request};
use super::cluster::Cluster;
use super::faults::Fault;
use super::lane::Lane;
use super::order::At;
use super::trace::Place;

/// Sets of lanes are masks.
pub(super) struct Wave {
    /// Its block's rank in the cluster.
    pub block: usize,
    pub lanes: Vec<Lane>,
    /// Those that have not left the kernel.
    pub live: u64,
    /// Those that may run on.
    pub ready: u64,
    /// Those whose part of a fragment looks unset, since the last meeting.
    pub unset: u64,
    /// Those that have made an atomic access.
    pub acquired: u64,
}

pub(super) fn lanes_in(mut mask: u64) -> impl Iterator<Item = usize> {
    std::iter::from_fn(move || {
        let lane = (mask != 0).then(|| mask.trailing_zeros() as usize)?;
        mask &= mask - 1;
        Some(lane)
    })
}

pub(super) fn first_lanes(count: usize) -> u64 {
    u64::MAX >> (64 - count)
}

impl Wave {
    pub(super) fn new(block: usize, lanes: Vec<Lane>) -> Self {
        let all = first_lanes(lanes.len());
        Self { block, lanes, live: all, ready: all, unset: 0, acquired: 0 }
    }

    fn waiting_for(&self, wanted: impl Fn(&Request) -> bool) -> u64 {
        let is_there = |lane: &usize| self.lanes[*lane].request().is_some_and(&wanted);
        lanes_in(self.live & !self.ready).filter(is_there).map(|lane| 1 << lane).sum()
    }

    pub(super) fn at(&self, what: Operation) -> u64 {
        self.waiting_for(|request| request.what == what)
    }

    /// The lanes whose request can be served with `request`.
    fn alike(&self, request: &Request) -> u64 {
        let any_index = request.what == Operation::Shuffle;
        self.waiting_for(|other| {
            other.what == request.what
                && other.mask == request.mask
                && (any_index || other.index == request.index)
        })
    }

    /// A lane that takes no part offers zero.
    fn shuffle(&mut self, lanes: u64) {
        let mut offers = [0; 64];
        for lane in lanes_in(lanes) {
            offers[lane] = self.lanes[lane].request().map_or(0, |request| request.value);
        }
        for lane in lanes_in(lanes) {
            let source = self.lanes[lane].request().map_or(0, |request| request.index as usize);
            self.lanes[lane].answer(offers[source]);
        }
    }

    fn ballot(&mut self, lanes: u64) {
        let votes = lanes & self.waiting_for(|request| request.value != 0);
        lanes_in(lanes).for_each(|lane| self.lanes[lane].answer(votes));
    }
}

impl Operation {
    fn is_of_a_wave(self) -> bool {
        (self as u32) < Self::BlockBarrier as u32
    }

    fn is_an_exchange(self) -> bool {
        matches!(self, Self::WaveBarrier | Self::Shuffle | Self::Ballot)
    }
}

impl Cluster<'_> {
    /// Carries out one request that lanes of `wave`, all stopped, wait at. Gives whether there was one.
    pub(super) fn meet(&mut self, wave: usize) -> Result<bool, Fault> {
        let Some((request, lanes)) = self.next_meeting(wave) else { return Ok(false) };
        match request.what {
            Operation::WaveBarrier if request.index == 1 => self.compare_arguments(wave, lanes),
            Operation::WaveBarrier => {}
            Operation::Shuffle => self.waves[wave].shuffle(lanes),
            Operation::Ballot => self.waves[wave].ballot(lanes),
            Operation::Multiply => self.multiply(wave, request.index as usize, request.value)?,
            Operation::DealMatrices => self.deal_matrices(wave, request.index == 1),
            Operation::AllocateColumns
            | Operation::RelinquishColumns
            | Operation::FreeColumns
            | Operation::TensorLoad => self.serve_tensor_memory(At { wave, lane: 0 }, &request)?,
            _ => self.serve_warp_group(wave, &request)?,
        }
        if self.function.is_checked {
            let is_all = lanes == first_lanes(self.waves[wave].lanes.len());
            self.order.meet(wave, Some(lanes).filter(|_| !is_all));
        }
        (self.waves[wave].ready, self.waves[wave].unset) = (lanes, 0);
        Ok(true)
    }

    /// Those of `lanes` that are at the same place in the source as `at`.
    pub(super) fn beside(&mut self, at: At, lanes: u64) -> u64 {
        let site = self.site(at);
        let is_there = |&lane: &usize| {
            let other = self.site(At { lane, ..at });
            self.sites.are_one_place(site, other)
        };
        lanes_in(lanes).filter(is_there).map(|lane| 1 << lane).sum()
    }

    /// Lanes that have parted are served as a GPU would most likely serve them: the earliest in the
    /// source first, so that they may catch up with the others.
    fn next_meeting(&mut self, wave: usize) -> Option<(Request, u64)> {
        let (whole, live) = (first_lanes(self.wave_size), self.waves[wave].live);
        let mut earliest: Option<(Rc<Place>, Request, u64)> = None;
        let mut rest = live;
        while let Some(lane) = lanes_in(rest).next() {
            let at = At { wave, lane };
            let request = self.request(at);
            let mut lanes = self.waves[wave].alike(&request);
            let has_mask = request.what.is_an_exchange() && request.mask != 0;
            let place_matters = match request.what {
                Operation::Shuffle | Operation::Ballot => !has_mask,
                Operation::Multiply => self.function.is_checked,
                _ => false,
            };
            if place_matters {
                lanes = self.beside(at, lanes);
            }
            rest &= !(lanes | 1 << lane);
            if lanes == whole && request.what.is_of_a_wave() {
                return Some((request, lanes));
            }
            if !request.what.is_an_exchange() || (has_mask && request.mask & live & !lanes != 0) {
                continue;
            }
            let site = self.site(at);
            let place = self.sites.place(site);
            // The library's calls need every lane.
            let may_go = !(place.in_library && self.function.is_checked);
            if may_go && earliest.as_ref().is_none_or(|(other, ..)| place.path < other.path) {
                earliest = Some((place, request, lanes));
            }
        }
        earliest.map(|(_, request, lanes)| (request, lanes))
    }
}
