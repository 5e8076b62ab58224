//! NVIDIA's driver.
//!
//! The functions are bound here, with `cudarc`'s constants: its own loader panics on a library
//! that lacks a symbol, and which symbols it wants depends on the toolkit it was built beside.

use std::ffi::{c_char, c_int, c_uint, c_void};
use std::ptr;
use std::sync::LazyLock;

use cudarc::driver::sys::CUdevice_attribute::{self, *};
use cudarc::driver::sys::CUfunction_attribute::{self, *};
use cudarc::driver::sys::{
    CUlaunchAttribute, CUlaunchAttributeID, CUlaunchConfig, CUresult, CUtensorMapDataType,
    CUtensorMapL2promotion, CUtensorMapSwizzle,
};

use super::driver::{Gpu, Handle, Place, Properties, check_index};
use super::launch::Launch;
use super::tensor_map::{TensorBoxes, TensorMap};
use crate::error::{Error, Result};
use crate::target::Target;
use crate::toolchain::library::{CUDA_DRIVER, array_text, c_functions, c_text};

c_functions! {
    pub(super) struct Api {
        fn cuInit(c_uint) -> c_int;
        fn cuDriverGetVersion(*mut c_int) -> c_int;
        fn cuGetErrorString(c_int, *mut *const c_char) -> c_int;
        fn cuDeviceGetCount(*mut c_int) -> c_int;
        fn cuDeviceGet(*mut c_int, c_int) -> c_int;
        fn cuDeviceGetName(*mut c_char, c_int, c_int) -> c_int;
        fn cuDeviceGetPCIBusId(*mut c_char, c_int, c_int) -> c_int;
        fn cuDeviceGetAttribute(*mut c_int, CUdevice_attribute, c_int) -> c_int;
        fn cuDevicePrimaryCtxRetain(*mut Handle, c_int) -> c_int;
        fn cuDevicePrimaryCtxGetState(c_int, *mut c_uint, *mut c_int) -> c_int;
        fn cuCtxGetCurrent(*mut Handle) -> c_int;
        fn cuCtxGetDevice(*mut c_int) -> c_int;
        fn cuCtxGetId(Handle, *mut u64) -> c_int;
        fn cuCtxPushCurrent_v2(Handle) -> c_int;
        fn cuCtxPopCurrent_v2(*mut Handle) -> c_int;
        fn cuCtxSynchronize() -> c_int;
        fn cuMemAlloc_v2(*mut u64, usize) -> c_int;
        fn cuMemFree_v2(u64) -> c_int;
        fn cuMemcpyHtoD_v2(u64, *const u8, usize) -> c_int;
        fn cuMemcpyDtoH_v2(*mut u8, u64, usize) -> c_int;
        fn cuMemsetD8Async(u64, u8, usize, Handle) -> c_int;
        fn cuStreamCreate(*mut Handle, c_uint) -> c_int;
        fn cuStreamDestroy_v2(Handle) -> c_int;
        fn cuStreamSynchronize(Handle) -> c_int;
        fn cuStreamWaitEvent(Handle, Handle, c_uint) -> c_int;
        fn cuStreamIsCapturing(Handle, *mut c_uint) -> c_int;
        fn cuEventQuery(Handle) -> c_int;
        fn cuEventCreate(*mut Handle, c_uint) -> c_int;
        fn cuEventDestroy_v2(Handle) -> c_int;
        fn cuEventRecord(Handle, Handle) -> c_int;
        fn cuEventSynchronize(Handle) -> c_int;
        fn cuEventElapsedTime(*mut f32, Handle, Handle) -> c_int;
        fn cuModuleLoadData(*mut Handle, *const u8) -> c_int;
        fn cuModuleUnload(Handle) -> c_int;
        fn cuModuleGetFunction(*mut Handle, Handle, *const c_char) -> c_int;
        fn cuFuncGetAttribute(*mut c_int, CUfunction_attribute, Handle) -> c_int;
        fn cuFuncSetAttribute(Handle, CUfunction_attribute, c_int) -> c_int;
        fn cuLaunchKernel(Handle, c_uint, c_uint, c_uint, c_uint, c_uint, c_uint, c_uint, Handle, *const *const c_void, *const c_void) -> c_int;
        fn cuLaunchKernelEx(*const CUlaunchConfig, Handle, *const *const c_void, *const c_void) -> c_int;
        fn cuStreamBeginCapture_v2(Handle, c_uint) -> c_int;
        fn cuStreamEndCapture(Handle, *mut Handle) -> c_int;
        fn cuGraphInstantiateWithFlags(*mut Handle, Handle, u64) -> c_int;
        fn cuGraphLaunch(Handle, Handle) -> c_int;
        fn cuGraphDestroy(Handle) -> c_int;
        fn cuGraphExecDestroy(Handle) -> c_int;
        fn cuOccupancyMaxActiveClusters(*mut c_int, Handle, *const CUlaunchConfig) -> c_int;
        fn cuTensorMapEncodeTiled(*mut TensorMap, CUtensorMapDataType, u32, u64, *const u64, *const u64, *const u32, *const u32, c_uint, CUtensorMapSwizzle, CUtensorMapL2promotion, c_uint) -> c_int;
    }
}

impl Api {
    pub(super) fn check(&self, call: &'static str, status: c_int) -> Result<()> {
        if status == CUresult::CUDA_SUCCESS as c_int {
            return Ok(());
        }
        let mut text = ptr::null();
        // SAFETY: the driver stores a static string, or leaves the pointer null.
        let text = unsafe {
            (self.cuGetErrorString)(status, &mut text);
            c_text(text)
        };
        Err(Error::driver(
            call,
            status,
            format!("{} (CUDA error {status})", text.unwrap_or_default()),
        ))
    }
}

/// Calls the driver, and turns its status into a `Result`.
macro_rules! call {
    ($api:expr, $function:ident($($argument:expr),* $(,)?)) => {
        $api.check(stringify!($function), ($api.$function)($($argument),*))
    };
}
pub(super) use call;

fn api() -> Result<&'static Api> {
    static API: LazyLock<Result<Api, String>> = LazyLock::new(|| {
        let (api, path) = CUDA_DRIVER
            .open(Api::bind)
            .map_err(|fault| format!("{fault}. It comes with NVIDIA's driver, 525 or later"))?;
        // SAFETY: the call has no preconditions.
        unsafe { call!(api, cuInit(0)) }.map_err(|error| format!("{}: {error}", path.display()))?;
        Ok(api)
    });
    API.as_ref().map_err(|detail| Error::missing("CUDA driver", detail))
}

pub(super) fn count() -> Result<usize> {
    let (api, mut count) = (api()?, 0);
    // SAFETY: the pointer is to a live integer.
    unsafe { call!(api, cuDeviceGetCount(&mut count)) }?;
    Ok(count as usize)
}

/// The thread's GPU, and the id of its context if it has one. A thread with none gets the first GPU, as the
/// CUDA runtime would give it.
pub(super) fn current() -> Result<(usize, Option<u64>)> {
    let (api, mut handle, mut device, mut id) = (api()?, 0, 0, 0);
    // SAFETY: each pointer is to a live value.
    unsafe {
        call!(api, cuCtxGetCurrent(&mut handle))?;
        if handle == 0 {
            return Ok((0, None));
        }
        call!(api, cuCtxGetDevice(&mut device))?;
        call!(api, cuCtxGetId(handle, &mut id))?;
    }
    Ok((device as usize, Some(id)))
}

/// In the thread's current context if that is on this GPU, else in its primary one.
pub(super) fn open(index: usize) -> Result<&'static Gpu> {
    let api = api()?;
    check_index("cuda", index, count()?)?;
    let (mut device, mut product, mut pci_address) = (0, [0; 256], [0; 32]);
    // SAFETY: each pointer is to a live value, and each array has the length passed with it.
    unsafe {
        call!(api, cuDeviceGet(&mut device, index as c_int))?;
        call!(api, cuDeviceGetName(product.as_mut_ptr(), product.len() as c_int, device))?;
        call!(
            api,
            cuDeviceGetPCIBusId(pci_address.as_mut_ptr(), pci_address.len() as c_int, device)
        )?;
    }
    let attribute = |which| {
        let mut value = 0;
        // SAFETY: the pointer is to a live integer.
        unsafe { call!(api, cuDeviceGetAttribute(&mut value, which, device)) }.map(|()| value)
    };
    let (major, minor) = (
        attribute(CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MAJOR)?,
        attribute(CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MINOR)?,
    );
    // Code made for the device at hand may as well have its architecture's own instructions.
    let target: Target =
        format!("sm_{major}{minor}a").parse().or_else(|_| format!("sm_{major}{minor}").parse())?;
    let properties = Properties {
        product: array_text(&product),
        target: Some(target),
        compute_units: attribute(CU_DEVICE_ATTRIBUTE_MULTIPROCESSOR_COUNT)? as usize,
        is_integrated: attribute(CU_DEVICE_ATTRIBUTE_INTEGRATED)? != 0,
        l2_bytes: attribute(CU_DEVICE_ATTRIBUTE_L2_CACHE_SIZE)? as usize,
        // The clock is in kHz, and the bus moves its bits twice in each cycle.
        memory_bytes_per_second: f64::from(attribute(CU_DEVICE_ATTRIBUTE_MEMORY_CLOCK_RATE)?)
            * f64::from(attribute(CU_DEVICE_ATTRIBUTE_GLOBAL_MEMORY_BUS_WIDTH)?)
            * 250.0,
        pci_address: array_text(&pci_address),
    };
    let shared_bytes = attribute(CU_DEVICE_ATTRIBUTE_MAX_SHARED_MEMORY_PER_BLOCK_OPTIN)?;
    let (mut handle, mut own, mut primary, mut is_active, mut id) = (0, -1, 0, 0, 0);
    let mut version = 0;
    // SAFETY: each pointer is to a live value.
    unsafe {
        call!(api, cuDriverGetVersion(&mut version))?;
        call!(api, cuCtxGetCurrent(&mut handle))?;
        if handle != 0 {
            // In a context that has ended this fails, and leaves `own` alone.
            (api.cuCtxGetDevice)(&mut own);
        }
        call!(api, cuDevicePrimaryCtxGetState(device, &mut 0, &mut is_active))?;
        // The current context may be the primary one, which must not end when its other users do.
        if own != device || is_active != 0 {
            call!(api, cuDevicePrimaryCtxRetain(&mut primary, device))?;
        }
        handle = if own == device { handle } else { primary };
        call!(api, cuCtxGetId(handle, &mut id))?;
    }
    // Before CUDA 12.3 a graph cannot capture such a launch.
    let can_start_early = major >= 9 && version >= 12030;
    let place = Place::Cuda(Context { api, handle, shared_bytes, can_start_early });
    Ok(Gpu::of((super::Backend::Cuda, id), place, properties))
}

/// Its methods need it to be current, and functions that were loaded in it.
#[derive(Clone, Copy)]
pub(super) struct Context {
    pub api: &'static Api,
    pub handle: Handle,
    shared_bytes: c_int,
    pub can_start_early: bool,
}

/// `launch` with one `attribute`, which must outlive it.
fn config_of(launch: &Launch, attribute: &mut CUlaunchAttribute) -> CUlaunchConfig {
    let ([gx, gy, gz], [bx, by, bz]) = (launch.grid.0, launch.block.0);
    CUlaunchConfig {
        gridDimX: gx,
        gridDimY: gy,
        gridDimZ: gz,
        blockDimX: bx,
        blockDimY: by,
        blockDimZ: bz,
        sharedMemBytes: launch.shared_bytes,
        hStream: ptr::null_mut(),
        attrs: attribute,
        numAttrs: 1,
    }
}

impl Context {
    /// Without this a launch may ask for only 48 KiB.
    pub(super) unsafe fn allow_all_shared_memory(self, function: Handle) -> Result<()> {
        let (fixed, dynamic) =
            (CU_FUNC_ATTRIBUTE_SHARED_SIZE_BYTES, CU_FUNC_ATTRIBUTE_MAX_DYNAMIC_SHARED_SIZE_BYTES);
        let mut taken = 0;
        // SAFETY: passed on from the caller, and the pointer is to a live integer.
        unsafe {
            call!(self.api, cuFuncGetAttribute(&mut taken, fixed, function))?;
            call!(self.api, cuFuncSetAttribute(function, dynamic, self.shared_bytes - taken))
        }
    }

    /// How many clusters, each as large as the grid of `launch`, can run at once.
    pub(super) unsafe fn resident_clusters(
        self,
        function: Handle,
        launch: &Launch,
    ) -> Result<usize> {
        let mut count = 0;
        // SAFETY: passed on from the caller. The attribute is plain data, whose zeros are valid.
        unsafe {
            let mut size: CUlaunchAttribute = std::mem::zeroed();
            size.id = CUlaunchAttributeID::CU_LAUNCH_ATTRIBUTE_CLUSTER_DIMENSION;
            [size.value.clusterDim.x, size.value.clusterDim.y, size.value.clusterDim.z] =
                launch.grid.0;
            let config = config_of(launch, &mut size);
            call!(self.api, cuOccupancyMaxActiveClusters(&mut count, function, &config))?;
        }
        Ok(count as usize)
    }

    /// A programmatic dependent launch.
    pub(super) unsafe fn launch_early(
        self,
        function: Handle,
        launch: &Launch,
        stream: Handle,
        arguments: *const *const c_void,
    ) -> Result<()> {
        // SAFETY: passed on from the caller. The attribute is plain data, whose zeros are valid.
        unsafe {
            let mut early: CUlaunchAttribute = std::mem::zeroed();
            early.id = CUlaunchAttributeID::CU_LAUNCH_ATTRIBUTE_PROGRAMMATIC_STREAM_SERIALIZATION;
            early.value.programmaticStreamSerializationAllowed = 1;
            let config = CUlaunchConfig { hStream: stream as _, ..config_of(launch, &mut early) };
            call!(self.api, cuLaunchKernelEx(&config, function, arguments, ptr::null()))
        }
    }

    pub(super) fn tensor_map(self, boxes: &TensorBoxes) -> Result<TensorMap> {
        let element = match boxes.element_bytes {
            1 => CUtensorMapDataType::CU_TENSOR_MAP_DATA_TYPE_UINT8,
            2 => CUtensorMapDataType::CU_TENSOR_MAP_DATA_TYPE_UINT16,
            4 => CUtensorMapDataType::CU_TENSOR_MAP_DATA_TYPE_UINT32,
            _ => CUtensorMapDataType::CU_TENSOR_MAP_DATA_TYPE_UINT64,
        };
        let (extents, strides) =
            (boxes.extents.map(|it| it as u64), boxes.stride_bytes.map(|it| it as u64));
        let size =
            [(TensorBoxes::LINE_BYTES / boxes.element_bytes) as u32, boxes.box_lines as u32, 1];
        // Wide fetches stream a matrix faster, but cost a sixth where lines straddle lines of cache,
        // and what they bring of a streamed one is dropped before it is used.
        let fetch = match boxes.stride_bytes[0].is_multiple_of(TensorBoxes::LINE_BYTES)
            && !boxes.is_streamed
        {
            true => CUtensorMapL2promotion::CU_TENSOR_MAP_L2_PROMOTION_L2_256B,
            false => CUtensorMapL2promotion::CU_TENSOR_MAP_L2_PROMOTION_L2_128B,
        };
        let (every_element, no_interleave, zero_fill) = ([1; 3], 0, 0);
        let mut map: TensorMap = bytemuck::Zeroable::zeroed();
        // SAFETY: the arrays have the lengths that rank 3 needs. The address is only recorded.
        let encoded = unsafe {
            call!(
                self.api,
                cuTensorMapEncodeTiled(
                    &mut map,
                    element,
                    3,
                    boxes.address,
                    extents.as_ptr(),
                    strides.as_ptr(),
                    size.as_ptr(),
                    every_element.as_ptr(),
                    no_interleave,
                    CUtensorMapSwizzle::CU_TENSOR_MAP_SWIZZLE_128B,
                    fetch,
                    zero_fill,
                )
            )
        };
        encoded.map(|()| map)
    }
}
