//! The problems that `bench` and `tune` work through.

use std::path::PathBuf;

use crate::sparse::Operand;
use crate::{Activation, ElementType, Layout, Problem, Shape, Target, bench};

use super::options::{element_type, layouts};

/// A subcommand that has these options requires one of the group `work`.
#[derive(clap::Args)]
pub(super) struct Workload {
    /// One size
    #[arg(long, value_name = "MxNxK", group = "work")]
    size: Option<Shape>,

    /// A table with the columns name, m, n and k
    #[arg(long, value_name = "FILE", group = "work")]
    pub shapes: Option<PathBuf>,

    /// The type of A and B
    #[arg(long, value_name = "TYPE", default_value = "f16")]
    dtype: String,

    /// D's type [default: f16 for f16, bf16 for bf16 and fp8, else the accumulator's]
    #[arg(long, value_name = "TYPE")]
    out_dtype: Option<String>,

    /// r or c for each of A, B and D
    #[arg(long, value_parser = layouts, default_value = "rcr")]
    layout: [Layout; 3],

    /// How many products of each size
    #[arg(long, value_name = "N", default_value_t = 1)]
    batch: usize,

    /// B is 2:4, and compressed beforehand
    #[arg(long)]
    sparse: bool,

    /// Add a bias
    #[arg(long)]
    bias: bool,

    /// As for `wavemma gemm`
    #[arg(long, value_name = "NAME", default_value = "none")]
    activation: Activation,
}

/// The type that a model would keep its activations in.
fn usual_output(input: ElementType) -> ElementType {
    match input.bits() {
        16 => input,
        8 if !input.is_integer() => ElementType::Bf16,
        _ => input.accumulator(),
    }
}

impl Workload {
    /// Each size, with its name.
    pub fn shapes(&self) -> crate::Result<Vec<(String, Shape)>> {
        let listed = self.shapes.as_ref().map(bench::read_shapes).transpose()?.unwrap_or_default();
        let listed = listed.into_iter().map(|it| (it.name, it.shape));
        Ok(listed.chain(self.size.map(|it| (it.to_string(), it))).collect())
    }

    /// The types of A and D on `target`.
    pub fn types(&self, target: Option<Target>) -> crate::Result<[ElementType; 2]> {
        let input = element_type(&self.dtype, target)?;
        let named = self.out_dtype.as_ref().map(|name| element_type(name, target));
        Ok([input, named.transpose()?.unwrap_or(usual_output(input))])
    }

    pub fn problem(&self, shape: Shape, [input, output]: [ElementType; 2]) -> Problem {
        let problem = Problem::new(shape, input)
            .output(output)
            .layouts(self.layout)
            .batches(self.batch)
            .bias(self.bias)
            .activation(self.activation);
        if self.sparse { problem.sparse(Operand::B) } else { problem }
    }
}
