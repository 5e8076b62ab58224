//! The data movement that packing is made of: converting a run, transposing and interleaving.

use super::LINE_BYTES;
use super::simd::{Conversion, Simd};

/// The functions of one level, which the processor must have.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Moves {
    convert: unsafe fn(Conversion, &[u8], &mut [u8]),
    transpose: unsafe fn(Transposition),
    interleave: unsafe fn(&[u8], usize, usize, &mut [u8], usize, usize),
    /// Transposition takes squares whose lines are this long.
    pub vector_bytes: usize,
}

#[derive(Clone, Copy)]
struct Transposition {
    from: *const u8,
    from_stride: usize,
    to: *mut u8,
    to_stride: usize,
    lines: usize,
    words: usize,
    word_bytes: usize,
}

impl Moves {
    /// # Safety
    /// The processor has `S`'s instructions.
    pub(super) const unsafe fn of<S: Simd>() -> Self {
        Self {
            convert: convert::<S>,
            transpose: transpose::<S>,
            interleave: interleave::<S>,
            vector_bytes: S::BYTES,
        }
    }

    /// Fills `to` from the start of `from`.
    #[inline]
    pub(crate) fn convert(&self, conversion: Conversion, from: &[u8], to: &mut [u8]) {
        // SAFETY: whoever made `self` vouched for the instructions.
        unsafe { (self.convert)(conversion, from, to) }
    }

    /// Word `w` of line `l` becomes word `l` of line `w`. Both counts fill whole vectors.
    pub(crate) fn transpose(
        &self,
        (from, from_stride): (&[u8], usize),
        (to, to_stride): (&mut [u8], usize),
        [lines, words]: [usize; 2],
        word_bytes: usize,
    ) {
        if lines == 0 || words == 0 {
            return;
        }
        assert!(matches!(word_bytes, 4 | 8));
        assert!(((lines | words) * word_bytes) & (self.vector_bytes - 1) == 0);
        let from = from[..(lines - 1) * from_stride + words * word_bytes].as_ptr();
        let to = to[..(words - 1) * to_stride + lines * word_bytes].as_mut_ptr();
        let job = Transposition { from, from_stride, to, to_stride, lines, words, word_bytes };
        // SAFETY: both rectangles were just sliced, and consist of whole squares.
        unsafe { (self.transpose)(job) }
    }

    /// Makes words of one element from each of the `count` runs that `from` is made of. Each
    /// `panel_bytes` of them go `to_stride` further on.
    pub(crate) fn interleave(
        &self,
        (from, from_stride): (&[u8], usize),
        count: usize,
        (to, to_stride): (&mut [u8], usize),
        panel_bytes: usize,
    ) {
        // SAFETY: whoever made `self` vouched for the instructions.
        unsafe { (self.interleave)(from, from_stride, count, to, to_stride, panel_bytes) }
    }
}

/// # Safety
/// The processor has `S`'s instructions.
unsafe fn convert<S: Simd>(conversion: Conversion, from: &[u8], to: &mut [u8]) {
    macro_rules! one_loop_each {
        ($($name:ident)*) => {
            match conversion {
                $(Conversion::$name => convert_run::<S>(Conversion::$name, from, to),)*
            }
        };
    }
    // SAFETY: passed on from the caller.
    unsafe {
        S::enter(
            #[inline(always)]
            || {
                one_loop_each!(
                    None FlipSign Tf32ToF32 Bf16ToF32 F16ToF32 I8ToF32 U8ToF32 I4ToF32 I8ToI16 U8ToI16
                )
            },
        )
    }
}

#[inline(always)]
unsafe fn convert_run<S: Simd>(conversion: Conversion, from: &[u8], to: &mut [u8]) {
    let from = &from[..to.len().div_ceil(conversion.growth())];
    let (vectors, stored_bytes) = (to.len() / S::BYTES, S::BYTES / conversion.growth());
    // SAFETY: both slices hold this many vectors, and none is longer than a line.
    unsafe {
        for index in 0..vectors {
            let vector = S::load(conversion, from.as_ptr().add(index * stored_bytes));
            to.as_mut_ptr().cast::<S::Vector>().add(index).write_unaligned(vector);
        }
        let (from, to) = (&from[vectors * stored_bytes..], &mut to[vectors * S::BYTES..]);
        if !to.is_empty() {
            let mut line = [0; LINE_BYTES];
            line[..from.len()].copy_from_slice(from);
            let vector = S::load(conversion, line.as_ptr());
            line.as_mut_ptr().cast::<S::Vector>().write_unaligned(vector);
            to.copy_from_slice(&line[..to.len()]);
        }
    }
}

/// # Safety
/// The processor has `S`'s instructions, and both rectangles are whole squares of good memory.
unsafe fn transpose<S: Simd>(job: Transposition) {
    let Transposition { from, from_stride, to, to_stride, lines, words, word_bytes } = job;
    let side = S::BYTES / word_bytes;
    // SAFETY: each square lies in the rectangles.
    unsafe {
        S::enter(
            #[inline(always)]
            move || {
                for line in (0..lines).step_by(side) {
                    for word in (0..words).step_by(side) {
                        let from = from.add(line * from_stride + word * word_bytes);
                        let to = to.add(word * to_stride + line * word_bytes);
                        if word_bytes == 4 {
                            S::transpose(from, from_stride, to, to_stride);
                            continue;
                        }
                        for word in 0..S::BYTES / 8 {
                            for line in 0..S::BYTES / 8 {
                                let from = from.add(line * from_stride + 8 * word);
                                to.add(word * to_stride + 8 * line)
                                    .copy_from_nonoverlapping(from, 8);
                            }
                        }
                    }
                }
            },
        )
    }
}

/// # Safety
/// The processor has `S`'s instructions.
unsafe fn interleave<S: Simd>(
    from: &[u8],
    from_stride: usize,
    count: usize,
    to: &mut [u8],
    to_stride: usize,
    panel_bytes: usize,
) {
    // SAFETY: passed on from the caller.
    unsafe {
        S::enter(
            #[inline(always)]
            move || match count {
                1 => interleave_runs::<S, 1>(from, from_stride, to, to_stride, panel_bytes),
                2 => interleave_runs::<S, 2>(from, from_stride, to, to_stride, panel_bytes),
                _ => interleave_runs::<S, 4>(from, from_stride, to, to_stride, panel_bytes),
            },
        )
    }
}

/// The runs make whole panels, which are whole vectors.
#[inline(always)]
fn interleave_runs<S: Simd, const COUNT: usize>(
    from: &[u8],
    from_stride: usize,
    to: &mut [u8],
    to_stride: usize,
    panel_bytes: usize,
) {
    let (element, run_bytes) = (4 / COUNT, from.len() - (COUNT - 1) * from_stride);
    let (mut read, mut panel) = (0, 0);
    while read < run_bytes {
        for vector in to[panel..][..panel_bytes].chunks_exact_mut(S::BYTES) {
            let mut words = [0u32; LINE_BYTES / 4];
            for run in 0..COUNT {
                let piece = &from[run * from_stride + read..][..S::BYTES / COUNT];
                for (lane, word) in words[..S::BYTES / 4].iter_mut().enumerate() {
                    let mut bytes = [0; 4];
                    bytes[..element].copy_from_slice(&piece[lane * element..][..element]);
                    *word |= u32::from_le_bytes(bytes) << (8 * element * run);
                }
            }
            vector.copy_from_slice(&bytemuck::bytes_of(&words)[..S::BYTES]);
            read += S::BYTES / COUNT;
        }
        panel += to_stride;
    }
}
