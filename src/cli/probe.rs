use crate::Target;
use crate::probe::{Fp8Compiles, GpuReport, Outcome as Looked, Report, TargetReport};

use super::{Outcome, terminal};

/// List the devices, compilers and fp8 support found here, and what is missing
#[derive(clap::Args)]
#[command(after_help = "Example: wavemma probe --targets 'gfx942;gfx950'")]
pub(super) struct Probe {
    /// The targets to report on
    #[arg(
        long,
        value_name = "LIST",
        default_value = "gfx906,gfx1030,all,sm_80,sm_89,sm_90a,sm_120a"
    )]
    targets: String,

    /// Report as JSON
    #[arg(long)]
    json: bool,
}

impl Probe {
    pub fn run(self) -> Outcome {
        let report = crate::probe::probe(&Target::parse_list(&self.targets)?);
        if self.json {
            terminal::json(&report);
        } else {
            print(&report);
        }
        Ok(())
    }
}

fn line<T>(label: &str, looked: &Looked<T>, describe: impl Fn(&T) -> String) {
    let text = match looked {
        Looked::Found(found) => describe(found),
        Looked::Missing(reason) => reason.clone(),
    };
    terminal::result(format_args!("  {label:<11} {text}"));
}

fn print(report: &Report) {
    terminal::result("devices");
    for (backend, gpus) in [("cuda", &report.cuda), ("hip", &report.hip)] {
        match gpus {
            Looked::Found(gpus) if !gpus.is_empty() => {
                (0..).zip(gpus).for_each(|(index, gpu): (u32, _)| {
                    line(&format!("{backend}:{index}"), gpu, describe_gpu)
                });
            }
            _ => line(backend, gpus, |_| "the driver found no GPU".to_owned()),
        }
    }
    line("cpu", &Looked::Found(()), |()| "for gemm and bench".to_owned());
    line("emu:TARGET", &report.emulator_compiler, |_| "any target, on the CPU".to_owned());

    terminal::result("compilers");
    for (label, compiler) in [
        ("AMD", &report.amd_compiler),
        ("NVIDIA", &report.nvidia_compiler),
        ("emulator", &report.emulator_compiler),
    ] {
        line(label, compiler, |info| format!("{} ({})", info.version, info.path));
    }
    line("HIP headers", &report.hip_header_fp8, |types| {
        let names = [("no fp8 types", "FNUZ fp8 only"), ("OCP fp8 only", "OCP and FNUZ fp8")]
            [usize::from(types.ocp)];
        if types.fnuz { names.1 } else { names.0 }.to_owned()
    });

    terminal::result(format_args!(
        "{:<18}{:<10}{:<12}fp8 compiles here",
        "target", "multiply", "native fp8"
    ));
    report.targets.iter().for_each(print_target);
}

fn describe_gpu(gpu: &GpuReport) -> String {
    let fp8 = match &gpu.fp8 {
        Looked::Found(Some(encoding)) => format!("multiplied fp8 as {encoding}"),
        Looked::Found(None) if gpu.target.has_matrix_cores() => "no fp8".to_owned(),
        Looked::Found(None) => "no matrix cores: it uses the portable multiply".to_owned(),
        Looked::Missing(reason) => format!("fp8 not tried: {reason}"),
    };
    format!("{}, {}, {} compute units, {fp8}", gpu.product, gpu.target, gpu.compute_units)
}

fn print_target(report: &TargetReport) {
    let multiply = if report.matrix_cores { "native" } else { "portable" };
    let fp8 = report.fp8.map_or("none".to_owned(), |encoding| encoding.to_string());
    let compiles = match &report.fp8_compiles {
        Fp8Compiles::Yes => "yes".to_owned(),
        Fp8Compiles::No(reason) => format!("no: {reason}"),
        _ => "-".to_owned(),
    };
    terminal::result(format_args!("  {:<15} {multiply:<10}{fp8:<12}{compiles}", report.target));
}
