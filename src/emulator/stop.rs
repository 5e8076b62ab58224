//! Stopping kernels from outside, wherever they are.

use std::sync::atomic::AtomicPtr;
use std::sync::atomic::Ordering::{Acquire, Release};
use std::time::{Duration, Instant};
use std::{ptr, thread};

use super::signal;

static REASON: AtomicPtr<&'static str> = AtomicPtr::new(ptr::null_mut());

/// Why launches are being stopped, if they are. A signal's handler may ask.
#[inline]
pub(super) fn reason() -> Option<&'static str> {
    // SAFETY: it is null, or a box that is never freed.
    unsafe { REASON.load(Acquire).as_ref() }.copied()
}

/// Stops every kernel that the emulator is running, and gives whether there was one. Each launch ends
/// in a fault that says `why`, and where the waves of its running blocks stand.
pub fn stop_kernels(why: &'static str) -> bool {
    const PATIENCE: Duration = Duration::from_secs(5);
    REASON.store(Box::into_raw(Box::new(why)), Release);
    let (start, were_running) = (Instant::now(), signal::interrupt_lanes());
    // A lane that is outside the kernel's own code when the signal comes runs on.
    while signal::interrupt_lanes() && start.elapsed() < PATIENCE {
        thread::sleep(Duration::from_millis(1));
    }
    REASON.store(ptr::null_mut(), Release);
    were_running
}
