//! Finding the files that a source includes, so that they travel with it and the cache's key covers
//! them.
//!
//! Each `#include` that names a file is rewritten to name our copy of it, and a `#line` keeps the
//! file's own path in messages. Conditions are not evaluated: a file that is found and not needed
//! does no harm, and one that is needed and not found is the compiler's to report.

use std::fs;
use std::path::{Path, PathBuf};

use super::{HEADERS, Source};
use crate::error::{Error, Result};

pub(super) fn read_text(path: &Path) -> Result<String> {
    let bytes = fs::read(path).map_err(Error::io("read", path))?;
    // Comments in older encodings are common, and harmless.
    Ok(String::from_utf8_lossy(&bytes).trim_start_matches('\u{feff}').to_owned())
}

/// `text` as a C string literal.
pub(super) fn quoted(text: &str) -> String {
    let escape = |letter: char| match letter {
        '"' | '\\' => format!("\\{letter}"),
        _ if letter.is_ascii_control() => format!("\\{:03o}", u32::from(letter)),
        _ => letter.to_string(),
    };
    format!("\"{}\"", text.chars().map(escape).collect::<String>())
}

/// The name that `line` includes, whether it is in quotes, and the rest of the line.
fn directive(line: &str) -> Option<(&str, bool, &str)> {
    let rest =
        line.trim_start().strip_prefix('#')?.trim_start().strip_prefix("include")?.trim_start();
    let is_quoted = rest.starts_with('"');
    let (name, rest) =
        rest.strip_prefix(['"', '<'])?.split_once(if is_quoted { '"' } else { '>' })?;
    Some((name, is_quoted, rest))
}

struct Search<'a> {
    source: &'a Source,
    /// Each file as it was reached, and its real path.
    found: Vec<(PathBuf, PathBuf)>,
}

impl Search<'_> {
    fn copy_name(index: usize) -> String {
        format!("wavemma-included/{index}.hpp")
    }

    /// `text`, which is the file `path` if it has one, with its includes redirected.
    fn redirect(&mut self, text: &str, path: Option<&Path>) -> String {
        let label = path.map(|path| format!("#line 1 {}\n", quoted(&path.to_string_lossy())));
        let lines = text.split_inclusive('\n').map(|line| {
            let redirected = directive(line).and_then(|(name, is_quoted, rest)| {
                let index = self.find(name, path.and_then(Path::parent).filter(|_| is_quoted))?;
                Some(format!("#include \"{}\"{rest}", Self::copy_name(index)))
            });
            redirected.unwrap_or_else(|| line.to_owned())
        });
        label.into_iter().chain(lines).collect()
    }

    fn find(&mut self, name: &str, beside: Option<&Path>) -> Option<usize> {
        let is_given = self.source.headers.iter().any(|(given, _)| given == name);
        if is_given || HEADERS.iter().any(|(ours, _)| *ours == name) {
            return None;
        }
        let folders =
            beside.into_iter().chain(self.source.include_dirs.iter().map(PathBuf::as_path));
        let path = folders.map(|folder| folder.join(name)).find(|path| path.is_file())?;
        let real = path.canonicalize().ok()?;
        self.found.iter().position(|(_, known)| *known == real).or_else(|| {
            self.found.push((path, real));
            Some(self.found.len() - 1)
        })
    }
}

impl Source {
    /// A source that needs no file, and the files that it was made from.
    pub(super) fn gathered(&self) -> Result<(Self, Vec<PathBuf>)> {
        if let Some(folder) = self.include_dirs.iter().find(|folder| !folder.is_dir()) {
            return Err(Error::invalid(
                folder.display(),
                "an include folder must be a folder that exists",
            ));
        }
        let mut search = Search { source: self, found: Vec::new() };
        let mut whole = Self::new(&self.name, search.redirect(&self.text, self.path.as_deref()));
        whole.defines.clone_from(&self.defines);
        for (name, text) in &self.headers {
            whole.headers.push((name.clone(), search.redirect(text, None)));
        }
        let mut index = 0;
        while let Some((path, _)) = search.found.get(index).cloned() {
            let text = search.redirect(&read_text(&path)?, Some(&path));
            whole.headers.push((Search::copy_name(index), text));
            index += 1;
        }
        let included = search.found.into_iter().map(|(path, _)| path);
        Ok((whole, self.path.iter().cloned().chain(included).collect()))
    }
}
