//! What a kernel computes, whatever the size.

use crate::catalogue::Shape;
use crate::error::Result;
use crate::layout::Layout::{self, ColMajor, RowMajor};
use crate::numeric::ElementType;
use crate::ops::gemm::families::tiled::Tiled;
use crate::ops::gemm::problem::{Activation, Canonical, Features, Operand, Problem, letters};
use crate::target::{Fp8Encoding, Target};

/// The types, layouts and fused operations of a GEMM. D is row-major.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Signature {
    pub(super) input: ElementType,
    pub(super) output: ElementType,
    pub(super) layouts: [Layout; 2],
    adds_c: bool,
    bias: bool,
    activation: Activation,
    pub(super) sparse: Option<Operand>,
}

impl Signature {
    /// A plain product in the layout `rcr`. D has Tile Engine's type: a 16-bit input's own, f16 for
    /// an 8-bit float, and else the sum's.
    pub const fn new(input: ElementType) -> Self {
        let output = match input.bits() {
            16 => input,
            8 if !input.is_integer() => ElementType::F16,
            _ => input.accumulator(),
        };
        let (layouts, activation) = ([RowMajor, ColMajor], Activation::None);
        Self { input, output, layouts, adds_c: false, bias: false, activation, sparse: None }
    }

    /// From Tile Engine's words, such as `fp8` and `rcr`. `target` says which encoding `fp8` is.
    pub fn parse(datatype: &str, layout: &str, target: Target) -> Result<Self> {
        let input = target.fp8().unwrap_or(Fp8Encoding::Ocp).element_type(datatype)?;
        Ok(Self::new(input).layouts(Tiled::parse_layouts(layout)?))
    }

    /// The signature of `problem`; of its transpose if its D is column-major.
    pub fn of(problem: &Problem) -> Result<Self> {
        Ok(Self::of_canonical(&problem.canonical()?))
    }

    pub(super) fn of_canonical(problem: &Canonical) -> Self {
        let (Canonical { a, b, d, .. }, adds_c) = (problem, problem.adds_c());
        let Features { bias, activation, sparse, .. } = **problem;
        let (input, output, layouts) = (a.element, d.element, [a.layout, b.layout]);
        Self { input, output, layouts, adds_c, bias, activation, sparse }
    }

    /// The type of D.
    pub const fn output(self, output: ElementType) -> Self {
        Self { output, ..self }
    }

    /// The layouts of A and B.
    pub const fn layouts(self, layouts: [Layout; 2]) -> Self {
        Self { layouts, ..self }
    }

    /// Whether a multiple of C is added.
    pub const fn adds_c(self, adds_c: bool) -> Self {
        Self { adds_c, ..self }
    }

    /// Whether a bias is added.
    pub const fn bias(self, bias: bool) -> Self {
        Self { bias, ..self }
    }

    /// The function applied last.
    pub const fn activation(self, activation: Activation) -> Self {
        Self { activation, ..self }
    }

    /// The problem of this signature and `shape`, with no gaps, and a beta of 1 if it adds C.
    pub const fn problem(&self, shape: Shape) -> Problem {
        let problem = Problem::new(shape, self.input)
            .output(self.output)
            .layouts([self.layouts[0], self.layouts[1], RowMajor])
            .beta(if self.adds_c { 1.0 } else { 0.0 })
            .bias(self.bias)
            .activation(self.activation);
        if let Some(operand) = self.sparse { problem.sparse(operand) } else { problem }
    }

    /// Tile Engine's word for the type of A and B, such as `fp16`.
    pub const fn datatype(&self) -> &'static str {
        Tiled::type_word(self.input)
    }

    /// The letters of A, B and D, such as `rcr`.
    pub fn layout(&self) -> String {
        letters([self.layouts[0], self.layouts[1], RowMajor])
    }

    /// The same, with an 8-bit float in `target`'s own encoding.
    pub(super) fn native_to(self, target: Target) -> Self {
        let native = target.fp8().unwrap_or(Fp8Encoding::Ocp).element_type(self.datatype());
        Self { input: native.unwrap_or(self.input), ..self }
    }

    /// The fused operations, such as `bias_relu`; `None` for a plain product.
    pub(super) fn operation(&self) -> Option<String> {
        let activation = self.activation.to_string();
        let steps = [
            (self.adds_c, "add"),
            (self.bias, "bias"),
            (self.activation != Activation::None, activation.as_str()),
        ];
        let words: Vec<&str> = steps.iter().filter(|step| step.0).map(|step| step.1).collect();
        (!words.is_empty()).then(|| words.join("_"))
    }

    /// The inputs beside A and B.
    pub(super) fn extra_tensors(&self) -> usize {
        usize::from(self.adds_c) + usize::from(self.bias)
    }

    /// What an identifier ends with, where this is more than Tile Engine's plain product.
    pub(super) fn suffix(&self) -> String {
        let has_own_output = self.output != Self::new(self.input).output;
        let words = [
            self.sparse.map(|operand| format!("sparse_{operand}").to_lowercase()),
            self.operation(),
            (self.extra_tensors() > 0).then(|| format!("d{}", self.extra_tensors())),
            has_own_output.then(|| format!("to_{}", Tiled::type_word(self.output))),
        ];
        words.into_iter().flatten().map(|word| format!("_{word}")).collect()
    }
}
