use crate::TargetChoice;
use serde_json::json;

use super::{Outcome, terminal};

/// Resolve a list of targets as a build would, and print one a line
#[derive(clap::Args)]
#[command(after_help = "Example: wavemma targets 'gfx942:xnack-;gfx1201'")]
pub(super) struct Targets {
    /// Targets, `all` or `native`, separated by semicolons, commas or spaces [default: $GPU_TARGETS]
    list: Option<String>,
    /// Print one JSON object a line, with each target's wave size and capabilities
    #[arg(long)]
    json: bool,
}

impl Targets {
    pub fn run(self) -> Outcome {
        let choice = self
            .list
            .as_deref()
            .map_or_else(TargetChoice::from_environment, TargetChoice::from_list)?;
        choice.warnings.iter().for_each(|it| terminal::note(format_args!("warning: {it}")));
        for target in choice.targets {
            if self.json {
                terminal::json(&json!({
                    "target": target,
                    "wave_size": target.wave_size(),
                    "capabilities": Vec::from_iter(target.capabilities()),
                }));
            } else {
                terminal::result(target);
            }
        }
        Ok(())
    }
}
