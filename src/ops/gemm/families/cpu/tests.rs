//! Every kernel that this processor has, and models of those that it lacks, against the reference.

use std::cell::Cell;

use proptest::prelude::*;
use proptest::sample::select;
use proptest::test_runner::{Config, RngSeed, TestRunner};

use super::machine::Machine;
use crate::ElementType::{self, *};
use crate::Layout::{ColMajor, RowMajor};
use crate::ops::gemm::Trial;
use crate::{Activation, Convolution, Data, Device, Inputs, Plan, Problem, Result, Scales, Shape};

/// The elements before and after D that must stay as they are.
const GUARD: usize = 128;

thread_local! {
    /// What plans made on this thread take the processor for.
    pub(super) static FORCED: Cell<Option<Machine>> = const { Cell::new(None) };
}

/// Runs `check` as each level, with and without its optional instructions.
fn on_every_machine(check: impl Fn(Machine)) {
    let found = Machine::at_each_cap();
    #[cfg(target_arch = "x86_64")]
    let models = [false, true].map(|amx| Machine {
        level: super::machine::Level::Model,
        byte_dots: true,
        bf16: true,
        amx,
        ..found[0]
    });
    #[cfg(not(target_arch = "x86_64"))]
    let models = [];
    let bare =
        found.map(|machine| Machine { byte_dots: false, bf16: false, amx: false, ..machine });
    let other_make = Machine { has_spare_adders: !bare[1].has_spare_adders, ..bare[1] };
    let mut seen = Vec::new();
    for machine in bare.into_iter().chain([other_make]).chain(*found).chain(models) {
        if !seen.contains(&machine) {
            println!("{machine:?}");
            FORCED.set(Some(machine));
            check(machine);
            seen.push(machine);
        }
    }
}

/// Holds `problem` to the reference, packed and not, and to writing nothing but D's elements.
fn check(problem: Problem) -> Result<()> {
    let device = Device::open("cpu")?;
    let (plan, view) = (Plan::new(&device, problem)?, problem.views()[2]);
    let (length, size) = (view.span() as usize, view.element.bits() / 8);
    for data in [Data::SmallIntegers, Data::Random] {
        let (mut trial, mut results) = (Trial::new(&plan, data)?, Vec::new());
        for name in ["plain", "packed"] {
            if name == "packed" {
                trial = trial.with_b_packed(&plan)?;
            }
            let mut memory = device.zeros(view.element, GUARD + length + GUARD)?;
            memory.fill_bytes(0xFF)?;
            let mut d = memory.slice_mut(GUARD..GUARD + length)?;
            plan.run(&device.stream()?, trial.inputs(), &mut d)?;

            let (mut bytes, mut result) = (vec![0; memory.size_bytes()], plan.output_buffer()?);
            memory.read_bytes(0, &mut bytes)?;
            result.write_bytes(0, &bytes[GUARD * size..][..length * size])?;
            results.push((name, result));
            for index in 0..view.batches * view.lines() * usize::from(length > 0) {
                let start =
                    index / view.lines() * view.batch_stride + index % view.lines() * view.stride;
                bytes[(GUARD + start) * size..][..view.line_length() * size].fill(0xFF);
            }
            assert!(bytes.iter().all(|&byte| byte == 0xFF), "{name} wrote outside D");
        }
        trial
            .check(&plan, &Vec::from_iter(results.iter().map(|(name, result)| (*name, result))))?;
    }
    Ok(())
}

/// Checks seeded problems on every machine; half of them with caches so small that they take many blocks.
fn check_all(cases: u32, problems: impl Strategy<Value = Problem>) {
    let cases = std::env::var("PROPTEST_CASES").map_or(cases, |text| text.parse().unwrap());
    let config = Config {
        cases,
        rng_seed: RngSeed::Fixed(9),
        failure_persistence: None,
        ..Config::default()
    };
    on_every_machine(|machine| {
        let run = |(problem, is_small)| {
            let l2_bytes = if is_small { 8 << 10 } else { machine.l2_bytes };
            FORCED.set(Some(Machine { l2_bytes, ..machine }));
            Ok(check(problem)?)
        };
        TestRunner::new(config.clone()).run(&(&problems, any::<bool>()), run).unwrap();
    });
}

fn shapes() -> impl Strategy<Value = Shape> {
    let side = || prop_oneof![1..6usize, 0..40usize, 30..110usize, select(&[16, 32, 48, 64])];
    let depth = prop_oneof![0..20usize, 0..300usize, select(&[64, 128, 256])];
    let deep = (1..8usize, 1..12usize, 4000..4300usize);
    prop_oneof![12 => (side(), side(), depth), 1 => deep].prop_map(|(m, n, k)| Shape::new(m, n, k))
}

/// Products of these types, in any layouts, with gaps, in batches that may share an operand.
fn products(types: &'static [[ElementType; 2]]) -> impl Strategy<Value = Problem> {
    let layouts = prop::array::uniform3(select(&[RowMajor, ColMajor]));
    let gaps = prop::array::uniform3(select(&[0, 0, 1, 8]));
    (shapes(), select(types), layouts, gaps, 0..6).prop_map(
        |(shape, [a, b], layouts, gaps, batching)| {
            let problem = Problem::new(shape, a).b_type(b).layouts(layouts);
            let problem =
                problem.strides([0, 1, 2].map(|index| problem.views()[index].stride + gaps[index]));
            let [a, b, d] = problem.views().map(|view| view.batch_stride + 3);
            match batching {
                0 => problem.batches(2).batch_strides([a, b, d]),
                1 => problem.batches(2).batch_strides([a, 0, d]),
                _ => problem,
            }
        },
    )
}

const FLOATS: &[[ElementType; 2]] = &[
    [F64; 2],
    [F32; 2],
    [F32; 2],
    [Tf32; 2],
    [F16; 2],
    [Bf16; 2],
    [Bf16; 2],
    [E4M3; 2],
    [E5M2Fnuz; 2],
];
const INTEGERS: &[[ElementType; 2]] = &[[U8, I8], [I8, I8], [U8, U8], [I8, U8]];

#[test]
fn floats_of_any_shape_and_layout_match_the_reference() {
    check_all(120, products(FLOATS));
}

#[test]
fn integers_with_any_zero_points_are_exact() {
    let zero_points = prop::array::uniform2(prop_oneof![Just(0), 0..128]);
    check_all(100, (products(INTEGERS), zero_points).prop_map(|(it, zeros)| it.zero_points(zeros)));
}

#[test]
fn scales_of_any_blocks_match_the_reference() {
    const TYPES: &[[ElementType; 2]] =
        &[[F32, I4], [Bf16, I4], [F16, I8], [F32, I8], [F32, U8], [U8, I8], [E4M3; 2], [F64; 2]];
    let blocks = (select(&[1, 1, 3, 16]), select(&[5, 32, 48, 128, usize::MAX]));
    let scales = prop_oneof![
        1 => Just(Scales::PER_TENSOR),
        4 => blocks.prop_map(|(channels, depth)| Scales::per_block(channels, depth))
    ];
    let both = (prop::option::weighted(0.3, scales.clone()), prop::option::weighted(0.8, scales));
    check_all(100, (products(TYPES), both).prop_map(|(it, (a, b))| it.a_scales(a).b_scales(b)));
}

#[test]
fn every_epilogue_matches_the_reference() {
    use Activation::*;
    let activations = select(&[None, Relu, Gelu, GeluErf, Silu, Tanh, Sigmoid, Clamp(-1.0, 6.0)]);
    let problems = products(&[[F32; 2], [Bf16; 2], [U8, I8], [F64; 2]]);
    let choices = (problems, activations, select(&[F64, F32, F16, Bf16]), any::<[bool; 7]>());
    check_all(
        100,
        choices.prop_map(
            |(problem, activation, output, [own, scaled, c, bias, per_row, gate, residual])| {
                let problem = if own { problem } else { problem.output(output) };
                let problem =
                    problem.alpha(if scaled { -0.125 } else { 1.0 }).beta(f64::from(c) * 2.0);
                let problem = problem.bias(bias).bias_per_row(per_row);
                problem.activation(activation).gate(gate).residual(residual)
            },
        ),
    );
}

#[test]
fn convolutions_match_the_reference() {
    let pair = |range| prop::array::uniform2::<std::ops::Range<usize>>(range);
    let sizes = (1..3usize, pair(3..9), 1..20usize, 1..40usize);
    let choices = (sizes, pair(1..4), pair(1..3), pair(0..3), select(&[F32, Bf16, I8, U8]));
    check_all(
        30,
        choices.prop_map(
            |((images, [height, width], channels, filters), window, steps, padding, input)| {
                let convolution =
                    Convolution::new([images, height, width, channels], filters, window);
                Problem::convolution(convolution.steps(steps).padding(padding), input).unwrap()
            },
        ),
    );
}

/// The instruction that multiplies bytes without VNNI gives 32767 for two of these products.
#[test]
fn the_largest_bytes_do_not_saturate() {
    let (device, k) = (Device::open("cpu").unwrap(), 131);
    on_every_machine(|_| {
        for (m, weight) in [(1, i8::MAX), (1, i8::MIN), (40, i8::MAX), (40, i8::MIN)] {
            let problem = Problem::new(Shape::new(m, 70, k), U8).b_type(I8);
            let plan = Plan::new(&device, problem.layouts([RowMajor, ColMajor, RowMajor])).unwrap();
            let a = device.upload(&vec![u8::MAX; m * k]).unwrap();
            let (b, mut d) =
                (device.upload(&vec![weight; k * 70]).unwrap(), plan.output_buffer().unwrap());
            plan.run(&device.stream().unwrap(), Inputs::new(&a, &b), &mut d).unwrap();
            assert_eq!(
                d.to_vec::<i32>().unwrap(),
                vec![255 * i32::from(weight) * k as i32; m * 70]
            );
        }
    });
}

#[test]
fn a_ragged_product_is_right_in_each_type_on_each_level() {
    on_every_machine(|_| {
        for input in [F32, Bf16, I8] {
            check(Problem::new(Shape::new(67, 35, 129), input)).unwrap();
        }
    });
}

/// The scratch is cut without a check at planning, so the largest tasks must fit it.
#[test]
fn the_longest_sides_fit_the_scratch() {
    FORCED.set(Some(Machine { l2_bytes: 512 << 10, ..Machine::at_each_cap()[3] }));
    let shapes =
        [[9000, 7, 3], [7, 9000, 3], [1, 9000, 3], [1100, 300, 2], [5, 5, 9000], [3, 300, 1100]];
    for ([m, n, k], layout) in shapes.into_iter().flat_map(|it| [(it, RowMajor), (it, ColMajor)]) {
        for input in [F64, I8] {
            check(Problem::new(Shape::new(m, n, k), input).layouts([layout, layout, RowMajor]))
                .unwrap();
        }
    }
}

#[test]
fn activations_are_within_the_references_bound_from_zero_to_infinity() {
    use Activation::*;
    let magnitudes = (0..=f32::INFINITY.to_bits()).step_by(1 << 15).map(f32::from_bits);
    let inputs = Vec::from_iter(magnitudes.flat_map(|x| [x, -x]).chain([f32::NAN]));
    let device = Device::open("cpu").unwrap();
    let (a, b) = (device.upload(&[1f32]).unwrap(), device.upload(&inputs).unwrap());
    let with_numbers =
        [LeakyRelu(0.1), BoundedRelu(0.3, 6.0), ScaledGelu(-0.7), ScaledTanh(40.0, 1.7)];
    for activation in
        [Relu, Gelu, GeluErf, Silu, Tanh, Sigmoid, Abs].into_iter().chain(with_numbers)
    {
        let problem = Problem::new(Shape::new(1, inputs.len(), 1), F32).activation(activation);
        let plan = Plan::new(&device, problem).unwrap();
        let mut d = plan.output_buffer().unwrap();
        plan.run(&device.stream().unwrap(), Inputs::new(&a, &b), &mut d).unwrap();
        plan.verify(Inputs::new(&a, &b), &d)
            .unwrap_or_else(|error| panic!("{activation}: {error}"));
    }
}
