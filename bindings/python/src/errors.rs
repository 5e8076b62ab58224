//! The crate's errors as Python's exceptions.

use pyo3::create_exception;
use pyo3::exceptions::{
    PyKeyboardInterrupt, PyMemoryError, PyOSError, PyRuntimeError, PyTypeError, PyValueError,
};
use pyo3::prelude::*;
use wavemma::{Error, ErrorKind};

create_exception!(
    wavemma,
    KernelFault,
    PyRuntimeError,
    "A kernel misbehaved on the emulator. It has `line` (FILE:LINE), `kernel`, `block`, `thread` and `lane`."
);
create_exception!(
    wavemma,
    CompileError,
    PyRuntimeError,
    "A compiler refused a source. `log` has all its messages."
);

pub(crate) type Outcome<T = ()> = Result<T, Failure>;

pub(crate) struct Failure(PyErr);

pub(crate) fn wrong_type(name: &str, rule: impl std::fmt::Display) -> Failure {
    Failure(PyTypeError::new_err(format!("{name}: {rule}")))
}

pub(crate) fn wrong_value(name: &str, rule: impl std::fmt::Display) -> Failure {
    Failure(PyValueError::new_err(format!("{name}: {rule}")))
}

/// `value` as a `T`, or an error that names it.
pub(crate) fn extract<'py, T: FromPyObjectOwned<'py>>(
    name: &str,
    value: &Bound<'py, PyAny>,
) -> Outcome<T> {
    value.extract::<T>().map_err(|cause| wrong_type(name, cause.into().value(value.py())))
}

fn exception(py: Python<'_>, error: &Error) -> PyResult<PyErr> {
    let message = error.to_string();
    Ok(match (error, error.kind()) {
        (Error::Fault { kernel, block, thread, lane, line, .. }, _) => {
            let fault = KernelFault::new_err(message);
            let value = fault.value(py);
            value.setattr("line", line)?;
            value.setattr("kernel", kernel)?;
            value.setattr("block", (block[0], block[1], block[2]))?;
            value.setattr("thread", thread)?;
            value.setattr("lane", lane)?;
            fault
        }
        (Error::Compile { log, .. }, _) => {
            let refusal = CompileError::new_err(message);
            refusal.value(py).setattr("log", log)?;
            refusal
        }
        (Error::Io { cause, .. }, _) => match cause.raw_os_error() {
            Some(number) => PyOSError::new_err((number, message)),
            None => PyOSError::new_err(message),
        },
        (_, ErrorKind::Invalid | ErrorKind::Unsupported) => PyValueError::new_err(message),
        (_, ErrorKind::OutOfMemory) => PyMemoryError::new_err(message),
        (_, ErrorKind::Interrupted) => PyKeyboardInterrupt::new_err(()),
        _ => PyRuntimeError::new_err(message),
    })
}

impl From<Error> for Failure {
    fn from(error: Error) -> Self {
        Self(Python::attach(|py| exception(py, &error).unwrap_or_else(|other| other)))
    }
}

impl From<PyErr> for Failure {
    fn from(error: PyErr) -> Self {
        Self(error)
    }
}

impl From<Failure> for PyErr {
    fn from(failure: Failure) -> Self {
        failure.0
    }
}
