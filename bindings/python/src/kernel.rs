//! A user's kernel.

use std::path::PathBuf;
use std::sync::{Arc, Mutex, PoisonError};

use pyo3::prelude::*;
use pyo3::types::{PyBytes, PyFloat, PyInt, PyTuple};
use wavemma::array::Value;
use wavemma::{Device, DeviceName, Launch, Source};

use crate::arrays::{Dtype, Held, Library};
use crate::errors::{Outcome, extract, wrong_type, wrong_value};
use crate::{devices, interrupt};

#[pyclass(frozen, module = "wavemma._native")]
pub(crate) struct Kernel {
    source: Source,
    name: String,
    device: Option<&'static Device>,
    loaded: Mutex<Vec<(DeviceName, Arc<wavemma::Kernel>)>>,
}

/// An array; or a value that borrows nothing of Python's but bytes.
enum Given<'a, 'py> {
    Array(Box<Held<'py>>),
    Other(Box<Value<'a>>),
}

fn given<'a, 'py>(
    library: &Library,
    name: &str,
    object: &'a Bound<'py, PyAny>,
) -> Outcome<Given<'a, 'py>> {
    let typed = || object.cast::<PyTuple>().ok()?.extract::<(PyRef<'_, Dtype>, u64)>().ok();
    let value = if object.is_none() {
        Value::Null
    } else if object.is_instance_of::<PyInt>() {
        Value::Integer(extract(name, object)?)
    } else if object.is_instance_of::<PyFloat>() {
        Value::Real(extract(name, object)?)
    } else if let Ok(bytes) = object.cast::<PyBytes>() {
        Value::Bytes(bytes.as_bytes())
    } else if let Some((dtype, bits)) = typed() {
        Value::Number(dtype.0, bits)
    } else {
        return Ok(Given::Array(Box::new(library.read(name, object)?)));
    };
    Ok(Given::Other(Box::new(value)))
}

fn extent(name: &str, object: &Bound<'_, PyAny>) -> Outcome<[u32; 3]> {
    let sizes = object.extract::<u32>().map(|x| vec![x]).or_else(|_| object.extract::<Vec<u32>>());
    match sizes.as_deref() {
        Ok(&[x]) => Ok([x, 1, 1]),
        Ok(&[x, y]) => Ok([x, y, 1]),
        Ok(&[x, y, z]) => Ok([x, y, z]),
        _ => Err(wrong_type(
            name,
            format!("it is one to three whole numbers under 2^32, not {object:?}"),
        )),
    }
}

impl Kernel {
    fn on(&self, py: Python<'_>, device: &'static Device) -> Outcome<Arc<wavemma::Kernel>> {
        let loaded = || self.loaded.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some((_, kernel)) = loaded().iter().find(|(name, _)| *name == device.name()) {
            return Ok(kernel.clone());
        }
        let (source, name) = (self.source.clone(), self.name.clone());
        // SAFETY: a user's kernel is theirs to vouch for, as an extension module is.
        let kernel =
            Arc::new(interrupt::abandonably(py, move || unsafe { device.kernel(&source, &name) })?);
        loaded().push((device.name(), kernel.clone()));
        Ok(kernel)
    }
}

#[pymethods]
impl Kernel {
    #[new]
    fn new(
        source: &Bound<'_, PyAny>,
        name: String,
        device: Option<&str>,
        defines: Vec<(String, String)>,
        include_dirs: Vec<PathBuf>,
        standard: u32,
    ) -> Outcome<Self> {
        let py = source.py();
        let source = match source.extract::<String>() {
            Ok(text) => Source::new("kernel.hip", text),
            Err(_) => Source::from_file(extract::<PathBuf>("source", source)?)?,
        };
        let source = defines.into_iter().fold(source, |it, (name, value)| it.define(name, value));
        let source = include_dirs.into_iter().fold(source, Source::include).standard(standard);
        let device = device.map(|name| devices::open(py, name.parse()?)).transpose()?;
        let kernel = Self { source, name, device, loaded: Mutex::default() };
        device.map(|device| kernel.on(py, device)).transpose()?;
        Ok(kernel)
    }

    fn launch(
        &self,
        library: &Library,
        grid: &Bound<'_, PyAny>,
        block: &Bound<'_, PyAny>,
        is_in_waves: bool,
        shared_bytes: Option<u32>,
        arguments: Vec<Bound<'_, PyAny>>,
    ) -> Outcome {
        let (py, grid) = (grid.py(), extent("grid", grid)?);
        let name = |place: usize| format!("argument {place} of `{}`", self.name);
        let all = arguments.iter().zip(1..).map(|(it, place)| given(library, &name(place), it));
        let all = all.collect::<Outcome<Vec<_>>>()?;
        let values = Vec::from_iter(all.iter().map(|it| match it {
            Given::Array(held) => Value::Array(held.array.clone()),
            Given::Other(value) => (**value).clone(),
        }));
        let on_gpu = |value: &Value<'_>| match value {
            Value::Array(array) => array.device().target().map(|_| array.device().name()),
            _ => None,
        };
        let device = match (self.device, values.iter().find_map(on_gpu)) {
            (Some(device), _) => device,
            (_, Some(gpu)) => devices::open(py, gpu)?,
            _ => {
                let rule = "no argument is on a GPU; move them, or make the kernel with device=\"emu:gfx942\"";
                return Err(wrong_value("device", rule));
            }
        };
        let kernel = self.on(py, device)?;
        let launch = match (block.is_none(), is_in_waves) {
            (true, _) => kernel.declared_launch(grid)?,
            (_, true) => Launch::of_waves(grid, extent("block", block)?),
            _ => Launch::new(grid, extent("block", block)?),
        };
        let launch = shared_bytes.map_or(launch, |bytes| launch.shared_bytes(bytes));
        // SAFETY: as for loading it.
        library.run(py, device, |stream| unsafe { kernel.launch_on(stream, launch, &values) })
    }
}
