//! NaN, infinities, and sums that are very long.

use wavemma::ElementType::{self, *};
use wavemma::Layout::{ColMajor, RowMajor};
use wavemma::{Device, Inputs, Matrix, Plan, Problem, Shape};

use crate::common::{Folder, emulator, gpu};

/// D for an A and a B that repeat these values, and a C of threes. It is verified too.
fn product(plan: &Plan, [a, b]: [&[f64]; 2], adds_c: bool) -> Vec<f64> {
    let (problem, device) = (plan.problem(), plan.device());
    let filled = |pattern: &[f64], len: usize, element: ElementType| {
        let values = Vec::from_iter(pattern.iter().copied().cycle().take(len));
        device.upload_matrix(&Matrix::from_slice(1, len, &values)?.converted(element)?)
    };
    let [of_a, of_b, of_d] = problem.lengths().unwrap();
    let [a, b] =
        [(a, of_a), (b, of_b)].map(|(it, len)| filled(it, len, problem.input_type()).unwrap());
    let (c, mut d) =
        (filled(&[3.0], of_d, problem.output_type()).unwrap(), plan.output_buffer().unwrap());
    let inputs = if adds_c { Inputs::new(&a, &b).c(&c) } else { Inputs::new(&a, &b) };
    plan.run(&device.stream().unwrap(), inputs, &mut d).unwrap();
    plan.verify(inputs, &d).unwrap();
    d.to_matrix(1, of_d, RowMajor).unwrap().converted(F64).unwrap().to_vec().unwrap()
}

fn check_alpha_0(device: &Device, shape: Shape) {
    for (beta, expected) in [(2.0, 6.0), (0.0, 0.0)] {
        let plan = Plan::new(device, Problem::new(shape, F16).alpha(0.0).beta(beta)).unwrap();
        let d = product(&plan, [&[f64::NAN, 1.0], &[f64::INFINITY]], beta != 0.0);
        assert!(d.iter().all(|it| *it == expected), "{} on {device}", plan.kernel_name());
    }
}

fn check_limits(device: &Device, output: ElementType) {
    const INFINITY: f64 = f64::INFINITY;
    for (activation, limits) in [
        ("relu", [0.0, INFINITY]),
        ("gelu", [0.0, INFINITY]),
        ("gelu_erf", [0.0, INFINITY]),
        ("silu", [0.0, INFINITY]),
        ("tanh", [-1.0, 1.0]),
        ("sigmoid", [0.0, 1.0]),
        ("leaky_relu:0", [0.0, INFINITY]),
        ("gelu:-3", [0.0, -INFINITY]),
        ("tanh:0:2", [0.0, 0.0]),
        ("tanh:0.5:2", [-2.0, 2.0]),
    ] {
        let problem = Problem::new(Shape::new(64, 64, 16), F16).output(output);
        let plan = Plan::new(device, problem.activation(activation.parse().unwrap())).unwrap();
        let d = product(&plan, [&[1.0], &[-INFINITY, INFINITY]], false);
        assert_eq!(d, limits.repeat(64 * 32), "{activation} on {device}");
    }
}

fn check_deep_integers(device: &Device, side: usize) {
    const DEPTH: usize = 140_000;
    let problem = Problem::new(Shape::new(side, side, DEPTH), I8).output(F32);
    let plan = Plan::new(device, problem.layouts([RowMajor, ColMajor, RowMajor])).unwrap();
    let d = product(&plan, [&[-128.0]; 2], false);
    assert_eq!(d, vec![128.0 * 128.0 * DEPTH as f64; side * side], "{}", plan.kernel_name());
}

fn devices() -> [Device; 2] {
    [Device::open("cpu").unwrap(), emulator("gfx942")]
}

#[test]
fn with_alpha_0_nothing_of_a_or_b_reaches_d() {
    devices().iter().for_each(|device| check_alpha_0(device, Shape::new(40, 24, 32)));
}

#[test]
fn every_activation_gives_its_limits() {
    devices().iter().for_each(|device| check_limits(device, F32));
}

#[test]
fn an_integer_sum_does_not_wrap_on_its_way_to_a_float() {
    devices().iter().for_each(|device| check_deep_integers(device, 2));
    check_deep_integers(&devices()[0], 40);
}

#[test]
#[ignore = "needs a GPU"]
fn extremes_are_right_on_the_gpu() {
    let device = gpu();
    [[40, 24, 32], [1024, 1024, 512], [8, 256, 16384]]
        .into_iter()
        .for_each(|[m, n, k]| check_alpha_0(&device, Shape::new(m, n, k)));
    [F32, F16].into_iter().for_each(|output| check_limits(&device, output));
    [2, 256].into_iter().for_each(|side| check_deep_integers(&device, side));
}

#[test]
fn the_command_refuses_an_integer_that_d_cannot_hold() {
    let folder = Folder::new();
    folder.save("a.npy", 140_000, &[-128i8; 140_000]);
    let line = "gemm a.npy a.npy --transpose-b --device cpu -o d.npy";
    folder.run(line).failed(2, &["outside the range of i32", "f64"]);
    folder.run(&format!("{line} --out-dtype f64")).succeeded();
    assert_eq!(folder.values("d.npy"), [128.0 * 128.0 * 140_000.0]);
}

/// The errors of a sum in blocks of b add up as a walk of about sqrt(b) / 2 roundings in each block,
/// and these largely cancel. One chain of a million terms is off by some 400 roundings.
#[test]
fn the_cpu_sums_a_million_terms_in_blocks() {
    const DEPTH: usize = 1_000_000;
    let values = Vec::from_iter((0..DEPTH).map(|at| f64::from((at as f32 * 0.618).sin().abs())));
    let exact: f64 = values.iter().map(|value| value * value).sum();
    for (rows, b) in [(1, RowMajor), (1, ColMajor), (9, ColMajor)] {
        let problem =
            Problem::new(Shape::new(rows, rows, DEPTH), F32).layouts([RowMajor, b, RowMajor]);
        let d = product(&Plan::new(&devices()[0], problem).unwrap(), [&values; 2], false);
        let roundings = d.iter().map(|it| (it / exact - 1.0).abs() / f64::from(f32::EPSILON));
        let worst = roundings.fold(0.0, f64::max);
        assert!(worst < 4.0, "{worst} with {rows} rows and B {b:?}");
    }
}
