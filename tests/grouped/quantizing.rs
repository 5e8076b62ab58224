//! Quantising to block-scaled fp8.

use wavemma::ElementType::{self, *};
use wavemma::{Device, Quantizer, Scales};

use crate::case::{download, upload};
use crate::common::{checked_emulator, gpu};

/// Each block has another size; one is all zeros, and two have what is not finite.
fn values(from: ElementType, [rows, cols]: [usize; 2]) -> Vec<f64> {
    let value = |at: usize| match (at / cols, at % cols) {
        (0, 1) => f64::INFINITY,
        (2, 0) => f64::NAN,
        (1, _) => 0.0,
        (row, col) => (at as f64).sin() * ((row + col / 128) as f64 % 23.0 - 12.0).exp2(),
    };
    (0..rows * cols).map(|at| from.decode(from.encode(value(at)))).collect()
}

/// The elements, and the scales.
fn quantized(
    device: &Device,
    [from, to]: [ElementType; 2],
    block: &str,
    shape: [usize; 2],
) -> [Vec<f64>; 2] {
    let quantizer = Quantizer::new(device, from, to, block.parse::<Scales>().unwrap()).unwrap();
    let ([down, across], stored) =
        (quantizer.table_shape(shape), if block.contains(':') { E8M0 } else { F32 });
    let [mut codes, mut scales] = [(to, shape[0] * shape[1]), (stored, down * across)]
        .map(|(element, len)| upload(device, element, &vec![f64::NAN; len]));
    quantizer
        .run(
            &device.stream().unwrap(),
            &upload(device, from, &values(from, shape)),
            shape,
            &mut codes,
            &mut scales,
        )
        .unwrap();
    [download(&codes), download(&scales)]
}

const CASES: [([ElementType; 2], &str, [usize; 2]); 3] = [
    ([Bf16, E4M3], "1x128", [37, 264]),
    ([F32, E4M3Fnuz], "128x128", [130, 131]),
    ([F16, E4M3], "1x128:e8m0", [21, 384]),
];

#[test]
fn each_block_fills_the_types_range_and_each_element_is_rounded_once() {
    for (types, block, shape @ [rows, cols]) in CASES {
        let ([codes, scales], x) = (
            quantized(&Device::open("cpu").unwrap(), types, block, shape),
            values(types[0], shape),
        );
        let (height, top) = (
            if block.starts_with("128") { 128 } else { 1 },
            if types[1] == E4M3 { 448.0 } else { 240.0 },
        );
        let mut largest = vec![0f64; scales.len()];
        for at in 0..rows * cols {
            let block = at / cols / height * cols.div_ceil(128) + at % cols / 128;
            // Half a unit in the last of three bits, or of the least subnormal; and f32's own rounding.
            let bound = (x[at].abs() / 16.0).max(scales[block] / 1024.0) * (1.0 + 1e-5);
            assert!(
                if x[at].is_finite() {
                    (codes[at] * scales[block] - x[at]).abs() <= bound
                } else {
                    codes[at].is_nan()
                },
                "{at}"
            );
            largest[block] = largest[block].max(codes[at].abs());
        }
        let least = if block.contains(':') { top / 2.0 } else { top };
        assert!(largest.iter().zip(&scales).all(|(largest, scale)| *largest >= least || *scale == f64::from(f32::MIN_POSITIVE)));
    }
}

fn agrees_with_the_cpu(device: &Device) {
    let bits = |all: [Vec<f64>; 2]| {
        all.map(|it| {
            Vec::from_iter(it.into_iter().map(|it| if it.is_nan() { 1 } else { it.to_bits() }))
        })
    };
    for (types, block, shape) in CASES {
        let [own, host] = [device, &Device::open("cpu").unwrap()]
            .map(|it| bits(quantized(it, types, block, shape)));
        assert!(own == host, "{block} on {device}");
    }
}

#[test]
fn the_kernel_gives_the_cpus_bits() {
    agrees_with_the_cpu(&checked_emulator("gfx942"));
}

#[test]
#[ignore = "needs a GPU"]
fn the_kernel_gives_the_cpus_bits_on_a_gpu() {
    agrees_with_the_cpu(&gpu());
}
