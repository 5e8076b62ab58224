//! Running the blocks of one cluster, which is usually one block, on one host thread.
//!
//! A lane runs until it makes a request. One that concerns the lane alone is answered at once; at
//! any other it waits for its wave, its block or a barrier. When nothing can move, that is a fault.

use std::collections::HashSet;
use std::ptr;

use super::Check;
use super::abi::{AccessLog, LaneState, Operation, Request};
use super::copies::Copies;
use super::faults::{Fault, Finding};
use super::grid::{Grid, MOST_PRINTED_BYTES, Shared, count, unflatten};
use super::hopper::Hopper;
use super::lane::{LANES_BY_STACK, Lane, STACK_BYTES, Stacks, suspend};
use super::matrix::MatrixUnit;
use super::memory::Memory;
use super::module::Function;
use super::order::{At, Order};
use super::profile::{Costs, Profile};
use super::quiet::{Quiet, Scope};
use super::races::Races;
use super::shadow::Shadow;
use super::signal::Trap;
use super::stop;
use super::trace::{Site, Sites};
use super::wave::{Wave, lanes_in};
use crate::error::Result;
use crate::toolchain::library::c_text;

/// A checked lane gives way after this many steps, so that one which spins starves no other.
const STEPS_PER_TURN: u32 = 1 << 14;
/// About what a request costs, in steps, so that the limit comes as soon in any loop.
const STEPS_PER_REQUEST: u64 = 8;

pub(super) struct Cluster<'a> {
    pub grid: &'a Grid<'a>,
    pub shared: &'a Shared,
    /// Its place among the grid's clusters.
    pub index: usize,
    pub function: &'a Function,
    pub wave_size: usize,
    pub waves_per_block: usize,
    pub waves: Vec<Wave>,
    stacks: Stacks,
    /// Since it last wrote a new byte of global memory.
    pub steps: u64,
    pub memory: Memory<'a>,
    pub order: Order,
    /// One for each block, if the kernel is checked.
    pub shadows: Vec<Shadow>,
    pub quiet: Quiet,
    pub log: Box<AccessLog>,
    pub sites: Sites<'a>,
    pub matrix: MatrixUnit,
    pub copies: Copies,
    pub hopper: Hopper,
    pub costs: Option<Costs>,
    pub printed: String,
    pub races: Races<'a>,
    pub findings: Vec<Finding>,
    pub reported: HashSet<(Option<Check>, [Site; 2])>,
    /// A lane has ended at a fault. The others run until they would meet.
    has_lost_a_lane: bool,
    /// It has stopped the whole launch.
    pub has_halted: bool,
    /// A fault has left part of a tile unwritten.
    pub has_holes: bool,
    /// Some fragment's data is the pattern that marks one which was never set.
    pub data_looks_unset: bool,
}

impl<'a> Cluster<'a> {
    pub(super) fn new(
        grid: &'a Grid<'a>,
        function: &'a Function,
        shared: &'a Shared,
    ) -> Result<Self> {
        let (wave_size, threads) = (function.target.wave_size() as usize, count(grid.threads));
        let watched_blocks = if function.is_checked { function.cluster_size } else { 0 };
        let memory = Memory::new(function, grid, shared);
        Ok(Self {
            grid,
            shared,
            index: 0,
            function,
            wave_size,
            waves_per_block: threads.div_ceil(wave_size),
            waves: Vec::new(),
            stacks: Stacks::new(threads * function.cluster_size)?,
            steps: 0,
            quiet: Quiet::new(memory.shared_span()),
            log: bytemuck::zeroed_box(),
            memory,
            order: Order::new(0),
            shadows: (0..watched_blocks).map(|_| Shadow::default()).collect(),
            sites: Sites::new(&function.module),
            matrix: MatrixUnit::new(function.target),
            copies: Copies::default(),
            hopper: Hopper::default(),
            costs: grid.profiles.then(|| Costs::new(function.target)),
            printed: String::new(),
            races: Races::default(),
            findings: Vec::new(),
            reported: HashSet::new(),
            has_lost_a_lane: false,
            has_halted: false,
            has_holes: false,
            data_looks_unset: false,
        })
    }

    pub(super) fn profile(&mut self) -> Profile {
        self.costs.take().map(|costs| costs.into_profile(&mut self.sites)).unwrap_or_default()
    }

    /// Runs the grid's `index`th cluster to its end, or until it is no longer wanted.
    ///
    /// # Safety
    /// As for [`Grid::run`].
    pub(super) unsafe fn run(&mut self, index: usize) {
        self.index = index;
        // SAFETY: passed on from the caller; the lanes end before this function returns.
        unsafe { self.start(index * self.function.cluster_size) };
        if let Err(fault) = self.finish() {
            self.report(None, fault, None);
            if !self.function.is_checked {
                self.shared.stop_after(index);
            }
        }
        self.waves.drain(..).flat_map(|wave| wave.lanes).for_each(|lane| self.stacks.reclaim(lane));
    }

    /// # Safety
    /// As for [`Grid::run`].
    unsafe fn start(&mut self, first_block: usize) {
        let (grid, function, threads) = (self.grid, self.function, count(self.grid.threads));
        // A profile must see every access, so its list of windows is empty.
        let windows =
            &self.memory.windows[if grid.profiles { self.memory.windows.len() - 1 } else { 0 }..];
        let shared = self.memory.shared_span();
        for block in 0..function.cluster_size {
            for first in (0..threads).step_by(self.wave_size) {
                let start = |thread| {
                    let state = LaneState {
                        thread: unflatten(thread, grid.threads),
                        block: unflatten(first_block + block, grid.blocks),
                        block_size: grid.threads,
                        grid_size: grid.blocks,
                        lane: (thread - first) as u32,
                        cluster_rank: block as u32,
                        steps_per_turn: STEPS_PER_TURN,
                        steps_left: STEPS_PER_TURN,
                        regions: windows.as_ptr().cast(),
                        open_pages: self.shared.open_pages.address(),
                        shared_start: shared.start,
                        shared_bytes: shared.bytes,
                        quiet: self.quiet.address(),
                        log: if grid.profiles { ptr::null() } else { &raw const *self.log },
                        m0: 0,
                        arguments: grid.arguments,
                        suspend,
                        coroutine: ptr::null(),
                        lanes_by_stack: LANES_BY_STACK.as_ptr().cast(),
                        running: ptr::null(),
                    };
                    // SAFETY: passed on from the caller.
                    unsafe {
                        Lane::start(&mut self.stacks, function.module.start, function.enter, state)
                    }
                };
                self.waves.push(Wave::new(
                    block,
                    (first..threads.min(first + self.wave_size)).map(start).collect(),
                ));
            }
        }
        self.memory.poison();
        self.copies = Copies::default();
        self.races.start_cluster();
        (self.has_lost_a_lane, self.has_holes, self.data_looks_unset) = (false, false, false);
        self.shadows.iter_mut().for_each(Shadow::clear);
        (self.order, self.hopper, self.steps) =
            (Order::new(self.waves.len()), Hopper::default(), 0);
    }

    fn finish(&mut self) -> Result<(), Fault> {
        while self.shared.wants(self.index) {
            let mut moved = false;
            for block in 0..self.function.cluster_size {
                self.memory.admit(block);
                self.quiet.end(Scope::Block);
                let waves = block * self.waves_per_block..(block + 1) * self.waves_per_block;
                for wave in waves.clone() {
                    moved |= self.run_wave(wave)?;
                }
                if self.has_lost_a_lane {
                    return Ok(());
                }
                moved |= self.pass_barrier(Operation::BlockBarrier, waves);
            }
            moved |= self.pass_barrier(Operation::ClusterBarrier, 0..self.waves.len());
            if self.waves.iter().all(|wave| wave.live == 0) {
                self.copies.check_all_landed()?;
                return self.check_nothing_is_pending();
            }
            if !moved {
                return Err(self.deadlock());
            }
        }
        Ok(())
    }

    /// Runs a wave until it needs another, or gives way. Gives whether it moved.
    fn run_wave(&mut self, wave: usize) -> Result<bool, Fault> {
        for lane in lanes_in(self.waves[wave].at(Operation::BarrierWait)) {
            if self.barrier_is_open(At { wave, lane })? {
                self.waves[wave].ready |= 1 << lane;
            }
        }
        let mut moved = false;
        loop {
            if let Some(why) = stop::reason() {
                return Err(self.halt(why, None));
            }
            self.quiet.end(Scope::Wave);
            let mut at_wave_barrier = 0;
            for lane in lanes_in(std::mem::take(&mut self.waves[wave].ready)) {
                let at = At { wave, lane };
                let stop = self.advance(at).or_else(|fault| self.lose(at, fault))?;
                at_wave_barrier += usize::from(stop == Some(Operation::WaveBarrier));
                moved = true;
            }
            // Most meetings are these, and need no second look at each lane.
            if at_wave_barrier == self.wave_size && !self.function.is_checked {
                self.waves[wave].ready = self.waves[wave].live;
                continue;
            }
            if let Some(costs) = &mut self.costs {
                costs.end_turn();
            }
            if self.waves[wave].ready != 0 || self.has_lost_a_lane || !self.meet(wave)? {
                return Ok(moved);
            }
        }
    }

    /// Ends a lane at its fault. Under the checks the others go on, and may have faults of their own.
    #[cold]
    fn lose(&mut self, at: At, fault: Fault) -> Result<Option<Operation>, Fault> {
        if !self.function.is_checked || self.has_halted {
            return Err(fault);
        }
        self.waves[at.wave].live &= !(1 << at.lane);
        (self.has_lost_a_lane, self.has_holes) = (true, true);
        // A stray read that was let through has now trapped.
        let place = self.sites.place(fault.site).line.clone();
        let strays =
            self.reported.iter().filter(|it| it.0 == Some(Check::Bounds)).map(|it| it.1[0]);
        if !Vec::from_iter(strays).into_iter().any(|site| self.sites.place(site).line == place) {
            self.report(None, fault, None);
        }
        Ok(None)
    }

    /// Runs a lane until it must wait, and gives the meeting that it waits for, if any.
    #[inline(always)]
    fn advance(&mut self, at: At) -> Result<Option<Operation>, Fault> {
        use Operation::*;
        loop {
            self.steps += STEPS_PER_REQUEST;
            let stop = self.waves[at.wave].lanes[at.lane].advance().map(|it| it.map(ptr::from_ref));
            if self.races.awaits_store() {
                self.store_is_made();
            }
            if self.log.count.get() != 0 {
                let accesses = self.judge_log(at)?;
                self.steps += accesses * STEPS_PER_REQUEST;
            }
            // SAFETY: the lane is still stopped at it.
            let request = match stop.map(|it| it.map(|request| unsafe { &*request })) {
                Ok(Some(request)) if (request.what as u32) < BarrierWait as u32 => {
                    // Its frames are in the cache now, and will not be when the others have come.
                    if request.what == BlockBarrier && self.function.is_checked {
                        self.site(at);
                    }
                    return Ok(Some(request.what));
                }
                // Copying it so soon after the lane wrote it would stall the processor.
                Ok(Some(request @ Request { what: Read | Write | Atomic | AtomicRead, .. })) => {
                    if !request.details.is_null() {
                        self.name_site(at, request);
                    }
                    self.access(at, request)?;
                    continue;
                }
                Ok(Some(request)) => *request,
                Ok(None) => {
                    self.waves[at.wave].live &= !(1 << at.lane);
                    return Ok(None);
                }
                Err(trap) => return Err(self.explain(at, &trap)),
            };
            match request.what {
                Misuse | Unset | LooksUnset | FallBack => self.note_fragment(at, &request),
                GridBarrier => self.meet_grid(at)?,
                StartCopy => self.start_direct_copy(at, &request)?,
                CommitCopies => self.commit_copies(at),
                WaitForCopies => self.wait_for_copies(at, request.index),
                BarrierWait if self.barrier_is_open(at)? => {}
                BarrierWait => return Ok(None),
                GiveWay => return self.give_way(at).map(|()| None),
                Fail | Print => {
                    // SAFETY: the prelude passes a C string.
                    let text = unsafe { c_text(request.details.cast()) }.unwrap_or_default();
                    if request.what == Fail {
                        return Err(self.fault(at, text));
                    } else if self.printed.len() < MOST_PRINTED_BYTES {
                        self.printed += &text;
                    }
                }
                _ => self.serve_hopper(at, &request)?,
            }
        }
    }

    fn give_way(&mut self, at: At) -> Result<(), Fault> {
        self.waves[at.wave].ready |= 1 << at.lane;
        self.steps += u64::from(STEPS_PER_TURN);
        let limit = self.function.options.step_limit;
        if self.function.is_checked && self.steps / self.function.cluster_size as u64 > limit {
            let why = format!("the block ran past the limit of {limit} steps");
            let mut fault = self.halt(&why, None);
            fault.message +=
                ". If this loop does end, raise the limit with --step-limit or Options::step_limit";
            return Err(fault);
        }
        Ok(())
    }

    fn meet_grid(&mut self, at: At) -> Result<(), Fault> {
        if !self.grid.is_cooperative {
            return Err(self.fault(
                at,
                "the grid's barrier needs a cooperative launch; use hipLaunchCooperativeKernel",
            ));
        }
        self.synchronise(at, true);
        match self.shared.meet() {
            true => Ok(()),
            false => Err(self.fault(at, "only some blocks reach the grid's barrier. Move it out of the branch, so that all do")),
        }
    }

    fn explain(&mut self, at: At, trap: &Trap) -> Fault {
        let site = self.sites.number(trap.trace);
        if let Some(why) = stop::reason() {
            return self.halt(why, Some((at, site)));
        }
        let bottom = self.waves[at.wave].lanes[at.lane].stack.start;
        let message = match trap.signal {
            libc::SIGFPE => "an integer division by zero, or one that overflows".to_owned(),
            libc::SIGILL | libc::SIGTRAP => {
                "it reached a trap, or code that cannot be reached".to_owned()
            }
            _ if (bottom - 4096..bottom).contains(&trap.address) => {
                format!(
                    "its stack overflowed {STACK_BYTES} bytes; use smaller local arrays, or less recursion"
                )
            }
            _ => format!(
                "it accesses memory out of bounds, or writes a constant, at {}",
                self.memory.describe(trap.address)
            ),
        };
        Fault { at, site, message }
    }

    /// The flat index of a lane in its block.
    pub(super) fn thread(&self, at: At) -> usize {
        at.wave % self.waves_per_block * self.wave_size + at.lane
    }

    /// What a lane that is waiting has asked for.
    pub(super) fn request(&self, at: At) -> Request {
        *self.waves[at.wave].lanes[at.lane].request().expect("the lane is waiting")
    }

    #[inline]
    pub(super) fn site(&mut self, at: At) -> Site {
        let lane = &mut self.waves[at.wave].lanes[at.lane];
        lane.site.unwrap_or_else(|| self.sites.of(lane))
    }

    /// A fault at the place where the lane is stopped.
    pub(super) fn fault(&mut self, at: At, message: impl Into<String>) -> Fault {
        Fault { at, site: self.site(at), message: message.into() }
    }
}
