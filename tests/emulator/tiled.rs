//! The tiled GEMM family is right and race-free, whatever its options are.
//!
//! `WAVEMMA_SAMPLES=N` draws that many configurations for each target.

use rand::rngs::Xoshiro256PlusPlus as Random;
use rand::{RngExt, SeedableRng};
use wavemma::Layout::{ColMajor, RowMajor};
use wavemma::dispatch::Instance;
use wavemma::toolchain::Emit;
use wavemma::{Activation, Data, Device, ElementType, Fp8Encoding, Plan, Problem, Shape};

use crate::common::{assert_mentions, checked_emulator, gpu, target};

const TYPES: [&str; 9] = ["fp16", "fp16", "bf16", "fp8", "bf8", "int8", "tf32", "fp32", "fp64"];
const PIPELINES: [(&str, &str); 5] = [
    ("mem", "intrawave"),
    ("compv4", "intrawave"),
    ("compv3", "intrawave"),
    ("mem", "interwave"),
    ("compv4", "intrawave"),
];
const WAVES: [[usize; 2]; 7] = [[2, 2], [1, 4], [4, 1], [2, 4], [4, 2], [1, 8], [4, 4]];
const EDGES: [[usize; 2]; 5] = [[16, 16], [16, 16], [32, 32], [4, 64], [64, 4]];

fn pick<T: Copy>(random: &mut Random, choices: &[T]) -> T {
    choices[random.random_range(0..choices.len())]
}

/// A kernel's name, which may not fit the device, and a problem that its flags allow.
fn draw(random: &mut Random, device: &Device, number: usize) -> (String, Problem) {
    let (word, layout) = (pick(random, &TYPES), pick(random, &["rcr", "rrr", "crr", "ccr"]));
    let encoding = device.kernel_target().unwrap().fp8().unwrap_or(Fp8Encoding::Ocp);
    let input = encoding.element_type(word).unwrap();
    let ([down, across], [m, n]) = (pick(random, &WAVES), pick(random, &EDGES));
    let warp = [m, n, 4 << random.random_range(0..6)];
    let tile = [m * down, n * across, warp[2]].map(|least| least * random.random_range(1..=3));
    let (splits, flags): (_, [bool; 4]) = (pick(random, &[1, 1, 2, 3]), random.random());
    // Enough steps for any ring to wrap. A padded axis ends anywhere, or on 16 bytes.
    let counts = [random.random_range(1..=3), 2, splits * pick(random, &[1, 2, 5, 9])];
    let [rows, cols, depth] = [0, 1, 2].map(|axis| {
        let (short, unit) = (random.random_range(0..tile[axis]), pick(random, &[1, 16, 16]));
        counts[axis] * tile[axis] - usize::from(flags[axis]) * (short / unit * unit)
    });

    let layout_of = |index| if layout.as_bytes()[index] == b'r' { RowMajor } else { ColMajor };
    let mut problem = Problem::new(Shape::new(rows, cols, depth), input)
        .layouts([0, 1, 2].map(layout_of))
        .batches(pick(random, &[1, 1, 2]));
    if number % 3 == 1 {
        problem = problem.alpha(2.0).beta(-1.0).bias(true).activation(Activation::Relu);
    } else if number % 3 == 2 && input != ElementType::F64 {
        problem = problem.output(ElementType::Bf16);
    }
    let (pipeline, scheduler) = PIPELINES[number % PIPELINES.len()];
    let epilogue = pick(random, &["default", "cshuffle"]);
    let flags = flags.map(|flag| flag.to_string()).join("_");
    let shapes = [tile, [down, across, 1], warp].map(|[m, n, k]| format!("{m}x{n}x{k}")).join("_");
    (
        format!(
            "gemm_{word}_{layout}_{pipeline}_{epilogue}_{scheduler}_{flags}_{shapes}_splitk{splits}"
        ),
        problem,
    )
}

fn check_sample(device: &Device, seed: usize, count: usize) {
    let count = std::env::var("WAVEMMA_SAMPLES").map_or(count, |text| text.parse().unwrap());
    let mut random = Random::seed_from_u64(seed as u64);
    for number in seed..seed + count {
        let (name, problem) = std::iter::repeat_with(|| draw(&mut random, device, number))
            .find(|(name, _)| Instance::parse(name, device.kernel_target().unwrap()).is_ok())
            .unwrap();
        println!("{name} for {} on {device}", problem.shape());
        Plan::with_kernel(device, problem, &name).unwrap().self_test(Data::SmallIntegers).unwrap();
    }
}

#[test]
fn a_sample_of_configurations_is_exact_and_clean_on_amd() {
    for (seed, name, count) in [
        (0, "gfx942", 4),
        (4, "gfx950", 3),
        (7, "gfx90a", 2),
        (9, "gfx1100", 2),
        (11, "gfx1201", 2),
        (12, "gfx1250", 1),
        (13, "gfx908", 1),
    ] {
        check_sample(&checked_emulator(name), seed, count);
    }
}

#[test]
fn a_sample_of_configurations_is_exact_and_clean_on_nvidia() {
    for (seed, name, count) in [(14, "sm_80", 3), (19, "sm_90", 1), (22, "sm_75", 1)] {
        check_sample(&checked_emulator(name), seed, count);
    }
}

#[test]
#[ignore = "needs a GPU"]
fn a_sample_of_configurations_is_exact_on_a_gpu() {
    check_sample(&gpu(), 100, 20);
}

#[test]
fn each_option_changes_the_code() {
    let plain =
        "gemm_fp16_ccr_mem_default_intrawave_False_False_False_False_64x64x64_4x1x1_16x16x32";
    let assembly = |name: &str| {
        let kernel = Instance::parse(name, target("gfx950")).unwrap();
        String::from_utf8(kernel.compile(Emit::Assembly).unwrap()).unwrap()
    };
    // The instructions alone, since the text also holds a hash of the macros.
    let code = |text: &str| {
        let is_code = |line: &&str| {
            ["\ts_", "\tv_", "\tds_", "\tbuffer_", "\tglobal_"]
                .iter()
                .any(|it| line.starts_with(it))
        };
        Vec::from_iter(text.lines().filter(is_code)).join("\n")
    };
    let mut seen = vec![code(&assembly(plain))];
    for (from, to, mark) in [
        ("mem", "compv3", None),
        ("mem", "compv4", Some("offen lds")),
        ("intrawave", "interwave", Some("s_setprio 1")),
        ("default", "cshuffle", Some("global_store_dwordx4")),
        ("16x16x32", "16x16x16", Some("v_mfma_f32_16x16x16_f16")),
        ("16x16x32", "4x64x16", Some("v_mfma_f32_4x4x4_16b_f16")),
        ("wave_False", "wave_True", None),
        ("wave_False_False", "wave_False_True", None),
        ("False_False_64", "True_False_64", None),
        ("False_64", "True_64", None),
    ] {
        let changed = code(&assembly(&plain.replace(from, to)));
        assert!(mark.is_none_or(|mark| changed.contains(mark) && !seen[0].contains(mark)), "{to}");
        assert!(!seen.contains(&changed), "{to}");
        seen.push(changed);
    }
}

#[test]
fn a_kernel_that_cannot_run_a_problem_says_why() {
    let name =
        "gemm_fp16_rcr_compv4_default_intrawave_False_False_False_False_64x64x32_2x2x1_32x32x8";
    let device = checked_emulator("gfx942");
    let of = |m, n, k| {
        Problem::new(Shape::new(m, n, k), ElementType::F16).layouts([RowMajor, ColMajor, RowMajor])
    };
    let refusal = |problem, name: &str| Plan::with_kernel(&device, problem, name).unwrap_err();
    assert_mentions(&refusal(of(64, 65, 32), name), &["N is 65", "pad_n"]);
    assert_mentions(&refusal(of(64, 64, 96), &format!("{name}_splitk2")), &["of 64", "pad_k"]);
    assert_mentions(&refusal(of(64, 64, 32).layouts([RowMajor; 3]), name), &["layout"]);
    let wide = of(64, 64, 32).strides([1 << 24, 32, 64]);
    assert_mentions(&refusal(wide, name), &["2^30", "general kernel"]);
    assert_mentions(&refusal(of(64, 64, 512), &name.replace("64x32", "64x256")), &["131072 bytes"]);
    let range = Plan::builder(&device, of(64, 64, 32)).kernel(name).rows_from(1).build();
    assert_mentions(&range.unwrap_err(), &["pad_m"]);
    // As in Tile Engine, the rows of a row-major A need no flag.
    Plan::with_kernel(&device, of(70, 64, 32), name)
        .unwrap()
        .self_test(Data::SmallIntegers)
        .unwrap();
}
