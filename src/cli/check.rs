use crate::fragment::Multiply;
use crate::{Geometry, Shape, Target};
use serde_json::json;

use super::check_card::CheckCard;
use super::options::element_type;
use super::{Outcome, terminal};

const EXAMPLES: &str = "Examples:
  wavemma check
  wavemma check --target gfx942 --shape 16x16x32 --dtype fp8";

/// Verify and time your card, and write a report; or say how a target multiplies fragments of some shape and types
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub(super) struct Check {
    #[command(flatten)]
    question: Option<Question>,

    #[command(flatten)]
    card: CheckCard,
}

#[derive(clap::Args)]
#[group(requires_all = ["target", "shape", "dtype"])]
struct Question {
    /// A processor or target ID, such as gfx942 or sm_90
    #[arg(long, required = false)]
    target: String,

    /// The fragments' MxNxK
    #[arg(long, required = false)]
    shape: Shape,

    /// The type of A, and of B unless --b-dtype is given; fp8 and bf8 are the target's own
    #[arg(long, required = false, value_name = "TYPE")]
    dtype: String,

    /// The type of B
    #[arg(long, value_name = "TYPE")]
    b_dtype: Option<String>,

    /// The accumulator's type [default: f32, f64 or i32]
    #[arg(long, value_name = "TYPE")]
    acc: Option<String>,

    /// The lanes in a wave [default: the target's own]
    #[arg(long, value_name = "LANES")]
    wave: Option<u32>,

    /// A and B have MX block scales
    #[arg(long)]
    scaled: bool,

    /// A is 2:4 sparse
    #[arg(long)]
    sparse: bool,

    /// Accept the portable multiply for types that the matrix cores lack
    #[arg(long)]
    allow_portable: bool,

    /// Report as JSON
    #[arg(long)]
    json: bool,
}

impl Check {
    pub fn run(self) -> Outcome {
        self.question.map_or_else(|| self.card.run(), Question::answer)
    }
}

impl Question {
    fn answer(self) -> Outcome {
        let target: Target = self.target.parse()?;
        let target = target.with_wave_size(self.wave.unwrap_or(target.wave_size()))?;
        let named = |name: &Option<String>| {
            name.as_ref().map(|name| element_type(name, Some(target))).transpose()
        };
        let a = element_type(&self.dtype, Some(target))?;
        let geometry = Geometry::new(self.shape, a)
            .b_type(named(&self.b_dtype)?.unwrap_or(a))
            .accumulator(named(&self.acc)?.unwrap_or(a.accumulator()))
            .scaled(self.scaled)
            .sparse(self.sparse)
            .allow_portable(self.allow_portable);

        let outcome = geometry.check(target);
        if self.json {
            let mut report = match &outcome {
                Ok(Multiply::Native { instruction, count, padded, .. }) => json!({
                    "multiply": "native", "instruction": instruction.name(), "count": count, "padded": padded,
                    "tentative": instruction.is_tentative(),
                }),
                Ok(_) => json!({ "multiply": "portable" }),
                Err(error) => {
                    json!({ "reason": error.to_string(), "nearest": geometry.nearest(target) })
                }
            };
            report["target"] = json!(target);
            report["geometry"] = json!(geometry);
            report["supported"] = json!(outcome.is_ok());
            terminal::json(&report);
        } else if let Ok(multiply) = &outcome {
            terminal::result(format_args!("{target} multiplies {geometry} with {multiply}"));
        }
        Ok(outcome.map(drop)?)
    }
}
