//! What a GEMM is: `D = activation(alpha * A * B + beta * C + bias)`, for a batch of matrices.

mod activation;
pub(crate) mod reference;
mod view;

pub use activation::Activation;
pub(crate) use view::View;

use crate::catalogue::Shape;
use crate::error::{Error, Result};
use crate::layout::Layout;
use crate::numeric::ElementType::{self, *};

/// The sizes, types, layouts and epilogue of a GEMM: all but its data.
///
/// C has D's type, layout and strides. The bias has one value for each column of D, of the type
/// [`bias_type`](Self::bias_type).
///
/// ```
/// use wavemma::Layout::{ColMajor, RowMajor};
/// use wavemma::{Activation, ElementType, Problem, Shape};
///
/// let layer = Problem::new(Shape::new(512, 1536, 384), ElementType::Bf16)
///     .layouts([RowMajor, ColMajor, RowMajor])
///     .output(ElementType::Bf16)
///     .bias(true)
///     .activation(Activation::Gelu);
/// assert_eq!(layer.lengths()?, [512 * 384, 384 * 1536, 512 * 1536]);
/// # Ok::<(), wavemma::Error>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Problem {
    shape: Shape,
    batches: usize,
    input: ElementType,
    output: ElementType,
    layouts: [Layout; 3],
    strides: Option<[usize; 3]>,
    batch_strides: Option<[usize; 3]>,
    alpha: f64,
    beta: f64,
    bias: bool,
    activation: Activation,
}

impl Problem {
    /// One plain product of row-major matrices of `input`, whose result has the accumulator's type.
    pub const fn new(shape: Shape, input: ElementType) -> Self {
        Self {
            shape,
            batches: 1,
            input,
            output: input.accumulator(),
            layouts: [Layout::RowMajor; 3],
            strides: None,
            batch_strides: None,
            alpha: 1.0,
            beta: 0.0,
            bias: false,
            activation: Activation::None,
        }
    }

    /// The type of D and C: f64, f32, f16, bf16, or for integer inputs i32.
    pub const fn output(self, output: ElementType) -> Self {
        Self { output, ..self }
    }

    /// The layouts of A, B and D.
    pub const fn layouts(self, layouts: [Layout; 3]) -> Self {
        Self { layouts, ..self }
    }

    /// The elements from one line of A, B and D to the next. By default there are no gaps.
    pub const fn strides(self, strides: [usize; 3]) -> Self {
        Self { strides: Some(strides), ..self }
    }

    /// How many independent products there are.
    pub const fn batches(self, batches: usize) -> Self {
        Self { batches, ..self }
    }

    /// The elements from one matrix of A, B and D to the next; zero repeats one A or B. By default
    /// each follows the last.
    pub const fn batch_strides(self, batch_strides: [usize; 3]) -> Self {
        Self { batch_strides: Some(batch_strides), ..self }
    }

    /// The factor of the product.
    pub const fn alpha(self, alpha: f64) -> Self {
        Self { alpha, ..self }
    }

    /// The factor of C. At zero, the default, C is neither needed nor read.
    pub const fn beta(self, beta: f64) -> Self {
        Self { beta, ..self }
    }

    /// Whether a bias is added to each row.
    pub const fn bias(self, bias: bool) -> Self {
        Self { bias, ..self }
    }

    /// The function applied last.
    pub const fn activation(self, activation: Activation) -> Self {
        Self { activation, ..self }
    }

    /// M, N and K.
    pub const fn shape(&self) -> Shape {
        self.shape
    }

    /// The type of A and B.
    pub const fn input_type(&self) -> ElementType {
        self.input
    }

    /// The type of D and C.
    pub const fn output_type(&self) -> ElementType {
        self.output
    }

    /// The type of the bias, and of the epilogue's arithmetic: f64 where f32 would lose bits of the
    /// sums or of the result, else f32.
    pub const fn bias_type(&self) -> ElementType {
        if matches!(self.input, F64) || matches!(self.output, F64 | I32) { F64 } else { F32 }
    }

    /// The multiplications and additions of the products.
    pub fn operations(&self) -> f64 {
        2.0 * [self.shape.m, self.shape.n, self.shape.k, self.batches]
            .iter()
            .map(|&size| size as f64)
            .product::<f64>()
    }

    /// The elements that the buffers of A, B and D must have; or the rule that the problem breaks.
    pub fn lengths(&self) -> Result<[usize; 3]> {
        self.check()?;
        Ok(self.views().map(|view| view.span() as usize))
    }

    /// A, B and D.
    pub(crate) fn views(&self) -> [View; 3] {
        let Shape { m, n, k } = self.shape;
        let operands = [(self.input, m, k), (self.input, k, n), (self.output, m, n)];
        std::array::from_fn(|index| {
            let ((element, rows, cols), layout) = (operands[index], self.layouts[index]);
            let (lines, length) = layout.by_line(rows, cols);
            let stride = self.strides.map_or(length, |strides| strides[index]);
            let batch_stride =
                self.batch_strides.map_or(lines.saturating_mul(stride), |strides| strides[index]);
            View { element, rows, cols, batches: self.batches, layout, stride, batch_stride }
        })
    }

    fn check(&self) -> Result<()> {
        if self.input.bits() < 8 || matches!(self.input, I32 | E8M0) {
            let rule = format!(
                "a GEMM takes no {}; convert them to f64, f32, tf32, f16, bf16, fp8, i8 or u8",
                self.input
            );
            return Err(Error::invalid("A and B", rule));
        }
        if !(matches!(self.output, F64 | F32 | F16 | Bf16)
            || self.output == I32 && self.input.is_integer())
        {
            let rule = format!(
                "a product of {} cannot be stored as {}; choose f64, f32, f16, bf16, or for integers i32",
                self.input, self.output
            );
            return Err(Error::invalid("D", rule));
        }
        let views @ [.., d] = self.views();
        views.iter().zip(["A", "B", "D"]).try_for_each(|(view, name)| view.check(name))?;
        let one = View { batches: 1, ..d }.span();
        if self.batches > 1 && (d.batch_stride as u128) < one {
            let rule = format!(
                "each matrix spans {one} elements, so its batch stride must be at least that; got {}",
                d.batch_stride
            );
            return Err(Error::invalid("D", rule));
        }
        Ok(())
    }

    /// The same problem with a row-major D.
    pub(crate) fn canonical(&self) -> Result<Canonical> {
        self.check()?;
        let [a, b, d] = self.views();
        let scalar = self.bias_type();
        let stated = Canonical {
            a,
            b,
            d,
            swapped: false,
            scalar,
            alpha: scalar.round(self.alpha),
            beta: scalar.round(self.beta),
            adds_c: self.beta != 0.0,
            bias: self.bias,
            activation: self.activation,
        };
        Ok(if d.layout == Layout::ColMajor { stated.transposed() } else { stated })
    }
}

/// A valid problem whose D is row-major. One whose D was not has been transposed as a whole, which
/// exchanges A and B and puts the bias along the rows.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Canonical {
    pub a: View,
    pub b: View,
    pub d: View,
    pub swapped: bool,
    /// The type of the epilogue's arithmetic, to which alpha and beta are rounded.
    pub scalar: ElementType,
    pub alpha: f64,
    pub beta: f64,
    pub adds_c: bool,
    pub bias: bool,
    pub activation: Activation,
}

impl Canonical {
    pub(crate) fn shape(&self) -> Shape {
        Shape::new(self.d.rows, self.d.cols, self.a.cols)
    }

    /// The same problem with every matrix transposed. Only kernels that ask for it see a
    /// column-major D.
    pub(crate) fn transposed(self) -> Self {
        let [a, b, d] = [self.b, self.a, self.d].map(View::transposed);
        Self { a, b, d, swapped: !self.swapped, ..self }
    }

    /// The product alone, with no epilogue, written to `d`.
    pub(crate) fn plain_into(self, d: View) -> Self {
        Self {
            d,
            alpha: 1.0,
            beta: 0.0,
            adds_c: false,
            bias: false,
            activation: Activation::None,
            ..self
        }
    }

    pub(crate) fn has_epilogue(&self) -> bool {
        self.alpha != 1.0 || self.adds_c || self.bias || self.activation != Activation::None
    }

    pub(crate) fn bias_length(&self) -> usize {
        if self.swapped { self.d.rows } else { self.d.cols }
    }

    /// The bias of element (`row`, `col`), from the bytes of the whole vector, if there is one.
    pub(crate) fn bias_at(&self, bias: Option<&[u8]>, row: usize, col: usize) -> f64 {
        bias.map_or(0.0, |bytes| {
            crate::numeric::packing::value(bytes, self.scalar, if self.swapped { row } else { col })
        })
    }
}

/// What a GEMM reads, in the order of a [`Canonical`] problem.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Factors<T> {
    pub a: T,
    pub b: T,
    pub c: Option<T>,
    pub bias: Option<T>,
}
