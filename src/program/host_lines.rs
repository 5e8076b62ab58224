//! Where in a program's source its host code is.

use std::collections::HashMap;
use std::ffi::c_void;
use std::mem;
use std::sync::{Mutex, PoisonError};

use crate::emulator::{Line, Place};
use crate::toolchain::library::c_text;

const MOST_FRAMES: usize = 48;

/// An address in each of a thread's running calls, innermost first.
#[derive(Clone, Default)]
pub(super) struct Calls(Vec<usize>);

impl Calls {
    /// If a signal has interrupted the thread, that was at `instruction`.
    pub(super) fn here(instruction: Option<usize>) -> Self {
        let mut frames = [std::ptr::null_mut(); MOST_FRAMES];
        // SAFETY: the array has that many places.
        let count = unsafe { libc::backtrace(frames.as_mut_ptr(), MOST_FRAMES as i32) };
        let resumes = frames[..count as usize].iter().map(|it| *it as usize);
        Self(
            resumes
                .map(|it| if Some(it) == instruction { it } else { it.wrapping_sub(1) })
                .collect(),
        )
    }
}

/// The path of the library that holds `address`, and where it is loaded.
fn library_of(address: usize) -> Option<(String, usize)> {
    // SAFETY: zeros are a valid `Dl_info`, and the name that the call gives is a C string or null.
    unsafe {
        let mut found: libc::Dl_info = mem::zeroed();
        libc::dladdr(address as *const c_void, &mut found);
        Some((c_text(found.dli_fname)?, found.dli_fbase as usize))
    }
}

/// The line tables of the program and of its own libraries, by path. Each is read when first wanted.
pub(super) struct HostLines(Mutex<HashMap<String, Option<addr2line::Loader>>>);

impl HostLines {
    pub(super) fn new(program: &str) -> Self {
        Self(Mutex::new(HashMap::from([(program.to_owned(), None)])))
    }

    /// Counts the library that holds `address` as the program's own.
    pub(super) fn add_library(&self, address: usize) {
        if let Some((path, _)) = library_of(address) {
            self.0.lock().unwrap_or_else(PoisonError::into_inner).entry(path).or_default();
        }
    }

    /// The innermost line of the user's own.
    pub(super) fn line(&self, calls: &Calls) -> Line {
        let (mut libraries, mut place) =
            (self.0.lock().unwrap_or_else(PoisonError::into_inner), Place::default());
        for (address, (path, base)) in calls.0.iter().filter_map(|&it| Some((it, library_of(it)?)))
        {
            let Some(tables) = libraries.get_mut(&path) else { continue };
            *tables = tables.take().or_else(|| addr2line::Loader::new(path).ok());
            tables.iter().for_each(|tables| place.add_caller(tables, address - base));
        }
        place.line
    }
}
