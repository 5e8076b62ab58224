//! The public headers as files, for other build systems.

use std::path::PathBuf;
use std::{env, fs};

use super::{HEADERS, cache};
use crate::error::{Error, Result};

fn public_headers() -> impl Iterator<Item = &'static (&'static str, &'static str)> {
    HEADERS.iter().filter(|(name, _)| !name.starts_with("wavemma-internal/"))
}

/// The folder to pass to `-I`. It is written into the cache, under a name that changes with the
/// headers, and mended if it has been damaged.
pub fn include_dir() -> Result<PathBuf> {
    let name = format!("include-{}", &cache::Key::new().name()[..16]);
    let folder = cache::folder().unwrap_or_else(env::temp_dir).join(name);
    for (name, text) in public_headers() {
        let path = folder.join(name);
        if fs::read(&path).ok().as_deref() != Some(text.as_bytes()) {
            cache::publish(&path, &[text.as_bytes()]).map_err(Error::io("write", path))?;
        }
    }
    std::path::absolute(&folder).map_err(Error::io("find", folder))
}
