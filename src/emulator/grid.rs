//! Running a grid: clusters of blocks are handed, in order, to the host's threads.

use std::ffi::c_void;
use std::io::{self, Write};
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::sync::{Mutex, PoisonError};

use rayon::prelude::*;

use super::buffers::Reachable;
use super::cluster::Cluster;
use super::{Function, Profile, signal};
use crate::error::{Error, Result};
use crate::progress::Task;
use crate::threads;

/// Each lane's stack takes two of the 65,530 mappings that Linux allows a process.
const MOST_LANES: usize = 16384;
const LARGEST_CLUSTER: usize = 8;
/// As on a GPU, what is printed past the buffer's end is lost.
pub(super) const MOST_PRINTED_BYTES: usize = 16 << 20;

pub(crate) struct Grid<'a> {
    pub blocks: [u32; 3],
    pub threads: [u32; 3],
    pub shared_bytes: usize,
    pub arguments: &'a [*const c_void],
    pub buffers: &'a [Reachable],
}

// SAFETY: the arguments are only read, by kernels, and outlive the launch.
unsafe impl Sync for Grid<'_> {}

pub(super) fn count(size: [u32; 3]) -> usize {
    size.iter().map(|&extent| extent as usize).product()
}

pub(super) fn unflatten(index: usize, size: [u32; 3]) -> [u32; 3] {
    let (x, y) = (size[0] as usize, size[1] as usize);
    [index % x, index / x % y, index / x / y].map(|part| part as u32)
}

/// What the kernel has printed, by cluster.
#[derive(Default)]
struct Printed {
    pieces: Vec<(usize, String)>,
    bytes: usize,
}

impl Printed {
    fn add(&mut self, cluster: usize, text: String) {
        let has_room = self.bytes < MOST_PRINTED_BYTES;
        self.bytes += text.len();
        if has_room {
            self.pieces.push((cluster, text));
        }
    }

    fn show(mut self) {
        self.pieces.sort();
        let mut output = io::stdout().lock();
        // A reader that has gone is no fault of the kernel's.
        let _ = self
            .pieces
            .iter()
            .try_for_each(|(_, text)| output.write_all(text.as_bytes()))
            .and_then(|()| output.flush());
        if self.bytes >= MOST_PRINTED_BYTES {
            tracing::warn!(
                "the kernel printed more than {MOST_PRINTED_BYTES} bytes, and some are lost"
            );
        }
    }
}

impl Grid<'_> {
    fn check(&self, function: &Function, profiles: bool) -> Result<()> {
        let (target, fixed, cluster) =
            (function.target, function.static_shared_bytes(), function.cluster_size);
        let rule = if fixed + self.shared_bytes > target.shared_bytes() as usize {
            format!(
                "{target} gives a block at most {} bytes of shared memory, but the kernel declares {fixed} and the launch adds {}",
                target.shared_bytes(),
                self.shared_bytes
            )
        } else if cluster > LARGEST_CLUSTER {
            format!("the emulator runs clusters of at most {LARGEST_CLUSTER} blocks, along x only")
        } else if !(self.blocks[0] as usize).is_multiple_of(cluster) {
            format!(
                "the kernel has clusters of {cluster} blocks, so the grid's x must be a multiple of that, not {}",
                self.blocks[0]
            )
        } else if profiles && !function.is_checked {
            "a profile is taken by the checks; turn them on".to_owned()
        } else {
            return Ok(());
        };
        Err(Error::invalid("launch", rule))
    }

    /// The profile is empty unless it `profiles`.
    ///
    /// # Safety
    /// The kernel must be sound to run on this grid with these arguments.
    pub(crate) unsafe fn run(&self, function: &Function, profiles: bool) -> Result<Profile> {
        self.check(function, profiles)?;
        let clusters = count(self.blocks) / function.cluster_size;
        let most = if function.options.debug {
            1
        } else {
            MOST_LANES / (count(self.threads) * function.cluster_size)
        };
        let task = Task::start(format!("emulating {}", function.name), clusters);
        // The clusters before a faulty one still run, so that every run reports the same fault.
        let (next, first_faulty) = (AtomicUsize::new(0), AtomicUsize::new(clusters));
        let printed = Mutex::new(Printed::default());
        let work = |_| {
            let _catching = signal::Catching::start();
            let mut cluster = Cluster::new(self, function, profiles).map_err(|error| (0, error))?;
            loop {
                let index = next.fetch_add(1, Relaxed);
                let is_wanted = || index < first_faulty.load(Relaxed);
                if !is_wanted() {
                    return Ok(cluster.profile());
                }
                // SAFETY: passed on from the caller.
                let outcome = unsafe { cluster.run(index, is_wanted) };
                if !cluster.printed.is_empty() {
                    printed
                        .lock()
                        .unwrap_or_else(PoisonError::into_inner)
                        .add(index, std::mem::take(&mut cluster.printed));
                }
                if let Err(error) = outcome {
                    first_faulty.fetch_min(index, Relaxed);
                    return Err((index, error));
                }
                task.advance(1);
            }
        };
        let workers = threads::count().min(clusters).min(most);
        let mut outcomes: Vec<Result<Profile, (usize, Error)>> =
            threads::run(|| (0..workers).into_par_iter().map(work).collect());
        printed.into_inner().unwrap_or_else(PoisonError::into_inner).show();
        outcomes.sort_by_key(|outcome| outcome.as_ref().err().map(|(index, _)| *index));
        outcomes.into_iter().try_fold(Profile::default(), |sum, part| {
            Ok(sum.merged(part.map_err(|(_, error)| error)?))
        })
    }
}
