//! What every GEMM kernel is told: the twin of `device/kernels/gemm/problem.hpp`.

use crate::catalogue::Shape;
use crate::error::{Error, Result};
use crate::ops::gemm::problem::{Canonical, Correction, Operands, STEPS, View};
use crate::runtime::Argument;
use crate::toolchain::Source;

/// Refuses what a problem may ask for, but no kernel does.
pub(crate) fn check_features(problem: &Canonical) -> Result<()> {
    let features = [
        (problem.a.element != problem.b.element, "a B of another type than A's in such a product"),
        (problem.zero_points != [0; 2], "zero points in such a product"),
        (problem.convolution.is_some(), "a convolution"),
    ];
    if let Some((_, feature)) = features.into_iter().find(|(has_it, _)| *has_it) {
        return Err(Error::refused(
            "the problem",
            format!("only `cpu` takes {feature}; plan it there"),
        ));
    }
    let input = problem.a.element;
    let is_fp8 = input.bits() == 8 && !input.is_integer();
    match problem
        .scales
        .iter()
        .flatten()
        .find(|it| it.along_k() && !(is_fp8 && it.depth.is_multiple_of(128)))
    {
        Some(scales) => {
            let rule = format!(
                "a GPU takes blocks for fp8, a multiple of 128 deep, not {scales} for {input}; scale per channel or per tensor"
            );
            Err(Error::refused("scales", rule))
        }
        None => Ok(()),
    }
}

/// The part of a problem that is compiled in, with the user's `expression` if it fuses one.
pub(crate) fn with_macros(source: Source, problem: &Canonical, expression: Option<&str>) -> Source {
    // No matrix has 2^63 rows, so a larger block is one that covers them all.
    let extent = |extent: usize| if extent > isize::MAX as usize { 0 } else { extent };
    let [scales_a, scales_b] = problem.scales.map(|scales| {
        scales.map_or("no_scales".to_owned(), |it| {
            format!(
                "scale_blocks<{},{},{}>",
                extent(it.channels),
                extent(it.depth),
                it.element.cpp_name()
            )
        })
    });
    // A file of its own, so that a comment or a stray bracket in it is reported there.
    let expression = expression.filter(|_| problem.fuses_expression).unwrap_or("x");
    let has_steps = problem.steps().next().is_some() || problem.correction.is_some();
    let Correction { sides: [of_rows, of_cols], is_wide } = problem.correction.unwrap_or_default();
    let steps = STEPS.iter().zip(problem.steps).zip(0..);
    steps
        .fold(source, |source, ((step, has_it), index)| {
            source.define(step.name.to_uppercase(), if has_it { index } else { -1 })
        })
        .define("STEP_INPUTS", if has_steps { STEPS.len() } else { 0 })
        .define("CORRECTS_ROWS", u8::from(of_rows))
        .define("CORRECTS_COLS", u8::from(of_cols))
        .define("CORRECTED_TYPE", if is_wide { "double" } else { "unsigned" })
        .define("INPUT_TYPE", problem.a.element.cpp_name())
        .define("ACCUMULATOR_TYPE", problem.a.element.accumulator().cpp_name())
        .define(
            "EXACT_DEPTH",
            problem.deepest_exact().filter(|_| problem.needs_wide_total()).unwrap_or(0),
        )
        .define("OUTPUT_TYPE", problem.d.element.cpp_name())
        .define("SCALAR_TYPE", problem.scalar.cpp_name())
        .define("BIAS_TYPE", problem.bias_element().cpp_name())
        .define("LAYOUT_A", problem.a.layout.cpp_name())
        .define("LAYOUT_B", problem.b.layout.cpp_name())
        .define("LAYOUT_D", problem.d.layout.cpp_name())
        .define("ALIGNMENT_A", problem.a.alignment())
        .define("ALIGNMENT_B", problem.b.alignment())
        .define("ALIGNMENT_D", problem.d.alignment())
        .define("SPARSE", u8::from(problem.sparse.is_some()))
        .define("HAS_EPILOGUE", problem.has_epilogue())
        .define("ADDS_PRODUCT", problem.alpha != 0.0)
        .define("ADDS_C", problem.adds_c())
        .define("ADDS_BIAS", problem.bias)
        .define("BIAS_PER_ROW", problem.bias_per_row)
        .define("BIAS_PER_BATCH", problem.bias_per_batch)
        .define("TRANSPOSED", u8::from(problem.swapped))
        .define("STAGES_SCALES", u8::from(problem.scales_along_k()))
        .define("SCALES_A", scales_a)
        .define("SCALES_B", scales_b)
        .define("ACTIVATION", problem.activation.name())
        .header("your-epilogue", format!("{}\n", expression.trim().trim_end_matches(';')))
}

/// Where the operands are on the device, in the order of a [`Canonical`] problem.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Addresses {
    pub a: u64,
    pub b: u64,
    pub c: u64,
    /// This, the scales and the steps' inputs are zero where the problem has none.
    pub bias: u64,
    pub scales: [u64; 2],
    pub steps: [u64; STEPS.len()],
    /// Those that correct for zero points, each with its stride from matrix to matrix.
    pub terms: [[u64; 2]; 2],
    pub d: u64,
}

impl Addresses {
    pub(crate) fn new(Operands { a, b, c, bias, scales, steps }: Operands<u64>, d: u64) -> Self {
        let (scales, steps) =
            (scales.map(Option::unwrap_or_default), steps.map(Option::unwrap_or_default));
        Self {
            a,
            b,
            c: c.unwrap_or(d),
            bias: bias.unwrap_or(0),
            scales,
            steps,
            terms: [[0; 2]; 2],
            d,
        }
    }

    /// Those of the transposed problem.
    pub(crate) fn transposed(self) -> Self {
        Self {
            a: self.b,
            b: self.a,
            scales: [self.scales[1], self.scales[0]],
            terms: [self.terms[1], self.terms[0]],
            ..self
        }
    }
}

#[derive(Clone, Copy, bytemuck::Pod, bytemuck::Zeroable)]
#[repr(C)]
pub(crate) struct Operand {
    address: u64,
    stride: u64,
    batch_stride: u64,
}

impl Operand {
    pub(crate) fn new(address: u64, view: View) -> Self {
        Self { address, stride: view.stride as u64, batch_stride: view.batch_stride as u64 }
    }
}

#[derive(Clone, Copy, bytemuck::Pod, bytemuck::Zeroable)]
#[repr(C)]
pub(crate) struct Arguments {
    /// M, N, K and the number of batches.
    sizes: [u64; 4],
    /// A, B, C and D.
    operands: [Operand; 4],
    scales: [Operand; 2],
    bias: u64,
    alpha: f64,
    beta: f64,
    activation: [f64; 2],
    /// Only a kernel that has a step or a correction takes these.
    steps: [u64; STEPS.len()],
    terms: [[u64; 2]; 2],
}

impl Arguments {
    pub(crate) fn new(problem: &Canonical, at: Addresses) -> Self {
        Self::with_tables(problem, at, problem.scale_views())
    }

    /// With its scales in these `tables`.
    pub(crate) fn with_tables(
        problem: &Canonical,
        at: Addresses,
        tables: [Option<View>; 2],
    ) -> Self {
        let Shape { m, n, k } = problem.shape();
        let operands = [(at.a, problem.a), (at.b, problem.b), (at.c, problem.d), (at.d, problem.d)];
        Self {
            sizes: [m, n, k, problem.d.batches].map(|size| size as u64),
            operands: operands.map(|(address, view)| Operand::new(address, view)),
            scales: [0, 1].map(|side| {
                tables[side]
                    .map_or(bytemuck::Zeroable::zeroed(), |it| Operand::new(at.scales[side], it))
            }),
            activation: problem.activation.parameters(),
            bias: at.bias,
            alpha: problem.alpha,
            beta: problem.beta,
            steps: at.steps,
            terms: at.terms,
        }
    }

    pub(crate) fn for_kernel_of(&self, problem: &Canonical) -> Argument<'_> {
        let left_out = if problem.steps().next().is_some() || problem.correction.is_some() {
            0
        } else {
            size_of_val(&self.steps) + size_of_val(&self.terms)
        };
        Argument::bytes(&bytemuck::bytes_of(self)[..size_of::<Self>() - left_out])
    }
}

pub(crate) fn by_bytes(value: &impl bytemuck::Pod) -> Argument<'_> {
    Argument::bytes(bytemuck::bytes_of(value))
}
