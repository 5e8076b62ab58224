//! How a lane talks to the emulator. `device/emulator/abi.hpp` declares the same structs.

use std::cell::Cell;
use std::ffi::c_void;

/// What a lane asks for, and which fields of its [`Request`] say more.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[repr(u32)]
#[expect(dead_code, reason = "kernels construct them")]
pub(super) enum Operation {
    /// Among the lanes of `mask`, as are a shuffle and a ballot. If `index` is 1, they must all have
    /// one pointer in `value`, and one stride in `details`.
    WaveBarrier,
    /// Instruction `index`, on the [`Operands`] in `details`, with the modifiers in `value`.
    Multiply,
    /// Offers `value`, and gets that of lane `index`.
    Shuffle,
    /// Votes `value`, and gets the votes.
    Ballot,
    /// Deals out the rows of the [`Matrices`] in `details`; their columns, if `index` is 1.
    DealMatrices,
    /// Starts the [`GroupProduct`] in `details`.
    GroupMultiply,
    CommitMultiplies,
    /// Until at most `index` groups are unfinished.
    WaitForMultiplies,
    /// Gets the address of `index` columns of tensor memory.
    AllocateColumns,
    RelinquishColumns,
    /// The `index` columns at the address `value`.
    FreeColumns,
    /// 16 lanes by 16 columns from the address `index`, into the eight registers in `details`.
    TensorLoad,
    /// Votes `value`, and gets the count. `index` is 1 for `__syncthreads`.
    BlockBarrier,
    ClusterBarrier,
    /// Until the barrier at `index` has left the phase whose parity is `value`.
    BarrierWait,
    /// Lets the other lanes and waves run.
    GiveWay,
    /// With the text in `details`, as is a print.
    Fail,
    Print,
    /// If `index` is 0, a fragment needs a block of `value` by `mask` threads. If it is 1, a store has
    /// the stride `value` and lines of `mask` elements.
    Misuse,
    /// The lane's part of the fragment that `details` names looks as if it was never set.
    Unset,
    /// A fragment has been set to what looks like that.
    LooksUnset,
    /// A product of the kinds `value` and `mask` has no instruction.
    FallBack,
    GridBarrier,
    /// `mask` bytes at address `value`, which must be a multiple of `index`; as are the next three.
    Read,
    Write,
    Atomic,
    AtomicRead,
    /// Starts a copy to the address `value` from the address `mask`. The low byte of `index` is its
    /// size, and the next how much of that is read and not zero.
    StartCopy,
    CommitCopies,
    /// Until at most `index` groups are unfinished.
    WaitForCopies,
    /// Turns the pointer `value` into an offset in shared memory.
    SharedAddress,
    /// Turns the offset `index`, of `value` bytes, into a pointer.
    SharedPointer,
    /// The barrier at `index`, for `value` arrivals.
    BarrierInit,
    /// At the barrier at `index` in block `mask`, expecting `value` more bytes.
    BarrierArrive,
    /// The [`BoxCopy`] in `details`, into the blocks of `mask`.
    LoadBox,
    /// The [`BytesCopy`] in `details`, to the blocks in `mask`.
    LoadBytes,
    StoreBox,
    /// The 16 bytes in `details`, to offset `index` of block `mask`, reporting to its barrier at `value`.
    SendToBlock,
    CommitStores,
    /// Until at most `index` groups are unfinished.
    WaitForStores,
    /// The [`TensorProduct`] in `details`.
    TensorMultiply,
    /// To the barrier at `index`.
    TensorCommit,
}

#[derive(Clone, Copy)]
#[repr(C)]
pub(super) struct Request {
    pub what: Operation,
    pub index: u32,
    /// What the lane offers, and then what it gets.
    pub value: u64,
    pub mask: u64,
    /// On the lane's stack, or a constant.
    pub details: *const c_void,
    /// Where the lane's chain of frame pointers starts.
    pub frame: usize,
}

#[derive(Clone, Copy)]
#[repr(C)]
pub(super) struct Operands {
    /// A, B, C and the scales.
    pub inputs: [*const u8; 5],
    pub output: *mut u8,
}

/// One lane's part in `ldmatrix`.
#[derive(Clone, Copy)]
#[repr(C)]
pub(super) struct Matrices {
    pub row: *const [u16; 8],
    /// Two elements of each of the four matrices.
    pub dealt: *mut [[u16; 2]; 4],
}

#[derive(Clone, Copy)]
#[repr(C)]
pub(super) struct BoxCopy {
    pub map: [u64; 16],
    /// Innermost first.
    pub origin: [i32; 3],
    pub shared: u32,
    pub barrier: u32,
}

#[derive(Clone, Copy)]
#[repr(C)]
pub(super) struct GroupProduct {
    pub accumulators: *mut u32,
    /// Of A and of B, as are the next two.
    pub descriptors: [u64; 2],
    pub types: [u32; 2],
    pub transposed: [u32; 2],
    pub width: u32,
    pub accumulate: u32,
    /// If so, A is 2:4, and this lane offers `indices`.
    pub is_sparse: u32,
    pub indices: u32,
    pub selector: u32,
    /// This lane's 16 bytes of A, if A is not in shared memory.
    pub registers: *const [u8; 16],
}

#[derive(Clone, Copy)]
#[repr(C)]
pub(super) struct TensorProduct {
    pub descriptors: [u64; 2],
    /// An address in tensor memory.
    pub sums: u32,
    /// The instruction descriptor.
    pub instruction: u32,
    /// A type of the instruction's kind.
    pub kind: u32,
    pub accumulate: u32,
}

#[derive(Clone, Copy)]
#[repr(C)]
pub(super) struct BytesCopy {
    pub from: usize,
    pub bytes: u32,
    pub shared: u32,
    pub barrier: u32,
}

/// Memory that any lane may use at any time.
#[derive(Clone, Copy, Debug, Default)]
#[repr(C)]
pub(crate) struct Region {
    pub start: usize,
    pub bytes: usize,
    pub writable: bool,
}

impl Region {
    pub(crate) fn holds(&self, address: usize, bytes: usize) -> bool {
        address
            .checked_sub(self.start)
            .is_some_and(|at| at <= self.bytes && bytes <= self.bytes - at)
    }
}

/// A region in which a lane checks its own accesses. A list of them ends with one that starts at 0.
#[derive(Clone, Copy, Default)]
#[repr(C)]
pub(super) struct Window {
    pub memory: Region,
    /// Zero if no access there can race. Else each byte has a bit, at this plus an eighth of its
    /// address, which is set once a read of it need not be reported.
    pub settled: usize,
}

#[derive(bytemuck::Zeroable)]
#[repr(C)]
pub(super) struct Logged {
    pub address: Cell<usize>,
    pub bytes: Cell<u32>,
    pub site: Cell<u16>,
    pub writes: Cell<bool>,
    /// A store's bytes as they were before it; while it is undone, as it left them.
    pub other_value: Cell<[u8; 16]>,
}

/// What `access_log.rs` keeps. Lanes write it.
#[derive(bytemuck::Zeroable)]
#[repr(C)]
pub(super) struct AccessLog {
    pub entries: [Logged; 256],
    /// A hash of a lane's calls, and their site, at the hash's remainder.
    pub sites: [Cell<[u64; 2]>; 1024],
    pub count: Cell<u32>,
    pub stores: Cell<u32>,
}

pub(super) const PAGE_BYTES: usize = 4096;
pub(super) const PAGE_ENTRIES: usize = 1 << 14;
pub(super) const STACK_ENTRIES: usize = 1 << 16;

#[derive(Clone, Copy)]
#[repr(C)]
pub(super) struct LaneState {
    pub thread: [u32; 3],
    pub block: [u32; 3],
    pub block_size: [u32; 3],
    pub grid_size: [u32; 3],
    pub lane: u32,
    pub cluster_rank: u32,
    pub steps_per_turn: u32,
    pub steps_left: u32,
    pub regions: *const Window,
    /// What `open_pages.rs` keeps.
    pub open_pages: *const usize,
    /// A range that holds all of the block's shared memory.
    pub shared_start: usize,
    pub shared_bytes: usize,
    /// What `quiet.rs` keeps.
    pub quiet: *const u32,
    /// Null if each access must stop the lane.
    pub log: *const AccessLog,
    pub arguments: *const *const c_void,
    /// AMD's register of that name, which inline assembly sets.
    pub m0: u32,
    pub suspend: unsafe extern "C" fn(*const c_void, *mut Request),
    pub coroutine: *const c_void,
    /// `device/emulator/access.hpp` fills it, and sets the next.
    pub lanes_by_stack: *const c_void,
    pub running: *const c_void,
}

pub(super) type Enter = unsafe extern "C" fn();
pub(super) type Start = unsafe extern "C" fn(*mut LaneState, Enter);

#[derive(Clone, Copy)]
#[repr(C)]
pub(super) struct Entry {
    pub enter: Enter,
    pub kernel: usize,
}
