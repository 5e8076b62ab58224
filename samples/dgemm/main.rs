//! An f64 GEMM in column-major order, with A transposed.
//!
//! `cargo run --release --example dgemm [DEVICE]`

#[path = "../common/mod.rs"]
mod common;

use wavemma::{Device, ElementType, Source};

const M: usize = 48;
const N: usize = 32;
const K: usize = 64;

fn run(device: &Device) -> wavemma::Result<bool> {
    let (a, b) = (Vec::from_iter(common::noise(M * K, 1)), Vec::from_iter(common::noise(N * K, 2)));
    let (a_buffer, b_buffer) = (device.upload(&a)?, device.upload(&b)?);
    let mut d = common::poisoned(device, ElementType::F64, M * N)?;

    let source = Source::new("dgemm.hip", include_str!("dgemm.hip"));
    let arguments = [(&a_buffer).into(), (&b_buffer).into(), (&mut d).into(), M.into(), K.into()];
    // SAFETY: the arguments match the kernel's parameters, and the grid covers exactly the buffers.
    unsafe { common::launch(device, (&source, "dgemm"), ([M / 16, N / 16], 1), &arguments) }?;

    // Inputs of 23 fraction bits make sums of at most 53 bits: exact in f64, and in nothing less.
    common::check::<f64>("dgemm", &d, |index| {
        common::dot(device, (&a, index % M), (&b, index / M), K)
    })
}

fn main() -> std::process::ExitCode {
    common::run_on_device(run)
}
