//! What the types in [`on`](super::on) have in common.

use std::marker::PhantomData;

use super::id::Target;

pub trait Sealed {}

/// Implemented by nothing: the name of a target that was left out needs it.
#[diagnostic::on_unimplemented(
    message = "the target `{Self}` was left out of this build of wavemma",
    label = "not in GPU_TARGETS",
    note = "add it to the GPU_TARGETS environment variable, as in `GPU_TARGETS='all;sm_90' cargo build`"
)]
pub trait Chosen {
    type Tag;
}

/// A type that stands for a target.
#[diagnostic::on_unimplemented(
    message = "`{Self}` is not a target of this build of wavemma",
    note = "use a type from `wavemma::on`, and add its target to the GPU_TARGETS environment variable"
)]
pub trait TargetTag: Sealed {
    /// The same target as a run-time value.
    const TARGET: Target;
}

/// An RDNA processor with waves of 64 lanes.
#[derive(Clone, Copy, Debug)]
pub struct Wave64<Processor>(PhantomData<Processor>);

impl<Processor> Sealed for Wave64<Processor> {}

impl<Processor: TargetTag> TargetTag for Wave64<Processor> {
    const TARGET: Target = {
        let has_them = matches!(Processor::TARGET.family().wave_sizes(), [.., 64]);
        assert!(has_them, "this processor has no waves of 64 lanes");
        Target { wave_size: 64, ..Processor::TARGET }
    };
}
