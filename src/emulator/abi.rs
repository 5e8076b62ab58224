//! How a lane talks to the emulator. `device/emulator/abi.hpp` declares the same structs.

use std::ffi::c_void;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[repr(u32)]
#[expect(dead_code, reason = "kernels construct them")]
pub(super) enum Operation {
    WaveBarrier,
    BlockBarrier,
    Multiply,
    Shuffle,
    Ballot,
    Fail,
}

#[derive(Clone, Copy)]
#[repr(C)]
pub(super) struct Request {
    pub what: Operation,
    /// The instruction, or the lane to read from.
    pub index: u32,
    /// What the lane offers, and then what it gets.
    pub value: u64,
    /// A, B, C and the scales; or a failure's message.
    pub inputs: [*const u8; 5],
    pub output: *mut u8,
}

#[derive(Clone, Copy)]
#[repr(C)]
pub(super) struct LaneState {
    pub thread: [u32; 3],
    pub block: [u32; 3],
    pub block_size: [u32; 3],
    pub grid_size: [u32; 3],
    pub lane: u32,
    pub dynamic_shared: *mut u8,
    pub suspend: unsafe extern "C" fn(*const c_void, *mut Request),
    pub coroutine: *const c_void,
}

pub(super) type Enter = unsafe extern "C" fn(*const LaneState, *const *const c_void);

#[derive(Clone, Copy)]
#[repr(C)]
pub(super) struct Entry {
    pub enter: Enter,
    /// Ends with a zero.
    pub parameter_sizes: *const u32,
}
