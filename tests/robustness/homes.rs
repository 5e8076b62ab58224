//! A home that cannot be written, or none at all, stops only what must be stored there.

use crate::common::{Folder, finish};

#[test]
fn products_and_kernels_need_no_home() {
    let folder = Folder::with(&["docs/programs/hgemm.hip"]);
    // Not even root can make a folder under a file.
    let home = folder.write("file", "").join("home");
    let run = |line: &str| {
        let mut command = folder.command(line);
        for name in ["XDG_CACHE_HOME", "XDG_DATA_HOME", "WAVEMMA_CACHE_DIR", "WAVEMMA_TUNING_DB"] {
            command.env_remove(name);
        }
        finish(command.env("HOME", &home))
    };
    run("gemm --size 8x8x8 --device cpu").succeeded();
    run("gemm --size 8x8x8 --dtype f32 --device emu:gfx1030").succeeded();
    run("run hgemm.hip --device emu:gfx1201 -D WAVE=32 -- 64").succeeded();
    let tune = "tune --size 8x8x8 --dtype f32 --device emu:gfx1030 --candidates 0";
    run(tune).failed(2, &["tuning.jsonl", "WAVEMMA_TUNING_DB"]);
    run("include-dir").failed(2, &["WAVEMMA_CACHE_DIR"]);
}
