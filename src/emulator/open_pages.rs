//! The pages of global memory that any lane may read, with nothing to report. It is the lanes' quickest test.

use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use super::abi::{PAGE_BYTES, PAGE_ENTRIES, Region};

const NONE: usize = usize::MAX;

/// Each entry has the number of a page. One that another has pushed out is left to the slower tests.
pub(super) struct OpenPages(Box<[AtomicUsize]>);

impl OpenPages {
    pub(super) fn new() -> Self {
        Self((0..PAGE_ENTRIES).map(|_| NONE.into()).collect())
    }

    pub(super) fn address(&self) -> *const usize {
        self.0.as_ptr().cast()
    }

    pub(super) fn open(&self, page: usize) {
        self.0[page % PAGE_ENTRIES].store(page, Relaxed);
    }

    pub(super) fn open_within(&self, Region { start, bytes, .. }: Region) {
        let pages = start.div_ceil(PAGE_BYTES)..(start + bytes) / PAGE_BYTES;
        pages.take(PAGE_ENTRIES).for_each(|page| self.open(page));
    }

    pub(super) fn close(&self, page: usize) {
        let _ = self.0[page % PAGE_ENTRIES].compare_exchange(page, NONE, Relaxed, Relaxed);
    }
}
