//! The memory of one run.

use std::ffi::c_void;

use wavemma::ElementType::{self, F32, I32};
use wavemma::{Device, Slice, SliceMut};

use crate::problem::Types;
use crate::status::{Outcome, invalid};
use crate::weights::wavemma_weights;

/// Memory on the plan's device. One that is too small is refused.
#[derive(Clone, Copy)]
#[repr(C)]
pub struct wavemma_memory {
    pub data: *const c_void,
    pub bytes: usize,
}

/// Start from zeros, and give what the problem has. D and the workspace are written, and overlap nothing else.
#[derive(Clone, Copy)]
#[repr(C)]
pub struct wavemma_operands {
    /// sizeof(wavemma_operands).
    pub size: usize,
    /// Of these two, a 2:4 one is what `wavemma_plan_prune_and_pack` wrote.
    pub a: wavemma_memory,
    pub b: wavemma_memory,
    /// In B's place.
    pub weights: *const wavemma_weights,
    /// It may be D.
    pub c: wavemma_memory,
    pub d: wavemma_memory,
    pub bias: wavemma_memory,
    pub a_scales: wavemma_memory,
    pub b_scales: wavemma_memory,
    /// These two lie as D does.
    pub gate: wavemma_memory,
    pub residual: wavemma_memory,
    pub d_scale: wavemma_memory,
    /// An int32_t for each group: the row after its last.
    pub ends: wavemma_memory,
    /// An int32_t for each row of D: its row of A.
    pub indices: wavemma_memory,
    pub row_weights: wavemma_memory,
    /// It starts on a multiple of 256 bytes. Without it, the plan uses its own.
    pub workspace: wavemma_memory,
    /// For a dense or 2:4 product, each of these that is not NULL stands in the place of the problem's.
    pub m: *const usize,
    pub alpha: *const f64,
    pub beta: *const f64,
}

impl wavemma_memory {
    fn count(self, element: ElementType) -> usize {
        self.bytes.saturating_mul(8) / element.bits()
    }

    pub(crate) unsafe fn slice<'a>(
        self,
        name: &str,
        device: &'a Device,
        element: ElementType,
    ) -> Outcome<Slice<'a>> {
        // SAFETY: passed on from the caller.
        unsafe { Slice::from_raw(device, self.data, element, self.count(element)) }
            .map_err(|error| invalid(name, error))
    }

    pub(crate) unsafe fn slice_mut<'a>(
        self,
        name: &str,
        device: &'a Device,
        element: ElementType,
    ) -> Outcome<SliceMut<'a>> {
        // SAFETY: passed on from the caller.
        let slice = unsafe {
            SliceMut::from_raw(device, self.data.cast_mut(), element, self.count(element))
        };
        slice.map_err(|error| invalid(name, error))
    }
}

/// The operands that a run may leave out.
pub(crate) struct Extras<'a> {
    pub c: Option<Slice<'a>>,
    pub c_is_d: bool,
    pub bias: Option<Slice<'a>>,
    pub scales: [Option<Slice<'a>>; 2],
    pub gate: Option<Slice<'a>>,
    pub residual: Option<Slice<'a>>,
    pub d_scale: Option<Slice<'a>>,
    pub ends: Option<Slice<'a>>,
    pub indices: Option<Slice<'a>>,
    pub row_weights: Option<Slice<'a>>,
}

impl wavemma_operands {
    pub(crate) unsafe fn extras<'a>(
        &self,
        device: &'a Device,
        types: Types,
    ) -> Outcome<Extras<'a>> {
        let optional = |name, memory: wavemma_memory, element| {
            // SAFETY: passed on from the caller.
            (!memory.data.is_null() || memory.bytes > 0)
                .then(|| unsafe { memory.slice(name, device, element) })
                .transpose()
        };
        Ok(Extras {
            c: optional("c", self.c, types.d)?,
            c_is_d: self.c.data == self.d.data,
            bias: optional("bias", self.bias, types.bias)?,
            scales: [
                optional("a_scales", self.a_scales, types.scales[0])?,
                optional("b_scales", self.b_scales, types.scales[1])?,
            ],
            gate: optional("gate", self.gate, types.d)?,
            residual: optional("residual", self.residual, types.d)?,
            d_scale: optional("d_scale", self.d_scale, F32)?,
            ends: optional("ends", self.ends, I32)?,
            indices: optional("indices", self.indices, I32)?,
            row_weights: optional("row_weights", self.row_weights, F32)?,
        })
    }
}
