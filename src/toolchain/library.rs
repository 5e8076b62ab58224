//! Vendors' shared libraries, opened at run time so that one binary starts on any machine.

use std::env;
use std::error::Error as _;
use std::ffi::{CStr, c_char};
use std::path::{Path, PathBuf};

/// Where to look for one library.
pub(crate) struct Search<'a> {
    /// The environment variable that names the file outright.
    pub variable: &'a str,
    /// Tried before the loader's own path.
    pub folders: &'a [PathBuf],
    /// File names, the best first.
    pub names: &'a [&'a str],
}

impl Search<'_> {
    /// The first candidate that `bind` takes, and its path; or what was tried, in one line.
    pub(crate) fn open<T>(
        &self,
        bind: impl Fn(&Path) -> Result<T, libloading::Error>,
    ) -> Result<(T, PathBuf), String> {
        let describe = |error: libloading::Error| {
            error.source().map_or(error.to_string(), ToString::to_string)
        };
        if let Some(chosen) = env::var_os(self.variable).filter(|chosen| !chosen.is_empty()) {
            let bound = bind(chosen.as_ref()).map(|library| (library, chosen.into()));
            return bound
                .map_err(|error| format!("{} is set, but {}", self.variable, describe(error)));
        }
        let in_folders =
            self.folders.iter().flat_map(|folder| self.names.iter().map(|name| folder.join(name)));
        let mut broken = String::new();
        for path in
            in_folders.filter(|path| path.exists()).chain(self.names.iter().map(PathBuf::from))
        {
            match bind(&path).map_err(describe) {
                Ok(library) => return Ok((library, path)),
                Err(fault) if fault.starts_with(&format!("{}: cannot open", path.display())) => {}
                Err(fault) => broken = format!(" ({fault})"),
            }
        }
        let folders: String =
            self.folders.iter().map(|folder| format!("in {}, ", folder.display())).collect();
        Err(format!(
            "looked for {} {folders}on the library path and in {}{broken}",
            self.names.join(", "),
            self.variable
        ))
    }
}

/// Declares a struct of C functions, with `bind`, which opens a library and finds all of them or
/// fails. The library stays loaded for good: drivers do not survive being unloaded.
macro_rules! c_functions {
    ($visibility:vis struct $name:ident { $(fn $function:ident($($parameter:ty),* $(,)?) -> $result:ty;)* }) => {
        #[allow(non_snake_case, clippy::type_complexity)]
        $visibility struct $name {
            $(pub $function: unsafe extern "C" fn($($parameter),*) -> $result,)*
        }

        impl $name {
            $visibility fn bind(path: &std::path::Path) -> Result<Self, libloading::Error> {
                // SAFETY: the path names the vendor's library, whose initialisers are sound to run
                // and whose functions have the signatures that its header declares.
                unsafe {
                    let library = std::mem::ManuallyDrop::new(libloading::Library::new(path)?);
                    Ok(Self { $($function: *library.get(stringify!($function))?,)* })
                }
            }
        }
    };
}
pub(crate) use c_functions;

/// A C library's message.
///
/// # Safety
/// `text` is null or points to a string that ends in NUL.
pub(crate) unsafe fn c_text(text: *const c_char) -> Option<String> {
    // SAFETY: the caller vouches for a pointer that is not null.
    (!text.is_null()).then(|| unsafe { CStr::from_ptr(text) }.to_string_lossy().into_owned())
}

/// The text in a C `char` array, up to its first NUL.
pub(crate) fn array_text(array: &[c_char]) -> String {
    let bytes: &[u8] = bytemuck::cast_slice(array);
    String::from_utf8_lossy(bytes.split(|byte| *byte == 0).next().unwrap_or_default()).into_owned()
}
