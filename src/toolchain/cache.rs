//! Compiled code on disk.
//!
//! An entry is a checksum, a line that lists those of our headers that the code was made from, a hash
//! of their text, and the code. It is published by rename, so any number of processes share the
//! folder without a lock, and one that fails its checksum is rebuilt. Its time of access says when
//! it was last used.

use std::fs::{File, FileTimes};
use std::path::{Path, PathBuf};
use std::time::SystemTime;
use std::{env, fs};

use super::HEADERS;
use crate::error::Result;
use crate::output::write_file;

const USUAL_LIMIT_MIB: f64 = 1024.0;

/// A hash of what affects a compiler's output.
#[derive(Clone, Default)]
pub(super) struct Key(blake3::Hasher);

pub(super) fn folder() -> Option<PathBuf> {
    let chosen = env::var_os("WAVEMMA_CACHE_DIR").filter(|folder| !folder.is_empty());
    chosen.map(PathBuf::from).or_else(|| Some(dirs::cache_dir()?.join("wavemma")))
}

/// Removes the entries that were used longest ago, until the rest are within the limit. Any other file
/// in the folder is left alone.
fn evict(folder: &Path) {
    let chosen = env::var("WAVEMMA_CACHE_MIB").ok().filter(|text| !text.trim().is_empty());
    let limit =
        chosen.map_or(Some(USUAL_LIMIT_MIB), |it| it.trim().parse().ok().filter(|it| *it >= 0.0));
    let Some(limit) = limit else {
        return tracing::warn!(
            "WAVEMMA_CACHE_MIB must be a number, such as 1024; nothing is evicted"
        );
    };
    let describe = |entry: fs::DirEntry| {
        blake3::Hash::from_hex(entry.file_name().as_encoded_bytes()).ok()?;
        let found = entry.metadata().ok()?;
        Some((found.accessed().ok()?, found.len(), entry.path()))
    };
    let mut entries =
        Vec::from_iter(folder.read_dir().into_iter().flatten().flatten().filter_map(describe));
    entries.sort();
    let mut kept = 0;
    for (_, bytes, path) in entries.into_iter().rev() {
        kept += bytes;
        if kept as f64 > limit * f64::from(1 << 20) {
            // Another process may have been first.
            let _ = fs::remove_file(path);
        }
    }
}

/// Most file systems note a read only once a day, if at all.
fn touch(path: &Path) {
    let _ = File::open(path)
        .and_then(|file| file.set_times(FileTimes::new().set_accessed(SystemTime::now())));
}

/// The line that lists `headers`, then the hash of their present text.
fn manifest(headers: &[&str]) -> Vec<u8> {
    let mut texts = Key::default();
    texts.add(HEADERS.iter().filter(|(name, _)| headers.contains(name)).map(|(_, text)| *text));
    [headers.join(" ").as_bytes(), b"\n", texts.0.finalize().as_bytes()].concat()
}

impl Key {
    pub(super) fn of_our_headers() -> Self {
        let mut key = Self::default();
        key.add(HEADERS.iter().flat_map(|(name, text)| [*name, *text]));
        key
    }

    /// Lengths and an end mark keep two different lists from hashing alike.
    pub(super) fn add<'a>(&mut self, parts: impl IntoIterator<Item = &'a str>) {
        for part in parts {
            self.0.update(&(part.len() as u64).to_le_bytes()).update(part.as_bytes());
        }
        self.0.update(&u64::MAX.to_le_bytes());
    }

    pub(super) fn name(&self) -> String {
        self.0.finalize().to_string()
    }

    fn checksum(&self, contents: &[u8]) -> blake3::Hash {
        self.0.clone().update(contents).finalize()
    }

    /// The entry's code, unless a header that it was made from has changed.
    pub(super) fn load(&self) -> Option<Vec<u8>> {
        let path = folder()?.join(self.name());
        let entry = fs::read(&path).ok()?;
        let parts = entry.split_first_chunk::<{ blake3::OUT_LEN }>();
        let Some((_, contents)) = parts.filter(|(sum, contents)| self.checksum(contents) == **sum)
        else {
            tracing::warn!("the cache entry {} is damaged; rebuilding it", path.display());
            return None;
        };
        touch(&path);
        let line = str::from_utf8(contents.split(|byte| *byte == b'\n').next()?).ok()?;
        Some(contents.strip_prefix(&*manifest(&Vec::from_iter(line.split(' '))))?.to_vec())
    }

    /// For code that depends on nothing but the key.
    pub(super) fn load_or(&self, make: impl FnOnce() -> Result<Vec<u8>>) -> Result<Vec<u8>> {
        self.load().map_or_else(|| make().inspect(|code| self.store(&[], code)), Ok)
    }

    /// A failure costs only time.
    pub(super) fn store(&self, headers: &[&str], code: &[u8]) {
        let Some(folder) = folder() else { return };
        let contents = [&manifest(headers), code].concat();
        let entry = [self.checksum(&contents).as_bytes(), &*contents].concat();
        let path = folder.join(self.name());
        match write_file(&path, &entry).map(|()| touch(&path)) {
            Ok(()) => evict(&folder),
            Err(error) => tracing::warn!("{error}; set WAVEMMA_CACHE_DIR to keep compiled kernels"),
        }
    }
}
