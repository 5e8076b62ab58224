//! The micro-kernel on Intel's matrix unit: 32 x 32 accumulators in four of its eight registers.

use std::arch::asm;

use super::simd::prefetch;
use super::tile::Tile;
use super::{Format, LINE_BYTES, STEP_WORDS};

/// A register has this many rows, each of this many words.
pub(super) const SIDE: usize = 16;

/// The instructions, by the index of a pair of formats in here.
pub(super) const FORMATS: [[Format; 2]; 5] = [
    [Format::Bf16, Format::Bf16],
    [Format::U8, Format::I8],
    [Format::I8, Format::U8],
    [Format::I8, Format::I8],
    [Format::U8, Format::U8],
];

/// The unit's operations, on registers that are named by number. They are unsafe because the
/// thread must be between `configure` and `release`, and pointers must be good for 16 lines.
pub(super) trait MatrixUnit: 'static {
    unsafe fn configure();
    unsafe fn release();
    unsafe fn zero<const T: usize>();
    /// If `once`, the lines are not kept in the first cache.
    unsafe fn load<const T: usize>(from: *const u8, stride: usize, once: bool);
    unsafe fn store<const T: usize>(to: *mut u8, stride: usize);
    unsafe fn add_products<const ACCUMULATOR: usize, const LEFT: usize, const RIGHT: usize>(
        formats: usize,
    );
}

/// Rust's intrinsics for it are not stable. The compiler never uses the registers itself.
pub(super) struct Amx;

impl MatrixUnit for Amx {
    unsafe fn configure() {
        const PALETTE: u8 = 1;
        let mut configuration = [0u8; 64];
        configuration[0] = PALETTE;
        for register in 0..8 {
            configuration[16 + 2 * register] = LINE_BYTES as u8;
            configuration[48 + register] = SIDE as u8;
        }
        // SAFETY: it reads these 64 bytes; the caller vouches for the unit.
        unsafe { asm!("ldtilecfg [{}]", in(reg) &configuration, options(nostack, readonly)) }
    }

    unsafe fn release() {
        // SAFETY: the caller vouches for the unit.
        unsafe { asm!("tilerelease", options(nostack, nomem)) }
    }

    #[inline(always)]
    unsafe fn zero<const T: usize>() {
        // SAFETY: the caller vouches for the unit.
        unsafe { asm!("tilezero tmm{}", const T, options(nostack, nomem)) }
    }

    #[inline(always)]
    unsafe fn load<const T: usize>(from: *const u8, stride: usize, once: bool) {
        // SAFETY: the caller vouches for the unit and the memory.
        unsafe {
            if once {
                asm!("tileloaddt1 tmm{}, [{} + {}]", const T, in(reg) from, in(reg) stride, options(nostack, readonly));
            } else {
                asm!("tileloadd tmm{}, [{} + {}]", const T, in(reg) from, in(reg) stride, options(nostack, readonly));
            }
        }
    }

    #[inline(always)]
    unsafe fn store<const T: usize>(to: *mut u8, stride: usize) {
        // SAFETY: the caller vouches for the unit and the memory.
        unsafe {
            asm!("tilestored [{} + {}], tmm{}", in(reg) to, in(reg) stride, const T, options(nostack))
        }
    }

    #[inline(always)]
    unsafe fn add_products<const ACCUMULATOR: usize, const LEFT: usize, const RIGHT: usize>(
        formats: usize,
    ) {
        macro_rules! issue {
            ($name:literal) => {
                // SAFETY: the caller vouches for the unit.
                unsafe {
                    asm!(
                        concat!($name, " tmm{}, tmm{}, tmm{}"),
                        const ACCUMULATOR, const LEFT, const RIGHT, options(nostack, nomem)
                    )
                }
            };
        }
        match FORMATS[formats] {
            [Format::U8, Format::I8] => issue!("tdpbusd"),
            [Format::I8, Format::U8] => issue!("tdpbsud"),
            [Format::I8, Format::I8] => issue!("tdpbssd"),
            [Format::U8, Format::U8] => issue!("tdpbuud"),
            _ => issue!("tdpbf16ps"),
        }
    }
}

/// A tile of one register's rows, or two if `TALL`, and one register's columns, or two if `WIDE`.
///
/// # Safety
/// The unit is configured, and the memory is as [`Tile`] says.
pub(super) unsafe fn multiply<U: MatrixUnit, const F: usize, const TALL: bool, const WIDE: bool>(
    tile: &Tile,
) {
    /// Runs the body for each register of accumulators that is in use, with its offset at this stride.
    macro_rules! each_sum {
        ($register:ident, $offset:ident, $stride:expr, $body:expr) => {
            each_sum!($register, $offset, $stride, $body, 0 1 2 3)
        };
        ($register:ident, $offset:ident, $stride:expr, $body:expr, $($number:literal)*) => {{$({
            const $register: usize = $number;
            let (down, across) = (usize::from($register >= 2), usize::from($register & 1 != 0));
            let $offset = down * SIDE * $stride + across * LINE_BYTES;
            if (TALL || down == 0) && (WIDE || across == 0) {
                $body
            }
        })*}};
    }
    let (mut left, mut right) = (tile.left, tile.right);
    let (left_stride, right_stride) = (tile.left_stride, tile.right_stride);
    let rows = if TALL { 2 * SIDE } else { SIDE };
    let steps = tile.words / STEP_WORDS;
    let (rows_a_step, mut fetched) = (rows.div_ceil(steps.max(1)), 0);
    // A deep panel would push the left operand out of the first cache.
    let once = tile.words > 64;
    // SAFETY: every access is one that `Tile` describes.
    unsafe {
        if tile.from.is_null() {
            each_sum!(ACCUMULATOR, _offset, 0, U::zero::<ACCUMULATOR>());
        } else {
            let stride = tile.from_stride;
            each_sum!(
                ACCUMULATOR,
                offset,
                stride,
                U::load::<ACCUMULATOR>(tile.from.add(offset), stride, false)
            );
        }
        for step in 0..steps {
            if !TALL {
                for offset in (0..2 * SIDE * LINE_BYTES).step_by(LINE_BYTES) {
                    prefetch(right.wrapping_add(tile.lead_bytes + offset), false);
                }
            }
            // Each load comes as late as it can: it must wait for its register's last product.
            U::load::<4>(left, left_stride, false);
            U::load::<6>(right, right_stride, once);
            U::add_products::<0, 4, 6>(F);
            if WIDE {
                U::load::<7>(right.add(LINE_BYTES), right_stride, once);
                U::add_products::<1, 4, 7>(F);
            }
            if TALL {
                U::load::<5>(left.add(SIDE * left_stride), left_stride, false);
                U::add_products::<2, 5, 6>(F);
            }
            if TALL && WIDE {
                U::add_products::<3, 5, 7>(F);
            }
            left = left.wrapping_add(LINE_BYTES);
            right = right.wrapping_add(STEP_WORDS * right_stride);
            tile.ahead.fetch(step);
            for row in fetched..rows.min(fetched + rows_a_step) {
                let to = tile.to.add(row * tile.to_stride);
                prefetch(to, true);
                prefetch(to.add(usize::from(WIDE) * LINE_BYTES), true);
            }
            fetched += rows_a_step;
        }
        let stride = tile.to_stride;
        each_sum!(
            ACCUMULATOR,
            offset,
            stride,
            U::store::<ACCUMULATOR>(tile.to.add(offset), stride)
        );
    }
}
