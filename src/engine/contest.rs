//! Finding the fastest of several kernels, among those that are right.

use std::collections::HashSet;

use rayon::prelude::*;

use super::Operator;
use super::timing::{self, Timer};
use crate::error::{Error, Result};
use crate::matrix::random::Data;
use crate::progress::Task;
use crate::runtime::{Buffer, Device, Stream};
use crate::threads;

/// How many go on from the short race to the long one, beside the untuned choice.
const FINALISTS: usize = 3;
/// A lead of less than this is noise, and leaves the untuned choice in place.
const LEAST_GAIN: f64 = 1.01;

/// Kernels that took no part, each with the reason.
pub(crate) type Rejected = Vec<(String, Error)>;

/// Runs one of the contenders, by its index, on a trial.
pub(crate) type Run<'a, O> =
    &'a dyn Fn(usize, &Stream, &<O as Operator>::Trial, &mut Buffer) -> Result<()>;

/// A contender's index, and its median time in seconds.
type Timed = (usize, f64);

pub(crate) struct Verdict {
    pub winner: Timed,
    /// The first contender that is right.
    pub untuned: Timed,
    pub rejected: Rejected,
}

/// Whether a failure is one kernel's own, so that the others can go on.
pub(super) fn is_own_fault(error: &Error) -> bool {
    error.is_failed_check() || matches!(error, Error::Compile { .. } | Error::OutOfMemory { .. })
}

fn digest(buffer: &Buffer) -> Result<Vec<blake3::Hash>> {
    const WINDOW_BYTES: usize = 32 << 20;
    let (size, mut hashes) = (buffer.size_bytes(), Vec::new());
    for start in (0..size).step_by(WINDOW_BYTES) {
        let bytes = buffer.whole().bytes(start..size.min(start + WINDOW_BYTES))?;
        threads::run(|| hashes.par_extend(bytes.par_chunks(1 << 20).map(blake3::hash)));
    }
    Ok(hashes)
}

/// The contenders of these `names` that get every element right, on the problem of `plan`; the others;
/// and the random inputs that they were given.
pub(crate) fn sift<O: Operator>(
    plan: &O,
    (stream, output): (&Stream, &mut Buffer),
    names: &[String],
    run: Run<'_, O>,
) -> Result<(Vec<usize>, Rejected, O::Trial)> {
    let (mut rejected, mut field) = (Vec::new(), Vec::from_iter(0..names.len()));
    let mut keep_right = |data| {
        let (trial, task) = (plan.trial(data)?, Task::start("verifying candidates", field.len()));
        // Most kernels add in the same order, and a copy of a right result needs no second check.
        let mut right_results = HashSet::new();
        for index in std::mem::take(&mut field) {
            output.fill_bytes(0xFF)?;
            let outcome = run(index, stream, &trial, output).and_then(|()| {
                let digest = digest(output)?;
                if !right_results.contains(&digest) {
                    plan.check_trial(&trial, &[(&names[index], output)])?;
                    right_results.insert(digest);
                }
                Ok(())
            });
            match outcome {
                Ok(()) => field.push(index),
                Err(error) if is_own_fault(&error) => rejected.push((names[index].clone(), error)),
                Err(Error::Interrupted) => return Err(Error::Interrupted),
                Err(error) => {
                    tracing::warn!("stopped at {}", names[index]);
                    return Err(error);
                }
            }
            task.advance(1);
        }
        Ok(trial)
    };
    keep_right(Data::SmallIntegers)?;
    let random = keep_right(Data::Random)?;
    Ok((field, rejected, random))
}

/// Verifies and times the contenders of these `names`, the untuned choice first, on the problem of `plan`.
pub(crate) fn hold<O: Operator>(
    plan: &O,
    device: &Device,
    names: &[String],
    run: Run<'_, O>,
) -> Result<Verdict> {
    let (mut timer, mut output) = (Timer::new(device)?, plan.poisoned_output()?);
    let (mut field, mut rejected, random) = sift(plan, (&timer.stream, &mut output), names, run)?;
    if field.is_empty() {
        return Err(rejected.swap_remove(0).1);
    }

    let mut race = |field: &[usize], effort| -> Result<Vec<Timed>> {
        let run = |side: usize, stream: &Stream| run(field[side], stream, &random, &mut output);
        let times = timer.race(field.len(), effort, || (), run)?;
        Ok(field.iter().copied().zip(times.iter().map(|time| time.device)).collect())
    };
    if field.len() > 1 + FINALISTS {
        let mut heat = race(&field[1..], timing::CHOOSING)?;
        heat.sort_by(|left, right| left.1.total_cmp(&right.1));
        field.splice(1.., heat[..FINALISTS].iter().map(|(index, _)| *index));
    }
    let times = race(&field, timing::MEASURING)?;
    let gains = times.iter().filter(|(_, seconds)| seconds * LEAST_GAIN < times[0].1);
    let winner = gains.min_by(|left, right| left.1.total_cmp(&right.1)).unwrap_or(&times[0]);
    Ok(Verdict { winner: *winner, untuned: times[0], rejected })
}
