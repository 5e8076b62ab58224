//! The asynchronous engines from Hopper on: barriers in shared memory, tensor copies, warp-group multiplies, and
//! Blackwell's tensor memory.
//!
//! Each of Hopper's does its work as late as it may, when it is waited for, so that a missing wait shows.

mod barrier;
mod copy;
mod multiply;
mod operand;
mod tensor_memory;

use std::collections::BTreeMap;

pub(crate) use copy::TensorMap;

use super::abi::{Operation, Request};
use super::cluster::Cluster;
use super::faults::Fault;
use super::order::At;
use super::queue::Queue;

/// Within each eight lines of 128 bytes, a line's 16-byte chunks are permuted by its number.
fn swizzled(offset: usize) -> usize {
    offset ^ (offset >> 7 & 7) << 4
}

/// The engines of one cluster.
#[derive(Default)]
pub(super) struct Hopper {
    /// By block and offset.
    barriers: BTreeMap<(usize, usize), barrier::Barrier>,
    /// By wave and lane.
    stores: BTreeMap<(usize, usize), Queue<copy::Transfer>>,
    /// By wave.
    multiplies: BTreeMap<usize, multiply::Multiplies>,
    /// By block.
    tensor_memories: BTreeMap<usize, tensor_memory::TensorMemory>,
}

impl Cluster<'_> {
    /// Answers a request that one lane makes of the engines.
    pub(super) fn serve_hopper(&mut self, at: At, request: &Request) -> Result<(), Fault> {
        let (index, value) = (request.index as usize, request.value as usize);
        let answer = match request.what {
            Operation::SharedAddress => self.memory.shared_offset(value, 1).ok_or_else(|| {
                format!(
                    "it needs a pointer into shared memory, but this is out of bounds, at {}",
                    self.memory.describe(value)
                )
            }),
            Operation::SharedPointer => {
                self.memory.shared(index, value).map(|bytes| bytes.as_mut_ptr() as usize)
            }
            Operation::BarrierInit => self.init_barrier(at, index, value).map(|()| 0),
            Operation::BarrierArrive => {
                self.arrive(at, request.mask as usize, index, value).map(|()| 0)
            }
            Operation::TensorMultiply | Operation::TensorCommit => {
                return self.serve_tensor_memory(at, request);
            }
            _ => return self.serve_copy(at, request),
        };
        let answer = answer.map_err(|message| self.fault(at, message))?;
        self.waves[at.wave].lanes[at.lane].answer(answer as u64);
        Ok(())
    }

    /// The block's shared memory, and its registers, go to another when it ends.
    pub(super) fn check_nothing_is_pending(&self) -> Result<(), Fault> {
        let Hopper { barriers, stores, multiplies, tensor_memories } = &self.hopper;
        let loads = barriers.values().filter_map(barrier::Barrier::first_unawaited);
        let stores = stores
            .iter()
            .filter_map(|(&(wave, lane), it)| Some((At { wave, lane }, it.first_site()?)));
        let multiplies = multiplies
            .iter()
            .filter_map(|(&wave, it)| Some((At { wave, lane: 0 }, it.queue.first_site()?)));
        let message = "the block ends with no wait for this asynchronous operation; wait for its stage, drain its queue, or wait_for its sum";
        let first = loads.chain(stores).chain(multiplies).next();
        let unawaited = first.map(|(at, site)| Fault { at, site, message: message.to_owned() });
        unawaited
            .or_else(|| tensor_memories.values().find_map(|it| it.first_leak()))
            .map_or(Ok(()), Err)
    }
}
