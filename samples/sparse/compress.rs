//! Compresses a 2:4 matrix on a device, saves it, loads it, and expands it again.
//!
//! `cargo run --release --example compress [DEVICE]`

#[path = "../common/mod.rs"]
mod common;

use wavemma::sparse::{OnDevice, Pruning};
use wavemma::{Device, Element, ElementType, MatrixFile, Result, f16};

const ROWS: usize = 48;
const COLS: usize = 128;

fn compress(device: &Device) -> Result<bool> {
    let (stream, mut kernels) =
        (device.stream()?, OnDevice::new(device, ElementType::F16, ROWS, COLS)?);
    let mut weights = device.upload(&common::small_integers::<f16>(ROWS * COLS, 1))?;
    kernels.prune(&stream, &mut weights, Pruning::Strip)?;
    let [mut values, mut indices] = kernels.compressed_buffers()?;
    kernels.compress(&stream, &weights, &mut values, &mut indices)?;
    let bytes = values.size_bytes() + indices.size_bytes();
    println!("{} bytes became {bytes}", weights.size_bytes());

    let folder = tempfile::tempdir().expect("a temporary folder");
    let file: MatrixFile = folder.path().join("weights.safetensors").to_string_lossy().parse()?;
    file.save_compressed(&kernels.download(&values, &indices)?)?;

    let loaded = file.load_compressed()?;
    let (values, indices) =
        (device.upload_matrix(loaded.values())?, device.upload_matrix(loaded.indices())?);
    let mut whole = common::poisoned(device, ElementType::F16, ROWS * COLS)?;
    kernels.expand(&stream, &values, &indices, &mut whole)?;
    let expected = weights.to_vec::<f16>()?;
    common::check::<f16>("the round trip", &whole, |index| expected[index].widen().into())
}

fn main() -> std::process::ExitCode {
    common::run_on_device(compress)
}
