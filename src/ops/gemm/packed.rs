//! Weights in the order in which a device reads them.

use super::Plan;
use super::families::cpu;
use super::families::kernels::sparse_packing;
use super::inputs::{Packing, check_apart, fitted};
use super::problem::{Operand, View};
use crate::error::{Error, Result};
use crate::matrix::CompressedMatrix;
use crate::ops::sparse::{self, Placed, Pruning};
use crate::runtime::{Buffer, Device, Memory, MemoryMut, Slice, Stream};

/// A copy of an operand that runs need not pack again, for [`Inputs::packed`](super::Inputs::packed). It
/// suits any plan on its device with the same types and the same sizes of that operand.
#[derive(Debug)]
pub struct PackedWeights(pub(super) Packed);

#[derive(Debug)]
pub(super) enum Packed {
    /// B, for `cpu`.
    Panels(cpu::Weights),
    /// A 2:4 operand: packed for a kernel, or an expanded A for `cpu`. The view has K along its rows.
    Sparse(Buffer, View),
}

impl PackedWeights {
    /// The memory that it takes: the operand's own, rounded up to whole tiles. On `cpu` a 2:4 operand
    /// takes as much as a dense one.
    pub fn size_bytes(&self) -> usize {
        match &self.0 {
            Packed::Panels(weights) => weights.size_bytes(),
            Packed::Sparse(buffer, _) => buffer.size_bytes(),
        }
    }
}

impl Plan {
    /// Packs `b`, which may then be dropped. Its scales stay apart. Only `cpu` packs a dense matrix.
    pub fn pack(&self, b: &impl Memory) -> Result<PackedWeights> {
        if let Some(operand) = self.problem().sparse_operand() {
            return Err(Error::invalid(
                operand,
                "it is 2:4; compress it, and use `pack_compressed`",
            ));
        }
        self.pack_panels(b)
    }

    fn pack_panels(&self, b: &impl Memory) -> Result<PackedWeights> {
        let gemm = self.packing()?;
        let loan = b.lend(self.borrower("B", None))?;
        let b = fitted("B", loan.slice, self.problem().views()[1])?;
        let weights = gemm.pack(b.host_bytes().expect("the cpu's memory is the host's"))?;
        Ok(PackedWeights(Packed::Panels(weights)))
    }

    /// Puts the problem's [2:4 operand](crate::Problem::sparse) on the device: one matrix for each of
    /// the batch, or one in all if its batch stride is zero. Their rows run along K, so B comes as
    /// N x K.
    pub fn pack_compressed(&self, matrices: &[CompressedMatrix]) -> Result<PackedWeights> {
        let (operand, view) = self.sparse_view()?;
        check_compressed(operand, view, matrices)?;
        let buffer = match (self.on_cpu(), operand) {
            (None, _) => sparse_packing::upload(self.device(), view, matrices)?,
            (_, Operand::A) => expanded(self.device(), view, matrices)?,
            (_, Operand::B) => return self.pack_panels(&expanded(self.device(), view, matrices)?),
        };
        Ok(PackedWeights(Packed::Sparse(buffer, view)))
    }

    fn sparse_view(&self) -> Result<(Operand, View)> {
        let none = || Error::invalid("the problem", "it has no 2:4 operand; plan it with `sparse`");
        self.problem().sparse_view().ok_or_else(none)
    }

    /// The memory that [`prune_and_pack`](Self::prune_and_pack) fills.
    pub fn packed_bytes(&self) -> Result<usize> {
        let (_, view) = self.sparse_view()?;
        Ok(match self.on_cpu() {
            Some(_) => view.element.bytes(view.span() as usize) as usize,
            None => sparse_packing::bytes(view, self.device().kernel_target()?),
        })
    }

    /// The part of `memory` that holds the packed 2:4 operand, if it will do.
    pub(super) fn room_for_packed<'a>(&self, memory: Slice<'a>) -> Result<Slice<'a>> {
        let (bytes, given) = (self.packed_bytes()?, memory.size_bytes());
        if given >= bytes && memory.address().is_multiple_of(View::ALIGNED as u64) {
            return memory.part(0..(8 * bytes).div_ceil(memory.element_type().bits()));
        }
        let rule =
            format!("it takes {bytes} bytes that start on a multiple of 16, but got {given}");
        Err(Error::invalid("the packed operand", rule))
    }

    /// Queues packing the problem's 2:4 operand into memory of your own, of any type, for
    /// [`Inputs::packed_in`](super::Inputs::packed_in). `dense` has its zeros, and the problem's layout and
    /// strides. Of each group of four the two largest stay, so a matrix that is 2:4 loses nothing.
    pub fn prune_and_pack(
        &self,
        stream: &Stream,
        dense: &impl Memory,
        packed: &mut impl MemoryMut,
    ) -> Result<()> {
        let (operand, view) = self.sparse_view()?;
        let name = if operand == Operand::A { "A" } else { "B" };
        let from = dense.lend(self.borrower(name, Some(stream)))?;
        let to = packed.lend_mut(self.borrower("the packed operand", Some(stream)))?;
        let (dense, room) =
            (fitted(name, from.slice, view)?, self.room_for_packed(to.slice.as_slice())?);
        check_apart(("the packed operand", room), (name, dense))?;
        if self.on_cpu().is_none() {
            // SAFETY: both were just checked.
            return unsafe { sparse_packing::pack(stream, view, dense.address(), room.address()) };
        }
        // SAFETY: as above. The CPU multiplies the zeros too, so its packed operand is a pruned copy.
        unsafe {
            Placed { address: dense.address(), view }.prune(stream, Pruning::Strip, room.address())
        }
    }

    /// Whether the plan can run with this packed operand, or with none.
    pub(super) fn check_packed(&self, packed: Option<Packing<'_>>) -> Result<()> {
        let sparse = self.problem().sparse_view();
        let operand = sparse.map_or(Operand::B, |(operand, _)| operand);
        let weights = match packed {
            Some(Packing::Callers(_)) => return self.sparse_view().map(drop),
            Some(Packing::Ours(weights)) => Some(&weights.0),
            None => None,
        };
        let suits = match (weights, sparse) {
            (None, None) => true,
            (None, _) => {
                let rule =
                    "it is 2:4; pass what `pack_compressed` makes of it, to `Inputs::packed`";
                return Err(Error::invalid(operand, rule));
            }
            (Some(Packed::Panels(weights)), None) => self.packing()?.takes(weights),
            (Some(Packed::Panels(weights)), _) => {
                operand == Operand::B && self.on_cpu().is_some_and(|gemm| gemm.takes(weights))
            }
            (Some(Packed::Sparse(..)), None) => false,
            (Some(Packed::Sparse(_, packed)), Some((_, own))) => {
                let sizes = |view: View| (view.element, view.rows, view.cols, view.matrices());
                let placing = |view: View| (view.layout, view.stride, view.batch_stride);
                sizes(*packed) == sizes(own)
                    && (self.on_cpu().is_none()
                        || operand == Operand::A && placing(*packed) == placing(own))
            }
        };
        let rule = "it was packed for other types, sizes or instructions; pack it with this plan";
        if suits { Ok(()) } else { Err(Error::invalid(operand, rule)) }
    }

    pub(crate) fn packing(&self) -> Result<&cpu::Gemm> {
        self.on_cpu().ok_or_else(|| {
            let device = self.device().name();
            Error::refused(
                "B",
                format!("only `cpu` packs dense weights, not {device}; pass B as it is"),
            )
        })
    }
}

fn check_compressed(operand: Operand, view: View, matrices: &[CompressedMatrix]) -> Result<()> {
    let View { element, rows, cols, .. } = view;
    let differs =
        |it: &&CompressedMatrix| (it.element_type(), it.rows(), it.cols()) != (element, rows, cols);
    let rule = if let Some(found) = matrices.iter().find(differs) {
        format!(
            "the plan takes {rows} x {cols} of {element}, with K along the rows, not {} x {} of {}; plan again",
            found.rows(),
            found.cols(),
            found.element_type()
        )
    } else if matrices.len() != view.matrices()
        && (view.span() > 0 || matrices.len() != view.batches)
    {
        format!(
            "the plan takes {} matrices, not {}; a batch stride of 0 repeats one",
            view.matrices(),
            matrices.len()
        )
    } else {
        return Ok(());
    };
    Err(Error::invalid(operand, rule))
}

/// The `matrices` with their zeros, laid out as `view`.
pub(super) fn expanded(
    device: &Device,
    view: View,
    matrices: &[CompressedMatrix],
) -> Result<Buffer> {
    let mut buffer = device.zeros(view.element, view.span() as usize)?;
    let size = view.element.bits() / 8;
    let lines_at_once = if view.stride == view.line_length() { view.lines() } else { 1 };
    for (batch, compressed) in matrices.iter().enumerate().filter(|_| view.span() > 0) {
        let dense = sparse::expand(compressed)?.into_layout(view.layout)?;
        let pieces = dense.bytes().chunks(lines_at_once * view.line_length() * size);
        for (line, bytes) in pieces.enumerate() {
            buffer.write_bytes((batch * view.batch_stride + line * view.stride) * size, bytes)?;
        }
    }
    Ok(buffer)
}
