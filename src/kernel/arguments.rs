//! What every GEMM kernel is told: the twin of `device/kernels/problem.hpp`.

use crate::catalogue::Shape;
use crate::problem::{Canonical, Factors, View};
use crate::runtime::{Argument, Buffer};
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
        .define("ALIGNMENT_A", problem.a.alignment())
        .define("ALIGNMENT_B", problem.b.alignment())
        .define("ALIGNMENT_D", problem.d.alignment())
        .define("HAS_EPILOGUE", problem.has_epilogue())
        .define("ADDS_C", problem.adds_c)
        .define("BIAS", bias)
        .define("ACTIVATION", problem.activation)
}

#[derive(Clone, Copy, bytemuck::Pod, bytemuck::Zeroable)]
#[repr(C)]
pub(super) struct Operand {
    pub address: u64,
    stride: u64,
    batch_stride: u64,
}

#[derive(Clone, Copy, bytemuck::Pod, bytemuck::Zeroable)]
#[repr(C)]
pub(super) struct Arguments {
    /// M, N, K and the number of batches.
    sizes: [u64; 4],
    pub a: Operand,
    pub b: Operand,
    c: Operand,
    pub d: Operand,
    bias: u64,
    alpha: f64,
    beta: f64,
}

impl Arguments {
    pub(super) fn new(problem: &Canonical, factors: &Factors<&Buffer>, d: &mut Buffer) -> Self {
        let operand = |address, view: View| Operand {
            address,
            stride: view.stride as u64,
            batch_stride: view.batch_stride as u64,
        };
        let Shape { m, n, k } = problem.shape();
        Self {
            sizes: [m, n, k, problem.d.batches].map(|size| size as u64),
            a: operand(factors.a.address(), problem.a),
            b: operand(factors.b.address(), problem.b),
            c: operand(factors.c.map_or(0, Buffer::address), problem.d),
            d: operand(d.address_mut(), problem.d),
            bias: factors.bias.map_or(0, Buffer::address),
            alpha: problem.alpha,
            beta: problem.beta,
        }
    }

    pub(super) fn as_argument(&self) -> Argument<'_> {
        Argument::bytes(bytemuck::bytes_of(self))
    }
}
