//! `wavemma gemm` on a checkpoint's layer, and `wavemma bench --weights`.

use crate::common::{Folder, assert_mentions, f32_bytes, npy, safetensors};

/// Two rows of x; an fp8 layer of [[2, 4], [-2, 0]]; two such experts; and a plain layer.
fn model() -> Folder {
    let (folder, codes) = (Folder::new(), [0x38, 0x40, 0xB8, 0]);
    folder.save("x.npy", 2, &[1.0f32, 2.0, 3.0, 4.0]);
    let tensors = safetensors(&[
        ("up.weight", "F8_E4M3", "2,2", &codes),
        ("up.weight_scale", "F32", "", &f32_bytes(&[2.0])),
        ("experts.weight", "F8_E4M3", "2,2,2", &codes.repeat(2)),
        ("experts.weight_scale", "F32", "2", &f32_bytes(&[2.0, 1.0])),
        ("head.weight", "F32", "2,2", &f32_bytes(&[6.0, 1.1, 0.0, -3.0])),
    ]);
    folder.write("m.safetensors", tensors);
    folder
}

#[test]
fn a_layer_is_multiplied_as_it_is_stored() {
    let folder = model();
    folder.save("bias.npy", 2, &[100.0f32, 0.0]);
    folder.write("ends.npy", npy(1, "'<i4'", false, "2,", &[1, 0, 0, 0, 2, 0, 0, 0]));
    let cases: [(_, _, _); 5] = [
        ("up --device cpu", "f32 by fp8", [10.0, -2.0, 22.0, -6.0]),
        ("up.weight --device emu:gfx942 --dtype f16", "tiled_quantized", [10.0, -2.0, 22.0, -6.0]),
        ("up --device cpu --bias bias.npy --activation relu", "verified", [110.0, 0.0, 122.0, 0.0]),
        ("experts --device cpu --offsets ends.npy", "in 2 groups", [10.0, -2.0, 11.0, -3.0]),
        ("head --device cpu --weights mxfp4", "by mxfp4", [8.0, -6.0, 22.0, -12.0]),
    ];
    for (rest, word, expected) in cases {
        assert_mentions(
            &folder
                .run(&format!("gemm -o d.npy --verify --transpose-b x.npy m.safetensors:{rest}"))
                .succeeded(),
            &[word],
        );
        assert_eq!(folder.values("d.npy"), expected, "{rest}");
    }
    folder.run("gemm x.npy m.safetensors:head --transpose-b -o d.npy --device cpu").succeeded();
    assert_eq!(folder.values("d.npy")[1], -6.0);
}

#[test]
fn what_cannot_be_multiplied_is_refused_and_nothing_is_written() {
    let folder = model();
    folder.save("doubles.npy", 2, &[1.0f64, 2.0]);
    folder.save("wide.npy", 3, &[1.0f32; 3]);
    let cases: [(_, &[_]); 7] = [
        ("x.npy m.safetensors:up", &["--transpose-b"]),
        ("x.npy m.safetensors:upp --transpose-b", &["unknown layer `upp`", "up"]),
        ("x.npy m.safetensors:experts --transpose-b", &["--offsets"]),
        ("doubles.npy m.safetensors:up --transpose-b", &["f64", "--dtype"]),
        ("wide.npy m.safetensors:up --transpose-b", &["1 x 3", "2 x 2"]),
        ("x.npy m.safetensors:up --transpose-b --dynamic int8", &["dynamic int8", "fp8"]),
        ("x.npy m.safetensors:head --transpose-b --dynamic int8", &["--dynamic", "quantised"]),
    ];
    for (line, words) in cases {
        folder.run(&format!("gemm {line} -o d.npy --device cpu")).failed(2, words);
    }
    assert!(!folder.at("d.npy").exists());
}

#[test]
fn a_benchmark_names_its_weights() {
    let line = "bench --size 2x70x256 --dtype bf16 --weights i8 --dynamic int8 --device cpu --json";
    let report: serde_json::Value =
        serde_json::from_str(&Folder::new().run(line).succeeded()).unwrap();
    assert_eq!((&report["weights"], &report["verified"]), (&"int8".into(), &true.into()));
    assert!(report["microseconds"].as_f64().unwrap() > 0.0);
}
