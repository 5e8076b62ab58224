//! Compiling a crate's kernels while the crate is built.

use std::path::{Path, PathBuf};
use std::{env, fs};

use rayon::prelude::*;

use crate::error::{Error, Result};
use crate::target::{Target, Vendor};
use crate::toolchain::{self, Emit, Source};

/// What decides which compilers are found.
const COMPILER_VARIABLES: [&str; 6] =
    ["WAVEMMA_CLANG", "WAVEMMA_HIPRTC", "VIRTUAL_ENV", "WAVEMMA_NVRTC", "ROCM_PATH", "CUDA_HOME"];

/// Compiles `.hip` files for each chosen target, in parallel, for [`embedded!`](crate::embedded).
///
/// Cargo runs the build script again when a file, a header that it includes, or the targets change,
/// and the cache then spares all that is still the same.
#[derive(Clone, Debug, Default)]
pub struct Build {
    files: Vec<PathBuf>,
    include_dirs: Vec<PathBuf>,
    defines: Vec<(String, String)>,
    targets: Option<Vec<Target>>,
    uncompressed: bool,
    keep_assembly: bool,
    out_dir: Option<PathBuf>,
}

/// One file to compile, and the name by which it is embedded.
struct Unit {
    stem: String,
    source: Source,
    files: Vec<PathBuf>,
}

impl Build {
    /// No files yet, the chosen targets, and compression.
    pub fn new() -> Self {
        Self::default()
    }

    /// Adds a file.
    pub fn file(&mut self, path: impl Into<PathBuf>) -> &mut Self {
        self.files([path])
    }

    /// Adds several.
    pub fn files(&mut self, paths: impl IntoIterator<Item = impl Into<PathBuf>>) -> &mut Self {
        self.files.extend(paths.into_iter().map(Into::into));
        self
    }

    /// Looks for included files in `folder` too.
    pub fn include(&mut self, folder: impl Into<PathBuf>) -> &mut Self {
        self.include_dirs.push(folder.into());
        self
    }

    /// Defines a macro in every file.
    pub fn define(&mut self, name: impl Into<String>, value: impl ToString) -> &mut Self {
        self.defines.push((name.into(), value.to_string()));
        self
    }

    /// Builds for these instead of [the chosen ones](Target::chosen): for those with fp8, say.
    pub fn targets(&mut self, targets: impl IntoIterator<Item = Target>) -> &mut Self {
        self.targets = Some(targets.into_iter().collect());
        self
    }

    /// Whether to compress AMD's code, where the compiler can. HIP loads that from 6.2 on.
    pub fn compress(&mut self, compress: bool) -> &mut Self {
        self.uncompressed = !compress;
        self
    }

    /// Whether to leave the assembly beside the code, as `wavemma/FILE.TARGET.s` or `.ptx`.
    pub fn keep_assembly(&mut self, keep: bool) -> &mut Self {
        self.keep_assembly = keep;
        self
    }

    /// Writes under `folder` instead of Cargo's `OUT_DIR`.
    pub fn out_dir(&mut self, folder: impl Into<PathBuf>) -> &mut Self {
        self.out_dir = Some(folder.into());
        self
    }

    /// Compiles everything, or ends the build script with the error.
    pub fn compile(&self) {
        if let Err(error) = self.try_compile() {
            error.to_string().lines().for_each(|line| println!("cargo::error={line}"));
            std::process::exit(1);
        }
    }

    /// Compiles everything.
    pub fn try_compile(&self) -> Result<()> {
        let out_dir = self.out_dir.clone().or_else(|| Some(env::var_os("OUT_DIR")?.into()));
        let rule = "it is not set; call this from build.rs, or name a folder with `out_dir`";
        let folder = out_dir.ok_or_else(|| Error::invalid("OUT_DIR", rule))?.join("wavemma");
        fs::create_dir_all(&folder).map_err(Error::io("make", &folder))?;
        COMPILER_VARIABLES.iter().for_each(|name| println!("cargo::rerun-if-env-changed={name}"));
        let targets = self.targets.clone().unwrap_or_else(super::targets_of_dependency);
        let units = self.units(&targets)?;

        let jobs: Vec<(&Unit, Target)> =
            units.iter().flat_map(|unit| targets.iter().map(move |&it| (unit, it))).collect();
        let run = || {
            let failures = jobs.par_iter().map(|&(unit, it)| self.build(unit, it, &folder).err());
            failures.find_map_first(|failure| failure).map_or(Ok(()), Err)
        };
        let threads = env::var("NUM_JOBS").ok().and_then(|jobs| jobs.parse().ok()).unwrap_or(0);
        let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build();
        pool.map_or_else(|_| run(), |pool| pool.install(run))?;
        units.iter().try_for_each(|unit| {
            write(&folder.join(format!("{}.rs", unit.stem)), unit.to_rust(&targets)?.as_bytes())
        })
    }

    fn units(&self, targets: &[Target]) -> Result<Vec<Unit>> {
        let mut units: Vec<Unit> = Vec::new();
        for path in &self.files {
            let stem = path.file_stem().unwrap_or_default().to_string_lossy().into_owned();
            if units.iter().any(|unit| unit.stem == stem) {
                let rule = format!("another file is also embedded as `{stem}`; rename one");
                return Err(Error::invalid(path.display(), rule));
            }
            let source = self.include_dirs.iter().fold(Source::from_file(path)?, Source::include);
            let source = self
                .defines
                .iter()
                .fold(source, |source, (name, value)| source.define(name, value));
            let files = source.files_for_builds(targets)?;
            for file in &files {
                println!("cargo::rerun-if-changed={}", file.display());
            }
            units.push(Unit { stem, source, files });
        }
        Ok(units)
    }

    fn build(&self, unit: &Unit, target: Target, folder: &Path) -> Result<()> {
        let emit_into = |emit, extension| {
            let output = toolchain::compile(&unit.source, target, emit)?;
            write(&folder.join(unit.file_name(target, extension)), &output)
        };
        emit_into(if self.uncompressed { Emit::Object } else { Emit::CompressedObject }, "co")?;
        if self.keep_assembly {
            emit_into(Emit::Assembly, if target.vendor() == Vendor::Amd { "s" } else { "ptx" })?;
        }
        Ok(())
    }
}

impl Unit {
    fn file_name(&self, target: Target, extension: &str) -> String {
        format!("{}.{}.{extension}", self.stem, target.to_string().replace(':', "_"))
    }

    /// The expression that `embedded!` includes.
    fn to_rust(&self, targets: &[Target]) -> Result<String> {
        let object = |&target: &Target| {
            format!("        (\"{target}\", include_bytes!({:?})),\n", self.file_name(target, "co"))
        };
        Ok(format!(
            "this_wavemma::build::Embedded::new(\n    || {},\n    &[\n{}    ],\n)\n",
            self.source.to_rust(&self.files, "this_wavemma")?,
            targets.iter().map(object).collect::<String>()
        ))
    }
}

/// A file that is already right keeps its time, so nothing that includes it is rebuilt.
fn write(path: &Path, contents: &[u8]) -> Result<()> {
    if fs::read(path).is_ok_and(|old| old == contents) {
        return Ok(());
    }
    toolchain::write_file(path, contents)
}
