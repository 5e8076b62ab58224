//! Naming one side of a product.

use std::fmt;

/// One of the two matrices that are multiplied.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Operand {
    /// The left one, M x K.
    A,
    /// The right one, K x N.
    B,
}

impl Operand {
    pub(crate) fn other(self) -> Self {
        if self == Self::A { Self::B } else { Self::A }
    }
}

impl fmt::Display for Operand {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(if *self == Self::A { "A" } else { "B" })
    }
}
