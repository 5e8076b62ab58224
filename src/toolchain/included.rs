//! The files that a source includes, as its compilers report them.

use std::collections::HashSet;
use std::ffi::OsString;
use std::os::unix::ffi::OsStringExt;
use std::path::{Component, Path, PathBuf};

use itertools::Itertools;
use rayon::prelude::*;

use super::source::read_text;
use super::{
    Build, Compiler, Emit, HEADERS, Source, Workspace, compiler_for, emulator_compiler, host,
};
use crate::error::{Error, Result};
use crate::target::Target;
use crate::threads;

/// The file that a line marker names, and whether the marker calls it a system header.
pub(super) fn marker(line: &str) -> Option<(PathBuf, bool)> {
    let rest = line.strip_prefix("# ").or(line.strip_prefix("#line "))?;
    let (literal, flags) = rest.split_once('"')?.1.rsplit_once('"')?;
    let (mut bytes, mut name) = (literal.bytes(), Vec::new());
    while let Some(byte) = bytes.next() {
        name.push(match (byte == b'\\').then(|| bytes.next()).flatten() {
            Some(first @ b'0'..=b'3') => {
                bytes.by_ref().take(2).fold(first & 7, |code, digit| code << 3 | digit & 7)
            }
            Some(b't') => b'\t',
            Some(b'n') => b'\n',
            escaped => escaped.unwrap_or(byte),
        });
    }
    Some((OsString::from_vec(name).into(), flags.contains('3')))
}

/// The files that `preprocessed` was made from, but for the system's.
fn files_in(preprocessed: &str, workspace: &Workspace) -> Vec<PathBuf> {
    let firsts = preprocessed.lines().filter_map(marker).unique_by(|(name, _)| name.clone());
    let paths =
        firsts.filter(|(_, is_system)| !is_system).map(|(name, _)| workspace.folder().join(name));
    paths.filter(|path| path.is_file()).collect()
}

/// `path` without `.` and `..`, as far as its text tells.
fn normal(path: &Path) -> PathBuf {
    path.components().fold(PathBuf::new(), |mut path, part| {
        match part {
            Component::ParentDir => drop(path.pop()),
            _ => path.push(part),
        }
        path
    })
}

/// Those of our headers that `preprocessed` was made from.
pub(super) fn our_headers(preprocessed: &str, workspace: &Workspace) -> Vec<&'static str> {
    let read: HashSet<PathBuf> =
        files_in(preprocessed, workspace).iter().map(|it| normal(it)).collect();
    let ours = workspace.ours();
    HEADERS.iter().map(|(name, _)| *name).filter(|name| read.contains(&ours.join(name))).collect()
}

pub(super) fn users_files(
    compiler: &dyn Compiler,
    source: &Source,
    target: Target,
) -> Result<Vec<PathBuf>> {
    let workspace = Workspace::new(source, target, compiler.stand_ins())?;
    let text = compiler.preprocess(&workspace, &compiler.flags(source, target, Emit::Object))?;
    let mut files = files_in(&text.unwrap_or_default(), &workspace);
    files.retain(|path| !path.starts_with(workspace.scratch.path()));
    Ok(files)
}

impl Source {
    /// Its own file, if it has one, then those that it includes for any of the
    /// [chosen targets](Target::chosen), or on the emulator: what a build script must watch.
    pub fn files(&self) -> Result<Vec<PathBuf>> {
        self.files_for_builds(&Target::chosen())
    }

    /// Its own file, if it has one, then those that `target`'s compiler reads.
    pub fn files_for(&self, target: Target) -> Result<Vec<PathBuf>> {
        self.check()?;
        Ok(self.with_own_file(users_files(compiler_for(target)?, self, target)?))
    }

    /// The emulator's compiler also stands for the GPUs' of each family, which may not be here.
    pub(crate) fn files_for_builds(&self, targets: &[Target]) -> Result<Vec<PathBuf>> {
        self.check()?;
        let families = Target::all().unique_by(|target| target.family());
        let emulated = targets.iter().copied().chain(families).unique().filter_map(|target| {
            Some((
                emulator_compiler().ok()?,
                host::prepared(self, target, &[], Build::default()),
                target,
            ))
        });
        let real =
            targets.iter().filter_map(|&it| Some((compiler_for(it).ok()?, self.clone(), it)));
        let runs: Vec<_> = real.chain(emulated).collect();
        let lists = runs
            .par_iter()
            .map(|(compiler, source, target)| users_files(*compiler, source, *target));
        Ok(self.with_own_file(threads::run(|| lists.collect::<Result<Vec<_>>>())?.concat()))
    }

    fn with_own_file(&self, included: Vec<PathBuf>) -> Vec<PathBuf> {
        let all = self.path.iter().cloned().chain(included);
        all.unique_by(|path| std::path::absolute(path).map(|it| normal(&it)).ok()).collect()
    }

    /// The same source with `files`, which are [its own](Self::files), given as text. They keep their
    /// places, under the deepest folder that holds them all.
    pub(super) fn with_files_as_text(&self, files: &[PathBuf]) -> Result<Self> {
        let place = |path: &PathBuf| {
            std::path::absolute(path).map(|it| normal(&it)).map_err(Error::io("find", path))
        };
        let places: Vec<PathBuf> = files.iter().map(place).try_collect()?;
        let folders: Vec<PathBuf> = self.include_dirs.iter().map(place).try_collect()?;
        let all = || {
            places.iter().filter_map(|it| it.parent()).chain(folders.iter().map(PathBuf::as_path))
        };
        let mut roots = all().next().into_iter().flat_map(Path::ancestors);
        let root =
            roots.find(|root| all().all(|it| it.starts_with(root))).unwrap_or(Path::new("/"));
        let name = |place: &PathBuf| {
            place.strip_prefix(root).unwrap_or(place).to_string_lossy().into_owned()
        };

        let mut whole = Self { path: None, include_dirs: Vec::new(), ..self.clone() };
        whole.given_include_dirs.extend(folders.iter().map(name));
        for (file, place) in files.iter().zip(&places) {
            match self.path.as_ref() == Some(file) {
                true => whole.name = name(place),
                false => whole.headers.push((name(place), read_text(file)?)),
            }
        }
        Ok(whole)
    }
}
