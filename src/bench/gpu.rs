//! Verifying and timing one plan and its peers, on a GPU or the emulator.

use itertools::Itertools;

use super::blas_lt::BlasLt;
use super::clock::Clock;
use super::sparse_lt::SparseLt;
use super::{Against, Candidate, Measurement};
use crate::engine::contest;
use crate::engine::timing::{self, Effort, Timer};
use crate::error::Result;
use crate::matrix::random::Data;
use crate::ops::gemm::{Inputs, Plan, Trial};
use crate::runtime::{Buffer, Stream};

type Run<'a> = Box<dyn FnMut(&Stream, &mut Buffer) -> Result<()> + 'a>;

/// One way to compute D from a trial's inputs.
struct Side<'a> {
    name: String,
    run: Run<'a>,
    is_verified: bool,
}

impl<'a> Side<'a> {
    fn new(name: &str, run: impl FnMut(&Stream, &mut Buffer) -> Result<()> + 'a) -> Self {
        Self { name: name.to_owned(), run: Box::new(run), is_verified: false }
    }
}

/// The fastest of the library's choices. A 2:4 operand is multiplied with its zeros.
fn dense_vendor<'a>(
    mut peer: BlasLt,
    plan: &Plan,
    trial: &'a Trial,
    timer: &mut Timer,
    d: &mut Buffer,
) -> Result<Side<'a>> {
    peer.keep_fastest(plan.problem(), trial, timer, d)?;
    let side = Side::new(peer.name(), move |stream, d| peer.run(0, stream, &trial.a, &trial.b, d));
    Ok(Side { is_verified: true, ..side })
}

/// Its problem is not the trial's, so it is verified here.
fn plain<'a>(plan: &Plan, trial: &'a Trial, stream: &Stream) -> Result<Side<'a>> {
    let plan = Plan::new(plan.device(), plan.problem().plain())?;
    let mut d = plan.output_buffer()?;
    plan.run(stream, trial.operands(), &mut d)?;
    plan.verify(Inputs::new(&trial.a, &trial.b), &d)?;
    Ok(Side::new(&plan.kernel_name(), move |stream, d| plan.run(stream, trial.operands(), d)))
}

/// Random inputs, on which each of `rivals` is right, as it is on small integers; and their times.
fn heat(rivals: &[Plan], timer: &mut Timer, d: &mut Buffer) -> Result<(Trial, Vec<Candidate>)> {
    let names = Vec::from_iter(rivals.iter().map(Plan::kernel_name));
    let run = |index: usize, stream: &Stream, trial: &Trial, d: &mut Buffer| {
        rivals[index].run(stream, trial.inputs(), d)
    };
    let (_, rejected, trial) = contest::sift(&rivals[0], (&timer.stream, d), &names, &run)?;
    rejected.into_iter().try_for_each(|(_, error)| Err(error))?;
    let efforts = [timing::CHOOSING, timing::MEASURING];
    let times = timer.heat(rivals.len(), efforts, |index, stream| run(index, stream, &trial, d))?;
    let timed = names.into_iter().zip(times);
    Ok((trial, timed.map(|(kernel, time)| Candidate::new(kernel, time.device)).collect()))
}

/// `rivals` are none, or plans of the same problem of which the first has `plan`'s kernel.
pub(super) fn measure(
    name: &str,
    (plan, rivals): (&Plan, &[Plan]),
    against: Against,
    effort: Effort,
) -> Result<Measurement> {
    let (device, problem, kernel) = (plan.device(), plan.problem(), plan.kernel_name());
    // The vendors' libraries work on the current device.
    let _current = device.enter()?;
    let blas_lt = if against == Against::Vendor { BlasLt::new(device, problem)? } else { None };
    // All sides are timed on one buffer, so that where it lies in memory favours none.
    let (mut timer, mut d) = (Timer::new(device)?, plan.output_buffer()?);
    let (trial, candidates) = if rivals.is_empty() {
        plan.self_test(Data::SmallIntegers)?;
        (Trial::new(plan, Data::Random)?, Vec::new())
    } else {
        heat(rivals, &mut timer, &mut d)?
    };
    let fastest =
        candidates.iter().position_min_by(|x, y| x.microseconds.total_cmp(&y.microseconds));

    let mut peer =
        blas_lt.map(|it| dense_vendor(it, plan, &trial, &mut timer, &mut d)).transpose()?;
    let mut dense = None;
    if against == Against::Vendor && problem.sparse_operand().is_some() {
        let sparse_lt = SparseLt::new(problem, &timer.stream, [&trial.a, &trial.b], &mut d)?;
        let side = sparse_lt.map(|mut it| Side::new(it.name(), move |stream, d| it.run(stream, d)));
        dense = std::mem::replace(&mut peer, side);
    }
    let has_peer = peer.is_some() || against == Against::Plain;
    let dense_side = dense.as_ref().map(|_| 1 + usize::from(peer.is_some()));
    let ours = Side::new(&kernel, |stream, d| plan.run(stream, trial.inputs(), d));
    let mut sides = Vec::from_iter([Some(ours), peer, dense].into_iter().flatten());
    verify(plan, &trial, &mut sides, &timer.stream)?;
    if against == Against::Plain {
        sides.push(plain(plan, &trial, &timer.stream)?);
    }
    // The heat's winner may only have been lucky, so it is timed afresh.
    let best_side = fastest.filter(|index| *index > 0).map(|index| {
        let (rival, inputs) = (&rivals[index], trial.inputs());
        sides.push(Side::new(&rival.kernel_name(), move |stream, d| rival.run(stream, inputs, d)));
        sides.len() - 1
    });

    let mut clock = Clock::of(device);
    let times = timer.race(
        sides.len(),
        effort,
        || clock.iter_mut().for_each(Clock::sample),
        |side, stream| (sides[side].run)(stream, &mut d),
    )?;
    let (ours, peer) = (times[0], has_peer.then(|| times[1]));
    let launch_us = |time: timing::Time| device.is_gpu().then_some(time.host * 1e6);
    Ok(Measurement {
        clock_mhz: clock.and_then(Clock::median_mhz),
        dense_ratio: dense_side.map(|side| times[side].device / ours.device),
        best: fastest.map(|_| {
            let side = best_side.filter(|side| times[*side].device < ours.device).unwrap_or(0);
            Candidate::new(sides[side].name.clone(), times[side].device)
        }),
        candidates,
        launch_us: launch_us(ours),
        peer_launch_us: peer.and_then(launch_us),
        ..Measurement::new(
            name,
            (device, problem, plan.workspace_bytes()),
            kernel,
            ours.device,
            peer.map(|time| time.device),
        )
    })
}

fn verify(plan: &Plan, trial: &Trial, sides: &mut [Side<'_>], stream: &Stream) -> Result<()> {
    let mut sides = Vec::from_iter(sides.iter_mut().filter(|side| !side.is_verified));
    let mut results = Vec::new();
    for side in &mut sides {
        let mut d = plan.output_buffer()?;
        (side.run)(stream, &mut d)?;
        results.push(d);
    }
    trial.check(plan, &Vec::from_iter(sides.iter().map(|side| side.name.as_str()).zip(&results)))
}
