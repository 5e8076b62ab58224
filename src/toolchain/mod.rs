//! Finding compilers, running them, and keeping what they make.
//!
//! | for | compiler | override |
//! |---|---|---|
//! | AMD targets | ROCm's clang under `ROCM_PATH` or `/opt/rocm`, else the newest on `PATH` | `WAVEMMA_CLANG` |
//! | NVIDIA targets | NVRTC under `CUDA_HOME` or `/usr/local/cuda`, else the loader's | `WAVEMMA_NVRTC` |
//! | the emulator | clang++, g++ or c++ on `PATH` | `WAVEMMA_CXX` |
//!
//! Each is looked for once in a process. Results are cached under `WAVEMMA_CACHE_DIR`, by default
//! the user's cache folder.

mod cache;
mod clang;
mod host;
mod include_dir;
mod includes;
pub(crate) mod library;
mod nvrtc;
mod program;
mod source;

use std::path::Path;
use std::sync::OnceLock;

pub(crate) use clang::rocm_folder;
pub use include_dir::include_dir;
pub(crate) use nvrtc::cuda_folders;
pub use source::Source;
pub(crate) use source::check_identifier;

use crate::error::{Error, Result};
use crate::progress::Task;
use crate::target::{Target, Vendor};

/// Our headers, each under the name by which it is included.
const HEADERS: &[(&str, &str)] = include!(concat!(env!("OUT_DIR"), "/headers.rs"));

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

/// Which of the three compilers.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum CompilerFor {
    /// The one for a vendor's GPUs.
    Gpu(Vendor),
    /// The host's, which compiles kernels for the emulator.
    Emulator,
}

/// A compiler that was found on this machine.
#[derive(Clone, Debug, serde::Serialize)]
#[non_exhaustive]
pub struct CompilerInfo {
    /// Its file.
    pub path: String,
    /// Its own account of its version.
    pub version: String,
}

trait Compiler: Send + Sync {
    fn info(&self) -> CompilerInfo;

    /// Changes whenever the compiler, or anything that it brings in, does.
    fn identity(&self) -> &str;

    fn flags(&self, source: &Source, target: Target, emit: Emit) -> Vec<String>;

    fn run(&self, source: &Source, target: Target, flags: &[String], emit: Emit)
    -> Result<Vec<u8>>;
}

fn compiler(purpose: CompilerFor) -> Result<&'static dyn Compiler> {
    type Found = Result<Box<dyn Compiler>, String>;
    static FOUND: [OnceLock<Found>; 3] = [const { OnceLock::new() }; 3];
    let (slot, what, find): (usize, &str, fn() -> Found) = match purpose {
        CompilerFor::Gpu(Vendor::Amd) => (0, "compiler for AMD GPUs", clang::find),
        CompilerFor::Gpu(Vendor::Nvidia) => (1, "compiler for NVIDIA GPUs", nvrtc::find),
        CompilerFor::Emulator => (2, "C++ compiler for the emulator", host::find),
    };
    FOUND[slot].get_or_init(find).as_deref().map_err(|detail| Error::missing(what, detail))
}

/// The compiler that serves `purpose` here, or what was looked for and how to get it.
pub fn find_compiler(purpose: CompilerFor) -> Result<CompilerInfo> {
    Ok(compiler(purpose)?.info())
}

/// Compiles `source` for a GPU, which need not be present.
///
/// HIP's keywords, indices and math are there without an include, and so is the folder that holds
/// `<wavemma/wavemma.hpp>`.
pub fn compile(source: &Source, target: Target, emit: Emit) -> Result<Vec<u8>> {
    let compiler = compiler(CompilerFor::Gpu(target.vendor()))?;
    let source = source.gathered()?.0;
    match build(compiler, &source, target, emit) {
        // If the fault is the source's, this reports it.
        Err(Error::Compile { .. }) if emit == Emit::CompressedObject => {
            build(compiler, &source, target, Emit::Object)
        }
        outcome => outcome,
    }
}

/// A shared library in which `wavemma_entries` lists the entry points of `kernels`.
pub(crate) fn compile_for_emulator(
    source: &Source,
    target: Target,
    kernels: &[&str],
) -> Result<Vec<u8>> {
    build(
        compiler(CompilerFor::Emulator)?,
        &host::prepared(&source.gathered()?.0, target, kernels),
        target,
        Emit::Object,
    )
}

/// Whether `text` compiles as HIP with the vendor's headers in `include`. It is never cached, since
/// the key would not cover those headers.
pub(crate) fn compiles_against(include: &Path, text: &str) -> Result<bool> {
    let (clang, source) =
        (compiler(CompilerFor::Gpu(Vendor::Amd))?, Source::new("probe.hip", text));
    let include = std::path::absolute(include).map_err(Error::io("find", include))?;
    let flags = clang::flags_with_headers_in(&include);
    match clang.run(&source, const { Target::named("gfx942") }, &flags, Emit::Assembly) {
        Err(Error::Compile { .. }) => Ok(false),
        outcome => outcome.map(|_| true),
    }
}

fn build(compiler: &dyn Compiler, source: &Source, target: Target, emit: Emit) -> Result<Vec<u8>> {
    source.check()?;
    let flags = compiler.flags(source, target, emit);
    let mut key = cache::Key::new();
    key.add([compiler.identity(), &format!("{target} {emit:?}"), &source.name, &source.text]);
    key.add(flags.iter().map(String::as_str));
    key.add(source.headers.iter().flat_map(|(name, text)| [name.as_str(), text]));
    cache::get_or_build(&key, || {
        let _task = Task::start(format!("compiling {} for {target}", source.name), 1);
        compiler.run(source, target, &flags, emit)
    })
}

fn refusal(source: &Source, target: Target, log: &str) -> Error {
    Error::Compile {
        file: source.name.clone(),
        target: target.to_string(),
        log: log.trim().to_owned(),
    }
}
