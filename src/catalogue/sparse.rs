//! The instructions whose A is 2:4 sparse: SMFMAC, SWMMAC and `mma.sp`.
//!
//! Each holds A's stored values as a dense instruction of half the depth holds its A.

use super::mfma::*;
use super::mma_sync::{BYTE_K32, FROM_80, FROM_89, HALF_K16, row as ptx};
use super::row::Argument::*;
use super::row::inputs::*;
use super::row::modifiers::*;
use super::row::{Call, Maps, Row};
use super::wmma::*;
use crate::layout::BitMap;
use crate::layout::bits::*;
use crate::numeric::ElementType::*;
use crate::target::Family::*;

const SMFMAC: Call = Call::new(&[A, B, C, Indices, CBSZ, ABID]);
const WIDE: Call = Call { bf16: "__bf16", ..SMFMAC };
const SWMMAC: Call = Call { f16: "__fp16", ..Call::new(&[A, B, C, Indices]) };
const INTEGER: Call = Call::new(&[FormatOfA, A, FormatOfB, B, C, Indices, CLAMP]);
const CALL_1250: Call =
    Call { arguments: &[NEGATE_A, A, NEGATE_B, B, C, Indices, HINT, HINT], ..FLOAT_1250 };
const FP8_1250: Call = Call { arguments: &[A, B, C, Indices, HINT, HINT], ..FLOAT_1250 };
const INTEGER_1250: Call = Call::new(&[FormatOfA, A, FormatOfB, B, C, Indices, HINT, HINT, CLAMP]);

/// A and the sum as in `values`, B as in `depth`, and each index beside its value.
const fn beside(values: Maps, depth: Maps) -> Maps {
    Maps::sparse(values.a, values.a, depth.b, values.sum)
}

const HALF_16_K32: Maps = beside(S16_K16, S16_K32);
const HALF_32_K16: Maps = beside(S32_K8, S32_K16);
const HALF_16_K64: Maps = beside(S16_K32, square_16([K3, K4], &[K0, K1, K2, K5]));
const HALF_32_K32: Maps = beside(S32_K16, square_32(K3, &[K0, K1, K2, K4]));
const BYTE_16_K64: Maps = beside(S16_K32, S16_K64);
const BYTE_32_K32: Maps = beside(S32_K16, S32_K32);
const BYTE_16_K128: Maps = beside(S16_K64, S16_K128);
const BYTE_32_K64: Maps = beside(S32_K32, S32_K64);

const HALF_32: Maps = beside(HALF_W32, DEPTH_32);
const HALF_64: Maps = beside(HALF_W64, wave_64([K3, K4], &[K0, K1, K2]));
const BYTE_32: Maps = beside(BYTE_W32, DEEP_W32);
const BYTE_64: Maps = beside(BYTE_W64, DEEP_W64);
const NIBBLE_64: Maps = beside(NIBBLE_W64, DEEP_W64);
const DEEP_32: Maps = beside(DEEP_W32, wave_32(K5, &[K0, K1, K2, K3, K4]));
const DEEP_64: Maps = beside(DEEP_W64, wave_64([K5, K4], &[K0, K1, K2, K3]));

/// From here on an index need not be in its value's lane.
const HALF_1250: Maps = Maps::sparse(DEPTH_32.a, DEEP_W32.a, DEPTH_64.b, DEPTH_32.sum);
const BYTE_1250: Maps = Maps::sparse(
    DEPTH_64.a,
    wave_32(K5, &[K0, K1, K2, K3, K4]).a,
    wave_32(K5, &[K0, K1, K2, K3, K4, K6]).b,
    DEPTH_32.sum,
);

/// With the selector at zero, only the first of the lanes that hold copies is read.
pub(super) const HALF_PTX: Maps = Maps::sparse(
    HALF_K16.a,
    BitMap::new(&[K3, COPY, M0, M1, M2], &[K0, K1, K2, M3]),
    BitMap::new(&[K1, K2, N0, N1, N2], &[K0, K3, K4]),
    HALF_K16.sum,
);
pub(super) const BYTE_PTX: Maps = Maps::sparse(
    BYTE_K32.a,
    BitMap::new(&[M3, K4, M0, M1, M2], &[K0, K1, K2, K3]),
    BitMap::new(&[K2, K3, N0, N1, N2], &[K0, K1, K4, K5]),
    BYTE_K32.sum,
);

/// A row whose mnemonic is `v_` and `$name`, and whose builtin adds `$suffix`.
macro_rules! row {
    ($families:expr, $name:literal, $suffix:literal, $($rest:expr),*) => {
        spelled($families, (concat!("v_", $name), concat!($name, $suffix)), $($rest),*)
    };
}

#[rustfmt::skip]
pub(super) const ROWS: &[Row] = &[
    row!(FROM_3,     "smfmac_f32_16x16x32_f16",      "",     &SMFMAC,    &[F16],  F32,  &HALF_16_K32),
    row!(FROM_3,     "smfmac_f32_32x32x16_f16",      "",     &SMFMAC,    &[F16],  F32,  &HALF_32_K16),
    row!(FROM_3,     "smfmac_f32_16x16x32_bf16",     "",     &SMFMAC,    &[Bf16], F32,  &HALF_16_K32),
    row!(FROM_3,     "smfmac_f32_32x32x16_bf16",     "",     &SMFMAC,    &[Bf16], F32,  &HALF_32_K16),
    row!(FROM_3,     "smfmac_i32_16x16x64_i8",       "",     &SMFMAC,    &[I8],   I32,  &BYTE_16_K64),
    row!(FROM_3,     "smfmac_i32_32x32x32_i8",       "",     &SMFMAC,    &[I8],   I32,  &BYTE_32_K32),
    row!(&[Cdna3],   "smfmac_f32_16x16x64_{ab}",     "",     &SMFMAC,    FNUZ,    F32,  &BYTE_16_K64),
    row!(&[Cdna3],   "smfmac_f32_32x32x32_{ab}",     "",     &SMFMAC,    FNUZ,    F32,  &BYTE_32_K32),
    row!(&[Cdna4],   "smfmac_f32_16x16x64_{ab}",     "",     &SMFMAC,    OCP,     F32,  &BYTE_16_K64),
    row!(&[Cdna4],   "smfmac_f32_32x32x32_{ab}",     "",     &SMFMAC,    OCP,     F32,  &BYTE_32_K32),
    row!(&[Cdna4],   "smfmac_f32_16x16x64_f16",      "",     &WIDE,      &[F16],  F32,  &HALF_16_K64),
    row!(&[Cdna4],   "smfmac_f32_32x32x32_f16",      "",     &WIDE,      &[F16],  F32,  &HALF_32_K32),
    row!(&[Cdna4],   "smfmac_f32_16x16x64_bf16",     "",     &WIDE,      &[Bf16], F32,  &HALF_16_K64),
    row!(&[Cdna4],   "smfmac_f32_32x32x32_bf16",     "",     &WIDE,      &[Bf16], F32,  &HALF_32_K32),
    row!(&[Cdna4],   "smfmac_i32_16x16x128_i8",      "",     &WIDE,      &[I8],   I32,  &BYTE_16_K128),
    row!(&[Cdna4],   "smfmac_i32_32x32x64_i8",       "",     &WIDE,      &[I8],   I32,  &BYTE_32_K64),
    row!(&[Cdna4],   "smfmac_f32_16x16x128_{ab}",    "",     &WIDE,      OCP,     F32,  &BYTE_16_K128),
    row!(&[Cdna4],   "smfmac_f32_32x32x64_{ab}",     "",     &WIDE,      OCP,     F32,  &BYTE_32_K64),

    row!(&[Rdna4],   "swmmac_f32_16x16x32_f16",      "_w32", &SWMMAC,    &[F16],  F32,  &HALF_32),
    row!(&[Rdna4],   "swmmac_f32_16x16x32_f16",      "_w64", &SWMMAC,    &[F16],  F32,  &HALF_64),
    row!(&[Rdna4],   "swmmac_f32_16x16x32_bf16",     "_w32", &SWMMAC,    &[Bf16], F32,  &HALF_32),
    row!(&[Rdna4],   "swmmac_f32_16x16x32_bf16",     "_w64", &SWMMAC,    &[Bf16], F32,  &HALF_64),
    row!(&[Rdna4],   "swmmac_f16_16x16x32_f16",      "_w32", &SWMMAC,    &[F16],  F16,  &HALF_32),
    row!(&[Rdna4],   "swmmac_f16_16x16x32_f16",      "_w64", &SWMMAC,    &[F16],  F16,  &HALF_64),
    row!(&[Rdna4],   "swmmac_bf16_16x16x32_bf16",    "_w32", &SWMMAC,    &[Bf16], Bf16, &HALF_32),
    row!(&[Rdna4],   "swmmac_bf16_16x16x32_bf16",    "_w64", &SWMMAC,    &[Bf16], Bf16, &HALF_64),
    row!(&[Rdna4],   "swmmac_i32_16x16x32_iu8",      "_w32", &INTEGER,   IU8,     I32,  &BYTE_32),
    row!(&[Rdna4],   "swmmac_i32_16x16x32_iu8",      "_w64", &INTEGER,   IU8,     I32,  &BYTE_64),
    row!(&[Rdna4],   "swmmac_i32_16x16x32_iu4",      "_w32", &INTEGER,   IU4,     I32,  &BYTE_32),
    row!(&[Rdna4],   "swmmac_i32_16x16x32_iu4",      "_w64", &INTEGER,   IU4,     I32,  &NIBBLE_64),
    row!(&[Rdna4],   "swmmac_i32_16x16x64_iu4",      "_w32", &INTEGER,   IU4,     I32,  &DEEP_32),
    row!(&[Rdna4],   "swmmac_i32_16x16x64_iu4",      "_w64", &INTEGER,   IU4,     I32,  &DEEP_64),
    row!(&[Rdna4],   "swmmac_f32_16x16x32_{ab}",     "_w32", &SWMMAC,    OCP,     F32,  &BYTE_32),
    row!(&[Rdna4],   "swmmac_f32_16x16x32_{ab}",     "_w64", &SWMMAC,    OCP,     F32,  &BYTE_64),

    row!(&[Gfx1250], "swmmac_f32_16x16x64_f16",      "",     &CALL_1250, &[F16],  F32,  &HALF_1250).tentative(),
    row!(&[Gfx1250], "swmmac_f16_16x16x64_f16",      "",     &CALL_1250, &[F16],  F16,  &HALF_1250).tentative(),
    row!(&[Gfx1250], "swmmac_f32_16x16x64_bf16",     "",     &CALL_1250, &[Bf16], F32,  &HALF_1250).tentative(),
    row!(&[Gfx1250], "swmmac_bf16_16x16x64_bf16",    "",     &CALL_1250, &[Bf16], Bf16, &HALF_1250).tentative(),
    row!(&[Gfx1250], "swmmac_bf16f32_16x16x64_bf16", "",     &CALL_1250, &[Bf16], F32,  &HALF_1250).tentative(),
    row!(&[Gfx1250], "swmmac_f32_16x16x128_{ab}",    "",     &FP8_1250,  OCP,     F32,  &BYTE_1250).tentative(),
    row!(&[Gfx1250], "swmmac_f16_16x16x128_{ab}",    "",     &FP8_1250,  OCP,     F16,  &BYTE_1250).tentative(),
    row!(&[Gfx1250], "swmmac_i32_16x16x128_iu8",     "",     &INTEGER_1250, IU8,  I32,  &BYTE_1250).tentative(),

    ptx(FROM_80, &[F16],  F32, &HALF_PTX),
    ptx(FROM_80, &[F16],  F16, &HALF_PTX),
    ptx(FROM_80, &[Bf16], F32, &HALF_PTX),
    ptx(FROM_80, IU8,     I32, &BYTE_PTX),
    ptx(FROM_89, OCP,     F32, &BYTE_PTX),
];
