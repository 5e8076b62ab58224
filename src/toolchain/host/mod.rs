//! Compiling for the emulator, with the host's C++ compiler.
//!
//! clang reads a user's source with its HIP front end, as it would for the GPU, and that code is then
//! lowered to the host's. Any compiler can read a file of kernels as plain C++ instead.

mod front_end;
mod link;
mod plain;

pub(crate) use front_end::{Unit, compile_object, link_program};
pub(crate) use link::{RED_ZONE_BYTES, link_units};
pub(super) use plain::{candidates, open, prepared};

use super::{
    Compiler, Emit, Manifest, Source, advice, build, compiler_for, emulator_compiler, entries,
};
use crate::codegen::emulator_builtins;
use crate::error::{Error, Result};
use crate::target::{Fp8Encoding, Target};

/// The macros that select a kind of build, in the flags as in the C++.
const CHECKS: &str = "WAVEMMA_CHECKS";
const DEBUG: &str = "WAVEMMA_DEBUG";

/// What every step is given.
const COMMON_FLAGS: &str = "-w -fPIC -ffunction-sections -fdata-sections -fno-omit-frame-pointer \
    -fno-optimize-sibling-calls -fno-strict-aliasing -U_FORTIFY_SOURCE -fno-builtin-printf";

/// An endless loop must stay one.
const KERNEL_FLAGS: &str = "-fvisibility=hidden -fno-finite-loops -fno-threadsafe-statics \
    -DWAVEMMA_EMULATOR -includewavemma-internal/emulator/prelude.hpp";

/// A call before every access.
const CLANG_CHECKS: &str = "-fsanitize=kernel-address \
    -mllvm -asan-instrumentation-with-call-threshold=0 -mllvm -asan-stack=0 -mllvm -asan-globals=0 \
    -mllvm -asan-opt-same-temp=0 -mllvm -asan-opt-globals=0 -mllvm -asan-opt-stack=1 \
    -mllvm -asan-instrument-atomics=0";

/// By it the checks know a variable that was never set.
const PATTERN: &str = "-ftrivial-auto-var-init=pattern";

/// How a kernel is built for the emulator.
#[derive(Clone, Copy, Debug, Default, serde::Serialize, serde::Deserialize)]
pub(crate) struct Build {
    /// It reports its accesses and counts its steps.
    pub checks: bool,
    /// It is not optimised, and a debugger sees its variables.
    pub debug: bool,
}

impl Build {
    fn macros(self) -> impl Iterator<Item = &'static str> {
        [(CHECKS, self.checks), (DEBUG, self.debug)].into_iter().filter(|it| it.1).map(|it| it.0)
    }

    fn level(self) -> &'static str {
        if self.debug { "-O0 -g" } else { "-O1 -g1" }
    }
}

fn words(flags: &[&str]) -> Vec<String> {
    flags.iter().flat_map(|it| it.split_whitespace()).map(Into::into).collect()
}

/// `source`, with the headers that give it the target's macros and builtins. Under the front end, the
/// pass for the host must not see those of the processor.
fn with_target(source: &Source, target: Target) -> Source {
    let in_device = "#if !defined(WAVEMMA_HOST_PASS)\n";
    let (of_both, of_device): (Vec<_>, Vec<_>) = target
        .predefined_macros()
        .into_iter()
        .partition(|(name, _)| name == "__CUDACC__" || name == "__HIPCC__");
    let lines = |macros: Vec<(String, String)>| -> String {
        macros
            .iter()
            .map(|(name, value)| format!("#undef {name}\n#define {name} {value}\n"))
            .collect()
    };
    let mut macros = format!("{}{in_device}{}#endif\n", lines(of_both), lines(of_device));
    let traits = [
        ("RDNA", target.is_rdna()),
        ("FP8", target.fp8().is_some()),
        ("FNUZ", target.fp8() == Some(Fp8Encoding::Fnuz)),
    ];
    macros.extend(
        traits.map(|(name, has)| format!("#define WAVEMMA_EMULATED_{name} {}\n", u8::from(has))),
    );
    if source.is_program() && target.compute_capability().is_some() {
        macros += "#define __CUDACC_VER_MAJOR__ 12\n#define __CUDACC_VER_MINOR__ 8\n";
    } else if !source.is_built_in {
        macros.extend(compiler_for(target).map(Compiler::version_macros));
    }
    let builtins =
        format!("#include \"amd_numbers.hpp\"\n{in_device}{}#endif\n", emulator_builtins(target));
    let source = source.clone().header("wavemma-internal/emulator/target.hpp", macros);
    source.header("wavemma-internal/emulator/matrix_builtins.hpp", builtins)
}

/// Says that it was the emulator's build which failed.
fn of_emulator(mut error: Error) -> Error {
    if let Error::Compile { target, .. } = &mut error {
        *target = format!("the emulator, as {target}");
    }
    advice::added(error, true)
}

/// A shared library that holds `kernels`. The manifest, if the front end made it, says where;
/// otherwise `wavemma_entries` lists them.
pub(crate) fn compile_for_emulator(
    source: &Source,
    target: Target,
    kernels: &[&str],
    kind: Build,
) -> Result<(Vec<u8>, Option<Manifest>)> {
    let host = emulator_compiler()?;
    let as_plain = || {
        let with = |kernels, kind| {
            build(host, &prepared(source, target, kernels, kind), target, Emit::Object)
                .map_err(of_emulator)
        };
        let symbols = || entries::kernel_symbols(&with(&[], Build::default())?);
        Ok((
            with(kernels, kind).map_err(|error| entries::explained(error, kernels, symbols))?,
            None,
        ))
    };
    let Some(clang) = host.program().filter(|it| it.is_clang() && !source.is_built_in) else {
        return as_plain();
    };
    let with = |kernels| front_end::compile_kernels(clang, source, target, kernels, kind);
    let symbols = || Ok(with(&[])?.manifest.kernels.into_iter().map(|it| it.symbol).collect());
    match with(kernels) {
        Ok(unit) => Ok((link_units(&[&unit])?, Some(unit.manifest))),
        // Code under `#ifdef WAVEMMA_EMULATOR` may use the host's libraries, and this clang may not
        // know the target.
        Err(error) => as_plain().map_err(|_| entries::explained(error, kernels, symbols)),
    }
}
