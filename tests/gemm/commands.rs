//! `wavemma gemm` and `wavemma bench`, as a user runs them.

use crate::common::{Folder, assert_mentions, f32_bytes, finish, npy, safetensors, wavemma};

/// A folder with a 2x3 `a.npy`, a layer with 2x3 weights and a bias, a 2x2 `c.npy`, and a `d.npy`.
fn layer() -> Folder {
    let folder = Folder::new();
    let (weights, bias) = (f32_bytes(&[1.0, 0.0, -1.0, 2.0, 2.0, 2.0]), f32_bytes(&[10.0, -20.0]));
    folder.write(
        "a.npy",
        npy(1, "'<f4'", false, "2, 3", &f32_bytes(&[1.0, 2.0, 3.0, 4.0, 5.0, 6.0])),
    );
    folder.write("c.npy", npy(1, "'<f4'", true, "2, 2", &f32_bytes(&[1.0, 2.0, 3.0, 4.0])));
    let tensors = [("weight", "F32", "2,3", &*weights), ("bias", "F32", "2", &bias)];
    folder.write("m.safetensors", safetensors(&tensors));
    folder.write("d.npy", "what was there");
    folder
}

#[test]
fn a_linear_layer_runs_from_files_on_each_kind_of_device() {
    let folder = layer();
    for device in ["cpu", "emu:gfx942", "emu:gfx1100", "EMU:GFX1201"] {
        let report = folder.run(&format!("gemm a.npy m.safetensors:weight --transpose-b --dtype Half -o d.npy --verify --device {device}"));
        assert_mentions(
            &report.succeeded(),
            &["2x2x3 f16 -> f32", &device.to_lowercase(), "verified"],
        );
        assert_eq!(folder.values("d.npy"), [-2.0, 12.0, -2.0, 30.0]);
    }
}

#[test]
fn the_epilogue_has_its_options() {
    let folder = layer();
    let options = "--c c.npy --alpha 2 --beta -1 --bias m.safetensors:bias --activation ReLU --out-dtype bf16 -o d.safetensors --json";
    let report = folder
        .run(&format!(
            "gemm a.npy m.safetensors:weight --transpose-b --device cpu --verify {options}"
        ))
        .succeeded();
    assert_eq!(folder.values("d.safetensors"), [5.0, 1.0, 4.0, 36.0]);
    assert_eq!(serde_json::from_str::<serde_json::Value>(&report).unwrap()["out_dtype"], "bf16");
    folder.run("gemm a.npy a.npy --transpose-a --device cpu -o d.npy").succeeded();
    assert_eq!(folder.values("d.npy"), [17.0, 22.0, 27.0, 22.0, 29.0, 36.0, 27.0, 36.0, 45.0]);
}

#[test]
fn bad_input_gets_one_message_and_leaves_the_output_alone() {
    let folder = layer();
    folder.write("wide.npy", npy(1, "'<f4'", false, "0, 999999999", &[]));
    let refusals: [(&str, &[&str]); 12] = [
        ("a.npy m.safetensors:weight", &["2 x 3", "transposing B"]),
        ("a.npy m.safetensors:wieght", &["unknown tensor", "weight"]),
        ("a.npy m.safetensors:bias", &["[2]", "two dimensions"]),
        ("a.npy absent.npy", &["absent.npy", "No such file"]),
        ("a.npy d.npy", &["d.npy", "not a .npy"]),
        ("c.npy a.npy --dtype f17", &["unknown type", "f16"]),
        ("c.npy a.npy --out-dtype bf16", &["NumPy has no bf16", "safetensors"]),
        ("c.npy a.npy --c c.npy", &["C is 2 x 2", "2 x 3"]),
        ("c.npy a.npy --bias m.safetensors:bias", &["bias is 1 x 2", "1 x 3"]),
        ("a.npy c.npy --transpose-a --bias m.safetensors:bias --bias-per-row", &["be 1 x 3"]),
        ("c.npy a.npy --beta 2", &["--c"]),
        ("wide.npy wide.npy --transpose-a", &["cannot allocate"]),
    ];
    for (arguments, words) in refusals {
        let finished = folder.run(&format!("gemm {arguments} --device cpu -o d.npy"));
        assert_eq!(
            (finished.stderr.lines().count(), finished.stdout.as_str()),
            (1, ""),
            "{finished:?}"
        );
        finished.failed(2, words);
        assert_eq!(folder.read("d.npy"), b"what was there");
    }
    folder.run("gemm c.npy a.npy --device emu:gfx9999").failed(2, &["unknown target"]);
    folder.run("gemm c.npy a.npy --device cpu -o nowhere/d.npy").failed(2, &["nowhere/d.npy"]);
    folder.run("gemm --size 9999999x9999999x9999999 --device cpu").failed(2, &["cannot allocate"]);
    folder.run("bench --size 8x8x8 --device cpu --against vendor").failed(2, &["--against"]);
    assert_eq!(folder.names().len(), 5);
}

#[test]
fn a_column_is_never_taken_for_a_row_of_biases() {
    let folder = layer();
    folder.save("column.npy", 1, &[10f32, 20.0]);
    let product = "gemm a.npy a.npy --transpose-b --device cpu -o d.npy --bias column.npy";
    folder.run(product).failed(2, &["column of 2", "--bias-per-row"]);
    folder.run(&format!("{product} --bias-per-row")).succeeded();
    assert_eq!(folder.values("d.npy"), [24.0, 42.0, 52.0, 97.0]);
}

#[test]
fn unsigned_activations_multiply_signed_weights() {
    let folder = Folder::new();
    folder.save("a.npy", 2, &[200u8, 255]);
    folder.save("b.npy", 1, &[-128i8, 127]);
    for device in ["--device cpu", ""] {
        folder.run(&format!("gemm a.npy b.npy -o d.npy --verify {device}")).succeeded();
        assert_eq!(folder.values("d.npy"), [255.0 * 127.0 - 200.0 * 128.0]);
    }
}

#[test]
fn a_flag_that_cannot_apply_is_refused() {
    let folder = layer();
    for (line, flag) in [
        ("gemm c.npy c.npy --batch 2", "--batch"),
        ("gemm c.npy c.npy --layout rrr", "--layout"),
        ("gemm c.npy c.npy --sparse", "--sparse"),
        ("gemm c.npy c.npy --bias-per-row", "--bias"),
        ("gemm --size 2x2x2 --transpose-a", "--transpose-a"),
        ("tune --merge db.jsonl --dtype bf16", "--dtype"),
    ] {
        folder.run(line).failed(2, &[flag]);
    }
}

#[test]
fn naming_a_kernel_keeps_auto_off_the_cpu() {
    let report = layer().run("gemm --size 8x8x8 --kernel general_64x64").succeeded();
    assert!(report.contains("general_64x64, verified"), "{report}");
}

#[test]
fn bench_prints_one_object_a_line_with_the_documented_keys() {
    let folder = layer();
    folder.write("shapes.csv", "name,m,n,k\nsmall,16,24,32\nempty,0,8,8\n");
    let report =
        folder.run("bench --shapes shapes.csv --dtype bf16 --device emu:gfx942 --json").succeeded();
    let lines: Vec<serde_json::Map<_, _>> =
        report.lines().map(|line| serde_json::from_str(line).unwrap()).collect();
    let keys = "clock_mhz device dtype k kernel m microseconds n name peer_microseconds \
        peer_tflops ratio tflops verified";
    assert!(
        lines.len() == 2
            && lines.iter().all(|line| line.keys().eq(keys.split(' ')) && line["verified"] == true)
    );
    assert!(lines[0]["tflops"].as_f64().unwrap() > 0.0 && lines[1]["tflops"] == 0.0);
}

#[test]
fn bench_writes_a_table_and_a_chart_in_which_names_stay_text() {
    let folder = layer();
    folder.write("shapes.tsv", "name\tm\tn\tk\n=1+<b>&,\t16\t24\t32\nnext\t3\t8\t8\n");
    let options = "--device emu:gfx942 --bias --activation gelu --against plain";
    let report =
        folder.run(&format!("bench --shapes shapes.tsv {options} --csv t.csv --svg c.svg"));
    assert_mentions(&report.succeeded(), &["geometric mean of 2 ratios"]);
    let rows = csv::Reader::from_path(folder.at("t.csv")).unwrap().into_records();
    let rows = Vec::from_iter(rows.map(Result::unwrap));
    assert_eq!([&rows[0][0], &rows[1][0], &rows[1][1]], ["'=1+<b>&,", "next", "3"]);
    assert!(rows[0][8].parse::<f64>().unwrap() > 0.0);
    let chart = String::from_utf8(folder.read("c.svg")).unwrap();
    assert_mentions(&chart, &[">=1+&lt;b&gt;&amp;,<", ">next<"]);
    folder.run("bench --size 8x8x8 --device cpu --against plain").failed(2, &["--against"]);
}

#[test]
fn every_subcommand_has_help_with_an_example() {
    let help = finish(&mut wavemma(["--help"])).succeeded();
    let names = help
        .lines()
        .skip_while(|line| *line != "Commands:")
        .skip(1)
        .map_while(|line| line.split_whitespace().next());
    let names = Vec::from_iter(names.filter(|name| *name != "help"));
    assert!(names.len() >= 8 && names.contains(&"gemm"), "{help}");
    for name in names {
        let help = finish(&mut wavemma([name, "--help"])).succeeded();
        // The line of usage names the subcommand too.
        let examples = help.split_once("Example").unwrap_or_default().1;
        assert_mentions(&examples, &[&format!("wavemma {name}")]);
    }
}
