//! A conversion keeps the data, or is refused.

use wavemma::ElementType::*;
use wavemma::{Matrix, f16};

use crate::common::{Folder, assert_mentions, f32_bytes, npy, safetensors};

/// Like a layer's weights, of about `size`.
fn weights(size: f32) -> Vec<f32> {
    (1..=4096).map(|at| size * (at as f32).sin() * (at as f32 * 0.37).cos()).collect()
}

#[test]
fn a_conversion_may_lose_only_what_the_types_precision_explains() {
    let converted = |size, element| Matrix::from_slice(64, 64, &weights(size))?.converted(element);
    for (size, element) in
        [(0.1, F16), (1e-30, Bf16), (1.0, E4M3), (400.0, E4M3), (127.0, I8), (7.0, I4)]
    {
        converted(size, element).unwrap_or_else(|error| panic!("{size}: {error}"));
    }
    for (size, element, fault) in [
        (0.1, I8, "would become zero"),
        (3.0, I8, "i8"),
        (1e-8, F16, "would become zero"),
        (0.002, E4M3, "would become zero"),
        (1e5, F16, "outside the range"),
        (600.0, E4M3, "outside the range"),
        (300.0, E4M3Fnuz, "outside the range"),
        (200.0, I8, "outside the range"),
        (100.0, U8, "outside the range"),
    ] {
        assert_mentions(&converted(size, element).unwrap_err(), &[fault, "scale the values"]);
    }
    let special = |value: f32, element| Matrix::from_slice(1, 1, &[value])?.converted(element);
    assert!(special(f32::NAN, I8).is_err() && special(f32::INFINITY, E4M3).is_err());
    assert!(special(f32::NAN, E4M3).is_ok() && special(f32::INFINITY, F16).is_ok());
}

#[test]
fn the_commands_refuse_it_and_write_nothing() {
    let folder = Folder::new();
    folder.save("w.npy", 64, &weights(0.1));
    folder.save("large.npy", 64, &weights(1e5));
    for line in [
        "gemm w.npy w.npy --dtype i8",
        "gemm w.npy large.npy --dtype f16",
        "sparse prune w.npy --dtype i8",
    ] {
        folder.run(&format!("{line} --device cpu -o d.npy")).failed(2, &["scale the values"]);
        assert_eq!(folder.names(), ["large.npy", "w.npy"], "{line}");
    }
}

#[test]
fn c_is_not_rounded_before_beta() {
    let folder = Folder::new();
    folder.save("i8.npy", 1, &[1i8]);
    folder.save("f16.npy", 1, &[f16::ONE]);
    for device in ["cpu", "emu:gfx942"] {
        for (operand, c, rest, expected) in [
            ("i8.npy", 0.4f32, "--beta 10", 5.0),
            ("f16.npy", 1e-9, "--beta 1e9 --out-dtype f16", 2.0),
            ("f16.npy", 1e6, "--beta 1e-6 --out-dtype f16", 2.0),
        ] {
            folder.save("c.npy", 1, &[c]);
            let product = format!("gemm {operand} {operand} --c c.npy {rest} --device {device}");
            folder.run(&format!("{product} -o d.npy --verify")).succeeded();
            assert_eq!(folder.values("d.npy"), [expected], "{product}");
        }
    }
}

#[test]
fn a_tensor_is_never_multiplied_without_its_scales() {
    const FLAGS: &str = "--transpose-b --dtype f32 --device cpu -o d.npy";
    let folder = Folder::new();
    folder.save("x.npy", 2, &[1f32, 1.0]);
    let scale = f32_bytes(&[0.5]);
    let multiply = |tensors: &[(&str, &str, &str, &[u8])]| {
        folder.write("m.safetensors", safetensors(tensors));
        folder.run(&format!("gemm m.safetensors:{} x.npy {FLAGS}", tensors[0].0))
    };
    let as_b = |name: &str| folder.run(&format!("gemm x.npy m.safetensors:{name} {FLAGS}"));
    for (weight, dtype, companion) in [
        ("up.weight", "F8_E4M3", "up.weight_scale_inv"),
        ("up.weight", "F8_E5M2", "up.weight_scale"),
        ("up.weight", "I8", "up.SCB"),
        ("up.qweight", "U8", "up.scales"),
        ("up.weight_packed", "U8", "up.weight_scale"),
    ] {
        multiply(&[(weight, dtype, "1,2", &[0x38; 2]), (companion, "F32", "1", &scale)])
            .failed(2, &[companion, "apply them"]);
        if dtype == "F8_E4M3" {
            as_b(weight).succeeded();
            assert_eq!(folder.values("d.npy"), [1.0]);
        } else {
            as_b(weight).failed(2, &["up"]);
        }
    }
    let weight = ("up.weight", "F8_E4M3", "1,2", &[0x38u8; 2][..]);
    multiply(&[weight, ("down.weight_scale", "F32", "1", &scale), ("up.bias", "F32", "1", &scale)])
        .succeeded();
    let index =
        r#"{"weight_map": {"up.weight": "m.safetensors", "up.weight_scale": "n.safetensors"}}"#;
    folder.write("model.safetensors.index.json", index);
    multiply(&[weight]).failed(2, &["up.weight_scale"]);
    as_b("up.weight").failed(2, &["n.safetensors"]);
}

#[test]
fn any_npy_of_real_numbers_is_multiplied() {
    let folder = Folder::new();
    let long_double = [0, 0, 0, 0, 0, 0, 0, 0xC0, 0, 0x40, 0, 0, 0, 0, 0, 0];
    for (descr, shape, data, value) in [
        ("'|b1'", "1, 1", &[1u8][..], 1.0),
        ("'<i8'", "1, 1", &(-70_000i64).to_le_bytes(), -70_000.0),
        ("'>u8'", "1, 1", &70_000u64.to_be_bytes(), 70_000.0),
        ("'<u2'", "1L, 1L", &[0xFF; 2], 65_535.0),
        ("'<u4'", "1, 1", &[0, 0, 0, 0x80], 2_147_483_648.0),
        ("'<f16'", "1, 1", &long_double, 3.0),
        ("\"float32\"", "1,1,", &f32_bytes(&[1.5]), 1.5),
    ] {
        folder.write("a.npy", npy(1, descr, false, shape, data));
        folder.run("gemm a.npy a.npy --device cpu -o d.npy").succeeded();
        assert_eq!(folder.values("d.npy"), [value * value], "{descr}");
    }
}
