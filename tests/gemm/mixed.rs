//! Mixed types, zero points, gates and residuals in the kernels.

use rayon::prelude::*;
use wavemma::ElementType::*;
use wavemma::Layout::{ColMajor, RowMajor};
use wavemma::{Activation, Data, Device, Plan, Problem, Scales, Shape, grouped};

use crate::common::{assert_mentions, checked_emulator, gpu};

fn problems(shape: Shape) -> [Problem; 7] {
    let of = |a, b| Problem::new(shape, a).b_type(b).layouts([RowMajor, ColMajor, RowMajor]);
    [
        of(U8, I8).zero_points([131, 0]),
        of(I8, U8)
            .zero_points([-5, 250])
            .layouts([ColMajor, RowMajor, ColMajor])
            .batches(2)
            .output(F32)
            .b_scales(Some(Scales::PER_CHANNEL)),
        of(U8, U8).zero_points([0, 2]).batches(2).batch_strides([
            shape.m * shape.k,
            0,
            shape.m * shape.n,
        ]),
        of(Bf16, I8).output(Bf16).gate(true).residual(true).bias(true).activation(Activation::Silu),
        of(F16, I4).b_scales(Some(Scales::per_block(1, 32))),
        of(E4M3, U8).layouts([ColMajor; 3]).residual(true),
        Problem::new(Shape::new(3, 5, 70_000), U8).b_type(I8).zero_points([255, -128]).output(F64),
    ]
}

fn check(plan: wavemma::Result<Plan>) {
    let plan = plan.unwrap();
    for data in [Data::SmallIntegers, Data::Random] {
        plan.self_test(data).unwrap_or_else(|error| panic!("{:?}: {error}", plan.problem()));
    }
}

fn check_all(device: &Device, shape: Shape) {
    problems(shape).par_iter().for_each(|problem| check(Plan::new(device, *problem)));
    let product = Problem::new(shape, F16).output(F16).gate(true).residual(true);
    grouped::Plan::new(device, grouped::Problem::new(product, 3))
        .unwrap()
        .self_test(Data::SmallIntegers)
        .unwrap();
}

#[test]
fn each_is_right_on_the_emulator() {
    check_all(&checked_emulator("gfx942"), Shape::new(37, 40, 96));
    check_all(&checked_emulator("sm_90a"), Shape::new(37, 40, 83));
    check_all(&Device::open("cpu").unwrap(), Shape::new(37, 40, 83));
}

#[test]
fn a_sum_that_may_wrap_is_refused() {
    let problem = problems(Shape::new(1, 1, 70_000))[0];
    assert_mentions(
        &Plan::new(&checked_emulator("gfx942"), problem.zero_points([255, -128])).unwrap_err(),
        &["i32", "f64"],
    );
}

#[test]
#[ignore = "needs a GPU"]
fn each_is_right_on_a_gpu() {
    let device = gpu();
    [Shape::new(37, 40, 83), Shape::new(3000, 2056, 512)]
        .into_iter()
        .for_each(|shape| check_all(&device, shape));
    for problem in &problems(Shape::new(200, 264, 2048))[..4] {
        let kernels = Plan::candidates(&device, *problem).unwrap();
        kernels
            .par_iter()
            .step_by(kernels.len() / 6 + 1)
            .for_each(|it| check(Plan::with_kernel(&device, *problem, it)));
    }
}
