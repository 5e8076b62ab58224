//! Accesses that are judged when their lane next stops, since stopping costs more than judging one.
//!
//! No other lane of the cluster runs in between, so the verdict is the same. A lane logs only aligned
//! reads that cannot trap, and stores to its shared arrays, from sites at which a lane has stopped before.

use std::ptr;

use super::abi::{Logged, Operation, Request};
use super::cluster::Cluster;
use super::faults::Fault;
use super::order::At;
use super::trace::Site;

impl Logged {
    /// Undoes a store, or makes it again.
    fn toggle(&self) {
        let (place, other) = (self.address.get() as *mut u8, self.other_value.as_ptr().cast());
        // SAFETY: a lane logs only a store that fits `other_value`, and lies in a shared array of
        // this thread's or in its red zone. No lane is running.
        unsafe {
            match self.bytes.get() as usize {
                4 => ptr::swap_nonoverlapping(place, other, 4),
                bytes => ptr::swap_nonoverlapping(place, other, bytes),
            }
        }
    }
}

impl Cluster<'_> {
    /// Lets lanes log the accesses of the site at which `at` has stopped with `request`.
    pub(super) fn name_site(&mut self, at: At, request: &Request) {
        let (key, site) = (request.details as usize, self.site(at));
        self.log.sites[key % self.log.sites.len()].set([key as u64, site.0.into()]);
    }

    /// Gives how many there were.
    pub(super) fn judge_log(&mut self, at: At) -> Result<u64, Fault> {
        let count = self.log.count.take() as usize;
        // A store is judged by what it changes, so each is undone and then made in its turn.
        if self.log.stores.take() != 0 {
            let stores = self.log.entries[..count].iter().filter(|it| it.writes.get());
            stores.rev().for_each(Logged::toggle);
        }
        for index in 0..count {
            let Logged { address, bytes, site, writes, .. } = &self.log.entries[index];
            let (address, bytes, writes) = (address.get(), bytes.get() as usize, writes.get());
            let what = if writes { Operation::Write } else { Operation::Read };
            self.waves[at.wave].lanes[at.lane].site = Some(Site(site.get()));
            self.aligned_access(at, what, address, bytes)?;
            if writes {
                self.log.entries[index].toggle();
                if self.races.awaits_store() {
                    self.store_is_made();
                }
            }
        }
        self.waves[at.wave].lanes[at.lane].site = None;
        Ok(count as u64)
    }
}
