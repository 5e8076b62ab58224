//! One source, specialised at run time for each type, shape and activation. The results are cached.
//!
//! `cargo run --release --example runtime_compile [DEVICE]`

#[path = "../common/mod.rs"]
mod common;

use wavemma::{Device, Element, ElementType, Source, bf16, f16};

const BATCH: usize = 5;

/// `activation` is the same function twice: as C++, and for the check.
fn multiply<T: Element>(
    device: &Device,
    [m, n, k]: [usize; 3],
    activation: (&str, fn(f64) -> f64),
) -> wavemma::Result<bool> {
    let (a, b) =
        (common::small_integers::<T>(BATCH * m * k, 1), common::small_integers(BATCH * n * k, 2));
    let (a_buffer, b_buffer) = (device.upload(&a)?, device.upload(&b)?);
    let mut d = common::poisoned(device, ElementType::F32, BATCH * m * n)?;

    let source = Source::new("runtime_compile.hip", include_str!("runtime_compile.hip"))
        .define("INPUT", T::TYPE)
        .define("SIZE_M", m)
        .define("SIZE_N", n)
        .define("SIZE_K", k)
        .define("ACTIVATION", activation.0);
    let arguments = [(&a_buffer).into(), (&b_buffer).into(), (&mut d).into()];
    // SAFETY: the arguments match the kernel's parameters, and the macros are the buffers' sizes.
    unsafe { common::launch(device, (&source, "specialised"), ([BATCH, 1], 1), &arguments) }?;

    common::check::<f32>(&format!("{} {m}x{n}x{k}", T::TYPE), &d, |index| {
        common::dot(device, (&a, index / n), (&b, index / (m * n) * n + index % n), k)
            .then(activation.1)
    })
}

fn run(device: &Device) -> wavemma::Result<bool> {
    let first = multiply::<f16>(device, [5, 7, 3], ("fmaxf(x, 0)", |x| x.max(0.0)))?;
    let second = multiply::<bf16>(device, [24, 16, 40], ("x * x", |x| x * x))?;
    Ok(first && second)
}

fn main() -> std::process::ExitCode {
    common::run_on_device(run)
}
