use std::path::PathBuf;

use crate::catalogue::Operand;
use crate::fragment::{Chart, Role};
use crate::{Shape, Target, toolchain};

use super::options::element_type;
use super::{Failure, Outcome, terminal};

#[derive(Clone, Copy, clap::ValueEnum)]
enum Matrix {
    A,
    B,
    #[value(alias = "accumulator", alias = "acc")]
    C,
    D,
    ScaleA,
    ScaleB,
    Indices,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum Format {
    Table,
    Tsv,
    Svg,
}

/// Show which lane and register hold each element of an instruction's operand, or of a fragment
#[derive(clap::Args)]
#[command(after_help = "Examples:
  wavemma layout --target gfx942 --instruction v_mfma_f32_16x16x16_f16 --matrix a --format svg
  wavemma layout --target gfx1201 --shape 32x32x16 --dtype f32 --matrix c --lane 17
  wavemma layout --target gfx1201     (lists the instructions)")]
pub(super) struct Layout {
    /// A processor or target ID, such as gfx942 or sm_90
    #[arg(long)]
    target: String,

    /// The lanes in a wave [default: the target's own]
    #[arg(long, value_name = "LANES")]
    wave: Option<u32>,

    /// An instruction's name in assembly
    #[arg(long, value_name = "NAME", group = "subject", requires = "matrix")]
    instruction: Option<String>,

    /// A fragment's MxNxK
    #[arg(long, group = "subject", requires = "matrix", requires = "dtype")]
    shape: Option<Shape>,

    /// The fragment's type, or the input type of an instruction that takes several
    #[arg(long, value_name = "TYPE", requires = "subject")]
    dtype: Option<String>,

    /// The operand
    #[arg(long, ignore_case = true, requires = "subject")]
    matrix: Option<Matrix>,

    /// Only the lanes that hold this element
    #[arg(long, value_name = "ROW,COL", value_parser = position, requires = "subject")]
    element: Option<(usize, usize)>,

    /// Only the elements that this lane holds
    #[arg(long, requires = "subject")]
    lane: Option<usize>,

    /// How to show it
    #[arg(long, default_value = "table", ignore_case = true, requires = "subject")]
    format: Format,

    /// Write it to this file
    #[arg(short, long, value_name = "FILE")]
    output: Option<PathBuf>,

    /// Report as JSON
    #[arg(long, conflicts_with = "format")]
    json: bool,
}

fn position(text: &str) -> Result<(usize, usize), &'static str> {
    let parsed = text
        .split_once(',')
        .and_then(|(row, col)| Some((row.trim().parse().ok()?, col.trim().parse().ok()?)));
    parsed.ok_or("write a row and a column, such as 3,5")
}

impl Layout {
    fn chart(&self, target: Target, matrix: Matrix) -> Outcome<Chart> {
        let element =
            self.dtype.as_ref().map(|name| element_type(name, Some(target))).transpose()?;
        let (operand, role) = match matrix {
            Matrix::A => (Operand::A, Some(Role::MatrixA)),
            Matrix::B => (Operand::B, Some(Role::MatrixB)),
            Matrix::C => (Operand::C, Some(Role::Accumulator)),
            Matrix::D => (Operand::D, Some(Role::Accumulator)),
            Matrix::ScaleA => (Operand::ScaleA, None),
            Matrix::ScaleB => (Operand::ScaleB, None),
            Matrix::Indices => (Operand::Indices, None),
        };
        let mut chart = match (&self.instruction, self.shape.zip(element), role) {
            (Some(name), ..) => Chart::of_instruction(target, name, element, operand)?,
            (None, Some((shape, element)), Some(role)) => {
                Chart::of_fragment(target, role, shape, element)?
            }
            _ => {
                return Err(Failure::Usage(
                    "scales and indices are shown for an --instruction only".to_owned(),
                ));
            }
        };
        if let Some((row, col)) = self.element {
            chart = chart.element(row, col)?;
        }
        Ok(match self.lane {
            Some(lane) => chart.lane(lane)?,
            None => chart,
        })
    }

    pub fn run(self) -> Outcome {
        let target: Target = self.target.parse()?;
        let target = target.with_wave_size(self.wave.unwrap_or(target.wave_size()))?;
        let text = match (
            self.matrix.map(|matrix| self.chart(target, matrix)).transpose()?,
            self.format,
        ) {
            (None, _) => {
                let mut names: Vec<String> = target.instructions().map(|it| it.name()).collect();
                names.dedup();
                if self.json { serde_json::json!(names).to_string() } else { names.join("\n") }
            }
            (Some(chart), _) if self.json => serde_json::json!(chart.placements()).to_string(),
            (Some(chart), Format::Table) => chart.to_string(),
            (Some(chart), Format::Tsv) => chart.tsv(),
            (Some(chart), Format::Svg) => chart.svg(),
        };
        match &self.output {
            Some(path) => toolchain::write_file(path, (text + "\n").as_bytes())?,
            None => terminal::result(text),
        }
        Ok(())
    }
}
