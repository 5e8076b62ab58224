//! 2:4 matrices.

use pyo3::prelude::*;
use wavemma::ElementType;
use wavemma::array::sparse;

use crate::arrays::{Held, Library};
use crate::errors::Outcome;

/// A 2:4 matrix in the form that its device multiplies. `matmul` takes it as `a`, and its `T` as `b`.
#[pyclass(frozen, module = "wavemma.sparse")]
pub(crate) struct Compressed {
    /// The array of bytes that holds it.
    #[pyo3(get)]
    _packed: Py<PyAny>,
    /// The type of its elements.
    #[pyo3(get)]
    dtype: Py<PyAny>,
    /// With K last.
    sizes: [usize; 2],
    is_transposed: bool,
}

#[pymethods]
impl Compressed {
    /// Its rows and columns, zeros included.
    #[getter]
    fn shape(&self) -> (usize, usize) {
        let [rows, cols] = self.sizes;
        if self.is_transposed { (cols, rows) } else { (rows, cols) }
    }

    /// Its transpose, in the same memory.
    #[getter(T)]
    fn transposed(&self, py: Python<'_>) -> Self {
        let (_packed, dtype) = (self._packed.clone_ref(py), self.dtype.clone_ref(py));
        Self { _packed, dtype, sizes: self.sizes, is_transposed: !self.is_transposed }
    }

    fn __repr__(&self) -> String {
        format!("Compressed(shape={:?}, dtype={})", self.shape(), self.dtype)
    }
}

impl Compressed {
    pub(crate) fn read<'py>(
        &self,
        library: &Library,
        name: &str,
        py: Python<'py>,
    ) -> Outcome<Held<'py>> {
        let mut held = library.read(name, self._packed.bind(py))?;
        // SAFETY: `compress` made the bytes of such a matrix.
        let matrix = unsafe {
            held.array.as_compressed(library.element_type(name, self.dtype.bind(py))?, self.sizes)
        }?;
        held.array = if self.is_transposed { matrix.transposed() } else { matrix };
        Ok(held)
    }
}

#[pyfunction]
pub(crate) fn prune<'py>(
    library: &Library,
    matrix: &Bound<'py, PyAny>,
    method: &str,
) -> Outcome<Bound<'py, PyAny>> {
    let (from, method) = (library.read_matrix("matrix", matrix)?, method.parse()?);
    let element = library.element_type("matrix", &matrix.getattr("dtype")?)?;
    let to = library.empty(&from, &from.array.shape(), element)?;
    library.run(matrix.py(), from.array.device(), |stream| {
        sparse::prune(stream, &from.array, method, &to.array)
    })?;
    Ok(to.object)
}

#[pyfunction]
pub(crate) fn check(library: &Library, matrix: &Bound<'_, PyAny>) -> Outcome {
    let held = library.read_matrix("matrix", matrix)?;
    library.run(matrix.py(), held.array.device(), |stream| sparse::check(stream, &held.array))
}

#[pyfunction]
pub(crate) fn compress(library: &Library, matrix: &Bound<'_, PyAny>) -> Outcome<Compressed> {
    let from = library.read_matrix("matrix", matrix)?;
    let to = library.empty(&from, &[sparse::compressed_bytes(&from.array)?], ElementType::U8)?;
    library.run(matrix.py(), from.array.device(), |stream| {
        sparse::compress(stream, &from.array, &to.array)
    })?;
    let (shape, dtype) = (from.array.shape(), matrix.getattr("dtype")?.unbind());
    Ok(Compressed {
        _packed: to.object.unbind(),
        dtype,
        sizes: [shape[0], shape[1]],
        is_transposed: false,
    })
}
