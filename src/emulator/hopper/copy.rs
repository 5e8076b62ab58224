//! TMA: boxes between a matrix and swizzled shared memory, and plain runs of bytes.

use std::slice;

use super::{Queue, swizzled};
use crate::emulator::abi::{BoxCopy, BytesCopy, Operation, Request};
use crate::emulator::cluster::Cluster;
use crate::emulator::faults::Fault;
use crate::emulator::memory::Memory;
use crate::emulator::order::At;
use crate::emulator::profile::Access;
use crate::emulator::wave::lanes_in;

const LINE_BYTES: usize = 128;
const CHUNK_BYTES: usize = 16;
const MOST_LINES: usize = 256;

/// The emulator's encoding of a tensor map: a batch of matrices, copied in boxes 128 bytes wide.
#[derive(Clone, Copy, bytemuck::Pod, bytemuck::Zeroable)]
#[repr(C)]
pub(crate) struct TensorMap {
    mark: usize,
    address: usize,
    element_bytes: usize,
    extents: [usize; 3],
    stride_bytes: [usize; 2],
    box_lines: usize,
}

impl TensorMap {
    /// Tells our maps from other bytes.
    const MARK: usize = 0x7465_6E73;

    /// `None` for what the driver refuses too.
    pub(crate) fn new(
        address: usize,
        element_bytes: usize,
        extents: [usize; 3],
        stride_bytes: [usize; 2],
        box_lines: usize,
    ) -> Option<Self> {
        let is_valid = [address, stride_bytes[0], stride_bytes[1]]
            .iter()
            .all(|it| it.is_multiple_of(CHUNK_BYTES))
            && stride_bytes.iter().all(|stride| *stride < 1 << 40)
            && extents.iter().all(|extent| (1..=1 << 32).contains(extent))
            && (1..=MOST_LINES).contains(&box_lines);
        is_valid.then_some(Self {
            mark: Self::MARK,
            address,
            element_bytes,
            extents,
            stride_bytes,
            box_lines,
        })
    }
}

/// One box.
#[derive(Clone, Copy)]
pub(super) struct Transfer {
    map: TensorMap,
    origin: [i64; 3],
    shared: usize,
}

/// What lands in shared memory when its barrier is waited for.
#[derive(Clone, Copy)]
pub(super) enum Delivery {
    Box(Transfer),
    Bytes(BytesCopy),
    Chunk { shared: usize, bytes: [u8; CHUNK_BYTES] },
}

impl Delivery {
    pub(super) fn bytes(&self) -> usize {
        match self {
            Self::Box(transfer) => transfer.bytes(),
            Self::Bytes(copy) => copy.bytes as usize,
            Self::Chunk { .. } => CHUNK_BYTES,
        }
    }

    pub(super) fn load(&self, memory: &mut Memory) -> Result<(), String> {
        match self {
            Self::Box(transfer) => transfer.load(memory),
            Self::Bytes(copy) => {
                // SAFETY: the launch's caller vouches for its pointers, and the checks have seen this one.
                let from = unsafe { slice::from_raw_parts(copy.from as *const u8, self.bytes()) };
                memory.shared(copy.shared as usize, from.len()).map(|to| to.copy_from_slice(from))
            }
            Self::Chunk { shared, bytes } => {
                memory.shared(*shared, CHUNK_BYTES).map(|place| place.copy_from_slice(bytes))
            }
        }
    }
}

/// The part of a box's line that lies inside the matrix.
struct Run {
    /// In the box, before the swizzle.
    offset: usize,
    address: usize,
    bytes: usize,
}

impl Transfer {
    fn bytes(&self) -> usize {
        self.map.box_lines * LINE_BYTES
    }

    fn runs(&self) -> impl Iterator<Item = Run> {
        let (TensorMap { address, element_bytes, extents, stride_bytes, box_lines, .. }, [x, y, z]) =
            (self.map, self.origin);
        let inside = |at: i64, extent| usize::try_from(at).ok().filter(|at| *at < extent);
        let first = x * element_bytes as i64;
        let (start, end) =
            (first.max(0), (first + LINE_BYTES as i64).min((extents[0] * element_bytes) as i64));
        (0..box_lines).filter(move |_| start < end).filter_map(move |line| {
            let skipped = inside(y + line as i64, extents[1])? * stride_bytes[0]
                + inside(z, extents[2])? * stride_bytes[1];
            Some(Run {
                offset: line * LINE_BYTES + (start - first) as usize,
                address: address + skipped + start as usize,
                bytes: (end - start) as usize,
            })
        })
    }

    /// Where the chunk at `offset` in the box is after the swizzle, which goes by the address.
    fn place(&self, offset: usize) -> usize {
        swizzled(self.shared + offset) - self.shared
    }

    fn load(&self, memory: &mut Memory) -> Result<(), String> {
        let tile = memory.shared(self.shared, self.bytes())?;
        tile.fill(0);
        for run in self.runs() {
            // SAFETY: the launch's caller vouches for its maps, and the checks have seen the run.
            let line = unsafe { slice::from_raw_parts(run.address as *const u8, run.bytes) };
            for (chunk, offset) in line.chunks(CHUNK_BYTES).zip((run.offset..).step_by(CHUNK_BYTES))
            {
                tile[self.place(offset)..][..chunk.len()].copy_from_slice(chunk);
            }
        }
        Ok(())
    }

    fn store(&self, memory: &mut Memory) -> Result<(), String> {
        let tile = memory.shared(self.shared, self.bytes())?;
        for run in self.runs() {
            // SAFETY: as in `load`.
            let line = unsafe { slice::from_raw_parts_mut(run.address as *mut u8, run.bytes) };
            for (chunk, offset) in
                line.chunks_mut(CHUNK_BYTES).zip((run.offset..).step_by(CHUNK_BYTES))
            {
                chunk.copy_from_slice(&tile[self.place(offset)..][..chunk.len()]);
            }
        }
        Ok(())
    }
}

impl Cluster<'_> {
    fn transfer(&mut self, copy: &BoxCopy, loads: bool) -> Result<Transfer, String> {
        let mut map: TensorMap =
            bytemuck::pod_read_unaligned(&bytemuck::bytes_of(&copy.map)[..size_of::<TensorMap>()]);
        if map.mark != TensorMap::MARK {
            return Err("its tensor map was not made by this device".to_owned());
        }
        if !loads {
            // The hardware stores whole chunks, past a line's end too.
            map.extents[0] = map.extents[0].next_multiple_of(CHUNK_BYTES / map.element_bytes);
        }
        let transfer =
            Transfer { map, origin: copy.origin.map(i64::from), shared: copy.shared as usize };
        if !transfer.shared.is_multiple_of(LINE_BYTES)
            || transfer.origin[0] * map.element_bytes as i64 % CHUNK_BYTES as i64 != 0
        {
            return Err(format!(
                "a misaligned copy: a box starts on {CHUNK_BYTES} bytes of its line, and on {LINE_BYTES} of shared memory"
            ));
        }
        self.memory.shared(transfer.shared, transfer.bytes())?;
        transfer.runs().try_for_each(|run| self.check_global(run.address, run.bytes))?;
        Ok(transfer)
    }

    fn check_global(&self, address: usize, bytes: usize) -> Result<(), String> {
        if !self.function.is_checked || self.memory.region_of(address, bytes).is_some() {
            return Ok(());
        }
        Err(format!("it copies {bytes} bytes out of bounds, at {}", self.memory.describe(address)))
    }

    fn stores(&mut self, at: At) -> &mut Queue<Transfer> {
        self.hopper.stores.entry((at.wave, at.lane)).or_insert_with(|| Queue::new(&mut self.order))
    }

    pub(super) fn serve_copy(&mut self, at: At, request: &Request) -> Result<(), Fault> {
        match request.what {
            Operation::CommitStores => self.stores(at).committed += 1,
            Operation::WaitForStores => {
                let queue = self.hopper.stores.get_mut(&(at.wave, at.lane));
                let due = queue.map(|queue| queue.wait(request.index, at.wave, &mut self.order));
                let done = due.iter().flatten().try_for_each(|copy| copy.store(&mut self.memory));
                done.map_err(|message| self.fault(at, message))?;
            }
            Operation::SendToBlock => self.send_to_block(at, request)?,
            Operation::LoadBytes => self.load_bytes(at, request)?,
            _ => self.start_copy(at, request)?,
        }
        Ok(())
    }

    fn send_to_block(&mut self, at: At, request: &Request) -> Result<(), Fault> {
        // SAFETY: the prelude passes 16 bytes, and the lane is stopped.
        let bytes = unsafe { *request.details.cast::<[u8; CHUNK_BYTES]>() };
        let (site, shared, block) = (self.site(at), request.index as usize, request.mask as usize);
        let refuse = |message| Fault { at, site, message };
        self.memory.shared(shared, CHUNK_BYTES).map_err(refuse)?;
        let barrier = self.barrier(at, block, request.value as usize).map_err(refuse)?;
        let stamp = barrier.add_copy(at, site, Delivery::Chunk { shared, bytes });
        self.watch(at, block, shared..shared + CHUNK_BYTES, true, stamp);
        Ok(())
    }

    fn load_bytes(&mut self, at: At, request: &Request) -> Result<(), Fault> {
        // SAFETY: `load_bytes` in the prelude passes one, and the lane is stopped.
        let copy = unsafe { *request.details.cast::<BytesCopy>() };
        let (site, shared, bytes) = (self.site(at), copy.shared as usize, copy.bytes as usize);
        let refuse = |message| Fault { at, site, message };
        if !(copy.from | shared | bytes).is_multiple_of(CHUNK_BYTES) {
            return Err(refuse(format!("a misaligned copy: both ends lie on {CHUNK_BYTES} bytes")));
        }
        self.memory.shared(shared, bytes).map_err(refuse)?;
        self.check_global(copy.from, bytes).map_err(refuse)?;
        for block in lanes_in(request.mask) {
            let barrier = self.barrier(at, block, copy.barrier as usize).map_err(refuse)?;
            let stamp = barrier.add_copy(at, site, Delivery::Bytes(copy));
            self.watch(at, block, shared..shared + bytes, true, stamp);
            if let Some(costs) = &mut self.costs {
                costs.traffic(Access { site, offset: Some(shared), bytes, writes: true });
            }
        }
        if let Some(costs) = &mut self.costs {
            costs.traffic(Access { site, offset: None, bytes, writes: false });
        }
        Ok(())
    }

    fn start_copy(&mut self, at: At, request: &Request) -> Result<(), Fault> {
        // SAFETY: `copy_box` in the prelude passes one, and the lane is stopped.
        let copy = unsafe { *request.details.cast::<BoxCopy>() };
        let (site, loads) = (self.site(at), request.what == Operation::LoadBox);
        let refuse = |message| Fault { at, site, message };
        let transfer = self.transfer(&copy, loads).map_err(refuse)?;
        let bytes = transfer.shared..transfer.shared + transfer.bytes();
        for block in lanes_in(if loads { request.mask } else { 1 << self.waves[at.wave].block }) {
            let stamp = if loads {
                self.barrier(at, block, copy.barrier as usize).map_err(refuse)?.add_copy(
                    at,
                    site,
                    Delivery::Box(transfer),
                )
            } else {
                let queue = self.stores(at);
                queue.pending.push_back((queue.stamp(site), transfer));
                queue.stamp(site)
            };
            self.watch(at, block, bytes.clone(), loads, stamp);
            if let Some(costs) = &mut self.costs {
                costs.traffic(Access {
                    site,
                    offset: Some(bytes.start),
                    bytes: bytes.len(),
                    writes: loads,
                });
            }
        }
        if let Some(costs) = &mut self.costs {
            let bytes = transfer.runs().map(|run| run.bytes).sum();
            costs.traffic(Access { site, offset: None, bytes, writes: !loads });
        }
        Ok(())
    }
}
