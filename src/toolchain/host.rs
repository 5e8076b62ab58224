//! Compiling a kernel for the emulator, with the host's C++ compiler.

use super::program::{Program, versions_of};
use super::{Compiler, CompilerInfo, Emit, Source};
use crate::codegen::emulator_builtins;
use crate::error::Result;
use crate::target::{Target, Vendor};

struct Host(Program);

pub(super) fn find() -> Result<Box<dyn Compiler>, String> {
    // clang first, since users' kernels use its extensions.
    let candidates = versions_of("clang++").chain(["g++".into(), "c++".into()]);
    match Program::find("WAVEMMA_CXX", candidates, |_| Ok(())) {
        Ok(program) => Ok(Box::new(Host(program))),
        Err(fault) => Err(format!(
            "looked for clang++, g++ and c++ on PATH: {fault}. Install one, or set WAVEMMA_CXX"
        )),
    }
}

/// `source` with the target's macros and builtins before it, and its entry points after it.
pub(super) fn prepared(source: &Source, target: Target, kernels: &[&str]) -> Source {
    let mut macros = target.macros();
    if target.vendor() == Vendor::Amd {
        macros.extend(
            ["__AMDGCN__", "__AMDGPU__", "__HIP_DEVICE_COMPILE__"].map(|name| (name.to_owned(), 1)),
        );
        macros.push(("WAVEMMA_EMULATED_RDNA".to_owned(), u32::from(target.is_rdna())));
    }
    // They come after the C library's headers, which would take them for a GPU compiler's.
    let macros: String =
        macros.iter().map(|(name, value)| format!("#define {name} {value}\n")).collect();
    let entries: String =
        kernels.iter().map(|name| format!("wavemma_emulator::entry_of<&{name}>, ")).collect();
    let mut source =
        source.clone().header("wavemma-target.hpp", macros + &emulator_builtins(target));
    source.text += &format!(
        "\n\n#line 1 \"kernels asked for\"\nextern \"C\" __attribute__((visibility(\"default\"))) \
         const wavemma_emulator::entry wavemma_entries[] = {{{entries}{{}}}};\n"
    );
    source
}

impl Compiler for Host {
    fn info(&self) -> CompilerInfo {
        self.0.info()
    }

    fn identity(&self) -> &str {
        &self.0.identity
    }

    fn flags(&self, source: &Source, target: Target, _: Emit) -> Vec<String> {
        let fixed = [
            "-xc++",
            "-std=c++17",
            "-O1",
            "-shared",
            "-fPIC",
            "-fvisibility=hidden",
            // A lane that faults is abandoned, not unwound.
            "-fno-exceptions",
            "-fno-strict-aliasing",
            // A frame larger than a lane's stack must hit its guard page, not leap over it.
            "-fstack-clash-protection",
            "-Wno-psabi",
            "-Wno-attributes",
            "-Wl,--no-undefined",
            "-DWAVEMMA_EMULATOR",
            "-includewavemma-internal/emulator/prelude.hpp",
        ];
        let wave_size = format!("-DWAVEMMA_WAVE_SIZE={}", target.wave_size());
        fixed.into_iter().map(Into::into).chain([wave_size]).chain(source.define_flags()).collect()
    }

    fn run(&self, source: &Source, target: Target, flags: &[String], _: Emit) -> Result<Vec<u8>> {
        self.0.compile(source, target, flags)
    }
}
