//! The micro-kernels, and the choice among them.
//!
//! A kernel multiplies *words*. A word is as wide as a sum, and holds one, two or four elements
//! that follow each other along the depth. [`Tile`] and [`Dots`] are the kernels' contracts.

#[cfg(target_arch = "x86_64")]
mod amx;
#[cfg(target_arch = "x86_64")]
pub(crate) mod avx2;
#[cfg(target_arch = "x86_64")]
pub(crate) mod avx512;
mod choice;
mod dot;
#[cfg(all(test, target_arch = "x86_64"))]
mod model;
mod moves;
#[cfg(target_arch = "aarch64")]
mod neon;
pub(crate) mod portable;
#[cfg_attr(not(target_arch = "x86_64"), allow(dead_code))]
mod product;
#[cfg_attr(not(target_arch = "x86_64"), allow(dead_code))]
pub(crate) mod simd;
mod tile;
#[cfg(target_arch = "x86_64")]
mod winograd;

pub(crate) use dot::{DOT_LINES, DOT_ROWS, DotFunction, Dots};
pub(crate) use moves::Moves;
pub(crate) use simd::Conversion;
use simd::Simd;
use tile::TileFunction;
pub(crate) use tile::{Ahead, Tile};

pub(crate) use simd::prefetch;

use super::machine::Level;
use crate::numeric::ElementType;

/// A line of the caches, and the longest vector.
pub(crate) const LINE_BYTES: usize = 64;
/// Blocks of the depth start at multiples of this.
pub(crate) const STEP_WORDS: usize = 16;

/// The type of packed elements.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(not(target_arch = "x86_64"), allow(dead_code))]
pub(crate) enum Format {
    F64,
    F32,
    Bf16,
    I16,
    I8,
    U8,
}

impl Format {
    pub(crate) const fn bytes(self) -> usize {
        match self {
            Self::F64 => 8,
            Self::F32 => 4,
            Self::Bf16 | Self::I16 => 2,
            Self::I8 | Self::U8 => 1,
        }
    }

    pub(crate) const fn word_bytes(self) -> usize {
        if matches!(self, Self::F64) { 8 } else { 4 }
    }

    /// The elements in a word.
    pub(crate) const fn per_word(self) -> usize {
        match self {
            Self::F64 | Self::F32 => 1,
            Self::Bf16 | Self::I16 => 2,
            Self::I8 | Self::U8 => 4,
        }
    }

    pub(crate) const fn sum(self) -> ElementType {
        match self {
            Self::F64 => ElementType::F64,
            Self::F32 | Self::Bf16 => ElementType::F32,
            Self::I16 | Self::I8 | Self::U8 => ElementType::I32,
        }
    }
}

/// A family of micro-kernels for one pair of formats, whose instructions the processor has.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Kernel {
    /// The level's, and the product's.
    pub name: [&'static str; 2],
    /// Of the left and the right operand. Their elements have one size.
    pub formats: [Format; 2],
    /// Of the largest tile.
    pub rows: usize,
    pub cols: usize,
    /// Tiles take depths in multiples of this.
    pub depth_words: usize,
    /// Roughly how many products of words it does in a cycle.
    pub speed: usize,
    pub moves: Moves,
    /// By rising height, the tiles of one, two and four vectors' width, as far as `cols` goes.
    tiles: &'static [(usize, [TileFunction; 3])],
    dots: fn(Conversion, bool, usize) -> Option<DotFunction>,
    /// For a kernel whose sums are too large by a number for each line of each operand.
    pub surplus: Option<Surplus>,
    /// What a thread calls before and after its tiles.
    bracket: Option<[unsafe fn(); 2]>,
}

/// How to find such numbers, for a block of the depth.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Surplus {
    of_line: unsafe fn(&[u8]) -> i32,
    of_panel: unsafe fn(&[u8], &mut [i32]),
}

impl Surplus {
    /// Of such a kernel's tiles.
    pub(crate) const MOST_ROWS: usize = 4;

    pub(crate) fn of_line(self, packed: &[u8]) -> i32 {
        // SAFETY: it is part of a kernel, whose instructions the processor has.
        unsafe { (self.of_line)(packed) }
    }

    pub(crate) fn of_panel(self, packed: &[u8], sums: &mut [i32]) {
        // SAFETY: as above.
        unsafe { (self.of_panel)(packed, sums) }
    }
}

/// One micro-kernel.
#[derive(Clone, Copy)]
pub(crate) struct Multiplier {
    pub rows: usize,
    pub cols: usize,
    /// The memory must be as [`Tile`] says, and the call within [`Kernel::with_tiles`].
    pub run: TileFunction,
}

impl Kernel {
    pub(crate) fn word_bytes(&self) -> usize {
        self.formats[0].word_bytes()
    }

    /// The words in a vector.
    pub(crate) fn lanes(&self) -> usize {
        self.moves.vector_bytes >> self.word_bytes().trailing_zeros()
    }

    /// The smallest that covers this part of the largest.
    #[inline(always)]
    pub(crate) fn tile(&self, rows: usize, cols: usize) -> Multiplier {
        let shorter = self.tiles.iter().rposition(|(height, _)| *height < rows);
        let (rows, widths) = self.tiles[shorter.map_or(0, |index| index + 1)];
        let width = usize::from(cols > self.lanes()) + usize::from(cols > 2 * self.lanes());
        Multiplier { rows, cols: self.lanes() << width, run: widths[width] }
    }

    /// The kernel for one row, or else for `DOT_ROWS`, if one converts and scales as it reads.
    pub(crate) fn dots(
        &self,
        conversion: Conversion,
        scaled: bool,
        rows: usize,
    ) -> Option<DotFunction> {
        (self.dots)(conversion, scaled, rows)
    }

    pub(crate) fn with_tiles(&self, work: impl FnOnce()) {
        let Some([before, after]) = self.bracket else { return work() };
        // SAFETY: the processor has this kernel's instructions.
        unsafe { before() };
        work();
        // SAFETY: as above.
        unsafe { after() };
    }
}

impl Level {
    /// Runs `work`, which is to be inlined, as compiled for this level's vectors.
    #[inline(always)]
    pub(crate) fn enter<R>(self, work: impl FnOnce() -> R) -> R {
        // SAFETY: a level is only ever made for a processor that has it.
        unsafe {
            match self {
                #[cfg(target_arch = "x86_64")]
                Self::Avx2 => avx2::Avx2::enter(work),
                #[cfg(target_arch = "x86_64")]
                Self::Avx512 => avx512::Avx512::enter(work),
                _ => portable::Portable::<4>::enter(work),
            }
        }
    }
}
