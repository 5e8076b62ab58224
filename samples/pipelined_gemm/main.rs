//! A batch of GEMMs through a pipeline of shared tiles, checked bit for bit.
//!
//! `cargo run --release --example pipelined_gemm [DEVICE]`

#[path = "../common/mod.rs"]
mod common;

use wavemma::{Device, ElementType, Source, Tensor, bf16};

const BATCHES: usize = 2;
const M: usize = 150;
const N: usize = 264;
const K: usize = 328;

fn run(device: &Device) -> wavemma::Result<bool> {
    let a = common::small_integers::<bf16>(BATCHES * M * K, 1);
    let b = common::small_integers::<bf16>(BATCHES * N * K, 2);
    let (a_buffer, b_buffer) = (device.upload(&a)?, device.upload(&b)?);
    let mut d = common::poisoned(device, ElementType::Bf16, BATCHES * M * N)?;

    let source = Source::new("pipelined_gemm.hip", include_str!("pipelined_gemm.hip"));
    let tensors = [
        Tensor::new(&a_buffer, [BATCHES, M, K])?,
        Tensor::new(&b_buffer, [BATCHES, N, K])?,
        Tensor::new(&mut d, [BATCHES, M, N])?,
    ];
    // SAFETY: the arguments match the kernel's parameters, and it stays within its tensors.
    unsafe {
        let kernel = device.kernel(&source, "pipelined_gemm")?;
        let launch = kernel.declared_launch(common::persistent_grid(device))?;
        kernel.launch(&device.stream()?, launch, &tensors.each_ref().map(Into::into))?;
    }

    common::check::<bf16>("pipelined_gemm", &d, |index| {
        let (row, col) = (index / N, index % N);
        common::dot(device, (&a, row), (&b, row / M * N + col), K)
    })
}

fn main() -> std::process::ExitCode {
    common::run_on_device(run)
}
