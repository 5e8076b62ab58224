//! Standing in for hipcc or nvcc in a user's build.

use std::ffi::{OsStr, OsString};
use std::fs::{self, Permissions};
use std::os::unix::fs::PermissionsExt;
use std::path::{Path, PathBuf};
use std::process::Command;

use itertools::Itertools;

use super::{Program, SCRIPT};
use crate::emulator::Options;
use crate::error::{Error, Result};
use crate::output::write_file;
use crate::target::Target;
use crate::toolchain::{self, CompilerFor, Source};

const EXTENSIONS: [&str; 6] = ["hip", "cu", "cpp", "cc", "cxx", "C"];
/// The emulator has what it has of these in its headers, or in its runtime.
const VENDORS_LIBRARIES: [&str; 8] = [
    "amdhip64",
    "hipblas",
    "hipsparse",
    "hipsparselt",
    "cudart",
    "cudart_static",
    "cuda",
    "cublas",
];
/// Options that take a value, joined to them or as the next argument.
const WITH_VALUES: [&str; 20] = [
    "--offload-arch",
    "-arch",
    "-std",
    "--std",
    "-isystem",
    "-include",
    "-Xlinker",
    "-Xcompiler",
    "-Xclang",
    "-mllvm",
    "-gencode",
    "-MF",
    "-MT",
    "-I",
    "-D",
    "-U",
    "-L",
    "-l",
    "-o",
    "-x",
];

#[derive(Default)]
struct Job {
    target: Option<Target>,
    sources: Vec<PathBuf>,
    folders: Vec<PathBuf>,
    macros: Vec<(String, String)>,
    standard: u32,
    forced_includes: Vec<PathBuf>,
    host_flags: Vec<String>,
    link_arguments: Vec<OsString>,
    output: Option<PathBuf>,
    rule_file: Option<PathBuf>,
    rule_name: Option<String>,
    only_compiles: bool,
    is_library: bool,
}

/// `text` as one word of a shell's.
pub(super) fn quoted(text: &Path) -> String {
    format!("'{}'", text.to_string_lossy().replace('\'', r"'\''"))
}

pub(super) fn write_script(path: &Path, bytes: &[u8]) -> Result<()> {
    write_file(path, bytes)?;
    fs::set_permissions(path, Permissions::from_mode(0o755)).map_err(Error::io("write", path))
}

impl Job {
    fn option(&mut self, name: &str, value: &str) -> Result<()> {
        match name {
            "--offload-arch" | "-arch" if self.target.is_none() && value != "native" => {
                self.target = Some(
                    value.split(',').next().unwrap_or(value).replace("compute_", "sm_").parse()?,
                );
            }
            "-std" | "--std" => self.standard = Source::year_of(value)?,
            "-I" | "-isystem" => {
                self.folders.extend(Some(value.into()).filter(|it: &PathBuf| it.is_dir()))
            }
            "-include" => self.forced_includes.push(value.into()),
            "-D" => self.macros.push(
                value
                    .split_once('=')
                    .map_or((value.into(), "1".into()), |it| (it.0.into(), it.1.into())),
            ),
            "-U" => self.macros.retain(|it| it.0 != value),
            "-o" => self.output = Some(value.into()),
            "-MF" => self.rule_file = Some(value.into()),
            "-MT" => self.rule_name = Some(value.into()),
            "-Xcompiler" => value.split(',').for_each(|flag| self.flag(flag)),
            "-l" if VENDORS_LIBRARIES.contains(&value) => {}
            "-l" | "-L" | "-Xlinker" => self.link_arguments.extend([name, value].map(Into::into)),
            _ => {}
        }
        Ok(())
    }

    /// Most flags tune a GPU's code or its warnings, and are dropped.
    fn flag(&mut self, flag: &str) {
        self.only_compiles |= ["-c", "-dc"].contains(&flag);
        self.is_library |= flag == "-shared";
        let is_for_both = flag == "-pthread" || flag.starts_with("-fopenmp");
        if is_for_both
            || ["-march=", "-mavx", "-msse", "-mf16c", "-mfma"]
                .iter()
                .any(|it| flag.starts_with(it))
        {
            self.host_flags.push(flag.to_owned());
        }
        if is_for_both || flag.starts_with("-Wl,") {
            self.link_arguments.push(flag.into());
        }
    }

    fn parse(arguments: &[OsString]) -> Result<Self> {
        let (mut job, mut rest) = (Self::default(), arguments.iter());
        while let Some(argument) = rest.next() {
            let text = argument.to_string_lossy();
            if let Some((name, joined)) = WITH_VALUES
                .iter()
                .find_map(|name| Some((name, text.strip_prefix(name)?)))
                .filter(|_| !["-lineinfo", "-stdlib"].iter().any(|it| text.starts_with(it)))
            {
                let next = || {
                    rest.next()
                        .map(|it| it.to_string_lossy().into_owned())
                        .ok_or_else(|| Error::invalid(name, "it needs a value"))
                };
                let value = Some(joined.strip_prefix('=').unwrap_or(joined).to_owned())
                    .filter(|it| !it.is_empty());
                job.option(name, &value.map_or_else(next, Ok)?)?;
            } else if text.starts_with('-') {
                job.flag(&text);
            } else if Path::new(argument)
                .extension()
                .and_then(OsStr::to_str)
                .is_some_and(|it| EXTENSIONS.contains(&it))
            {
                job.sources.push(argument.into());
            } else {
                job.link_arguments.push(argument.clone());
            }
        }
        Ok(job)
    }

    fn source(&self, path: &Path) -> Result<Source> {
        let source = self.folders.iter().fold(Source::from_file(path)?, Source::include);
        let mut source =
            self.macros.iter().fold(source, |source, (name, value)| source.define(name, value));
        source.host_flags.clone_from(&self.host_flags);
        for file in &self.forced_includes {
            source
                .forced_includes
                .push(std::path::absolute(file).map_err(Error::io("find", file))?);
        }
        Ok(source.standard(self.standard))
    }

    /// What `make` must watch for `object`.
    fn write_rule(&self, object: &Path, files: impl Iterator<Item = PathBuf>) -> Result<()> {
        let Some(path) = &self.rule_file else { return Ok(()) };
        let escaped = |it: &Path| {
            it.to_string_lossy().replace(' ', r"\ ").replace('#', r"\#").replace('$', "$$")
        };
        let name = self.rule_name.clone().unwrap_or_else(|| escaped(object));
        write_file(
            path,
            format!("{name}: {}\n", files.unique().map(|it| escaped(&it)).join(" \\\n  "))
                .as_bytes(),
        )
    }
}

/// Does what hipcc or nvcc would with `arguments`, but for the emulator, and gives the exit status. A
/// program that it links has `runner`, the `wavemma` command, run it.
///
/// The target is the first `--offload-arch` or `-arch`.
pub fn compile_as_hipcc(arguments: &[OsString], runner: &Path, options: Options) -> Result<i32> {
    let job = Job::parse(arguments)?;
    let has_inputs = job.link_arguments.iter().any(|it| Path::new(it).is_file());
    if job.sources.is_empty() && (job.only_compiles || !has_inputs) {
        // A question, such as `--version`, or a source in another language.
        let compiler = toolchain::find_compiler(CompilerFor::Emulator)?.path;
        let status = Command::new(&compiler)
            .args(arguments)
            .arg("-fPIC")
            .status()
            .map_err(Error::io("run", compiler))?;
        return Ok(status.code().unwrap_or(1));
    }
    let target = job.target.unwrap_or_else(|| Program::usual_target(&job.sources));
    let mut objects = Vec::new();
    for path in &job.sources {
        let source = job.source(path)?;
        let (object, files) = toolchain::compile_object(
            &source,
            target,
            options.build(&source),
            job.rule_file.is_some(),
        )?;
        if job.only_compiles {
            let output =
                job.output.clone().unwrap_or_else(|| Path::new(&source.name).with_extension("o"));
            job.write_rule(&output, [path.clone()].into_iter().chain(files))?;
            write_file(&output, &object)?;
        }
        objects.push(object);
    }
    if job.only_compiles {
        return Ok(0);
    }
    let output = job.output.unwrap_or("a.out".into());
    let name = output.file_name().unwrap_or_default().to_string_lossy();
    let code =
        toolchain::link_program(&name, target, &objects, &job.link_arguments, job.is_library)?;
    if job.is_library {
        return write_file(&output, &code).map(|()| 0);
    }
    let line =
        format!("{SCRIPT}exec {} run \"$0\" --device emu:{target} -- \"$@\"\n", quoted(runner));
    write_script(
        &output,
        &[line.as_bytes(), &Program::new(name.into(), target, code)?.code].concat(),
    )
    .map(|()| 0)
}
