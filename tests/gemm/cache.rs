//! The cache of compiled kernels, shared between processes.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use wavemma::Source;
use wavemma::toolchain::{Emit, compile};

use crate::common::{assert_mentions, finish, target, wavemma};

/// A command that compiles one small kernel.
fn probe(cache: &Path) -> Command {
    let mut command = wavemma(["probe", "--targets", "gfx942"]);
    command.env("WAVEMMA_CACHE_DIR", cache);
    command
}

fn entries(cache: &Path) -> Vec<PathBuf> {
    fs::read_dir(cache).unwrap().map(|entry| entry.unwrap().path()).collect()
}

#[test]
fn sixteen_processes_share_an_empty_cache_and_a_damaged_entry_is_rebuilt() {
    let cache = tempfile::tempdir().unwrap();
    let started: Vec<_> =
        (0..16).map(|_| probe(cache.path()).stdout(Stdio::piped()).spawn().unwrap()).collect();
    for process in started {
        let output = process.wait_with_output().unwrap();
        assert!(output.status.success() && output.stdout.ends_with(b"yes\n"));
    }
    let [entry] = &entries(cache.path())[..] else { panic!("{:?}", entries(cache.path())) };
    let (whole, written) =
        (fs::read(entry).unwrap(), fs::metadata(entry).unwrap().modified().unwrap());
    finish(&mut probe(cache.path())).succeeded();
    assert_eq!(fs::metadata(entry).unwrap().modified().unwrap(), written);

    let mut flipped = whole.clone();
    flipped[whole.len() / 2] ^= 1;
    for damaged in [&whole[..whole.len() / 2], &[], &flipped] {
        fs::write(entry, damaged).unwrap();
        let run = finish(&mut probe(cache.path()));
        assert_mentions(&run.stderr, &["damaged"]);
        assert!(
            run.succeeded().ends_with("yes\n") && fs::read(entry).unwrap().len() == whole.len()
        );
    }
}

#[test]
fn a_cache_that_cannot_be_written_costs_only_time() {
    let file = tempfile::NamedTempFile::new().unwrap();
    let run = finish(&mut probe(&file.path().join("cache")));
    assert_mentions(&run.stderr, &["WAVEMMA_CACHE_DIR"]);
    assert!(run.succeeded().ends_with("yes\n"));
}

#[test]
fn each_input_of_a_compile_is_in_the_key() {
    let output = |text: &str, header: &str, define: u32, name: &str| {
        let text = format!(
            "#include \"own.hpp\"\nextern \"C\" __global__ void k(int* out) {{ *out = {text} + OWN + DEFINED + warpSize; }}"
        );
        let source = Source::new("key.hip", text)
            .header("own.hpp", format!("#define OWN {header}"))
            .define("DEFINED", define);
        String::from_utf8(compile(&source, target(name), Emit::Assembly).unwrap()).unwrap()
    };
    let outputs = [
        ("1000", "0", 0, "gfx1100", 1032),
        ("2000", "0", 0, "gfx1100", 2032),
        ("1000", "1", 0, "gfx1100", 1033),
        ("1000", "0", 2, "gfx1100", 1034),
        ("1000", "0", 0, "gfx1100:wave64", 1064),
    ];
    for (text, header, define, name, constant) in outputs {
        assert_mentions(&output(text, header, define, name), &[&format!("{constant:#x}")]);
    }
}

#[test]
fn past_its_limit_the_cache_loses_what_was_used_longest_ago() {
    let cache = tempfile::tempdir().unwrap();
    let compile = |target: &str, limit_bytes: u64| {
        let (before, mut command) =
            (entries(cache.path()), wavemma(["probe", "--targets", target]));
        command.env("WAVEMMA_CACHE_MIB", (limit_bytes as f64 / f64::from(1 << 20)).to_string());
        finish(command.env("WAVEMMA_CACHE_DIR", cache.path())).succeeded();
        entries(cache.path()).into_iter().find(|it| !before.contains(it))
    };
    let [first, second] = ["gfx942", "gfx950"].map(|it| compile(it, u64::MAX).unwrap());
    assert_eq!(compile("gfx942", u64::MAX), None);
    let users = cache.path().join("notes.txt");
    fs::write(&users, vec![0; 1 << 20]).unwrap();
    let third = compile("gfx1201", fs::metadata(&first).unwrap().len() * 5 / 2).unwrap();
    assert_eq!([first, second, third, users].map(|it| it.exists()), [true, false, true, true]);
}

#[test]
fn an_entry_depends_only_on_the_headers_that_it_read() {
    let cache = tempfile::tempdir().unwrap();
    finish(&mut probe(cache.path())).succeeded();
    let entry = String::from_utf8_lossy(&fs::read(&entries(cache.path())[0]).unwrap()).into_owned();
    assert!(entry.contains("wavemma/wavemma.hpp") && !entry.contains("wavemma/tile.hpp"));
}
