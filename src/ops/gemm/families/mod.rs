//! The GEMM's families of kernels.

mod blackwell;
pub(crate) mod cpu;
#[cfg(test)]
mod fitting;
mod general;
pub(crate) mod hopper;
pub(crate) mod kernels;
mod simt;
mod skinny;
pub(crate) mod tiled;

use kernels::Kernels;

use super::Plan;
use crate::engine::Listing;

pub(super) const ALL: &[Listing<Plan>] = &[
    Listing::of::<Kernels<hopper::Hopper>>(),
    Listing::of::<Kernels<blackwell::Blackwell>>(),
    Listing::of::<Kernels<tiled::Tiled>>(),
    Listing::of::<Kernels<tiled::SparseTiled>>(),
    Listing::of::<Kernels<skinny::Skinny>>(),
    Listing::of::<Kernels<simt::Simt>>(),
    Listing::of::<Kernels<general::General>>(),
    Listing::of::<cpu::Gemm>(),
];
