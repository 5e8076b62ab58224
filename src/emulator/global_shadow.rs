//! Who last wrote and read each byte of a launch's buffers. All the host's threads share it.
//!
//! A cell is 32 bits: a lane, and the number of an event that all of a wave's accesses at one place
//! and time share. A page has a cell for each 1 to 16 bytes, as its narrowest access demands.

use std::ops::Range;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicU8, AtomicU32, AtomicU64};
use std::sync::{Arc, Mutex, MutexGuard, OnceLock, PoisonError};

use memmap2::{MmapMut, MmapOptions};

use super::abi::{PAGE_BYTES, Region};
use super::open_pages::OpenPages;
use super::order::At;
use super::shadow::split;
use super::trace::Trace;
use crate::error::{Error, Result};

const LINE_BYTES: usize = 64;
const MOST_EVENTS: u32 = 1 << 25;
/// Clusters that are this far apart share a record of what they have released.
const RELEASE_SLOTS: usize = 1 << 20;

/// A wave's accesses at one site, between two of its meetings.
#[derive(Clone, Copy, Default, PartialEq, Eq, bytemuck::Pod, bytemuck::Zeroable)]
#[repr(C)]
pub(super) struct Event {
    pub cluster: u32,
    pub time: u32,
    pub trace: u32,
    pub wave: u16,
    pub is_atomic: u16,
}

/// One lane's part in an event. Zero is none.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub(super) struct Cell(u32);

impl Cell {
    /// On a read: another cluster has read it too. On a write: reading it is no race, since it was
    /// atomic or repeated another.
    const SHARED: u32 = 1 << 6;

    pub(super) fn new(event: u32, lane: usize) -> Self {
        Self(event << 7 | lane as u32)
    }

    pub(super) fn event(self) -> u32 {
        self.0 >> 7
    }

    pub(super) fn at(self, event: &Event) -> At {
        At { wave: event.wave.into(), lane: self.0 as usize & 63 }
    }

    fn is_shared(self) -> bool {
        self.0 & Self::SHARED != 0
    }

    fn shared(self) -> Self {
        Self(self.0 | Self::SHARED)
    }
}

#[derive(Default)]
struct Cells {
    log_bytes: u32,
    cells: Vec<Cell>,
}

impl Cells {
    /// Those that `bytes` overlap, without repeats.
    fn over(&self, bytes: &Range<usize>) -> impl Iterator<Item = Cell> {
        let all = self.cells.get(bytes.start >> self.log_bytes..=(bytes.end - 1) >> self.log_bytes);
        all.unwrap_or_default().chunk_by(|a, b| a == b).map(|alike| alike[0]).filter(|it| it.0 != 0)
    }

    /// Those of exactly `bytes`.
    #[inline]
    fn of(&mut self, bytes: &Range<usize>) -> &mut [Cell] {
        let log_bytes = (bytes.start | bytes.end | 16).trailing_zeros();
        if self.cells.is_empty() || log_bytes < self.log_bytes {
            self.refine(log_bytes);
        }
        &mut self.cells[bytes.start >> self.log_bytes..bytes.end >> self.log_bytes]
    }

    #[cold]
    fn refine(&mut self, log_bytes: u32) {
        let cells = match self.cells.is_empty() {
            true => vec![Cell::default(); PAGE_BYTES >> log_bytes],
            false => split(&self.cells, self.log_bytes - log_bytes),
        };
        *self = Self { log_bytes, cells };
    }
}

pub(super) struct Page {
    writes: Cells,
    /// Of reads that nothing orders, the first is kept: a wave runs until it must wait, so a later
    /// writer is not the one that made it.
    reads: Cells,
    /// For each line, a read that made one of its cells shared.
    witnesses: [Cell; PAGE_BYTES / LINE_BYTES],
    settled_bytes: u32,
}

/// How an earlier access stands to the present one.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Relation {
    Before,
    Beside,
    /// Beside it, in another cluster.
    Foreign,
}

/// An earlier access that the present one races with.
#[derive(Clone, Copy)]
pub(super) struct Rival {
    pub cell: Cell,
    pub wrote: bool,
}

/// Some bytes of one page, which is locked.
pub(super) struct Span<'a> {
    pub page: MutexGuard<'a, Page>,
    bytes: Range<usize>,
    settled: &'a [AtomicU8],
    number: usize,
    open_pages: Option<&'a OpenPages>,
}

impl Span<'_> {
    fn settle(&mut self, is_settled: bool) {
        let was_open = self.page.settled_bytes == PAGE_BYTES as u32;
        for index in self.bytes.start / 8..self.bytes.end.div_ceil(8) {
            let below = |end: usize| (1u16 << end.saturating_sub(8 * index).min(8)) - 1;
            let mask = (below(self.bytes.end) - below(self.bytes.start)) as u8;
            let old = self.settled[index].load(Relaxed);
            let new = if is_settled { old | mask } else { old & !mask };
            // Writing a zero over a zero would make the memory real.
            if new != old {
                self.settled[index].store(new, Relaxed);
                self.page.settled_bytes =
                    self.page.settled_bytes + new.count_ones() - old.count_ones();
            }
        }
        match (self.open_pages, was_open, self.page.settled_bytes == PAGE_BYTES as u32) {
            (Some(pages), false, true) => pages.open(self.number),
            (Some(pages), true, false) => pages.close(self.number),
            _ => {}
        }
    }

    pub(super) fn read(&mut self, own: Cell, relation: impl Fn(Cell) -> Relation) -> Option<Rival> {
        let Page { writes, reads, witnesses, .. } = &mut *self.page;
        let is_rival = |it: &Cell| !it.is_shared() && relation(*it) != Relation::Before;
        let rival =
            if writes.cells.is_empty() { None } else { writes.over(&self.bytes).find(is_rival) };
        let mut are_shared = true;
        // Neighbours mostly have one history, and so one future.
        let (mut before, mut after) = (Cell::default(), own);
        for cell in reads.of(&self.bytes).iter_mut().filter(|it| !it.is_shared()) {
            if *cell != before {
                before = *cell;
                after = match if cell.0 == 0 { Relation::Before } else { relation(before) } {
                    Relation::Before => own,
                    Relation::Beside => before,
                    Relation::Foreign => {
                        let lines =
                            self.bytes.start / LINE_BYTES..self.bytes.end.div_ceil(LINE_BYTES);
                        witnesses[lines].fill(own);
                        before.shared()
                    }
                };
            }
            // Another thread may have the line of cache.
            if after != before {
                *cell = after;
            }
            are_shared &= after.is_shared();
        }
        if are_shared {
            self.settle(true);
        }
        rival.map(|cell| Rival { cell, wrote: true })
    }

    pub(super) fn is_unwritten(&self) -> bool {
        self.page.writes.over(&self.bytes).next().is_none()
    }

    /// A read by some other cluster races with it, unless its own `has_acquired`.
    pub(super) fn write(
        &mut self,
        own: Cell,
        has_acquired: bool,
        relation: impl Fn(Cell) -> Relation,
    ) -> Option<Rival> {
        let Page { writes, reads, witnesses, .. } = &mut *self.page;
        let writer = writes.over(&self.bytes).find(|it| relation(*it) != Relation::Before);
        let reader = reads.over(&self.bytes).find_map(|cell| match relation(cell) {
            Relation::Before if cell.is_shared() && !has_acquired => {
                witnesses[self.bytes.start / LINE_BYTES..].iter().copied().find(|it| it.0 != 0)
            }
            Relation::Before => None,
            _ => Some(cell),
        });
        writes.of(&self.bytes).fill(if writer.is_some() { own.shared() } else { own });
        if !reads.cells.is_empty() {
            reads.of(&self.bytes).fill(Cell::default());
            self.settle(false);
        }
        let rival = |cell: Option<Cell>, wrote| cell.map(|cell| Rival { cell, wrote });
        rival(writer, true).or(rival(reader, false))
    }

    /// An atomic races only with a plain write. Programs read a guess before a compare-and-swap.
    pub(super) fn update(&mut self, own: Cell, is_rival: impl Fn(Cell) -> bool) -> Option<Rival> {
        let rival = self.page.writes.over(&self.bytes).find(|it| is_rival(*it));
        self.page.writes.of(&self.bytes).fill(own.shared());
        rival.map(|cell| Rival { cell, wrote: true })
    }
}

type Pages = Box<[OnceLock<Box<Mutex<Page>>>]>;

struct Watched {
    /// The numbers of the pages that it touches.
    numbers: Range<usize>,
    /// Where its bits are in the map.
    settled: usize,
    pages: OnceLock<Pages>,
}

pub(super) struct GlobalShadow {
    /// One for each of the launch's regions.
    watched: Vec<Watched>,
    /// The events, the releases, then the settled bits. Only the pages in use are real.
    map: MmapMut,
    events: AtomicU32,
    traces: Mutex<Vec<Trace>>,
    /// Where a page is listed while all of it is settled.
    open_pages: Option<Arc<OpenPages>>,
}

const RELEASES_START: usize = MOST_EVENTS as usize * size_of::<Event>();

impl GlobalShadow {
    pub(super) fn new(regions: &[Region], open_pages: Option<Arc<OpenPages>>) -> Result<Self> {
        let mut end = RELEASES_START + RELEASE_SLOTS * size_of::<u32>();
        let mut watch = |region: &Region| {
            let settled = end;
            let numbers =
                region.start / PAGE_BYTES..(region.start + region.bytes).div_ceil(PAGE_BYTES);
            // A lane reads a whole word from any byte.
            end += numbers.len() * PAGE_BYTES / 8 + 8;
            Watched { numbers, settled, pages: OnceLock::new() }
        };
        let watched = regions.iter().map(&mut watch).collect();
        let map = MmapOptions::new().len(end).no_reserve_swap().map_anon();
        let map = map
            .map_err(|_| Error::OutOfMemory { bytes: end as u128, place: "the host".to_owned() })?;
        Ok(Self { watched, map, events: AtomicU32::new(1), traces: Mutex::default(), open_pages })
    }

    /// `count` atomic integers from the map's byte `start` on, which is aligned for them.
    fn atomics<T>(&self, start: usize, count: usize) -> &[T] {
        assert!(start + count * size_of::<T>() <= self.map.len());
        // SAFETY: they lie in the map, which is writable, is only ever used through atomics, and
        // starts as zeros.
        unsafe { std::slice::from_raw_parts(self.map.as_ptr().add(start).cast(), count) }
    }

    /// Where the bit of address zero would be, if the region began there.
    pub(super) fn settled_address(&self, region: usize) -> usize {
        let Watched { numbers, settled, .. } = &self.watched[region];
        (self.map.as_ptr() as usize + settled).wrapping_sub(numbers.start * PAGE_BYTES / 8)
    }

    /// Its number; `None` once there are too many.
    pub(super) fn add(&self, event: Event) -> Option<u32> {
        let number = self
            .events
            .fetch_update(Relaxed, Relaxed, |it| (it < MOST_EVENTS).then_some(it + 1))
            .ok()?;
        let words: [u64; 2] = bytemuck::cast(event);
        for (word, place) in words.into_iter().zip(self.words_of(number)) {
            place.store(word, Relaxed);
        }
        Some(number)
    }

    pub(super) fn is_full(&self) -> bool {
        self.events.load(Relaxed) == MOST_EVENTS
    }

    fn words_of(&self, event: u32) -> &[AtomicU64] {
        self.atomics(event as usize * size_of::<Event>(), 2)
    }

    /// The lock of the page that held `cell` has ordered this after its writing.
    pub(super) fn event(&self, cell: Cell) -> Event {
        let words = self.words_of(cell.event());
        bytemuck::cast([words[0].load(Relaxed), words[1].load(Relaxed)])
    }

    fn release_of(&self, cluster: u32) -> &AtomicU32 {
        &self.atomics(RELEASES_START, RELEASE_SLOTS)[cluster as usize % RELEASE_SLOTS]
    }

    /// Whoever acquires from now on may see all that `cluster` has done.
    pub(super) fn release(&self, cluster: u32) {
        self.release_of(cluster)
            .fetch_max(self.events.load(Relaxed), std::sync::atomic::Ordering::SeqCst);
    }

    pub(super) fn is_released(&self, cell: Cell, event: &Event) -> bool {
        cell.event() < self.release_of(event.cluster).load(Relaxed)
    }

    fn traces(&self) -> MutexGuard<'_, Vec<Trace>> {
        self.traces.lock().unwrap_or_else(PoisonError::into_inner)
    }

    pub(super) fn add_trace(&self, trace: Trace) -> u32 {
        let mut traces = self.traces();
        traces.push(trace);
        traces.len() as u32 - 1
    }

    pub(super) fn trace(&self, event: &Event) -> Trace {
        self.traces()[event.trace as usize]
    }

    /// Locks the page of the first of these addresses of a region, and takes from them those in that page.
    #[inline]
    pub(super) fn next_span(&self, region: usize, addresses: &mut Range<usize>) -> Span<'_> {
        let watched = &self.watched[region];
        let pages = watched
            .pages
            .get_or_init(|| watched.numbers.clone().map(|_| OnceLock::new()).collect());
        let blank = || Page {
            writes: Cells::default(),
            reads: Cells::default(),
            witnesses: [Cell::default(); _],
            settled_bytes: 0,
        };
        let (number, first) = (addresses.start / PAGE_BYTES, addresses.start % PAGE_BYTES);
        let (index, bytes) =
            (number - watched.numbers.start, first..PAGE_BYTES.min(first + addresses.len()));
        addresses.start += bytes.len();
        let page = pages[index].get_or_init(|| Box::new(Mutex::new(blank())));
        Span {
            page: page.lock().unwrap_or_else(PoisonError::into_inner),
            bytes,
            settled: self.atomics(watched.settled + index * PAGE_BYTES / 8, PAGE_BYTES / 8),
            number,
            open_pages: self.open_pages.as_deref(),
        }
    }
}
