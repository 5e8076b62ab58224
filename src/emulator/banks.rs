//! How many cycles a wave's access to shared memory loses to bank conflicts.
//!
//! Memory is in banks of four bytes. A wave is served in groups of lanes that depend on the width,
//! and a group takes as many cycles as the most different words that it wants of any one bank.

use crate::target::{Family, Target};

const WORD_BYTES: usize = 4;

/// The number of banks, and the group in which `lane` is served.
fn rule(target: Target, bytes: usize, writes: bool, lane: usize) -> (usize, usize) {
    let (half, quad) = (lane / 32, lane % 32 / 4);
    match (target.family(), bytes, writes) {
        (Family::Cdna4, 16, false) => (64, 2 * half + [0, 1, 1, 0, 1, 0, 0, 1][quad]),
        (Family::Cdna4, 8, false) => (64, half),
        (Family::Cdna1 | Family::Cdna2 | Family::Cdna3 | Family::Cdna3Generic, 16, false) => {
            (32, 4 * half + [0, 1, 2, 3, 1, 0, 3, 2][quad])
        }
        // As many neighbours as fill the banks once.
        _ => (32, lane * bytes.max(WORD_BYTES) / (32 * WORD_BYTES)),
    }
}

/// The cycles lost, and the most that one group takes. `bytes` is a power of two up to 16.
pub(super) fn conflicts(
    target: Target,
    bytes: usize,
    writes: bool,
    lanes: &[(usize, usize)],
) -> (u64, u32) {
    let mut wanted: Vec<[usize; 3]> = Vec::new();
    for &(lane, offset) in lanes {
        let (banks, group) = rule(target, bytes, writes, lane);
        let words = offset / WORD_BYTES..(offset + bytes).div_ceil(WORD_BYTES);
        wanted.extend(words.map(|word| [group, word % banks, word]));
    }
    // Lanes that want one word share it.
    wanted.sort_unstable();
    wanted.dedup();
    let cycles = |group: &[[usize; 3]]| {
        group.chunk_by(|a, b| a[1] == b[1]).map(<[_]>::len).max().unwrap_or(1)
    };
    let groups = wanted.chunk_by(|a, b| a[0] == b[0]).map(cycles);
    groups
        .fold((0, 1), |(lost, worst), cycles| (lost + cycles as u64 - 1, worst.max(cycles as u32)))
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Sixteen rows of 128 bytes, read in 16-byte chunks as a matrix instruction wants them.
    #[test]
    fn on_gfx950_a_swizzle_suits_one_chunk_a_lane_and_not_two() {
        let worst = |chunk: fn(usize) -> usize| {
            let lanes: Vec<_> =
                (0..64).map(|lane| (lane, lane % 16 * 128 + chunk(lane) * 16)).collect();
            conflicts(Target::named("gfx950"), 16, false, &lanes).1
        };
        assert_eq!(worst(|lane| (lane / 16) ^ (lane % 8)), 1);
        assert_eq!(worst(|lane| (lane / 16 * 2) ^ (lane % 8)), 2);
        assert_eq!(worst(|lane| lane / 16), 4);
    }
}
