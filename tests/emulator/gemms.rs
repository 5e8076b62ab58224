//! Our own GEMM kernels are right, and clean, with the checks on.

use wavemma::{Data, ElementType, Layout, Plan, Problem, Shape};

use crate::common::checked_emulator;

#[test]
fn the_general_gemm_is_clean() {
    for (name, input) in
        [("gfx942", ElementType::F16), ("gfx1100", ElementType::I8), ("sm_80", ElementType::Bf16)]
    {
        let plan = Plan::with_kernel(
            &checked_emulator(name),
            Problem::new(Shape::new(70, 131, 77), input),
            "general_64x64",
        );
        plan.unwrap().self_test(Data::SmallIntegers).unwrap();
    }
}

/// Deep enough for each ring to wrap, and wide enough for each cluster to take several tiles.
#[test]
fn the_hopper_gemm_is_clean_in_each_major_cluster_and_route() {
    use ElementType::{Bf16, E4M3, F16, F32, I8, I32};
    use Layout::{ColMajor, RowMajor};
    let device = checked_emulator("sm_90a");
    let cases = [
        ("hopper_64x64_1x1", [264, 200, 584], F16, [RowMajor, ColMajor], F32),
        ("hopper_128x128_2x1", [264, 200, 584], F16, [ColMajor, RowMajor], F16),
        ("hopper_128x128_1x2", [264, 259, 200], E4M3, [RowMajor, RowMajor], Bf16),
        ("_t_split", [8, 60, 4096], I8, [RowMajor, ColMajor], I32),
    ];
    for (part, [m, n, k], input, [a, b], output) in cases {
        let problem =
            Problem::new(Shape::new(m, n, k), input).layouts([a, b, RowMajor]).output(output);
        let names = Plan::candidates(&device, problem).unwrap();
        let name = names
            .iter()
            .find(|name| name.contains(part))
            .unwrap_or_else(|| panic!("{part}: {names:?}"));
        Plan::with_kernel(&device, problem, name).unwrap().self_test(Data::SmallIntegers).unwrap();
    }
}
