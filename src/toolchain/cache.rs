//! Compiled code on disk.
//!
//! An entry is the hash of its key and contents, then the contents. It is published by rename, so
//! any number of processes share the folder without a lock, and one that fails its hash is rebuilt.

use std::io::{self, Write};
use std::os::unix::fs::PermissionsExt;
use std::path::{Path, PathBuf};
use std::sync::LazyLock;
use std::{env, fs};

use crate::error::Result;

/// A hash of everything that affects a compiler's output.
pub(super) struct Key(blake3::Hasher);

impl Key {
    /// Starts from our own headers, which every source can include.
    pub(super) fn new() -> Self {
        static OURS: LazyLock<blake3::Hasher> = LazyLock::new(|| {
            let mut key = Key(blake3::Hasher::new());
            key.add(super::HEADERS.iter().flat_map(|(name, text)| [*name, *text]));
            key.0
        });
        Self(OURS.clone())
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

    fn seal(&self, contents: &[u8]) -> blake3::Hash {
        self.0.clone().update(contents).finalize()
    }
}

pub(super) fn folder() -> Option<PathBuf> {
    let chosen = env::var_os("WAVEMMA_CACHE_DIR").filter(|folder| !folder.is_empty());
    chosen.map(PathBuf::from).or_else(|| Some(dirs::cache_dir()?.join("wavemma")))
}

pub(super) fn get_or_build(key: &Key, build: impl FnOnce() -> Result<Vec<u8>>) -> Result<Vec<u8>> {
    let Some(folder) = folder() else { return build() };
    let path = folder.join(key.name());
    if let Ok(entry) = fs::read(&path) {
        match entry.split_first_chunk::<{ blake3::OUT_LEN }>() {
            Some((seal, contents)) if key.seal(contents) == *seal => return Ok(contents.to_vec()),
            _ => tracing::warn!("the cache entry {} is damaged; rebuilding it", path.display()),
        }
    }
    let contents = build()?;
    if let Err(cause) = publish(&path, &[key.seal(&contents).as_bytes(), &contents]) {
        tracing::warn!(
            "cannot write to the cache {}: {cause}; set WAVEMMA_CACHE_DIR to keep compiled kernels",
            folder.display()
        );
    }
    Ok(contents)
}

/// Makes `path` a file of `parts`, all at once.
pub(super) fn publish(path: &Path, parts: &[&[u8]]) -> io::Result<()> {
    let folder = path.parent().unwrap_or(Path::new("."));
    fs::create_dir_all(folder)?;
    let mut file = tempfile::Builder::new()
        .permissions(fs::Permissions::from_mode(0o666))
        .tempfile_in(folder)?;
    parts.iter().try_for_each(|part| file.write_all(part))?;
    file.persist(path)?;
    Ok(())
}
