//! The blocks of GGUF's quantised types.

use gguf_rs_lib::format::types::GGUFTensorType as Type;
use half::f16;

use super::Weights;
use super::affine::Affine;
use super::format::{Codes, Format, STEP, Storage};
use super::order::Line;
use crate::error::{Error, Result};
use crate::matrix::gguf::Tensor;
use crate::numeric::ElementType::{E8M0, F16};

/// The weights in a block of Q4_0, Q8_0 and MXFP4, and in one of the K types.
const BLOCK: usize = 32;
const SUPER_BLOCK: usize = 256;

fn half_at(block: &[u8], offset: usize) -> u16 {
    u16::from_le_bytes([block[offset], block[offset + 1]])
}

/// Each block is its scale, and then its codes. The upper nibbles are the second half.
fn plain_blocks(subject: &str, codes: Codes, sizes: [usize; 3], bytes: &[u8]) -> Result<Weights> {
    let scale_type = if codes == Codes::Fp4 { E8M0 } else { F16 };
    let head = scale_type.bits() / 8;
    let (size, across) = (head + BLOCK * codes.bits() / 8, sizes[2] / BLOCK);
    let scale =
        |block: &[u8]| scale_type.decode(u64::from(half_at(block, 0)) & scale_type.mask()) as f32;
    let code = |channel: usize, k: usize| {
        let (own, index) = (&bytes[(channel * across + k / BLOCK) * size + head..], k % BLOCK);
        if codes == Codes::Int8 {
            own[index] ^ 0x80
        } else {
            own[index % 16] >> (index / 16 * 4) & 15
        }
    };
    let scales = bytes.chunks(size).map(scale).collect();
    Affine::new(subject.to_owned(), (codes, sizes, code), ([1, BLOCK], scales, scale_type))
        .weights()
}

/// Two f16, then twelve bytes with six bits of scale and of minimum for each 32, then runs of 64 codes.
fn q4_k(block: &[u8], half: usize, line: &mut Line) {
    let (packed, codes) = (&block[4..16], &block[16 + 64 * half..]);
    line.shared[..2].copy_from_slice(&[0, 2].map(|offset| half_at(block, offset).into()));
    for group in 0..4 {
        let six_bits = |which: usize| match packed[4 * which + group] {
            byte if half == 0 => byte & 63,
            byte => packed[8 + group] >> (4 * which) & 15 | byte >> 6 << 4,
        };
        (line.scales[group], line.offsets[group]) = (six_bits(0).into(), six_bits(1).into());
    }
    for (k, code) in line.codes.iter_mut().enumerate() {
        *code = codes[k / 64 * 32 + k % 32] >> (k / 32 % 2 * 4) & 15;
    }
}

/// The lower four bits, the upper two, an i8 for each 16, and an f16.
fn q6_k(block: &[u8], half: usize, line: &mut Line) {
    let (lower, upper, scales) =
        (&block[64 * half..], &block[128 + 32 * half..], &block[192 + 8 * half..]);
    line.shared[0] = half_at(block, 208).into();
    line.scales.iter_mut().zip(scales).for_each(|(to, scale)| *to = (*scale).into());
    for (k, code) in line.codes.iter_mut().enumerate() {
        *code = lower[k % 64] >> (k / 64 * 4) & 15 | (upper[k % 32] >> (k / 32 * 2) & 3) << 4;
    }
}

fn nested_blocks(
    subject: &str,
    format: Format,
    sizes: [usize; 3],
    bytes: &[u8],
) -> Result<Weights> {
    type Unpack = fn(&[u8], usize, &mut Line);
    let (size, halves, unpack): (_, &[usize], Unpack) =
        if format == Format::Q4_K { (144, &[0, 2], q4_k) } else { (210, &[208], q6_k) };
    let mut scales = bytes
        .chunks(size)
        .flat_map(|block| halves.iter().map(|it| f16::from_bits(half_at(block, *it))));
    if let Some(scale) = scales.find(|it| !it.is_finite()) {
        return Err(Error::invalid(
            subject,
            format!("it has a scale of {scale}; download or quantise it again"),
        ));
    }
    Weights::build(Storage::new(format, sizes)?, &[], |channel| {
        (1.0, move |step: usize, line: &mut Line| {
            let first = channel * sizes[2] + step * STEP;
            unpack(&bytes[first / SUPER_BLOCK * size..], step % 2, line);
        })
    })
}

pub(super) fn read(tensor: &Tensor, subject: &str) -> Result<Weights> {
    let sizes = match tensor.shape[..] {
        [n, k] => [1, n, k],
        [matrices, n, k] => [matrices, n, k],
        _ => {
            let rule = format!(
                "its shape is {:?}, but weights have two axes, or three for experts",
                tensor.shape
            );
            return Err(Error::invalid(subject, rule));
        }
    }
    .map(|size| size as usize);
    let plain = |codes| plain_blocks(subject, codes, sizes, &tensor.bytes(subject)?);
    let nested = |format| nested_blocks(subject, format, sizes, &tensor.bytes(subject)?);
    let weights = match tensor.kind {
        Type::Q4_0 => plain(Codes::Int4),
        Type::Q8_0 => plain(Codes::Int8),
        Type::MXFP4 => plain(Codes::Fp4),
        Type::Q4_K => nested(Format::Q4_K),
        Type::Q6_K => nested(Format::Q6_K),
        other => {
            let rule = format!(
                "it holds {}; requantise it as Q4_0, Q4_K, Q6_K, Q8_0 or MXFP4",
                other.name()
            );
            Err(Error::invalid(subject, rule))
        }
    };
    Ok(Weights { is_stack: tensor.shape.len() == 3, ..weights? })
}
