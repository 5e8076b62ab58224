//! A plan's own scratch memory, which one run at a time may use.

use std::sync::{Mutex, PoisonError};

use crate::error::Result;
use crate::numeric::ElementType;
use crate::runtime::{Buffer, Device, Stream};

/// The memory, with the stream that used it last; or nothing, for a plan that needs none.
#[derive(Debug)]
pub(super) struct Workspace(Option<Mutex<(Buffer, Option<u64>)>>);

impl Workspace {
    pub(super) fn new(device: &Device, bytes: usize) -> Result<Self> {
        let buffer = (bytes > 0).then(|| device.zeros(ElementType::U8, bytes)).transpose()?;
        Ok(Self(buffer.map(|buffer| Mutex::new((buffer, None)))))
    }

    /// Calls `queue` with the memory's address, once work that it queues on `stream` would have the
    /// memory to itself.
    pub(super) fn lend(
        &self,
        stream: &Stream,
        queue: impl FnOnce(u64) -> Result<()>,
    ) -> Result<()> {
        let Some(shared) = &self.0 else { return queue(0) };
        let (buffer, last_stream) = &mut *shared.lock().unwrap_or_else(PoisonError::into_inner);
        if last_stream.is_some_and(|last| last != stream.id()) {
            buffer.device().synchronize()?;
        }
        *last_stream = Some(stream.id());
        queue(buffer.address_mut())
    }
}
