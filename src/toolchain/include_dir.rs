//! Our headers and a user's source, in the forms that other builds take.

use std::path::PathBuf;
use std::{env, fs};

use super::{HEADERS, Source, cache};
use crate::error::{Error, Result};
use crate::output::write_file;

/// Where HIP's headers are absent, the drop-in for rocWMMA includes our prelude in their place.
fn public_headers() -> impl Iterator<Item = &'static (&'static str, &'static str)> {
    HEADERS.iter().filter(|(name, _)| {
        name.strip_prefix("wavemma-internal/").is_none_or(|rest| rest.starts_with("prelude/"))
    })
}

/// The folder to pass to `-I`, which holds `wavemma/` and `rocwmma/`. It is written into the cache,
/// under a name that changes with the headers, and mended if it has been damaged.
pub fn include_dir() -> Result<PathBuf> {
    let name = format!("include-{}", &cache::Key::of_our_headers().name()[..16]);
    let folder = cache::folder().unwrap_or_else(env::temp_dir).join(name);
    for (name, text) in public_headers() {
        let path = folder.join(name);
        if fs::read(&path).ok().as_deref() != Some(text.as_bytes()) {
            write_file(&path, text.as_bytes()).map_err(|it| it.moved_by("WAVEMMA_CACHE_DIR"))?;
        }
    }
    std::path::absolute(&folder).map_err(Error::io("find", folder))
}

impl Source {
    /// A Rust expression that makes this source with none of its `files` at hand, given the crate's
    /// `path`.
    pub(crate) fn to_rust(&self, files: &[PathBuf], path: &str) -> Result<String> {
        let Self { name, text, defines, headers, given_include_dirs, standard, .. } =
            self.with_files_as_text(files)?;
        let folders: String =
            given_include_dirs.iter().map(|it| format!(".include_given({it:?})")).collect();
        let standard = if standard > 17 { format!(".standard({standard})") } else { String::new() };
        let calls = [("define", defines), ("header", headers)].map(|(method, pairs)| {
            let call = |(name, text)| format!("\n        .{method}({name:?}, {text:?})");
            pairs.into_iter().map(call).collect::<String>()
        });
        Ok(format!("{path}::Source::new({name:?}, {text:?}){folders}{standard}{}", calls.concat()))
    }
}
