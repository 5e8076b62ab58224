//! A problem as kernels and references see it.

use std::convert::Infallible;
use std::ops::Deref;

use super::{Correction, Features, Operand, STEPS, ScaleTable, Scales, View};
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
    /// The type of the epilogue's arithmetic, to which alpha, beta and the activation's numbers
    /// are rounded.
    pub scalar: ElementType,
    pub(super) features: Features,
}

impl Deref for Canonical {
    type Target = Features;

    fn deref(&self) -> &Features {
        &self.features
    }
}

impl Canonical {
    pub(crate) fn shape(&self) -> Shape {
        Shape::new(self.d.rows, self.d.cols, self.a.cols)
    }

    /// The same problem with every matrix transposed. Only kernels that ask for it see a
    /// column-major D.
    pub(crate) fn transposed(self) -> Self {
        let [a, b, d] = [self.b, self.a, self.d].map(View::transposed);
        let features = Features {
            scales: [self.scales[1], self.scales[0]],
            zero_points: [self.zero_points[1], self.zero_points[0]],
            bias_per_row: !self.bias_per_row,
            correction: self
                .correction
                .map(|it| Correction { sides: [it.sides[1], it.sides[0]], ..it }),
            sparse: self.sparse.map(Operand::other),
            ..self.features
        };
        Self { a, b, d, swapped: !self.swapped, features, ..self }
    }

    /// With D as the user has it.
    pub(crate) fn stated(self) -> Self {
        if self.swapped { self.transposed() } else { self }
    }

    /// With operands of one type, which have taken in their zero points and their scales along K.
    pub(crate) fn unified(self, a: View, b: View, correction: Option<Correction>) -> Self {
        let scales = self.scales.map(|scales| scales.filter(|it| !it.along_k()));
        Self {
            a,
            b,
            features: Features { scales, zero_points: [0; 2], correction, ..self.features },
            ..self
        }
    }

    pub(crate) fn with_a_scales(mut self, scales: Option<Scales>) -> Self {
        self.features.scales[0] = scales;
        self
    }

    /// The accumulators alone, with no epilogue, written to `d`.
    pub(crate) fn plain_into(self, d: View) -> Self {
        Self { d, features: self.without_epilogue(), ..self }
    }

    pub(crate) fn has_epilogue(&self) -> bool {
        self.saturates() || self.features != self.without_epilogue()
    }

    pub(crate) fn saturates(&self) -> bool {
        self.d.element.bits() == 8
    }

    /// The type of the sums. Scales along K make floats of integers.
    pub(crate) fn accumulator_type(&self) -> ElementType {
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
        (self.accumulator_type() == ElementType::I32).then(|| i32::MAX as usize / term())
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

    /// How the scales of A and B lie in their buffers.
    pub(crate) fn scale_views(&self) -> [Option<View>; 2] {
        [(self.scales[0], self.a), (self.scales[1], self.b.transposed())]
            .map(|(scales, operand)| scales.map(|scales| scales.table(operand)))
    }

    /// Whether kernels that stage scales can reach them all with their 32-bit offsets.
    pub(crate) fn has_near_scales(&self) -> bool {
        let is_near = |table: &View| (table.rows as u128 * table.cols as u128) < 1 << 28;
        !self.scales_along_k() || self.scale_views().iter().flatten().all(is_near)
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

    pub(crate) fn bias_element(&self) -> ElementType {
        self.bias_element.unwrap_or(self.scalar)
    }

    /// How the bias lies in its buffer, if there is one.
    pub(crate) fn bias_view(&self) -> Option<View> {
        let vectors = if self.bias_per_batch { self.d.batches } else { 1 };
        self.bias.then(|| View::row_major(self.bias_element(), vectors, self.bias_length()))
    }

    fn bias_length(&self) -> usize {
        if self.bias_per_row { self.d.rows } else { self.d.cols }
    }

    /// Where the bias of an element of D is in that buffer.
    pub(crate) fn bias_index(&self, batch: usize, row: usize, col: usize) -> usize {
        let first = if self.bias_per_batch { batch * self.bias_length() } else { 0 };
        first + if self.bias_per_row { row } else { col }
    }

    /// That bias, from the bytes of the whole buffer, if there is one.
    pub(crate) fn bias_at(&self, bias: Option<&[u8]>, batch: usize, row: usize, col: usize) -> f64 {
        bias.map_or(0.0, |bytes| {
            let index = self.bias_index(batch, row, col);
            self.scalar.round(packing::value(bytes, self.bias_element(), index))
        })
    }
}

/// What a GEMM reads, in the order of a [`Canonical`] problem.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Operands<T> {
    pub a: T,
    pub b: T,
    /// `None` in a problem that adds C means that D holds it.
    pub c: Option<T>,
    pub bias: Option<T>,
    pub scales: [Option<T>; 2],
    pub steps: [Option<T>; STEPS.len()],
}

impl<T> Operands<T> {
    pub(crate) fn new(a: T, b: T) -> Self {
        Self {
            a,
            b,
            c: None,
            bias: None,
            scales: [None, None],
            steps: std::array::from_fn(|_| None),
        }
    }

    pub(crate) fn try_map<'a, U, E>(
        &'a self,
        change: impl Fn(&'a T) -> Result<U, E>,
    ) -> Result<Operands<U>, E> {
        let optional = |operand: &'a Option<T>| operand.as_ref().map(&change).transpose();
        let mut all = Operands::new(change(&self.a)?, change(&self.b)?);
        (all.c, all.bias) = (optional(&self.c)?, optional(&self.bias)?);
        for (to, from) in
            all.scales.iter_mut().zip(&self.scales).chain(all.steps.iter_mut().zip(&self.steps))
        {
            *to = optional(from)?;
        }
        Ok(all)
    }

    pub(crate) fn map<'a, U>(&'a self, change: impl Fn(&'a T) -> U) -> Operands<U> {
        let Ok(all) = self.try_map(|it| Ok::<_, Infallible>(change(it)));
        all
    }

    /// Those of the transposed problem.
    pub(crate) fn transposed(self) -> Self {
        let Self { a, b, c, bias, scales: [of_a, of_b], steps } = self;
        Self { a: b, b: a, c, bias, scales: [of_b, of_a], steps }
    }
}
