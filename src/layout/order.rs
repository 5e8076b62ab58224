//! The order of a matrix's elements in memory.

/// Whether rows or columns are contiguous in memory.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Layout {
    /// Element `(row, column)` is at `row * stride + column`.
    RowMajor,
    /// Element `(row, column)` is at `column * stride + row`.
    ColMajor,
}

impl Layout {
    /// The layout in which the same memory holds the transposed matrix.
    pub const fn transposed(self) -> Self {
        match self {
            Self::RowMajor => Self::ColMajor,
            Self::ColMajor => Self::RowMajor,
        }
    }

    /// `(row, column)` as `(line, position in the line)`, a line being contiguous; and back again.
    pub(crate) const fn by_line(self, row: usize, column: usize) -> (usize, usize) {
        match self {
            Self::RowMajor => (row, column),
            Self::ColMajor => (column, row),
        }
    }

    #[inline]
    pub(crate) const fn offset(self, row: usize, column: usize, stride: usize) -> usize {
        let (line, position) = self.by_line(row, column);
        line * stride + position
    }

    /// The elements from the first of a `rows` x `cols` matrix to its last.
    pub(crate) const fn span(self, rows: usize, cols: usize, stride: usize) -> u128 {
        match self.by_line(rows, cols) {
            (0, _) | (_, 0) => 0,
            (lines, length) => (lines as u128 - 1) * stride as u128 + length as u128,
        }
    }

    /// The tag's name in C++.
    pub(crate) const fn cpp_name(self) -> &'static str {
        match self {
            Self::RowMajor => "wavemma::row_major",
            Self::ColMajor => "wavemma::col_major",
        }
    }
}
