//! A kernel's source, with everything that it needs to compile.

use std::path::{Component, Path, PathBuf};

use crate::error::{Error, Result};

/// HIP C++ text, with its macros and its own headers.
///
/// Its headers are those given as text, and the files that the compiler finds beside its own and in
/// its include folders.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Source {
    pub(crate) name: String,
    pub(super) text: String,
    pub(super) defines: Vec<(String, String)>,
    pub(super) headers: Vec<(String, String)>,
    pub(super) path: Option<PathBuf>,
    pub(super) include_dirs: Vec<PathBuf>,
    /// Folders among the names of `headers`.
    pub(super) given_include_dirs: Vec<String>,
    /// The year of its C++.
    pub(super) standard: u32,
    /// Whether it is wanted even if ptxas serialises its multiplies.
    pub(crate) may_be_slow: bool,
    /// What else clang is told of its host code.
    pub(crate) host_flags: Vec<String>,
    /// Files that are read before it.
    pub(crate) forced_includes: Vec<PathBuf>,
    /// It comes with the crate, and includes nothing but the crate's headers.
    pub(crate) is_built_in: bool,
}

/// The source at this path under `device/kernels`.
macro_rules! kernel_source {
    ($path:literal) => {
        $crate::toolchain::Source::built_in(
            $path,
            include_str!(concat!(env!("CARGO_MANIFEST_DIR"), "/device/kernels/", $path)),
        )
    };
}
pub(crate) use kernel_source;

pub(super) fn read_text(path: &Path) -> Result<String> {
    let bytes = std::fs::read(path).map_err(Error::io("read", path))?;
    // Comments in older encodings are common, and harmless.
    Ok(String::from_utf8_lossy(&bytes).into_owned())
}

impl Source {
    /// The macro that marks part of a whole program.
    pub(super) const PROGRAM: &str = "WAVEMMA_PROGRAM";

    /// `name` is what the compiler's messages call it, such as `gemm.hip`.
    pub fn new(name: impl Into<String>, text: impl Into<String>) -> Self {
        Self {
            name: name.into(),
            text: text.into(),
            defines: Vec::new(),
            headers: Vec::new(),
            path: None,
            include_dirs: Vec::new(),
            given_include_dirs: Vec::new(),
            standard: 17,
            may_be_slow: false,
            host_flags: Vec::new(),
            forced_includes: Vec::new(),
            is_built_in: false,
        }
    }

    pub(crate) fn built_in(name: &str, text: &str) -> Self {
        Self { is_built_in: true, ..Self::new(name, text) }
    }

    /// Reads a file. The files that it includes are read each time that it is compiled.
    pub fn from_file(path: impl AsRef<Path>) -> Result<Self> {
        let path = path.as_ref();
        let name = path.file_name().unwrap_or_default().to_string_lossy();
        Ok(Self { path: Some(path.to_owned()), ..Self::new(name, read_text(path)?) })
    }

    /// Looks for included files in `folder` too, as `-I folder` does.
    pub fn include(mut self, folder: impl Into<PathBuf>) -> Self {
        self.include_dirs.push(folder.into());
        self
    }

    /// For generated code alone: as [`include`](Self::include), among the headers given as text.
    #[doc(hidden)]
    pub fn include_given(mut self, folder: &str) -> Self {
        self.given_include_dirs.push(folder.to_owned());
        self
    }

    /// Defines a macro, as `-D name=value` does.
    pub fn define(mut self, name: impl Into<String>, value: impl ToString) -> Self {
        self.defines.push((name.into(), value.to_string()));
        self
    }

    /// Compiles it as this C++, such as 20. It is never older than 17, which is the default.
    pub fn standard(self, year: u32) -> Self {
        Self { standard: year.max(17), ..self }
    }

    /// The year that a compiler's name for a standard means, such as `c++20` or `gnu++2a`.
    pub fn year_of(standard: &str) -> Result<u32> {
        match standard.rsplit('+').next().unwrap_or_default() {
            "98" | "03" | "11" | "14" | "17" | "1z" => Ok(17),
            "20" | "2a" => Ok(20),
            "23" | "2b" => Ok(23),
            _ => Err(Error::unknown("standard", standard, ["c++17", "c++20", "c++23"])),
        }
    }

    /// Adds a header that `#include "name"` finds.
    pub fn header(mut self, name: impl Into<String>, text: impl Into<String>) -> Self {
        self.headers.push((name.into(), text.into()));
        self
    }

    /// Its name without any folders.
    pub(super) fn file_name(&self) -> &str {
        self.name.rsplit('/').next().unwrap_or_default()
    }

    pub(super) fn check(&self) -> Result<()> {
        if let Some(folder) = self.include_dirs.iter().find(|folder| !folder.is_dir()) {
            let rule = "an include folder must be a folder that exists";
            return Err(Error::invalid(folder.display(), rule));
        }
        let stays_inside = |name: &str| {
            let mut parts = Path::new(name).components().peekable();
            parts.peek().is_some() && parts.all(|part| matches!(part, Component::Normal(_)))
        };
        let files =
            self.headers.iter().map(|(name, text)| (name, text)).chain([(&self.name, &self.text)]);
        for (name, text) in files {
            if !stays_inside(name) || name.contains('\0') {
                return Err(Error::invalid(
                    format!("source name `{name}`"),
                    "use a relative path without `.` or `..`",
                ));
            }
            if text.contains('\0') {
                return Err(Error::invalid(name, "it holds a NUL byte; save it as UTF-8 text"));
            }
        }
        for (name, value) in &self.defines {
            check_identifier("macro", name)?;
            if value.contains(['\n', '\r', '\0']) {
                return Err(Error::invalid(
                    format!("macro `{name}`"),
                    "keep its value on one line",
                ));
            }
        }
        Ok(())
    }

    pub(super) fn defines(&self, name: &str) -> bool {
        self.defines.iter().any(|(defined, _)| defined == name)
    }

    pub(super) fn is_program(&self) -> bool {
        self.defines(Self::PROGRAM)
    }

    /// Its C++, and the macros that configure the compiler's own headers or the prelude.
    pub(super) fn language_flags(&self) -> impl Iterator<Item = String> {
        let settings = self.defines.iter().filter(|(name, _)| is_setting(name));
        let settings = settings.map(|(name, value)| format!("-D{name}={value}"));
        settings.chain([format!("-std=c++{}", self.standard)])
    }

    /// The others follow those headers, in which a macro such as `T` or `x` would replace a name.
    pub(super) fn define_lines(&self) -> String {
        let own = self.defines.iter().filter(|(name, _)| !is_setting(name));
        // The empty line ends a value that ends in a backslash.
        let macros = own.map(|(name, value)| format!("#undef {name}\n#define {name} {value}\n\n"));
        macros.chain(self.forced_includes.iter().map(|it| format!("#include {it:?}\n"))).collect()
    }
}

fn is_setting(name: &str) -> bool {
    name == "NDEBUG"
        || ["_", "WAVEMMA_", "HIP_", "CUDA_", "OCML_"].iter().any(|start| name.starts_with(start))
}

pub(crate) fn check_identifier(what: &str, name: &str) -> Result<()> {
    let starts_well = name.starts_with(|first: char| !first.is_ascii_digit());
    if starts_well && name.chars().all(|it| it.is_ascii_alphanumeric() || it == '_') {
        return Ok(());
    }
    Err(Error::invalid(format!("{what} `{name}`"), "use a C identifier: letters, digits and `_`"))
}
