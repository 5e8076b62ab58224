//! What the emulator checks, and how it builds a kernel.

use std::env;
use std::str::FromStr;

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

/// One of the things that the emulator checks, which can be left out alone.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Check {
    /// Accesses outside a buffer or a shared array, and writes to a read-only buffer.
    Bounds,
    /// Accesses that are not aligned as their type says.
    Alignment,
    /// Races in shared memory.
    SharedRaces,
    /// Races in global memory, within a block and between blocks.
    GlobalRaces,
    /// Reads of shared memory that nothing wrote.
    UnwrittenShared,
    /// Barriers that only some threads reach.
    Barriers,
    /// Fragments that are used and were never set.
    UnsetFragments,
    /// A fragment's pointer, stride and block.
    FragmentArguments,
    /// Launches past `__launch_bounds__`.
    LaunchBounds,
    /// A program's host code touching device memory.
    HostAccess,
}

impl Check {
    const NAMES: [(Self, &str); 10] = [
        (Self::Bounds, "bounds"),
        (Self::Alignment, "alignment"),
        (Self::SharedRaces, "shared-races"),
        (Self::GlobalRaces, "global-races"),
        (Self::UnwrittenShared, "unwritten-shared"),
        (Self::Barriers, "barriers"),
        (Self::UnsetFragments, "unset-fragments"),
        (Self::FragmentArguments, "fragment-arguments"),
        (Self::LaunchBounds, "launch-bounds"),
        (Self::HostAccess, "host-access"),
    ];
}

/// Parses a name such as `global-races`.
impl FromStr for Check {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        let name = text.trim().to_lowercase().replace('_', "-");
        let found = Self::NAMES.into_iter().find(|(_, known)| *known == name);
        found
            .map(|it| it.0)
            .ok_or_else(|| Error::unknown("check", text, Self::NAMES.map(|it| it.1)))
    }
}

/// The settings of a [`Device::emulator`](crate::Device::emulator).
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Options {
    checks: Checks,
    /// A bit for each [`Check`].
    skipped: u16,
    pub(super) step_limit: u64,
    pub(super) debug: bool,
    pub(crate) compute_units: Option<usize>,
}

impl Default for Options {
    fn default() -> Self {
        Self {
            checks: Checks::default(),
            skipped: 0,
            step_limit: Self::DEFAULT_STEP_LIMIT,
            debug: false,
            compute_units: None,
        }
    }
}

impl Options {
    /// What a block gets through in a few seconds.
    pub const DEFAULT_STEP_LIMIT: u64 = 500_000_000;

    /// The defaults, with the checks that `WAVEMMA_CHECKS` names: `off`, `user` or `all`; less those
    /// that `WAVEMMA_SKIP` lists. It is what a device gets when it is opened by name.
    pub fn from_environment() -> Result<Self> {
        let text = env::var_os("WAVEMMA_CHECKS").unwrap_or_default();
        let checks = match text.to_string_lossy().to_lowercase().trim() {
            "off" => Checks::Off,
            "" | "user" => Checks::User,
            "all" => Checks::All,
            other => return Err(Error::unknown("WAVEMMA_CHECKS", other, ["off", "user", "all"])),
        };
        let skipped = env::var_os("WAVEMMA_SKIP").unwrap_or_default();
        let skipped = skipped.to_string_lossy();
        let mut names = skipped.split([',', ';', ' ']).filter(|name| !name.is_empty());
        names.try_fold(Self::default().checks(checks), |all, name| Ok(all.skip(name.parse()?)))
    }

    /// Leaves out one check, and keeps the rest.
    pub fn skip(self, check: Check) -> Self {
        Self { skipped: self.skipped | 1 << check as u16, ..self }
    }

    pub(crate) fn has(&self, check: Check) -> bool {
        self.checks != Checks::Off && self.skipped >> check as u16 & 1 == 0
    }

    /// Sets which kernels are checked.
    pub fn checks(self, checks: Checks) -> Self {
        Self { checks, ..self }
    }

    /// Stops a checked kernel when one block takes more steps than this, and writes no new byte of
    /// global memory. A step is one thread's turn of a loop, or at times its run from a branch to the next.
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

    pub(crate) fn build(&self, source: &Source) -> Build {
        let checks = match self.checks {
            Checks::Off => false,
            Checks::User => !source.is_built_in,
            Checks::All => true,
        };
        Build { checks, debug: self.debug }
    }
}
