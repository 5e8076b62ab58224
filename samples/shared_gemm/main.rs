//! A GEMM whose waves load each panel together, into two stages of shared memory.
//!
//! `cargo run --release --example shared_gemm [DEVICE]`

#[path = "../common/mod.rs"]
mod common;

use wavemma::{Device, ElementType, Source, f16};

const M: usize = 128;
const N: usize = 192;
const K: usize = 160;

fn run(device: &Device) -> wavemma::Result<bool> {
    let (a, b) = (common::small_integers::<f16>(M * K, 1), common::small_integers(N * K, 2));
    let (a_buffer, b_buffer) = (device.upload(&a)?, device.upload(&b)?);
    let mut d = common::poisoned(device, ElementType::F32, M * N)?;

    let source = Source::new("shared_gemm.hip", include_str!("shared_gemm.hip"));
    let arguments = [(&a_buffer).into(), (&b_buffer).into(), (&mut d).into(), N.into(), K.into()];
    // SAFETY: the arguments match the kernel's parameters, and the grid covers exactly the buffers.
    unsafe { common::launch(device, (&source, "shared_gemm"), ([M / 64, N / 64], 4), &arguments) }?;

    common::check::<f32>("shared_gemm", &d, |index| {
        common::dot(device, (&a, index / N), (&b, index % N), K)
    })
}

fn main() -> std::process::ExitCode {
    common::run_on_device(run)
}
