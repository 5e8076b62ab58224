//! Where the elements of an array lie.

use std::ops::Range;

use smallvec::SmallVec;

use super::Dtype;
use crate::layout::Layout::{self, ColMajor, RowMajor};
use crate::numeric::ElementType;

pub(super) const MOST_AXES: usize = 16;

pub(super) type Axes = SmallVec<[Axis; 3]>;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Axis {
    pub size: usize,
    /// In bytes. It is zero if the size is one.
    pub stride: isize,
}

impl Axis {
    pub(super) const ONE: Self = Self { size: 1, stride: 0 };

    pub(super) fn new(size: usize, stride: isize) -> Self {
        Self { size, stride: if size == 1 { 0 } else { stride } }
    }

    /// One axis for this and the `inner` one, if their elements are evenly spaced.
    pub(super) fn merged(self, inner: Self) -> Option<Self> {
        let stride = if inner.size == 1 { self.stride } else { inner.stride };
        let is_even = self.size == 1
            || inner.size == 1
            || inner.stride.checked_mul(inner.size as isize) == Some(self.stride);
        is_even.then_some(Self { size: self.size.checked_mul(inner.size)?, stride })
    }

    pub(super) fn repeats(self) -> bool {
        self.stride == 0
    }
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) struct Strided {
    /// Of the element whose indices are all zero.
    pub address: u64,
    /// Whether the address counts from the start of a workspace.
    pub is_staged: bool,
    pub dtype: Dtype,
    pub axes: Axes,
}

impl Strided {
    pub(super) fn new(address: u64, dtype: Dtype) -> Self {
        Self { address, is_staged: false, dtype, axes: Axes::new() }
    }

    pub(super) fn element(&self) -> ElementType {
        self.dtype.element_type().expect("the types have been checked")
    }

    pub(super) fn shape(&self) -> Vec<usize> {
        self.axes.iter().map(|axis| axis.size).collect()
    }

    pub(super) fn is_empty(&self) -> bool {
        self.axes.iter().any(|axis| axis.size == 0)
    }

    /// Libraries give an empty array any address and strides.
    pub(super) fn emptied(mut self) -> Self {
        self.address = 0;
        self.axes.iter_mut().for_each(|axis| axis.stride = 0);
        self
    }

    /// The offsets of its lowest and its highest element.
    fn reach(&self) -> [i128; 2] {
        self.axes.iter().fold([0i128; 2], |[low, high], axis| {
            let last = (axis.size as i128 - 1) * axis.stride as i128;
            [low.saturating_add(last.min(0)), high.saturating_add(last.max(0))]
        })
    }

    /// Whether its addresses, and the count of its elements, are numbers that we can hold.
    pub(super) fn is_addressable(&self) -> bool {
        let is_address =
            |offset: i128| (0..1 << 62).contains(&offset.saturating_add(self.address.into()));
        let count = self
            .axes
            .iter()
            .try_fold(16isize, |all, axis| all.checked_mul(axis.size.try_into().ok()?));
        count.is_some() && self.reach().into_iter().all(is_address)
    }

    /// The addresses from its first byte to its last.
    pub(super) fn span(&self) -> Range<u64> {
        if self.is_empty() {
            return self.address..self.address;
        }
        let [low, high] = self.reach().map(|offset| self.address.wrapping_add(offset as u64));
        low..high.saturating_add(self.dtype.bytes() as u64)
    }

    pub(super) fn is_aligned(&self) -> bool {
        let bits = self.axes.iter().fold(self.address, |bits, axis| bits | axis.stride as u64);
        bits & (self.dtype.bytes() as u64 - 1) == 0
    }

    /// Whether two indices may lead to one element: unless each axis steps over all the finer ones.
    pub(super) fn may_repeat(&self) -> bool {
        let mut axes = Axes::from_iter(self.axes.iter().copied().filter(|axis| axis.size > 1));
        axes.sort_unstable_by_key(|axis| axis.stride.unsigned_abs());
        let clears = |finer: usize, axis: &Axis| {
            let stride = axis.stride.unsigned_abs();
            (stride >= finer).then(|| finer + stride * (axis.size - 1))
        };
        !self.is_empty() && axes.iter().try_fold(self.dtype.bytes(), clears).is_none()
    }

    /// With axes of one put first, and those of one repeated, to give it this `shape`.
    pub(super) fn broadcast(&self, shape: &[usize]) -> Option<Self> {
        let missing = shape.len().checked_sub(self.axes.len())?;
        let mut all = Self::new(self.address, self.dtype);
        for (index, &size) in shape.iter().enumerate() {
            let own = index.checked_sub(missing).map_or(Axis::ONE, |it| self.axes[it]);
            all.axes.push((own.size == size || own.size == 1).then_some(Axis { size, ..own })?);
        }
        Some(if all.is_empty() { all.emptied() } else { all })
    }

    pub(super) fn transpose(&mut self) {
        if let [.., rows, cols] = &mut self.axes[..] {
            std::mem::swap(rows, cols);
        }
    }

    /// Its last two axes. Here and below it has two at least.
    pub(super) fn matrix(&self) -> [Axis; 2] {
        [2, 1].map(|back| self.axes[self.axes.len() - back])
    }

    pub(super) fn batch(&self) -> &[Axis] {
        &self.axes[..self.axes.len() - 2]
    }

    /// The layout and the stride in elements by which a GEMM can read its matrices where they lie.
    pub(super) fn layout(&self, preferred: Layout) -> Option<(Layout, usize)> {
        Self::layout_of(self.matrix(), self.dtype, preferred)
    }

    pub(super) fn layout_of(
        [rows, cols]: [Axis; 2],
        dtype: Dtype,
        preferred: Layout,
    ) -> Option<(Layout, usize)> {
        let size = dtype.bytes() as isize;
        [preferred, preferred.transposed()].into_iter().find_map(|layout| {
            let (lines, line) = if layout == RowMajor { (rows, cols) } else { (cols, rows) };
            let is_empty = lines.size == 0 || line.size == 0;
            let stride =
                if lines.size == 1 || is_empty { line.size as isize } else { lines.stride / size };
            let is_contiguous = line.size == 1 || line.stride == size || is_empty;
            (is_contiguous && stride >= line.size as isize).then_some((layout, stride as usize))
        })
    }

    /// The layout that a copy is quickest in.
    pub(super) fn nearest_layout(&self) -> Layout {
        let [rows, cols] = self.matrix().map(|axis| axis.stride.unsigned_abs());
        if rows != 0 && rows < cols { ColMajor } else { RowMajor }
    }

    /// Such an array of `dtype` with no gaps, at address zero. It still repeats along each axis of the
    /// batch of which `repeats` says so.
    pub(super) fn packed(
        &self,
        dtype: Dtype,
        layout: Layout,
        repeats: impl Fn(usize) -> bool,
    ) -> Self {
        let mut copy = Self { address: 0, dtype, ..self.clone() };
        let turn = |it: &mut Self| (layout == ColMajor).then(|| it.transpose());
        turn(&mut copy);
        let (mut stride, batch) = (dtype.bytes() as isize, self.axes.len().saturating_sub(2));
        for (index, axis) in copy.axes.iter_mut().enumerate().rev() {
            let repeats = index < batch && repeats(index);
            *axis = Axis::new(axis.size, if repeats { 0 } else { stride });
            stride = stride.saturating_mul(if repeats { 1 } else { axis.size as isize });
        }
        turn(&mut copy);
        if copy.is_empty() { copy.emptied() } else { copy }
    }

    /// With its address in full.
    pub(super) fn placed(&self, workspace: u64) -> Self {
        Self { address: self.address_in(workspace), is_staged: false, ..self.clone() }
    }

    pub(super) fn address_in(&self, workspace: u64) -> u64 {
        self.address + if self.is_staged { workspace } else { 0 }
    }
}
