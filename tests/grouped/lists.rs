//! Unrelated products in one launch.

use wavemma::ElementType::{F16, F32};
use wavemma::Layout::{ColMajor, RowMajor};
use wavemma::grouped::ListPlan;
use wavemma::{Device, Problem, Shape};

use crate::case::{download, numbers, upload};
use crate::common::{assert_mentions, checked_emulator, gpu};

fn check(device: &Device, sizes: &[[usize; 3]]) {
    let problem = |&[m, n, k]: &[usize; 3]| {
        Problem::new(Shape::new(m, n, k), F16).layouts([RowMajor, ColMajor, RowMajor]).alpha(2.0)
    };
    let plan = ListPlan::new(device, &Vec::from_iter(sizes.iter().map(problem))).unwrap();
    let values = Vec::from_iter(
        sizes
            .iter()
            .zip(0..)
            .map(|([m, n, k], seed)| [numbers(m * k, seed, -2, 5), numbers(n * k, !seed, -2, 5)]),
    );
    let buffers =
        Vec::from_iter(values.iter().map(|pair| pair.each_ref().map(|it| upload(device, F16, it))));
    let mut results = plan.output_buffers().unwrap();
    plan.run(
        &device.stream().unwrap(),
        &Vec::from_iter(buffers.iter().map(<[_; 2]>::each_ref)),
        &mut results,
    )
    .unwrap();
    for ((&[m, n, k], [a, b]), d) in sizes.iter().zip(&values).zip(&results) {
        let element = |at: usize| {
            2.0 * (0..k).map(|depth| a[at / n * k + depth] * b[at % n * k + depth]).sum::<f64>()
        };
        assert!(download(d) == Vec::from_iter((0..m * n).map(element)), "{m}x{n}x{k} on {device}");
    }
    let operands = Vec::from_iter(buffers.iter().map(<[_; 2]>::each_ref));
    plan.verify(&operands, &results).unwrap();
    results[1].fill_bytes(0x40).unwrap();
    assert_mentions(&plan.verify(&operands, &results).unwrap_err(), &["product 1 of the list"]);
}

fn check_all(device: &Device) {
    check(device, &[[0, 8, 8], [70, 136, 72], [1, 8, 0], [8, 0, 8], [17, 40, 264], [0, 0, 0]]);
    check(
        device,
        &Vec::from_iter(
            (0..160).map(|index| [usize::from(index % 50 < 2) * 3, 1 + index % 7, 5 + index % 3]),
        ),
    );
}

#[test]
fn each_product_is_exact() {
    [Device::open("cpu").unwrap(), checked_emulator("gfx942")].iter().for_each(check_all);
}

#[test]
#[ignore = "needs a GPU"]
fn each_product_is_exact_on_a_gpu() {
    check_all(&gpu());
}

#[test]
#[ignore = "needs a GPU; it is small enough for a simulator"]
fn a_short_list_is_exact_on_a_gpu() {
    check(&gpu(), &[[70, 72, 40], [3, 8, 136]]);
}

#[test]
fn problems_that_differ_in_more_than_size_are_refused() {
    let (device, shape) = (Device::open("cpu").unwrap(), Shape::new(2, 2, 2));
    let refusal =
        ListPlan::new(&device, &[Problem::new(shape, F16), Problem::new(shape, F32)]).unwrap_err();
    assert_mentions(&refusal, &["problem 1", "another list"]);
}
