//! `wavemma._native`: the calls that the Python package makes of the `wavemma` crate.

mod arrays;
mod devices;
mod dispatch;
mod errors;
mod grouped;
mod interrupt;
mod kernel;
mod matmul;
mod sparse;
mod weights;

use std::ffi::OsString;
use std::path::PathBuf;

use errors::Outcome;
use pyo3::prelude::*;

#[pyfunction]
fn include_dir() -> Outcome<PathBuf> {
    Ok(wavemma::toolchain::include_dir()?)
}

/// The report, as JSON.
#[pyfunction]
fn probe(py: Python<'_>, targets: &str) -> Outcome<String> {
    let targets = wavemma::Target::parse_list(targets)?;
    devices::introduce(py)?;
    interrupt::abandonably(py, move || {
        Ok(serde_json::json!(wavemma::probe::probe(&targets)).to_string())
    })
}

#[pyfunction]
fn main(py: Python<'_>, arguments: Vec<OsString>, own_path: Option<PathBuf>) -> Outcome<u8> {
    devices::name_packages(py)?;
    Ok(py.detach(|| wavemma::cli::main(arguments.into_iter(), own_path)))
}

#[pymodule]
mod _native {
    #[pymodule_export]
    use super::arrays::{Dtype, Library};
    #[pymodule_export]
    use super::dispatch::{KernelSet, configured_kernels};
    #[pymodule_export]
    use super::errors::{CompileError, KernelFault};
    #[pymodule_export]
    use super::grouped::{grouped_matmul, matmul_list, quantize};
    #[pymodule_export]
    use super::kernel::Kernel;
    #[pymodule_export]
    use super::matmul::{candidates, matmul, parse_activation, tune};
    #[pymodule_export]
    use super::sparse::{Compressed, check, compress, prune};
    #[pymodule_export]
    use super::weights::{Plain, Quantized, load_weights, quantized_matmul};
    #[pymodule_export]
    use super::{include_dir, main, probe};

    #[pymodule_export]
    const VERSION: &str = env!("CARGO_PKG_VERSION");
}
