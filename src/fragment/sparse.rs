//! A 2:4 sparse left operand in Rust. `sparse.hpp` is its C++ twin.

use std::marker::PhantomData;

use super::geometry::{INDEX_BYTE, can_be_sparse};
use super::map::{LaneMap, Role};
use super::multiply::{Left, Wave, registers_of};
use super::typed::{LeftFactor, check_span, sealed::Held};
use crate::catalogue::{Executor, Instruction, Operand, Shape};
use crate::error::{Error, Result};
use crate::layout::Layout;
use crate::numeric::{Element, packing};
use crate::target::on;

/// An M x K left operand in which each aligned group of four along K has two stored values.
///
/// [`mma_sync`](super::mma_sync) executes the target's sparse instruction on it. Where there is
/// none for the types, it expands the tile and multiplies densely.
///
/// ```
/// use wavemma::fragment::*;
///
/// // Each row is 1 2 0 0 0 0 3 4.
/// let mut a = SparseFragment::<16, 16, 8, i8>::new()?;
/// a.load((&[1, 2, 3, 4], 0), (&[0xE4], 0))?;
/// let mut b = Fragment::<MatrixB, 16, 16, 8, i8>::new()?;
/// b.transform_indexed(|depth, _, _| depth as i8);
/// let mut sum = Fragment::<Accumulator, 16, 16, 8, i32>::new()?;
/// mma_sync(&mut sum, &a, &b);
/// assert_eq!(sum.get(0, 0), Some(2 * 1 + 3 * 6 + 4 * 7));
/// # Ok::<(), wavemma::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct SparseFragment<const M: usize, const N: usize, const K: usize, T, On = on::Gfx942> {
    tile: Compressed,
    tags: PhantomData<(T, On)>,
}

/// A stored value's code, and its position in its group.
type Entry = (u64, u8);

#[derive(Clone, Debug)]
pub(super) struct Compressed {
    /// That of the same tile, expanded.
    map: LaneMap,
    /// Row by row.
    entries: Vec<Entry>,
}

impl<const M: usize, const N: usize, const K: usize, T: Element, On: on::TargetTag>
    SparseFragment<M, N, K, T, On>
{
    /// A fragment of zeros. It fails where the dense one does.
    pub fn new() -> Result<Self> {
        const {
            assert!(
                can_be_sparse(K, T::TYPE),
                "a sparse fragment has elements of 8 to 32 bits, and a K that is a multiple of 8"
            );
        }
        let map = LaneMap::new(On::TARGET, Role::MatrixA, Shape::new(M, N, K), T::TYPE)?;
        Ok(Self { tile: Compressed { map, entries: Vec::new() }, tags: PhantomData })
    }

    /// Loads the compressed form: K / 2 values and K / 8 bytes of indices in each row, each slice
    /// with its stride. An illegal index is an error, and leaves the fragment as it was.
    pub fn load(&mut self, values: (&[T], usize), indices: (&[u8], usize)) -> Result<()> {
        self.load_within(values, indices, M, K)
    }

    /// As [`load`](Self::load), where only `rows` and `cols` of the expanded matrix exist. A group
    /// that starts within `cols` is loaded whole.
    pub fn load_within(
        &mut self,
        (values, value_stride): (&[T], usize),
        (indices, index_stride): (&[u8], usize),
        rows: usize,
        cols: usize,
    ) -> Result<()> {
        let (rows, groups, bytes) =
            (rows.min(M), cols.min(K).div_ceil(4), cols.min(K).div_ceil(INDEX_BYTE));
        check_span("values", Layout::RowMajor, values.len(), value_stride, [rows, 2 * groups])?;
        check_span("indices", Layout::RowMajor, indices.len(), index_stride, [rows, bytes])?;
        let mut entries = Vec::new();
        for (row, group) in (0..rows).flat_map(|row| (0..K / 4).map(move |group| (row, group))) {
            if group >= groups {
                entries.extend([0, 1].map(Compressed::zero));
                continue;
            }
            let nibble = indices[row * index_stride + group / 2] >> (group % 2 * 4);
            let positions @ [first, second] = [nibble & 3, nibble >> 2 & 3];
            if first >= second {
                let rule = format!(
                    "row {row}, group {group} has the positions {first} and {second}; the first must be the lower"
                );
                return Err(Error::invalid("indices", rule));
            }
            let pair = &values[row * value_stride + 2 * group..];
            entries.extend(pair.iter().map(|&value| packing::code(value)).zip(positions));
        }
        self.tile.entries = entries;
        Ok(())
    }
}

impl<const M: usize, const N: usize, const K: usize, T: Element, On> LeftFactor<M, N, K, On>
    for SparseFragment<M, N, K, T, On>
{
    type Element = T;

    fn held(&self) -> Held<'_> {
        Held(Left::Sparse(&self.tile))
    }
}

impl Compressed {
    fn zero(stored_col: usize) -> Entry {
        (0, stored_col as u8 % 2)
    }

    /// Zero outside what was loaded.
    fn entry(&self, row: usize, stored_col: usize) -> Entry {
        let width = self.map.cols() / 2;
        let found = self.entries.get(row * width + stored_col).filter(|_| stored_col < width);
        found.copied().unwrap_or(Self::zero(stored_col))
    }

    pub(super) fn expanded(&self) -> Wave {
        let mut wave = Wave::zeroed(self.map.clone());
        wave.update(|(row, col), _| {
            let pair = [0, 1].map(|which| self.entry(row, col / 4 * 2 + which));
            pair.iter().find(|entry| usize::from(entry.1) == col % 4).map_or(0, |entry| entry.0)
        });
        wave
    }

    /// `sum += self * b`, with registers filled in the instruction's own order along K.
    pub(super) fn issue(&self, instruction: &Instruction, shape: Shape, sum: &mut Wave, b: &Wave) {
        let Shape { m, n, k } = instruction.shape();
        let (right, mut totals) = (b.dense(), sum.dense());
        let place = |row: usize, col: usize, rows: usize| {
            (row < rows && col < shape.n).then_some(row * shape.n + col)
        };
        let (sums, mut executor) = (instruction.c(), Executor::new(instruction));
        let starts = |extent: usize, step: usize| (0..extent).step_by(step);
        for (top, left) in
            starts(shape.m, m).flat_map(|top| starts(shape.n, n).map(move |left| (top, left)))
        {
            for depth in starts(shape.k, k) {
                let fill = |operand| {
                    let registers = instruction.registers(operand).expect("it is a sparse one");
                    registers_of(registers, |lane, slot| {
                        let at = registers.map.coordinate(lane, slot);
                        let [row, col, along] = [at.m, at.n, at.k].map(usize::from);
                        let entry = || self.entry(top + row, depth / 2 + along);
                        match operand {
                            Operand::A => entry().0,
                            Operand::Indices => entry().1.into(),
                            Operand::B => {
                                place(depth + along, left + col, shape.k).map_or(0, |it| right[it])
                            }
                            _ => place(top + row, left + col, shape.m).map_or(0, |it| totals[it]),
                        }
                    })
                };
                let [a, indices, b, mut total] =
                    [Operand::A, Operand::Indices, Operand::B, Operand::C].map(fill);
                executor.multiply(|operand, lane| match operand {
                    Operand::A => &a[lane],
                    Operand::Indices => &indices[lane],
                    Operand::B => &b[lane],
                    _ => &total[lane],
                });
                total.iter_mut().enumerate().for_each(|(lane, bytes)| executor.result(lane, bytes));
                for (lane, slot, at) in sums.map.elements() {
                    if let Some(it) =
                        place(top + usize::from(at.m), left + usize::from(at.n), shape.m)
                    {
                        totals[it] = packing::read(&total[lane], sums.stride, slot);
                    }
                }
            }
        }
        sum.update(|(row, col), _| totals[row * shape.n + col]);
    }
}
