//! Fused causal attention, checked against the definition in f64.
//!
//! `cargo run --release --example attention [DEVICE]`

#[path = "../common/mod.rs"]
mod common;

use wavemma::{Device, Element, ElementType, Expected, Source, f16};

const HEADS: usize = 2;
const TOKENS: usize = 256;
const HEAD_SIZE: usize = 128;
const QUERIES_PER_BLOCK: usize = 128;
const WAVES: u32 = 8;

/// The values are at most 1. Rounding the weights to f16 moves their mean by at most 2^-11; the rest
/// is room for f32.
const TOLERANCE: f64 = 0.75 / 1024.0;

fn run(device: &Device) -> wavemma::Result<bool> {
    let count = HEADS * TOKENS * HEAD_SIZE;
    // Large queries give sharp weights, under which one wrong key shows.
    let [q, k, v] = [(8.0, 1), (1.0, 2), (1.0, 3)].map(|(size, seed)| {
        Vec::from_iter(common::noise(count, seed).map(|it| f16::nearest(size * it)))
    });
    let inputs = [device.upload(&q)?, device.upload(&k)?, device.upload(&v)?];
    let mut o = common::poisoned(device, ElementType::F16, count)?;

    let source = Source::new("attention.hip", include_str!("attention.hip"));
    let [q_in, k_in, v_in] = inputs.each_ref().map(Into::into);
    let arguments = [q_in, k_in, v_in, (&mut o).into(), (TOKENS as i32).into()];
    let grid = [HEADS, TOKENS / QUERIES_PER_BLOCK];
    // SAFETY: the arguments match the kernel's parameters, and the grid covers exactly the buffers.
    unsafe { common::launch(device, (&source, "attention"), (grid, WAVES), &arguments) }?;

    let mut expected = Vec::new();
    for query in 0..HEADS * TOKENS {
        let seen = query / TOKENS * TOKENS..=query;
        let weight = |key| {
            (common::dot(device, (&q, query), (&k, key), HEAD_SIZE).value()
                / (HEAD_SIZE as f64).sqrt())
            .exp()
        };
        let weights = Vec::from_iter(seen.map(|key| (key, weight(key))));
        let total: f64 = weights.iter().map(|(_, weight)| weight).sum();
        expected.extend((0..HEAD_SIZE).map(|col| {
            weights
                .iter()
                .map(|(key, weight)| weight / total * v[key * HEAD_SIZE + col].widen())
                .sum::<f64>()
        }));
    }
    common::check::<f16>("attention", &o, |index| Expected::within(expected[index], TOLERANCE))
}

fn main() -> std::process::ExitCode {
    common::run_on_device(run)
}
