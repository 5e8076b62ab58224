//! An fp8 GEMM, in whichever encoding the device has.
//!
//! `cargo run --release --example fp8_gemm [DEVICE]`

#[path = "../common/mod.rs"]
mod common;

use wavemma::{Device, ElementType, Fp8Encoding, Matrix, Source, bf16};

const M: usize = 48;
const N: usize = 32;
const K: usize = 256;

fn run(device: &Device) -> wavemma::Result<bool> {
    // One byte means two different numbers in the two encodings, so the data is made for the device.
    let [fp8, _] = device.kernel_target()?.fp8().unwrap_or(Fp8Encoding::Ocp).types();
    let upload = |lines, values: &[f32]| {
        device.upload_matrix(&Matrix::from_slice(lines, K, values)?.converted(fp8)?)
    };
    let (a, b) = (common::small_integers(M * K, 1), common::small_integers(N * K, 2));
    let (a_buffer, b_buffer) = (upload(M, &a)?, upload(N, &b)?);
    let mut d = common::poisoned(device, ElementType::Bf16, M * N)?;

    let source = Source::new("fp8_gemm.hip", include_str!("fp8_gemm.hip"));
    let arguments = [
        (&a_buffer).into(),
        (&b_buffer).into(),
        (&mut d).into(),
        N.into(),
        K.into(),
        0.25f32.into(),
    ];
    // SAFETY: the arguments match the kernel's parameters, and the grid covers exactly the buffers.
    unsafe { common::launch(device, (&source, "fp8_gemm"), ([M / 16, N / 16], 1), &arguments) }?;

    common::check::<bf16>(&format!("fp8_gemm in {fp8}"), &d, |index| {
        common::dot(device, (&a, index / N), (&b, index % N), K).then(|sum| 0.25 * sum)
    })
}

fn main() -> std::process::ExitCode {
    common::run_on_device(run)
}
