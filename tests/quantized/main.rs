//! Quantised weights: their formats, their checkpoints and their products.

#[path = "../common/mod.rs"]
mod common;

mod checkpoints;
mod commands;
mod products;
mod routings;
mod weights;

use wavemma::quantized::Format;

/// One of each way of storing.
const FORMATS: [&str; 13] = [
    "int4", "int4:32", "uint4", "uint4:16", "int8", "uint8", "uint8:64", "fp8", "fp8:128", "mxfp4",
    "nvfp4", "q4_k", "q6_k",
];

fn format(name: &str) -> Format {
    name.parse().unwrap()
}
