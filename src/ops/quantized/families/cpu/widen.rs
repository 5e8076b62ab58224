//! From blocks in the CPU's order to vectors of floats, each lane a channel, and the loops around the GEMM's micro-kernels.
#![allow(clippy::needless_range_loop, reason = "plain loops are sure to be unrolled")]

use super::lanes::Lanes;
use crate::matrix::quantized::Format;
use crate::matrix::quantized::format::{Codes, Offsets, PANEL, Plane, STEP, Scaling};
use crate::ops::gemm::families::cpu::kernel::simd::Conversion;
use crate::ops::gemm::families::cpu::machine::Level;

/// From one word of a channel to its next.
pub(super) const WORD_STRIDE: usize = 4 * PANEL;

/// The ways of widening.
const BY_TABLE: u8 = 0;
pub(super) const NIBBLES: u8 = 1;
const SIX_BITS: u8 = 2;
const BYTES: u8 = 3;
const FP8: u8 = 4;

const FP4_VALUES: [f32; 16] =
    [0.0, 0.5, 1.0, 1.5, 2.0, 3.0, 4.0, 6.0, -0.0, -0.5, -1.0, -1.5, -2.0, -3.0, -4.0, -6.0];

/// One group's numbers, for a vector of channels.
#[derive(Clone, Copy)]
pub(super) struct Numbers<V> {
    pub scale: V,
    pub zero: V,
    /// Its negative.
    pub minimum: V,
}

/// What the loops know of a format.
pub(super) struct Widener {
    pub format: Format,
    pub planes: [Plane; 3],
    table: [f32; 16],
}

/// A loop that is compiled for each level and each way of widening.
pub(super) trait Loop {
    /// # Safety
    /// The processor has `S`'s instructions, and `WAY` suits the format.
    unsafe fn run<S: Lanes, const WAY: u8>(self, widener: &Widener);
}

impl Widener {
    pub(super) fn new(format: Format) -> Self {
        let zero = if format.offsets == Offsets::Middle { 8.0 } else { 0.0 };
        let table = if format.codes == Codes::Fp4 {
            FP4_VALUES
        } else {
            std::array::from_fn(|code| code as f32 - zero)
        };
        Self { format, planes: format.planes(), table }
    }

    pub(super) fn run(&self, level: Level, work: impl Loop) {
        use crate::ops::gemm::families::cpu::kernel as levels;
        // SAFETY: a level is only ever made for a processor that has it.
        unsafe {
            match level {
                #[cfg(target_arch = "x86_64")]
                Level::Avx2 => self.run_on::<levels::avx2::Avx2>(work),
                #[cfg(target_arch = "x86_64")]
                Level::Avx512 => self.run_on::<levels::avx512::Avx512>(work),
                _ => self.run_on::<levels::portable::Portable<4>>(work),
            }
        }
    }

    /// # Safety
    /// The processor has `S`'s instructions.
    unsafe fn run_on<S: Lanes>(&self, work: impl Loop) {
        macro_rules! by {
            ($way:ident) => {
                // SAFETY: passed on from the caller; and the way is the format's.
                unsafe {
                    S::enter(
                        #[inline(always)]
                        || work.run::<S, $way>(self),
                    )
                }
            };
        }
        match self.format.codes {
            Codes::Int4 if !S::HAS_TABLES || self.format.offsets == Offsets::Zeros => by!(NIBBLES),
            Codes::Int4 | Codes::Fp4 => by!(BY_TABLE),
            Codes::Int6 => by!(SIX_BITS),
            Codes::Int8 => by!(BYTES),
            Codes::Fp8 => by!(FP8),
        }
    }

    /// Those of `COUNT` vectors from this `channel` on.
    ///
    /// # Safety
    /// The processor has `S`'s instructions, and the block has that group and those channels.
    #[inline(always)]
    pub(super) unsafe fn numbers<S: Lanes, const COUNT: usize>(
        &self,
        block: *const u8,
        group: usize,
        channel: usize,
    ) -> [Numbers<S::Vector>; COUNT] {
        let ([scales, offsets, shared], format) = (self.planes, self.format);
        // SAFETY: passed on from the caller.
        unsafe {
            let splat = |value: f32| S::splat_32(value.to_bits());
            let mut all = [Numbers {
                scale: splat(1.0),
                zero: splat(format.codes.middle().into()),
                minimum: splat(0.0),
            }; COUNT];
            macro_rules! each {
                ($field:ident = |$load:ident| $value:expr) => {
                    for vector in 0..COUNT {
                        macro_rules! $load {
                            ($plane:ident[$slot:expr] as $conversion:ident) => {
                                S::load(
                                    Conversion::$conversion,
                                    block.add(
                                        $plane.start
                                            + ($slot * PANEL + channel + vector * S::LANES)
                                                * $plane.bytes,
                                    ),
                                )
                            };
                        }
                        all[vector].$field = $value;
                    }
                };
            }
            match format.scaling {
                Scaling::Channel => {}
                Scaling::F16 => each!(scale = |load| load!(scales[group] as F16ToF32)),
                Scaling::Bf16 => each!(scale = |load| load!(scales[group] as Bf16ToF32)),
                Scaling::F32 => each!(scale = |load| load!(scales[group] as None)),
                // Added to 2^23, a byte is the last bits. Those become an f16's, and the product mends the bias.
                Scaling::Folded => each!(
                    scale = |load| {
                        let byte =
                            S::subtract_f32(load!(scales[group] as U8ToF32), splat(-8388608.0));
                        S::multiply_f32(S::shift(byte, -20), splat(2f32.powi(112)))
                    }
                ),
                Scaling::Nested => each!(
                    scale = |load| S::multiply_f32(
                        load!(scales[group] as I8ToF32),
                        load!(shared[0] as F16ToF32)
                    )
                ),
            }
            match format.offsets {
                Offsets::Middle => {}
                Offsets::Zeros => each!(zero = |load| load!(offsets[group] as U8ToF32)),
                Offsets::Minima => {
                    all.iter_mut().for_each(|it| it.zero = splat(0.0));
                    each!(
                        minimum = |load| S::multiply_f32(
                            load!(offsets[group] as U8ToF32),
                            S::subtract_f32(splat(0.0), load!(shared[1] as F16ToF32))
                        )
                    );
                }
            }
            all
        }
    }

    /// The words that hold an octet of a vector of channels, whose first word in the block is at `first`.
    ///
    /// # Safety
    /// As for [`numbers`](Self::numbers).
    #[inline(always)]
    pub(super) unsafe fn words<S: Lanes, const WAY: u8>(
        first: *const u8,
        octet: usize,
    ) -> [S::Vector; 2] {
        let [one, other] = match WAY {
            BYTES | FP8 => [2 * octet, 2 * octet + 1],
            SIX_BITS => [octet, STEP / 8 + octet / 2],
            _ => [octet; 2],
        };
        // SAFETY: passed on from the caller.
        unsafe {
            let (one, other) = (
                S::load(Conversion::None, first.add(one * WORD_STRIDE)),
                S::load(Conversion::None, first.add(other * WORD_STRIDE)),
            );
            [one, if WAY == SIX_BITS { S::shift(other, octet as i32 % 2 * 2) } else { other }]
        }
    }

    /// An `element` of that octet, less its zero.
    ///
    /// # Safety
    /// The processor has `S`'s instructions.
    #[inline(always)]
    pub(super) unsafe fn value<S: Lanes, const WAY: u8>(
        &self,
        words: [S::Vector; 2],
        element: usize,
        zero: S::Vector,
    ) -> S::Vector {
        let (byte, nibble) =
            (element as i32 % 4 * 8, element as i32 % 4 * 8 + element as i32 / 4 * 4);
        // SAFETY: passed on from the caller.
        unsafe {
            macro_rules! bits {
                ($word:expr, $shift:expr, $mask:expr) => {
                    S::and(S::shift($word, $shift), S::splat_32($mask))
                };
            }
            let code = match WAY {
                BY_TABLE => return S::look_up(S::shift(words[0], nibble), &self.table),
                NIBBLES if S::HAS_TABLES => {
                    return S::subtract_f32(
                        S::look_up(S::shift(words[0], nibble), &self.table),
                        zero,
                    );
                }
                NIBBLES => bits!(words[0], nibble, 0xF),
                SIX_BITS => S::or(bits!(words[0], nibble, 0xF), bits!(words[1], nibble - 4, 0x30)),
                BYTES => bits!(words[element / 4], byte, 0xFF),
                // Processors are slow on subnormal numbers. So each code is read as a normal one, at 2^-8 of its
                // value, and the second line mends the subnormal ones.
                _ => {
                    let normal = S::or(
                        bits!(words[element / 4], byte - 20, 0x7F << 20),
                        S::splat_32(112 << 23),
                    );
                    let steeper = S::add_f32_products(
                        S::splat_32((-1.0f32 / 16384.0).to_bits()),
                        normal,
                        S::splat_32(2f32.to_bits()),
                    );
                    let signed = S::or(
                        bits!(words[element / 4], byte - 24, 1 << 31),
                        S::splat_32(256f32.to_bits()),
                    );
                    return S::multiply_f32(S::least_f32(normal, steeper), signed);
                }
            };
            S::subtract_f32(S::i32_to_f32(code), zero)
        }
    }
}

/// Integer `sums` of codes times x, less those of their zero. All are under 2^24, so it is exact.
///
/// # Safety
/// The processor has `S`'s instructions.
#[inline(always)]
pub(super) unsafe fn centred<S: Lanes>(sums: S::Vector, zero: S::Vector, of_x: f32) -> S::Vector {
    // SAFETY: passed on from the caller.
    unsafe { S::add_f32_products(S::i32_to_f32(sums), zero, S::splat_32((-of_x).to_bits())) }
}

/// Writes the weights of some `blocks`, but for their channels' scales, as a panel of the GEMM's.
pub(super) struct Decoding<'a> {
    pub blocks: &'a [u8],
    pub panel: &'a mut [[f32; PANEL]],
}

impl Loop for Decoding<'_> {
    #[inline(always)]
    unsafe fn run<S: Lanes, const WAY: u8>(self, widener: &Widener) {
        let (format, octets) = (widener.format, widener.format.depth / 8);
        for (block, lines) in
            self.blocks.chunks_exact(format.block_bytes()).zip(self.panel.chunks_exact_mut(STEP))
        {
            for (group, channel) in (0..format.groups())
                .flat_map(|group| (0..PANEL).step_by(S::LANES).map(move |it| (group, it)))
            {
                // SAFETY: the block is whole, and a panel is whole vectors.
                unsafe {
                    let [Numbers { scale, zero, minimum }] =
                        widener.numbers::<S, 1>(block.as_ptr(), group, channel);
                    for octet in group * octets..(group + 1) * octets {
                        let words =
                            Widener::words::<S, WAY>(block.as_ptr().add(4 * channel), octet);
                        for (element, line) in lines[8 * octet..][..8].iter_mut().enumerate() {
                            let weight = S::add_f32_products(
                                minimum,
                                widener.value::<S, WAY>(words, element, zero),
                                scale,
                            );
                            line.as_mut_ptr()
                                .add(channel)
                                .cast::<S::Vector>()
                                .write_unaligned(weight);
                        }
                    }
                }
            }
        }
    }
}

/// Adds one group's `sums` of integers to the `totals`. They are of codes, so their zero is still in them.
pub(super) struct Promoting<'a> {
    pub block: &'a [u8],
    pub group: usize,
    pub sums: &'a [[i32; PANEL]],
    /// Of each row of x over the group, `stride` apart.
    pub of_x: &'a [f32],
    pub stride: usize,
    pub totals: &'a mut [[f32; PANEL]],
}

impl Loop for Promoting<'_> {
    #[inline(always)]
    unsafe fn run<S: Lanes, const WAY: u8>(self, widener: &Widener) {
        assert!(
            self.block.len() >= widener.format.block_bytes()
                && self.group < widener.format.groups()
        );
        let has_minima = widener.format.offsets == Offsets::Minima;
        for channel in (0..PANEL).step_by(4 * S::LANES) {
            // SAFETY: the block is whole, and a panel is whole fours of vectors.
            unsafe {
                let numbers = widener.numbers::<S, 4>(self.block.as_ptr(), self.group, channel);
                for ((totals, sums), of_x) in
                    self.totals.iter_mut().zip(self.sums).zip(self.of_x.iter().step_by(self.stride))
                {
                    for vector in 0..4 {
                        let (Numbers { scale, zero, minimum }, own) =
                            (numbers[vector], channel + vector * S::LANES);
                        let place = totals.as_mut_ptr().add(own).cast::<S::Vector>();
                        let sum = centred::<S>(
                            S::load(Conversion::None, sums.as_ptr().add(own).cast()),
                            zero,
                            *of_x,
                        );
                        let total = S::add_f32_products(place.read_unaligned(), sum, scale);
                        place.write_unaligned(if has_minima {
                            S::add_f32_products(total, minimum, S::splat_32(of_x.to_bits()))
                        } else {
                            total
                        });
                    }
                }
            }
        }
    }
}
