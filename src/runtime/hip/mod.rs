//! AMD's HIP runtime.

#[allow(
    dead_code,
    missing_docs,
    nonstandard_style,
    clippy::all,
    clippy::undocumented_unsafe_blocks
)]
mod generated;
#[cfg(feature = "hip-sys")]
mod interop;

use std::ffi::c_int;
use std::fs::File;
use std::io;
use std::path::Path;
use std::sync::LazyLock;

pub(super) use generated::Hip as Api;
use generated::{hipDeviceProp_tR0600, hipError_t, hipErrorNoDevice, hipSuccess};

use super::driver::{Gpu, Place, Properties, check_index};
use crate::error::{Error, Result};
use crate::target::{Family, Target};
use crate::toolchain::installs::{matching, rocm_libraries};
use crate::toolchain::library::{Search, array_text, c_text, loaded};

impl Api {
    pub(super) fn check(&self, call: &'static str, status: hipError_t) -> Result<()> {
        if status == hipSuccess {
            return Ok(());
        }
        // SAFETY: the runtime returns a static string for any code.
        Err(failure(call, status, unsafe { c_text(self.hipGetErrorString(status)) }))
    }
}

fn failure(call: &'static str, status: hipError_t, text: Option<String>) -> Error {
    Error::driver(
        call,
        status as c_int,
        format!("{} (HIP error {status})", text.unwrap_or_default()),
    )
}

const FILES: [&str; 3] = ["libamdhip64.so.7", "libamdhip64.so.6", "libamdhip64.so"];

/// Whether the process has the runtime already.
pub(super) fn is_loaded() -> bool {
    loaded(&FILES).is_some()
}

/// The thread's GPU.
pub(super) fn current() -> Result<usize> {
    let (api, mut index) = (api()?, 0);
    // SAFETY: the pointer is to a live integer.
    api.check("hipGetDevice", unsafe { api.hipGetDevice(&mut index) }).map(|()| index as usize)
}

fn api() -> Result<&'static Api> {
    static API: LazyLock<Result<Api, String>> = LazyLock::new(|| {
        let search = Search { variable: "WAVEMMA_HIP", folders: rocm_libraries(), names: &FILES };
        // SAFETY: the path names the HIP runtime, from whose header the bindings were made.
        let opened = search.open(|path| unsafe { Api::new(path) });
        Ok(opened.map_err(|fault| format!("{fault}. It comes with ROCm, 6.0 or later"))?.0)
    });
    API.as_ref().map_err(|detail| Error::missing("HIP runtime", detail))
}

pub(super) fn count() -> Result<usize> {
    let (api, mut count) = (api()?, 0);
    // SAFETY: the pointer is to a live integer. The first call of any kind starts the runtime.
    let status = unsafe { api.hipGetDeviceCount(&mut count) };
    if status != hipSuccess || count == 0 {
        check_access("/dev".as_ref(), is_denied)?;
    }
    match status {
        status if status == hipErrorNoDevice => Ok(0),
        status => api.check("hipGetDeviceCount", status).map(|()| count as usize),
    }
}

fn is_denied(path: &Path) -> bool {
    let opened = File::options().read(true).write(true).open(path);
    opened.is_err_and(|cause| cause.kind() == io::ErrorKind::PermissionDenied)
}

/// The runtime finds no GPU if it may not open the driver's files, and does not say why.
fn check_access(devices: &Path, is_denied: fn(&Path) -> bool) -> Result<()> {
    const WAY_OUT: &str = "permission denied. Join its group with `sudo usermod -aG render,video $USER`, and log in \
        again; give a container `--device /dev/kfd --device /dev/dri --group-add video`";
    let (kfd, nodes) = (devices.join("kfd"), matching(devices, "dri/renderD*"));
    let node = nodes.first().filter(|_| kfd.exists() && nodes.iter().all(|node| is_denied(node)));
    match Some(&kfd).filter(|kfd| is_denied(kfd)).or(node) {
        Some(path) => {
            Err(Error::io("open", path)(io::Error::new(io::ErrorKind::PermissionDenied, WAY_OUT)))
        }
        None => Ok(()),
    }
}

pub(super) fn open(index: usize) -> Result<&'static Gpu> {
    let api = api()?;
    check_index("hip", index, count()?)?;
    // SAFETY: the struct is plain C data, for which zeros are valid, and its layout is the one that
    // the function's versioned name promises.
    let found = unsafe {
        let mut found: hipDeviceProp_tR0600 = std::mem::zeroed();
        api.check(
            "hipGetDeviceProperties",
            api.hipGetDevicePropertiesR0600(&mut found, index as c_int),
        )?;
        found
    };
    let target = Target::of_device(&array_text(&found.gcnArchName))?;
    // On RDNA the runtime counts workgroup processors, which are pairs of compute units.
    let is_rdna = matches!(target.family(), Family::Rdna2 | Family::Rdna3 | Family::Rdna4);
    // What the bus moves in each cycle of the clock that the runtime reports, in kHz: GDDR6, HBM3, or older.
    let transfers = match target.family() {
        _ if found.integrated != 0 => 2.0,
        _ if is_rdna => 16.0,
        Family::Vega | Family::Cdna1 | Family::Cdna2 => 2.0,
        _ => 4.0,
    };
    let bus_bytes = f64::from(found.memoryBusWidth) / 8.0;
    let properties = Properties {
        memory_bytes_per_second: 1e3 * f64::from(found.memoryClockRate) * transfers * bus_bytes,
        product: array_text(&found.name),
        target: Some(target),
        compute_units: found.multiProcessorCount as usize * if is_rdna { 2 } else { 1 },
        is_integrated: found.integrated != 0,
        l2_bytes: found.l2CacheSize as usize,
        pci_address: format!(
            "{:04x}:{:02x}:{:02x}.0",
            found.pciDomainID, found.pciBusID, found.pciDeviceID
        ),
    };
    Ok(Gpu::of((super::Backend::Hip, index as u64), Place::Hip(api, index as c_int), properties))
}

#[cfg(test)]
mod tests {
    use super::check_access;
    use crate::output::Scratch;

    /// Nothing is denied to root, so the test says what is.
    #[test]
    fn a_file_of_the_driver_that_may_not_be_opened_is_named_with_its_groups() {
        let devices = Scratch::new().unwrap();
        ["kfd", "dri/renderD128"].iter().for_each(|name| drop(devices.write(name, &[]).unwrap()));
        let hint = |is_denied| check_access(devices.path(), is_denied).unwrap_err().to_string();
        assert!(
            hint(|path| path.ends_with("kfd")).contains("kfd: permission denied. Join its group")
        );
        assert!(
            hint(|path| path.ends_with("renderD128")).contains("renderD128: permission denied")
        );
        check_access(devices.path(), super::is_denied).unwrap();
    }
}
