//! How quantised weights are stored.
//!
//! A *channel* is a row of the weights. They are cut into *blocks* of [`PANEL`] channels by [`STEP`] of K, which
//! follow one another along K. A block holds its codes, and then its [`Plane`]s of numbers for each group. After
//! the blocks come an f32 for each channel, and if K is permuted, a u32 for each column. A weight is
//!
//! `(scale * (code - zero) - minimum) * channel's scale`.

use std::fmt;
use std::str::FromStr;

use serde::{Deserialize, Serialize};

use crate::error::{Error, Result};
use crate::numeric::ElementType;

pub(crate) const PANEL: usize = 64;
pub(crate) const STEP: usize = 128;
/// The shallowest group, which is as deep as a matrix instruction.
pub(crate) const LEAST_DEPTH: usize = 16;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Codes {
    /// The integers are stored without a sign.
    Int4,
    Int6,
    Int8,
    /// e2m1.
    Fp4,
    /// e4m3, and never its NaN.
    Fp8,
}

impl Codes {
    pub(crate) const fn bits(self) -> usize {
        match self {
            Self::Int4 | Self::Fp4 => 4,
            Self::Int6 => 6,
            Self::Int8 | Self::Fp8 => 8,
        }
    }

    pub(crate) const fn float(self) -> Option<ElementType> {
        match self {
            Self::Fp4 => Some(ElementType::E2M1),
            Self::Fp8 => Some(ElementType::E4M3),
            _ => None,
        }
    }

    /// The code of zero, unless groups have their own.
    pub(crate) const fn middle(self) -> u8 {
        if self.float().is_some() { 0 } else { 1 << (self.bits() - 1) }
    }
}

/// What each group is multiplied by.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Scaling {
    /// Nothing but its channel's scale.
    Channel,
    F16,
    Bf16,
    F32,
    /// The top eight bits of a positive f16, from 2^-13 to under 2^13. Its product with an fp4 is exact in f16
    /// and in bf16, so kernels apply it as they widen. For scaled instructions it is a power of two in groups of 32,
    /// and an e4m3 in groups of 16.
    Folded,
    /// An i8, times an f16 that the whole step shares.
    Nested,
}

impl Scaling {
    pub(crate) const fn float(self) -> Option<ElementType> {
        match self {
            Self::F16 => Some(ElementType::F16),
            Self::Bf16 => Some(ElementType::Bf16),
            Self::F32 => Some(ElementType::F32),
            _ => None,
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Offsets {
    /// The zero is [`Codes::middle`].
    Middle,
    /// Each group has a byte for its zero.
    Zeros,
    /// The zero is code 0, and each group has a minimum: a u8, times an f16 that the whole step shares.
    Minima,
}

/// The kind of some [`Weights`](super::Weights): their bits, and their groups along K.
///
/// It parses from the name of a scheme. A number after a colon is the size of a group: 16, 32, 64 or 128.
///
/// | name | codes | scales |
/// |---|---|---|
/// | `int4`, `int4:32` | integers from -8 to 7 | a bf16 for each group, by default of 128 |
/// | `uint4`, `uint4:32`, `uint8:128` | integers with a zero point for each group | the same |
/// | `int8` or `i8`, `fp8`, `int8:128`, `fp8:128` | integers, or e4m3 | one for each channel, or each group |
/// | `mxfp4`, `nvfp4` | e2m1 | a power of two for each 32, or an e4m3 for each 16 |
/// | `q4_0`, `q8_0`, `q4_k`, `q6_k` | as in GGUF | |
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(try_from = "Fields", into = "Fields")]
pub struct Format {
    pub(crate) codes: Codes,
    /// Of a group, within a step. Deeper ones repeat their numbers at each step.
    pub(crate) depth: usize,
    pub(crate) scaling: Scaling,
    pub(crate) offsets: Offsets,
    pub(crate) is_permuted: bool,
}

/// A format that may not be one of ours.
#[derive(Serialize, Deserialize)]
struct Fields(Codes, usize, Scaling, Offsets, bool);

impl From<Format> for Fields {
    fn from(it: Format) -> Self {
        Self(it.codes, it.depth, it.scaling, it.offsets, it.is_permuted)
    }
}

impl TryFrom<Fields> for Format {
    type Error = &'static str;

    fn try_from(
        Fields(codes, depth, scaling, offsets, is_permuted): Fields,
    ) -> Result<Self, &'static str> {
        let format = Self::new(codes, depth, scaling, offsets);
        let is_sound = match scaling {
            Scaling::Nested => [Self::Q4_K, Self::Q6_K].contains(&format),
            Scaling::Folded => (codes, offsets) == (Codes::Fp4, Offsets::Middle),
            _ => {
                (offsets == Offsets::Middle || offsets == Offsets::Zeros && codes.float().is_none())
                    && (scaling != Scaling::Channel || depth == STEP)
                    && codes != Codes::Int6
            }
        };
        let is_deep = depth.is_power_of_two() && (LEAST_DEPTH..=STEP).contains(&depth);
        (is_sound && is_deep)
            .then_some(Self { is_permuted, ..format })
            .ok_or("there is no such format")
    }
}

/// For each channel of a block, `slots` numbers of so many bytes.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Plane {
    /// From the block's start.
    pub start: usize,
    pub slots: usize,
    pub bytes: usize,
}

impl Plane {
    const fn end(self) -> usize {
        self.start + PANEL * self.slots * self.bytes
    }
}

impl Format {
    pub(crate) const Q4_K: Self = Self::new(Codes::Int4, 32, Scaling::Nested, Offsets::Minima);
    pub(crate) const Q6_K: Self = Self::new(Codes::Int6, 16, Scaling::Nested, Offsets::Middle);

    pub(crate) const fn new(
        codes: Codes,
        depth: usize,
        scaling: Scaling,
        offsets: Offsets,
    ) -> Self {
        Self { codes, depth, scaling, offsets, is_permuted: false }
    }

    /// The bits that it takes for each weight, with its groups' scales and zero points.
    pub fn bits(&self) -> f64 {
        (8 * self.block_bytes()) as f64 / (PANEL * STEP) as f64
    }

    /// In a step.
    pub(crate) const fn groups(self) -> usize {
        STEP / self.depth
    }

    /// The groups' scales, their zeros or minima, and the f16s that nested ones share.
    pub(crate) const fn planes(self) -> [Plane; 3] {
        let bytes = match self.scaling {
            Scaling::Channel => 0,
            Scaling::Folded | Scaling::Nested => 1,
            Scaling::F16 | Scaling::Bf16 => 2,
            Scaling::F32 => 4,
        };
        let (slots, has_offsets) =
            (self.groups(), !matches!(self.offsets, Offsets::Middle) as usize);
        let scales = Plane { start: PANEL * STEP * self.codes.bits() / 8, slots, bytes };
        let offsets = Plane { start: scales.end(), slots, bytes: has_offsets };
        let shared = if matches!(self.scaling, Scaling::Nested) { 1 + has_offsets } else { 0 };
        [scales, offsets, Plane { start: offsets.end(), slots: shared, bytes: 2 }]
    }

    pub(crate) const fn block_bytes(self) -> usize {
        self.planes()[2].end()
    }
}

/// A format with its sizes.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct Storage {
    pub format: Format,
    pub matrices: usize,
    pub channels: usize,
    pub depth: usize,
}

impl Storage {
    /// Kernels count each in 32 bits.
    const LARGEST_SIZE: usize = 1 << 28;
    const MOST_MATRICES: usize = 1 << 16;
    const MOST_WEIGHTS: u128 = 1 << 40;

    pub(crate) fn new(format: Format, [matrices, channels, depth]: [usize; 3]) -> Result<Self> {
        let fits = (1..=Self::MOST_MATRICES).contains(&matrices)
            && [channels, depth].iter().all(|size| (1..=Self::LARGEST_SIZE).contains(size))
            && matrices as u128 * channels as u128 * depth as u128 <= Self::MOST_WEIGHTS;
        if !fits {
            let rule = format!(
                "they are {matrices} of {channels} x {depth}, but there are 1 to 65,536 matrices, each size is from 1 to 2^28, and they have at most 2^40 elements"
            );
            return Err(Error::invalid("weights", rule));
        }
        Ok(Self { format, matrices, channels, depth })
    }

    pub(crate) fn sizes(&self) -> [usize; 3] {
        [self.matrices, self.channels, self.depth]
    }

    /// Of one matrix.
    pub(crate) fn panels(&self) -> usize {
        self.channels.div_ceil(PANEL)
    }

    pub(crate) fn steps(&self) -> usize {
        self.depth.div_ceil(STEP)
    }

    pub(crate) fn panel_bytes(&self) -> usize {
        self.steps() * self.format.block_bytes()
    }

    pub(crate) fn channel_scales_start(&self) -> usize {
        self.matrices * self.panels() * self.panel_bytes()
    }

    pub(crate) fn permutation_start(&self) -> usize {
        self.channel_scales_start() + self.matrices * self.panels() * PANEL * size_of::<f32>()
    }

    pub(crate) fn bytes(&self) -> usize {
        self.permutation_start()
            + usize::from(self.format.is_permuted) * self.depth * size_of::<u32>()
    }
}

impl fmt::Display for Storage {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} of {} x {} in {}", self.matrices, self.channels, self.depth, self.format)
    }
}

/// The schemes whose groups are fixed.
const NAMED: [(&str, Format); 6] = [
    ("mxfp4", Format::new(Codes::Fp4, 32, Scaling::Folded, Offsets::Middle)),
    ("nvfp4", Format::new(Codes::Fp4, 16, Scaling::Folded, Offsets::Middle)),
    ("q4_0", Format::new(Codes::Int4, 32, Scaling::F16, Offsets::Middle)),
    ("q8_0", Format::new(Codes::Int8, 32, Scaling::F16, Offsets::Middle)),
    ("q4_k", Format::Q4_K),
    ("q6_k", Format::Q6_K),
];

impl FromStr for Format {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        let word = text.trim().to_lowercase();
        if let Some((_, format)) = NAMED.iter().find(|(name, _)| *name == word) {
            return Ok(*format);
        }
        let (name, group) =
            word.split_once(':').map_or((&*word, None), |(name, it)| (name, Some(it)));
        let (codes, offsets) = match name.trim() {
            "int4" | "i4" => (Codes::Int4, Offsets::Middle),
            "uint4" | "u4" => (Codes::Int4, Offsets::Zeros),
            "int8" | "i8" => (Codes::Int8, Offsets::Middle),
            "uint8" | "u8" => (Codes::Int8, Offsets::Zeros),
            "fp8" | "e4m3" => (Codes::Fp8, Offsets::Middle),
            _ => {
                let names = ["int4", "uint4", "int8", "uint8", "fp8"]
                    .into_iter()
                    .chain(NAMED.map(|it| it.0));
                return Err(Error::unknown("format of weights", text, names));
            }
        };
        let scaling =
            if group.is_none() && codes.bits() == 8 { Scaling::Channel } else { Scaling::Bf16 };
        let depth = group.map_or(Some(STEP), |it| it.trim().parse().ok());
        depth
            .and_then(|depth| Fields(codes, depth, scaling, offsets, false).try_into().ok())
            .ok_or_else(|| {
                Error::invalid(format!("format `{text}`"), "a group is 16, 32, 64 or 128")
            })
    }
}

/// Its name, and after that whatever a checkpoint has made otherwise.
impl fmt::Display for Format {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { codes, depth, scaling, offsets, is_permuted } = *self;
        let named = NAMED.iter().find(|(_, it)| *it == Self { is_permuted: false, ..*self });
        let kind = match offsets {
            _ if codes.float().is_some() => "fp",
            Offsets::Middle => "int",
            _ => "uint",
        };
        let name = match (named, scaling, codes.bits()) {
            (Some((name, _)), ..) => (*name).to_owned(),
            (_, Scaling::Channel, 8) => format!("{kind}8"),
            (_, Scaling::Channel, bits) => format!("{kind}{bits} by channel"),
            (_, Scaling::F16, bits) => format!("{kind}{bits}:{depth} with f16 scales"),
            (_, Scaling::F32, bits) => format!("{kind}{bits}:{depth} with f32 scales"),
            (.., bits) => format!("{kind}{bits}:{depth}"),
        };
        f.pad(&if is_permuted { name + ", permuted" } else { name })
    }
}
