//! The tuning database's format, and damage to it.

use std::fs;

use crate::common::{assert_mentions, repository};
use crate::tuner::QUICK;
use crate::{Scratch, json_lines};

fn fixture() -> String {
    fs::read_to_string(repository().join("tests/dispatch/fixtures/tuning-1.jsonl")).unwrap()
}

#[test]
fn version_1_is_read_and_written_back_and_a_merge_keeps_the_faster() {
    let scratch = Scratch::new();
    scratch.write("old", fixture());
    scratch.run("tune --merge old").succeeded();
    assert_eq!(scratch.read("db.jsonl"), fixture());
    let with_time = |microseconds: f64| {
        let mut lines = json_lines(&fixture());
        lines[1]["microseconds"] = microseconds.into();
        scratch.write("new", format!("{}\r\n{}\r\n", lines[0], lines[1]));
        scratch.run("tune --merge new").succeeded()
    };
    assert_eq!([1e9, 0.5].map(with_time), ["new: 0 added\n", "new: 1 added\n"]);
}

#[test]
fn a_truncated_entry_is_a_reported_miss_that_is_kept_and_rebuilt() {
    let (scratch, tune) = (Scratch::new(), format!("{QUICK} --size 8x8x8"));
    scratch.run(&tune).succeeded();
    let whole = scratch.read("db.jsonl");
    let cut = &whole[..whole.len() - 20];
    scratch.write("db.jsonl", cut);
    for resumed in [false, true] {
        let finished = scratch.run(&tune);
        assert_mentions(&finished.stderr, &["db.jsonl: line 2 is damaged"]);
        assert_eq!(json_lines(&finished.succeeded())[0]["resumed"], resumed);
    }
    assert!(scratch.read("db.jsonl").starts_with(&format!("{cut}\n{{")));
}

#[test]
fn another_kind_of_file_stops_the_tuner_but_no_plan_and_is_left_alone() {
    let scratch = Scratch::new();
    let newer = fixture().replace(r#""version":1"#, r#""version":2"#);
    for (contents, cause) in
        [("my notes", "no tuning database"), (&fixture()[..20], "damaged"), (&newer, "version 2")]
    {
        scratch.write("db.jsonl", contents);
        scratch
            .run(&format!("{QUICK} --size 8x8x8"))
            .failed(2, &["db.jsonl", cause, "left as it is"]);
        let planned = scratch.run("gemm --size 8x8x8 --dtype f32 --device emu:gfx1030");
        assert_mentions(&planned.stderr, &["warning", cause]);
        planned.succeeded();
        assert_eq!(scratch.read("db.jsonl"), contents);
    }
}

/// The first release wrote the fixture. Its winners were then replaced by one that no model would choose.
#[test]
fn an_earlier_releases_entries_stay_in_use() {
    let scratch = Scratch::new();
    scratch.write("db.jsonl", include_str!("fixtures/tuning-1-emulated.jsonl"));
    for problem in [
        "--out-dtype f16",
        "--out-dtype f16 --sparse",
        "--dtype bf16 --out-dtype bf16 --layout crr --batch 2 --activation relu",
    ] {
        let finished = scratch.run(&format!("gemm --device emu:gfx942 --size 40x72x64 {problem}"));
        assert_mentions(&finished.succeeded(), &["general_128x128"]);
    }
}
