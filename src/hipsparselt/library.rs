//! The handle, and what the library says of itself.

use std::ffi::{CStr, CString, c_char};

use super::call::{self, Status, check_given, give, status_of};
use super::objects::{Kind, unknown};
use super::{Object, Opaque};
use crate::error::Error;

/// That of the hipSPARSELt whose interface this is. The header has it too.
const VERSION: [i32; 3] = [0, 2, 9];
const REVISION: &CStr = c"wavemma";

/// It holds nothing: each call works on the thread's current device.
#[derive(Clone, Copy)]
pub(super) struct Handle;

impl Kind for Handle {
    const NAME: &'static str = "handle";
}

pub unsafe extern "C" fn initialize() {
    status_of(|| call::device().map(drop));
}

pub unsafe extern "C" fn init(handle: Object) -> Status {
    // SAFETY: here and below, passed on from the caller.
    status_of(|| call::device().and_then(|_| unsafe { Handle.init(handle) }))
}

pub unsafe extern "C" fn destroy(handle: Object) -> Status {
    // SAFETY: as above.
    status_of(|| if handle.is_null() { Ok(()) } else { unsafe { Handle::destroy(handle) } })
}

pub unsafe extern "C" fn get_version(handle: Object, version: *mut i32) -> Status {
    let [major, minor, patch] = VERSION;
    // SAFETY: as above.
    status_of(|| unsafe {
        Handle::read(handle)
            .and_then(|_| give("version", version, major * 100_000 + minor * 100 + patch))
    })
}

pub unsafe extern "C" fn get_property(property: i32, value: *mut i32) -> Status {
    status_of(|| {
        let part =
            VERSION.get(property as usize).ok_or_else(|| unknown("propertyType", property))?;
        // SAFETY: as above.
        unsafe { give("value", value, *part) }
    })
}

pub unsafe extern "C" fn get_git_revision(_: Opaque, revision: *mut c_char) -> Status {
    status_of(|| {
        check_given([("rev", revision.cast())])?;
        // SAFETY: the caller has room for an abbreviated commit, which is no shorter.
        unsafe { revision.copy_from(REVISION.as_ptr(), REVISION.count_bytes() + 1) };
        Ok(())
    })
}

pub unsafe extern "C" fn get_arch_name(name: *mut *mut c_char) -> Status {
    status_of(|| {
        check_given([("archName", name.cast())])?;
        let target = call::device()?.target().map_or("cpu".to_owned(), |it| it.to_string());
        let text = CString::new(target.split(':').next().unwrap_or_default()).unwrap_or_default();
        // SAFETY: the text ends in NUL. The caller frees the copy with `free`.
        let copy = unsafe { libc::strdup(text.as_ptr()) };
        if copy.is_null() {
            return Err(Error::OutOfMemory {
                bytes: text.count_bytes() as u128,
                place: "the host".to_owned(),
            });
        }
        // SAFETY: as above.
        unsafe { give("archName", name, copy) }
    })
}
