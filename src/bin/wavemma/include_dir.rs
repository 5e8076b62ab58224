use crate::{Outcome, terminal};

/// Print the folder to pass to -I
#[derive(clap::Args)]
#[command(after_help = "Example: hipcc -I \"$(wavemma include-dir)\" kernel.hip")]
pub struct IncludeDir;

impl IncludeDir {
    pub fn run(self) -> Outcome {
        terminal::result(wavemma::toolchain::include_dir()?.display());
        Ok(())
    }
}
