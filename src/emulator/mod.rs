//! Runs a kernel's unchanged source on the CPU, as any catalogued target would.
//!
//! The host's C++ compiler builds it with the target's macros and a prelude in which each builtin
//! calls back here. Lanes are coroutines, and matrix instructions are executed from the catalogue.

mod abi;
mod grid;
mod lane;
mod wave;

use std::io::Write;
use std::sync::Arc;

use abi::{Enter, Entry};
pub(crate) use grid::Grid;

use crate::error::{Error, Result};
use crate::target::Target;
use crate::toolchain::{self, Source};

/// One kernel, ready to run.
pub(crate) struct Function {
    name: String,
    target: Target,
    enter: Enter,
    pub parameter_sizes: Vec<usize>,
    _module: Arc<libloading::Library>,
}

/// Compiles `source` and loads the `kernels` of it.
///
/// # Safety
/// Loading runs the initialisers of the source's global variables, which must be sound.
pub(crate) unsafe fn load(
    source: &Source,
    target: Target,
    kernels: &[&str],
) -> Result<Vec<Function>> {
    let code = toolchain::compile_for_emulator(source, target, kernels)?;
    // The loader knows libraries by name, so the name must never recur; the file may go at once.
    let write = || {
        let mut file = tempfile::Builder::new().prefix("wavemma-").rand_bytes(16).tempfile()?;
        file.write_all(&code)?;
        Ok(file.into_temp_path())
    };
    let file = write().map_err(Error::io("write a kernel to", std::env::temp_dir()))?;
    let unloadable = |cause: libloading::Error| {
        let cause =
            std::error::Error::source(&cause).map_or(cause.to_string(), ToString::to_string);
        Error::missing(
            "emulator",
            format!("{cause}; check the C++ compiler, and that TMPDIR allows execution"),
        )
    };
    // SAFETY: the caller vouches for the initialisers.
    let module = Arc::new(unsafe { libloading::Library::new(&*file) }.map_err(unloadable)?);
    // SAFETY: `compile_for_emulator` defines this array.
    let entries: *const Entry = *unsafe { module.get("wavemma_entries") }.map_err(unloadable)?;
    let function = |(index, name): (usize, &&str)| {
        // SAFETY: the array has an entry for each kernel, whose list of sizes ends with a zero.
        let (entry, parameter_sizes) = unsafe {
            let entry = *entries.add(index);
            let sizes = (0..).map(|position| *entry.parameter_sizes.add(position) as usize);
            (entry, sizes.take_while(|size| *size != 0).collect())
        };
        Function {
            name: name.to_string(),
            target,
            enter: entry.enter,
            parameter_sizes,
            _module: module.clone(),
        }
    };
    Ok(kernels.iter().enumerate().map(function).collect())
}
