//! Finding compilers, running them, and keeping what they make.
//!
//! | for | compiler | override |
//! |---|---|---|
//! | AMD targets | the first clang that has the target and its `lld`: ROCm's, pip's, the newest on `PATH`. Else hipRTC | `WAVEMMA_CLANG`, `WAVEMMA_HIPRTC` |
//! | NVIDIA targets | the first NVRTC that has the target, and whose code the driver runs | `WAVEMMA_NVRTC` |
//! | the emulator | clang++, g++ or c++ on `PATH` | `WAVEMMA_CXX` |
//!
//! Each is looked for once in a process. Results are cached under `WAVEMMA_CACHE_DIR`, by default
//! the user's cache folder.

mod advice;
mod cache;
mod choice;
mod clang;
mod entries;
mod hiprtc;
mod host;
mod include_dir;
mod included;
pub(crate) mod installs;
pub(crate) mod library;
mod lowering;
mod nvrtc;
mod parameters;
mod prelude;
mod program;
mod rtc;
mod source;
mod stats;
mod workspace;

use std::path::Path;

pub(crate) use choice::check_compiles_for_this_machine;
pub use choice::{CompilerFor, CompilerInfo, find_compiler};
use choice::{compiler_for, emulator_compiler};
pub(crate) use entries::{check_kernel_name, compile_kernels, demangled};
pub(crate) use host::{
    Build, RED_ZONE_BYTES, Unit, compile_for_emulator, compile_object, link_program, link_units,
};
pub use include_dir::include_dir;
pub use installs::set_python_packages;
pub(crate) use lowering::Manifest;
pub(crate) use parameters::{Holds, Parameter, declared_launch, element_of_kind, parameters};
pub use source::Source;
pub(crate) use source::{check_identifier, kernel_source};
pub use stats::{KernelStats, stats};
pub(crate) use workspace::our_header;
use workspace::{StandIns, Workspace};

use crate::error::{Error, Result};
pub use crate::output::{is_same_file, is_stream, remove_temporary_files, write_file};
use crate::progress::Task;
use crate::target::Target;

/// Our headers, each under the name by which it is included.
pub(crate) const HEADERS: &[(&str, &str)] = include!(concat!(env!("OUT_DIR"), "/headers.rs"));

/// What to make of a source.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Emit {
    /// What a driver loads: an AMD code object or a cubin.
    Object,
    /// As `Object`, in a compressed bundle if the compiler can make one: clang from 18 on, with its
    /// `clang-offload-bundler`. HIP loads these from 6.2 on.
    CompressedObject,
    /// AMD assembly or PTX, as text.
    Assembly,
}

trait Compiler: Send + Sync {
    fn info(&self) -> CompilerInfo;

    /// Changes whenever the compiler, or anything that it brings in, does.
    fn identity(&self) -> &str;

    /// Why it cannot build for `target`, if it cannot.
    fn lacks(&self, _target: Target) -> Option<String> {
        None
    }

    /// Why this machine's driver cannot load its code, if it cannot.
    fn too_new(&self) -> Option<String> {
        None
    }

    /// Lines that define the version macros that a source sees under it.
    fn version_macros(&self) -> String {
        String::new()
    }

    /// Itself, unless it is a library.
    fn program(&self) -> Option<&program::Program> {
        None
    }

    fn stand_ins(&self) -> StandIns;

    fn flags(&self, source: &Source, target: Target, emit: Emit) -> Vec<String>;

    /// The source after preprocessing, with line markers, as far as it gets; `None` if the compiler
    /// cannot show that.
    fn preprocess(&self, workspace: &Workspace, flags: &[String]) -> Result<Option<String>>;

    fn run(&self, workspace: &Workspace, flags: &[String], emit: Emit) -> Result<Vec<u8>>;
}

/// Compiles `source` for a GPU, which need not be present.
///
/// HIP's keywords, indices and math are there without an include, and so is the folder that holds
/// `<wavemma/wavemma.hpp>`.
pub fn compile(source: &Source, target: Target, emit: Emit) -> Result<Vec<u8>> {
    build(compiler_for(target)?, source, target, emit).map_err(|error| advice::added(error, false))
}

/// Fails if `target`'s own compiler would refuse `source` or lacks one of its `kernels`. The
/// emulator's compiler is the laxer: it may take the host's libraries, and a missing `__device__`.
///
/// Gives `false`, having checked nothing, if no compiler here can build for `target`.
pub fn check_for_gpu(source: &Source, target: Target, kernels: &[&str]) -> Result<bool> {
    kernels.iter().try_for_each(|name| check_kernel_name(name))?;
    match compile_kernels(source, target, kernels) {
        Err(_) if choice::check_builds_for(target).is_err() => Ok(false),
        outcome => outcome.map(|_| true),
    }
}

/// Whether `text` compiles as HIP with the vendor's headers in `include`.
pub(crate) fn compiles_against(include: &Path, text: &str) -> Result<bool> {
    let (source, target) = (Source::new("probe.hip", text), const { Target::named("gfx942") });
    let include = std::path::absolute(include).map_err(Error::io("find", include))?;
    let (workspace, flags) =
        (Workspace::new(&source, target, StandIns::NONE)?, clang::flags_with_headers_in(&include));
    match compiler_for(target)?.run(&workspace, &flags, Emit::Assembly) {
        Err(Error::Compile { .. }) => Ok(false),
        outcome => outcome.map(|_| true),
    }
}

/// The cache's code for `source`, or else the compiler's.
///
/// A user's source may read any file, so it is preprocessed each time, and the result is part of its
/// key. Our own read only our headers, which their entries list.
fn build(compiler: &dyn Compiler, source: &Source, target: Target, emit: Emit) -> Result<Vec<u8>> {
    source.check()?;
    let flags = compiler.flags(source, target, emit);
    let mut key = cache::Key::default();
    key.add([compiler.identity(), &format!("{target} {emit:?}"), &source.name, &source.text]);
    key.add(flags.iter().chain([&source.define_lines()]).map(String::as_str));
    key.add(source.headers.iter().flat_map(|(name, text)| [name.as_str(), text]));
    if source.is_built_in
        && let Some(code) = key.load()
    {
        return Ok(code);
    }

    let workspace = Workspace::new(source, target, compiler.stand_ins())?;
    let preprocessed = compiler.preprocess(&workspace, &flags)?;
    let run = || {
        let _task = Task::start(format!("compiling {} for {target}", source.name), 1);
        let mut needed = flags.clone();
        needed.retain(|flag| {
            flag != prelude::WITH_LIBRARY
                || preprocessed.as_deref().is_none_or(prelude::needs_library)
        });
        compiler.run(&workspace, &needed, emit)
    };
    if source.is_built_in {
        let headers = match &preprocessed {
            Some(text) => included::our_headers(text, &workspace),
            None => HEADERS.iter().map(|(name, _)| *name).collect(),
        };
        return run().inspect(|code| key.store(&headers, code));
    }
    let Some(text) = &preprocessed else { return run() };
    // Debug information names the folder.
    key.add(
        [text, &*workspace.folder().to_string_lossy()]
            .map(|it| workspace.scrubbed(it))
            .iter()
            .map(String::as_str),
    );
    if let Some(code) = key.load() {
        return Ok(code);
    }
    let code = run()?;
    // A file may have been saved meanwhile.
    if compiler.preprocess(&workspace, &flags)? == preprocessed {
        key.store(&[], &code);
    }
    Ok(code)
}
