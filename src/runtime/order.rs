//! Ordering the work that several streams do on one buffer, on the device and without waiting.
//!
//! While a buffer stays on one stream this costs no call of the driver. When it moves, the new stream
//! waits for an event that is only then recorded in the old one.

use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::thread::{self, ThreadId};

use super::driver::{Gpu, Handle, log_release};
use crate::error::Result;

/// Both drivers' name for a stream that each thread has one of.
const PER_THREAD: Handle = 2;
/// The stream whose events follow the work of all those.
const LEGACY: Handle = 0;

/// An event, recorded in a stream.
#[derive(Debug)]
pub(super) struct Mark {
    pub gpu: &'static Gpu,
    pub handle: Handle,
}

impl Mark {
    /// # Safety
    /// `stream` is a live stream of `gpu`.
    pub(super) unsafe fn new(gpu: &'static Gpu, stream: Handle) -> Result<Self> {
        let mut handle = 0;
        // SAFETY: passed on from the caller.
        unsafe {
            let mark = gpu.create_event(&mut handle).map(|()| Self { gpu, handle })?;
            gpu.record(handle, stream).map(|()| mark)
        }
    }
}

impl Drop for Mark {
    fn drop(&mut self) {
        // SAFETY: the handle is not used again; drivers allow destroying a pending event.
        log_release("an event", unsafe { self.gpu.destroy_event(self.handle) });
    }
}

/// What buffers keep of a stream, which they may outlive.
#[derive(Debug)]
pub(super) struct Queue {
    gpu: &'static Gpu,
    stream: Handle,
    /// Once the stream is closed, the event after its last work.
    end: Mutex<Option<Option<Arc<Mark>>>>,
}

impl Queue {
    /// # Safety
    /// `stream` is of `gpu`, and lives until the queue is [closed](Self::close).
    pub(super) unsafe fn new(gpu: &'static Gpu, stream: Handle) -> Arc<Self> {
        Arc::new(Self { gpu, stream, end: Mutex::default() })
    }

    fn end(&self) -> MutexGuard<'_, Option<Option<Arc<Mark>>>> {
        self.end.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// Work that goes into a graph runs when its owner launches that, so only they can order it.
    fn is_capturing(&self) -> Result<bool> {
        let mut status = 0;
        // SAFETY: each caller knows the stream to be open.
        unsafe { self.gpu.capture_status(self.stream, &mut status) }.map(|()| status != 0)
    }

    /// An event after all the work so far, given the stream's `end` if it has one.
    fn mark(&self, end: &Option<Option<Arc<Mark>>>) -> Result<Option<Arc<Mark>>> {
        match end {
            Some(end) => Ok(end.clone()),
            None if self.is_capturing()? => Ok(None),
            None => {
                let stream = if self.stream == PER_THREAD { LEGACY } else { self.stream };
                // SAFETY: it is open, and the caller holds the lock that closing takes.
                unsafe { Mark::new(self.gpu, stream) }.map(|mark| Some(Arc::new(mark)))
            }
        }
    }

    pub(super) fn close(self: &Arc<Self>) {
        let mut end = self.end();
        let is_remembered = Arc::strong_count(self) > 1;
        *end = Some(if is_remembered { self.mark(&None).unwrap_or_default() } else { None });
    }

    fn follow(&self, earlier: &Self) -> Result<()> {
        let mark = earlier.mark(&earlier.end())?;
        // SAFETY: work is being queued on this stream, and the event is live.
        mark.map_or(Ok(()), |mark| unsafe { self.gpu.queue_wait(self.stream, mark.handle, 0) })
    }

    fn is_over(&self) -> bool {
        // SAFETY: the event is live.
        let has_passed = |mark: &Arc<Mark>| unsafe { self.gpu.query_event(mark.handle) }.is_ok();
        self.end().as_ref().is_some_and(|end| end.as_ref().is_none_or(has_passed))
    }
}

/// A queue, and the thread if that makes a difference.
type Use = (Arc<Queue>, Option<ThreadId>);

/// Where a buffer was last written, and where it has been read since.
#[derive(Debug, Default)]
pub(super) struct Uses(Mutex<(Option<Use>, Vec<Use>)>);

impl Uses {
    /// Makes the work that is about to go on `queue` wait for that which it must not overtake.
    pub(super) fn add(&self, queue: &Arc<Queue>, writes: bool) -> Result<()> {
        let thread = (queue.stream == PER_THREAD).then(|| thread::current().id());
        let is_own = |(other, its): &Use| Arc::ptr_eq(other, queue) && *its == thread;
        let (writer, readers) = &mut *self.0.lock().unwrap_or_else(PoisonError::into_inner);
        let is_known = match writes {
            true => writer.as_ref().is_some_and(is_own) && readers.is_empty(),
            false => writer.iter().chain(&*readers).any(is_own),
        };
        if is_known || queue.is_capturing()? {
            return Ok(());
        }
        let earlier = writer.iter().chain(readers.iter().filter(|_| writes));
        earlier.filter(|it| !is_own(it)).try_for_each(|(other, _)| queue.follow(other))?;
        readers.retain(|(other, _)| !writes && !other.is_over());
        match writes {
            true => *writer = Some((queue.clone(), thread)),
            false => readers.push((queue.clone(), thread)),
        }
        Ok(())
    }
}
