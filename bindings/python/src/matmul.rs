//! Products.

use std::path::PathBuf;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

use pyo3::prelude::*;
use pyo3::types::{PyDict, PyString};
use wavemma::array::{Job, Matmul, Recipe};
use wavemma::bench::Tuner;
use wavemma::dispatch::Database;
use wavemma::{Activation, Device, Plan};

use crate::arrays::{Held, Library};
use crate::errors::{Outcome, extract, wrong_type, wrong_value};
use crate::{devices, interrupt};

type Object<'py> = Bound<'py, PyAny>;

const ARRAYS: [&str; 8] =
    ["out", "bias", "c", "gate", "residual", "a_scales", "b_scales", "out_scale"];

/// The arguments of `wavemma.matmul`.
pub(crate) struct Call<'a, 'py> {
    pub library: &'a Library,
    pub a: &'a Object<'py>,
    pub b: &'a Object<'py>,
    pub options: &'a Bound<'py, PyDict>,
}

fn set<'a>(
    product: &mut Matmul<'a>,
    library: &Library,
    name: &str,
    value: &'a Object<'_>,
) -> Outcome {
    let text = || match value.cast::<PyString>() {
        Ok(text) => Ok(text.to_str()?),
        Err(_) => Err(wrong_type(name, format!("it is a string, not {value:?}"))),
    };
    match name {
        "alpha" => product.alpha = extract(name, value)?,
        "beta" => product.beta = Some(extract(name, value)?),
        "activation" => product.activation = text()?.parse()?,
        "out_dtype" => product.out_type = Some(library.element_type(name, value)?),
        "a_block" => product.blocks[0] = Some(extract(name, value)?),
        "b_block" => product.blocks[1] = Some(extract(name, value)?),
        "zero_points" => product.zero_points = extract(name, value)?,
        "dynamic" => {
            return Err(wrong_value(name, "it is for `Weights`; quantise the array first"));
        }
        "tf32" => product.allows_tf32 = extract(name, value)?,
        "kernel" => product.kernel = Some(text()?),
        "device" => product.device = devices::open(value.py(), text()?.parse()?)?,
        // SAFETY: as with any kernel of their own, that is the user's to see to.
        "expression" => unsafe { product.fuse(text()?) },
        _ => {
            return Err(wrong_type(
                name,
                "there is no such option; help(wavemma.Options) lists them",
            ));
        }
    }
    Ok(())
}

impl<'py> Call<'_, 'py> {
    /// Calls `work` with the product, its `a`, and the `out` that was given.
    pub(crate) fn with_product<T>(
        &self,
        work: impl FnOnce(Matmul<'_>, &Held<'py>, Option<&Held<'py>>) -> Outcome<T>,
    ) -> Outcome<T> {
        let library = self.library;
        let (a, b) = (library.read_matrix("a", self.a)?, library.read_matrix("b", self.b)?);
        let (mut arrays, mut others) = (Vec::new(), Vec::new());
        for (name, value) in self.options.iter().filter(|(_, value)| !value.is_none()) {
            let name = name.cast_into::<PyString>().map_err(PyErr::from)?;
            match ARRAYS.into_iter().find(|known| name == *known) {
                Some(known) => arrays.push((known, library.read_matrix(known, &value)?)),
                None => others.push((name, value)),
            }
        }
        let [out, rest @ ..] =
            ARRAYS.map(|name| arrays.iter().find(|it| it.0 == name).map(|it| &it.1));
        let mut product = Matmul::new(&a.array, &b.array);
        [
            product.bias,
            product.c,
            product.gate,
            product.residual,
            product.scales[0],
            product.scales[1],
            product.out_scale,
        ] = rest.map(|held| held.map(|it| &it.array));
        product.out_type = out.and_then(|it| it.array.dtype().element_type());
        for (name, value) in &others {
            set(&mut product, library, name.to_str()?, value)?;
        }
        work(product, &a, out)
    }

    /// Calls `work` with the job and the array that it writes, and gives that array back too.
    fn with_job<T>(
        &self,
        work: impl FnOnce(&Job<'_>, &Held<'py>) -> Outcome<T>,
    ) -> Outcome<(T, Object<'py>)> {
        self.with_product(|product, a, out| {
            if let Some(out) = out {
                return Ok((work(&product.job(&out.array)?, out)?, out.object.clone()));
            }
            let shape = product.shape()?;
            let out = self.library.empty(a, &shape, product.result_type()?)?;
            let done = work(&product.job(&out.array)?, &out)?;
            Ok((done, self.library.result(out, &shape)?))
        })
    }

    pub(crate) fn recipe(&self) -> Outcome<Recipe> {
        Ok(self.with_job(|job, _| Ok(job.recipe().clone()))?.0)
    }
}

/// The `known` plan, or else the recipe's. Ctrl-C stops the wait for a compiler.
pub(crate) fn planned<R: Clone + Send + 'static, P: Send + Sync + 'static>(
    py: Python<'_>,
    (recipe, device): (&R, &Device),
    known: Option<Arc<P>>,
    plan: fn(&R) -> wavemma::Result<Arc<P>>,
) -> Outcome<Arc<P>> {
    match (known, device.target()) {
        (Some(plan), _) => Ok(plan),
        (_, None) => Ok(plan(recipe)?),
        _ => {
            let recipe = recipe.clone();
            interrupt::abandonably(py, move || plan(&recipe))
        }
    }
}

#[pyfunction]
pub(crate) fn matmul<'py>(
    library: &Library,
    a: &Object<'py>,
    b: &Object<'py>,
    options: &Bound<'py, PyDict>,
) -> Outcome<Object<'py>> {
    let run = |job: &Job<'_>, out: &Held<'py>| {
        let recipe = job.recipe();
        let plan = planned(a.py(), (recipe, recipe.device()), recipe.known_plan(), Recipe::plan)?;
        let workspace = (out, job.workspace_bytes(&plan));
        library.run_with_workspace(recipe.device(), workspace, |stream, workspace| {
            job.run(&plan, stream, workspace)
        })
    };
    Ok(Call { library, a, b, options }.with_job(run)?.1)
}

#[pyfunction]
pub(crate) fn candidates<'py>(
    library: &Library,
    a: &Object<'py>,
    b: &Object<'py>,
    options: &Bound<'py, PyDict>,
) -> Outcome<Vec<String>> {
    let recipe = Call { library, a, b, options }.recipe()?;
    interrupt::abandonably(a.py(), move || Plan::candidates(recipe.device(), recipe.problem()))
}

/// The outcome, as JSON.
#[pyfunction]
pub(crate) fn tune<'py>(
    library: &Library,
    a: &Object<'py>,
    b: &Object<'py>,
    options: &Bound<'py, PyDict>,
    candidates: usize,
    again: bool,
) -> Outcome<String> {
    let recipe = Call { library, a, b, options }.recipe()?;
    recipe.device().kernel_target()?;
    let no_home = || wrong_value("tune", "there is no data folder; set WAVEMMA_TUNING_DB");
    let (path, stops): (PathBuf, Arc<AtomicBool>) =
        (Database::default_path().ok_or_else(no_home)?, Arc::default());
    let mut tuner = Tuner::new(Database::create(path)?)
        .candidates(candidates)
        .again(again)
        .stop_on(stops.clone());
    let tuned = interrupt::abandonably(a.py(), move || recipe.tune(&mut tuner));
    stops.store(true, Relaxed);
    Ok(serde_json::json!(tuned?).to_string())
}

/// The one way of writing it.
#[pyfunction]
pub(crate) fn parse_activation(text: &str) -> Outcome<String> {
    Ok(text.parse::<Activation>()?.to_string())
}
