//! The host's side of `unify.hip`: a product of mixed types, or with zero points, as one of a single type.
//!
//! Integers beside floats are widened in a copy. Bytes stay bytes, and the epilogue adds a term for each row and
//! each column: `sum((a - za) * (b - zb)) = sum(a * b) - zb * sum(a) - za * (sum(b) - K * zb)`.

use super::arguments::{Addresses, by_bytes};
use crate::engine::WORKSPACE_ALIGNMENT;
use crate::error::{Error, Result};
use crate::layout::Layout::RowMajor;
use crate::numeric::ElementType::{self, *};
use crate::ops::gemm::problem::{Canonical, Correction, View};
use crate::runtime::{Kernel, Launch, Stream};
use crate::toolchain::{Source, kernel_source};

const THREADS: u32 = 256;
/// The fewest channels that a block takes at a time.
const TEAMS: usize = 4;
const MOST_BLOCKS: usize = 1 << 16;
/// What the lines of a copy are padded to.
const LINE_ELEMENTS: usize = 128;

/// What is done to one operand, whose rows are its channels.
#[derive(Clone, Copy)]
struct Pass {
    from: View,
    copy: Option<View>,
    /// The factor and the constant of its terms.
    terms: Option<[i64; 2]>,
}

impl Pass {
    /// Those of the copy and of the terms.
    fn bytes(&self) -> [usize; 2] {
        let terms = self
            .terms
            .map_or(0, |_| (self.from.batches * self.from.rows * size_of::<i64>()) as u128);
        [self.copy.map_or(0, |it| it.padded_bytes()), terms].map(|bytes| {
            bytes.next_multiple_of(WORKSPACE_ALIGNMENT as u128).try_into().unwrap_or(usize::MAX)
        })
    }
}

pub(super) struct Unified {
    /// What the product's kernels see.
    pub problem: Canonical,
    passes: [Option<Pass>; 2],
}

fn common_type(problem: &Canonical) -> ElementType {
    let float = [problem.a.element, problem.b.element].into_iter().find(|it| !it.is_integer());
    match float {
        _ if problem.scales_along_k() => F32,
        Some(float) => {
            if float.bits() == 8 {
                Bf16
            } else {
                float
            }
        }
        // The larger operand stays where it is.
        None => {
            if problem.a.span() > problem.b.span() && !problem.rows_vary {
                problem.a.element
            } else {
                problem.stated().b.element
            }
        }
    }
}

impl Unified {
    pub(super) fn of(problem: &Canonical) -> Self {
        if problem.a.element == problem.b.element && problem.zero_points == [0; 2] {
            return Self { problem: *problem, passes: [None; 2] };
        }
        let (element, sides) = (common_type(problem), [problem.a, problem.b.transposed()]);
        let flipped = |side: usize| match (sides[side].element, element) {
            (U8, I8) => -128,
            (I8, U8) => 128,
            _ => 0,
        };
        let [of_a, of_b] = [0, 1].map(|side| i64::from(problem.zero_points[side]) + flipped(side));
        let terms = [[-of_b, 0], [-of_a, of_a * of_b * problem.a.cols as i64]];
        let passes = [0, 1].map(|side| {
            let from = sides[side];
            let (stride, is_scaled) = (
                from.line_length().next_multiple_of(LINE_ELEMENTS),
                problem.scales[side].is_some_and(|it| it.along_k()),
            );
            let batch_stride =
                if from.batch_stride > 0 { from.lines().saturating_mul(stride) } else { 0 };
            let copy =
                View { element, stride, batch_stride, start_alignment: View::ALIGNED, ..from };
            let (copy, terms) = (
                (from.element != element || is_scaled).then_some(copy),
                Some(terms[side]).filter(|it| it[0] != 0),
            );
            (copy.is_some() || terms.is_some()).then_some(Pass { from, copy, terms })
        });
        let [a, b] = [0, 1].map(|side| passes[side].and_then(|it| it.copy).unwrap_or(sides[side]));
        let correction =
            Correction { sides: terms.map(|it| it[0] != 0), is_wide: problem.needs_wide_total() };
        Self {
            problem: problem.unified(
                a,
                b.transposed(),
                (correction.sides != [false; 2]).then_some(correction),
            ),
            passes,
        }
    }

    /// The same, if kernels can give what the problem asks.
    pub(super) fn checked(problem: &Canonical) -> Result<Self> {
        let own = Self::of(problem);
        let wraps = !problem.needs_wide_total()
            && problem.deepest_exact().is_some_and(|depth| problem.a.cols > depth);
        if own.problem.correction.is_some() && wraps {
            return Err(Error::refused(
                "D",
                "with zero points or mixed signs, a sum of so many terms may pass i32; make it f64",
            ));
        }
        Ok(own)
    }

    pub(super) fn workspace_bytes(&self) -> usize {
        self.passes.iter().flatten().flat_map(Pass::bytes).fold(0, usize::saturating_add)
    }

    /// The kernel for each operand of the `stated` problem that needs one.
    pub(super) fn sources(&self, stated: &Canonical) -> [Option<Source>; 2] {
        [0, 1].map(|side| {
            let (Pass { from, copy, terms }, scales) =
                (self.passes[side]?, stated.scales[side].filter(|it| it.along_k()));
            let is_aligned = from.element.bits() >= 8
                && from.alignment() == View::ALIGNED
                && from.cols.is_multiple_of(16);
            let source = kernel_source!("gemm/unify.hip")
                .define("FROM_TYPE", from.element.cpp_name())
                .define("TO_TYPE", copy.unwrap_or(from).element.cpp_name())
                .define("SCALE_TYPE", scales.map_or(F32, |it| it.element).cpp_name())
                .define("HAS_SCALES", scales.is_some())
                .define("COPIES", copy.is_some())
                .define("SUMS", terms.is_some())
                .define("IS_ALONG_K", from.layout == RowMajor)
                .define("IS_ALIGNED", is_aligned);
            Some(source)
        })
    }

    /// Queues the passes, and gives the operands of the unified problem.
    ///
    /// # Safety
    /// The `kernels` are its own, the `operands` hold all that the `stated` problem spans, and the workspace has room.
    pub(super) unsafe fn queue(
        &self,
        kernels: [Option<&Kernel>; 2],
        stream: &Stream,
        (stated, mut operands): (&Canonical, Addresses),
        mut workspace: u64,
    ) -> Result<Addresses> {
        for (side, (pass, kernel)) in self
            .passes
            .iter()
            .zip(kernels)
            .enumerate()
            .filter_map(|(side, (pass, kernel))| Some((side, pass.zip(kernel)?)))
        {
            let [copy, terms] = pass.bytes().map(|bytes| {
                workspace += bytes as u64;
                workspace - bytes as u64
            });
            let own = if side == 0 { &mut operands.a } else { &mut operands.b };
            let from = std::mem::replace(own, if pass.copy.is_some() { copy } else { *own });
            let scales = stated.scale_views()[side].zip(stated.scales[side]);
            let scales = scales.map_or([0; 4], |(table, it)| {
                [table.batch_stride, table.stride, it.channels, it.depth]
            });
            let sizes = [pass.from.matrices(), pass.from.rows, pass.from.cols];
            let numbers =
                [sizes, pass.from.batched_steps(), pass.copy.unwrap_or(pass.from).batched_steps()]
                    .into_iter()
                    .flatten()
                    .chain(scales);
            let mut all = [from, copy, operands.scales[side], terms]
                .into_iter()
                .chain(numbers.map(|it| it as u64))
                .chain(pass.terms.unwrap_or_default().map(|it| it as u64));
            let job: [u64; 19] = std::array::from_fn(|_| all.next().unwrap_or_default());
            let launch =
                Launch::new((sizes[0] * sizes[1]).div_ceil(TEAMS).min(MOST_BLOCKS) as u32, THREADS);
            // SAFETY: this is the kernel's parameter, and it bounds every access by the sizes.
            unsafe { kernel.launch(stream, launch, &[by_bytes(&job)]) }?;
            operands.terms[side] =
                [terms, if pass.from.batch_stride > 0 { pass.from.rows as u64 } else { 0 }];
        }
        Ok(operands)
    }
}
