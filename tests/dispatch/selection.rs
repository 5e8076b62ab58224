//! The dispatcher, and its sample.

use std::process::Command;

use wavemma::dispatch::{Algorithm, Instance, KernelSet, Priority, Registry, Signature};
use wavemma::emulator::Options;
use wavemma::{Data, Device, Dispatcher, ElementType, Plan, Shape};

use crate::SMALL;
use crate::common::{assert_mentions, emulator, finish, target};

const FP16: Signature = Signature::new(ElementType::F16);

fn registry() -> Registry {
    let small = Algorithm::new().tile(64, 64, 32).warp(16, 16, 32);
    let algorithms = [Algorithm::new(), small, small.pad(true, true, true)];
    let set = algorithms.into_iter().try_fold(KernelSet::new("three"), |set, it| set.add(FP16, it));
    let registry = Registry::new("three");
    registry.register_all(set.unwrap().kernels(), Priority::Normal);
    registry
}

#[test]
fn the_first_kernel_that_supports_the_problem_is_taken_unless_a_heuristic_says() {
    let (registry, device) = (registry(), emulator("gfx942"));
    let kernels = registry.kernels();
    let chosen = |dispatcher: &Dispatcher<'_>| {
        [128, 64, 50].map(|side| {
            let kernel = dispatcher.select(&FP16.problem(Shape::new(side, side, side)));
            kernels.iter().position(|it| Some(*it) == kernel)
        })
    };
    assert_eq!(chosen(&Dispatcher::new(&registry, &device)), [0, 1, 2].map(Some));
    let guided = Dispatcher::new(&registry, &device)
        .heuristic(|_| vec!["absent".to_owned(), SMALL[5..].to_owned()]);
    assert_eq!(chosen(&guided), [1, 1, 2].map(Some));
    assert_eq!(chosen(&Dispatcher::new(&registry, &emulator("gfx950"))), [None; 3]);
}

#[test]
fn a_kernel_runs_or_its_refusal_has_a_reason() {
    let (registry, device) = (registry(), emulator("gfx942"));
    let (dispatcher, problem) =
        (Dispatcher::new(&registry, &device), |n| FP16.problem(Shape::new(64, n, 64)));
    let plan = dispatcher.plan(problem(64)).unwrap();
    assert_eq!(plan.kernel_name(), SMALL);
    plan.self_test(Data::SmallIntegers).unwrap();
    assert_mentions(
        &dispatcher.plan(problem(64).bias(true)).unwrap_err(),
        &["No suitable kernel found for problem: M=64 N=64 K=64", "fused"],
    );
    assert_mentions(
        &dispatcher.plan_explicit(&SMALL[5..], problem(7)).unwrap_err(),
        &["does not support problem: M=64 N=7", "pad_n"],
    );
    assert_mentions(
        &dispatcher.plan_explicit("absent", problem(64)).unwrap_err(),
        &["`absent`", &SMALL[5..]],
    );
}

#[test]
fn a_registry_of_the_built_in_kernels_chooses_as_plans_do() {
    for (name, family) in [("sm_90a", "hopper"), ("gfx942", "gemm_fp16"), ("gfx1030", "simt")] {
        let (registry, device) = (Registry::new("built in"), emulator(name));
        let dispatcher = Dispatcher::new(&registry, &device).fastest();
        for shape in
            [Shape::new(4096, 4096, 4096), Shape::new(16, 64, 65536), Shape::new(333, 1000, 520)]
        {
            registry.clear();
            registry.register_built_in(&device, &FP16.problem(shape)).unwrap();
            let chosen = dispatcher.select(&FP16.problem(shape)).unwrap().name();
            assert_eq!(chosen, Plan::candidates(&device, FP16.problem(shape)).unwrap()[0]);
            let may_be_skinny = shape.m == 16 && family != "simt";
            assert!(
                chosen.starts_with(family) || may_be_skinny && chosen.starts_with("skinny"),
                "{chosen}"
            );
        }
    }
}

#[test]
fn the_sample_lists_selects_runs_and_verifies() {
    let profile = if cfg!(debug_assertions) { "dev" } else { "release" };
    let sample = |flags: &str| {
        let arguments = ["run", "--quiet", "--example", "dispatch", "--profile", profile, "--"];
        finish(Command::new(env!("CARGO")).args(arguments).args(flags.split(' ')))
    };
    let listed = sample("--list-verbose");
    assert_mentions(
        &listed.stderr,
        &["[AUTOFILL] wave=2x2x1", "[AUTOCORRECT] wave 1x1x1 -> 2x2x1"],
    );
    let tiles = [
        "_128x128x64_2x2x1_32x32x16",
        "_128x128x32_2x2x1_32x32x16",
        &SMALL[5..],
        "Kernels (3)",
        "WarpTile:",
    ];
    assert_mentions(&listed.succeeded(), &tiles);
    assert_mentions(
        &sample("--size 64").succeeded(),
        &[&format!("Selected: {}", &SMALL[5..]), "Status: PASS"],
    );
    let refused = sample("--size 1000 --arch gfx1201");
    assert_mentions(&refused.stdout, &["ERROR: No kernel found!"]);
    assert_eq!(refused.status, Some(1));
}

#[test]
fn real_rdna_cards_get_a_large_tile_for_a_large_product() {
    for (name, units) in [("gfx1100", 96), ("gfx1101", 60), ("gfx1151", 40), ("gfx1201", 64)] {
        let device =
            Device::emulator(target(name), Options::default().compute_units(units)).unwrap();
        for side in [4096, 8192] {
            let chosen =
                &Plan::candidates(&device, FP16.problem(Shape::new(side, side, side))).unwrap()[0];
            let tile = Instance::parse(chosen, target(name)).unwrap().tiling().unwrap().tile;
            assert!(tile.m * tile.n >= 128 * 128, "{chosen} on {name}");
        }
    }
}
