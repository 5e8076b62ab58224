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

use std::ffi::{CStr, c_int, c_void};
use std::fs::File;
use std::path::Path;
use std::sync::LazyLock;
use std::{io, ptr};

use generated::{
    Hip as Api, hipDeviceProp_tR0600, hipError_t, hipErrorNoDevice, hipErrorNotFound,
    hipErrorOutOfMemory, hipSuccess,
};

use super::driver::{Driver, Handle, Opened, Properties, no_such_device};
use super::launch::Launch;
use crate::error::{Error, Result};
use crate::target::{Family, Target};
use crate::toolchain::installs::{matching, rocm_libraries};
use crate::toolchain::library::{Search, array_text, c_text};

fn check(api: &Api, call: &'static str, status: hipError_t) -> Result<()> {
    if status == hipSuccess {
        return Ok(());
    }
    // SAFETY: the runtime returns a static string for any code.
    let text = unsafe { c_text(api.hipGetErrorString(status)) };
    Err(failure(call, status, text))
}

fn failure(call: &'static str, status: hipError_t, text: Option<String>) -> Error {
    Error::Driver { call, message: format!("{} (HIP error {status})", text.unwrap_or_default()) }
}

/// Calls the runtime, and turns its status into a `Result`.
macro_rules! call {
    ($api:expr, $function:ident($($argument:expr),* $(,)?)) => {
        check($api, stringify!($function), $api.$function($($argument),*))
    };
}

/// The same, on this device.
macro_rules! call_here {
    ($self:ident, $($call:tt)*) => {
        $self.make_current().and_then(|()| call!($self.api, $($call)*))
    };
}

fn api() -> Result<&'static Api> {
    static API: LazyLock<Result<Api, String>> = LazyLock::new(|| {
        let names = ["libamdhip64.so.7", "libamdhip64.so.6", "libamdhip64.so"];
        let search = Search { variable: "WAVEMMA_HIP", folders: rocm_libraries(), names: &names };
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
        status => check(api, "hipGetDeviceCount", status).map(|()| count as usize),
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

pub(super) fn open(index: usize) -> Result<Opened> {
    let (api, count) = (api()?, count()?);
    if index >= count {
        return Err(no_such_device("hip", index, count));
    }
    // SAFETY: the struct is plain C data, for which zeros are valid, and its layout is the one that
    // the function's versioned name promises.
    let found = unsafe {
        let mut found: hipDeviceProp_tR0600 = std::mem::zeroed();
        call!(api, hipGetDevicePropertiesR0600(&mut found, index as c_int))?;
        found
    };
    let target = Target::of_device(&array_text(&found.gcnArchName))?;
    // On RDNA the runtime counts workgroup processors, which are pairs of compute units.
    let is_rdna = matches!(target.family(), Family::Rdna2 | Family::Rdna3 | Family::Rdna4);
    let properties = Properties {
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
    Ok((Box::new(Hip { api, index: index as c_int }), properties))
}

struct Hip {
    api: &'static Api,
    index: c_int,
}

impl Driver for Hip {
    fn make_current(&self) -> Result<()> {
        // SAFETY: the call has no preconditions.
        unsafe { call!(self.api, hipSetDevice(self.index)) }
    }

    fn synchronize(&self) -> Result<()> {
        // SAFETY: the call has no preconditions.
        unsafe { call_here!(self, hipDeviceSynchronize()) }
    }

    fn allocate(&self, bytes: usize) -> Result<Option<u64>> {
        self.make_current()?;
        let mut address = ptr::null_mut();
        // SAFETY: the pointer is to a live pointer.
        match unsafe { self.api.hipMalloc(&mut address, bytes) } {
            status if status == hipErrorOutOfMemory => Ok(None),
            status => check(self.api, "hipMalloc", status).map(|()| Some(address as u64)),
        }
    }

    unsafe fn free(&self, address: u64) -> Result<()> {
        // SAFETY: the trait's contract.
        unsafe { call_here!(self, hipFree(address as _)) }
    }

    unsafe fn upload(&self, address: u64, bytes: &[u8]) -> Result<()> {
        // SAFETY: the trait's contract; the runtime is done with the slice when it returns.
        unsafe { call_here!(self, hipMemcpyHtoD(address as _, bytes.as_ptr().cast(), bytes.len())) }
    }

    unsafe fn download(&self, bytes: &mut [u8], address: u64) -> Result<()> {
        // SAFETY: as in `upload`.
        unsafe {
            call_here!(self, hipMemcpyDtoH(bytes.as_mut_ptr().cast(), address as _, bytes.len()))
        }
    }

    unsafe fn fill(&self, stream: Handle, address: u64, byte: u8, count: usize) -> Result<()> {
        // SAFETY: the trait's contract.
        unsafe { call_here!(self, hipMemsetD8Async(address as _, byte, count, stream.0.cast())) }
    }

    fn create_stream(&self) -> Result<Handle> {
        let mut stream = ptr::null_mut();
        // SAFETY: the pointer is to a live handle.
        unsafe { call_here!(self, hipStreamCreate(&mut stream)) }.map(|()| Handle(stream.cast()))
    }

    unsafe fn destroy_stream(&self, stream: Handle) -> Result<()> {
        // SAFETY: the trait's contract.
        unsafe { call_here!(self, hipStreamDestroy(stream.0.cast())) }
    }

    unsafe fn synchronize_stream(&self, stream: Handle) -> Result<()> {
        // SAFETY: the trait's contract.
        unsafe { call_here!(self, hipStreamSynchronize(stream.0.cast())) }
    }

    fn create_event(&self) -> Result<Handle> {
        let mut event = ptr::null_mut();
        // SAFETY: the pointer is to a live handle.
        unsafe { call_here!(self, hipEventCreate(&mut event)) }.map(|()| Handle(event.cast()))
    }

    unsafe fn destroy_event(&self, event: Handle) -> Result<()> {
        // SAFETY: the trait's contract.
        unsafe { call_here!(self, hipEventDestroy(event.0.cast())) }
    }

    unsafe fn record(&self, event: Handle, stream: Handle) -> Result<()> {
        // SAFETY: the trait's contract.
        unsafe { call_here!(self, hipEventRecord(event.0.cast(), stream.0.cast())) }
    }

    unsafe fn elapsed_milliseconds(&self, start: Handle, end: Handle) -> Result<f32> {
        let mut elapsed = 0.0;
        // SAFETY: the trait's contract, and the pointer is to a live float.
        unsafe {
            call_here!(self, hipEventSynchronize(start.0.cast()))?;
            call!(self.api, hipEventSynchronize(end.0.cast()))?;
            call!(self.api, hipEventElapsedTime(&mut elapsed, start.0.cast(), end.0.cast()))?;
        }
        Ok(elapsed)
    }

    unsafe fn load_module(&self, code: &[u8]) -> Result<Handle> {
        let mut module = ptr::null_mut();
        // SAFETY: the trait's contract.
        unsafe { call_here!(self, hipModuleLoadData(&mut module, code.as_ptr().cast())) }?;
        Ok(Handle(module.cast()))
    }

    unsafe fn unload_module(&self, module: Handle) -> Result<()> {
        // SAFETY: the trait's contract.
        unsafe { call_here!(self, hipModuleUnload(module.0.cast())) }
    }

    unsafe fn function(&self, module: Handle, name: &CStr) -> Result<Option<Handle>> {
        self.make_current()?;
        let mut function = ptr::null_mut();
        // SAFETY: the trait's contract, and the pointer is to a live handle.
        match unsafe {
            self.api.hipModuleGetFunction(&mut function, module.0.cast(), name.as_ptr())
        } {
            status if status == hipErrorNotFound => Ok(None),
            status => check(self.api, "hipModuleGetFunction", status)
                .map(|()| Some(Handle(function.cast()))),
        }
    }

    unsafe fn launch(
        &self,
        function: Handle,
        launch: &Launch,
        stream: Handle,
        arguments: &[*const c_void],
    ) -> Result<()> {
        let ([gx, gy, gz], [bx, by, bz]) = (launch.grid.0, launch.block.0);
        let (function, shared, stream) = (function.0.cast(), launch.shared_bytes, stream.0.cast());
        let arguments = arguments.as_ptr().cast_mut().cast();
        // SAFETY: the trait's contract; the runtime only reads the arguments, before it returns.
        unsafe {
            call_here!(
                self,
                hipModuleLaunchKernel(
                    function,
                    gx,
                    gy,
                    gz,
                    bx,
                    by,
                    bz,
                    shared,
                    stream,
                    arguments,
                    ptr::null_mut()
                )
            )
        }
    }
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
