//! One row of the catalogue with its types chosen.

use std::fmt;

use super::row::{Row, Scales, Syntax};
use crate::layout::BitMap;
use crate::numeric::ElementType::{self, *};
use crate::target::Family;

/// The sizes of a product: A is `m` x `k`, B is `k` x `n`, and the sum is `m` x `n`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, serde::Serialize)]
pub struct Shape {
    /// The rows of A and of the sum.
    pub m: usize,
    /// The columns of B and of the sum.
    pub n: usize,
    /// The columns of A and the rows of B.
    pub k: usize,
}

impl Shape {
    /// The shape `m` x `n` x `k`.
    pub const fn new(m: usize, n: usize, k: usize) -> Self {
        Self { m, n, k }
    }
}

impl fmt::Display for Shape {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(&format!("{}x{}x{}", self.m, self.n, self.k))
    }
}

/// Parses `MxNxK`; commas, `*` and `×` separate too.
impl std::str::FromStr for Shape {
    type Err = crate::Error;

    fn from_str(text: &str) -> crate::Result<Self> {
        let sizes: Result<Vec<usize>, _> =
            text.split(['x', 'X', '×', '*', ',']).map(|size| size.trim().parse()).collect();
        match sizes.as_deref() {
            Ok(&[m, n, k]) => Ok(Self { m, n, k }),
            _ => Err(crate::Error::invalid(
                format!("shape `{text}`"),
                "write three whole numbers under 2^64 as MxNxK, such as 16x16x32",
            )),
        }
    }
}

/// One of an instruction's register operands.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Operand {
    /// The left operand, M x K; in a sparse instruction its stored values, M x (K / 2).
    A,
    /// The right operand, K x N.
    B,
    /// The sum that goes in, M x N.
    C,
    /// The sum that comes out, M x N.
    D,
    /// A's block scales, M x (K / block).
    ScaleA,
    /// B's block scales, (K / block) x N.
    ScaleB,
    /// A sparse A's indices, M x (K / 2), of two bits each. The index `i` in column `c` puts that
    /// column's value at `4 * (c / 2) + i` along K.
    Indices,
}

/// Where one element of an operand is held.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord, serde::Serialize)]
#[non_exhaustive]
pub struct Placement {
    /// Which of the instruction's independent products it belongs to; usually 0.
    pub block: usize,
    /// The element's row.
    pub row: usize,
    /// The element's column.
    pub col: usize,
    /// The lane within the wave.
    pub lane: usize,
    /// The 32-bit register, counted from the operand's first.
    pub reg: usize,
    /// The element's lowest bit in that register.
    pub bit: usize,
}

/// How an operand lies in a lane's registers.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Registers {
    pub map: &'static BitMap,
    pub element: ElementType,
    /// The bits from one slot to the next.
    pub stride: usize,
    /// The bits below the element in its slot.
    pub shift: usize,
}

impl Registers {
    pub(crate) fn words(&self) -> usize {
        (self.map.slots() * self.stride).div_ceil(32)
    }
}

/// A matrix instruction of some target, with the types of A and B chosen.
#[derive(Clone, Copy)]
pub struct Instruction {
    pub(crate) row: &'static Row,
    pub(super) family: Family,
    pub(super) a: ElementType,
    pub(super) b: ElementType,
}

impl Instruction {
    /// The name in assembly: AMD's mnemonic, or the PTX opcode.
    pub fn name(&self) -> String {
        match self.row.syntax {
            Syntax::Builtin { builtin, .. }
                if matches!(self.family, Family::Cdna1 | Family::Cdna2) =>
            {
                format!("v_{builtin}")
            }
            Syntax::Builtin { mnemonic, .. } => self.with_types(mnemonic),
            Syntax::Ptx { qualifiers } => {
                let Shape { m, n, k } = self.shape();
                let types = [self.row.d, self.a, self.b, self.row.c].map(ptx_type).join(".");
                let scales = self.row.scales.map(|scales| format!(".u{}", scales.element));
                let scales = scales.unwrap_or_default();
                let form = if self.is_sparse() { ".sp::ordered_metadata" } else { "" };
                format!("mma{form}.sync.aligned{qualifiers}.m{m}n{n}k{k}.row.col.{types}{scales}")
            }
        }
    }

    /// The clang builtin that issues it, on AMD.
    pub fn builtin(&self) -> Option<String> {
        match self.row.syntax {
            Syntax::Builtin { builtin, .. } => {
                Some(format!("__builtin_amdgcn_{}", self.with_types(builtin)))
            }
            Syntax::Ptx { .. } => None,
        }
    }

    fn with_types(&self, name: &str) -> String {
        let word = |element| if matches!(element, E4M3 | E4M3Fnuz) { "fp8" } else { "bf8" };
        name.replace("{ab}", &format!("{}_{}", word(self.a), word(self.b)))
    }

    /// The shape of one product.
    pub const fn shape(&self) -> Shape {
        let (sum, b) = (self.row.maps.sum.last(), self.row.maps.b.last());
        Shape { m: sum.m as usize + 1, n: sum.n as usize + 1, k: b.k as usize + 1 }
    }

    /// How many independent products it computes; usually one.
    pub const fn blocks(&self) -> usize {
        self.row.maps.sum.last().block as usize + 1
    }

    /// How many elements along K share a scale, if it takes scales.
    pub fn scale_block(&self) -> Option<usize> {
        self.scales().map(|scales| scales.block)
    }

    /// Whether a lane's indices take two registers, as those of gfx1250's 8-bit forms do.
    pub(crate) fn has_long_indices(&self) -> bool {
        self.registers(Operand::Indices).is_some_and(|it| it.words() == 2)
    }

    /// Whether A is 2:4 sparse, and has [`Operand::Indices`].
    pub const fn is_sparse(&self) -> bool {
        self.row.maps.indices.is_some()
    }

    /// Whether the layout has had neither two agreeing sources nor a run on hardware.
    pub const fn is_tentative(&self) -> bool {
        self.row.tentative
    }

    /// The type of `operand`, if the instruction has it. Indices count as `u8`.
    pub fn element_type(&self, operand: Operand) -> Option<ElementType> {
        self.registers(operand).map(|registers| registers.element)
    }

    /// The width of each element of `operand`, if the instruction has it.
    pub fn element_bits(&self, operand: Operand) -> Option<usize> {
        self.registers(operand).map(|registers| registers.element.bits().min(registers.stride))
    }

    /// Where each element of `operand` is held. An element that is held twice is listed twice.
    pub fn placements(&self, operand: Operand) -> Vec<Placement> {
        let Some(registers) = self.registers(operand) else { return Vec::new() };
        let place = |(lane, slot, at): (usize, usize, crate::layout::Coordinate)| {
            let (row, col) = match operand {
                Operand::A | Operand::ScaleA | Operand::Indices => (at.m, at.k),
                Operand::B | Operand::ScaleB => (at.k, at.n),
                Operand::C | Operand::D => (at.m, at.n),
            };
            let position = slot * registers.stride + registers.shift;
            let (block, row, col) = (at.block.into(), row.into(), col.into());
            Placement { block, row, col, lane, reg: position / 32, bit: position % 32 }
        };
        registers.map.elements().map(place).collect()
    }

    pub(crate) fn scales(&self) -> Option<&'static Scales> {
        self.row.scales
    }

    pub(crate) fn registers(&self, operand: Operand) -> Option<Registers> {
        let scales = |map: fn(&'static Scales) -> &'static BitMap| {
            let scales = self.scales()?;
            Some(Registers { map: map(scales), element: scales.element, stride: 8, shift: 0 })
        };
        match operand {
            Operand::A => Some(self.a()),
            Operand::B => Some(self.b()),
            Operand::C => Some(self.c()),
            Operand::D => Some(self.d()),
            Operand::ScaleA => scales(|scales| &scales.a),
            Operand::ScaleB => scales(|scales| &scales.b),
            Operand::Indices => {
                let map = self.row.maps.indices.as_ref()?;
                Some(Registers { map, element: U8, stride: 2, shift: 0 })
            }
        }
    }

    pub(crate) fn a(&self) -> Registers {
        self.input(self.a, |maps| &maps.a)
    }

    pub(crate) fn b(&self) -> Registers {
        self.input(self.b, |maps| &maps.b)
    }

    pub(crate) fn c(&self) -> Registers {
        self.sum(self.row.c)
    }

    pub(crate) fn d(&self) -> Registers {
        self.sum(self.row.d)
    }

    fn input(
        &self,
        element: ElementType,
        map: fn(&'static super::row::Maps) -> &'static BitMap,
    ) -> Registers {
        let maps = self.row.narrow_maps.filter(|_| element.bits() < 8).unwrap_or(self.row.maps);
        let (stride, shift) = match (self.row.byte_inputs, element.bits()) {
            // fp4 sits in the middle of its byte, and fp6 at the bottom.
            (true, 4) => (8, 2),
            (true, _) => (8, 0),
            (false, bits) => (bits, 0),
        };
        Registers { map: map(maps), element, stride, shift }
    }

    fn sum(&self, element: ElementType) -> Registers {
        let stride = if self.row.word_sums { 32 } else { element.bits() };
        Registers { map: &self.row.maps.sum, element, stride, shift: 0 }
    }
}

impl fmt::Debug for Instruction {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} ({} x {})", self.name(), self.a, self.b)
    }
}

pub(crate) fn ptx_type(element: ElementType) -> &'static str {
    match element {
        I32 => "s32",
        I8 => "s8",
        I4 => "s4",
        other => other.name(),
    }
}

impl PartialEq for Instruction {
    fn eq(&self, other: &Self) -> bool {
        std::ptr::eq(self.row, other.row)
            && (self.family, self.a, self.b) == (other.family, other.a, other.b)
    }
}

impl Eq for Instruction {}
