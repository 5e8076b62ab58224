//! Operands that reach the tensor cores by a way of their own, with no copy in the workspace.

use rayon::prelude::*;
use wavemma::ElementType::{self, *};
use wavemma::Layout::{ColMajor, RowMajor};
use wavemma::{Data, Device, Plan, Problem, Shape};

use crate::common::{emulator, gpu};

/// A type, the layouts of A and B, a shape, and words of the kernel's name.
type Case = (ElementType, &'static str, [usize; 3], &'static str);

const ON_HOPPER: [Case; 9] = [
    // tf32 across K goes through registers: in one stage at a time or two, for one to three consumers.
    (Tf32, "rr", [40, 200, 100], "hopper_128x48_1x1_t"),
    (Tf32, "rr", [150, 68, 132], "hopper_64x160_1x1_t"),
    (Tf32, "cc", [388, 136, 100], "hopper_192x64_2x2"),
    (Tf32, "cc", [68, 20, 260], "hopper_64x32_1x1x3"),
    // A box has only the lines that there are, whether one block copies it or several.
    (Bf16, "rr", [3, 200, 200], "hopper_64x16_3x1_t"),
    (Bf16, "rc", [3, 40, 200], "hopper_64x64_1x1x2"),
    (E4M3, "rc", [1, 272, 272], "hopper_64x128_1x2"),
    (I8, "rc", [70, 5, 144], "hopper_128x16_1x1"),
    (F16, "rc", [9, 130, 72], "hopper_128x272_1x1"),
];

/// Lines that are aligned to 4 or 8 bytes go by narrow copies.
const TILED: [Case; 5] = [
    (F32, "rc", [131, 129, 99], "_128x128x32_2x4x1"),
    (F32, "cr", [67, 70, 99], "_64x64x32_2x2x1"),
    (F64, "rr", [33, 65, 37], "_32x64x16_2x2x1"),
    (Bf16, "cr", [130, 132, 99], "_128x128x64_2x2x1"),
    (I8, "rc", [70, 33, 132], "_128x128x64_2x4x1"),
];

fn check(device: &Device, cases: &[Case]) {
    cases.par_iter().for_each(|&(input, layouts, [m, n, k], words)| {
        let [a, b] =
            [0, 1].map(|it| if layouts.as_bytes()[it] == b'r' { RowMajor } else { ColMajor });
        let problem = Problem::new(Shape::new(m, n, k), input).layouts([a, b, RowMajor]);
        let listed = Plan::candidates(device, problem)
            .unwrap()
            .into_iter()
            .find(|it| it.contains(words) && !it.contains("split"));
        let name = listed.filter(|_| words.starts_with('_')).unwrap_or(words.into());
        let plan = Plan::with_kernel(device, problem, &name).unwrap();
        assert_eq!(plan.workspace_bytes(), 0, "{name}");
        for data in [Data::SmallIntegers, Data::Random] {
            plan.self_test(data).unwrap_or_else(|error| panic!("{name}: {error}"));
        }
    });
}

#[test]
fn hopper_reads_them_in_place() {
    check(&emulator("sm_90a"), &ON_HOPPER);
}

#[test]
fn the_tiled_family_reads_them_in_place() {
    check(&emulator("sm_80"), &TILED);
}

#[test]
#[ignore = "needs a Hopper GPU"]
fn both_do_on_the_gpu() {
    check(&gpu(), &ON_HOPPER);
    check(&gpu(), &TILED);
}
