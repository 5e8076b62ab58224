//! NVIDIA's driver.
//!
//! The functions are bound here, with `cudarc`'s constants: its own loader panics on a library
//! that lacks a symbol, and which symbols it wants depends on the toolkit it was built beside.

use std::ffi::{CStr, c_char, c_int, c_uint, c_void};
use std::ptr;
use std::sync::LazyLock;

use cudarc::driver::sys::CUdevice_attribute::{self, *};
use cudarc::driver::sys::CUfunction_attribute::{self, *};
use cudarc::driver::sys::{
    CUlaunchAttribute, CUlaunchAttributeID, CUlaunchConfig, CUresult, CUtensorMapDataType,
    CUtensorMapL2promotion, CUtensorMapSwizzle,
};

use super::driver::{Driver, Handle, Opened, Properties, no_such_device};
use super::launch::Launch;
use super::tensor_map::{TensorBoxes, TensorMap};
use crate::error::{Error, Result};
use crate::target::Target;
use crate::toolchain::library::{CUDA_DRIVER, array_text, c_functions, c_text};

c_functions! {
    struct Api {
        fn cuInit(c_uint) -> c_int;
        fn cuGetErrorString(c_int, *mut *const c_char) -> c_int;
        fn cuDeviceGetCount(*mut c_int) -> c_int;
        fn cuDeviceGet(*mut c_int, c_int) -> c_int;
        fn cuDeviceGetName(*mut c_char, c_int, c_int) -> c_int;
        fn cuDeviceGetPCIBusId(*mut c_char, c_int, c_int) -> c_int;
        fn cuDeviceGetAttribute(*mut c_int, CUdevice_attribute, c_int) -> c_int;
        fn cuDevicePrimaryCtxRetain(*mut Handle, c_int) -> c_int;
        fn cuDevicePrimaryCtxRelease_v2(c_int) -> c_int;
        fn cuCtxSetCurrent(Handle) -> c_int;
        fn cuCtxSynchronize() -> c_int;
        fn cuMemAlloc_v2(*mut u64, usize) -> c_int;
        fn cuMemFree_v2(u64) -> c_int;
        fn cuMemcpyHtoD_v2(u64, *const u8, usize) -> c_int;
        fn cuMemcpyDtoH_v2(*mut u8, u64, usize) -> c_int;
        fn cuMemsetD8Async(u64, u8, usize, Handle) -> c_int;
        fn cuStreamCreate(*mut Handle, c_uint) -> c_int;
        fn cuStreamDestroy_v2(Handle) -> c_int;
        fn cuStreamSynchronize(Handle) -> c_int;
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
        fn cuOccupancyMaxActiveClusters(*mut c_int, Handle, *const CUlaunchConfig) -> c_int;
        fn cuTensorMapEncodeTiled(*mut TensorMap, CUtensorMapDataType, u32, u64, *const u64, *const u64, *const u32, *const u32, c_uint, CUtensorMapSwizzle, CUtensorMapL2promotion, c_uint) -> c_int;
    }
}

impl Api {
    fn check(&self, call: &'static str, status: c_int) -> Result<()> {
        if status == CUresult::CUDA_SUCCESS as c_int {
            return Ok(());
        }
        let mut text = ptr::null();
        // SAFETY: the driver stores a static string, or leaves the pointer null.
        let text = unsafe {
            (self.cuGetErrorString)(status, &mut text);
            c_text(text)
        };
        Err(Error::Driver {
            call,
            message: format!("{} (CUDA error {status})", text.unwrap_or_default()),
        })
    }
}

/// Calls the driver, and turns its status into a `Result`.
macro_rules! call {
    ($api:expr, $function:ident($($argument:expr),* $(,)?)) => {
        $api.check(stringify!($function), ($api.$function)($($argument),*))
    };
}

/// The same, on this device's context.
macro_rules! call_here {
    ($self:ident, $($call:tt)*) => {
        $self.make_current().and_then(|()| call!($self.api, $($call)*))
    };
}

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

pub(super) fn open(index: usize) -> Result<Opened> {
    let (api, count) = (api()?, count()?);
    if index >= count {
        return Err(no_such_device("cuda", index, count));
    }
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
        pci_address: array_text(&pci_address),
    };
    let shared_bytes = attribute(CU_DEVICE_ATTRIBUTE_MAX_SHARED_MEMORY_PER_BLOCK_OPTIN)?;
    let mut context = Handle::NULL;
    // SAFETY: the pointer is to a live handle.
    unsafe { call!(api, cuDevicePrimaryCtxRetain(&mut context, device)) }?;
    Ok((Box::new(Cuda { api, device, context, shared_bytes }), properties))
}

/// One GPU's primary context, which other CUDA libraries in the process share.
struct Cuda {
    api: &'static Api,
    device: c_int,
    context: Handle,
    shared_bytes: c_int,
}

impl Drop for Cuda {
    fn drop(&mut self) {
        // SAFETY: it balances the retain in `open`.
        unsafe { (self.api.cuDevicePrimaryCtxRelease_v2)(self.device) };
    }
}

impl Driver for Cuda {
    fn make_current(&self) -> Result<()> {
        // SAFETY: the context is retained for as long as `self` lives.
        unsafe { call!(self.api, cuCtxSetCurrent(self.context)) }
    }

    fn synchronize(&self) -> Result<()> {
        // SAFETY: the call has no preconditions.
        unsafe { call_here!(self, cuCtxSynchronize()) }
    }

    fn allocate(&self, bytes: usize) -> Result<Option<u64>> {
        self.make_current()?;
        let mut address = 0;
        // SAFETY: the pointer is to a live integer.
        match unsafe { (self.api.cuMemAlloc_v2)(&mut address, bytes) } {
            status if status == CUresult::CUDA_ERROR_OUT_OF_MEMORY as c_int => Ok(None),
            status => self.api.check("cuMemAlloc", status).map(|()| Some(address)),
        }
    }

    unsafe fn free(&self, address: u64) -> Result<()> {
        // SAFETY: the trait's contract.
        unsafe { call_here!(self, cuMemFree_v2(address)) }
    }

    unsafe fn upload(&self, address: u64, bytes: &[u8]) -> Result<()> {
        // SAFETY: the trait's contract; the driver is done with the slice when it returns.
        unsafe {
            call_here!(self, cuMemcpyHtoD_v2(address, bytes.as_ptr(), bytes.len()))?;
            // The copy may still be under way, and a caller's non-blocking stream would not wait for it.
            call!(self.api, cuStreamSynchronize(Handle::NULL))
        }
    }

    unsafe fn download(&self, bytes: &mut [u8], address: u64) -> Result<()> {
        // SAFETY: as in `upload`.
        unsafe { call_here!(self, cuMemcpyDtoH_v2(bytes.as_mut_ptr(), address, bytes.len())) }
    }

    unsafe fn fill(&self, stream: Handle, address: u64, byte: u8, count: usize) -> Result<()> {
        // SAFETY: the trait's contract.
        unsafe { call_here!(self, cuMemsetD8Async(address, byte, count, stream)) }
    }

    fn create_stream(&self) -> Result<Handle> {
        let mut stream = Handle::NULL;
        // SAFETY: the pointer is to a live handle.
        unsafe { call_here!(self, cuStreamCreate(&mut stream, 0)) }.map(|()| stream)
    }

    unsafe fn destroy_stream(&self, stream: Handle) -> Result<()> {
        // SAFETY: the trait's contract.
        unsafe { call_here!(self, cuStreamDestroy_v2(stream)) }
    }

    unsafe fn synchronize_stream(&self, stream: Handle) -> Result<()> {
        // SAFETY: the trait's contract.
        unsafe { call_here!(self, cuStreamSynchronize(stream)) }
    }

    fn create_event(&self) -> Result<Handle> {
        let mut event = Handle::NULL;
        // SAFETY: the pointer is to a live handle.
        unsafe { call_here!(self, cuEventCreate(&mut event, 0)) }.map(|()| event)
    }

    unsafe fn destroy_event(&self, event: Handle) -> Result<()> {
        // SAFETY: the trait's contract.
        unsafe { call_here!(self, cuEventDestroy_v2(event)) }
    }

    unsafe fn record(&self, event: Handle, stream: Handle) -> Result<()> {
        // SAFETY: the trait's contract.
        unsafe { call_here!(self, cuEventRecord(event, stream)) }
    }

    unsafe fn elapsed_milliseconds(&self, start: Handle, end: Handle) -> Result<f32> {
        let mut elapsed = 0.0;
        // SAFETY: the trait's contract, and the pointer is to a live float.
        unsafe {
            call_here!(self, cuEventSynchronize(start))?;
            call!(self.api, cuEventSynchronize(end))?;
            call!(self.api, cuEventElapsedTime(&mut elapsed, start, end))?;
        }
        Ok(elapsed)
    }

    unsafe fn load_module(&self, code: &[u8]) -> Result<Handle> {
        let mut module = Handle::NULL;
        // SAFETY: the trait's contract.
        unsafe { call_here!(self, cuModuleLoadData(&mut module, code.as_ptr())) }.map(|()| module)
    }

    unsafe fn unload_module(&self, module: Handle) -> Result<()> {
        // SAFETY: the trait's contract.
        unsafe { call_here!(self, cuModuleUnload(module)) }
    }

    unsafe fn function(&self, module: Handle, name: &CStr) -> Result<Option<Handle>> {
        self.make_current()?;
        let (mut function, mut static_bytes) = (Handle::NULL, 0);
        // SAFETY: the trait's contract, and the pointers are to live values.
        unsafe {
            match (self.api.cuModuleGetFunction)(&mut function, module, name.as_ptr()) {
                status if status == CUresult::CUDA_ERROR_NOT_FOUND as c_int => return Ok(None),
                status => self.api.check("cuModuleGetFunction", status)?,
            }
            // Without this a launch may ask for only 48 KiB.
            call!(
                self.api,
                cuFuncGetAttribute(
                    &mut static_bytes,
                    CU_FUNC_ATTRIBUTE_SHARED_SIZE_BYTES,
                    function
                )
            )?;
            let room = self.shared_bytes - static_bytes;
            call!(
                self.api,
                cuFuncSetAttribute(function, CU_FUNC_ATTRIBUTE_MAX_DYNAMIC_SHARED_SIZE_BYTES, room)
            )?;
        }
        Ok(Some(function))
    }

    unsafe fn launch(
        &self,
        function: Handle,
        launch: &Launch,
        stream: Handle,
        arguments: &[*const c_void],
    ) -> Result<()> {
        let ([gx, gy, gz], [bx, by, bz]) = (launch.grid.0, launch.block.0);
        let (shared, arguments) = (launch.shared_bytes, arguments.as_ptr());
        // SAFETY: the trait's contract; the driver copies the arguments before it returns.
        unsafe {
            call_here!(
                self,
                cuLaunchKernel(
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
                    ptr::null()
                )
            )
        }
    }

    unsafe fn resident_clusters(&self, function: Handle, launch: &Launch) -> Result<usize> {
        let mut count = 0;
        // SAFETY: the trait's contract. Both structs are plain data, whose zeros are valid.
        unsafe {
            let (mut size, mut config): (CUlaunchAttribute, CUlaunchConfig) = std::mem::zeroed();
            size.id = CUlaunchAttributeID::CU_LAUNCH_ATTRIBUTE_CLUSTER_DIMENSION;
            [size.value.clusterDim.x, size.value.clusterDim.y, size.value.clusterDim.z] =
                launch.grid.0;
            [config.gridDimX, config.gridDimY, config.gridDimZ] = launch.grid.0;
            [config.blockDimX, config.blockDimY, config.blockDimZ] = launch.block.0;
            (config.sharedMemBytes, config.attrs, config.numAttrs) =
                (launch.shared_bytes, &mut size, 1);
            call_here!(self, cuOccupancyMaxActiveClusters(&mut count, function, &config))?;
        }
        Ok(count as usize)
    }

    fn tensor_map(&self, boxes: &TensorBoxes) -> Option<Result<TensorMap>> {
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
            call_here!(
                self,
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
        Some(encoded.map(|()| map))
    }
}
