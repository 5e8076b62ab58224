//! A kernel's settings as a C++ type: the `Config` of `device/kernels/gemm/config.hpp`.

use std::fmt::Display;

use crate::catalogue::Shape;
use crate::toolchain::Source;

/// The text so far. Its members hide those of `wavemma::detail::loop_config`.
#[must_use]
pub(crate) struct LoopConfig(String);

impl LoopConfig {
    /// For a block's tile, and the depth of one step.
    pub(crate) fn new(Shape { m, n, k }: Shape) -> Self {
        Self(format!("struct Config : loop_of<{m}, {n}, {k}> {{\n"))
    }

    /// `name` is that of a `wavemma::loop_schedule`.
    pub(crate) fn schedule(self, name: impl Display) -> Self {
        self.value("schedule", format_args!("loop_schedule::{name}"))
    }

    pub(crate) fn value(self, name: &str, value: impl Display) -> Self {
        Self(self.0 + &format!("    static constexpr auto {name} = {value};\n"))
    }

    pub(crate) fn type_named(self, name: &str, cpp_name: impl Display) -> Self {
        Self(self.0 + &format!("    using {name} = {cpp_name};\n"))
    }

    pub(crate) fn given_to(self, source: Source) -> Source {
        source.header("configuration", self.0 + "};\n")
    }
}
