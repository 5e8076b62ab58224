//! The runtime, the toolchain, matrices' files, the GEMM, and their commands.

#[path = "../common/mod.rs"]
mod common;

mod activations;
mod benchmarks;
mod cache;
mod commands;
mod conversions;
mod determinism;
mod drivers;
mod epilogues;
mod extremes;
mod files;
mod guest;
mod installs;
mod math;
mod memory;
mod mixed;
mod narrow_output;
mod operands;
mod plans;
mod runtime;
mod shape_lists;
mod sizes;
mod verification;
