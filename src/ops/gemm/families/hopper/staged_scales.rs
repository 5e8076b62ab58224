//! The twin of `staged_scales.hpp`.

use crate::ops::gemm::families::kernels::LoopConfig;

/// What the scales that change along K differ along, within a band of a tile.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Varying {
    /// There are none.
    Nothing,
    Rows,
    Cols,
    Both,
}

impl Varying {
    /// From whether a band's rows share theirs, and whether its columns do.
    pub(crate) fn of(has_scales: bool, are_shared: [bool; 2]) -> Self {
        match are_shared {
            _ if !has_scales => Self::Nothing,
            [_, true] => Self::Rows,
            [true, false] => Self::Cols,
            [false, false] => Self::Both,
        }
    }

    pub(crate) fn added_to(self, config: LoopConfig) -> LoopConfig {
        config
            .value("scales_by_rows", self == Self::Rows)
            .value("scales_by_cols", self == Self::Cols)
    }

    /// What they take of a stage.
    pub(crate) fn bytes(self, [rows, cols]: [usize; 2], bands: usize) -> usize {
        size_of::<f32>() * [0, rows, bands * cols, rows + cols][self as usize]
    }

    /// How much longer a stage takes for them.
    pub(crate) fn slowdown(self) -> f64 {
        [1.0, 1.0, 1.4, 1.55][self as usize]
    }
}
