use std::ffi::OsString;
use std::path::PathBuf;

use crate::dispatch::{
    EpilogueKind, Instance, PipelineKind, SchedulerKind, SearchSpace, Signature, write_list_files,
};
use crate::{Device, Shape, Target};
use itertools::Itertools;
use serde_json::json;

use super::kernel_jobs::{compile, time};
use super::{Failure, Outcome, terminal};

const EXAMPLES: &str = "Examples:
  wavemma kernels --config default_config.json --dtype fp16 --layout rcr --target gfx942
  wavemma kernels --config my.json --dtype bf16 --pipeline mem --run 1024x1024x1024
  wavemma kernels --compile out gemm_fp16_rcr_mem_default_intrawave_False_False_False_False_64x64x64_2x2x1_32x32x16";

/// List, compile or time the kernels of a Composable Kernel Tile Engine config
#[derive(clap::Args)]
#[command(after_help = EXAMPLES, group = clap::ArgGroup::new("job"))]
pub(super) struct Kernels {
    /// These kernels, in place of the config's list
    #[arg(value_name = "NAME", conflicts_with_all = ["pipeline", "epilogue", "scheduler"])]
    names: Vec<String>,

    /// The search space [default: Tile Engine's default_config.json]
    #[arg(long, alias = "config_json", value_name = "FILE", env = "GEMM_CONFIG_FILE")]
    config: Option<OsString>,

    /// The types of A and B [default: fp8;fp16]
    #[arg(long, alias = "datatype", value_name = "LIST", env = "GEMM_DATATYPE")]
    dtype: Option<String>,

    /// Of rcr, rrr, crr and ccr [default: rcr]
    #[arg(long, value_name = "LIST", env = "GEMM_LAYOUT")]
    layout: Option<String>,

    /// A kernel is listed if it fits one of these [default: gfx942]
    #[arg(long, alias = "gpu_target", value_name = "LIST", conflicts_with = "device")]
    target: Option<String>,

    /// Only these, of mem, compv3 and compv4
    #[arg(long, value_name = "LIST", value_delimiter = ',')]
    pipeline: Vec<PipelineKind>,

    /// Only these, of default and cshuffle
    #[arg(long, value_name = "LIST", value_delimiter = ',')]
    epilogue: Vec<EpilogueKind>,

    /// Only these, of intrawave and interwave
    #[arg(long, value_name = "LIST", value_delimiter = ',')]
    scheduler: Vec<SchedulerKind>,

    /// List the combinations that are out, each with its reason
    #[arg(long, group = "job")]
    explain: bool,

    /// Write gemm_kernel_list.txt and gemm_kernel_count.txt there
    #[arg(long, alias = "working_path", value_name = "FOLDER", group = "job")]
    working_path: Option<PathBuf>,

    /// What Tile Engine's generator needs beside --working_path
    #[arg(long = "list_kernels", hide = true, requires = "working_path")]
    _list_kernels: bool,

    /// Compile each, in parallel, to FOLDER/NAME.TARGET.co, beside a program FOLDER/benchmark_NAME
    #[arg(long, value_name = "FOLDER", group = "job")]
    compile: Option<PathBuf>,

    /// Verify and time each that takes this size
    #[arg(long, value_name = "MxNxK", group = "job")]
    run: Option<Shape>,

    /// Where to run: cuda[:N], hip[:N] or emu:TARGET [default: auto; with --target, a GPU of it or its emulator]
    #[arg(long, requires = "run")]
    device: Option<String>,

    /// Report as JSON, one object a line
    #[arg(long)]
    json: bool,
}

/// The words of a list as CMake or a person writes it. An empty list stands for `usual`.
fn words<'a>(list: &'a Option<String>, usual: &[&'a str]) -> Vec<&'a str> {
    let words =
        list.iter().flat_map(|list| list.split([';', ',', ' '])).filter(|it| !it.is_empty());
    Some(words.collect_vec()).filter(|words| !words.is_empty()).unwrap_or(usual.to_vec())
}

impl Kernels {
    pub fn run(self) -> Outcome {
        let mut targets = Target::parse_list(&words(&self.target, &["gfx942"]).join(";"))?;
        let device = self.run.map(|_| self.open(&targets)).transpose()?;
        if let Some(device) = &device {
            targets = vec![device.kernel_target()?];
        }
        let kernels =
            if self.names.is_empty() { self.listed(&targets) } else { self.named(&targets) }?;
        if self.explain {
            return Ok(());
        }
        match (&self.working_path, &self.compile, self.run.zip(device)) {
            (Some(folder), ..) => {
                write_list_files(&kernels, folder)?;
                match self.json {
                    true => terminal::json(&json!({ "listed": kernels.len() })),
                    false => terminal::result(format_args!(
                        "Listed {} kernel configurations",
                        kernels.len()
                    )),
                }
            }
            (_, Some(folder), _) => compile(&kernels, &targets, folder, self.json)?,
            (.., Some((shape, device))) => time(&kernels, shape, &device, self.json)?,
            _ if self.json => print(kernels.iter().map(|kernel| json!(kernel).to_string())),
            _ => print(kernels.iter().map(Instance::name)),
        }
        Ok(())
    }

    fn open(&self, targets: &[Target]) -> Outcome<Device> {
        match (&self.target, targets) {
            (None, _) => Ok(Device::open(self.device.as_deref().unwrap_or("auto"))?),
            (_, [target]) => Ok(Device::for_target(*target)?),
            _ => Err(Failure::Usage("--run takes one target; name one, or a --device".to_owned())),
        }
    }

    fn space(&self) -> crate::Result<SearchSpace> {
        let file = self.config.as_ref().filter(|file| !file.is_empty());
        Ok(file.map(SearchSpace::from_file).transpose()?.unwrap_or_default())
    }

    fn named(&self, targets: &[Target]) -> Outcome<Vec<Instance>> {
        let (mut kernels, mut faults) = (Vec::new(), Vec::new());
        let blocks = self.space()?.blocks_per_cu();
        for name in &self.names {
            let outcomes =
                targets.iter().map(|target| Instance::parse(name, *target)?.blocks_per_cu(blocks));
            match outcomes.find_or_first(Result::is_ok).expect("there is a target") {
                Ok(kernel) => kernels.push(kernel),
                Err(error) if self.explain && error.is_failed_check() => faults.push(error),
                Err(error) => return Err(error.into()),
            }
        }
        if self.dtype.is_some() || self.layout.is_some() {
            // The environment may set these for a whole build, so they only must not disagree.
            for kernel in &kernels {
                let (own, target) = (kernel.signature(), kernel.target());
                let mut pairs =
                    words(&self.dtype, &[own.datatype()]).into_iter().cartesian_product(
                        words(&self.layout, &[&own.layout()])
                            .into_iter()
                            .map(str::to_owned)
                            .collect_vec(),
                    );
                let is_own =
                    |it: Signature| (it.datatype(), it.layout()) == (own.datatype(), own.layout());
                if !pairs.any(|(dtype, layout)| {
                    Signature::parse(dtype, &layout, target).is_ok_and(is_own)
                }) {
                    return Err(Failure::Usage(format!(
                        "{} is not of --dtype and --layout; leave them out",
                        kernel.name()
                    )));
                }
            }
        }
        if self.explain {
            let fits = kernels.iter().map(|it| format!("{} can run {}", it.target(), it.name()));
            self.print_reasons(fits.chain(faults.iter().map(ToString::to_string)));
        }
        Ok(kernels)
    }

    fn print_reasons(&self, reasons: impl Iterator<Item = String>) {
        print(
            reasons.map(|it| if self.json { json!({ "explanation": it }).to_string() } else { it }),
        );
    }

    fn listed(&self, targets: &[Target]) -> Outcome<Vec<Instance>> {
        let space = self
            .space()?
            .only_pipelines(&self.pipeline)
            .only_epilogues(&self.epilogue)
            .only_schedulers(&self.scheduler);
        let pairs = words(&self.dtype, &["fp8", "fp16"])
            .into_iter()
            .cartesian_product(words(&self.layout, &["rcr"]));
        let signatures: Vec<Signature> = pairs
            .map(|(dtype, layout)| Signature::parse(dtype, layout, targets[0]))
            .try_collect()?;
        let mut all = Vec::new();
        for signature in signatures.into_iter().unique_by(|it| (it.datatype(), it.layout())) {
            let mut exclusions = space.exclusions(signature, targets);
            if self.explain {
                self.print_reasons(exclusions.map(|it| it.to_string()));
                continue;
            }
            let kernels = space.kernels(signature, targets);
            if kernels.is_empty() {
                let (dtype, layout) = (signature.datatype(), signature.layout());
                let why = exclusions.next().map_or("a list is empty".to_owned(), |first| {
                    format!("--explain says why, as for {first}")
                });
                terminal::note(format_args!("no {dtype} {layout} kernel fits; {why}"));
            }
            all.extend(kernels);
        }
        Ok(all)
    }
}

/// Many lines, in few writes.
fn print(lines: impl Iterator<Item = String>) {
    lines.chunks(1024).into_iter().for_each(|mut chunk| terminal::result(chunk.join("\n")));
}
