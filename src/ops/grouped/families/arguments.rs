//! What every grouped kernel is told: the twin of `device/kernels/grouped/routing.hpp`.

use crate::error::{Error, Result};
use crate::ops::grouped::routing::ENDS_RULE;
use crate::ops::grouped::{Integers, Problem, Routed, Routing};
use crate::runtime::Slice;
use crate::toolchain::Source;

/// The kernel's `run_status`, which its workspace starts with.
#[derive(Clone, Copy, bytemuck::Pod, bytemuck::Zeroable)]
#[repr(C)]
pub(crate) struct Status {
    tickets: u32,
    has_bad_ends: u32,
    has_bad_index: u32,
    unused: u32,
}

impl Status {
    /// Waits for the run that had this workspace, and fails if that met a wrong end or index on a GPU.
    pub(crate) fn check(workspace: Slice<'_>) -> Result<()> {
        if !workspace.device().is_gpu() {
            return Ok(());
        }
        workspace.device().synchronize()?;
        let status: Self = bytemuck::pod_read_unaligned(&workspace.bytes(0..size_of::<Self>())?);
        match (status.has_bad_ends, status.has_bad_index) {
            (0, 0) => Ok(()),
            (0, _) => Err(Error::invalid(
                "indices",
                "one is negative or past the rows to gather from; its row was read as zeros",
            )),
            _ => Err(Error::invalid(
                "offsets",
                format!("one falls, is negative or is past the last row; {ENDS_RULE}"),
            )),
        }
    }
}

/// The kernel's `routing`.
#[derive(Clone, Copy, bytemuck::Pod, bytemuck::Zeroable)]
#[repr(C)]
pub(crate) struct Route {
    /// The ends, the indices, the row weights and the status.
    addresses: [u64; 4],
    /// The groups, their rows, and those of A.
    counts: [u32; 3],
    are_wide: [u32; 2],
    unused: u32,
}

impl Route {
    pub(crate) fn new(problem: &Routed, routing: Routing<u64>, status: u64) -> Self {
        let [ends, indices] =
            [routing.ends, routing.indices].map(|it| it.unwrap_or(Integers::narrow(0)));
        Self {
            addresses: [ends.memory, indices.memory, routing.row_weights.unwrap_or(0), status],
            counts: [problem.groups, problem.rows(), problem.source_rows.unwrap_or(0)]
                .map(|it| it as u32),
            are_wide: [ends, indices].map(|it| it.is_wide.into()),
            unused: 0,
        }
    }
}

pub(crate) fn with_routing_macros(source: Source, problem: &Problem) -> Source {
    let flags = [
        ("GATHERS", problem.source_rows.is_some()),
        ("GATED", problem.is_gated),
        ("WEIGHS_ROWS", problem.weighs_rows),
        ("ALONG_K", problem.is_along_k),
    ];
    flags.into_iter().fold(source, |source, (name, is_set)| source.define(name, u8::from(is_set)))
}
