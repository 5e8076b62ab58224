//! The schemes whose codes lie as a linear layer's weights do: compressed-tensors', fp8, MXFP4 and NVFP4.

use super::layer::{Layer, Tensor};
use crate::error::Result;
use crate::matrix::quantized::Weights;
use crate::matrix::quantized::affine::Affine;
use crate::matrix::quantized::format::Codes;
use crate::numeric::ElementType::*;
use crate::numeric::Number::Element;

/// gpt-oss's MXFP4: `blocks` of 16 bytes, and an exponent for each.
pub(super) fn read_blocks(layer: &Layer<'_>) -> Result<Weights> {
    let (blocks, scales) = (layer.tensor("blocks")?, layer.tensor("scales")?);
    let sizes @ [.., k] = match blocks.shape[..] {
        [n, groups, 16] => [1, n, 32 * groups],
        [experts, n, groups, 16] => [experts, n, 32 * groups],
        _ => return layer.misshapen(&blocks, "MXFP4 is experts by N by K / 32 by 16"),
    };
    layer.expect(&blocks, &[U8], None)?;
    layer.expect(&scales, &[U8, E8M0], Some(&blocks.shape[..blocks.shape.len() - 1]))?;
    let code = |channel: usize, col: usize| blocks.code(4, channel * k + col);
    let affine = Affine::new(
        layer.subject.clone(),
        (Codes::Fp4, sizes, code),
        ([1, 32], layer.scales(&scales)?.0, E8M0),
    );
    Ok(Weights { is_stack: blocks.shape.len() == 4, ..affine.weights()? })
}

/// The codes and K of compressed-tensors' integers, which are packed into the `words` of `n` rows.
fn packed_integers(layer: &Layer<'_>, n: usize, words: usize) -> Result<(Codes, usize)> {
    let shape = layer.tensor("weight_shape")?;
    let k = match Vec::from_iter(shape.values().take(4))[..] {
        [.., rows, k] if rows == n as f64 && k >= 1.0 => k as usize,
        _ => return layer.misshapen(&shape, format_args!("it must hold N, which is {n}, and K")),
    };
    let fitting =
        [Codes::Int4, Codes::Int8].into_iter().filter(|it| k.div_ceil(32 / it.bits()) == words);
    match fitting.max_by_key(|it| layer.check_bits(it.bits()).is_ok()) {
        Some(codes) => Ok((codes, k)),
        None => layer.refuse(format!(
            "weight_shape says that K is {k}, which {words} words hold in neither 4 nor 8 bits"
        )),
    }
}

/// Those of a `table` of scales, as codes without a sign. Packed ones go down N.
fn zero_points(
    layer: &Layer<'_>,
    codes: Codes,
    scales: &Tensor,
    table: [usize; 2],
) -> Result<Option<Vec<u8>>> {
    let Some(zeros) = layer.optional("weight_zero_point")? else {
        let stated = layer.config.choices(&[], "symmetric");
        let is_needed = !stated.is_empty() && stated.iter().all(|it| **it == false);
        return if is_needed { layer.missing("weight_zero_point") } else { Ok(None) };
    };
    let ([rows, groups], bits) = (table, codes.bits());
    let (each, middle) = (32 / bits, f64::from(codes.middle()));
    if zeros.number == Element(I32) && codes.float().is_none() {
        layer.expect(&zeros, &[I32], Some(&[rows.div_ceil(each), groups]))?;
        let zero = |row: usize, group: usize| {
            zeros.code(bits, (row / each * groups + group) * each + row % each)
        };
        return Ok(Some(
            (0..rows * groups).map(|index| zero(index / groups, index % groups)).collect(),
        ));
    }
    let is_code =
        |it: f64| it == 0.0 || zeros.number == Element(I8) && (-middle..middle).contains(&it);
    if zeros.shape != scales.shape || !zeros.values().all(is_code) {
        return layer.misshapen(
            &zeros,
            format_args!("it must be {:?} zero points of such weights", scales.shape),
        );
    }
    Ok(Some(zeros.values().map(|it| (it + middle) as u8).collect()))
}

/// NVFP4's second scale. ModelOpt's multiplies, and compressed-tensors' divides.
fn second_scale(layer: &Layer<'_>, part: &str) -> Result<f32> {
    match part {
        "weight" => layer.one_number(&layer.tensor("weight_scale_2")?),
        _ => Ok(layer.one_number(&layer.tensor("weight_global_scale")?)?.recip()),
    }
}

/// `part` is `weight` or `weight_packed`.
pub(super) fn read(layer: &Layer<'_>, part: &str) -> Result<Weights> {
    const FORMATS: [&str; 9] = [
        "pack-quantized",
        "int-quantized",
        "float-quantized",
        "naive-quantized",
        "mixed-precision",
        "nvfp4-pack-quantized",
        "mxfp4-pack-quantized",
        "mxfp8-quantized",
        "dense",
    ];
    let (weight, method) = (layer.tensor(part)?, layer.config.word(&["quant_method"]));
    let is_known = |it: &str| {
        ["compressed-tensors", "fp8", "fbgemm_fp8", "mxfp8"].contains(&it)
            || it.starts_with("modelopt")
    };
    let format = layer.config.word(&["format"]).filter(|it| !FORMATS.contains(&it.as_str()));
    if let Some(scheme) = method.filter(|it| !is_known(it)).or(format) {
        return layer.refuse(format!("its config names the scheme {scheme}; {}", super::KNOWN));
    }
    let (matrices, n, width) = match weight.shape[..] {
        [n, width] => (1, n, width),
        [experts, n, width] => (experts, n, width),
        _ => return layer.misshapen(&weight, "weights have two axes, or three for experts"),
    };
    let is_packed = part == "weight_packed";
    layer.expect(&weight, if is_packed { &[I32, U8] } else { &[E4M3, I8, U8] }, None)?;
    let (codes, k) = match weight.number.element_type() {
        I32 => packed_integers(layer, n, width)?,
        U8 => (Codes::Fp4, 2 * width),
        I8 => (Codes::Int8, width),
        _ => (Codes::Fp8, width),
    };
    if is_packed {
        layer.check_bits(codes.bits())?;
    }
    drop(layer.optional("weight_shape")?);
    // Despite its name, it too multiplies.
    let scales = match layer.optional("weight_scale_inv")? {
        Some(scales) => scales,
        None if layer.has("weight_scale") => layer.tensor("weight_scale")?,
        None => return layer.check_all_read().and_then(|()| layer.missing("weight_scale")),
    };
    let (values, scale_type) = layer.scales(&scales)?;
    let own = if weight.shape.len() == 3 {
        scales.shape.strip_prefix(&[matrices][..])
    } else {
        Some(&scales.shape[..])
    };
    let table = match own {
        Some([] | [1]) => [1, 1],
        Some(&[rows]) if rows == n => [n, 1],
        Some(&[rows, groups]) => [rows, groups],
        _ => {
            return layer.misshapen(
                &scales,
                "it must have one scale for each matrix, each row or each block",
            );
        }
    };
    let (block, factor) = match (codes, scale_type) {
        (Codes::Fp4, E4M3) => ([1, 16], second_scale(layer, part)?),
        (Codes::Fp4, E8M0) => ([1, 32], 1.0),
        (Codes::Fp4, _) => return layer.misshapen(&scales, "the scales of fp4 are e4m3 or e8m0"),
        _ => (layer.block(&scales, [n, k], table)?, 1.0),
    };
    if codes == Codes::Fp4 && table != [n, k.div_ceil(block[1])] {
        return layer.misshapen(
            &scales,
            format_args!("{n} x {k} of this fp4 have a group size of {}", block[1]),
        );
    }
    let zeros = zero_points(layer, codes, &scales, table)?;
    if zeros.as_ref().is_some_and(|all| all.len() != values.len()) {
        return layer.refuse("it is a stack with packed zero points; save each expert as a layer");
    }
    let (bits, flip) = (codes.bits(), if weight.number == Element(I8) { 0x80 } else { 0 });
    let stride = width * weight.number.bits() / bits;
    let code = |channel: usize, col: usize| weight.code(bits, channel * stride + col) ^ flip;
    let permutation = layer.permutation("weight_g_idx", k, block[1])?;
    let symmetric = Affine::new(
        layer.subject.clone(),
        (codes, [matrices, n, k], code),
        (block, values, scale_type),
    );
    Ok(Weights {
        is_stack: weight.shape.len() == 3,
        ..Affine { zeros, factor, permutation, ..symmetric }.weights()?
    })
}
