//! Verifying and timing one plan and its peers.

use super::timing::race;
use super::{Operands, peers};
use crate::bench::{Against, Measurement};
use crate::error::{Error, Result};
use crate::matrix::random::Data;
use crate::ops::gemm::{Plan, Trial};
use crate::runtime::Buffer;

/// Up to this M, a product is also held against the time that reading B takes.
pub(super) const FEW_ROWS: usize = 4;

/// It calls from a thread of rayon's pool, as a peer's caller is one of that peer's threads.
pub(in crate::bench) fn measure(
    name: &str,
    plan: &Plan,
    against: Against,
    packed: bool,
) -> Result<Measurement> {
    crate::threads::run(|| rayon::scope(|_| measure_here(name, plan, against, packed)))
}

fn measure_here(name: &str, plan: &Plan, against: Against, packed: bool) -> Result<Measurement> {
    let (problem, stream) = (plan.problem(), plan.device().stream()?);
    let canonical = problem.canonical()?;
    let is_plain = !(canonical.has_epilogue() || canonical.scales_along_k())
        && (canonical.zero_points, canonical.convolution) == ([0; 2], None);
    if against == Against::Plain || against == Against::Vendor && !is_plain {
        let rule = "its peers are other libraries, on plain products only; leave out --against";
        return Err(Error::invalid("a benchmark on cpu", rule));
    }
    let kernel = if packed { plan.packing()?.kernel_name(true) } else { plan.kernel_name() };
    let [small, random] = [Data::SmallIntegers, Data::Random].map(|data| {
        Trial::new(plan, data)
            .and_then(|trial| if packed { trial.with_b_packed(plan) } else { Ok(trial) })
    });
    let (small, random) = (small?, random?);
    // All sides write to one buffer, so that where it lies in memory favours none.
    let mut d = plan.output_buffer()?;
    let has_peers = against == Against::Vendor && problem.operations() > 0.0;
    let peers_on = |trial: &Trial, d: &mut Buffer| {
        let pointers =
            [trial.a.address(), trial.b.address(), d.address_mut()].map(|it| it as *mut u8);
        let threads = rayon::current_num_threads() as _;
        let operands = Operands {
            views: problem.views(),
            pointers,
            threads,
            may_pack: packed,
            unquantized: None,
        };
        // SAFETY: the buffers suit the problem and outlive the peers, which run one at a time.
        if has_peers { unsafe { peers(operands) } } else { Ok(Vec::new()) }
    };

    // A missing library is reported before the long check.
    drop(peers_on(&small, &mut d)?);

    // Without VNNI the peers saturate on large integers, and only small ones can show them right.
    let peers_trial =
        if problem.input_type().is_integer() { Data::SmallIntegers } else { Data::Random };
    for (data, trial) in [(Data::SmallIntegers, &small), (Data::Random, &random)] {
        let mut results = vec![(kernel.as_str(), plan.output_buffer()?)];
        plan.run(&stream, trial.inputs(), &mut results[0].1)?;
        for mut peer in if data == peers_trial { peers_on(trial, &mut d)? } else { Vec::new() } {
            d.fill_bytes(0xFF)?;
            (peer.run)()?;
            let mut copy = plan.output_buffer()?;
            copy.write_bytes(0, &d.whole().bytes(0..d.size_bytes())?)?;
            results.push((peer.name, copy));
        }
        trial.check(plan, &Vec::from_iter(results.iter().map(|(name, result)| (*name, result))))?;
    }

    let mut peers = peers_on(&random, &mut d)?;
    let has_few_rows = has_peers && problem.shape().m <= FEW_ROWS;
    let times =
        race(peers.len(), has_few_rows.then(|| random.b.size_bytes()), |peer| match peer {
            None => plan.run(&stream, random.inputs(), &mut d),
            Some(index) => (peers[index].run)(),
        })?;
    Ok(Measurement {
        peer: times.fastest_peer.map(|index| peers[index].name.to_owned()),
        bandwidth_ratio: times.bandwidth_ratio,
        ..Measurement::new(
            name,
            (plan.device(), problem, 0),
            kernel,
            times.own_seconds,
            times.peer_seconds,
        )
    })
}
