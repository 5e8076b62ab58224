//! The struct that states a product.

#![allow(dead_code, reason = "C names the enums' values")]

use std::ffi::c_char;
use std::mem::MaybeUninit;

use wavemma::ElementType::{self, *};
use wavemma::sparse::Operand;
use wavemma::{Activation, Layout, Problem, Scales, Shape, grouped};

use crate::status::{Outcome, invalid, meaning, optional_text};
use crate::weights::wavemma_weights;

/// The type of a matrix's elements.
#[derive(Clone, Copy)]
#[repr(C)]
pub enum wavemma_type {
    /// The default that the field names.
    WAVEMMA_DEFAULT_TYPE,
    WAVEMMA_F64,
    WAVEMMA_F32,
    WAVEMMA_TF32,
    WAVEMMA_F16,
    WAVEMMA_BF16,
    WAVEMMA_E4M3,
    WAVEMMA_E5M2,
    WAVEMMA_E4M3_FNUZ,
    WAVEMMA_E5M2_FNUZ,
    WAVEMMA_I32,
    WAVEMMA_I8,
    WAVEMMA_U8,
    /// Two to a byte, the first in the low bits.
    WAVEMMA_I4,
    /// A power of two, for scales.
    WAVEMMA_E8M0,
}

pub(crate) fn element_type(
    name: &str,
    value: MaybeUninit<wavemma_type>,
) -> Outcome<Option<ElementType>> {
    let types = [F64, F32, Tf32, F16, Bf16, E4M3, E5M2, E4M3Fnuz, E5M2Fnuz, I32, I8, U8, I4, E8M0];
    meaning(name, value, &Vec::from_iter([None].into_iter().chain(types.map(Some))))
}

/// Which way a matrix's lines run.
#[derive(Clone, Copy)]
#[repr(C)]
pub enum wavemma_layout {
    WAVEMMA_ROW_MAJOR,
    WAVEMMA_COL_MAJOR,
}

/// Which operand is 2:4 along K.
#[derive(Clone, Copy)]
#[repr(C)]
pub enum wavemma_sparsity {
    WAVEMMA_DENSE,
    WAVEMMA_SPARSE_A,
    WAVEMMA_SPARSE_B,
}

/// Whether a bias is added, and what it has a value for.
#[derive(Clone, Copy)]
#[repr(C)]
pub enum wavemma_bias {
    WAVEMMA_NO_BIAS,
    WAVEMMA_BIAS_PER_COL,
    WAVEMMA_BIAS_PER_ROW,
}

/// How A, B or D lies in memory.
#[derive(Clone, Copy)]
#[repr(C)]
pub struct wavemma_matrix {
    /// A has no default. B's is A's type, and D's the accumulator's: f32, f64 or i32.
    pub element: MaybeUninit<wavemma_type>,
    pub layout: MaybeUninit<wavemma_layout>,
    /// The elements from one line to the next. 0 leaves no gaps.
    pub stride: usize,
    /// The elements from one matrix of the batch to the next; for a grouped B, from one group's to the next.
    /// 0 leaves no gaps.
    pub batch_stride: usize,
    /// One A or B serves the whole batch.
    pub is_shared: u8,
    /// The bytes that its address will be a multiple of. 0 stands for 16.
    pub alignment: u32,
    /// What is subtracted from each element of an integer A or B.
    pub zero_point: i32,
    /// What A or B is multiplied by: f32 scales for each "tensor", each "channel", or blocks such as "1x128".
    pub scales: *const c_char,
    /// Those scales are `WAVEMMA_E8M0`.
    pub has_e8m0_scales: u8,
}

/// D = activation(alpha * A * B + beta * C + bias), with A of m x k and B of k x n. C lies as D does.
///
/// Start from zeros, which are the defaults. A flag is 0 or 1.
#[derive(Clone, Copy)]
#[repr(C)]
pub struct wavemma_problem {
    /// sizeof(wavemma_problem).
    pub size: usize,
    pub m: usize,
    pub n: usize,
    pub k: usize,
    pub a: wavemma_matrix,
    pub b: wavemma_matrix,
    pub d: wavemma_matrix,
    /// How many independent products there are. 0 stands for 1.
    pub batches: usize,
    /// NULL stands for 1.
    pub alpha: *const f64,
    /// At 0, C is not read.
    pub beta: f64,
    pub bias: MaybeUninit<wavemma_bias>,
    /// The default is f32, or f64 where A is f64 or D is f64 or i32.
    pub bias_type: MaybeUninit<wavemma_type>,
    /// Such as "relu", "gelu", "silu" or "clamp:0:6".
    pub activation: *const c_char,
    /// After the activation, D is multiplied by a gate, a residual is added, and one f32 scales the outcome.
    pub has_gate: u8,
    pub has_residual: u8,
    pub has_d_scale: u8,
    /// Each product of the batch has a bias of its own.
    pub has_bias_per_batch: u8,
    /// Hopper's fp8 unit may keep whole sums to about 14 bits.
    pub has_coarse_sums: u8,
    /// Makes it a 2:4 product.
    pub sparsity: MaybeUninit<wavemma_sparsity>,
    /// For a dense or 2:4 product: each run may have any m from this up to the problem's.
    pub fewest_rows: usize,

    /// Makes it a grouped product: A's rows fall into so many groups, each with a B of its own.
    pub groups: usize,
    /// A has so many rows, from which `indices` gathers the m that are multiplied.
    pub source_rows: usize,
    /// B has 2 * n columns, and the activation of the first half's product multiplies the second's.
    pub is_gated: u8,
    /// Each row of D is multiplied by an f32.
    pub has_row_weights: u8,
    /// The groups cut K, and each has a matrix of D: the gradient of the weights.
    pub groups_cut_k: u8,

    /// What a quantised product rounds each row of A to: "int8", "mxfp8", "mxfp4" or "nvfp4".
    pub dynamic: *const c_char,
    /// Quantised weights make it a product with weights of their format, in B's place.
    pub weights: *const wavemma_weights,

    /// The kernel to use, in the place of the library's choice.
    pub kernel: *const c_char,
    /// The plan allocates no workspace, and each run brings one.
    pub has_callers_workspace: u8,
}

/// The types of the memory that a run takes.
#[derive(Clone, Copy)]
pub(crate) struct Types {
    pub a: ElementType,
    pub b: ElementType,
    pub d: ElementType,
    pub bias: ElementType,
    pub scales: [ElementType; 2],
}

impl wavemma_matrix {
    unsafe fn scales(&self, name: &str) -> Outcome<Option<Scales>> {
        // SAFETY: passed on from the caller.
        let scales =
            unsafe { optional_text(name, self.scales) }?.map(str::parse::<Scales>).transpose()?;
        Ok(scales.map(|it| if self.has_e8m0_scales != 0 { it.powers_of_two() } else { it }))
    }
}

impl wavemma_problem {
    /// One product of it, with no groups.
    pub(crate) unsafe fn product(&self) -> Outcome<(Problem, Types)> {
        let Self { m, n, k, a, b, d, .. } = *self;
        let input = element_type("a.element", a.element)?
            .ok_or_else(|| invalid("a.element", "it has no default; set it"))?;
        let types = [
            element_type("b.element", b.element)?.unwrap_or(input),
            element_type("d.element", d.element)?.unwrap_or(input.accumulator()),
        ];
        let layout = |name, it: wavemma_matrix| {
            meaning(name, it.layout, &[Layout::RowMajor, Layout::ColMajor])
        };
        let layouts = [layout("a.layout", a)?, layout("b.layout", b)?, layout("d.layout", d)?];
        let mut problem = Problem::new(Shape::new(m, n, k), input)
            .b_type(types[0])
            .output(types[1])
            .layouts(layouts)
            .batches(self.batches.max(1))
            .alignments(
                [a, b, d].map(|it| if it.alignment == 0 { 16 } else { it.alignment as usize }),
            )
            .zero_points([a.zero_point, b.zero_point])
            .beta(self.beta)
            .bias_per_batch(self.has_bias_per_batch != 0)
            .coarse_sums(self.has_coarse_sums != 0)
            .gate(self.has_gate != 0)
            .residual(self.has_residual != 0)
            .d_scale(self.has_d_scale != 0);
        if d.zero_point != 0 || !d.scales.is_null() || d.is_shared != 0 {
            return Err(invalid(
                "d",
                "only A and B have a zero point, have scales, or are shared; see has_d_scale",
            ));
        }

        // Strides that are all left out follow each run's m.
        let sizes = [
            (if self.source_rows > 0 { self.source_rows } else { m }, k),
            (k, n.saturating_mul(1 + usize::from(self.is_gated != 0))),
            (m, n),
        ];
        let all = [0, 1, 2].map(|index| {
            let (own, (rows, cols)) = ([a, b, d][index], sizes[index]);
            let (lines, length) =
                if layouts[index] == Layout::RowMajor { (rows, cols) } else { (cols, rows) };
            let stride = if own.stride == 0 { length } else { own.stride };
            let batch_stride =
                if own.batch_stride == 0 { lines.saturating_mul(stride) } else { own.batch_stride };
            (stride, if own.is_shared != 0 { 0 } else { batch_stride })
        });
        if [a, b, d].iter().any(|it| it.stride != 0) {
            problem = problem.strides(all.map(|it| it.0));
        }
        if self.groups == 0 && [a, b, d].iter().any(|it| it.batch_stride != 0 || it.is_shared != 0)
        {
            problem = problem.batch_strides(all.map(|it| it.1));
        }

        if let Some(per_row) = meaning("bias", self.bias, &[None, Some(false), Some(true)])? {
            problem = problem.bias(true).bias_per_row(per_row);
        }
        let bias = element_type("bias_type", self.bias_type)?.unwrap_or(problem.bias_type());
        if let Some(operand) =
            meaning("sparsity", self.sparsity, &[None, Some(Operand::A), Some(Operand::B)])?
        {
            problem = problem.sparse(operand);
        }
        // SAFETY: passed on from the caller.
        unsafe {
            let activation = optional_text("activation", self.activation)?
                .map_or(Ok(Activation::None), str::parse)?;
            problem = problem
                .bias_element(bias)
                .activation(activation)
                .alpha(self.alpha.as_ref().map_or(1.0, |it| *it));
            problem = problem.a_scales(a.scales("a.scales")?).b_scales(b.scales("b.scales")?);
        }
        let scales = [a, b].map(|it| if it.has_e8m0_scales != 0 { E8M0 } else { F32 });
        Ok((problem, Types { a: input, b: types[0], d: types[1], bias, scales }))
    }

    /// `product` in its groups, if it has any.
    pub(crate) fn grouped(&self, product: Problem) -> Outcome<Option<grouped::Problem>> {
        let mut problem = match (self.groups, self.groups_cut_k != 0) {
            (0, cuts_k)
                if cuts_k
                    || self.source_rows > 0
                    || self.is_gated != 0
                    || self.has_row_weights != 0 =>
            {
                return Err(invalid(
                    "groups",
                    "it is 0, but a field of a grouped product is set; give the number of groups",
                ));
            }
            (0, _) => return Ok(None),
            (groups, false) => grouped::Problem::new(product, groups),
            (groups, true) => grouped::Problem::along_k(product, groups),
        };
        if self.source_rows > 0 {
            problem = problem.gathering_from(self.source_rows);
        }
        if self.b.batch_stride > 0 || self.b.is_shared != 0 {
            problem =
                problem.group_stride(if self.b.is_shared != 0 { 0 } else { self.b.batch_stride });
        }
        Ok(Some(problem.gated(self.is_gated != 0).row_weights(self.has_row_weights != 0)))
    }
}
