//! The kinds of memory that a plan takes.

use std::fmt::Debug;

use cudarc::driver::SyncOnDrop;

use super::{Buffer, Device, Slice, SliceMut, Stream};
use crate::error::Result;

/// Memory that work may read: a [`Buffer`], a [`Slice`], a [`SliceMut`], or `cudarc`'s `CudaSlice`,
/// `CudaView` or `CudaViewMut` of an [`Element`](crate::Element).
pub trait Memory: Lend {}

/// Memory that work may write: a [`Buffer`], a [`SliceMut`], or `cudarc`'s `CudaSlice` or
/// `CudaViewMut`.
pub trait MemoryMut: Memory + LendMut {}

impl<T: Lend> Memory for T {}
impl<T: LendMut> MemoryMut for T {}

/// Who asks for memory, and as which operand.
#[derive(Clone, Copy)]
pub struct Borrower<'a> {
    pub(crate) operand: &'static str,
    pub(crate) device: &'a Device,
    /// Where the work is queued; `None` for work that waits for the device before and after.
    pub(crate) stream: Option<&'a Stream>,
}

/// A slice, to be held until the work on it has been queued.
pub struct Loan<'a, S> {
    pub(crate) slice: S,
    /// Dropping it tells `cudarc` of that work.
    pub(super) _guard: Option<SyncOnDrop<'a>>,
}

/// Not exported, so that only this crate says what memory is.
pub trait Lend: Debug + Sync {
    /// The memory, if it is on the borrower's device.
    fn lend<'a>(&'a self, to: Borrower<'a>) -> Result<Loan<'a, Slice<'a>>>;
}

/// As [`Lend`].
pub trait LendMut: Lend {
    /// As [`Lend::lend`].
    fn lend_mut<'a>(&'a mut self, to: Borrower<'a>) -> Result<Loan<'a, SliceMut<'a>>>;
}

impl Borrower<'_> {
    fn admit(self, slice: Slice<'_>, writes: bool) -> Result<()> {
        self.device.check_owns(self.operand, slice.device())?;
        self.stream.iter().try_for_each(|it| self.device.check_owns("stream", it.device()))?;
        self.stream.zip(slice.uses).map_or(Ok(()), |(stream, uses)| stream.order(uses, writes))
    }

    fn read<'a>(self, slice: Slice<'a>) -> Result<Loan<'a, Slice<'a>>> {
        self.admit(slice, false).map(|()| Loan { slice, _guard: None })
    }

    fn write<'a>(self, slice: SliceMut<'a>) -> Result<Loan<'a, SliceMut<'a>>> {
        self.admit(slice.as_slice(), true).map(|()| Loan { slice, _guard: None })
    }
}

impl Lend for Slice<'_> {
    fn lend<'a>(&'a self, to: Borrower<'a>) -> Result<Loan<'a, Slice<'a>>> {
        to.read(*self)
    }
}

impl Lend for SliceMut<'_> {
    fn lend<'a>(&'a self, to: Borrower<'a>) -> Result<Loan<'a, Slice<'a>>> {
        to.read(self.as_slice())
    }
}

impl Lend for Buffer {
    fn lend<'a>(&'a self, to: Borrower<'a>) -> Result<Loan<'a, Slice<'a>>> {
        to.read(self.whole())
    }
}

impl LendMut for SliceMut<'_> {
    fn lend_mut<'a>(&'a mut self, to: Borrower<'a>) -> Result<Loan<'a, SliceMut<'a>>> {
        to.write(self.reborrowed())
    }
}

impl LendMut for Buffer {
    fn lend_mut<'a>(&'a mut self, to: Borrower<'a>) -> Result<Loan<'a, SliceMut<'a>>> {
        to.write(self.slice_mut(0..self.len())?)
    }
}
