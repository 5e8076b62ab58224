//! The grouped product's families of kernels.

pub(crate) mod arguments;
pub(crate) mod cpu;
mod hopper;
pub(crate) mod kernels;
pub(crate) mod tiled;

use kernels::Kernels;

use super::Plan;
use crate::engine::Listing;

pub(super) const ALL: &[Listing<Plan>] = &[
    Listing::of::<Kernels<hopper::Hopper>>(),
    Listing::of::<Kernels<tiled::OnTiles>>(),
    Listing::of::<cpu::Cpu>(),
];
