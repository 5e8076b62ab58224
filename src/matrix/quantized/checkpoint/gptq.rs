//! GPTQ and AWQ: `qweight`, `qzeros` and `scales`, all with N along their rows.

use super::layer::Layer;
use crate::error::Result;
use crate::matrix::quantized::Weights;
use crate::matrix::quantized::affine::Affine;
use crate::matrix::quantized::format::Codes;
use crate::numeric::ElementType::I32;

/// Which nibble of its word each of eight columns is in.
const AWQ_NIBBLES: [usize; 8] = [0, 4, 1, 5, 2, 6, 3, 7];

/// Whether the zero points are stored less one, as GPTQ's first format has them.
fn are_less_one(layer: &Layer<'_>, zeros: &[u8], middle: u8) -> Result<bool> {
    let are_all = |code: u8| zeros.iter().all(|it| *it == code);
    match layer.config.word(&["checkpoint_format", "format"]).as_deref() {
        Some("gptq") => Ok(true),
        Some("gptq_v2") => Ok(false),
        Some(other) => layer.refuse(format!("its checkpoint_format is {other}, but we read gptq and gptq_v2")),
        None if layer.config.exists() || are_all(middle - 1) => Ok(true),
        None if are_all(middle) => Ok(false),
        None => layer.refuse(
            "GPTQ's two formats store zero points differently; put its config.json or quantize_config.json beside it",
        ),
    }
}

pub(super) fn read(layer: &Layer<'_>) -> Result<Weights> {
    let (packed, scales, zeros) =
        (layer.tensor("qweight")?, layer.tensor("scales")?, layer.tensor("qzeros")?);
    let ([rows, cols], [_, zero_words]) =
        (layer.matrix(&packed, &[I32])?, layer.matrix(&zeros, &[I32])?);
    let (values, scale_type) = layer.scales(&scales)?;
    let [groups, n] = layer.matrix(&scales, &[scale_type])?;
    let is_awq = match layer.config.word(&["quant_method"]).as_deref() {
        Some(method @ ("awq" | "gptq")) => method == "awq",
        Some(other) => {
            return layer.refuse(format!("its quant_method is {other}; {}", super::KNOWN));
        }
        None => cols != n,
    };
    if let Some(version) = layer.config.word(&["version"]).filter(|it| is_awq && it != "gemm") {
        return layer.refuse(format!("it is AWQ's version {version}, but we read only gemm"));
    }
    if n != if is_awq { cols * 8 } else { cols } {
        return layer.misshapen(
            &scales,
            format_args!("{} is {:?}: they disagree on N", packed.name, packed.shape),
        );
    }
    let bits = if !is_awq && 4 * zero_words == n { 8 } else { 4 };
    layer.check_bits(bits)?;
    let each = 32 / bits;
    layer.expect(&zeros, &[I32], Some(&[groups, n.div_ceil(each)]))?;
    let (k, codes) = (
        if is_awq { rows } else { rows * each },
        if bits == 4 { Codes::Int4 } else { Codes::Int8 },
    );
    let block = layer.block(&scales, [n, k], [n, groups])?;

    let place =
        |channel: usize| if is_awq { channel / 8 * 8 + AWQ_NIBBLES[channel % 8] } else { channel };
    let by_channel = || (0..n).flat_map(|channel| (0..groups).map(move |group| (channel, group)));
    let zero = |(channel, group): (usize, usize)| {
        zeros.code(bits, group * zero_words * each + place(channel))
    };
    let mut zeros = Vec::from_iter(by_channel().map(zero));
    if !is_awq && are_less_one(layer, &zeros, codes.middle())? {
        zeros.iter_mut().for_each(|it| *it = it.wrapping_add(1) & u8::MAX >> (8 - bits));
    }
    let code = |channel: usize, k: usize| match bits {
        _ if is_awq => packed.code(4, k * n + place(channel)),
        4 => packed.code(4, (k / 8 * n + channel) * 8 + k % 8),
        _ => packed.code(8, (k / 4 * n + channel) * 4 + k % 4),
    };
    let values = by_channel().map(|(channel, group)| values[group * n + channel]).collect();
    let permutation = layer.permutation("g_idx", k, block[1])?;
    let symmetric =
        Affine::new(layer.subject.clone(), (codes, [1, n, k], code), (block, values, scale_type));
    Affine { zeros: Some(zeros), permutation, ..symmetric }.weights()
}
