//! A matrix times a vector.
//!
//! `cargo run --release --example gemv [DEVICE]`

#[path = "../common/mod.rs"]
mod common;

use wavemma::{Device, ElementType, Source, f16};

const M: usize = 101;
const K: usize = 320;

fn run(device: &Device) -> wavemma::Result<bool> {
    let (a, x) = (common::small_integers::<f16>(M * K, 1), common::small_integers(K, 2));
    let (a_buffer, x_buffer) = (device.upload(&a)?, device.upload(&x)?);
    let mut y = common::poisoned(device, ElementType::F32, M)?;

    let source = Source::new("gemv.hip", include_str!("gemv.hip"));
    let arguments = [(&a_buffer).into(), (&x_buffer).into(), (&mut y).into(), M.into(), K.into()];
    // SAFETY: the arguments match the kernel's parameters, and its bounds are the buffers'.
    unsafe { common::launch(device, (&source, "gemv"), ([M.div_ceil(16), 1], 1), &arguments) }?;

    common::check::<f32>("gemv", &y, |row| common::dot(device, (&a, row), (&x, 0), K))
}

fn main() -> std::process::ExitCode {
    common::run_on_device(run)
}
