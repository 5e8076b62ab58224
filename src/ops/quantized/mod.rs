//! Products with weights of 4 to 8 bits, as published checkpoints have them: `D = epilogue(X * W^T)`.
//!
//! ```
//! use wavemma::quantized::{Inputs, Plan, Problem, Weights};
//! use wavemma::{Device, ElementType, Matrix, Shape};
//!
//! let device = Device::open("auto")?;
//! let layer = Matrix::from_slice(2, 3, &[1.0f32, -2.0, 6.0, 0.5, 0.0, 3.0])?;
//! let weights = Weights::quantize(&layer, "mxfp4".parse()?)?;
//! let product = wavemma::Problem::new(Shape::new(1, 2, 3), ElementType::F32);
//! let plan = Plan::new(&device, Problem::new(product, weights.format()))?;
//! let (x, packed) = (device.upload(&[1.0f32, 1.0, 2.0])?, weights.pack(&device)?);
//! let mut d = plan.output_buffer()?;
//! plan.run(&device.stream()?, Inputs::new(&x, &packed), &mut d)?;
//! assert_eq!(d.to_vec::<f32>()?, [11.0, 6.5]);
//! # Ok::<(), wavemma::Error>(())
//! ```

mod dynamic;
mod families;
mod inputs;
mod plan;
mod problem;
mod trial;

pub use dynamic::Dynamic;
pub(crate) use inputs::order_on;
pub use inputs::{Inputs, Packed};
pub use plan::{Plan, PlanBuilder};
use problem::Checked;
pub use problem::Problem;
pub(crate) use trial::Trial;

use crate::engine::{Listing, Operator};
use crate::error::Result;
pub use crate::matrix::quantized::{Format, Loaded, Weights};
use crate::matrix::random::Data;
use crate::ops::grouped::Run;
use crate::runtime::{Buffer, Stream};

impl Operator for Plan {
    type Problem = Checked;
    type Operands<'a> = Run<'a>;
    type Trial = Trial;

    const FAMILIES: &'static [Listing<Self>] = families::ALL;

    fn tuning_key(problem: &Checked) -> String {
        let activations = problem.dynamic.map(|it| format!(" dynamic_{it}")).unwrap_or_default();
        format!(
            "quantized [{}]{activations} {}",
            problem.storage.format,
            problem.routed.tuning_key()
        )
    }

    fn trial(&self, data: Data) -> Result<Trial> {
        Trial::new(self, data)
    }

    fn poisoned_output(&self) -> Result<Buffer> {
        self.output_buffer()
    }

    fn run_trial(&self, stream: &Stream, trial: &Trial, d: &mut Buffer) -> Result<()> {
        self.run(stream, trial.inputs(), d)
    }

    fn check_trial(&self, trial: &Trial, results: &[(&str, &Buffer)]) -> Result<()> {
        trial.check(self, results)
    }
}
