//! The factors that restore the range of a quantised operand.

use std::fmt;
use std::str::FromStr;

use super::View;
use crate::error::{Error, Result};
use crate::numeric::{ElementType, packing};

/// Which elements of A or B share one scale, which is an `f32` unless it is a [power of two](Self::powers_of_two).
///
/// A *channel* is a row of A or a column of B. Each matrix's scales are a row-major table with a row for
/// each block of channels and a column for each block of K, and the batches' tables follow one another.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Scales {
    pub(crate) channels: usize,
    pub(crate) depth: usize,
    pub(crate) element: ElementType,
}

/// An extent that covers any operand.
const ALL: usize = usize::MAX;

impl Scales {
    /// One for each matrix.
    pub const PER_TENSOR: Self = Self::per_block(ALL, ALL);
    /// One for each row of A, or each column of B.
    pub const PER_CHANNEL: Self = Self::per_block(1, ALL);

    /// One for each block of `channels` by `depth` of K: 1 by 128 for activations and 128 by 128 for
    /// weights are the usual ones. On a GPU the type is fp8, and `depth` a multiple of 128.
    pub const fn per_block(channels: usize, depth: usize) -> Self {
        Self { channels, depth, element: ElementType::F32 }
    }

    /// The same blocks, with each scale stored as an e8m0. gfx950 and gfx1250 apply those in their matrix
    /// instructions.
    pub const fn powers_of_two(self) -> Self {
        Self { element: ElementType::E8M0, ..self }
    }

    /// Whether they change along K, so that they cannot wait for the epilogue.
    pub(crate) fn along_k(self) -> bool {
        self.depth != ALL
    }

    pub(super) fn check(self, name: &str) -> Result<()> {
        let rule = if self.channels == 0 || self.depth == 0 {
            "a block is at least 1 by 1"
        } else if self.element != ElementType::F32 && !self.along_k() {
            "only blocks of K have powers of two; store these as f32"
        } else {
            return Ok(());
        };
        Err(Error::invalid(format!("scales of {name}"), rule))
    }

    /// Whether `scales` have one value at each step along K for a run of `lines` channels, which starts on a
    /// multiple of that.
    pub(crate) fn are_shared_by(scales: Option<Self>, lines: usize) -> bool {
        scales.is_none_or(|it| {
            !it.along_k() || it.channels == ALL || it.channels.is_multiple_of(lines)
        })
    }

    /// Their table for `operand`, whose rows are its channels.
    pub(crate) fn table(self, operand: View) -> View {
        let blocks = |extent: usize, block| if block == ALL { 1 } else { extent.div_ceil(block) };
        let (rows, cols) = (blocks(operand.rows, self.channels), blocks(operand.cols, self.depth));
        View {
            batches: operand.batches,
            batch_stride: if operand.batch_stride == 0 && operand.span() > 0 {
                0
            } else {
                rows * cols
            },
            ..View::row_major(self.element, rows, cols)
        }
    }
}

/// The scales of one operand, on the host.
#[derive(Clone, Copy)]
pub(crate) struct ScaleTable<'a> {
    pub scales: Scales,
    pub view: View,
    pub bytes: &'a [u8],
}

impl ScaleTable<'_> {
    pub(crate) fn at(&self, batch: usize, channel: usize, k: usize) -> f64 {
        let index = self.view.offset(batch, channel / self.scales.channels, k / self.scales.depth);
        packing::value(self.bytes, self.scales.element, index)
    }
}

/// `tensor`, `channel`, or a block such as `1x128`; for powers of two, `1x128:e8m0`.
impl fmt::Display for Scales {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match *self {
            Self::PER_TENSOR => f.pad("tensor"),
            Self::PER_CHANNEL => f.pad("channel"),
            Self { channels, depth, element: ElementType::F32 } => {
                f.pad(&format!("{channels}x{depth}"))
            }
            Self { channels, depth, element } => f.pad(&format!("{channels}x{depth}:{element}")),
        }
    }
}

impl FromStr for Scales {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        let word = text.trim().to_lowercase();
        if let Some(blocks) = word.strip_suffix(":e8m0").filter(|it| !it.contains(':')) {
            return blocks.parse().map(Self::powers_of_two);
        }
        let block = word.split_once('x').and_then(|(channels, depth)| {
            Some(Self::per_block(channels.trim().parse().ok()?, depth.trim().parse().ok()?))
        });
        match word.as_str() {
            "tensor" => Ok(Self::PER_TENSOR),
            "channel" | "row" | "column" => Ok(Self::PER_CHANNEL),
            _ => block.ok_or_else(|| {
                Error::unknown("kind of scales", text, ["tensor", "channel", "1x128", "128x128"])
            }),
        }
    }
}
