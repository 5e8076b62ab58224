//! An operand as *lines* along the depth: the rows of A, or the columns of B.
//!
//! Packing gets elements only through [`Operand::read`], so a new way of storing them, such as 2:4,
//! is one more case there and a `false` from [`Operand::is_dense`].

use std::ops::{MulAssign, Range};
use std::sync::LazyLock;

use bytemuck::Pod;

use super::kernel::{Conversion, Format, Moves};
use super::machine::Level;
use super::strategy::Strategy;
use crate::layout::Layout;
use crate::numeric::ElementType::{self, *};
use crate::numeric::packing;
use crate::ops::gemm::problem::{Convolution, ScaleTable, Scales, View};

const FP8: [ElementType; 4] = [E4M3, E5M2, E4M3Fnuz, E5M2Fnuz];

/// The bits of the f32 that each code of each type stands for.
static FP8_VALUES: LazyLock<[[u32; 256]; 4]> = LazyLock::new(|| {
    FP8.map(|element| std::array::from_fn(|code| (element.decode(code as u64) as f32).to_bits()))
});

/// The vector conversion from `element` to `format`. There is none for fp8.
pub(super) fn conversion(element: ElementType, format: Format) -> Option<Conversion> {
    Some(match (element, format) {
        (F64 | F32, _) | (Bf16, Format::Bf16) | (I8, Format::I8) | (U8, Format::U8) => {
            Conversion::None
        }
        (I8, Format::U8) | (U8, Format::I8) => Conversion::FlipSign,
        (I8, Format::I16) => Conversion::I8ToI16,
        (U8, Format::I16) => Conversion::U8ToI16,
        (Tf32, _) => Conversion::Tf32ToF32,
        (Bf16, _) => Conversion::Bf16ToF32,
        (F16, _) => Conversion::F16ToF32,
        (I8, _) => Conversion::I8ToF32,
        (U8, _) => Conversion::U8ToF32,
        (I4, _) => Conversion::I4ToF32,
        _ => return None,
    })
}

/// One matrix of a batch, and how it is to be packed.
#[derive(Clone, Copy)]
pub(super) struct Operand<'a> {
    /// Its rows are the lines.
    pub view: View,
    pub batch: usize,
    pub bytes: &'a [u8],
    /// Those that change along the depth, and so cannot wait for the epilogue.
    pub scales: Option<&'a ScaleTable<'a>>,
    /// If the lines are the windows of images.
    pub windows: Option<&'a Convolution>,
    pub format: Format,
    pub conversion: Option<Conversion>,
    pub moves: &'a Moves,
}

impl<'a> Operand<'a> {
    /// The first matrix of a strategy's left or right operand.
    pub(super) fn new(strategy: &'a Strategy, side: usize, bytes: &'a [u8]) -> Self {
        let (view, format) = (strategy.sides[side].view, strategy.kernel.formats[side]);
        let (conversion, moves) = (conversion(view.element, format), &strategy.kernel.moves);
        Self { view, batch: 0, bytes, scales: None, windows: None, format, conversion, moves }
    }

    /// Whether each line is contiguous.
    pub(super) fn is_along_depth(&self) -> bool {
        self.view.layout == Layout::RowMajor
    }

    /// Whether each element lies where the view says.
    pub(super) fn is_dense(&self) -> bool {
        self.windows.is_none()
    }

    /// Whether reading is only copying.
    pub(super) fn is_native(&self) -> bool {
        self.conversion == Some(Conversion::None) && self.scales.is_none() && self.is_dense()
    }

    pub(super) fn stride_bytes(&self) -> usize {
        self.view.stride.wrapping_mul(self.view.element.bits()) / 8
    }

    /// The stored bytes from an element on.
    #[inline]
    pub(super) fn at(&self, line: usize, depth: usize) -> &'a [u8] {
        self.bytes_from(self.view.offset(self.batch, line, depth))
    }

    #[inline]
    fn bytes_from(&self, offset: usize) -> &'a [u8] {
        &self.bytes[offset * self.view.element.bits() / 8..]
    }

    /// Fills `to` with packed elements, from this one on in the direction that is contiguous.
    #[inline]
    pub(super) fn read(&self, line: usize, depth: usize, to: &mut [u8]) {
        if to.is_empty() {
            return;
        }
        match self.windows {
            Some(convolution) => self.gather(convolution, line, depth, to),
            None => self.convert(self.view.offset(self.batch, line, depth), to),
        }
        match (self.scales, self.format) {
            (Some(table), Format::F64) => self.scale::<f64>(table, line, depth, to),
            (Some(table), _) => self.scale::<f32>(table, line, depth, to),
            (None, _) => {}
        }
    }

    fn gather(&self, convolution: &Convolution, line: usize, mut depth: usize, mut to: &mut [u8]) {
        while !to.is_empty() {
            let (offset, count) = convolution.locate(line, depth);
            let (run, rest) = to.split_at_mut(to.len().min(count * self.format.bytes()));
            match offset {
                Some(offset) => self.convert(offset, run),
                // Zero, with its sign flipped.
                None if self.conversion == Some(Conversion::FlipSign) => run.fill(0x80),
                None => run.fill(0),
            }
            (to, depth) = (rest, depth + count);
        }
    }

    #[inline]
    fn convert(&self, offset: usize, to: &mut [u8]) {
        let from = self.bytes_from(offset);
        match self.conversion {
            Some(Conversion::I4ToF32) if offset % 2 == 1 => {
                let (first, rest) = to.split_at_mut(4);
                first.copy_from_slice(&(packing::value(from, I4, 1) as f32).to_le_bytes());
                self.moves.convert(Conversion::I4ToF32, &from[1..], rest);
            }
            Some(conversion) => self.moves.convert(conversion, from, to),
            None => self.look_up(from, to),
        }
    }

    fn look_up(&self, codes: &[u8], to: &mut [u8]) {
        let which = FP8.iter().position(|element| *element == self.view.element);
        let values = &FP8_VALUES[which.expect("every other type has a conversion")];
        let values = codes.iter().map(|&code| values[usize::from(code)]);
        if self.format == Format::Bf16 {
            let halves = to.as_chunks_mut().0.iter_mut().zip(values);
            halves.for_each(|(to, bits)| *to = ((bits >> 16) as u16).to_le_bytes());
        } else {
            to.as_chunks_mut()
                .0
                .iter_mut()
                .zip(values)
                .for_each(|(to, bits)| *to = bits.to_le_bytes());
        }
    }

    /// The f32 scales of a line from the one at `depth` on, as far as they are stored.
    pub(super) fn scales_from(
        &self,
        table: &ScaleTable<'a>,
        line: usize,
        depth: usize,
    ) -> &'a [[u8; 4]] {
        let Scales { channels, depth: block, .. } = table.scales;
        &table.bytes.as_chunks().0[table.view.offset(self.batch, line / channels, depth / block)..]
    }

    fn scale<T: Pod + From<f32> + MulAssign>(
        &self,
        table: &ScaleTable<'a>,
        line: usize,
        depth: usize,
        values: &mut [u8],
    ) {
        let (start, block, stride) = match self.is_along_depth() {
            true => (depth, table.scales.depth, 1),
            false => (line, table.scales.channels, table.view.stride),
        };
        let values: &mut [T] = bytemuck::cast_slice_mut(values);
        let (first, rest) = values.split_at_mut(values.len().min(block - start % block));
        let runs = std::iter::once(first).chain(rest.chunks_mut(block));
        let first =
            table.view.offset(self.batch, line / table.scales.channels, depth / table.scales.depth);
        for (index, run) in runs.enumerate() {
            let at = first + index * stride;
            let scale = match table.scales.element {
                F32 => f32::from_le_bytes(table.bytes.as_chunks().0[at]),
                element => packing::value(table.bytes, element, at) as f32,
            };
            run.iter_mut().for_each(|value| *value *= scale.into());
        }
    }

    /// Adds to `sums` the stored bytes of each line over `depth`, wrapping.
    pub(super) fn add_line_sums(
        &self,
        level: Level,
        first_line: usize,
        depth: Range<usize>,
        sums: &mut [i32],
    ) {
        level.enter(
            #[inline(always)]
            || self.add_bytes(first_line, depth, sums),
        );
    }

    #[inline(always)]
    fn add_bytes(&self, first_line: usize, depth: Range<usize>, sums: &mut [i32]) {
        // As unsigned bytes, which vectors add best.
        let flip = if self.view.element == I8 { 0x80 } else { 0 };
        if depth.is_empty() {
            return;
        } else if let Some(convolution) = self.windows {
            for (line, sum) in (first_line..).zip(&mut *sums) {
                for depth in depth.clone() {
                    let byte =
                        convolution.locate(line, depth).0.map_or(0, |offset| self.bytes[offset]);
                    *sum = sum.wrapping_add(i32::from(byte ^ flip));
                }
            }
        } else if self.is_along_depth() {
            for (line, sum) in (first_line..).zip(&mut *sums) {
                for byte in &self.at(line, depth.start)[..depth.len()] {
                    *sum = sum.wrapping_add(i32::from(byte ^ flip));
                }
            }
        } else {
            for depth in depth.clone() {
                for (sum, byte) in sums.iter_mut().zip(self.at(first_line, depth)) {
                    *sum = sum.wrapping_add(i32::from(byte ^ flip));
                }
            }
        }
        for sum in sums {
            *sum = sum.wrapping_sub((depth.len() as i32).wrapping_mul(flip.into()));
        }
    }
}
