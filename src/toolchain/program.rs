//! A compiler that is a program: asking it questions, and running it on a source.

use std::ffi::OsString;
use std::fs::{self, File};
use std::path::{Path, PathBuf};
use std::process::{Command, Output, Stdio};

use super::{CompilerInfo, Workspace};
use crate::error::{Error, Result};

/// Variables through which files and flags that the cache's key knows nothing of would reach a compiler.
const HIDDEN_INPUTS: [&str; 5] =
    ["CPATH", "C_INCLUDE_PATH", "CPLUS_INCLUDE_PATH", "CCC_OVERRIDE_OPTIONS", "HIP_PATH"];

/// The oldest clang that is supported: ROCm 6.0's.
pub(super) const OLDEST_CLANG: u32 = 17;

pub(super) struct Program {
    pub path: PathBuf,
    pub version: String,
    pub identity: String,
}

/// Debian's clangs, newest first, then `name`.
pub(super) fn versions_of(name: &str) -> impl Iterator<Item = PathBuf> {
    let numbered = (OLDEST_CLANG..=30).rev().map(move |major| format!("{name}-{major}"));
    numbered.chain([name.to_owned()]).map(PathBuf::from)
}

/// A file's size and time, which change when it is replaced under the same version.
pub(super) fn fingerprint(path: &Path) -> String {
    let stamp = fs::metadata(path).and_then(|file| Ok((file.len(), file.modified()?)));
    format!("{} {:?}", path.display(), stamp.ok())
}

fn command(path: &Path) -> Command {
    let mut command = Command::new(path);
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

/// All that a program prints when given `flags`.
pub(super) fn ask(path: &Path, flags: &str) -> Result<String, String> {
    let output = command(path).args(flags.split(' ')).output();
    let Output { status, stdout, stderr } =
        output.map_err(|cause| format!("does not start: {cause}"))?;
    if !status.success() {
        return Err(format!("fails on {flags} ({status})"));
    }
    Ok(String::from_utf8_lossy(&[stdout, stderr].concat()).trim().to_owned())
}

impl Program {
    /// The program of this path, or of this name on `PATH`. The error is `None` if there is none.
    pub(super) fn open(name: &Path) -> Result<Self, Option<String>> {
        let path =
            which::which(name).ok().and_then(|path| std::path::absolute(path).ok()).ok_or(None)?;
        let answer = ask(&path, "--version")?;
        let version = answer.lines().next().unwrap_or_default().to_owned();
        Ok(Self { identity: format!("{} {answer}", fingerprint(&path)), path, version })
    }

    pub(super) fn is_clang(&self) -> bool {
        self.identity.contains("clang version")
    }

    pub(super) fn info(&self) -> CompilerInfo {
        CompilerInfo { path: self.path.display().to_string(), version: self.version.clone() }
    }

    fn start(&self, workspace: &Workspace, flags: &[String]) -> Command {
        let mut command = command(&self.path);
        command.env("TMPDIR", workspace.scratch.path()).env_remove("PWD");
        command.args(workspace.prefix_flags()).args(workspace.include_flags()).args(flags);
        command
    }

    /// A compiler looks for the quoted includes of its standard input in its current folder.
    fn on_source(&self, workspace: &Workspace, flags: &[String]) -> Result<Command> {
        let path = workspace.scratch.write("input", workspace.text().as_bytes())?;
        let mut command = self.start(workspace, flags);
        let input = File::open(&path).map_err(Error::io("read", path))?;
        command.current_dir(workspace.folder()).stdin(input).arg("-");
        Ok(command)
    }

    pub(super) fn preprocess(&self, workspace: &Workspace, flags: &[String]) -> Result<String> {
        let output = self.on_source(workspace, flags)?.args(["-E", "-o", "-"]).output();
        let Output { status, stdout, .. } = output.map_err(Error::io("run", &self.path))?;
        // An `#error` leaves no other trace.
        Ok(format!("{}\n{status}", String::from_utf8_lossy(&stdout)))
    }

    pub(super) fn compile(&self, workspace: &Workspace, flags: &[String]) -> Result<Vec<u8>> {
        self.output_of(self.on_source(workspace, flags)?, workspace)
    }

    /// Runs it in the temporary folder, on the files that `arguments` name.
    pub(super) fn link(&self, workspace: &Workspace, arguments: &[String]) -> Result<Vec<u8>> {
        let mut command = self.start(workspace, arguments);
        command.current_dir(workspace.scratch.path());
        self.output_of(command, workspace)
    }

    /// Runs it in the current folder.
    pub(super) fn link_here(
        &self,
        workspace: &Workspace,
        arguments: &[OsString],
    ) -> Result<Vec<u8>> {
        let mut command = self.start(workspace, &[]);
        command.args(arguments);
        self.output_of(command, workspace)
    }

    fn output_of(&self, mut command: Command, workspace: &Workspace) -> Result<Vec<u8>> {
        let output = workspace.scratch.path().join("output");
        let finished =
            command.arg("-o").arg(&output).output().map_err(Error::io("run", &self.path))?;
        let log = String::from_utf8_lossy(&finished.stderr);
        let compiler = || format!("compiler at {}", self.path.display());
        match (finished.status.success(), fs::read(&output)) {
            (true, Ok(code)) if !code.is_empty() => Ok(code),
            (true, _) => Err(Error::missing(compiler(), "it reported success and wrote nothing")),
            _ if log.trim().is_empty() => Err(Error::missing(
                compiler(),
                format!("it failed without a word ({})", finished.status),
            )),
            _ => Err(workspace.refusal(&log)),
        }
    }
}
