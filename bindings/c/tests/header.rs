//! The committed header is what cbindgen makes of the source.

use std::path::Path;
use std::{env, fs};

#[test]
fn the_header_is_up_to_date() {
    let root = Path::new(env!("CARGO_MANIFEST_DIR"));
    let config = cbindgen::Config::from_file(root.join("cbindgen.toml")).unwrap();
    let bindings = cbindgen::Builder::new()
        .with_config(config)
        .with_src(root.join("src/lib.rs"))
        .generate()
        .unwrap();
    let (mut made, path) = (Vec::new(), root.join("include/wavemma/wavemma.h"));
    bindings.write(&mut made);
    if env::var_os("WAVEMMA_BLESS").is_some() {
        fs::write(&path, &made).unwrap();
    }
    assert!(fs::read(path).unwrap() == made, "run: WAVEMMA_BLESS=1 cargo test -p wavemma-c");
}
