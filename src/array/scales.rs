//! Which elements share a scale, going by the shape of an array of them.

use super::Array;
use super::staging::Staging;
use super::strided::{Axis, Strided};
use crate::error::{Error, Result};
use crate::numeric::ElementType::{E8M0, F32};
use crate::ops::gemm::problem::Scales;

/// An extent that covers any operand.
const ALL: usize = usize::MAX;

/// The scales of one operand, with a row for each block of channels and a column for each block of K.
pub(super) struct Table {
    pub elements: Strided,
    pub scales: Scales,
}

/// The size of the `count` blocks that cover `extent`, if only one is likely: one that divides it, or a
/// power of two.
fn block(extent: usize, count: usize, given: Option<usize>) -> Option<usize> {
    let covers = |size: &usize| *size > 0 && extent.div_ceil(*size) == count;
    match (given, count) {
        (Some(size), _) => Some(size).filter(covers),
        (_, 1) => Some(ALL),
        _ if count == extent => Some(1),
        (_, 0) => None,
        _ => {
            let even = Some(extent / count).filter(|size| size * count == extent).filter(covers);
            let round = Some(extent.div_ceil(count).next_power_of_two()).filter(covers);
            even.xor(round).or(even.filter(|_| even == round))
        }
    }
}

impl Table {
    /// The `operand`'s shape and `block_sizes` have channels before K. If it `is_turned`, `scales` do not.
    pub(super) fn new(
        name: &str,
        scales: &Strided,
        operand: &[usize],
        block_sizes: Option<[usize; 2]>,
        is_turned: bool,
    ) -> Result<Self> {
        let mut elements = scales.clone();
        match elements.axes.len() {
            0 => elements.axes.extend([Axis::ONE; 2]),
            1 => elements.axes.push(Axis::ONE),
            _ if is_turned => elements.transpose(),
            _ => {}
        }
        let (batch, extents) = operand.split_at(operand.len() - 2);
        let counts = elements.matrix().map(|axis| axis.size);
        let refuse = |rule: String| {
            Error::invalid(name, format!("its shape is {:?}, but {rule}", scales.shape()))
        };
        let sizes =
            [0, 1].map(|axis| block(extents[axis], counts[axis], block_sizes.map(|it| it[axis])));
        let is_vector = scales.axes.len() == 1;
        let ([Some(channels), Some(depth)], false) =
            (sizes, is_vector && ![1, extents[0]].contains(&counts[0]))
        else {
            let [rows, cols] =
                if is_turned { [extents[1], extents[0]] } else { [extents[0], extents[1]] };
            let (line, side) = if is_turned { ("column", 'b') } else { ("row", 'a') };
            return Err(refuse(format!(
                "{side} is {rows} x {cols}. Give one number, one for each {line}, or one for each block, whose size {side}_block can say"
            )));
        };
        // One row is not a reason for another kernel than many would take.
        let channels = if extents[0] == 1 && !scales.axes.is_empty() { 1 } else { channels };
        let shape = Vec::from_iter(batch.iter().copied().chain(counts));
        let elements =
            elements.broadcast(&shape).ok_or_else(|| refuse(format!("the batch is {batch:?}")))?;
        let scales = Scales::per_block(channels, if counts[1] == 1 { ALL } else { depth });
        let are_powers = scales.along_k() && elements.dtype == E8M0.into();
        Ok(Self { elements, scales: if are_powers { scales.powers_of_two() } else { scales } })
    }

    pub(super) fn has_one_row(scales: Scales) -> bool {
        scales.channels == ALL
    }

    pub(super) fn has_all_rows(scales: Scales) -> bool {
        scales.channels == 1
    }
}

/// The scale of a result.
pub(super) fn one_number(scale: &Array<'_>, staging: &mut Staging) -> Result<Strided> {
    let mut one = scale.elements.clone();
    if one.axes.iter().any(|axis| axis.size != 1) {
        return Err(Error::invalid(
            "out_scale",
            format!("it is one number, not {:?}", scale.shape()),
        ));
    }
    one.axes = [Axis::ONE; 2].into_iter().collect();
    Ok(staging.contiguous(one, F32.into(), |_| false))
}
