//! Compiling for AMD GPUs with hipRTC, where there is a HIP runtime and no clang, as in PyTorch's wheels.

use std::os::unix::fs::symlink;
use std::path::Path;

use super::choice::{Candidate, Opened};
use super::clang::target_flags;
use super::installs::rocm_libraries;
use super::library::library_paths;
use super::program::fingerprint;
use super::rtc::{Compiled, Output, Rtc};
use super::{Compiler, CompilerInfo, Emit, Source, StandIns, Workspace};
use crate::error::{Error, Result};
use crate::target::Target;

struct Hiprtc {
    rtc: Rtc,
    code: Output,
    info: CompilerInfo,
    identity: String,
}

pub(super) fn candidates() -> impl Iterator<Item = Candidate> {
    let named = Candidate::named_by("WAVEMMA_HIPRTC", open);
    let names = &["libhiprtc.so.7", "libhiprtc.so.6", "libhiprtc.so"];
    let found =
        named.is_none().then(|| Candidate::each(library_paths(rocm_libraries(), names), open));
    named.into_iter().chain(found.into_iter().flatten())
}

fn open(path: &Path) -> Opened {
    let (rtc, [code]) = Rtc::open(path, "hiprtc", ["Code"])?;
    // Its own version is that of its interface, and hardly changes.
    let real = path.canonicalize().unwrap_or(path.to_owned());
    let version = format!("hipRTC ({})", real.file_name().unwrap_or_default().display());
    let info = CompilerInfo { path: path.display().to_string(), version };
    Ok(Box::new(Hiprtc { rtc, code, info, identity: fingerprint(&real) }))
}

impl Compiler for Hiprtc {
    fn info(&self) -> CompilerInfo {
        self.info.clone()
    }

    fn identity(&self) -> &str {
        &self.identity
    }

    fn stand_ins(&self) -> StandIns {
        StandIns { first: &[], last: &["hiprtc_headers", "hip_headers", "c_headers"] }
    }

    fn flags(&self, source: &Source, target: Target, _: Emit) -> Vec<String> {
        target_flags(source, target)
    }

    fn preprocess(&self, _: &Workspace, _: &[String]) -> Result<Option<String>> {
        Ok(None)
    }

    fn run(&self, workspace: &Workspace, flags: &[String], emit: Emit) -> Result<Vec<u8>> {
        if emit == Emit::Assembly {
            let detail =
                "hipRTC makes only code objects. Install ROCm's clang, or clang-22 and lld-22";
            return Err(Error::missing("compiler for AMD's assembly", detail));
        }
        // hipRTC compiles in a folder of its own. So that includes are found beside the source, it is
        // told of a file in the source's folder, through a link, that has the source's text.
        let link = workspace.scratch.path().join("folder");
        symlink(workspace.folder(), &link).map_err(Error::io("write", &link))?;
        let input = workspace.scratch.write("input", workspace.text().as_bytes())?;
        let file = format!("{}/wavemma-source.hip", link.display());
        let remap = ["-Xclang", "-remap-file", "-Xclang", &format!("{file};{}", input.display())]
            .map(String::from);
        let flags =
            Vec::from_iter(workspace.include_flags().chain(flags.iter().cloned()).chain(remap));
        let text = format!("#include <wavemma-internal/prelude/hiprtc.hpp>\n#include \"{file}\"\n");
        let Compiled { code, log } = self.rtc.compile("wavemma.hip", &text, &flags, self.code)?;
        code.ok_or_else(|| workspace.refusal(&log))
    }
}
