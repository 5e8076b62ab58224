//! How a problem is to be computed: by which kernel, which way round, and in which blocks.
//!
//! Only the blocks depend on the number of threads, and no sum depends on the blocks.

use std::ops::Range;

use super::kernel::{DOT_LINES, DOT_ROWS, Format, Kernel, STEP_WORDS};
use super::machine::Machine;
use super::threads::share;
use crate::layout::Layout;
use crate::numeric::ElementType;
use crate::ops::gemm::problem::View;

/// The most rows or columns of a task.
const LONGEST_SIDE: usize = 4096;
/// The most that a block of panels takes, and a task's accumulators. More was slower, even in a cache of 2 MiB.
const BLOCK_BYTES: usize = 256 << 10;
/// How much of a line a tile takes at a time, and the most, where panels are few.
const USUAL_BYTES: usize = 2048;
const DEEPEST_BYTES: usize = 4096;
/// The most tasks that a thread is given only to even out the load.
const MOST_ROUNDS: usize = 4;
/// Up to this many rows, transposing a wide B would cost more than transposing the result.
const SHORT_ROWS: usize = 64;
/// The cycles of work for which it pays to involve other threads at all, and each one more. In a
/// pool of more than a few, the thread that is called on is seldom awake.
const CYCLES_TO_SHARE: [usize; 2] = [20_000, 40_000];
/// What a caller outside the pool loses: it wakes one of the pool's threads, and is woken in turn.
const CYCLES_TO_HAND_OVER: usize = 110_000;
const CYCLES_A_THREAD: usize = 3000;
/// What a row of D costs where it borders on another thread's part, which prefetchers run into.
const BORDER_CYCLES: f64 = 80.0;

/// The most of the depth that is summed in one run. No sum of so many 8-bit integers wraps, and bf16's
/// instructions are too fast for the shorter one.
const SEGMENT: usize = 4096;
pub(super) const LONG_SEGMENT: usize = 16384;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Path {
    /// Tiles, over blocks that each thread packs for itself.
    Tiles,
    /// Tiles, over a right operand that was packed beforehand.
    Packed,
    /// Dot products of a few rows with lines that are not packed at all.
    Dots,
}

/// What a strategy depends on in an operand.
#[derive(Clone, Copy, Debug)]
pub(super) struct Side {
    /// Its rows are the lines.
    pub view: View,
    /// The type that a kernel must be able to hold.
    pub holds: ElementType,
}

#[derive(Clone, Copy, Debug)]
pub(super) struct Strategy {
    pub path: Path,
    pub kernel: Kernel,
    /// Whether the left operand is B, so that the accumulators are D's transpose.
    pub transposed: bool,
    /// The left operand, whose lines are the accumulators' rows, and the right.
    pub sides: [Side; 2],
    /// The most of the depth that is summed in one run.
    pub segment: usize,
}

impl Strategy {
    /// For A and B, in this order.
    pub(super) fn choose(machine: &Machine, sides: [Side; 2], allows_dots: bool) -> Self {
        let [a, b] = sides.map(|side| side.view);
        let is_contiguous = |view: View| view.layout == Layout::RowMajor;
        let larger = usize::from(b.rows >= a.rows);
        let (few, many) = (sides[1 - larger].view, sides[larger].view);
        let (path, transposed) = if allows_dots && few.rows <= DOT_ROWS && is_contiguous(many) {
            (Path::Dots, larger == 0)
        } else if few.rows <= SHORT_ROWS && many.rows >= 4 * few.rows {
            // Whichever way leaves the large operand's order as it is.
            (Path::Tiles, is_contiguous(many) == (larger == 1))
        } else {
            (Path::Tiles, false)
        };
        Self::new(machine, path, transposed, sides, larger ^ usize::from(transposed))
    }

    /// `kept` numbers the operand, left or right, whose signs must not be flipped.
    pub(super) fn new(
        machine: &Machine,
        path: Path,
        transposed: bool,
        [a, b]: [Side; 2],
        kept: usize,
    ) -> Self {
        let sides = if transposed { [b, a] } else { [a, b] };
        let machine = Machine { amx: machine.amx && path != Path::Dots, ..*machine };
        let kernel = Kernel::choose(&machine, sides.map(|side| side.holds), kept);
        let segment = match kernel.formats[0] {
            Format::F64 | Format::F32 => SEGMENT,
            Format::Bf16 => LONG_SEGMENT,
            _ => usize::MAX,
        };
        Self { path, kernel, transposed, sides, segment }
    }

    pub(super) fn name(&self) -> String {
        let [level, product] = self.kernel.name;
        let shape = match self.path {
            Path::Dots => "dots".to_owned(),
            _ => format!("{}x{}", self.kernel.rows, self.kernel.cols),
        };
        format!("{level}_{product}_{shape}{}", if self.transposed { "_t" } else { "" })
    }

    /// Whether the right operand is contiguous across its lines and meets only one tile of rows,
    /// so that it is best read in a few long streams.
    pub(super) fn streams_across(&self) -> bool {
        let [left, right] = self.sides.map(|side| side.view);
        self.path == Path::Tiles
            && right.layout == Layout::ColMajor
            && left.rows <= self.kernel.rows
    }
}

/// A grid of tasks over each matrix of accumulators, each of which goes through the whole depth.
#[derive(Clone, Copy, Debug)]
pub(super) struct Schedule {
    /// Down and across: the lines, how many a task takes at least, and the tasks.
    lines: [usize; 2],
    units: [usize; 2],
    parts: [usize; 2],
    batches: usize,
    /// The elements of the depth that are packed at a time.
    pub depth: usize,
    pub threads: usize,
    /// Whether those threads gain more than it takes to hand the work to their pool.
    pub repays_handing_over: bool,
}

/// A rectangle of one matrix of accumulators.
#[derive(Clone)]
pub(super) struct Task {
    pub batch: usize,
    pub rows: Range<usize>,
    pub cols: Range<usize>,
}

impl Schedule {
    /// For a problem with at least one sum.
    pub(super) fn new(machine: &Machine, strategy: &Strategy, threads: usize) -> Self {
        let ([left, right], kernel) = (strategy.sides.map(|side| side.view), &strategy.kernel);
        let (lines, batches, word) = ([left.rows, right.rows], left.batches, kernel.word_bytes());
        let words = left.cols.div_ceil(kernel.formats[0].per_word());
        let block_bytes = (machine.l2_bytes / 2).min(BLOCK_BYTES);
        let usual_words = match strategy.streams_across() {
            true => STEP_WORDS,
            false => words.clamp(1, USUAL_BYTES / word).next_multiple_of(STEP_WORDS),
        };
        let units = match strategy.path {
            Path::Dots => [DOT_ROWS, DOT_LINES],
            _ => [kernel.rows, kernel.cols],
        };
        let widest = (block_bytes / (usual_words * word)).clamp(units[1], LONGEST_SIDE);

        let pack_cycles = [0.6, 1.0];
        let cycles = |[rows, cols]: [usize; 2]| {
            let [rows, cols] = [rows, cols].map(|count| count as f64);
            let step =
                rows * cols / kernel.speed as f64 + rows * pack_cycles[0] + cols * pack_cycles[1];
            step * words as f64 + rows * cols / 8.0 + 1500.0
        };
        let work = (cycles(lines) * batches as f64) as usize;
        let spare = work.saturating_sub(CYCLES_TO_SHARE[usize::from(threads > 4)]);
        let threads = threads.min(1 + spare.div_ceil(CYCLES_A_THREAD));

        let counts = [0, 1].map(|axis| lines[axis].div_ceil(units[axis]));
        let extent = |axis: usize, parts: usize| counts[axis].div_ceil(parts) * units[axis];
        let fewest =
            |axis: usize, longest: usize| counts[axis].div_ceil((longest / units[axis]).max(1));
        let fewest_across = fewest(1, widest);
        let widths = fewest_across..=counts[1].min(fewest_across + MOST_ROUNDS * threads);
        let grids = widths.flat_map(|across| {
            let tallest = (block_bytes / (extent(1, across) * word)).min(LONGEST_SIDE);
            let (down, others) = (fewest(0, tallest), across * batches);
            // As many more as fill the last round of tasks, or some further rounds.
            [1, 2, MOST_ROUNDS].map(|rounds| {
                let tasks = (down * others).next_multiple_of(threads).max(rounds * threads);
                [(tasks / others).min(counts[0]), across]
            })
        });
        // Cores are seldom equally fast, so the others wait for a part of the last task. But a task that
        // only reads is best left to the core whose cache holds its part.
        let waiting = if threads > 1 && lines[0].min(lines[1]) > DOT_ROWS { 0.5 } else { 0.0 };
        let time = |&[down, across]: &[usize; 2]| {
            let size = [extent(0, down).min(lines[0]), extent(1, across)];
            let along_rows = usize::from(!strategy.transposed);
            let has_border = threads > 1 && [down, across][along_rows] > 1;
            let border = if has_border { size[1 - along_rows] as f64 * BORDER_CYCLES } else { 0.0 };
            (cycles(size) + border) * ((down * across * batches).div_ceil(threads) as f64 + waiting)
        };
        let timed = grids.map(|grid| (grid, time(&grid)));
        let parts =
            timed.min_by(|one, other| one.1.total_cmp(&other.1)).map_or([1, 1], |best| best.0);

        let deepest = match strategy.streams_across() {
            true => usual_words,
            false => (block_bytes / extent(1, parts[1])).min(DEEPEST_BYTES) / word,
        };
        let words = words.min(strategy.segment / kernel.formats[0].per_word());
        let blocks = words.div_ceil(deepest.max(STEP_WORDS)).max(1);
        let block_words = words.div_ceil(blocks).max(1).next_multiple_of(STEP_WORDS);
        let depth = block_words * kernel.formats[0].per_word();
        let threads = threads.min(parts[0] * parts[1] * batches);
        let repays_handing_over = work - work / threads > CYCLES_TO_HAND_OVER;
        Self { lines, units, parts, batches, depth, threads, repays_handing_over }
    }

    pub(super) fn tasks(&self) -> usize {
        self.parts[0] * self.parts[1] * self.batches
    }

    pub(super) fn task(&self, index: usize) -> Task {
        let [down, across] = self.parts;
        let part = |axis: usize, index: usize| {
            let (lines, unit) = (self.lines[axis], self.units[axis]);
            let units = share(lines.div_ceil(unit), self.parts[axis], index);
            units.start * unit..lines.min(units.end * unit)
        };
        let (batch, index) = (index / (down * across), index % (down * across));
        Task { batch, rows: part(0, index / across), cols: part(1, index % across) }
    }
}

/// `range` in pieces of `step`, and one empty piece if it is empty.
pub(super) fn pieces(
    range: Range<usize>,
    step: usize,
) -> impl Iterator<Item = Range<usize>> + Clone {
    let piece = move |start: usize| start..range.end.min(start + step);
    std::iter::successors(Some(piece(range.start)), move |last| {
        (last.end < range.end).then(|| piece(last.end))
    })
}
