//! The rest of the tile level: narrow types, shared tiles and vectors, groups, epilogues and clusters.

use rayon::prelude::*;
use wavemma::ElementType::{self, E2M1, E2M3, F16, I4};
use wavemma::{Argument, Buffer, Device, Element, Kernel, Source, Tensor, f16};

use crate::common::{checked_emulator, gpu};
use crate::pipelines::small;

const TEXT: &str = include_str!("kernels/vocabulary.hip");

fn source() -> Source {
    Source::new("vocabulary.hip", TEXT)
}

fn launch(device: &Device, kernel: &Kernel, blocks: u32, arguments: &[Argument<'_>]) {
    let (stream, launch) = (device.stream().unwrap(), kernel.declared_launch(blocks).unwrap());
    // SAFETY: each test passes its kernel's parameters, and those stay within their tensors.
    unsafe { kernel.launch(&stream, launch, arguments) }
        .unwrap_or_else(|it| panic!("{device}: {it}"));
}

fn kernel(device: &Device, source: &Source, name: &str) -> Kernel {
    // SAFETY: its globals are plain data.
    unsafe { device.kernel(source, name) }.unwrap_or_else(|it| panic!("{device}: {it}"))
}

fn launch_one_block(device: &Device, name: &str, tensors: &[Tensor<'_>; 2]) {
    launch(device, &kernel(device, &source(), name), 1, &tensors.each_ref().map(Into::into));
}

fn upload<T: Element>(device: &Device, count: usize, seed: usize) -> Buffer {
    device.upload(&Vec::from_iter((0..count).map(|index| T::nearest(small(index, seed))))).unwrap()
}

/// The bytes of `count` small numbers, low bits first.
fn packed(element: ElementType, count: usize, seed: usize) -> Vec<u8> {
    let (bits, mut bytes) = (element.bits(), vec![0; count * element.bits() / 8]);
    for at in 0..count * bits {
        bytes[at / 8] |=
            ((element.encode(small(at / bits, seed)) >> (at % bits) & 1) << (at % 8)) as u8;
    }
    bytes
}

fn check_narrow(device: &Device, narrow: ElementType, other: ElementType) {
    let source = source()
        .define("NARROW", narrow)
        .define("BITS", narrow.bits())
        .define("OTHER", other)
        .define("SUM", if other == I4 { "int" } else { "float" });
    let kernel = kernel(device, &source, "narrow");
    // Rows that end on 16 bytes, and rows that do not.
    for [m, n, k] in [[64, 64, 576], [37, 29, 300]] {
        let a = device.upload(&packed(narrow, m * k, 0)).unwrap();
        let b = match other {
            F16 => upload::<f16>(device, n * k, 7),
            _ => device.upload(&packed(other, n * k, 7)).unwrap(),
        };
        let mut d = device.upload(&vec![f32::NAN; m * n]).unwrap();
        let tensors = [
            Tensor::new(&a, [1, m, a.len() / m]),
            Tensor::new(&b, [1, n, b.len() / n]),
            Tensor::new(&mut d, [1, m, n]),
        ];
        launch(device, &kernel, 1, &tensors.map(Result::unwrap).each_ref().map(Into::into));
        let product = |at: usize| {
            (0..k).map(|i| small(at / n * k + i, 0) * small(at % n * k + i, 7)).sum::<f64>()
        };
        let expected = Vec::from_iter((0..m * n).map(|at| 3.0 * product(at) as f32));
        assert_eq!(d.to_vec::<f32>().unwrap(), expected, "{narrow} by {other} on {device}");
    }
}

#[test]
fn tiles_hold_types_under_a_byte() {
    [("gfx942", E2M3, F16), ("gfx1201", I4, I4), ("sm_90a", E2M1, F16)]
        .into_par_iter()
        .for_each(|(name, narrow, other)| check_narrow(&checked_emulator(name), narrow, other));
}

fn check_handing_over(device: &Device) {
    let (a, mut d) =
        (upload::<f32>(device, 32 * 64, 0), device.upload(&[f32::NAN; 32 * 64]).unwrap());
    let tensors =
        [Tensor::new(&a, [1, 32, 64]), Tensor::new(&mut d, [1, 32, 64])].map(Result::unwrap);
    launch_one_block(device, "handed_over", &tensors);
    let expected = (0..32 * 64).map(|at| {
        let of_column: f64 = (0..32).map(|row| small(64 * row + at % 64, 0)).sum();
        (2.0 * small(at, 0) + small(at / 64 * 64, 0) + of_column) as f32
    });
    assert_eq!(d.to_vec::<f32>().unwrap(), Vec::from_iter(expected), "{device}");
}

fn check_layers(device: &Device) {
    let (kernel, [m, n, k]) = (kernel(device, &source(), "layer"), [200, 72, 136]);
    let (a, b, bias) = (
        upload::<f16>(device, m * k, 0),
        upload::<f16>(device, 5 * n * k, 7),
        upload::<f16>(device, 5 * n, 9),
    );
    // No groups; then one that is empty, one of a row, one whose end falls, and rows that none has.
    for ends in [None, Some([0, 1, 140, 90, 190])] {
        let (mut d, on_device) =
            (upload::<f32>(device, m * n, 3), device.upload(&ends.unwrap_or_default()).unwrap());
        let tensors = [
            Tensor::new(&a, [1, m, k]),
            Tensor::new(&b, [5, n, k]),
            Tensor::new(&mut d, [1, m, n]),
        ]
        .map(Result::unwrap);
        let others = [(&bias).into(), (&on_device).into(), i32::from(ends.is_some()).into()];
        launch(device, &kernel, 3, &Vec::from_iter(tensors.iter().map(Into::into).chain(others)));
        let expected = (0..m * n).map(|at| {
            let (row, col, before) = (at / n, at % n, small(at, 3));
            let group =
                ends.map_or(Some(0), |ends| ends.iter().position(|end| (row as i32) < *end));
            group.map_or(before, |group| {
                let terms =
                    (0..k).map(|i| small(row * k + i, 0) * small((group * n + col) * k + i, 7));
                (2.0 * terms.sum::<f64>() - before + small(group * n + col, 9)).max(0.0)
            }) as f32
        });
        assert_eq!(d.to_vec::<f32>().unwrap(), Vec::from_iter(expected), "{ends:?} on {device}");
    }
}

fn check_activations(device: &Device) {
    let inputs = Vec::from_iter((0..32).map(|it| (f64::from(it) - 16.0) / 4.0));
    let a = device.upload(&Vec::from_iter(inputs.iter().map(|it| *it as f32))).unwrap();
    let mut d = device.upload(&[f32::NAN; 5 * 32]).unwrap();
    let tensors =
        [Tensor::new(&a, [1, 1, 32]), Tensor::new(&mut d, [1, 5, 32])].map(Result::unwrap);
    launch_one_block(device, "activations", &tensors);
    for (at, found) in d.to_vec::<f32>().unwrap().into_iter().enumerate() {
        let x = inputs[at % 32];
        let (sigmoid, inner) = (
            1.0 / (1.0 + (-x).exp()),
            (2.0 / std::f64::consts::PI).sqrt() * (x + 0.044715 * x.powi(3)),
        );
        let expected =
            [x, x.max(0.0), sigmoid, x * sigmoid, x * (1.0 + inner.tanh()) / 2.0][at / 32];
        // The exponent is at most 15, and has four roundings.
        assert!(
            (f64::from(found) - expected).abs() <= 64.0 * f64::from(f32::EPSILON) * expected.abs(),
            "{found} at {at} on {device}"
        );
    }
}

fn check_the_rest(device: &Device) {
    check_handing_over(device);
    check_layers(device);
    check_activations(device);
}

#[test]
fn shared_tiles_groups_and_epilogues_are_right() {
    ["gfx950", "gfx1100", "sm_90a"]
        .into_par_iter()
        .for_each(|name| check_the_rest(&checked_emulator(name)));
}

fn check_clusters(device: &Device) {
    const SIZE: usize = 16 * 32;
    let (a, mut d) =
        (upload::<f32>(device, 4 * SIZE, 0), device.upload(&[f32::NAN; 2 * SIZE]).unwrap());
    let tensors =
        [Tensor::new(&a, [4, 16, 32]), Tensor::new(&mut d, [2, 16, 32])].map(Result::unwrap);
    launch(
        device,
        &kernel(device, &source().define("CLUSTERS", 1), "pairs"),
        4,
        &tensors.each_ref().map(Into::into),
    );
    let pair = |at: usize| {
        [0, SIZE].map(|later| small(at + at / SIZE * SIZE + later, 0)).iter().sum::<f64>() as f32
    };
    assert_eq!(d.to_vec::<f32>().unwrap(), Vec::from_iter((0..2 * SIZE).map(pair)));
}

#[test]
fn a_cluster_is_launched_from_rust() {
    check_clusters(&checked_emulator("sm_90a"));
}

#[cfg(feature = "cli")]
#[test]
fn a_cluster_is_launched_from_the_command_line_and_from_a_program() {
    let folder = crate::common::Folder::new();
    folder.write("vocabulary.hip", TEXT);
    folder.save("a.npy", 1, &[5f32]);
    folder
        .run("run vocabulary.hip -D CLUSTERS --kernel pairs --grid 2 in:a.npy out:d.npy:f32:1x1 --device emu:sm_90a")
        .succeeded();
    assert_eq!(folder.values("d.npy"), [5.0]);
    folder.write(
        "program.cu",
        "#include <wavemma/make_tensor.hpp>
        #include \"vocabulary.hip\"
        int main() {
            float values[] = {3, 4, 0}, *data;
            cudaMalloc(&data, sizeof(values));
            cudaMemcpy(data, values, sizeof(values), cudaMemcpyHostToDevice);
            launch_shape shape;
            cudaMemcpyFromSymbol(&shape, wavemma_launch_pairs, sizeof(shape));
            pairs<<<2, shape.threads, shape.shared_bytes>>>(make_tensor<const float>(data, 2, 1, 1), make_tensor(data + 2, 1, 1, 1));
            cudaMemcpy(values, data, sizeof(values), cudaMemcpyDeviceToHost);
            return values[2] != 7;
        }",
    );
    folder.run("run program.cu -D CLUSTERS --device emu:sm_90a").succeeded();
}

#[test]
#[ignore = "needs a Hopper GPU"]
fn all_of_it_is_right_on_the_gpu() {
    let device = gpu();
    [I4, E2M1, E2M3].into_par_iter().for_each(|narrow| check_narrow(&device, narrow, F16));
    check_narrow(&device, I4, I4);
    check_the_rest(&device);
    check_clusters(&device);
}
