//! The factors that restore the range of a quantised operand.

use std::fmt;
use std::str::FromStr;

use super::View;
use crate::error::{Error, Result};
use crate::numeric::{ElementType, packing};

/// Which elements of A or B share one `f32` scale.
///
/// A *channel* is a row of A or a column of B. Each matrix's scales are a row-major table with a row for
/// each block of channels and a column for each block of K, and the batches' tables follow one another.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Scales {
    pub(crate) channels: usize,
    pub(crate) depth: usize,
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
        Self { channels, depth }
    }

    /// Whether they change along K, so that they cannot wait for the epilogue.
    pub(crate) fn along_k(self) -> bool {
        self.depth != ALL
    }

    pub(super) fn check(self, name: &str) -> Result<()> {
        if self.channels > 0 && self.depth > 0 {
            return Ok(());
        }
        Err(Error::invalid(format!("scales of {name}"), "a block is at least 1 by 1"))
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
            ..View::row_major(ElementType::F32, rows, cols)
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
        packing::value(self.bytes, ElementType::F32, index)
    }
}

/// `tensor`, `channel`, or a block such as `1x128`.
impl fmt::Display for Scales {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match *self {
            Self::PER_TENSOR => f.pad("tensor"),
            Self::PER_CHANNEL => f.pad("channel"),
            Self { channels, depth } => f.pad(&format!("{channels}x{depth}")),
        }
    }
}

impl FromStr for Scales {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        let word = text.trim().to_lowercase();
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
