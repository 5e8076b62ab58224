//! The WMMA instructions of RDNA 3, RDNA 4 and gfx1250.

use super::row::Argument::*;
use super::row::inputs::*;
use super::row::modifiers::*;
use super::row::{Call, Maps, Row, Scales, Syntax};
use crate::layout::bits::*;
use crate::layout::{BitMap, Coordinate};
use crate::numeric::ElementType::{self, *};
use crate::target::Family::{self, *};

const PLAIN: Call = Call::new(&[A, B, C]);
const LOW_HALF: Call = Call::new(&[A, B, C, OPSEL]);
const INTEGER: Call = Call::new(&[FormatOfA, A, FormatOfB, B, C, CLAMP]);

pub(super) const FLOAT_1250: Call = Call {
    f16: "__fp16",
    bf16: "__bf16",
    ..Call::new(&[NEGATE_A, A, NEGATE_B, B, SIGN_C, C, HINT, HINT])
};
const FP8_1250: Call = Call { arguments: &[A, B, SIGN_C, C, HINT, HINT], ..FLOAT_1250 };
const INTEGER_1250: Call = Call::new(&[FormatOfA, A, FormatOfB, B, C, HINT, HINT]);
const MIXED: Call = Call::new(&[FormatOfA, A, FormatOfB, B, SIGN_C, C]);
const FP4: Call = Call::new(&[A, B, SIGN_C, C]);
/// The zeros choose the scales' lanes and format.
#[rustfmt::skip]
const MIXED_SCALED: Call = Call::new(&[
    FormatOfA, A, FormatOfB, B, SIGN_C, C, Zero, Zero, ScalesOfA, Zero, Zero, ScalesOfB, HINT, HINT,
]);
const FP4_SCALED: Call =
    Call::new(&[A, B, SIGN_C, C, Zero, Zero, ScalesOfA, Zero, Zero, ScalesOfB, HINT, HINT]);

/// RDNA 3 wants all of A and B in every 16 lanes.
const COPIED_W32: Maps = Maps::mirrored(
    BitMap::new(&[M0, M1, M2, M3, COPY], &[K0, K1, K2, K3]),
    BitMap::new(&[N0, N1, N2, N3, M0], &[M1, M2, M3]),
);
const COPIED_W64: Maps = Maps::mirrored(
    BitMap::new(&[M0, M1, M2, M3, COPY, COPY], &[K0, K1, K2, K3]),
    BitMap::new(&[N0, N1, N2, N3, M0, M1], &[M2, M3]),
);

/// RDNA 4 and gfx1250, with these bits of K in the lane and in the slot.
pub(super) const fn wave_32(lane: Coordinate, slot: &[Coordinate]) -> Maps {
    let sum = BitMap::new(&[N0, N1, N2, N3, M3], &[M0, M1, M2]);
    Maps::mirrored(BitMap::new(&[M0, M1, M2, M3, lane], slot), sum)
}

const ACCUMULATOR_W64: BitMap = BitMap::new(&[N0, N1, N2, N3, M3, M2], &[M0, M1]);

pub(super) const fn wave_64(lane: [Coordinate; 2], slot: &[Coordinate]) -> Maps {
    Maps::mirrored(BitMap::new(&[M0, M1, M2, M3, lane[0], lane[1]], slot), ACCUMULATOR_W64)
}

pub(super) const HALF_W32: Maps = wave_32(K2, &[K0, K1, K3]);
pub(super) const HALF_W64: Maps = wave_64([K2, K3], &[K0, K1]);
pub(super) const BYTE_W32: Maps = wave_32(K3, &[K0, K1, K2]);
pub(super) const BYTE_W64: Maps = wave_64([K3, K2], &[K0, K1]);
/// Only the lower 32 lanes hold A and B.
pub(super) const NIBBLE_W64: Maps = Maps::mirrored(BYTE_W32.a, ACCUMULATOR_W64);
pub(super) const DEEP_W32: Maps = wave_32(K4, &[K0, K1, K2, K3]);
pub(super) const DEEP_W64: Maps = wave_64([K4, K3], &[K0, K1, K2]);

const DEPTH_4: Maps = wave_32(K1, &[K0]);
pub(super) const DEPTH_32: Maps = wave_32(K3, &[K0, K1, K2, K4]);
pub(super) const DEPTH_64: Maps = wave_32(K4, &[K0, K1, K2, K3, K5]);
const DEPTH_128: Maps = wave_32(K4, &[K0, K1, K2, K3, K5, K6]);
const NARROW_128: Maps = wave_32(K5, &[K0, K1, K2, K3, K4, K6]);
const TALL_128: Maps = Maps::new(
    BitMap::new(&[M0, M1, M2, M3, K5], &[K0, K1, K2, K3, K4, K6, M4]),
    NARROW_128.b,
    BitMap::new(&[N0, N1, N2, N3, M3], &[M0, M1, M2, M4]),
);

/// One lane for each row or column holds all of its scales.
const fn scales(rows: &[Coordinate], blocks: &[Coordinate]) -> Scales {
    let (a, b) = (BitMap::new(rows, blocks), BitMap::new(&[N0, N1, N2, N3], blocks));
    Scales { element: E8M0, block: 128 >> blocks.len(), a, b }
}

const BY_32: Scales = scales(&[M0, M1, M2, M3], &[K0, K1]);
const BY_16: Scales = scales(&[M0, M1, M2, M3], &[K0, K1, K2]);
const TALL_BY_32: Scales = scales(&[M0, M1, M2, M3, M4], &[K0, K1]);
const TALL_BY_16: Scales = scales(&[M0, M1, M2, M3, M4], &[K0, K1, K2]);

pub(super) const fn spelled(
    families: &'static [Family],
    names: (&'static str, &'static str),
    call: &'static Call,
    inputs: &'static [ElementType],
    sum: ElementType,
    maps: &'static Maps,
) -> Row {
    let syntax = Syntax::Builtin { mnemonic: names.0, builtin: names.1, call };
    Row::new(syntax, families, inputs, sum, maps)
}

/// A row whose mnemonic is `v_wmma_` and `$name`, and whose builtin adds `$suffix`.
macro_rules! row {
    (Gfx1250, $($rest:tt)*) => { row!([Gfx1250, Gfx1250Generic], $($rest)*) };
    ($family:ident, $($rest:tt)*) => { row!([$family], $($rest)*) };
    ($families:expr, $name:literal, $suffix:literal, $($rest:expr),*) => {
        spelled(&$families, (concat!("v_wmma_", $name), concat!("wmma_", $name, $suffix)), $($rest),*)
    };
}

#[rustfmt::skip]
pub(super) const ROWS: &[Row] = &[
    row!(Rdna3, "f32_16x16x16_f16",   "_w32", &PLAIN,    &[F16],  F32,  &COPIED_W32),
    row!(Rdna3, "f32_16x16x16_f16",   "_w64", &PLAIN,    &[F16],  F32,  &COPIED_W64),
    row!(Rdna3, "f32_16x16x16_bf16",  "_w32", &PLAIN,    &[Bf16], F32,  &COPIED_W32),
    row!(Rdna3, "f32_16x16x16_bf16",  "_w64", &PLAIN,    &[Bf16], F32,  &COPIED_W64),
    row!(Rdna3, "f16_16x16x16_f16",   "_w32", &LOW_HALF, &[F16],  F16,  &COPIED_W32).word_sums(),
    row!(Rdna3, "f16_16x16x16_f16",   "_w64", &LOW_HALF, &[F16],  F16,  &COPIED_W64).word_sums(),
    row!(Rdna3, "bf16_16x16x16_bf16", "_w32", &LOW_HALF, &[Bf16], Bf16, &COPIED_W32).word_sums(),
    row!(Rdna3, "bf16_16x16x16_bf16", "_w64", &LOW_HALF, &[Bf16], Bf16, &COPIED_W64).word_sums(),
    row!(Rdna3, "i32_16x16x16_iu8",   "_w32", &INTEGER,  IU8,     I32,  &COPIED_W32),
    row!(Rdna3, "i32_16x16x16_iu8",   "_w64", &INTEGER,  IU8,     I32,  &COPIED_W64),
    row!(Rdna3, "i32_16x16x16_iu4",   "_w32", &INTEGER,  IU4,     I32,  &COPIED_W32),
    row!(Rdna3, "i32_16x16x16_iu4",   "_w64", &INTEGER,  IU4,     I32,  &COPIED_W64),

    row!(Rdna4, "f32_16x16x16_f16",   "_w32_gfx12", &PLAIN,   &[F16],  F32,  &HALF_W32),
    row!(Rdna4, "f32_16x16x16_f16",   "_w64_gfx12", &PLAIN,   &[F16],  F32,  &HALF_W64),
    row!(Rdna4, "f32_16x16x16_bf16",  "_w32_gfx12", &PLAIN,   &[Bf16], F32,  &HALF_W32),
    row!(Rdna4, "f32_16x16x16_bf16",  "_w64_gfx12", &PLAIN,   &[Bf16], F32,  &HALF_W64),
    row!(Rdna4, "f16_16x16x16_f16",   "_w32_gfx12", &PLAIN,   &[F16],  F16,  &HALF_W32),
    row!(Rdna4, "f16_16x16x16_f16",   "_w64_gfx12", &PLAIN,   &[F16],  F16,  &HALF_W64),
    row!(Rdna4, "bf16_16x16x16_bf16", "_w32_gfx12", &PLAIN,   &[Bf16], Bf16, &HALF_W32),
    row!(Rdna4, "bf16_16x16x16_bf16", "_w64_gfx12", &PLAIN,   &[Bf16], Bf16, &HALF_W64),
    row!(Rdna4, "i32_16x16x16_iu8",   "_w32_gfx12", &INTEGER, IU8,     I32,  &BYTE_W32),
    row!(Rdna4, "i32_16x16x16_iu8",   "_w64_gfx12", &INTEGER, IU8,     I32,  &BYTE_W64),
    row!(Rdna4, "i32_16x16x16_iu4",   "_w32_gfx12", &INTEGER, IU4,     I32,  &BYTE_W32),
    row!(Rdna4, "i32_16x16x16_iu4",   "_w64_gfx12", &INTEGER, IU4,     I32,  &NIBBLE_W64),
    row!(Rdna4, "i32_16x16x32_iu4",   "_w32_gfx12", &INTEGER, IU4,     I32,  &DEEP_W32),
    row!(Rdna4, "i32_16x16x32_iu4",   "_w64_gfx12", &INTEGER, IU4,     I32,  &DEEP_W64),
    row!(Rdna4, "f32_16x16x16_{ab}",  "_w32_gfx12", &PLAIN,   OCP,     F32,  &BYTE_W32),
    row!(Rdna4, "f32_16x16x16_{ab}",  "_w64_gfx12", &PLAIN,   OCP,     F32,  &BYTE_W64),

    row!(Gfx1250, "f32_16x16x32_f16",      "", &FLOAT_1250,   &[F16],  F32,  &DEPTH_32),
    row!(Gfx1250, "f16_16x16x32_f16",      "", &FLOAT_1250,   &[F16],  F16,  &DEPTH_32),
    row!(Gfx1250, "f32_16x16x32_bf16",     "", &FLOAT_1250,   &[Bf16], F32,  &DEPTH_32),
    row!(Gfx1250, "bf16_16x16x32_bf16",    "", &FLOAT_1250,   &[Bf16], Bf16, &DEPTH_32),
    row!(Gfx1250, "bf16f32_16x16x32_bf16", "", &FLOAT_1250,   &[Bf16], F32,  &DEPTH_32).result(Bf16).tentative(),
    row!(Gfx1250, "f32_16x16x4_f32",       "", &FLOAT_1250,   &[F32],  F32,  &DEPTH_4),
    row!(Gfx1250, "i32_16x16x64_iu8",      "", &INTEGER_1250, IU8,     I32,  &DEPTH_64),
    row!(Gfx1250, "f32_16x16x64_{ab}",     "", &FP8_1250,     OCP,     F32,  &DEPTH_64),
    row!(Gfx1250, "f16_16x16x64_{ab}",     "", &FP8_1250,     OCP,     F16,  &DEPTH_64),
    row!(Gfx1250, "f32_16x16x128_{ab}",    "", &FP8_1250,     OCP,     F32,  &DEPTH_128),
    row!(Gfx1250, "f16_16x16x128_{ab}",    "", &FP8_1250,     OCP,     F16,  &DEPTH_128),

    row!(Gfx1250, "f32_16x16x128_f8f6f4",         "", &MIXED,        F8F6F4,  F32, &DEPTH_128).narrow(&NARROW_128).tentative(),
    row!(Gfx1250, "scale_f32_16x16x128_f8f6f4",   "", &MIXED_SCALED, F8F6F4,  F32, &DEPTH_128).narrow(&NARROW_128).scaled(&BY_32).tentative(),
    row!(Gfx1250, "scale16_f32_16x16x128_f8f6f4", "", &MIXED_SCALED, F8F6F4,  F32, &DEPTH_128).narrow(&NARROW_128).scaled(&BY_16).tentative(),
    row!(Gfx1250, "f32_32x16x128_f4",             "", &FP4,          &[E2M1], F32, &TALL_128).tentative(),
    row!(Gfx1250, "scale_f32_32x16x128_f4",       "", &FP4_SCALED,   &[E2M1], F32, &TALL_128).scaled(&TALL_BY_32).tentative(),
    row!(Gfx1250, "scale16_f32_32x16x128_f4",     "", &FP4_SCALED,   &[E2M1], F32, &TALL_128).scaled(&TALL_BY_16).tentative(),
];
