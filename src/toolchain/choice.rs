//! Which of this machine's compilers serves a target.

use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::sync::{LazyLock, Mutex, PoisonError};

use super::{Compiler, Emit, Source, clang, compile, hiprtc, host, nvrtc};
use crate::error::{Error, Result};
use crate::target::{Target, Vendor};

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

/// A compiler, or what is wrong with the file; nothing if there is no such file.
pub(super) type Opened = Result<Box<dyn Compiler>, Option<String>>;

/// A file that may be a compiler.
pub(super) struct Candidate {
    pub path: PathBuf,
    /// The environment variable that named it.
    pub variable: Option<&'static str>,
    pub open: fn(&Path) -> Opened,
}

impl Candidate {
    /// The file that `variable` names, if it is set.
    pub(super) fn named_by(variable: &'static str, open: fn(&Path) -> Opened) -> Option<Self> {
        let path = std::env::var_os(variable).filter(|path| !path.is_empty())?.into();
        Some(Self { path, variable: Some(variable), open })
    }

    pub(super) fn each(
        paths: impl Iterator<Item = PathBuf>,
        open: fn(&Path) -> Opened,
    ) -> impl Iterator<Item = Self> {
        paths.map(move |path| Self { path, variable: None, open })
    }

    /// Each is opened once in a process, and stays open.
    fn opened(&self, purpose: CompilerFor) -> &'static Opened {
        type Known = HashMap<(CompilerFor, PathBuf), &'static Opened>;
        static KNOWN: LazyLock<Mutex<Known>> = LazyLock::new(Mutex::default);
        let mut known = KNOWN.lock().unwrap_or_else(PoisonError::into_inner);
        let open = || &*Box::leak(Box::new((self.open)(&self.path)));
        known.entry((purpose, self.path.clone())).or_insert_with(open)
    }
}

/// The best first. A variable that names one rules out the others.
fn candidates(purpose: CompilerFor) -> Box<dyn Iterator<Item = Candidate>> {
    let named = match purpose {
        CompilerFor::Gpu(Vendor::Amd) => Candidate::named_by("WAVEMMA_CLANG", clang::open),
        CompilerFor::Gpu(Vendor::Nvidia) => Candidate::named_by("WAVEMMA_NVRTC", nvrtc::open),
        CompilerFor::Emulator => Candidate::named_by("WAVEMMA_CXX", host::open),
    };
    match (named, purpose) {
        (Some(named), _) => Box::new([named].into_iter()),
        (_, CompilerFor::Gpu(Vendor::Amd)) => {
            Box::new(clang::candidates().chain(hiprtc::candidates()))
        }
        (_, CompilerFor::Gpu(Vendor::Nvidia)) => Box::new(nvrtc::candidates()),
        (_, CompilerFor::Emulator) => Box::new(host::candidates()),
    }
}

/// The first that builds for `target` and whose code runs here; else the first that builds for it.
fn search(purpose: CompilerFor, target: Option<Target>) -> Result<&'static dyn Compiler, String> {
    let (mut faults, mut too_new) = (Vec::new(), None);
    for candidate in candidates(purpose) {
        let fault = match candidate.opened(purpose) {
            Ok(compiler) => match target.and_then(|target| compiler.lacks(target)) {
                None if compiler.too_new().is_none() => return Ok(&**compiler),
                None => {
                    too_new.get_or_insert(&**compiler);
                    continue;
                }
                Some(fault) => fault,
            },
            Err(None) if candidate.variable.is_none() => continue,
            Err(fault) => fault.clone().unwrap_or("is not there".to_owned()),
        };
        let named = candidate.variable.map(|variable| format!("{variable} is set, but "));
        faults.push(format!("{}{} {fault}", named.unwrap_or_default(), candidate.path.display()));
    }
    too_new
        .ok_or_else(|| if faults.is_empty() { "found none".to_owned() } else { faults.join("; ") })
}

fn choose(purpose: CompilerFor, target: Option<Target>) -> Result<&'static dyn Compiler> {
    type Chosen = HashMap<(CompilerFor, Option<Target>), Result<&'static dyn Compiler, String>>;
    static CHOSEN: LazyLock<Mutex<Chosen>> = LazyLock::new(Mutex::default);
    let mut chosen = CHOSEN.lock().unwrap_or_else(PoisonError::into_inner);
    let found = chosen.entry((purpose, target)).or_insert_with(|| search(purpose, target));
    let (what, places, way_out) = match purpose {
        CompilerFor::Gpu(Vendor::Amd) => (
            "compiler for AMD GPUs",
            "clang in ROCm, in pip's packages and on PATH, then for hipRTC",
            "Install ROCm, or clang-22 and lld-22 (later ones for a later target), or set ROCM_PATH \
             or WAVEMMA_CLANG",
        ),
        CompilerFor::Gpu(Vendor::Nvidia) => (
            "compiler for NVIDIA GPUs",
            "NVRTC in the CUDA toolkit, in pip's packages and on the library path",
            nvrtc::HOW_TO_INSTALL,
        ),
        CompilerFor::Emulator => (
            "C++ compiler for the emulator",
            "clang++, g++ and c++ on PATH",
            "Install one, or set WAVEMMA_CXX",
        ),
    };
    found
        .clone()
        .map_err(|faults| Error::missing(what, format!("looked for {places}: {faults}. {way_out}")))
}

pub(super) fn compiler_for(target: Target) -> Result<&'static dyn Compiler> {
    choose(CompilerFor::Gpu(target.vendor()), Some(target))
}

pub(super) fn emulator_compiler() -> Result<&'static dyn Compiler> {
    choose(CompilerFor::Emulator, None)
}

/// The compiler that serves `purpose` here, or what was looked for and how to get it. A target that
/// it lacks gets the next one.
pub fn find_compiler(purpose: CompilerFor) -> Result<CompilerInfo> {
    Ok(choose(purpose, None)?.info())
}

/// Finds out by compiling, since hipRTC does not list its targets.
pub(super) fn check_builds_for(target: Target) -> Result<()> {
    let empty = Source::built_in("empty.hip", "__global__ void empty() {}");
    compile(&empty, target, Emit::Object).map(drop)
}

/// Fails unless some compiler makes code for `target` that this machine's driver loads.
pub(crate) fn check_compiles_for_this_machine(target: Target) -> Result<()> {
    match compiler_for(target)?.too_new() {
        Some(detail) => Err(Error::missing(format!("compiler for {target}"), detail)),
        None => Ok(()),
    }
}
