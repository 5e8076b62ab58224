//! Compiling for NVIDIA GPUs with NVRTC.

use std::ffi::c_int;
use std::fs;
use std::path::Path;
use std::sync::LazyLock;

use super::choice::{Candidate, Opened};
use super::installs::cuda_libraries;
use super::library::{CUDA_DRIVER, c_functions, library_paths};
use super::program::fingerprint;
use super::rtc::{Compiled, Output, Rtc};
use super::{Compiler, CompilerInfo, Emit, Source, StandIns, Workspace};
use crate::error::Result;
use crate::target::Target;

pub(super) const HOW_TO_INSTALL: &str = "Install the CUDA toolkit, or `pip install --target \
    ~/.local/share/wavemma nvidia-cuda-nvrtc` (`nvidia-cuda-nvrtc-cu12` for a driver before 580)";

c_functions! {
    struct Architectures {
        fn nvrtcGetNumSupportedArchs(*mut c_int) -> c_int;
        fn nvrtcGetSupportedArchs(*mut c_int) -> c_int;
    }
}

c_functions! {
    struct Driver {
        fn cuDriverGetVersion(*mut c_int) -> c_int;
    }
}

/// The latest major version of CUDA that the driver runs, if there is one. It runs the cubins of
/// any minor version.
static DRIVERS_CUDA: LazyLock<Option<c_int>> = LazyLock::new(|| {
    let (driver, mut version) = (CUDA_DRIVER.open(Driver::bind).ok()?.0, 0);
    // SAFETY: the pointer is to a live integer, and the call needs no `cuInit`.
    (unsafe { (driver.cuDriverGetVersion)(&mut version) } == 0).then_some(version / 1000)
});

struct Nvrtc {
    rtc: Rtc,
    cubin: Output,
    ptx: Output,
    capabilities: Vec<c_int>,
    info: CompilerInfo,
    identity: String,
}

pub(super) fn candidates() -> impl Iterator<Item = Candidate> {
    let names = &["libnvrtc.so.13", "libnvrtc.so.12", "libnvrtc.so"];
    Candidate::each(library_paths(cuda_libraries(), names), open)
}

pub(super) fn open(path: &Path) -> Opened {
    let (rtc, [cubin, ptx]) = Rtc::open(path, "nvrtc", ["CUBIN", "PTX"])?;
    let (major, minor) = rtc.version;
    let api = Architectures::bind(path).map_err(|cause| format!("does not load: {cause}"))?;
    // NVRTC opens this by its bare name, which finds it outside the loader's path only if it is
    // already loaded.
    let builtins = path.with_file_name(format!("libnvrtc-builtins.so.{major}.{minor}"));
    // SAFETY: that is NVRTC's own companion, which it would load in any case. The array has as many
    // elements as the first call says.
    let capabilities = unsafe {
        std::mem::forget(libloading::Library::new(builtins));
        let mut count = 0;
        (api.nvrtcGetNumSupportedArchs)(&mut count);
        let mut capabilities = vec![0; count as usize];
        (api.nvrtcGetSupportedArchs)(capabilities.as_mut_ptr());
        capabilities
    };
    let info = CompilerInfo {
        path: path.display().to_string(),
        version: format!("NVRTC {major}.{minor}"),
    };
    let identity = format!("{} {}", info.version, fingerprint(path));
    Ok(Box::new(Nvrtc { rtc, cubin, ptx, capabilities, info, identity }))
}

impl Nvrtc {
    /// It looks for a source's quoted includes in the folder of its name.
    fn compile(&self, workspace: &Workspace, flags: &[String], output: Output) -> Result<Compiled> {
        let name = workspace.folder().join(workspace.source.file_name());
        let flags = Vec::from_iter(workspace.include_flags().chain(flags.iter().cloned()));
        self.rtc.compile(&name.to_string_lossy(), &workspace.text(), &flags, output)
    }
}

impl Compiler for Nvrtc {
    fn info(&self) -> CompilerInfo {
        self.info.clone()
    }

    fn identity(&self) -> &str {
        &self.identity
    }

    fn lacks(&self, target: Target) -> Option<String> {
        let has_it = self.capabilities.contains(&(target.compute_capability()? as c_int))
            && (self.rtc.version >= (12, 9) || !target.name().ends_with('f'));
        (!has_it).then(|| format!("is {}, which does not know {target}", self.info.version))
    }

    fn too_new(&self) -> Option<String> {
        let latest = DRIVERS_CUDA.filter(|latest| *latest < self.rtc.version.0)?;
        Some(format!(
            "the driver runs the code of CUDA {latest}, and {} is {}. {HOW_TO_INSTALL}",
            self.info.path, self.info.version
        ))
    }

    fn version_macros(&self) -> String {
        let (major, minor) = self.rtc.version;
        format!(
            "#define __CUDACC_RTC__ 1\n#define __CUDACC_VER_MAJOR__ {major}\n\
             #define __CUDACC_VER_MINOR__ {minor}\n#define CUDART_VERSION {}\n",
            1000 * major + 10 * minor
        )
    }

    fn stand_ins(&self) -> StandIns {
        StandIns { first: &["hip_headers"], last: &["cuda_headers", "c_headers"] }
    }

    fn flags(&self, source: &Source, target: Target, _: Emit) -> Vec<String> {
        // Always a real architecture: a driver refuses PTX that is newer than itself.
        let fixed = ["--pre-include=wavemma-internal/prelude/nvrtc.hpp", "-default-device"];
        // By default the symbols in an unnamed namespace hold the process's ID.
        let seed = (self.rtc.version >= (12, 9)).then_some("--frandom-seed=1");
        let arch = format!("-arch={}", target.name());
        fixed
            .into_iter()
            .chain(seed)
            .map(Into::into)
            .chain([arch])
            .chain(source.language_flags())
            .collect()
    }

    /// NVRTC documents no way to do this, but from 12.0 on it passes `-Xcudafe` to its front end, as
    /// nvcc does. It then reports a failure, having no code.
    fn preprocess(&self, workspace: &Workspace, flags: &[String]) -> Result<Option<String>> {
        let path = workspace.scratch.write("preprocessed", &[])?;
        let own = ["-Xcudafe=-E".to_owned(), format!("-Xcudafe=--output={}", path.display())];
        let log = self.compile(workspace, &[flags, &own].concat(), self.ptx)?.log;
        let text = fs::read(path).ok().filter(|text| !text.is_empty());
        // An `#error` leaves no other trace.
        Ok(text.map(|text| format!("{}\n{log}", String::from_utf8_lossy(&text))))
    }

    fn run(&self, workspace: &Workspace, flags: &[String], emit: Emit) -> Result<Vec<u8>> {
        let is_text = emit == Emit::Assembly;
        let Compiled { code, log } =
            self.compile(workspace, flags, if is_text { self.ptx } else { self.cubin })?;
        // ptxas calls this a note, but it halves a kernel's speed. Before 12.9 sound kernels get it too.
        let is_serialised =
            log.contains("instructions are serialized") && !workspace.source.may_be_slow;
        let code = code.filter(|_| !is_serialised || self.rtc.version < (12, 9));
        let mut code = code.ok_or_else(|| workspace.refusal(&log))?;
        if is_serialised {
            let (version, name) = (&self.info.version, &workspace.source.name);
            tracing::warn!("warning: {version} made slow code of {name}; use 12.9 or later");
        }
        code.pop_if(|last| is_text && *last == 0);
        Ok(code)
    }
}
