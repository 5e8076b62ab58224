//! Compiling for AMD GPUs: ROCm's clang, or any clang with the AMDGPU back end.

use std::env;
use std::path::{Path, PathBuf};

use super::program::{Program, Workspace, fingerprint, versions_of};
use super::{Compiler, CompilerInfo, Emit, Source};
use crate::error::Result;
use crate::target::Target;

struct Clang {
    program: Program,
    /// The ROCm that this clang belongs to, whose headers and device library it can use.
    rocm: Option<PathBuf>,
}

pub(crate) fn rocm_folder() -> PathBuf {
    env::var_os("ROCM_PATH")
        .filter(|folder| !folder.is_empty())
        .unwrap_or("/opt/rocm".into())
        .into()
}

pub(super) fn find() -> Result<Box<dyn Compiler>, String> {
    let rocm = rocm_folder();
    let in_rocm = ["llvm/bin/clang", "lib/llvm/bin/clang", "bin/amdclang", "bin/clang"];
    let candidates =
        in_rocm.map(|path| rocm.join(path).into()).into_iter().chain(versions_of("clang"));
    let has_back_end = |program: &Program| match program.ask("--print-targets")?.contains("amdgcn")
    {
        true => Ok(()),
        false => Err("has no AMDGPU back end".to_owned()),
    };
    let mut program = Program::find("WAVEMMA_CLANG", candidates, has_back_end).map_err(|fault| {
        format!(
            "looked for clang in {} and on PATH: {fault}. Install ROCm, or clang-22 and lld-22, or set ROCM_PATH or WAVEMMA_CLANG",
            rocm.display()
        )
    })?;
    let version = rocm.join("include/hip/hip_version.h");
    let is_own = program.path.starts_with(&rocm) && version.exists();
    if is_own {
        program.identity += &fingerprint(&version);
    }
    Ok(Box::new(Clang { program, rocm: is_own.then_some(rocm) }))
}

/// For the host pass of a HIP program, in which HIP's headers declare all the types that they have.
pub(super) fn flags_with_headers_in(include: &Path) -> Vec<String> {
    let fixed = [
        "-xhip",
        "--offload-host-only",
        "-nogpuinc",
        "-nogpulib",
        "-std=c++17",
        "-S",
        "-D__HIP_PLATFORM_AMD__",
        "-include__clang_hip_runtime_wrapper.h",
    ];
    fixed.into_iter().map(Into::into).chain([format!("-isystem{}", include.display())]).collect()
}

impl Compiler for Clang {
    fn info(&self) -> CompilerInfo {
        self.program.info()
    }

    fn identity(&self) -> &str {
        &self.program.identity
    }

    fn has_hip_headers(&self) -> bool {
        self.rocm.is_some()
    }

    fn flags(&self, source: &Source, target: Target, emit: Emit) -> Vec<String> {
        // Version 5 loads on every ROCm from 5.7 on; generic targets need 6.
        let object_version = if target.name().ends_with("generic") { 6 } else { 5 };
        let mut flags: Vec<String> =
            ["-xhip", "--offload-device-only", "-O3", "-std=c++17"].map(Into::into).into();
        flags.push(format!("--offload-arch={}", target.compiler_id()));
        flags.push(format!("-mcode-object-version={object_version}"));
        flags.push(format!("-DWAVEMMA_WAVE_SIZE={}", target.wave_size()));
        if !target.has_default_wave_size() {
            flags.push("-mwavefrontsize64".into());
        }
        match &self.rocm {
            Some(rocm) => flags.extend([
                format!("--rocm-path={}", rocm.display()),
                format!("-isystem{}", rocm.join("include").display()),
                "-includehip/hip_runtime.h".into(),
            ]),
            None => flags.extend(
                [
                    "-nogpuinc",
                    "-nogpulib",
                    "-mprintf-kind=buffered",
                    "-includewavemma-internal/prelude/hip.hpp",
                ]
                .map(Into::into),
            ),
        }
        let output: &[&str] = match emit {
            Emit::Object => &["--no-gpu-bundle-output"],
            Emit::CompressedObject => &["--gpu-bundle-output", "--offload-compress"],
            Emit::Assembly => &["--no-gpu-bundle-output", "-S"],
        };
        flags.extend(output.iter().map(ToString::to_string));
        flags.extend(source.define_flags());
        flags
    }

    fn run(&self, source: &Source, target: Target, flags: &[String], _: Emit) -> Result<Vec<u8>> {
        Workspace::new(&self.program, source, target)?.compile(flags)
    }
}
