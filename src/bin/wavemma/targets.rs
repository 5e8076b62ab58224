use wavemma::Target;

use crate::{Outcome, terminal};

/// Resolve a list of targets, and print one a line
#[derive(clap::Args)]
#[command(after_help = "Example: wavemma targets 'gfx942:xnack-;gfx1201'")]
pub struct Targets {
    /// Targets separated by semicolons, commas or spaces
    #[arg(default_value = "all")]
    list: String,
}

impl Targets {
    pub fn run(self) -> Outcome {
        Target::parse_list(&self.list)?.iter().for_each(terminal::result);
        Ok(())
    }
}
