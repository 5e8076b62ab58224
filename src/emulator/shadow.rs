//! Who last wrote and read each byte of a block's shared memory.

use std::ops::Range;

use super::order::{At, Order, Stamp};
use super::quiet::Scope;

#[derive(Clone, Copy, Default, PartialEq, Eq)]
struct Cell {
    write: Stamp,
    /// Two reads that no barrier separates are enough: no writer can be both of their waves.
    reads: [Stamp; 2],
}

/// Why an access may give another result on a GPU.
#[derive(Clone, Copy)]
pub(super) enum Hazard {
    Unwritten,
    AfterWrite(Stamp),
    AfterRead(Stamp),
    /// As that, by a store that another lane has made too.
    RepeatAfterRead(Stamp),
}

/// It has a cell for each 1 to 16 bytes, as the narrowest access so far demands.
pub(super) struct Shadow {
    log_bytes: u32,
    cells: Vec<Cell>,
}

impl Default for Shadow {
    fn default() -> Self {
        Self { log_bytes: 4, cells: Vec::new() }
    }
}

/// Each of `cells`, halved so many times.
pub(super) fn split<T: Copy>(cells: &[T], halvings: u32) -> Vec<T> {
    cells.iter().flat_map(|cell| std::iter::repeat_n(*cell, 1 << halvings)).collect()
}

impl Cell {
    #[inline(always)]
    fn read(mut self, stamp: Stamp, follows: impl Fn(Stamp) -> bool) -> (Self, Option<Hazard>) {
        let [first, second] = self.reads;
        if follows(first) {
            self.reads[0] = stamp;
        } else if follows(second) || first.position() != stamp.position() {
            self.reads[1] = stamp;
        } else if stamp.lane().is_none() {
            // An engine works in order, so its later read stands for both.
            self.reads[0] = stamp;
        }
        let unwritten = (self.write.time == 0).then_some(Hazard::Unwritten);
        (self, unwritten.or((!follows(self.write)).then_some(Hazard::AfterWrite(self.write))))
    }

    /// After a read by `wave`: for whom another can neither find a hazard nor add one.
    #[inline(always)]
    fn quiet_for(&self, wave: usize, order: &Order) -> Option<Scope> {
        let is_recent = |it: Stamp| it.lane().is_some() && !order.wave_follows(wave, it);
        let [first, second] = self.reads;
        let is_full = is_recent(first) && is_recent(second) && first.lane() != second.lane();
        if !is_full || self.write.time == 0 || !order.wave_follows(wave, self.write) {
            return None;
        }
        // Only a barrier lets two waves see one write.
        let are_apart = first.position() != second.position() && order.has_only_waves();
        let all_follow =
            || self.reads.iter().all(|it| order.wave_follows(it.position(), self.write));
        Some(if are_apart && all_follow() { Scope::Block } else { Scope::Wave })
    }

    #[inline(always)]
    fn write(self, stamp: Stamp, follows: impl Fn(Stamp) -> bool) -> (Self, Option<Hazard>) {
        // The lanes of one store may share an address: the hardware keeps one of their values.
        let is_one_store = self.write.site == stamp.site
            && self.write.position() == stamp.position()
            && stamp.lane().is_some();
        let read = self.reads.into_iter().find(|read| !follows(*read));
        let hazard = if stamp.is_atomic() && self.write.time == 0 {
            Some(Hazard::Unwritten)
        } else if follows(self.write) || (stamp.is_atomic() && self.write.is_atomic()) {
            read.map(Hazard::AfterRead)
        } else if is_one_store {
            read.map(Hazard::RepeatAfterRead)
        } else {
            Some(Hazard::AfterWrite(self.write))
        };
        (Self { write: stamp, reads: Default::default() }, hazard)
    }
}

impl Shadow {
    pub(super) fn clear(&mut self) {
        self.cells.clear();
    }

    /// Of bytes that were just accessed.
    #[inline]
    pub(super) fn quiet_for(
        &self,
        bytes: Range<usize>,
        wave: usize,
        order: &Order,
    ) -> Option<Scope> {
        let (first, rest) =
            self.cells[bytes.start >> self.log_bytes..bytes.end >> self.log_bytes].split_first()?;
        first.quiet_for(wave, order).filter(|_| rest.iter().all(|it| it == first))
    }

    /// Records an access that `at` makes or starts. Gives its first bad byte, if it has one.
    #[inline(always)]
    pub(super) fn access(
        &mut self,
        bytes: Range<usize>,
        writes: bool,
        stamp: Stamp,
        at: At,
        order: &Order,
    ) -> Option<(usize, Hazard)> {
        let log_bytes = (bytes.start | bytes.end | 1 << self.log_bytes).trailing_zeros();
        if log_bytes < self.log_bytes {
            *self = Self { log_bytes, cells: split(&self.cells, self.log_bytes - log_bytes) };
        }
        let indices = bytes.start >> log_bytes..bytes.end >> log_bytes;
        if self.cells.len() < indices.end {
            self.cells.resize(indices.end, Cell::default());
        }
        let follows = |earlier| order.follows(at, earlier);
        // Neighbours mostly have one history, and so one future.
        let mut last: Option<(Cell, Cell)> = None;
        let mut first = None;
        for (cell, index) in self.cells[indices.clone()].iter_mut().zip(indices) {
            *cell = match last {
                Some((before, after)) if before == *cell => after,
                _ => {
                    let (after, hazard) =
                        if writes { cell.write(stamp, follows) } else { cell.read(stamp, follows) };
                    first = first.or(hazard.map(|hazard| (index << log_bytes, hazard)));
                    last.insert((*cell, after)).1
                }
            };
        }
        first
    }
}
