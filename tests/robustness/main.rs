//! Mangled input, and work that is cut short.

#[path = "../common/mod.rs"]
mod common;

mod files;
mod interruptions;
mod mangle;
mod outputs;
mod words;
