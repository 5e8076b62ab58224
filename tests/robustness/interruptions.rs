//! A full disk and a killed process lose nothing that was there, and the next run works.

use std::fs;
use std::os::unix::fs::PermissionsExt;
use std::path::Path;
use std::process::Command;

use wavemma::{Matrix, MatrixFile};

use crate::common::{Finished, finish, wavemma};

fn run(folder: &Path, arguments: &str) -> Finished {
    finish(wavemma(arguments.split(' ')).current_dir(folder))
}

/// With no file allowed past 512 bytes. A write then fails, or else it kills the process.
fn run_short_of_space(folder: &Path, arguments: &str, is_killed: bool) -> Finished {
    let trap = if is_killed { "" } else { "trap '' XFSZ;" };
    let script = format!("ulimit -c 0; ulimit -f 1; {trap} exec \"$0\" {arguments}");
    finish(
        Command::new("sh").args(["-c", &script, env!("CARGO_BIN_EXE_wavemma")]).current_dir(folder),
    )
}

fn count(folder: &Path) -> usize {
    fs::read_dir(folder).map_or(0, Iterator::count)
}

#[test]
fn a_write_that_is_cut_short_leaves_the_old_file() {
    let scratch = tempfile::tempdir().unwrap();
    let folder = scratch.path();
    let input: MatrixFile = folder.join("a.npy").to_str().unwrap().parse().unwrap();
    input.save(Matrix::from_slice(64, 64, &[1i8, 0].repeat(2048)).unwrap()).unwrap();
    fs::write(folder.join("list.csv"), format!("m,n,k,name\n8,8,8,{}", "long ".repeat(100)))
        .unwrap();
    for (arguments, output) in [
        ("gemm a.npy a.npy --device cpu -o", "d.npy"),
        ("gemm a.npy a.npy --device cpu -o", "d.safetensors"),
        ("sparse prune a.npy -o", "a.npy"),
        ("sparse compress a.npy -o", "w.safetensors"),
        ("bench --shapes list.csv --device cpu --csv", "times.csv"),
    ] {
        let arguments = format!("{arguments} {output}");
        run(folder, &arguments).succeeded();
        let (before, files) = (fs::read(folder.join(output)).unwrap(), count(folder));
        run_short_of_space(folder, &arguments, false)
            .failed(2, &["cannot write", output, "free some space"]);
        assert_eq!(count(folder), files, "{arguments}");
        assert_eq!(run_short_of_space(folder, &arguments, true).status, None, "{arguments}");
        assert_eq!(fs::read(folder.join(output)).unwrap(), before, "{arguments}");
    }
}

#[test]
fn a_merge_that_fills_the_disk_can_be_repeated() {
    let scratch = tempfile::tempdir().unwrap();
    let whole = include_str!("../dispatch/fixtures/tuning-1.jsonl");
    fs::write(scratch.path().join("part.jsonl"), whole).unwrap();
    let merge = "tune --merge part.jsonl --db db.jsonl";
    run_short_of_space(scratch.path(), merge, false).failed(2, &["cannot write", "db.jsonl"]);
    assert_eq!(run(scratch.path(), merge).succeeded(), "part.jsonl: 1 added\n");
    let merged = fs::read_to_string(scratch.path().join("db.jsonl")).unwrap();
    assert!(whole.lines().all(|line| merged.lines().any(|kept| kept == line)), "{merged}");
}

#[test]
fn a_compile_that_is_cut_short_is_not_cached() {
    const COMPILER: &str = r#"#!/bin/sh
clang-22 "$@" || exit
for output; do :; done
if [ -n "$VICTIM" ] && [ -f "$output" ] && grep -qs interrupted_kernel "$output"; then
    truncate -s 100 "$output"
    eval "kill -9 $VICTIM"
fi
"#;
    let scratch = tempfile::tempdir().unwrap();
    let path = |name| scratch.path().join(name);
    fs::write(path("clang"), COMPILER).unwrap();
    fs::set_permissions(path("clang"), fs::Permissions::from_mode(0o755)).unwrap();
    fs::write(path("k.hip"), "__global__ void interrupted_kernel() {}").unwrap();
    let compile = |victim: &str| {
        let mut command = wavemma("compile k.hip --target gfx942 --emit asm".split(' '));
        command.env("WAVEMMA_CLANG", path("clang")).env("WAVEMMA_CACHE_DIR", path("cache"));
        finish(command.env("VICTIM", victim).env("TMPDIR", scratch.path()).current_dir(&scratch))
    };
    compile("$$").failed(2, &["compiler at", "SIGKILL"]);
    assert_eq!(compile("$PPID").status, None);
    assert!(compile("").succeeded().contains("s_endpgm"));
}
