//! An f32 GEMM with alpha and beta, at a size that no tile divides.
//!
//! `cargo run --release --example sgemm [DEVICE]`

#[path = "../common/mod.rs"]
mod common;

use wavemma::{Device, Source};

const M: usize = 70;
const N: usize = 45;
const K: usize = 61;

fn run(device: &Device) -> wavemma::Result<bool> {
    let [a, b, c] = [(M * K, 1), (N * K, 2), (M * N, 3)]
        .map(|(count, seed)| common::small_integers::<f32>(count, seed));
    let (a_buffer, b_buffer, mut c_buffer) =
        (device.upload(&a)?, device.upload(&b)?, device.upload(&c)?);

    let source = Source::new("sgemm.hip", include_str!("sgemm.hip"));
    let arguments = [
        (&a_buffer).into(),
        (&b_buffer).into(),
        (&mut c_buffer).into(),
        M.into(),
        N.into(),
        K.into(),
        2f32.into(),
        0.5f32.into(),
    ];
    // SAFETY: the arguments match the kernel's parameters, and its bounds are the buffers'.
    unsafe {
        common::launch(
            device,
            (&source, "sgemm"),
            ([M, N].map(|size| size.div_ceil(32)), 1),
            &arguments,
        )
    }?;

    common::check::<f32>("sgemm", &c_buffer, |index| {
        common::dot(device, (&a, index / N), (&b, index % N), K)
            .then(|sum| 2.0 * sum + 0.5 * f64::from(c[index]))
    })
}

fn main() -> std::process::ExitCode {
    common::run_on_device(run)
}
