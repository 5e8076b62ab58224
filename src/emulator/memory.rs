//! What lies at an address, and whether a lane may touch it.

use std::cell::Cell;
use std::slice;

use super::Check;
use super::abi::{Operation, Region, Request, Window};
use super::cluster::Cluster;
use super::faults::Fault;
use super::grid::{Grid, Shared};
use super::module::{Function, Module};
use super::order::At;
use super::profile::Access;
use crate::toolchain::RED_ZONE_BYTES;

/// A lane checks its accesses to this many regions by itself.
const MOST_WINDOWS: usize = 80;
/// As aligned as any tile needs to be.
const ARRAY_ALIGNMENT: usize = 1024;
/// An address that is farther than this from everything is not described by its neighbour.
const NEAR_BYTES: usize = 1 << 30;

/// One shared array, in this host thread's storage.
struct Array {
    name: String,
    address: usize,
    bytes: usize,
    /// Its place in the block's shared memory, as a GPU would number that.
    offset: usize,
    is_own: bool,
}

/// The memory of one launch, as one host thread sees it.
pub(super) struct Memory<'a> {
    grid: &'a Grid<'a>,
    shared: &'a Shared,
    module: &'a Module,
    /// The read-only regions, then the others as lanes come to them.
    pub windows: Box<[Cell<Window>; MOST_WINDOWS + 1]>,
    /// What C++ keeps beside shared arrays.
    flags: Vec<Region>,
    arrays: Vec<Array>,
    /// The blocks of a cluster take turns in the thread's storage. These are the others' arrays.
    parked: Vec<Vec<u8>>,
    resident: usize,
}

fn holds(start: usize, length: usize, address: usize, bytes: usize) -> bool {
    Region { start, bytes: length, writable: true }.holds(address, bytes)
}

impl<'a> Memory<'a> {
    pub(super) fn new(function: &'a Function, grid: &'a Grid<'a>, shared: &'a Shared) -> Self {
        let (base, dynamic_bytes, mut flags) =
            ((function.module.shared_base)(), grid.shared_bytes, Vec::new());
        let name = "the dynamic shared memory".to_owned();
        let mut arrays =
            vec![Array { name, address: base, bytes: dynamic_bytes, offset: 0, is_own: true }];
        for variable in &function.module.variables {
            let (address, bytes) = (base.wrapping_add_signed(variable.distance), variable.bytes);
            if variable.is_flag {
                flags.push(Region { start: address, bytes, writable: true });
            } else if function.may_use(variable) {
                let name = format!(
                    "shared array `{}`",
                    variable.name.rsplit("::").next().unwrap_or_default()
                );
                arrays.push(Array {
                    name,
                    address,
                    bytes,
                    offset: 0,
                    is_own: function.owns(variable),
                });
            }
        }
        arrays.sort_by_key(|array| !array.is_own);
        let mut end = 0;
        for array in &mut arrays {
            array.offset = end;
            end = (end + array.bytes).next_multiple_of(ARRAY_ALIGNMENT);
        }
        let parked =
            vec![vec![0; if function.cluster_size > 1 { end } else { 0 }]; function.cluster_size];
        let windows = Box::new([(); _].map(|()| Cell::default()));
        let memory = Self {
            grid,
            shared,
            module: &function.module,
            windows,
            flags,
            arrays,
            parked,
            resident: 0,
        };
        let regions = shared.regions.iter().enumerate();
        regions.filter(|(_, it)| !it.writable).for_each(|(index, _)| memory.open_window(index));
        memory
    }

    fn open_window(&self, region: usize) {
        let memory = self.shared.regions[region];
        let shadow = self.shared.shadow.as_ref().filter(|_| memory.writable);
        let is_place = |it: &&Cell<Window>| [0, memory.start].contains(&it.get().memory.start);
        if let Some(window) =
            self.windows[..MOST_WINDOWS].iter().find(is_place).filter(|_| memory.bytes > 0)
        {
            window
                .set(Window { memory, settled: shadow.map_or(0, |it| it.settled_address(region)) });
        }
    }

    /// A range that holds all the shared arrays.
    pub(super) fn shared_span(&self) -> Region {
        let start = self.arrays.iter().map(|it| it.address).min().unwrap_or(0);
        let end = self.arrays.iter().map(|it| it.address + it.bytes).max().unwrap_or(0);
        Region { start, bytes: end - start, writable: true }
    }

    /// All ones is NaN in most float types, so memory that nothing wrote shows in the result.
    pub(super) fn poison(&mut self) {
        self.parked.iter_mut().for_each(|bytes| bytes.fill(0xFF));
        for array in self.arrays.iter().filter(|array| array.is_own) {
            // SAFETY: the array is this thread's, and no lane is running.
            unsafe { (array.address as *mut u8).write_bytes(0xFF, array.bytes) };
        }
    }

    /// Brings the shared memory of `block` to where its lanes look for it.
    pub(super) fn admit(&mut self, block: usize) {
        for array in self.arrays.iter().filter(|_| block != self.resident) {
            // SAFETY: as in `poison`.
            let live = unsafe { slice::from_raw_parts_mut(array.address as *mut u8, array.bytes) };
            self.parked[self.resident][array.offset..][..array.bytes].copy_from_slice(live);
            live.copy_from_slice(&self.parked[block][array.offset..][..array.bytes]);
        }
        self.resident = block;
    }

    pub(super) fn shared_offset(&self, address: usize, bytes: usize) -> Option<usize> {
        let array = self.arrays.iter().find(|it| holds(it.address, it.bytes, address, bytes))?;
        Some(array.offset + (address - array.address))
    }

    #[inline]
    pub(super) fn shared_address(&self, offset: usize, bytes: usize) -> Option<usize> {
        let array = self.arrays.iter().find(|it| holds(it.offset, it.bytes, offset, bytes))?;
        Some(array.address + (offset - array.offset))
    }

    /// The resident block's bytes from `offset` on, or what is wrong with them.
    pub(super) fn shared(&mut self, offset: usize, bytes: usize) -> Result<&mut [u8], String> {
        match self.shared_address(offset, bytes) {
            // SAFETY: as in `poison`; the range is inside an array, and `self` stays borrowed.
            Some(address) => Ok(unsafe { slice::from_raw_parts_mut(address as *mut u8, bytes) }),
            None => Err(format!(
                "it uses {bytes} bytes out of bounds, at {}",
                self.describe_offset(offset)
            )),
        }
    }

    /// The buffer, or the part of the kernel's own variables and constants, that holds these bytes.
    pub(super) fn region_of(&self, address: usize, bytes: usize) -> Option<usize> {
        let regions = &self.shared.regions;
        let index = regions.partition_point(|it| it.start <= address).checked_sub(1)?;
        regions[index].holds(address, bytes).then_some(index)
    }

    /// Just past the end of a buffer or a shared array, where nothing else lies.
    fn is_in_a_red_zone(&self, address: usize, bytes: usize) -> bool {
        let buffers = self.grid.buffers.iter().map(|it| it.region).filter(|it| it.writable);
        let ranges = buffers.map(|it| (it.start, it.bytes));
        let mut all = ranges.chain(self.arrays.iter().map(|it| (it.address, it.bytes)));
        all.any(|(start, length)| holds(start, length + RED_ZONE_BYTES, address, bytes))
    }

    pub(super) fn describe_offset(&self, offset: usize) -> String {
        let array = self.arrays.iter().rfind(|it| it.offset <= offset).unwrap_or(&self.arrays[0]);
        format!("byte {} of {}, which has {}", offset - array.offset, array.name, array.bytes)
    }

    /// `address`, by the buffer or array that it is in or nearest to.
    pub(super) fn describe(&self, address: usize) -> String {
        if let Some(name) = self.module.describe(address) {
            return name;
        }
        let is_shared =
            self.arrays.iter().any(|it| address.abs_diff(it.address) < it.bytes + RED_ZONE_BYTES);
        if let Some(name) = self.grid.namer.filter(|_| !is_shared).and_then(|it| it(address)) {
            return name;
        }
        let buffers = self.grid.buffers.iter().map(|it| {
            (it.region.start, it.region.bytes, format!("the buffer of argument {}", it.argument))
        });
        let arrays = self.arrays.iter().map(|it| (it.address, it.bytes, it.name.clone()));
        let distance = |start: usize, bytes: usize| {
            start.saturating_sub(address).max(address.saturating_sub(start + bytes))
        };
        match buffers.chain(arrays).min_by_key(|it| distance(it.0, it.1)) {
            Some((start, bytes, name)) if distance(start, bytes) < NEAR_BYTES => {
                format!(
                    "byte {} of {name}, which has {bytes}",
                    address.wrapping_sub(start) as isize
                )
            }
            _ if address < 4096 => format!("address {address}, through a null pointer"),
            _ => format!("address {address:#x}, which is in no buffer of the launch"),
        }
    }
}

impl Cluster<'_> {
    /// Judges an access that the lane's own quick test did not pass. A stray one is let through where
    /// it can do no harm, so that the kernel's later faults are found too.
    pub(super) fn access(&mut self, at: At, request: &Request) -> Result<(), Fault> {
        let (what, address, bytes) = (request.what, request.value as usize, request.mask as usize);
        if address.trailing_zeros() < request.index.trailing_zeros() {
            let is_local = self.waves[at.wave].lanes[at.lane].stack.contains(&address);
            self.complain(Check::Alignment, at, |cluster| format!(
                "a misaligned access needs a multiple of {} bytes, and is at {}; align the pointer and the stride, or use a narrower access",
                request.index,
                if is_local { "a local variable".to_owned() } else { cluster.memory.describe(address) }
            ));
            if is_local || bytes == 0 {
                return Ok(());
            }
        }
        if let Some(region) = self.memory.region_of(address, bytes) {
            self.memory.open_window(region);
        }
        self.aligned_access(at, what, address, bytes)
    }

    #[inline(always)]
    pub(super) fn aligned_access(
        &mut self,
        at: At,
        what: Operation,
        address: usize,
        bytes: usize,
    ) -> Result<(), Fault> {
        let (site, writes) = (self.site(at), matches!(what, Operation::Write | Operation::Atomic));
        let offset = self.memory.shared_offset(address, bytes);
        if let Some(offset) = offset {
            let stamp = self.order.stamp(at, site);
            let stamp = if what == Operation::Atomic { stamp.atomic() } else { stamp };
            if what != Operation::AtomicRead {
                self.watch(at, self.waves[at.wave].block, offset..offset + bytes, writes, stamp);
            }
        } else {
            let region = self.memory.region_of(address, bytes);
            let Some(region) = region.filter(|it| !writes || self.shared.regions[*it].writable)
            else {
                return self.stray(at, address, bytes, writes, region.is_some());
            };
            self.watch_global(at, site, region, address..address + bytes, what);
        }
        if matches!(what, Operation::Atomic | Operation::AtomicRead) {
            self.synchronise(at, writes);
        }
        if let Some(costs) = &mut self.costs
            && !self.function.module.image.holds(address, bytes)
        {
            costs.lane_access(at.lane, address, Access { site, offset, bytes, writes });
        }
        Ok(())
    }

    #[cold]
    fn stray(
        &mut self,
        at: At,
        address: usize,
        bytes: usize,
        writes: bool,
        is_read_only: bool,
    ) -> Result<(), Fault> {
        if self.memory.flags.iter().any(|it| it.holds(address, bytes)) {
            return Ok(());
        }
        let message = |cluster: &Self| {
            let verb = if writes { "writes" } else { "reads" };
            let wrong = if is_read_only {
                "to a buffer that was passed as read-only,"
            } else {
                "out of bounds,"
            };
            format!("it {verb} {bytes} bytes {wrong} at {}", cluster.memory.describe(address))
        };
        if writes && !self.memory.is_in_a_red_zone(address, bytes) {
            return Err(self.fault(at, message(self)));
        }
        self.complain(Check::Bounds, at, message);
        Ok(())
    }
}
