//! Reading layers. The Python package's tests hold the other formats to their makers' decoders.

use std::time::{Duration, Instant};

use proptest::prelude::*;
use wavemma::quantized::{Loaded, Weights};

use crate::common::{Folder, assert_mentions, f32_bytes, repository, safetensors, seeded};

#[path = "../robustness/mangle.rs"]
#[allow(dead_code, reason = "the other suite has the texts")]
mod mangle;

type Tensor = (&'static str, &'static str, &'static str, Vec<u8>);

fn file_of(tensors: &[Tensor]) -> Vec<u8> {
    safetensors(&Vec::from_iter(
        tensors.iter().map(|(name, dtype, shape, bytes)| (*name, *dtype, *shape, &bytes[..])),
    ))
}

fn load(folder: &Folder, name: &str) -> wavemma::Result<Weights> {
    match folder.file(name).load_weights()? {
        Loaded::Quantized(weights) => Ok(weights),
        Loaded::Plain(file) => panic!("{file} is plain"),
    }
}

fn values(weights: &Weights) -> Vec<f32> {
    weights.decode().unwrap().to_vec().unwrap()
}

const CONFIG: &str =
    r#"{"quantization_config": {"quant_method": "gptq", "bits": 4, "group_size": 16}}"#;

/// 8 x 32, with each code 9, each stored zero point 6, and each scale 2.
fn gptq() -> Vec<Tensor> {
    vec![
        ("mlp.up.qweight", "I32", "4,8", vec![0x99; 128]),
        ("mlp.up.qzeros", "I32", "2,1", vec![0x66; 8]),
        ("mlp.up.scales", "F32", "2,8", f32_bytes(&[2.0; 16])),
        ("mlp.up.g_idx", "I32", "32", (0..32i32).flat_map(|k| (k % 2).to_le_bytes()).collect()),
        ("mlp.up.bias", "F32", "8", f32_bytes(&[0.0; 8])),
    ]
}

fn checkpoint(tensors: &[Tensor], config: &str) -> Folder {
    let folder = Folder::new();
    folder.write("model.safetensors", file_of(tensors));
    (!config.is_empty()).then(|| folder.write("config.json", config));
    folder
}

/// Each layer was packed by AutoGPTQ 0.7.1 or AutoAWQ 0.2.7, and `expected` is what they decode.
#[test]
fn gptq_and_awq_decode_as_their_makers_do() {
    for name in ["gptq4", "gptq4_permuted", "gptq4_rows", "gptq8", "awq"] {
        let (folder, method) = (Folder::new(), if name == "awq" { "awq" } else { "gptq" });
        folder.write(
            "m.safetensors",
            std::fs::read(repository().join("tests/quantized/fixtures/makers.safetensors"))
                .unwrap(),
        );
        folder.write("quantize_config.json", format!(r#"{{"quant_method": "{method}"}}"#));
        let found = values(&load(&folder, &format!("m.safetensors:{name}")).unwrap());
        let rounded =
            Vec::from_iter(found.into_iter().map(|it| wavemma::f16::from_f32(it).to_f64()));
        assert_eq!(rounded, folder.values(&format!("m.safetensors:expected.{name}")), "{name}");
    }
}

#[test]
fn the_config_says_which_of_gptqs_formats_it_is() {
    let weights = |config: &str| load(&checkpoint(&gptq(), config), "model.safetensors:mlp.up");
    assert_eq!(values(&weights(CONFIG).unwrap()), [4.0; 256]);
    assert_eq!(
        values(
            &weights(&CONFIG.replace("\"bits", "\"checkpoint_format\": \"GPTQ_v2\", \"bits"))
                .unwrap()
        ),
        [6.0; 256]
    );
    assert_eq!(values(&weights(&format!("\u{feff}{CONFIG}\r\n")).unwrap()), [4.0; 256]);
    let pythons = CONFIG.replace("\"bits\": 4", "\"limit\": [NaN, -Infinity], \"bits\": 4.0");
    assert_eq!(values(&weights(&pythons).unwrap()), [4.0; 256]);
    assert_mentions(&weights("").unwrap_err(), &["two formats", "quantize_config.json"]);
}

#[test]
fn a_layer_is_found_through_its_index_by_any_of_its_names() {
    let (folder, tensors) = (Folder::new(), gptq());
    folder.write("config.json", CONFIG);
    folder.write("one.safetensors", file_of(&tensors[..2]));
    folder.write("two.safetensors", file_of(&tensors[2..]));
    let shard = |(index, tensor): (usize, &Tensor)| {
        format!("\"{}\": \"{}.safetensors\"", tensor.0, ["one", "two", "two"][index / 2])
    };
    let listed = Vec::from_iter(tensors.iter().enumerate().map(shard)).join(",");
    let index = format!(r#"{{"weight_map": {{{listed}, "far.weight": "absent.safetensors"}}}}"#);
    folder.write("model.safetensors.index.json", &index);
    for name in
        ["two.safetensors:mlp.up", "model.safetensors.index.json:mlp.up.qweight", ".:mlp.up.weight"]
    {
        assert_eq!(values(&load(&folder, name).unwrap()), [4.0; 256], "{name}");
    }
    assert_mentions(
        &load(&folder, "one.safetensors:mlp.upp").unwrap_err(),
        &["unknown layer `mlp.upp`", "mlp.up"],
    );
    assert_mentions(&load(&folder, "one.safetensors:far").unwrap_err(), &["absent.safetensors"]);
    folder.write("model.safetensors.index.json", index.replace("absent", "../absent"));
    assert_mentions(&load(&folder, ".:mlp.up").unwrap_err(), &["../absent", "own folder"]);
}

#[test]
fn each_fault_of_a_layer_is_named() {
    type Change = fn(&mut Vec<Tensor>);
    let cases: [(Change, &str, &[&str]); 13] = [
        (|all| drop(all.remove(1)), CONFIG, &["`qzeros`", "missing"]),
        (|all| drop(all.remove(2)), CONFIG, &["`scales`", "missing"]),
        (
            |all| drop(all.remove(3)),
            &CONFIG.replace("\"bits", "\"desc_act\": true, \"bits"),
            &["`g_idx`", "missing"],
        ),
        (|all| all[2].2 = "4,4", CONFIG, &["mlp.up.scales is [4, 4]"]),
        (|all| all[1].2 = "1,2", CONFIG, &["config says 4 bits"]),
        (|all| all[0].1 = "F32", CONFIG, &["qweight", "must hold i32"]),
        (|all| all[3].3[4] = 2, CONFIG, &["g_idx[1] is 2", "2 groups"]),
        (|all| all[3].3[4] = 0, CONFIG, &["g_idx", "group 0"]),
        (|all| all[2].3 = f32_bytes(&[f32::NAN; 16]), CONFIG, &["scale of NaN"]),
        (|all| all[4].0 = "mlp.up.pre_quant_scale", CONFIG, &["pre_quant_scale", "do not know"]),
        (|_| {}, &CONFIG.replace("16", "8"), &["group size, 1 x 8, does not fit"]),
        (|_| {}, &CONFIG.replace("gptq", "hqq"), &["hqq", "GPTQ, AWQ"]),
        (|_| {}, &CONFIG[..30], &["config.json", "JSON"]),
    ];
    for (change, config, words) in cases {
        let mut tensors = gptq();
        change(&mut tensors);
        assert_mentions(
            &load(&checkpoint(&tensors, config), "model.safetensors:mlp.up").unwrap_err(),
            words,
        );
    }
    let folder = checkpoint(&gptq()[..4], CONFIG);
    folder.write("model.safetensors", folder.read("model.safetensors").split_last().unwrap().1);
    assert_mentions(
        &load(&folder, "model.safetensors:mlp.up").unwrap_err(),
        &["g_idx", "truncated"],
    );

    let bytes = || ("up.weight", "F8_E4M3", "1,2", vec![0x38, 0x7F]);
    let refusal =
        |tensors: &[Tensor]| load(&checkpoint(tensors, ""), "model.safetensors:up").unwrap_err();
    assert_mentions(&refusal(&[bytes()]), &["`weight_scale`", "missing"]);
    assert_mentions(
        &refusal(&[bytes(), ("up.weight_scale", "F32", "", f32_bytes(&[1.0]))]),
        &["row 0 has a NaN"],
    );
    assert_mentions(
        &refusal(&[("up.weight", "U8", "1,1", vec![0]), ("up.weight.absmax", "U8", "1", vec![0])]),
        &["absmax", "do not know"],
    );
}

/// One tensor of `kind`, with its axes as GGUF lists them, `offset` bytes into the data.
fn gguf(kind: u32, axes: &[u64], offset: u64, data: &[u8]) -> Vec<u8> {
    let numbers = |all: &[u64]| Vec::from_iter(all.iter().flat_map(|it| it.to_le_bytes()));
    let count = (axes.len() as u32).to_le_bytes();
    let mut bytes = [
        b"GGUF\x03\0\0\0",
        &numbers(&[1, 0, 9])[..],
        b"up.weight",
        &count,
        &numbers(axes),
        &kind.to_le_bytes(),
        &numbers(&[offset]),
    ]
    .concat();
    bytes.resize(bytes.len().next_multiple_of(32), 0);
    [&bytes, data].concat()
}

/// A block of Q8_0 whose weights are -2.
fn q8_0() -> Vec<u8> {
    [&[0, 0x40][..], &[0xFF; 32]].concat()
}

#[test]
fn a_layer_of_a_huge_file_takes_its_own_time() {
    const FAR: u64 = 100 << 30;
    let folder = Folder::new();
    let path = folder.write("m.gguf", gguf(8, &[32, 1], FAR, &[]));
    let file = std::fs::File::options().write(true).open(path).unwrap();
    std::os::unix::fs::FileExt::write_all_at(&file, &q8_0(), file.metadata().unwrap().len() + FAR)
        .unwrap();
    let start = Instant::now();
    assert_eq!(values(&load(&folder, "m.gguf:up").unwrap()), [-2.0; 32]);
    assert!(start.elapsed() < Duration::from_secs(20));
}

#[test]
fn each_fault_of_a_gguf_file_is_named() {
    let cases: [(Vec<u8>, &[&str]); 5] = [
        (gguf(8, &[32, 2], 0, &q8_0()), &["truncated"]),
        (gguf(8, &[1 << 28, 1 << 28], 0, &q8_0()), &["truncated"]),
        (gguf(8, &[16, 2], 0, &q8_0()), &["m.gguf:up.weight"]),
        (gguf(13, &[256, 1], 0, &[0; 176]), &["Q5_K", "Q4_K"]),
        ([&b"GGUF\x03\0\0\0"[..], &[0xFF; 16]].concat(), &["not a little-endian GGUF"]),
    ];
    for (bytes, words) in cases {
        let folder = Folder::new();
        folder.write("m.gguf", bytes);
        assert_mentions(&load(&folder, "m.gguf:up.weight").unwrap_err(), words);
    }
}

fn samples() -> Vec<Vec<u8>> {
    let scale = |name, dtype, shape, count| (name, dtype, shape, vec![0x38; count]);
    let packed = [
        scale("mlp.up.weight_packed", "I32", "2,4", 32),
        scale("mlp.up.weight_scale", "F16", "2,2", 8),
        scale("mlp.up.weight_zero_point", "I32", "1,2", 8),
        ("mlp.up.weight_shape", "I32", "2", vec![2, 0, 0, 0, 32, 0, 0, 0]),
    ];
    let nvfp4 = [
        scale("mlp.up.weight", "U8", "2,16", 32),
        scale("mlp.up.weight_scale", "F8_E4M3", "2,2", 4),
        scale("mlp.up.weight_scale_2", "F32", "", 4),
    ];
    let blocks =
        [scale("mlp.up_blocks", "U8", "2,1,1,16", 32), scale("mlp.up_scales", "U8", "2,1,1", 2)];
    let fp8 = [
        scale("mlp.up.weight", "F8_E4M3", "2,2,32", 128),
        scale("mlp.up.weight_scale_inv", "F32", "2,1,1", 8),
    ];
    [&gptq()[..], &packed, &nvfp4, &blocks, &fp8].map(file_of).into()
}

/// Whatever is taken decodes, and is about as large as its file.
fn survives(folder: &Folder, name: &str) {
    if let Ok(Loaded::Quantized(weights)) = folder.file(name).load_weights() {
        assert_eq!(values(&weights).len(), weights.shape().iter().product::<usize>());
        assert!(weights.size_bytes() < 1 << 22);
    }
}

proptest! {
    #![proptest_config(seeded(1500))]

    #[test]
    fn a_damaged_checkpoint_is_read_or_refused(file in mangle::bytes(samples()), config in prop::option::of(mangle::bytes(vec![CONFIG.into()]))) {
        let folder = Folder::new();
        folder.write("m.safetensors", file);
        config.map(|it| folder.write("config.json", it));
        survives(&folder, "m.safetensors:mlp.up");
    }

    /// Mangling seldom leaves a header whole, so these are whole headers of tensors that do not agree.
    #[test]
    fn tensors_of_any_shapes_are_read_or_refused(
        tensors in prop::collection::vec((prop::sample::select(&["I32", "U8", "I8", "F8_E4M3", "F32"][..]), prop::collection::vec(prop::sample::select(&[1, 1, 2, 2, 4, 8, 16, 32, 0][..]), 0..4), any::<u8>()), 4),
        names in prop::sample::select(vec![
            &["qweight", "scales", "qzeros"] as &[&str], &["weight_packed", "weight_scale", "weight_shape", "weight_zero_point"],
            &["weight", "weight_scale"], &["weight", "weight_scale", "weight_zero_point"], &["weight", "weight_scale", "weight_scale_2"], &["blocks", "scales"],
        ]),
    ) {
        let made = Vec::from_iter(names.iter().zip(tensors).map(|(name, (dtype, shape, byte))| {
            let bytes = vec![byte % 64; shape.iter().product::<usize>() * if dtype.ends_with("32") { 4 } else { 1 }];
            (format!("up.{name}"), dtype, Vec::from_iter(shape.iter().map(usize::to_string)).join(","), bytes)
        }));
        let folder = Folder::new();
        folder.write("m.safetensors", safetensors(&Vec::from_iter(made.iter().map(|it| (&*it.0, it.1, &*it.2, &it.3[..])))));
        survives(&folder, "m.safetensors:up");
    }

    #[test]
    fn a_damaged_gguf_file_is_read_or_refused(
        file in mangle::bytes(vec![gguf(8, &[32, 1], 0, &q8_0()), gguf(12, &[256, 1], 0, &[1; 144]), gguf(14, &[256, 1, 2], 0, &[1; 420]), gguf(39, &[32, 2], 0, &[1; 34])]),
    ) {
        let folder = Folder::new();
        folder.write("m.gguf", file);
        survives(&folder, "m.gguf:up");
    }

    #[test]
    fn damaged_saved_weights_are_read_or_refused(
        bytes in mangle::bytes(vec![load(&checkpoint(&gptq(), CONFIG), "model.safetensors:mlp.up").unwrap().to_bytes()]),
    ) {
        Weights::from_bytes(&bytes).iter().for_each(|weights| assert_eq!(values(weights).len(), weights.shape().iter().product::<usize>()));
    }
}

#[test]
fn the_samples_for_damaging_are_sound() {
    for (index, sample) in samples().into_iter().enumerate() {
        let folder = Folder::new();
        folder.write("m.safetensors", sample);
        (index == 0).then(|| folder.write("config.json", CONFIG));
        load(&folder, "m.safetensors:mlp.up").unwrap();
    }
}
