//! Timing several ways of doing one job, in turns.

use super::clock::Clock;
use crate::error::Result;
use crate::numeric::ElementType;
use crate::progress::Task;
use crate::runtime::{Buffer, Device, Stream};

/// How long to go on for.
#[derive(Clone, Copy)]
pub(super) struct Effort {
    fewest_rounds: usize,
    most_rounds: usize,
    /// For each side.
    seconds: f64,
}

pub(super) const CHOOSING: Effort = Effort { fewest_rounds: 5, most_rounds: 20, seconds: 0.02 };
pub(super) const MEASURING: Effort = Effort { fewest_rounds: 5, most_rounds: 200, seconds: 0.15 };

/// The rounds that are queued before the host waits for them.
const BURST: usize = 10;

pub(super) struct Timer {
    pub stream: Stream,
    /// Writing it evicts the operands from L2, and keeps the GPU busy while the host queues a call.
    flush: Buffer,
}

pub(super) fn median<T: Copy + PartialOrd>(mut samples: Vec<T>) -> Option<T> {
    samples.sort_by(|left, right| left.partial_cmp(right).unwrap_or(std::cmp::Ordering::Equal));
    samples.get(samples.len() / 2).copied()
}

impl Timer {
    pub(super) fn new(device: &Device) -> Result<Self> {
        // AMD's last level of cache is up to 256 MiB, and is not what its runtime calls L2.
        let bytes =
            if device.is_gpu() { (4 * device.properties().l2_bytes).max(256 << 20) } else { 0 };
        Ok(Self { stream: device.stream()?, flush: device.zeros(ElementType::U8, bytes)? })
    }

    /// The median seconds of `run(side, stream)` for each of `sides`.
    pub(super) fn race(
        &mut self,
        sides: usize,
        effort: Effort,
        mut clock: Option<&mut Clock>,
        mut run: impl FnMut(usize, &Stream) -> Result<()>,
    ) -> Result<Vec<f64>> {
        let mut burst = |rounds: usize, samples: &mut [Vec<f64>]| -> Result<()> {
            let mut spans = Vec::new();
            // Each round starts one side later, so that none always follows the same other.
            for side in
                (0..rounds).flat_map(|round| (0..sides).map(move |turn| (round + turn) % sides))
            {
                self.stream.fill_bytes(&mut self.flush, 0)?;
                let start = self.stream.event()?;
                run(side, &self.stream)?;
                spans.push((side, start, self.stream.event()?));
            }
            for (index, (side, start, end)) in spans.iter().enumerate() {
                samples[*side].push(end.since(start)?.as_secs_f64());
                if let Some(clock) = clock.as_mut().filter(|_| index == spans.len() / 2) {
                    clock.sample();
                }
            }
            Ok(())
        };

        let mut samples = vec![Vec::new(); sides];
        // The first round loads what is loaded lazily; the second tells how long one takes.
        burst(2, &mut samples)?;
        let round: f64 = samples.iter_mut().filter_map(|side| side.drain(..).next_back()).sum();
        let rounds = ((effort.seconds * sides as f64 / round) as usize)
            .clamp(effort.fewest_rounds, effort.most_rounds);
        let task = Task::start("timing", rounds);
        for done in (0..rounds).step_by(BURST) {
            burst(BURST.min(rounds - done), &mut samples)?;
            task.advance(BURST);
        }
        Ok(samples.into_iter().filter_map(median).collect())
    }
}
