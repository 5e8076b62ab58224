//! Handles are numbers that are never used twice, so that a wrong or destroyed one is known for that.

use std::any::Any;
use std::collections::BTreeMap;
use std::ptr;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Arc, PoisonError, RwLock};

use crate::status::{Outcome, invalid};

static LIVE: RwLock<BTreeMap<usize, Arc<dyn Any + Send + Sync>>> = RwLock::new(BTreeMap::new());

pub(crate) trait Handled: Any + Send + Sync + Sized {
    /// What messages call it.
    const NAME: &'static str;

    fn into_handle(self) -> *mut Self {
        /// No memory has such an address, so a stray pointer is no handle.
        static NEXT: AtomicUsize = AtomicUsize::new(0xA7 << 56);
        let number = NEXT.fetch_add(1, Ordering::Relaxed);
        LIVE.write().unwrap_or_else(PoisonError::into_inner).insert(number, Arc::new(self));
        ptr::without_provenance_mut(number)
    }

    /// It lasts while this is held, even if another thread destroys the handle.
    fn of(handle: *const Self) -> Outcome<Arc<Self>> {
        let found =
            LIVE.read().unwrap_or_else(PoisonError::into_inner).get(&handle.addr()).cloned();
        let rule = "it is null, was destroyed, or is no such handle; make one first";
        found.and_then(|it| it.downcast().ok()).ok_or_else(|| invalid(Self::NAME, rule))
    }

    /// As with `free`, null is let pass.
    fn destroy(handle: *const Self) -> Outcome {
        if !handle.is_null() {
            // It is dropped after the lock is.
            let _last = Self::of(handle)?;
            LIVE.write().unwrap_or_else(PoisonError::into_inner).remove(&handle.addr());
        }
        Ok(())
    }
}
