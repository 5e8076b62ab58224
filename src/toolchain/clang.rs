//! Compiling for AMD GPUs: ROCm's clang, or any clang with the AMDGPU back end.

use std::fs;
use std::path::{Path, PathBuf};

use super::choice::{Candidate, Opened};
use super::installs::{matching, rocm_roots};
use super::program::{OLDEST_CLANG, Program, ask, fingerprint, versions_of};
use super::{Compiler, CompilerInfo, Emit, Source, StandIns, Workspace};
use crate::error::Result;
use crate::target::{Family, Target};

/// Older versions of lld refuse the code objects of a newer clang.
const LLD_FOR_ANY_CLANG: u32 = 19;
const VERSION_HEADER: &str = "include/hip/hip_version.h";

struct Clang {
    program: Program,
    processors: Vec<String>,
    can_compress: bool,
    rocm: Option<Rocm>,
}

/// The ROCm that a clang belongs to, whose headers and device library it can use.
struct Rocm {
    root: PathBuf,
    bitcode: PathBuf,
}

/// Where a ROCm, the system's or pip's, may have its clang.
pub(super) fn in_rocm() -> impl Iterator<Item = PathBuf> {
    const IN_ROCM: [&str; 6] = [
        "llvm/bin/clang",
        "lib/llvm/bin/clang",
        "lib/llvm/bin/amdclang++",
        "lib64/rocm/llvm/bin/clang",
        "bin/amdclang",
        "bin/clang",
    ];
    rocm_roots().flat_map(|root| IN_ROCM.map(|path| root.join(path)))
}

pub(super) fn candidates() -> impl Iterator<Item = Candidate> {
    let on_path =
        ["amdclang", "amdclang++"].map(PathBuf::from).into_iter().chain(versions_of("clang"));
    Candidate::each(in_rocm().chain(on_path), open)
}

/// The first number of the version that follows `word`.
fn major_after(word: &str, text: &str) -> Option<u32> {
    text.split_once(word)?.1.split('.').next()?.trim().parse().ok()
}

pub(super) fn open(path: &Path) -> Opened {
    let mut program = Program::open(path)?;
    let list = ask(&program.path, "--target=amdgcn-amd-amdhsa -nogpulib --print-supported-cpus");
    let words = list.iter().flat_map(|list| list.split_whitespace());
    let processors = Vec::from_iter(words.filter(|it| it.starts_with("gfx")).map(str::to_owned));
    if processors.is_empty() {
        return Err(Some("has no AMDGPU back end".to_owned()));
    }
    let major = major_after("clang version", &program.identity).unwrap_or(u32::MAX);
    if major < OLDEST_CLANG {
        return Err(Some(format!("is clang {major}, and the oldest that works is {OLDEST_CLANG}")));
    }
    let tool =
        |name| which::which(ask(&program.path, &format!("-print-prog-name={name}")).ok()?).ok();
    let lld =
        tool("lld").and_then(|lld| major_after("LLD", &ask(&lld, "-flavor gnu --version").ok()?));
    if lld < Some(major.min(LLD_FOR_ANY_CLANG)) {
        return Err(Some(format!("has no lld of its version; install lld-{major}")));
    }
    let can_compress = major >= 18 && tool("clang-offload-bundler").is_some();
    let rocm = rocm_of(&program);
    program.identity.extend(rocm.as_ref().map(|rocm| fingerprint(&rocm.root.join(VERSION_HEADER))));
    Ok(Box::new(Clang { program, processors, can_compress, rocm }))
}

/// HIP's headers serve only with the device library that was built for this clang. Under `/usr` they
/// lie beside every clang.
fn rocm_of(clang: &Program) -> Option<Rocm> {
    // pip's programs are scripts that start the real one.
    let named = clang.identity.lines().find_map(|line| line.strip_prefix("InstalledDir: "));
    let folder = Path::new(named?).canonicalize().ok()?;
    let root = folder.ancestors().take(5).find(|root| root.join(VERSION_HEADER).exists())?;
    let own = folder.parent()?;
    let places = [
        (own, "lib/clang/*/amdgcn/bitcode"),
        (own, "amdgcn/bitcode"),
        (own, "lib/amdgcn/bitcode"),
        (root, "amdgcn/bitcode"),
    ];
    let bitcode =
        places.into_iter().flat_map(|(folder, pattern)| matching(folder, pattern)).next()?;
    Some(Rocm { root: root.to_owned(), bitcode })
}

/// As a system folder, `/usr/include` would come before the C++ library's, which breaks that.
fn system_include(folder: &Path) -> String {
    let is_standard = folder.canonicalize().is_ok_and(|it| it == Path::new("/usr/include"));
    format!("{}{}", if is_standard { "-idirafter" } else { "-isystem" }, folder.display())
}

/// For the host pass of a HIP program, in which HIP's headers declare all the types that they have.
pub(super) fn flags_with_headers_in(include: &Path) -> Vec<String> {
    let fixed = "-xhip --offload-host-only -nogpuinc -nogpulib -std=c++17 -S -D__HIP_PLATFORM_AMD__ \
        -include__clang_hip_runtime_wrapper.h";
    fixed.split_whitespace().map(Into::into).chain([system_include(include)]).collect()
}

/// What clang is told of a source and its target, as a program or inside hipRTC.
pub(super) fn target_flags(source: &Source, target: Target) -> Vec<String> {
    // Version 5 loads on every ROCm from 5.7 on; generic targets need 6.
    let object_version = if target.name().ends_with("generic") { 6 } else { 5 };
    // By default a symbol in the code is a hash of the command, temporary folder and all.
    let mut flags: Vec<String> = ["-O3", "-fuse-cuid=none"].map(Into::into).into();
    flags.push(format!("--offload-arch={}", target.compiler_id()));
    flags.push(format!("-mcode-object-version={object_version}"));
    flags.push(format!("-DWAVEMMA_WAVE_SIZE={}", target.wave_size()));
    if !target.has_default_wave_size() {
        flags.push("-mwavefrontsize64".into());
    }
    // Past 256 registers clang 22 misplaces `s_set_vgpr_msb`, and the results are wrong.
    if matches!(target.family(), Family::Gfx1250 | Family::Gfx1250Generic) {
        flags.extend(
            ["-Xclang", "-default-function-attr", "-Xclang", "amdgpu-num-vgpr=256"].map(Into::into),
        );
    }
    flags.extend(source.language_flags());
    flags
}

impl Compiler for Clang {
    fn info(&self) -> CompilerInfo {
        self.program.info()
    }

    fn identity(&self) -> &str {
        &self.program.identity
    }

    fn program(&self) -> Option<&Program> {
        Some(&self.program)
    }

    fn lacks(&self, target: Target) -> Option<String> {
        let has_it = self.processors.iter().any(|name| name == target.name());
        (!has_it).then(|| format!("does not know {}", target.name()))
    }

    fn version_macros(&self) -> String {
        let header =
            self.rocm.as_ref().map(|rocm| fs::read_to_string(rocm.root.join(VERSION_HEADER)));
        header.and_then(Result::ok).unwrap_or_default()
    }

    fn stand_ins(&self) -> StandIns {
        if self.rocm.is_some() { StandIns::NONE } else { StandIns::ALL }
    }

    fn flags(&self, source: &Source, target: Target, emit: Emit) -> Vec<String> {
        let words = |flags: &'static str| flags.split(' ').map(String::from);
        let mut flags = Vec::from_iter(words("-xhip --offload-device-only"));
        flags.extend(target_flags(source, target));
        match &self.rocm {
            Some(Rocm { root, bitcode }) => flags.extend([
                format!("--rocm-path={}", root.display()),
                format!("--rocm-device-lib-path={}", bitcode.display()),
                system_include(&root.join("include")),
                "-includewavemma-internal/prelude/platform.hpp".into(),
                "-includehip/hip_runtime.h".into(),
            ]),
            None => flags.extend(words(
                "-nogpuinc -nogpulib -mprintf-kind=buffered -includewavemma-internal/prelude/hip.hpp",
            ).chain([super::prelude::WITH_LIBRARY.into()])),
        }
        flags.extend(words(match emit {
            Emit::CompressedObject if self.can_compress => "--gpu-bundle-output --offload-compress",
            Emit::Object | Emit::CompressedObject => "--no-gpu-bundle-output",
            Emit::Assembly => "--no-gpu-bundle-output -S",
        }));
        flags
    }

    fn preprocess(&self, workspace: &Workspace, flags: &[String]) -> Result<Option<String>> {
        let unbundled = [flags, &["--no-gpu-bundle-output".to_owned()]].concat();
        self.program.preprocess(workspace, &unbundled).map(Some)
    }

    fn run(&self, workspace: &Workspace, flags: &[String], _: Emit) -> Result<Vec<u8>> {
        self.program.compile(workspace, flags)
    }
}
