//! Timing the kernels that a plan might have had, to tell a poor choice from a missing kernel.

use std::collections::HashMap;

use itertools::Itertools;
use rayon::prelude::*;

use super::{Against, Measurement, gpu};
use crate::engine::timing;
use crate::error::Result;
use crate::ops::gemm::Plan;
use crate::ops::gemm::problem::Problem;
use crate::runtime::Device;
use crate::threads;

/// The `count` candidates of each family that its model likes best. A general kernel is one only
/// where it is the choice, since it can take a hundred times as long as the others.
pub(crate) fn likeliest(device: &Device, problem: Problem, count: usize) -> Result<Vec<String>> {
    let (mut names, mut seen) = (Plan::candidates(device, problem)?, HashMap::new());
    names.retain(|name| {
        let family = name.split('_').next().unwrap_or_default();
        if family == "general" && !seen.is_empty() {
            return false;
        }
        let earlier: &mut usize = seen.entry(family.to_owned()).or_default();
        *earlier += 1;
        *earlier <= count
    });
    Ok(names)
}

/// As [`measure`](super::measure), for a kernel. It also verifies and times the `count` likeliest
/// candidates of each family.
pub fn measure_candidates(
    name: &str,
    plan: &Plan,
    against: Against,
    count: usize,
) -> Result<Measurement> {
    let (device, problem) = (plan.device(), *plan.problem());
    device.kernel_target()?;
    let names = [plan.kernel_name()].into_iter().chain(likeliest(device, problem, count)?);
    let names = Vec::from_iter(names.unique());
    let plans = names.par_iter().map(|name| Plan::with_kernel(device, problem, name));
    let rivals: Vec<Plan> = threads::run(|| plans.collect::<Result<_>>())?;
    gpu::measure(name, (plan, &rivals), against, timing::MEASURING)
}
