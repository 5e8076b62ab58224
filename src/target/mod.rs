//! Processors, target IDs, and the choice of targets at build time.
//!
//! `build.rs` compiles some of these files too: they import nothing else but `error`.

mod cfg;
mod choice;
mod fp8;
mod id;
mod macros;
mod native;
mod processors;
mod tag;

pub(crate) use cfg::cfg_directives;
pub use choice::TargetChoice;
pub use fp8::Fp8Encoding;
pub use id::{Target, Vendor};
pub use processors::chosen_types;
#[cfg(test)]
pub(crate) use processors::{DEFAULT_TARGETS, SANITIZER_TARGETS, UNSUPPORTED};
pub(crate) use processors::{Family, on};

impl Target {
    /// The targets that `GPU_TARGETS` chose when this crate was built.
    pub fn chosen() -> Vec<Self> {
        Self::parse_list(env!("WAVEMMA_TARGETS")).expect("the build script wrote the list")
    }
}

impl serde::Serialize for Target {
    fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_str(self)
    }
}
