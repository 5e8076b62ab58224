//! Verifying and timing a quantised product.

use super::blas_lt::BlasLt;
use super::clock::Clock;
use super::{Against, Measurement, host};
use crate::engine::timing::{self, Timer};
use crate::error::{Error, Result};
use crate::matrix::random::Data;
use crate::ops::gemm::problem::Operands;
use crate::ops::gemm::trial::filled;
use crate::ops::quantized::{Plan, Trial};

/// Verifies and times `plan`, on random weights of its format.
///
/// The vendor's peer is its dense product in A's type, of all the rows by one matrix. On `cpu`, that of dynamic
/// int8 is oneDNN's rounding of A by scales that it is given, and then its product of bytes into i32.
pub fn measure_quantized(name: &str, plan: &Plan, against: Against) -> Result<Measurement> {
    let problem = plan.problem();
    if against == Against::Plain
        || against == Against::Vendor && problem.product().canonical()?.has_epilogue()
    {
        let rule =
            "its peers are other libraries, on products with no epilogue; leave out --against";
        return Err(Error::invalid("a quantised benchmark", rule));
    }
    plan.self_test(Data::SmallIntegers)?;
    let measured = match plan.device().multiplies_on_cpu() {
        true => host::measure_quantized(name, plan, against == Against::Vendor),
        false => on_gpu(name, plan, against == Against::Vendor),
    };
    let groups = problem.groups.has_ends.then_some(problem.groups.groups);
    Ok(Measurement { groups, weights: Some(problem.format().to_string()), ..measured? })
}

fn on_gpu(name: &str, plan: &Plan, has_peer: bool) -> Result<Measurement> {
    let (device, product, kernel) = (plan.device(), plan.problem().product(), plan.kernel_name());
    // The vendors' libraries work on the current device.
    let _current = device.enter()?;
    let (mut timer, trial, mut d) =
        (Timer::new(device)?, Trial::new(plan, Data::Random)?, plan.output_buffer()?);
    plan.run(&timer.stream, trial.inputs(), &mut d)?;
    trial.check(plan, &[(&kernel, &d)])?;
    let mut peer = None;
    if has_peer && let Some(mut library) = BlasLt::new(device, product)? {
        let ([a, b, _], element) = (product.lengths()?, product.input_type());
        let dense = Operands::new(
            filled(device, element, a, Data::Random, 1)?,
            filled(device, element, b, Data::Random, 2)?,
        );
        library.keep_fastest(product, &dense, &mut timer, &mut d)?;
        peer = Some((library, dense));
    }
    let mut clock = Clock::of(device);
    let times = timer.race(
        1 + usize::from(peer.is_some()),
        timing::MEASURING,
        || clock.iter_mut().for_each(Clock::sample),
        |side, stream| match peer.as_mut().filter(|_| side > 0) {
            Some((library, dense)) => library.run(0, stream, &dense.a, &dense.b, &mut d),
            None => plan.run(stream, trial.inputs(), &mut d),
        },
    )?;
    Ok(Measurement {
        clock_mhz: clock.and_then(Clock::median_mhz),
        launch_us: device.is_gpu().then_some(times[0].host * 1e6),
        peer: peer.map(|(library, _)| format!("{}, dense", library.name())),
        ..Measurement::new(
            name,
            (device, product, plan.workspace_bytes()),
            kernel,
            times[0].device,
            times.get(1).map(|it| it.device),
        )
    })
}
