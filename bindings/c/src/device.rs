//! Devices, and memory on them for programs that have none of their own.

use std::collections::BTreeMap;
use std::ffi::{CString, c_char, c_void};
use std::slice;
use std::sync::{Mutex, MutexGuard, PoisonError};

use wavemma::{Buffer, Device, ElementType};

use crate::handles::Handled;
use crate::status::{Outcome, give, invalid, optional_text, status_of, wavemma_status};

/// A GPU, the CPU, or an emulated GPU.
pub struct wavemma_device {
    pub(crate) device: Device,
    name: CString,
    /// By their addresses.
    allocations: Mutex<BTreeMap<usize, Buffer>>,
}

impl Handled for wavemma_device {
    const NAME: &'static str = "device";
}

impl wavemma_device {
    fn allocations(&self) -> MutexGuard<'_, BTreeMap<usize, Buffer>> {
        self.allocations.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// Calls `copy` with the allocation that `pointer` is in, and its offset there.
    fn within(
        &self,
        pointer: *const c_void,
        copy: impl FnOnce(&mut Buffer, usize) -> wavemma::Result<()>,
    ) -> Outcome {
        let mut all = self.allocations();
        match all.range_mut(..=pointer.addr()).next_back() {
            Some((start, buffer)) if pointer.addr() - start <= buffer.len() => {
                Ok(copy(buffer, pointer.addr() - start)?)
            }
            _ => Err(invalid(
                "the device's pointer",
                "it is in no memory from wavemma_allocate on this device",
            )),
        }
    }
}

fn check_host(pointer: *const c_void, bytes: usize) -> Outcome {
    if pointer.is_null() || bytes > isize::MAX as usize {
        return Err(invalid(
            "the host's pointer",
            "it is null, or the size passes 2^63; pass so many bytes",
        ));
    }
    Ok(())
}

/// Opens "cuda:N", "hip:N", "cpu", or an emulator such as "emu:gfx942". NULL is the thread's current GPU, and "auto"
/// the best one; with no GPU, both are the CPU.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn wavemma_device_open(
    name: *const c_char,
    device: *mut *mut wavemma_device,
) -> wavemma_status {
    let open = || {
        // SAFETY: here and below, passed on from the caller.
        let device = match unsafe { optional_text("name", name) }? {
            None => Device::current()?,
            Some(name) => Device::open_or(name, wavemma::DeviceName::Cpu)?,
        };
        let name = CString::new(device.name().to_string()).unwrap_or_default();
        Ok(wavemma_device { device, name, allocations: Mutex::default() }.into_handle())
    };
    // SAFETY: as above.
    status_of(|| unsafe { give("device", device, open) })
}

/// Frees what `wavemma_allocate` gave too. Plans and weights that were made on it stay good.
#[unsafe(no_mangle)]
pub extern "C" fn wavemma_device_close(device: *mut wavemma_device) -> wavemma_status {
    status_of(|| Handled::destroy(device))
}

/// The name that opens it. The text lasts until it is closed.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn wavemma_device_name(
    device: *const wavemma_device,
    name: *mut *const c_char,
) -> wavemma_status {
    // SAFETY: as above.
    status_of(|| unsafe { give("name", name, || Ok(Handled::of(device)?.name.as_ptr())) })
}

/// Waits for all that has been queued on it.
#[unsafe(no_mangle)]
pub extern "C" fn wavemma_device_synchronize(device: *const wavemma_device) -> wavemma_status {
    status_of(|| Ok(Handled::of(device)?.device.synchronize()?))
}

/// Zeroed memory on the device. A GPU and the CPU take your own memory too; an emulator takes only this.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn wavemma_allocate(
    device: *const wavemma_device,
    bytes: usize,
    memory: *mut *mut c_void,
) -> wavemma_status {
    let allocate = || {
        let own = Handled::of(device)?;
        let buffer = own.device.zeros(ElementType::U8, bytes)?;
        let pointer = buffer.as_raw();
        own.allocations().insert(pointer.expose_provenance(), buffer);
        Ok(pointer)
    };
    // SAFETY: as above.
    status_of(|| unsafe { give("memory", memory, allocate) })
}

/// Frees it once the device has finished its work. It does not wait for that. NULL is let pass.
#[unsafe(no_mangle)]
pub extern "C" fn wavemma_free(
    device: *const wavemma_device,
    memory: *mut c_void,
) -> wavemma_status {
    status_of(|| match Handled::of(device)?.allocations().remove(&memory.addr()) {
        None if !memory.is_null() => {
            Err(invalid("memory", "it is not from wavemma_allocate on this device, or was freed"))
        }
        _ => Ok(()),
    })
}

/// Waits for the device, and copies from the host into memory from `wavemma_allocate`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn wavemma_upload(
    device: *const wavemma_device,
    to: *mut c_void,
    from: *const c_void,
    bytes: usize,
) -> wavemma_status {
    status_of(|| {
        check_host(from, bytes)?;
        Handled::of(device)?.within(to, |buffer, at| {
            // SAFETY: as above.
            buffer.write_bytes(at, unsafe { slice::from_raw_parts(from.cast(), bytes) })
        })
    })
}

/// Waits for the device, and copies from such memory to the host.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn wavemma_download(
    device: *const wavemma_device,
    to: *mut c_void,
    from: *const c_void,
    bytes: usize,
) -> wavemma_status {
    status_of(|| {
        check_host(to, bytes)?;
        Handled::of(device)?.within(from, |buffer, at| {
            // SAFETY: as above.
            buffer.read_bytes(at, unsafe { slice::from_raw_parts_mut(to.cast(), bytes) })
        })
    })
}
