//! The buffers that a launch may touch.

use std::collections::BTreeMap;
use std::sync::{Mutex, MutexGuard, PoisonError};

use super::abi::Region;

/// The size of each live buffer on the host, by its address.
fn live() -> MutexGuard<'static, BTreeMap<usize, usize>> {
    static LIVE: Mutex<BTreeMap<usize, usize>> = Mutex::new(BTreeMap::new());
    LIVE.lock().unwrap_or_else(PoisonError::into_inner)
}

/// While it lives, a kernel may reach the buffer through a pointer inside a struct.
pub(crate) struct Listing(usize);

impl Listing {
    pub(crate) fn new(start: usize, bytes: usize) -> Self {
        live().insert(start, bytes);
        Self(start)
    }
}

impl Drop for Listing {
    fn drop(&mut self) {
        live().remove(&self.0);
    }
}

/// A buffer, and the argument that leads to it.
#[derive(Clone, Copy)]
pub(crate) struct Reachable {
    pub region: Region,
    /// Counted from 1.
    pub argument: usize,
}

impl Reachable {
    /// The buffers that the words of an argument's `bytes` point into.
    pub(crate) fn from_words(argument: usize, bytes: &[u8]) -> Vec<Self> {
        let live = live();
        let find = |word: &[u8; 8]| {
            let address = u64::from_ne_bytes(*word) as usize;
            let (&start, &bytes) = live.range(..=address).next_back()?;
            let region = Region { start, bytes, writable: true };
            (address - start <= bytes).then_some(Self { region, argument })
        };
        bytes.as_chunks().0.iter().filter_map(find).collect()
    }
}
