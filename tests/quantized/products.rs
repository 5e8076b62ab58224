//! Every format on every kind of device, against the product with the decoded weights.

use proptest::prelude::*;
use proptest::sample::select;
use rayon::prelude::*;
use wavemma::ElementType::{self, *};
use wavemma::quantized::{Dynamic, Inputs, Plan, Problem, Weights};
use wavemma::toolchain::Emit;
use wavemma::{Activation, Data, Device, Matrix, Shape, bf16, grouped};

use crate::common::{assert_mentions, checked_emulator, emulator, gpu, seeded};
use crate::{FORMATS, format};

/// Nothing in it is a whole tile.
const RAGGED: Shape = Shape::new(19, 100, 300);
const INTEGERS: [&str; 4] = ["int4:32", "uint4", "int8", "q8_0"];

fn plain(shape: Shape, input: ElementType, name: &str) -> Problem {
    Problem::new(wavemma::Problem::new(shape, input), format(name))
}

fn with_every_step(shape: Shape, input: ElementType) -> wavemma::Problem {
    let product = wavemma::Problem::new(shape, input).output(Bf16).alpha(0.5).beta(2.0);
    product.bias(true).activation(Activation::Gelu).gate(true).residual(true).d_scale(true)
}

fn check_plan(plan: &Plan) {
    for data in [Data::SmallIntegers, Data::Random] {
        plan.self_test(data)
            .unwrap_or_else(|error| panic!("{:?} on {}: {error}", plan.problem(), plan.device()));
    }
}

fn check(device: &Device, problem: Problem) {
    check_plan(&Plan::new(device, problem).unwrap_or_else(|error| panic!("{problem:?}: {error}")));
}

fn check_named(device: &Device, problem: Problem, kernel: &str) {
    check_plan(
        &Plan::builder(device, problem)
            .kernel(kernel)
            .build()
            .unwrap_or_else(|error| panic!("{kernel} of {problem:?}: {error}")),
    );
}

proptest! {
    #![proptest_config(seeded(150))]

    #[test]
    fn any_product_is_right_on_the_cpu(
        m in prop_oneof![0..7usize, 0..70usize, 280..310usize, 600..620usize], n in 1..300usize, k in prop_oneof![1..300usize, 1000..1200usize],
        name in select(&FORMATS[..]), input in select(&[F16, Bf16, F32][..]), (gap, is_fused, turn) in (0..3usize, any::<bool>(), 0..4usize),
    ) {
        let shape = Shape::new(m, n, k);
        let product = if is_fused { with_every_step(shape, input) } else { wavemma::Problem::new(shape, input) };
        let problem = Problem::new(product.strides([k + gap, 0, n + gap]), format(name));
        let mut kinds = [[Dynamic::Mxfp8, Dynamic::Mxfp4][turn % 2], Dynamic::Nvfp4, Dynamic::Int8].into_iter();
        let dynamic = kinds.find(|it| turn < 2 && problem.dynamic(Some(*it)).check().is_ok());
        check(&Device::open("cpu").unwrap(), problem.dynamic(dynamic));
    }
}

#[test]
fn each_level_of_the_cpu_is_right() {
    for level in ["portable", "avx2", "avx512"] {
        let mut own = std::process::Command::new(std::env::current_exe().unwrap());
        let finished = crate::common::finish(
            own.arg("any_product_is_right_on_the_cpu").env("WAVEMMA_CPU_ISA", level),
        );
        assert_mentions(&finished.succeeded(), &["1 passed"]);
    }
}

/// The formats take turns in each type, which a target's second call exchanges.
fn every_format(device: &Device, types: [ElementType; 2]) {
    FORMATS
        .par_iter()
        .enumerate()
        .for_each(|(index, name)| check(device, plain(RAGGED, types[index % 2], name)));
}

#[test]
fn every_format_is_right_on_emulated_hopper() {
    every_format(&checked_emulator("sm_90a"), [Bf16, F16]);
    every_format(&emulator("sm_90a"), [F16, Bf16]);
}

#[test]
fn every_format_is_right_on_emulated_cdna() {
    every_format(&checked_emulator("gfx942"), [Bf16, F16]);
}

#[test]
fn each_other_arrangement_of_lanes_is_right() {
    let targets = ["gfx950", "gfx1100", "gfx1201", "gfx1250", "sm_80", "sm_75"];
    targets.par_iter().for_each(|target| {
        let device = emulator(target);
        [("uint4:16", Bf16), ("q6_k", F16)]
            .into_iter()
            .for_each(|(name, input)| check(&device, plain(RAGGED, input, name)));
        check(&device, plain(RAGGED, F16, "int4:32").dynamic(Some(Dynamic::Int8)));
    });
}

fn other_activations(device: &Device) {
    check(device, plain(RAGGED, F32, "uint4"));
    INTEGERS
        .par_iter()
        .for_each(|name| check(device, plain(RAGGED, Bf16, name).dynamic(Some(Dynamic::Int8))));
}

#[test]
fn f32_loses_nothing_and_dynamic_int8_rounds_as_it_says() {
    ["sm_90a", "gfx942"]
        .into_iter()
        .for_each(|target| other_activations(&checked_emulator(target)));
}

/// The weights that `dynamic` multiplies.
fn weights_for(dynamic: Dynamic) -> &'static str {
    if dynamic == Dynamic::Nvfp4 { "nvfp4" } else { "mxfp4" }
}

const BLOCKED: [(Dynamic, ElementType); 3] =
    [(Dynamic::Mxfp8, F16), (Dynamic::Mxfp4, Bf16), (Dynamic::Nvfp4, Bf16)];

/// Through every epilogue in groups, and on numbers at the edges of their rounding.
fn blocked_activations(device: &Device, kind: &str, types: &[(Dynamic, ElementType)]) {
    types.par_iter().for_each(|&(dynamic, input)| {
        let weights = weights_for(dynamic);
        let groups = grouped::Problem::new(with_every_step(Shape::new(40, 72, 300), input), 3);
        let plan =
            Plan::new(device, Problem::grouped(groups, format(weights)).dynamic(Some(dynamic)))
                .unwrap();
        assert!(plan.kernel_name().contains(kind), "{}", plan.kernel_name());
        check_plan(&plan);

        // Each row is a block's largest number, and one that is rounded beside it. The weights pick that one.
        let (top, pairs) = match dynamic {
            Dynamic::Mxfp8 => {
                (448.0, [[17.0, 16.0], [19.0, 20.0], [-0.003, -0.00390625], [447.0, 448.0]])
            }
            _ => (6.0, [[2.5, 2.0], [3.5, 4.0], [-0.26, -0.5], [0.25, 0.0]]),
        };
        // The scale after 1.
        let next = if dynamic == Dynamic::Nvfp4 { 1.125 } else { 2.0 };
        let far = [2f32.powi(-100), 2f32.powi(100)]
            .map(|it| [top * it, pairs[1][0] * it, pairs[1][1] * it]);
        let cases =
            Vec::from_iter(pairs.map(|[from, to]| [top, from, to]).into_iter().chain(far).chain([
                [top.next_up(), next * pairs[1][0], next * pairs[1][1]],
                [top.next_up(), top / 448.0 / 600.0, 0.0],
                [0.0; 3],
                [f32::INFINITY, 1.0, f32::NAN],
            ]));
        let picker = Matrix::from_slice(1, 2, &[0f32, 1.0]).unwrap();
        let packed = Weights::quantize(&picker, format(weights)).unwrap().pack(device).unwrap();
        let plan = Plan::new(
            device,
            plain(Shape::new(cases.len(), 1, 2), F32, weights).dynamic(Some(dynamic)),
        )
        .unwrap();
        let x = device.upload(&Vec::from_iter(cases.iter().flat_map(|it| [it[0], it[1]]))).unwrap();
        let mut d = plan.output_buffer().unwrap();
        plan.run(&device.stream().unwrap(), Inputs::new(&x, &packed), &mut d).unwrap();
        for (found, case) in d.to_vec::<f32>().unwrap().into_iter().zip(cases) {
            assert!(
                found == case[2] || found.is_nan() && case[2].is_nan(),
                "{found} for {case:?} in {dynamic} on {device}"
            );
        }
    });
}

#[test]
fn blocked_activations_round_alike_with_scaled_instructions_and_without() {
    blocked_activations(&Device::open("cpu").unwrap(), "quantized", &BLOCKED);
    blocked_activations(&emulator("sm_90a"), "hopper", &BLOCKED);
    blocked_activations(&checked_emulator("gfx950"), "scaled", &BLOCKED[..2]);
    blocked_activations(&checked_emulator("sm_120a"), "scaled", &BLOCKED[2..]);
}

#[test]
fn saved_nvfp4_weights_suit_the_scaled_instruction() {
    let (all, _) = crate::weights::saved_by_version_1();
    let open = |saved: &[u8]| Weights::from_bytes(saved).unwrap();
    let mut saved = all.into_iter().find(|it| open(it).format() == format("nvfp4")).unwrap();
    let (device, decoded) = (emulator("sm_120a"), open(&saved).decode().unwrap());
    // The same weights with scales that are 16 times too large for e4m3. Each of two blocks has
    // 4096 bytes of codes and 512 of scales, and the channels' own scales follow.
    let start = saved.iter().position(|byte| *byte == b'\n').unwrap() + 1;
    let (blocks, outers) = saved[start..].split_at_mut(2 * 4608);
    let scales = blocks.chunks_mut(4608).flat_map(|block| &mut block[4096..]);
    scales.filter(|it| **it > 0).for_each(|it| *it += 4 * 8);
    for outer in outers.as_chunks_mut().0 {
        *outer = (f32::from_le_bytes(*outer) / 16.0).to_le_bytes();
    }
    let weights = open(&saved);
    let (n, k) = (decoded.rows(), decoded.cols());
    let problem = plain(Shape::new(k, n, k), F32, "nvfp4").dynamic(Some(Dynamic::Nvfp4));
    let plan = Plan::new(&device, problem).unwrap();
    assert!(plan.kernel_name().starts_with("scaled"));
    // Six is NVFP4's largest number, so it is not rounded.
    let sixes = Vec::from_iter((0..k * k).map(|i| if i / k == i % k { 6f32 } else { 0.0 }));
    let (x, packed) = (device.upload(&sixes).unwrap(), weights.pack(&device).unwrap());
    let mut d = plan.output_buffer().unwrap();
    plan.run(&device.stream().unwrap(), Inputs::new(&x, &packed), &mut d).unwrap();
    let values = decoded.to_vec::<f32>().unwrap();
    for (i, found) in d.to_vec::<f32>().unwrap().into_iter().enumerate() {
        let expected = 6.0 * values[i % n * k + i / n];
        // Each side rounds at most twice.
        let bound = 2.0 * f32::EPSILON * expected.abs();
        assert!((found - expected).abs() <= bound, "{found} for {expected}");
    }
}

#[test]
fn scaled_instructions_take_each_arrangement_of_lanes() {
    let kernels = [
        ("gfx950", Dynamic::Mxfp8, "scaled_quantized_256x256_8_split2"),
        ("gfx1250", Dynamic::Mxfp8, "scaled_quantized_32x128_4"),
        ("gfx1250", Dynamic::Mxfp4, "scaled_quantized_16x64_4"),
        ("sm_120a", Dynamic::Mxfp8, "scaled_quantized_16x64_4"),
        ("sm_120a", Dynamic::Mxfp4, "scaled_quantized_64x128_4_split2"),
        ("sm_120a", Dynamic::Nvfp4, "scaled_quantized_64x128_4_split2"),
    ];
    kernels.into_par_iter().for_each(|(target, dynamic, kernel)| {
        let problem =
            plain(Shape::new(133, 100, 300), Bf16, weights_for(dynamic)).dynamic(Some(dynamic));
        let plan = Plan::builder(&emulator(target), problem).kernel(kernel).build().unwrap();
        check_plan(&plan);
        assert!(plan.compile(Emit::Object).unwrap().starts_with(b"\x7fELF"));
    });
}

const KERNELS: [(&str, &[&str]); 2] = [
    ("sm_90a", &["hopper_quantized_64x256_2x1", "hopper_quantized_64x64_1x3_split3"]),
    ("gfx942", &["tiled_quantized_64x256_8", "tiled_quantized_32x64_4_split2"]),
];

#[test]
fn whole_and_split_tiles_take_every_epilogue() {
    for (target, kernels) in KERNELS {
        let problem = Problem::new(with_every_step(Shape::new(70, 136, 640), Bf16), format("int4"));
        kernels
            .par_iter()
            .for_each(|kernel| check_named(&checked_emulator(target), problem, kernel));
    }
}

#[test]
fn hoppers_kernels_compile_even_when_short_of_registers() {
    let crowded = grouped::Problem::new(with_every_step(Shape::new(2000, 4224, 256), Bf16), 3);
    let device = Device::emulator(
        "sm_90a".parse().unwrap(),
        wavemma::emulator::Options::default().compute_units(132),
    )
    .unwrap();
    let usual = [(16, "nvfp4"), (4096, "int4")]
        .map(|(m, name)| plain(Shape::new(m, 4096, 4096), Bf16, name));
    [usual[0], usual[1], Problem::grouped(crowded, format("uint4:16"))].par_iter().for_each(
        |problem| {
            assert!(
                Plan::new(&device, *problem)
                    .unwrap()
                    .compile(Emit::Object)
                    .unwrap()
                    .starts_with(b"\x7fELF")
            );
        },
    );
}

/// x times weights of ones, in 4 bits.
fn sums_of(device: &Device, x: &[f32], is_dynamic: bool) -> Vec<f32> {
    let weights =
        Weights::quantize(&Matrix::from_slice(1, 2, &[7.5f32, 7.5]).unwrap(), format("uint4"))
            .unwrap();
    let plan = Plan::new(
        device,
        plain(Shape::new(x.len() / 2, 1, 2), F32, "uint4")
            .dynamic(is_dynamic.then_some(Dynamic::Int8)),
    )
    .unwrap();
    let (x, packed, mut d) =
        (device.upload(x).unwrap(), weights.pack(device).unwrap(), plan.output_buffer().unwrap());
    plan.run(&device.stream().unwrap(), Inputs::new(&x, &packed), &mut d).unwrap();
    d.to_vec::<f32>().unwrap().into_iter().map(|it| it / 7.5).collect()
}

#[test]
fn what_is_not_finite_stays_in_its_row() {
    let x = [f32::INFINITY, 1.0, 1.0, f32::NAN, 0.0, 0.0, 127.0, 1.4];
    for device in [Device::open("cpu").unwrap(), emulator("gfx942")] {
        let sums = sums_of(&device, &x, false);
        assert!(
            sums[0] == f32::INFINITY
                && sums[1].is_nan()
                && sums[2] == 0.0
                && (sums[3] - 128.4).abs() < 1e-4,
            "{sums:?}"
        );
        let sums = sums_of(&device, &x, true);
        assert!(sums[0].is_nan() && sums[1].is_nan() && sums[2..] == [0.0, 128.0], "{sums:?}");
    }
}

#[test]
fn what_does_not_fit_is_refused_by_name() {
    let (cpu, shape) = (Device::open("cpu").unwrap(), Shape::new(2, 3, 128));
    let refusal = |problem| Plan::new(&cpu, problem).unwrap_err();
    assert_mentions(&refusal(plain(shape, F64, "int4")), &["A", "f16, bf16 or f32"]);
    assert_mentions(
        &refusal(plain(shape, Bf16, "mxfp4").dynamic(Some(Dynamic::Int8))),
        &["dynamic int8", "mxfp4"],
    );
    assert_mentions(
        &refusal(plain(shape, Bf16, "nvfp4").dynamic(Some(Dynamic::Mxfp4))),
        &["needs mxfp4 weights", "nvfp4"],
    );
    assert_mentions(
        &refusal(plain(shape, Bf16, "mxfp4").dynamic(Some(Dynamic::Nvfp4))),
        &["needs nvfp4 weights"],
    );
    assert_mentions(&refusal(plain(Shape::new(2, 0, 128), Bf16, "int4")), &["weights", "0 x 128"]);

    let plan = Plan::new(&cpu, plain(shape, Bf16, "int4")).unwrap();
    let other =
        Weights::quantize(&Matrix::from_slice(3, 128, &[1.0f32; 384]).unwrap(), format("uint4"))
            .unwrap();
    let (x, mut d) = (cpu.upload(&[bf16::ONE; 256]).unwrap(), plan.output_buffer().unwrap());
    let error = plan
        .run(&cpu.stream().unwrap(), Inputs::new(&x, &other.pack(&cpu).unwrap()), &mut d)
        .unwrap_err();
    assert_mentions(&error, &["weights", "in int4:128", "in uint4:128"]);
    assert!(d.to_vec::<f32>().unwrap().iter().all(|it| it.is_nan()));
}

#[test]
#[ignore = "needs a GPU"]
fn the_main_kinds_are_exact_on_a_gpu() {
    let device = gpu();
    every_format(&device, [Bf16, F16]);
    other_activations(&device);
    blocked_activations(&device, "quantized", &BLOCKED);
}

#[test]
#[ignore = "needs a GPU"]
fn the_kernels_that_are_chosen_are_right_on_a_gpu() {
    let (device, shapes) =
        (gpu(), [(1, 1000, 2880), (40, 9000, 520), (300, 776, 1024), (2000, 4224, 256)]);
    FORMATS.par_iter().enumerate().for_each(|(index, name)| {
        for (turn, (m, n, k)) in shapes.into_iter().enumerate() {
            let (shape, input) = (Shape::new(m, n, k), [Bf16, F16][(index + turn) % 2]);
            check(&device, plain(shape, input, name));
            check(
                &device,
                Problem::grouped(
                    grouped::Problem::new(with_every_step(shape, input), 3),
                    format(name),
                ),
            );
        }
    });
}

#[test]
#[ignore = "needs a GPU"]
fn every_kernel_is_right_on_a_gpu() {
    let (device, mut cases) = (gpu(), Vec::new());
    for (name, is_dynamic) in
        [("uint4", false), ("nvfp4", false), ("q4_k", false), ("q6_k", false), ("uint4", true)]
    {
        for m in [20, 300] {
            let problem = plain(Shape::new(m, 328, 1152), Bf16, name)
                .dynamic(is_dynamic.then_some(Dynamic::Int8));
            let is_sampled = |kernel: &String| {
                !kernel.contains("split") || name == "uint4" && kernel.ends_with(['3', '8'])
            };
            let kernels =
                Plan::candidates(&device, problem).unwrap().into_iter().filter(is_sampled);
            cases.extend(kernels.map(|kernel| (problem, kernel)));
        }
    }
    cases.par_iter().for_each(|(problem, kernel)| check_named(&device, *problem, kernel));
}
