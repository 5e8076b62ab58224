//! Grouped products of arrays.

mod job;
pub(super) mod lowering;

pub use job::{Job, Plan, Recipe};
use lowering::Lowering;

use super::matmul::Sizes;
use super::{Array, Matmul};
use crate::error::{Error, Result};

/// How the rows of a product are grouped, and what is fused with that. Make one with [`new`](Self::new), and set
/// its fields.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Routed<'a> {
    /// Where each group ends, as i32 or i64.
    pub offsets: &'a Array<'a>,
    /// For each row of the result, the row of `a` that it is made from, as i32 or i64.
    pub indices: Option<&'a Array<'a>>,
    /// For each row of the result, a factor.
    pub row_weights: Option<&'a Array<'a>>,
    /// Whether the result is the activation of the first half of the columns, times the second half.
    pub is_gated: bool,
    /// Whether a run on a GPU waits for its end, to report wrong offsets and indices.
    pub checks: bool,
}

impl<'a> Routed<'a> {
    /// With nothing fused.
    pub fn new(offsets: &'a Array<'a>) -> Self {
        Self { offsets, indices: None, row_weights: None, is_gated: false, checks: false }
    }

    fn inputs(&self) -> impl Iterator<Item = (&'a str, &'a Array<'a>)> {
        let all = [
            ("offsets", Some(self.offsets)),
            ("indices", self.indices),
            ("row_weights", self.row_weights),
        ];
        all.into_iter().filter_map(|(name, array)| Some((name, array?)))
    }

    /// Those of the result, for operands of these shapes.
    pub(super) fn sizes(&self, x: &[usize], w: &[usize]) -> Result<Sizes> {
        let groups = integers("offsets", self.offsets)?;
        let rule = match (x, w) {
            (&[_, k], &[.., other_k, n]) if w.len() <= 3 && k != other_k => {
                let way_out =
                    if n == k { "; exchanging w's last two axes would make them fit" } else { "" };
                format!("x must have as many columns as each matrix of w has rows{way_out}")
            }
            (&[m, _], &[_, n]) => return Ok(Sizes::from_slice(&[groups, m, n])),
            ([_, _], &[matrices, _, _]) if matrices != groups => format!(
                "there are {groups} offsets; give one end for each matrix of w, with no leading zero"
            ),
            ([_, _], [_, _, n]) if self.is_gated && n % 2 == 1 => {
                "a gated w has two equal halves".to_owned()
            }
            (&[rows, _], &[_, _, n]) => {
                let rows = self.indices.map_or(Ok(rows), |it| integers("indices", it))?;
                return Ok(Sizes::from_slice(&[rows, n >> u8::from(self.is_gated)]));
            }
            _ => "x has two axes, and w has three, or two for groups along K".to_owned(),
        };
        Err(Error::invalid("x and w", format!("their shapes are {x:?} and {w:?}, but {rule}")))
    }
}

/// A [grouped product](crate::grouped) of arrays.
#[derive(Clone, Debug)]
pub struct GroupedMatmul<'a> {
    /// Its `a` is rows by K. Its `b` is groups by K by N; or K by N, and then the groups cut K, and the result
    /// has a matrix for each.
    ///
    /// The bias has the shape (groups, N) or (N). Scales are one number, or: for `a`, (rows), (rows, blocks of K)
    /// or (groups, 1, 1); for `b`, (groups), (groups, N) or (groups, blocks of K, blocks of N).
    pub product: Matmul<'a>,
    /// Its groups.
    pub routed: Routed<'a>,
}

impl<'a> GroupedMatmul<'a> {
    /// The result's shape.
    pub fn shape(&self) -> Result<Vec<usize>> {
        self.sizes().map(|sizes| sizes.to_vec())
    }

    fn sizes(&self) -> Result<Sizes> {
        self.routed.sizes(&self.product.a.shape(), &self.product.b.shape())
    }

    /// Works out how to compute it into `out`, or refuses it. Nothing is written yet.
    pub fn job(&self, out: &'a Array<'a>) -> Result<Job<'a>> {
        lowering::lower(
            Lowering { product: &self.product, routed: Some(&self.routed), weights: None },
            out,
            &self.sizes()?,
        )
    }
}

/// The length of a vector of i32 or i64.
fn integers(name: &str, array: &Array<'_>) -> Result<usize> {
    let rule = match (&array.shape()[..], array.dtype()) {
        (&[length], dtype) if dtype.0.is_signed() == Some(true) && dtype.bytes() >= 4 => {
            return Ok(length);
        }
        ([_], dtype) => format!("it holds {dtype}; convert it to int32 or int64"),
        (shape, _) => format!("its shape is {shape:?}, but it has one axis; flatten it"),
    };
    Err(Error::invalid(name, rule))
}
