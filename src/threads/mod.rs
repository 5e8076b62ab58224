//! The host's threads, in a process that may fork.
//!
//! A forked child has rayon's global pool but none of its threads, and locks that other threads held.
//! So all parallel work goes through [`run`], and what is locked during it is [`PerProcess`].

mod openmp;

use std::sync::Once;
use std::sync::atomic::Ordering::{AcqRel, Acquire, Relaxed};
use std::sync::atomic::{AtomicPtr, AtomicUsize};

pub use openmp::OpenMp;
use rayon::{ThreadPool, ThreadPoolBuilder};

/// How many forks lie between the first process that asked and this one.
fn forks() -> usize {
    static FORKS: AtomicUsize = AtomicUsize::new(0);
    static WATCHING: Once = Once::new();
    extern "C" fn in_child() {
        FORKS.fetch_add(1, Relaxed);
    }
    // SAFETY: the handler only counts, which a forked child may do.
    WATCHING.call_once(|| _ = unsafe { libc::pthread_atfork(None, None, Some(in_child)) });
    FORKS.load(Relaxed)
}

/// A static value that a forked child makes afresh. None is ever dropped.
pub(crate) struct PerProcess<T>(AtomicPtr<(usize, T)>);

impl<T: Send + Sync> PerProcess<T> {
    pub(crate) const fn new() -> Self {
        Self(AtomicPtr::new(std::ptr::null_mut()))
    }

    pub(crate) fn get(&self, make: impl Fn() -> T) -> &T {
        loop {
            let (known, forks) = (self.0.load(Acquire), forks());
            // SAFETY: it is null, or a box that is never freed.
            if let Some((_, value)) = unsafe { known.as_ref() }.filter(|it| it.0 == forks) {
                return value;
            }
            let made = Box::into_raw(Box::new((forks, make())));
            if self.0.compare_exchange(known, made, AcqRel, Acquire).is_err() {
                // SAFETY: another thread was first, so none has seen this box.
                drop(unsafe { Box::from_raw(made) });
            }
        }
    }
}

/// Calls `work` where rayon's parallel calls have threads: in the caller's pool, or else the process's.
pub(crate) fn run<T: Send>(work: impl FnOnce() -> T + Send) -> T {
    static CHILDS: PerProcess<Option<ThreadPool>> = PerProcess::new();
    let needs_pool = forks() > 0 && rayon::current_thread_index().is_none();
    match needs_pool.then(|| CHILDS.get(|| ThreadPoolBuilder::new().build().ok())) {
        Some(Some(pool)) => pool.install(work),
        _ => work(),
    }
}

/// How many [`run`] has.
pub(crate) fn count() -> usize {
    run(rayon::current_num_threads)
}
