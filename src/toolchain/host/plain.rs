//! Compiling a file of kernels as plain C++, in which HIP's keywords are macros.

use std::path::Path;

use super::link::link_object;
use super::{
    Build, CHECKS, CLANG_CHECKS, COMMON_FLAGS, DEBUG, KERNEL_FLAGS, PATTERN, with_target, words,
};
use crate::error::Result;
use crate::target::Target;
use crate::toolchain::choice::{Candidate, Opened};
use crate::toolchain::program::{Program, ask, versions_of};
use crate::toolchain::{
    Compiler, CompilerInfo, Emit, Source, StandIns, Workspace, entries, parameters,
};

/// A lane that faults is abandoned, not unwound. A frame larger than its stack must hit the guard
/// page, not leap over it.
const PLAIN_FLAGS: &str = "-xc++ -c -fno-exceptions -fstack-clash-protection";

/// As `nomerge` does for clang, these keep the calls of two branches apart.
const GCC_FLAGS: &str = "-fno-crossjumping -fno-tree-tail-merge -fno-gnu-unique";

/// A call in every block: pruning would leave out an endless loop of one.
const CLANG_STEPS: &str = "-fsanitize-coverage=bb,trace-pc,no-prune";

const GCC_CHECKS: &str = "-fsanitize=thread -fsanitize-coverage=trace-pc \
    --param=tsan-instrument-func-entry-exit=0 -fno-builtin-memcpy -fno-builtin-memmove \
    -fno-builtin-memset";

struct Host {
    program: Program,
    /// The flags for the checks that g++ has from version 12 on.
    later_checks: Vec<String>,
}

/// clang first, since users' kernels use its extensions.
pub(in crate::toolchain) fn candidates() -> impl Iterator<Item = Candidate> {
    let others = ["amdclang++", "g++", "c++"].map(Into::into);
    let in_rocm = crate::toolchain::clang::in_rocm().map(|it| it.with_file_name("clang++"));
    Candidate::each(versions_of("clang++").chain(others).chain(in_rocm), open)
}

pub(in crate::toolchain) fn open(path: &Path) -> Opened {
    let mut program = Program::open(path)?;
    program.identity += &super::link::identity();
    let volatile = if program.is_clang() { "" } else { " --param=tsan-distinguish-volatile=1" };
    let later = format!("{PATTERN}{volatile}");
    let has_them = ask(&program.path, &format!("{later} -E -xc++ -")).is_ok();
    let later_checks = words(&[if has_them { &later } else { "" }]);
    Ok(Box::new(Host { program, later_checks }))
}

/// `source` with the target's macros and builtins before it, and its entry points after it.
pub(in crate::toolchain) fn prepared(
    source: &Source,
    target: Target,
    kernels: &[&str],
    build: Build,
) -> Source {
    let source =
        build.macros().fold(with_target(source, target), |source, name| source.define(name, 1));
    if kernels.is_empty() {
        return source;
    }
    let list: String =
        kernels.iter().map(|name| format!("wavemma_entry_of<&::{name} >(), ")).collect();
    let entries =
        format!("extern \"C\" WAVEMMA_TABLE const wavemma_entry wavemma_entries[] = {{{list}}};");
    entries::appended(source, &(parameters::tables(kernels) + &entries))
}

fn build_of(source: &Source) -> Build {
    Build { checks: source.defines(CHECKS), debug: source.defines(DEBUG) }
}

impl Compiler for Host {
    fn info(&self) -> CompilerInfo {
        self.program.info()
    }

    fn identity(&self) -> &str {
        &self.program.identity
    }

    fn program(&self) -> Option<&Program> {
        Some(&self.program)
    }

    fn stand_ins(&self) -> StandIns {
        StandIns::ALL
    }

    fn flags(&self, source: &Source, target: Target, _: Emit) -> Vec<String> {
        let (build, is_clang) = (build_of(source), self.program.is_clang());
        let own = if is_clang { "" } else { GCC_FLAGS };
        let wave_size = format!("-DWAVEMMA_WAVE_SIZE={}", target.wave_size());
        let mut flags =
            words(&[COMMON_FLAGS, KERNEL_FLAGS, PLAIN_FLAGS, build.level(), own, &wave_size]);
        if build.checks {
            flags.extend(words(&[
                if is_clang { CLANG_CHECKS } else { GCC_CHECKS },
                if is_clang { CLANG_STEPS } else { "" },
                "-fsanitize=alignment",
            ]));
            flags.extend_from_slice(&self.later_checks);
        }
        flags.into_iter().chain(source.language_flags()).collect()
    }

    fn preprocess(&self, workspace: &Workspace, flags: &[String]) -> Result<Option<String>> {
        // With debug information, gcc would name the current folder as if it were a file.
        let flags = [flags, &["-g0".to_owned()]].concat();
        self.program.preprocess(workspace, &flags).map(Some)
    }

    fn run(&self, workspace: &Workspace, flags: &[String], _: Emit) -> Result<Vec<u8>> {
        let object = self.program.compile(workspace, flags)?;
        link_object(&self.program, workspace, &[&object], build_of(workspace.source))
    }
}
