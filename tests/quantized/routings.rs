//! Stacks of weights in a grouped product, against loops.

use wavemma::ElementType::*;
use wavemma::quantized::{Dynamic, Inputs, Plan, Problem, Weights};
use wavemma::{Activation, Data, Device, Matrix, Shape, f16, grouped};

use crate::common::{assert_mentions, checked_emulator, gpu};
use crate::format;

const SOURCES: usize = 9;
const ROWS: usize = 45;
const N: usize = 64;
const K: usize = 160;
/// A long group, an empty one, one of a row; and four rows of none.
const ENDS: [i32; 4] = [37, 37, 38, 41];

fn small(index: usize) -> f32 {
    ((index * index + index / 7) % 7) as f32 - 3.0
}

/// Gathered, gated and weighted. fp4 holds these weights exactly.
fn fused(device: &Device, ends: &[i32], indices: &[i32]) -> wavemma::Result<Vec<f32>> {
    let expert = |group: usize| {
        let values = Vec::from_iter((0..2 * N * K).map(|index| small(index + group * 2 * N * K)));
        Weights::quantize(&Matrix::from_slice(2 * N, K, &values)?, format("mxfp4"))
    };
    let weights =
        Weights::stack(&(0..ENDS.len()).map(expert).collect::<wavemma::Result<Vec<_>>>()?)?;
    let product =
        wavemma::Problem::new(Shape::new(ROWS, N, K), F16).bias(true).activation(Activation::Relu);
    let groups = grouped::Problem::new(product, ENDS.len())
        .gathering_from(SOURCES)
        .gated(true)
        .row_weights(true);
    let plan = Plan::new(device, Problem::grouped(groups, weights.format()))?;
    let x =
        device.upload(&Vec::from_iter((0..SOURCES * K).map(|it| f16::from_f32(small(3 * it)))))?;
    let [bias, factors] = [ENDS.len() * 2 * N, ROWS]
        .map(|count| device.upload(&Vec::from_iter((0..count).map(small))).unwrap());
    let (packed, ends, indices, mut d) = (
        weights.pack(device)?,
        device.upload(ends)?,
        device.upload(indices)?,
        plan.output_buffer()?,
    );
    let inputs =
        Inputs::new(&x, &packed).ends(&ends).indices(&indices).bias(&bias).row_weights(&factors);
    plan.run(&device.stream()?, inputs, &mut d)?;
    plan.check_routing()?;
    d.to_vec()
}

fn check(device: &Device) {
    let indices =
        Vec::from_iter((0..ROWS).map(|row| if row < 41 { (row * 5 % SOURCES) as i32 } else { -7 }));
    let element = |index: usize| {
        let (row, col) = (index / N, index % N);
        let Some(group) = ENDS.iter().position(|end| row < *end as usize) else { return 0.0 };
        let half = |channel: usize| {
            let terms = (0..K).map(|k| {
                small(3 * (indices[row] as usize * K + k))
                    * small((group * 2 * N + channel) * K + k)
            });
            terms.sum::<f32>() + small(group * 2 * N + channel)
        };
        half(col).max(0.0) * half(N + col) * small(row)
    };
    assert_eq!(
        fused(device, &ENDS, &indices).unwrap(),
        Vec::from_iter((0..ROWS * N).map(element)),
        "{device}"
    );
    assert_mentions(&fused(device, &[37, 2, 38, 41], &indices).unwrap_err(), &["offsets"]);
    assert_mentions(&fused(device, &[37, 37, 38, 42], &indices).unwrap_err(), &["indices"]);

    let product =
        wavemma::Problem::new(Shape::new(70, 72, 256), Bf16).output(Bf16).bias(true).residual(true);
    let problem = Problem::grouped(grouped::Problem::new(product, 40), format("uint4"))
        .dynamic(Some(Dynamic::Int8));
    Plan::new(device, problem).unwrap().self_test(Data::SmallIntegers).unwrap();
}

#[test]
fn each_group_meets_its_own_weights() {
    check(&Device::open("cpu").unwrap());
    ["sm_90a", "gfx942"].into_iter().for_each(|target| check(&checked_emulator(target)));
}

#[test]
#[ignore = "needs a GPU"]
fn each_group_meets_its_own_weights_on_a_gpu() {
    check(&gpu());
}
