//! The CPU as the engine sees it: a family with one candidate, which costs less than emulating any other.

use std::fmt;

use super::Gemm;
use crate::engine::{Choice, Executable, Family, Request};
use crate::error::{Error, Result};
use crate::ops::gemm::problem::Canonical;
use crate::ops::gemm::{Plan, Run};
use crate::runtime::{ON_HOST, Stream};
use crate::target::Target;
use crate::toolchain::Source;

fn takes(Request { problem, device, .. }: Request<'_, Plan>) -> bool {
    device.multiplies_on_cpu() && !problem.fuses_expression
}

impl fmt::Display for Gemm {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(&self.name())
    }
}

impl Family<Plan> for Gemm {
    fn candidates(request: Request<'_, Plan>) -> Result<Vec<Self>> {
        takes(request).then(|| Self::new(request.problem)).into_iter().collect()
    }

    fn parse(choice: &Choice, problem: &Canonical, _: Option<Target>) -> Option<Result<Self>> {
        Self::new(problem)
            .ok()
            .filter(|it| it.name().eq_ignore_ascii_case(choice.name.trim()))
            .map(Ok)
    }

    fn check(&self, request: Request<'_, Plan>) -> Result<()> {
        let rule = "it runs on `cpu` alone, and fuses no C++";
        if takes(request) { Ok(()) } else { Err(Error::refused(format!("kernel `{self}`"), rule)) }
    }

    fn microseconds(&self, _: Request<'_, Plan>) -> f64 {
        0.0
    }

    fn workspace_bytes(&self, _: &Canonical) -> usize {
        0
    }

    fn source(&self, _: &Canonical, _: Target) -> Option<Source> {
        None
    }

    fn load(&self, _: Request<'_, Plan>) -> Result<Box<dyn Executable<Plan>>> {
        Ok(Box::new(self.clone()))
    }
}

impl Executable<Plan> for Gemm {
    unsafe fn queue(
        &self,
        stream: &Stream,
        problem: &Canonical,
        mut run: Run<'_>,
        _: u64,
    ) -> Result<()> {
        let inputs = run.inputs.map(|it| it.host_bytes().expect(ON_HOST));
        self.run(
            problem,
            &inputs,
            run.panels,
            run.d.host_bytes(problem.d.span() as usize).expect(ON_HOST),
            stream.openmp,
        )
    }
}
