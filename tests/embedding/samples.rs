//! Each sample checks its own result, so running it is the test.

use std::fs;
use std::process::Command;

use crate::common::{EXAMPLES, assert_mentions, finish, repository};

fn run_all(device: &str) {
    let folders =
        fs::read_dir(repository().join("samples")).unwrap().map(|entry| entry.unwrap().path());
    let samples = Vec::from_iter(folders.filter(|folder| folder.join("main.rs").exists()));
    assert!(samples.len() >= 11);
    for sample in samples {
        let report = finish(Command::new(EXAMPLES.join(sample.file_name().unwrap())).arg(device));
        assert_mentions(&report.succeeded(), &["elements are right"]);
    }
}

#[test]
fn every_sample_is_right_on_cdna() {
    run_all("emu:gfx942");
}

#[test]
fn every_sample_is_right_on_rdna() {
    run_all("emu:gfx1100");
}

#[test]
fn every_sample_is_right_on_nvidia() {
    run_all("emu:sm_90");
}

#[test]
#[ignore = "needs a GPU"]
fn every_sample_is_right_on_a_gpu() {
    run_all(&crate::common::gpu().name().to_string());
}

#[test]
fn the_manuals_rust_is_quoted_from_the_sample_crate() {
    let read = |name: &str| fs::read_to_string(repository().join(name)).unwrap();
    let sample = read("samples/embedded/build.rs") + &read("samples/embedded/src/main.rs");
    let page = read("docs/embedding.md");
    let blocks = Vec::from_iter(page.split("```").filter_map(|block| block.strip_prefix("rust\n")));
    assert_eq!(blocks.len(), 2);
    assert_mentions(&sample, &blocks);
}

#[test]
fn the_pipelined_samples_are_right_on_hopper() {
    for sample in ["pipelined_gemm", "attention"] {
        let report = finish(Command::new(EXAMPLES.join(sample)).arg("emu:sm_90a"));
        assert_mentions(&report.succeeded(), &["elements are right"]);
    }
}

#[test]
fn the_pipelined_samples_use_no_scratch() {
    for sample in ["pipelined_gemm", "attention"] {
        let source =
            wavemma::Source::from_file(repository().join(format!("samples/{sample}/{sample}.hip")))
                .unwrap();
        for name in ["gfx942", "gfx950", "gfx1100", "gfx1201"] {
            for kernel in wavemma::toolchain::stats(&source, name.parse().unwrap()).unwrap() {
                assert!(kernel.registers > 0, "{name}: no figures were read");
                assert_eq!(kernel.scratch_bytes, 0, "{sample} on {name}");
            }
        }
    }
}
