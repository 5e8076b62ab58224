//! `.npy` and `.safetensors`, from bytes that are laid out here by the formats' own documents.

use std::fs;
use std::path::Path;

use proptest::prelude::*;
use wavemma::{ElementType, Matrix, MatrixFile};

use crate::common::{Folder, assert_mentions, f32_bytes, npy, safetensors, seeded};

fn file(path: &Path, tensor: &str) -> MatrixFile {
    format!("{}{tensor}", path.display()).parse().unwrap()
}

fn load(
    name: &str,
    tensor: &str,
    bytes: &[u8],
    element: Option<ElementType>,
) -> wavemma::Result<Matrix> {
    let folder = tempfile::tempdir().unwrap();
    fs::write(folder.path().join(name), bytes).unwrap();
    file(&folder.path().join(name), tensor).load(element)
}

#[test]
fn npy_loads_in_any_version_byte_order_memory_order_and_number_type() {
    type Encode = fn(i8) -> u64;
    let codes: [(&str, usize, Encode); 7] = [
        ("f8", 8, |value| f64::from(value).to_bits()),
        ("f4", 4, |value| f32::from(value).to_bits().into()),
        ("f2", 2, |value| wavemma::f16::from(value).to_bits().into()),
        ("i8", 8, |value| value as u64),
        ("i4", 4, |value| value as u64),
        ("i2", 2, |value| value as u64),
        ("i1", 1, |value| value as u64),
    ];
    for ((code, size, bits), variant) in
        codes.into_iter().flat_map(|code| (0..12).map(move |variant| (code, variant)))
    {
        let (version, big_endian, fortran) = (1 + variant / 4, variant & 1 == 1, variant & 2 == 2);
        let element = |value| {
            if big_endian {
                bits(value).to_be_bytes()[8 - size..].to_vec()
            } else {
                bits(value).to_le_bytes()[..size].to_vec()
            }
        };
        let data =
            if fortran { [1, 4, -2, 5, 3, -6] } else { [1, -2, 3, 4, 5, -6] }.map(element).concat();
        let descr = format!("'{}{code}'", if big_endian { '>' } else { '<' });
        let matrix = load(
            "a.npy",
            "",
            &npy(version, &descr, fortran, "2, 3", &data),
            Some(ElementType::F32),
        )
        .unwrap();
        assert_eq!(
            matrix.to_vec::<f32>().unwrap(),
            [1.0, -2.0, 3.0, 4.0, 5.0, -6.0],
            "{descr} {variant}"
        );
    }
}

#[test]
fn one_tensor_loads_though_the_rest_of_the_file_is_gone() {
    let bytes = safetensors(&[
        ("first", "U8", "4", &[0; 4]),
        ("a:b", "BF16", "1,2", &[0x80, 0x3F, 0x00, 0xC0]),
        ("last", "F32", "1,1", &[0; 4]),
    ]);
    for name in ["model.safetensors", "MODEL.SafeTensors"] {
        let matrix = load(name, ":a:b", &bytes[..bytes.len() - 4], None).unwrap();
        assert_eq!(
            (matrix.element_type(), matrix.get(0, 0), matrix.get(0, 1)),
            (ElementType::Bf16, Some(1.0), Some(-2.0))
        );
    }
    assert_mentions(
        &load("blob", ":last", &bytes[..bytes.len() - 1], None).unwrap_err(),
        &["truncated", "4 bytes", "has 3"],
    );
}

#[test]
fn a_file_that_is_no_matrix_says_why() {
    let names: Vec<String> = (0..40).map(|layer| format!("encoder.layer.{layer}.weight")).collect();
    let model = safetensors(
        &names.iter().map(|name| (name.as_str(), "F32", "1", &[0u8; 4][..])).collect::<Vec<_>>(),
    );
    let nested = format!("{}'<f4'{}", "[(".repeat(5000), ")]".repeat(5000));
    let refusals: [(&str, &str, Vec<u8>, &[&str]); 15] = [
        (
            "a.npy",
            "",
            npy(1, "'<f4'", false, "2, 3", &[0; 23]),
            &["a.npy", "truncated", "24 bytes"],
        ),
        ("a.npy", "", npy(1, "'<f4'", false, "2, 3", &[])[..30].to_vec(), &["header is truncated"]),
        ("a.npy", "", npy(1, "'<f4'", false, "999999999, 999999999", &[]), &["truncated"]),
        ("a.npy", "", npy(1, "'<f4'", false, "99999999999, 99999999999", &[]), &["10^19"]),
        (
            "a.npy",
            "",
            npy(1, "'<f4'", false, "1, 2, 3", &[0; 24]),
            &["[1, 2, 3]", "two dimensions"],
        ),
        ("a.npy", "", npy(1, "'<c8'", false, "1, 1", &[0; 8]), &["<c8", "real number"]),
        ("a.npy", "", npy(1, "'<V2'", false, "1, 1", &[0; 2]), &["bfloat16", ".safetensors"]),
        ("a.npy", "", npy(1, "'<f1'", false, "1, 1", &[0; 1]), &["fp8", ".safetensors"]),
        ("a.npy", "", npy(1, "'<i8'", false, "1, 1", &[0x7F; 8]), &["f64", "--dtype"]),
        ("a.npy", "", npy(2, &nested, false, "1, 1", &[]), &["records"]),
        ("a.npy", "", b"1,2\n3,4\n".to_vec(), &["not a .npy file"]),
        (
            "m.safetensors",
            ":encoder.layer.17.wieght",
            model.clone(),
            &["unknown tensor", "nearest are encoder.layer.17.weight"],
        ),
        ("m.safetensors", "", model.clone(), &["40 tensors", "colon"]),
        ("m.safetensors", ":x", model[..100].to_vec(), &["truncated"]),
        ("m.safetensors", ":x", b"version https://git-lfs".to_vec(), &["not a safetensors file"]),
    ];
    for (name, tensor, bytes, words) in refusals {
        assert_mentions(&load(name, tensor, &bytes, None).unwrap_err(), words);
    }
}

#[test]
fn a_kernels_array_in_another_order_is_put_right() {
    let (folder, device) = (tempfile::tempdir().unwrap(), wavemma::Device::open("cpu").unwrap());
    let read = |descr, fortran, shape, data: &[u8]| {
        let path = folder.path().join("a.npy");
        fs::write(&path, npy(1, descr, fortran, shape, data)).unwrap();
        let mut array = wavemma::FileBuffer::read(&device, path.to_str().unwrap())?;
        array.buffer().to_vec::<u8>()
    };
    assert_eq!(read("'|u1'", true, "2, 2", &[1, 2, 3, 4]).unwrap(), [1, 3, 2, 4]);
    assert_eq!(read("'|u1'", true, "2, 1, 2", &[1, 2, 3, 4]).unwrap(), [1, 3, 2, 4]);
    assert_eq!(read("'>i2'", false, "2,", &[1, 2, 3, 4]).unwrap(), [2, 1, 4, 3]);
}

#[test]
fn what_is_saved_loads_and_a_model_is_never_overwritten() {
    let folder = tempfile::tempdir().unwrap();
    let matrix = Matrix::from_slice(2, 3, &[1.0f32, 2.0, 3.0, 4.0, 5.0, 6.0]).unwrap().transposed();
    let model = folder.path().join("d.safetensors");
    for saved in [file(&folder.path().join("d.npy"), ""), file(&model, ":out")] {
        saved.save(matrix.clone()).unwrap();
        assert_eq!(
            saved.load(None).unwrap().to_vec::<f32>().unwrap(),
            [1.0, 4.0, 2.0, 5.0, 3.0, 6.0]
        );
    }
    let reserved = file(&folder.path().join("e.safetensors"), ":__metadata__");
    assert_mentions(&reserved.save(matrix.clone()).unwrap_err(), &["keeps that name"]);
    assert_mentions(&file(&model, ":other").save(matrix).unwrap_err(), &["would be lost"]);
    assert_eq!(fs::read_dir(folder.path()).unwrap().count(), 2);
}

proptest! {
    #![proptest_config(seeded(400))]

    #[test]
    fn a_damaged_file_is_refused_or_keeps_its_shape_within_its_bytes(is_npy: bool, place: prop::sample::Index, byte: u8) {
        let (name, mut bytes) = match is_npy {
            true => ("a.npy", npy(1, "'<f2'", false, "2, 3", &[0; 12])),
            false => ("a.safetensors", safetensors(&[("x", "F16", "2,3", &[0; 12])])),
        };
        *place.get_mut(&mut bytes) = byte;
        if let Ok(matrix) = load(name, "", &bytes, None) {
            prop_assert!(matrix.rows() * matrix.cols() * matrix.element_type().bits() / 8 <= bytes.len());
        }
    }
}

#[test]
fn a_downloaded_folder_serves_for_every_operand() {
    let folder = Folder::new();
    let weight = f32_bytes(&[1.0, 2.0, 3.0, 4.0]);
    folder.write("hub/one.safetensors", safetensors(&[("up.weight", "F32", "2,2", &weight)]));
    let rest = [("up.bias", "F32", "2", &weight[..8]), ("q.weight", "I8", "2,2", &[1; 4])];
    folder.write("hub/two.safetensors", safetensors(&rest));
    let shards = r#""up.weight": "one.safetensors", "up.bias": "two.safetensors",
        "q.weight": "two.safetensors", "q.weight_scale": "one.safetensors""#;
    folder.write("hub/model.safetensors.index.json", format!(r#"{{"weight_map": {{{shards}}}}}"#));
    let operands =
        "hub:up.weight hub:up --bias hub/model.safetensors.index.json:up.bias --c hub/:up";
    folder.run(&format!("gemm {operands} --device cpu -o d.npy")).succeeded();
    assert_eq!(folder.values("d.npy"), [9.0, 14.0, 19.0, 28.0]);
    folder.run("sparse check hub:up").succeeded();
    folder.run("sparse check hub").failed(2, &["name one after a colon", "up.bias"]);
    folder.run("gemm hub:q hub:up --dtype f32 --device cpu").failed(2, &["q.weight_scale"]);
    folder.run("sparse prune hub:up -o hub:up").failed(2, &["regular file"]);
}
