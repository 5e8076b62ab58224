//! `wavemma gemm --offsets` and `--also`, and `wavemma bench` on grouped shapes.

use crate::common::{Folder, assert_mentions, f32_bytes, npy};

/// Three rows, and two matrices of 2 x 2 in both memory orders.
fn experts() -> Folder {
    let folder = Folder::new();
    folder.save("x.npy", 2, &[1.0f32, 2.0, 3.0, 4.0, 5.0, 6.0]);
    let stack =
        |is_fortran, values: [f32; 8]| npy(1, "'<f4'", is_fortran, "2, 2, 2", &f32_bytes(&values));
    folder.write("w.npy", stack(false, [1.0, 2.0, 3.0, 4.0, 5.0, 6.0, 7.0, 8.0]));
    folder.write("fortran.npy", stack(true, [1.0, 5.0, 3.0, 7.0, 2.0, 6.0, 4.0, 8.0]));
    folder
}

fn write_ends(folder: &Folder, ends: &[i64]) {
    let bytes = Vec::from_iter(ends.iter().flat_map(|end| end.to_le_bytes()));
    folder.write("ends.npy", npy(1, "'<i8'", false, &format!("{},", ends.len()), &bytes));
}

#[test]
fn each_group_of_a_files_rows_meets_its_own_matrix() {
    let folder = experts();
    write_ends(&folder, &[1, 3]);
    for (w, device) in [("w.npy", "cpu"), ("fortran.npy", "cpu"), ("w.npy", "emu:gfx942")] {
        let line = format!("gemm x.npy {w} --offsets ends.npy -o d.npy --verify --device {device}");
        assert_mentions(&folder.run(&line).succeeded(), &["3x2x2 in 2 groups", "verified"]);
        assert_eq!(folder.values("d.npy"), [7.0, 10.0, 43.0, 50.0, 67.0, 78.0]);
        folder.run(&format!("{line} --transpose-b")).succeeded();
        assert_eq!(folder.values("d.npy"), [5.0, 11.0, 39.0, 53.0, 61.0, 83.0]);
    }
    write_ends(&folder, &[1, 2]);
    folder.save("bias.npy", 2, &[-8.0f32, 0.0, 100.0, 200.0]);
    folder.run("gemm x.npy w.npy --offsets ends.npy --bias bias.npy --activation relu -o d.npy --device cpu").succeeded();
    assert_eq!(folder.values("d.npy"), [0.0, 10.0, 143.0, 250.0, 0.0, 0.0]);
}

#[test]
fn wrong_offsets_are_refused_and_nothing_is_written() {
    let folder = experts();
    let cases: [(&[i64], _); 5] = [
        (&[2, 1], "group 1"),
        (&[-1, 3], "group 0"),
        (&[1, 4], "ends at 4"),
        (&[1, 1 << 32], "group 1"),
        (&[0, 1, 3], "leading zero"),
    ];
    for (ends, words) in cases {
        write_ends(&folder, ends);
        folder.run("gemm x.npy w.npy --offsets ends.npy -o d.npy --device cpu").failed(2, &[words]);
    }
    folder
        .run("gemm x.npy x.npy --offsets ends.npy -o d.npy --device cpu")
        .failed(2, &["three dimensions"]);
    assert!(!folder.at("d.npy").exists());
}

#[test]
fn a_list_with_experts_and_rows_is_measured_in_groups() {
    let folder = Folder::new();
    folder.write("shapes.csv", "Layers\n\nName;K;N;Rows;Experts\nup;256;24;40;5\n");
    for options in ["--dtype bf16", "--scales block"] {
        let report = folder
            .run(&format!("bench --shapes shapes.csv --device cpu --json {options}"))
            .succeeded();
        let report: serde_json::Value = serde_json::from_str(&report).unwrap();
        assert_eq!([&report["groups"], &report["m"], &report["n"], &report["k"]], [5, 40, 24, 256]);
        assert!(report["microseconds"].as_f64().unwrap() > 0.0 && report["verified"] == true);
    }
    folder
        .run("tune --shapes shapes.csv --device emu:gfx942 --db db.jsonl")
        .failed(2, &["not tuned"]);
}

#[test]
fn a_list_writes_each_product_to_its_own_file() {
    let folder = experts();
    folder.save("row.npy", 2, &[1.0f32, -1.0]);
    folder.save("long.npy", 3, &[1.0f32, 2.0, 3.0]);
    let run = |rest: &str| {
        folder.run(&format!("gemm x.npy row.npy -o d.npy --transpose-b --alpha 2 --also {rest}"))
    };
    for device in ["cpu", "emu:gfx942"] {
        let report = run(&format!(
            "long.npy long.npy e.npy --also row.npy x.npy f.npy --verify --device {device}"
        ));
        assert_mentions(&report.succeeded(), &["3x1x2", "1x1x3", "verified, written to f.npy"]);
        assert_eq!(
            ["d.npy", "e.npy", "f.npy"].map(|it| folder.values(it)),
            [&[-2.0; 3][..], &[28.0], &[-2.0; 3]]
        );
    }
    run("long.npy row.npy e.npy").failed(2, &["long.npy and row.npy", "as many columns"]);
    run("row.npy row.npy d.npy").failed(2, &["d.npy is written twice"]);
}
