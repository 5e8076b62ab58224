//! Compiling a kernel for the emulator, with the host's C++ compiler.
//!
//! It takes two steps, because the link depends on what the object holds: each static shared array
//! gets a red zone, and each `extern __shared__` one is bound to the block's dynamic memory.

use std::path::Path;

use object::read::elf::{ElfFile64, ElfSymbol64, FileHeader};
use object::{Endianness, Object, ObjectSection, ObjectSymbol, SectionKind, SymbolKind};

use super::choice::{Candidate, Opened};
use super::program::{Program, versions_of};
use super::{
    Compiler, CompilerInfo, Emit, HEADERS, Source, Workspace, compiler_for, entries, parameters,
};
use crate::codegen::emulator_builtins;
use crate::error::{Error, Result};
use crate::target::Target;

/// An index that is off by less than this cannot reach the next shared array.
const RED_ZONE_BYTES: u64 = 64 << 10;

/// The macros that select a kind of build, in the flags as in the C++.
const CHECKS: &str = "WAVEMMA_CHECKS";
const DEBUG: &str = "WAVEMMA_DEBUG";

/// What both steps are given.
const COMMON_FLAGS: &str = "-std=c++17 -w -fPIC -fvisibility=hidden -ffunction-sections \
    -fdata-sections -fno-omit-frame-pointer -fno-optimize-sibling-calls -fno-strict-aliasing \
    -U_FORTIFY_SOURCE -fno-builtin-printf";

/// A lane that faults is abandoned, not unwound. A frame larger than its stack must hit the guard
/// page, not leap over it. An endless loop must stay one.
const KERNEL_FLAGS: &str = "-xc++ -c -fno-exceptions -fstack-clash-protection -fno-finite-loops \
    -fno-threadsafe-statics -DWAVEMMA_EMULATOR -includewavemma-internal/emulator/prelude.hpp";

/// As `nomerge` does for clang, these keep the calls of two branches apart.
const GCC_FLAGS: &str = "-fno-crossjumping -fno-tree-tail-merge -fno-gnu-unique";

/// A call before every access, on every branch, and for a misaligned pointer.
const CLANG_CHECKS: &str = "-fsanitize=kernel-address,alignment -fno-sanitize-recover=alignment \
    -fsanitize-coverage=trace-pc,no-prune -mllvm -asan-instrumentation-with-call-threshold=0 \
    -mllvm -asan-stack=0 -mllvm -asan-globals=0 -mllvm -asan-opt-same-temp=0 \
    -mllvm -asan-opt-globals=0 -mllvm -asan-opt-stack=1 -mllvm -asan-instrument-atomics=0";
const GCC_CHECKS: &str = "-fsanitize=thread,alignment -fno-sanitize-recover=alignment \
    -fsanitize-coverage=trace-pc --param=tsan-instrument-func-entry-exit=0 -fno-builtin-memcpy \
    -fno-builtin-memmove -fno-builtin-memset";

const LINK_FLAGS: &str = "-O2 -shared -Wl,--no-undefined,--gc-sections,--as-needed,-Bsymbolic \
    -Wl,--wrap=printf,--wrap=__assert_fail,--wrap=memcpy,--wrap=memmove,--wrap=memset \
    kernel.o -xc++";

/// What the link step compiles.
const HOOKS: &str = "wavemma-internal/emulator/hooks.hpp";

/// How a kernel is built for the emulator.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Build {
    /// It reports its accesses and counts its steps.
    pub checks: bool,
    /// It is not optimised, and a debugger sees its variables.
    pub debug: bool,
}

struct Host(Program);

/// clang first, since users' kernels use its extensions.
pub(super) fn candidates() -> impl Iterator<Item = Candidate> {
    let others = ["amdclang++", "g++", "c++"].map(Into::into);
    Candidate::each(versions_of("clang++").chain(others), open)
}

pub(super) fn open(path: &Path) -> Opened {
    let mut program = Program::open(path)?;
    let hooks = HEADERS.iter().filter(|(name, _)| *name == HOOKS).map(|(_, text)| *text);
    program.identity.extend(hooks.chain([LINK_FLAGS]));
    Ok(Box::new(Host(program)))
}

/// `source` with the target's macros and builtins before it, and its entry points after it.
pub(super) fn prepared(source: &Source, target: Target, kernels: &[&str], build: Build) -> Source {
    // They come after the C library's headers, which would take them for a GPU compiler's.
    let mut macros = String::new();
    for (name, value) in target.predefined_macros() {
        macros += &format!("#undef {name}\n#define {name} {value}\n");
    }
    macros += &format!("#define WAVEMMA_EMULATED_RDNA {}\n", u8::from(target.is_rdna()));
    if !source.is_built_in {
        macros.extend(compiler_for(target).map(Compiler::version_macros));
    }
    let mut source = source
        .clone()
        .header("wavemma-internal/emulator/target.hpp", macros + &emulator_builtins(target));
    for (name, _) in [(CHECKS, build.checks), (DEBUG, build.debug)].iter().filter(|it| it.1) {
        source = source.define(*name, 1);
    }
    if kernels.is_empty() {
        return source;
    }
    let entry = |name| format!("wavemma_entry_of<&::{name} >(), ");
    let list: String = kernels.iter().map(entry).collect();
    let entries =
        format!("extern \"C\" WAVEMMA_TABLE const wavemma_entry wavemma_entries[] = {{{list}}};");
    entries::appended(source, &(parameters::tables(kernels) + &entries))
}

fn words(flags: &str) -> impl Iterator<Item = String> {
    flags.split_whitespace().map(Into::into)
}

fn has(source: &Source, name: &str) -> bool {
    source.defines.iter().any(|(defined, _)| defined == name)
}

/// What the link step must know of an object.
struct Needs {
    /// Where the size of each static shared array's section is kept.
    size_fields: Vec<usize>,
    dynamic_arrays: Vec<String>,
    /// Each kernel that has `__cluster_dims__`, and its size.
    clusters: Vec<(String, u32)>,
    has_entries: bool,
}

fn needs(object: &[u8]) -> object::Result<Needs> {
    let file = ElfFile64::<Endianness>::parse(object)?;
    type Header = object::elf::SectionHeader64<Endianness>;
    let table = file.elf_header().e_shoff(file.endian()) as usize;
    let arrays = file.sections().filter(|section| section.kind() == SectionKind::UninitializedTls);
    let field = |index| table + index * size_of::<Header>() + std::mem::offset_of!(Header, sh_size);
    let dynamic = file.symbols().filter(|it| it.is_undefined() && it.kind() == SymbolKind::Tls);
    let cluster = |symbol: ElfSymbol64<Endianness>| {
        let section = file.section_by_index(symbol.section_index()?).ok()?;
        let size = (section.align() / 64).checked_ilog2().filter(|size| *size > 1)?;
        Some((symbol.name().ok()?.to_owned(), size)).filter(|_| symbol.kind() == SymbolKind::Text)
    };
    Ok(Needs {
        clusters: file.symbols().filter_map(cluster).collect(),
        size_fields: arrays.map(|section| field(section.index().0)).collect(),
        dynamic_arrays: dynamic.map(|it| it.name().map(Into::into)).collect::<Result<_, _>>()?,
        has_entries: file.symbol_by_name("wavemma_entries").is_some(),
    })
}

impl Compiler for Host {
    fn info(&self) -> CompilerInfo {
        self.0.info()
    }

    fn identity(&self) -> &str {
        &self.0.identity
    }

    fn stand_ins(&self) -> &'static [&'static str] {
        &["hip_headers"]
    }

    fn flags(&self, source: &Source, target: Target, _: Emit) -> Vec<String> {
        let is_clang = self.0.identity.contains("clang version");
        let level = if has(source, DEBUG) { "-O0 -g" } else { "-O1 -g1" };
        let own = if is_clang { "" } else { GCC_FLAGS };
        let checks = match (has(source, CHECKS), is_clang) {
            (false, _) => "",
            (true, true) => CLANG_CHECKS,
            (true, false) => GCC_CHECKS,
        };
        let wave_size = format!("-DWAVEMMA_WAVE_SIZE={}", target.wave_size());
        let flags = [COMMON_FLAGS, KERNEL_FLAGS, level, own, checks, &wave_size];
        flags.into_iter().flat_map(words).chain(source.define_flags()).collect()
    }

    fn preprocess(&self, workspace: &Workspace, flags: &[String]) -> Result<Option<String>> {
        // With debug information, gcc would name the current folder as if it were a file.
        let flags = [flags, &["-g0".to_owned()]].concat();
        self.0.preprocess(workspace, &flags).map(Some)
    }

    fn run(&self, workspace: &Workspace, flags: &[String], _: Emit) -> Result<Vec<u8>> {
        let Workspace { source, target, scratch, .. } = workspace;
        let mut object = self.0.compile(workspace, flags)?;
        let needs = needs(&object).map_err(|cause| {
            Error::missing("emulator", format!("it needs a 64-bit Linux host ({cause})"))
        })?;
        for field in needs.size_fields {
            let size = bytemuck::pod_read_unaligned::<u64>(&object[field..][..8]);
            object[field..][..8].copy_from_slice(&(size + RED_ZONE_BYTES).to_ne_bytes());
        }
        scratch.write("kernel.o", &object)?;

        let mut flags: Vec<String> =
            [COMMON_FLAGS, LINK_FLAGS].into_iter().flat_map(words).collect();
        flags.push(workspace.ours().join(HOOKS).display().to_string());
        flags.push(format!("-DWAVEMMA_WAVE_SIZE={}", target.wave_size()));
        flags.push(format!("-DWAVEMMA_SHARED_BYTES={}", target.shared_bytes()));
        let kinds = [CHECKS, DEBUG].into_iter().filter(|name| has(source, name));
        flags.extend(kinds.map(|name| format!("-D{name}")));
        flags.extend(has(source, DEBUG).then(|| "-g".to_owned()));
        let others = needs.dynamic_arrays.iter().filter(|name| *name != "wavemma_dynamic_shared");
        flags.extend(others.map(|name| format!("-Wl,--defsym={name}=wavemma_dynamic_shared")));
        let clusters = needs.clusters.iter();
        flags.extend(
            clusters.map(|(name, size)| format!("-Wl,--defsym=wavemma_cluster_{name}={size}")),
        );
        if needs.has_entries {
            // The other kernels go, and their shared arrays with them.
            let exports = "{ global: wavemma_entries; wavemma_parameters_*; wavemma_start; wavemma_shared_base; local: *; };";
            scratch.write("exports.map", exports.as_bytes())?;
            flags.push("-Wl,--version-script=exports.map".to_owned());
        }
        self.0.link(workspace, &flags)
    }
}
