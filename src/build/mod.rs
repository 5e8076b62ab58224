//! For your `build.rs`: compile `.hip` files for the chosen targets, and gate code on the choice.
//!
//! List wavemma under both `[dependencies]` and `[build-dependencies]`. Then, in `build.rs`:
//!
//! ```no_run
//! wavemma::build::emit_cfgs();
//! wavemma::build::Build::new().file("kernels/hgemm.hip").define("TILE", 32).compile();
//! ```
//!
//! and in the crate, `wavemma::embedded!("hgemm")` is that file's [`Embedded`] code.

mod compile;
mod embedded;

use std::env;

pub use compile::Build;
pub use embedded::Embedded;

use crate::target::{Target, cfg_directives};

/// The targets of the wavemma that the crate being built depends on.
fn targets_of_dependency() -> Vec<Target> {
    let listed = env::var("DEP_WAVEMMA_TARGETS").ok();
    listed.and_then(|list| Target::parse_list(&list).ok()).unwrap_or_else(Target::chosen)
}

/// Gives the crate being built `cfg(wavemma_target = "gfx942")` for each chosen target, and
/// `cfg(wavemma_has = "fp8")` for each of the [capabilities](Target::capabilities) of any of them.
pub fn emit_cfgs() {
    print!("{}", cfg_directives(&targets_of_dependency()));
}
