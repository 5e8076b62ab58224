//! Verifying and timing a quantised product, beside the peers' dense ones.

use super::measure::FEW_ROWS;
use super::timing::race;
use super::{Operands, Unquantized, peers};
use crate::bench::Measurement;
use crate::error::Result;
use crate::matrix::random::Data;
use crate::numeric::ElementType::{I8, U8};
use crate::ops::gemm::{self, problem::Problem};
use crate::ops::quantized::{Dynamic, Plan, Trial};

/// It calls from a thread of rayon's pool, as [`measure`](super::measure) does.
pub(in crate::bench) fn measure_quantized(
    name: &str,
    plan: &Plan,
    has_peers: bool,
) -> Result<Measurement> {
    crate::threads::run(|| rayon::scope(|_| measure_here(name, plan, has_peers)))
}

fn measure_here(name: &str, plan: &Plan, has_peers: bool) -> Result<Measurement> {
    let (device, product, kernel) = (plan.device(), *plan.problem().product(), plan.kernel_name());
    let (stream, trial, mut d) =
        (device.stream()?, Trial::new(plan, Data::Random)?, plan.output_buffer()?);
    plan.run(&stream, trial.inputs(), &mut d)?;
    trial.check(plan, &[(&kernel, &d)])?;

    let has_peers = has_peers && product.operations() > 0.0;
    let is_int8 = plan.problem().dynamic == Some(Dynamic::Int8);
    let of_bytes =
        Problem::new(product.shape(), U8).b_type(I8).layouts(product.views().map(|it| it.layout));
    let dense = gemm::Plan::new(device, if is_int8 { of_bytes } else { product })?;
    // Without VNNI the peers saturate on large integers.
    let data = if is_int8 { Data::SmallIntegers } else { Data::Random };
    let mut theirs = has_peers
        .then(|| gemm::Trial::new(&dense, data).and_then(|it| Ok((it, dense.output_buffer()?))))
        .transpose()?;
    let (mut ways, mut floats, mut scales) =
        (Vec::new(), Vec::new(), vec![1f32; product.shape().m]);
    let mut rounded = device.zeros(U8, product.lengths()?[0])?;
    if let Some((trial, d)) = &mut theirs {
        let (element, mut unquantized) = (product.input_type(), None);
        if is_int8 {
            let bytes = trial.a.whole().bytes(0..trial.a.size_bytes())?.into_owned();
            floats.extend(bytes.into_iter().flat_map(|it| {
                element.encode(it.into()).to_le_bytes().into_iter().take(element.bits() / 8)
            }));
            unquantized = Some(Unquantized {
                element,
                values: floats.as_mut_ptr(),
                scales: scales.as_mut_ptr().cast(),
            });
        }
        let pointers = [
            if unquantized.is_some() { rounded.address_mut() } else { trial.a.address() },
            trial.b.address(),
            d.address_mut(),
        ]
        .map(|it| it as *mut u8);
        let threads = rayon::current_num_threads() as _;
        // SAFETY: the buffers suit the problem and outlive the peers, which run one at a time.
        ways = unsafe {
            peers(Operands {
                views: dense.problem().views(),
                pointers,
                threads,
                may_pack: true,
                unquantized,
            })
        }?;
        for way in &mut ways {
            d.fill_bytes(0xFF)?;
            (way.run)()?;
            trial.check(&dense, &[(way.name, d)])?;
        }
    }

    let has_few_rows = product.shape().m <= FEW_ROWS && !plan.problem().groups.has_ends;
    let read_bytes = has_few_rows.then(|| trial.weights.size_bytes());
    let times = race(ways.len(), read_bytes, |peer| match peer {
        None => plan.run(&stream, trial.inputs(), &mut d),
        Some(index) => (ways[index].run)(),
    })?;
    Ok(Measurement {
        peer: times.fastest_peer.map(|index| format!("{}, dense", ways[index].name)),
        bandwidth_ratio: times.bandwidth_ratio,
        ..Measurement::new(
            name,
            (device, &product, 0),
            kernel,
            times.own_seconds,
            times.peer_seconds,
        )
    })
}
