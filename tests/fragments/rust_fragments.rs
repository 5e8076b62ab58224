//! Rust's fragments, against the exact reference and against the headers on the emulator.

use std::collections::HashMap;
use std::path::Path;
use std::process::Command;

use proptest::prelude::*;
use proptest::test_runner::TestRunner;
use wavemma::fragment::*;
use wavemma::numeric::*;
use wavemma::{Shape, Target, on};

use crate::common::{Folder, assert_mentions, finish, repository, seeded, target};
use crate::products::{self, Case, Memory, Operands};
use crate::support::{Random, families, load_cases, quick_emulator};

fn typed<T: Element>(values: &[f64]) -> Vec<T> {
    values.iter().map(|&value| T::nearest(value)).collect()
}

/// The product, where only the first `depth` of K exists.
fn multiply<
    const M: usize,
    const N: usize,
    const K: usize,
    A: Element,
    B: Element,
    Sum: Element,
    On: on::TargetTag,
>(
    operands: &Operands,
    depth: usize,
) -> Vec<f64> {
    let mut a = Fragment::<MatrixA, M, N, K, A, RowMajor, On>::new().unwrap();
    let mut b = Fragment::<MatrixB, M, N, K, B, RowMajor, On>::new().unwrap();
    let mut sum = Fragment::<Accumulator, M, N, K, Sum, RowMajor, On>::new().unwrap();
    a.load_within(&typed(&operands.a), K, M, depth).unwrap();
    b.load_within(&typed(&operands.b), N, depth, N).unwrap();
    load_matrix_sync(&mut sum, &typed(&operands.c), N).unwrap();
    mma_sync(&mut sum, &a, &b);
    let mut d = vec![Sum::nearest(f64::NAN); M * N];
    store_matrix_sync(&mut d, &sum, N).unwrap();
    d.into_iter().map(Element::widen).collect()
}

type Product = (Geometry, fn(&Operands, usize) -> Vec<f64>);

fn check_three_ways(target: Target, products: &[Product]) {
    let device = quick_emulator(target);
    let cases: Vec<Case> =
        products.iter().map(|&(geometry, _)| Case { geometry, order: "default_order" }).collect();
    for ((geometry, in_rust), kernel) in
        products.iter().zip(load_cases(&device, &products::source(&cases), cases.len()))
    {
        let (shape @ Shape { m, n, k }, native) =
            (geometry.shape, geometry.check(target).unwrap() != Multiply::Portable);
        let property = |(memory, seed): (Memory, u64)| {
            let (exact, depth) =
                (Operands::small(geometry, seed), k.saturating_sub(memory.short[2]));
            prop_assert_eq!(in_rust(&exact, depth), exact.expected(shape, depth));
            products::check(&device, &kernel, geometry, &memory, &exact, &in_rust(&exact, depth))?;

            // The two issue the same instructions on the same elements, so they round alike.
            let mut random = Random(seed);
            let (a, b) = (random.fractions(geometry.a, m * k), random.fractions(geometry.b, k * n));
            let rounded = Operands {
                a,
                b,
                c: random.fractions(geometry.accumulator, m * n),
                scales: Vec::new(),
            };
            if native {
                products::check(
                    &device,
                    &kernel,
                    geometry,
                    &memory,
                    &rounded,
                    &in_rust(&rounded, depth),
                )?;
            }
            Ok(())
        };
        TestRunner::new(seeded(4)).run(&(products::memories(), any::<u64>()), property).unwrap();
    }
}

macro_rules! three_ways {
    ($($name:ident: $on:ty => $($m:literal $n:literal $k:literal $a:ident $b:ident $sum:ident),*;)*) => {$(
        #[test]
        fn $name() {
            let geometry = |shape, a, b, sum| Geometry::new(shape, a).b_type(b).accumulator(sum);
            check_three_ways(<$on as on::TargetTag>::TARGET, &[$(
                (geometry(Shape::new($m, $n, $k), $a::TYPE, $b::TYPE, $sum::TYPE), multiply::<$m, $n, $k, $a, $b, $sum, $on>),
            )*]);
        }
    )*};
}

three_ways! {
    cdna1_agrees: on::Gfx908 => 16 16 16 bf16 bf16 f32, 20 9 6 f32 f32 f32;
    cdna2_agrees: on::Gfx90a => 17 32 12 f64 f64 f64, 16 16 48 i8 i8 i32;
    cdna3_agrees: on::Gfx942 => 48 48 16 f16 f16 f16, 16 16 64 E4M3Fnuz E5M2Fnuz f32, 8 32 16 Tf32 Tf32 f32;
    cdna4_agrees: on::Gfx950 => 32 16 64 f16 f16 f32, 16 16 32 E4M3 E2M1 f32, 16 16 256 E2M3 E5M2 f32;
    rdna3_agrees: on::Gfx1100 => 16 32 32 f16 f16 f16, 5 7 3 u8 i8 i32;
    wide_rdna3_agrees: on::Wave64<on::Gfx1100> => 32 16 32 bf16 bf16 f32;
    rdna4_agrees: on::Gfx1201 => 16 16 32 E4M3 E5M2 f32, 16 16 64 I4 U4 i32;
    wide_rdna4_agrees: on::Wave64<on::Gfx1201> => 24 24 48 f16 f16 f32;
    gfx1250_agrees: on::Gfx1250 => 16 16 16 bf16 bf16 bf16, 16 16 128 E4M3 E4M3 f16;
}

#[test]
fn the_lane_map_is_the_hardwares() {
    for (name, position) in [("gfx942", (6, 1)), ("gfx1100", (5, 1)), ("gfx1201", (10, 1))] {
        let map =
            LaneMap::new(target(name), Role::Accumulator, Shape::new(16, 16, 16), ElementType::F32)
                .unwrap();
        assert_eq!(map.position(17, 2), Some(position), "{name}");
    }
    let sums = Fragment::<Accumulator, 16, 16, 16, f32, RowMajor, on::Gfx1201>::new().unwrap();
    assert_eq!(sums.lane_map().position(17, 2), Some((10, 1)));
}

#[test]
fn a_short_slice_is_refused_by_name() {
    let mut a = Fragment::<MatrixA, 16, 16, 16, f16>::new().unwrap();
    assert_mentions(
        &load_matrix_sync(&mut a, &[f16::ZERO; 255], 16).unwrap_err(),
        &["MatrixA", "256", "255"],
    );
    assert_mentions(
        &Fragment::<Accumulator, 256, 256, 16, f32>::new().unwrap_err(),
        &["gfx942", "512"],
    );
}

#[test]
fn mismatches_do_not_compile() {
    // The tests' own build of the crate is reused. Programs are linked, which evaluates their constants.
    let build = ["build", "--locked", "--lib", "--message-format=json"];
    let messages = finish(Command::new(env!("CARGO")).args(build)).succeeded();
    let library = messages.rsplit('"').find(|it| it.ends_with("libwavemma.rlib")).unwrap();
    let folder = Folder::new();
    let compile = |name: &str| {
        let mut rustc = Command::new("rustc");
        rustc.args(["--edition=2024", "--extern", &format!("wavemma={library}"), "-L"]);
        rustc.arg(Path::new(library).with_file_name("deps")).arg("-o").arg(folder.at("program"));
        finish(rustc.arg(repository().join(format!("tests/fragments/{name}.rs"))))
    };
    let no_instruction = ["no matrix instruction for these types", "`wavemma check` lists"];
    for (name, words) in [
        ("missing_on_target", no_instruction),
        ("types", no_instruction),
        ("roles", ["is not the left operand of this product", "expected a `MatrixA` or"]),
        ("shapes", ["mismatched types", "expected `16`, found `32`"]),
    ] {
        let refused = compile(&format!("refused/{name}"));
        assert_eq!(refused.status, Some(1));
        assert_mentions(&refused.stderr, &[words[0], words[1], &format!("{name}.rs:7:")]);
    }
    compile("accepted").succeeded();
    finish(&mut Command::new(folder.at("program"))).succeeded();
}

fn round_trip<L: LayoutTag>(stride: usize, rows: usize, cols: usize) -> Result<(), TestCaseError> {
    let source: Vec<i32> = (1..=(40 * stride) as i32).collect();
    let mut tile = Fragment::<Accumulator, 24, 40, 1, i32, L, on::Gfx1100>::new().unwrap();
    fill_fragment(&mut tile, -7);
    tile.load_within(&source, stride, rows, cols).unwrap();
    let (mut bounded, mut whole) = (vec![-1; source.len()], vec![-1; source.len()]);
    tile.store_within(&mut bounded, stride, rows, cols).unwrap();
    store_matrix_sync(&mut whole, &tile, stride).unwrap();
    for index in 0..source.len() {
        let (line, position) = (index / stride, index % stride);
        let (row, col) = if L::LAYOUT == wavemma::Layout::RowMajor {
            (line, position)
        } else {
            (position, line)
        };
        let expected = match (row < 24 && col < 40, row < rows && col < cols) {
            (true, true) => [source[index]; 2],
            (true, false) => [-1, 0],
            _ => [-1; 2],
        };
        prop_assert_eq!([bounded[index], whole[index]], expected);
    }
    Ok(())
}

proptest! {
    #![proptest_config(seeded(150))]

    #[test]
    fn load_then_store_is_the_identity(stride in 40..50usize, rows in 0..30usize, cols in 0..50usize) {
        round_trip::<RowMajor>(stride, rows, cols)?;
        round_trip::<ColMajor>(stride, rows, cols)?;
    }

    /// RDNA 3 alone holds copies of A and B, one in every 16 lanes.
    #[test]
    fn a_lane_map_holds_each_element_once(
        target in prop::sample::select(families()),
        element in prop::sample::select(ElementType::all().collect::<Vec<_>>()),
        role in prop::sample::select(vec![Role::MatrixA, Role::MatrixB, Role::Accumulator]),
        (m, n, k) in (1..50usize, 1..50usize, 1..100usize),
    ) {
        let map = LaneMap::new(target, role, Shape::new(m, n, k), element).unwrap();
        let mut counts = HashMap::new();
        map.elements().for_each(|(_, position)| *counts.entry(position).or_insert(0) += 1);
        let copies = if target.name() == "gfx1100" && role != Role::Accumulator { target.wave_size() / 16 } else { 1 };
        prop_assert_eq!(counts.len(), map.rows() * map.cols());
        prop_assert!(counts.values().all(|count| *count == copies));
        if role == Role::Accumulator {
            prop_assert_eq!(map, LaneMap::new(target, role, Shape::new(m, n, 1), ElementType::F32).unwrap());
        }
    }
}
