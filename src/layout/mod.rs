//! Which lane and register slot holds which element, as a map of bits.
//!
//! Each bit of the lane number and of the slot number contributes one [`Coordinate`], and an
//! element's coordinate is the exclusive or of the contributions of the bits that are set. The map
//! is thus linear over GF(2); a bit that contributes nothing makes a second copy of the operand.

mod order;

pub use order::Layout;

/// A position in a product: row `m`, column `n`, depth `k`, and which of several independent
/// products of one instruction.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub(crate) struct Coordinate {
    pub m: u8,
    pub n: u8,
    pub k: u8,
    pub block: u8,
}

impl Coordinate {
    const fn xor(self, other: Self) -> Self {
        Self {
            m: self.m ^ other.m,
            n: self.n ^ other.n,
            k: self.k ^ other.k,
            block: self.block ^ other.block,
        }
    }

    const fn or(self, other: Self) -> Self {
        Self {
            m: self.m | other.m,
            n: self.n | other.n,
            k: self.k | other.k,
            block: self.block | other.block,
        }
    }
}

/// The contributions that tables are written with: `M2` is bit 2 of the row.
pub(crate) mod bits {
    use super::Coordinate;

    /// Lanes that differ in this bit hold the same elements.
    pub const COPY: Coordinate = Coordinate { m: 0, n: 0, k: 0, block: 0 };

    macro_rules! axis {
        ($axis:ident: $($name:ident $bit:literal)*) => {
            $(pub const $name: Coordinate = Coordinate { $axis: 1 << $bit, ..COPY };)*
        };
    }

    axis!(m: M0 0 M1 1 M2 2 M3 3 M4 4);
    axis!(n: N0 0 N1 1 N2 2 N3 3 N4 4);
    axis!(k: K0 0 K1 1 K2 2 K3 3 K4 4 K5 5 K6 6);
    axis!(block: B0 0 B1 1 B2 2 B3 3);
}

const MOST_BITS: usize = 14;

/// One operand's layout in a wave's registers.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct BitMap {
    /// The lane's bits, then the slot's.
    bits: [Coordinate; MOST_BITS],
    lane_bits: usize,
    slot_bits: usize,
}

impl BitMap {
    /// Both lists start at the lowest bit. Lanes past those that `lane` spans hold nothing.
    pub(crate) const fn new(lane: &[Coordinate], slot: &[Coordinate]) -> Self {
        let mut bits = [bits::COPY; MOST_BITS];
        let (lane_part, slot_part) = bits.split_at_mut(lane.len());
        lane_part.copy_from_slice(lane);
        slot_part.split_at_mut(slot.len()).0.copy_from_slice(slot);
        Self { bits, lane_bits: lane.len(), slot_bits: slot.len() }
    }

    /// The same map with rows and columns exchanged: B's, where B mirrors A.
    pub(crate) const fn mirrored(mut self) -> Self {
        let mut index = 0;
        while index < MOST_BITS {
            let bit = self.bits[index];
            self.bits[index] = Coordinate { m: bit.n, n: bit.m, ..bit };
            index += 1;
        }
        self
    }

    pub(crate) fn lane_bits(&self) -> &[Coordinate] {
        &self.bits[..self.lane_bits]
    }

    pub(crate) fn slot_bits(&self) -> &[Coordinate] {
        &self.bits[self.lane_bits..self.lane_bits + self.slot_bits]
    }

    pub(crate) const fn lanes(&self) -> usize {
        1 << self.lane_bits
    }

    pub(crate) const fn slots(&self) -> usize {
        1 << self.slot_bits
    }

    /// The largest coordinate along each axis.
    pub(crate) const fn last(&self) -> Coordinate {
        let (mut last, mut index) = (bits::COPY, 0);
        while index < MOST_BITS {
            last = last.or(self.bits[index]);
            index += 1;
        }
        last
    }

    pub(crate) fn coordinate(&self, lane: usize, slot: usize) -> Coordinate {
        let position = lane | slot << self.lane_bits;
        (0..MOST_BITS)
            .filter(|bit| position >> bit & 1 == 1)
            .fold(bits::COPY, |sum, bit| sum.xor(self.bits[bit]))
    }

    /// Every `(lane, slot, coordinate)`, lane by lane.
    pub(crate) fn elements(&self) -> impl Iterator<Item = (usize, usize, Coordinate)> + '_ {
        (0..self.lanes()).flat_map(move |lane| {
            (0..self.slots()).map(move |slot| (lane, slot, self.coordinate(lane, slot)))
        })
    }
}
