//! Lists the device sources, so that the library carries them wherever it is installed.

use std::fmt::Write;
use std::path::{Path, PathBuf};
use std::{env, fs, io};

fn files_under(folder: &Path, found: &mut Vec<PathBuf>) -> io::Result<()> {
    for entry in fs::read_dir(folder)? {
        let path = entry?.path();
        if path.is_dir() {
            files_under(&path, found)?;
        } else if path.extension().is_some_and(|extension| extension == "hpp") {
            found.push(path);
        }
    }
    Ok(())
}

fn main() -> Result<(), Box<dyn std::error::Error>> {
    println!("cargo::rerun-if-changed=device");
    let device = PathBuf::from(env::var("CARGO_MANIFEST_DIR")?).join("device");
    let mut headers = Vec::new();
    files_under(&device, &mut headers)?;
    headers.sort();

    let mut list = "&[\n".to_owned();
    for path in headers {
        // `include` holds what users include; the other folders go under a prefix of our own.
        let name = match path.strip_prefix(device.join("include")) {
            Ok(public) => public.to_owned(),
            Err(_) => Path::new("wavemma-internal").join(path.strip_prefix(&device)?),
        };
        writeln!(list, "    ({name:?}, include_str!({path:?})),")?;
    }
    fs::write(Path::new(&env::var("OUT_DIR")?).join("headers.rs"), list + "]\n")?;
    Ok(())
}
