//! `<wavemma/pipeline.hpp>`, and the tensors that its kernels take.

use wavemma::toolchain::{Emit, compile};
use wavemma::{Device, Element, ElementType, Error, Launch, Source, Tensor, bf16, f16};

use crate::common::{assert_mentions, checked_emulator, emulator, target};

const PRODUCT: &str = include_str!("kernels/pipeline.hip");
const BATCHES: usize = 2;

pub fn small(index: usize, seed: usize) -> f64 {
    ((index + seed).wrapping_mul(0x9E37_79B9) >> 13 & 3) as f64 - 1.0
}

/// Rows are `gap` further apart than they need be. An input's gaps hold what would show in D, and
/// D's must stay as they were.
fn check<T: Element, Sum: Element>(
    device: &Device,
    input: &str,
    is_row_major: [bool; 2],
    whole_loop: bool,
) {
    let layout = |side: usize| if is_row_major[side] { "row_major" } else { "col_major" };
    let source = Source::new("pipeline.hip", PRODUCT)
        .define("WHOLE_LOOP", u8::from(whole_loop))
        .define("INPUT", input)
        .define("ACCUMULATOR", if Sum::TYPE == ElementType::I32 { "int" } else { "float" })
        .define("LAYOUT_A", layout(0))
        .define("LAYOUT_B", layout(1));
    // SAFETY: its one global is plain data.
    let kernel = unsafe { device.kernel(&source, "product") }.unwrap();
    // Whole tiles; edges; rows that start on 16 bytes but do not end there; no alignment; a split
    // of K with an empty part; no K.
    for ([m, n, k], gap, parts) in [
        ([64, 128, 1152], 0, 1),
        ([80, 48, 208], 16, 1),
        ([29, 77, 141], 3, 1),
        ([67, 65, 131], 0, 1),
        ([80, 48, 272], 0, 4),
        ([16, 16, 0], 0, 1),
    ] {
        let stored = |side: usize, [rows, cols]: [usize; 2]| {
            if is_row_major[side] { [rows, cols] } else { [cols, rows] }
        };
        let shapes = [stored(0, [m, k]), stored(1, [k, n]), [m, n]];
        let strides = shapes.map(|[rows, cols]| [rows * (cols + gap), cols + gap]);
        let values = |side: usize| {
            (0..BATCHES * strides[side][0]).map(move |index| small(index, 1000 * side))
        };
        let [a, b] = [0, 1]
            .map(|side| device.upload(&Vec::from_iter(values(side).map(T::nearest))).unwrap());
        let mut d = device.upload(&Vec::from_iter(values(2).map(Sum::nearest))).unwrap();
        let tensor = |buffer, side: usize| {
            Tensor::strided(buffer, [BATCHES, shapes[side][0], shapes[side][1]], strides[side])
                .unwrap()
        };
        let tensors = [
            tensor(wavemma::Argument::from(&a), 0),
            tensor((&b).into(), 1),
            tensor((&mut d).into(), 2),
        ];
        let arguments = Vec::from_iter(
            tensors.iter().map(Into::into).chain([(k as i32).into(), i32::into(parts)]),
        );
        let case = format!("{device}, {input}, {is_row_major:?}, {m} x {n} x {k}");
        // SAFETY: the arguments match, and it stays within its tensors.
        unsafe {
            kernel.launch(&device.stream().unwrap(), kernel.declared_launch(3).unwrap(), &arguments)
        }
        .unwrap_or_else(|error| panic!("{case}: {error}"));

        let at = |side: usize, batch: usize, place| {
            let [line, position] = stored(side, place);
            small(batch * strides[side][0] + line * strides[side][1] + position, 1000 * side)
        };
        for (index, (found, before)) in
            d.to_vec::<Sum>().unwrap().into_iter().zip(values(2)).enumerate()
        {
            let (batch, row, col) =
                (index / strides[2][0], index / (n + gap) % m, index % (n + gap));
            let terms =
                (0..k).filter(|_| col < n).map(|i| at(0, batch, [row, i]) * at(1, batch, [i, col]));
            assert_eq!(
                found.widen(),
                before + terms.sum::<f64>(),
                "{case}, at {batch}, {row}, {col}"
            );
        }
    }
}

fn check_kinds(device: &Device, whole_loop: bool) {
    check::<bf16, f32>(device, "bf16", [true, false], whole_loop);
    check::<f16, f32>(device, "f16", [false, true], whole_loop);
    check::<i8, i32>(device, "signed char", [true, true], whole_loop);
}

#[test]
fn a_pipeline_multiplies_any_tensors_on_amd() {
    ["gfx942", "gfx950", "gfx1100", "gfx1201"]
        .iter()
        .for_each(|name| check_kinds(&checked_emulator(name), false));
}

#[test]
fn a_pipeline_multiplies_any_tensors_on_nvidia() {
    ["sm_80", "sm_90a", "sm_120a"]
        .iter()
        .for_each(|name| check_kinds(&checked_emulator(name), false));
}

#[test]
fn a_product_pipeline_multiplies_any_tensors() {
    check_kinds(&checked_emulator("sm_100a"), true);
    check_kinds(&checked_emulator("gfx942"), true);
    for name in ["gfx1201", "sm_80", "sm_90a"] {
        check::<bf16, f32>(&checked_emulator(name), "bf16", [true, false], true);
    }
}

#[test]
#[ignore = "needs a GPU"]
fn a_pipeline_multiplies_any_tensors_on_the_gpu() {
    let device = crate::common::gpu();
    check_kinds(&device, false);
    check_kinds(&device, true);
    check_gather(&device);
    check::<i8, i32>(&device, "signed char", [true, false], false);
}

fn check_gather(device: &Device) {
    let text = "#include <wavemma/pipeline.hpp>
        using namespace wavemma;
        extern \"C\" __global__ void shuffled(const __grid_constant__ tensor<const f16> from, const __grid_constant__ tensor<f16> to,
                                             const __grid_constant__ tensor<float> sums) {
            register_tile<16, 32> tile;
            load(tile, from.at(0, 0), [](int row) { return 3 * row - 3; });
            store(to.at(0, 0), tile, [](int row) { return 15 - row; });
            store_atomic_add(sums.at(0, 0), tile, [](int row) { return row % 3 - 1; });
        }";
    // SAFETY: it has no globals.
    let kernel = unsafe { device.kernel(&Source::new("gather.hip", text), "shuffled") }.unwrap();
    for cols in [32, 29] {
        let from = device
            .upload(&Vec::from_iter((1..=40 * cols).map(|it| f16::nearest(it as f64))))
            .unwrap();
        let (mut to, mut sums) = (
            device.upload(&vec![f16::NAN; 16 * cols]).unwrap(),
            device.upload(&vec![0f32; 2 * cols]).unwrap(),
        );
        let tensors = [
            Tensor::new(&from, [1, 40, cols]),
            Tensor::new(&mut to, [1, 16, cols]),
            Tensor::new(&mut sums, [1, 2, cols]),
        ]
        .map(Result::unwrap);
        // SAFETY: the arguments match, and it stays within its tensors.
        unsafe {
            kernel.launch(
                &device.stream().unwrap(),
                Launch::of_waves(1, 1),
                &tensors.each_ref().map(Into::into),
            )
        }
        .unwrap();
        let gathered = |row: usize, col: usize| {
            if (1..=14).contains(&row) { ((3 * row - 3) * cols + col + 1) as f32 } else { 0.0 }
        };
        let stored = (0..16 * cols).map(|at| f16::from_f32(gathered(15 - at / cols, at % cols)));
        let added = (0..2 * cols).map(|at| {
            (at / cols + 1..16).step_by(3).map(|row| gathered(row, at % cols)).sum::<f32>()
        });
        assert_eq!(to.to_vec::<f16>().unwrap(), Vec::from_iter(stored), "{device}");
        assert_eq!(sums.to_vec::<f32>().unwrap(), Vec::from_iter(added), "{device}");
    }
}

#[test]
fn rows_are_gathered_and_scattered() {
    ["gfx942", "gfx1100", "sm_80"].iter().for_each(|name| check_gather(&checked_emulator(name)));
}

const COPY: &str = "#include <wavemma/pipeline.hpp>
using namespace wavemma;
extern \"C\" __global__ void doubled(const __grid_constant__ tensor<const f16> from, const __grid_constant__ tensor<float> to) {
    register_tile<16, 32> tile;
    load(tile, from.at(0, 1));
    store(to.transposed_at(0, 0), tile * 2);
}
WAVEMMA_DECLARE_LAUNCH(doubled, launch_shape{target::wave_size, 0})";

#[test]
fn a_tensor_that_cannot_be_right_is_refused() {
    let device = emulator("gfx942");
    let (halves, nibbles) =
        (device.zeros(ElementType::F16, 64).unwrap(), device.zeros(ElementType::I4, 64).unwrap());
    for (outcome, words) in [
        (Tensor::new(&halves, [1, 8, 9]), "spans 72 elements, but its buffer has 64"),
        (Tensor::strided(&halves, [2, 2, 2], [usize::MAX; 2]), "its buffer has 64"),
        (Tensor::new(&halves, [0, 1 << 31, 1]), "an extent is at most"),
        (Tensor::new(&nibbles, [1, 8, 8]), "whole bytes"),
        (Tensor::new(1, [1, 1, 1]), "made of a buffer"),
    ] {
        assert_mentions(&outcome.err().unwrap(), &[words]);
    }

    // SAFETY: its one global is plain data.
    let kernel = unsafe { device.kernel(&Source::new("copy.hip", COPY), "doubled") }.unwrap();
    let tensor = Tensor::new(&halves, [1, 8, 8]).unwrap();
    for (second, words) in
        [((&halves).into(), "pass a `Tensor`"), ((&tensor).into(), "its argument is of f16")]
    {
        // SAFETY: it is refused before it runs.
        let outcome = unsafe {
            kernel.launch(
                &device.stream().unwrap(),
                Launch::new(1, 64),
                &[(&tensor).into(), second],
            )
        };
        assert_mentions(&outcome.unwrap_err(), &["parameter 2 is a tensor of f32", words]);
    }
}

#[cfg(feature = "cli")]
#[test]
fn run_makes_tensors_of_files_and_takes_the_declared_launch() {
    let folder = crate::common::Folder::new();
    folder.write("copy.hip", COPY);
    folder.save("a.npy", 4, &Vec::from_iter((1..=8u8).map(f16::from)));
    let run =
        |rest: &str| folder.run(&format!("run copy.hip --kernel doubled --grid 1 in:a.npy {rest}"));
    for name in ["gfx942", "sm_90a"] {
        run(&format!("out:d.npy:f32:4x2 --device emu:{name}")).succeeded();
        assert_eq!(folder.values("d.npy"), [4.0, 12.0, 6.0, 14.0, 8.0, 16.0, 0.0, 0.0]);
    }
    run("out:d.npy:f16:4x2 --device emu:gfx942").failed(2, &["is a tensor of f32"]);
}

#[cfg(feature = "cli")]
#[test]
fn a_cpp_program_makes_tensors_and_takes_the_declared_launch() {
    let folder = crate::common::Folder::with(&[
        "samples/pipelined_gemm/program.cu",
        "samples/pipelined_gemm/pipelined_gemm.hip",
    ]);
    for name in ["sm_80", "sm_90a"] {
        let report = folder.run(&format!("run program.cu --device emu:{name}")).succeeded();
        assert!(report.starts_with("0 elements are wrong"), "{report}");
    }
}

#[test]
fn a_misuse_gives_one_short_error_that_names_the_rule() {
    let opening = "#include <wavemma/pipeline.hpp>\nusing namespace wavemma;
        extern \"C\" __global__ void kernel(tensor<const float> in, unsigned* out) {
        __shared__ operand_tile<matrix_a, 64, 64, f16> a;
        __shared__ operand_tile<matrix_b, 64, 64, f16> b;
        register_tile<16, 64> total{};\n";
    for (line, words) in [
        ("*out = pipeline<4, staged<matrix_a, 512, 256, f16>>::stages;", "more shared memory"),
        ("mma(total, b.from(0, 0), b);", "a tile of matrix_a"),
        ("mma(total, register_tile<16, 32, f16>{}, b);", "shapes do not match"),
        ("mma(total, total, b);", "two widths"),
        ("register_tile<256, 256> large{};", "smaller"),
        ("slice<16, 16, 0, 56>(total);", "inside its tile"),
        ("store(in.at(0, 0), total);", "only read"),
        ("*out = wave_grid<16, 16, 4>::rows;", "fewer waves"),
    ] {
        let outcome = compile(
            &Source::new("misuse.hip", format!("{opening}{line}\n}}\n")),
            target("gfx942"),
            Emit::Assembly,
        );
        let Err(Error::Compile { log, .. }) = outcome else { panic!("`{line}` was not refused") };
        assert!(log.matches("error:").count() == 1 && log.lines().count() < 15, "{log}");
        assert_mentions(&log, &["wavemma:", words]);
    }
}

#[test]
fn the_gemm_sample_takes_the_fast_instructions_of_sm_80() {
    let source =
        Source::new("gemm.hip", include_str!("../../samples/pipelined_gemm/pipelined_gemm.hip"));
    let ptx =
        String::from_utf8(compile(&source, target("sm_80"), Emit::Assembly).unwrap()).unwrap();
    assert_mentions(&ptx, &["m16n8k16", "ldmatrix"]);
    assert!(!ptx.contains("m16n8k8") && !ptx.contains("ld.shared"));
}
