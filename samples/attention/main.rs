//! Fused attention, causal, full and decoding, checked against the definition in f64.
//!
//! `cargo run --release --example attention [DEVICE]`

#[path = "../common/mod.rs"]
mod common;

use wavemma::{Device, Element, ElementType, Expected, Launch, Source, Tensor, bf16};

#[derive(Clone, Copy)]
struct Shape {
    heads: usize,
    kv_heads: usize,
    queries: usize,
    keys: usize,
    size: usize,
    is_causal: bool,
    /// How many ways the keys are split.
    parts: usize,
}

const CAUSAL: Shape =
    Shape { heads: 4, kv_heads: 2, queries: 150, keys: 290, size: 128, is_causal: true, parts: 1 };
const FULL: Shape =
    Shape { heads: 2, queries: 135, keys: 515, size: 64, is_causal: false, ..CAUSAL };
/// Each head's four queries are one token of four grouped heads.
const DECODE: Shape = Shape { queries: 4, keys: 700, size: 128, parts: 4, ..FULL };

/// The values are at most 1. Rounding the weights to bf16 moves their mean by at most 2^-8; the rest
/// is room for f32.
const TOLERANCE: f64 = 1.25 / 256.0;

fn reference(shape: Shape, [q, k, v]: &[Vec<bf16>; 3]) -> Vec<f64> {
    let Shape { heads, kv_heads, queries, keys, size, is_causal, .. } = shape;
    let mut output = Vec::new();
    for (query, own) in q.chunks(size).enumerate() {
        let first = query / queries / (heads / kv_heads) * keys;
        let hidden = if is_causal { queries - 1 - query % queries } else { 0 };
        let weight = |key: usize| {
            let score: f64 =
                own.iter().zip(&k[key * size..]).map(|(x, y)| x.widen() * y.widen()).sum();
            (key, (score / (size as f64).sqrt()).exp())
        };
        let weights = Vec::from_iter((first..first + keys - hidden).map(weight));
        let total: f64 = weights.iter().map(|(_, weight)| weight).sum();
        output.extend((0..size).map(|col| {
            weights
                .iter()
                .map(|(key, weight)| weight / total * v[key * size + col].widen())
                .sum::<f64>()
        }));
    }
    output
}

fn attend(device: &Device, name: &str, shape: Shape) -> wavemma::Result<bool> {
    let Shape { heads, kv_heads, queries, keys, size, is_causal, parts } = shape;
    let (q_shape, kv_shape) = ([heads, queries, size], [kv_heads, keys, size]);
    let (partial_shape, weights_shape) =
        ([heads * parts, queries, size], [heads * parts, 1, queries]);
    let count = |shape: [usize; 3]| shape.iter().product();
    // Large queries give sharp weights, under which one wrong key shows.
    let values =
        [(q_shape, 8.0, 1), (kv_shape, 1.0, 2), (kv_shape, 1.0, 3)].map(|(shape, scale, seed)| {
            Vec::from_iter(common::noise(count(shape), seed).map(|it| bf16::nearest(scale * it)))
        });
    let (q, k, v) =
        (device.upload(&values[0])?, device.upload(&values[1])?, device.upload(&values[2])?);
    let mut o = common::poisoned(device, ElementType::Bf16, count(q_shape))?;
    let mut partial = common::poisoned(device, ElementType::F32, count(partial_shape))?;
    let mut weights = common::poisoned(device, ElementType::F32, count(weights_shape))?;

    let source = Source::new("attention.hip", include_str!("attention.hip"))
        .define("HEAD_SIZE", size)
        .define("CAUSAL", u8::from(is_causal))
        .define("SPLIT", u8::from(parts > 1));
    // SAFETY: its one global is plain data.
    let (kernels, stream) =
        (unsafe { device.kernels(&source, &["attention", "merge"]) }?, device.stream()?);
    let tensors = [
        Tensor::new(&q, q_shape)?,
        Tensor::new(&k, kv_shape)?,
        Tensor::new(&v, kv_shape)?,
        Tensor::new(if parts > 1 { &mut partial } else { &mut o }, partial_shape)?,
        Tensor::new(&mut weights, weights_shape)?,
    ];
    let arguments = Vec::from_iter(tensors.iter().map(Into::into).chain([(parts as i32).into()]));
    let launch = kernels[0].declared_launch(common::persistent_grid(device))?;
    // SAFETY: the arguments match the kernel's parameters, and it stays within its tensors.
    unsafe { kernels[0].launch(&stream, launch, &arguments) }?;
    if parts > 1 {
        let tensors = [
            Tensor::new(&partial, partial_shape)?,
            Tensor::new(&weights, weights_shape)?,
            Tensor::new(&mut o, q_shape)?,
        ];
        let launch = Launch::new([heads as u32, queries as u32], size as u32);
        // SAFETY: as above, and the grid covers exactly the output.
        unsafe { kernels[1].launch(&stream, launch, &tensors.each_ref().map(Into::into)) }?;
    }

    let expected = reference(shape, &values);
    common::check::<bf16>(name, &o, |index| Expected::within(expected[index], TOLERANCE))
}

fn run(device: &Device) -> wavemma::Result<bool> {
    Ok(attend(device, "causal attention", CAUSAL)?
        & attend(device, "full attention", FULL)?
        & attend(device, "decoding", DECODE)?)
}

fn main() -> std::process::ExitCode {
    common::run_on_device(run)
}
