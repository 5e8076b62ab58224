//! Composable Kernel's lists and sets of kernels.

use std::path::PathBuf;

use pyo3::prelude::*;
use pyo3::types::PyDict;
use wavemma::dispatch::{
    self, ANY, Algorithm, Instance, Priority, Registry, SearchSpace, Signature,
};
use wavemma::{Dispatcher, Target};

use crate::arrays::Library;
use crate::errors::{Outcome, extract, wrong_type};
use crate::matmul::Call;

#[pyfunction]
pub(crate) fn configured_kernels(
    config: Option<PathBuf>,
    dtype: &str,
    layout: &str,
    target: &str,
) -> Outcome<Vec<String>> {
    let (space, target) = (config.map(SearchSpace::from_file).transpose()?, target.parse()?);
    let kernels =
        space.unwrap_or_default().kernels(Signature::parse(dtype, layout, target)?, &[target]);
    Ok(kernels.iter().map(Instance::name).collect())
}

fn with_option(algorithm: Algorithm, name: &str, value: &Bound<'_, PyAny>) -> Outcome<Algorithm> {
    let sizes =
        || extract::<[isize; 3]>(name, value).map(|all| all.map(|it| it.try_into().unwrap_or(ANY)));
    let word = || extract::<String>(name, value);
    Ok(match (name, value.eq("*")?) {
        ("tile", _) => extract(name, value).map(|[m, n, k]: [usize; 3]| algorithm.tile(m, n, k))?,
        ("wave", _) => sizes().map(|[m, n, k]| algorithm.wave(m, n, k))?,
        ("warp", _) => sizes().map(|[m, n, k]| algorithm.warp(m, n, k))?,
        ("pipeline", true) => algorithm.any_pipeline(),
        ("pipeline", _) => algorithm.pipeline(word()?.parse()?),
        ("scheduler", true) => algorithm.any_scheduler(),
        ("scheduler", _) => algorithm.scheduler(word()?.parse()?),
        ("epilogue", true) => algorithm.any_epilogue(),
        ("epilogue", _) => algorithm.epilogue(word()?.parse()?),
        ("pad", _) => extract(name, value).map(|[m, n, k]: [bool; 3]| algorithm.pad(m, n, k))?,
        ("persistent", _) => algorithm.persistent(extract(name, value)?),
        ("split_k", _) => algorithm.split_k(extract(name, value)?),
        _ => {
            return Err(wrong_type(
                name,
                "there is no such option; help(wavemma.dispatch.Algorithm) lists them",
            ));
        }
    })
}

#[pyclass(frozen, module = "wavemma._native")]
pub(crate) struct KernelSet(dispatch::KernelSet, Target);

#[pymethods]
impl KernelSet {
    #[new]
    fn new(name: &str, target: &str, is_strict: bool) -> Outcome<Self> {
        let target = target.parse()?;
        Ok(Self(dispatch::KernelSet::new(name).target(target).strict(is_strict), target))
    }

    fn with_kernels(
        &self,
        dtype: &str,
        layout: &str,
        options: &Bound<'_, PyDict>,
    ) -> Outcome<Self> {
        let algorithm = options.iter().try_fold(Algorithm::new(), |it, (name, value)| {
            with_option(it, &name.to_string(), &value)
        })?;
        Ok(Self(self.0.clone().add(Signature::parse(dtype, layout, self.1)?, algorithm)?, self.1))
    }

    fn kernels(&self) -> Vec<String> {
        self.0.kernels().iter().map(Instance::name).collect()
    }

    fn changes(&self) -> Vec<String> {
        self.0.changes().iter().map(ToString::to_string).collect()
    }

    fn select<'py>(
        &self,
        library: &Library,
        a: &Bound<'py, PyAny>,
        b: &Bound<'py, PyAny>,
        options: &Bound<'py, PyDict>,
    ) -> Outcome<String> {
        let (recipe, registry) =
            (Call { library, a, b, options }.recipe()?, Registry::new(self.0.name()));
        registry.register_all(self.0.kernels(), Priority::Normal);
        let dispatcher = Dispatcher::new(&registry, recipe.device());
        match dispatcher.select(&recipe.problem()) {
            Some(kernel) => Ok(kernel.name()),
            // This says why there is none.
            None => Ok(dispatcher.plan(recipe.problem())?.kernel_name()),
        }
    }
}
