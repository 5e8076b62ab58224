//! A recommendation model's dot interaction, forward and backward.
//!
//! `cargo run --release --example dlrm [DEVICE]`

#[path = "../common/mod.rs"]
mod common;

use wavemma::{Device, Element, ElementType, Source, Verifier, f16};

const SAMPLES: usize = 6;
const FEATURES: usize = 27;
const WIDTH: usize = 64;

fn run(device: &Device) -> wavemma::Result<bool> {
    let pairs = Vec::from_iter(
        (0..FEATURES).flat_map(|later| (0..later).map(move |earlier| [later, earlier])),
    );
    let outputs = WIDTH + pairs.len();
    let x = common::small_integers::<f16>(SAMPLES * FEATURES * WIDTH, 1);
    let upstream = common::small_integers::<f16>(SAMPLES * outputs, 2);
    let (x_buffer, upstream_buffer) = (device.upload(&x)?, device.upload(&upstream)?);
    let mut output = common::poisoned(device, ElementType::F32, upstream.len())?;
    let mut gradient = common::poisoned(device, ElementType::F32, x.len())?;

    let source = Source::new("dlrm.hip", include_str!("dlrm.hip"));
    let forward = [(&x_buffer).into(), (&mut output).into()];
    let backward = [(&x_buffer).into(), (&upstream_buffer).into(), (&mut gradient).into()];
    for (name, arguments) in [("forward", &forward[..]), ("backward", &backward)] {
        // SAFETY: the arguments match the kernel's parameters, and its sizes are the buffers'.
        unsafe { common::launch(device, (&source, name), ([SAMPLES, 1], 1), arguments) }?;
    }

    // Each output, and by the product rule its terms of the gradient.
    let (mut expected, mut expected_gradient) = (Vec::new(), vec![Vec::new(); x.len()]);
    for (index, weight) in upstream.iter().map(|it| it.widen()).enumerate() {
        let (dense, place) = (index / outputs * FEATURES, index % outputs);
        if place < WIDTH {
            expected.push(x[dense * WIDTH + place].widen().into());
            expected_gradient[dense * WIDTH + place].push((weight, 1.0));
            continue;
        }
        let [i, j] = pairs[place - WIDTH].map(|feature| dense + feature);
        expected.push(common::dot(device, (&x, i), (&x, j), WIDTH));
        for col in 0..WIDTH {
            expected_gradient[i * WIDTH + col].push((weight, x[j * WIDTH + col].widen()));
            expected_gradient[j * WIDTH + col].push((weight, x[i * WIDTH + col].widen()));
        }
    }
    let verifier = Verifier::new(device, ElementType::F16);
    Ok(common::check::<f32>("dlrm forward", &output, |index| expected[index])?
        & common::check::<f32>("dlrm backward", &gradient, |index| {
            verifier.dot(expected_gradient[index].clone())
        })?)
}

fn main() -> std::process::ExitCode {
    common::run_on_device(run)
}
