//! The kernels give the host's results.

use wavemma::ElementType::{self, *};
use wavemma::Layout::RowMajor;
use wavemma::sparse::{self, OnDevice, Pruning};
use wavemma::{Device, Matrix};

use crate::bits;
use crate::common::{assert_mentions, emulator, gpu};

/// Half of it is ties, zeros of both signs and values that are not finite.
fn awkward(element: ElementType, rows: usize, cols: usize) -> Matrix {
    let special = [0.0, -0.0, 0.0, 0.0, 1.0, -1.0, 1.0, 2.0, 0.0, 1e-7, f64::NAN, f64::INFINITY];
    let value = |index: usize| {
        let hash = (index as u64 + 1).wrapping_mul(0x9E37_79B9_7F4A_7C15).rotate_left(23);
        let hash = (hash.wrapping_mul(0xBF58_476D_1CE4_E5B9) >> 32) as usize;
        let choices = special.len() - if index.is_multiple_of(5) { 0 } else { 2 };
        if hash.is_multiple_of(2) {
            special[hash / 2 % choices]
        } else {
            (hash % 9973) as f64 / 97.0 - 50.0
        }
    };
    let holds = |value: f64| Matrix::from_slice(1, 1, &[value]).unwrap().converted(element).is_ok();
    let in_range = |value: f64| [value, f64::NAN, 0.0].into_iter().find(|it| holds(*it)).unwrap();
    let values: Vec<f64> = (0..rows * cols).map(|index| in_range(value(index))).collect();
    Matrix::from_slice(rows, cols, &values).unwrap().converted(element).unwrap()
}

fn agrees(device: &Device, element: ElementType, rows: usize, cols: usize) -> wavemma::Result<()> {
    let (given, stream) = (awkward(element, rows, cols), device.stream()?);
    let mut kernels = OnDevice::new(device, element, rows, cols)?;
    for method in [Pruning::Strip, Pruning::Tile] {
        let (mut expected, mut buffer) = (given.clone(), device.upload_matrix(&given)?);
        let [mut values, mut indices] = kernels.compressed_buffers()?;
        let fault = sparse::check(&given).unwrap_err();
        assert_eq!(kernels.check(&stream, &buffer)?, Some(fault));
        let refusal = kernels.compress(&stream, &buffer, &mut values, &mut indices).unwrap_err();
        assert_mentions(&refusal, &[&fault.to_string()]);

        sparse::prune(&mut expected, method)?;
        kernels.prune(&stream, &mut buffer, method)?;
        let case = format!("{rows} x {cols} {element} by {method:?}");
        assert!(bits(&buffer.to_matrix(rows, cols, RowMajor)?) == bits(&expected), "{case}");
        assert_eq!(kernels.check(&stream, &buffer)?, None);

        [&mut values, &mut indices].into_iter().try_for_each(|part| part.fill_bytes(0x55))?;
        kernels.compress(&stream, &buffer, &mut values, &mut indices)?;
        let (found, expected) =
            (kernels.download(&values, &indices)?, sparse::compress(&expected)?);
        assert!(bits(found.values()) == bits(expected.values()), "{case}");
        assert!(bits(found.indices()) == bits(expected.indices()), "{case}");

        buffer.fill_bytes(0x55)?;
        kernels.expand(&stream, &values, &indices, &mut buffer)?;
        let whole = buffer.to_matrix(rows, cols, RowMajor)?;
        assert!(bits(&whole) == bits(&sparse::expand(&expected)?), "{case}");
    }
    Ok(())
}

#[test]
fn the_emulated_kernels_give_the_hosts_bits() {
    for (target, element, rows, cols) in [
        ("gfx942", F16, 66, 72),
        ("gfx942", E4M3Fnuz, 67, 99),
        ("gfx1201", E5M2, 32, 64),
        ("gfx1201", F32, 7, 13),
        ("sm_90a", I8, 9, 48),
    ] {
        agrees(&emulator(target), element, rows, cols).unwrap();
    }
}

#[test]
fn a_buffer_that_is_too_short_is_refused() {
    let device = emulator("gfx942");
    let (kernels, mut short) =
        (OnDevice::new(&device, F16, 2, 8).unwrap(), device.zeros(F16, 15).unwrap());
    let refusal = kernels.prune(&device.stream().unwrap(), &mut short, Pruning::Strip).unwrap_err();
    assert_mentions(&refusal, &["the matrix", "16 elements", "15"]);
}

#[test]
#[ignore = "needs a GPU"]
fn the_gpus_kernels_give_the_hosts_bits() {
    let cases = [(F16, 512), (Bf16, 333), (E4M3, 512), (E5M2, 128), (I8, 77), (F32, 64), (F64, 30)];
    for (element, cols) in cases {
        agrees(&gpu(), element, 259, cols).unwrap();
    }
}
