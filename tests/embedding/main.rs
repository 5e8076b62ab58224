//! Adopting wavemma: the choice of targets, the build helper, CMake, the drop-in and the samples.
//! `scripts/test-installs` has the checks that build other crates.

#[path = "../common/mod.rs"]
mod common;

mod baseline;
mod build_helper;
mod cmake;
mod drop_in;
mod headers;
#[cfg(feature = "hip-sys")]
mod hip_sys;
mod samples;
#[cfg(feature = "cli")]
mod targets;

use std::ffi::OsStr;
use std::fs;
use std::path::Path;
use std::process::Command;

use wavemma::Vendor;
use wavemma::toolchain::{CompilerFor, find_compiler};

/// Writes `text` to `name` under `folder`, making the folders on the way.
fn write(folder: &Path, name: &str, text: &str) {
    let path = folder.join(name);
    fs::create_dir_all(path.parent().unwrap()).unwrap();
    fs::write(path, text).unwrap();
}

/// `program`, unaffected by whatever targets these tests were started under.
fn without_targets(program: impl AsRef<OsStr>) -> Command {
    let mut command = Command::new(program);
    for variable in ["GPU_TARGETS", "AMDGPU_TARGETS", "ADDRESS_SANITIZER"] {
        command.env_remove(variable);
    }
    command
}

/// clang as a user without ROCm would run it, with nothing of ours but the include folder.
fn bare_clang(target: &str) -> Command {
    let mut clang = Command::new(find_compiler(CompilerFor::Gpu(Vendor::Amd)).unwrap().path);
    clang.args(["-xhip", "-nogpuinc", "-nogpulib", "-O3", "-std=c++17", "-S", "-o-"]);
    clang
        .args(["-Wall", "-Wextra", "-Werror", "-I"])
        .arg(wavemma::toolchain::include_dir().unwrap());
    match target {
        "host" => clang.args(["--offload-host-only", "-Xclang", "-fsyntax-only"]),
        _ => clang.arg("--offload-device-only").arg(format!("--offload-arch={target}")),
    };
    clang
}
