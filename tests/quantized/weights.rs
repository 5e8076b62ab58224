//! Rounding floats to weights, and keeping those.

use proptest::prelude::*;
use proptest::sample::select;
use wavemma::Matrix;
use wavemma::quantized::{Format, Weights};

use crate::common::{assert_mentions, seeded};
use crate::{FORMATS, format};

fn quantized(cols: usize, values: &[f32], name: &str) -> wavemma::Result<Weights> {
    Weights::quantize(&Matrix::from_slice(values.len() / cols, cols, values).unwrap(), format(name))
}

fn decoded(weights: &Weights) -> Vec<f32> {
    weights.decode().unwrap().to_vec().unwrap()
}

/// The columns that share a scale, and half of the widest step over their largest magnitude.
fn precision(name: &str) -> (usize, f32) {
    match name {
        "int4" | "uint4" => (128, 1.0 / 15.0),
        "int4:32" => (32, 1.0 / 15.0),
        "uint4:16" => (16, 1.0 / 15.0),
        "int8" | "uint8" => (usize::MAX, 1.0 / 255.0),
        "uint8:64" => (64, 1.0 / 255.0),
        "fp8" => (usize::MAX, 1.0 / 28.0),
        "fp8:128" => (128, 1.0 / 28.0),
        "mxfp4" => (32, 1.0 / 4.0),
        "nvfp4" => (16, 1.125 / 6.0),
        "q4_k" => (128, 1.02 / 15.0),
        _ => (128, 1.0 / 63.0),
    }
}

proptest! {
    #![proptest_config(seeded(200))]

    #[test]
    fn each_weight_is_within_half_a_step(
        name in select(&FORMATS[..]), cols in 1..300usize, exponent in -6..9i32, shift in select(&[0.0f32, 1.0][..]),
        values in prop::collection::vec(-1.0f32..1.0, 600),
    ) {
        let values = Vec::from_iter(values[..2 * cols].iter().map(|it| (it + shift) * 2f32.powi(exponent)));
        let (weights, (group, step)) = (quantized(cols, &values, name).unwrap(), precision(name));
        prop_assert_eq!((weights.shape(), weights.format()), (vec![2, cols], format(name)));
        for (row, found) in values.chunks(cols).zip(decoded(&weights).chunks(cols)) {
            for (values, found) in row.chunks(group).zip(found.chunks(group)) {
                let largest = values.iter().fold(0.0, |largest, it| it.abs().max(largest));
                // A scale is rounded up, by at most this.
                prop_assert!(values.iter().zip(found).all(|(value, found)| (value - found).abs() <= 1.01 * step * largest + 1e-5));
            }
        }
        prop_assert_eq!(Weights::from_bytes(&weights.to_bytes()).unwrap(), weights);
    }
}

#[test]
fn zeros_stay_zeros_and_what_is_not_finite_is_refused() {
    for name in FORMATS {
        assert_eq!(decoded(&quantized(130, &[0.0; 260], name).unwrap()), [0.0; 260], "{name}");
        assert_mentions(
            &quantized(2, &[1.0, 2.0, f32::NAN, 4.0], name).unwrap_err(),
            &["(1, 0) is NaN"],
        );
    }
    assert_mentions(&quantized(1, &[1e9], "q4_0").unwrap_err(), &["q4_0", "scale it"]);
}

#[test]
fn nothing_is_widened_in_memory() {
    for (name, bits) in [
        ("int4", 4.125),
        ("mxfp4", 4.25),
        ("nvfp4", 4.5),
        ("q4_0", 4.5),
        ("q4_k", 4.75),
        ("q6_k", 6.625),
        ("fp8", 8.0),
    ] {
        let weights = quantized(1024, &[1.0; 64 * 1024], name).unwrap();
        assert_eq!(
            (format(name).bits(), weights.size_bytes()),
            (bits, (bits * 8192.0) as usize + 4 * 64),
            "{name}"
        );
    }
}

#[test]
fn a_formats_name_may_be_typed_loosely() {
    assert_eq!(
        [" INT4 : 128", "i4", "Q4_K", "i8"].map(format),
        ["int4", "int4", "q4_k", "int8"].map(format)
    );
    FORMATS
        .into_iter()
        .for_each(|name| assert_eq!(format(&format(name).to_string()), format(name)));
    assert_mentions(&"int4:48".parse::<Format>().unwrap_err(), &["int4:48", "16, 32, 64 or 128"]);
    assert_mentions(&"nf4".parse::<Format>().unwrap_err(), &["nf4", "mxfp4"]);
}

#[test]
fn only_like_weights_stack() {
    let [one, two] =
        [[6.0, 1.0], [-2.0, 3.0]].map(|values| quantized(2, &values, "mxfp4").unwrap());
    let stack = Weights::stack([&one, &two]).unwrap();
    assert_eq!((stack.shape(), decoded(&stack)), (vec![2, 1, 2], vec![6.0, 1.0, -2.0, 3.0]));
    assert_mentions(
        &Weights::stack([&one, &quantized(2, &[1.0; 2], "nvfp4").unwrap()]).unwrap_err(),
        &["mxfp4", "nvfp4"],
    );
}

/// Weights of each format as version 1 saved them, and the bytes of all their decoded values.
pub fn saved_by_version_1() -> (Vec<Vec<u8>>, Vec<u8>) {
    let mut file = Vec::new();
    std::io::Read::read_to_end(
        &mut flate2::read::GzDecoder::new(&include_bytes!("fixtures/weights-1.gz")[..]),
        &mut file,
    )
    .unwrap();
    let (mut rest, mut all) = (&file[..], Vec::new());
    while let Some((length, after)) =
        rest.split_first_chunk().filter(|(length, _)| **length != [0; 4])
    {
        let (saved, after) = after.split_at(u32::from_le_bytes(*length) as usize);
        all.push(saved.to_vec());
        rest = after;
    }
    (all, rest[4..].to_vec())
}

#[test]
fn weights_that_version_1_saved_still_open() {
    let ((all, expected), mut values) = (saved_by_version_1(), Vec::new());
    for saved in all {
        values.extend(decoded(&Weights::from_bytes(&saved).unwrap()));
        assert_mentions(
            &Weights::from_bytes(&saved[..saved.len() - 1]).unwrap_err(),
            &["weights", "bytes"],
        );
    }
    assert!(values.len() > 1000 && crate::common::f32_bytes(&values) == expected);
    assert_mentions(
        &Weights::from_bytes(b"{\"wavemma_weights\":2}\n").unwrap_err(),
        &["version 2", "update"],
    );
}
