//! The memory that operands are packed into.

use std::sync::atomic::AtomicUsize;
use std::sync::atomic::Ordering::{Acquire, Release};
use std::sync::{Mutex, MutexGuard, OnceLock, TryLockError};

use memmap2::MmapMut;

use super::kernel::LINE_BYTES;
use crate::error::{Error, Result};
use crate::threads::PerProcess;

/// The most that any block needs. Only the pages that are used become real.
pub(super) const SCRATCH_BYTES: usize = 4 << 20;
/// The most threads that work at a time, over all plans.
pub(super) const MOST_THREADS: usize = 512;

/// Each thread locks its own at every run, so no two share a pair of the cache's lines.
#[derive(Default)]
#[repr(align(128))]
struct Slot(OnceLock<Mutex<MmapMut>>);

/// All plans share these, so that a model's layers neither add up nor evict each other's.
struct Scratches {
    slots: Vec<Slot>,
    /// So many are filled. Asking the slots would take their lines from the other cores.
    reserved: AtomicUsize,
}

fn scratches() -> &'static Scratches {
    static SCRATCHES: PerProcess<Scratches> = PerProcess::new();
    let slots = || (0..MOST_THREADS).map(|_| Slot::default()).collect();
    SCRATCHES.get(|| Scratches { slots: slots(), reserved: AtomicUsize::new(0) })
}

/// Zeroed memory, in huge pages where there are any: small ones fall unevenly on a cache's sets.
pub(super) fn pages(bytes: u128) -> Result<MmapMut> {
    let map = usize::try_from(bytes).ok().and_then(|bytes| MmapMut::map_anon(bytes).ok());
    let map = map.ok_or_else(|| Error::OutOfMemory { bytes, place: "the host".to_owned() })?;
    #[cfg(target_os = "linux")]
    let _ = map.advise(memmap2::Advice::HugePage);
    Ok(map)
}

/// Makes sure that this many threads can have a scratch each.
pub(super) fn reserve_scratches(threads: usize) -> Result<()> {
    let Scratches { slots, reserved } = scratches();
    for (index, slot) in slots[..threads].iter().enumerate().skip(reserved.load(Acquire)) {
        // Another thread may have been first, which is as good.
        let _ = slot.0.set(Mutex::new(pages(SCRATCH_BYTES as u128)?));
        reserved.fetch_max(index + 1, Release);
    }
    Ok(())
}

/// Number `preferred` if it is free, since that is in this thread's cache. One must be reserved.
pub(super) fn borrow_scratch(preferred: usize) -> MutexGuard<'static, MmapMut> {
    loop {
        let slots = &scratches().slots;
        let all = slots.iter().map_while(|slot| slot.0.get());
        for scratch in slots.get(preferred).and_then(|slot| slot.0.get()).into_iter().chain(all) {
            match scratch.try_lock() {
                Ok(guard) => return guard,
                Err(TryLockError::Poisoned(poisoned)) => return poisoned.into_inner(),
                Err(TryLockError::WouldBlock) => {}
            }
        }
        // A holder waits for nothing, so one comes free.
        std::thread::yield_now();
    }
}

/// Cuts `scratch` into parts that start on lines of the cache.
pub(crate) fn carve<const N: usize>(mut scratch: &mut [u8], sizes: [usize; N]) -> [&mut [u8]; N] {
    sizes.map(|size| {
        let (part, rest) =
            std::mem::take(&mut scratch).split_at_mut(size.next_multiple_of(LINE_BYTES));
        scratch = rest;
        part
    })
}

/// A stride for lines of `bytes` that spreads them over a cache's sets.
pub(crate) fn padded_stride(bytes: usize) -> usize {
    bytes.next_multiple_of(LINE_BYTES) | LINE_BYTES
}
