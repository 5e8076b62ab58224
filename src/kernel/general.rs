//! The host's side of `general.hip` and `general_sparse.hip`, which take every problem on every target.

use std::fmt;

use super::arguments::{Addresses, Arguments, by_bytes};
use crate::error::Result;
use crate::problem::Canonical;
use crate::runtime::{Kernel, Launch, Stream};
use crate::toolchain::Source;

const WAVES: u32 = 4;
/// Within every target's limit on a grid. Blocks take further tiles in a loop.
const MOST_BLOCKS: usize = 1 << 20;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct General {
    /// The rows, and the columns, of a block's tile of D.
    pub tile: usize,
}

impl General {
    pub(crate) const ALL: [Self; 2] = [Self { tile: 64 }, Self { tile: 128 }];

    pub(crate) fn tiles(self, problem: &Canonical) -> usize {
        problem.d.rows.div_ceil(self.tile) * problem.d.cols.div_ceil(self.tile) * problem.d.batches
    }

    pub(super) fn source(self, product: &Canonical) -> Source {
        let source = match product.sparse {
            None => {
                Source::built_in("general.hip", include_str!("../../device/kernels/general.hip"))
            }
            Some(_) => Source::built_in(
                "general_sparse.hip",
                include_str!("../../device/kernels/general_sparse.hip"),
            ),
        };
        source.define("TILE", self.tile)
    }

    /// # Safety
    /// As for [`Pipeline::launch`](super::Pipeline::launch).
    pub(super) unsafe fn launch(
        self,
        kernel: &Kernel,
        stream: &Stream,
        problem: &Canonical,
        operands: Addresses,
    ) -> Result<()> {
        let threads = WAVES * stream.device().kernel_target()?.wave_size();
        let launch = Launch::new(self.tiles(problem).min(MOST_BLOCKS) as u32, threads);
        // SAFETY: the kernel takes one `problem`, and bounds every access by its sizes.
        unsafe { kernel.launch(stream, launch, &[by_bytes(&Arguments::new(problem, operands))]) }
    }
}

impl fmt::Display for General {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "general_{0}x{0}", self.tile)
    }
}
