//! Finding races, in shared and in global memory.
//!
//! Blocks are ordered only by atomics, and generously: after any atomic or volatile access, a block
//! may see all that another did before any of its own.

use std::ops::Range;
use std::slice;
use std::sync::MutexGuard;

use super::Check;
use super::abi::Operation;
use super::cluster::Cluster;
use super::faults::Fault;
use super::global_shadow::{Cell, Event, GlobalShadow, Page, Relation};
use super::order::{At, Stamp};
use super::shadow::Hazard;
use super::trace::Site;

/// Two accesses that nothing orders.
#[derive(Clone, Copy)]
struct Race {
    check: Check,
    at: At,
    /// Its own, and the other's.
    sites: [Site; 2],
    /// An offset in shared memory, or a global address.
    place: usize,
    writes: bool,
    /// Its cluster and lane; `None` for an asynchronous operation.
    other: Option<(usize, At)>,
    other_wrote: bool,
}

/// What one host thread keeps for finding races.
#[derive(Default)]
pub(super) struct Races<'a> {
    /// For each site, its latest event in this cluster, and that event's number.
    events: Vec<Option<(Event, u32)>>,
    /// For each site, its number in the global shadow.
    traces: Vec<Option<u32>>,
    /// Some lane of the cluster has made an atomic access.
    has_acquired: bool,
    /// A store is reported before it is made. Its pages stay locked until it has been.
    locked: Vec<MutexGuard<'a, Page>>,
    /// A store that races with another unless it leaves the bytes at this address as they are.
    suspect: Option<(Race, usize, Vec<u8>)>,
}

impl Races<'_> {
    pub(super) fn start_cluster(&mut self) {
        self.events.clear();
        self.has_acquired = false;
    }

    #[inline(always)]
    pub(super) fn awaits_store(&self) -> bool {
        !self.locked.is_empty() || self.suspect.is_some()
    }
}

fn entry<T: Clone>(list: &mut Vec<Option<T>>, site: Site) -> &mut Option<T> {
    let index = usize::from(site.0);
    if list.len() <= index {
        list.resize(index + 1, None);
    }
    &mut list[index]
}

impl<'a> Cluster<'a> {
    /// Records an access to the shared memory of `block`, which `at` makes or starts.
    pub(super) fn watch(
        &mut self,
        at: At,
        block: usize,
        bytes: Range<usize>,
        writes: bool,
        stamp: Stamp,
    ) {
        let Some(shadow) = self.shadows.get_mut(block) else { return };
        let hazard = shadow.access(bytes.clone(), writes, stamp, at, &self.order);
        let address = self.memory.shared_address(bytes.start, bytes.len());
        let address = address.map(|start| start..start + bytes.len());
        // A profile must see every access.
        if let Some(address) = address.clone().filter(|_| self.costs.is_none()) {
            let is_own_read = !writes && stamp.lane().is_some();
            let scope = is_own_read.then(|| shadow.quiet_for(bytes, at.wave, &self.order));
            self.quiet.mark(address, scope.flatten());
        }
        if let Some(hazard) = hazard {
            self.judge(at, hazard, writes, stamp, address);
        }
    }

    #[cold]
    fn judge(
        &mut self,
        at: At,
        (place, hazard): (usize, Hazard),
        writes: bool,
        stamp: Stamp,
        address: Option<Range<usize>>,
    ) {
        let (other, other_wrote) = match hazard {
            Hazard::Unwritten if self.has_holes => return,
            Hazard::Unwritten => {
                return self.complain(Check::UnwrittenShared, at, |cluster| format!(
                    "it reads uninitialised shared memory: nothing has written {}. Write it first; if another thread does, a barrier is missing",
                    cluster.memory.describe_offset(place)
                ));
            }
            Hazard::AfterWrite(other) => (other, true),
            Hazard::AfterRead(other) | Hazard::RepeatAfterRead(other) => (other, false),
        };
        let (check, sites) = (Check::SharedRaces, [stamp.site, other.site]);
        let race = Race {
            check,
            at,
            sites,
            place,
            writes,
            other: other.lane().map(|it| (self.index, it)),
            other_wrote,
        };
        let are_stores =
            stamp.lane().is_some() && !stamp.is_atomic() && writes && race.other.is_some();
        let may_repeat = are_stores && !matches!(hazard, Hazard::AfterRead(_));
        self.found(race, address.filter(|_| may_repeat));
    }

    fn event(&mut self, shadow: &GlobalShadow, at: At, site: Site, is_atomic: bool) -> Option<u32> {
        let add = || shadow.add_trace(self.sites.trace(site));
        let event = Event {
            cluster: self.index as u32,
            time: self.order.stamp(at, site).time,
            trace: *entry(&mut self.races.traces, site).get_or_insert_with(add),
            wave: at.wave as u16,
            is_atomic: is_atomic.into(),
        };
        match entry(&mut self.races.events, site) {
            Some((latest, number)) if *latest == event => Some(*number),
            latest => Some(latest.insert((event, shadow.add(event)?)).1),
        }
    }

    /// The lane has made an atomic or a volatile access, or passed the grid's barrier.
    pub(super) fn synchronise(&mut self, at: At, releases: bool) {
        self.races.has_acquired = true;
        self.waves[at.wave].acquired |= 1 << at.lane;
        if let Some(shadow) = self.shared.shadow.as_ref().filter(|_| releases) {
            shadow.release(self.index as u32);
            self.races.events.clear();
        }
    }

    /// Records an access to the bytes at `address`, in the launch's `region`th region.
    pub(super) fn watch_global(
        &mut self,
        at: At,
        site: Site,
        region: usize,
        address: Range<usize>,
        what: Operation,
    ) {
        let shadow: Option<&'a GlobalShadow> = self.shared.shadow.as_ref();
        let memory = self.shared.regions[region];
        let Some(shadow) = shadow.filter(|_| memory.writable && what != Operation::AtomicRead)
        else {
            return;
        };
        let Some(event) = self.event(shadow, at, site, what == Operation::Atomic) else { return };
        let (own, has_acquired, acquired) =
            (Cell::new(event, at.lane), self.races.has_acquired, self.waves[at.wave].acquired);
        let (order, cluster) = (&self.order, self.index as u32);
        let relation = |cell: Cell| {
            let event = shadow.event(cell);
            let (other, is_foreign) = (cell.at(&event), event.cluster != cluster);
            let may_see = match is_foreign {
                true => has_acquired,
                false if other.wave == at.wave => acquired >> at.lane & 1 == 1,
                false => acquired != 0,
            };
            if may_see && shadow.is_released(cell, &event) {
                Relation::Before
            } else if is_foreign {
                Relation::Foreign
            } else if order.follows(at, Stamp::of_lane(other, event.time, site)) {
                Relation::Before
            } else {
                Relation::Beside
            }
        };
        let (mut rival, mut rest) = (None, address.clone());
        while !rest.is_empty() {
            let mut span = shadow.next_span(region, &mut rest);
            // There are only so many bytes, so a block that keeps writing new ones does end.
            if what != Operation::Read && span.is_unwritten() {
                self.steps = 0;
            }
            rival = rival.or(match what {
                Operation::Read => span.read(own, relation),
                Operation::Write => span.write(own, has_acquired, relation),
                _ => {
                    // Before the page is unlocked, and another block sees this.
                    shadow.release(cluster);
                    span.update(own, |it| {
                        shadow.event(it).is_atomic == 0 && relation(it) != Relation::Before
                    })
                }
            });
            if what == Operation::Write {
                self.races.locked.push(span.page);
            }
        }
        let Some(rival) = rival else { return };
        let event = shadow.event(rival.cell);
        let race = Race {
            check: Check::GlobalRaces,
            at,
            sites: [site, self.sites.number(shadow.trace(&event))],
            place: address.start,
            writes: what != Operation::Read,
            other: Some((event.cluster as usize, rival.cell.at(&event))),
            other_wrote: rival.wrote,
        };
        self.found(race, Some(address).filter(|_| what == Operation::Write && rival.wrote));
    }

    /// It is no race if the lane's store leaves the bytes at `unless_kept` as they are.
    fn found(&mut self, race: Race, unless_kept: Option<Range<usize>>) {
        match unless_kept {
            _ if !self.looks_for(race.check, race.sites) => {}
            Some(bytes) => {
                // SAFETY: they are in a shared array of this thread's, or in pages that it has locked.
                let before =
                    unsafe { slice::from_raw_parts(bytes.start as *const u8, bytes.len()) };
                self.races.suspect = Some((race, bytes.start, before.to_vec()));
            }
            None => self.report_race(race),
        }
    }

    /// The lane that reported a store has run on.
    pub(super) fn store_is_made(&mut self) {
        if let Some((race, address, before)) = self.races.suspect.take()
            // SAFETY: as in `found`.
            && before != unsafe { slice::from_raw_parts(address as *const u8, before.len()) }
        {
            self.report_race(race);
        }
        self.races.locked.clear();
    }

    fn report_race(&mut self, race: Race) {
        let Race { check, at, sites: [site, other_site], place, .. } = race;
        let (space, byte) = match check {
            Check::SharedRaces => ("shared", self.memory.describe_offset(place)),
            _ => ("global", self.memory.describe(place)),
        };
        let (verb, past) = (
            if race.writes { "writes" } else { "reads" },
            if race.other_wrote { "wrote" } else { "read" },
        );
        let line = &self.sites.place(other_site).line;
        let (who, cure) = match race.other {
            Some((cluster, other)) if cluster != self.index => (
                format!(
                    "thread {} of block {:?} {past} it at {line}",
                    self.thread(other),
                    self.block_index(cluster, other)
                ),
                "Blocks run in any order: give each its own elements, or use an atomic",
            ),
            Some((_, other)) if other.wave == at.wave => (
                format!("lane {} of the same wave {past} it at {line}", other.lane),
                "Lanes need not run in lockstep: call synchronize_wave() between the two",
            ),
            Some((_, other)) => (
                format!(
                    "thread {} (wave {}) {past} it at {line}",
                    self.thread(other),
                    self.thread(other) / self.wave_size
                ),
                "A barrier is missing between the two",
            ),
            None => (
                format!("the asynchronous operation that was started at {line} may still use it"),
                "A wait for that is missing",
            ),
        };
        let message = format!("a race in {space} memory: it {verb} {byte}, and {who}. {cure}");
        self.report(Some(check), Fault { at, site, message }, Some(other_site));
    }
}
