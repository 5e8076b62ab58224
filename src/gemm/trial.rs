//! Seeded inputs for a plan, and the check of what is made from them.

use super::packed::expanded;
use super::{Inputs, PackedWeights, Plan};
use crate::error::Result;
use crate::matrix::random::{Data, PIECE};
use crate::numeric::ElementType;
use crate::problem::Operand;
use crate::progress::Task;
use crate::runtime::{Buffer, Device};

/// How many pieces go to the device at a time.
const PIECES: usize = 64;

pub(crate) struct Trial<'a> {
    plan: &'a Plan,
    data: Data,
    /// This and `b` are dense: a 2:4 factor is here with its zeros.
    pub a: Buffer,
    pub b: Buffer,
    /// What runs take in the place of the 2:4 factor, or else of B.
    packed: Option<PackedWeights>,
    c: Option<Buffer>,
    bias: Option<Buffer>,
    scales: [Option<Buffer>; 2],
    elementwise: [Option<Buffer>; 2],
}

fn filled(
    device: &Device,
    element: ElementType,
    length: usize,
    data: Data,
    seed: u64,
) -> Result<Buffer> {
    let mut buffer = device.zeros(element, length)?;
    let (size, step) = (buffer.size_bytes(), element.bytes(PIECES * PIECE) as usize);
    let (task, mut bytes) = (Task::start("making data", size), Vec::new());
    for (index, offset) in (0..size).step_by(step).enumerate() {
        bytes.resize(step.min(size - offset), 0);
        data.fill(&mut bytes, element, seed, index * PIECES);
        buffer.write_bytes(offset, &bytes)?;
        task.advance(bytes.len());
    }
    Ok(buffer)
}

impl<'a> Trial<'a> {
    pub(crate) fn new(plan: &'a Plan, data: Data) -> Result<Self> {
        let (problem, canonical) = (plan.problem(), plan.problem().canonical()?);
        let [a, b, d] = problem.lengths()?;
        let make = |element, length, seed| filled(plan.device(), element, length, data, seed);
        let stated = if canonical.swapped { canonical.transposed() } else { canonical };
        let scales = |side: usize| {
            let table = stated.scale_views()[side];
            table.map(|it| make(it.element, it.span() as usize, 5 + side as u64)).transpose()
        };
        let like_d =
            |has: bool, seed| has.then(|| make(problem.output_type(), d, seed)).transpose();
        let mut packed = None;
        let mut factor = |operand, element, length, seed| match problem.sparse_view() {
            Some((sparse, view)) if sparse == operand => {
                let one = |batch| data.compressed(element, view.rows, view.cols, seed + 16 * batch);
                let matrices = (0..view.matrices() as u64).map(one).collect::<Result<Vec<_>>>()?;
                packed = Some(plan.pack_compressed(&matrices)?);
                expanded(plan.device(), view, &matrices)
            }
            _ => make(element, length, seed),
        };
        Ok(Self {
            elementwise: [like_d(stated.elementwise[0], 7)?, like_d(stated.elementwise[1], 8)?],
            plan,
            scales: [scales(0)?, scales(1)?],
            data,
            a: factor(Operand::A, stated.a.element, a, 1)?,
            b: factor(Operand::B, stated.b.element, b, 2)?,
            packed,
            c: like_d(canonical.adds_c, 3)?,
            bias: stated.bias_view().map(|it| make(it.element, it.cols, 4)).transpose()?,
        })
    }

    pub(crate) fn with_b_packed(self) -> Result<Self> {
        Ok(Self { packed: Some(self.plan.pack(&self.b)?), ..self })
    }

    /// A and B alone, as a run takes them.
    pub(crate) fn factors(&self) -> Inputs<'_> {
        let is_a = self.plan.problem().sparse_operand() == Some(Operand::A);
        match &self.packed {
            Some(weights) => Inputs::packed(if is_a { &self.b } else { &self.a }, weights),
            None => Inputs::new(&self.a, &self.b),
        }
    }

    pub(crate) fn inputs(&self) -> Inputs<'_> {
        self.with_the_rest(self.factors())
    }

    fn with_the_rest<'b>(&'b self, factors: Inputs<'b>) -> Inputs<'b> {
        factors
            .gate(self.elementwise[0].as_ref())
            .residual(self.elementwise[1].as_ref())
            .c(self.c.as_ref())
            .bias(self.bias.as_ref())
            .a_scales(self.scales[0].as_ref())
            .b_scales(self.scales[1].as_ref())
    }

    /// Checks each named result of the plan's problem on these inputs.
    pub(crate) fn check(&self, results: &[(&str, &Buffer)]) -> Result<()> {
        /// Sums of small integers wander by about 4 sqrt(K), and 9 times that under scales, so this keeps
        /// them far under 2^24.
        const DEEPEST_EXACT: usize = 1 << 32;
        let small_integers =
            self.data == Data::SmallIntegers && self.plan.problem().shape().k < DEEPEST_EXACT;
        let results: Vec<_> =
            results.iter().map(|(name, result)| (*name, result.whole())).collect();
        self.plan.check(self.with_the_rest(Inputs::new(&self.a, &self.b)), &results, small_integers)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{Problem, Shape};

    /// The bound on random data lets such a kernel through, which is why both checks are made.
    #[test]
    fn one_dropped_step_of_a_deep_product_fails_on_small_integers() {
        let (device, depth) = (Device::open("cpu").unwrap(), 65536);
        let problem =
            |k| Problem::new(Shape::new(4, 4, k), ElementType::F16).strides([depth, 4, 4]);
        let [whole, short] = [depth, depth - 64].map(|k| Plan::new(&device, problem(k)).unwrap());
        let passes = |plan: &Plan, data| {
            let (trial, mut d) =
                (Trial::new(&whole, data).unwrap(), whole.output_buffer().unwrap());
            plan.run(&device.stream().unwrap(), trial.inputs(), &mut d).unwrap();
            trial.check(&[("the kernel", &d)]).is_ok()
        };
        assert!(passes(&whole, Data::SmallIntegers) && passes(&short, Data::Random));
        assert!(!passes(&short, Data::SmallIntegers));
    }
}
