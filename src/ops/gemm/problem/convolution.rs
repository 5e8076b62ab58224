//! A convolution as a GEMM whose A is never made.

use super::View;
use crate::catalogue::Shape;
use crate::error::{Error, Result};

/// A 2-D convolution of images that are stored as `[image][y][x][channel]` (NHWC).
///
/// Each pixel of the result is a row of the GEMM. Its row of A is the window that it sees, in the
/// order `[y][x][channel]`, so filters that are stored that way are a column-major B.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Convolution {
    /// Images, height, width and channels.
    input: [usize; 4],
    filters: usize,
    window: [usize; 2],
    steps: [usize; 2],
    padding: [usize; 2],
}

impl Convolution {
    /// `input` is the images, their height, width and channels; `window` a filter's height and width.
    pub const fn new(input: [usize; 4], filters: usize, window: [usize; 2]) -> Self {
        Self { input, filters, window, steps: [1; 2], padding: [0; 2] }
    }

    /// The pixels from one window to the next, down and across. The default is 1.
    pub const fn steps(self, steps: [usize; 2]) -> Self {
        Self { steps, ..self }
    }

    /// The rows of zeros above and below each image, and the columns to its left and right.
    pub const fn padding(self, padding: [usize; 2]) -> Self {
        Self { padding, ..self }
    }

    /// The height and width of the result's images; or the rule that the convolution breaks.
    pub fn output_size(&self) -> Result<[usize; 2]> {
        let extent = |axis: usize| {
            let padded = self.padding[axis].checked_mul(2)?.checked_add(self.input[1 + axis])?;
            padded.checked_sub(self.window[axis])?.checked_div(self.steps[axis])?.checked_add(1)
        };
        match [extent(0), extent(1)] {
            [Some(height), Some(width)] if !self.window.contains(&0) && self.input[3] > 0 => {
                Ok([height, width])
            }
            _ => Err(Error::invalid(
                "convolution",
                "its window, steps and channels are at least 1, and the window fits the padded image",
            )),
        }
    }

    /// Sizes past `usize` saturate, and are refused with the problem's others.
    pub(super) fn shape(&self) -> Result<Shape> {
        let ([images, .., channels], [height, width]) = (self.input, self.output_size()?);
        let product = |sizes: [usize; 3]| sizes.into_iter().fold(1, usize::saturating_mul);
        let depth = product([self.window[0], self.window[1], channels]);
        Ok(Shape::new(product([images, height, width]), self.filters, depth))
    }

    /// The images, as the memory that stands for `a`.
    pub(crate) fn stored(&self, a: View) -> View {
        let pixels =
            self.input[..3].iter().fold(1, |count: usize, size| count.saturating_mul(*size));
        View {
            start_alignment: a.start_alignment,
            ..View::row_major(a.element, pixels, self.input[3])
        }
    }

    /// Where element (`row`, `depth`) of A is in the images, unless it is padding; and how many
    /// elements from it on are alike in that, and follow each other.
    pub(crate) fn locate(&self, row: usize, depth: usize) -> (Option<usize>, usize) {
        let [_, height, width, channels] = self.input;
        let [down, across] = self.output_size().expect("the problem was checked");
        let span = self.window[1] * channels;
        let (image, within) = (row / (down * across), depth % span);
        let y = row / across % down * self.steps[0] + depth / span;
        // In elements of the padded row.
        let x = row % across * self.steps[1] * channels + within;
        let (first, end) = (self.padding[1] * channels, (self.padding[1] + width) * channels);
        match y.checked_sub(self.padding[0]) {
            Some(y) if y < height && x < first => (None, (first - x).min(span - within)),
            Some(y) if y < height && x < end => (
                Some((image * height + y) * width * channels + x - first),
                (end - x).min(span - within),
            ),
            _ => (None, span - within),
        }
    }
}
