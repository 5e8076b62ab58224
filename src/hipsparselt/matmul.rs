//! Running a product, and searching for its fastest configuration.

use std::ptr;

use rayon::prelude::*;

use super::call::{Status, check_given, elements, matrices, on_stream, status_of};
use super::library::Handle;
use super::matrix::lies_as;
use super::objects::{Kind, update};
use super::plan::{Choice, Plan};
use super::product::{Prepared, Vectors};
use super::{Object, Pointer, structured};
use crate::array::copy_matrices;
use crate::engine::WORKSPACE_ALIGNMENT;
use crate::error::{Error, Result};
use crate::numeric::ElementType::U8;
use crate::ops::gemm::Inputs;
use crate::ops::gemm::inputs::check_apart;
use crate::ops::gemm::problem::Operand;
use crate::runtime::{Slice, SliceMut, Stream};
use crate::threads;

/// The arguments of one call.
struct Call {
    plan: Plan,
    /// Alpha, A, B, beta, C and D.
    operands: [Pointer; 6],
    workspace: Pointer,
    stream: Pointer,
}

impl Call {
    /// # Safety
    /// Here and below, as for [`matmul`].
    unsafe fn new(
        handle: Object,
        plan: Object,
        operands: [Pointer; 6],
        workspace: Pointer,
        streams: *const Pointer,
        count: i32,
    ) -> Result<Self> {
        // SAFETY: passed on from the caller.
        let plan = unsafe { Handle::read(handle).and_then(|_| Plan::read(plan)) }?;
        let names = ["alpha", "d_A", "d_B", "beta", "d_C", "d_D"];
        check_given(std::array::from_fn::<_, 6, _>(|index| (names[index], operands[index])))?;
        if workspace.is_null() && plan.workspace_bytes > 0 {
            let rule = format!(
                "the plan needs {} bytes, as MatmulGetWorkspace says",
                plan.workspace_bytes
            );
            return Err(Error::invalid("workspace", rule));
        }
        let stream = match count {
            0 => ptr::null_mut(),
            // SAFETY: there are so many.
            1.. if !streams.is_null() => unsafe { streams.read_unaligned() },
            _ => {
                return Err(Error::invalid(
                    "streams",
                    format!("numStreams is {count}; pass so many streams, or 0"),
                ));
            }
        };
        Ok(Self { plan, operands, workspace, stream })
    }

    /// Queues the product with one configuration. Nothing is written to D until all has been checked.
    unsafe fn queue(&self, stream: &Stream, prepared: &Prepared, id: usize) -> Result<()> {
        let (product, plan, offsets) = (&self.plan.product, prepared.plan(id)?, prepared.offsets);
        let ([alpha, a, b, beta, c, d], [bias, gate]) =
            (self.operands, self.plan.addresses.map(|it| it as Pointer));
        let ([of_a, of_b, of_c, of_d], of_sparse) = (product.views, product.structured());
        let (sparse, (name, dense, of_dense)) = match product.sparse {
            Operand::A => (("d_A", a), ("d_B", b, of_b)),
            Operand::B => (("d_B", b), ("d_A", a, of_a)),
        };
        // SAFETY: passed on from the caller. Each part of the workspace has one use, and lies within it.
        unsafe {
            let number = |at: Pointer| f64::from(at.cast::<f32>().read_unaligned());
            let (factor, beta) =
                (if product.has_alpha_vector { 1.0 } else { number(alpha) }, number(beta));
            let compressed = structured::compressed(stream, sparse.0, sparse.1, of_sparse)?;
            let (dense, result) =
                (matrices(stream, name, dense, of_dense)?, matrices(stream, "d_D", d, of_d)?);
            let added = (beta != 0.0).then(|| matrices(stream, "d_C", c, of_c)).transpose()?;
            let gate =
                product.has_gate.then(|| matrices(stream, "the gate", gate, of_d)).transpose()?;
            let given = |name, first, vectors: Option<Vectors>| {
                vectors.map(|[view, _]| matrices(stream, name, first, view)).transpose()
            };
            let (alphas, biases) = (
                given("alpha", alpha, product.alphas())?,
                given("the bias", bias, product.biases())?,
            );
            let bytes = prepared.workspace_bytes;
            let workspace = elements(stream, "workspace", self.workspace, U8, bytes)?;
            let lies_as_d = lies_as(of_c, of_d);
            let other_c = added.filter(|_| !(lies_as_d && c == d));
            let read = [
                (sparse.0, Some(compressed)),
                (name, Some(dense)),
                ("d_C", other_c),
                ("the gate", gate),
                ("alpha", alphas),
                ("the bias", biases),
            ];
            check_apart(("workspace", workspace), ("d_D", result))?;
            for input in read.into_iter().filter_map(|(name, slice)| Some((name, slice?))) {
                check_apart(("d_D", result), input)
                    .and(check_apart(("workspace", workspace), input))?;
            }

            let start = (self.workspace as usize).next_multiple_of(WORKSPACE_ALIGNMENT);
            let part = |offset: usize, element, count| {
                elements(stream, "workspace", (start + offset) as Pointer, element, count)
            };
            let packed =
                offsets.packed.map(|offset| part(offset, U8, plan.packed_bytes()?)).transpose()?;
            packed.iter().try_for_each(|to| {
                structured::pack(stream, of_sparse, compressed.address(), to.address())
            })?;
            let taken =
                |given: Option<Slice<'_>>, vectors: Option<Vectors>, offset: Option<usize>| {
                    let Some(((given, [from, to]), offset)) = given.zip(vectors).zip(offset) else {
                        return Ok(None);
                    };
                    let copy = part(offset, to.element, to.span() as usize)?;
                    copy_matrices(stream, (from, given.address()), (to, copy.address()))
                        .map(|()| Some(copy))
                };
            let alphas = taken(alphas, product.alphas(), offsets.alphas)?.or(alphas);
            let biases = taken(biases, product.biases(), offsets.biases)?.or(biases);
            // A plan's C lies as its D does.
            if other_c.is_some() && !lies_as_d {
                copy_matrices(stream, (of_c, c as u64), (of_d, d as u64))?;
            }

            let packed = packed.unwrap_or(compressed);
            let inputs = Inputs::packed_in(&dense, &packed).alpha(factor).beta(beta);
            let inputs = inputs
                .a_scales(alphas.as_ref())
                .bias(biases.as_ref())
                .gate(gate.as_ref())
                .residual(gate.as_ref());
            let inputs =
                other_c.as_ref().filter(|_| lies_as_d).map_or(inputs.c_in_d(), |c| inputs.c(c));
            let (own, own_bytes) = offsets
                .of_plan
                .map_or((0, 0), |offset| (start + offset, prepared.first.workspace_bytes()));
            let mut d = SliceMut::from_raw(stream.device(), d, of_d.element, result.len())?;
            plan.run_in(
                stream,
                inputs,
                &mut d,
                &mut SliceMut::from_raw(stream.device(), own as Pointer, U8, own_bytes)?,
            )
        }
    }

    /// The id of the configuration whose `iterations` take the least time. The emulator's times say nothing, so
    /// there each runs once and the first wins.
    unsafe fn fastest(
        &self,
        stream: &Stream,
        prepared: &Prepared,
        iterations: usize,
    ) -> Result<usize> {
        let ids = 0..prepared.names().len();
        threads::run(|| {
            ids.clone().into_par_iter().try_for_each(|id| prepared.plan(id).map(drop))
        })?;
        // SAFETY: passed on from the caller.
        let run = |id| unsafe { self.queue(stream, prepared, id) };
        ids.clone().try_for_each(run)?;
        if !stream.device().is_gpu() {
            return Ok(0);
        }
        // They take turns, so that none has the cooler card.
        let mut totals = vec![std::time::Duration::ZERO; ids.len()];
        for _ in 0..iterations {
            let mut events = vec![run(0).and_then(|()| stream.event())?];
            for id in ids.clone() {
                events.push(run(id).and_then(|()| stream.event())?);
            }
            for (total, pair) in totals.iter_mut().zip(events.windows(2)) {
                *total += pair[1].since(&pair[0])?;
            }
        }
        Ok(ids.min_by_key(|id| totals[*id]).unwrap_or(0))
    }
}

pub unsafe extern "C" fn matmul(
    handle: Object,
    plan: Object,
    alpha: Pointer,
    a: Pointer,
    b: Pointer,
    beta: Pointer,
    c: Pointer,
    d: Pointer,
    workspace: Pointer,
    streams: *const Pointer,
    stream_count: i32,
) -> Status {
    // SAFETY: passed on from the caller.
    status_of(|| unsafe {
        let call =
            Call::new(handle, plan, [alpha, a, b, beta, c, d], workspace, streams, stream_count)?;
        let (prepared, id) = (call.plan.prepared()?, call.plan.choice.get().id);
        on_stream(call.stream, |stream| call.queue(stream, &prepared, id))
    })
}

pub unsafe extern "C" fn search(
    handle: Object,
    plan: Object,
    alpha: Pointer,
    a: Pointer,
    b: Pointer,
    beta: Pointer,
    c: Pointer,
    d: Pointer,
    workspace: Pointer,
    streams: *const Pointer,
    stream_count: i32,
) -> Status {
    // SAFETY: passed on from the caller.
    status_of(|| unsafe {
        let call =
            Call::new(handle, plan, [alpha, a, b, beta, c, d], workspace, streams, stream_count)?;
        let (prepared, Choice { iterations, .. }) = (call.plan.prepared()?, call.plan.choice.get());
        on_stream(call.stream, |stream| {
            let id = call.fastest(stream, &prepared, iterations)?;
            update(plan, |it: &mut Plan| {
                it.choice.set(Choice { id, iterations });
                Ok(())
            })
        })
    })
}
