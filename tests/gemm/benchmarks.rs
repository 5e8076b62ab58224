//! `wavemma bench` on random shapes, candidates and chains, and `wavemma check` on a card.

use serde_json::Value;

use crate::common::{Folder, assert_mentions, gpu};

fn json(text: &str) -> Vec<Value> {
    text.lines().filter_map(|line| serde_json::from_str(line).ok()).collect()
}

#[test]
fn random_shapes_are_those_of_their_seed() {
    let is_small = |seed: &u64| {
        let small = |it: wavemma::bench::NamedShape| it.shape.m * it.shape.n * it.shape.k < 1 << 22;
        wavemma::bench::random_shapes(*seed).take(2).all(small)
    };
    let seed = (2..).find(is_small).unwrap();
    let line = format!("bench --random 2 --seed {seed} --device cpu --dtype f32 --json");
    let results = json(&Folder::new().run(&line).succeeded());
    let names = Vec::from_iter(results.iter().map(|it| it["name"].as_str().unwrap()));
    let drawn = Vec::from_iter(wavemma::bench::random_shapes(seed).take(2).map(|it| it.name));
    assert_eq!(names, drawn);
}

#[test]
fn candidates_of_each_family_are_timed_with_the_choice_first() {
    let line = "bench --size 4x32x128 --device emu:gfx942 --candidates 1 --json";
    let [result] = &json(&Folder::new().run(line).succeeded())[..] else { panic!() };
    let candidates = result["candidates"].as_array().unwrap();
    let mut families =
        Vec::from_iter(candidates.iter().map(|it| &it["kernel"].as_str().unwrap()[..4]));
    families.sort();
    assert_eq!((families, &candidates[0]["kernel"]), (vec!["gemm", "skin"], &result["kernel"]));
    assert!(result["best"]["microseconds"].as_f64() <= result["microseconds"].as_f64());
}

#[test]
fn a_chain_is_verified_and_what_cannot_be_chained_is_refused() {
    let (folder, line) = (Folder::new(), "bench --size 2x32x64 --device emu:gfx942 --chain");
    assert_mentions(&folder.run(&format!("{line} 3")).succeeded(), &["verified", "+"]);
    for wrong in ["0", "3 --dtype i8", "3 --bias", "3 --out-dtype f32", "3 --batch 2"] {
        folder.run(&format!("{line} {wrong}")).failed(2, &["a chain", "plain products"]);
    }
    folder.run(&format!("{line} 3 --graph")).failed(2, &["graph", "NVIDIA"]);
}

/// Each kernel starts before the last has ended, so one that did not wait would read poison.
#[test]
#[ignore = "needs an NVIDIA GPU"]
fn each_product_of_a_chain_waits_for_the_last_on_the_gpu() {
    use wavemma::bench::{Against, measure_chain};
    use wavemma::{ElementType::*, Problem, Shape};
    let shapes = [(2, 256, 128), (16, 4096, 1024), (7, 64, 30000), (300, 1001, 520)];
    for ((m, n, k), input) in shapes.into_iter().flat_map(|it| [(it, Bf16), (it, F32)]) {
        let problem = Problem::new(Shape::new(m, n, k), input).output(input);
        for in_graph in [false, true] {
            measure_chain("", (&gpu(), problem), Against::Nothing, 12, in_graph).unwrap();
        }
    }
}

#[test]
fn the_check_of_a_card_writes_what_it_verified() {
    let folder = Folder::new();
    folder.run("check --device emu:gfx1100").succeeded();
    let report: Value = serde_json::from_slice(&folder.read("wavemma-check.json")).unwrap();
    assert_mentions(&report["instructions"], &["v_wmma_f32_16x16x16_f16"]);
    assert_mentions(&report["kernels"], &["general", "gemm_fp16", "skinny", "grouped", "int4"]);
    let findings = ["instructions", "kernels"].map(|part| report[part].as_array().unwrap());
    assert!(findings.into_iter().flatten().all(|it| it["fault"].is_null()), "{report}");

    folder.run("check --device cpu").failed(2, &["cpu"]);
    folder.run("check --target gfx942").failed(2, &["--shape", "--dtype"]);
    folder.run("check --target gfx942 --shape 16x16x16 --dtype f16 -o x").failed(2, &["--output"]);
}
