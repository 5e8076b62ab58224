use std::ffi::OsString;
use std::path::PathBuf;
use std::time::Duration;

use crate::emulator::{Check, Checks, Options};
use crate::program::Program;
use crate::{Device, DeviceName, Dim3, FileBuffer, Launch, toolchain};

use super::compile::show_stats;
use super::options::{check_apart, refuse_flags};
use super::run_argument::{Passed, Value};
use super::run_program::{self, Report};
use super::source_options::SourceOptions;
use super::{Failure, Outcome, terminal};

/// Run a whole program on the emulator, which checks it; or one kernel of a file, there or on a GPU
#[derive(clap::Args)]
#[command(after_help = "Examples: wavemma run sample.hip --device emu:gfx1201 -- 256\n          \
    wavemma run hgemm.hip --kernel hgemm --grid 4,4 --block 64 \
    --device emu:gfx942 in:a.npy in:b.npy out:d.npy:f32:64x64 u64:64 u64:64")]
#[command(group = clap::ArgGroup::new("size").args(["block", "waves"]).requires("kernel"))]
pub(super) struct Run {
    #[command(flatten)]
    source: SourceOptions,

    /// The kernel's arguments: in:a.npy, inout:c.npy, out:d.npy:f32:64x64, i32:64, u64:7, f32:1.5.
    /// With raw: before it, one is passed whatever its parameter's type. Without --kernel, the
    /// program's other sources
    #[arg(value_name = "ARG")]
    arguments: Vec<OsString>,

    /// The program's own arguments
    #[arg(last = true, value_name = "ARGS")]
    passed: Vec<OsString>,

    /// The kernel's name, such as gemm or 'scale<float>'
    #[arg(long, value_name = "NAME", requires = "grid")]
    kernel: Option<String>,

    /// The number of blocks
    #[arg(long, value_name = "X[,Y,Z]", value_parser = extents, requires = "kernel")]
    grid: Option<Dim3>,

    /// The number of threads in each, unless the kernel declares its launch
    #[arg(long, value_name = "X[,Y,Z]", value_parser = extents)]
    block: Option<Dim3>,

    /// The same, with X in waves of the device's size
    #[arg(long, value_name = "X[,Y,Z]", value_parser = extents)]
    waves: Option<Dim3>,

    /// Each block's dynamic shared memory
    #[arg(long, value_name = "BYTES", default_value_t = 0, requires = "size")]
    shared: u32,

    /// auto, cuda[:N], hip[:N] or emu:TARGET; auto is the best usable GPU, else emu:gfx942. For a
    /// program it is emu:gfx942, or emu:sm_90 if it has a .cu file
    #[arg(long, default_value = "auto")]
    device: String,

    /// Emulate faster, without the checks
    #[arg(long, conflicts_with = "profile")]
    no_checks: bool,

    /// Leave out these checks: bounds, alignment, shared-races, global-races, unwritten-shared,
    /// barriers, unset-fragments, fragment-arguments, launch-bounds, host-access
    #[arg(long, value_name = "CHECK", value_delimiter = ',', conflicts_with = "no_checks")]
    skip: Vec<String>,

    /// Stop after this long, not counting the compile, and say where the waves stand
    #[arg(long, value_name = "SECONDS", value_parser = seconds)]
    time_limit: Option<Duration>,

    /// Stop when an emulated block takes this many steps, such as turns of a loop, with no
    /// new output [default: 500000000]
    #[arg(long, value_name = "STEPS", conflicts_with = "no_checks")]
    step_limit: Option<u64>,

    /// Emulate unoptimised code, one block at a time, for gdb
    #[arg(long)]
    debug: bool,

    /// Report matrix instructions, bytes moved, sectors and bank conflicts, from the emulator
    #[arg(long)]
    profile: bool,

    /// Report registers, scratch, shared memory, occupancy and instructions, from the GPU's compiler
    #[arg(long, requires = "kernel")]
    stats: bool,

    /// Report as JSON
    #[arg(long)]
    json: bool,
}

fn extents(text: &str) -> Result<Dim3, String> {
    let parts: Result<Vec<u32>, _> =
        text.split([',', 'x']).map(|part| part.trim().parse()).collect();
    match parts.as_deref() {
        Ok(parts) if parts.len() <= 3 && !parts.contains(&0) => {
            Ok(Dim3([0, 1, 2].map(|axis| *parts.get(axis).unwrap_or(&1))))
        }
        _ => Err("write one to three numbers from 1 to 2^32 - 1, such as 4,2".to_owned()),
    }
}

fn seconds(text: &str) -> Result<Duration, String> {
    let limit = text.trim().parse().ok().and_then(|it| Duration::try_from_secs_f64(it).ok());
    limit
        .filter(|it| !it.is_zero())
        .ok_or("write a number of seconds above zero, such as 60".to_owned())
}

impl Run {
    fn options(&self) -> crate::Result<Options> {
        let step_limit = self.step_limit.unwrap_or(Options::DEFAULT_STEP_LIMIT);
        let options = Options::from_environment()?.step_limit(step_limit).debug(self.debug);
        let options = if self.no_checks { options.checks(Checks::Off) } else { options };
        self.skip.iter().try_fold(options, |options, name| Ok(options.skip(name.parse::<Check>()?)))
    }

    fn open(&self) -> Outcome<Device> {
        let device = Device::open(&self.device)?;
        let DeviceName::Emulator(target) = device.name() else {
            let flags = [
                ("--debug", self.debug),
                ("--step-limit", self.step_limit.is_some()),
                ("--skip", !self.skip.is_empty()),
                ("--time-limit", self.time_limit.is_some()),
            ];
            return refuse_flags(flags, "the emulator; add --device emu:TARGET").map(|()| device);
        };
        Ok(Device::emulator(target, self.options()?)?)
    }

    pub fn run(self) -> Outcome {
        match (&self.kernel, self.grid) {
            (Some(name), Some(grid)) => self.run_kernel(name, grid),
            _ => self.run_program(),
        }
    }

    fn run_program(&self) -> Outcome {
        let files = Vec::from_iter(
            [self.source.file.clone()].into_iter().chain(self.arguments.iter().map(PathBuf::from)),
        );
        if let Some(stray) = files[1..].iter().find(|it| !it.exists()) {
            let rule = "A program's arguments come after `--`, and a kernel's need --kernel";
            return Err(Failure::Usage(format!(
                "there is no source `{}`. {rule}",
                stray.display()
            )));
        }
        let target =
            match Some(&self.device)
                .filter(|it| !it.trim().eq_ignore_ascii_case("auto"))
                .map(|it| it.parse())
                .transpose()?
            {
                Some(DeviceName::Emulator(target)) => target,
                None => Program::usual_target(&files),
                _ => return Err(Failure::Usage(
                    "a whole program runs on the emulator; give --device emu:TARGET, or --kernel"
                        .to_owned(),
                )),
            };
        let (options, read) = (self.options()?, |it: &PathBuf| self.source.read_other(it));
        let program = match Program::open(&files[0], target)? {
            Some(built) => built,
            None => Program::build(
                &files.iter().map(read).collect::<Result<Vec<_>, _>>()?,
                target,
                options,
            )?,
        };
        self.time_limit.inspect(|it| terminal::limit_time(*it));
        let report = Report { profiles: self.profile, json: self.json, faults: 0.into() };
        run_program::run(program, &self.passed, options, report)
    }

    fn run_kernel(&self, name: &str, grid: Dim3) -> Outcome {
        let (source, device) = (self.source.read()?, self.open()?);
        let target = device.kernel_target()?;
        let values = self
            .arguments
            .iter()
            .chain(&self.passed)
            .map(|text| Value::parse(&device, &text.to_string_lossy()));
        let mut values = values.collect::<Outcome<Vec<_>>>()?;
        let outputs =
            Vec::from_iter(values.iter().filter_map(Value::output).map(|it| it.file().path()));
        check_apart(&outputs, &[&self.source.file])?;
        // SAFETY: to run the user's own code is what this command is for.
        let kernel = unsafe { device.kernel(&source, name) }?;
        if matches!(device.name(), DeviceName::Emulator(_))
            && !toolchain::check_for_gpu(&source, target, &[name])?
        {
            terminal::note(format_args!(
                "no compiler here builds for {target}, so only the emulator's has seen this source"
            ));
        }
        if self.stats {
            show_stats(&toolchain::stats(&source, target)?, self.json);
        }

        let check = |values: &[Value]| {
            values
                .iter()
                .enumerate()
                .try_for_each(|(index, value)| value.check_suits(&kernel, index))
        };
        check(&values)?;
        let launch = match (self.block, self.waves) {
            (Some(block), _) => Launch::new(grid, block).shared_bytes(self.shared),
            (_, Some(waves)) => Launch::of_waves(grid, waves).shared_bytes(self.shared),
            _ => kernel.declared_launch(grid).map_err(|_| {
                Failure::Usage(format!("`{name}` declares no launch; give --block or --waves"))
            })?,
        };
        self.time_limit.inspect(|it| terminal::limit_time(*it));
        let passed =
            values.iter_mut().enumerate().map(|(index, value)| value.passed(&kernel, index));
        let passed = passed.collect::<crate::Result<Vec<_>>>()?;
        let arguments = Vec::from_iter(passed.iter().map(Passed::argument));
        // SAFETY: as above.
        let profile = unsafe {
            match self.profile {
                true => Some(kernel.profile(launch, &arguments)?),
                false => kernel.launch(&device.stream()?, launch, &arguments).map(|()| None)?,
            }
        };
        device.synchronize()?;
        // An output may be of the other signedness than its parameter, while its values fit both.
        check(&values)?;
        values.iter().filter_map(Value::output).try_for_each(FileBuffer::save)?;
        if self.json {
            terminal::json(
                &serde_json::json!({ "kernel": name, "device": device.name().to_string(), "profile": profile }),
            );
        } else if let Some(profile) = profile {
            terminal::result(profile);
        } else {
            terminal::note(format_args!("{name} ran on {}", device.name()));
        }
        Ok(())
    }
}
