//! Sizes that are tiny, odd, or past 32 bits.

use rayon::prelude::*;
use wavemma::ElementType::*;
use wavemma::Layout::{ColMajor, RowMajor};
use wavemma::{Data, Device, Inputs, Plan, Problem, Shape, Verifier, f16};

use crate::common::{emulator, gpu};

/// Each layout takes one candidate in `stride`, from a start of its own.
fn check_ones(device: &Device, shapes: &[[usize; 3]], layouts: &[usize], stride: usize) {
    let cases = shapes.iter().flat_map(|shape| layouts.iter().map(move |bits| (*shape, *bits)));
    cases.collect::<Vec<_>>().into_par_iter().for_each(|([m, n, k], bits)| {
        let layouts = [4, 2, 1].map(|bit| if bits & bit == 0 { RowMajor } else { ColMajor });
        let problem = Problem::new(Shape::new(m, n, k), F16).layouts(layouts);
        let ones = device.upload(&vec![f16::ONE; m.max(n) * k]).unwrap();
        let names = Plan::candidates(device, problem).unwrap();
        for name in names.iter().skip(bits % names.len()).step_by(stride) {
            let plan = Plan::with_kernel(device, problem, name).unwrap();
            let mut d = plan.output_buffer().unwrap();
            plan.run(&device.stream().unwrap(), Inputs::new(&ones, &ones), &mut d).unwrap();
            let expected = Verifier::new(device, F16).dot(vec![(1.0, 1.0); k]);
            let is_right = |sum: &f32| expected.admits((*sum).into(), F32);
            assert!(d.to_vec::<f32>().unwrap().iter().all(is_right), "{name}: {problem:?}");
        }
    });
}

const ODD_SHAPES: [[usize; 3]; 4] = [[2, 4, 3], [1, 105, 107], [128, 128, 133], [257, 129, 511]];

#[test]
fn ones_sum_to_k_at_odd_sizes() {
    check_ones(&emulator("sm_90a"), &ODD_SHAPES[..2], &[2], usize::MAX);
    check_ones(&emulator("gfx942"), &ODD_SHAPES[..3], &[2], usize::MAX);
}

#[test]
fn a_side_of_nine_million_gets_a_plan() {
    for [m, n] in [[4, 9_000_001], [9_000_001, 4]] {
        let plan = Plan::new(&emulator("gfx942"), Problem::new(Shape::new(m, n, 4), F32)).unwrap();
        assert_eq!(plan.problem().lengths().unwrap()[2], 36_000_004);
    }
}

#[test]
#[ignore = "needs a GPU"]
fn ones_sum_to_k_at_odd_sizes_on_the_gpu() {
    check_ones(&gpu(), &ODD_SHAPES, &[0, 1, 2, 3, 4, 5, 6, 7], 199);
}

/// A has `rows` of 64, 2^32 / (`rows` - 1) apart, so that the last is at an offset of 2^32.
fn check_far_rows(device: &Device, kernel: &str, rows: usize) {
    let (stride, n) = ((1 << 32) / (rows - 1), 8);
    let problem = Problem::new(Shape::new(rows, n, 64), I8).strides([stride, n, n]);
    assert_eq!(problem.lengths().unwrap()[0], (1 << 32) + 64);
    let mut a = device.zeros(I8, (1 << 32) + 64).unwrap();
    a.write_bytes(0, &[1; 64]).unwrap();
    a.write_bytes(1 << 32, &[2; 64]).unwrap();
    let names = Plan::candidates(device, problem).unwrap();
    let name = names.iter().find(|name| name.starts_with(kernel)).unwrap();
    let plan = Plan::with_kernel(device, problem, name).unwrap();
    let (b, mut d) = (device.upload(&[1i8; 64 * 8]).unwrap(), plan.output_buffer().unwrap());
    plan.run(&device.stream().unwrap(), Inputs::new(&a, &b), &mut d).unwrap();
    let expected = [vec![64; n], vec![0; (rows - 2) * n], vec![128; n]].concat();
    assert!(d.to_vec::<i32>().unwrap() == expected, "{name}");
}

/// The host never touches most of A's pages.
#[test]
fn offsets_pass_32_bits() {
    check_far_rows(&emulator("gfx942"), "general", 17);
    check_far_rows(&emulator("gfx942"), "", 17);
}

#[test]
#[ignore = "needs a Hopper GPU with 16 GB"]
fn offsets_and_grids_pass_their_limits_on_the_gpu() {
    let device = gpu();
    for kernel in ["general", "hopper", ""] {
        check_far_rows(&device, kernel, 65537);
    }
    for (input, shape) in
        [(F32, [4, 9_000_001, 4]), (F32, [9_000_001, 4, 4]), (F16, [9_000_001, 4, 4])]
    {
        let problem = Problem::new(Shape::new(shape[0], shape[1], shape[2]), input);
        Plan::new(&device, problem).unwrap().self_test(Data::SmallIntegers).unwrap();
    }

    // D has 2^31 + 2^15 elements, and row r of it is all r % 251.
    let (m, n) = (65537, 32768);
    let problem = Problem::new(Shape::new(m, n, 8), F16).output(F16);
    let first_of_row =
        |at: usize| f16::from_f32(if at.is_multiple_of(8) { (at / 8 % 251) as f32 } else { 0.0 });
    let a = device.upload(&(0..m * 8).map(first_of_row).collect::<Vec<_>>()).unwrap();
    let (b, plan) =
        (device.upload(&vec![f16::ONE; 8 * n]).unwrap(), Plan::new(&device, problem).unwrap());
    let mut d = plan.output_buffer().unwrap();
    plan.run(&device.stream().unwrap(), Inputs::new(&a, &b), &mut d).unwrap();
    for row in [0, 32767, 32768, 65535, 65536] {
        let found = d.slice(row * n..(row + 1) * n).unwrap().to_vec::<f16>().unwrap();
        assert!(found == vec![f16::from_f32((row % 251) as f32); n], "row {row}");
    }
}
