//! The toolchain file by which a CMake project is built for the emulator.

use std::fs;
use std::path::{Path, PathBuf};

use super::compiler_driver::{quoted, write_script};
use crate::error::Result;
use crate::output::write_file;
use crate::toolchain::{self, CompilerFor};

const TOOLCHAIN: &str = include_str!("../../cmake-compat/emulator/toolchain.cmake");
const CONFIG: &str = include_str!("../../cmake-compat/emulator/config.cmake");
const ANY_VERSION: &str =
    "set(PACKAGE_VERSION ${PACKAGE_FIND_VERSION})\nset(PACKAGE_VERSION_COMPATIBLE TRUE)\n";
const PACKAGES: [&str; 5] = ["hip", "hip-lang", "rocwmma", "hipblas", "hipsparselt"];

/// Writes the file into the cache, and gives its path. The builds that use it are compiled and run by
/// `runner`, the `wavemma` command.
pub fn cmake_toolchain(runner: &Path) -> Result<PathBuf> {
    let (headers, compiler) =
        (toolchain::include_dir()?, toolchain::find_compiler(CompilerFor::Emulator)?.path);
    // CMake gives a launcher the compiler's path first.
    let launcher = format!(
        "#!/bin/sh\ntarget=$1\nshift 2\nexec {} cc \"--offload-arch=$target\" \"$@\"\n",
        quoted(runner)
    );
    let settings = format!(
        "set(WAVEMMA_CXX [==[{compiler}]==])\nset(WAVEMMA_HEADERS [==[{}]==])\n",
        headers.display()
    );
    let name = blake3::hash([&launcher, &settings, TOOLCHAIN, CONFIG].concat().as_bytes()).to_hex();
    let folder = headers.with_file_name(format!("cmake-{}", &name[..16]));
    let path = folder.join("toolchain.cmake");
    // A file that is written again would have every project that uses it configured again.
    if fs::exists(&path).is_ok_and(|it| it) {
        return Ok(path);
    }
    for package in PACKAGES {
        let start = format!("lib/cmake/{package}/{package}-config");
        write_file(&folder.join(format!("{start}.cmake")), CONFIG.as_bytes())?;
        write_file(&folder.join(format!("{start}-version.cmake")), ANY_VERSION.as_bytes())?;
    }
    write_script(&folder.join("launcher"), launcher.as_bytes())?;
    write_file(&path, (settings + TOOLCHAIN).as_bytes()).map(|()| path)
}
