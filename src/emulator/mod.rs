//! Runs a kernel's unchanged source on the CPU, as any catalogued target would, and checks it.
//!
//! The host's C++ compiler builds it with the target's macros and a prelude in which each builtin
//! calls back here. Lanes are coroutines, and matrix instructions are executed from the catalogue.
//! An `emu:TARGET` [`Device`](crate::Device) is the way in, and `docs/emulator.md` the manual.
//!
//! ```
//! use wavemma::{Device, ElementType, Launch, Source};
//!
//! let text = "__global__ void count(int* out) { out[threadIdx.x] = threadIdx.x; }";
//! let device = Device::open("emu:gfx942")?;
//! let mut out = device.zeros(ElementType::I32, 60)?;
//! // SAFETY: the source has no globals, and the emulator stops the kernel before it oversteps.
//! let fault = unsafe {
//!     let kernel = device.kernel(&Source::new("count.hip", text), "count")?;
//!     kernel.launch(&device.stream()?, Launch::new(1, 64), &[(&mut out).into()])
//! };
//! assert!(fault.unwrap_err().to_string().starts_with("count.hip:1: kernel `count`"));
//! # Ok::<(), wavemma::Error>(())
//! ```

mod abi;
mod access_log;
mod banks;
mod barrier;
mod buffers;
mod cluster;
mod copies;
mod faults;
mod fragments;
mod global_shadow;
mod grid;
mod hopper;
mod lane;
mod matrix;
mod memory;
mod module;
mod open_pages;
mod options;
mod order;
mod profile;
mod queue;
mod quiet;
mod races;
mod shadow;
mod signal;
mod stop;
mod trace;
mod wave;

pub(crate) use abi::Region;
pub(crate) use buffers::Listing;
pub(crate) use buffers::Reachable;
pub(crate) use faults::Identity;
pub(crate) use grid::{Grid, Outcome, show};
pub(crate) use hopper::TensorMap;
pub(crate) use module::{Function, Module, load, unloadable};
pub use options::{Check, Checks, Options};
pub use profile::{LineCost, Profile};
pub(crate) use signal::interrupted_at;
pub use stop::stop_kernels;
pub(crate) use trace::{Line, Place};

#[cfg(doctest)]
#[doc = include_str!("../../docs/emulator.md")]
struct Manual;
