//! `libwavemma`: the products, for C. cbindgen makes `include/wavemma/wavemma.h` of these files, comments
//! and all.
//!
//! # Safety
//! Each function needs every pointer to be null or to what the header says, and memory and streams to
//! last until the work that is queued on them has finished.

#![allow(non_camel_case_types, clippy::missing_safety_doc, reason = "these are C's declarations")]

mod device;
mod handles;
mod operands;
mod plan;
mod problem;
mod status;
mod weights;
