//! The GEMM: plan once, run many times.

mod builder;
pub(crate) mod families;
pub(crate) mod inputs;
mod packed;
mod plan;
pub(crate) mod problem;
pub(crate) mod reference;
pub(crate) mod trial;

pub use builder::PlanBuilder;
pub(crate) use builder::{check_expression, row_counts};
pub use inputs::Inputs;
pub use packed::PackedWeights;
pub use plan::Plan;
use problem::{Canonical, Operands, Problem};
pub(crate) use trial::Trial;

use crate::catalogue::Shape;
use crate::engine::{Listing, Operator};
use crate::error::{Error, Result};
use crate::layout::Layout;
use crate::matrix::Matrix;
use crate::matrix::random::Data;
use crate::numeric::ElementType;
use crate::runtime::{Buffer, Device, Slice, SliceMut, Stream};

/// The memory of one run, in the order of its [`Canonical`] problem.
pub(crate) struct Run<'a> {
    inputs: Operands<Slice<'a>>,
    d: SliceMut<'a>,
    /// B, if it was packed for the CPU.
    panels: Option<&'a families::cpu::Weights>,
}

/// A kernel that is loaded for a problem also runs it with a smaller M, if its rows vary, and with other
/// values of alpha and beta that need the same steps.
impl Operator for Plan {
    type Problem = Canonical;
    type Operands<'a> = Run<'a>;
    type Trial = Trial;

    const FAMILIES: &'static [Listing<Self>] = families::ALL;

    fn tuning_key(problem: &Canonical) -> String {
        problem.tuning_key()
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

/// `a * b` on `device`, in the accumulator's type. A product of integers that i32 does not hold is refused.
///
/// ```
/// use wavemma::{Device, Matrix, f16};
///
/// let a = Matrix::from_slice(1, 2, &[1.0, 2.0].map(f16::from_f32))?;
/// let b = Matrix::from_slice(2, 2, &[3.0, 4.0, 5.0, 6.0].map(f16::from_f32))?;
/// let d = wavemma::matmul(&Device::open("auto")?, &a, &b)?;
/// assert_eq!(d.to_vec::<f32>()?, [13.0, 16.0]);
/// # Ok::<(), wavemma::Error>(())
/// ```
pub fn matmul(device: &Device, a: &Matrix, b: &Matrix) -> Result<Matrix> {
    let problem = Problem::of(a, b)?;
    let plan = Plan::new(
        device,
        if problem.may_exceed_i32() { problem.output(ElementType::F64) } else { problem },
    )?;
    let mut d = plan.output_buffer()?;
    let (a_buffer, b_buffer) = (device.upload_matrix(a)?, device.upload_matrix(b)?);
    plan.run(&device.stream()?, Inputs::new(&a_buffer, &b_buffer), &mut d)?;
    d.to_matrix(a.rows(), b.cols(), Layout::RowMajor)?.rounded(problem.output_type())
}

impl Problem {
    /// The plain product of these two matrices, with a row-major D.
    pub fn of(a: &Matrix, b: &Matrix) -> Result<Self> {
        let problem = Self::of_sizes(
            [a, b].map(Matrix::element_type),
            [a, b].map(|it| [it.rows(), it.cols()]),
        )?;
        Ok(problem.layouts([a.layout(), b.layout(), Layout::RowMajor]))
    }

    /// The same for row-major matrices of these types, rows and columns.
    pub(crate) fn of_sizes(
        [a, b]: [ElementType; 2],
        [[m, k], [other_k, n]]: [[usize; 2]; 2],
    ) -> Result<Self> {
        if k != other_k {
            let way_out = match (k == n, m == other_k) {
                (true, _) => "; transposing B would make them fit",
                (_, true) => "; transposing A would make them fit",
                _ => "",
            };
            let rule = format!(
                "A is {m} x {k} and B is {other_k} x {n}, but A must have as many columns as B has rows{way_out}"
            );
            return Err(Error::invalid("A and B", rule));
        }
        let is_quantised = matches!(b, ElementType::I8 | ElementType::U8 | ElementType::I4);
        let problem = Self::new(Shape::new(m, n, k), a).b_type(b);
        if a != b && !(is_quantised && problem.lengths().is_ok()) {
            let rule = format!(
                "A holds {a} and B holds {b}; convert both to one type, as --dtype and `Matrix::converted` do"
            );
            return Err(Error::invalid("A and B", rule));
        }
        Ok(problem)
    }
}
