//! Compiling, running and checking users' kernels without a GPU.

#[cfg(feature = "cli")]
mod arguments;
mod builtins;
#[cfg(feature = "cli")]
mod commands;
#[path = "../common/mod.rs"]
mod common;
mod copies;
mod costs;
mod faults;
mod gemms;
#[cfg(feature = "cli")]
mod layouts;
mod macros;
mod ordinary;
mod pipelines;
#[cfg(feature = "cli")]
mod programs;
mod sources;
mod tensor_memory;
mod tiled;
mod vocabulary;

/// The number of the line of `text` whose comment is `mark`.
fn marked_line(text: &str, mark: &str) -> u32 {
    1 + text.lines().position(|line| line.ends_with(&format!("// {mark}"))).unwrap() as u32
}

/// The compiler is chosen once in a process, so this takes another.
#[test]
fn gcc_finds_the_same_faults_and_results() {
    let mut command = std::process::Command::new(std::env::current_exe().unwrap());
    command.env("WAVEMMA_CXX", "g++").args(["on_cdna", "--test-threads=1"]);
    common::assert_mentions(&common::finish(&mut command).succeeded(), &["3 passed"]);
}
