//! Dot products of a few rows with lines that are read where they lie, once, at the memory's speed.

use super::product::{Product, Vector};
use super::simd::{Conversion, Simd, prefetch};
use super::{Format, LINE_BYTES};

/// The most rows and lines that one call takes.
pub(crate) const DOT_ROWS: usize = 4;
pub(crate) const DOT_LINES: usize = 4;

/// The arguments of a dot kernel for some number of rows. Strides count bytes.
///
/// For each row `r` and line `l`, it adds to the sum at `accumulators + r * accumulator_stride + l * accumulator_spacing`
/// the dot product of `groups * group_vectors` vectors from `left + r * left_stride` on, and as many
/// from `lines[l]` on, which it converts. A kernel for scaled lines multiplies group `g` of a line by
/// the f32 `scales[l][g]` first; for the others there is one group.
#[derive(Clone, Copy)]
pub(crate) struct Dots {
    pub groups: usize,
    pub group_vectors: usize,
    pub left: *const u8,
    pub left_stride: usize,
    pub lines: [*const u8; DOT_LINES],
    /// From each line to the next call's, whose start is asked for at the end.
    pub ahead: usize,
    /// How far along each line it asks ahead.
    pub lead_bytes: usize,
    pub scales: [*const [u8; 4]; DOT_LINES],
    pub accumulators: *mut u8,
    pub accumulator_stride: usize,
    pub accumulator_spacing: usize,
}

pub(crate) type DotFunction = unsafe fn(&Dots);

/// The kernel for one row, or else for `DOT_ROWS`, if there is one that does this conversion.
pub(super) fn find<P: Product>(
    conversion: Conversion,
    scaled: bool,
    rows: usize,
) -> Option<DotFunction> {
    macro_rules! among {
        ($($format:pat => $conversion:ident, $scaled:literal;)*) => {
            $(if const { matches!(P::FORMATS[1], $format) && (P::Simd::TUNED || matches!(Conversion::$conversion, Conversion::None)) }
                && (conversion, scaled) == (Conversion::$conversion, $scaled)
            {
                const CONVERSION: usize = Conversion::$conversion as usize;
                return Some(match rows {
                    1 => multiply::<P, CONVERSION, $scaled, 1>,
                    _ => multiply::<P, CONVERSION, $scaled, DOT_ROWS>,
                });
            })*
        };
    }
    among! {
        _ => None, false;
        Format::F32 => Bf16ToF32, false;
        Format::F32 => F16ToF32, false;
        Format::F32 => I8ToF32, false;
        Format::F32 => I8ToF32, true;
        Format::F32 => I4ToF32, false;
        Format::F32 => I4ToF32, true;
        Format::I16 => I8ToI16, false;
    }
    None
}

/// # Safety
/// The processor has `P`'s instructions, and the memory is as [`Dots`] says.
unsafe fn multiply<P: Product, const CONVERSION: usize, const SCALED: bool, const ROWS: usize>(
    dots: &Dots,
) {
    // SAFETY: passed on from the caller.
    unsafe {
        P::enter(
            #[inline(always)]
            || {
                if const { P::Simd::ROOMY || ROWS == 1 } {
                    some_lines::<P, CONVERSION, SCALED, ROWS, DOT_LINES>(dots, 0);
                } else {
                    for first in [0, 2] {
                        some_lines::<P, CONVERSION, SCALED, ROWS, 2>(dots, first);
                    }
                }
            },
        )
    }
}

#[inline(always)]
#[allow(clippy::needless_range_loop, reason = "plain loops are sure to be unrolled")]
unsafe fn some_lines<
    P: Product,
    const CONVERSION: usize,
    const SCALED: bool,
    const ROWS: usize,
    const LINES: usize,
>(
    dots: &Dots,
    first: usize,
) {
    let (conversion, bytes) = (const { Conversion::ALL[CONVERSION] }, P::Simd::BYTES);
    let stored_bytes = bytes / conversion.growth();
    let unrolled = (LINE_BYTES / stored_bytes).min(if SCALED || ROWS > 1 { 2 } else { 4 });
    // SAFETY: every access is one that `Dots` describes.
    unsafe {
        let zero = P::Simd::splat_32(0);
        let (mut accumulators, mut scales) = ([[zero; LINES]; ROWS], [zero; LINES]);
        let Dots { left, left_stride, ahead, lead_bytes, .. } = *dots;
        let length = dots.groups * dots.group_vectors * stored_bytes;
        let mut lines = [left; LINES];
        lines.copy_from_slice(&dots.lines[first..first + LINES]);
        macro_rules! add_vector {
            ($vector:expr) => {
                let mut values = [zero; LINES];
                for line in 0..LINES {
                    values[line] =
                        P::Simd::load(conversion, lines[line].add($vector * stored_bytes));
                    if SCALED {
                        values[line] = P::Simd::multiply_f32(values[line], scales[line]);
                    }
                }
                for row in 0..ROWS {
                    let from = left.add(row * left_stride + $vector * bytes);
                    let left = P::Simd::load(Conversion::None, from);
                    for line in 0..LINES {
                        accumulators[row][line] =
                            P::add(accumulators[row][line], left, values[line]);
                    }
                }
            };
        }
        for group in 0..if SCALED { dots.groups } else { 1 } {
            for line in 0..if SCALED { LINES } else { 0 } {
                let scale = dots.scales[first + line].add(group);
                scales[line] = P::Simd::splat_32(u32::from_le_bytes(scale.read()));
            }
            let (mut vector, end) = (group * dots.group_vectors, (group + 1) * dots.group_vectors);
            while vector + unrolled <= end {
                let soon = vector * stored_bytes + lead_bytes;
                let soon = if soon < length { soon } else { (soon - length).wrapping_add(ahead) };
                for line in lines {
                    prefetch(line.wrapping_add(soon), true);
                }
                for index in 0..unrolled {
                    add_vector!(vector + index);
                }
                vector += unrolled;
            }
            for vector in vector..end {
                add_vector!(vector);
            }
        }
        for row in 0..ROWS {
            for line in 0..LINES {
                let to = dots
                    .accumulators
                    .add(row * dots.accumulator_stride + (first + line) * dots.accumulator_spacing);
                match P::FORMATS[0] {
                    Format::F64 => add_lanes::<P, f64>(accumulators[row][line], to, |a, b| a + b),
                    Format::F32 | Format::Bf16 => {
                        add_lanes::<P, f32>(accumulators[row][line], to, |a, b| a + b)
                    }
                    _ => add_lanes::<P, i32>(accumulators[row][line], to, i32::wrapping_add),
                }
            }
        }
    }
}

/// Adds all the lanes of `vector` to the `T` at `to`.
#[inline(always)]
unsafe fn add_lanes<P: Product, T: bytemuck::Pod>(
    vector: Vector<P>,
    to: *mut u8,
    add: impl Fn(T, T) -> T,
) {
    let (mut lanes, count) = ([T::zeroed(); LINE_BYTES / 4], P::Simd::BYTES / size_of::<T>());
    // SAFETY: no vector is longer than a line, and the caller vouches for `to`.
    unsafe {
        lanes.as_mut_ptr().cast::<Vector<P>>().write_unaligned(vector);
        for halving in 1..=count.ilog2() {
            for lane in 0..count >> halving {
                lanes[lane] = add(lanes[lane], lanes[lane + (count >> halving)]);
            }
        }
        to.cast::<T>().write_unaligned(add(to.cast::<T>().read_unaligned(), lanes[0]));
    }
}
