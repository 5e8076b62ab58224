use crate::{Outcome, own_path, terminal};

/// Print the toolchain file that builds a CMake project for the emulator
#[derive(clap::Args)]
#[command(after_help = "Example: cmake -B build --toolchain \"$(wavemma cmake-toolchain)\"")]
pub struct CmakeToolchain {}

impl CmakeToolchain {
    pub fn run(self) -> Outcome {
        terminal::result(wavemma::program::cmake_toolchain(&own_path()?)?.display());
        Ok(())
    }
}
