//! A compiler that is a program: finding one, and running it on a source.

use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::{env, fs};

use super::{CompilerInfo, Source, refusal};
use crate::error::{Error, Result};
use crate::target::Target;

/// Variables through which files that the cache's key knows nothing of would reach a compiler.
const HIDDEN_INPUTS: [&str; 5] =
    ["CPATH", "C_INCLUDE_PATH", "CPLUS_INCLUDE_PATH", "CCC_OVERRIDE_OPTIONS", "HIP_PATH"];

pub(super) struct Program {
    pub path: PathBuf,
    version: String,
    pub identity: String,
}

/// `name-30` down to `name-17`, then `name`: Debian's clangs, newest first.
pub(super) fn versions_of(name: &str) -> impl Iterator<Item = OsString> {
    (17..=30)
        .rev()
        .map(move |major| format!("{name}-{major}"))
        .chain([name.to_owned()])
        .map(Into::into)
}

/// A file's size and time, which change when it is replaced under the same version.
pub(super) fn fingerprint(path: &Path) -> String {
    let stamp = fs::metadata(path).and_then(|file| Ok((file.len(), file.modified()?)));
    format!("{} {:?}", path.display(), stamp.ok())
}

impl Program {
    /// The program that `variable` names, else the first of `candidates` that `accept` takes.
    /// An error says what was wrong with each one that exists.
    pub(super) fn find(
        variable: &str,
        candidates: impl IntoIterator<Item = OsString>,
        accept: impl Fn(&Self) -> Result<(), String>,
    ) -> Result<Self, String> {
        let examine = |path: PathBuf| {
            let found = Self::at(&path).and_then(|program| accept(&program).map(|()| program));
            found.map_err(|fault| format!("{} {fault}", path.display()))
        };
        if let Some(chosen) = env::var_os(variable).filter(|chosen| !chosen.is_empty()) {
            let path =
                which::which(&chosen).map_err(|_| format!("{} is not a program", chosen.display()));
            return path
                .and_then(examine)
                .map_err(|fault| format!("{variable} is set, but {fault}"));
        }
        let mut faults = Vec::new();
        for path in candidates.into_iter().filter_map(|name| which::which(name).ok()) {
            match examine(path) {
                Ok(program) => return Ok(program),
                Err(fault) => faults.push(fault),
            }
        }
        Err(if faults.is_empty() { "found none".to_owned() } else { faults.join("; ") })
    }

    fn at(path: &Path) -> Result<Self, String> {
        let path = std::path::absolute(path).map_err(|cause| cause.to_string())?;
        let mut program = Self { path, version: String::new(), identity: String::new() };
        let answer = program.ask("--version")?;
        program.version = answer.lines().next().unwrap_or_default().to_owned();
        program.identity = format!("{} {answer}", fingerprint(&program.path));
        Ok(program)
    }

    /// What the program prints when given one flag.
    pub(super) fn ask(&self, flag: &str) -> Result<String, String> {
        let output = self
            .command()
            .arg(flag)
            .output()
            .map_err(|cause| format!("does not start: {cause}"))?;
        if !output.status.success() {
            return Err(format!("fails on {flag} ({})", output.status));
        }
        Ok(String::from_utf8_lossy(&output.stdout).trim().to_owned())
    }

    fn command(&self) -> Command {
        let mut command = Command::new(&self.path);
        command.stdin(Stdio::null());
        // Newer clangs default to a version that HIP 6 cannot read.
        command.env("COMPRESSED_BUNDLE_FORMAT_VERSION", "2");
        // Its messages are matched in English.
        command.env("LC_ALL", "C");
        for variable in HIDDEN_INPUTS {
            command.env_remove(variable);
        }
        command
    }

    pub(super) fn info(&self) -> CompilerInfo {
        CompilerInfo { path: self.path.display().to_string(), version: self.version.clone() }
    }
}

/// A new folder that holds nothing but a source and the headers, for a compiler to run in.
pub(super) struct Workspace<'a> {
    program: &'a Program,
    source: &'a Source,
    target: Target,
    scratch: tempfile::TempDir,
}

impl<'a> Workspace<'a> {
    pub(super) fn new(program: &'a Program, source: &'a Source, target: Target) -> Result<Self> {
        let scratch =
            tempfile::tempdir().map_err(Error::io("make a folder in", env::temp_dir()))?;
        let workspace = Self { program, source, target, scratch };
        for (name, text) in
            source.all_headers().chain([(source.name.as_str(), source.text.as_str())])
        {
            workspace.write(name, text.as_bytes())?;
        }
        Ok(workspace)
    }

    fn folder(&self) -> PathBuf {
        self.scratch.path().join("source")
    }

    pub(super) fn write(&self, name: &str, bytes: &[u8]) -> Result<()> {
        let path = self.folder().join(name);
        let written = fs::create_dir_all(path.parent().unwrap_or(&path))
            .and_then(|()| fs::write(&path, bytes));
        written.map_err(Error::io("write", path))
    }

    /// Runs the compiler on the source.
    pub(super) fn compile(&self, flags: &[String]) -> Result<Vec<u8>> {
        // A name that starts like a flag, or like a file of flags, must stay a name.
        let prefix = if self.source.name.starts_with(['-', '@']) { "./" } else { "" };
        self.run(&[flags, &[format!("{prefix}{}", self.source.name)]].concat())
    }

    /// Runs the compiler, and gives its output file.
    pub(super) fn run(&self, arguments: &[String]) -> Result<Vec<u8>> {
        let (folder, output) = (self.folder(), self.scratch.path().join("output"));
        let folder = folder.canonicalize().map_err(Error::io("find", folder))?;
        let mut command = self.program.command();
        // Debug information names files as the user does, not by this folder.
        command.current_dir(&folder).arg(format!("-fdebug-prefix-map={}=.", folder.display()));
        command.arg("-I.").args(arguments).arg("-o").arg(&output);
        let finished = command.output().map_err(Error::io("run", &self.program.path))?;
        let log = String::from_utf8_lossy(&finished.stderr);
        let compiler = || format!("compiler at {}", self.program.path.display());
        match (finished.status.success(), fs::read(&output)) {
            (true, Ok(code)) if !code.is_empty() => Ok(code),
            (true, _) => Err(Error::missing(compiler(), "it reported success and wrote nothing")),
            _ if log.trim().is_empty() => Err(Error::missing(
                compiler(),
                format!("it failed without a word ({})", finished.status),
            )),
            _ => Err(refusal(self.source, self.target, &log)),
        }
    }
}
