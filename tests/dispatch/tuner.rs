//! `wavemma tune`, and the plans that follow it.

use std::io::{BufRead, BufReader};
use std::process::Stdio;

use serde_json::Value;
use wavemma::bench::Tuner;
use wavemma::dispatch::Database;
use wavemma::{ElementType, Plan, Problem, Shape};

use crate::common::{assert_mentions, finish, gpu};
use crate::{SMALL, Scratch, json_lines};

/// Times the untuned choice alone, which costs one small kernel.
pub const QUICK: &str = "tune --device emu:gfx1030 --dtype f32 --candidates 0 --json";

fn field<'a>(lines: &'a [Value], name: &str) -> Vec<&'a Value> {
    lines.iter().map(|line| &line[name]).collect()
}

#[test]
fn the_winner_is_stored_and_used_for_just_its_problem_and_device() {
    let scratch = Scratch::new();
    let tune = "tune --size 64x64x64 --device emu:gfx942 --config small.json --json";
    let tuned = json_lines(&scratch.run(tune).succeeded()).remove(0);
    let [best, untuned] =
        ["microseconds", "untuned_microseconds"].map(|key| tuned[key].as_f64().unwrap());
    assert!(0.0 < best && best <= untuned, "{tuned}");
    assert_eq!((&tuned["candidates"], &tuned["rejected"]), (&4.into(), &Value::Array(vec![])));
    let mut lines = json_lines(&scratch.read("db.jsonl"));
    assert_eq!((lines.len(), &lines[1]["kernel"]), (2, &tuned["kernel"]));
    assert_eq!(lines[1]["device"], "emulated on the host");
    assert_eq!(lines[1]["microseconds"].as_f64(), Some(best));

    // The emulator's times may favour any, so the test names the winner.
    lines[1]["kernel"] = SMALL.into();
    let chosen = |entry: &Value, problem: &str| {
        scratch.write("db.jsonl", format!("{}\n{entry}\n", lines[0]));
        let finished =
            scratch.run(&format!("gemm --device emu:gfx942 --out-dtype f16 --size {problem}"));
        let warnings = finished.stderr.lines().filter(|line| line.starts_with("warning"));
        (String::from_iter(warnings), finished.succeeded().contains(SMALL))
    };
    assert_eq!(chosen(&lines[1], "64x64x64"), (String::new(), true));
    for other in ["64x128x64", "64x64x64 --layout rrr", "64x64x64 --dtype bf16"] {
        assert_eq!(chosen(&lines[1], other), (String::new(), false), "{other}");
    }
    let with = |key: &str, value: Value| {
        let mut entry = lines[1].clone();
        entry[key] = value;
        entry
    };
    for (key, value) in [
        ("device", "AMD Instinct MI300X".into()),
        ("target", "gfx950".into()),
        ("compute_units", 1000.into()),
    ] {
        assert_eq!(chosen(&with(key, value), "64x64x64"), (String::new(), false), "{key}");
    }
    // Another release tuned it, and its kernel is still there; or is not.
    assert_eq!(chosen(&with("build", "0".into()), "64x64x64"), (String::new(), true));
    let (warning, _) = chosen(&with("kernel", "retired_64x64".into()), "64x64x64");
    assert_mentions(&warning, &["warning", "tune again", "retired_64x64"]);
    // A hit is only a hint: this kernel needs K to be a multiple of 128.
    let (warning, _) = chosen(&with("kernel", SMALL.replace("x32_2", "x128_2").into()), "64x64x64");
    assert_mentions(&warning, &["warning", "tune", "pad_k"]);
}

#[test]
fn a_sweep_that_is_killed_goes_on_where_it_was() {
    let scratch = Scratch::new();
    scratch.write(
        "list.csv",
        "\u{feff}Our model;;;\r\nName;M;N;K\r\nfirst;8;8;8\r\nsecond;60;60;900\r\nthird;8;9;8\r\n",
    );
    let sweep = format!("{QUICK} --shapes list.csv");
    let mut child =
        scratch.command(&sweep).stdout(Stdio::piped()).stderr(Stdio::null()).spawn().unwrap();
    let first = BufReader::new(child.stdout.as_mut().unwrap()).lines().next().unwrap().unwrap();
    child.kill().and_then(|()| child.wait()).unwrap();

    let resumed = json_lines(&scratch.run(&sweep).succeeded());
    assert_eq!(field(&resumed, "name"), ["first", "second", "third"]);
    assert_eq!(
        (&resumed[0]["resumed"], &resumed[0]["microseconds"]),
        (&true.into(), &json_lines(&first)[0]["microseconds"])
    );
    assert_eq!(scratch.read("db.jsonl").lines().count(), 4);
    let dense = QUICK.replace("f32", "f16");
    for sparsity in ["", " --sparse"] {
        let tuned = scratch.run(&format!("{dense} --size 8x8x8{sparsity}")).succeeded();
        assert_eq!(field(&json_lines(&tuned), "resumed"), [false]);
    }
    let again = json_lines(&scratch.run(&format!("{QUICK} --size 8x8x8 --again")).succeeded());
    assert_eq!(field(&again, "resumed"), [false]);
    for other in ["--layout rrr", "--out-dtype f16"] {
        let tuned = json_lines(&scratch.run(&format!("{QUICK} --size 8x8x8 {other}")).succeeded());
        assert_eq!(field(&tuned, "resumed"), [false], "{other}");
    }
}

#[test]
fn shards_cover_the_list_once_and_merge_into_the_whole() {
    let scratch = Scratch::new();
    scratch.write("list.tsv", "m\tn\tk\n1\t8\t8\n2\t8\t8\n3\t8\t8\n");
    let sweep = |more: &str| scratch.run(&format!("{QUICK} --shapes list.tsv {more}"));
    for (shard, rows) in [("1/2 --db a", &[1, 3][..]), ("2/2 --db b", &[2]), ("4/4 --db c", &[])] {
        assert_eq!(field(&json_lines(&sweep(&format!("--shard {shard}")).succeeded()), "m"), rows);
    }
    let merged = || json_lines(&scratch.run("tune --json --merge a b c").succeeded());
    assert_eq!([field(&merged(), "added"), field(&merged(), "added")], [[2, 1, 0], [0, 0, 0]]);
    assert_eq!(field(&json_lines(&sweep("--shard 1/1").succeeded()), "resumed"), [true; 3]);
    sweep("--shard 0/2").failed(2, &["from 1 to N"]);
    scratch.run("tune --merge a absent").failed(2, &["absent"]);
    scratch.run("tune --size 8x8x8 --device cpu").failed(2, &["runs no kernels"]);
}

#[test]
fn eight_processes_share_one_new_database() {
    let scratch = Scratch::new();
    std::thread::scope(|scope| {
        for m in 1..=8 {
            let mut command = scratch.command(&format!("{QUICK} --size {m}x8x8"));
            scope.spawn(move || assert!(!finish(&mut command).succeeded().is_empty()));
        }
    });
    assert_eq!(json_lines(&scratch.read("db.jsonl")).len(), 1 + 8);
}

#[test]
#[ignore = "needs a GPU"]
fn no_candidate_is_wrong_on_the_gpu() {
    let (scratch, device) = (Scratch::new(), gpu());
    let mut tuner = Tuner::new(Database::create(scratch.path().join("db.jsonl")).unwrap());
    let problem = Problem::new(Shape::new(200, 1000, 2048), ElementType::Bf16).bias(true);
    let tuned = tuner.tune(&device, problem).unwrap();
    assert!(tuned.rejected.is_empty() && tuned.candidates > 1, "{tuned:?}");
    assert!(Plan::candidates(&device, problem).unwrap().contains(&tuned.kernel));
}
