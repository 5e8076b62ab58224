//! `wavemma kernels`, and running a kernel by its name.

use crate::common::{assert_mentions, finish, mock_hip};
use crate::{SMALL, Scratch, json_lines, small_config};

#[test]
fn a_flag_beats_the_environment_which_beats_the_default() {
    let scratch = Scratch::new();
    scratch.write("configs/bare.json", small_config());
    let listed = |arguments: &str, variables: &[(&str, &str)]| {
        let names = finish(scratch.command(arguments).envs(variables.iter().copied())).succeeded();
        let mut starts =
            Vec::from_iter(names.lines().map(|name| name.split('_').take(3).collect::<String>()));
        let count = starts.len();
        starts.dedup();
        (count, starts.join(" "))
    };
    let set =
        [("GEMM_DATATYPE", "bf16;bf8"), ("GEMM_LAYOUT", "crr"), ("GEMM_CONFIG_FILE", "bare.json")];
    let usual = (6592 + 3532, "gemmfp8rcr gemmfp16rcr".to_owned());
    assert_eq!(listed("kernels", &[]), usual);
    assert_eq!(listed("kernels", &set.map(|(name, _)| (name, ""))), usual);
    assert_eq!(listed("kernels", &set), (6, "gemmbf16crr gemmbf8crr".to_owned()));
    let flags = "kernels --dtype half --layout RRR --config default_config.json";
    assert_eq!(listed(flags, &set), (3532, "gemmfp16rrr".to_owned()));
    scratch.run("kernels --config absent.json").failed(2, &["Config file not found: absent.json"]);
    scratch.run("kernels --layout rcc").failed(2, &["rcc", "rcr"]);
}

#[test]
fn the_list_files_are_tile_engines() {
    let scratch = Scratch::new();
    let generator = "kernels --working_path out --datatype fp16 --layout rcr --config_json small.json --list_kernels --gpu_target";
    let said = scratch.run(&format!("{generator} gfx942 --pipeline compv3")).succeeded();
    assert_eq!(said, "Listed 1 kernel configurations\n");
    assert_eq!(
        scratch.read("out/gemm_kernel_list.txt"),
        format!(
            "{SMALL}|64x64x32_2x2x1_16x16x32|compv3_cshuffle_intrawave_False_False_False_False\n"
        )
    );
    assert_eq!(scratch.read("out/gemm_kernel_count.txt"), "1");
    let none = scratch.run(&format!("{generator} gfx1201"));
    assert_mentions(&none.stderr, &["no fp16 rcr kernel fits", "the waves are 2x2x1"]);
    none.succeeded();
    assert_eq!(
        ["list", "count"].map(|it| scratch.read(&format!("out/gemm_kernel_{it}.txt"))),
        ["", "0"]
    );
}

#[test]
fn every_combination_is_listed_or_explained() {
    let scratch = Scratch::new();
    let lines = |more: &str| {
        scratch.run(&format!("kernels --config small.json --dtype fp16 {more}")).succeeded()
    };
    assert_eq!(
        lines("--scheduler interwave"),
        SMALL.replace("compv3", "mem").replace("intra", "inter") + "\n"
    );
    assert_eq!(lines("--epilogue default"), "");
    let reasons = lines("--explain");
    assert_eq!(reasons.lines().count() + json_lines(&lines("--json")).len(), 8);
    assert_mentions(
        &reasons,
        &["compv3 does not go with interwave", "_1x2x1_16x16x32: on gfx942, the waves"],
    );

    let large = SMALL.replace("64x64x32", "256x256x128");
    let explained = scratch.run(&format!("kernels --explain {SMALL} {large}")).succeeded();
    assert_mentions(&explained, &[&format!("can run {SMALL}"), "131072 bytes"]);
    scratch.run(&format!("kernels {large}")).failed(1, &["131072 bytes"]);
    scratch.run(&format!("kernels {large} --target gfx950")).succeeded();
    scratch.run("kernels gemm_fp16").failed(2, &["gemm_fp16", "underscores"]);
}

#[test]
fn a_listed_name_is_run_verified_and_timed() {
    let scratch = Scratch::new();
    let sweep = "kernels --config small.json --dtype fp16 --device emu:gfx942 --json --run";
    let timed = json_lines(&scratch.run(&format!("{sweep} 64x64x64")).succeeded());
    assert_eq!((timed.len(), &timed[0]["kernel"]), (3, &SMALL.into()));
    assert!(timed.iter().all(|it| it["tflops"].as_f64().unwrap() > 0.0));
    // The mock's kernels write nothing, so none may be timed.
    let mut idle = scratch.command(&format!("{} 64x64x64", sweep.replace("emu:gfx942", "hip")));
    idle.env("WAVEMMA_HIP", mock_hip(scratch.path(), "WHOLE")).env("MOCK_0", "gfx942");
    let finished = finish(&mut idle);
    assert!(!finished.stdout.contains("tflops"), "{finished:?}");
    finished.failed(1, &["wrong result"]);
    scratch.run(&format!("{sweep} 64x60x64")).failed(2, &["N is 60", "pad_n"]);

    let by_name = format!("bench --device emu:gfx942 --kernel {SMALL} --size");
    assert_mentions(&scratch.run(&format!("{by_name} 64x64x64")).succeeded(), &[SMALL]);
    scratch.run(&format!("{by_name} 64x64x65")).failed(2, &["K is 65", "pad_k"]);
    scratch.run(&format!("{by_name} 64x64x64 --dtype bf16")).failed(2, &["f16", "rcr"]);
}
