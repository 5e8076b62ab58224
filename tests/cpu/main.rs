//! The GEMM on `cpu`, as its users see it. Its kernels are tested in `src/ops/gemm/families/cpu/tests.rs`.

#[path = "../common/mod.rs"]
mod common;

mod allocation;
#[cfg(feature = "cli")]
mod commands;
mod plans;
mod samples;
