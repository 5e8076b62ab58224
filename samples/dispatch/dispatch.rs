//! Declares kernels in three ways, registers them, and lets a dispatcher choose and run one.
//!
//! `cargo run --release --example dispatch -- --size 256 --arch gfx1201`

use std::process::ExitCode;

use clap::Parser;
use wavemma::dispatch::{
    Algorithm, EpilogueKind, Instance, KernelSet, PipelineKind, Priority, Registry, SchedulerKind,
    Signature,
};
use wavemma::{Device, Dispatcher, ElementType, Inputs, Result, Shape, Target, f16};

#[derive(Parser)]
struct Options {
    /// M, N and K
    #[arg(long, default_value_t = 1024)]
    size: usize,

    /// What the kernels are for. They run on a GPU of that kind, or on its emulator
    #[arg(long, default_value = "gfx942")]
    arch: Target,

    /// List the kernels, and run none
    #[arg(long)]
    list: bool,

    /// The same, with each one's options
    #[arg(long)]
    list_verbose: bool,
}

const FP16: Signature = Signature::new(ElementType::F16);

fn declare(target: Target) -> Result<KernelSet> {
    let common =
        Algorithm::new().pipeline(PipelineKind::CompV3).scheduler(SchedulerKind::Intrawave);
    let shuffled = common.epilogue(EpilogueKind::CShuffle);
    KernelSet::new("basic_gemm_kernels")
        .target(target)
        // What is left out is filled in.
        .add(FP16, common.tile(128, 128, 64))?
        // What is invalid is corrected; a strict set would refuse it.
        .add(FP16, shuffled.tile(128, 128, 32).wave(1, 1, 1).warp(32, 32, 16))?
        // What is whole and valid stays as it is.
        .add(
            FP16,
            shuffled.tile(64, 64, 32).wave(2, 2, 1).warp(16, 16, 32).pad(false, false, false),
        )
}

fn list(kernels: &[Instance], verbose: bool) {
    println!("Registered Kernels ({}):", kernels.len());
    for (number, kernel) in (1..).zip(kernels) {
        println!("  {number}. {kernel}");
        if let Some(it) = kernel.tiling().filter(|_| verbose) {
            println!("     Tile:      {}\n     Wave:      {}", it.tile, it.wave);
            println!("     WarpTile:  {}\n     Pipeline:  {}", it.warp, it.pipeline);
            println!("     Scheduler: {}\n     Arch:      {}", it.scheduler, kernel.target());
        }
    }
}

/// Whether a kernel was found, and was right.
fn run(Options { size, arch, list: only_lists, list_verbose }: Options) -> Result<bool> {
    let (set, registry) = (declare(arch)?, Registry::global());
    set.changes().iter().for_each(|change| eprintln!("{change}"));
    registry.register_all(set.kernels(), Priority::Normal);
    list(&registry.kernels(), list_verbose);
    if only_lists || list_verbose {
        return Ok(true);
    }

    let (device, problem) = (Device::for_target(arch)?, FP16.problem(Shape::new(size, size, size)));
    let [length, ..] = problem.lengths()?;
    let dispatcher = Dispatcher::new(registry, &device);
    let Some(kernel) = dispatcher.select(&problem) else {
        println!("ERROR: No kernel found!");
        return Ok(false);
    };
    println!("Device: {device}\nSelected: {kernel}");
    let mut c = device.zeros(ElementType::F16, length)?;
    let ones = device.upload(&vec![f16::ONE; length])?;
    let seconds = dispatcher
        .run(problem, &device.stream()?, Inputs::new(&ones, &ones), &mut c)?
        .as_secs_f64();
    println!("Time: {:.4} ms\nTFLOPS: {:.4}", seconds * 1e3, problem.operations() / seconds / 1e12);
    let expected = wavemma::Verifier::new(&device, ElementType::F16).dot(vec![(1.0, 1.0); size]);
    let is_right =
        c.to_vec::<f16>()?.iter().all(|sum| expected.admits(sum.to_f64(), ElementType::F16));
    println!("Status: {}", if is_right { "PASS" } else { "FAIL" });
    Ok(is_right)
}

fn main() -> ExitCode {
    match run(Options::parse()) {
        Ok(passed) => ExitCode::from(u8::from(!passed)),
        Err(error) => {
            eprintln!("error: {error}");
            ExitCode::from(2)
        }
    }
}
