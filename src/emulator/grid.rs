//! Running a grid: blocks are spread over the host's threads, and a block's waves take turns.

use std::ffi::c_void;
use std::ptr;

use rayon::prelude::*;

use super::Function;
use super::abi::LaneState;
use super::lane::{Lane, suspend};
use super::wave::{Stop, WaveUnit};
use crate::error::{Error, Result};
use crate::progress::Task;

/// As aligned as any tile in shared memory needs to be.
#[derive(Clone, Copy)]
#[repr(C, align(1024))]
struct SharedPage([u8; 1024]);

/// All ones is NaN in most float types, so memory that nothing wrote shows in the result.
const UNWRITTEN: SharedPage = SharedPage([0xFF; 1024]);

pub(crate) struct Grid<'a> {
    pub blocks: [u32; 3],
    pub threads: [u32; 3],
    pub shared_bytes: usize,
    pub arguments: &'a [*const c_void],
}

// SAFETY: the arguments are only read, by kernels, and outlive the launch.
unsafe impl Sync for Grid<'_> {}

fn count(size: [u32; 3]) -> usize {
    size.iter().map(|&extent| extent as usize).product()
}

fn unflatten(index: usize, size: [u32; 3]) -> [u32; 3] {
    let (x, y) = (size[0] as usize, size[1] as usize);
    [index % x, index / x % y, index / x / y].map(|part| part as u32)
}

impl Grid<'_> {
    /// # Safety
    /// The kernel must be sound to run on this grid with these arguments.
    pub(crate) unsafe fn run(&self, function: &Function) -> Result<()> {
        let task = Task::start(format!("emulating {}", function.name), count(self.blocks));
        let worker = || {
            (
                WaveUnit::new(function.target),
                vec![UNWRITTEN; self.shared_bytes.div_ceil(size_of::<SharedPage>())],
            )
        };
        (0..count(self.blocks)).into_par_iter().try_for_each_init(
            worker,
            |(unit, shared), index| {
                shared.fill(UNWRITTEN);
                // SAFETY: passed on from the caller.
                unsafe { self.run_block(function, unflatten(index, self.blocks), unit, shared) }?;
                task.advance(1);
                Ok(())
            },
        )
    }

    /// # Safety
    /// As for [`Self::run`].
    unsafe fn run_block(
        &self,
        function: &Function,
        block: [u32; 3],
        unit: &mut WaveUnit,
        shared: &mut [SharedPage],
    ) -> Result<()> {
        let wave_size = function.target.wave_size() as usize;
        let dynamic_shared = shared.as_mut_ptr().cast();
        let start = |thread| {
            let state = LaneState {
                thread: unflatten(thread, self.threads),
                block,
                block_size: self.threads,
                grid_size: self.blocks,
                lane: (thread % wave_size) as u32,
                dynamic_shared,
                suspend,
                coroutine: ptr::null(),
            };
            // SAFETY: passed on from the caller; the lanes end before this function returns.
            unsafe { Lane::start(function.enter, state, self.arguments.as_ptr()) }
        };
        let mut lanes = (0..count(self.threads)).map(start).collect::<Result<Vec<Lane>>>()?;

        // Each pass takes every wave to the next barrier. As on a GPU, one that has ended is not
        // waited for.
        loop {
            let mut finished = true;
            for (wave, lanes) in lanes.chunks_mut(wave_size).enumerate() {
                let stop = unit.run(lanes).map_err(|fault| Error::Fault {
                    kernel: function.name.clone(),
                    block,
                    thread: (wave * wave_size + fault.lane) as u32,
                    fault: fault.message,
                })?;
                finished &= stop == Stop::Finished;
            }
            if finished {
                return Ok(());
            }
        }
    }
}
