//! Compiling, running and checking users' kernels without a GPU.

#[path = "../common/mod.rs"]
mod common;
mod sources;
