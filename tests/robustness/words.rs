//! Names and lists that people type. Each is refused, or means something that prints and reads back.

use std::fmt::Display;
use std::str::FromStr;
use std::sync::LazyLock;

use proptest::prelude::*;
use wavemma::dispatch::Instance;
use wavemma::{
    Activation, Device, DeviceName, ElementType, Geometry, Plan, Problem, Scales, Shape, Target,
};

use crate::common::{emulator, finish, seeded, target, wavemma};
use crate::mangle::text;

const TARGETS: [&str; 6] = ["gfx90a", "gfx950", "gfx1100", "gfx1250", "sm_80", "sm_90a"];

#[track_caller]
fn reads_back<T: FromStr<Err = wavemma::Error> + Display>(word: &str) {
    if let Ok(printed) = word.parse::<T>().map(|value| value.to_string()) {
        assert_eq!(printed.parse::<T>().unwrap().to_string(), printed);
    }
}

proptest! {
    #![proptest_config(seeded(3000))]

    #[test]
    fn target_lists(list in text(&["gfx942:sramecc+:xnack-;GFX1100:wave64, sm_90a", "all gfx9-4-generic"])) {
        if let Ok(targets) = Target::parse_list(&list) {
            let printed = Vec::from_iter(targets.iter().map(Target::to_string)).join(";");
            prop_assert_eq!(Target::parse_list(&printed).unwrap(), targets);
        }
    }

    #[test]
    fn single_words(word in text(&[
        "cuda:1", "emu:gfx1100:wave64", "16x16x32", "clamp:-1:6", "tanh(2, 0.5)", "1x128", "e4m3fnuz",
    ])) {
        reads_back::<DeviceName>(&word);
        reads_back::<Shape>(&word);
        reads_back::<Activation>(&word);
        reads_back::<Scales>(&word);
        reads_back::<ElementType>(&word);
    }

    #[test]
    fn kernel_names(processor in prop::sample::select(&TARGETS), name in text(&[
        "gemm_fp16_rcr_compv3_cshuffle_intrawave_True_True_True_False_64x64x32_2x2x1_16x16x32",
        "gemm_int8_crr_mem_default_interwave_True_True_True_True_64x128x64_1x4x1_16x16x32_splitk3",
    ])) {
        if let Ok(kernel) = Instance::parse(&name, target(processor)) {
            prop_assert_eq!(Instance::parse(&kernel.name(), target(processor)).unwrap(), kernel);
        }
    }
}

proptest! {
    #![proptest_config(seeded(300))]

    #[test]
    fn any_size_has_a_kernel_or_is_refused(
        device in 0..TARGETS.len(),
        size in text(&["64x64x64", "1x4096x4096"]),
        input in prop::sample::select(&[ElementType::F16, ElementType::I8, ElementType::F64]),
    ) {
        static DEVICES: LazyLock<[Device; 6]> = LazyLock::new(|| TARGETS.map(emulator));
        let Ok(shape) = size.parse::<Shape>() else { return Ok(()) };
        let problem = Problem::new(shape, input);
        let kernels = Plan::candidates(&DEVICES[device], problem);
        prop_assert_eq!(kernels.is_ok_and(|kernels| !kernels.is_empty()), problem.lengths().is_ok());
        let (geometry, target) = (Geometry::new(shape, input), target(TARGETS[device]));
        if geometry.check(target).is_err() {
            prop_assert!(geometry.nearest(target).iter().all(|near| near.check(target).is_ok()));
        }
    }

    #[test]
    fn run_arguments(argument in text(&["out:d.npy:f32:64x64", "out:d.safetensors:d:i8:2,3,4", "i32:64", "f16:1.5"])) {
        prop_assume!(!argument.contains(['\0', '/']));
        let folder = tempfile::tempdir().unwrap();
        std::fs::write(folder.path().join("k.hip"), "").unwrap();
        // The last argument is always refused, so nothing is compiled. The message names the first that is.
        let mut command = wavemma("run k.hip --kernel k --grid 1 --block 64 --device emu:gfx942 --".split(' '));
        let finished = finish(command.args([&argument, "in:absent.npy"]).current_dir(&folder));
        let is_named = ["absent.npy", argument.trim()].iter().any(|it| finished.stderr.contains(it));
        prop_assert!(is_named, "{:?}: {}", argument, finished.stderr);
        finished.failed(2, &["error: "]);
        prop_assert_eq!(std::fs::read_dir(&folder).unwrap().count(), 1);
    }
}
