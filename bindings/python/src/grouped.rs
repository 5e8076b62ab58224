//! Grouped products, and quantising their operands.

use pyo3::prelude::*;
use pyo3::types::PyDict;
use wavemma::Scales;
use wavemma::array::Quantization;
use wavemma::array::grouped::{GroupedMatmul, Job, Recipe, Routed};

use crate::arrays::{Held, Library};
use crate::errors::{Outcome, extract};
use crate::matmul::{Call, planned};

type Object<'py> = Bound<'py, PyAny>;

/// The offsets, the indices, the row weights, `gated` and `check`.
pub(crate) type Routing<'py> =
    (Object<'py>, Option<Object<'py>>, Option<Object<'py>>, Object<'py>, Object<'py>);

pub(crate) fn with_routed<T>(
    library: &Library,
    routing: &Routing<'_>,
    work: impl FnOnce(Routed<'_>) -> Outcome<T>,
) -> Outcome<T> {
    let offsets = library.read("offsets", &routing.0)?;
    let indices = routing.1.as_ref().map(|it| library.read("indices", it)).transpose()?;
    let row_weights =
        routing.2.as_ref().map(|it| library.read_matrix("row_weights", it)).transpose()?;
    let mut routed = Routed::new(&offsets.array);
    [routed.indices, routed.row_weights] =
        [&indices, &row_weights].map(|held| held.as_ref().map(|it| &it.array));
    (routed.is_gated, routed.checks) =
        (extract("gated", &routing.3)?, extract("check", &routing.4)?);
    work(routed)
}

/// Gives `out`, which the job writes.
pub(crate) fn run<'py>(library: &Library, job: &Job<'_>, out: &Held<'py>) -> Outcome<Object<'py>> {
    let recipe = job.recipe();
    let plan =
        planned(out.object.py(), (recipe, recipe.device()), recipe.known_plan(), Recipe::plan)?;
    library.run_with_workspace(
        recipe.device(),
        (out, job.workspace_bytes(&plan)),
        |stream, workspace| job.run(&plan, stream, workspace),
    )?;
    Ok(out.object.clone())
}

#[pyfunction]
pub(crate) fn grouped_matmul<'py>(
    library: &Library,
    x: &Object<'py>,
    w: &Object<'py>,
    routing: Routing<'py>,
    options: &Bound<'py, PyDict>,
) -> Outcome<Object<'py>> {
    with_routed(library, &routing, |routed| {
        Call { library, a: x, b: w, options }.with_product(|product, like, out| {
            let grouped = GroupedMatmul { product, routed };
            let out = match out {
                Some(out) => out,
                None => &library.empty(like, &grouped.shape()?, grouped.product.result_type()?)?,
            };
            run(library, &grouped.job(&out.array)?, out)
        })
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
