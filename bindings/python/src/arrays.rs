//! Reading the arrays of NumPy, PyTorch and DLPack's other speakers, and asking their libraries for
//! memory and streams.

use std::ffi::{c_char, c_int, c_void};
use std::path::PathBuf;
use std::slice;

use dlpark::ffi::{DLDeviceType, DLManagedTensor};
use pyo3::intern;
use pyo3::prelude::*;
use pyo3::types::{PyCapsule, PyTuple};
use wavemma::array::{self, Array};
use wavemma::{Backend, Device, DeviceName, ElementType, OpenMp, SliceMut, Stream};

use crate::devices;
use crate::errors::{Outcome, wrong_type, wrong_value};
use crate::sparse::Compressed;

type Object<'py> = Bound<'py, PyAny>;

#[pyclass(frozen, module = "wavemma._native")]
pub(crate) struct Dtype(pub array::Dtype);

#[pymethods]
impl Dtype {
    #[new]
    fn new(name: &str) -> Outcome<Self> {
        Ok(Self(name.parse()?))
    }
}

/// NumPy's `PyArrayInterface`. Unlike its DLPack and its buffers, this takes `ml_dtypes`.
#[repr(C)]
struct ArrayInterface {
    two: c_int,
    axes: c_int,
    kind: c_char,
    item_bytes: c_int,
    flags: c_int,
    shape: *const isize,
    strides: *const isize,
    data: *const c_void,
}

const NUMPY_WRITEABLE: c_int = 0x400;

/// How a library's arrays are read.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Route {
    NumPy,
    /// By its methods: its `__dlpack__` takes longer than a small product, and in older versions lacks fp8.
    Torch(Backend),
    Dlpack,
}

/// A library of arrays, by its adapter in `_libraries.py`.
#[pyclass(frozen, module = "wavemma._native")]
pub(crate) struct Library {
    route: Route,
    name: String,
    array_types: Py<PyAny>,
    dtypes: Py<PyAny>,
    adapter: Py<PyAny>,
    /// Its arrays never change, and it has no stream of ours to wait for.
    is_functional: bool,
    openmp: Option<OpenMp>,
}

/// An array, and what keeps its memory.
pub(crate) struct Held<'py> {
    pub array: Array<'static>,
    /// An array of its library, on its device.
    pub object: Object<'py>,
    _capsule: Option<Object<'py>>,
}

#[pymethods]
impl Library {
    #[new]
    fn new(adapter: Object<'_>) -> PyResult<Self> {
        let route = match adapter.getattr("route")?.extract()? {
            "numpy" => Route::NumPy,
            "torch-cuda" => Route::Torch(Backend::Cuda),
            "torch-hip" => Route::Torch(Backend::Hip),
            _ => Route::Dlpack,
        };
        let linked: Option<PathBuf> = adapter.getattr("links_to_openmp")?.extract()?;
        Ok(Self {
            route,
            name: adapter.getattr("name")?.extract()?,
            array_types: adapter.getattr("array_types")?.unbind(),
            dtypes: adapter.getattr("dtypes")?.unbind(),
            is_functional: adapter.getattr("is_functional")?.extract()?,
            // SAFETY: it is a part of that library, and so is loaded already.
            openmp: linked.and_then(|path| unsafe { OpenMp::of(&path) }.ok()),
            adapter: adapter.unbind(),
        })
    }
}

/// # Safety
/// `first` points to so many, or `count` is zero.
unsafe fn listed<'a, T>(first: *const T, count: c_int) -> &'a [T] {
    // SAFETY: passed on from the caller.
    if count > 0 { unsafe { slice::from_raw_parts(first, count as usize) } } else { &[] }
}

/// The strides, in units of `each`, of a row-major array with no gaps.
fn dense_strides(shape: &[isize], each: isize) -> impl Iterator<Item = isize> {
    (1..=shape.len())
        .map(move |axis| shape[axis..].iter().fold(each, |all, it| all.wrapping_mul(*it)))
}

impl Library {
    pub(crate) fn is_array(&self, object: &Object<'_>) -> PyResult<bool> {
        object.is_instance(self.array_types.bind(object.py()))
    }

    pub(crate) fn dtype(&self, name: &str, dtype: &Object<'_>) -> Outcome<array::Dtype> {
        let known = self.dtypes.bind(dtype.py()).get_item(dtype).ok();
        let known = known.and_then(|it| Some(it.cast::<Dtype>().ok()?.get().0));
        known.ok_or_else(|| wrong_type(name, format!("wavemma has no type {dtype}; convert it")))
    }

    pub(crate) fn element_type(&self, name: &str, dtype: &Object<'_>) -> Outcome<ElementType> {
        let rule = || format!("a product takes no {dtype}; convert it to a float, int8 or uint8");
        self.dtype(name, dtype)?.element_type().ok_or_else(|| wrong_type(name, rule()))
    }

    /// An array that the caller gave. It can be written if its library allows that.
    pub(crate) fn read<'py>(&self, name: &str, object: &Object<'py>) -> Outcome<Held<'py>> {
        if let Ok(compressed) = object.cast::<Compressed>() {
            return compressed.get().read(self, name, object.py());
        }
        if !self.is_array(object)? {
            let (own, library) = (object.get_type().fully_qualified_name()?, &self.name);
            return Err(wrong_type(
                name,
                format!("it is a {own}, but the call works on arrays of {library}; convert it"),
            ));
        }
        self.describe(name, object.clone(), false)
    }

    /// As [`read`](Self::read), for an array of a type that matrices have.
    pub(crate) fn read_matrix<'py>(&self, name: &str, object: &Object<'py>) -> Outcome<Held<'py>> {
        let held = self.read(name, object)?;
        if held.array.dtype().element_type().is_none() {
            self.element_type(name, &object.getattr("dtype")?)?;
        }
        Ok(held)
    }

    /// A new array from the library's allocator, on the device of `like`.
    pub(crate) fn empty<'py>(
        &self,
        like: &Held<'py>,
        shape: &[usize],
        element: ElementType,
    ) -> Outcome<Held<'py>> {
        let py = like.object.py();
        let arguments = (&like.object, PyTuple::new(py, shape)?, element.name());
        let object = self.adapter.bind(py).call_method1(intern!(py, "empty"), arguments)?;
        if !matches!(self.route, Route::Torch(_)) {
            return self.describe("out", object, true);
        }
        // Each question to a tensor takes as long as a tenth of a small product.
        let first: usize = object.call_method0(intern!(py, "data_ptr"))?.extract()?;
        let dtype = array::Dtype::from(element);
        let sizes = Vec::from_iter(shape.iter().map(|size| *size as isize));
        let strides = dense_strides(&sizes, dtype.bytes() as isize);
        // SAFETY: a new tensor has no gaps, lies where `like` does, and is no one else's.
        let array = unsafe {
            let axes = shape.iter().copied().zip(strides);
            Array::from_raw(like.array.device(), first as _, dtype, axes)?.writable()
        };
        Ok(Held { array, object, _capsule: None })
    }

    fn describe<'py>(&self, name: &str, object: Object<'py>, is_new: bool) -> Outcome<Held<'py>> {
        let py = object.py();
        let dtype = self.dtype(name, &object.getattr(intern!(py, "dtype"))?)?;
        let each = dtype.bytes() as isize;
        let make =
            |device, first, axes: &mut dyn Iterator<Item = (isize, isize)>, is_writable: bool| {
                let axes = axes.map(|(size, stride)| (size as usize, stride));
                // SAFETY: the library vouches for its array, which the result keeps. As with the library's own
                // calls, it is for the user not to use one array from two threads or streams at once.
                let array = unsafe {
                    Array::from_raw(devices::open(py, device)?, first, dtype, axes)
                        .map(|it| if is_writable || is_new { it.writable() } else { it })
                };
                array.map_err(|error| {
                    wrong_value(name, error.to_string().trim_start_matches("array: "))
                })
            };
        let unreadable = |cause: PyErr| {
            wrong_type(name, format!("its elements cannot be reached: {}", cause.value(py)))
        };
        let elsewhere =
            || wrong_value(name, "it is on neither the CPU nor an NVIDIA or AMD GPU; move it");
        let (array, _capsule) = match self.route {
            Route::NumPy => {
                let capsule = object.getattr(intern!(py, "__array_struct__"))?;
                let pointer =
                    capsule.cast::<PyCapsule>().map_err(PyErr::from)?.pointer_checked(None)?;
                // SAFETY: this is what the capsule holds, with a size and perhaps a stride for each axis.
                let (found, shape, strides) = unsafe {
                    let found = pointer.cast::<ArrayInterface>().as_ref();
                    let strides =
                        (!found.strides.is_null()).then(|| listed(found.strides, found.axes));
                    (found, listed(found.shape, found.axes), strides)
                };
                let dense = if strides.is_none() {
                    dense_strides(shape, each).collect()
                } else {
                    Vec::new()
                };
                let mut axes = shape.iter().copied().zip(strides.unwrap_or(&dense).iter().copied());
                (
                    make(
                        DeviceName::Cpu,
                        found.data,
                        &mut axes,
                        found.flags & NUMPY_WRITEABLE != 0,
                    )?,
                    Some(capsule),
                )
            }
            Route::Torch(backend) => {
                let first: usize =
                    object.call_method0(intern!(py, "data_ptr")).map_err(unreadable)?.extract()?;
                let device = match object.getattr(intern!(py, "is_cuda"))?.is_truthy()? {
                    true => DeviceName::Gpu(
                        backend,
                        object.call_method0(intern!(py, "get_device"))?.extract()?,
                    ),
                    false if object.getattr(intern!(py, "is_cpu"))?.is_truthy()? => DeviceName::Cpu,
                    false => return Err(elsewhere()),
                };
                if object.call_method0(intern!(py, "is_neg"))?.is_truthy()? {
                    return Err(wrong_value(name, "its negation is pending; call resolve_neg()"));
                }
                let numbers = |tuple: PyResult<Object<'py>>| -> Outcome<_> {
                    let tuple =
                        tuple.map_err(unreadable)?.cast_into::<PyTuple>().map_err(PyErr::from)?;
                    Ok(tuple.into_iter().map(|it| it.extract::<isize>().unwrap_or(isize::MAX)))
                };
                let shape = numbers(object.getattr(intern!(py, "shape")))?;
                let strides = numbers(object.call_method0(intern!(py, "stride")))?;
                (
                    make(
                        device,
                        first as _,
                        &mut shape.zip(strides.map(|it| it.saturating_mul(each))),
                        true,
                    )?,
                    None,
                )
            }
            Route::Dlpack => {
                let capsule = self
                    .adapter
                    .bind(py)
                    .call_method1(intern!(py, "export"), (&object,))
                    .map_err(unreadable)?;
                let pointer = capsule
                    .cast::<PyCapsule>()
                    .map_err(PyErr::from)?
                    .pointer_checked(Some(c"dltensor"))?;
                // SAFETY: as above. The capsule is not consumed, so it frees the tensor itself.
                let (found, shape, strides) = unsafe {
                    let found = &pointer.cast::<DLManagedTensor>().as_ref().dl_tensor;
                    let strides = (!found.strides.is_null())
                        .then(|| listed(found.strides.cast::<isize>(), found.ndim));
                    (found, listed(found.shape.cast::<isize>(), found.ndim), strides)
                };
                let index = found.device.device_id as usize;
                let device = match found.device.device_type {
                    DLDeviceType::CPU | DLDeviceType::CUDAHOST | DLDeviceType::ROCMHOST => {
                        DeviceName::Cpu
                    }
                    DLDeviceType::CUDA | DLDeviceType::CUDAMANAGED => {
                        DeviceName::Gpu(Backend::Cuda, index)
                    }
                    DLDeviceType::ROCM => DeviceName::Gpu(Backend::Hip, index),
                    _ => return Err(elsewhere()),
                };
                if isize::from(found.dtype.bits) != 8 * each {
                    return Err(wrong_type(
                        name,
                        "its elements are packed into bytes; convert it to 8 bits",
                    ));
                }
                let strides =
                    strides.map_or_else(|| dense_strides(shape, 1).collect(), <[_]>::to_vec);
                // CuPy divides a negative stride as if it had no sign, which wrapping undoes.
                let mut axes =
                    shape.iter().copied().zip(strides.into_iter().map(|it| it.wrapping_mul(each)));
                let first = found.data.wrapping_byte_add(found.byte_offset as usize);
                (make(device, first.cast_const(), &mut axes, !self.is_functional)?, Some(capsule))
            }
        };
        Ok(Held { array, object, _capsule })
    }

    /// Calls `work`, without the GIL, with the library's current stream on `device`.
    pub(crate) fn run(
        &self,
        py: Python<'_>,
        device: &Device,
        work: impl FnOnce(&Stream) -> wavemma::Result<()> + Send,
    ) -> Outcome {
        let adapter = self.adapter.bind(py);
        let stream = match (device.name(), self.openmp) {
            (DeviceName::Gpu(_, index), _) => {
                let handle: usize =
                    adapter.call_method1(intern!(py, "stream"), (index,))?.extract()?;
                // SAFETY: it is the library's current stream on this device.
                unsafe { device.borrow_stream(handle as _) }
            }
            (_, Some(openmp)) => {
                let threads = adapter.call_method0(intern!(py, "threads"))?.extract()?;
                device.stream()?.on_openmp(openmp.threads(threads))
            }
            _ => device.stream()?,
        };
        crate::interrupt::on_device(py, device, || {
            work(&stream)
                .and_then(|()| if self.is_functional { stream.synchronize() } else { Ok(()) })
        })
    }

    /// The same, with so many bytes from the library's allocator, on the device of an array.
    pub(crate) fn run_with_workspace(
        &self,
        device: &Device,
        (like, bytes): (&Held<'_>, usize),
        work: impl FnOnce(&Stream, &mut SliceMut<'_>) -> wavemma::Result<()> + Send,
    ) -> Outcome {
        let scratch =
            (bytes > 0).then(|| self.empty(like, &[bytes], ElementType::U8)).transpose()?;
        let first = scratch.as_ref().map_or(std::ptr::null_mut(), |it| it.array.as_raw());
        // SAFETY: the memory is new, and its allocator reuses it only for later work on the same stream.
        let mut workspace = unsafe { SliceMut::from_raw(device, first, ElementType::U8, bytes) }?;
        self.run(like.object.py(), device, |stream| work(stream, &mut workspace))
    }

    /// NumPy gives a number, and not an array with no axes.
    pub(crate) fn result<'py>(&self, held: Held<'py>, shape: &[usize]) -> PyResult<Object<'py>> {
        if self.route == Route::NumPy && shape.is_empty() {
            held.object.get_item(())
        } else {
            Ok(held.object)
        }
    }
}
