//! What every call shares: its status, its device, and its memory there.

use std::cell::RefCell;
use std::ffi::{CString, c_char};
use std::panic::{self, AssertUnwindSafe};
use std::sync::OnceLock;

use super::Pointer;
use crate::error::{Error, ErrorKind, Result};
use crate::numeric::ElementType;
use crate::ops::gemm::problem::View;
use crate::runtime::{Device, Slice, Stream};
use crate::target::{Target, Vendor};

/// `hipsparseStatus_t`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[repr(i32)]
pub enum Status {
    Success = 0,
    AllocFailed = 2,
    InvalidValue = 3,
    ExecutionFailed = 6,
    InternalError = 7,
    NotSupported = 10,
}

thread_local! {
    static LAST_ERROR: RefCell<CString> = RefCell::default();
}

pub unsafe extern "C" fn last_error() -> *const c_char {
    LAST_ERROR.try_with(|text| text.borrow().as_ptr()).unwrap_or(c"".as_ptr())
}

/// Does `work`, and lets no panic out.
pub(super) fn status_of(work: impl FnOnce() -> Result<()>) -> Status {
    let (status, text) = match panic::catch_unwind(AssertUnwindSafe(work)) {
        Ok(Ok(())) => return Status::Success,
        Ok(Err(error)) => {
            let status = match error.kind() {
                ErrorKind::Invalid => Status::InvalidValue,
                ErrorKind::Unsupported => Status::NotSupported,
                ErrorKind::OutOfMemory => Status::AllocFailed,
                ErrorKind::Device => Status::ExecutionFailed,
                _ => Status::InternalError,
            };
            (status, error.to_string())
        }
        Err(_) => (
            Status::InternalError,
            "wavemma broke one of its own rules; please report this".to_owned(),
        ),
    };
    _ = LAST_ERROR.try_with(|last| last.replace(CString::new(text).unwrap_or_default()));
    status
}

/// The emulator's runtime, in a process that runs a whole program on it.
pub(crate) struct Emulation {
    pub device: Device,
    /// Does the work with the program's device memory open, and reports it if that fails.
    pub with_memory: fn(&mut dyn FnMut() -> Result<()>) -> Result<()>,
}

static EMULATION: OnceLock<Emulation> = OnceLock::new();

pub(crate) fn emulate(emulation: Emulation) {
    EMULATION.get_or_init(|| emulation);
}

pub(super) fn device() -> Result<Device> {
    EMULATION.get().map_or_else(Device::current, |it| Ok(it.device.clone()))
}

pub(super) fn is_on_nvidia() -> Result<bool> {
    Ok(device()?.target().map(Target::vendor) == Some(Vendor::Nvidia))
}

/// Does `work`, which uses the device's memory.
///
/// # Safety
/// `stream` is null or a stream of the current device.
pub(super) unsafe fn on_stream(
    stream: Pointer,
    mut work: impl FnMut(&Stream) -> Result<()>,
) -> Result<()> {
    // SAFETY: passed on from the caller.
    let stream = unsafe { device()?.borrow_stream(stream) };
    match EMULATION.get() {
        Some(emulation) => (emulation.with_memory)(&mut || work(&stream)),
        None => work(&stream),
    }
}

pub(super) fn check_given<const N: usize>(pointers: [(&str, Pointer); N]) -> Result<()> {
    let null = pointers.into_iter().find(|(_, pointer)| pointer.is_null());
    null.map_or(Ok(()), |(name, _)| Err(Error::invalid(name, "it is null; pass a pointer")))
}

/// Writes one of a call's results.
///
/// # Safety
/// `to` is null, or has room for it.
pub(super) unsafe fn give<T>(name: &str, to: *mut T, value: T) -> Result<()> {
    // SAFETY: passed on from the caller.
    check_given([(name, to.cast())]).map(|()| unsafe { to.write_unaligned(value) })
}

/// # Safety
/// As for [`Slice::from_raw`].
pub(super) unsafe fn elements<'a>(
    stream: &'a Stream,
    name: &str,
    first: Pointer,
    element: ElementType,
    count: usize,
) -> Result<Slice<'a>> {
    // SAFETY: passed on from the caller.
    let slice = unsafe { Slice::from_raw(stream.device(), first, element, count) };
    slice.map_err(|error| Error::invalid(name, error.to_string()))
}

/// # Safety
/// As for [`Slice::from_raw`], with the elements that `view` spans.
pub(super) unsafe fn matrices<'a>(
    stream: &'a Stream,
    name: &str,
    first: Pointer,
    view: View,
) -> Result<Slice<'a>> {
    view.check(name)?;
    // SAFETY: passed on from the caller.
    unsafe { elements(stream, name, first, view.element, view.span() as usize) }
}
