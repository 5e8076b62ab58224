//! A problem as kernels and references see it.

use super::{Activation, Convolution, Operand, ScaleTable, Scales, View};
use crate::catalogue::Shape;
use crate::numeric::{ElementType, packing};

/// A valid problem whose D is row-major. One whose D was not has been transposed as a whole, which
/// exchanges A and B and turns the bias.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Canonical {
    pub a: View,
    pub b: View,
    pub d: View,
    pub swapped: bool,
    /// Of A and B.
    pub scales: [Option<Scales>; 2],
    /// The type of the epilogue's arithmetic, to which alpha, beta and the activation's numbers
    /// are rounded.
    pub scalar: ElementType,
    pub alpha: f64,
    pub beta: f64,
    pub adds_c: bool,
    pub bias: bool,
    /// Whether the bias has a value for each row of this D, and not for each column.
    pub bias_per_row: bool,
    pub activation: Activation,
    /// Of A and B.
    pub zero_points: [i32; 2],
    /// Whether there is a gate, and a residual.
    pub elementwise: [bool; 2],
    /// If A is made of its windows, so that `a` gives only a type and sizes.
    pub convolution: Option<Convolution>,
    /// The factor that is 2:4.
    pub sparse: Option<Operand>,
    /// Whether a user's own expression follows the activation.
    pub fuses_expression: bool,
    /// Whether the kernel must also run the problem with any smaller M, as it was stated.
    pub rows_vary: bool,
}

impl Canonical {
    pub(crate) fn shape(&self) -> Shape {
        Shape::new(self.d.rows, self.d.cols, self.a.cols)
    }

    /// The same problem with every matrix transposed. Only kernels that ask for it see a
    /// column-major D.
    pub(crate) fn transposed(self) -> Self {
        let [a, b, d] = [self.b, self.a, self.d].map(View::transposed);
        let scales = [self.scales[1], self.scales[0]];
        let zero_points = [self.zero_points[1], self.zero_points[0]];
        let (swapped, bias_per_row) = (!self.swapped, !self.bias_per_row);
        let sparse = self.sparse.map(Operand::other);
        Self { a, b, d, scales, zero_points, swapped, bias_per_row, sparse, ..self }
    }

    /// The sums alone, with no epilogue, written to `d`.
    pub(crate) fn plain_into(self, d: View) -> Self {
        Self {
            d,
            scales: self.scales.map(|scales| scales.filter(|it| it.along_k())),
            alpha: 1.0,
            beta: 0.0,
            adds_c: false,
            bias: false,
            activation: Activation::None,
            elementwise: [false; 2],
            fuses_expression: false,
            ..self
        }
    }

    pub(crate) fn has_epilogue(&self) -> bool {
        self.alpha != 1.0
            || self.scales.iter().flatten().any(|it| !it.along_k())
            || self.adds_c
            || self.bias
            || self.activation != Activation::None
            || self.elementwise != [false; 2]
            || self.fuses_expression
    }

    /// The type of the sums. Scales along K make floats of integers.
    pub(crate) fn sum_type(&self) -> ElementType {
        let is_integer = self.a.element.is_integer() && self.b.element.is_integer();
        match self.a.element.accumulator() {
            ElementType::I32 if !is_integer || self.scales_along_k() => ElementType::F32,
            accumulator => accumulator,
        }
    }

    /// The most terms that a sum of these integers can have, and surely fit in i32.
    pub(crate) fn deepest_exact(&self) -> Option<usize> {
        let largest = |element: ElementType, zero: i32| {
            let distance = |end: f64| (element.round(end) - f64::from(zero)).abs();
            distance(f64::MIN).max(distance(f64::MAX)) as usize
        };
        let term = || {
            largest(self.a.element, self.zero_points[0])
                * largest(self.b.element, self.zero_points[1])
        };
        (self.sum_type() == ElementType::I32).then(|| i32::MAX as usize / term())
    }

    /// Whether sums must be taken in parts of at most [`deepest_exact`](Self::deepest_exact) terms,
    /// which are added in f64.
    pub(crate) fn needs_wide_total(&self) -> bool {
        let keeps_low_bits = self.d.element == ElementType::I32 && !self.has_epilogue();
        !keeps_low_bits && self.deepest_exact().is_some_and(|depth| self.a.cols > depth)
    }

    /// The fewest parts that K must be cut into, if each is whole steps of `step`.
    pub(crate) fn fewest_parts(&self, step: usize) -> usize {
        let steps =
            self.deepest_exact().filter(|_| self.needs_wide_total()).map(|depth| depth / step);
        steps.map_or(1, |steps| self.a.cols.div_ceil(step).div_ceil(steps.max(1)))
    }

    /// What it has that no GPU kernel does.
    pub(crate) fn only_on_cpu(&self) -> Option<&'static str> {
        let features = [
            (self.a.element != self.b.element, "a B of another type than A's"),
            (self.zero_points != [0; 2], "zero points"),
            (self.elementwise != [false; 2], "a gate or a residual"),
            (self.convolution.is_some(), "a convolution"),
        ];
        features.into_iter().find_map(|(has, feature)| has.then_some(feature))
    }

    /// An element of A, less its zero point.
    #[inline]
    pub(crate) fn a_at(&self, a: &[u8], batch: usize, row: usize, depth: usize) -> f64 {
        match self.convolution.as_ref().map(|it| it.locate(row, depth).0) {
            Some(offset) => offset.map_or(0.0, |offset| packing::value(a, self.a.element, offset)),
            None => self.a.value(a, batch, row, depth) - f64::from(self.zero_points[0]),
        }
    }

    /// An element of B, less its zero point.
    #[inline]
    pub(crate) fn b_at(&self, b: &[u8], batch: usize, depth: usize, col: usize) -> f64 {
        self.b.value(b, batch, depth, col) - f64::from(self.zero_points[1])
    }

    /// Which of M, N and K may be smaller in a run.
    pub(crate) fn varying_axes(&self) -> [bool; 3] {
        [self.rows_vary && !self.swapped, self.rows_vary && self.swapped, false]
    }

    pub(crate) fn scales_along_k(&self) -> bool {
        self.scales.iter().flatten().any(|it| it.along_k())
    }

    /// How the scales of A and B lie in their buffers.
    pub(crate) fn scale_views(&self) -> [Option<View>; 2] {
        [(self.scales[0], self.a), (self.scales[1], self.b.transposed())]
            .map(|(scales, operand)| scales.map(|scales| scales.table(operand)))
    }

    /// The scales of A and B, from the bytes of their whole buffers.
    pub(crate) fn scale_tables<'a>(
        &self,
        bytes: [Option<&'a [u8]>; 2],
    ) -> [Option<ScaleTable<'a>>; 2] {
        let views = self.scale_views();
        [0, 1].map(|side| {
            Some(ScaleTable { scales: self.scales[side]?, view: views[side]?, bytes: bytes[side]? })
        })
    }

    /// How the bias lies in its buffer, if there is one.
    pub(crate) fn bias_view(&self) -> Option<View> {
        let length = if self.bias_per_row { self.d.rows } else { self.d.cols };
        self.bias.then(|| View::row_major(self.scalar, 1, length))
    }

    /// The bias of element (`row`, `col`), from the bytes of the whole vector, if there is one.
    pub(crate) fn bias_at(&self, bias: Option<&[u8]>, row: usize, col: usize) -> f64 {
        bias.map_or(0.0, |bytes| {
            packing::value(bytes, self.scalar, if self.bias_per_row { row } else { col })
        })
    }
}

/// What a GEMM reads, in the order of a [`Canonical`] problem.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Factors<T> {
    pub a: T,
    pub b: T,
    /// `None` in a problem that adds C means that D holds it.
    pub c: Option<T>,
    pub bias: Option<T>,
    pub scales: [Option<T>; 2],
    /// The gate and the residual.
    pub elementwise: [Option<T>; 2],
}

impl<T> Factors<T> {
    pub(crate) fn map<'a, U>(&'a self, change: impl Fn(&'a T) -> U) -> Factors<U> {
        let optional = |factor: &'a Option<T>| factor.as_ref().map(&change);
        Factors {
            a: change(&self.a),
            b: change(&self.b),
            c: optional(&self.c),
            bias: optional(&self.bias),
            scales: self.scales.each_ref().map(optional),
            elementwise: self.elementwise.each_ref().map(optional),
        }
    }

    /// Those of the transposed problem.
    pub(crate) fn transposed(self) -> Self {
        let Self { a, b, c, bias, scales: [of_a, of_b], elementwise } = self;
        Self { a: b, b: a, c, bias, scales: [of_b, of_a], elementwise }
    }
}
