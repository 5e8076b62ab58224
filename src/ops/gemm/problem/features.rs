//! All of a problem but how its three matrices lie in memory.

use super::{Activation, Convolution, Operand, STEPS, Scales, Step};
use crate::numeric::ElementType;

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Features {
    /// Of A and B, as is the next.
    pub scales: [Option<Scales>; 2],
    pub zero_points: [i32; 2],
    /// If A is made of its windows, so that its view gives only a type and sizes.
    pub convolution: Option<Convolution>,
    /// The operand that is 2:4.
    pub sparse: Option<Operand>,
    /// Whether the kernel must also run the problem with any smaller M, as it was stated.
    pub rows_vary: bool,
    /// Whether an fp8 unit may keep the whole sum at its own precision.
    pub coarse_sums: bool,
    pub alpha: f64,
    pub beta: f64,
    pub bias: bool,
    /// Whether the bias has a value for each row of D, and not for each column.
    pub bias_per_row: bool,
    /// Whether each product of the batch has its own.
    pub bias_per_batch: bool,
    /// The type that the bias is stored in, if it is not that of the epilogue's arithmetic.
    pub bias_element: Option<ElementType>,
    pub activation: Activation,
    /// Whether a user's own expression follows the activation.
    pub fuses_expression: bool,
    /// Whether each of [`STEPS`] follows.
    pub steps: [bool; STEPS.len()],
    /// On a GPU, what has become of the zero points.
    pub correction: Option<Correction>,
}

/// Terms that the epilogue adds to sums of integers, before all else.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct Correction {
    /// Whether there is one for each row, and for each column.
    pub sides: [bool; 2],
    /// Whether the outcome may pass i32.
    pub is_wide: bool,
}

impl Features {
    pub(super) const PLAIN: Self = Self {
        scales: [None; 2],
        zero_points: [0; 2],
        convolution: None,
        sparse: None,
        rows_vary: false,
        coarse_sums: false,
        alpha: 1.0,
        beta: 0.0,
        bias: false,
        bias_per_row: false,
        bias_per_batch: false,
        bias_element: None,
        activation: Activation::None,
        fuses_expression: false,
        steps: [false; STEPS.len()],
        correction: None,
    };

    /// What is left once the accumulators are stored as they are.
    pub(super) fn without_epilogue(self) -> Self {
        let Self { zero_points, convolution, sparse, rows_vary, coarse_sums, bias_per_row, .. } =
            self;
        let scales = self.scales.map(|scales| scales.filter(|it| it.along_k()));
        Self {
            scales,
            zero_points,
            convolution,
            sparse,
            rows_vary,
            coarse_sums,
            bias_per_row,
            ..Self::PLAIN
        }
    }

    pub(crate) fn adds_c(&self) -> bool {
        self.beta != 0.0
    }

    pub(crate) fn scales_along_k(&self) -> bool {
        self.scales.iter().flatten().any(|it| it.along_k())
    }

    /// The steps that it has, each with its index.
    pub(crate) fn steps(&self) -> impl Iterator<Item = (usize, &'static Step)> {
        STEPS.iter().enumerate().filter(|(index, _)| self.steps[*index])
    }
}
