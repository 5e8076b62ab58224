//! Prunes a matrix to 2:4 on a device, by strips and by tiles, and compares it with the host's result.
//!
//! `cargo run --release --example prune [DEVICE]`

#[path = "../common/mod.rs"]
mod common;

use wavemma::sparse::{self, OnDevice, Pruning};
use wavemma::{Device, Element, ElementType, Matrix, Result, f16};

const ROWS: usize = 48;
const COLS: usize = 128;

fn prune(device: &Device) -> Result<bool> {
    let weights = Vec::from_iter(common::noise(ROWS * COLS, 1).map(f16::nearest));
    let mut kernels = OnDevice::new(device, ElementType::F16, ROWS, COLS)?;
    let (stream, mut right) = (device.stream()?, true);
    for method in [Pruning::Strip, Pruning::Tile] {
        let mut buffer = device.upload(&weights)?;
        kernels.prune(&stream, &mut buffer, method)?;
        right &= kernels.check(&stream, &buffer)?.is_none();

        let mut on_host = Matrix::from_slice(ROWS, COLS, &weights)?;
        let kept = 100.0 * sparse::prune(&mut on_host, method)?;
        let expected = on_host.to_vec::<f16>()?;
        let what = format!("{method:?} pruning, which keeps {kept:.1}% of the magnitude,");
        right &= common::check::<f16>(&what, &buffer, |index| expected[index].widen().into())?;
    }
    Ok(right)
}

fn main() -> std::process::ExitCode {
    common::run_on_device(prune)
}
