//! What the runtime needs of a GPU's driver.

use std::ffi::{CStr, c_void};

use super::launch::Launch;
use super::tensor_map::{TensorBoxes, TensorMap};
use crate::error::Result;
use crate::target::Target;

/// A driver's stream, event, module or function.
#[derive(Clone, Copy, Debug)]
#[repr(transparent)]
pub(crate) struct Handle(pub *mut c_void);

// SAFETY: both drivers take their handles from any thread, and from several at once.
unsafe impl Send for Handle {}
// SAFETY: as above.
unsafe impl Sync for Handle {}

impl Handle {
    pub(super) const NULL: Self = Self(std::ptr::null_mut());
}

#[derive(Clone, Debug)]
pub(crate) struct Properties {
    pub product: String,
    pub target: Option<Target>,
    pub compute_units: usize,
    /// It shares the host's memory.
    pub is_integrated: bool,
    pub l2_bytes: usize,
    pub pci_address: String,
}

/// One GPU. Every method makes it the calling thread's current device.
///
/// The unsafe methods need handles that this driver made and has not destroyed, and addresses of
/// live device memory that is long enough.
pub(super) trait Driver: Send + Sync {
    fn make_current(&self) -> Result<()>;
    /// Waits for all the work on the device.
    fn synchronize(&self) -> Result<()>;

    /// `None` if there is not that much memory.
    fn allocate(&self, bytes: usize) -> Result<Option<u64>>;
    unsafe fn free(&self, address: u64) -> Result<()>;
    unsafe fn upload(&self, address: u64, bytes: &[u8]) -> Result<()>;
    unsafe fn download(&self, bytes: &mut [u8], address: u64) -> Result<()>;
    unsafe fn fill(&self, stream: Handle, address: u64, byte: u8, count: usize) -> Result<()>;

    fn create_stream(&self) -> Result<Handle>;
    unsafe fn destroy_stream(&self, stream: Handle) -> Result<()>;
    unsafe fn synchronize_stream(&self, stream: Handle) -> Result<()>;

    fn create_event(&self) -> Result<Handle>;
    unsafe fn destroy_event(&self, event: Handle) -> Result<()>;
    unsafe fn record(&self, event: Handle, stream: Handle) -> Result<()>;
    /// Waits for both events.
    unsafe fn elapsed_milliseconds(&self, start: Handle, end: Handle) -> Result<f32>;

    /// `code` must be a whole code object: drivers take it without a length.
    unsafe fn load_module(&self, code: &[u8]) -> Result<Handle>;
    unsafe fn unload_module(&self, module: Handle) -> Result<()>;
    /// `None` if the module has no such kernel.
    unsafe fn function(&self, module: Handle, name: &CStr) -> Result<Option<Handle>>;
    /// The kernel must be sound to run with `arguments`, which point to their values.
    unsafe fn launch(
        &self,
        function: Handle,
        launch: &Launch,
        stream: Handle,
        arguments: &[*const c_void],
    ) -> Result<()>;

    /// How many clusters, each as large as the grid of `launch`, can run at once.
    unsafe fn resident_clusters(&self, _function: Handle, _launch: &Launch) -> Result<usize> {
        Ok(0)
    }

    /// `None` on a device that has no tensor copy engine.
    fn tensor_map(&self, _boxes: &TensorBoxes) -> Option<Result<TensorMap>> {
        None
    }
}

/// The driver of one GPU, and what it says of it.
pub(super) type Opened = (Box<dyn Driver>, Properties);

/// The error for an index past the last GPU.
pub(super) fn no_such_device(backend: &str, index: usize, count: usize) -> crate::Error {
    let detail = match count {
        0 => "the driver found no GPU".to_owned(),
        _ => format!("the driver found {count}, numbered from 0; `wavemma probe` lists them"),
    };
    crate::Error::missing(format!("device {backend}:{index}"), detail)
}
