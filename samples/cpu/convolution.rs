//! A 3 x 3 convolution with a bias and ReLU, as one GEMM on `cpu`. The matrix of windows is never
//! made: each thread gathers its part while it packs.

#[path = "../common/mod.rs"]
mod common;

use std::process::ExitCode;

use common::{check, small_integers};
use wavemma::{Activation, Convolution, Device, ElementType, Inputs, Plan, Problem, Result};

const IMAGES: usize = 2;
const HEIGHT: usize = 27;
const WIDTH: usize = 20;
const CHANNELS: usize = 24;
const FILTERS: usize = 40;
const WINDOW: usize = 3;
const STEP: usize = 2;
const PADDING: usize = 1;

fn main() -> ExitCode {
    common::exit_code(run())
}

fn run() -> Result<bool> {
    let convolution = Convolution::new([IMAGES, HEIGHT, WIDTH, CHANNELS], FILTERS, [WINDOW; 2])
        .steps([STEP; 2])
        .padding([PADDING; 2]);
    let problem = Problem::convolution(convolution, ElementType::F32)?;
    let device = Device::open("cpu")?;
    let plan = Plan::new(&device, problem.bias(true).activation(Activation::Relu))?;

    let images = small_integers::<f32>(IMAGES * HEIGHT * WIDTH * CHANNELS, 1);
    let filters = small_integers::<f32>(FILTERS * WINDOW * WINDOW * CHANNELS, 2);
    let bias = small_integers::<f32>(FILTERS, 3);
    let (input, packed) = (device.upload(&images)?, plan.pack(&device.upload(&filters)?)?);
    let mut output = plan.output_buffer()?;
    let stream = device.stream()?;
    plan.run(&stream, Inputs::packed(&input, &packed).bias(&device.upload(&bias)?), &mut output)?;

    let [height, width] = convolution.output_size()?;
    check::<f32>("the convolution", &output, |index| {
        let (pixel, filter) = (index / FILTERS, index % FILTERS);
        let (image, y, x) = (pixel / (height * width), pixel / width % height, pixel % width);
        let mut sum = f64::from(bias[filter]);
        for tap in 0..WINDOW * WINDOW {
            let y = (y * STEP + tap / WINDOW).wrapping_sub(PADDING);
            let x = (x * STEP + tap % WINDOW).wrapping_sub(PADDING);
            if y < HEIGHT && x < WIDTH {
                let seen = (image * HEIGHT + y) * WIDTH + x;
                sum += common::dot(
                    &device,
                    (&images, seen),
                    (&filters, filter * WINDOW * WINDOW + tap),
                    CHANNELS,
                )
                .value();
            }
        }
        sum.max(0.0).into()
    })
}
