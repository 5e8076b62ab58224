//! Many products in one launch: rows in groups that each have a matrix of their own, as the experts of a
//! mixture do; or a [list](ListPlan) of unrelated problems.
//!
//! ```
//! use wavemma::{Device, ElementType, Problem, Shape, grouped};
//!
//! let device = Device::open("auto")?;
//! let all_rows = Problem::new(Shape::new(3, 1, 2), ElementType::F32);
//! let plan = grouped::Plan::new(&device, grouped::Problem::new(all_rows, 2))?;
//! let x = device.upload(&[1.0f32, 2.0, 3.0, 4.0, 5.0, 6.0])?;
//! let (w, ends) = (device.upload(&[1.0f32, 0.0, 0.0, 1.0])?, device.upload(&[1, 3])?);
//! let mut d = plan.output_buffer()?;
//! plan.run(&device.stream()?, grouped::Inputs::new(&x, &w, &ends), &mut d)?;
//! assert_eq!(d.to_vec::<f32>()?, [1.0, 4.0, 6.0]);
//! # Ok::<(), wavemma::Error>(())
//! ```

pub(crate) mod families;
pub(crate) mod inputs;
mod list;
mod plan;
mod problem;
mod routing;
mod runner;
pub(crate) mod trial;

pub use inputs::Inputs;
pub use list::ListPlan;
pub use plan::{Plan, PlanBuilder};
pub use problem::Problem;
pub(crate) use problem::Routed;
pub(crate) use routing::{Integers, Routing, ranges};
pub(crate) use runner::Runner;
pub(crate) use trial::Trial;

use crate::engine::{Listing, Operator};
use crate::error::Result;
use crate::matrix::random::Data;
use crate::ops::gemm::problem::Operands;
use crate::runtime::{Buffer, Slice, SliceMut, Stream};

/// The memory of one run.
pub(crate) struct Run<'a> {
    pub inputs: Operands<Slice<'a>>,
    pub routing: Routing<Slice<'a>>,
    pub d: SliceMut<'a>,
}

impl Operator for Plan {
    type Problem = Routed;
    type Operands<'a> = Run<'a>;
    type Trial = Trial;

    const FAMILIES: &'static [Listing<Self>] = families::ALL;

    fn tuning_key(problem: &Routed) -> String {
        problem.tuning_key()
    }

    fn trial(&self, data: Data) -> Result<Trial> {
        Trial::new(self.device(), self.routed(), data)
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
