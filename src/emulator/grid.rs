//! Running a grid: clusters of blocks are handed, in order, to the host's threads.

use std::ffi::c_void;
use std::io::{self, Write};
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::sync::{Arc, Condvar, Mutex, PoisonError};
use std::thread;

use rayon::prelude::*;

use super::abi::Region;
use super::buffers::Reachable;
use super::cluster::Cluster;
use super::faults::{Finding, distinct};
use super::global_shadow::GlobalShadow;
use super::open_pages::OpenPages;
use super::{Check, Function, Profile, signal};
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
    /// The address of each.
    pub arguments: *const *const c_void,
    pub buffers: &'a [Reachable],
    /// Says what lies at an address, better than the buffers' arguments do.
    pub namer: Option<&'a (dyn Fn(usize) -> Option<String> + Sync)>,
    /// All its blocks run at once, and may wait for each other.
    pub is_cooperative: bool,
    pub profiles: bool,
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

    fn in_order(mut self) -> String {
        if self.bytes >= MOST_PRINTED_BYTES {
            tracing::warn!(
                "the kernel printed more than {MOST_PRINTED_BYTES} bytes, and some are lost"
            );
        }
        self.pieces.sort();
        self.pieces.into_iter().map(|(_, text)| text).collect()
    }
}

/// Writes what a kernel has printed.
pub(crate) fn show(printed: &str) {
    let mut output = io::stdout().lock();
    // A reader that has gone is no fault of the kernel's.
    let _ = output.write_all(printed.as_bytes()).and_then(|()| output.flush());
}

/// What a launch did.
#[derive(Default)]
pub(crate) struct Outcome {
    /// Empty unless the grid `profiles`.
    pub profile: Profile,
    pub printed: String,
    pub findings: Vec<Finding>,
    /// It was stopped before its end, which the last finding tells of.
    pub is_halted: bool,
}

impl Outcome {
    /// Shows what was printed. An error is the first fault, which holds the others.
    pub(crate) fn finish(self) -> Result<Profile> {
        if !self.printed.is_empty() {
            show(&self.printed);
        }
        let mut errors = self.findings.into_iter().map(|finding| finding.error);
        let Some(mut first) = errors.next() else { return Ok(self.profile) };
        if let Error::Fault { others, .. } = &mut first {
            *others = errors.collect();
        }
        Err(first)
    }
}

/// The blocks of a cooperative launch, at its barrier.
#[derive(Default)]
struct Meeting {
    arrivals: usize,
    /// Some block has ended, so the barrier will not open again.
    is_over: bool,
}

/// What the host's threads share during a launch.
pub(super) struct Shared {
    /// The buffers and the kernel's own memory, in order of address.
    pub regions: Vec<Region>,
    pub shadow: Option<GlobalShadow>,
    pub open_pages: Arc<OpenPages>,
    clusters: usize,
    /// No cluster from this one on is to run.
    end: AtomicUsize,
    meeting: (Mutex<Meeting>, Condvar),
}

impl Shared {
    fn new(grid: &Grid, function: &Function) -> Result<Self> {
        let buffers = grid.buffers.iter().map(|it| it.region);
        let mut regions: Vec<Region> = buffers.chain(function.module.regions()).collect();
        regions.sort_by_key(|it| (it.start, !it.writable));
        regions.dedup_by_key(|it| it.start);
        let watches = function.is_checked && function.options.has(Check::GlobalRaces);
        let open_pages = Arc::new(OpenPages::new());
        // A profile must see every access.
        let opening = Some(&open_pages).filter(|_| !grid.profiles);
        for region in regions.iter().filter(|it| !(watches && it.writable)) {
            opening.inspect(|pages| pages.open_within(*region));
        }
        let shadow = watches.then(|| GlobalShadow::new(&regions, opening.cloned())).transpose()?;
        let clusters = count(grid.blocks) / function.cluster_size;
        Ok(Self {
            regions,
            shadow,
            open_pages,
            clusters,
            end: clusters.into(),
            meeting: Default::default(),
        })
    }

    pub(super) fn wants(&self, cluster: usize) -> bool {
        cluster < self.end.load(Relaxed)
    }

    /// The clusters before it still run, so that every run reports the same fault.
    pub(super) fn stop_after(&self, cluster: usize) {
        self.end.fetch_min(cluster + 1, Relaxed);
    }

    pub(super) fn halt(&self) {
        self.end.store(0, Relaxed);
    }

    /// Waits for all the other blocks. Gives `false` if one has ended instead.
    pub(super) fn meet(&self) -> bool {
        let mut meeting = self.meeting.0.lock().unwrap_or_else(PoisonError::into_inner);
        meeting.arrivals += 1;
        let all = meeting.arrivals.next_multiple_of(self.clusters);
        if meeting.arrivals == all {
            self.meeting.1.notify_all();
        }
        let waited = self.meeting.1.wait_while(meeting, |it| it.arrivals < all && !it.is_over);
        waited.unwrap_or_else(PoisonError::into_inner).arrivals >= all
    }

    fn leave(&self) {
        self.meeting.0.lock().unwrap_or_else(PoisonError::into_inner).is_over = true;
        self.meeting.1.notify_all();
    }
}

impl Grid<'_> {
    fn check(&self, function: &Function) -> Result<()> {
        let (threads, most) = (count(self.threads), function.most_threads);
        if threads > most && function.options.has(Check::LaunchBounds) {
            return Err(Error::Fault {
                kernel: function.name.clone(),
                block: [0; 3],
                thread: most as u32,
                lane: most as u32 % function.target.wave_size(),
                line: function.line.to_string(),
                fault: format!(
                    "its __launch_bounds__ allow {most} threads in a block, but the launch has {threads}. Raise them, or launch smaller blocks"
                ),
                others: Box::default(),
            });
        }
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
        } else if self.is_cooperative && count(self.blocks) * threads > MOST_LANES {
            format!(
                "the emulator runs cooperative launches of at most {MOST_LANES} threads; launch fewer blocks"
            )
        } else if self.profiles && !function.is_checked {
            "a profile is taken by the checks; turn them on".to_owned()
        } else {
            return Ok(());
        };
        Err(Error::invalid("launch", rule))
    }

    /// An error is a launch that cannot start.
    ///
    /// # Safety
    /// The kernel must be sound to run on this grid with these arguments.
    pub(crate) unsafe fn run(&self, function: &Function) -> Result<Outcome> {
        self.check(function)?;
        let shared = Shared::new(self, function)?;
        let task = Task::start(format!("emulating {}", function.name), shared.clusters);
        let (next, printed) = (AtomicUsize::new(0), Mutex::new(Printed::default()));
        let work = |_| {
            let _catching = signal::Catching::start(function.module.image);
            let mut cluster =
                Cluster::new(self, function, &shared).inspect_err(|_| shared.leave())?;
            loop {
                let index = next.fetch_add(1, Relaxed);
                if !shared.wants(index) {
                    return Ok((cluster.profile(), cluster.findings));
                }
                // SAFETY: passed on from the caller.
                unsafe { cluster.run(index) };
                if self.is_cooperative {
                    shared.leave();
                }
                if !cluster.printed.is_empty() {
                    let text = std::mem::take(&mut cluster.printed);
                    printed.lock().unwrap_or_else(PoisonError::into_inner).add(index, text);
                }
                task.advance(1);
            }
        };
        let parts: Result<Vec<_>> = if self.is_cooperative {
            thread::scope(|scope| {
                let all =
                    Vec::from_iter((0..shared.clusters).map(|it| scope.spawn(move || work(it))));
                all.into_iter().map(|it| it.join().expect("the emulator does not panic")).collect()
            })
        } else {
            let lanes = count(self.threads) * function.cluster_size;
            let most = if function.options.debug { 1 } else { MOST_LANES / lanes };
            let workers = threads::count().min(shared.clusters).min(most);
            threads::run(|| (0..workers).into_par_iter().map(work).collect())
        };
        if shared.shadow.as_ref().is_some_and(GlobalShadow::is_full) {
            tracing::warn!(
                "{} ran too long for all its accesses to be checked for races in global memory; use a smaller problem",
                function.name
            );
        }
        let (profiles, findings): (Vec<Profile>, Vec<_>) = parts?.into_iter().unzip();
        let mut findings = distinct(findings.into_iter().flatten().collect());
        // Each of the host's threads tells of a halt, and one is enough.
        let halt = findings.extract_if(.., |it| it.is_halt).collect::<Vec<_>>().into_iter().next();
        Ok(Outcome {
            is_halted: halt.is_some(),
            profile: profiles.into_iter().fold(Profile::default(), Profile::merged),
            printed: printed.into_inner().unwrap_or_else(PoisonError::into_inner).in_order(),
            findings: findings.into_iter().chain(halt).collect(),
        })
    }
}
