//! A GEMM with 4-bit weights, which are dequantised in registers.
//!
//! `cargo run --release --example int4_gemm [DEVICE]`

#[path = "../common/mod.rs"]
mod common;

use wavemma::{Device, Element, ElementType, Source, Verifier, f16};

const M: usize = 32;
const N: usize = 48;
const K: usize = 192;
const GROUP: usize = 64;

fn run(device: &Device) -> wavemma::Result<bool> {
    let a = common::small_integers::<f16>(M * K, 1);
    let codes = Vec::from_iter(common::noise(N * K / 2, 2).map(|it| (128.0 * (it + 1.0)) as u8));
    let scales = common::small_integers::<f16>(K / GROUP * N, 3);
    let inputs = [device.upload(&a)?, device.upload(&codes)?, device.upload(&scales)?];
    let mut d = common::poisoned(device, ElementType::F32, M * N)?;

    let source = Source::new("int4_gemm.hip", include_str!("int4_gemm.hip"));
    let [a_in, codes_in, scales_in] = inputs.each_ref().map(Into::into);
    let arguments = [a_in, codes_in, scales_in, (&mut d).into(), N.into(), K.into()];
    // SAFETY: the arguments match the kernel's parameters, and the grid covers exactly the buffers.
    unsafe { common::launch(device, (&source, "int4_gemm"), ([M / 16, N / 16], 1), &arguments) }?;

    let weight = |depth: usize, col: usize| {
        let code = codes[(col * K + depth) / 2] >> (depth % 2 * 4) & 15;
        (f64::from(code) - 8.0) * scales[depth / GROUP * N + col].widen()
    };
    common::check::<f32>("int4_gemm", &d, |index| {
        Verifier::new(device, ElementType::F16)
            .dot((0..K).map(|depth| (a[index / N * K + depth].widen(), weight(depth, index % N))))
    })
}

fn main() -> std::process::ExitCode {
    common::run_on_device(run)
}
