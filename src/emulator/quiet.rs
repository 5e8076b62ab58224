//! The shared memory whose next read tells the checks nothing, so that a lane need not stop for it.
//!
//! Each pair of bytes has a mark. It holds while it equals the running wave's, or the block's. It is
//! zero only until the pair's first use, so any other shows that the pair is of an array.

use std::cell::Cell;
use std::ops::Range;

use super::abi::Region;

/// For whom another read is no news.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Scope {
    /// The running wave, until it meets or gives way.
    Wave,
    /// Every wave, until the next barrier.
    Block,
}

pub(super) struct Quiet {
    start: usize,
    /// The present mark of each scope, and then those of the memory. Lanes read them.
    marks: Vec<Cell<u32>>,
}

const SCOPES: usize = 2;
/// The mark that never holds.
const STALE: u32 = 1;

impl Quiet {
    pub(super) fn new(shared: Region) -> Self {
        let zeros = bytemuck::zeroed_vec::<Cell<u32>>(SCOPES + shared.bytes / 2 + 32);
        let quiet = Self { start: shared.start, marks: zeros };
        quiet.end(Scope::Block);
        quiet
    }

    pub(super) fn address(&self) -> *const u32 {
        self.marks.as_ptr().cast()
    }

    /// Makes the marks of `scope` stale, and those of the narrower one.
    #[inline]
    pub(super) fn end(&self, scope: Scope) {
        let [of_wave, of_block] = [&self.marks[0], &self.marks[1]];
        let latest = of_wave.get().max(STALE);
        if latest > u32::MAX - 2 {
            self.marks.iter().for_each(|it| it.set(0));
            return self.end(Scope::Block);
        }
        if scope == Scope::Block {
            of_block.set(latest + 1);
        }
        of_wave.set(latest + 2);
    }

    /// Marks the whole pairs among these bytes, or with no `scope` clears all that they touch.
    pub(super) fn mark(&self, address: Range<usize>, scope: Option<Scope>) {
        let (start, end) = (address.start - self.start, address.end - self.start);
        let (pairs, mark) = match scope {
            Some(scope) => (start.div_ceil(2)..end / 2, self.marks[scope as usize].get()),
            None => (start / 2..end.div_ceil(2), STALE),
        };
        self.marks[SCOPES..].get(pairs).unwrap_or_default().iter().for_each(|it| it.set(mark));
    }
}
