//! The steps that end an epilogue. Each combines the result with one more input, and rounds once.
//!
//! The CPU, the reference, the checks of memory and the trials all follow this table.

use super::{Problem, View};
use crate::numeric::ElementType;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Operation {
    Multiply,
    Add,
}

#[derive(Debug)]
pub(crate) struct Step {
    /// That of its methods. In capitals it is the kernels' macro for the index of its input.
    pub name: &'static str,
    pub operation: Operation,
    /// Whether its input is a matrix like D, and not one f32.
    pub is_like_d: bool,
}

/// In the order in which they are applied.
pub(crate) const STEPS: [Step; 3] = [
    Step { name: "gate", operation: Operation::Multiply, is_like_d: true },
    Step { name: "residual", operation: Operation::Add, is_like_d: true },
    Step { name: "d_scale", operation: Operation::Multiply, is_like_d: false },
];

impl Step {
    pub(crate) const GATE: usize = 0;
    pub(crate) const RESIDUAL: usize = 1;
    pub(crate) const D_SCALE: usize = 2;

    /// How its input lies in its buffer.
    pub(crate) fn view(&self, d: View) -> View {
        if self.is_like_d { d } else { View::row_major(ElementType::F32, 1, 1) }
    }
}

impl Problem {
    const fn with_step(mut self, index: usize, has_it: bool) -> Self {
        self.features.steps[index] = has_it;
        self
    }

    /// Whether the activation's result is multiplied, element by element, by a matrix like D.
    pub const fn gate(self, gate: bool) -> Self {
        self.with_step(Step::GATE, gate)
    }

    /// Whether a matrix like D is added, after the activation and the gate.
    pub const fn residual(self, residual: bool) -> Self {
        self.with_step(Step::RESIDUAL, residual)
    }

    /// Whether each result is at last multiplied by one f32, which fits it to an 8-bit D.
    pub const fn d_scale(self, d_scale: bool) -> Self {
        self.with_step(Step::D_SCALE, d_scale)
    }
}
