//! The threads of a host program's OpenMP runtime.

use std::ffi::{c_int, c_uint, c_void};
use std::mem::ManuallyDrop;
use std::path::Path;

use crate::error::{Error, Result};

type Body = unsafe extern "C" fn(*mut c_void);

/// An OpenMP runtime, for [`Stream::on_openmp`](crate::Stream::on_openmp). Its idle threads spin, so a
/// second pool beside them would have to fight for the cores.
#[derive(Clone, Copy, Debug)]
pub struct OpenMp {
    /// GNU's entry, which LLVM's and Intel's runtimes have too.
    parallel: unsafe extern "C" fn(Body, *mut c_void, c_uint, c_uint),
    thread_number: unsafe extern "C" fn() -> c_int,
    threads: usize,
}

impl OpenMp {
    /// The runtime that the shared `library` links to, with one thread.
    ///
    /// # Safety
    /// The library must be sound to load. It stays loaded.
    pub unsafe fn of(library: &Path) -> Result<Self> {
        // Forks are counted from here on.
        super::forks();
        // SAFETY: the caller vouches for the library, and these are the functions' signatures.
        let bind = || unsafe {
            let library = ManuallyDrop::new(libloading::Library::new(library)?);
            let (parallel, thread_number) =
                (*library.get("GOMP_parallel")?, *library.get("omp_get_thread_num")?);
            Ok(Self { parallel, thread_number, threads: 1 })
        };
        bind().map_err(|_: libloading::Error| {
            Error::missing("OpenMP runtime", format!("{} links to none", library.display()))
        })
    }

    /// With a team of this size. Give the program's own: a change of size starts and ends threads.
    pub fn threads(self, threads: usize) -> Self {
        Self { threads: threads.clamp(1, c_int::MAX as usize), ..self }
    }

    /// GNU's runtime waits for ever in a forked child, for threads that are not there.
    pub(crate) fn is_usable(&self) -> bool {
        self.threads == 1 || super::forks() == 0
    }

    pub(crate) fn count(&self) -> usize {
        self.threads
    }

    /// Calls `work` with the number of each thread of the team, which may be smaller than was asked for.
    pub(crate) fn run(&self, work: impl Fn(usize) + Sync) {
        type Task<'a> = &'a (dyn Fn() + Sync);
        unsafe extern "C" fn body(task: *mut c_void) {
            // SAFETY: it points to `task` below, which outlives the team's work.
            unsafe { (*task.cast::<Task<'_>>())() }
        }
        // SAFETY: the call has no preconditions.
        let mut task: Task<'_> = &|| work(unsafe { (self.thread_number)() } as usize);
        // SAFETY: `body` takes that pointer, and the call returns once every thread has.
        unsafe { (self.parallel)(body, (&raw mut task).cast(), self.threads as c_uint, 0) }
    }
}
