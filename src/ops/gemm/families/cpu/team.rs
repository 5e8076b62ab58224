//! Several products at once, whose tasks all the threads share; and the passes that go with them.

use std::sync::{Mutex, PoisonError};

use super::epilogue::{Accumulators, Epilogue};
use super::machine::Machine;
use super::strategy::Strategy;
use super::{Route, Work, activation, memory, sides, threads};
use crate::error::Result;
use crate::numeric::ElementType::{F32, I32};
use crate::numeric::packing;
use crate::ops::gemm::problem::{Activation, Canonical, Operands, Problem, STEPS};
use crate::threads::OpenMp;

/// The tasks that each thread should get, so that all end together.
const TASKS_A_THREAD: f64 = 8.0;
/// A product of fewer rows than this takes as long, since it still reads its B.
const FREE_ROWS: usize = 32;
/// What a thread takes at a time in a pass.
const PASS_BYTES: usize = 32 << 10;

/// Each of `operands` and `d` holds all that the problem spans.
pub(crate) struct Product<'a> {
    pub group: usize,
    pub problem: Canonical,
    pub operands: Operands<&'a [u8]>,
    pub d: &'a mut [u8],
}

/// The first `rows` of a result before its activation, with no gaps.
pub(crate) struct Ungated<'a> {
    pub values: &'a [f32],
    pub rows: usize,
    /// Whether each row has two halves, of which the second multiplies the first's activation.
    pub is_gated: bool,
    /// An f32 for each row.
    pub weights: Option<&'a [u8]>,
}

/// The threads of one run.
#[derive(Clone, Copy)]
pub(crate) struct Team {
    pub(super) openmp: Option<OpenMp>,
    pub threads: usize,
}

impl Team {
    /// Rayon's, unless OpenMP's are given and can be used.
    pub(crate) fn of(openmp: Option<OpenMp>) -> Result<Self> {
        let openmp = openmp.filter(OpenMp::is_usable);
        let threads = openmp.map_or_else(super::threads, |it| it.count().min(memory::MOST_THREADS));
        memory::reserve_scratches(threads).map(|()| Self { openmp, threads })
    }

    /// Calls `work(task, scratch)` once for each of `tasks`.
    pub(crate) fn spread(self, tasks: usize, work: impl Fn(usize, &mut [u8]) + Sync) {
        threads::spread(tasks, self.threads.min(tasks), self.openmp, work);
    }

    /// A row's bits depend neither on how many rows its product has, nor on the other products.
    pub(crate) fn multiply(self, products: Vec<Product<'_>>) -> Result<()> {
        let machine = Machine::detect()?;
        let weight = |it: &Canonical| {
            (it.d.rows + FREE_ROWS) as f64 * it.d.cols as f64 * (it.a.cols + FREE_ROWS) as f64
        };
        let each = products.iter().map(|it| weight(&it.problem)).sum::<f64>()
            / (TASKS_A_THREAD * self.threads as f64);
        let (inputs, results): (Vec<_>, Vec<_>) = products
            .into_iter()
            .map(|Product { problem, operands, d, .. }| {
                // Dot products add floats in another order than tiles do, and integers slower than the matrix unit.
                let strategy = Strategy::choose(
                    &machine,
                    sides(&problem),
                    problem.accumulator_type() == I32 && !machine.amx,
                );
                let sharers = ((weight(&problem) / each).round() as usize).clamp(1, self.threads);
                (
                    (
                        Route::with(&machine, &problem, strategy, sharers),
                        problem.scale_tables(operands.scales),
                        problem,
                        operands,
                    ),
                    d,
                )
            })
            .unzip();
        let (mut works, mut ends) =
            (Vec::with_capacity(inputs.len()), Vec::with_capacity(inputs.len()));
        for ((route, scales, problem, operands), d) in inputs.iter().zip(results) {
            if let Some(work) = Work::new(&machine, route, problem, operands, scales, None, d) {
                ends.push(ends.last().unwrap_or(&0) + work.schedule.tasks());
                works.push(work);
            }
        }
        let tasks = ends.last().copied().unwrap_or(0);
        self.spread(tasks, |task, scratch| {
            let index = ends.partition_point(|end| *end <= task);
            works[index].run(task + works[index].schedule.tasks() - ends[index], scratch);
        });
        Ok(())
    }

    /// Calls `work(index, row)` for each row of `row_bytes`.
    pub(crate) fn for_each_row(
        self,
        all: &mut [u8],
        row_bytes: usize,
        work: impl Fn(usize, &mut [u8]) + Sync,
    ) {
        let rows = PASS_BYTES.div_ceil(row_bytes.max(1));
        let parts = Vec::from_iter(all.chunks_mut(rows * row_bytes.max(1)).map(Mutex::new));
        self.spread(parts.len(), |part, _| {
            let mut own = parts[part].lock().unwrap_or_else(PoisonError::into_inner);
            (part * rows..)
                .zip(own.chunks_mut(row_bytes))
                .for_each(|(index, row)| work(index, row));
        });
    }

    /// Takes `from` through the rest of the problem's epilogue, into `d`.
    pub(crate) fn finish(
        self,
        from: Ungated<'_>,
        problem: &Problem,
        steps: [Option<&[u8]>; STEPS.len()],
        d: &mut [u8],
    ) -> Result<()> {
        const PIECE: usize = 512;
        let (level, function) = (Machine::detect()?.level, problem.canonical()?.activation);
        let rest = problem
            .a_scales(None)
            .b_scales(None)
            .alpha(1.0)
            .bias(false)
            .activation(Activation::None)
            .canonical()?;
        let (operands, cols) = (Operands { steps, ..Operands::new(&[][..], &[]) }, rest.d.cols);
        let epilogue = Epilogue::new(level, &rest, &operands, &[None, None], d);
        let (width, each) = (cols << u8::from(from.is_gated), PASS_BYTES.div_ceil(4 * cols));
        let tasks = from.rows.div_ceil(each);
        self.spread(tasks, |task, scratch| {
            for (row, first) in (task * each..from.rows)
                .take(each)
                .flat_map(|row| (0..cols).step_by(PIECE).map(move |first| (row, first)))
            {
                let (own, count) = (&from.values[row * width + first..], PIECE.min(cols - first));
                let values: &mut [f32] = bytemuck::cast_slice_mut(&mut scratch[..4 * count]);
                level.enter(
                    #[inline(always)]
                    || {
                        values.copy_from_slice(&own[..count]);
                        activation::apply(function, values);
                        if from.is_gated {
                            values
                                .iter_mut()
                                .zip(&own[cols..])
                                .for_each(|(value, up)| *value *= up);
                        }
                        if let Some(weight) =
                            from.weights.map(|all| packing::value(all, F32, row) as f32)
                        {
                            values.iter_mut().for_each(|value| *value *= weight);
                        }
                    },
                );
                let accumulators =
                    Accumulators { element: F32, bytes: bytemuck::cast_slice(values), stride: 0 };
                // SAFETY: the row is in D, and is this task's alone.
                unsafe { epilogue.finish(0, row..row + 1, first..first + count, accumulators) };
            }
        });
        Ok(())
    }
}
