//! Timing several ways of doing one job, in turns.

use std::ops::Range;
use std::time::Instant;

use itertools::Itertools;

use crate::error::Result;
use crate::numeric::ElementType;
use crate::progress::Task;
use crate::runtime::{Buffer, Device, Stream};

/// How long to go on for.
#[derive(Clone, Copy)]
pub(crate) struct Effort {
    fewest_rounds: usize,
    most_rounds: usize,
    /// For each side.
    seconds: f64,
    /// The first round loads what is loaded lazily; the last tells how long one takes.
    untimed_rounds: usize,
}

impl Effort {
    pub(crate) fn at_least(self, untimed: usize, timed: usize) -> Self {
        Self {
            fewest_rounds: self.fewest_rounds.max(timed),
            most_rounds: self.most_rounds.max(timed),
            untimed_rounds: self.untimed_rounds.max(untimed),
            ..self
        }
    }
}

const GLANCING: Effort =
    Effort { fewest_rounds: 1, most_rounds: 1, seconds: 0.0, untimed_rounds: 1 };
/// For the cost models' timings, which are many and need not be exact one by one.
#[cfg(test)]
pub(crate) const SURVEYING: Effort =
    Effort { fewest_rounds: 3, most_rounds: 5, seconds: 0.004, untimed_rounds: 1 };
pub(crate) const CHOOSING: Effort =
    Effort { fewest_rounds: 5, most_rounds: 20, seconds: 0.02, untimed_rounds: 2 };
pub(crate) const MEASURING: Effort =
    Effort { fewest_rounds: 5, most_rounds: 200, seconds: 0.15, untimed_rounds: 2 };

/// The rounds that are queued before the host waits for them.
const BURST: usize = 10;

/// The median seconds of one side's runs.
#[derive(Clone, Copy)]
pub(crate) struct Time {
    pub device: f64,
    /// What it takes to queue one.
    pub host: f64,
}

pub(crate) struct Timer {
    pub stream: Stream,
    /// Writing it evicts the operands from L2, and keeps the GPU busy while the host queues a call.
    flush: Buffer,
}

pub(crate) fn median<T: Copy + PartialOrd>(mut samples: Vec<T>) -> Option<T> {
    samples.sort_by(|left, right| left.partial_cmp(right).unwrap_or(std::cmp::Ordering::Equal));
    samples.get(samples.len() / 2).copied()
}

impl Timer {
    pub(crate) fn new(device: &Device) -> Result<Self> {
        // AMD's last level of cache is up to 256 MiB, and is not what its runtime calls L2.
        let bytes =
            if device.is_gpu() { (4 * device.properties().l2_bytes).max(256 << 20) } else { 0 };
        Ok(Self { stream: device.stream()?, flush: device.zeros(ElementType::U8, bytes)? })
    }

    /// As [`race`](Self::race), for many sides whose order must be that of races between two. Long runs get
    /// the second effort, since the clock that the card's power allows takes time to fall. Short ones go in
    /// small fields, since the cache holds the code of only a few.
    pub(crate) fn heat(
        &mut self,
        sides: usize,
        [usual, for_long]: [Effort; 2],
        mut run: impl FnMut(usize, &Stream) -> Result<()>,
    ) -> Result<Vec<Time>> {
        const SHORT_SECONDS: f64 = 40e-6;
        const LONG_SECONDS: f64 = 100e-6;
        const SMALL_FIELD: usize = 3;
        let mut race = |field: Range<usize>, effort| {
            self.race(field.len(), effort, || (), |side, stream| run(field.start + side, stream))
        };
        let first = race(0..sides, GLANCING)?;
        if first.iter().any(|it| it.device < SHORT_SECONDS) {
            let fields = (0..sides).step_by(SMALL_FIELD).map(|at| at..sides.min(at + SMALL_FIELD));
            return fields.map(|field| race(field, usual)).flatten_ok().collect();
        }
        let is_long = first.iter().all(|it| it.device > LONG_SECONDS);
        race(0..sides, if is_long { for_long } else { usual })
    }

    /// The time of `run(side, stream)` for each of `sides`. `midway` is called now and then, under load.
    pub(crate) fn race(
        &mut self,
        sides: usize,
        effort: Effort,
        mut midway: impl FnMut(),
        mut run: impl FnMut(usize, &Stream) -> Result<()>,
    ) -> Result<Vec<Time>> {
        let mut burst = |rounds: usize, samples: &mut [Vec<Time>]| -> Result<()> {
            let mut spans = Vec::new();
            // Each round starts one side later, so that none always follows the same other.
            for side in
                (0..rounds).flat_map(|round| (0..sides).map(move |turn| (round + turn) % sides))
            {
                self.stream.fill_bytes(&mut self.flush, 0)?;
                let start = self.stream.event()?;
                let called = Instant::now();
                run(side, &self.stream)?;
                spans.push((side, called.elapsed().as_secs_f64(), start, self.stream.event()?));
            }
            for (index, (side, host, start, end)) in spans.iter().enumerate() {
                samples[*side].push(Time { device: end.since(start)?.as_secs_f64(), host: *host });
                if index == spans.len() / 2 {
                    midway();
                }
            }
            Ok(())
        };

        let mut samples = vec![Vec::new(); sides];
        burst(effort.untimed_rounds, &mut samples)?;
        let round: f64 = samples
            .iter_mut()
            .filter_map(|side| side.drain(..).next_back())
            .map(|it| it.device)
            .sum();
        let rounds = ((effort.seconds * sides as f64 / round) as usize)
            .clamp(effort.fewest_rounds, effort.most_rounds);
        let task = Task::start("timing", rounds);
        for done in (0..rounds).step_by(BURST) {
            burst(BURST.min(rounds - done), &mut samples)?;
            task.advance(BURST);
        }
        let middle = |side: Vec<Time>| {
            let (device, host) = side.iter().map(|time| (time.device, time.host)).unzip();
            Some(Time { device: median(device)?, host: median(host)? })
        };
        Ok(samples.into_iter().filter_map(middle).collect())
    }
}
