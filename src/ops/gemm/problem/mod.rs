//! What a GEMM is: `D = activation(alpha * A * B + beta * C + bias)`, for a batch of matrices.

mod activation;
mod canonical;
mod convolution;
mod features;
mod key;
mod scales;
mod steps;
mod view;

pub use activation::Activation;
pub(crate) use canonical::{Canonical, Operands};
pub use convolution::Convolution;
pub(crate) use features::{Correction, Features};
pub(crate) use key::letters;
pub(crate) use scales::ScaleTable;
pub use scales::Scales;
pub(crate) use steps::{Operation, STEPS, Step};
pub(crate) use view::View;

use crate::catalogue::Shape;
use crate::error::{Error, Result};
use crate::layout::Layout;
pub(crate) use crate::matrix::Operand;
use crate::numeric::ElementType::{self, *};

/// The sizes, types, layouts and epilogue of a GEMM: all but its data.
///
/// C has D's type, layout and strides. The bias has one value for each column of D, or
/// [for each row](Self::bias_per_row), of the type [`bias_type`](Self::bias_type).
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
    b_type: ElementType,
    output: ElementType,
    layouts: [Layout; 3],
    strides: Option<[usize; 3]>,
    batch_strides: Option<[usize; 3]>,
    alignments: [usize; 3],
    pub(crate) features: Features,
}

impl Problem {
    /// One plain product of row-major matrices of `input`, whose result has the accumulator's type.
    pub const fn new(shape: Shape, input: ElementType) -> Self {
        Self {
            shape,
            batches: 1,
            input,
            b_type: input,
            output: input.accumulator(),
            layouts: [Layout::RowMajor; 3],
            strides: None,
            batch_strides: None,
            alignments: [View::ALIGNED; 3],
            features: Features::PLAIN,
        }
    }

    /// A convolution, on `cpu`: A is the images, B the filters, column-major, and D the result's images.
    pub fn convolution(convolution: Convolution, input: ElementType) -> Result<Self> {
        let layouts = [Layout::RowMajor, Layout::ColMajor, Layout::RowMajor];
        let features = Features { convolution: Some(convolution), ..Features::PLAIN };
        Ok(Self { features, ..Self::new(convolution.shape()?, input).layouts(layouts) })
    }

    /// Declares one operand to be 2:4 along K, of f16, bf16, fp8, i8 or u8. Runs take it from
    /// [`Plan::pack_compressed`](crate::Plan::pack_compressed). Its layout and strides then describe
    /// only the expanded copy that [`Plan::verify`](crate::Plan::verify) takes.
    pub const fn sparse(self, operand: Operand) -> Self {
        Self { features: Features { sparse: Some(operand), ..self.features }, ..self }
    }

    /// Another type for B: i8 or u8 against the other, or i8, u8 or i4 weights against an
    /// A of floats other than f64.
    pub const fn b_type(self, b_type: ElementType) -> Self {
        Self { b_type, ..self }
    }

    /// What is subtracted from each element of an integer A and B. Each is in its type's range.
    pub const fn zero_points(self, zero_points: [i32; 2]) -> Self {
        Self { features: Features { zero_points, ..self.features }, ..self }
    }

    /// The type of D and C: f64, f32, f16, bf16, or for integer inputs i32. It may also be i8, u8 or fp8,
    /// which saturate: [scale](Self::d_scale) the results to fit.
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

    /// The bytes that the addresses of A, B, and D and C, will be multiples of: powers of two. The
    /// default, 16, holds for any allocation; less is for memory that starts within one.
    pub const fn alignments(self, alignments: [usize; 3]) -> Self {
        Self { alignments, ..self }
    }

    /// The scales that A's elements are multiplied by.
    pub const fn a_scales(mut self, scales: Option<Scales>) -> Self {
        self.features.scales[0] = scales;
        self
    }

    /// The scales that B's elements are multiplied by.
    pub const fn b_scales(mut self, scales: Option<Scales>) -> Self {
        self.features.scales[1] = scales;
        self
    }

    /// The factor of the product. At zero, nothing of A and B reaches D, not even a NaN.
    pub const fn alpha(self, alpha: f64) -> Self {
        Self { features: Features { alpha, ..self.features }, ..self }
    }

    /// The factor of C. At zero, the default, C is neither needed nor read.
    pub const fn beta(self, beta: f64) -> Self {
        Self { features: Features { beta, ..self.features }, ..self }
    }

    /// Whether a bias is added.
    pub const fn bias(self, bias: bool) -> Self {
        Self { features: Features { bias, ..self.features }, ..self }
    }

    /// Whether the bias, if there is one, has a value for each row of D and not for each column, as a
    /// layer's has whose weights are A.
    pub const fn bias_per_row(self, bias_per_row: bool) -> Self {
        Self { features: Features { bias_per_row, ..self.features }, ..self }
    }

    /// Whether each product of the batch has a bias of its own. They then follow one another with no gaps.
    pub const fn bias_per_batch(self, bias_per_batch: bool) -> Self {
        Self { features: Features { bias_per_batch, ..self.features }, ..self }
    }

    /// Lets Hopper's fp8 unit keep the whole of each sum, to about 14 bits, where it would hand every 128 terms
    /// to an f32. That is faster, and a sum of 32,768 ones then gives 16,384. Scales in blocks of K overrule it.
    pub const fn coarse_sums(self, coarse_sums: bool) -> Self {
        Self { features: Features { coarse_sums, ..self.features }, ..self }
    }

    /// The type that the bias is stored in, if that is not [`bias_type`](Self::bias_type): f64, f32, f16,
    /// bf16 or i32.
    pub const fn bias_element(self, element: ElementType) -> Self {
        Self { features: Features { bias_element: Some(element), ..self.features }, ..self }
    }

    /// The function applied last.
    pub const fn activation(self, activation: Activation) -> Self {
        Self { features: Features { activation, ..self.features }, ..self }
    }

    /// M, N and K.
    pub const fn shape(&self) -> Shape {
        self.shape
    }

    /// The type of A, and of B unless it was given [its own](Self::b_type).
    pub const fn input_type(&self) -> ElementType {
        self.input
    }

    /// The operand that is [2:4](Self::sparse), if any.
    pub const fn sparse_operand(&self) -> Option<Operand> {
        self.features.sparse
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

    /// Whether it is a product of integers so deep that a sum may not fit in i32. A D of that type with
    /// no epilogue then holds the sum's low 32 bits; any other gets the true sum.
    pub fn may_exceed_i32(&self) -> bool {
        self.canonical()
            .is_ok_and(|it| it.deepest_exact().is_some_and(|depth| self.shape.k > depth))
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
        Ok(self.stored_views().map(|view| view.span() as usize))
    }

    /// The memory of A, B and D.
    fn stored_views(&self) -> [View; 3] {
        let [a, b, d] = self.views();
        [self.features.convolution.map_or(a, |it| it.stored(a)), b, d]
    }

    pub(crate) fn with_rows(mut self, m: usize) -> Self {
        self.shape.m = m;
        self
    }

    pub(crate) fn with_shape(self, shape: Shape) -> Self {
        Self { shape, ..self }
    }

    /// The same, claiming only the alignment that holds whatever M is.
    pub(crate) fn for_any_rows(mut self) -> Self {
        if self.layouts[0] == Layout::ColMajor && self.strides.is_none() {
            self.alignments[0] = 1;
        }
        // Even at a fixed stride, the ends of its lines move.
        if self.layouts[2] == Layout::ColMajor {
            self.alignments[2] = 1;
        }
        self.features.rows_vary = true;
        self
    }

    /// The same product with no scales and no epilogue.
    pub(crate) fn plain(self) -> Self {
        Self {
            features: Features { scales: [None; 2], ..self.features.without_epilogue() },
            ..self
        }
    }

    /// The same, claiming no more alignment than memory at these addresses of A, B and D has.
    pub(crate) fn starting_at(mut self, addresses: [u64; 3]) -> Self {
        for (index, view) in self.views().into_iter().enumerate() {
            if !addresses[index].is_multiple_of(view.alignment() as u64) {
                self.alignments[index] = 1 << addresses[index].trailing_zeros();
            }
        }
        self
    }

    /// A, B and D.
    pub(crate) fn views(&self) -> [View; 3] {
        let Shape { m, n, k } = self.shape;
        let operands = [(self.input, m, k), (self.b_type, k, n), (self.output, m, n)];
        std::array::from_fn(|index| {
            let ((element, rows, cols), layout) = (operands[index], self.layouts[index]);
            let (lines, length) = layout.by_line(rows, cols);
            let stride = self.strides.map_or(length, |strides| strides[index]);
            let batch_stride =
                self.batch_strides.map_or(lines.saturating_mul(stride), |strides| strides[index]);
            let (batches, start_alignment) = (self.batches, self.alignments[index]);
            View { element, rows, cols, batches, layout, stride, batch_stride, start_alignment }
        })
    }

    /// The 2:4 operand, and its expanded copy with K along the rows.
    pub(crate) fn sparse_view(&self) -> Option<(Operand, View)> {
        let operand = self.features.sparse?;
        let [a, b, _] = self.views();
        Some((operand, if operand == Operand::A { a } else { b.transposed() }))
    }

    fn check(&self) -> Result<()> {
        if self.input.bits() < 8 || matches!(self.input, I32 | E8M0) {
            let rule = format!(
                "a GEMM takes no {}; convert them to f64, f32, tf32, f16, bf16, fp8, i8 or u8",
                self.input
            );
            return Err(Error::invalid("A and B", rule));
        }
        let is_float =
            matches!(self.output, F64 | F32 | F16 | Bf16 | E4M3 | E5M2 | E4M3Fnuz | E5M2Fnuz);
        if !(is_float
            || matches!(self.output, I8 | U8)
            || self.output == I32 && self.input.is_integer())
        {
            let rule = format!(
                "a product of {} cannot be stored as {}; choose f64, f32, f16, bf16, fp8, i8, u8, or for integers i32",
                self.input, self.output
            );
            return Err(Error::invalid("D", rule));
        }
        self.check_quantisation()?;
        let views @ [.., d] = self.stored_views();
        let is_as_made = self.batches == 1
            && (self.layouts[0], self.layouts[2]) == (Layout::RowMajor, Layout::RowMajor)
            && (self.strides, self.features.zero_points, self.features.scales[0])
                == (None, [0; 2], None);
        if self.features.convolution.is_some() && !is_as_made {
            let rule = "its images are dense and row-major, with no batches, strides, zero points or scales of A";
            return Err(Error::invalid("convolution", rule));
        }
        views.iter().zip(["A", "B", "D"]).try_for_each(|(view, name)| view.check(name))?;
        self.features
            .scales
            .iter()
            .zip(["A", "B"])
            .try_for_each(|(it, name)| it.map_or(Ok(()), |it| it.check(name)))?;
        if let Some(element) = self.features.bias_element
            && !matches!(element, F64 | F32 | F16 | Bf16 | I32)
        {
            let rule = format!("it is f64, f32, f16, bf16 or i32, not {element}; convert it");
            return Err(Error::invalid("bias", rule));
        }
        self.features.activation.check(self.bias_type())?;
        for (name, factor) in [("alpha", self.features.alpha), ("beta", self.features.beta)] {
            if factor.is_finite() && !self.bias_type().has_in_range(factor) {
                let rule = format!(
                    "{factor:e} lies outside the range of f32, in which it is applied; make D f64"
                );
                return Err(Error::invalid(name, rule));
            }
        }
        self.check_sparsity()?;
        d.check_apart("D")
    }

    fn check_sparsity(&self) -> Result<()> {
        let Some((operand, view)) = self.sparse_view() else { return Ok(()) };
        let rule = if self.input.bits() > 16 || self.b_type != self.input {
            format!(
                "a 2:4 product takes two operands of one type of 8 or 16 bits, not {} and {}; convert them, or expand it",
                self.input, self.b_type
            )
        } else if self.features.convolution.is_some() && operand == Operand::A {
            "a convolution's images cannot be 2:4; its filters, B, can".to_owned()
        } else if self.features.rows_vary && operand == Operand::A {
            "it is 2:4, so M cannot vary; make the 2:4 matrix B, or plan for one M".to_owned()
        } else {
            return if view.batch_stride == 0 { Ok(()) } else { view.check_apart(operand) };
        };
        Err(Error::invalid(operand, rule))
    }

    fn check_quantisation(&self) -> Result<()> {
        let (a, b) = (self.input, self.b_type);
        let is_pair = match b {
            I8 | U8 => a != F64,
            I4 => a != F64 && !a.is_integer(),
            _ => a == b,
        };
        if !is_pair {
            let rule = format!(
                "{a} cannot be multiplied by {b}; B has A's type, or is i8 or u8, or i4 against floats, and f64 mixes with none"
            );
            return Err(Error::invalid("A and B", rule));
        }
        let is_integer =
            a.is_integer() && !self.features.scales.iter().flatten().any(|it| it.along_k());
        for ((zero, element), name) in
            self.features.zero_points.into_iter().zip([a, b]).zip(["A", "B"])
        {
            let rule = if zero != 0 && !is_integer {
                "only a product of integers, with no scales in blocks of K, has one; set it to 0"
                    .to_owned()
            } else if element.round(zero.into()) != f64::from(zero) {
                format!("{zero} is outside the range of {element}")
            } else {
                continue;
            };
            return Err(Error::invalid(format!("zero point of {name}"), rule));
        }
        Ok(())
    }

    /// The same problem with a row-major D.
    pub(crate) fn canonical(&self) -> Result<Canonical> {
        self.check()?;
        let [a, b, d] = self.views();
        let scalar = self.bias_type();
        let features = Features {
            alpha: scalar.round(self.features.alpha),
            beta: scalar.round(self.features.beta),
            bias_per_row: self.features.bias && self.features.bias_per_row,
            bias_per_batch: self.features.bias && self.features.bias_per_batch && self.batches > 1,
            coarse_sums: self.features.coarse_sums
                && matches!(self.input, E4M3 | E5M2)
                && !self.features.scales_along_k(),
            bias_element: self
                .features
                .bias_element
                .filter(|it| self.features.bias && *it != scalar),
            activation: self.features.activation.rounded_to(scalar).simplified(),
            ..self.features
        };
        let stated = Canonical { a, b, d, swapped: false, scalar, features };
        Ok(if d.layout == Layout::ColMajor { stated.transposed() } else { stated })
    }
}
