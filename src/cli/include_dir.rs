use super::{Outcome, terminal};

/// Print the folder to pass to -I
#[derive(clap::Args)]
#[command(after_help = "Example: hipcc -I \"$(wavemma include-dir)\" kernel.hip")]
pub(super) struct IncludeDir;

impl IncludeDir {
    pub fn run(self) -> Outcome {
        terminal::result(crate::toolchain::include_dir()?.display());
        Ok(())
    }
}
