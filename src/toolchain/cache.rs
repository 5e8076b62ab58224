//! Compiled code on disk.
//!
//! An entry is a checksum, a line that lists those of our headers that the code was made from, a hash
//! of their text, and the code. It is published by rename, so any number of processes share the
//! folder without a lock, and one that fails its checksum is rebuilt.

use std::path::PathBuf;
use std::{env, fs};

use super::HEADERS;
use crate::output::write_file;

/// A hash of what affects a compiler's output.
#[derive(Clone, Default)]
pub(super) struct Key(blake3::Hasher);

pub(super) fn folder() -> Option<PathBuf> {
    let chosen = env::var_os("WAVEMMA_CACHE_DIR").filter(|folder| !folder.is_empty());
    chosen.map(PathBuf::from).or_else(|| Some(dirs::cache_dir()?.join("wavemma")))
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
        let line = str::from_utf8(contents.split(|byte| *byte == b'\n').next()?).ok()?;
        Some(contents.strip_prefix(&*manifest(&Vec::from_iter(line.split(' '))))?.to_vec())
    }

    /// A failure costs only time.
    pub(super) fn store(&self, headers: &[&str], code: &[u8]) {
        let Some(folder) = folder() else { return };
        let contents = [&manifest(headers), code].concat();
        let entry = [self.checksum(&contents).as_bytes(), &*contents].concat();
        if let Err(error) = write_file(&folder.join(self.name()), &entry) {
            tracing::warn!("{error}; set WAVEMMA_CACHE_DIR to keep compiled kernels");
        }
    }
}
