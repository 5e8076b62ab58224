//! The device on which the calling thread's own GPU calls work.

use std::cell::RefCell;
use std::sync::OnceLock;

use super::{Backend, Device, DeviceName, cuda, hip};
use crate::error::{Error, Result};

/// The one whose driver has GPUs; of two, HIP if the process has loaded it. A driver that is there
/// but may not be used is an error, since the caller's pointers are then no host's.
fn backend() -> Result<Option<Backend>> {
    static FOUND: OnceLock<Option<Backend>> = OnceLock::new();
    if let Some(found) = FOUND.get() {
        return Ok(*found);
    }
    let order = if hip::is_loaded() {
        [Backend::Hip, Backend::Cuda]
    } else {
        [Backend::Cuda, Backend::Hip]
    };
    for backend in order {
        match backend.devices() {
            Ok(devices) if !devices.is_empty() => return Ok(*FOUND.get_or_init(|| Some(backend))),
            Err(error @ Error::Io { .. }) => return Err(error),
            _ => {}
        }
    }
    Ok(*FOUND.get_or_init(|| None))
}

impl Device {
    /// The GPU that `hipSetDevice` or `cudaSetDevice` chose for this thread. On a machine with none, `cpu`.
    pub fn current() -> Result<Self> {
        /// A device, and the CUDA context that was current when it was opened.
        type Opened = (Device, Option<u64>);
        thread_local! {
            static OPENED: RefCell<Vec<Opened>> = const { RefCell::new(Vec::new()) };
        }
        let (name, context) = match backend()? {
            None => (DeviceName::Cpu, None),
            Some(Backend::Hip) => (DeviceName::Gpu(Backend::Hip, hip::current()?), None),
            Some(Backend::Cuda) => {
                cuda::current().map(|(index, id)| (DeviceName::Gpu(Backend::Cuda, index), id))?
            }
        };
        let find = |opened: &RefCell<Vec<Opened>>| {
            let mut opened = opened.borrow_mut();
            if let Some((device, _)) =
                opened.iter().find(|it| (it.0.name(), it.1) == (name, context))
            {
                return Ok(device.clone());
            }
            Self::named(name).inspect(|device| opened.push((device.clone(), context)))
        };
        // A destructor may call this after the thread's variables have gone.
        OPENED.try_with(find).unwrap_or_else(|_| Self::named(name))
    }
}
