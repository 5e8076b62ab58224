use super::{Outcome, own_path, terminal};

/// Print the toolchain file that builds a CMake project for the emulator
#[derive(clap::Args)]
#[command(after_help = "Example: cmake -B build --toolchain \"$(wavemma cmake-toolchain)\"")]
pub(super) struct CmakeToolchain {}

impl CmakeToolchain {
    pub fn run(self) -> Outcome {
        terminal::result(crate::program::cmake_toolchain(&own_path()?)?.display());
        Ok(())
    }
}
