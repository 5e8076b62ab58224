//! The problems that `bench` and `tune` work through.

use std::path::PathBuf;

use crate::bench::{self, NamedShape};
use crate::sparse::Operand;
use crate::{Activation, ElementType, Layout, Problem, Scales, Shape, Target};

use super::options::{element_type, layouts};

/// A subcommand that has these options requires one of the group `work`.
#[derive(clap::Args)]
pub(super) struct Workload {
    /// One size
    #[arg(long, value_name = "MxNxK", group = "work")]
    size: Option<Shape>,

    /// A table with the columns name, m, n and k; or for `bench`, with experts and rows in the place of m
    #[arg(long, value_name = "FILE", group = "work")]
    pub shapes: Option<PathBuf>,

    /// So many random sizes: M from 1 to 16384, and N and K from 64 to 32768, log-uniformly
    #[arg(long, value_name = "COUNT", group = "work")]
    random: Option<u16>,

    /// Which random sizes
    #[arg(long, value_name = "N", requires = "random", default_value_t = 1)]
    seed: u64,

    /// The type of A and B [default: f16, or fp8 with --scales]
    #[arg(long, value_name = "TYPE")]
    dtype: Option<String>,

    /// block (1x128 for A and 128x128 for B), or for both: tensor, channel, or a block such as 1x128
    #[arg(long, value_name = "KIND", value_parser = scales)]
    scales: Option<[Scales; 2]>,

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

    /// Let Hopper's fp8 unit keep whole sums, to about 14 bits, as cuSPARSELt does
    #[arg(long)]
    coarse_sums: bool,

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

fn scales(text: &str) -> crate::Result<[Scales; 2]> {
    match text.trim().eq_ignore_ascii_case("block") {
        true => Ok([1, 128].map(|channels| Scales::per_block(channels, 128))),
        false => Ok([text.parse()?; 2]),
    }
}

impl Workload {
    /// Each size, with its name.
    pub fn shapes(&self) -> crate::Result<Vec<NamedShape>> {
        let listed = self.shapes.as_ref().map(bench::read_shapes).transpose()?.unwrap_or_default();
        let named = |shape: Shape| NamedShape { name: shape.to_string(), shape, groups: None };
        let drawn = bench::random_shapes(self.seed).take(self.random.unwrap_or(0).into());
        Ok(listed.into_iter().chain(self.size.map(named)).chain(drawn).collect())
    }

    /// The types of A and D on `target`.
    pub fn types(&self, target: Option<Target>) -> crate::Result<[ElementType; 2]> {
        let input = element_type(
            self.dtype.as_deref().unwrap_or(if self.scales.is_some() { "fp8" } else { "f16" }),
            target,
        )?;
        let named = self.out_dtype.as_ref().map(|name| element_type(name, target));
        Ok([input, named.transpose()?.unwrap_or(usual_output(input))])
    }

    pub fn problem(&self, shape: Shape, [input, output]: [ElementType; 2]) -> Problem {
        let problem = Problem::new(shape, input)
            .output(output)
            .layouts(self.layout)
            .batches(self.batch)
            .a_scales(self.scales.map(|it| it[0]))
            .b_scales(self.scales.map(|it| it[1]))
            .coarse_sums(self.coarse_sums)
            .bias(self.bias)
            .activation(self.activation);
        if self.sparse { problem.sparse(Operand::B) } else { problem }
    }
}
