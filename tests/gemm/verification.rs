//! The verifier must fail wrong results, and pass right ones at the extremes.

use wavemma::ElementType::{F16, F32};
use wavemma::Layout::{ColMajor, RowMajor};
use wavemma::{Device, Error, Inputs, Plan, Problem, Shape, Verifier, f16};

use crate::common::{assert_mentions, emulator, gpu};

fn check_planted_faults(device: &Device) {
    let (m, n, k) = (70, 90, 33);
    let plan = Plan::new(device, Problem::new(Shape::new(m, n, k), F16)).unwrap();
    let values = |count: usize| {
        (0..count).map(|index| f16::from_f32((index as f32 * 0.37).sin())).collect::<Vec<_>>()
    };
    let (a, b) = (device.upload(&values(m * k)).unwrap(), device.upload(&values(k * n)).unwrap());
    let (inputs, mut d) = (Inputs::new(&a, &b), plan.output_buffer().unwrap());
    assert_mentions(&plan.verify(inputs, &d).unwrap_err(), &["6300 of the 6300"]);

    plan.run(&device.stream().unwrap(), inputs, &mut d).unwrap();
    plan.verify(inputs, &d).unwrap();
    let right = d.to_vec::<f32>().unwrap();
    for (index, wrong, place) in [
        (0, f32::NAN, "(0, 0)"),
        (m * n - 1, right[m * n - 1] + 0.001, "(69, 89)"),
        (n + 2, f32::INFINITY, "(1, 2)"),
    ] {
        let mut planted = right.clone();
        planted[index] = wrong;
        d.copy_from_slice(&planted).unwrap();
        let error = plan.verify(inputs, &d).unwrap_err();
        assert!(matches!(error, Error::WrongResult { .. }) && error.is_failed_check());
        assert_mentions(&error, &["1 of the 6300", place]);
    }
}

#[test]
fn one_wrong_element_is_found_by_the_hosts_reference() {
    check_planted_faults(&Device::open("cpu").unwrap());
}

#[test]
#[ignore = "needs a GPU"]
fn one_wrong_element_is_found_by_the_reference_on_the_gpu() {
    check_planted_faults(&gpu());
}

#[test]
fn nan_and_infinity_propagate_and_verify() {
    for device in ["cpu", "emu:gfx942"].map(|name| Device::open(name).unwrap()) {
        let plan = Plan::new(&device, Problem::new(Shape::new(4, 2, 2), F16).output(F16)).unwrap();
        let a = device
            .upload(
                &[f32::NAN, 1.0, f32::INFINITY, 1.0, 60000.0, 60000.0, 1.0, 2.0].map(f16::from_f32),
            )
            .unwrap();
        let (b, mut d) = (
            device.upload(&[1.0, 0.0, 1.0, 1.0].map(f16::from_f32)).unwrap(),
            plan.output_buffer().unwrap(),
        );
        plan.run(&device.stream().unwrap(), Inputs::new(&a, &b), &mut d).unwrap();
        assert_eq!(
            format!("{:?}", d.to_vec::<f16>().unwrap()),
            "[NaN, NaN, inf, NaN, inf, 60000.0, 3.0, 2.0]"
        );
        plan.verify(Inputs::new(&a, &b), &d).unwrap();
    }
}

#[test]
fn the_verifier_allows_a_flush_only_where_the_hardware_makes_one() {
    let subnormal = f16::from_bits(0x100).to_f64();
    for (name, flushes) in [("gfx90a", true), ("gfx942", false), ("gfx1201", false)] {
        let expected = Verifier::new(&emulator(name), F16).dot([(subnormal, 1024.0)]);
        assert!(expected.admits(subnormal * 1024.0, F32));
        assert_eq!(expected.admits(0.0, F32), flushes, "{name}");
    }
}

/// The host first tries a bound from a few terms, which here are all the terms, or all zero.
#[test]
fn the_hosts_bound_is_the_whole_one_in_every_window_and_layout() {
    let (device, m, n) = (Device::open("cpu").unwrap(), 70, 400);
    for (k, zeros, layouts) in [
        (16, 0, [RowMajor, ColMajor, RowMajor]),
        (600, 100, [RowMajor, ColMajor, RowMajor]),
        (600, 100, [ColMajor, RowMajor, RowMajor]),
    ] {
        let a = |_, depth: usize| if depth < zeros { 0.0 } else { 0.5 };
        let b = |depth: usize, _| if depth.is_multiple_of(2) { 1.0 } else { -1.0 };
        let upload = |element: &dyn Fn(usize, usize) -> f32, layout, [rows, cols]: [usize; 2]| {
            let at = |index| match layout {
                RowMajor => element(index / cols, index % cols),
                _ => element(index % rows, index / rows),
            };
            device.upload(&Vec::from_iter((0..rows * cols).map(at))).unwrap()
        };
        let (a, b) = (upload(&a, layouts[0], [m, k]), upload(&b, layouts[1], [k, n]));
        let plan =
            Plan::new(&device, Problem::new(Shape::new(m, n, k), F32).layouts(layouts)).unwrap();
        let verify = |d: &[f32]| plan.verify(Inputs::new(&a, &b), &device.upload(d).unwrap());
        // Each sum is zero.
        let bound = k as f32 * f32::EPSILON * 0.5 * (k - zeros) as f32;
        verify(&vec![0.99 * bound; m * n]).unwrap();
        let mut d = vec![0.0; m * n];
        (d[m * n - 1], d[3 * n + 390], d[65 * n]) = (1.01 * bound, 1.01 * bound, -1.01 * bound);
        assert_mentions(&verify(&d).unwrap_err(), &["3 of the 28000", "(3, 390)"]);
    }
}
