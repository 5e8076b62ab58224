//! What the emulator checks, and how it builds a kernel.

use std::env;

use crate::error::{Error, Result};
use crate::toolchain::{Build, Source};

/// Which kernels the emulator checks.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Checks {
    /// None. A kernel's stray write then reaches this process's memory.
    Off,
    /// All but the kernels that come with the crate, which so stay quick on large matrices.
    #[default]
    User,
    /// Those too.
    All,
}

/// The settings of a [`Device::emulator`](crate::Device::emulator).
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Options {
    checks: Checks,
    pub(super) step_limit: u64,
    pub(super) debug: bool,
    pub(crate) compute_units: Option<usize>,
}

impl Default for Options {
    fn default() -> Self {
        Self {
            checks: Checks::default(),
            step_limit: Self::DEFAULT_STEP_LIMIT,
            debug: false,
            compute_units: None,
        }
    }
}

impl Options {
    /// What a block gets through in a few seconds.
    pub const DEFAULT_STEP_LIMIT: u64 = 500_000_000;

    /// The defaults, with the checks that `WAVEMMA_CHECKS` names: `off`, `user` or `all`. It is what
    /// a device gets when it is opened by name.
    pub fn from_environment() -> Result<Self> {
        let text = env::var_os("WAVEMMA_CHECKS").unwrap_or_default();
        let checks = match text.to_string_lossy().to_lowercase().trim() {
            "off" => Checks::Off,
            "" | "user" => Checks::User,
            "all" => Checks::All,
            other => return Err(Error::unknown("WAVEMMA_CHECKS", other, ["off", "user", "all"])),
        };
        Ok(Self::default().checks(checks))
    }

    /// Sets which kernels are checked.
    pub fn checks(self, checks: Checks) -> Self {
        Self { checks, ..self }
    }

    /// Stops a checked kernel when one block has taken more steps than this. A step is one thread's
    /// run from a branch to the next.
    pub fn step_limit(self, step_limit: u64) -> Self {
        Self { step_limit, ..self }
    }

    /// Builds kernels for a debugger, unoptimised, and runs their blocks one at a time.
    pub fn debug(self, debug: bool) -> Self {
        Self { debug, ..self }
    }

    /// Reports this many compute units, so that plans choose the kernels that such a GPU gets. By
    /// default there is one for each of the host's threads, and there are never fewer than 4.
    pub fn compute_units(self, count: usize) -> Self {
        Self { compute_units: Some(count), ..self }
    }

    pub(super) fn build(&self, source: &Source) -> Build {
        let checks = match self.checks {
            Checks::Off => false,
            Checks::User => !source.is_built_in,
            Checks::All => true,
        };
        Build { checks, debug: self.debug }
    }
}
