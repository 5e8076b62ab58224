//! Sparse fragments, in C++ and in Rust, against the dense product of the expanded matrix.

use std::collections::BTreeSet;

use proptest::prelude::*;
use proptest::test_runner::TestRunner;
use wavemma::ElementType::{self, *};
use wavemma::catalogue::Operand;
use wavemma::fragment::*;
use wavemma::on::{self, TargetTag};
use wavemma::{Argument, Device, Element, Geometry, Kernel, Shape, Source, Target, bf16, f16};

use crate::common::{assert_mentions, finish, seeded, target, wavemma};
use crate::compilers::{assembly, assert_no_scratch, matrix_instructions};
use crate::support::{
    Random, cpp_type, expanded, get_bits, is_right, load_cases, on_every_device, poisoned, product,
    run_block,
};

/// Each set of sparse instructions and wave size, and each way of going without.
fn targets() -> Vec<Target> {
    let names = "gfx906 gfx90a gfx942 gfx950 gfx1100 gfx1201 gfx1201:wave64 gfx1250 sm_75 sm_89";
    names.split(' ').map(target).collect()
}

/// With B's order. Depths that fill an instruction, several of them, and only a part of one.
fn cases(target: Target) -> Vec<(Geometry, String)> {
    let [fp8, bf8] = target.fp8().unwrap_or(wavemma::Fp8Encoding::Ocp).types();
    let of = |m, n, k, a| Geometry::new(Shape::new(m, n, k), a).sparse(true).allow_portable(true);
    let suited = [
        of(32, 16, 64, F16),
        of(17, 24, 72, Bf16).accumulator(Bf16),
        of(16, 32, 128, I8),
        of(5, 7, 24, fp8).b_type(bf8),
        of(16, 16, 64, U8).b_type(I8),
        of(16, 16, 24, F32),
    ];
    let suited = suited.map(|it| (it, format!("sparse_order<{}>", cpp_type(it.a))));
    let other = (of(16, 16, 32, F16).accumulator(F16), "chained_order".to_owned());
    suited.into_iter().chain([other]).collect()
}

fn source(cases: &[(Geometry, String)]) -> Source {
    let mut text = include_str!("kernels/sparse.hip").to_owned();
    for (index, (geometry, order)) in cases.iter().enumerate() {
        let Shape { m, n, k } = geometry.shape;
        let types = [geometry.a, geometry.b, geometry.accumulator].map(cpp_type).join(", ");
        text += &format!("SPARSE({index}, {m}, {n}, {k}, {types}, {order})\n");
    }
    Source::new("sparse.hip", text)
}

/// One product, of whose A only a part exists.
struct Trial {
    /// The rows and the depth that exist.
    extent: [usize; 2],
    /// Of the values, and of the indices.
    strides: [usize; 2],
    /// `None` between the rows.
    values: Vec<Option<f64>>,
    indices: Vec<u8>,
    /// Whole tiles; B is column-major.
    a: Vec<f64>,
    b: Vec<f64>,
    c: Vec<f64>,
    d: Vec<f64>,
}

impl Trial {
    fn new(geometry: &Geometry, short: [usize; 2], padding: usize, seed: u64) -> Self {
        let (Shape { m, n, k }, mut random) = (geometry.shape, Random(seed));
        let (rows, depth) = (m.saturating_sub(short[0]), k.saturating_sub(short[1]));
        let groups = depth.div_ceil(4);
        let strides = [2 * groups + padding, depth.div_ceil(8) + padding];
        let (mut values, mut indices) =
            (vec![None; rows * strides[0]], vec![0xFF; rows * strides[1]]);
        let mut a = vec![0.0; m * k];
        for row in 0..rows {
            let kept = random.small(geometry.a, 2 * groups);
            let positions = random.positions(2 * depth.div_ceil(8));
            a[row * k..][..4 * groups].copy_from_slice(&expanded(&kept, &positions));
            for (col, value) in kept.into_iter().enumerate() {
                values[row * strides[0] + col] = Some(value);
            }
            for (col, four) in positions.chunks(4).enumerate() {
                indices[row * strides[1] + col] =
                    four.iter().rev().fold(0, |byte, &it| byte << 2 | it as u8);
            }
        }
        let (b, c) = (random.small(geometry.b, k * n), random.small(geometry.accumulator, m * n));
        let d = product(&a, &b, &c, n, k);
        let b = (0..k * n).map(|at| b[at % k * n + at / k]).collect();
        Self { extent: [rows, depth], strides, values, indices, a, b, c, d }
    }
}

fn trials(geometry: Geometry) -> impl Strategy<Value = Trial> {
    let short = prop_oneof![Just([0, 0]), [0..8usize, 0..40]];
    (short, 0..4usize, any::<u64>())
        .prop_map(move |(short, padding, seed)| Trial::new(&geometry, short, padding, seed))
}

impl std::fmt::Debug for Trial {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "A of {:?} at strides {:?}", self.extent, self.strides)
    }
}

/// D, and A expanded.
fn run(device: &Device, kernel: &Kernel, geometry: &Geometry, trial: &Trial) -> [Vec<f64>; 2] {
    let bytes = |element: ElementType, values: Vec<Option<f64>>| {
        let codes = values.into_iter().map(|it| it.map_or(u64::MAX, |value| element.encode(value)));
        Vec::from_iter(
            codes.flat_map(|code| code.to_le_bytes().into_iter().take(element.bits() / 8)),
        )
    };
    let whole =
        |element, values: &[f64]| bytes(element, values.iter().copied().map(Some).collect());
    let inputs = [
        bytes(geometry.a, trial.values.clone()),
        trial.indices.clone(),
        whole(geometry.b, &trial.b),
        whole(geometry.accumulator, &trial.c),
    ]
    .map(|bytes| device.upload(&bytes).unwrap());
    let results = [(geometry.accumulator, trial.d.len()), (geometry.a, trial.a.len())];
    let mut outputs =
        results.map(|(element, count)| poisoned(device, U8, count * element.bits() / 8));
    let sizes = Vec::from_iter([trial.strides, trial.extent].concat().iter().map(|&it| it as u32));
    let mut list: Vec<Argument<'_>> = inputs.iter().map(Into::into).collect();
    list.extend(outputs.iter_mut().map(Argument::from));
    list.push(Argument::bytes(bytemuck::cast_slice(&sizes)));
    // SAFETY: the kernel's bounds and strides are those that the buffers were made with.
    unsafe { run_block(device, kernel, [1, 1], &list) };
    [0, 1].map(|which| {
        let (bytes, element) = (outputs[which].to_vec::<u8>().unwrap(), results[which].0);
        bytes
            .chunks(element.bits() / 8)
            .map(|code| element.decode(get_bits(code, 0, element.bits())))
            .collect()
    })
}

fn check_all(device: &Device) {
    let cases = cases(device.kernel_target().unwrap());
    let mut failures = Vec::new();
    for ((geometry, _), kernel) in
        cases.iter().zip(load_cases(device, &source(&cases), cases.len()))
    {
        let outcome = TestRunner::new(seeded(8)).run(&trials(*geometry), |trial| {
            let [d, a] = run(device, &kernel, geometry, &trial);
            let (types, depth) = ([geometry.a, geometry.accumulator], geometry.shape.k);
            let agrees = |(&found, &exact)| is_right(device, types, depth, [found, exact]);
            prop_assert!(d.iter().zip(&trial.d).all(agrees), "D differs");
            prop_assert!(a == trial.a, "the expanded A differs");
            Ok(())
        });
        failures.extend(outcome.err().map(|failure| format!("{geometry} on {device}: {failure}")));
    }
    assert!(failures.is_empty(), "{}", failures.join("\n"));
}

on_every_device!(a_sparse_product_is_the_dense_one_of_the_expanded_tile, targets(), check_all);

#[test]
fn the_headers_issue_the_instruction_that_rust_names_and_move_nothing_between_lanes() {
    let kernel = "#include <wavemma/wavemma.hpp>
        using namespace wavemma;
        extern \"C\" __global__ void __launch_bounds__(64)
        tile(const T* values, const unsigned char* indices, const T* b, Sum* d) {
            sparse_fragment<32, 32, 128, T> left;
            fragment<matrix_b, 32, 32, 128, T, col_major, fragment_scheduler::default_schedule, sparse_order<T>> right;
            fragment<accumulator, 32, 32, 128, Sum, row_major> sum{};
            load_matrix_sync(left, values, 64, indices, 16, aligned<16>);
            load_matrix_sync(right, b, 128, aligned<16>);
            mma_sync(sum, left, right, sum);
            store_matrix_sync(d, sum, 32);
            static_assert(target::has_sparse_instruction<T, T, Sum> == NATIVE);
        }";
    // gfx906 multiplies by shuffles, and RDNA 3's copies of so deep a tile would spill.
    for target in targets().into_iter().filter(|it| !["gfx906", "gfx1100"].contains(&it.name())) {
        for input in [F16, I8] {
            let geometry = Geometry::new(Shape::new(32, 32, 128), input).sparse(true);
            let Ok(Multiply::Native { instruction, .. }) = geometry.check(target) else {
                panic!("{geometry}")
            };
            let has_one = |it: wavemma::catalogue::Instruction| {
                it.is_sparse() && it.element_type(Operand::A) == Some(input)
            };
            // Only plans take gfx1250's 8-bit forms, after a self-test.
            let is_unproved = (target.name(), input) == ("gfx1250", I8);
            assert_eq!(instruction.is_sparse(), target.instructions().any(has_one) && !is_unproved);
            let opening = format!(
                "#include <wavemma/types.hpp>\nusing T = {}; using Sum = {}; constexpr bool NATIVE = {};\n",
                cpp_type(input),
                cpp_type(geometry.accumulator),
                instruction.is_sparse()
            );
            let text = assembly(&Source::new("tile.hip", opening + kernel), target);
            assert_eq!(matrix_instructions(&text), BTreeSet::from([instruction.name().as_str()]));
            assert_no_scratch(&text, target);
            assert!(
                !text.contains("ds_bpermute") && !text.contains("shfl"),
                "{geometry} on {target}"
            );
        }
    }
}

fn check_rust<
    const M: usize,
    const N: usize,
    const K: usize,
    T: Element,
    Sum: Element,
    On: TargetTag,
>() {
    let geometry = Geometry::new(Shape::new(M, N, K), T::TYPE).accumulator(Sum::TYPE);
    let outcome = TestRunner::new(seeded(8)).run(&trials(geometry), |trial| {
        let values = Vec::from_iter(trial.values.iter().map(|it| T::nearest(it.unwrap_or(99.0))));
        let ([rows, depth], [value_stride, index_stride]) = (trial.extent, trial.strides);
        let mut a = SparseFragment::<M, N, K, T, On>::new()?;
        a.load_within((&values, value_stride), (&trial.indices, index_stride), rows, depth)?;
        let mut b = Fragment::<MatrixB, M, N, K, T, ColMajor, On>::new()?;
        b.transform_indexed(|row, col, _| T::nearest(trial.b[col * K + row]));
        let mut sum = Fragment::<Accumulator, M, N, K, Sum, RowMajor, On>::new()?;
        sum.transform_indexed(|row, col, _| Sum::nearest(trial.c[row * N + col]));
        mma_sync(&mut sum, &a, &b);
        let mut d = vec![Sum::nearest(999.0); M * N];
        store_matrix_sync(&mut d, &sum, N)?;
        prop_assert_eq!(Vec::from_iter(d.iter().map(|it| it.widen())), trial.d);
        Ok(())
    });
    outcome.unwrap_or_else(|failure| panic!("{geometry} on {}: {failure}", On::TARGET));
}

#[test]
fn rusts_sparse_fragments_give_the_same_product() {
    check_rust::<32, 16, 64, f16, f32, on::Gfx942>();
    check_rust::<17, 24, 72, bf16, bf16, on::Gfx950>();
    check_rust::<5, 40, 136, i8, i32, on::Gfx950>();
    check_rust::<16, 16, 40, f16, f16, on::Gfx1201>();
    check_rust::<16, 16, 64, f16, f32, on::Gfx1250>();
    check_rust::<20, 16, 24, f16, f32, on::Gfx1100>();
}

#[test]
fn rust_refuses_an_illegal_index_and_a_short_slice() {
    let mut a = SparseFragment::<2, 16, 8, i8>::new().unwrap();
    let mut refusal =
        |values: &[i8], indices: &[u8]| a.load((values, 4), (indices, 1)).unwrap_err();
    assert_mentions(&refusal(&[1; 8], &[0xE4, 0x74]), &["row 1, group 1", "3 and 1"]);
    assert_mentions(&refusal(&[1; 7], &[0xE4; 2]), &["values", "span 8"]);
    assert_mentions(&refusal(&[1; 8], &[0xE4]), &["indices", "span 2"]);
}

#[test]
fn the_commands_know_of_sparsity() {
    let run = |arguments: &str| finish(&mut wavemma(arguments.split(' ')));
    let check = |rest| run(&format!("check --sparse --dtype f16 {rest}"));
    assert_mentions(
        &check("--target gfx942 --shape 16x16x64").succeeded(),
        &["2 x v_smfmac_f32_16x16x32_f16"],
    );
    assert_mentions(
        &check("--target gfx1100 --shape 16x16x64").succeeded(),
        &["4 x v_wmma_f32_16x16x16_f16"],
    );
    check("--target gfx942 --shape 16x16x12").failed(1, &["multiple of 8", "16x16x16 sparse f16"]);
    let layout = |name| {
        run(&format!(
            "layout --target gfx942 --instruction {name} --matrix indices --element 3,5 --format tsv"
        ))
    };
    assert_mentions(&layout("v_smfmac_f32_16x16x32_f16").succeeded(), &["3\t5\t19\t0\t2"]);
    layout("v_mfma_f32_16x16x16_f16").failed(2, &["no indices"]);
}
