//! How one operand lies in its buffer.

use crate::error::{Error, Result};
use crate::layout::Layout;
use crate::numeric::{ElementType, packing};

/// A batch of matrices in memory. Strides count elements.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct View {
    pub element: ElementType,
    pub rows: usize,
    pub cols: usize,
    pub batches: usize,
    pub layout: Layout,
    pub stride: usize,
    /// Zero repeats one matrix.
    pub batch_stride: usize,
    /// The bytes that its address is a multiple of.
    pub start_alignment: usize,
}

impl View {
    /// The alignment, in bytes, past which nothing is gained.
    pub(crate) const ALIGNED: usize = 16;

    /// One matrix with no gaps, which may start at any element.
    pub(crate) fn row_major(element: ElementType, rows: usize, cols: usize) -> Self {
        let layout = Layout::RowMajor;
        Self {
            element,
            rows,
            cols,
            batches: 1,
            layout,
            stride: cols,
            batch_stride: 0,
            start_alignment: 1,
        }
    }

    pub(crate) fn lines(&self) -> usize {
        self.layout.by_line(self.rows, self.cols).0
    }

    pub(crate) fn line_length(&self) -> usize {
        self.layout.by_line(self.rows, self.cols).1
    }

    /// The elements from the first to the last.
    pub(crate) fn span(&self) -> u128 {
        match (self.layout.span(self.rows, self.cols, self.stride), self.batches) {
            (0, _) | (_, 0) => 0,
            (one, batches) => one.saturating_add((batches as u128 - 1) * self.batch_stride as u128),
        }
    }

    /// The distinct matrices.
    pub(crate) fn matrices(&self) -> usize {
        if self.batch_stride == 0 { 1 } else { self.batches }
    }

    /// The bytes that it takes with the gaps after its last line, and after its last matrix.
    pub(crate) fn padded_bytes(&self) -> u128 {
        let one = (self.lines() as u128 * self.stride as u128).max(self.batch_stride as u128);
        one.saturating_mul(self.matrices() as u128).saturating_mul(self.element.bits() as u128 / 8)
    }

    #[inline]
    pub(crate) fn offset(&self, batch: usize, row: usize, col: usize) -> usize {
        batch * self.batch_stride + self.layout.offset(row, col, self.stride)
    }

    /// The elements from one row to the next, and from one column to the next.
    pub(crate) fn steps(&self) -> [usize; 2] {
        [self.offset(0, 1, 0), self.offset(0, 0, 1)]
    }

    /// The same, after those from one matrix to the next.
    pub(crate) fn batched_steps(&self) -> [usize; 3] {
        let [down, across] = self.steps();
        [self.batch_stride, down, across]
    }

    #[inline]
    pub(crate) fn value(&self, bytes: &[u8], batch: usize, row: usize, col: usize) -> f64 {
        packing::value(bytes, self.element, self.offset(batch, row, col))
    }

    /// The power of two, up to 16 bytes, that every line's address is a multiple of.
    pub(crate) fn alignment(&self) -> usize {
        let strides = if self.batches > 1 { self.stride | self.batch_stride } else { self.stride };
        let size = self.element.bits() / 8;
        1 << (strides.wrapping_mul(size) | self.start_alignment.max(size) | Self::ALIGNED)
            .trailing_zeros()
    }

    pub(crate) fn transposed(self) -> Self {
        Self { rows: self.cols, cols: self.rows, layout: self.layout.transposed(), ..self }
    }

    /// Refuses matrices that overlap.
    pub(crate) fn check_apart(&self, name: impl std::fmt::Display) -> Result<()> {
        let one = Self { batches: 1, ..*self }.span();
        if self.batches <= 1 || self.batch_stride as u128 >= one {
            return Ok(());
        }
        let rule = format!(
            "each matrix spans {one} elements, so its batch stride must be at least that; got {}",
            self.batch_stride
        );
        Err(Error::invalid(name, rule))
    }

    pub(crate) fn check(&self, name: &str) -> Result<()> {
        let (length, line) =
            (self.line_length(), if self.layout == Layout::RowMajor { "row" } else { "column" });
        if self.stride < length {
            let rule = format!(
                "its {line}s have {length} elements, so its stride must be at least {length}; got {}",
                self.stride
            );
            return Err(Error::invalid(name, rule));
        }
        if !self.start_alignment.is_power_of_two() {
            let rule =
                format!("its alignment is a power of two, in bytes; got {}", self.start_alignment);
            return Err(Error::invalid(name, rule));
        }
        if self.span().saturating_mul(self.element.bits() as u128 / 8) > isize::MAX as u128 {
            let rule = format!(
                "{} x {} x {} elements at these strides pass 2^63 bytes; use smaller sizes",
                self.batches, self.rows, self.cols
            );
            return Err(Error::invalid(name, rule));
        }
        Ok(())
    }
}
