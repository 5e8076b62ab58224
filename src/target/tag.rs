//! What the types in [`on`](super::on) have in common.

use std::marker::PhantomData;

use super::Target;

pub trait Sealed {}

/// A type that stands for a target.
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
