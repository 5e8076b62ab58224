//! Timing several ways of doing one job on the host, in turns.

use std::thread::sleep;
use std::time::{Duration, Instant};

use super::super::timing::median;
use crate::error::Result;
use crate::ops::gemm::families::cpu::Reading;
use crate::progress::Task;

const ROUNDS: usize = 5;
/// A turn is a run of calls, since each library keeps its threads spinning after one. It lasts at
/// least this long, and its first part is not counted.
const TURN: Duration = Duration::from_millis(24);
const WARM_UP: Duration = Duration::from_millis(8);

/// The streams that each thread reads in. The faster way counts.
const STREAMS: [usize; 2] = [1, 4];

pub(super) struct Times {
    pub own_seconds: f64,
    pub fastest_peer: Option<usize>,
    pub peer_seconds: Option<f64>,
    /// Our speed over that of only reading the weights.
    pub bandwidth_ratio: Option<f64>,
}

/// Times our product, which is `run(None)`, beside each of `peers`, and perhaps beside reading so many bytes.
pub(super) fn race(
    peers: usize,
    read_bytes: Option<usize>,
    mut run: impl FnMut(Option<usize>) -> Result<()>,
) -> Result<Times> {
    let (products, reading) = (1 + peers, read_bytes.map(Reading::new).transpose()?);
    let sides = products + reading.as_ref().map_or(0, |_| STREAMS.len());
    let seconds = in_turns(sides, |side| match reading.as_ref().filter(|_| side >= products) {
        Some(reading) => {
            reading.run(STREAMS[side - products]);
            Ok(())
        }
        None => run(side.checked_sub(1)),
    })?;
    let fastest = |seconds: &[f64]| {
        seconds.iter().copied().enumerate().min_by(|one, other| one.1.total_cmp(&other.1)).unzip()
    };
    let (fastest_peer, peer_seconds) = fastest(&seconds[1..products]);
    let bandwidth_ratio = fastest(&seconds[products..]).1.map(|read| read / seconds[0]);
    Ok(Times { own_seconds: seconds[0], fastest_peer, peer_seconds, bandwidth_ratio })
}

/// Waits until the last side's threads have stopped spinning, for up to half a second.
fn settle() {
    const NAP: Duration = Duration::from_millis(5);
    let used = || {
        let mut time = libc::timespec { tv_sec: 0, tv_nsec: 0 };
        // SAFETY: the pointer is to a live `timespec`.
        unsafe { libc::clock_gettime(libc::CLOCK_PROCESS_CPUTIME_ID, &mut time) };
        Duration::new(time.tv_sec as u64, time.tv_nsec as u32)
    };
    let mut quiet_naps = 0;
    for _ in 0..100 {
        let before = used();
        sleep(NAP);
        // Other threads' time is booked only at the kernel's ticks, which can be 10 ms apart.
        quiet_naps = if used() - before < NAP / 10 { quiet_naps + 1 } else { 0 };
        if quiet_naps == 3 {
            return;
        }
    }
}

/// For each of `sides`, the median seconds of `run(side)`: of the turns, each the median of its calls.
fn in_turns(sides: usize, mut run: impl FnMut(usize) -> Result<()>) -> Result<Vec<f64>> {
    let task = Task::start("timing", ROUNDS * sides);
    let mut turns = vec![Vec::new(); sides];
    for side in (0..ROUNDS).flat_map(|round| (0..sides).map(move |turn| (round + turn) % sides)) {
        settle();
        let (start, mut samples) = (Instant::now(), Vec::new());
        while samples.is_empty() || start.elapsed() < TURN {
            let before = start.elapsed();
            run(side)?;
            let after = start.elapsed();
            // A call that takes a whole turn gains nothing from one before it.
            if before >= WARM_UP || after >= TURN {
                samples.push((after - before).as_secs_f64());
            }
        }
        turns[side].extend(median(samples));
        task.advance(1);
    }
    Ok(turns.into_iter().filter_map(median).collect())
}
