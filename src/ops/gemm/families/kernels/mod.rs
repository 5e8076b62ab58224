//! What the families of GPU kernels share. Each states its [`Configuration`], and gets the rest: the
//! epilogue, copies of operands, split K, and loading.

pub(crate) mod arguments;
pub(crate) mod correction;
pub(crate) mod cost;
pub(super) mod grid;
mod loop_config;
mod pipeline;
pub(crate) mod reduce;
mod repack;
mod self_test;
pub(crate) mod sparse_packing;
mod unify;

use std::fmt::{self, Debug, Display};

use arguments::{Addresses, check_features, with_macros};
pub(crate) use loop_config::LoopConfig;
use pipeline::Pipeline;
pub(super) use pipeline::Stages;
pub(super) use repack::Repack;
pub(super) use self_test::SelfTest;
use unify::Unified;

use crate::engine::{Choice, Executable, Family, Request};
use crate::error::{Error, Result};
use crate::ops::gemm::Plan;
use crate::ops::gemm::problem::Canonical;
use crate::runtime::{Device, Kernel, Stream};
use crate::target::Target;
use crate::toolchain::Source;

/// The settings of one kernel. It displays as its name.
pub(crate) trait Configuration: Copy + Debug + Display + Send + Sync + 'static {
    /// Those that can run the problem and are worth weighing.
    fn candidates(problem: &Canonical, device: &Device, target: Target) -> Vec<Self>;

    /// `None` if that is not a name of this family.
    fn parse(choice: &Choice, problem: &Canonical, target: Target) -> Option<Result<Self>>;

    /// Why it cannot run the problem, if it cannot.
    fn refusal(self, problem: &Canonical, target: Target) -> Option<String>;

    /// The parts of K that a second kernel adds up.
    fn splits(self) -> usize;

    /// Roughly, and without that kernel.
    fn microseconds(self, problem: &Canonical, device: &Device) -> f64;

    /// For the [`correction`] of that, if the family has one.
    fn tiling(self, _problem: &Canonical) -> Option<correction::Tiling> {
        None
    }

    /// See [`Family::blocks_per_cu`].
    fn blocks_per_cu(self) -> Option<usize> {
        None
    }

    fn stages(self, problem: &Canonical) -> Stages;

    /// A kernel `gemm` that includes `problem.hpp`. Here and below, `product` is that of its stages.
    fn source(self, product: &Canonical, target: Target) -> Source;

    /// Asks the device now what a launch would have to.
    fn prepare(self, _device: &Device) {}

    /// # Safety
    /// The kernel is its own. The addresses are of memory on its device that holds all that `product`
    /// spans, and nothing else uses D meanwhile.
    unsafe fn launch(
        self,
        kernel: &Kernel,
        stream: &Stream,
        product: &Canonical,
        operands: Addresses,
    ) -> Result<()>;
}

/// A family's refusal, for a kernel that breaks `rule`.
pub(super) fn with_way_out(rule: &str) -> String {
    format!("{rule}; `Plan::candidates` lists those that would do")
}

/// The first of these rules that does not hold.
pub(super) fn first_broken<const N: usize>(
    rules: [(bool, &'static str); N],
) -> Option<&'static str> {
    rules.into_iter().find(|(holds, _)| !holds).map(|(_, rule)| rule)
}

/// A configuration as the engine sees it.
pub(crate) struct Kernels<C>(pub C);

impl<C: Configuration> Display for Kernels<C> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        Display::fmt(&self.0, f)
    }
}

impl<C: Configuration> Family<Plan> for Kernels<C> {
    fn candidates(Request { problem, device, .. }: Request<'_, Plan>) -> Result<Vec<Self>> {
        let target = device.kernel_target()?;
        let problem = &Unified::checked(problem)?.problem;
        check_features(problem)?;
        Ok(C::candidates(problem, device, target).into_iter().map(Self).collect())
    }

    fn parse(choice: &Choice, problem: &Canonical, target: Option<Target>) -> Option<Result<Self>> {
        Some(C::parse(choice, &Unified::of(problem).problem, target?)?.map(Self))
    }

    fn check(&self, Request { problem, device, .. }: Request<'_, Plan>) -> Result<()> {
        let target = device.kernel_target()?;
        let problem = &Unified::checked(problem)?.problem;
        check_features(problem)?;
        let refuse = |why| Err(Error::refused(format!("kernel `{self}` on {target}"), why));
        self.0.refusal(problem, target).map_or(Ok(()), refuse)
    }

    fn microseconds(&self, request: Request<'_, Plan>) -> f64 {
        let problem = &Unified::of(request.problem).problem;
        self.0.microseconds(problem, request.device)
            + cost::FITTED.summing(problem, self.0.splits())
    }

    fn refined(&self, request: Request<'_, Plan>, rough: f64) -> f64 {
        let (problem, card) =
            (&Unified::of(request.problem).problem, cost::Card::of(request.device));
        let tiling = correction::is_known(problem, card.target).then(|| self.0.tiling(problem));
        tiling.flatten().map_or(rough, |it| {
            let resident = super::hopper::resident_clusters(request.device, it.cluster_size);
            rough * correction::factor(&it.features(card, resident, rough))
        })
    }

    fn workspace_bytes(&self, problem: &Canonical) -> usize {
        let unified = Unified::of(problem);
        self.0.stages(&unified.problem).workspace_bytes().saturating_add(unified.workspace_bytes())
    }

    fn blocks_per_cu(&self) -> Option<usize> {
        self.0.blocks_per_cu()
    }

    fn source(&self, problem: &Canonical, target: Target) -> Option<Source> {
        let product = &self.0.stages(&Unified::of(problem).problem).product;
        Some(with_macros(self.0.source(product, target), product, None))
    }

    fn load(&self, request: Request<'_, Plan>) -> Result<Box<dyn Executable<Plan>>> {
        Ok(Box::new(Pipeline::load(self.0, request)?))
    }
}
