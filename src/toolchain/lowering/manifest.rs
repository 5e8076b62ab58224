//! What the emulator must know of a source's device code.

use serde::{Deserialize, Serialize};

use crate::error::{Error, Result};
use crate::toolchain::{Build, demangled};

#[derive(Default, Serialize, Deserialize)]
pub(crate) struct Manifest {
    /// It ends the names of the code's tables, `wavemma_entries_` and `wavemma_variables_`.
    pub id: String,
    /// A hash of ours. Objects outlive the program that made them, in a user's build folder.
    pub headers: String,
    pub source: String,
    pub target: String,
    pub build: Build,
    pub kernels: Vec<KernelEntry>,
    /// The symbols of its `__device__` and `__constant__` variables.
    pub variables: Vec<String>,
    /// Those that each `wavemma_instance_N` points to, by N.
    pub(super) instances: Vec<(usize, String)>,
}

#[derive(Serialize, Deserialize)]
pub(crate) struct KernelEntry {
    pub symbol: String,
    pub file: String,
    pub line: u32,
    pub most_threads: Option<usize>,
    /// Their symbols; `None` if it calls into another source.
    pub shared_arrays: Option<Vec<String>>,
    /// What it may reach that is not emulated, each with its line.
    pub(super) refusals: Vec<String>,
}

impl Manifest {
    /// The place among the kernels of the `index`th that was asked for, as `name`.
    pub(crate) fn requested(&self, index: usize, name: &str) -> Result<usize> {
        let symbol = self.instances.iter().find(|it| it.0 == index).map(|it| &it.1);
        self.kernels.iter().position(|it| Some(&it.symbol) == symbol).ok_or_else(|| {
            let names = Vec::from_iter(self.kernels.iter().map(|it| demangled(&it.symbol)));
            Error::unknown("kernel", name, names.iter().map(String::as_str))
        })
    }

    pub(crate) fn check_is_emulated(&self, kernel: usize) -> Result<()> {
        const MOST_SHOWN: usize = 10;
        let refusals = &self.kernels[kernel].refusals;
        if refusals.is_empty() {
            return Ok(());
        }
        let shown = refusals[..refusals.len().min(MOST_SHOWN)].join("\n");
        Err(Error::Compile {
            file: self.source.clone(),
            target: format!("the emulator, as {}", self.target),
            log: refusals.join("\n"),
            summary: shown
                + "\nUse the library, or put it under `#ifndef WAVEMMA_EMULATOR` with plain C++ beside it",
        })
    }
}
