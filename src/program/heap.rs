//! A program's allocations. Device memory is closed to the host but while a kernel or a copy runs.
//!
//! No address is used twice, so a pointer to freed memory is always known for one.

use std::collections::BTreeMap;
use std::ffi::c_void;
use std::ops::Range;

use super::host_lines::{Calls, HostLines};
use crate::emulator::{Reachable, Region};
use crate::toolchain::RED_ZONE_BYTES;

const ARENA_BYTES: usize = 64 << 30;
/// A multiple of every host's page.
const GRAIN: usize = 64 << 10;

/// `memory`, in `device/prelude/host/services.hpp`.
#[derive(Clone, Copy, PartialEq, Eq)]
#[repr(i32)]
pub(super) enum Kind {
    None,
    Device,
    Pinned,
    Managed,
}

pub(super) enum Origin {
    Allocated {
        made: Calls,
        freed: Option<Calls>,
    },
    /// A `__device__` or `__constant__` variable of this name.
    Variable(String),
    /// The program's own memory, which it registered there.
    Lent(Calls),
}

pub(super) struct Allocation {
    pub region: Region,
    pub kind: Kind,
    pub origin: Origin,
}

impl Allocation {
    pub(super) fn is_freed(&self) -> bool {
        matches!(self.origin, Origin::Allocated { freed: Some(_), .. })
    }

    /// With its red zone.
    pub(super) fn extent(&self) -> Range<usize> {
        let bytes = match self.origin {
            Origin::Allocated { .. } => {
                (self.region.bytes + RED_ZONE_BYTES).next_multiple_of(GRAIN)
            }
            _ => self.region.bytes,
        };
        self.region.start..self.region.start + bytes
    }

    pub(super) fn describe(&self, address: usize, lines: &HostLines) -> String {
        let (offset, bytes) = (address.wrapping_sub(self.region.start) as isize, self.region.bytes);
        match &self.origin {
            Origin::Variable(name) => format!("byte {offset} of `{name}`, which has {bytes}"),
            Origin::Allocated { made, freed: None } | Origin::Lent(made) => {
                format!("byte {offset} of the buffer from {}, which has {bytes}", lines.line(made))
            }
            Origin::Allocated { made, freed: Some(freed) } => {
                format!(
                    "byte {offset} of the buffer from {}, which was freed at {}: a use after free",
                    lines.line(made),
                    lines.line(freed)
                )
            }
        }
    }
}

struct Arena {
    used: Range<usize>,
    end: usize,
    is_device: bool,
}

#[derive(Default)]
pub(super) struct Heap {
    arenas: Vec<Arena>,
    /// By address, the freed ones too.
    allocations: BTreeMap<usize, Allocation>,
    live: BTreeMap<usize, Region>,
    pub device_bytes: usize,
}

/// Fresh pages that nothing may touch: at `start`, or anywhere if that is 0.
///
/// # Safety
/// What was at `start` is lost.
unsafe fn map_closed(start: usize, bytes: usize) -> Option<usize> {
    let flags = libc::MAP_PRIVATE
        | libc::MAP_ANONYMOUS
        | libc::MAP_NORESERVE
        | if start == 0 { 0 } else { libc::MAP_FIXED };
    // SAFETY: passed on from the caller.
    let mapped = unsafe { libc::mmap(start as *mut c_void, bytes, libc::PROT_NONE, flags, -1, 0) };
    (mapped != libc::MAP_FAILED).then_some(mapped as usize)
}

impl Heap {
    /// Zeros, which are open unless they are the device's and it `is_guarded`.
    pub(super) fn allocate(&mut self, bytes: usize, kind: Kind, is_guarded: bool) -> Option<usize> {
        let (is_device, size) = (
            kind == Kind::Device,
            bytes.checked_add(RED_ZONE_BYTES + GRAIN)?.checked_next_multiple_of(GRAIN)?,
        );
        let has_room = |it: &Arena| it.is_device == is_device && size <= it.end - it.used.end;
        if !self.arenas.iter().any(has_room) {
            let whole = size.checked_add(2 * GRAIN)?.max(ARENA_BYTES);
            // SAFETY: the system chooses the place.
            let start = unsafe { map_closed(0, whole) }?.next_multiple_of(GRAIN);
            self.arenas.push(Arena { used: start..start, end: start + whole - GRAIN, is_device });
        }
        let arena = self.arenas.iter_mut().find(|it| has_room(it))?;
        // The gap before it tells a negative index from one past the end of the last.
        let region = Region { start: arena.used.end + GRAIN, bytes, writable: true };
        arena.used.end += size;
        let allocation = Allocation {
            region,
            kind,
            origin: Origin::Allocated { made: Calls::here(None), freed: None },
        };
        if !(is_device && is_guarded) {
            self.set_open(allocation.extent(), true).then_some(())?;
        }
        self.device_bytes += if is_device { bytes } else { 0 };
        self.live.insert(region.start, region);
        self.allocations.insert(region.start, allocation);
        Some(region.start)
    }

    pub(super) fn add_variable(&mut self, name: String, start: usize, bytes: usize) {
        let region = Region { start, bytes, writable: true };
        self.allocations.insert(
            start,
            Allocation { region, kind: Kind::Device, origin: Origin::Variable(name) },
        );
    }

    /// Registers the program's own memory, or with no `bytes` ends that. Gives whether it could.
    pub(super) fn lend(&mut self, start: usize, bytes: usize) -> bool {
        match self.near(start).map(|it| &it.origin) {
            Some(Origin::Lent(_)) if bytes == 0 => {
                self.live.remove(&start).and(self.allocations.remove(&start)).is_some()
            }
            None if start != 0 && bytes > 0 => {
                let (region, origin) =
                    (Region { start, bytes, writable: true }, Origin::Lent(Calls::here(None)));
                self.allocations.insert(start, Allocation { region, kind: Kind::Pinned, origin });
                self.live.insert(start, region).is_none()
            }
            _ => false,
        }
    }

    /// Gives whether an allocation started there.
    pub(super) fn free(&mut self, start: usize) -> bool {
        let Some(it) = self.allocations.get_mut(&start) else { return false };
        let Origin::Allocated { freed: freed @ None, .. } = &mut it.origin else { return false };
        *freed = Some(Calls::here(None));
        self.live.remove(&start);
        self.device_bytes -= if it.kind == Kind::Device { it.region.bytes } else { 0 };
        // SAFETY: the pages are this allocation's alone.
        unsafe { map_closed(start, it.extent().len()) };
        true
    }

    /// The allocation that `address` is in, or just before or after.
    pub(super) fn near(&self, address: usize) -> Option<&Allocation> {
        let before = self
            .allocations
            .range(..=address)
            .next_back()
            .filter(|it| it.1.extent().contains(&address));
        let after = || {
            self.allocations
                .range(address..)
                .next()
                .filter(|it| it.0 - address <= GRAIN && self.holds(address))
        };
        before.or_else(after).map(|it| it.1)
    }

    fn holds(&self, address: usize) -> bool {
        self.arenas.iter().any(|it| it.used.contains(&address))
    }

    pub(super) fn buffers(&self) -> Vec<Reachable> {
        self.live.values().map(|&region| Reachable { region, argument: 0 }).collect()
    }

    /// Lets the host touch the pages of `bytes`, or not, if they are an arena's. Gives whether it did.
    pub(super) fn set_open(&self, bytes: Range<usize>, is_open: bool) -> bool {
        let (start, end) = (bytes.start / GRAIN * GRAIN, bytes.end.next_multiple_of(GRAIN));
        let access = if is_open { libc::PROT_READ | libc::PROT_WRITE } else { libc::PROT_NONE };
        let is_ours = self.arenas.iter().any(|it| it.used.start <= start && end <= it.used.end);
        // SAFETY: the pages are an arena's, to which Rust holds no reference.
        is_ours && unsafe { libc::mprotect(start as *mut c_void, end - start, access) } == 0
    }

    pub(super) fn set_device_open(&self, is_open: bool) {
        for arena in self.arenas.iter().filter(|it| it.is_device) {
            self.set_open(arena.used.clone(), is_open);
        }
    }
}
