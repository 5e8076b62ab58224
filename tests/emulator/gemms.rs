//! Our own GEMM kernels are right, and clean, with the checks on.

use wavemma::emulator::{Checks, Options};
use wavemma::{Data, Device, ElementType, Layout, Plan, Problem, Shape};

use crate::common::target;

fn checked(name: &str) -> Device {
    Device::emulator(target(name), Options::default().checks(Checks::All)).unwrap()
}

#[test]
#[ignore = "needs buffers to be listed"]
fn the_general_gemm_is_clean() {
    for (name, input) in
        [("gfx942", ElementType::F16), ("gfx1100", ElementType::I8), ("sm_80", ElementType::Bf16)]
    {
        let plan = Plan::with_kernel(
            &checked(name),
            Problem::new(Shape::new(70, 131, 77), input),
            "general_64x64",
        );
        plan.unwrap().self_test(Data::SmallIntegers).unwrap();
    }
}

/// Deep enough for each ring to wrap, and wide enough for each cluster to take several tiles.
#[test]
#[ignore = "needs buffers to be listed"]
fn the_hopper_gemm_is_clean_in_each_major_and_cluster() {
    use Layout::{ColMajor, RowMajor};
    let cases = [
        ("hopper_64x64_1x1", RowMajor, ColMajor, ElementType::F32),
        ("hopper_128x128_2x1", ColMajor, RowMajor, ElementType::F16),
        ("hopper_128x192_1x2", RowMajor, RowMajor, ElementType::F32),
    ];
    for (kernel, a, b, output) in cases {
        let problem = Problem::new(Shape::new(264, 200, 584), ElementType::F16)
            .layouts([a, b, RowMajor])
            .output(output);
        Plan::with_kernel(&checked("sm_90a"), problem, kernel)
            .unwrap()
            .self_test(Data::SmallIntegers)
            .unwrap();
    }
}
