//! Copies of the arrays that work cannot reach where they lie.

use std::ffi::c_void;

use super::Dtype;
use super::copy::copy;
use super::strided::Strided;
use crate::engine::WORKSPACE_ALIGNMENT;
use crate::error::{Error, Result};
use crate::layout::Layout::RowMajor;
use crate::numeric::ElementType;
use crate::runtime::{Borrower, Device, LendMut, MemoryMut, Slice, SliceMut, Stream};

/// The copies that lie in the workspace. Each is its source, then its destination.
#[derive(Debug)]
pub(super) struct Staging {
    /// The emulator reaches only its own memory, so every array is copied.
    pub is_emulated: bool,
    inputs: Vec<[Strided; 2]>,
    outputs: Vec<[Strided; 2]>,
    bytes: u64,
}

impl Staging {
    pub(super) fn on(device: &Device) -> Self {
        Self {
            is_emulated: !device.is_gpu() && device.target().is_some(),
            inputs: Vec::new(),
            outputs: Vec::new(),
            bytes: 0,
        }
    }

    pub(super) fn is_empty(&self) -> bool {
        self.inputs.is_empty() && self.outputs.is_empty()
    }

    fn place(&mut self, copy: Strided) -> Strided {
        let address = self.bytes;
        let bytes = copy.span().end.next_multiple_of(WORKSPACE_ALIGNMENT as u64);
        self.bytes = address.saturating_add(bytes).min(1 << 62);
        Strided { address, is_staged: true, ..copy }
    }

    /// Finds room for `copy`, which is at address zero.
    pub(super) fn input(&mut self, from: Strided, copy: Strided) -> Strided {
        let copy = self.place(copy);
        self.inputs.push([from, copy.clone()]);
        copy
    }

    pub(super) fn output(&mut self, copy: Strided, to: Strided) -> Strided {
        let copy = self.place(copy);
        self.outputs.push([copy.clone(), to]);
        copy
    }

    /// `part` as row-major matrices of `dtype` with no gaps: itself, or else a copy.
    pub(super) fn contiguous(
        &mut self,
        part: Strided,
        dtype: Dtype,
        repeats: impl Fn(usize) -> bool,
    ) -> Strided {
        let wanted = part.packed(dtype, RowMajor, repeats);
        let is_so = (part.dtype, &part.axes) == (dtype, &wanted.axes) && part.is_aligned();
        if is_so && !self.is_emulated { part } else { self.input(part, wanted) }
    }

    /// Whether a product can take its matrices where they lie.
    pub(super) fn can_read(&self, part: &Strided) -> bool {
        !self.is_emulated
            && part.is_aligned()
            && part.element().bits() >= 8
            && part.batch().iter().all(|axis| axis.stride >= 0)
            && part.layout(RowMajor).is_some()
    }

    /// The copies, a plan's own bytes, and room to align them.
    fn scratch_bytes(&self, of_plan: usize) -> usize {
        match (self.bytes as usize).saturating_add(of_plan) {
            0 => 0,
            bytes => bytes.saturating_add(WORKSPACE_ALIGNMENT),
        }
    }

    /// What the caller brings, where the arrays are.
    pub(super) fn workspace_bytes(&self, of_plan: usize) -> usize {
        if self.is_emulated { 0 } else { self.scratch_bytes(of_plan) }
    }

    /// Queues the inputs' copies, `work`, and the outputs'. `work` gets where the copies start, and the plan's
    /// part of the workspace.
    pub(super) fn around(
        &self,
        stream: &Stream,
        (workspace, of_plan): (&mut impl MemoryMut, usize),
        work: impl FnOnce(u64, &mut SliceMut<'_>) -> Result<()>,
    ) -> Result<()> {
        let (device, bytes) = (stream.device(), self.scratch_bytes(of_plan));
        let to = Borrower { operand: "workspace", device, stream: Some(stream) };
        let mut own =
            self.is_emulated.then(|| device.allocate(ElementType::U8, bytes)).transpose()?;
        let loan = match &mut own {
            Some(own) => own.lend_mut(to)?,
            None => workspace.lend_mut(to)?,
        };
        let given = loan.slice.as_slice();
        if given.size_bytes() < bytes {
            let rule = format!("the job needs {bytes} bytes, but got {}", given.size_bytes());
            return Err(Error::invalid("workspace", rule));
        }
        let start = given.address().next_multiple_of(WORKSPACE_ALIGNMENT as u64);
        let copy_all = |copies: &[[Strided; 2]]| {
            // SAFETY: one side is an array that was found fit, and the other has room of its own.
            copies.iter().try_for_each(|[from, to]| unsafe {
                copy(stream, &from.placed(start), &to.placed(start))
            })
        };
        // SAFETY: the plan's part follows the copies.
        let mut rest = unsafe {
            SliceMut::from_raw(device, (start + self.bytes) as _, ElementType::U8, of_plan)
        }?;
        copy_all(&self.inputs)?;
        work(start, &mut rest)?;
        copy_all(&self.outputs)
    }
}

impl Strided {
    /// Its memory, as elements of this type, from its first on. No stride is negative.
    ///
    /// # Safety
    /// It is a part of an array on `device`, or of the `workspace` there.
    pub(super) unsafe fn slice<'a>(
        &self,
        device: &'a Device,
        workspace: u64,
        element: ElementType,
    ) -> Result<Slice<'a>> {
        let (span, first) = (self.span(), self.address_in(workspace) as *const c_void);
        // SAFETY: passed on from the caller.
        unsafe {
            Slice::from_raw(
                device,
                first,
                element,
                (span.end - span.start) as usize * 8 / element.bits(),
            )
        }
    }
}
