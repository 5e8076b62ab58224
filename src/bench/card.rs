//! All that an owner of a card can tell us about it: what is right there, and how fast.

use rayon::prelude::*;

use super::{Against, Measurement, likeliest, measure, measure_grouped, measure_quantized};
use crate::catalogue::Shape;
use crate::error::{Error, Result};
use crate::layout::Layout::{self, ColMajor, RowMajor};
use crate::matrix::random::Data;
use crate::numeric::ElementType::{self, *};
use crate::ops::gemm::Plan;
use crate::ops::gemm::problem::{Operand, Problem};
use crate::ops::{grouped, quantized};
use crate::progress::Task;
use crate::runtime::Device;
use crate::target::Fp8Encoding;
use crate::threads;

/// A product, and one with few rows and a deep K. Each overhangs its tiles.
const VERIFIED: [Shape; 2] = [Shape::new(136, 200, 272), Shape::new(5, 72, 2064)];
/// With their buffers, they fit in 2 GiB.
const TIMED: [(&str, Shape); 5] = [
    ("square-1k", Shape::new(1024, 1024, 1024)),
    ("square-4k", Shape::new(4096, 4096, 4096)),
    ("batch128", Shape::new(128, 14336, 4096)),
    ("decode", Shape::new(16, 4096, 14336)),
    ("deep-k", Shape::new(256, 256, 65536)),
];

#[derive(Debug, serde::Serialize)]
pub(crate) struct Finding {
    pub subject: String,
    /// None if it is right.
    pub fault: Option<String>,
}

#[derive(Debug, serde::Serialize)]
pub(crate) struct CardReport {
    wavemma: &'static str,
    device: String,
    compute_units: usize,
    l2_bytes: usize,
    memory_bytes_per_second: f64,
    pub instructions: Vec<Finding>,
    pub kernels: Vec<Finding>,
    pub benchmarks: Vec<Measurement>,
    /// Why the benchmarks have no peer, if they have none.
    pub no_peer: Option<String>,
}

fn finding<T>(subject: impl ToString, outcome: Result<T>) -> Finding {
    Finding { subject: subject.to_string(), fault: outcome.err().map(|it| it.to_string()) }
}

fn problem(shape: Shape, input: ElementType, [a, b]: [Layout; 2]) -> Problem {
    let output = if input.bits() <= 16 && !input.is_integer() { Bf16 } else { input.accumulator() };
    Problem::new(shape, input)
        .output(if input == F16 { F16 } else { output })
        .layouts([a, b, RowMajor])
}

impl CardReport {
    /// Makes the report, and gives it to `save` as it grows: a wrong kernel may take the device with it.
    pub(crate) fn of(device: &Device, mut save: impl FnMut(&Self) -> Result<()>) -> Result<Self> {
        let (target, properties) = (device.kernel_target()?, device.properties());
        let fp8 = target.fp8().unwrap_or(Fp8Encoding::Ocp).types()[0];
        let mut report = Self {
            wavemma: env!("CARGO_PKG_VERSION"),
            device: device.to_string(),
            compute_units: device.compute_units(),
            l2_bytes: properties.l2_bytes,
            memory_bytes_per_second: properties.memory_bytes_per_second,
            instructions: Vec::new(),
            kernels: Vec::new(),
            benchmarks: Vec::new(),
            no_peer: None,
        };
        save(&report)?;
        report.instructions = match device.check_instructions() {
            Ok(all) => all.into_iter().map(|(it, outcome)| finding(it.name(), outcome)).collect(),
            Err(error @ Error::Missing { .. }) => return Err(error),
            Err(error) => vec![finding::<()>("the instructions", Err(error))],
        };
        save(&report)?;
        // The emulator is slow to compile for, and says nothing of speed.
        let all = [F16, Bf16, fp8, I8, Tf32, F32, F64];
        for input in &all[..if device.is_gpu() { all.len() } else { 1 }] {
            report.kernels.extend(families(device, *input)?);
            save(&report)?;
        }
        report.kernels.extend(operators(device));
        save(&report)?;
        let task = Task::start("benchmarks", 5 * TIMED.len());
        for input in [F16, Bf16, fp8, I8, F32].into_iter().filter(|_| device.is_gpu()) {
            for (name, shape) in TIMED {
                match report.time(name, device, problem(shape, input, [RowMajor, ColMajor])) {
                    Ok(measured) => report.benchmarks.push(measured),
                    failed => report.kernels.push(finding(format!("{input} {name}"), failed)),
                }
                task.advance(1);
                save(&report)?;
            }
        }
        Ok(report)
    }

    fn time(&mut self, name: &str, device: &Device, problem: Problem) -> Result<Measurement> {
        let plan = Plan::new(device, problem)?;
        match measure(name, &plan, Against::Vendor) {
            Err(missing @ Error::Missing { .. }) => {
                self.no_peer = Some(missing.to_string());
                measure(name, &plan, Against::Nothing)
            }
            outcome => outcome,
        }
    }
}

/// The likeliest kernel of each family for `input`: in both layouts of each operand, and with a 2:4 one.
fn families(device: &Device, input: ElementType) -> Result<Vec<Finding>> {
    let [along_k, across] = [[RowMajor, ColMajor], [ColMajor, RowMajor]];
    let mut problems = vec![problem(VERIFIED[0], input, across)];
    problems.extend(VERIFIED.map(|shape| problem(shape, input, along_k)));
    problems.extend((input.bits() <= 16).then(|| problems[1].sparse(Operand::B)));
    let mut cases = vec![(problems[0], "general_64x64".to_owned())];
    for problem in problems {
        cases.extend(likeliest(device, problem, 1)?.into_iter().map(|name| (problem, name)));
    }
    let task = Task::start(format!("verifying {input} kernels"), cases.len());
    let plans = cases.par_iter().map(|(problem, name)| Plan::with_kernel(device, *problem, name));
    let plans: Vec<_> = threads::run(|| plans.collect());
    let verified = cases.iter().zip(plans).map(|((problem, name), plan)| {
        let both = |plan: Plan| {
            [Data::SmallIntegers, Data::Random].into_iter().try_for_each(|it| plan.self_test(it))
        };
        task.advance(1);
        finding(format!("{input} {} {name}", problem.shape()), plan.and_then(both))
    });
    Ok(verified.collect())
}

/// One grouped product, and one with quantised weights.
fn operators(device: &Device) -> [Finding; 2] {
    let product = problem(Shape::new(40, 128, 256), Bf16, [RowMajor, ColMajor]);
    let in_groups = grouped::Plan::new(device, grouped::Problem::new(product, 3));
    let by_weights = "int4"
        .parse()
        .and_then(|it| quantized::Plan::new(device, quantized::Problem::new(product, it)));
    [
        finding(
            "grouped bf16",
            in_groups.and_then(|it| measure_grouped("", &it, Against::Nothing)),
        ),
        finding(
            "bf16 by int4",
            by_weights.and_then(|it| measure_quantized("", &it, Against::Nothing)),
        ),
    ]
}
