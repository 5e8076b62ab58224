//! Statuses, the last error's text, and the arguments that every call has.

use std::cell::RefCell;
use std::ffi::{CStr, CString, c_char};
use std::fmt::Display;
use std::mem::MaybeUninit;
use std::panic::{self, AssertUnwindSafe};
use std::sync::Once;

use wavemma::{Error, ErrorKind};

/// What each call returns. After any but `WAVEMMA_OK`, `wavemma_last_error` says more.
#[derive(Clone, Copy)]
#[repr(C)]
pub enum wavemma_status {
    /// Done, or queued.
    WAVEMMA_OK,
    /// An argument, a name or a file breaks a rule.
    WAVEMMA_INVALID,
    /// The request is valid, but not on this device or with this kernel.
    WAVEMMA_UNSUPPORTED,
    /// The host or the device has too little memory.
    WAVEMMA_OUT_OF_MEMORY,
    /// A device or its driver is absent, or has failed.
    WAVEMMA_DEVICE_ERROR,
    /// A compiler is absent, or has failed.
    WAVEMMA_COMPILER_ERROR,
    /// A file cannot be read.
    WAVEMMA_IO_ERROR,
    /// A fault of the library's own.
    WAVEMMA_INTERNAL_ERROR,
}

use wavemma_status::*;

pub(crate) struct Failure(wavemma_status, String);

pub(crate) type Outcome<T = ()> = Result<T, Failure>;

impl From<Error> for Failure {
    fn from(error: Error) -> Self {
        let status = match error.kind() {
            ErrorKind::Invalid => WAVEMMA_INVALID,
            ErrorKind::Unsupported => WAVEMMA_UNSUPPORTED,
            ErrorKind::OutOfMemory => WAVEMMA_OUT_OF_MEMORY,
            ErrorKind::Device => WAVEMMA_DEVICE_ERROR,
            ErrorKind::Compiler => WAVEMMA_COMPILER_ERROR,
            ErrorKind::Io => WAVEMMA_IO_ERROR,
            _ => WAVEMMA_INTERNAL_ERROR,
        };
        Self(status, error.to_string())
    }
}

pub(crate) fn invalid(subject: &str, rule: impl Display) -> Failure {
    Failure(WAVEMMA_INVALID, format!("{subject}: {rule}"))
}

thread_local! {
    static LAST_ERROR: RefCell<CString> = RefCell::default();
}

/// Why this thread's last call to fail did so. The text lasts until the next one fails.
#[unsafe(no_mangle)]
pub extern "C" fn wavemma_last_error() -> *const c_char {
    LAST_ERROR.try_with(|text| text.borrow().as_ptr()).unwrap_or(c"".as_ptr())
}

/// The library's version, such as "0.1.0".
#[unsafe(no_mangle)]
pub extern "C" fn wavemma_version() -> *const c_char {
    concat!(env!("CARGO_PKG_VERSION"), "\0").as_ptr().cast()
}

/// Does `work`, and lets no panic out.
pub(crate) fn status_of(work: impl FnOnce() -> Outcome) -> wavemma_status {
    // Rust would print a panic before it is caught. The hook is this library's own, and no other's.
    static SILENCE: Once = Once::new();
    SILENCE.call_once(|| panic::set_hook(Box::new(|_| {})));
    let broken = |_| {
        Err(Failure(
            WAVEMMA_INTERNAL_ERROR,
            "wavemma broke one of its own rules; please report this".to_owned(),
        ))
    };
    let Err(Failure(status, text)) =
        panic::catch_unwind(AssertUnwindSafe(work)).unwrap_or_else(broken)
    else {
        return WAVEMMA_OK;
    };
    _ = LAST_ERROR
        .try_with(|last| last.replace(CString::new(text.replace('\0', "")).unwrap_or_default()));
    status
}

/// Writes what `make` gives, which is called only if there is somewhere to write it.
pub(crate) unsafe fn give<T>(name: &str, to: *mut T, make: impl FnOnce() -> Outcome<T>) -> Outcome {
    if to.is_null() {
        return Err(invalid(name, "it is null; pass where the result should go"));
    }
    // SAFETY: the caller has room for one.
    make().map(|value| unsafe { to.write_unaligned(value) })
}

/// `None` if it is null.
pub(crate) unsafe fn optional_text<'a>(
    name: &str,
    text: *const c_char,
) -> Outcome<Option<&'a str>> {
    // SAFETY: the caller's text ends in NUL.
    let text = (!text.is_null()).then(|| unsafe { CStr::from_ptr(text) }.to_str());
    text.transpose().map_err(|_| invalid(name, "it is not UTF-8"))
}

pub(crate) unsafe fn text<'a>(name: &str, text: *const c_char) -> Outcome<&'a str> {
    // SAFETY: passed on from the caller.
    unsafe { optional_text(name, text) }?.ok_or_else(|| invalid(name, "it is null; pass a string"))
}

/// One of the structs that start with their size. Fields that the caller's header lacks are zero, and those that
/// this library lacks must be.
///
/// # Safety
/// Any bits are a `T`.
pub(crate) unsafe fn sized<T>(name: &str, from: *const T) -> Outcome<T> {
    const LARGEST: usize = 4096;
    if from.is_null() {
        return Err(invalid(name, "it is null; pass a pointer to the struct"));
    }
    let mut own = MaybeUninit::<T>::zeroed();
    // SAFETY: the struct starts with its size, and has so many bytes.
    unsafe {
        let size = from.cast::<usize>().read_unaligned();
        if !(2 * size_of::<usize>()..=LARGEST).contains(&size)
            || !size.is_multiple_of(align_of::<T>())
        {
            return Err(invalid(
                name,
                format!("its `size` is {size}; set that to the sizeof of the struct"),
            ));
        }
        if (size_of::<T>()..size).any(|at| from.cast::<u8>().add(at).read() != 0) {
            let rule = "it sets fields that this version does not know; upgrade the library";
            return Err(Failure(WAVEMMA_UNSUPPORTED, format!("{name}: {rule}")));
        }
        own.as_mut_ptr().cast::<u8>().copy_from(from.cast(), size.min(size_of::<T>()));
        Ok(own.assume_init())
    }
}

/// What a value of one of the header's enums stands for. C lets it be any `int`.
pub(crate) fn meaning<E, T: Copy>(name: &str, value: MaybeUninit<E>, meanings: &[T]) -> Outcome<T> {
    const { assert!(size_of::<E>() == size_of::<i32>()) };
    // SAFETY: every such value comes from C, where it is an initialised `int`.
    let number = unsafe { value.as_ptr().cast::<i32>().read() };
    let found = meanings.get(number as usize).copied();
    found.ok_or_else(|| {
        invalid(name, format!("{number} is none of its values; pass one that the header names"))
    })
}
