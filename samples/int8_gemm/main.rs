//! An i8 GEMM whose result is scaled by column, rounded and saturated.
//!
//! `cargo run --release --example int8_gemm [DEVICE]`

#[path = "../common/mod.rs"]
mod common;

use wavemma::{Device, ElementType, Source};

const M: usize = 64;
const N: usize = 96;
const K: usize = 128;

fn run(device: &Device) -> wavemma::Result<bool> {
    let bytes =
        |count, seed| Vec::from_iter(common::noise(count, seed).map(|it| (128.0 * it) as i8));
    let (a, b) = (bytes(M * K, 1), bytes(N * K, 2));
    // Powers of two scale exactly, and the largest make some sums saturate.
    let scales = Vec::from_iter((0..N as i32).map(|col| 0.5f32.powi(8 + col % 5)));
    let inputs = [device.upload(&a)?, device.upload(&b)?, device.upload(&scales)?];
    let mut d = common::poisoned(device, ElementType::I8, M * N)?;

    let source = Source::new("int8_gemm.hip", include_str!("int8_gemm.hip"));
    let [a_in, b_in, scales_in] = inputs.each_ref().map(Into::into);
    let arguments = [a_in, b_in, scales_in, (&mut d).into(), N.into(), K.into()];
    // SAFETY: the arguments match the kernel's parameters, and the grid covers exactly the buffers.
    unsafe { common::launch(device, (&source, "int8_gemm"), ([M / 32, N / 32], 1), &arguments) }?;

    common::check::<i8>("int8_gemm", &d, |index| {
        common::dot(device, (&a, index / N), (&b, index % N), K)
            .then(|sum| sum * f64::from(scales[index % N]))
    })
}

fn main() -> std::process::ExitCode {
    common::run_on_device(run)
}
