//! Plans against a naive product that shares no code with the library.

use proptest::prelude::*;
use proptest::test_runner::TestRunner;
use rayon::prelude::*;
use wavemma::ElementType::{self, *};
use wavemma::Layout::{self, ColMajor, RowMajor};
use wavemma::{Activation, Buffer, Data, Device, Inputs, Plan, Problem, Shape};

use crate::common::{assert_mentions, checked_emulator, emulator, gpu, seeded};

/// What is compiled into a kernel.
#[derive(Clone, Copy, Debug)]
struct Kind {
    input: ElementType,
    output: ElementType,
    layouts: [Layout; 3],
    /// D = relu(2 A B - C + bias).
    epilogue: bool,
    /// Every stride is this many elements times an odd number, which fixes the alignment.
    unit: usize,
}

fn kind(
    input: ElementType,
    output: ElementType,
    letters: &str,
    epilogue: bool,
    unit: usize,
) -> Kind {
    let layouts =
        [0, 1, 2].map(|index| if letters.as_bytes()[index] == b'r' { RowMajor } else { ColMajor });
    Kind { input, output, layouts, epilogue, unit }
}

/// A batch of matrices with poison between their lines.
struct Operand {
    element: ElementType,
    bytes: Vec<u8>,
    stride: usize,
    batch_stride: usize,
}

impl Operand {
    fn new(
        element: ElementType,
        layout: Layout,
        [batches, rows, cols]: [usize; 3],
        unit: usize,
        value: impl Fn(usize, usize, usize) -> f64,
    ) -> Self {
        let (lines, length) = if layout == RowMajor { (rows, cols) } else { (cols, rows) };
        let size = element.bits() / 8;
        let stride = (length.div_ceil(unit) | 1) * unit;
        let batch_stride = (lines + 1) * stride;
        let mut bytes = vec![0xFF; batches * batch_stride * size];
        for (batch, row, col) in (0..batches * rows * cols)
            .map(|index| (index / cols / rows, index / cols % rows, index % cols))
        {
            let index = batch * batch_stride
                + if layout == RowMajor { row * stride + col } else { col * stride + row };
            // Adding zero makes a negative zero positive.
            bytes[index * size..][..size].copy_from_slice(
                &element.encode(value(batch, row, col) + 0.0).to_le_bytes()[..size],
            );
        }
        Self { element, bytes, stride, batch_stride }
    }

    fn upload(&self, device: &Device) -> Buffer {
        let mut buffer =
            device.zeros(self.element, self.bytes.len() * 8 / self.element.bits()).unwrap();
        buffer.write_bytes(0, &self.bytes).unwrap();
        buffer
    }
}

/// Returns the problem's candidates.
fn check(
    device: &Device,
    kernel: Option<&str>,
    kind: Kind,
    (m, n, k, batches, seed): (usize, usize, usize, usize, u64),
) -> Result<Vec<String>, TestCaseError> {
    let small = |operand: u64, batch: usize, row: usize, col: usize| {
        let mixed = (seed ^ operand << 60 ^ (batch as u64) << 40 ^ (row as u64) << 20 ^ col as u64)
            .wrapping_mul(0x9E37_79B9_7F4A_7C15);
        (((mixed ^ mixed >> 29).wrapping_mul(0xBF58_476D_1CE4_E5B9) >> 40) % 5) as f64
            - if kind.input == U8 { 0.0 } else { 2.0 }
    };
    // Every batch has the same B.
    let a =
        Operand::new(kind.input, kind.layouts[0], [batches, m, k], kind.unit, |batch, row, col| {
            small(0, batch, row, col)
        });
    let b = Operand::new(kind.input, kind.layouts[1], [1, k, n], kind.unit, |_, row, col| {
        small(1, 0, row, col)
    });
    let like_d = |value: &dyn Fn(usize, usize, usize) -> f64| {
        Operand::new(kind.output, kind.layouts[2], [batches, m, n], kind.unit, value)
    };
    let c = like_d(&|batch, row, col| small(2, batch, row, col));
    let expected = like_d(&|batch, row, col| {
        let sum: f64 =
            (0..k).map(|depth| small(0, batch, row, depth) * small(1, 0, depth, col)).sum();
        if kind.epilogue {
            (2.0 * sum - small(2, batch, row, col) + small(3, 0, 0, col)).max(0.0)
        } else {
            sum
        }
    });

    let mut problem = Problem::new(Shape::new(m, n, k), kind.input)
        .output(kind.output)
        .layouts(kind.layouts)
        .batches(batches);
    problem = problem.strides([a.stride, b.stride, c.stride]).batch_strides([
        a.batch_stride,
        0,
        c.batch_stride,
    ]);
    if kind.epilogue {
        problem = problem.alpha(2.0).beta(-1.0).bias(true).activation(Activation::Relu);
    }
    let bias =
        Operand::new(problem.bias_type(), RowMajor, [1, 1, n], 1, |_, _, col| small(3, 0, 0, col));
    let plan = kernel
        .map_or_else(|| Plan::new(device, problem), |name| Plan::with_kernel(device, problem, name))
        .unwrap();
    let [a, b, mut d, c, bias] = [&a, &b, &c, &c, &bias].map(|operand| operand.upload(device));
    d.fill_bytes(0xFF).unwrap();
    plan.run(
        &device.stream().unwrap(),
        Inputs::new(&a, &b).c(&c).bias(kind.epilogue.then_some(&bias)),
        &mut d,
    )
    .unwrap();
    let mut found = vec![0; d.size_bytes()];
    d.read_bytes(0, &mut found).unwrap();
    prop_assert!(found == expected.bytes, "{} on {device}: {kind:?}", plan.kernel_name());
    Ok(Plan::candidates(device, problem).unwrap_or_default())
}

/// Sizes start at `smallest`; each kind is one kernel to compile.
fn check_kinds(
    device: &Device,
    kernel: Option<&str>,
    kinds: &[Kind],
    smallest: usize,
    largest: usize,
) {
    kinds.par_iter().for_each(|&kind| {
        let size = || prop_oneof![1 => smallest..3, 4 => smallest..largest];
        let problems = (size(), size(), size(), 1..3usize, any::<u64>());
        TestRunner::new(seeded(6))
            .run(&problems, |problem| check(device, kernel, kind, problem).map(drop))
            .unwrap();
    });
}

fn all_layouts(input: ElementType, unit: usize) -> Vec<Kind> {
    let letters = ["rrr", "rcr", "crr", "ccr", "rrc", "rcc", "crc", "ccc"].into_iter().enumerate();
    letters
        .map(|(index, letters)| {
            kind(input, [F32, input, F32][index % 3], letters, index % 2 == 1, unit)
        })
        .collect()
}

fn other_types() -> [Kind; 7] {
    [
        kind(F32, F32, "rcr", false, 1),
        kind(F64, F64, "crc", true, 1),
        kind(Tf32, F16, "rrr", false, 4),
        kind(I8, I32, "rcr", true, 16),
        kind(U8, F32, "ccr", false, 1),
        kind(E4M3, Bf16, "rcr", false, 16),
        kind(E5M2Fnuz, F32, "rrc", true, 2),
    ]
}

#[test]
fn any_problem_is_exact_and_leaves_gaps_alone_on_the_cpu() {
    check_kinds(
        &Device::open("cpu").unwrap(),
        None,
        &[all_layouts(F16, 1), other_types().into()].concat(),
        0,
        300,
    );
}

#[test]
fn any_problem_is_exact_and_leaves_gaps_alone_on_the_emulator() {
    let targets =
        ["gfx942", "gfx1100", "gfx1201", "sm_80", "gfx908", "gfx950", "gfx1250", "gfx90a"];
    let kinds = [all_layouts(F16, 1), all_layouts(Bf16, 8), other_types().into()].concat();
    for (index, kind) in kinds.into_iter().enumerate() {
        check_kinds(
            &emulator(targets[(index + index / 8) % 8]),
            Some("general_64x64"),
            &[kind],
            0,
            100,
        );
    }
    check_kinds(
        &emulator("gfx1030"),
        Some("general_128x128"),
        &[kind(F16, F32, "rcr", true, 2)],
        0,
        140,
    );
}

#[test]
#[ignore = "needs a GPU"]
fn any_problem_is_exact_and_leaves_gaps_alone_on_the_gpu() {
    check_kinds(
        &gpu(),
        None,
        &[all_layouts(F16, 1), all_layouts(Bf16, 8), other_types().into()].concat(),
        0,
        200,
    );
}

/// Each way of sharing tiles, adding parts and writing D.
fn check_hopper_kernels(device: &Device) {
    let kernels = [
        ("hopper_64x80_2x2", kind(F16, F16, "rcr", true, 8)),
        ("hopper_64x80_3x1", kind(Bf16, F32, "ccr", false, 8)),
        ("hopper_64x48_2x1x3_t", kind(F16, F32, "crr", true, 1)),
        ("hopper_128x272_1x1", kind(F16, F16, "rcr", false, 8)),
        ("hopper_128x368_2x1_t", kind(Bf16, Bf16, "rcr", false, 8)),
        ("hopper_64x32_4x2", kind(F16, F16, "rcr", false, 8)),
        ("hopper_192x32_1x3", kind(E4M3, Bf16, "rcr", false, 16)),
        ("hopper_256x64_1x2", kind(E5M2, F16, "ccr", true, 8)),
        ("hopper_256x80_1x1_t", kind(E4M3, Bf16, "rcr", true, 16)),
        ("hopper_128x32_1x1x2", kind(I8, I32, "rrc", true, 1)),
    ];
    kernels.into_par_iter().for_each(|(name, kind)| {
        check(device, Some(name), kind, (133, 168, 330, 2, 1)).unwrap();
    });
    // The consumers take turns, in blocks that have several tiles.
    let shape = Shape::new(130, 64 * device.compute_units(), 1156);
    let problem = Problem::new(shape, F16).output(F16).strides([1160, shape.n, shape.n]);
    let plan = Plan::with_kernel(device, problem.activation(Activation::Gelu), "hopper_128x64_1x1");
    plan.unwrap().self_test(Data::SmallIntegers).unwrap();
}

#[test]
fn hoppers_clusters_are_exact_and_race_free_on_the_emulator() {
    check_hopper_kernels(&checked_emulator("sm_90a"));
}

#[test]
#[ignore = "needs a Hopper GPU"]
fn hoppers_clusters_are_exact_on_the_gpu() {
    check_hopper_kernels(&gpu());
}

/// Each kind of instruction, layout, width and way of storing, on the emulator's target for it.
fn blackwell_kernels() -> [(&'static str, &'static str, Kind); 8] {
    [
        ("blackwell_128x256x64_tcgen05", "sm_100a", kind(Bf16, Bf16, "rcr", false, 8)),
        ("blackwell_128x192x64_tcgen05_split4", "sm_100a", kind(F16, F32, "crr", true, 8)),
        ("blackwell_128x64x32_tcgen05", "sm_103a", kind(Tf32, F32, "rrc", true, 1)),
        ("blackwell_128x128x128_tcgen05", "sm_100f", kind(E5M2, F16, "rcr", true, 16)),
        ("blackwell_128x64x128_tcgen05", "sm_110a", kind(I8, I32, "ccr", false, 16)),
        ("blackwell_128x64x128_mma", "sm_103a", kind(U8, I32, "rcr", true, 16)),
        ("blackwell_128x256x64_mma", "sm_120a", kind(F16, F16, "crr", true, 8)),
        ("blackwell_128x128x128_mma_split2", "sm_120f", kind(E4M3, Bf16, "rcr", false, 4)),
    ]
}

#[test]
fn blackwells_kernels_are_exact_and_race_free_on_the_emulator() {
    blackwell_kernels().into_par_iter().for_each(|(name, target, kind)| {
        check(&checked_emulator(target), Some(name), kind, (133, 264, 330, 2, 1)).unwrap();
    });
}

/// Each width of load and type of sum, with K within one turn of the waves, beyond it, and split. The second
/// of each is the emulator's target.
fn small_kernels() -> [(&'static str, &'static str, Kind); 11] {
    [
        ("skinny_16x16x128_w1", "gfx1100", kind(F16, F16, "rcr", true, 8)),
        ("skinny_16x32x64_w4_split2", "gfx942", kind(Bf16, F32, "crr", true, 1)),
        ("skinny_32x16x128_w2", "sm_90a", kind(E4M3, Bf16, "rcc", false, 16)),
        ("skinny_16x16x128_w8", "gfx1201", kind(I8, I32, "rrr", true, 4)),
        ("skinny_16x16x16_w16_split3", "sm_80", kind(F64, F64, "ccr", true, 2)),
        ("skinny_32x32x32_w4", "sm_90a", kind(F32, F32, "rrr", true, 4)),
        ("skinny_16x16x32_w2_split11", "gfx950", kind(F32, F16, "rcr", false, 1)),
        ("simt_128x128x16_8x8", "sm_89", kind(F32, F32, "rcr", true, 4)),
        ("simt_32x32x32_4x4_split3", "gfx1201", kind(F64, F64, "crr", true, 1)),
        ("simt_16x128x32_4x4", "gfx906", kind(F16, F16, "ccc", false, 2)),
        ("simt_64x64x16_8x4_split7", "gfx1100", kind(Tf32, F32, "rrr", false, 1)),
    ]
}

#[test]
fn skinny_and_simt_kernels_are_exact_and_race_free_on_the_emulator() {
    small_kernels().into_par_iter().for_each(|(name, target, kind)| {
        check(&checked_emulator(target), Some(name), kind, (35, 72, 336, 2, 1)).unwrap();
    });
    let narrowest = kind(F16, F32, "rcr", true, 8);
    check(&checked_emulator("sm_75"), Some("skinny_8x8x64_w4"), narrowest, (11, 21, 328, 1, 1))
        .unwrap();
}

#[test]
#[ignore = "needs a GPU with matrix cores for every type"]
fn skinny_and_simt_kernels_are_exact_on_the_gpu() {
    small_kernels().into_par_iter().for_each(|(name, _, kind)| {
        for sizes in [(35, 72, 336, 2, 1), (1, 301, 1099, 1, 2), (259, 130, 16, 3, 3)] {
            check(&gpu(), Some(name), kind, sizes).unwrap();
        }
    });
}

/// Every bit of an f32 must count, whichever unit multiplies it: tf32 would keep only ten.
fn check_f32_is_whole(device: &Device) {
    let size = 40;
    let problem = Problem::new(Shape::new(size, size, size), F32);
    let special = [f32::MAX, f32::MIN_POSITIVE / 8.0, 1.0 + f32::EPSILON];
    let drawn = (3..size * size).map(|at| f32::from_bits(0x3F00_0001 + 0x2_F1E5 * at as u32));
    let a = Vec::from_iter(special.into_iter().chain(drawn));
    let identity = Vec::from_iter((0..size * size).map(|at| f32::from(at % (size + 1) == 0)));
    let [on_device, identity] = [&a, &identity].map(|it| device.upload(it).unwrap());
    let mut names = Plan::candidates(device, problem).unwrap();
    names.sort_by_key(|name| name[..4].to_owned());
    names.dedup_by_key(|name| name[..4].to_owned());
    assert!(names.len() > 1, "{names:?}");
    for name in names {
        let plan = Plan::with_kernel(device, problem, &name).unwrap();
        let mut d = plan.output_buffer().unwrap();
        plan.run(&device.stream().unwrap(), Inputs::new(&on_device, &identity), &mut d).unwrap();
        assert!(d.to_vec::<f32>().unwrap() == a, "{name}");
    }
}

#[test]
fn f32_keeps_all_its_bits_in_each_family_on_the_emulator() {
    ["sm_90a", "sm_89"].into_par_iter().for_each(|target| check_f32_is_whole(&emulator(target)));
}

#[test]
#[ignore = "needs a GPU"]
fn f32_keeps_all_its_bits_in_each_family_on_the_gpu() {
    check_f32_is_whole(&gpu());
}

#[test]
fn hopper_reads_a_vector_in_place_whatever_its_layout_says() {
    let device = checked_emulator("sm_90a");
    for (shape, layouts, name) in [
        (Shape::new(1, 72, 200), [ColMajor, ColMajor, RowMajor], "hopper_64x16_1x1_t"),
        (Shape::new(72, 1, 200), [RowMajor; 3], "hopper_64x16_1x1"),
    ] {
        let plan =
            Plan::with_kernel(&device, Problem::new(shape, F16).layouts(layouts), name).unwrap();
        assert_eq!(plan.workspace_bytes(), 0);
        plan.self_test(Data::SmallIntegers).unwrap();
    }
}

/// Rows at every offset into a sector, in blocks that have several tiles. D ends on either side of a
/// tile's end, and of the 8 columns that tiles of 32-bit elements have in common.
fn check_unaligned_rows(device: &Device) {
    let kernels = [
        ("hopper_64x48_1x2", 40, kind(I8, I32, "rcr", false, 1)),
        ("hopper_128x64_1x1", 56, kind(F16, F32, "crr", false, 1)),
        ("hopper_64x48_1x1", 48, kind(F16, F32, "rcr", true, 1)),
        ("hopper_64x144_1x1", 144, kind(F16, F16, "rcr", false, 1)),
        ("hopper_256x80_1x1", 80, kind(E4M3, Bf16, "rcr", false, 1)),
    ];
    kernels.into_par_iter().for_each(|(name, advance, kind)| {
        // Only a D of many tiles gets overlapping ones.
        let tiles = (2 * device.compute_units()).max(20);
        for more in [0, 1, 8, 9, 37] {
            check(device, Some(name), kind, (37, tiles * advance + more, 19, 1, 1)).unwrap();
        }
    });
}

#[test]
fn unaligned_rows_of_d_are_exact_and_race_free_on_the_emulator() {
    check_unaligned_rows(&checked_emulator("sm_90a"));
}

#[test]
#[ignore = "needs a Hopper GPU"]
fn unaligned_rows_of_d_are_exact_on_the_gpu() {
    check_unaligned_rows(&gpu());
}

/// Each kind takes five candidates, evenly spaced from a start of its own.
fn check_candidates(kinds: &[Kind]) {
    let (device, problem) = (gpu(), (133, 264, 520, 2, 1));
    kinds.par_iter().enumerate().for_each(|(index, &kind)| {
        let listed = check(&device, None, kind, problem).unwrap();
        let stride = listed.len().div_ceil(5);
        for name in listed.iter().skip((1 + 13 * index) % stride).step_by(stride) {
            check(&device, Some(name), kind, problem).unwrap();
        }
    });
}

#[test]
#[ignore = "needs a GPU"]
fn candidates_are_exact_in_every_aligned_layout_on_the_gpu() {
    check_candidates(&all_layouts(F16, 8));
}

#[test]
#[ignore = "needs a GPU"]
fn candidates_are_exact_in_every_unaligned_layout_on_the_gpu() {
    check_candidates(&all_layouts(Bf16, 1));
}

#[test]
#[ignore = "needs a GPU"]
fn candidates_are_exact_in_other_types_on_the_gpu() {
    check_candidates(&[
        kind(E4M3, Bf16, "rcr", false, 16),
        kind(E5M2, F32, "crc", true, 1),
        kind(I8, I32, "rrr", true, 16),
        kind(Tf32, F32, "ccr", false, 4),
    ]);
}

/// Enough tiles that each persistent block takes several, with K longer and shorter than the steps
/// that a finished tile waits for.
#[test]
#[ignore = "needs a GPU"]
fn blocks_that_take_many_tiles_are_exact_on_the_gpu() {
    for (input, n, k) in [(F16, 4000, 520), (F16, 4000, 70), (Bf16, 4001, 520), (E4M3, 4000, 528)] {
        let problem = Problem::new(Shape::new(3000, n, k), input)
            .output(Bf16)
            .layouts([RowMajor, ColMajor, RowMajor]);
        Plan::candidates(&gpu(), problem).unwrap()[..8].par_iter().for_each(|name| {
            Plan::with_kernel(&gpu(), problem, name)
                .unwrap()
                .self_test(Data::SmallIntegers)
                .unwrap();
        });
    }
}

#[test]
fn a_problem_that_breaks_a_rule_is_refused_by_operand() {
    let (device, plain) = (Device::open("cpu").unwrap(), Problem::new(Shape::new(4, 5, 6), F16));
    let refusals: [(Problem, &[&str]); 6] = [
        (plain.strides([5, 5, 5]), &["A:", "at least 6", "got 5"]),
        (plain.strides([6, 5, 0]), &["D:", "at least 5"]),
        (plain.batches(2).batch_strides([0, 0, 19]), &["D:", "batch stride", "20"]),
        (plain.output(I32), &["D:", "i32"]),
        (Problem::new(Shape::new(usize::MAX, usize::MAX, 2), F16), &["A:", "2^63"]),
        (Problem::new(Shape::new(1, 1, 1), E2M1), &["A and B", "e2m1"]),
    ];
    for (problem, words) in refusals {
        assert_mentions(&Plan::new(&device, problem).unwrap_err(), words);
    }
}

#[test]
fn buffers_that_do_not_fit_are_refused_before_any_write() {
    let (device, other) = (Device::open("cpu").unwrap(), emulator("gfx942"));
    let plan = Plan::new(&device, Problem::new(Shape::new(4, 5, 6), F16).beta(1.0)).unwrap();
    let [a, b, short, wrong_type] = [(F16, 24), (F16, 30), (F16, 29), (Bf16, 24)]
        .map(|(element, length)| device.zeros(element, length).unwrap());
    let (c, elsewhere, mut d) = (
        device.zeros(F32, 20).unwrap(),
        other.zeros(F16, 24).unwrap(),
        plan.output_buffer().unwrap(),
    );
    let refusals: [(Inputs<'_>, &[&str]); 5] = [
        (Inputs::new(&a, &short).c(&c), &["B:", "30", "29"]),
        (Inputs::new(&wrong_type, &b).c(&c), &["A:", "takes f16", "bf16"]),
        (Inputs::new(&elsewhere, &b).c(&c), &["A:", "emu:gfx942", "cpu"]),
        (Inputs::new(&a, &b), &["C:", "beta"]),
        (Inputs::new(&a, &b).c(&c).bias(&c), &["bias:", "has none"]),
    ];
    for (inputs, words) in refusals {
        assert_mentions(&plan.run(&device.stream().unwrap(), inputs, &mut d).unwrap_err(), words);
        assert!(d.to_vec::<f32>().unwrap().iter().all(|value| value.is_nan()));
    }
}
