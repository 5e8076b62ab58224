//! A plan's scratch memory, which one run at a time may use.

use std::sync::{Mutex, PoisonError};

use crate::error::{Error, Result};
use crate::numeric::ElementType;
use crate::runtime::{Borrower, Buffer, Device, LendMut, Slice, Stream};

pub(crate) const WORKSPACE_ALIGNMENT: usize = 256;

#[derive(Debug)]
pub(crate) struct Workspace {
    pub bytes: usize,
    own: Option<Mutex<Buffer>>,
}

impl Workspace {
    /// A small one holds a status, and starts as zeros.
    pub(crate) fn new(device: &Device, bytes: usize, allocates: bool) -> Result<Self> {
        let own = (allocates && bytes > 0)
            .then(|| {
                if bytes <= WORKSPACE_ALIGNMENT {
                    device.zeros(ElementType::U8, bytes)
                } else {
                    device.allocate(ElementType::U8, bytes)
                }
            })
            .transpose()?;
        Ok(Self { bytes, own: own.map(Mutex::new) })
    }

    /// The part of the caller's memory that a run uses, if it will do.
    pub(crate) fn within<'a>(&self, memory: Slice<'a>) -> Result<Slice<'a>> {
        let rule = if memory.size_bytes() < self.bytes {
            format!(
                "the plan needs {} bytes, but got {}; give it more, or plan with a `workspace_limit`",
                self.bytes,
                memory.size_bytes()
            )
        } else if self.bytes > 0 && !memory.address().is_multiple_of(WORKSPACE_ALIGNMENT as u64) {
            format!(
                "it must start on a multiple of {WORKSPACE_ALIGNMENT} bytes, as an allocation does"
            )
        } else {
            return memory.part(0..(8 * self.bytes).div_ceil(memory.element_type().bits()));
        };
        Err(Error::invalid("workspace", rule))
    }

    /// Calls `read` with the plan's own memory, if it has any.
    pub(crate) fn inspect(&self, read: impl FnOnce(&Buffer) -> Result<()>) -> Result<()> {
        self.own
            .as_ref()
            .map_or(Ok(()), |own| read(&own.lock().unwrap_or_else(PoisonError::into_inner)))
    }

    /// Calls `queue` with the address of the plan's own memory, once work that it queues on `stream`
    /// would have it to itself.
    pub(crate) fn lend(
        &self,
        stream: &Stream,
        queue: impl FnOnce(u64) -> Result<()>,
    ) -> Result<()> {
        if self.bytes == 0 {
            return queue(0);
        }
        let own = self.own.as_ref().ok_or_else(|| {
            let rule = format!("the plan needs {} bytes of yours; use `run_in`", self.bytes);
            Error::invalid("workspace", rule)
        })?;
        let mut buffer = own.lock().unwrap_or_else(PoisonError::into_inner);
        let to = Borrower { operand: "workspace", device: stream.device(), stream: Some(stream) };
        queue(buffer.lend_mut(to)?.slice.as_slice().address())
    }
}
