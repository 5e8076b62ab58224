//! The clock of an NVIDIA GPU's cores. A card that is held at its idle clock gives void figures.

use std::ffi::{CString, c_char, c_int, c_uint, c_void};

use crate::engine::timing::median;
use crate::runtime::{Backend, Device, DeviceName};
use crate::toolchain::library::{Search, c_functions};

c_functions! {
    struct Nvml {
        fn nvmlInit_v2() -> c_int;
        fn nvmlDeviceGetHandleByPciBusId_v2(*const c_char, *mut *mut c_void) -> c_int;
        fn nvmlDeviceGetClockInfo(*mut c_void, c_int, *mut c_uint) -> c_int;
    }
}

const NVML_CLOCK_SM: c_int = 1;

pub(super) struct Clock {
    nvml: Nvml,
    gpu: *mut c_void,
    samples: Vec<u32>,
}

impl Clock {
    pub(super) fn of(device: &Device) -> Option<Self> {
        let DeviceName::Gpu(Backend::Cuda, _) = device.name() else { return None };
        let search =
            Search { variable: "WAVEMMA_NVML", folders: [], names: &["libnvidia-ml.so.1"] };
        let (nvml, _) = search.open(Nvml::bind).ok()?;
        let (address, mut gpu) =
            (CString::new(device.properties().pci_address.as_str()).ok()?, std::ptr::null_mut());
        // SAFETY: the address is a C string, and the other pointer is to a live handle.
        let found = unsafe {
            (nvml.nvmlInit_v2)() == 0
                && (nvml.nvmlDeviceGetHandleByPciBusId_v2)(address.as_ptr(), &mut gpu) == 0
        };
        found.then_some(Self { nvml, gpu, samples: Vec::new() })
    }

    /// Call it while the GPU is at work.
    pub(super) fn sample(&mut self) {
        let mut mhz = 0;
        // SAFETY: the handle is NVML's own, and the pointer is to a live integer.
        if unsafe { (self.nvml.nvmlDeviceGetClockInfo)(self.gpu, NVML_CLOCK_SM, &mut mhz) } == 0 {
            self.samples.push(mhz);
        }
    }

    pub(super) fn median_mhz(self) -> Option<u32> {
        median(self.samples)
    }
}
