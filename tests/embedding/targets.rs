//! `wavemma targets` and CMake give the same answer to the same settings.

use std::os::unix::fs::PermissionsExt;
use std::process::Command;
use std::{env, fs};

use crate::common::{Finished, assert_mentions, finish, repository, target};
use crate::{without_targets, write};

const ALL: &str = "gfx908 gfx90a gfx942 gfx950 gfx1100 gfx1101 gfx1102 gfx1150 gfx1151 gfx1152 gfx1153 gfx1200 gfx1201 gfx1250";

/// The command line's answer, then CMake's.
fn answers(settings: &[(&str, &str)]) -> [Finished; 2] {
    let folder = tempfile::tempdir().unwrap();
    let script = format!(
        "cmake_minimum_required(VERSION 3.21)\ninclude({}/cmake-compat/cmake/Setup.cmake)\n\
         _wavemma_choose_targets(chosen)\nexecute_process(COMMAND ${{CMAKE_COMMAND}} -E echo ${{chosen}})\n",
        repository().display()
    );
    write(folder.path(), "choose.cmake", &script);
    let run = |command: &mut Command| {
        let mut finished = finish(command.envs(settings.iter().copied()));
        for text in [&mut finished.stdout, &mut finished.stderr] {
            *text = Vec::from_iter(text.split_whitespace()).join(" ");
        }
        finished
    };
    let cmake = which::which("cmake").unwrap();
    [
        run(without_targets(env!("CARGO_BIN_EXE_wavemma")).arg("targets")),
        run(without_targets(cmake).arg("-P").arg(folder.path().join("choose.cmake"))),
    ]
}

#[track_caller]
fn assert_choice(settings: &[(&str, &str)], targets: &str, warning: Option<&str>) {
    for answer in answers(settings) {
        match warning {
            Some(words) => assert_mentions(&answer.stderr, &[words]),
            None => assert_eq!(answer.stderr, ""),
        }
        assert_eq!(answer.succeeded(), targets);
    }
}

#[track_caller]
fn assert_refused(settings: &[(&str, &str)], words: &[&str]) {
    let [command_line, cmake] = answers(settings);
    command_line.failed(2, words);
    cmake.failed(1, words);
}

#[test]
fn the_default_is_the_fourteen_or_the_sanitizers_three() {
    assert_choice(&[], ALL, None);
    assert_choice(&[("GPU_TARGETS", "All"), ("ADDRESS_SANITIZER", "OFF")], ALL, None);
    assert_choice(
        &[("ADDRESS_SANITIZER", "ON")],
        "gfx90a:xnack+ gfx942:xnack+ gfx950:xnack+",
        None,
    );
    assert_choice(&[("ADDRESS_SANITIZER", "1"), ("GPU_TARGETS", "gfx908")], "gfx908", None);
}

#[test]
fn an_empty_list_and_the_old_variable_work_with_a_warning() {
    assert_choice(&[("GPU_TARGETS", "")], "gfx908", Some("empty"));
    assert_choice(&[("AMDGPU_TARGETS", "gfx90a")], "gfx90a", Some("deprecated"));
    assert_choice(
        &[("AMDGPU_TARGETS", "gfx90a"), ("GPU_TARGETS", "sm_90")],
        "sm_90",
        Some("ignored"),
    );
}

#[test]
fn lists_take_any_separator_case_repeats_and_features() {
    for (list, targets) in [
        (" GFX1201,gfx942;;gfx1201\tSM90 ", "gfx1201 gfx942 sm_90"),
        (
            "gfx942:XNACK-:sramecc+ gfx942:sramecc+:xnack+",
            "gfx942:sramecc+:xnack- gfx942:sramecc+:xnack+",
        ),
        ("gfx9-4-generic;gfx10-3-generic;gfx1103", "gfx9-4-generic gfx10-3-generic gfx1103"),
        ("gfx1100:wave64;gfx1100:wave32", "gfx1100:wave64 gfx1100"),
        ("all;sm_90a;gfx942", &format!("{ALL} sm_90a")),
    ] {
        assert_choice(&[("GPU_TARGETS", list)], targets, None);
    }
}

#[test]
fn a_bad_list_is_refused_with_the_way_out() {
    for (list, words) in [
        ("gfx942;gfx1199", "unknown target `gfx1199`; the nearest are gfx1100"),
        ("gfx943", "the nearest are gfx940, gfx941, gfx942"),
        ("gfx1100:xnack+", "gfx1100 takes no features"),
        ("gfx942:xnack", "write xnack+ or xnack-"),
        ("gfx942:xnack+:xnack-", "set xnack once"),
        ("gfx942:ecc+", "features are sramecc and xnack"),
        ("gfx942;gfx942:xnack+", "must all set the same features"),
    ] {
        assert_refused(&[("GPU_TARGETS", list)], &[words]);
    }
    for answer in answers(&[("GPU_TARGETS", "gfx942:wave32")]) {
        answer.failed(1, &["no waves of 32 lanes"]);
    }
}

#[test]
fn native_is_what_the_vendors_tools_list() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().to_str().unwrap();
    let tool = |name: &str, script: &str| {
        write(folder.path(), name, &format!("#!/bin/sh\n{script}\n"));
        fs::set_permissions(folder.path().join(name), fs::Permissions::from_mode(0o755)).unwrap();
    };
    let settings = [("GPU_TARGETS", "native"), ("PATH", path), ("ROCM_PATH", path)];
    tool("llvm/bin/amdgpu-arch", "exit 1");
    assert_refused(&settings, &["native", "name the targets"]);
    tool("llvm/bin/amdgpu-arch", "echo gfx1100; echo gfx90a; echo gfx1100");
    tool("nvidia-smi", "echo 9.0; echo 8.6");
    assert_choice(&settings, "gfx1100 gfx90a sm_90a sm_86", None);
}

#[test]
fn capabilities_tell_the_fp8_encodings_apart() {
    let fp8 = |name| Vec::from_iter(target(name).capabilities().filter(|it| it.starts_with("fp8")));
    assert_eq!(fp8("gfx942:xnack+"), ["fp8", "fp8_fnuz"]);
    assert_eq!(fp8("sm_90"), ["fp8", "fp8_ocp"]);
    assert!(fp8("gfx9-4-generic").is_empty() && fp8("gfx1100").is_empty());
    assert_eq!(Vec::from_iter(target("gfx1030").capabilities()), ["amd"]);
}
