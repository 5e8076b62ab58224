//! Any routing, and wrong ones.

use proptest::collection::vec;
use proptest::prelude::*;
use proptest::test_runner::TestRunner;
use wavemma::ElementType::*;
use wavemma::Layout::{ColMajor, RowMajor};
use wavemma::grouped::{self, Inputs, Plan};
use wavemma::{Device, Problem, Scales, Shape};

use crate::case::{Case, download, upload};
use crate::common::{assert_mentions, checked_emulator, gpu, seeded};

/// The plain product, all that can be fused, and groups along K.
fn kinds(sizes: &[usize], tail: usize) -> [Case; 3] {
    let of = |input| Case { tail, ..Case::new(input, sizes, 72, 144) };
    [
        Case { weights: RowMajor, ..of(Bf16) },
        of(F16).fused(),
        Case { along_k: true, has_epilogue: true, types: [Bf16, F32], ..of(Bf16) },
    ]
}

fn any_routing_is_exact(device: &Device, cases: u32, most_groups: usize) {
    let size = prop_oneof![4 => Just(0usize), 3 => 1..3usize, 2 => 15..18usize, 1 => 60..300usize];
    let routings = (vec(size, 1..most_groups), prop_oneof![Just(0usize), 1..70usize], 0..3usize);
    let check = |(sizes, tail, kind): (Vec<_>, _, usize)| {
        kinds(&sizes, tail)[kind].check(device);
        Ok(())
    };
    TestRunner::new(seeded(cases)).run(&routings, check).unwrap();
}

fn a_thousand_groups_work(device: &Device) {
    let sizes = Vec::from_iter(
        (0..1024)
            .map(|group| usize::from(group % 97 == 53) * (group % 5) + usize::from(group == 1023)),
    );
    Case::new(Bf16, &sizes, 8, 16).check(device);
}

fn a_nan_stays_in_its_group(device: &Device) {
    for case in kinds(&[5, 3, 9], 2).into_iter().filter(|it| !it.gathers) {
        let mut data = case.data();
        data.a[5 * case.k..8 * case.k].fill(f64::NAN);
        let own = if case.along_k {
            5 * case.n..8 * case.n
        } else {
            case.n * case.k..2 * case.n * case.k
        };
        data.b[own].fill(f64::INFINITY);
        case.check_on(&case.plan(device), &data);
    }
}

/// On data whose sums round, with a plan of its own for each number of rows.
fn a_rows_bits_ignore_the_other_rows(device: &Device) {
    let (n, k) = (72, 528);
    let wavy = |count: usize| Vec::from_iter((0..count).map(|at| (at as f64 * 0.7).sin() * 3.1));
    let (x, w) = (upload(device, Bf16, &wavy(300 * k)), upload(device, Bf16, &wavy(2 * n * k)));
    let first_row = |ends: [i32; 2]| {
        let product = Problem::new(Shape::new(ends[1] as usize, n, k), Bf16)
            .layouts([RowMajor, ColMajor, RowMajor]);
        let (plan, ends) = (
            Plan::new(device, grouped::Problem::new(product, 2)).unwrap(),
            device.upload(&ends).unwrap(),
        );
        let mut d = plan.output_buffer().unwrap();
        plan.run(&device.stream().unwrap(), Inputs::new(&x, &w, &ends), &mut d).unwrap();
        download(&d)[..n].to_vec()
    };
    let alone = first_row([1, 1]);
    [[1, 300], [3, 300], [40, 300], [300, 300]]
        .into_iter()
        .for_each(|ends| assert_eq!(first_row(ends), alone, "{ends:?}"));
}

fn all_hold(device: &Device, cases: u32, most_groups: usize) {
    any_routing_is_exact(device, cases, most_groups);
    a_thousand_groups_work(device);
    a_nan_stays_in_its_group(device);
    a_rows_bits_ignore_the_other_rows(device);
}

#[test]
fn routings_on_the_cpu() {
    all_hold(&Device::open("cpu").unwrap(), 40, 12);
}

#[test]
fn routings_on_the_emulator() {
    ["gfx942", "sm_90a"].into_iter().for_each(|name| all_hold(&checked_emulator(name), 6, 6));
}

#[test]
#[ignore = "needs a GPU"]
fn routings_on_a_gpu() {
    all_hold(&gpu(), 60, 80);
}

const WRONG_ENDS: [[i32; 3]; 5] =
    [[5, 4, 17], [-1, 8, 17], [5, 8, 18], [i32::MAX, i32::MIN, 3], [5, 8, -17]];
const WRONG_INDICES: [i32; 4] = [-1, 37, i32::MAX, i32::MIN];

#[test]
fn wrong_routings_are_refused_before_any_write_off_a_gpu() {
    for name in ["cpu", "emu:gfx942"] {
        let case = &kinds(&[5, 3, 9], 0)[1];
        let plan = case.plan(&Device::open(name).unwrap());
        let refuses = |data, word| {
            let mut d = plan.output_buffer().unwrap();
            assert_mentions(&case.run(&plan, &data, &mut d).unwrap_err(), &[word]);
            assert!(download(&d).iter().all(|it| it.is_nan()));
        };
        for ends in WRONG_ENDS {
            let mut data = case.data();
            data.ends = ends.to_vec();
            refuses(data, "running sum");
        }
        for index in WRONG_INDICES {
            let mut data = case.data();
            data.indices[16] = index;
            refuses(data, "row 16");
        }
    }
}

#[test]
#[ignore = "needs a GPU"]
fn wrong_routings_on_a_gpu_stay_in_bounds_and_are_reported() {
    let device = gpu();
    for case in kinds(&[5, 3, 9], 0) {
        let names = Plan::candidates(&device, case.problem()).unwrap();
        for name in [&names[0], &names[names.len() - 1]] {
            let plan = Plan::builder(&device, case.problem()).kernel(name).build().unwrap();
            for ends in WRONG_ENDS {
                let mut data = case.data();
                data.ends = ends.to_vec();
                case.check_on(&plan, &data);
                assert_mentions(&plan.check_routing().unwrap_err(), &["offsets"]);
            }
            for index in WRONG_INDICES.into_iter().filter(|_| case.gathers) {
                let mut data = case.data();
                data.indices[16] = index;
                case.check_on(&plan, &data);
                assert_mentions(&plan.check_routing().unwrap_err(), &["indices"]);
            }
            case.check_on(&plan, &case.data());
            plan.check_routing().unwrap();
        }
    }
}

#[test]
fn what_groups_cannot_have_is_refused_with_its_rule() {
    let product = Problem::new(Shape::new(4, 4, 4), Bf16);
    let of = |product| grouped::Problem::new(product, 2);
    let refused = [
        (grouped::Problem::new(product, 0), "from 1 to"),
        (of(product.layouts([ColMajor, RowMajor, RowMajor])), "row-major"),
        (grouped::Problem::along_k(product, 2), "column-major"),
        (of(product.batches(2)), "batch"),
        (of(product.beta(1.0)).gated(true), "apply it afterwards"),
        (of(product.a_scales(Some(Scales::per_block(128, 128)))), "blocks of one row"),
        (of(product.layouts([RowMajor; 3]).strides([4; 3])).gated(true), "at least 8"),
        (of(product).group_stride(usize::MAX), "2^63"),
    ];
    refused
        .into_iter()
        .for_each(|(problem, rule)| assert_mentions(&problem.lengths().unwrap_err(), &[rule]));
}

#[test]
fn verifying_finds_a_row_of_the_wrong_group_and_one_past_the_end() {
    let (device, case) =
        (Device::open("cpu").unwrap(), Case { tail: 0, ..Case::new(F32, &[2, 2], 3, 9) });
    let (plan, data) = (case.plan(&device), case.data());
    let (a, b, mut d) = (
        upload(&device, F32, &data.a),
        upload(&device, F32, &data.b),
        plan.output_buffer().unwrap(),
    );
    case.run(&plan, &data, &mut d).unwrap();
    let verify =
        |ends: [i32; 2]| plan.verify(Inputs::new(&a, &b, &device.upload(&ends).unwrap()), &d);
    verify([2, 4]).unwrap();
    assert_mentions(&verify([1, 4]).unwrap_err(), &["group 1"]);
    assert_mentions(&verify([2, 3]).unwrap_err(), &["row 3", "not zero"]);
}
