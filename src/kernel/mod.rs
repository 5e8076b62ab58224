//! One GEMM configuration: whether it suits a problem, its name, its source and its launch.

mod arguments;
mod general;
mod hopper;

use std::fmt;

pub(crate) use general::General;
pub(crate) use hopper::Hopper;

use crate::error::Result;
use crate::problem::{Canonical, Factors};
use crate::runtime::{Buffer, Device, Kernel, Stream};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Config {
    General(General),
    Hopper(Hopper),
}

impl Config {
    /// Why this configuration cannot run `problem` on `device`, if it cannot.
    pub(crate) fn refusal(&self, problem: &Canonical, device: &Device) -> Option<String> {
        match self {
            Self::General(_) => None,
            Self::Hopper(config) => config.refusal(problem, device),
        }
    }

    /// The configuration has no [`refusal`](Self::refusal).
    pub(crate) fn load(self, problem: &Canonical, device: &Device) -> Result<Loaded> {
        let source = match self {
            Self::General(config) => config.source(),
            Self::Hopper(config) => config.source(problem),
        };
        // SAFETY: our kernels have no global variables.
        let kernel = unsafe { device.kernel(&arguments::with_macros(source, problem), "gemm") }?;
        Ok(Loaded { config: self, kernel })
    }
}

impl fmt::Display for Config {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::General(config) => config.fmt(f),
            Self::Hopper(config) => config.fmt(f),
        }
    }
}

/// A configuration, compiled for one problem.
#[derive(Debug)]
pub(crate) struct Loaded {
    pub config: Config,
    kernel: Kernel,
}

impl Loaded {
    /// # Safety
    /// `problem` is the one that this was loaded for. The buffers are on the kernel's device, and
    /// hold all that the problem spans.
    pub(crate) unsafe fn launch(
        &self,
        stream: &Stream,
        problem: &Canonical,
        factors: &Factors<&Buffer>,
        d: &mut Buffer,
    ) -> Result<()> {
        let arguments = arguments::Arguments::new(problem, factors, d);
        // SAFETY: passed on from the caller; `arguments` describes those buffers.
        unsafe {
            match self.config {
                Config::General(config) => config.launch(&self.kernel, stream, problem, &arguments),
                Config::Hopper(config) => config.launch(&self.kernel, stream, problem, &arguments),
            }
        }
    }
}
