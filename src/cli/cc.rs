use std::ffi::OsString;

use crate::emulator::Options;
use crate::program::compile_as_hipcc;

use super::{Outcome, own_path};

/// Stand in for hipcc or nvcc in a build, and make programs that run on the emulator
#[derive(clap::Args)]
#[command(after_help = "Example: make HIPCC='wavemma cc --offload-arch=gfx942'")]
pub(super) struct Cc {
    /// A compiler's options and files. The first --offload-arch or -arch names the target
    #[arg(required = true, trailing_var_arg = true, allow_hyphen_values = true)]
    arguments: Vec<OsString>,
}

impl Cc {
    pub fn run(self) -> Outcome {
        std::process::exit(compile_as_hipcc(
            &self.arguments,
            &own_path()?,
            Options::from_environment()?,
        )?)
    }
}
