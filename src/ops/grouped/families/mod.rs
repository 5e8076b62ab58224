//! The grouped product's families of kernels.

mod arguments;
mod cpu;
mod hopper;
mod kernels;
pub(super) mod tiled;

pub(super) use arguments::Status;
use kernels::Kernels;

use super::Plan;
use crate::engine::Listing;

pub(super) const ALL: &[Listing<Plan>] = &[
    Listing::of::<Kernels<hopper::Hopper>>(),
    Listing::of::<Kernels<tiled::OnTiles>>(),
    Listing::of::<cpu::Cpu>(),
];
