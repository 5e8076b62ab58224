//! What one row of the catalogue says.

use crate::layout::BitMap;
use crate::numeric::ElementType;
use crate::target::Family;

/// The layouts of an instruction's operands, from which its shape follows.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Maps {
    pub a: BitMap,
    pub b: BitMap,
    /// C's and D's.
    pub sum: BitMap,
    /// Where A is 2:4 sparse: the two bits that say where in its group of four each value belongs.
    /// This map's K and A's then count the stored columns, of which there are half as many.
    pub indices: Option<BitMap>,
}

impl Maps {
    /// Fails the build if the three maps disagree on the shape.
    pub(super) const fn new(a: BitMap, b: BitMap, sum: BitMap) -> Self {
        Self { a, b, sum, indices: None }.checked()
    }

    /// As [`new`](Self::new), for a sparse A.
    pub(super) const fn sparse(a: BitMap, indices: BitMap, b: BitMap, sum: BitMap) -> Self {
        assert!(indices.last().m == a.last().m && indices.last().k == a.last().k);
        Self { a, b, sum, indices: Some(indices) }.checked()
    }

    const fn checked(self) -> Self {
        let (a, b, sum) = (self.a.last(), self.b.last(), self.sum.last());
        assert!(a.m == sum.m && b.n == sum.n && a.k == b.k >> self.indices.is_some() as u8);
        assert!(a.block == sum.block && b.block == sum.block);
        self
    }

    /// For an instruction whose B is laid out as its A.
    pub(super) const fn mirrored(a: BitMap, sum: BitMap) -> Self {
        Self::new(a, a.mirrored(), sum)
    }
}

/// Block scales: one factor for each `block` elements along K. The maps' K counts blocks.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Scales {
    pub element: ElementType,
    pub block: usize,
    pub a: BitMap,
    pub b: BitMap,
}

/// One argument of a builtin.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Argument {
    A,
    B,
    C,
    /// The position of A's type among the row's inputs.
    FormatOfA,
    FormatOfB,
    /// A's scales, or zero in a row without scales.
    ScalesOfA,
    ScalesOfB,
    /// A sparse A's.
    Indices,
    /// The library leaves it at zero.
    Optional(Modifier),
    /// As that, and the emulator takes no other value.
    Zero,
}

/// A field of the word in which a kernel gives the emulator an instruction's modifiers.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Modifier {
    pub shift: u32,
    pub mask: u64,
}

impl Modifier {
    /// Groups of 2^`CBSZ` blocks share the A of their `ABID`th. A sparse instruction with no `CBSZ`
    /// takes the `ABID`th set of indices in the register.
    pub(crate) const CBSZ: Self = Self { shift: 0, mask: 7 };
    pub(crate) const ABID: Self = Self { shift: 4, mask: 15 };
    /// Which lanes B is read from. For f64 its bits negate A, B and C.
    pub(crate) const BLGP: Self = Self { shift: 8, mask: 7 };
    /// 16-bit accumulators are in the high half of each register.
    pub(crate) const OPSEL: Self = Self { shift: 12, mask: 1 };
    /// Integer accumulators saturate.
    pub(crate) const CLAMP: Self = Self { shift: 13, mask: 1 };
    /// Which byte of its register holds the scale.
    pub(crate) const SCALE_A: Self = Self { shift: 16, mask: 3 };
    pub(crate) const SCALE_B: Self = Self { shift: 18, mask: 3 };
    pub(crate) const NEGATE_A: Self = Self { shift: 20, mask: 1 };
    pub(crate) const NEGATE_B: Self = Self { shift: 21, mask: 1 };
    /// The high bit takes C's absolute value, and the low one negates that.
    pub(crate) const SIGN_C: Self = Self { shift: 22, mask: 3 };
    /// It changes no result.
    pub(crate) const HINT: Self = Self { shift: 0, mask: 0 };

    pub(crate) fn of(self, modifiers: u64) -> usize {
        (modifiers >> self.shift & self.mask) as usize
    }
}

/// The arguments that are modifiers, for the tables.
pub(super) mod modifiers {
    use super::{Argument, Modifier};

    macro_rules! arguments {
        ($($name:ident)*) => { $(pub const $name: Argument = Argument::Optional(Modifier::$name);)* };
    }
    arguments!(CBSZ ABID BLGP OPSEL CLAMP SCALE_A SCALE_B NEGATE_A NEGATE_B SIGN_C HINT);
}

/// How a group of builtins is called.
#[derive(Debug)]
pub(crate) struct Call {
    pub arguments: &'static [Argument],
    /// The C types whose vectors carry f16, bf16, and anything narrower.
    pub f16: &'static str,
    pub bf16: &'static str,
    pub narrow: &'static str,
}

impl Call {
    pub(super) const fn new(arguments: &'static [Argument]) -> Self {
        Self { arguments, f16: "_Float16", bf16: "short", narrow: "int" }
    }
}

/// How source code reaches an instruction.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Syntax {
    /// `{ab}` in either name stands for A's and B's types, as in `fp8_bf8`.
    Builtin { mnemonic: &'static str, builtin: &'static str, call: &'static Call },
    /// `mma.sync.aligned` or its sparse form, these qualifiers, then the shape and types.
    Ptx { qualifiers: &'static str },
}

/// A matrix instruction, D = A * B + C.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Row {
    pub syntax: Syntax,
    pub families: &'static [Family],
    /// A and B may each have any of these types.
    pub inputs: &'static [ElementType],
    pub c: ElementType,
    pub d: ElementType,
    pub maps: &'static Maps,
    /// A's and B's maps for types under 8 bits, where those differ.
    pub narrow_maps: Option<&'static Maps>,
    pub scales: Option<&'static Scales>,
    /// Each input takes a byte, however narrow its type.
    pub byte_inputs: bool,
    /// Each element of C and D takes a register, however narrow its type.
    pub word_sums: bool,
    /// The layout has had neither two agreeing sources nor a run on hardware.
    pub tentative: bool,
}

impl Row {
    pub(super) const fn new(
        syntax: Syntax,
        families: &'static [Family],
        inputs: &'static [ElementType],
        sum: ElementType,
        maps: &'static Maps,
    ) -> Self {
        Self {
            syntax,
            families,
            inputs,
            c: sum,
            d: sum,
            maps,
            narrow_maps: None,
            scales: None,
            byte_inputs: false,
            word_sums: false,
            tentative: false,
        }
    }

    pub(super) const fn narrow(self, maps: &'static Maps) -> Self {
        Self { narrow_maps: Some(maps), ..self }
    }

    pub(super) const fn scaled(self, scales: &'static Scales) -> Self {
        Self { scales: Some(scales), ..self }
    }

    pub(super) const fn result(self, d: ElementType) -> Self {
        Self { d, ..self }
    }

    pub(super) const fn byte_inputs(self) -> Self {
        Self { byte_inputs: true, ..self }
    }

    pub(super) const fn word_sums(self) -> Self {
        Self { word_sums: true, ..self }
    }

    pub(super) const fn tentative(self) -> Self {
        Self { tentative: true, ..self }
    }
}

pub(super) mod inputs {
    use crate::numeric::ElementType::{self, *};

    pub const OCP: &[ElementType] = &[E4M3, E5M2];
    pub const FNUZ: &[ElementType] = &[E4M3Fnuz, E5M2Fnuz];
    /// In the order of the builtins' format codes, as are the next two.
    pub const F8F6F4: &[ElementType] = &[E4M3, E5M2, E2M3, E3M2, E2M1];
    pub const IU8: &[ElementType] = &[U8, I8];
    pub const IU4: &[ElementType] = &[U4, I4];
}
