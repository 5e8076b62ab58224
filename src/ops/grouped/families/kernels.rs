//! What the families of GPU kernels share. Each states its [`Configuration`].

use std::fmt::{self, Debug, Display};
use std::sync::Arc;

use super::arguments::{Route, Status, with_routing_macros};
use crate::engine::{Choice, Executable, Family, Request, shared_kernel};
use crate::error::{Error, Result};
use crate::ops::gemm::families::kernels::arguments::{Addresses, check_features};
use crate::ops::gemm::problem::View;
use crate::ops::grouped::{Plan, Routed, Run};
use crate::runtime::{Device, Kernel, Stream};
use crate::target::Target;
use crate::toolchain::Source;

/// The settings of one kernel. It displays as its name.
pub(super) trait Configuration: Copy + Debug + Display + Send + Sync + 'static {
    /// Those that can run the problem.
    fn all(problem: &Routed, target: Target) -> Vec<Self>;

    /// Roughly.
    fn microseconds(self, problem: &Routed, device: &Device) -> f64;

    /// A kernel `grouped`, with the GEMM's macros.
    fn source(self, problem: &Routed, target: Target) -> Source;

    /// # Safety
    /// The kernel is its own. The addresses are of memory on its device that holds all that the problem
    /// spans, and nothing else uses D or the status meanwhile.
    unsafe fn launch(
        self,
        kernel: &Kernel,
        stream: &Stream,
        problem: &Routed,
        operands: Addresses,
        route: Route,
    ) -> Result<()>;
}

/// Refuses what a problem may ask for, but no kernel does.
fn check_limits(problem: &Routed) -> Result<()> {
    let product = &problem.canonical;
    check_features(product)?;
    // The kernels reach gathered lines by offsets of 31 bits.
    let is_far = |view: View| View { batch_stride: 0, ..view }.padded_bytes() >= 1 << 31;
    let (subject, rule) = if product.needs_wide_total() {
        ("K", "on a GPU a sum of so many integers may wrap; split K, or use `cpu`")
    } else if problem.source_rows.is_some() && is_far(product.a) {
        ("A", "on a GPU rows are gathered from less than 2 GiB; gather them beforehand")
    } else if problem.is_gated && is_far(product.b) {
        ("B", "on a GPU each gated matrix is under 2 GiB; multiply its halves apart")
    } else if !product.has_near_scales() {
        ("scales", "on a GPU an operand has fewer than 2^28; split the rows")
    } else {
        return Ok(());
    };
    Err(Error::refused(subject, rule))
}

/// The bytes that a run is likely to read and write.
pub(super) fn traffic(problem: &Routed) -> f64 {
    let bytes = |view: View| view.rows as f64 * view.cols as f64 * view.element.bits() as f64 / 8.0;
    let ([a, b, d], groups) = (problem.views().map(bytes), problem.groups as f64);
    if problem.is_along_k { a + b + d * groups } else { a + b * used_groups(problem) + d }
}

/// Those that are likely to have a row.
pub(crate) fn used_groups(problem: &Routed) -> f64 {
    let groups = problem.groups as f64;
    groups * -(-(problem.rows() as f64) / groups).exp_m1()
}

/// The strips of up to `height` rows that the groups are likely to be cut into.
pub(crate) fn strips(problem: &Routed, height: usize) -> f64 {
    let (used, whole) = (used_groups(problem), problem.rows() as f64 / height as f64);
    used.max(whole + 0.5 * used).max(1.0)
}

/// A configuration as the engine sees it.
pub(super) struct Kernels<C>(C);

impl<C: Configuration> Display for Kernels<C> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        Display::fmt(&self.0, f)
    }
}

impl<C: Configuration> Family<Plan> for Kernels<C> {
    fn candidates(Request { problem, device, .. }: Request<'_, Plan>) -> Result<Vec<Self>> {
        if device.multiplies_on_cpu() {
            return Ok(Vec::new());
        }
        check_limits(problem)?;
        Ok(C::all(problem, device.kernel_target()?).into_iter().map(Self).collect())
    }

    fn parse(choice: &Choice, problem: &Routed, target: Option<Target>) -> Option<Result<Self>> {
        let is_named = |it: &C| it.to_string().eq_ignore_ascii_case(choice.name.trim());
        C::all(problem, target?).into_iter().find(is_named).map(|it| Ok(Self(it)))
    }

    fn check(&self, request: Request<'_, Plan>) -> Result<()> {
        check_limits(request.problem)
    }

    fn microseconds(&self, request: Request<'_, Plan>) -> f64 {
        self.0.microseconds(request.problem, request.device)
    }

    fn workspace_bytes(&self, _: &Routed) -> usize {
        size_of::<Status>()
    }

    fn source(&self, problem: &Routed, target: Target) -> Option<Source> {
        Some(with_routing_macros(self.0.source(problem, target), problem))
    }

    fn load(
        &self,
        Request { problem, device, .. }: Request<'_, Plan>,
    ) -> Result<Box<dyn Executable<Plan>>> {
        let source = self.source(problem, device.kernel_target()?).expect("it has one");
        Ok(Box::new(Compiled(self.0, shared_kernel(device, source, "grouped")?)))
    }
}

#[derive(Debug)]
struct Compiled<C>(C, Arc<Kernel>);

impl<C: Configuration> Executable<Plan> for Compiled<C> {
    unsafe fn queue(
        &self,
        stream: &Stream,
        problem: &Routed,
        run: Run<'_>,
        status: u64,
    ) -> Result<()> {
        let operands =
            Addresses::new(run.inputs.map(|it| it.address()), run.d.as_slice().address());
        let route = Route::new(problem, run.routing.map(|it| it.address()), status);
        // SAFETY: passed on from the caller.
        unsafe {
            stream.zero(status, size_of::<Status>())?;
            self.0.launch(&self.1, stream, problem, operands, route)
        }
    }
}
