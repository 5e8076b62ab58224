//! Dense products whose scales change along K, in the kernels that stage them.

use rayon::prelude::*;
use wavemma::ElementType::F32;
use wavemma::Layout::{ColMajor, RowMajor};
use wavemma::{Data, Device, Plan, Problem, Scales, Shape};

use crate::common::{checked_emulator, gpu};
use crate::products::fp8;

fn problem(device: &Device, shape: Shape, scales: [&str; 2]) -> Problem {
    let [of_a, of_b] = scales.map(|it| (!it.is_empty()).then(|| it.parse::<Scales>().unwrap()));
    Problem::new(shape, fp8(device))
        .output(F32)
        .layouts([RowMajor, ColMajor, RowMajor])
        .a_scales(of_a)
        .b_scales(of_b)
}

fn check(plan: wavemma::Result<Plan>) {
    let plan = plan.unwrap();
    for data in [Data::SmallIntegers, Data::Random] {
        plan.self_test(data)
            .unwrap_or_else(|error| panic!("{:?} on {}: {error}", plan.problem(), plan.device()));
    }
}

const SQUARES: [&str; 2] = ["1x128", "128x128"];
const LINES: [&str; 2] = ["1x128", "1x128"];
const POWERS: [&str; 2] = ["1x128:e8m0", "128x128:e8m0"];

#[test]
fn the_tiled_family_takes_them() {
    let cases = [
        ("gfx942", SQUARES),
        ("gfx950", POWERS),
        ("gfx1100", SQUARES),
        ("gfx1201", LINES),
        ("sm_89", SQUARES),
    ];
    cases.par_iter().for_each(|(name, scales)| {
        let device = checked_emulator(name);
        let plan = Plan::new(&device, problem(&device, Shape::new(70, 136, 272), *scales));
        assert!(plan.as_ref().unwrap().kernel_name().starts_with("gemm_"));
        check(plan);
    });
}

#[test]
fn the_cpu_takes_powers_of_two() {
    let device = Device::open("cpu").unwrap();
    [1, 70]
        .into_iter()
        .for_each(|m| check(Plan::new(&device, problem(&device, Shape::new(m, 136, 272), POWERS))));
}

#[test]
fn hopper_takes_them_by_rows_by_columns_and_by_both() {
    let device = checked_emulator("sm_90a");
    let cases = [
        ("hopper_256x64_1x1", SQUARES),
        ("hopper_64x80_1x1_t", POWERS),
        ("hopper_128x48_1x2", LINES),
    ];
    cases.par_iter().for_each(|(name, scales)| {
        check(Plan::with_kernel(&device, problem(&device, Shape::new(70, 136, 400), *scales), name))
    });
}

#[test]
#[ignore = "needs a GPU"]
fn the_likeliest_kernels_take_them_on_a_gpu() {
    let device = gpu();
    let kinds = [SQUARES, LINES, POWERS, ["", "128x256"], ["128x128", "channel"]];
    let shapes = [Shape::new(1100, 1304, 1168), Shape::new(24, 520, 4224)];
    let problems =
        kinds.into_iter().flat_map(|scales| shapes.map(|shape| problem(&device, shape, scales)));
    let jobs = problems.flat_map(|problem| {
        let names = Plan::candidates(&device, problem).unwrap();
        [0, 1, 5, 23, 90, 200]
            .into_iter()
            .filter_map(move |rank| Some((problem, names.get(rank)?.clone())))
    });
    Vec::from_iter(jobs)
        .par_iter()
        .for_each(|(problem, name)| check(Plan::with_kernel(&device, *problem, name)));
}
