//! What every GEMM kernel is told: the twin of `device/kernels/problem.hpp`.

use crate::catalogue::Shape;
use crate::problem::{Canonical, View};
use crate::runtime::Argument;
use crate::toolchain::Source;

/// The part of a problem that is compiled in.
pub(super) fn with_macros(source: Source, problem: &Canonical) -> Source {
    let bias = match (problem.bias, problem.swapped) {
        (false, _) => "none",
        (true, false) => "per_column",
        (true, true) => "per_row",
    };
    source
        .define("INPUT_TYPE", problem.a.element.cpp_name())
        .define("SUM_TYPE", problem.a.element.accumulator().cpp_name())
        .define("OUTPUT_TYPE", problem.d.element.cpp_name())
        .define("SCALAR_TYPE", problem.scalar.cpp_name())
        .define("LAYOUT_A", problem.a.layout.cpp_name())
        .define("LAYOUT_B", problem.b.layout.cpp_name())
        .define("LAYOUT_D", problem.d.layout.cpp_name())
        .define("ALIGNMENT_A", problem.a.alignment())
        .define("ALIGNMENT_B", problem.b.alignment())
        .define("ALIGNMENT_D", problem.d.alignment())
        .define("HAS_EPILOGUE", problem.has_epilogue())
        .define("ADDS_C", problem.adds_c)
        .define("BIAS", bias)
        .define("ACTIVATION", problem.activation)
}

/// Where the operands are on the device, in the order of a [`Canonical`] problem.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Addresses {
    pub a: u64,
    pub b: u64,
    /// This and the bias are zero where the problem has none.
    pub c: u64,
    pub bias: u64,
    pub d: u64,
}

#[derive(Clone, Copy, bytemuck::Pod, bytemuck::Zeroable)]
#[repr(C)]
pub(super) struct Operand {
    address: u64,
    stride: u64,
    batch_stride: u64,
}

impl Operand {
    pub(super) fn new(address: u64, view: View) -> Self {
        Self { address, stride: view.stride as u64, batch_stride: view.batch_stride as u64 }
    }
}

#[derive(Clone, Copy, bytemuck::Pod, bytemuck::Zeroable)]
#[repr(C)]
pub(super) struct Arguments {
    /// M, N, K and the number of batches.
    sizes: [u64; 4],
    /// A, B, C and D.
    operands: [Operand; 4],
    bias: u64,
    alpha: f64,
    beta: f64,
}

impl Arguments {
    pub(super) fn new(problem: &Canonical, at: Addresses) -> Self {
        let Shape { m, n, k } = problem.shape();
        let operands = [(at.a, problem.a), (at.b, problem.b), (at.c, problem.d), (at.d, problem.d)];
        Self {
            sizes: [m, n, k, problem.d.batches].map(|size| size as u64),
            operands: operands.map(|(address, view)| Operand::new(address, view)),
            bias: at.bias,
            alpha: problem.alpha,
            beta: problem.beta,
        }
    }
}

pub(super) fn by_bytes(value: &impl bytemuck::Pod) -> Argument<'_> {
    Argument::bytes(bytemuck::bytes_of(value))
}
