//! Multiplies one 2:4 matrix of weights by a strided batch of inputs, with a bias and ReLU.
//!
//! `cargo run --release --example sparse_batches [DEVICE]`

#[path = "../common/mod.rs"]
mod common;

use wavemma::Layout::{ColMajor, RowMajor};
use wavemma::sparse::{self, Operand, Pruning};
use wavemma::{Activation, Device, ElementType, Inputs, Matrix, Plan, Problem, Result, Shape, f16};

const BATCHES: usize = 3;
const M: usize = 50;
const N: usize = 24;
const K: usize = 96;

fn multiply(device: &Device) -> Result<bool> {
    let mut weights = Matrix::from_slice(M, K, &common::small_integers::<f16>(M * K, 1))?;
    sparse::prune(&mut weights, Pruning::Strip)?;
    let x = common::small_integers::<f16>(BATCHES * N * K, 2);
    let bias = common::small_integers::<f32>(M, 3);

    let problem = Problem::new(Shape::new(M, N, K), ElementType::F16)
        .sparse(Operand::A)
        .layouts([RowMajor, ColMajor, RowMajor])
        .batches(BATCHES)
        // At a stride of zero, the whole batch has the same weights.
        .batch_strides([0, N * K, M * N])
        .bias(true)
        .bias_per_row(true)
        .activation(Activation::Relu);
    let plan = Plan::new(device, problem)?;
    let packed = plan.pack_compressed(&[sparse::compress(&weights)?])?;
    let (inputs, biases) = (device.upload(&x)?, device.upload(&bias)?);
    let mut d = plan.output_buffer()?;
    plan.run(&device.stream()?, Inputs::packed(&inputs, &packed).bias(&biases), &mut d)?;

    let weights = weights.to_vec::<f16>()?;
    common::check::<f32>(&plan.kernel_name(), &d, |index| {
        let (batch, row, col) = (index / (M * N), index / N % M, index % N);
        common::dot(device, (&weights, row), (&x, batch * N + col), K)
            .then(|sum| (sum + f64::from(bias[row])).max(0.0))
    })
}

fn main() -> std::process::ExitCode {
    common::run_on_device(multiply)
}
