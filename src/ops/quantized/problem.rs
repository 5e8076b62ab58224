//! What a quantised product is.

use super::{Dynamic, Format};
use crate::error::{Error, Result};
use crate::layout::Layout::ColMajor;
use crate::matrix::quantized::format::{Codes, Storage};
use crate::numeric::ElementType::{self, *};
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
    pub(crate) dynamic: Option<Dynamic>,
}

impl Problem {
    /// With one matrix of weights.
    pub const fn new(product: gemm::Problem, format: Format) -> Self {
        Self::grouped(grouped::Problem::whole(product), format)
    }

    /// With a [stack](super::Weights::stack) of weights, one for each group of rows.
    pub const fn grouped(groups: grouped::Problem, format: Format) -> Self {
        Self { groups, format, dynamic: None }
    }

    /// What each row of A is first rounded to, if anything.
    pub const fn dynamic(self, dynamic: Option<Dynamic>) -> Self {
        Self { dynamic, ..self }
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
        let has_blocks_of = |dynamic: Dynamic| {
            format.codes == Codes::Fp4
                && format.depth == dynamic.block_depth()
                && !format.is_permuted
        };
        let is_int8 = self.dynamic == Some(Dynamic::Int8);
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
        } else if is_int8 && !is_integers {
            (
                "dynamic int8",
                format!(
                    "it needs integers of 4 or 8 bits in groups of 32 or more, not {format}; leave it out"
                ),
            )
        } else if let Some(dynamic) = self.dynamic.filter(|it| !is_int8 && !has_blocks_of(*it)) {
            let weights = if dynamic == Dynamic::Nvfp4 { "nvfp4" } else { "mxfp4" };
            ("dynamic", format!("{dynamic} needs {weights} weights, not {format}; leave it out"))
        } else if is_int8 && shape.k > DEEPEST_DYNAMIC {
            ("dynamic int8", format!("K is at most {DEEPEST_DYNAMIC}; leave it out"))
        } else {
            let layouts = [a.layout, ColMajor, d.layout];
            groups.product = groups.product.layouts(layouts).strides([a.stride, shape.k, d.stride]);
            let mut routed = groups.without_group_stride().routed()?;
            let storage = Storage::new(format, [groups.groups, routed.canonical.b.cols, shape.k])?;
            routed.stored_b =
                View { start_alignment: View::ALIGNED, ..View::row_major(U8, 1, storage.bytes()) };
            routed.stored_b.stride = storage.bytes().next_multiple_of(View::ALIGNED);
            return Ok(Checked { routed, storage, dynamic: self.dynamic, is_scaled: false });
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
    pub dynamic: Option<Dynamic>,
    /// A kernel sets this if its instructions take the rounded floats and their scales as they are. For any other they are
    /// multiplied out, which bf16 holds exactly.
    pub is_scaled: bool,
}

impl Checked {
    pub(super) fn is_int8(&self) -> bool {
        self.dynamic == Some(Dynamic::Int8)
    }

    /// The floats that A is rounded to, in blocks.
    pub(super) fn block_type(&self) -> Option<ElementType> {
        self.dynamic?.float()
    }

    /// Whether the rounded A has a scale for each row, which the epilogue applies.
    pub(super) fn has_row_scales(&self) -> bool {
        self.is_int8() || self.is_scaled && self.dynamic == Some(Dynamic::Nvfp4)
    }
}

impl AsRef<Routed> for Checked {
    fn as_ref(&self) -> &Routed {
        &self.routed
    }
}
