//! Skipping the launches of a benchmark's timing loop.
//!
//! A launch that left memory as it found it, and printed nothing, would do the same again on the same memory.

use std::collections::HashMap;
use std::slice;
use std::time::Instant;

use blake3::{Hash, Hasher};

use crate::emulator::{Function, Grid, Outcome, Profile, Region};
use crate::error::Result;

/// A launch is watched if it takes this long, and several times as long as hashing the memory.
const LEAST_SECONDS: f64 = 0.05;
const SECONDS_PER_BYTE: f64 = 5e-9;

/// For each slow launch, the memory that it last left unchanged, and what it cost then.
#[derive(Default)]
pub(super) struct Repeats(HashMap<Hash, Option<(Hash, Profile)>>);

/// # Safety
/// Each of `regions` is readable.
unsafe fn digest(mut hasher: Hasher, regions: &[Region]) -> Hash {
    for &Region { start, bytes, .. } in regions {
        // SAFETY: passed on from the caller.
        let contents = unsafe { slice::from_raw_parts(start as *const u8, bytes) };
        hasher.update(&bytes.to_le_bytes()).update(contents);
    }
    hasher.finalize()
}

impl Repeats {
    /// # Safety
    /// As for [`Grid::run`]. The grid's buffers are open, and are all that the kernel reaches besides its variables.
    pub(super) unsafe fn run(&mut self, grid: &Grid<'_>, function: &Function) -> Result<Outcome> {
        let Grid { blocks, threads, shared_bytes, is_cooperative, .. } = grid;
        let arguments = function.parameters.iter().enumerate().map(|(index, it)| {
            // SAFETY: the grid has the address of an argument for each parameter.
            let start = unsafe { *grid.arguments.add(index) } as usize;
            Region { start, bytes: it.bytes, writable: false }
        });
        let buffers = grid.buffers.iter().map(|it| it.region);
        let memory = Vec::from_iter(buffers.chain(function.globals()));
        let places = Vec::from_iter(memory.iter().map(|it| it.start));
        let kernel = std::ptr::from_ref(function);
        let mut launch = Hasher::new();
        launch.update(
            format!("{:?}", (kernel, blocks, threads, shared_bytes, is_cooperative, places))
                .as_bytes(),
        );
        // SAFETY: each argument has its parameter's size.
        let launch = unsafe { digest(launch, &Vec::from_iter(arguments)) };
        // SAFETY: passed on from the caller.
        let contents = || unsafe { digest(Hasher::new(), &memory) };

        let before = self.0.contains_key(&launch).then(contents);
        if let Some(Some((unchanged, profile))) = self.0.get(&launch)
            && before == Some(*unchanged)
        {
            return Ok(Outcome { profile: profile.clone(), ..Outcome::default() });
        }
        let start = Instant::now();
        // SAFETY: passed on from the caller.
        let outcome = unsafe { grid.run(function) }?;
        let bytes: usize = memory.iter().map(|it| it.bytes).sum();
        if start.elapsed().as_secs_f64() > LEAST_SECONDS + SECONDS_PER_BYTE * bytes as f64 {
            let unchanged = before.filter(|it| outcome.printed.is_empty() && *it == contents());
            if unchanged.is_some() {
                tracing::warn!(
                    "note: kernel `{}` changed nothing when it was launched again, so its further repeats on that memory are skipped",
                    function.name
                );
            }
            self.0.insert(launch, unchanged.map(|it| (it, outcome.profile.clone())));
        }
        Ok(outcome)
    }
}
