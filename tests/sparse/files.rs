//! The stored format, and `wavemma sparse`.

use std::fs;
use std::path::Path;

use wavemma::sparse::{self, Pruning};
use wavemma::{ElementType, Matrix, MatrixFile};

use crate::common::{Finished, assert_mentions, finish, repository, wavemma};
use crate::{bits, matrix};

/// Written by Python's `safetensors` from the manual's definition.
const FIXTURE: &str = "tests/sparse/fixtures/version-1.safetensors";
const FIXTURE_ROWS: [f32; 12] = [1., 2., 0., 0., 0., 3., 0., 0., 0., -4., 5., 0.];

fn file(path: &Path) -> MatrixFile {
    path.to_str().unwrap().parse().unwrap()
}

fn run(folder: &Path, arguments: &str) -> Finished {
    finish(wavemma(["sparse"]).args(arguments.split(' ')).current_dir(folder))
}

#[test]
fn version_1_is_read_and_is_what_is_written() {
    let stored = file(&repository().join(FIXTURE)).load_compressed().unwrap();
    let whole = matrix(6, &FIXTURE_ROWS).converted(ElementType::F16).unwrap();
    assert_eq!(bits(&sparse::expand(&stored).unwrap()), bits(&whole));

    let folder = tempfile::tempdir().unwrap();
    let ours = folder.path().join("ours.safetensors");
    file(&ours).save_compressed(&sparse::compress(&whole).unwrap()).unwrap();
    let [ours, theirs] = [ours, repository().join(FIXTURE)].map(|path| {
        let (header, data) = split(&fs::read(path).unwrap());
        (serde_json::from_slice::<serde_json::Value>(&header).unwrap(), data)
    });
    assert_eq!(ours, theirs);
}

/// A safetensors file's header and data.
fn split(bytes: &[u8]) -> (Vec<u8>, Vec<u8>) {
    let (length, rest) = bytes.split_first_chunk().unwrap();
    let (header, data) = rest.split_at(u64::from_le_bytes(*length) as usize);
    (header.to_vec(), data.to_vec())
}

#[test]
fn f16_takes_nine_sixteenths_of_the_room() {
    let mut weights = matrix(16, &[1.; 8 * 16]).converted(ElementType::F16).unwrap();
    sparse::prune(&mut weights, Pruning::Strip).unwrap();
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("w.safetensors");
    file(&path).save_compressed(&sparse::compress(&weights).unwrap()).unwrap();
    assert_eq!(split(&fs::read(&path).unwrap()).1.len(), 128 + 16);
}

#[test]
fn a_damaged_or_newer_file_is_refused() {
    let (whole, folder) =
        (fs::read(repository().join(FIXTURE)).unwrap(), tempfile::tempdir().unwrap());
    let refusal = |bytes: &[u8]| {
        let path = folder.path().join("bad.safetensors");
        fs::write(&path, bytes).unwrap();
        file(&path).load_compressed().unwrap_err()
    };
    (0..whole.len()).for_each(|length| assert_mentions(&refusal(&whole[..length]), &["truncated"]));
    let replaced = |old: &[u8], new: &[u8]| {
        let at = whole.windows(old.len()).rposition(|bytes| bytes == old).unwrap();
        refusal(&[&whole[..at], new, &whole[at + old.len()..]].concat())
    };
    assert_mentions(
        &replaced(br#""version":"1""#, br#""version":"2""#),
        &["version \"2\"", "update"],
    );
    assert_mentions(&replaced(br#""cols":"6""#, br#""cols":"9""#), &["2 x 6 values"]);
    assert_mentions(&replaced(br#""cols":"6""#, br#""cols":"5""#), &["row 0, group 1", "past"]);
    assert_mentions(&replaced(b"\xCE", b"\xC5"), &["row 1, group 0", "illegal index 1, 1"]);
    assert_mentions(&replaced(b"2:4", b"1:2"), &["not compressed"]);
}

#[test]
fn the_commands_go_from_dense_to_compressed_and_back_on_any_device() {
    let folder = tempfile::tempdir().unwrap();
    let (run, at) = (|text: &str| run(folder.path(), text), |name| file(&folder.path().join(name)));
    let dense: Matrix = matrix(5, &[1., -3., 2., 2., 9., 0., 0., 0., 1., 2.]);
    at("w.npy").save(dense).unwrap();
    for device in ["--device cpu", "--device emu:gfx1201"] {
        run(&format!("check w.npy {device}")).failed(1, &["w.npy", "row 0, columns 0 to 3"]);
        run(&format!("compress w.npy -o no.safetensors {device}")).failed(2, &["not 2:4", "prune"]);
        assert!(!folder.path().join("no.safetensors").exists());
        assert_mentions(&run(&format!("prune w.npy -o p.npy {device}")).succeeded(), &["85.00%"]);
        for step in
            ["check p.npy", "compress p.npy -o c.safetensors", "expand c.safetensors -o e.npy"]
        {
            run(&format!("{step} {device}")).succeeded();
        }
        let expected = matrix(5, &[0., -3., 2., 0., 9., 0., 0., 0., 1., 2.]);
        assert_eq!(bits(&at("e.npy").load(None).unwrap()), bits(&expected));
        fs::remove_file(folder.path().join("e.npy")).unwrap();
    }
    assert_mentions(&run("check c.safetensors --json").succeeded(), &[r#""valid":true"#]);
    let permissions = |name| fs::metadata(folder.path().join(name)).unwrap().permissions();
    assert_eq!(permissions("c.safetensors"), permissions("p.npy"));
    run("check w.npy --transpose").succeeded();
    at("tall.npy").save(matrix(4, &[1., 1., 0., 0.].repeat(4))).unwrap();
    run("compress tall.npy -o tall.safetensors").succeeded();
    run("check tall.safetensors --transpose").failed(1, &["tall.safetensors"]);
    run("compress p.npy -o c.npy").failed(2, &["FILE.safetensors"]);
    run("prune c.safetensors -o p.npy").failed(2, &["compressed", "expand"]);
}

#[test]
fn gemm_takes_a_compressed_file_as_either_operand() {
    let folder = tempfile::tempdir().unwrap();
    let at = |name| file(&folder.path().join(name));
    fs::copy(repository().join(FIXTURE), folder.path().join("w.safetensors")).unwrap();
    at("x.npy").save(matrix(6, &[1., 2., 3., 4., 5., 6.])).unwrap();
    at("y.npy").save(matrix(2, &[1., 2.])).unwrap();
    let cases: [(_, _, &[f32]); 3] = [
        ("x.npy w.safetensors --transpose-b", "B 2:4", &[23., 9.]),
        ("w.safetensors x.npy --transpose-b", "A 2:4", &[23., 9.]),
        ("y.npy w.safetensors", "B was expanded", &[1., 2., 0., -8., 10., 3.]),
    ];
    for (device, flag) in [("cpu", " --verify"), ("emu:gfx1201", " --verify"), ("emu:gfx1201", "")]
    {
        for (operands, said, expected) in cases {
            let said = if device == "cpu" { "was expanded" } else { said };
            let line = format!("gemm {operands} --dtype f16 --device {device} -o d.npy{flag}");
            let done = finish(wavemma(line.split(' ')).current_dir(folder.path()));
            assert_mentions(&(done.stderr.clone() + &done.succeeded()), &[said]);
            assert_eq!(at("d.npy").load(None).unwrap().to_vec::<f32>().unwrap(), expected);
        }
        let line = format!("bench --size 9x20x50 --sparse --device {device}");
        assert_mentions(&finish(&mut wavemma(line.split(' '))).succeeded(), &["verified"]);
    }
}
