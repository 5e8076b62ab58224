//! Long work that Ctrl-C stops. It runs on a thread of its own, since Python handles signals only on its
//! main thread, and only when asked.

use std::sync::mpsc::{Receiver, RecvTimeoutError, channel};
use std::sync::{Mutex, PoisonError};
use std::thread::{self, JoinHandle};
use std::time::{Duration, Instant};

use pyo3::exceptions::PyRuntimeError;
use pyo3::prelude::*;

use crate::errors::Outcome;

const POLL: Duration = Duration::from_millis(20);

static ABANDONED: Mutex<Vec<JoinHandle<()>>> = Mutex::new(Vec::new());

fn wait<T>(results: &Receiver<T>) -> PyResult<T> {
    loop {
        let result = results.recv_timeout(POLL);
        // A compiler that the same Ctrl-C has killed is no error of its own.
        Python::attach(|py| py.check_signals())?;
        match result {
            Ok(result) => return Ok(result),
            Err(RecvTimeoutError::Timeout) => {}
            Err(RecvTimeoutError::Disconnected) => {
                return Err(PyRuntimeError::new_err("wavemma's worker failed"));
            }
        }
    }
}

/// For compiling. A compiler that is a library cannot be stopped, so it is left to finish unwatched.
pub(crate) fn abandonably<T: Send + 'static>(
    py: Python<'_>,
    work: impl FnOnce() -> wavemma::Result<T> + Send + 'static,
) -> Outcome<T> {
    let (sender, results) = channel();
    let worker =
        thread::Builder::new().spawn(move || drop(sender.send(work()))).map_err(PyErr::from)?;
    let result = py.detach(move || wait(&results));
    if result.is_err() {
        ABANDONED.lock().unwrap_or_else(PoisonError::into_inner).push(worker);
        py.import("atexit")?
            .call_method1("register", (wrap_pyfunction!(wait_for_abandoned, py)?,))?;
    }
    Ok(result??)
}

/// A compiler may crash if the process is taken down around it.
#[pyfunction]
fn wait_for_abandoned(py: Python<'_>) {
    const PATIENCE: Duration = Duration::from_secs(3);
    let (workers, start) = (
        std::mem::take(&mut *ABANDONED.lock().unwrap_or_else(PoisonError::into_inner)),
        Instant::now(),
    );
    py.detach(|| {
        while start.elapsed() < PATIENCE && !workers.iter().all(JoinHandle::is_finished) {
            thread::sleep(POLL);
        }
    });
    wavemma::toolchain::remove_temporary_files();
}

/// Runs `work` without the GIL. On the emulator, Ctrl-C stops its kernels.
pub(crate) fn on_device<T: Send>(
    py: Python<'_>,
    device: &wavemma::Device,
    work: impl FnOnce() -> wavemma::Result<T> + Send,
) -> Outcome<T> {
    if !matches!(device.name(), wavemma::DeviceName::Emulator(_)) {
        return Ok(py.detach(work)?);
    }
    let watch = || {
        thread::scope(|scope| {
            let (sender, results) = channel();
            let worker =
                thread::Builder::new().spawn_scoped(scope, move || drop(sender.send(work())))?;
            wait(&results).inspect_err(|_| {
                while !worker.is_finished() {
                    wavemma::emulator::stop_kernels("it was interrupted");
                    thread::sleep(POLL / 4);
                }
            })
        })
    };
    Ok(py.detach(watch)??)
}
