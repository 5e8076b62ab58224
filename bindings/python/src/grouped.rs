//! Grouped products, and quantising their operands.

use pyo3::prelude::*;
use pyo3::types::PyDict;
use wavemma::Scales;
use wavemma::array::Quantization;
use wavemma::array::grouped::GroupedMatmul;

use crate::arrays::Library;
use crate::errors::{Outcome, extract};
use crate::interrupt;
use crate::matmul::Call;

type Object<'py> = Bound<'py, PyAny>;

/// `routing` is the offsets, the indices and the row weights, and `flags` are `gated` and `check`.
#[pyfunction]
pub(crate) fn grouped_matmul<'py>(
    library: &Library,
    x: &Object<'py>,
    w: &Object<'py>,
    routing: (Object<'py>, Option<Object<'py>>, Option<Object<'py>>),
    flags: (Object<'py>, Object<'py>),
    options: &Bound<'py, PyDict>,
) -> Outcome<Object<'py>> {
    let offsets = library.read("offsets", &routing.0)?;
    let indices = routing.1.map(|it| library.read("indices", &it)).transpose()?;
    let row_weights = routing.2.map(|it| library.read_matrix("row_weights", &it)).transpose()?;
    Call { library, a: x, b: w, options }.with_product(|product, like, out| {
        let mut grouped = GroupedMatmul::new(product, &offsets.array);
        [grouped.indices, grouped.row_weights] =
            [&indices, &row_weights].map(|held| held.as_ref().map(|it| &it.array));
        (grouped.is_gated, grouped.checks) =
            (extract("gated", &flags.0)?, extract("check", &flags.1)?);
        let out = match out {
            Some(out) => out,
            None => &library.empty(like, &grouped.shape()?, grouped.product.result_type()?)?,
        };
        let job = grouped.job(&out.array)?;
        let recipe = job.recipe();
        let plan = match (recipe.known_plan(), recipe.device().target()) {
            (Some(plan), _) => plan,
            (_, None) => recipe.plan()?,
            _ => {
                let recipe = recipe.clone();
                interrupt::abandonably(x.py(), move || recipe.plan())?
            }
        };
        library.run_with_workspace(
            recipe.device(),
            (out, job.workspace_bytes(&plan)),
            |stream, workspace| job.run(&plan, stream, workspace),
        )?;
        Ok(out.object.clone())
    })
}

#[pyfunction]
pub(crate) fn quantize<'py>(
    library: &Library,
    x: &Object<'py>,
    dtype: Option<&Object<'py>>,
    block: &Object<'py>,
    powers_of_two: bool,
) -> Outcome<(Object<'py>, Object<'py>)> {
    let (x, [rows, cols]) = (library.read_matrix("x", x)?, extract("block", block)?);
    let (device, scales) = (x.array.device(), Scales::per_block(rows, cols));
    let own =
        device.target().and_then(|it| it.fp8()).unwrap_or(wavemma::Fp8Encoding::Ocp).types()[0];
    let element = dtype.map_or(Ok(own), |it| library.element_type("dtype", it))?;
    let scales = if powers_of_two { scales.powers_of_two() } else { scales };
    let (py, array) = (x.object.py(), &x.array);
    let work = py.detach(|| Quantization::new(array, element, scales))?;
    let (quantized, table) = (
        library.empty(&x, &array.shape(), element)?,
        library.empty(&x, work.table().0, work.table().1)?,
    );
    let results = [&quantized.array, &table.array];
    library.run_with_workspace(device, (&x, work.workspace_bytes()), |stream, workspace| {
        work.run(stream, results, workspace)
    })?;
    Ok((quantized.object, table.object))
}
