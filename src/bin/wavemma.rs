//! The `wavemma` command.

use std::env;
use std::process::ExitCode;

fn main() -> ExitCode {
    wavemma::cli::main(env::args_os(), env::current_exe().ok()).into()
}
