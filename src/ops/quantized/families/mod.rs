//! The quantised product's families of kernels.

mod cpu;
mod hopper;
mod kernels;
mod prepare;
mod tiled;

use kernels::Kernels;

use super::Plan;
use crate::engine::Listing;

pub(super) const ALL: &[Listing<Plan>] = &[
    Listing::of::<Kernels<hopper::Hopper>>(),
    Listing::of::<Kernels<tiled::Tiled>>(),
    Listing::of::<cpu::Cpu>(),
];
