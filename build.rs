//! Resolves `GPU_TARGETS`, and lists the device sources, so that the library carries them wherever
//! it is installed.

#[allow(dead_code, reason = "the library's own file")]
#[path = "src/error.rs"]
mod error;

#[allow(dead_code, unused_imports, unexpected_cfgs, reason = "the library's own files")]
#[path = "src/target"]
mod target {
    pub mod cfg;
    pub mod choice;
    mod id;
    mod native;
    mod processors;
    mod tag;
}

use std::error::Error;
use std::fmt::Write;
use std::path::{Path, PathBuf};
use std::{env, fs, io};

use target::choice::TargetChoice;

/// Each folder of headers, and the prefix under which they are included. Of two folders that hold a
/// file, the first counts.
const HEADER_FOLDERS: [(&str, &str); 3] =
    [("device/include", ""), ("cmake-compat/include", ""), ("device", "wavemma-internal")];

fn files_under(folder: &Path, found: &mut Vec<PathBuf>) -> io::Result<()> {
    for entry in fs::read_dir(folder)? {
        let path = entry?.path();
        if path.is_dir() {
            files_under(&path, found)?;
        } else if path.extension().is_none_or(|it| it == "hpp" || it == "h")
            && !found.contains(&path)
        {
            found.push(path);
        }
    }
    Ok(())
}

fn list_headers() -> Result<(), Box<dyn Error>> {
    let root = PathBuf::from(env::var("CARGO_MANIFEST_DIR")?);
    let (mut headers, mut list) = (Vec::new(), "&[\n".to_owned());
    for (folder, prefix) in HEADER_FOLDERS {
        println!("cargo::rerun-if-changed={folder}");
        let (folder, listed) = (root.join(folder), headers.len());
        files_under(&folder, &mut headers)?;
        headers[listed..].sort();
        for path in &headers[listed..] {
            let name = Path::new(prefix).join(path.strip_prefix(&folder)?);
            // Cargo reuses this list for a copy of the crate in another folder.
            let place = Path::new("/").join(path.strip_prefix(&root)?);
            let path = format!(r#"concat!(env!("CARGO_MANIFEST_DIR"), {place:?})"#);
            writeln!(list, "    ({name:?}, include_str!({path})),")?;
        }
    }
    Ok(fs::write(Path::new(&env::var("OUT_DIR")?).join("headers.rs"), list + "]\n")?)
}

fn choose_targets() -> Result<(), Box<dyn Error>> {
    for variable in ["GPU_TARGETS", "AMDGPU_TARGETS", "ADDRESS_SANITIZER"] {
        println!("cargo::rerun-if-env-changed={variable}");
    }
    let choice = TargetChoice::from_environment().map_err(|it| format!("GPU_TARGETS: {it}"))?;
    choice.warnings.iter().for_each(|warning| println!("cargo::warning={warning}"));
    let list = Vec::from_iter(choice.targets.iter().map(ToString::to_string)).join(";");
    println!("cargo::rustc-env=WAVEMMA_TARGETS={list}");
    println!("cargo::metadata=targets={list}");
    print!("{}", target::cfg::cfg_directives(&choice.targets));
    Ok(())
}

fn main() {
    if let Err(error) = choose_targets().and_then(|()| list_headers()) {
        println!("cargo::error={error}");
    }
}
