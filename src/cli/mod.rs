//! The command line. Results go to stdout; progress, notes and errors to stderr.

mod bench;
mod benchmark_gemm;
mod cc;
mod check;
mod check_card;
mod cmake_toolchain;
mod compile;
mod gemm;
mod include_dir;
mod kernel_jobs;
mod kernels;
mod layout;
mod options;
mod probe;
mod run;
mod run_argument;
mod run_program;
mod source_options;
mod sparse;
mod targets;
mod terminal;
mod tune;
mod workload;

use std::ffi::OsString;
use std::path::PathBuf;
use std::sync::OnceLock;

use clap::Parser;

/// Matrix-core kernels for AMD and NVIDIA GPUs
#[derive(Parser)]
#[command(
    version,
    after_help = "Exit status: 0 done, 1 a check failed, 2 bad usage or input, or something missing here."
)]
enum Command {
    Probe(probe::Probe),
    Targets(targets::Targets),
    Check(check::Check),
    Layout(layout::Layout),
    IncludeDir(include_dir::IncludeDir),
    Compile(compile::Compile),
    Run(Box<run::Run>),
    Cc(cc::Cc),
    CmakeToolchain(cmake_toolchain::CmakeToolchain),
    Gemm(Box<gemm::Gemm>),
    Bench(bench::Bench),
    Kernels(kernels::Kernels),
    BenchmarkGemm(benchmark_gemm::BenchmarkGemm),
    Tune(tune::Tune),
    Sparse(sparse::Sparse),
}

/// Why a command did not succeed.
enum Failure {
    Library(crate::Error),
    /// Options that do not go together.
    Usage(String),
    /// A check that ran and failed.
    Check(String),
}

impl From<crate::Error> for Failure {
    fn from(error: crate::Error) -> Self {
        Self::Library(error)
    }
}

type Outcome<T = ()> = Result<T, Failure>;

static OWN_PATH: OnceLock<PathBuf> = OnceLock::new();

/// Runs the command, and gives its exit status. It takes over the process, its signals included.
/// `own_path` is a program that does this, for the scripts that some subcommands write.
pub fn main(arguments: impl Iterator<Item = OsString>, own_path: Option<PathBuf>) -> u8 {
    own_path.map(|path| OWN_PATH.set(path));
    let command = Command::parse_from(arguments);
    terminal::start();
    let outcome = match command {
        Command::Probe(probe) => probe.run(),
        Command::Targets(targets) => targets.run(),
        Command::IncludeDir(include_dir) => include_dir.run(),
        Command::Check(check) => check.run(),
        Command::Layout(layout) => layout.run(),
        Command::Compile(compile) => compile.run(),
        Command::Run(run) => run.run(),
        Command::Cc(cc) => cc.run(),
        Command::CmakeToolchain(toolchain) => toolchain.run(),
        Command::Gemm(gemm) => gemm.run(),
        Command::Bench(bench) => bench.run(),
        Command::Kernels(kernels) => kernels.run(),
        Command::BenchmarkGemm(benchmark) => benchmark.run(),
        Command::Tune(tune) => tune.run(),
        Command::Sparse(sparse) => sparse.run(),
    };
    outcome.map_or_else(|failure| failure.report(), |()| 0)
}

impl Failure {
    /// Says what it is, and gives the exit status.
    fn report(&self) -> u8 {
        let (status, message) = match self {
            Self::Library(error) => (status_for(error), error.to_string()),
            Self::Usage(message) => (2, message.clone()),
            Self::Check(message) => (1, message.clone()),
        };
        terminal::error(message);
        status
    }
}

fn status_for(error: &crate::Error) -> u8 {
    if error.is_failed_check() { 1 } else { 2 }
}

fn own_path() -> Outcome<PathBuf> {
    let lost = || Failure::Usage("cannot find this program's file".to_owned());
    OWN_PATH.get().cloned().ok_or_else(lost)
}
