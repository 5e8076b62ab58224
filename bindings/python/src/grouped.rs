//! Grouped products and lists, and quantising their operands.

use pyo3::prelude::*;
use pyo3::types::PyDict;
use wavemma::Scales;
use wavemma::array::grouped::{GroupedMatmul, Job, Recipe, Routed};
use wavemma::array::{Quantization, list};

use crate::arrays::{Held, Library};
use crate::errors::{Outcome, extract, wrong_value};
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
pub(crate) fn matmul_list<'py>(
    library: &Library,
    pairs: Vec<(Object<'py>, Object<'py>)>,
    options: &Bound<'py, PyDict>,
) -> Outcome<Vec<Object<'py>>> {
    let Some((a, b)) = pairs.first() else { return Ok(Vec::new()) };
    let read = |(a, b): &(Object<'py>, Object<'py>)| {
        Ok([library.read_matrix("a", a)?, library.read_matrix("b", b)?])
    };
    let held = pairs.iter().map(read).collect::<Outcome<Vec<_>>>()?;
    Call { library, a, b, options }.with_product(|first, like, out| {
        if out.is_some() {
            return Err(wrong_value("out", "a list makes its own results; leave it out"));
        }
        let products = Vec::from_iter(held.iter().map(|[a, b]| {
            let mut own = first.clone();
            (own.a, own.b) = (&a.array, &b.array);
            own
        }));
        let empty = |(index, it): (usize, &wavemma::array::Matmul<'_>)| {
            let shape = it
                .shape()
                .map_err(|error| wrong_value(&format!("pair {index}"), error.to_string()))?;
            library.empty(like, &shape, it.result_type()?)
        };
        let results = products.iter().enumerate().map(empty).collect::<Outcome<Vec<_>>>()?;
        let job = list::Job::new(&Vec::from_iter(
            products.into_iter().zip(results.iter().map(|it| &it.array)),
        ))?;
        let recipe = job.recipe();
        let plan =
            planned(a.py(), (recipe, recipe.device()), recipe.known_plan(), list::Recipe::plan)?;
        library.run_with_workspace(
            recipe.device(),
            (like, job.workspace_bytes()),
            |stream, workspace| job.run(&plan, stream, workspace),
        )?;
        Ok(results.iter().map(|it| it.object.clone()).collect())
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
