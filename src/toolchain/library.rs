//! Vendors' shared libraries, opened at run time so that one binary starts on any machine.

use std::env;
use std::error::Error as _;
use std::ffi::{CStr, c_char};
use std::path::{Path, PathBuf};

/// Where to look for one library.
pub(crate) struct Search<'a, Folders> {
    /// The environment variable that names the file outright.
    pub variable: &'a str,
    /// Tried before the loader's own path.
    pub folders: Folders,
    /// File names, the best first.
    pub names: &'a [&'a str],
}

/// Those of `names` that exist in `folders`, then each alone, for the loader to look for.
pub(super) fn library_paths(
    folders: impl IntoIterator<Item = PathBuf>,
    names: &[&str],
) -> impl Iterator<Item = PathBuf> {
    let in_folders =
        folders.into_iter().flat_map(|folder| names.iter().map(move |it| folder.join(it)));
    in_folders.filter(|path| path.exists()).chain(names.iter().map(PathBuf::from))
}

/// The copy of a library that the process has loaded, under any version of one of `names`. A second
/// runtime beside it would not know its streams or its memory.
pub(crate) fn loaded(names: &[&str]) -> Option<PathBuf> {
    let stem = |name: &str| name.split_once(".so").map(|(stem, _)| stem.to_owned());
    let maps = std::fs::read("/proc/self/maps").ok()?;
    let lines = String::from_utf8_lossy(&maps).into_owned();
    let mut files = lines.lines().filter_map(|line| Some(Path::new(&line[line.find('/')?..])));
    let is_wanted = |file: &&Path| {
        let own = file.file_name().and_then(|name| stem(name.to_str()?));
        names.iter().any(|name| stem(name) == own)
    };
    files.find(is_wanted).map(Path::to_owned)
}

/// The loader's own words.
fn describe(error: &libloading::Error) -> String {
    error.source().map_or(error.to_string(), ToString::to_string)
}

/// Why the library at `path` did not open; `None` if there is none.
pub(super) fn fault_of(path: &Path, error: &libloading::Error) -> Option<String> {
    Some(describe(error)).filter(|it| !it.starts_with(&format!("{}: cannot open", path.display())))
}

impl<Folders: IntoIterator<Item = PathBuf>> Search<'_, Folders> {
    /// The first candidate that `bind` takes, and its path; or what was tried, in one line.
    pub(crate) fn open<T>(
        self,
        bind: impl Fn(&Path) -> Result<T, libloading::Error>,
    ) -> Result<(T, PathBuf), String> {
        let Self { variable, folders, names } = self;
        if let Some(chosen) = env::var_os(variable).filter(|chosen| !chosen.is_empty()) {
            let bound = bind(chosen.as_ref()).map(|library| (library, chosen.into()));
            return bound.map_err(|error| format!("{variable} is set, but {}", describe(&error)));
        }
        let mut folders = folders.into_iter().peekable();
        let first = folders.peek().map(|it| format!("in {} and in pip's packages, ", it.display()));
        let mut broken = String::new();
        for path in loaded(names).into_iter().chain(library_paths(folders, names)) {
            match bind(&path) {
                Ok(library) => return Ok((library, path)),
                Err(error) => broken.extend(fault_of(&path, &error).map(|it| format!(" ({it})"))),
            }
        }
        Err(format!(
            "looked for {} {}on the library path and in {variable}{broken}",
            names.join(", "),
            first.unwrap_or_default()
        ))
    }
}

/// Where NVIDIA's driver is.
pub(crate) const CUDA_DRIVER: Search<[PathBuf; 0]> =
    Search { variable: "WAVEMMA_CUDA", folders: [], names: &["libcuda.so.1", "libcuda.so"] };

/// Declares a struct of C functions, with `bind`, which opens a library and finds all of them or
/// fails. The library stays loaded for good: drivers do not survive being unloaded.
macro_rules! c_functions {
    ($visibility:vis struct $name:ident { $(fn $function:ident($($parameter:ty),* $(,)?) -> $result:ty;)* }) => {
        #[allow(non_snake_case, clippy::type_complexity)]
        $visibility struct $name {
            $(pub $function: unsafe extern "C" fn($($parameter),*) -> $result,)*
        }

        impl $name {
            #[allow(dead_code, reason = "a struct that serves two vendors needs only the next")]
            $visibility fn bind(path: &std::path::Path) -> Result<Self, libloading::Error> {
                Self::bind_with_prefix(path, "")
            }

            $visibility fn bind_with_prefix(path: &std::path::Path, prefix: &str) -> Result<Self, libloading::Error> {
                // SAFETY: the path names the vendor's library, whose initialisers are sound to run
                // and whose functions have the signatures that its header declares.
                unsafe {
                    let library = std::mem::ManuallyDrop::new(libloading::Library::new(path)?);
                    Ok(Self { $($function: *library.get(&*[prefix, stringify!($function)].concat())?,)* })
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
