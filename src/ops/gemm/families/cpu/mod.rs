//! The GEMM on the host's processor.
//!
//! A [`strategy`] picks a [`kernel`] and cuts D into tasks, which [`threads`] share. A task
//! [`pack`]s its own blocks, runs [`tiles`] or [`dots`] over them, and ends with the [`epilogue`].

mod activation;
mod bandwidth;
mod dots;
pub(crate) mod epilogue;
mod family;
mod job;
pub(crate) mod kernel;
pub(crate) mod machine;
pub(crate) mod memory;
mod operand;
mod pack;
mod strategy;
mod team;
#[cfg(test)]
mod tests;
mod threads;
mod tiles;
mod weights;

pub(crate) use bandwidth::Reading;
use epilogue::Epilogue;
use job::Job;
use machine::Machine;
use operand::Operand;
use strategy::{LONG_SEGMENT, Path, Schedule, Side, Strategy};
pub(crate) use team::{Product, Team, Ungated};
use weights::Form;
pub(crate) use weights::Weights;

use crate::error::Result;
use crate::ops::gemm::problem::{Canonical, Operands, ScaleTable, View};
use crate::progress;
use crate::threads::OpenMp;

/// Products of fewer operations are over too soon to report on.
const LONG_WORK: f64 = 1e11;

/// One way of running a problem.
#[derive(Clone, Copy, Debug)]
struct Route {
    strategy: Strategy,
    /// `None` if D is empty.
    schedule: Option<Schedule>,
}

/// A problem with its kernels and blocks chosen.
#[derive(Clone, Debug)]
pub(crate) struct Gemm {
    machine: Machine,
    problem: Canonical,
    threads: usize,
    /// With B as the problem has it, and with B packed.
    routes: [Route; 2],
    form: Form,
}

fn threads() -> usize {
    crate::threads::count().min(memory::MOST_THREADS)
}

/// A and B.
fn sides(problem: &Canonical) -> [Side; 2] {
    // Scaled elements are floats of the accumulators' type.
    let holds = |view: View| {
        if problem.scales_along_k() { problem.accumulator_type() } else { view.element }
    };
    [problem.a, problem.b.transposed()].map(|view| Side { view, holds: holds(view) })
}

/// The strategy whose right operand is the stated B, as panels.
fn on_panels(machine: &Machine, problem: &Canonical) -> Strategy {
    Strategy::new(machine, Path::Packed, problem.swapped, sides(problem), 1)
}

impl Route {
    fn new(machine: &Machine, problem: &Canonical, packed: Option<&Form>, threads: usize) -> Self {
        let strategy = match packed {
            None => Strategy::choose(machine, sides(problem), true),
            Some(form) if form.panels.is_some() => on_panels(machine, problem),
            Some(form) => {
                let mut sides = sides(problem);
                let weights = &mut sides[usize::from(!problem.swapped)].view;
                *weights = View { batches: weights.batches, ..form.view };
                Strategy::choose(machine, sides, true)
            }
        };
        Self::with(machine, problem, strategy, threads)
    }

    fn with(
        machine: &Machine,
        problem: &Canonical,
        mut strategy: Strategy,
        threads: usize,
    ) -> Self {
        if problem.needs_wide_total() {
            strategy.segment = LONG_SEGMENT;
        }
        let schedule = (problem.d.span() > 0).then(|| Schedule::new(machine, &strategy, threads));
        Self { strategy, schedule }
    }
}

impl Gemm {
    pub(crate) fn new(problem: &Canonical) -> Result<Self> {
        let (machine, threads) = (Machine::detect()?, threads());
        memory::reserve_scratches(threads)?;
        let packed = on_panels(&machine, problem);
        let form = Form::new(packed.sides[1], &packed.kernel, problem.scales_along_k());
        let routes =
            [None, Some(&form)].map(|packed| Route::new(&machine, problem, packed, threads));
        Ok(Self { machine, problem: *problem, threads, routes, form })
    }

    pub(crate) fn kernel_name(&self, packed: bool) -> String {
        self.routes[usize::from(packed)].strategy.name()
    }

    /// The name of the kernel that a run takes by default: a 2:4 B is always packed.
    pub(crate) fn name(&self) -> String {
        self.kernel_name(
            self.problem.stated().sparse == Some(crate::ops::gemm::problem::Operand::B),
        )
    }

    /// Packs the B of the problem as it was stated.
    pub(crate) fn pack(&self, b: &[u8]) -> Result<Weights> {
        let strategy = on_panels(&self.machine, &self.problem);
        memory::reserve_scratches(threads())?;
        crate::threads::run(|| {
            Weights::pack(self.form, self.machine.level, Operand::new(&strategy, 1, b))
        })
    }

    pub(crate) fn takes(&self, weights: &Weights) -> bool {
        weights.form == self.form
    }

    /// `problem` is the planned one, or that with a smaller M. Each of `operands` and `d` holds all
    /// that it spans, but for a B that `weights`, which this plan takes, stands for.
    pub(crate) fn run(
        &self,
        problem: &Canonical,
        operands: &Operands<&[u8]>,
        weights: Option<&Weights>,
        d: &mut [u8],
        team: Option<OpenMp>,
    ) -> Result<()> {
        let Team { openmp, threads } = Team::of(team)?;
        let route = if (problem.d, threads) == (self.problem.d, self.threads) {
            &self.routes[usize::from(weights.is_some())]
        } else {
            &Route::new(&self.machine, problem, weights.map(|it| &it.form), threads)
        };
        let scales = problem.scale_tables(operands.scales);
        let Some(work) = Work::new(&self.machine, route, problem, operands, &scales, weights, d)
        else {
            return Ok(());
        };
        let (schedule, sizes) =
            (work.schedule, [problem.d.batches, problem.d.rows, problem.d.cols, problem.a.cols]);
        let is_long = sizes.iter().map(|&size| size as f64).product::<f64>() > LONG_WORK;
        let progress = is_long.then(|| progress::Task::start("multiplying", schedule.tasks()));
        let is_at_hand = || openmp.is_some() || rayon::current_thread_index().is_some();
        let threads =
            if schedule.repays_handing_over || is_at_hand() { schedule.threads } else { 1 };
        threads::spread(schedule.tasks(), threads, openmp, |index, scratch| {
            work.run(index, scratch);
            progress.iter().for_each(|progress| progress.advance(1));
        });
        Ok(())
    }
}

/// All that the tasks of one product share.
struct Work<'a> {
    machine: &'a Machine,
    strategy: &'a Strategy,
    schedule: &'a Schedule,
    /// The left operand and the right, as are the next.
    operands: [Operand<'a>; 2],
    zero_points: [i32; 2],
    weights: Option<&'a Weights>,
    epilogue: Epilogue<'a>,
}

impl<'a> Work<'a> {
    /// `None` if D is empty.
    fn new(
        machine: &'a Machine,
        Route { strategy, schedule }: &'a Route,
        problem: &'a Canonical,
        operands: &'a Operands<&'a [u8]>,
        scales: &'a [Option<ScaleTable<'a>>; 2],
        weights: Option<&'a Weights>,
        d: &'a mut [u8],
    ) -> Option<Self> {
        let mut bytes = [operands.a, operands.b];
        if let Some(weights) = weights {
            bytes[usize::from(!problem.swapped)] = &weights.bytes;
        }
        let order = if strategy.transposed { [1, 0] } else { [0, 1] };
        Some(Self {
            machine,
            strategy,
            schedule: schedule.as_ref()?,
            operands: [0, 1].map(|side| Operand {
                scales: scales[order[side]].as_ref().filter(|table| table.scales.along_k()),
                windows: problem.convolution.as_ref().filter(|_| order[side] == 0),
                ..Operand::new(strategy, side, bytes[order[side]])
            }),
            zero_points: order.map(|operand| problem.zero_points[operand]),
            weights,
            epilogue: Epilogue::new(machine.level, problem, operands, scales, d),
        })
    }

    /// Each task is run once.
    #[inline]
    fn run(&self, index: usize, scratch: &mut [u8]) {
        let task = self.schedule.task(index);
        let job = Job {
            level: self.machine.level,
            leads: self.machine.leads,
            strategy: self.strategy,
            depth: 0..self.operands[0].view.cols,
            totals: &[],
            step: self.schedule.depth,
            operands: self.operands.map(|operand| Operand { batch: task.batch, ..operand }),
            zero_points: self.zero_points,
            panels: self.weights.and_then(|weights| weights.panels(task.batch)),
            epilogue: &self.epilogue,
            task,
        };
        job.run(scratch);
    }
}
