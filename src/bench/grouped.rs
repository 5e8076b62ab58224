//! Verifying and timing a grouped product.

use super::blas_lt::BlasLt;
use super::clock::Clock;
use super::{Against, Measurement, host};
use crate::engine::timing::{self, Timer};
use crate::error::{Error, Result};
use crate::matrix::random::Data;
use crate::ops::grouped::{Plan, Trial};

/// Verifies and times `plan`, with its rows dealt to the groups at random, by log-normal weights of a deviation
/// of 0.5.
///
/// On a GPU the vendor's peer is one dense product of all the rows, which reads only one matrix of weights. On
/// `cpu` it is a loop of the library's products.
pub fn measure_grouped(name: &str, plan: &Plan, against: Against) -> Result<Measurement> {
    let product = plan.problem().product();
    let is_plain = !product.canonical()?.has_epilogue()
        && (plan.device().is_gpu() || product.plain() == *product);
    if against == Against::Plain
        || against == Against::Vendor && (!is_plain || plan.routed().is_along_k)
    {
        let rule =
            "its peers are other libraries, on plain products of grouped rows; leave out --against";
        return Err(Error::invalid("a grouped benchmark", rule));
    }
    plan.self_test(Data::SmallIntegers)?;
    let measured = match plan.device().multiplies_on_cpu() {
        true => host::measure_grouped(name, plan, against == Against::Vendor),
        false => on_gpu(name, plan, against == Against::Vendor),
    };
    Ok(Measurement { groups: Some(plan.problem().groups()), ..measured? })
}

fn on_gpu(name: &str, plan: &Plan, has_peer: bool) -> Result<Measurement> {
    let (device, product, kernel) = (plan.device(), plan.problem().product(), plan.kernel_name());
    // The vendors' libraries work on the current device.
    let _current = device.enter()?;
    let mut peer = if has_peer { BlasLt::new(device, product)? } else { None };
    let (mut timer, trial, mut d) = (
        Timer::new(device)?,
        Trial::new(plan.device(), plan.routed(), Data::Random)?,
        plan.output_buffer()?,
    );
    plan.run(&timer.stream, trial.inputs(), &mut d)?;
    trial.check(plan, &[(&kernel, &d)])?;
    let operands = &trial.operands;
    if let Some(peer) = &mut peer {
        peer.keep_fastest(product, operands, &mut timer, &mut d)?;
    }
    let mut clock = Clock::of(device);
    let times = timer.race(
        1 + usize::from(peer.is_some()),
        timing::MEASURING,
        || clock.iter_mut().for_each(Clock::sample),
        |side, stream| match peer.as_mut().filter(|_| side > 0) {
            Some(peer) => peer.run(0, stream, &operands.a, &operands.b, &mut d),
            None => plan.run(stream, trial.inputs(), &mut d),
        },
    )?;
    Ok(Measurement {
        clock_mhz: clock.and_then(Clock::median_mhz),
        launch_us: device.is_gpu().then_some(times[0].host * 1e6),
        peer: peer.map(|it| format!("{}, one dense product", it.name())),
        ..Measurement::new(
            name,
            (device, product, plan.workspace_bytes()),
            kernel,
            times[0].device,
            times.get(1).map(|it| it.device),
        )
    })
}
