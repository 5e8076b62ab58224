//! Who last wrote and read each byte of a block's shared memory.

use std::ops::Range;

use super::order::{At, Order, Stamp};

#[derive(Clone, Copy, Default, PartialEq, Eq)]
struct Cell {
    write: Stamp,
    /// Two reads that no barrier separates are enough: no writer can be both of their waves.
    reads: [Stamp; 2],
}

/// Why an access may give another result on a GPU.
pub(super) enum Hazard {
    Unwritten,
    AfterWrite(Stamp),
    AfterRead(Stamp),
}

#[derive(Default)]
pub(super) struct Shadow(Vec<Cell>);

impl Cell {
    fn read(mut self, stamp: Stamp, follows: impl Fn(Stamp) -> bool) -> Result<Self, Hazard> {
        if self.write.time == 0 {
            return Err(Hazard::Unwritten);
        }
        if !follows(self.write) {
            return Err(Hazard::AfterWrite(self.write));
        }
        let [first, second] = self.reads;
        if follows(first) {
            self.reads[0] = stamp;
        } else if follows(second) || first.position() != stamp.position() {
            self.reads[1] = stamp;
        } else if stamp.lane().is_none() {
            // An engine works in order, so its later read stands for both.
            self.reads[0] = stamp;
        }
        Ok(self)
    }

    fn write(self, stamp: Stamp, follows: impl Fn(Stamp) -> bool) -> Result<Self, Hazard> {
        if stamp.is_atomic() && self.write.time == 0 {
            return Err(Hazard::Unwritten);
        }
        // The lanes of one store may share an address: the hardware keeps one of their values.
        let is_one_store = self.write.site == stamp.site
            && self.write.position() == stamp.position()
            && stamp.lane().is_some();
        if !(follows(self.write) || is_one_store || (stamp.is_atomic() && self.write.is_atomic())) {
            return Err(Hazard::AfterWrite(self.write));
        }
        match self.reads.into_iter().find(|read| !follows(*read)) {
            Some(read) => Err(Hazard::AfterRead(read)),
            None => Ok(Self { write: stamp, reads: Default::default() }),
        }
    }
}

impl Shadow {
    pub(super) fn clear(&mut self) {
        self.0.clear();
    }

    /// Records an access that `at` makes or starts. An error has the offset of its first bad byte.
    pub(super) fn access(
        &mut self,
        bytes: Range<usize>,
        writes: bool,
        stamp: Stamp,
        at: At,
        order: &Order,
    ) -> Result<(), (usize, Hazard)> {
        if self.0.len() < bytes.end {
            self.0.resize(bytes.end, Cell::default());
        }
        let follows = |earlier| order.follows(at, earlier);
        // Neighbours mostly have one history, and so one future.
        let mut last: Option<(Cell, Cell)> = None;
        for (cell, offset) in self.0[bytes.clone()].iter_mut().zip(bytes) {
            *cell = match last {
                Some((before, after)) if before == *cell => after,
                _ => {
                    let after =
                        if writes { cell.write(stamp, follows) } else { cell.read(stamp, follows) };
                    last.insert((*cell, after.map_err(|hazard| (offset, hazard))?)).1
                }
            };
        }
        Ok(())
    }
}
