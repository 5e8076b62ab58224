//! What a grouped product is.

use std::ops::{Deref, Range};

use crate::catalogue::Shape;
use crate::error::{Error, Result};
use crate::layout::Layout::{ColMajor, RowMajor};
use crate::numeric::ElementType::F32;
use crate::ops::gemm::problem::{self as gemm, Canonical, Operands, Scales, View};
use crate::runtime::Slice;

const MOST_GROUPS: usize = 1 << 16;
/// Kernels count rows in 32 bits, and their tiles overhang.
const LARGEST_SIZE: usize = 1 << 30;

/// A GEMM whose rows fall into groups, each with a B of its own. Where each group ends is data.
///
/// A and D are row-major. Each group has its own bias and its own table of B's scales, one after another.
/// A's scales are [one for each group](Scales::PER_TENSOR), or else belong to its single rows.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Problem {
    pub(crate) product: gemm::Problem,
    pub(crate) groups: usize,
    group_stride: Option<usize>,
    pub(crate) source_rows: Option<usize>,
    pub(crate) is_gated: bool,
    pub(crate) weighs_rows: bool,
    pub(crate) is_along_k: bool,
    /// If not, there is one group of all the rows.
    pub(crate) has_ends: bool,
}

impl Problem {
    /// `product` has the rows of all the groups, and one group's B. There are up to 65,536 groups.
    pub const fn new(product: gemm::Problem, groups: usize) -> Self {
        Self {
            product,
            groups,
            group_stride: None,
            source_rows: None,
            is_gated: false,
            weighs_rows: false,
            is_along_k: false,
            has_ends: true,
        }
    }

    pub(crate) const fn whole(product: gemm::Problem) -> Self {
        Self { has_ends: false, ..Self::new(product, 1) }
    }

    /// The groups cut K and not M, and each has a matrix of D: this is the gradient of the weights.
    /// A is column-major, and B and D are row-major.
    pub const fn along_k(product: gemm::Problem, groups: usize) -> Self {
        Self { is_along_k: true, ..Self::new(product, groups) }
    }

    /// The elements from one group's matrix to the next. By default each follows the last.
    pub const fn group_stride(self, stride: usize) -> Self {
        Self { group_stride: Some(stride), ..self }
    }

    /// With its rows gathered beforehand.
    pub(crate) const fn gathered(self) -> Self {
        Self { source_rows: None, ..self }
    }

    pub(crate) const fn without_group_stride(self) -> Self {
        Self { group_stride: None, ..self }
    }

    /// A has so many rows, and each row of D is made from the one that its [index](super::Inputs::indices) names.
    pub const fn gathering_from(self, source_rows: usize) -> Self {
        Self { source_rows: Some(source_rows), ..self }
    }

    /// Whether B has 2 N columns, and D is `activation(first half) * second half`. With SiLU that is SwiGLU.
    pub const fn gated(self, is_gated: bool) -> Self {
        Self { is_gated, ..self }
    }

    /// Whether each row of D is multiplied by [a weight](super::Inputs::row_weights), after the activation.
    pub const fn row_weights(self, weighs_rows: bool) -> Self {
        Self { weighs_rows, ..self }
    }

    /// The GEMM that it was made from.
    pub const fn product(&self) -> &gemm::Problem {
        &self.product
    }

    /// The number of groups.
    pub const fn groups(&self) -> usize {
        self.groups
    }

    /// The elements that the buffers of A, B and D must have; or the rule that the problem breaks.
    pub fn lengths(&self) -> Result<[usize; 3]> {
        Ok(self.routed()?.views().map(|view| view.span() as usize))
    }

    /// The size that the groups cut.
    pub(crate) fn rows(&self) -> usize {
        if self.is_along_k { self.product.shape().k } else { self.product.shape().m }
    }

    /// The sizes of A's and B's product, before any gate.
    fn ungated_shape(&self) -> Shape {
        let Shape { m, n, k } = self.product.shape();
        Shape::new(m, if self.is_gated { n.saturating_mul(2) } else { n }, k)
    }

    /// The memory of A, B and D. The one that has a matrix for each group has them as its batch.
    pub(crate) fn views(&self) -> [View; 3] {
        let mut views = [
            self.product.with_rows(self.source_rows.unwrap_or(self.product.shape().m)).views()[0],
            self.product.with_shape(self.ungated_shape()).views()[1],
            self.product.views()[2],
        ]
        .map(|view| View { batch_stride: 0, ..view });
        let own = &mut views[if self.is_along_k { 2 } else { 1 }];
        (own.batches, own.batch_stride) =
            (self.groups, self.group_stride.unwrap_or(own.lines().saturating_mul(own.stride)));
        views
    }

    fn broken_rule(&self, product: &Canonical) -> Option<(&'static str, &'static str)> {
        let ([a, b, d], Shape { m, n, k }) = (self.product.views(), self.product.shape());
        let is_fused = self.is_gated || self.weighs_rows;
        let is_bare = !(is_fused || product.bias)
            && self.source_rows.is_none()
            && product.scales == [None; 2];
        let is_gemm = d.batches == 1
            && (product.sparse, product.convolution) == (None, None)
            && !product.bias_per_row
            && b.element.bits() >= 8;
        let has_like_d = product.adds_c() || product.steps().any(|(_, step)| step.is_like_d);
        let kind = if self.has_ends { "a grouped product" } else { "a quantised product" };
        let rules = [
            ((1..=MOST_GROUPS).contains(&self.groups), "groups", "there are from 1 to 65,536"),
            (
                [m, n, k, self.source_rows.unwrap_or(0)].iter().all(|size| *size <= LARGEST_SIZE),
                kind,
                "each size is at most 2^30; split it",
            ),
            (d.layout == RowMajor, "D", "in this product it is row-major; copy it afterwards"),
            (
                self.is_along_k || a.layout == RowMajor,
                "A",
                "in this product it is row-major; copy it",
            ),
            (
                !self.is_along_k || (a.layout, b.layout) == (ColMajor, RowMajor),
                "A and B",
                "with groups along K, A is column-major and B row-major; copy them",
            ),
            (
                is_gemm,
                kind,
                "it takes no batch, 2:4 or 4-bit operand, convolution or bias for each row; leave that out",
            ),
            (
                !self.is_along_k || is_bare,
                "groups along K",
                "they take no indices, gating, row weights, bias or scales; apply those first",
            ),
            (
                !(is_fused && has_like_d),
                "C, a gate matrix or a residual",
                "it goes with neither gating nor row weights; apply it afterwards",
            ),
            (
                !is_fused || product.scalar == F32,
                "D",
                "gating and row weights work in f32; use neither f64 nor an i32 D",
            ),
            (
                product.scales[0].is_none_or(|it| it.channels == 1 || it == Scales::PER_TENSOR),
                "scales of A",
                "there is one for each group, or else each row has its own; use blocks of one row",
            ),
        ];
        rules.into_iter().find(|rule| !rule.0).map(|(_, subject, rule)| (subject, rule))
    }

    pub(crate) fn routed(&self) -> Result<Routed> {
        let mut product = self.product.canonical()?;
        if let Some((subject, rule)) = self.broken_rule(&product) {
            return Err(Error::invalid(subject, rule));
        }
        let views = self.views();
        views.iter().zip(["A", "B", "D"]).try_for_each(|(view, name)| view.check(name))?;
        views[2].check_apart("D")?;
        [product.a, product.b, product.d] = views;
        Ok(Routed { stated: *self, canonical: product, stored_b: views[1] })
    }
}

/// A valid problem.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Routed {
    stated: Problem,
    /// With the [views](Problem::views) of all the groups, so that its sizes need not agree.
    pub canonical: Canonical,
    /// What B's memory holds. It differs from that view if the weights are packed.
    pub stored_b: View,
}

impl Deref for Routed {
    type Target = Problem;

    fn deref(&self) -> &Problem {
        &self.stated
    }
}

/// One group as a GEMM.
pub(crate) struct Group<'a> {
    pub problem: gemm::Problem,
    pub operands: Operands<Slice<'a>>,
    /// Where its part of D starts.
    pub first_of_d: usize,
}

impl Routed {
    pub(crate) fn tuning_key(&self) -> String {
        let words = [
            (self.is_along_k, " along_k"),
            (self.source_rows.is_some(), " gathered"),
            (self.is_gated, " gated"),
            (self.weighs_rows, " row_weights"),
        ];
        let words = String::from_iter(words.into_iter().filter(|it| it.0).map(|it| it.1));
        format!("grouped {} groups={}{words}", self.canonical.tuning_key(), self.groups)
    }

    /// How the scales of A and B lie in their buffers.
    pub(super) fn scale_views(&self) -> [Option<View>; 2] {
        let per_group = |table: View| View {
            batches: self.groups,
            batch_stride: table.rows * table.cols,
            ..table
        };
        let [of_a, of_b] = self.canonical.scale_views();
        let is_per_group = self.canonical.scales[0] == Some(Scales::PER_TENSOR);
        [
            of_a.map(
                |it| if is_per_group { per_group(it) } else { View { batch_stride: 0, ..it } },
            ),
            of_b.map(per_group),
        ]
    }

    pub(super) fn bias_view(&self) -> Option<View> {
        let product = &self.canonical;
        product.bias.then(|| View::row_major(product.bias_element(), self.groups, product.b.cols))
    }

    /// The group of this `index` and these `rows`, of a problem that gathers nothing and is not gated.
    pub(crate) fn group<'a>(
        &self,
        all: &Operands<Slice<'a>>,
        index: usize,
        rows: Range<usize>,
    ) -> Result<Group<'a>> {
        let (Canonical { a, b, d, .. }, Shape { m, n, k }) = (self.canonical, self.product.shape());
        let (shape, [first_of_a, first_of_b, first_of_d]) = match self.is_along_k {
            true => (
                Shape::new(m, n, rows.len()),
                [a.offset(0, 0, rows.start), b.offset(0, rows.start, 0), d.offset(index, 0, 0)],
            ),
            false => (
                Shape::new(rows.len(), n, k),
                [a.offset(0, rows.start, 0), b.offset(index, 0, 0), d.offset(0, rows.start, 0)],
            ),
        };
        let from = |slice: Slice<'a>, first: usize| slice.part(first.min(slice.len())..slice.len());
        let optional =
            |slice: Option<Slice<'a>>, first| slice.map(|it| from(it, first)).transpose();
        let [of_a, of_b] = self.scale_views().map(|table| {
            table.map_or(0, |it| {
                if it.batch_stride > 0 {
                    it.offset(index, 0, 0)
                } else {
                    it.offset(0, rows.start, 0)
                }
            })
        });
        let mut operands = Operands {
            a: from(all.a, first_of_a)?,
            b: if self.stored_b == b { from(all.b, first_of_b)? } else { all.b },
            c: optional(all.c, first_of_d)?,
            bias: optional(all.bias, index * n)?,
            scales: [optional(all.scales[0], of_a)?, optional(all.scales[1], of_b)?],
            steps: all.steps,
        };
        for (index, _) in self.canonical.steps().filter(|(_, step)| step.is_like_d) {
            operands.steps[index] = optional(all.steps[index], first_of_d)?;
        }
        let problem = self.product.with_shape(shape).strides([a, b, d].map(|view| view.stride));
        Ok(Group { problem, operands, first_of_d })
    }

    /// The same groups with their rows gathered beforehand, if they are. If gating or row weights follow,
    /// D is the f32 that those start from. Neither has gaps.
    pub(super) fn unfused(&self) -> Result<Self> {
        let (Canonical { a, b, d, .. }, shape) = (self.canonical, self.ungated_shape());
        let (mut product, is_fused) =
            (self.product.with_shape(shape), self.is_gated || self.weighs_rows);
        if is_fused {
            product = product.output(F32).activation(gemm::Activation::None).d_scale(false);
        }
        let strides = [
            self.source_rows.map_or(a.stride, |_| shape.k),
            b.stride,
            if is_fused { shape.n } else { d.stride },
        ];
        let group_stride = Some(b.batch_stride.max(d.batch_stride));
        Problem {
            product: product.strides(strides),
            group_stride,
            source_rows: None,
            is_gated: false,
            weighs_rows: false,
            ..self.stated
        }
        .routed()
        .map(|it| if self.stored_b == b { it } else { Self { stored_b: self.stored_b, ..it } })
    }
}
