//! The GEMM's families of kernels.

pub(crate) mod cpu;
mod general;
pub(crate) mod hopper;
pub(crate) mod kernels;
pub(crate) mod tiled;

use kernels::Kernels;

use super::Plan;
use crate::engine::Listing;

pub(super) const ALL: &[Listing<Plan>] = &[
    Listing::of::<Kernels<hopper::Hopper>>(),
    Listing::of::<Kernels<tiled::Tiled>>(),
    Listing::of::<Kernels<tiled::SparseTiled>>(),
    Listing::of::<Kernels<general::General>>(),
    Listing::of::<cpu::Gemm>(),
];
