//! Sharing streams, memory and errors with code that uses the `hip-sys` crate.

use hip_sys::hiprt::{hipDeviceptr_t, hipError_t, hipGetErrorString, hipStream_t};

use crate::error::{Error, Result};
use crate::runtime::{Argument, Backend, Buffer, Device, DeviceName, Stream};
use crate::toolchain::library::c_text;

impl From<hipError_t> for Error {
    fn from(status: hipError_t) -> Self {
        // SAFETY: the runtime returns a static string for any code.
        let text = unsafe { c_text(hipGetErrorString(status)) };
        super::failure("a hip-sys call", status as super::hipError_t, text)
    }
}

/// Memory from `hipMalloc`, as a kernel's pointer parameter.
impl From<hipDeviceptr_t> for Argument<'_> {
    fn from(pointer: hipDeviceptr_t) -> Self {
        (pointer as u64).into()
    }
}

impl Device {
    /// One of your streams as ours. Dropping it leaves the stream to you.
    ///
    /// # Safety
    /// `stream` must be null, or a stream of this device that outlives the result.
    pub unsafe fn borrow_hip_stream(&self, stream: hipStream_t) -> Result<Stream> {
        self.check_is_hip()?;
        // SAFETY: passed on from the caller.
        Ok(unsafe { self.borrow_stream(stream.cast()) })
    }

    fn check_is_hip(&self) -> Result<()> {
        if matches!(self.name(), DeviceName::Gpu(Backend::Hip, _)) {
            return Ok(());
        }
        Err(Error::invalid(self.name(), "only a HIP device has hip-sys's handles; open hip:0"))
    }
}

impl Stream {
    /// The stream's handle, which is good for as long as the stream lives.
    pub fn as_hip(&self) -> Result<hipStream_t> {
        self.device().check_is_hip().map(|()| self.as_raw().cast())
    }
}

impl Buffer {
    /// The buffer's address, which is good for as long as the buffer lives.
    pub fn as_hip(&self) -> Result<hipDeviceptr_t> {
        self.device().check_is_hip().map(|()| self.address() as hipDeviceptr_t)
    }
}
