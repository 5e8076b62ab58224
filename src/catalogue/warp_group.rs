//! Hopper's `wgmma` instructions: four waves multiply a 64-row A by a B of any listed width.
//!
//! A and B are read from shared memory. Each wave holds 16 rows of the sum, laid out as a row of
//! `mma.sync` results side by side.

use super::row::inputs::*;
use crate::numeric::ElementType::{self, *};

pub(crate) struct WarpGroupRow {
    /// A and B may each have any of these types.
    pub inputs: &'static [ElementType],
}

impl WarpGroupRow {
    /// Every form takes 32 bytes of K.
    pub(crate) const fn depth(&self) -> usize {
        256 / self.inputs[0].bits()
    }

    /// Only the 16-bit forms read operands whose K is not contiguous.
    pub(crate) const fn transposes(&self) -> bool {
        self.inputs[0].bits() == 16
    }
}

pub(crate) const WARP_GROUP_ROWS: &[WarpGroupRow] = &[
    WarpGroupRow { inputs: &[F16] },
    WarpGroupRow { inputs: &[Bf16] },
    WarpGroupRow { inputs: &[Tf32] },
    WarpGroupRow { inputs: OCP },
    WarpGroupRow { inputs: IU8 },
];

/// The widths that have wrappers: whole blocks of a fragment, up to the instruction's limit.
pub(crate) fn warp_group_widths() -> impl Iterator<Item = usize> {
    (16..=256).step_by(16)
}
