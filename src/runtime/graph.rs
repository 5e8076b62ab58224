//! A stream's work, captured once and launched as a whole. The benchmarks time such graphs.

use super::cuda::call;
use super::driver::{Gpu, Handle, log_release};
use super::stream::Stream;
use crate::error::{Error, Result};

/// Only this thread's calls can spoil the capture.
const THREAD_LOCAL: u32 = 1;

pub(crate) struct Graph {
    gpu: &'static Gpu,
    executable: Handle,
}

fn needs_cuda() -> Error {
    Error::invalid("a graph", "only NVIDIA's are captured; time the products out of a graph")
}

impl Graph {
    /// Of what `work` queues on `stream`, which does not run yet.
    pub(crate) fn capture(stream: &Stream, work: impl FnOnce() -> Result<()>) -> Result<Self> {
        let gpu = stream.device().gpu().ok_or_else(needs_cuda)?;
        let (context, _current) = gpu.cuda()?.ok_or_else(needs_cuda)?;
        let (api, mut graph, mut executable) = (context.api, 0, 0);
        // SAFETY: the stream is this context's, and each pointer is to a live handle.
        unsafe {
            call!(api, cuStreamBeginCapture_v2(stream.handle, THREAD_LOCAL))?;
            let queued = work();
            call!(api, cuStreamEndCapture(stream.handle, &mut graph))?;
            let made = queued
                .and_then(|()| call!(api, cuGraphInstantiateWithFlags(&mut executable, graph, 0)));
            log_release("a graph", call!(api, cuGraphDestroy(graph)));
            made.map(|()| Self { gpu, executable })
        }
    }

    /// # Safety
    /// `stream` is of its device. The memory and kernels that it captured are live, and no other stream
    /// uses that memory meanwhile.
    pub(crate) unsafe fn launch(&self, stream: &Stream) -> Result<()> {
        let (context, _current) = self.gpu.cuda()?.ok_or_else(needs_cuda)?;
        // SAFETY: passed on from the caller.
        unsafe { call!(context.api, cuGraphLaunch(self.executable, stream.handle)) }
    }
}

impl Drop for Graph {
    fn drop(&mut self) {
        if let Ok(Some((context, _current))) = self.gpu.cuda() {
            // SAFETY: the handle is not used again; the driver lets its launches finish.
            log_release("a graph", unsafe {
                call!(context.api, cuGraphExecDestroy(self.executable))
            });
        }
    }
}
