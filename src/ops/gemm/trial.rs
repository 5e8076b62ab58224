//! Seeded inputs for a plan, and the check of what is made from them.

use super::inputs::Packing;
use super::packed::expanded;
use super::problem::{Operand, Operands, View};
use super::{Inputs, PackedWeights, Plan};
use crate::error::Result;
use crate::matrix::random::{Data, PIECE};
use crate::numeric::ElementType;
use crate::progress::Task;
use crate::runtime::{Buffer, Device, Memory};

/// How many pieces go to the device at a time.
const PIECES: usize = 64;

pub(crate) struct Trial {
    data: Data,
    /// As the problem states them. A 2:4 operand is here with its zeros.
    dense: Operands<Buffer>,
    /// What runs take in the place of that operand.
    packed: Option<(Operand, PackedWeights)>,
}

impl std::ops::Deref for Trial {
    type Target = Operands<Buffer>;

    fn deref(&self) -> &Self::Target {
        &self.dense
    }
}

pub(crate) fn filled(
    device: &Device,
    element: ElementType,
    length: usize,
    data: Data,
    seed: u64,
) -> Result<Buffer> {
    let mut buffer = device.allocate(element, length)?;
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

impl Trial {
    pub(crate) fn new(plan: &Plan, data: Data) -> Result<Self> {
        let (problem, stated) = (plan.problem(), plan.problem().canonical()?.stated());
        let [a, b, _] = problem.lengths()?;
        let make = |element, length, seed| filled(plan.device(), element, length, data, seed);
        let optional = |view: Option<View>, seed| {
            view.map(|it| make(it.element, it.span() as usize, seed)).transpose()
        };
        let mut packed = None;
        let mut side = |operand, element, length, seed| match problem.sparse_view() {
            Some((sparse, view)) if sparse == operand => {
                let one = |batch| data.compressed(element, view.rows, view.cols, seed + 16 * batch);
                let matrices = (0..view.matrices() as u64).map(one).collect::<Result<Vec<_>>>()?;
                packed = Some((operand, plan.pack_compressed(&matrices)?));
                expanded(plan.device(), view, &matrices)
            }
            _ => make(element, length, seed),
        };
        let mut dense = Operands {
            a: side(Operand::A, stated.a.element, a, 1)?,
            b: side(Operand::B, stated.b.element, b, 2)?,
            c: optional(stated.adds_c().then_some(stated.d), 3)?,
            bias: optional(stated.bias_view(), 4)?,
            scales: [optional(stated.scale_views()[0], 5)?, optional(stated.scale_views()[1], 6)?],
            steps: Default::default(),
        };
        for (index, step) in stated.steps() {
            dense.steps[index] = optional(Some(step.view(stated.d)), 7 + index as u64)?;
        }
        Ok(Self { data, dense, packed })
    }

    pub(crate) fn with_b_packed(self, plan: &Plan) -> Result<Self> {
        Ok(Self { packed: Some((Operand::B, plan.pack(&self.b)?)), ..self })
    }

    fn unpacked(&self) -> Inputs<'_> {
        Inputs::of(self.dense.map(|buffer| buffer as &dyn Memory))
    }

    pub(crate) fn inputs(&self) -> Inputs<'_> {
        self.with_packed(self.unpacked())
    }

    /// A and B alone, as a run takes them.
    pub(crate) fn operands(&self) -> Inputs<'_> {
        self.with_packed(Inputs::new(&self.a, &self.b))
    }

    fn with_packed<'a>(&'a self, mut inputs: Inputs<'a>) -> Inputs<'a> {
        if let Some((operand, weights)) = &self.packed {
            let other = if *operand == Operand::A { &self.b } else { &self.a };
            (inputs.operands.a, inputs.operands.b) = (other, other);
            inputs.packed = Some(Packing::Ours(weights));
        }
        inputs
    }

    /// Checks each named result of the plan's problem on these inputs.
    pub(crate) fn check(&self, plan: &Plan, results: &[(&str, &Buffer)]) -> Result<()> {
        /// Sums of small integers wander by about 4 sqrt(K), and 9 times that under scales, so this keeps
        /// them far under 2^24.
        const DEEPEST_EXACT: usize = 1 << 32;
        let small_integers =
            self.data == Data::SmallIntegers && plan.problem().shape().k < DEEPEST_EXACT;
        let results: Vec<_> =
            results.iter().map(|(name, result)| (*name, result.whole())).collect();
        plan.check(self.unpacked(), &results, small_integers)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::engine::contest;
    use crate::{Error, Problem, Shape};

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
            trial.check(&whole, &[("the kernel", &d)]).is_ok()
        };
        assert!(passes(&whole, Data::SmallIntegers) && passes(&short, Data::Random));
        assert!(!passes(&short, Data::SmallIntegers));
    }

    #[test]
    fn candidates_that_cut_corners_are_rejected_though_they_follow_a_right_one() {
        let device = Device::open("cpu").unwrap();
        let plan = |m, k| {
            let problem = Problem::new(Shape::new(m, 8, k), ElementType::F32).strides([40, 8, 8]);
            Plan::new(&device, problem).unwrap()
        };
        let one_nan = |d: &mut Buffer| d.write_bytes(20, &f32::NAN.to_le_bytes()).unwrap();
        // Whole numbers of this size have no low bits, so only random data shows their loss.
        let cut_short = |d: &mut Buffer| d.write_bytes(0, &[0, 0]).unwrap();
        type Spoil = fn(&mut Buffer);
        let fakes: [(_, _, Spoil); 7] = [
            ("right", plan(9, 40), |_| {}),
            ("writes nothing", plan(0, 40), |_| {}),
            ("right too", plan(9, 40), |_| {}),
            ("skips the last row", plan(8, 40), |_| {}),
            ("drops the tail of K", plan(9, 32), |_| {}),
            ("emits a NaN", plan(9, 40), one_nan),
            ("loses bits", plan(9, 40), cut_short),
        ];
        let hold = |fakes: &[(&str, Plan, Spoil)]| {
            let names = Vec::from_iter(fakes.iter().map(|it| it.0.to_owned()));
            contest::hold(&plan(9, 40), &device, &names, &|index, stream, trial, d| {
                fakes[index].1.run(stream, trial.inputs(), d).map(|()| fakes[index].2(d))
            })
        };
        let verdict = hold(&fakes).unwrap();
        let rejected: Vec<&str> = verdict.rejected.iter().map(|(name, _)| name.as_str()).collect();
        assert_eq!(rejected, [1, 3, 4, 5, 6].map(|index| fakes[index].0));
        assert!([0, 2].contains(&verdict.winner.0) && verdict.winner.1 <= verdict.untuned.1);
        assert_eq!(verdict.untuned.0, 0);
        assert!(matches!(hold(&fakes[3..]), Err(Error::WrongResult { .. })));
    }
}
