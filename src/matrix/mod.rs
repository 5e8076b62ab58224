//! Dense and compressed matrices on the host, and their files.

mod companions;
pub(crate) mod compressed;
mod compressed_file;
mod file;
mod gguf;
mod npy;
mod operand;
pub(crate) mod quantized;
pub(crate) mod random;
mod safetensors;
mod save;
mod stored;

pub use compressed::CompressedMatrix;
pub use file::MatrixFile;
pub use operand::Operand;
pub(crate) use stored::Form;

use crate::error::{Error, Result};
use crate::layout::Layout;
use crate::numeric::{Element, ElementType, Loss, packing};

/// A matrix in host memory, with no gaps between its lines.
///
/// ```
/// use wavemma::{ElementType, Matrix};
///
/// let a = Matrix::from_slice(2, 3, &[1.0f32, 2.0, 3.0, 4.0, 5.0, 6.0])?;
/// let b = a.converted(ElementType::Bf16)?.transposed();
/// assert_eq!((b.rows(), b.get(2, 0)), (3, Some(3.0)));
/// # Ok::<(), wavemma::Error>(())
/// ```
#[derive(Clone)]
pub struct Matrix {
    element: ElementType,
    rows: usize,
    cols: usize,
    layout: Layout,
    bytes: Vec<u8>,
}

impl Matrix {
    /// A matrix of zeros.
    pub fn zeros(element: ElementType, rows: usize, cols: usize, layout: Layout) -> Result<Self> {
        let bits = (rows as u128 * cols as u128).saturating_mul(element.bits() as u128);
        Ok(Self { element, rows, cols, layout, bytes: packing::zeroed(bits.div_ceil(8))? })
    }

    /// A row-major matrix of `elements`.
    pub fn from_slice<T: Element>(rows: usize, cols: usize, elements: &[T]) -> Result<Self> {
        if rows.checked_mul(cols) != Some(elements.len()) {
            let rule = format!(
                "{rows} x {cols} elements are needed, but the slice has {}",
                elements.len()
            );
            return Err(Error::invalid("matrix", rule));
        }
        let bytes = packing::pack(elements).into_owned();
        Ok(Self { element: T::TYPE, rows, cols, layout: Layout::RowMajor, bytes })
    }

    /// The type of its elements.
    pub fn element_type(&self) -> ElementType {
        self.element
    }

    /// The number of rows.
    pub fn rows(&self) -> usize {
        self.rows
    }

    /// The number of columns.
    pub fn cols(&self) -> usize {
        self.cols
    }

    /// The order of its elements in memory.
    pub fn layout(&self) -> Layout {
        self.layout
    }

    /// The value of one element, if the matrix has it.
    pub fn get(&self, row: usize, col: usize) -> Option<f64> {
        (row < self.rows && col < self.cols).then(|| self.element.decode(self.code(row, col)))
    }

    /// The elements, row by row. `T` must be their type.
    pub fn to_vec<T: Element>(&self) -> Result<Vec<T>> {
        if T::TYPE != self.element {
            return Err(Error::invalid(
                "matrix",
                format!("it holds {}, not {}; convert it first", self.element, T::TYPE),
            ));
        }
        let element =
            |index: usize| packing::from_code(self.code(index / self.cols, index % self.cols));
        Ok((0..self.len()).map(element).collect())
    }

    /// The transposed matrix, in the same memory.
    pub fn transposed(self) -> Self {
        Self { rows: self.cols, cols: self.rows, layout: self.layout.transposed(), ..self }
    }

    /// A copy with each element rounded to `element`. It is refused if a value overflows, if more than
    /// a tenth of the non-zeros become zero, or if more is lost than the type's precision explains.
    /// [`ElementType::encode`] rounds whatever comes of it.
    pub fn converted(&self, element: ElementType) -> Result<Self> {
        let (mut copy, mut loss) =
            (Self::zeros(element, self.rows, self.cols, self.layout)?, Loss::new(element));
        for index in 0..self.len() {
            let code = loss.encode(packing::value(&self.bytes, self.element, index));
            packing::write(&mut copy.bytes, element.bits(), index, code);
        }
        loss.verdict().map_err(|rule| Error::invalid("matrix", rule)).map(|()| copy)
    }

    /// A result that was computed in a wider type, rounded as a kernel would round it. An integer or fp8 that
    /// overflows is refused, since it would not show.
    pub fn rounded(self, element: ElementType) -> Result<Self> {
        if element == self.element {
            return Ok(self);
        }
        let mut copy = Self::zeros(element, self.rows, self.cols, self.layout)?;
        for index in 0..self.len() {
            let value = packing::value(&self.bytes, self.element, index);
            let overflows = match element.is_integer() {
                true => element.round(value) != value.round_ties_even(),
                false => {
                    element.bits() == 8 && value.is_finite() && !element.round(value).is_finite()
                }
            };
            if overflows {
                let rule = format!(
                    "it has {value}, which lies outside the range of {element}; make it f64, as --out-dtype does"
                );
                return Err(Error::invalid("the result", rule));
            }
            packing::set_value(&mut copy.bytes, element, index, value);
        }
        Ok(copy)
    }

    /// The same matrix with its elements in `layout`'s order.
    pub fn into_layout(self, layout: Layout) -> Result<Self> {
        if layout == self.layout || self.len() == 0 {
            return Ok(Self { layout, ..self });
        }
        let mut copy = Self::zeros(self.element, self.rows, self.cols, layout)?;
        let (lines, length) = layout.by_line(self.rows, self.cols);
        for (line, position) in
            (0..lines).flat_map(|line| (0..length).map(move |position| (line, position)))
        {
            let (row, col) = layout.by_line(line, position);
            packing::write(
                &mut copy.bytes,
                self.element.bits(),
                line * length + position,
                self.code(row, col),
            );
        }
        Ok(copy)
    }

    pub(crate) fn code(&self, row: usize, col: usize) -> u64 {
        let stride = self.layout.by_line(self.rows, self.cols).1;
        packing::read(&self.bytes, self.element.bits(), self.layout.offset(row, col, stride))
    }

    pub(crate) fn len(&self) -> usize {
        self.rows * self.cols
    }

    pub(crate) fn bytes(&self) -> &[u8] {
        &self.bytes
    }

    pub(crate) fn bytes_mut(&mut self) -> &mut [u8] {
        &mut self.bytes
    }
}

impl std::fmt::Debug for Matrix {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "{} x {} {} matrix, {:?}", self.rows, self.cols, self.element, self.layout)
    }
}
