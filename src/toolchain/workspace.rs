//! The files and folders that one compile sees.
//!
//! A source's text goes to the compiler directly, as if it lay in its own folder, so that the
//! compiler finds the user's headers by its own rules. Ours, and those given as text, are written to
//! a temporary folder.

use std::path::{Path, PathBuf};

use super::{HEADERS, Source};
use crate::error::{Error, Result};
use crate::output::Scratch;
use crate::target::Target;

/// The temporary folder's parts.
const OURS: &str = "wavemma-headers";
const GIVEN: &str = "given";
/// What debug information calls the folder of our headers.
const OURS_IN_DEBUG: &str = "/wavemma-headers/";

/// The name of one of our headers, if debug information means one by `path`.
pub(crate) fn our_header(path: &str) -> Option<&str> {
    path.strip_prefix(OURS_IN_DEBUG)
}

/// `text`, which messages and `__FILE__` call `name` wherever it lies.
fn labelled(name: &str, text: &str) -> String {
    let escape = |letter: char| match letter {
        '"' | '\\' => format!("\\{letter}"),
        _ if letter.is_ascii_control() => format!("\\{:03o}", u32::from(letter)),
        _ => letter.to_string(),
    };
    let name: String = name.chars().map(escape).collect();
    format!("#line 1 \"{name}\"\n{}", text.trim_start_matches('\u{feff}'))
}

/// The prelude's folders of headers that stand in for those that a compiler lacks.
#[derive(Clone, Copy)]
pub(super) struct StandIns {
    /// They hide the vendors' own headers in the user's folders, which cannot work with the prelude.
    pub first: &'static [&'static str],
    pub last: &'static [&'static str],
}

impl StandIns {
    pub(super) const NONE: Self = Self { first: &[], last: &[] };
    pub(super) const ALL: Self = Self { first: &["hip_headers", "cuda_headers"], last: &[] };
}

pub(super) struct Workspace<'a> {
    pub source: &'a Source,
    pub target: Target,
    pub scratch: Scratch,
    folder: PathBuf,
    include_dirs: Vec<PathBuf>,
}

impl<'a> Workspace<'a> {
    pub(super) fn new(source: &'a Source, target: Target, stand_ins: StandIns) -> Result<Self> {
        let scratch = Scratch::new()?;
        let (ours, given) = (scratch.path().join(OURS), scratch.path().join(GIVEN));
        for (name, text) in HEADERS {
            scratch.write(ours.join(name), text.as_bytes())?;
        }
        for (name, text) in &source.headers {
            // The emulator's declarations of the target's builtins count as ours.
            match name.starts_with("wavemma-internal/") {
                true => scratch.write(ours.join(name), text.as_bytes()),
                false => scratch.write(given.join(name), labelled(name, text).as_bytes()),
            }?;
        }
        // gcc reads this copy to quote a line.
        let copy = scratch.write(given.join(&source.name), source.text.as_bytes())?;

        let absolute = |path: &PathBuf| std::path::absolute(path).map_err(Error::io("find", path));
        let own = source.path.as_ref().map(absolute).transpose()?;
        let own = own.as_deref().and_then(Path::parent).filter(|folder| folder.is_dir());
        let mut include_dirs = vec![given.clone(), ours.clone()];
        // A header that is given as text hides a file of its name.
        let is_hidden =
            own.is_some_and(|own| source.headers.iter().any(|(name, _)| own.join(name).exists()));
        include_dirs.extend(own.filter(|_| is_hidden).map(Path::to_owned));
        let folder = own.filter(|_| !is_hidden).or(copy.parent()).unwrap_or(&given).to_owned();
        let in_prelude = |folder: &&str| ours.join("wavemma-internal/prelude").join(folder);
        include_dirs.extend(stand_ins.first.iter().map(in_prelude));
        include_dirs.extend(source.given_include_dirs.iter().map(|folder| given.join(folder)));
        include_dirs.extend(source.include_dirs.iter().map(absolute).collect::<Result<Vec<_>>>()?);
        include_dirs.extend(stand_ins.last.iter().map(in_prelude));
        Ok(Self { source, target, scratch, folder, include_dirs })
    }

    /// Where the source counts as lying.
    pub(super) fn folder(&self) -> &Path {
        &self.folder
    }

    /// The folder of our headers.
    pub(super) fn ours(&self) -> PathBuf {
        self.scratch.path().join(OURS)
    }

    /// The source's macros and text, for a compiler that runs in its [`folder`](Self::folder).
    pub(super) fn text(&self) -> String {
        labelled("<macros>", &self.source.define_lines())
            + &labelled(self.source.file_name(), &self.source.text)
    }

    pub(super) fn include_flags(&self) -> impl Iterator<Item = String> {
        self.include_dirs.iter().map(|folder| format!("-I{}", folder.display()))
    }

    /// The flags by which clang and gcc keep the temporary folder's name out of the code.
    pub(super) fn prefix_flags(&self) -> [String; 2] {
        let scratch = self.scratch.path().display();
        [
            format!("-ffile-prefix-map={scratch}/{OURS}/={OURS_IN_DEBUG}"),
            format!("-ffile-prefix-map={scratch}/{GIVEN}=."),
        ]
    }

    /// A compiler's output, without the temporary folder's name.
    pub(super) fn scrubbed(&self, text: &str) -> String {
        let scratch = self.scratch.path().display();
        let parts =
            [format!("{scratch}/{OURS}/"), format!("{scratch}/{GIVEN}/"), scratch.to_string()];
        parts.iter().fold(text.to_owned(), |text, part| text.replace(part, ""))
    }

    pub(super) fn refusal(&self, log: &str) -> Error {
        let (Source { path, name, .. }, log) = (self.source, self.scrubbed(log.trim()));
        Error::Compile {
            file: path.as_ref().map_or(name.clone(), |path| path.display().to_string()),
            target: self.target.to_string(),
            summary: log.clone(),
            log,
        }
    }
}
