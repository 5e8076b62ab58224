//! `Build` and `Embedded` on their own. `scripts/test-installs` runs them under Cargo.

use std::fs;

use wavemma::build::{Build, Embedded};
use wavemma::{Launch, Target};

use crate::common::{assert_mentions, gpu, target};
use crate::write;

const KERNEL: &str = "#include \"value.hpp\"\nextern \"C\" __global__ void set(int* out) { *out = VALUE + EXTRA; }\n";

#[test]
fn each_target_gets_its_code_and_an_unchanged_build_touches_nothing() {
    let folder = tempfile::tempdir().unwrap();
    let output = |name: &str| folder.path().join("wavemma").join(name);
    write(folder.path(), "set.hip", KERNEL);
    write(folder.path(), "include/value.hpp", "#define VALUE 0x1230\n");
    let mut build = Build::new();
    build
        .file(folder.path().join("set.hip"))
        .include(folder.path().join("include"))
        .define("EXTRA", 4);
    build.targets(Target::parse_list("gfx942:xnack+;gfx11-generic;sm_90").unwrap());
    build.keep_assembly(true).out_dir(folder.path()).try_compile().unwrap();

    let assembly = || fs::read_to_string(output("set.gfx942_xnack+.s")).unwrap();
    assert_mentions(&assembly(), &["gfx942:xnack+", "0x1234"]);
    assert_mentions(&fs::read_to_string(output("set.sm_90.ptx")).unwrap(), &["sm_90", "4660"]);
    let magic = |name| fs::read(output(name)).unwrap()[..4].to_vec();
    assert_eq!([magic("set.gfx11-generic.co"), magic("set.sm_90.co")], [b"CCOB", b"\x7fELF"]);

    let times = || {
        ["set.rs", "set.gfx11-generic.co"]
            .map(|name| output(name).metadata().unwrap().modified().unwrap())
    };
    let before = times();
    build.try_compile().unwrap();
    assert_eq!(times(), before);

    write(folder.path(), "include/value.hpp", "#define VALUE 0x5670\n");
    build.compress(false).try_compile().unwrap();
    assert_mentions(&assembly(), &["0x5674"]);
    assert_eq!(magic("set.gfx11-generic.co"), b"\x7fELF");
}

#[test]
fn a_build_that_cannot_work_says_why() {
    let folder = tempfile::tempdir().unwrap();
    write(folder.path(), "bad.hip", "\nnonsense;\n");
    let failure = |names: &[&str]| {
        let files = names.iter().map(|name| folder.path().join(name));
        Build::new()
            .files(files)
            .targets([target("gfx90a")])
            .out_dir(folder.path())
            .try_compile()
            .unwrap_err()
    };
    assert_mentions(&failure(&["bad.hip"]), &["gfx90a", "bad.hip:2"]);
    assert_mentions(&failure(&["absent.hip"]), &["cannot read", "absent.hip"]);
    assert_mentions(&failure(&["bad.hip", "other/bad.hip"]), &["embedded as `bad`", "rename"]);
}

#[test]
fn a_device_gets_the_code_that_suits_it_or_the_list_of_what_was_built() {
    const BUILT: &[(&str, &[u8])] =
        &[("gfx11-generic", b"any"), ("gfx1100", b"own"), ("gfx942:xnack+", b"retry")];
    let embedded = Embedded::new(|| wavemma::Source::new("none.hip", ""), BUILT);
    let code = |device| embedded.code_for(target(device)).map(|(_, code)| code);
    assert_eq!([code("gfx1100").unwrap(), code("gfx1152").unwrap()], [b"own", b"any"]);
    assert_mentions(&code("gfx90a").unwrap_err(), &["gfx11-generic, gfx1100, gfx942:xnack+"]);
    assert_mentions(&code("gfx942:sramecc+:xnack-").unwrap_err(), &["other setting of xnack"]);
}

#[test]
#[ignore = "needs a GPU"]
fn on_a_gpu_built_code_runs_compressed_or_not() {
    let (device, folder) = (gpu(), tempfile::tempdir().unwrap());
    let name = device.kernel_target().unwrap().name();
    write(folder.path(), "set.hip", KERNEL);
    write(folder.path(), "value.hpp", "#define VALUE 0x1230\n");
    for (compress, extra) in [(true, 4), (false, 5)] {
        let mut build = Build::new();
        build.file(folder.path().join("set.hip")).define("EXTRA", extra).compress(compress);
        build.targets([target(name)]).out_dir(folder.path()).try_compile().unwrap();
        let code = fs::read(folder.path().join(format!("wavemma/set.{name}.co"))).unwrap();
        let built = vec![(name, &*code.leak())].leak();
        // With no source, only the built code can run.
        let embedded = Embedded::new(|| wavemma::Source::new("none.hip", ""), built);

        let (mut out, stream) = (device.upload(&[-1]).unwrap(), device.stream().unwrap());
        // SAFETY: the kernel has no global variable, and writes one integer.
        unsafe {
            let kernel = embedded.kernel(&device, "set").unwrap();
            kernel.launch(&stream, Launch::new(1, 1), &[(&mut out).into()]).unwrap();
        }
        assert_eq!(out.to_vec::<i32>().unwrap(), [0x1230 + extra]);
    }
}
