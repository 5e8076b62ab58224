//! What the test programs share.
#![allow(dead_code, reason = "each test program uses a part")]

mod files;

use std::env;
use std::ffi::OsStr;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::LazyLock;

#[allow(unused_imports, reason = "each test program uses a part")]
pub use files::{Folder, f32_bytes, npy, safetensors};
use proptest::test_runner::{Config, RngSeed};
use wavemma::emulator::{Checks, Options};
use wavemma::{Device, DeviceName, Target};

pub fn target(name: &str) -> Target {
    name.parse().unwrap()
}

pub fn emulator(name: &str) -> Device {
    Device::named(DeviceName::Emulator(target(name))).unwrap()
}

/// One that checks the crate's own kernels too.
pub fn checked_emulator(name: &str) -> Device {
    Device::emulator(target(name), Options::default().checks(Checks::All)).unwrap()
}

/// The first GPU, for tests that are ignored by default. Without one they fail.
pub fn gpu() -> Device {
    let device = Device::open("auto").unwrap();
    assert!(matches!(device.name(), DeviceName::Gpu(..)), "this test needs a GPU");
    device
}

/// A property test's settings: the same cases on every run.
pub fn seeded(cases: u32) -> Config {
    Config { cases, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::default() }
}

/// The repository, or the folder that the tests run in if they were built on another machine.
pub fn repository() -> PathBuf {
    Some(PathBuf::from(env!("CARGO_MANIFEST_DIR")))
        .filter(|path| path.exists())
        .unwrap_or(".".into())
}

/// The `wavemma` program, with `arguments`.
#[cfg(feature = "cli")]
pub fn wavemma(arguments: impl IntoIterator<Item = impl AsRef<OsStr>>) -> Command {
    let mut command = Command::new(env!("CARGO_BIN_EXE_wavemma"));
    command.args(arguments);
    command
}

/// Where the examples are. `cargo test` builds them, unless it was asked for one test program.
pub static EXAMPLES: LazyLock<PathBuf> = LazyLock::new(|| {
    if let Some(cargo) = env::var_os("CARGO") {
        let profile = if cfg!(debug_assertions) { "dev" } else { "release" };
        finish(Command::new(cargo).args(["build", "--examples", "--profile", profile])).succeeded();
    }
    env::current_exe().unwrap().ancestors().nth(2).unwrap().join("examples")
});

/// How a program ended.
#[derive(Debug)]
pub struct Finished {
    pub status: Option<i32>,
    pub stdout: String,
    pub stderr: String,
}

pub fn finish(command: &mut Command) -> Finished {
    let output = command.output().unwrap();
    let text = |bytes: &[u8]| String::from_utf8_lossy(bytes).into_owned();
    Finished {
        status: output.status.code(),
        stdout: text(&output.stdout),
        stderr: text(&output.stderr),
    }
}

impl Finished {
    /// What it printed, given that it succeeded.
    #[track_caller]
    pub fn succeeded(self) -> String {
        assert_eq!(self.status, Some(0), "{}{}", self.stdout, self.stderr);
        self.stdout
    }

    /// Asserts that it exited with `status`, without a panic, and that its message has all `words`.
    #[track_caller]
    pub fn failed(self, status: i32, words: &[&str]) {
        assert_eq!(self.status, Some(status), "{self:?}");
        assert!(!self.stderr.contains("panicked"), "{self:?}");
        assert_mentions(&self.stderr, words);
    }
}

#[track_caller]
pub fn assert_mentions(text: &impl ToString, words: &[&str]) {
    let text = text.to_string();
    for word in words {
        assert!(text.contains(word), "`{word}` is not in: {text}");
    }
}

/// A tool that `scripts/install-tools` puts aside, where nothing else looks.
pub fn installed(name: &str) -> Option<PathBuf> {
    let home = env::var_os("HOME").map(|home| PathBuf::from(home).join(".local/share"));
    let data = env::var_os("XDG_DATA_HOME").map(PathBuf::from).or(home)?;
    Some(data.join("wavemma").join(name)).filter(|path| path.exists())
}

/// Whether the test `name` has this process to itself. If not, it is run in one that it has, and must pass.
pub fn is_alone(name: &str) -> bool {
    if env::var_os("IS_ALONE").is_some() {
        return true;
    }
    let mut again = Command::new(env::current_exe().unwrap());
    let finished = finish(again.args(["--exact", name]).env("IS_ALONE", "1"));
    assert_mentions(&finished.succeeded(), &["1 passed"]);
    false
}

/// Builds `mock_hip.cpp` in `folder`, with the macro `define`.
pub fn mock_hip(folder: &Path, define: &str) -> PathBuf {
    let library = folder.join(format!("{define}.so"));
    let mut compiler = Command::new("g++");
    compiler
        .args(["-shared", "-fPIC", "-D", define])
        .arg(repository().join("tests/common/mock_hip.cpp"));
    finish(compiler.arg("-o").arg(&library)).succeeded();
    library
}
