//! Compiling with clang's HIP or CUDA front end: a pass for the device, and for a program one for the
//! host, which carries the first one's result as it would a GPU's code.

use std::ffi::OsString;
use std::path::PathBuf;

use super::{
    Build, CLANG_CHECKS, COMMON_FLAGS, KERNEL_FLAGS, PATTERN, of_emulator, with_target, words,
};
use crate::error::{Error, Result};
use crate::target::{Target, Vendor};
use crate::toolchain::cache::Key;
use crate::toolchain::included::users_files;
use crate::toolchain::lowering::{self, Manifest};
use crate::toolchain::program::Program;
use crate::toolchain::{
    Compiler, CompilerInfo, Emit, Source, StandIns, Workspace, build, compile, compiler_for,
    emulator_compiler, entries, parameters,
};

/// The last two let through what nvcc only warns of.
const LANGUAGE_FLAGS: &str =
    "-nogpuinc -nogpulib -DWAVEMMA_FRONT_END -Wno-register -Wno-c++11-narrowing";
const DEVICE_FLAGS: &str =
    "--offload-device-only -S -emit-llvm -Xclang -disable-llvm-passes -fuse-cuid=none";
const DEVICE_CHECKS: &str = "-Xclang -fsanitize=alignment -Xclang -fsanitize-recover=alignment";
/// A null pointer must crash where it is used. Programs check a kernel's overflows against their own.
const HOST_FLAGS: &str = "--offload-host-only -c -fvisibility=default -fthreadsafe-statics \
    -fno-delete-null-pointer-checks -fwrapv -DWAVEMMA_HOST_PASS";
/// The program's names come before those of the process that loads it, as they would in its own.
const PROGRAM_FLAGS: &str = "-shared -Wl,--no-undefined,-Bsymbolic,--undefined=main";

/// A source's device code, compiled for the host.
pub(crate) struct Unit {
    pub manifest: Manifest,
    pub(super) object: Vec<u8>,
}

impl Unit {
    /// What precedes the manifest and the object: their sizes.
    pub(crate) const HEADER_BYTES: usize = 16;

    fn to_bytes(&self) -> Vec<u8> {
        let manifest = serde_json::to_vec(&self.manifest).expect("it has only string keys");
        [bytemuck::bytes_of(&[manifest.len(), self.object.len()]), &manifest, &self.object].concat()
    }

    /// The size of the unit that starts with `header`.
    pub(crate) fn size(header: &[u8; Self::HEADER_BYTES]) -> usize {
        Self::HEADER_BYTES
            + bytemuck::pod_read_unaligned::<[usize; 2]>(header).iter().sum::<usize>()
    }

    pub(crate) fn from_bytes(bytes: &[u8]) -> Result<Self> {
        let (header, rest) = bytes.split_at(Self::HEADER_BYTES);
        let (manifest, object) =
            rest.split_at(bytemuck::pod_read_unaligned::<[usize; 2]>(header)[0]);
        let manifest = serde_json::from_slice::<Manifest>(manifest)
            .ok()
            .filter(|it| it.headers == Key::of_our_headers().name());
        let rule = "another version of wavemma compiled it; build it again from clean";
        Ok(Self {
            manifest: manifest.ok_or_else(|| Error::invalid("program", rule))?,
            object: object.to_vec(),
        })
    }
}

struct Pass<'a> {
    clang: &'a Program,
    build: Build,
    /// The device's unit, in the pass for the host.
    unit: Option<&'a [u8]>,
    identity: String,
}

/// Without these, 16-bit floats are slow, and no product is fused as it is on a GPU.
fn processor_flags() -> &'static str {
    #[cfg(target_arch = "x86_64")]
    if is_x86_feature_detected!("f16c") && is_x86_feature_detected!("fma") {
        return "-mf16c -mfma";
    }
    ""
}

impl<'a> Pass<'a> {
    fn new(clang: &'a Program, build: Build, unit: Option<&'a [u8]>) -> Self {
        let own = unit.map_or_else(lowering::identity, |unit| blake3::hash(unit).to_string());
        Self {
            clang,
            build,
            unit,
            identity: format!("{} {own} {}", clang.identity, processor_flags()),
        }
    }

    fn compile(&self, source: &Source, target: Target) -> Result<Vec<u8>> {
        build(self, &with_target(source, target), target, Emit::Object).map_err(of_emulator)
    }

    fn lowered(&self, workspace: &Workspace, code: &[u8]) -> Result<Vec<u8>> {
        let (code, manifest) = lowering::lower(
            &String::from_utf8_lossy(code),
            workspace.source,
            workspace.target,
            self.build,
        );
        let compile = |code: &str, flags: &[&str]| {
            workspace.scratch.write("kernels.ll", code.as_bytes())?;
            let common = [COMMON_FLAGS, self.build.level(), processor_flags(), "kernels.ll"];
            self.clang.link(workspace, &words(&[&common, flags].concat()))
        };
        let object = if self.build.checks {
            let optimised = compile(&code, &[CLANG_CHECKS, "-S -emit-llvm"])?;
            let counted = lowering::with_steps(&String::from_utf8_lossy(&optimised));
            compile(&counted, &["-c -Xclang -disable-llvm-passes"])?
        } else {
            compile(&code, &["-c"])?
        };
        Ok(Unit { manifest, object }.to_bytes())
    }
}

impl Compiler for Pass<'_> {
    fn info(&self) -> CompilerInfo {
        self.clang.info()
    }

    fn identity(&self) -> &str {
        &self.identity
    }

    fn stand_ins(&self) -> StandIns {
        StandIns::ALL
    }

    fn flags(&self, source: &Source, target: Target, _: Emit) -> Vec<String> {
        let language = match target.vendor() {
            Vendor::Amd if target.has_default_wave_size() => {
                format!("-xhip --offload-arch={}", target.compiler_id())
            }
            Vendor::Amd => format!(
                "-xhip --offload-arch={} -Xarch_device -mwavefrontsize64",
                target.compiler_id()
            ),
            // Every clang knows this processor, and our macros name the real one.
            Vendor::Nvidia => {
                "-xcuda --offload-arch=sm_80 --cuda-feature=+ptx78 -Xclang -target-sdk-version=12.0"
                    .to_owned()
            }
        };
        let wave_size = format!("-DWAVEMMA_WAVE_SIZE={}", target.wave_size());
        let mut flags = words(&[
            COMMON_FLAGS,
            KERNEL_FLAGS,
            LANGUAGE_FLAGS,
            &language,
            &wave_size,
            self.build.level(),
        ]);
        if self.unit.is_some() {
            flags.extend(words(&[HOST_FLAGS, if self.build.debug { "" } else { "-O2" }]));
            // It ends the names of symbols that each source has.
            let own = blake3::hash(format!("{source:?}").as_bytes()).to_hex();
            flags.push(format!("-cuid={}", &own[..16]));
            flags.extend_from_slice(&source.host_flags);
        } else {
            flags.extend(words(&[DEVICE_FLAGS]));
            flags
                .extend(words(&[DEVICE_CHECKS, PATTERN]).into_iter().filter(|_| self.build.checks));
            flags.extend(self.build.macros().map(|name| format!("-D{name}")));
        }
        flags.into_iter().chain(source.language_flags()).collect()
    }

    fn preprocess(&self, workspace: &Workspace, flags: &[String]) -> Result<Option<String>> {
        let flags = Vec::from_iter(flags.iter().filter(|it| *it != "-emit-llvm").cloned());
        self.clang.preprocess(workspace, &flags).map(Some)
    }

    fn run(&self, workspace: &Workspace, flags: &[String], _: Emit) -> Result<Vec<u8>> {
        let Some(unit) = self.unit else {
            return self.lowered(workspace, &self.clang.compile(workspace, flags)?);
        };
        let path = workspace.scratch.write("unit", unit)?.display().to_string();
        let carry = ["-Xclang", "-fcuda-include-gpubinary", "-Xclang", &path].map(String::from);
        self.clang.compile(workspace, &[flags, &carry].concat())
    }
}

pub(super) fn compile_kernels(
    clang: &Program,
    source: &Source,
    target: Target,
    kernels: &[&str],
    build: Build,
) -> Result<Unit> {
    let instance =
        |(index, name)| format!("__device__ auto wavemma_instance_{index} = &::{name} ;\n");
    let text =
        parameters::tables(kernels) + &String::from_iter(kernels.iter().enumerate().map(instance));
    Unit::from_bytes(
        &Pass::new(clang, build, None)
            .compile(&entries::appended(source.clone(), &text), target)?,
    )
}

fn clang() -> Result<&'static Program> {
    let detail = "whole programs need clang++ 17 or later. Install it, or name it in WAVEMMA_CXX";
    let found = emulator_compiler()?.program().filter(|it| it.is_clang());
    found.ok_or_else(|| Error::missing("C++ compiler for the emulator", detail))
}

/// Visual Studio formats a launch as `<< <grid, block >> >`, which nvcc takes and clang does not.
fn with_whole_chevrons(text: &str) -> String {
    let launch = regex_lite::Regex::new(r"<< ?<([^;\x22]*?)>> ?>(\s*\()").expect("it is valid");
    let mend = |line: &str| match line.contains("operator") {
        true => line.to_owned(),
        false => launch.replace_all(line, "<<<$1>>>$2").into_owned(),
    };
    text.split_inclusive('\n').map(mend).collect()
}

/// One of a program's sources as an object for the host, and the user's files that it was made from.
/// AMD's compiler must take it too, where there is one. NVIDIA's takes no host code.
pub(crate) fn compile_object(
    source: &Source,
    target: Target,
    build: Build,
    lists_files: bool,
) -> Result<(Vec<u8>, Vec<PathBuf>)> {
    let (clang, is_cuda) = (clang()?, source.name.ends_with(".cu"));
    let mut source = source.clone().define(Source::PROGRAM, 1);
    if is_cuda {
        source = source.define("WAVEMMA_CUDA_PROGRAM", 1);
        source.text = with_whole_chevrons(&source.text);
    }
    let for_emulator = || {
        let device = Pass::new(clang, build, None);
        let unit = device.compile(&source, target)?;
        let host = Pass::new(clang, build, Some(&unit));
        let mut files = Vec::new();
        for pass in [&device, &host].into_iter().filter(|_| lists_files) {
            files.extend(users_files(pass, &with_target(&source, target), target)?);
        }
        Ok((host.compile(&source, target)?, files))
    };
    let for_gpu = || match compiler_for(target) {
        Ok(compiler) if compiler.program().is_some() && !is_cuda => {
            compile(&source, target, Emit::Assembly).map(drop)
        }
        _ => Ok(()),
    };
    let (checked, built) = crate::threads::run(|| rayon::join(for_gpu, for_emulator));
    checked.and(built)
}

/// Links `objects`, and whatever a compiler's `arguments` name, into a shared library: one that holds
/// a program, unless it `is_library`.
pub(crate) fn link_program(
    name: &str,
    target: Target,
    objects: &[Vec<u8>],
    arguments: &[OsString],
    is_library: bool,
) -> Result<Vec<u8>> {
    let source = Source::new(name, "");
    let workspace = Workspace::new(&source, target, StandIns::NONE)?;
    let mut all = Vec::from_iter(
        if is_library { "-shared" } else { PROGRAM_FLAGS }.split(' ').map(OsString::from),
    );
    for (index, object) in objects.iter().enumerate() {
        all.push(workspace.scratch.write(format!("source-{index}.o"), object)?.into());
    }
    clang()?.link_here(&workspace, &[&all, arguments].concat()).map_err(of_emulator)
}
