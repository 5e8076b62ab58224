//! Verifying and timing a grouped product, beside loops of the peers' products.

use std::collections::BTreeMap;

use super::timing::race;
use super::{Operands, Peer, peers};
use crate::bench::Measurement;
use crate::error::Result;
use crate::matrix::random::Data;
use crate::ops::grouped::{Plan, Trial};
use crate::runtime::Buffer;

/// Up to so many rows in the average group, a product is also held against the time that reading takes.
const FEW_ROWS: usize = 16;

/// For each library that takes every group, its products.
///
/// # Safety
/// The trial and D outlive them, and nothing else uses D while one runs.
unsafe fn loops(plan: &Plan, trial: &Trial, d: &mut Buffer) -> Result<Vec<Vec<Peer>>> {
    let (all, mut by_name, mut used) =
        (trial.operands.map(Buffer::whole), BTreeMap::<_, Vec<_>>::new(), 0);
    for (index, rows) in trial.groups.iter().enumerate().filter(|(_, rows)| !rows.is_empty()) {
        let group = plan.routed().group(&all, index, rows.clone())?;
        let first_of_d = d.address_mut() + d.element_type().bytes(group.first_of_d) as u64;
        let pointers = [group.operands.a.address(), group.operands.b.address(), first_of_d]
            .map(|it| it as *mut u8);
        let operands = Operands {
            views: group.problem.views(),
            pointers,
            threads: rayon::current_num_threads() as _,
            may_pack: false,
            unquantized: None,
        };
        // SAFETY: passed on from the caller.
        unsafe { peers(operands) }?
            .into_iter()
            .for_each(|peer| by_name.entry(peer.name).or_default().push(peer));
        used += 1;
    }
    Ok(by_name.into_values().filter(|products| products.len() == used).collect())
}

fn run_all(products: &mut [Peer]) -> Result<()> {
    products.iter_mut().try_for_each(|peer| (peer.run)())
}

/// It calls from a thread of rayon's pool, as [`measure`](super::measure) does.
pub(in crate::bench) fn measure_grouped(
    name: &str,
    plan: &Plan,
    has_peers: bool,
) -> Result<Measurement> {
    crate::threads::run(|| rayon::scope(|_| measure_here(name, plan, has_peers)))
}

fn measure_here(name: &str, plan: &Plan, has_peers: bool) -> Result<Measurement> {
    let (problem, stream, kernel) = (plan.problem(), plan.device().stream()?, plan.kernel_name());
    let (trial, mut d) =
        (Trial::new(plan.device(), plan.routed(), Data::Random)?, plan.output_buffer()?);
    plan.run(&stream, trial.inputs(), &mut d)?;
    trial.check(plan, &[(&kernel, &d)])?;
    let has_peers = has_peers && problem.product().operations() > 0.0;
    let loops_on = |trial: &Trial, d: &mut Buffer| {
        // SAFETY: the buffers outlive the peers, which run one at a time.
        if has_peers { unsafe { loops(plan, trial, d) } } else { Ok(Vec::new()) }
    };
    // Without VNNI the peers saturate on large integers, and only small ones can show them right.
    let small = (has_peers && problem.product().input_type().is_integer())
        .then(|| Trial::new(plan.device(), plan.routed(), Data::SmallIntegers))
        .transpose()?;
    let shown_on = small.as_ref().unwrap_or(&trial);
    for mut products in loops_on(shown_on, &mut d)? {
        d.fill_bytes(0xFF)?;
        run_all(&mut products)?;
        shown_on.check(plan, &[(products[0].name, &d)])?;
    }

    let mut loops = loops_on(&trial, &mut d)?;
    let used = trial.groups.iter().filter(|rows| !rows.is_empty()).count();
    let has_few_rows = has_peers && problem.rows() <= FEW_ROWS * problem.groups();
    let read_bytes = has_few_rows.then(|| trial.operands.b.size_bytes() / problem.groups() * used);
    let times = race(loops.len(), read_bytes, |peer| match peer {
        None => plan.run(&stream, trial.inputs(), &mut d),
        Some(index) => run_all(&mut loops[index]),
    })?;
    Ok(Measurement {
        peer: times.fastest_peer.map(|index| format!("{}, in a loop", loops[index][0].name)),
        bandwidth_ratio: times.bandwidth_ratio,
        ..Measurement::new(
            name,
            (plan.device(), problem.product(), 0),
            kernel,
            times.own_seconds,
            times.peer_seconds,
        )
    })
}
