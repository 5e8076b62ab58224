//! The devices that this process has opened, and what the crate is told of Python.

use std::io::{self, Write};
use std::path::PathBuf;
use std::sync::{Mutex, PoisonError};

use pyo3::prelude::*;
use wavemma::{Device, DeviceName};

use crate::errors::Outcome;

/// Has the crate look for compilers and runtimes among this interpreter's packages.
pub(crate) fn name_packages(py: Python<'_>) -> PyResult<()> {
    let path = py.import("sys")?.getattr("path")?;
    let folders = path.try_iter()?.flatten().filter_map(|it| it.extract::<PathBuf>().ok());
    // Nothing is loaded from the current folder, or from a script's.
    let holds_packages =
        |it: &PathBuf| it.is_absolute() && it.to_string_lossy().ends_with("-packages");
    wavemma::toolchain::set_python_packages(folders.filter(holds_packages).collect());
    Ok(())
}

/// Passes the crate's warnings on to Python's `logging`.
struct Log;

impl Write for Log {
    fn write(&mut self, line: &[u8]) -> io::Result<usize> {
        let text = String::from_utf8_lossy(line);
        Python::try_attach(|py| {
            let logger = py.import("logging")?.call_method1("getLogger", ("wavemma",))?;
            logger.call_method1("warning", ("%s", text.trim())).map(drop)
        });
        Ok(line.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

/// Left until the first real work, so that importing is quick.
pub(crate) fn introduce(py: Python<'_>) -> PyResult<()> {
    let warnings =
        tracing_subscriber::fmt().with_max_level(tracing_subscriber::filter::LevelFilter::WARN);
    // It fails only if this has been done before.
    _ = warnings.with_writer(|| Log).without_time().with_target(false).with_level(false).try_init();
    name_packages(py)
}

/// Each is opened once, and stays open.
pub(crate) fn open(py: Python<'_>, name: DeviceName) -> Outcome<&'static Device> {
    // It is held only with the GIL, so never across a fork.
    static OPEN: Mutex<Vec<&'static Device>> = Mutex::new(Vec::new());
    let opened = || OPEN.lock().unwrap_or_else(PoisonError::into_inner);
    if let Some(device) = opened().iter().find(|it| it.name() == name) {
        return Ok(device);
    }
    introduce(py)?;
    let device = &*Box::leak(Box::new(py.detach(|| Device::named(name))?));
    opened().push(device);
    Ok(device)
}
