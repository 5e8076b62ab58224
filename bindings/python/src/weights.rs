//! Layers' weights, and quantised products.

use std::path::PathBuf;

use pyo3::prelude::*;
use pyo3::types::{PyBytes, PyDict};
use wavemma::array::grouped::Routed;
use wavemma::array::quantized::{self, QuantizedMatmul};
use wavemma::quantized::{Loaded, Weights};
use wavemma::{ElementType, Layout, Matrix, MatrixFile};

use crate::arrays::Library;
use crate::devices;
use crate::errors::{Outcome, wrong_value};
use crate::grouped::{Routing, run, with_routed};
use crate::matmul::Call;

type Object<'py> = Bound<'py, PyAny>;

/// A new array of `library`, on the device of `like`.
fn array_of<'py>(
    library: &Library,
    like: &Object<'py>,
    shape: &[usize],
    matrix: &Matrix,
) -> Outcome<Object<'py>> {
    let out = library.empty(&library.read("like", like)?, shape, matrix.element_type())?;
    let array = &out.array;
    library.run(like.py(), array.device(), |stream| array.fill(stream, matrix))?;
    Ok(out.object)
}

/// A checkpoint's tensor that is not quantised.
#[pyclass(frozen, module = "wavemma._native")]
pub(crate) struct Plain {
    matrix: Matrix,
    #[pyo3(get)]
    shape: Vec<usize>,
}

#[pymethods]
impl Plain {
    #[getter]
    fn format(&self) -> &'static str {
        self.matrix.element_type().name()
    }

    #[getter]
    fn nbytes(&self) -> usize {
        self.matrix.rows() * self.matrix.cols() * self.matrix.element_type().bits() / 8
    }

    fn decode<'py>(
        &self,
        library: &Library,
        like: &Object<'py>,
        element: &str,
    ) -> Outcome<Object<'py>> {
        let element = element.parse()?;
        let converted = (element != self.matrix.element_type())
            .then(|| like.py().detach(|| self.matrix.converted(element)))
            .transpose()?;
        array_of(library, like, &self.shape, converted.as_ref().unwrap_or(&self.matrix))
    }
}

#[pyclass(frozen, module = "wavemma._native")]
pub(crate) struct Quantized(Weights);

#[pymethods]
impl Quantized {
    #[new]
    fn new(bytes: &[u8]) -> Outcome<Self> {
        Ok(Self(Weights::from_bytes(bytes)?))
    }

    fn __getnewargs__<'py>(&self, py: Python<'py>) -> (Bound<'py, PyBytes>,) {
        (self.to_bytes(py),)
    }

    fn to_bytes<'py>(&self, py: Python<'py>) -> Bound<'py, PyBytes> {
        PyBytes::new(py, &self.0.to_bytes())
    }

    #[getter]
    fn shape(&self) -> Vec<usize> {
        self.0.shape()
    }

    #[getter]
    fn format(&self) -> String {
        self.0.format().to_string()
    }

    #[getter]
    fn nbytes(&self) -> usize {
        self.0.size_bytes()
    }

    fn decode<'py>(
        &self,
        library: &Library,
        like: &Object<'py>,
        element: &str,
    ) -> Outcome<Object<'py>> {
        let element: ElementType = element.parse()?;
        array_of(
            library,
            like,
            &self.0.shape(),
            &like.py().detach(|| self.0.decode()?.rounded(element))?,
        )
    }

    /// Their bytes on the device of `like`, for that or for an `emulator`; and their header.
    fn pack<'py>(
        &self,
        library: &Library,
        like: &Object<'py>,
        emulator: Option<&str>,
    ) -> Outcome<(Object<'py>, String)> {
        let out =
            library.empty(&library.read("x", like)?, &[self.0.size_bytes()], ElementType::U8)?;
        let (array, mut header) = (&out.array, String::new());
        let device =
            emulator.map_or(Ok(array.device()), |name| devices::open(like.py(), name.parse()?))?;
        library.run(like.py(), array.device(), |stream| {
            quantized::pack(stream, &self.0, device, array).map(|it| header = it)
        })?;
        Ok((out.object, header))
    }

    #[staticmethod]
    fn unpack(library: &Library, packed: &Object<'_>, header: &str) -> Outcome<Self> {
        let (held, mut weights) = (library.read("weights", packed)?, None);
        let array = &held.array;
        library.run(packed.py(), array.device(), |stream| {
            quantized::unpack(stream, header, array).map(|it| weights = Some(it))
        })?;
        Ok(Self(weights.expect("it has just been made")))
    }

    #[staticmethod]
    fn round(library: &Library, matrix: &Object<'_>, format: &str) -> Outcome<Self> {
        let (held, format, mut weights) =
            (library.read_matrix("weight", matrix)?, format.parse()?, None);
        let array = &held.array;
        if array.shape().len() != 2 {
            return Err(wrong_value(
                "weight",
                format!("its shape is {:?}, but it is N x K, or a stack of those", array.shape()),
            ));
        }
        library.run(matrix.py(), array.device(), |stream| {
            Weights::quantize(&array.to_matrix(stream)?, format).map(|it| weights = Some(it))
        })?;
        Ok(Self(weights.expect("it has just been made")))
    }

    #[staticmethod]
    fn stack(parts: Vec<Bound<'_, Self>>) -> Outcome<Self> {
        Ok(Self(Weights::stack(parts.iter().map(|it| &it.get().0))?))
    }
}

#[pyfunction]
pub(crate) fn load_weights<'py>(
    py: Python<'py>,
    path: PathBuf,
    name: &str,
) -> Outcome<Object<'py>> {
    match py.detach(|| MatrixFile::tensor_in(path, name).load_weights())? {
        Loaded::Quantized(weights) => Ok(Bound::new(py, Quantized(weights))?.into_any()),
        Loaded::Plain(file) => {
            let shape = file.shape()?.into_iter().map(|size| size as usize).collect();
            let matrix = py.detach(|| file.load_rows(None)?.into_layout(Layout::RowMajor))?;
            Ok(Bound::new(py, Plain { matrix, shape })?.into_any())
        }
    }
}

/// `weights` are what [`Quantized::pack`] gave.
#[pyfunction]
pub(crate) fn quantized_matmul<'py>(
    library: &Library,
    x: &Object<'py>,
    weights: (Object<'py>, String),
    routing: Option<Routing<'py>>,
    dynamic: Option<&str>,
    options: &Bound<'py, PyDict>,
) -> Outcome<Object<'py>> {
    let multiply = |routed: Option<Routed<'_>>| {
        Call { library, a: x, b: &weights.0, options }.with_product(|product, like, out| {
            let mut quantized = QuantizedMatmul::new(product, &weights.1)?;
            (quantized.routed, quantized.dynamic) = (routed, dynamic.map(str::parse).transpose()?);
            let out = match out {
                Some(out) => out,
                None => {
                    &library.empty(like, &quantized.shape()?, quantized.product.result_type()?)?
                }
            };
            run(library, &quantized.job(&out.array)?, out)
        })
    };
    match routing {
        Some(routing) => with_routed(library, &routing, |routed| multiply(Some(routed))),
        None => multiply(None),
    }
}
