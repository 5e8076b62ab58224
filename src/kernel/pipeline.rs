//! The launches that make up one GEMM: perhaps copies of A and B, the product, and perhaps a sum of
//! its parts. What passes between them lies in a workspace.

use rayon::prelude::*;

use super::arguments::{Addresses, with_macros};
use super::repack::{self, Repack};
use super::{Config, reduce, resident_clusters, sparse_tiles};
use crate::error::Result;
use crate::problem::{Canonical, Operand, View};
use crate::runtime::{Device, Kernel, Stream};
use crate::target::Target;
use crate::toolchain::Source;

pub(crate) const WORKSPACE_ALIGNMENT: usize = 256;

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
    pub(crate) fn new(config: Config, problem: &Canonical) -> Self {
        let (repacks, splits, transposed) = match config {
            Config::General(_) => ([None; 2], 1, problem.sparse == Some(Operand::B)),
            Config::Hopper(hopper) => {
                (Repack::for_copy_engine(problem), hopper.splits, hopper.transposed)
            }
            Config::Tiled(tiled) => ([None; 2], tiled.splits, false),
        };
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
            product.a = sparse_tiles::view(product.a);
        }
        Self { repacks, product, transposed, parts, offsets }
    }

    /// The product's kernel, for the configuration that these are the stages of.
    pub(crate) fn source(
        &self,
        config: Config,
        expression: Option<&str>,
        target: Target,
    ) -> Source {
        let source = match config {
            Config::General(general) => general.source(&self.product),
            Config::Hopper(hopper) => hopper.source(&self.product),
            Config::Tiled(tiled) => tiled.source(&self.product, target),
        };
        with_macros(source, &self.product, expression)
    }

    pub(crate) fn workspace_bytes(&self) -> usize {
        self.offsets[3]
    }
}

/// A configuration, compiled for one problem. It also runs that problem with fewer rows.
#[derive(Debug)]
pub(crate) struct Pipeline {
    pub config: Config,
    workspace_bytes: usize,
    repack: Option<Kernel>,
    product: Kernel,
    reduce: Option<Kernel>,
}

impl Pipeline {
    /// The configuration is one of the problem's candidates on this device.
    pub(crate) fn load(
        config: Config,
        problem: &Canonical,
        expression: Option<&str>,
        device: &Device,
    ) -> Result<Self> {
        let stages = Stages::new(config, problem);
        if let Config::Hopper(hopper) = config {
            // The first such question compiles and loads, which a launch must not.
            resident_clusters(device, hopper.cluster_size());
        }
        // SAFETY: our kernels have no global variables, and the user vouches for the expression.
        let load = |source: Source, name| unsafe { device.kernel(&source, name) };
        let repack = repack::source(stages.repacks).map(|source| (source, "repack"));
        let product = (stages.source(config, expression, device.kernel_target()?), "gemm");
        let reduce =
            stages.parts.map(|_| (with_macros(reduce::source(), problem, expression), "reduce"));
        let mut kernels = [repack, Some(product), reduce]
            .into_par_iter()
            .map(|job| job.map(|(source, name)| load(source, name)).transpose())
            .collect::<Result<Vec<_>>>()?;
        let [repack, product, reduce] = [0, 1, 2].map(|index| kernels[index].take());
        Ok(Self {
            config,
            workspace_bytes: stages.workspace_bytes(),
            repack,
            product: product.expect("there is always a product"),
            reduce,
        })
    }

    pub(crate) fn workspace_bytes(&self) -> usize {
        self.workspace_bytes
    }

    /// # Safety
    /// `problem` is the one that it was loaded for, or that with a smaller M at the same alignments.
    /// The addresses are of memory on the kernels' device that holds all that the problem spans, and
    /// `workspace` of as much as the stages ask for. Nothing else uses D or the workspace meanwhile.
    pub(crate) unsafe fn launch(
        &self,
        stream: &Stream,
        problem: &Canonical,
        operands: Addresses,
        workspace: u64,
    ) -> Result<()> {
        let (stages, mut inner) = (Stages::new(self.config, problem), operands);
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
            match self.config {
                Config::General(general) => {
                    general.launch(&self.product, stream, &stages.product, inner)?
                }
                Config::Hopper(hopper) => {
                    hopper.launch(&self.product, stream, &stages.product, inner)?
                }
                Config::Tiled(tiled) => {
                    tiled.launch(&self.product, stream, &stages.product, inner)?
                }
            }
            match stages.parts.zip(self.reduce.as_ref()) {
                Some((view, kernel)) => {
                    reduce::launch(kernel, stream, problem, operands, (view, parts))
                }
                None => Ok(()),
            }
        }
    }
}
