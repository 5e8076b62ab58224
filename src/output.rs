//! Writing files so that nothing is lost, and leaving none behind when interrupted.

use std::collections::BTreeSet;
use std::fs::{self, File};
use std::io::{self, Write};
use std::os::fd::AsFd;
use std::os::unix::fs::MetadataExt;
use std::path::{Path, PathBuf};
use std::sync::{Mutex, PoisonError, RwLock};
use std::{env, mem};

use atomic_write_file::AtomicWriteFile;

use crate::error::{Error, Result};

/// Held for reading while a temporary file may have a name.
static WRITING: RwLock<()> = RwLock::new(());
static SCRATCH_FOLDERS: Mutex<BTreeSet<PathBuf>> = Mutex::new(BTreeSet::new());

/// Replaces the file at `path` all at once, so that a failure leaves what was there. It keeps its
/// mode and owner, and a link is followed. [A stream](is_stream) is added to.
pub fn write_file(path: &Path, bytes: &[u8]) -> Result<()> {
    let written = match open_stream(path) {
        Some(stream) => stream.and_then(|mut stream| stream.write_all(bytes)),
        None => fs::create_dir_all(path.parent().unwrap_or(path))
            .and_then(|()| replace(path, |file| file.write_all(bytes))),
    };
    written.map_err(Error::io("write", path))
}

/// Whether `path` is a device, a pipe, or a descriptor of this process such as `/dev/stdout`. What
/// is written to one cannot be replaced.
pub fn is_stream(path: &Path) -> bool {
    let is_descriptor = |step: PathBuf| {
        let folder = step.parent().and_then(|folder| folder.canonicalize().ok());
        folder.is_some_and(|folder| folder.starts_with("/proc") && folder.ends_with("fd"))
    };
    fs::metadata(path).is_ok_and(|found| !found.is_file())
        || standard_stream(path).is_some()
        || links(path).any(is_descriptor)
}

/// Whether writing to `one` would replace `other`, whether or not it exists yet.
pub fn is_same_file(one: &Path, other: &Path) -> bool {
    let place = |path: &Path| {
        let path = std::path::absolute(destination(path)).ok()?;
        Some(path.parent()?.canonicalize().ok()?.join(path.file_name()?))
    };
    !is_stream(one) && place(one).is_some_and(|one| Some(one) == place(other))
}

/// Waits for the files that are being written, and removes this process's temporary ones. Call it
/// just before the process dies of a signal: any later write or compile waits for ever.
pub fn remove_temporary_files() {
    mem::forget(WRITING.write());
    for folder in SCRATCH_FOLDERS.lock().unwrap_or_else(PoisonError::into_inner).iter() {
        // Other threads, and their compilers, may still add files to it.
        while fs::remove_dir_all(folder)
            .is_err_and(|it| it.kind() == io::ErrorKind::DirectoryNotEmpty)
        {}
    }
}

/// The process's own output or error stream, if it leads to `path`.
fn standard_stream(path: &Path) -> Option<File> {
    let identity = |found: fs::Metadata| (found.dev(), found.ino());
    let wanted = identity(fs::metadata(path).ok()?);
    let streams =
        [io::stdout().as_fd().try_clone_to_owned(), io::stderr().as_fd().try_clone_to_owned()];
    let mut files = streams.into_iter().flatten().map(File::from);
    files.find(|file| file.metadata().is_ok_and(|found| identity(found) == wanted))
}

fn open_stream(path: &Path) -> Option<io::Result<File>> {
    let open = || standard_stream(path).map_or_else(|| File::options().append(true).open(path), Ok);
    is_stream(path).then(open)
}

/// `path`, and each that it leads to by symbolic links.
fn links(path: &Path) -> impl Iterator<Item = PathBuf> {
    const MOST_LINKS: usize = 40;
    let follow = |link: &PathBuf| Some(link.parent()?.join(fs::read_link(link).ok()?));
    std::iter::successors(Some(path.to_owned()), follow).take(MOST_LINKS)
}

fn destination(path: &Path) -> PathBuf {
    links(path).last().unwrap_or_default()
}

fn start(path: &Path) -> io::Result<AtomicWriteFile> {
    // A rename would pass over the protection of a file that may not be written.
    match File::options().append(true).open(path) {
        Err(cause) if cause.kind() == io::ErrorKind::PermissionDenied => Err(cause),
        _ => AtomicWriteFile::open(destination(path)),
    }
}

/// Fails now if [`replace`] could not start.
pub(crate) fn check_replaceable(path: &Path) -> io::Result<()> {
    let _writing = WRITING.read();
    start(path)?.discard()
}

/// Makes the regular file `path` what `write` writes, all at once.
pub(crate) fn replace(
    path: &Path,
    write: impl FnOnce(&mut File) -> io::Result<()>,
) -> io::Result<()> {
    let _writing = WRITING.read();
    let mut file = start(path)?;
    write(file.as_file_mut())?;
    file.commit()
}

/// A new temporary folder, which is removed with all that it holds.
pub(crate) struct Scratch(tempfile::TempDir);

impl Scratch {
    pub(crate) fn new() -> Result<Self> {
        let _writing = WRITING.read();
        let make = |parent: PathBuf| {
            tempfile::Builder::new().prefix("wavemma-").rand_bytes(16).tempdir_in(parent)
        };
        let made = env::temp_dir().canonicalize().and_then(make);
        let folder = made.map_err(Error::io("make a folder in", env::temp_dir()))?;
        SCRATCH_FOLDERS.lock().unwrap_or_else(PoisonError::into_inner).insert(folder.path().into());
        Ok(Self(folder))
    }

    /// Absolute, and without links.
    pub(crate) fn path(&self) -> &Path {
        self.0.path()
    }

    /// Writes a file, and the folders on the way to it.
    pub(crate) fn write(&self, name: impl AsRef<Path>, bytes: &[u8]) -> Result<PathBuf> {
        let (_writing, path) = (WRITING.read(), self.path().join(name));
        let folder = path.parent().unwrap_or(&path);
        let written = fs::create_dir_all(folder).and_then(|()| fs::write(&path, bytes));
        written.map_err(Error::io("write", &path)).map(|()| path)
    }
}

impl Drop for Scratch {
    fn drop(&mut self) {
        // Before it is struck off, so that an interrupt between the two finds nothing left.
        let _ = fs::remove_dir_all(self.path());
        SCRATCH_FOLDERS.lock().unwrap_or_else(PoisonError::into_inner).remove(self.path());
    }
}
