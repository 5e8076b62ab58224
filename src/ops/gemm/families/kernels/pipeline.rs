//! The launches that make up one GEMM: perhaps conversions and copies of A and B, the product, and perhaps a sum of
//! its parts. What passes between them lies in a workspace.

use std::sync::Arc;

use rayon::prelude::*;

use super::arguments::{Addresses, with_macros};
use super::repack::{self, Repack};
use super::{Configuration, Unified, reduce, sparse_packing};
use crate::engine::{Executable, Request, WORKSPACE_ALIGNMENT, shared_kernel};
use crate::error::Result;
use crate::ops::gemm::problem::{Canonical, Operand, View};
use crate::ops::gemm::{Plan, Run};
use crate::runtime::{Kernel, Stream};
use crate::threads;

/// What a configuration makes of a problem.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Stages {
    /// For A and B, if they must be copied first.
    pub repacks: [Option<Repack>; 2],
    /// What the product's kernel sees. Only its A can be 2:4.
    pub product: Canonical,
    /// Whether that is the problem's transpose.
    transposed: bool,
    /// The parts of D, if K is split.
    pub parts: Option<View>,
    /// Where the copies and the parts start in the workspace, and where it ends.
    offsets: [usize; 4],
}

impl Stages {
    /// With K cut into `splits` parts.
    pub(crate) fn new(
        problem: &Canonical,
        repacks: [Option<Repack>; 2],
        splits: usize,
        transposed: bool,
    ) -> Self {
        let parts = (splits > 1).then(|| reduce::parts(problem, splits));
        let mut product = parts.map_or(*problem, |parts| problem.plain_into(parts));
        product.a = repacks[0].map_or(product.a, |repack| repack.to);
        product.b = repacks[1].map_or(product.b, |repack| repack.to);

        let mut offsets = [0usize; 4];
        for (index, view) in
            [repacks[0].map(|it| it.to), repacks[1].map(|it| it.to), parts].into_iter().enumerate()
        {
            let bytes = view
                .map_or(0, |view| view.padded_bytes())
                .next_multiple_of(WORKSPACE_ALIGNMENT as u128);
            offsets[index + 1] =
                offsets[index].saturating_add(bytes.try_into().unwrap_or(usize::MAX));
        }
        product = if transposed { product.transposed() } else { product };
        if product.sparse == Some(Operand::A) {
            product.a = sparse_packing::view(product.a);
        }
        Self { repacks, product, transposed, parts, offsets }
    }

    pub(crate) fn workspace_bytes(&self) -> usize {
        self.offsets[3]
    }
}

/// A configuration, compiled for one problem. It also runs that problem with fewer rows.
#[derive(Debug)]
pub(super) struct Pipeline<C> {
    config: C,
    unify: [Option<Arc<Kernel>>; 2],
    repack: Option<Arc<Kernel>>,
    product: Arc<Kernel>,
    reduce: Option<Arc<Kernel>>,
}

impl<C: Configuration> Pipeline<C> {
    pub(super) fn load(config: C, request: Request<'_, Plan>) -> Result<Self> {
        let Request { problem, device, fused_text, .. } = request;
        let unified = Unified::of(problem);
        let ([of_a, of_b], problem) = (unified.sources(problem), &unified.problem);
        let stages = config.stages(problem);
        config.prepare(device);
        let product = config.source(&stages.product, device.kernel_target()?);
        let sources = [
            (repack::source(stages.repacks), "repack"),
            (Some(with_macros(product, &stages.product, fused_text)), "gemm"),
            (stages.parts.map(|_| with_macros(reduce::source(), problem, fused_text)), "reduce"),
            (of_a, "unify"),
            (of_b, "unify"),
        ];
        let load = |(source, name): (Option<_>, _)| {
            source.map(|it| shared_kernel(device, it, name)).transpose()
        };
        let mut kernels: Vec<_> = match stages.workspace_bytes() {
            0 => sources.into_iter().map(load).collect::<Result<_>>(),
            _ => threads::run(|| sources.into_par_iter().map(load).collect()),
        }?;
        let [repack, product, reduce, unify @ ..] =
            [0, 1, 2, 3, 4].map(|index| kernels[index].take());
        Ok(Self {
            config,
            unify,
            repack,
            product: product.expect("there is always a product"),
            reduce,
        })
    }
}

impl<C: Configuration> Executable<Plan> for Pipeline<C> {
    unsafe fn queue(
        &self,
        stream: &Stream,
        problem: &Canonical,
        run: Run<'_>,
        workspace: u64,
    ) -> Result<()> {
        let operands =
            Addresses::new(run.inputs.map(|it| it.address()), run.d.as_slice().address());
        let unified = Unified::of(problem);
        // SAFETY: passed on from the caller.
        let operands = unsafe {
            unified.queue(
                self.unify.each_ref().map(Option::as_deref),
                stream,
                (problem, operands),
                workspace,
            )
        }?;
        let (problem, workspace) = (&unified.problem, workspace + unified.workspace_bytes() as u64);
        let (stages, mut inner) = (self.config.stages(problem), operands);
        let [copy_a, copy_b, parts, _] = stages.offsets.map(|offset| workspace + offset as u64);
        let copies =
            [(0, &mut inner.a, copy_a), (1, &mut inner.b, copy_b)].map(|(side, address, copy)| {
                stages.repacks[side].map(|it| (it, [std::mem::replace(address, copy), copy]))
            });
        // SAFETY: passed on from the caller; each kernel gets the problem that it was compiled for.
        unsafe {
            if let Some(kernel) = &self.repack {
                repack::launch(kernel, stream, copies)?;
            }
            if stages.parts.is_some() {
                inner.d = parts;
            }
            let inner = if stages.transposed { inner.transposed() } else { inner };
            self.config.launch(&self.product, stream, &stages.product, inner)?;
            match stages.parts.zip(self.reduce.as_ref()) {
                Some((view, kernel)) => {
                    reduce::launch(kernel, stream, problem, operands, (view, parts))
                }
                None => Ok(()),
            }
        }
    }
}
