//! The order of the Hopper kernel's tiles: the twin of `device/kernels/gemm/hopper/schedule.hpp`.

#[derive(Clone, Copy, bytemuck::Pod, bytemuck::Zeroable)]
#[repr(C)]
struct Divisor {
    value: u32,
    /// With an implied 2^32 added, it is 2^(32 + shift) / value, rounded up.
    multiplier: u32,
    shift: u32,
}

impl Divisor {
    fn new(value: usize) -> Self {
        let shift = value.next_power_of_two().ilog2();
        let multiplier = (1u64 << (32 + shift)).div_ceil(value as u64) as u32;
        Self { value: value as u32, multiplier, shift }
    }
}

#[derive(Clone, Copy, bytemuck::Pod, bytemuck::Zeroable)]
#[repr(C)]
pub(super) struct Schedule {
    count: u32,
    steps: u32,
    across: u32,
    /// The tiles in a matrix and in a band, the height of a band and of the last, and the parts of K.
    divisors: [Divisor; 5],
    last_band_number: u32,
    write_mask: u32,
    overlaps: u32,
    unfilled_bytes: u32,
    streams: [u32; 2],
}

/// The tiles of all the matrices, which are at most 2^30.
pub(super) struct Tiles {
    pub down: usize,
    pub across: usize,
    /// Each part of a split K has one.
    pub matrices: usize,
    pub splits: usize,
    pub steps: usize,
    /// The steps from one deferred piece of a tile to the next.
    pub spacing: usize,
    /// The height of those that are visited together.
    pub band: usize,
    /// Whether those side by side have columns in common.
    pub overlap: bool,
    /// What the copies leave out of each stage.
    pub unfilled_bytes: usize,
}

impl Schedule {
    /// `streams` says of A and B whether L2 should drop it first.
    pub(super) fn new(tiles: Tiles, streams: [bool; 2]) -> Self {
        let Tiles { down, across, matrices, splits, steps, spacing, band, overlap, .. } = tiles;
        let band = band.clamp(1, down);
        let last = (down - 1) / band;
        Self {
            count: (down * across * matrices) as u32,
            steps: steps as u32,
            across: across as u32,
            divisors: [down * across, band * across, band, down - last * band, splits]
                .map(Divisor::new),
            last_band_number: last as u32,
            write_mask: (1 << spacing.max(1).ilog2()) - 1,
            overlaps: overlap.into(),
            unfilled_bytes: tiles.unfilled_bytes as u32,
            streams: streams.map(u32::from),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::Divisor;

    #[test]
    fn a_divisor_is_exact_up_to_2_to_the_31() {
        for value in (1..300).chain([(1 << 30) - 1, 1 << 30, 641, 6_700_417]) {
            let Divisor { multiplier, shift, .. } = Divisor::new(value);
            let (value, top) = (value as u32, i32::MAX as u32);
            for x in [0, value - 1, value, top / value * value - 1, top / value * value, top] {
                let high = ((u64::from(x) * u64::from(multiplier)) >> 32) as u32;
                assert_eq!((high + x) >> shift, x / value);
            }
        }
    }
}
