//! Where in a block each kind of device wants the codes, and the numbers of their groups.
//!
//! A channel's codes go into words eight at a time. Six bits are four and two: the upper ones of two such
//! octets share a word, and those words come last. `device/kernels/quantized/weights.hpp` reads the GPUs' orders.

use std::array::from_fn;

use half::f16;

use super::format::{Codes, Format, LEAST_DEPTH, Offsets, PANEL, Plane, STEP, Scaling};
use crate::target::{Target, Vendor};

const OCTETS: usize = STEP / 8;
const MOST_WORDS: usize = STEP / 4;
const MOST_GROUPS: usize = STEP / LEAST_DEPTH;
/// The channels that a matrix instruction takes, and the shares that each is cut into along a step.
const TILE: usize = 16;
const SHARES: usize = 4;

/// For each pair of NVIDIA's octet of fp4, the places of the first one's four bits; the second's are 16 higher.
/// A shift and a mask make a bf16 of each of the first three.
const FP4_BITS: [[u32; 4]; 4] = [[6, 7, 8, 15], [3, 4, 5, 12], [0, 1, 2, 9], [13, 10, 11, 14]];

/// One channel's part of a block.
#[derive(Clone, Copy)]
pub(crate) struct Line {
    pub codes: [u8; STEP],
    /// As the three planes store them.
    pub scales: [u32; MOST_GROUPS],
    pub offsets: [u32; MOST_GROUPS],
    pub shared: [u32; MOST_GROUPS],
}

impl Line {
    pub(super) fn zeros(format: Format) -> Self {
        let zero = if format.offsets == Offsets::Minima { 0 } else { format.codes.middle() };
        let none = [0; MOST_GROUPS];
        Self {
            codes: [zero; STEP],
            scales: none,
            offsets: [zero.into(); MOST_GROUPS],
            shared: none,
        }
    }

    /// The scale, the zero and the minimum of a group.
    pub(super) fn numbers(&self, format: Format, group: usize) -> [f32; 3] {
        let (scale, offset) = (self.scales[group], self.offsets[group] as f32);
        let half = |bits: u32| f16::from_bits(bits as u16).to_f32();
        let scale = match (format.scaling, format.scaling.float()) {
            (_, Some(element)) => element.decode(scale.into()) as f32,
            (Scaling::Folded, _) => half(scale << 7),
            (Scaling::Nested, _) => half(self.shared[0]) * f32::from(scale as i8),
            _ => 1.0,
        };
        match format.offsets {
            Offsets::Middle => [scale, format.codes.middle().into(), 0.0],
            Offsets::Zeros => [scale, offset, 0.0],
            Offsets::Minima => [scale, 0.0, half(self.shared[1]) * offset],
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, serde::Serialize, serde::Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Order {
    /// Each word, and each number, of all the channels side by side. Bytes follow K, and the upper nibbles of a
    /// word come four after its lower ones.
    Cpu,
    /// Each lane's share is whole loads, and holds runs of 2 along K. A word's halves hold neighbours.
    Nvidia,
    /// The same, with runs of 8.
    Amd,
}

impl Order {
    /// With no `target`, it is the host's processor that multiplies.
    pub(crate) fn of(target: Option<Target>) -> Self {
        target.map_or(Self::Cpu, |it| {
            if it.vendor() == Vendor::Nvidia { Self::Nvidia } else { Self::Amd }
        })
    }

    /// The column of an octet's element. A GPU's octets go through one share, and then the next.
    pub(crate) fn column(self, octet: usize, element: usize) -> usize {
        let (share, chunk) = (octet / SHARES, octet % SHARES);
        match self {
            Self::Cpu => 8 * octet + element,
            Self::Nvidia => 32 * chunk + element / 2 * 8 + 2 * share + element % 2,
            Self::Amd => 32 * chunk + 8 * share + element,
        }
    }

    /// Which nibble of its word, or byte of its two, an octet's element is in.
    pub(crate) fn position(self, codes: Codes, element: usize) -> usize {
        match (self, codes.bits()) {
            (Self::Cpu, 8) => element,
            (Self::Cpu, _) => element % 4 * 2 + element / 4,
            (_, 8) => element / 4 * 4 + element % 4 / 2 + element % 2 * 2,
            _ => element / 2 + element % 2 * 4,
        }
    }

    fn word_offset(self, codes: Codes, channel: usize, word: usize) -> usize {
        if self == Self::Cpu {
            return 4 * (word * PANEL + channel);
        }
        let (share, piece, within, piece_words) = match codes.bits() {
            8 => (word / 8, word % 8 / 4, word % 4, 4),
            _ if word < OCTETS => (word / 4, 0, word % 4, 4),
            _ => ((word - OCTETS) / 2, 1, word % 2, 2),
        };
        let own = channel % TILE;
        let unit = if self == Self::Nvidia { own * SHARES + share } else { share * TILE + own };
        (channel - own) * STEP * codes.bits() / 8
            + 4 * (piece * TILE * SHARES * 4 + unit * piece_words + within)
    }

    fn number_offset(self, plane: Plane, channel: usize, slot: usize) -> usize {
        let index =
            if self == Self::Cpu { slot * PANEL + channel } else { channel * plane.slots + slot };
        plane.start + index * plane.bytes
    }
}

/// An order, worked out for one format.
pub(super) struct Places {
    order: Order,
    format: Format,
    columns: [[u8; 8]; OCTETS],
    /// For each element of an octet: where its nibble or byte starts, and the bits of each nibble.
    shifts: [usize; 8],
    nibbles: [[u32; 16]; 8],
    is_scattered: bool,
}

/// The little-endian number of so many `bytes`.
fn number(block: &[u8], offset: usize, bytes: usize) -> u32 {
    block[offset..][..bytes].iter().rfold(0, |all, byte| all << 8 | u32::from(*byte))
}

impl Places {
    pub(super) fn new(order: Order, format: Format) -> Self {
        let width = if format.codes.bits() == 8 { 8 } else { 4 };
        let shifts = from_fn(|element| width * order.position(format.codes, element));
        let is_scattered = format.codes == Codes::Fp4 && order == Order::Nvidia;
        let bit = |element: usize, bit: usize| match is_scattered {
            true => FP4_BITS[element / 2][bit] + element as u32 % 2 * 16,
            false => (shifts[element] + bit) as u32 % 32,
        };
        let nibble = |element, code: usize| {
            (0..4).map(|it| (code as u32 >> it & 1) << bit(element, it)).sum()
        };
        Self {
            order,
            format,
            columns: from_fn(|octet| from_fn(|element| order.column(octet, element) as u8)),
            shifts,
            nibbles: from_fn(|element| from_fn(|code| nibble(element, code))),
            is_scattered,
        }
    }

    pub(super) fn write(&self, block: &mut [u8], channel: usize, line: &Line) {
        let (bits, mut words) = (self.format.codes.bits(), [0u32; MOST_WORDS]);
        for (octet, columns) in self.columns.iter().enumerate() {
            for (element, (column, shift)) in columns.iter().zip(self.shifts).enumerate() {
                let code = line.codes[usize::from(*column)];
                match bits {
                    8 => words[2 * octet + shift / 32] |= u32::from(code) << (shift % 32),
                    _ => words[octet] |= self.nibbles[element][usize::from(code & 15)],
                }
                if bits == 6 {
                    words[OCTETS + octet / 2] |=
                        u32::from(code >> 4 & 3) << (shift + octet % 2 * 2);
                }
            }
        }
        for (index, word) in words[..STEP * bits / 32].iter().enumerate() {
            let offset = self.order.word_offset(self.format.codes, channel, index);
            block[offset..][..4].copy_from_slice(&word.to_le_bytes());
        }
        for (plane, numbers) in
            self.format.planes().into_iter().zip([line.scales, line.offsets, line.shared])
        {
            for (slot, number) in numbers[..plane.slots].iter().enumerate() {
                let offset = self.order.number_offset(plane, channel, slot);
                block[offset..][..plane.bytes]
                    .copy_from_slice(&number.to_le_bytes()[..plane.bytes]);
            }
        }
    }

    pub(super) fn read(&self, block: &[u8], channel: usize) -> Line {
        let (bits, mut line, mut words) =
            (self.format.codes.bits(), self.read_numbers(block, channel), [0; MOST_WORDS]);
        for (index, word) in words[..STEP * bits / 32].iter_mut().enumerate() {
            *word = number(block, self.order.word_offset(self.format.codes, channel, index), 4);
        }
        for (octet, columns) in self.columns.iter().enumerate() {
            for (element, (column, shift)) in columns.iter().zip(self.shifts).enumerate() {
                let has = |bit: &u32| words[octet] & self.nibbles[element][*bit as usize] != 0;
                line.codes[usize::from(*column)] = match bits {
                    8 => words[2 * octet + shift / 32] >> (shift % 32),
                    6 => {
                        words[octet] >> shift & 15
                            | (words[OCTETS + octet / 2] >> (shift + octet % 2 * 2) & 3) << 4
                    }
                    _ if self.is_scattered => [1, 2, 4, 8].into_iter().filter(has).sum(),
                    _ => words[octet] >> shift & 15,
                } as u8;
            }
        }
        line
    }

    /// A line with its scales and offsets, but not its codes.
    pub(super) fn read_numbers(&self, block: &[u8], channel: usize) -> Line {
        let mut line = Line::zeros(self.format);
        let numbers = [&mut line.scales, &mut line.offsets, &mut line.shared];
        for (plane, numbers) in self.format.planes().into_iter().zip(numbers) {
            for (slot, to) in numbers[..plane.slots].iter_mut().enumerate() {
                *to = number(block, self.order.number_offset(plane, channel, slot), plane.bytes);
            }
        }
        line
    }
}
