//! The options that are words.

use std::fmt;
use std::str::FromStr;

use crate::error::{Error, Result};

/// An enum whose variants are written and parsed as Tile Engine's words.
macro_rules! words {
    ($(#[$doc:meta])* $name:ident, $kind:literal:
     $($(#[$variant_doc:meta])* $variant:ident = $word:literal,)*) => {
        $(#[$doc])*
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
        #[non_exhaustive]
        pub enum $name {
            $($(#[$variant_doc])* $variant,)*
        }

        impl $name {
            /// Every choice.
            pub const ALL: &[Self] = &[$(Self::$variant),*];

            /// Its word in a kernel's name.
            pub const fn name(self) -> &'static str {
                match self {
                    $(Self::$variant => $word,)*
                }
            }
        }

        impl fmt::Display for $name {
            fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
                f.pad(self.name())
            }
        }

        /// Takes any letter case.
        impl FromStr for $name {
            type Err = Error;

            fn from_str(text: &str) -> Result<Self> {
                let found = Self::ALL.iter().find(|it| it.name().eq_ignore_ascii_case(text.trim()));
                found.copied().ok_or_else(|| Error::unknown($kind, text, [$($word),*]))
            }
        }
    };
}

words! {
    /// How a tiled kernel overlaps its loads with its multiplies.
    PipelineKind, "pipeline":
    /// One buffer in shared memory, behind a ring of two to eight tiles in registers.
    Mem = "mem",
    /// One buffer, refilled from registers while the waves multiply operands that they hold.
    CompV3 = "compv3",
    /// Two or more buffers and two sets of operands, with direct copies where the target has them.
    CompV4 = "compv4",
}

words! {
    /// What hides the time that a wave waits for its operands.
    SchedulerKind, "scheduler":
    /// The order of the wave's own instructions.
    Intrawave = "intrawave",
    /// Other waves, which load while this one multiplies at a raised priority.
    Interwave = "interwave",
}

words! {
    /// How a tiled kernel's results reach memory.
    EpilogueKind, "epilogue":
    /// Straight from the lanes that summed them.
    Default = "default",
    /// Through shared memory, so that each lane stores up to 16 bytes of a row.
    CShuffle = "cshuffle",
}
