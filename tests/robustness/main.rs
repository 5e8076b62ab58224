//! Mangled input, and work that is cut short.

#[path = "../common/mod.rs"]
mod common;

mod files;
mod growth;
mod homes;
mod interruptions;
mod mangle;
mod outputs;
mod sizes;
mod words;
