use std::path::PathBuf;

use crate::bench::CardReport;
use crate::{Device, toolchain};

use super::{Failure, Outcome, terminal};

/// `wavemma check` with no geometry.
#[derive(clap::Args)]
#[group(conflicts_with = "Question")]
pub(super) struct CheckCard {
    /// The card: auto, cuda[:N], hip[:N] or emu:TARGET
    #[arg(long, default_value = "auto")]
    device: String,

    /// Where its report goes
    #[arg(short, long, value_name = "FILE", default_value = "wavemma-check.json")]
    output: PathBuf,
}

impl CheckCard {
    pub fn run(self) -> Outcome {
        let device = Device::open(&self.device)?;
        if !device.is_gpu() && self.device.trim().eq_ignore_ascii_case("auto") {
            let way_out = "`wavemma probe` says why; to ask about a target, give --target, --shape and --dtype";
            return Err(Failure::Usage(format!("no usable GPU was found. {way_out}")));
        }
        let write = |report: &CardReport| {
            let text = serde_json::to_vec_pretty(report).expect("it has only names and numbers");
            toolchain::write_file(&self.output, &text)
        };
        // A stream cannot be replaced, so it is written once, at the end.
        let is_stream = toolchain::is_stream(&self.output);
        let report =
            CardReport::of(&device, |so_far| if is_stream { Ok(()) } else { write(so_far) })?;
        if is_stream {
            write(&report)?;
        }

        let findings = report.instructions.iter().chain(&report.kernels);
        let faults =
            findings.filter_map(|it| Some(format!("{}: {}", it.subject, it.fault.as_ref()?)));
        let faults = Vec::from_iter(faults);
        report.no_peer.iter().for_each(terminal::note);
        terminal::note(format_args!(
            "{device}: {} instructions and {} kernels checked, {} benchmarks. Please send us {}",
            report.instructions.len(),
            report.kernels.len(),
            report.benchmarks.len(),
            self.output.display()
        ));
        match faults.first() {
            None => Ok(()),
            Some(first) => {
                Err(Failure::Check(format!("{} failed, the first being {first}", faults.len())))
            }
        }
    }
}
