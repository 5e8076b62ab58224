//! One GPU, through the calls that both vendors' drivers have.

use std::ffi::{CStr, c_char, c_int, c_uint, c_void};
use std::sync::{Mutex, PoisonError};
use std::{fmt, mem, ptr};

use super::launch::Launch;
use super::{cuda, hip};
use crate::error::{Error, Result};
use crate::target::Target;

/// A driver's context, stream, event, module or function.
pub(crate) type Handle = usize;

/// Both drivers have these codes.
const OUT_OF_MEMORY: c_int = 2;
const NOT_FOUND: c_int = 500;
/// Past this much that was dropped, the next allocation or load waits for the device to release it.
const MOST_RETIRED_BYTES: usize = 256 << 20;

#[derive(Clone, Debug)]
pub(crate) struct Properties {
    pub product: String,
    pub target: Option<Target>,
    pub compute_units: usize,
    /// It shares the host's memory.
    pub is_integrated: bool,
    pub l2_bytes: usize,
    /// At its peak; zero where that is unknown.
    pub memory_bytes_per_second: f64,
    pub pci_address: String,
}

/// Where calls go: a CUDA context, or a HIP device.
#[derive(Clone, Copy)]
pub(super) enum Place {
    Cuda(cuda::Context),
    Hip(&'static hip::Api, c_int),
}

/// It lasts as long as the process, as do the kernels that plans share on it.
///
/// The unsafe methods need handles that it made and has not destroyed, and addresses of live device
/// memory that is long enough.
pub(crate) struct Gpu {
    pub(super) place: Place,
    pub(super) properties: Properties,
    retired: Mutex<Vec<Retired>>,
}

/// What was dropped, but may still be in use. Releasing it waits for the whole device in both
/// drivers, so that is left until something else does.
pub(super) enum Retired {
    Memory {
        address: u64,
        bytes: usize,
    },
    /// HIP may read the code object long after it says that it has loaded it.
    Module {
        handle: Handle,
        code: Vec<u8>,
    },
}

/// While it lives, this thread's calls go to one GPU. It holds where they went before, if elsewhere.
#[must_use]
pub(crate) struct Current(Option<Place>);

impl Drop for Current {
    fn drop(&mut self) {
        // SAFETY: it undoes what `Gpu::enter` did on this thread.
        unsafe {
            match self.0 {
                Some(Place::Cuda(context)) => drop((context.api.cuCtxPopCurrent_v2)(&mut 0)),
                Some(Place::Hip(api, index)) => drop(api.hipSetDevice(index)),
                None => {}
            }
        }
    }
}

/// Declares calls by their names in CUDA, with any further arguments there, and in HIP.
macro_rules! calls {
    ($(fn $name:ident($($argument:ident: $type:ty),*) = $cuda:ident $(($flags:literal))?, $hip:ident;)*) => {
        #[allow(clippy::too_many_arguments)]
        impl Gpu {$(
            pub(super) unsafe fn $name(&self, $($argument: $type),*) -> Result<()> {
                let _current = self.enter()?;
                // SAFETY: passed on from the caller.
                unsafe {
                    match self.place {
                        Place::Cuda(cuda::Context { api, .. }) => {
                            api.check(stringify!($cuda), (api.$cuda)($($argument as _,)* $($flags)?))
                        }
                        Place::Hip(api, _) => api.check(stringify!($hip), api.$hip($($argument as _),*)),
                    }
                }
            }
        )*}
    };
}

calls! {
    fn wait_for_all() = cuCtxSynchronize, hipDeviceSynchronize;
    fn malloc(address: *mut u64, bytes: usize) = cuMemAlloc_v2, hipMalloc;
    fn free(address: u64) = cuMemFree_v2, hipFree;
    fn upload(address: u64, from: *const u8, bytes: usize) = cuMemcpyHtoD_v2, hipMemcpyHtoD;
    fn download(to: *mut u8, address: u64, bytes: usize) = cuMemcpyDtoH_v2, hipMemcpyDtoH;
    fn fill(address: u64, byte: u8, bytes: usize, stream: Handle) = cuMemsetD8Async, hipMemsetD8Async;
    fn create_stream(stream: *mut Handle) = cuStreamCreate(0), hipStreamCreate;
    fn destroy_stream(stream: Handle) = cuStreamDestroy_v2, hipStreamDestroy;
    fn wait_for_stream(stream: Handle) = cuStreamSynchronize, hipStreamSynchronize;
    fn queue_wait(stream: Handle, event: Handle, flags: c_uint) = cuStreamWaitEvent, hipStreamWaitEvent;
    fn capture_status(stream: Handle, status: *mut c_uint) = cuStreamIsCapturing, hipStreamIsCapturing;
    fn create_event(event: *mut Handle) = cuEventCreate(0), hipEventCreate;
    fn destroy_event(event: Handle) = cuEventDestroy_v2, hipEventDestroy;
    fn record(event: Handle, stream: Handle) = cuEventRecord, hipEventRecord;
    fn query_event(event: Handle) = cuEventQuery, hipEventQuery;
    fn wait_for_event(event: Handle) = cuEventSynchronize, hipEventSynchronize;
    fn elapsed(milliseconds: *mut f32, start: Handle, end: Handle) = cuEventElapsedTime, hipEventElapsedTime;
    fn load_data(module: *mut Handle, code: *const u8) = cuModuleLoadData, hipModuleLoadData;
    fn unload(module: Handle) = cuModuleUnload, hipModuleUnload;
    fn get_function(function: *mut Handle, module: Handle, name: *const c_char) = cuModuleGetFunction, hipModuleGetFunction;
    fn launch_kernel(function: Handle, gx: u32, gy: u32, gz: u32, bx: u32, by: u32, bz: u32, shared_bytes: u32,
        stream: Handle, arguments: *const *const c_void, extra: *const *const c_void) = cuLaunchKernel, hipModuleLaunchKernel;
}

/// `None` in the place of the error `expected`.
fn unless<T>(expected: c_int, outcome: Result<T>) -> Result<Option<T>> {
    match outcome {
        Err(Error::Driver { code, .. }) if code == expected => Ok(None),
        outcome => outcome.map(Some),
    }
}

/// Reports a failure to release something, which a destructor cannot return.
pub(super) fn log_release(what: &str, outcome: Result<()>) {
    if let Err(error) = outcome {
        tracing::debug!("could not release {what}: {error}");
    }
}

impl Gpu {
    /// The one for `place`, whose `id` no other place has had.
    pub(super) fn of(
        id: (super::Backend, u64),
        place: Place,
        properties: Properties,
    ) -> &'static Self {
        static OPEN: Mutex<Vec<((super::Backend, u64), &Gpu)>> = Mutex::new(Vec::new());
        let mut open = OPEN.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some((_, gpu)) = open.iter().find(|(known, _)| *known == id) {
            return gpu;
        }
        let gpu = Box::leak(Box::new(Self { place, properties, retired: Mutex::default() }));
        open.push((id, gpu));
        gpu
    }

    pub(crate) fn enter(&self) -> Result<Current> {
        // SAFETY: each pointer is to a live value, and a driver refuses a context that is gone.
        unsafe {
            match self.place {
                Place::Cuda(cuda::Context { api, handle, .. }) => {
                    let mut before = 0;
                    api.check("cuCtxGetCurrent", (api.cuCtxGetCurrent)(&mut before))?;
                    if before != handle {
                        api.check("cuCtxPushCurrent", (api.cuCtxPushCurrent_v2)(handle))?;
                    }
                    Ok(Current((before != handle).then_some(self.place)))
                }
                Place::Hip(api, index) => {
                    let mut before = 0;
                    api.check("hipGetDevice", api.hipGetDevice(&mut before))?;
                    if before != index {
                        api.check("hipSetDevice", api.hipSetDevice(index))?;
                    }
                    Ok(Current((before != index).then_some(Place::Hip(api, before))))
                }
            }
        }
    }

    fn retired(&self) -> std::sync::MutexGuard<'_, Vec<Retired>> {
        self.retired.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// # Safety
    /// It is this GPU's, and no more work will be queued that uses it.
    pub(super) unsafe fn retire(&self, dropped: Retired) {
        self.retired().push(dropped);
    }

    /// Waits for all the work on the device, and releases what was retired.
    pub(super) fn synchronize(&self) -> Result<()> {
        let retired = mem::take(&mut *self.retired());
        // SAFETY: what was retired before the wait has no work left after it.
        unsafe {
            let waited = self.wait_for_all();
            for dropped in retired {
                match dropped {
                    Retired::Memory { address, .. } => log_release("a buffer", self.free(address)),
                    Retired::Module { handle, .. } => log_release("a module", self.unload(handle)),
                }
            }
            waited
        }
    }

    fn make_room(&self) -> Result<()> {
        /// What a driver may spend on the smallest thing.
        const LEAST_BYTES: usize = 256 << 10;
        let size = |dropped: &Retired| match dropped {
            Retired::Memory { bytes, .. } => LEAST_BYTES.max(*bytes),
            Retired::Module { code, .. } => LEAST_BYTES.max(code.len()),
        };
        let bytes: usize = self.retired().iter().map(size).sum();
        if bytes > MOST_RETIRED_BYTES { self.synchronize() } else { Ok(()) }
    }

    /// `None` if there is not that much memory.
    pub(super) fn allocate(&self, bytes: usize) -> Result<Option<u64>> {
        let attempt = || {
            let mut address = 0;
            // SAFETY: the pointer is to a live integer.
            unless(OUT_OF_MEMORY, unsafe { self.malloc(&mut address, bytes) }.map(|()| address))
        };
        match self.make_room().and_then(|()| attempt())? {
            None => self.synchronize().and_then(|()| attempt()),
            found => Ok(found),
        }
    }

    /// `code` must be a whole code object: drivers take it without a length.
    pub(super) unsafe fn load(&self, code: &[u8]) -> Result<Handle> {
        self.make_room()?;
        let mut module = 0;
        // SAFETY: passed on from the caller.
        unsafe { self.load_data(&mut module, code.as_ptr()) }.map(|()| module)
    }

    /// `None` if the module has no such kernel.
    pub(super) unsafe fn function(&self, module: Handle, name: &CStr) -> Result<Option<Handle>> {
        let (_current, mut function) = (self.enter()?, 0);
        // SAFETY: passed on from the caller.
        unsafe {
            let found = unless(NOT_FOUND, self.get_function(&mut function, module, name.as_ptr()))?;
            if let (Some(()), Place::Cuda(context)) = (found, self.place) {
                context.allow_all_shared_memory(function)?;
            }
            Ok(found.map(|()| function))
        }
    }

    /// The kernel must be sound to run with `arguments`, which point to their values.
    pub(super) unsafe fn launch(
        &self,
        function: Handle,
        launch: &Launch,
        stream: Handle,
        arguments: &[*const c_void],
    ) -> Result<()> {
        let ([gx, gy, gz], [bx, by, bz]) = (launch.grid.0, launch.block.0);
        let (shared, list, none) = (launch.shared_bytes, arguments.as_ptr(), ptr::null());
        // SAFETY: passed on from the caller; the driver copies the arguments before it returns.
        unsafe {
            match self.place {
                Place::Cuda(context) if launch.starts_early && context.can_start_early => {
                    let _current = self.enter()?;
                    context.launch_early(function, launch, stream, list)
                }
                _ => {
                    self.launch_kernel(function, gx, gy, gz, bx, by, bz, shared, stream, list, none)
                }
            }
        }
    }

    /// Its context, which stays current while the second lives; `None` on AMD.
    pub(super) fn cuda(&self) -> Result<Option<(cuda::Context, Current)>> {
        let Place::Cuda(context) = self.place else { return Ok(None) };
        Ok(Some((context, self.enter()?)))
    }
}

impl fmt::Debug for Gpu {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(&self.properties.product)
    }
}

/// Refuses an index past the last GPU.
pub(super) fn check_index(backend: &str, index: usize, count: usize) -> Result<()> {
    let detail = match count {
        _ if index < count => return Ok(()),
        0 => "the driver found no GPU".to_owned(),
        _ => format!("the driver found {count}, numbered from 0; `wavemma probe` lists them"),
    };
    Err(Error::missing(format!("device {backend}:{index}"), detail))
}
