//! `mbarrier`: a phase ends when its arrivals are in, and the bytes that they expect have landed.

use super::copy::Delivery;
use crate::emulator::cluster::Cluster;
use crate::emulator::faults::Fault;
use crate::emulator::order::{At, Clock, Engine, Stamp};
use crate::emulator::trace::Site;

const BARRIER_BYTES: usize = 8;

pub(super) struct Barrier {
    init: Stamp,
    /// The copies of phase `n` have the time `n`.
    engine: Engine,
    phases_ended: u32,
    arrivals: usize,
    missing_arrivals: usize,
    expected_bytes: usize,
    copies: Vec<(At, Site, Delivery)>,
    /// What the arrivals so far had seen, and what those of the ended phases had.
    arriving: Clock,
    arrived: Clock,
}

impl Barrier {
    /// Gives the stamp for what the copy writes.
    pub(super) fn add_copy(&mut self, at: At, site: Site, copy: Delivery) -> Stamp {
        self.copies.push((at, site, copy));
        Stamp::of_engine(self.engine, self.phases_ended + 1, site)
    }

    pub(super) fn first_unawaited(&self) -> Option<(At, Site)> {
        self.copies.first().map(|(at, site, _)| (*at, *site))
    }

    fn coming_bytes(&self) -> usize {
        self.copies.iter().map(|(.., copy)| copy.bytes()).sum()
    }

    fn end_phase(&mut self) {
        self.phases_ended += 1;
        (self.missing_arrivals, self.expected_bytes) = (self.arrivals, 0);
        self.arrived.clone_from(&self.arriving);
    }
}

impl Cluster<'_> {
    pub(super) fn init_barrier(
        &mut self,
        at: At,
        offset: usize,
        arrivals: usize,
    ) -> Result<(), String> {
        self.memory.shared(offset, BARRIER_BYTES)?;
        if !(1..1 << 20).contains(&arrivals) {
            return Err(format!(
                "a barrier counts from 1 to 2^20 - 1 arrivals, not {}",
                arrivals as i32
            ));
        }
        let site = self.site(at);
        let barrier = Barrier {
            init: self.order.stamp(at, site),
            engine: self.order.new_engine(),
            phases_ended: 0,
            arrivals,
            missing_arrivals: arrivals,
            expected_bytes: 0,
            copies: Vec::new(),
            arriving: Clock::default(),
            arrived: Clock::default(),
        };
        self.hopper.barriers.insert((self.waves[at.wave].block, offset), barrier);
        Ok(())
    }

    /// The barrier at `offset` in `block`, if `at` may use it.
    pub(super) fn barrier(
        &mut self,
        at: At,
        block: usize,
        offset: usize,
    ) -> Result<&mut Barrier, String> {
        let size = self.function.cluster_size;
        let Some(waves) = self.waves.chunks(self.waves_per_block).nth(block) else {
            return Err(format!(
                "it addresses block {block} of a cluster of {size}; set the size with __cluster_dims__"
            ));
        };
        if self.function.is_checked && waves.iter().all(|wave| wave.live == 0) {
            return Err(format!(
                "it signals block {block} of its cluster, which has left the kernel; drain the ring, or synchronize_cluster, before leaving"
            ));
        }
        let is_ready =
            |it: &&mut Barrier| !self.function.is_checked || self.order.follows(at, it.init);
        self.hopper.barriers.get_mut(&(block, offset)).filter(is_ready).ok_or_else(|| {
            "it uses a barrier that may be uninitialised; call init, then synchronize_cluster"
                .to_owned()
        })
    }

    pub(super) fn arrive(
        &mut self,
        at: At,
        block: usize,
        offset: usize,
        bytes: usize,
    ) -> Result<(), String> {
        self.barrier(at, block, offset)?;
        let barrier = self.hopper.barriers.get_mut(&(block, offset)).expect("it was just found");
        barrier.missing_arrivals = barrier.missing_arrivals.checked_sub(1).ok_or(
            "it arrives at a barrier that has all its arrivals, and copies with no wait for them; wait for the stage first",
        )?;
        barrier.expected_bytes += bytes;
        self.order.release(at.wave, &mut barrier.arriving);
        if barrier.missing_arrivals == 0 && barrier.expected_bytes == 0 && barrier.copies.is_empty()
        {
            barrier.end_phase();
        }
        Ok(())
    }

    /// An arrival in the block's own memory, which an engine makes when it has done its `work`.
    pub(super) fn arrive_after(
        &mut self,
        at: At,
        offset: usize,
        work: Stamp,
    ) -> Result<(), String> {
        let block = self.waves[at.wave].block;
        self.barrier(at, block, offset)?.arriving.include(work);
        self.arrive(at, block, offset, 0)
    }

    /// Whether a lane that waits at a barrier may go on. This is when copies land.
    pub(in crate::emulator) fn barrier_is_open(&mut self, at: At) -> Result<bool, Fault> {
        self.try_wait(at).map_err(|message| self.fault(at, message))
    }

    fn try_wait(&mut self, at: At) -> Result<bool, String> {
        let (request, block) = (self.request(at), self.waves[at.wave].block);
        self.barrier(at, block, request.index as usize)?;
        let barrier = self
            .hopper
            .barriers
            .get_mut(&(block, request.index as usize))
            .expect("it was just found");
        if u64::from(barrier.phases_ended) % 2 == request.value % 2 {
            let (coming, expected) = (barrier.coming_bytes(), barrier.expected_bytes);
            if barrier.missing_arrivals > 0 || coming < expected {
                return Ok(false);
            } else if coming > expected {
                return Err(format!(
                    "the stage that it waits for expects {expected} bytes, but its copies bring {coming}; give expect their sum"
                ));
            }
            barrier.copies.drain(..).try_for_each(|(.., copy)| copy.load(&mut self.memory))?;
            barrier.end_phase();
        }
        if self.order.finish(at.wave, barrier.engine, barrier.phases_ended) {
            self.order.acquire(at.wave, &barrier.arrived);
        }
        Ok(true)
    }

    pub(in crate::emulator) fn endless_wait(&mut self, at: At) -> Fault {
        let barrier =
            &self.hopper.barriers[&(self.waves[at.wave].block, self.request(at).index as usize)];
        let message = format!(
            "a deadlock: it waits at a barrier that lacks {} of its {} arrivals and {} bytes, and no thread can bring them",
            barrier.missing_arrivals,
            barrier.arrivals,
            barrier.expected_bytes.saturating_sub(barrier.coming_bytes())
        );
        self.fault(at, message)
    }
}
