//! A piece of an operand as floats, and the product of two of them.

use std::ops::Range;

use itertools::Itertools;

use crate::layout::Layout;
use crate::numeric::{ElementType, packing};
use crate::ops::gemm::problem::View;
use crate::threads::PerProcess;

/// Rows of A, or columns of B, by a stretch of K. It has no gaps.
pub(super) struct Panel<T> {
    values: Vec<T>,
    channels: usize,
    depth: usize,
    /// Row-major if K is contiguous.
    layout: Layout,
}

#[rustfmt::skip]
type Gemm<T> = unsafe fn(
    usize, usize, usize, T, *const T, isize, isize, *const T, isize, isize, T, *mut T, isize, isize,
);

pub(super) trait Float: Copy + Default + From<f32> + Into<f64> {
    const GEMM: Gemm<Self>;

    fn nearest(value: f64) -> Self;
}

impl Float for f32 {
    const GEMM: Gemm<Self> = matrixmultiply::sgemm;

    fn nearest(value: f64) -> Self {
        value as f32
    }
}

impl Float for f64 {
    const GEMM: Gemm<Self> = matrixmultiply::dgemm;

    fn nearest(value: f64) -> Self {
        value
    }
}

/// For a type of up to 16 bits.
fn values_of_codes(element: ElementType) -> &'static [f32] {
    const TYPES: usize = ElementType::E8M0 as usize + 1;
    static TABLES: [PerProcess<Vec<f32>>; TYPES] = [const { PerProcess::new() }; TYPES];
    let decode = || (0..=element.mask()).map(|code| element.decode(code) as f32).collect();
    TABLES[element as usize].get(decode)
}

impl<T: Float> Panel<T> {
    pub(super) fn from_fn(
        channels: &Range<usize>,
        depths: &Range<usize>,
        element: impl Fn(usize, usize) -> f64,
    ) -> Self {
        let places = channels.clone().cartesian_product(depths.clone());
        Self {
            values: places.map(|(channel, depth)| T::nearest(element(channel, depth))).collect(),
            channels: channels.len(),
            depth: depths.len(),
            layout: Layout::RowMajor,
        }
    }

    /// A rectangle of `view`, which starts at the offset `corner`.
    pub(super) fn decoded(
        view: View,
        bytes: &[u8],
        corner: usize,
        [channels, depth]: [usize; 2],
    ) -> Self {
        let (lines, length) = view.layout.by_line(channels, depth);
        let mut values = Vec::with_capacity(lines * length);
        let table = if view.element.bits() <= 16 { values_of_codes(view.element) } else { &[] };
        let look_up = |code: u16| T::from(table[usize::from(code)]);
        for first in (0..lines).map(|line| corner + line * view.stride) {
            let line = |size: usize| &bytes[first * size..][..length * size];
            match (view.element, view.element.bits()) {
                (ElementType::F32, _) => values.extend(
                    line(4).as_chunks().0.iter().map(|it| T::from(f32::from_le_bytes(*it))),
                ),
                (_, 16) => values.extend(
                    line(2).as_chunks().0.iter().map(|it| look_up(u16::from_le_bytes(*it))),
                ),
                (_, 8) => values.extend(line(1).iter().map(|it| look_up((*it).into()))),
                (element, _) => values.extend(
                    (first..first + length)
                        .map(|it| T::nearest(packing::value(bytes, element, it))),
                ),
            }
        }
        Self { values, channels, depth, layout: view.layout }
    }

    pub(super) fn map(mut self, function: impl Fn(f64) -> f64) -> Self {
        self.values.iter_mut().for_each(|it| *it = T::nearest(function((*it).into())));
        self
    }

    /// The elements from one channel to the next, and from one term to the next.
    fn steps(&self) -> [isize; 2] {
        let stride = self.layout.by_line(self.channels, self.depth).1;
        [self.layout.offset(1, 0, stride), self.layout.offset(0, 1, stride)].map(|it| it as isize)
    }

    /// Adds to `sums`, row by row, the products of its channels with those of `other`. Each is first
    /// summed in `T`.
    pub(super) fn add_products(&self, other: &Self, sums: &mut [f64]) {
        let (m, n, k) = (self.channels, other.channels, self.depth);
        assert_eq!(other.depth, k);
        let ([a_row, a_term], [b_col, b_term]) = (self.steps(), other.steps());
        let mut parts = vec![T::default(); m * n];
        let (a, b, d) = (self.values.as_ptr(), other.values.as_ptr(), parts.as_mut_ptr());
        let (alpha, beta) = (T::from(1.0), T::from(0.0));
        // SAFETY: each panel holds channels x depth elements at these steps, and `parts` holds m x n.
        unsafe {
            T::GEMM(m, k, n, alpha, a, a_row, a_term, b, b_term, b_col, beta, d, n as isize, 1)
        };
        sums.iter_mut().zip(parts).for_each(|(sum, part)| *sum += part.into());
    }
}
