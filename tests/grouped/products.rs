//! Each kind of grouped product, on each kind of device.

use rayon::prelude::*;
use wavemma::ElementType::{self, *};
use wavemma::Layout::RowMajor;
use wavemma::grouped::Plan;
use wavemma::{Data, Device, Fp8Encoding, Target};

use crate::case::Case;
use crate::common::{checked_emulator, gpu};

const SIZES: [usize; 6] = [0, 1, 70, 0, 17, 0];
pub const BLOCKS: Option<[[usize; 2]; 2]> = Some([[1, 128], [128, 128]]);

pub fn fp8(device: &Device) -> ElementType {
    device.target().and_then(Target::fp8).unwrap_or(Fp8Encoding::Ocp).types()[0]
}

/// One for each path through a family.
fn main_kinds(device: &Device, sizes: &[usize], n: usize, k: usize) -> Vec<Case> {
    let of = |input| Case::new(input, sizes, n, k);
    vec![
        Case { weights: RowMajor, ..of(Bf16) },
        of(F16).fused(),
        Case { along_k: true, has_epilogue: true, types: [Bf16, F32], ..of(Bf16) },
        Case { blocks: BLOCKS, ..of(fp8(device)) },
    ]
}

fn other_kinds(device: &Device, sizes: &[usize], n: usize, k: usize) -> Vec<Case> {
    let (of, fp8) = (|input| Case::new(input, sizes, n, k), fp8(device));
    vec![
        of(Bf16),
        of(I8),
        of(F32),
        of(F64),
        of(fp8),
        Case { weights: RowMajor, has_epilogue: true, ..of(U8) },
        Case { weights: RowMajor, ..of(Bf16).fused() },
        Case { gathers: true, ..of(Bf16) },
        Case { gated: true, ..of(Bf16) },
        Case { weighs_rows: true, types: [F16, F32], ..of(F16) },
        Case { along_k: true, ..of(F16) },
        Case { along_k: true, ..of(I8) },
        Case { blocks: Some([[0, 0], [0, 0]]), ..of(fp8).fused() },
        Case { blocks: Some([[1, 0], [1, 0]]), types: [I8, F32], ..of(I8).fused() },
        Case { blocks: BLOCKS, ..of(fp8).fused() },
        Case { blocks: BLOCKS, powers_of_two: true, ..of(fp8) },
        Case { blocks: Some([[1, 128], [1, 128]]), gathers: true, ..of(fp8) },
        Case { blocks: Some([[0, 0], [128, 256]]), ..of(fp8) },
    ]
}

fn all_kinds(device: &Device, sizes: &[usize], n: usize, k: usize) -> Vec<Case> {
    [main_kinds(device, sizes, n, k), other_kinds(device, sizes, n, k)].concat()
}

#[test]
fn every_kind_is_exact_on_the_cpu() {
    let device = Device::open("cpu").unwrap();
    for [n, k] in [[144, 272], [67, 131], [1, 1], [5, 0], [0, 5]] {
        all_kinds(&device, &SIZES, n, k).iter().for_each(|case| case.check(&device));
    }
}

#[test]
fn the_main_kinds_are_exact_on_each_family_of_the_emulator() {
    for name in ["gfx942", "gfx950", "gfx1100", "gfx1201", "sm_90a"] {
        let device = checked_emulator(name);
        main_kinds(&device, &SIZES, 72, 144).par_iter().for_each(|case| case.check(&device));
    }
}

#[test]
fn odd_sizes_and_types_with_no_instruction_are_exact_on_the_emulator() {
    let of = |input| Case::new(input, &SIZES, 19, 37);
    let cases = [
        ("sm_90a", Case { weights: RowMajor, ..of(Bf16).fused() }),
        ("sm_80", of(F32)),
        ("gfx1030", Case { along_k: true, ..of(I8) }),
        (
            "gfx1250",
            Case { blocks: BLOCKS, powers_of_two: true, ..Case::new(E4M3, &SIZES, 40, 272) },
        ),
        (
            "gfx950",
            Case {
                blocks: BLOCKS,
                powers_of_two: true,
                ..Case::new(E4M3, &SIZES, 40, 272).fused()
            },
        ),
        ("sm_90a", Case { blocks: BLOCKS, ..Case::new(E4M3, &SIZES, 136, 272).fused() }),
        ("gfx942", Case { k: 0, ..of(F16) }),
    ];
    cases.par_iter().for_each(|(name, case)| case.check(&checked_emulator(name)));
}

#[test]
fn block_scales_are_exact_on_hoppers_tiles_that_are_not_transposed() {
    let case =
        Case { blocks: BLOCKS, has_epilogue: true, ..Case::new(E4M3, &[1, 0, 200, 130], 136, 512) };
    let plan =
        Plan::builder(&checked_emulator("sm_90a"), case.problem()).kernel("hopper_grouped_256x128");
    case.check_on(&plan.build().unwrap(), &case.data());
}

#[test]
fn the_plans_own_check_passes_on_random_data() {
    for name in ["cpu", "emu:gfx942"] {
        let device = Device::open(name).unwrap();
        for case in main_kinds(&device, &SIZES, 72, 144).iter().filter(|it| !it.gated) {
            case.plan(&device).self_test(Data::Random).unwrap();
        }
    }
}

#[test]
#[ignore = "needs a GPU; it is small enough for a simulator"]
fn the_main_kinds_are_exact_on_a_gpu() {
    let device = gpu();
    let powers =
        Case { blocks: BLOCKS, powers_of_two: true, ..Case::new(fp8(&device), &SIZES, 72, 144) };
    main_kinds(&device, &SIZES, 72, 144)
        .iter()
        .chain([&powers])
        .for_each(|case| case.check(&device));
}

#[test]
#[ignore = "takes minutes: on a GPU, or on the emulator of the target that TARGET names"]
fn every_kind_is_exact_at_small_sizes() {
    let device = std::env::var("TARGET").map_or_else(|_| gpu(), |name| checked_emulator(&name));
    let cases =
        [all_kinds(&device, &SIZES, 136, 272), main_kinds(&device, &SIZES, 19, 37)].concat();
    cases.par_iter().for_each(|case| case.check(&device));
}

#[test]
#[ignore = "needs a GPU"]
fn every_kernel_is_exact_on_a_gpu() {
    let (device, sizes) = (gpu(), [0, 1, 300, 0, 33, 129, 64, 200, 0]);
    let cases =
        [all_kinds(&device, &sizes, 256, 512), main_kinds(&device, &sizes, 264, 208)].concat();
    cases.par_iter().for_each(|case| case.check_each_kernel(&device));
}
