//! A lane's direct copies from global to shared memory (`cp.async`, and gfx950's loads to LDS), and
//! `ldmatrix`. A copy lands as late as it may, when it is waited for, so that a missing wait shows.

use std::collections::BTreeMap;
use std::{array, slice};

use arrayvec::ArrayVec;

use super::abi::{Matrices, Operation, Request};
use super::cluster::Cluster;
use super::faults::Fault;
use super::order::At;
use super::profile::Access;
use super::queue::Queue;

const LARGEST_COPY: usize = 16;

struct DirectCopy {
    /// In the block's shared memory.
    offset: usize,
    data: ArrayVec<u8, LARGEST_COPY>,
}

/// By wave and lane.
#[derive(Default)]
pub(super) struct Copies(BTreeMap<(usize, usize), Queue<DirectCopy>>);

impl Copies {
    /// The block's shared memory goes to another when it ends.
    pub(super) fn check_all_landed(&self) -> Result<(), Fault> {
        let message = "the block ends with no wait for this copy; call commit_copies(), then wait_for_copies()";
        let pending = |(&(wave, lane), queue): (_, &Queue<_>)| {
            Some(Fault {
                at: At { wave, lane },
                site: queue.first_site()?,
                message: message.into(),
            })
        };
        self.0.iter().find_map(pending).map_or(Ok(()), Err)
    }
}

impl Cluster<'_> {
    fn copies_of(&mut self, at: At) -> &mut Queue<DirectCopy> {
        self.copies.0.entry((at.wave, at.lane)).or_insert_with(|| Queue::new(&mut self.order))
    }

    /// The offset in shared memory that the copy writes to, or what is wrong with it.
    fn check_copy(
        &self,
        to: usize,
        from: usize,
        bytes: usize,
        read: usize,
    ) -> Result<usize, String> {
        let place = |address| self.memory.describe(address);
        if ![4, 8, LARGEST_COPY].contains(&bytes) || read > bytes {
            return Err(format!(
                "a copy has 4, 8 or 16 bytes and reads no more, but this has {bytes} and reads {read}"
            ));
        }
        if let Some(address) =
            (read > 0).then_some(from).into_iter().chain([to]).find(|it| it % bytes != 0)
        {
            return Err(format!(
                "a misaligned copy needs a multiple of {bytes} bytes, and is at {}; align the pointer and the stride, or state a smaller alignment",
                place(address)
            ));
        }
        let outside = |at| format!("it copies {bytes} bytes out of bounds, at {}", place(at));
        if read > 0 && self.function.is_checked && self.memory.region_of(from, read).is_none() {
            return Err(outside(from));
        }
        self.memory.shared_offset(to, bytes).ok_or_else(|| outside(to))
    }

    pub(super) fn start_direct_copy(&mut self, at: At, request: &Request) -> Result<(), Fault> {
        let (from, bytes, read) =
            (request.mask as usize, request.index as usize & 0xFF, request.index as usize >> 8);
        let offset = self
            .check_copy(request.value as usize, from, bytes, read)
            .map_err(|why| self.fault(at, why))?;
        let (site, mut data) = (self.site(at), ArrayVec::from([0; LARGEST_COPY]));
        data.truncate(bytes);
        if read > 0 {
            // SAFETY: the checks have seen the source; without them, the launch's caller vouches for it.
            data[..read].copy_from_slice(unsafe { slice::from_raw_parts(from as *const u8, read) });
            if let Some(region) = self.memory.region_of(from, read) {
                self.watch_global(at, site, region, from..from + read, Operation::Read);
            }
        }
        let queue = self.copies_of(at);
        let stamp = queue.stamp(site);
        queue.pending.push_back((stamp, DirectCopy { offset, data }));
        if let Some(costs) = &mut self.costs {
            costs.lane_access(
                at.lane,
                offset,
                Access { site, offset: Some(offset), bytes, writes: true },
            );
            if read > 0 {
                costs.lane_access(
                    at.lane,
                    from,
                    Access { site, offset: None, bytes: read, writes: false },
                );
            }
        }
        self.watch(at, self.waves[at.wave].block, offset..offset + bytes, true, stamp);
        Ok(())
    }

    pub(super) fn commit_copies(&mut self, at: At) {
        self.copies_of(at).committed += 1;
    }

    pub(super) fn wait_for_copies(&mut self, at: At, unfinished: u32) {
        let Some(queue) = self.copies.0.get_mut(&(at.wave, at.lane)) else { return };
        for DirectCopy { offset, data } in queue.wait(unfinished, at.wave, &mut self.order) {
            let bytes = self.memory.shared(offset, data.len());
            bytes.expect("it was in an array when it started").copy_from_slice(&data);
        }
    }

    /// Each eight lanes of `wave` offer the rows of one matrix. Each four get a row or a column of
    /// every matrix, two elements to a lane.
    pub(super) fn deal_matrices(&mut self, wave: usize, transposed: bool) {
        // SAFETY: `deal_matrices` in the prelude passes one, and the lanes are stopped.
        let of = |lane| unsafe { *self.request(At { wave, lane }).details.cast::<Matrices>() };
        // SAFETY: it points to the lane's own copy of the row.
        let rows: [[u16; 8]; 32] = array::from_fn(|lane| unsafe { *of(lane).row });
        for lane in 0..rows.len() {
            let element = |matrix: usize, half: usize| {
                let (line, position) = (lane / 4, lane % 4 * 2 + half);
                let (row, col) = if transposed { (position, line) } else { (line, position) };
                rows[8 * matrix + row][col]
            };
            let dealt = array::from_fn(|matrix| [element(matrix, 0), element(matrix, 1)]);
            // SAFETY: it points to four words of the lane's, which nothing else borrows.
            unsafe { *of(lane).dealt = dealt };
        }
    }
}
