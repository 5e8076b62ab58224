//! Fragments in Rust: a whole wave's registers, with no C++ compiler and no GPU.

use std::marker::PhantomData;

use super::geometry::{Geometry, takes_types};
use super::map::{LARGEST_EXTENT, LaneMap, Role};
use super::multiply::{Left, Wave, multiply};
use crate::catalogue::Shape;
use crate::error::{Error, Result};
use crate::layout::Layout;
use crate::numeric::{Element, packing};
use crate::target::{Target, on};

pub(super) mod sealed {
    pub trait Sealed {}

    /// What a left operand holds.
    pub struct Held<'a>(pub(in crate::fragment) super::Left<'a>);
}

/// What [`mma_sync`] takes as A: a [`MatrixA`] fragment, or a [`SparseFragment`](super::SparseFragment).
#[diagnostic::on_unimplemented(
    message = "`{Self}` is not the left operand of this product",
    label = "expected a `MatrixA` or a `SparseFragment` with the sum's shape and target"
)]
pub trait LeftFactor<const M: usize, const N: usize, const K: usize, On> {
    /// The type of its elements.
    type Element: Element;

    #[doc(hidden)]
    fn held(&self) -> sealed::Held<'_>;
}

impl<const M: usize, const N: usize, const K: usize, T: Element, L, On> LeftFactor<M, N, K, On>
    for Fragment<MatrixA, M, N, K, T, L, On>
{
    type Element = T;

    fn held(&self) -> sealed::Held<'_> {
        sealed::Held(Left::Dense(&self.wave))
    }
}

/// [`MatrixA`], [`MatrixB`] or [`Accumulator`].
pub trait RoleTag: sealed::Sealed {
    /// The same role as a run-time value.
    const ROLE: Role;
}

/// [`RowMajor`] or [`ColMajor`].
pub trait LayoutTag: sealed::Sealed {
    /// The same layout as a run-time value.
    const LAYOUT: Layout;
}

macro_rules! tags {
    ($trait:ident::$constant:ident: $enum:ident { $($name:ident $doc:literal)* }) => {$(
        #[doc = $doc]
        #[derive(Clone, Copy, Debug)]
        pub struct $name;

        impl sealed::Sealed for $name {}

        impl $trait for $name {
            const $constant: $enum = $enum::$name;
        }
    )*};
}

tags!(RoleTag::ROLE: Role {
    MatrixA "The role of the M x K operand."
    MatrixB "The role of the K x N operand."
    Accumulator "The role of the M x N sum."
});
tags!(LayoutTag::LAYOUT: Layout {
    RowMajor "Rows are contiguous in memory."
    ColMajor "Columns are contiguous in memory."
});

/// One tile of a matrix as a wave of the target `On` holds it.
///
/// Lanes and slots are those of the C++ `fragment` with the same arguments, and [`mma_sync`]
/// executes the instructions that it would issue.
///
/// ```
/// use wavemma::fragment::*;
/// use wavemma::{f16, on::Gfx1201};
///
/// let ones = [f16::ONE; 16 * 32];
/// let mut a = Fragment::<MatrixA, 16, 16, 32, f16, RowMajor, Gfx1201>::new()?;
/// let mut b = Fragment::<MatrixB, 16, 16, 32, f16, ColMajor, Gfx1201>::new()?;
/// let mut sum = Fragment::<Accumulator, 16, 16, 32, f32, RowMajor, Gfx1201>::new()?;
/// fill_fragment(&mut sum, 1.0);
/// load_matrix_sync(&mut a, &ones, 32)?;
/// load_matrix_sync(&mut b, &ones, 32)?;
/// mma_sync(&mut sum, &a, &b);
///
/// let mut d = [0.0; 16 * 16];
/// store_matrix_sync(&mut d, &sum, 16)?;
/// assert_eq!(d, [33.0; 16 * 16]);
/// # Ok::<(), wavemma::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct Fragment<
    R,
    const M: usize,
    const N: usize,
    const K: usize,
    T,
    L = RowMajor,
    On = on::Gfx942,
> {
    wave: Wave,
    tags: PhantomData<(R, T, L, On)>,
}

impl<
    R: RoleTag,
    const M: usize,
    const N: usize,
    const K: usize,
    T: Element,
    L: LayoutTag,
    On: on::TargetTag,
> Fragment<R, M, N, K, T, L, On>
{
    /// A fragment of zeros. It fails if a lane would hold more than 512 elements.
    pub fn new() -> Result<Self> {
        const {
            assert!(
                M >= 1
                    && N >= 1
                    && K >= 1
                    && M <= LARGEST_EXTENT
                    && N <= LARGEST_EXTENT
                    && K <= LARGEST_EXTENT,
                "a fragment's M, N and K must each be from 1 to 4096"
            );
        }
        let map = LaneMap::new(On::TARGET, R::ROLE, Shape::new(M, N, K), T::TYPE)?;
        Ok(Self { wave: Wave::zeroed(map), tags: PhantomData })
    }

    /// Which lane and slot hold which element.
    pub fn lane_map(&self) -> &LaneMap {
        &self.wave.map
    }

    /// What `lane` has in `slot`: C++'s `x[slot]`. `None` for padding.
    pub fn get(&self, lane: usize, slot: usize) -> Option<T> {
        self.wave.map.position(lane, slot)?;
        Some(packing::from_code(self.wave.code(lane, slot)))
    }

    /// Replaces each element with `function(row, column, element)`.
    pub fn transform_indexed(&mut self, function: impl Fn(usize, usize, T) -> T) {
        self.wave
            .update(|(row, col), code| packing::code(function(row, col, packing::from_code(code))));
    }

    /// As [`load_matrix_sync`], where only `rows` and `cols` exist; the rest becomes zero.
    pub fn load_within(
        &mut self,
        data: &[T],
        stride: usize,
        rows: usize,
        cols: usize,
    ) -> Result<()> {
        self.check_memory(data.len(), stride, rows, cols)?;
        self.wave.update(|(row, col), _| match row < rows && col < cols {
            true => packing::code(data[L::LAYOUT.offset(row, col, stride)]),
            false => 0,
        });
        Ok(())
    }

    /// As [`store_matrix_sync`], where only `rows` and `cols` exist.
    pub fn store_within(
        &self,
        data: &mut [T],
        stride: usize,
        rows: usize,
        cols: usize,
    ) -> Result<()> {
        self.check_memory(data.len(), stride, rows, cols)?;
        for ((lane, slot), (row, col)) in self.wave.map.elements() {
            if row < rows && col < cols {
                data[L::LAYOUT.offset(row, col, stride)] =
                    packing::from_code(self.wave.code(lane, slot));
            }
        }
        Ok(())
    }

    fn check_memory(&self, length: usize, stride: usize, rows: usize, cols: usize) -> Result<()> {
        let (rows, cols) = (rows.min(self.wave.map.rows()), cols.min(self.wave.map.cols()));
        check_span(&format!("{:?}", R::ROLE), L::LAYOUT, length, stride, [rows, cols])
    }
}

pub(super) fn check_span(
    what: &str,
    layout: Layout,
    length: usize,
    stride: usize,
    [rows, cols]: [usize; 2],
) -> Result<()> {
    let needed = layout.span(rows, cols, stride);
    if needed <= length as u128 {
        return Ok(());
    }
    let rule = format!(
        "{rows} x {cols} elements at stride {stride} span {needed}, but the slice has {length}; pass a longer slice, or bounds"
    );
    Err(Error::invalid(what, rule))
}

/// Sets every element to `value`.
pub fn fill_fragment<R, const M: usize, const N: usize, const K: usize, T: Element, L, On>(
    fragment: &mut Fragment<R, M, N, K, T, L, On>,
    value: T,
) {
    fragment.wave.update(|_, _| packing::code(value));
}

/// Loads the tile whose first element is `data[0]`, and whose lines are `stride` elements apart.
pub fn load_matrix_sync<
    R: RoleTag,
    const M: usize,
    const N: usize,
    const K: usize,
    T: Element,
    L: LayoutTag,
    On: on::TargetTag,
>(
    fragment: &mut Fragment<R, M, N, K, T, L, On>,
    data: &[T],
    stride: usize,
) -> Result<()> {
    fragment.load_within(data, stride, usize::MAX, usize::MAX)
}

/// Stores the tile from `data[0]` on, with its lines `stride` elements apart.
pub fn store_matrix_sync<
    R: RoleTag,
    const M: usize,
    const N: usize,
    const K: usize,
    T: Element,
    L: LayoutTag,
    On: on::TargetTag,
>(
    data: &mut [T],
    fragment: &Fragment<R, M, N, K, T, L, On>,
    stride: usize,
) -> Result<()> {
    fragment.store_within(data, stride, usize::MAX, usize::MAX)
}

/// `sum += a * b`. It does not compile for types that the target's matrix cores lack.
pub fn mma_sync<
    const M: usize,
    const N: usize,
    const K: usize,
    Sum: Element,
    A: LeftFactor<M, N, K, On>,
    B: Element,
    LSum,
    LB,
    On: on::TargetTag,
>(
    sum: &mut Fragment<Accumulator, M, N, K, Sum, LSum, On>,
    a: &A,
    b: &Fragment<MatrixB, M, N, K, B, LB, On>,
) {
    const {
        assert!(
            takes_types(On::TARGET, A::Element::TYPE, B::TYPE, Sum::TYPE),
            "this target has no matrix instruction for these types; `wavemma check` lists the nearest that it has"
        );
    }
    let target: Target = On::TARGET;
    let geometry =
        Geometry::new(Shape::new(M, N, K), A::Element::TYPE).b_type(B::TYPE).accumulator(Sum::TYPE);
    let a = a.held().0;
    let geometry = geometry.sparse(matches!(a, Left::Sparse(_)));
    let method =
        geometry.check(target).expect("the types were checked above, and the shapes by `new`");
    multiply(target, &geometry, method, &mut sum.wave, a, &b.wave);
}
