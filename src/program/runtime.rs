//! The state of the one program that a process runs, and the faults that it has reported.

use std::collections::HashSet;
use std::ffi::{c_int, c_void};
use std::sync::{Arc, Mutex, MutexGuard, OnceLock, PoisonError};
use std::time::Instant;
use std::{mem, ptr};

use super::Observer;
use super::cards::Card;
use super::heap::{Heap, Kind};
use super::host_lines::{Calls, HostLines};
use super::repeats::Repeats;
use super::symbols::Symbols;
use crate::emulator::{self, Check, Function, Identity, Options, Outcome, Profile};
use crate::error::{Error, Result};
use crate::target::Target;

/// `hipError_t`.
#[derive(Clone, Copy, PartialEq, Eq)]
#[repr(i32)]
pub(super) enum Status {
    Success = 0,
    InvalidValue = 1,
    InvalidConfiguration = 9,
    InvalidSymbol = 13,
    InvalidMemcpyDirection = 21,
    InvalidDeviceFunction = 98,
}

#[derive(Default)]
struct Record {
    /// What kernels have printed. As on a GPU, it is shown when the host next waits for them.
    printed: String,
    profile: Profile,
    kernel_faults: HashSet<Identity>,
    /// By line and kind.
    host_faults: HashSet<(String, &'static str)>,
}

pub(super) struct Runtime {
    pub target: Target,
    pub card: Card,
    pub options: Options,
    pub profiles: bool,
    observer: &'static dyn Observer,
    pub start: Instant,
    pub lines: HostLines,
    pub heap: Mutex<Heap>,
    pub symbols: Mutex<Symbols>,
    record: Mutex<Record>,
    /// Held while device memory is open to a kernel or a copy.
    pub device: Mutex<Repeats>,
}

static RUNTIME: OnceLock<Runtime> = OnceLock::new();

pub(super) fn runtime() -> &'static Runtime {
    RUNTIME.get().expect("it is started before the program is loaded")
}

pub(super) fn locked<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

fn flush_program_output() {
    // SAFETY: null stands for all of C's streams.
    unsafe { libc::fflush(ptr::null_mut()) };
}

impl Runtime {
    pub(super) fn start(
        target: Target,
        options: Options,
        profiles: bool,
        observer: &'static dyn Observer,
        program: &str,
    ) -> Result<()> {
        unsafe extern "C" {
            fn on_exit(call: extern "C" fn(c_int, *mut c_void), argument: *mut c_void) -> c_int;
        }
        extern "C" fn at_exit(status: c_int, _: *mut c_void) {
            synchronize();
            flush_program_output();
            runtime().observer.exit(status, &mem::take(&mut locked(&runtime().record).profile));
        }
        let mut card = Card::of(target);
        card.compute_units = options.compute_units.map_or(card.compute_units, |it| it as u32);
        let (heap, symbols, record, device) = Default::default();
        let runtime = Self {
            target,
            card,
            options,
            profiles,
            observer,
            start: Instant::now(),
            lines: HostLines::new(program),
            heap,
            symbols,
            record,
            device,
        };
        RUNTIME.set(runtime).map_err(|_| Error::invalid("program", "a process runs only one"))?;
        // SAFETY: it has the type that is asked for. It comes before the program's own, so it runs last.
        unsafe { on_exit(at_exit, ptr::null_mut()) };
        Ok(())
    }

    pub(super) fn end(&self, error: &Error, signal: Option<i32>) -> ! {
        synchronize();
        flush_program_output();
        self.observer.end(error, signal)
    }

    pub(super) fn or_end<T>(&self, outcome: Result<T>) -> T {
        outcome.unwrap_or_else(|error| self.end(&error, None))
    }

    /// Reports a fault of the host's, unless one of this `kind` has been at that line.
    fn complain(&self, calls: &Calls, kind: &'static str, fault: String) {
        let line = self.lines.line(calls).to_string();
        if locked(&self.record).host_faults.insert((line.clone(), kind)) {
            flush_program_output();
            self.observer.fault(&Error::HostFault { line, fault });
        }
    }

    pub(super) fn refuse(&self, kind: &'static str, fault: String) -> Status {
        self.complain(&Calls::here(None), kind, fault);
        Status::InvalidValue
    }

    pub(super) fn guards(&self) -> bool {
        self.options.has(Check::HostAccess)
    }

    /// If `address` is closed to the host, reports that, and opens it so that the program goes on.
    pub(super) fn allow_host_access(&self, address: usize, calls: &Calls) -> bool {
        let heap = locked(&self.heap);
        let Some(allocation) = heap.near(address) else { return false };
        let place = allocation.describe(address, &self.lines);
        let fault = match allocation.kind {
            Kind::Device if !allocation.is_freed() => format!(
                "it touches device memory, at {place}. Copy it with hipMemcpy, or allocate it with hipMallocManaged"
            ),
            _ => format!("it touches memory out of bounds, at {place}"),
        };
        let is_open =
            heap.set_open(address.min(allocation.region.start)..allocation.extent().end, true);
        drop(heap);
        if self.guards() {
            self.complain(calls, "access", fault);
        }
        is_open
    }

    /// What is wrong with these bytes as one side of a copy or a fill, which is `on_device` if it must be.
    fn check_range(
        &self,
        verb: &str,
        address: usize,
        bytes: usize,
        on_device: bool,
    ) -> Result<Kind, String> {
        let heap = locked(&self.heap);
        match heap.near(address) {
            Some(it) if !it.is_freed() && it.region.holds(address, bytes) => Ok(it.kind),
            Some(it) if it.is_freed() => {
                Err(format!("it {verb} {bytes} bytes at {}", it.describe(address, &self.lines)))
            }
            Some(it) => Err(format!(
                "it {verb} {bytes} bytes, past the end of a buffer, from {}",
                it.describe(address, &self.lines)
            )),
            None if address == 0 => Err(format!("it {verb} {bytes} bytes through a null pointer")),
            None if on_device => Err(format!(
                "it {verb} {bytes} bytes at a host pointer, where it needs a device's. Check the pointers and the direction"
            )),
            None => Ok(Kind::None),
        }
    }

    /// Does `work` on `bytes` at each of the addresses, if they pass `check_range`.
    pub(super) fn with_ranges(
        &self,
        sides: &[(&str, usize, bool)],
        bytes: usize,
        work: impl FnOnce(),
    ) -> Status {
        let _device = locked(&self.device);
        let mut closed = Vec::new();
        for &(verb, address, on_device) in sides {
            match self.check_range(verb, address, bytes, on_device) {
                Ok(kind) => closed.extend(
                    (kind == Kind::Device && self.guards()).then_some(address..address + bytes),
                ),
                Err(fault) => return self.refuse("range", fault),
            }
        }
        let set_open = |is_open| {
            closed.iter().for_each(|it| _ = locked(&self.heap).set_open(it.clone(), is_open))
        };
        set_open(true);
        work();
        set_open(false);
        Status::Success
    }

    /// The kernel, and the most dynamic shared memory that it may be launched with.
    pub(super) fn kernel(&self, handle: usize) -> Option<(Arc<Function>, usize)> {
        let found = locked(&self.symbols)
            .kernel(handle, self.options)
            .map(|it| it.map(|it| (it.function.clone(), it.allowed_shared_bytes)));
        let (function, allowed) = self.or_end(found)?;
        let usual =
            (self.card.shared_bytes as usize).saturating_sub(function.static_shared_bytes());
        Some((
            function,
            allowed.filter(|_| self.target.compute_capability().is_some()).unwrap_or(usual),
        ))
    }

    pub(super) fn describe(&self, address: usize) -> Option<String> {
        let known = locked(&self.heap).near(address).map(|it| it.describe(address, &self.lines));
        let of_host = || {
            format!(
                "address {address:#x}, which is no device memory: a host pointer, or a stray one"
            )
        };
        known.or_else(|| (address >= 4096).then(of_host))
    }

    pub(super) fn note(&self, outcome: Outcome) {
        let Outcome { profile, printed, mut findings, is_halted } = outcome;
        let mut record = locked(&self.record);
        record.printed += &printed;
        record.profile = mem::take(&mut record.profile).merged(profile);
        let last = is_halted.then(|| findings.pop()).flatten();
        findings.retain(|it| record.kernel_faults.insert(it.identity.clone()));
        drop(record);
        for finding in findings {
            flush_program_output();
            self.observer.fault(&finding.error);
        }
        last.inspect(|it| self.end(&it.error, None));
    }
}

pub(super) extern "C" fn synchronize() {
    let printed = mem::take(&mut locked(&runtime().record).printed);
    if !printed.is_empty() {
        flush_program_output();
        emulator::show(&printed);
    }
}
