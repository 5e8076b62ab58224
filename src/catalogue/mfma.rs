//! CDNA's MFMA instructions.

use super::row::Argument::*;
use super::row::inputs::*;
use super::row::modifiers::*;
use super::row::{Call, Maps, Row, Scales, Syntax};
use crate::layout::bits::*;
use crate::layout::{BitMap, Coordinate};
use crate::numeric::ElementType::{self, *};
use crate::target::Family::{self, *};

const ALL: &[Family] = &[Cdna1, Cdna2, Cdna3, Cdna3Generic, Cdna4];
const UP_TO_2: &[Family] = &[Cdna1, Cdna2];
const FROM_2: &[Family] = &[Cdna2, Cdna3, Cdna3Generic, Cdna4];
pub(super) const FROM_3: &[Family] = &[Cdna3, Cdna3Generic, Cdna4];

const PLAIN: Call = Call::new(&[A, B, C, CBSZ, ABID, BLGP]);
const LONG: Call = Call { narrow: "long", ..PLAIN };
const WIDE: Call = Call { bf16: "__bf16", ..PLAIN };
/// Constant zeros for both scales select the unscaled instruction.
const MIXED: Call =
    Call::new(&[A, B, C, FormatOfA, FormatOfB, SCALE_A, ScalesOfA, SCALE_B, ScalesOfB]);

/// One 16x16 product, with these bits of K in the lane and in the slot.
pub(super) const fn square_16(lane: [Coordinate; 2], slot: &[Coordinate]) -> Maps {
    let sum = BitMap::new(&[N0, N1, N2, N3, M2, M3], &[M0, M1]);
    Maps::mirrored(BitMap::new(&[M0, M1, M2, M3, lane[0], lane[1]], slot), sum)
}

pub(super) const fn square_32(lane: Coordinate, slot: &[Coordinate]) -> Maps {
    let sum = BitMap::new(&[N0, N1, N2, N3, N4, M2], &[M0, M1, M3, M4]);
    Maps::mirrored(BitMap::new(&[M0, M1, M2, M3, M4, lane], slot), sum)
}

/// Sixteen independent 4x4 products, with all of K in the slot.
const fn blocks_of_4(slot: &[Coordinate]) -> Maps {
    let sum = BitMap::new(&[N0, N1, B0, B1, B2, B3], &[M0, M1]);
    Maps::mirrored(BitMap::new(&[M0, M1, B0, B1, B2, B3], slot), sum)
}

const fn blocks_of_16(slot: &[Coordinate]) -> Maps {
    let sum = BitMap::new(&[N0, N1, N2, N3, M2, M3], &[M0, M1, B0, B1]);
    Maps::mirrored(BitMap::new(&[M0, M1, M2, M3, B0, B1], slot), sum)
}

const fn blocks_of_32(slot: &[Coordinate]) -> Maps {
    let sum = BitMap::new(&[N0, N1, N2, N3, N4, M2], &[M0, M1, M3, M4, B0]);
    Maps::mirrored(BitMap::new(&[M0, M1, M2, M3, M4, B0], slot), sum)
}

const S16_K4: Maps = square_16([K0, K1], &[]);
const S16_K8: Maps = square_16([K1, K2], &[K0]);
pub(super) const S16_K16: Maps = square_16([K2, K3], &[K0, K1]);
pub(super) const S16_K32: Maps = square_16([K3, K4], &[K0, K1, K2]);
pub(super) const S16_K64: Maps = square_16([K4, K5], &[K0, K1, K2, K3]);
pub(super) const S16_K128: Maps = square_16([K4, K5], &[K0, K1, K2, K3, K6]);
const S16_K128_NARROW: Maps = square_16([K5, K6], &[K0, K1, K2, K3, K4]);
const S32_K2: Maps = square_32(K0, &[]);
const S32_K4: Maps = square_32(K1, &[K0]);
pub(super) const S32_K8: Maps = square_32(K2, &[K0, K1]);
pub(super) const S32_K16: Maps = square_32(K3, &[K0, K1, K2]);
pub(super) const S32_K32: Maps = square_32(K4, &[K0, K1, K2, K3]);
pub(super) const S32_K64: Maps = square_32(K4, &[K0, K1, K2, K3, K5]);
const S32_K64_NARROW: Maps = square_32(K5, &[K0, K1, K2, K3, K4]);
const B4_K1: Maps = blocks_of_4(&[]);
const B4_K2: Maps = blocks_of_4(&[K0]);
const B4_K4: Maps = blocks_of_4(&[K0, K1]);
const B16_K1: Maps = blocks_of_16(&[]);
const B16_K2: Maps = blocks_of_16(&[K0]);
const B16_K4: Maps = blocks_of_16(&[K0, K1]);
const B32_K1: Maps = blocks_of_32(&[]);
const B32_K2: Maps = blocks_of_32(&[K0]);
const B32_K4: Maps = blocks_of_32(&[K0, K1]);

/// f64 results deal their rows to the lanes first, unlike every other type's.
const F64_16: Maps = Maps::mirrored(S16_K4.a, BitMap::new(&[N0, N1, N2, N3, M0, M1], &[M2, M3]));
const F64_4: Maps = Maps::mirrored(
    BitMap::new(&[M0, M1, B0, B1, K0, K1], &[]),
    BitMap::new(&[N0, N1, B0, B1, M0, M1], &[]),
);

/// Each lane holds one scale, in the low byte of its register.
const fn scales(a: BitMap) -> Scales {
    Scales { element: E8M0, block: 32, a, b: a.mirrored() }
}

const SCALES_16: Scales = scales(S16_K4.a);
const SCALES_32: Scales = scales(S32_K2.a);

const fn row(
    mnemonic: &'static str,
    builtin: &'static str,
    call: &'static Call,
    families: &'static [Family],
    inputs: &'static [ElementType],
    maps: &'static Maps,
) -> Row {
    let syntax = Syntax::Builtin { mnemonic, builtin, call };
    Row::new(syntax, families, inputs, inputs[0].accumulator(), maps)
}

/// The mnemonics are CDNA 3's. CDNA 1 and 2 spell an instruction as its builtin.
#[rustfmt::skip]
pub(super) const ROWS: &[Row] = &[
    row("v_mfma_f32_16x16x16_f16",    "mfma_f32_16x16x16f16",     &PLAIN, ALL,      &[F16],  &S16_K16),
    row("v_mfma_f32_32x32x8_f16",     "mfma_f32_32x32x8f16",      &PLAIN, ALL,      &[F16],  &S32_K8),
    row("v_mfma_f32_16x16x32_f16",    "mfma_f32_16x16x32_f16",    &WIDE,  &[Cdna4], &[F16],  &S16_K32),
    row("v_mfma_f32_32x32x16_f16",    "mfma_f32_32x32x16_f16",    &WIDE,  &[Cdna4], &[F16],  &S32_K16),
    row("v_mfma_f32_4x4x4_16b_f16",   "mfma_f32_4x4x4f16",        &PLAIN, ALL,      &[F16],  &B4_K4),
    row("v_mfma_f32_16x16x4_4b_f16",  "mfma_f32_16x16x4f16",      &PLAIN, ALL,      &[F16],  &B16_K4),
    row("v_mfma_f32_32x32x4_2b_f16",  "mfma_f32_32x32x4f16",      &PLAIN, ALL,      &[F16],  &B32_K4),

    row("v_mfma_f32_16x16x8bf16",     "mfma_f32_16x16x8bf16",     &PLAIN, UP_TO_2,  &[Bf16], &S16_K8),
    row("v_mfma_f32_32x32x4bf16",     "mfma_f32_32x32x4bf16",     &PLAIN, UP_TO_2,  &[Bf16], &S32_K4),
    row("v_mfma_f32_4x4x2bf16",       "mfma_f32_4x4x2bf16",       &PLAIN, UP_TO_2,  &[Bf16], &B4_K2),
    row("v_mfma_f32_16x16x2bf16",     "mfma_f32_16x16x2bf16",     &PLAIN, UP_TO_2,  &[Bf16], &B16_K2),
    row("v_mfma_f32_32x32x2bf16",     "mfma_f32_32x32x2bf16",     &PLAIN, UP_TO_2,  &[Bf16], &B32_K2),
    row("v_mfma_f32_16x16x16_bf16",   "mfma_f32_16x16x16bf16_1k", &PLAIN, FROM_2,   &[Bf16], &S16_K16),
    row("v_mfma_f32_32x32x8_bf16",    "mfma_f32_32x32x8bf16_1k",  &PLAIN, FROM_2,   &[Bf16], &S32_K8),
    row("v_mfma_f32_16x16x32_bf16",   "mfma_f32_16x16x32_bf16",   &WIDE,  &[Cdna4], &[Bf16], &S16_K32),
    row("v_mfma_f32_32x32x16_bf16",   "mfma_f32_32x32x16_bf16",   &WIDE,  &[Cdna4], &[Bf16], &S32_K16),
    row("v_mfma_f32_4x4x4_16b_bf16",  "mfma_f32_4x4x4bf16_1k",    &PLAIN, FROM_2,   &[Bf16], &B4_K4),
    row("v_mfma_f32_16x16x4_4b_bf16", "mfma_f32_16x16x4bf16_1k",  &PLAIN, FROM_2,   &[Bf16], &B16_K4),
    row("v_mfma_f32_32x32x4_2b_bf16", "mfma_f32_32x32x4bf16_1k",  &PLAIN, FROM_2,   &[Bf16], &B32_K4),

    row("v_mfma_f32_16x16x4_f32",     "mfma_f32_16x16x4f32",      &PLAIN, ALL,      &[F32],  &S16_K4),
    row("v_mfma_f32_32x32x2_f32",     "mfma_f32_32x32x2f32",      &PLAIN, ALL,      &[F32],  &S32_K2),
    row("v_mfma_f32_4x4x1_16b_f32",   "mfma_f32_4x4x1f32",        &PLAIN, ALL,      &[F32],  &B4_K1),
    row("v_mfma_f32_16x16x1_4b_f32",  "mfma_f32_16x16x1f32",      &PLAIN, ALL,      &[F32],  &B16_K1),
    row("v_mfma_f32_32x32x1_2b_f32",  "mfma_f32_32x32x1f32",      &PLAIN, ALL,      &[F32],  &B32_K1),
    row("v_mfma_f32_16x16x8_xf32",    "mfma_f32_16x16x8_xf32",    &PLAIN, &[Cdna3], &[Tf32], &S16_K8),
    row("v_mfma_f32_32x32x4_xf32",    "mfma_f32_32x32x4_xf32",    &PLAIN, &[Cdna3], &[Tf32], &S32_K4),
    row("v_mfma_f64_16x16x4_f64",     "mfma_f64_16x16x4f64",      &PLAIN, FROM_2,   &[F64],  &F64_16),
    row("v_mfma_f64_4x4x4_4b_f64",    "mfma_f64_4x4x4f64",        &PLAIN, FROM_2,   &[F64],  &F64_4),

    row("v_mfma_i32_16x16x16i8",      "mfma_i32_16x16x16i8",      &PLAIN, UP_TO_2,  &[I8],   &S16_K16),
    row("v_mfma_i32_32x32x8i8",       "mfma_i32_32x32x8i8",       &PLAIN, UP_TO_2,  &[I8],   &S32_K8),
    row("v_mfma_i32_16x16x32_i8",     "mfma_i32_16x16x32_i8",     &LONG,  FROM_3,   &[I8],   &S16_K32),
    row("v_mfma_i32_32x32x16_i8",     "mfma_i32_32x32x16_i8",     &LONG,  FROM_3,   &[I8],   &S32_K16),
    row("v_mfma_i32_16x16x64_i8",     "mfma_i32_16x16x64_i8",     &WIDE,  &[Cdna4], &[I8],   &S16_K64),
    row("v_mfma_i32_32x32x32_i8",     "mfma_i32_32x32x32_i8",     &WIDE,  &[Cdna4], &[I8],   &S32_K32),
    row("v_mfma_i32_4x4x4_16b_i8",    "mfma_i32_4x4x4i8",         &PLAIN, ALL,      &[I8],   &B4_K4),
    row("v_mfma_i32_16x16x4_4b_i8",   "mfma_i32_16x16x4i8",       &PLAIN, ALL,      &[I8],   &B16_K4),
    row("v_mfma_i32_32x32x4_2b_i8",   "mfma_i32_32x32x4i8",       &PLAIN, ALL,      &[I8],   &B32_K4),

    // The same names mean FNUZ on CDNA 3 and OCP on CDNA 4.
    row("v_mfma_f32_16x16x32_{ab}",   "mfma_f32_16x16x32_{ab}",   &LONG,  &[Cdna3], FNUZ,    &S16_K32),
    row("v_mfma_f32_32x32x16_{ab}",   "mfma_f32_32x32x16_{ab}",   &LONG,  &[Cdna3], FNUZ,    &S32_K16),
    row("v_mfma_f32_16x16x32_{ab}",   "mfma_f32_16x16x32_{ab}",   &LONG,  &[Cdna4], OCP,     &S16_K32),
    row("v_mfma_f32_32x32x16_{ab}",   "mfma_f32_32x32x16_{ab}",   &LONG,  &[Cdna4], OCP,     &S32_K16),

    row("v_mfma_f32_16x16x128_f8f6f4", "mfma_scale_f32_16x16x128_f8f6f4", &MIXED, &[Cdna4], F8F6F4, &S16_K128)
        .narrow(&S16_K128_NARROW).tentative(),
    row("v_mfma_f32_32x32x64_f8f6f4", "mfma_scale_f32_32x32x64_f8f6f4", &MIXED, &[Cdna4], F8F6F4, &S32_K64)
        .narrow(&S32_K64_NARROW).tentative(),
    row("v_mfma_scale_f32_16x16x128_f8f6f4", "mfma_scale_f32_16x16x128_f8f6f4", &MIXED, &[Cdna4], F8F6F4, &S16_K128)
        .narrow(&S16_K128_NARROW).scaled(&SCALES_16).tentative(),
    row("v_mfma_scale_f32_32x32x64_f8f6f4", "mfma_scale_f32_32x32x64_f8f6f4", &MIXED, &[Cdna4], F8F6F4, &S32_K64)
        .narrow(&S32_K64_NARROW).scaled(&SCALES_32).tentative(),
];
