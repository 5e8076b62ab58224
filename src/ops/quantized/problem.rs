//! What a quantised product is.

use super::Format;
use crate::error::{Error, Result};
use crate::layout::Layout::ColMajor;
use crate::matrix::quantized::format::{Codes, Storage};
use crate::numeric::ElementType::*;
use crate::ops::gemm::problem::{self as gemm, View};
use crate::ops::grouped::{self, Routed};

/// No sum of so many products of bytes passes i32.
const DEEPEST_DYNAMIC: usize = 1 << 16;

/// A GEMM whose B is the transpose of some [`Weights`](super::Weights), N by K.
///
/// A holds f16, bf16 or f32. A and D are row-major, and B's layout and stride do not matter. The epilogue is the
/// GEMM's, but for a bias by row.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Problem {
    pub(crate) groups: grouped::Problem,
    format: Format,
    pub(crate) is_dynamic: bool,
}

impl Problem {
    /// With one matrix of weights.
    pub const fn new(product: gemm::Problem, format: Format) -> Self {
        Self::grouped(grouped::Problem::whole(product), format)
    }

    /// With a [stack](super::Weights::stack) of weights, one for each group of rows.
    pub const fn grouped(groups: grouped::Problem, format: Format) -> Self {
        Self { groups, format, is_dynamic: false }
    }

    /// Whether each row of A is first rounded to integers from -127 to 127, with a scale that takes its largest
    /// magnitude to 127. That is faster for many rows, and less exact. A row that has an infinity becomes NaN.
    pub const fn dynamic_int8(self, is_dynamic: bool) -> Self {
        Self { is_dynamic, ..self }
    }

    /// The GEMM that it was made from.
    pub const fn product(&self) -> &gemm::Problem {
        self.groups.product()
    }

    /// That of its weights.
    pub const fn format(&self) -> Format {
        self.format
    }

    /// The rule that it breaks, if there is one.
    pub fn check(&self) -> Result<()> {
        self.checked().map(drop)
    }

    pub(super) fn checked(&self) -> Result<Checked> {
        let (mut groups, format) = (self.groups, self.format);
        let ([a, b, d], shape) = (groups.product.views(), groups.product.shape());
        let is_integers = matches!(format.codes, Codes::Int4 | Codes::Int8) && format.depth >= 32;
        let features = groups.product.features;
        let (subject, rule) = if !matches!(a.element, F16 | Bf16 | F32) {
            (
                "A",
                format!(
                    "quantised weights multiply f16, bf16 or f32, not {}; convert it",
                    a.element
                ),
            )
        } else if b.element != a.element || features.scales != [None; 2] || groups.is_along_k {
            (
                "a quantised product",
                "it takes no type for B, scales or groups along K; leave that out".to_owned(),
            )
        } else if d.element == F64 {
            ("D", "a quantised product sums in f32; ask for that, or a narrower type".to_owned())
        } else if self.is_dynamic && !is_integers {
            (
                "dynamic int8",
                format!(
                    "it needs integers of 4 or 8 bits in groups of 32 or more, not {format}; leave it out"
                ),
            )
        } else if self.is_dynamic && shape.k > DEEPEST_DYNAMIC {
            ("dynamic int8", format!("K is at most {DEEPEST_DYNAMIC}; leave it out"))
        } else {
            let layouts = [a.layout, ColMajor, d.layout];
            groups.product = groups.product.layouts(layouts).strides([a.stride, shape.k, d.stride]);
            let mut routed = groups.without_group_stride().routed()?;
            let storage = Storage::new(format, [groups.groups, routed.canonical.b.cols, shape.k])?;
            routed.stored_b =
                View { start_alignment: View::ALIGNED, ..View::row_major(U8, 1, storage.bytes()) };
            routed.stored_b.stride = storage.bytes().next_multiple_of(View::ALIGNED);
            return Ok(Checked { routed, storage, is_dynamic: self.is_dynamic });
        };
        Err(Error::invalid(subject, rule))
    }
}

/// A valid problem.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Checked {
    /// Its B is that of the decoded weights, in A's type.
    pub routed: Routed,
    pub storage: Storage,
    pub is_dynamic: bool,
}

impl AsRef<Routed> for Checked {
    fn as_ref(&self) -> &Routed {
        &self.routed
    }
}
