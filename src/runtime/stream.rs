//! Queues of work, and points in them.

use std::ffi::c_void;
use std::sync::{Arc, Mutex, PoisonError};
use std::time::{Duration, Instant};

use cudarc::driver::CudaStream;

use super::buffer::Buffer;
use super::device::Device;
use super::driver::{Handle, log_release};
use super::order::{Mark, Queue, Uses};
use crate::emulator::Profile;
use crate::error::{Error, Result};
use crate::threads::OpenMp;

/// Work that runs in the order in which it is queued. On the host it runs at once.
///
/// Work on a [`Buffer`] also waits, on the device, for what other streams were given to do with it.
#[derive(Debug)]
pub struct Stream {
    device: Device,
    pub(super) handle: Handle,
    pub(super) owner: Owner,
    queue: Option<Arc<Queue>>,
    /// What its launches have cost, if they are counted.
    pub(super) profile: Option<Mutex<Profile>>,
    pub(crate) openmp: Option<OpenMp>,
}

/// Who destroys a stream's handle.
#[derive(Debug)]
pub(super) enum Owner {
    Ourselves,
    Caller,
    Cudarc(Arc<CudaStream>),
}

/// A point in a stream, for timing.
#[derive(Debug)]
pub struct Event {
    device: Device,
    mark: Option<Mark>,
    queued: Instant,
}

impl Device {
    /// A new stream.
    pub fn stream(&self) -> Result<Stream> {
        let mut handle = 0;
        // SAFETY: the pointer is to a live handle, which the stream then owns.
        unsafe {
            self.gpu().map_or(Ok(()), |gpu| gpu.create_stream(&mut handle))?;
            Ok(self.stream_over(handle, Owner::Ourselves))
        }
    }

    /// Counts what the kernels do that `work` launches on the stream that it is given. This is an
    /// emulator that checks them: for a plan's kernels, one with
    /// [`Checks::All`](crate::emulator::Checks::All).
    pub fn profile(&self, work: impl FnOnce(&Stream) -> Result<()>) -> Result<Profile> {
        let target = self.kernel_target()?;
        if self.is_gpu() {
            let rule = format!("only the emulator takes a profile; use emu:{target}");
            return Err(Error::invalid(self.name(), rule));
        }
        let mut stream = self.stream()?;
        stream.profile = Some(Mutex::default());
        work(&stream)?;
        let profile = stream.profile.take().unwrap_or_default();
        Ok(profile.into_inner().unwrap_or_else(PoisonError::into_inner))
    }

    /// Your `CUstream` or `hipStream_t` as ours. Dropping it leaves the stream to you.
    ///
    /// # Safety
    /// `handle` must be null, or a stream of this device that outlives the result and its work.
    pub unsafe fn borrow_stream(&self, handle: *mut c_void) -> Stream {
        // SAFETY: passed on from the caller.
        unsafe { self.stream_over(handle as Handle, Owner::Caller) }
    }

    /// # Safety
    /// As for [`borrow_stream`](Self::borrow_stream).
    pub(super) unsafe fn stream_over(&self, handle: Handle, owner: Owner) -> Stream {
        // SAFETY: dropping the stream closes the queue.
        let queue = self.gpu().map(|gpu| unsafe { Queue::new(gpu, handle) });
        Stream { device: self.clone(), handle, owner, queue, profile: None, openmp: None }
    }
}

impl Stream {
    /// The device that it is on.
    pub fn device(&self) -> &Device {
        &self.device
    }

    /// Runs products on `cpu` on these threads, and not on rayon's; except in a forked child.
    pub fn on_openmp(mut self, threads: OpenMp) -> Self {
        self.openmp = Some(threads);
        self
    }

    /// Waits for all that has been queued.
    pub fn synchronize(&self) -> Result<()> {
        // SAFETY: the stream is this driver's, and live.
        self.device.gpu().map_or(Ok(()), |gpu| unsafe { gpu.wait_for_stream(self.handle) })
    }

    /// Queues setting every byte of `buffer`.
    pub fn fill_bytes(&self, buffer: &mut Buffer, byte: u8) -> Result<()> {
        self.device.check_owns("buffer", buffer.device())?;
        self.order(&buffer.uses, true)?;
        buffer.fill_on(self.handle, byte)
    }

    /// Queues zeroing memory that no buffer stands for.
    ///
    /// # Safety
    /// So many bytes at `address` are this device's, and nothing else uses them meanwhile.
    pub(crate) unsafe fn zero(&self, address: u64, bytes: usize) -> Result<()> {
        // SAFETY: passed on from the caller; off a GPU the address is the host's.
        unsafe {
            match self.device.gpu() {
                Some(gpu) => return gpu.fill(address, 0, bytes, self.handle),
                None => (address as *mut u8).write_bytes(0, bytes),
            }
        }
        Ok(())
    }

    /// The point after all that has been queued so far.
    pub fn event(&self) -> Result<Event> {
        // SAFETY: the stream is this GPU's, and live.
        let mark =
            self.device.gpu().map(|gpu| unsafe { Mark::new(gpu, self.handle) }).transpose()?;
        Ok(Event { device: self.device.clone(), mark, queued: Instant::now() })
    }

    /// Its `CUstream` or `hipStream_t`, for other libraries. It is good for as long as the stream lives.
    pub fn as_raw(&self) -> *mut c_void {
        self.handle as *mut c_void
    }

    /// Call it before queueing work on a buffer of this device that has these `uses`.
    pub(super) fn order(&self, uses: &Uses, writes: bool) -> Result<()> {
        self.queue.as_ref().map_or(Ok(()), |queue| uses.add(queue, writes))
    }
}

impl Event {
    /// Waits for both events, and gives the device's time from `earlier` to this one.
    pub fn since(&self, earlier: &Self) -> Result<Duration> {
        self.device.check_owns("the earlier event", &earlier.device)?;
        let (Some(start), Some(end)) = (&earlier.mark, &self.mark) else {
            return Ok(self.queued - earlier.queued);
        };
        let mut milliseconds = 0.0;
        // SAFETY: both events are of this device, and live.
        unsafe {
            [start, end].iter().try_for_each(|mark| end.gpu.wait_for_event(mark.handle))?;
            end.gpu.elapsed(&mut milliseconds, start.handle, end.handle)?;
        }
        Ok(Duration::try_from_secs_f64(f64::from(milliseconds) / 1e3).unwrap_or_default())
    }
}

impl Drop for Stream {
    fn drop(&mut self) {
        self.queue.iter().for_each(Queue::close);
        if let (Some(gpu), Owner::Ourselves) = (self.device.gpu(), &self.owner) {
            // SAFETY: the handle is not used again; the driver finishes the queued work first.
            log_release("a stream", unsafe { gpu.destroy_stream(self.handle) });
        }
    }
}
