//! The memory that a quantised product reads.

use super::Weights;
use crate::error::Result;
use crate::matrix::quantized::format::Storage;
use crate::matrix::quantized::order::Order;
use crate::ops::gemm::inputs::{any, epilogue_inputs};
use crate::ops::gemm::problem::{Operands, Step};
use crate::ops::grouped::inputs::routing_inputs;
use crate::ops::grouped::{self, Integers, Routing};
use crate::runtime::{Buffer, Device, Memory};

/// [`Weights`] on a device, in the order that its kernels read. They suit any plan of their format and sizes.
#[derive(Debug)]
pub struct Packed {
    bytes: Buffer,
    storage: Storage,
}

pub(crate) fn order_on(device: &Device) -> Order {
    Order::of(device.target().filter(|_| !device.multiplies_on_cpu()))
}

impl Weights {
    /// Copies them to `device`, where they take as many bytes as here.
    pub fn pack(&self, device: &Device) -> Result<Packed> {
        Ok(Packed {
            bytes: device.upload(&self.in_order(order_on(device))?)?,
            storage: self.storage(),
        })
    }
}

/// The memory that a quantised product reads.
#[derive(Clone, Copy, Debug)]
pub struct Inputs<'a> {
    operands: Operands<&'a dyn Memory>,
    routing: Routing<&'a dyn Memory>,
    c_in_d: bool,
    pub(super) storage: Storage,
}

impl<'a> Inputs<'a> {
    /// The two operands.
    pub fn new(a: &'a impl Memory, weights: &'a Packed) -> Self {
        let routing = Routing { ends: None, indices: None, row_weights: None };
        Self {
            operands: Operands::new(a, &weights.bytes),
            routing,
            c_in_d: false,
            storage: weights.storage,
        }
    }

    /// For a [grouped](super::Problem::grouped) product, an i32 for each group: the row after its last.
    pub fn ends(mut self, ends: &'a impl Memory) -> Self {
        self.routing.ends = Some(Integers::narrow(ends));
        self
    }

    routing_inputs!();
    epilogue_inputs!();

    /// `others`, with these in the place of their B.
    pub(super) fn beside(others: grouped::Inputs<'a>, weights: &'a Packed) -> Self {
        let grouped::Inputs { operands, routing, c_in_d } = others;
        Self {
            operands: Operands { b: &weights.bytes, ..operands },
            routing,
            c_in_d,
            storage: weights.storage,
        }
    }

    pub(super) fn as_grouped(self) -> grouped::Inputs<'a> {
        grouped::Inputs { operands: self.operands, routing: self.routing, c_in_d: self.c_in_d }
    }
}
