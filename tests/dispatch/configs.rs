//! Reading a config, however it was saved and whatever is wrong with it.

use wavemma::dispatch::{Instance, SearchSpace, Signature};

use crate::common::{assert_mentions, target};
use crate::{SMALL, Scratch, small_config};

fn names(space: &SearchSpace, datatype: &str, targets: &[&str]) -> Vec<String> {
    let targets = Vec::from_iter(targets.iter().map(|name| target(name)));
    let signature = Signature::parse(datatype, "rcr", targets[0]).unwrap();
    space.kernels(signature, &targets).iter().map(Instance::name).collect()
}

fn changed(old: &str, new: &str) -> wavemma::Result<SearchSpace> {
    assert!(small_config().contains(old));
    SearchSpace::from_json("my.json", &small_config().replacen(old, new, 1))
}

#[test]
fn the_default_space_has_every_kernel_that_fits() {
    // Counted by a separate program, from the written rules.
    for (datatype, target, count) in [
        ("fp16", "gfx942", 3532),
        ("fp16", "gfx950", 8992),
        ("fp8", "gfx90a", 2560),
        ("bf8", "gfx950", 13284),
    ] {
        assert_eq!(names(&SearchSpace::default(), datatype, &[target]).len(), count);
    }
    let count = |targets| names(&SearchSpace::default(), "fp16", targets).len();
    assert_eq!(count(&["gfx942", "gfx1201", "gfx90a"]), 3532 + count(&["gfx1201"]));
}

#[test]
fn kernels_come_in_the_order_of_the_lists_without_repeats_or_excluded_sizes() {
    let space =
        changed(r#""tile_n": {"values": [64]"#, r#""tile_n": {"min": 1, "values": [96, 64, 96]"#)
            .unwrap();
    let (mem, wider) =
        (SMALL.replace("compv3", "mem"), |name: &String| name.replace("64x64x", "64x96x"));
    let narrow = [SMALL.to_owned(), mem.clone(), mem.replace("intra", "inter")];
    assert_eq!(names(&space, "fp16", &["gfx942"]), [narrow.each_ref().map(wider), narrow].concat());
}

#[test]
fn a_fault_is_named_by_its_key_and_line() {
    for (old, new, words) in [
        (
            r#""step": 64"#,
            r#""step": 0"#,
            &["my.json, line 4: tile_config.tile_m.step", "at least 1"][..],
        ),
        (r#""max": 130"#, r#""max": 13"#, &["line 4: tile_config.tile_m.max", "at least min"]),
        (r#", "step": 64"#, "", &["line 4: tile_config.tile_m", "`step`"]),
        ("[32]", "[32,\n-8]", &["line 7: tile_config.tile_k.values", "whole number", "`-8`"]),
        ("[32]", "32", &["line 6: tile_config.tile_k.values", "a list"]),
        (r#"{"values": [1]}"#, "[1]", &["line 9: tile_config.warp_k", "an object", "values"]),
        (
            r#""mem""#,
            r#""compv9""#,
            &["line 15: trait_config.pipeline.values", "`compv9`", "compv4"],
        ),
        ("[false]", r#"["no"]"#, &["line 18: trait_config.pad_m.values", "true or false"]),
        ("[false]", "[False]", &["line 18", "pad_m", "capitals"]),
        ("[64]}", "[64,]}", &["line 5", "tile_n", "trailing commas"]),
        (r#""tile_k""#, r#""tile_n""#, &["line 6: tile_config.tile_n", "twice"]),
        (r#""warp_n""#, r#""wrap_n""#, &["line 3: tile_config", "lacks the key `warp_n`"]),
        (
            r#"130, "step": 64"#,
            r#"4000000000, "step": 1"#,
            &["line 4: tile_config.tile_m", "limit"],
        ),
    ] {
        assert_mentions(&changed(old, new).unwrap_err(), words);
    }
    let vast = small_config().replace(r#""values": [32]"#, r#""min": 1, "max": 9000, "step": 1"#);
    assert_mentions(
        &SearchSpace::from_json("my.json", &vast).unwrap_err(),
        &["648000000", "16777216", "tile_k 9000"],
    );
    for junk in [String::new(), "[]".to_owned(), "[".repeat(500_000)] {
        assert_mentions(
            &SearchSpace::from_json("my.json", &junk).unwrap_err(),
            &["my.json", "line 1"],
        );
    }
}

#[test]
fn an_unknown_key_warns_and_changes_nothing() {
    let scratch = Scratch::new();
    scratch.write(
        "odd.json",
        small_config().replace(r#""exclude""#, r#""excludes": [64], "exclude""#),
    );
    let [odd, plain] =
        ["odd", "small"].map(|name| scratch.run(&format!("kernels --config {name}.json")));
    assert_mentions(
        &odd.stderr,
        &["warning", "line 4: tile_config.tile_m.excludes", "unknown key"],
    );
    assert_eq!(plain.stderr, "");
    assert_eq!(odd.succeeded(), plain.succeeded());
}

#[test]
fn a_config_saved_on_windows_is_the_same() {
    let (scratch, text) =
        (Scratch::new(), format!("\u{feff}{}", small_config().replace('\n', "\r\n")));
    scratch.write("bom.json", &text);
    scratch.write("wide.json", Vec::from_iter(text.encode_utf16().flat_map(u16::to_le_bytes)));
    let read = |name| SearchSpace::from_file(scratch.path().join(name)).unwrap();
    assert_eq!([read("bom.json"), read("wide.json")], [read("small.json"), read("small.json")]);
}

#[test]
fn a_config_that_asks_for_sparse_kernels_does_not_get_dense_ones() {
    let with = |value| {
        changed("\"tile_config\"", &format!("\"structured_sparsity\": {value}, \"tile_config\""))
    };
    with("[false]").unwrap();
    assert_mentions(&with("[false, true]").unwrap_err(), &["structured_sparsity", "--sparse"]);
}
