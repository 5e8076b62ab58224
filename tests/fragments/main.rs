//! The fragment library: number types, targets, the catalogue, and the headers.
//!
//! Tests that take a device run on the emulator for every family, and again, ignored by default, on
//! whatever GPU is present.

#[path = "../common/mod.rs"]
mod common;

mod agreement;
mod compilers;
mod conversions;
mod docs;
mod instructions;
mod isa;
mod misuse;
mod numbers;
mod operations;
mod products;
mod rust_fragments;
mod sparse;
mod support;
mod targets;
mod versions;
