//! The host's side of `general.hip` and `general_sparse.hip`, which take every problem on every target.

use std::fmt;

use super::kernels::arguments::{Addresses, Arguments};
use super::kernels::cost::{Card, memory_time};
use super::kernels::{Configuration, Stages};
use super::tiled::warp_tiles;
use crate::engine::Choice;
use crate::error::Result;
use crate::ops::gemm::problem::{Canonical, Operand};
use crate::runtime::{Device, Kernel, Launch, Stream};
use crate::target::Target;
use crate::toolchain::{Source, kernel_source};

const WAVES: u32 = 4;
/// Within every target's limit on a grid. Blocks take further tiles in a loop.
const MOST_BLOCKS: usize = 1 << 20;

#[derive(Clone, Copy, Debug)]
pub(super) struct General {
    /// The rows, and the columns, of a block's tile of D.
    tile: usize,
}

impl General {
    const ALL: [Self; 2] = [Self { tile: 64 }, Self { tile: 128 }];

    fn tiles(self, problem: &Canonical) -> usize {
        problem.d.rows.div_ceil(self.tile) * problem.d.cols.div_ceil(self.tile) * problem.d.batches
    }
}

impl Configuration for General {
    fn candidates(_: &Canonical, _: &Device, _: Target) -> Vec<Self> {
        Self::ALL.into()
    }

    fn parse(choice: &Choice, _: &Canonical, _: Target) -> Option<Result<Self>> {
        Self::ALL
            .into_iter()
            .find(|it| it.to_string().eq_ignore_ascii_case(choice.name.trim()))
            .map(Ok)
    }

    fn refusal(self, _: &Canonical, _: Target) -> Option<String> {
        None
    }

    fn splits(self) -> usize {
        1
    }

    fn microseconds(self, problem: &Canonical, device: &Device) -> f64 {
        const LAUNCH: f64 = 7.0;
        // A large tile reloads less for each product, but only a GPU cares, and its accumulators of
        // doubles would not fit in the registers.
        let pays = self.tile == 128 && device.is_gpu() && problem.a.element.bits() < 64;
        let per_product = if pays { 3.5e-6 } else { 5e-6 };
        // That is for matrix cores on 16 bits. Wider types have slower instructions, and the portable
        // multiply is as slow as those for 32.
        let input = problem.a.element;
        let is_portable = device.target().is_some_and(|it| warp_tiles(it, input).is_empty());
        let bits = input.bits().max(if is_portable { 32 } else { 16 });
        let per_product = per_product * (bits as f64 / 16.0).powi(2);
        let rounds = self.tiles(problem).div_ceil(device.compute_units()) as f64;
        LAUNCH
            + rounds * self.tile.pow(2) as f64 * (problem.a.cols as f64 + 64.0) * per_product
            + memory_time(problem, Card::of(device))
    }

    fn stages(self, problem: &Canonical) -> Stages {
        Stages::new(problem, [None; 2], 1, problem.sparse == Some(Operand::B))
    }

    fn source(self, product: &Canonical, _: Target) -> Source {
        let source = match product.sparse {
            None => kernel_source!("gemm/general/general.hip"),
            Some(_) => kernel_source!("gemm/general/general_sparse.hip"),
        };
        source.define("TILE", self.tile)
    }

    unsafe fn launch(
        self,
        kernel: &Kernel,
        stream: &Stream,
        product: &Canonical,
        operands: Addresses,
    ) -> Result<()> {
        let threads = WAVES * stream.device().kernel_target()?.wave_size();
        let launch = Launch::new(self.tiles(product).min(MOST_BLOCKS) as u32, threads);
        // SAFETY: the kernel takes one `problem`, and bounds every access by its sizes.
        unsafe {
            kernel.launch(
                stream,
                launch,
                &[Arguments::new(product, operands).for_kernel_of(product)],
            )
        }
    }
}

impl fmt::Display for General {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "general_{0}x{0}", self.tile)
    }
}
