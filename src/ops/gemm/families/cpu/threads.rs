//! Spreading tasks over rayon's threads or OpenMP's, without allocating.

use std::sync::atomic::AtomicUsize;
use std::sync::atomic::Ordering::Relaxed;
use std::time::{Duration, Instant};

use super::memory::borrow_scratch;
use crate::threads::OpenMp;

/// Beyond this many, threads share a queue.
const QUEUES: usize = 64;
/// How long a thread that is out of tasks waits for the others. Rayon would put it to sleep within
/// microseconds, and waking it for the next product takes longer than a small one does.
const PATIENCE: Duration = Duration::from_millis(2);

#[derive(Default)]
#[repr(align(64))]
struct Counter(AtomicUsize);

/// Calls `work(task, scratch)` once for each of `tasks`, on up to `threads` threads.
///
/// Each thread starts with the tasks that it had last time, whose operands its cache may still
/// hold, and then helps the others.
pub(super) fn spread(
    tasks: usize,
    threads: usize,
    team: Option<OpenMp>,
    work: impl Fn(usize, &mut [u8]) + Sync,
) {
    if threads <= 1 {
        let mut scratch = borrow_scratch(rayon::current_thread_index().unwrap_or(0));
        return (0..tasks).for_each(|task| work(task, &mut scratch));
    }
    let queues = threads.min(QUEUES);
    let taken: [Counter; QUEUES] = std::array::from_fn(|_| Counter::default());
    let finished = Counter::default();
    let is_done = || finished.0.load(Relaxed) == tasks;
    let take_part = |thread: usize| {
        let mut scratch = borrow_scratch(thread);
        for queue in (thread..thread + queues).map(|queue| queue % queues) {
            let (own, taken) = (share(tasks, queues, queue), &taken[queue].0);
            while taken.load(Relaxed) < own.len()
                && let Some(task) = own.clone().nth(taken.fetch_add(1, Relaxed))
            {
                work(task, &mut scratch);
                finished.0.fetch_add(1, Relaxed);
            }
            if is_done() {
                return;
            }
        }
    };
    if let Some(team) = team {
        return team.run(|thread| {
            if thread < threads {
                take_part(thread);
            }
        });
    }
    let take_part_and_wait = || {
        take_part(rayon::current_thread_index().unwrap_or(0));
        let since = Instant::now();
        while !is_done()
            && !(0..256).any(|_| {
                std::hint::spin_loop();
                is_done()
            })
            && since.elapsed() < PATIENCE
        {
            if since.elapsed() > PATIENCE / 8 {
                std::thread::yield_now();
            }
        }
    };
    crate::threads::run(|| fork(threads, &take_part_and_wait));
}

/// Part `index` of `0..total`, cut into `parts` that differ by at most one.
pub(super) fn share(total: usize, parts: usize, index: usize) -> std::ops::Range<usize> {
    let start = |index: usize| index * (total / parts) + index.min(total % parts);
    start(index)..start(index + 1)
}

fn fork(threads: usize, work: &(impl Fn() + Sync)) {
    if threads == 1 {
        return work();
    }
    // Each level of the tree waits for an idle thread to notice it, so the tree is wide.
    let given = 1 << ((threads - 1).ilog2() & !1);
    rayon::join(|| fork(threads - given, work), || fork(given, work));
}
