//! The host's side of `repack.hip`, which copies operands to where TMA can read them.

use super::arguments::{Operand, by_bytes};
use crate::error::Result;
use crate::layout::Layout;
use crate::ops::gemm::problem::Operand::{self as Side, A, B};
use crate::ops::gemm::problem::{Canonical, View};
use crate::runtime::{Kernel, Launch, Stream, TensorBoxes};
use crate::toolchain::{Source, kernel_source};

const THREADS: u32 = 256;

/// What the kernel is told of one copy.
#[derive(Clone, Copy, bytemuck::Pod, bytemuck::Zeroable)]
#[repr(C)]
struct Job {
    sides: [Operand; 2],
    /// The source's lines, and their length.
    extents: [u64; 2],
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Repack {
    from: View,
    pub to: View,
}

impl Repack {
    /// The copies that A and B need: if their lines are not aligned, or if K is not contiguous in a
    /// type that the tensor cores cannot transpose, unless that operand goes `by_registers`. A 2:4 operand is packed
    /// already.
    pub(crate) fn for_tma(problem: &Canonical, by_registers: Option<Side>) -> [Option<Self>; 2] {
        let sides = [(A, problem.a, Layout::RowMajor), (B, problem.b, Layout::ColMajor)];
        sides.map(|(operand, from, along_k)| {
            let may_cross = from.element.bits() == 16 || by_registers == Some(operand);
            let layout = if may_cross { from.layout } else { along_k };
            let (lines, length) = layout.by_line(from.rows, from.cols);
            let stride = length.next_multiple_of(TensorBoxes::LINE_BYTES * 8 / from.element.bits());
            let batch_stride = if from.batch_stride > 0 { lines.saturating_mul(stride) } else { 0 };
            let needed = layout != from.layout || from.alignment() < TensorBoxes::ALIGNMENT;
            (needed && problem.sparse != Some(operand)).then_some(Self {
                from,
                to: View { layout, stride, batch_stride, start_alignment: View::ALIGNED, ..from },
            })
        })
    }

    /// The lines, and the elements of each, that one block copies.
    fn tile(self) -> (usize, usize) {
        let size = self.from.element.bits() / 8;
        if self.from.layout == self.to.layout { (32, 512 / size) } else { (128, 128 / size) }
    }

    pub(crate) fn blocks(self) -> usize {
        let (from, (lines, length)) = (self.from, self.tile());
        from.lines().div_ceil(lines) * from.line_length().div_ceil(length) * from.matrices()
    }

    fn form(self) -> String {
        let ((lines, length), transposes) = (self.tile(), self.from.layout != self.to.layout);
        format!("{lines},{length},{},{transposes}", self.from.alignment())
    }

    fn job(self, [from, to]: [u64; 2]) -> Job {
        Job {
            sides: [Operand::new(from, self.from), Operand::new(to, self.to)],
            extents: [self.from.lines() as u64, self.from.line_length() as u64],
        }
    }
}

/// The kernel's two jobs, which with one copy are the same.
fn first_and_last<T: Copy>([a, b]: [Option<T>; 2]) -> Option<(T, T)> {
    a.or(b).zip(b.or(a))
}

/// The one kernel that makes these copies, if there are any.
pub(super) fn source(repacks: [Option<Repack>; 2]) -> Option<Source> {
    let (first, last) = first_and_last(repacks)?;
    let source = kernel_source!("gemm/repack.hip")
        .define("ELEMENT_TYPE", first.from.element.cpp_name())
        .define("COPIES", repacks.iter().flatten().count())
        .define("FIRST_FORM", first.form())
        .define("LAST_FORM", last.form());
    Some(source)
}

/// Each copy has the addresses of its two sides.
///
/// # Safety
/// The kernel is these copies', and the addresses are of device memory that holds their views.
pub(super) unsafe fn launch(
    kernel: &Kernel,
    stream: &Stream,
    copies: [Option<(Repack, [u64; 2])>; 2],
) -> Result<()> {
    let Some((first, last)) = first_and_last(copies) else { return Ok(()) };
    let jobs = [first, last].map(|(repack, addresses)| repack.job(addresses));
    let arguments = [by_bytes(&jobs[0]), by_bytes(&jobs[1]), (first.0.blocks() as u32).into()];
    let blocks: usize = copies.iter().flatten().map(|(repack, _)| repack.blocks()).sum();
    // SAFETY: these are the kernel's parameters, and it bounds every access by the sizes.
    unsafe {
        kernel.launch(stream, Launch::new(blocks as u32, THREADS).starting_early(), &arguments)
    }
}
