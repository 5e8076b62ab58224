use wavemma::emulator::{Checks, Options};
use wavemma::{Device, DeviceName, Dim3, FileBuffer, Launch, toolchain};

use crate::compile::show_stats;
use crate::options::{check_apart, refuse_flags};
use crate::run_argument::Value;
use crate::source_options::SourceOptions;
use crate::{Outcome, terminal};

/// Run one kernel of a file, on a GPU or on the emulator, which checks it
#[derive(clap::Args)]
#[command(after_help = "Example: wavemma run hgemm.hip --kernel hgemm --grid 4,4 --block 64 \
    --device emu:gfx942 in:a.npy in:b.npy out:d.npy:f32:64x64 u64:64 u64:64")]
pub struct Run {
    #[command(flatten)]
    source: SourceOptions,

    /// The kernel's arguments: in:a.npy, inout:c.npy, out:d.npy:f32:64x64, i32:64, u64:7, f32:1.5.
    /// With raw: before it, one is passed whatever its parameter's type
    #[arg(value_name = "ARG")]
    arguments: Vec<String>,

    /// The kernel's name, such as gemm or 'scale<float>'
    #[arg(long, value_name = "NAME")]
    kernel: String,

    /// The number of blocks
    #[arg(long, value_name = "X[,Y,Z]", value_parser = extents)]
    grid: Dim3,

    /// The number of threads in each
    #[arg(long, value_name = "X[,Y,Z]", value_parser = extents)]
    block: Dim3,

    /// Each block's dynamic shared memory
    #[arg(long, value_name = "BYTES", default_value_t = 0)]
    shared: u32,

    /// auto, cuda[:N], hip[:N] or emu:TARGET; auto is the best usable GPU, else emu:gfx942
    #[arg(long, default_value = "auto")]
    device: String,

    /// Emulate faster, without the checks
    #[arg(long, conflicts_with = "profile")]
    no_checks: bool,

    /// Stop when one emulated block has taken this many steps, each from a branch to the next
    /// [default: 500000000]
    #[arg(long, value_name = "STEPS", conflicts_with = "no_checks")]
    step_limit: Option<u64>,

    /// Emulate unoptimised code, one block at a time, for gdb
    #[arg(long)]
    debug: bool,

    /// Report matrix instructions, bytes moved and bank conflicts, from the emulator
    #[arg(long)]
    profile: bool,

    /// Report registers, scratch, shared memory, occupancy and instructions, from the GPU's compiler
    #[arg(long)]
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

impl Run {
    fn open(&self) -> Outcome<Device> {
        let device = Device::open(&self.device)?;
        let DeviceName::Emulator(target) = device.name() else {
            let flags = [("--debug", self.debug), ("--step-limit", self.step_limit.is_some())];
            return refuse_flags(flags, "the emulator; add --device emu:TARGET").map(|()| device);
        };
        let step_limit = self.step_limit.unwrap_or(Options::DEFAULT_STEP_LIMIT);
        let options = Options::from_environment()?.step_limit(step_limit).debug(self.debug);
        Ok(Device::emulator(
            target,
            if self.no_checks { options.checks(Checks::Off) } else { options },
        )?)
    }

    pub fn run(self) -> Outcome {
        let (source, device) = (self.source.read()?, self.open()?);
        let target = device.kernel_target()?;
        let values = self.arguments.iter().map(|text| Value::parse(&device, text));
        let mut values = values.collect::<Outcome<Vec<_>>>()?;
        let outputs =
            Vec::from_iter(values.iter().filter_map(Value::output).map(|it| it.file().path()));
        check_apart(&outputs, &[&self.source.file])?;
        // SAFETY: to run the user's own code is what this command is for.
        let kernel = unsafe { device.kernel(&source, &self.kernel) }?;
        if matches!(device.name(), DeviceName::Emulator(_))
            && !toolchain::check_for_gpu(&source, target, &[&self.kernel])?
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
        let launch = Launch::new(self.grid, self.block).shared_bytes(self.shared);
        let arguments: Vec<_> = values.iter_mut().map(Value::argument).collect();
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
                &serde_json::json!({ "kernel": self.kernel, "device": device.name().to_string(), "profile": profile }),
            );
        } else if let Some(profile) = profile {
            terminal::result(profile);
        } else {
            terminal::note(format_args!("{} ran on {}", self.kernel, device.name()));
        }
        Ok(())
    }
}
