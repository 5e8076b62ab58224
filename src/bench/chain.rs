//! Timing products of which each waits for the last, as the layers of a model do.

use super::blas_lt::BlasLt;
use super::{Against, Measurement};
use crate::catalogue::Shape;
use crate::engine::timing::{self, Timer};
use crate::error::{Error, Result};
use crate::layout::Layout::RowMajor;
use crate::matrix::random::Data;
use crate::ops::gemm::problem::{Operands, Problem};
use crate::ops::gemm::trial::filled;
use crate::ops::gemm::{Inputs, Plan, reference};
use crate::runtime::{Buffer, Device, Graph, Stream};
use crate::verify::Verifier;

const MOST_PRODUCTS: usize = 1024;
/// Weights are used again only after so many bytes of others, which no cache holds.
const DISTINCT_BYTES: usize = 1 << 30;

/// Products that go from K to N columns, and back, in turn.
struct Chain {
    plans: [Plan; 2],
    weights: Vec<Buffer>,
    /// The first product's A, then each product's D.
    rows: Vec<Buffer>,
}

impl Chain {
    fn new(device: &Device, problem: Problem, length: usize) -> Result<Self> {
        let (Shape { m, n, k }, input) = (problem.shape(), problem.input_type());
        // Alpha keeps the values near 1 all the way.
        let plan = |n, k| {
            let product = Problem::new(Shape::new(m, n, k), input).output(input);
            let layouts = [RowMajor, problem.canonical()?.stated().b.layout, RowMajor];
            Plan::new(device, product.layouts(layouts).alpha((k.max(1) as f64).sqrt().recip()))
        };
        let plans = [plan(n, k)?, plan(k, n)?];
        let distinct = (DISTINCT_BYTES / (input.bytes(n * k) as usize).max(1)).max(2).min(length);
        let weights =
            (0..distinct).map(|seed| filled(device, input, n * k, Data::Random, seed as u64));
        let first = filled(device, input, m * k, Data::Random, u64::MAX);
        let rows =
            [first].into_iter().chain((0..length).map(|index| plans[index % 2].output_buffer()));
        let (weights, rows) = (weights.collect::<Result<_>>()?, rows.collect::<Result<_>>()?);
        Ok(Self { plans, weights, rows })
    }

    /// Queues all the products: ours, or else those of `peers`.
    fn run(&mut self, stream: &Stream, mut peers: Option<&mut [BlasLt; 2]>) -> Result<()> {
        (0..self.rows.len() - 1).try_for_each(|index| {
            let (earlier, later) = self.rows.split_at_mut(index + 1);
            let (a, b, d) =
                (&earlier[index], &self.weights[index % self.weights.len()], &mut later[0]);
            match &mut peers {
                Some(peers) => peers[index % 2].run(0, stream, a, b, d),
                None => self.plans[index % 2].run(stream, Inputs::new(a, b), d),
            }
        })
    }

    /// The vendor's fastest choice for each of the two products, if it takes both.
    fn peers(&self, timer: &mut Timer) -> Result<Option<[BlasLt; 2]>> {
        let [first, second] = self.plans.each_ref().map(|plan| -> Result<_> {
            let (device, problem) = (plan.device(), plan.problem());
            let Some(mut peer) = BlasLt::scaled(device, problem)? else { return Ok(None) };
            let [a, b, _] = problem.lengths()?;
            let [a, b] = [a, b].map(|it| filled(device, problem.input_type(), it, Data::Random, 0));
            peer.keep_fastest(problem, &Operands::new(a?, b?), timer, &mut plan.output_buffer()?)?;
            Ok(Some(peer))
        });
        Ok(first?.zip(second?).map(Into::into))
    }

    /// Checks each D against the A that its product should have waited for.
    fn verify(&self, name: &str) -> Result<()> {
        self.rows.windows(2).enumerate().try_for_each(|(index, pair)| {
            let (plan, b) = (&self.plans[index % 2], &self.weights[index % self.weights.len()]);
            let verifier = Verifier::new(plan.device(), plan.problem().input_type());
            let (operands, d) = (Operands::new(pair[0].whole(), b.whole()), pair[1].whole());
            reference::check(
                &verifier,
                &plan.problem().canonical()?,
                &operands,
                &[(name, d)],
                false,
            )
        })
    }
}

/// Verifies and times `length` products, each of which takes the last one's D as its A and has a B of its
/// own. They have the shape of `problem`, and that with N and K exchanged, in turn. The times are for one
/// product. With `in_graph` they are captured, and launched as a CUDA graph.
pub fn measure_chain(
    name: &str,
    (device, problem): (&Device, Problem),
    against: Against,
    length: usize,
    in_graph: bool,
) -> Result<Measurement> {
    let (canonical, input) = (problem.canonical()?, problem.input_type());
    let is_plain =
        !canonical.has_epilogue() && canonical.sparse.is_none() && canonical.d.batches == 1;
    let is_float = input.bits() >= 16 && input == problem.output_type();
    if !(is_plain && is_float && (1..=MOST_PRODUCTS).contains(&length)) || against == Against::Plain
    {
        let rule = format!(
            "it has 1 to {MOST_PRODUCTS} plain products of f16, bf16, f32 or f64, whose D has A's type; its only peer is the vendor"
        );
        return Err(Error::invalid("a chain", rule));
    }
    let _current = device.enter()?;
    let (mut chain, mut timer) = (Chain::new(device, problem, length)?, Timer::new(device)?);
    let mut peers = if against == Against::Vendor { chain.peers(&mut timer)? } else { None };
    let (sides, mut graphs) = (1 + usize::from(peers.is_some()), Vec::new());
    for side in 0..sides {
        let mut run = || chain.run(&timer.stream, peers.as_mut().filter(|_| side > 0));
        // Whatever is loaded lazily cannot be captured.
        run()?;
        graphs.extend(in_graph.then(|| Graph::capture(&timer.stream, run)).transpose()?);
    }
    let mut run = |chain: &mut Chain, side: usize, stream: &Stream| match graphs.get(side) {
        // SAFETY: `chain` and `peers` hold all that it captured, and are used on this stream alone.
        Some(graph) => unsafe { graph.launch(stream) },
        None => chain.run(stream, peers.as_mut().filter(|_| side > 0)),
    };
    for side in 0..sides {
        chain.rows[1..].iter_mut().try_for_each(|d| timer.stream.fill_bytes(d, 0xFF))?;
        run(&mut chain, side, &timer.stream)?;
        timer.stream.synchronize()?;
        chain.verify(["our chain", "the vendor's chain"][side])?;
    }

    let times =
        timer.race(sides, timing::MEASURING, || (), |side, on| run(&mut chain, side, on))?;
    let [seconds, peer_seconds] =
        [0, 1].map(|side| times.get(side).map(|it| it.device / length as f64));
    let launch_us = |side: usize| {
        times.get(side).filter(|_| device.is_gpu()).map(|it| it.host * 1e6 / length as f64)
    };
    let kernels = chain.plans.each_ref().map(Plan::kernel_name).join("+");
    let workspace = chain.plans.iter().map(Plan::workspace_bytes).sum();
    let of = (device, &problem, workspace);
    Ok(Measurement {
        launch_us: launch_us(0),
        peer_launch_us: launch_us(1),
        ..Measurement::new(name, of, kernels, seconds.unwrap_or_default(), peer_seconds)
    })
}
