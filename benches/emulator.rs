//! The emulator's speed on a 512 x 512 x 512 f16 GEMM, beside a plain triple loop, and what its checks cost
//! kernels of scalar arithmetic.
//!
//! `cargo bench --bench emulator [-- KERNEL]`. Times are the processor's, summed over all threads, so more cores
//! do not flatter the emulator. Each is the median of five interleaved runs, all verified.

use std::hint::black_box;
use std::process::ExitCode;

use wavemma::emulator::{Checks, Options};
use wavemma::{Buffer, Device, Inputs, Launch, Layout, Plan, Problem, Result, Shape, Source, f16};

const SIZE: usize = 512;
/// Of a scalar kernel's block.
const EDGE: usize = 16;
const RUNS: usize = 5;
/// Unchecked against the loop, and checked against unchecked.
const MOST_SLOWDOWN: [f64; 2] = [5.0, 5.0];

fn processor_seconds(work: impl FnOnce() -> Result<()>) -> Result<f64> {
    let now = || {
        let mut time = libc::timespec { tv_sec: 0, tv_nsec: 0 };
        // SAFETY: it writes one live `timespec`.
        unsafe { libc::clock_gettime(libc::CLOCK_PROCESS_CPUTIME_ID, &mut time) };
        time.tv_sec as f64 + time.tv_nsec as f64 / 1e9
    };
    let start = now();
    work()?;
    Ok(now() - start)
}

fn median(mut runs: Vec<f64>) -> f64 {
    runs.sort_by(f64::total_cmp);
    runs[RUNS / 2]
}

/// Small integers, whose sums are exact.
fn operands() -> [Vec<f32>; 2] {
    [0, 5].map(|seed| (seed..seed + SIZE * SIZE).map(|at| (at * at % 11) as f32 - 5.0).collect())
}

/// On floats that are already widened, with K contiguous in both: the plain loop at its best.
fn triple_loop(a: &[f32], b: &[f32], d: &mut [f32]) {
    for row in 0..SIZE {
        for col in 0..SIZE {
            let mut sum = 0.0;
            for depth in 0..SIZE {
                sum += a[row * SIZE + depth] * b[col * SIZE + depth];
            }
            d[row * SIZE + col] = sum;
        }
    }
}

type Gemm = Box<dyn Fn(&Buffer, &Buffer, &mut Buffer) -> Result<()>>;

/// One wave to each 16 x 16 tile, straight from global memory.
fn sample(device: &Device) -> Result<Gemm> {
    let source = Source::new("hgemm.hip", include_str!("../samples/hgemm/hgemm.hip"));
    // SAFETY: it has no globals.
    let kernel = unsafe { device.kernel(&source, "hgemm") }?;
    let (stream, launch) =
        (device.stream()?, Launch::new([SIZE as u32 / 16; 2], device.kernel_target()?.wave_size()));
    // SAFETY: the arguments match, and the grid covers exactly the buffers.
    Ok(Box::new(move |a, b, d| unsafe {
        kernel.launch(&stream, launch, &[a.into(), b.into(), d.into(), SIZE.into(), SIZE.into()])
    }))
}

/// The library's own choice, which stages its tiles in shared memory.
fn planned(device: &Device) -> Result<Gemm> {
    let problem = Problem::new(Shape::new(SIZE, SIZE, SIZE), wavemma::ElementType::F16);
    let plan =
        Plan::new(device, problem.layouts([Layout::RowMajor, Layout::ColMajor, Layout::RowMajor]))?;
    let stream = device.stream()?;
    Ok(Box::new(move |a, b, d| plan.run(&stream, Inputs::new(a, b), d)))
}

/// The seconds of the loop, of the kernel without checks, and with them.
fn measure(target: &str, load: fn(&Device) -> Result<Gemm>) -> Result<[f64; 3]> {
    let [a, b] = operands();
    let open = |checks| Device::emulator(target.parse()?, Options::default().checks(checks));
    let (device, gemms) =
        (open(Checks::Off)?, [load(&open(Checks::Off)?)?, load(&open(Checks::All)?)?]);
    let upload = |values: &[f32]| {
        device.upload(&values.iter().map(|it| f16::from_f32(*it)).collect::<Vec<_>>())
    };
    let (a_buffer, b_buffer, mut expected) = (upload(&a)?, upload(&b)?, vec![0.0; SIZE * SIZE]);
    let mut times: [Vec<f64>; 3] = Default::default();
    for _ in 0..RUNS {
        times[0].push(processor_seconds(|| {
            triple_loop(black_box(&a), black_box(&b), black_box(&mut expected));
            Ok(())
        })?);
        for (gemm, times) in gemms.iter().zip(&mut times[1..]) {
            let mut d = device.upload(&vec![f32::NAN; SIZE * SIZE])?;
            times.push(processor_seconds(|| gemm(&a_buffer, &b_buffer, &mut d))?);
            assert!(d.to_vec::<f32>()? == expected, "the result on {target} is wrong");
        }
    }
    Ok(times.map(median))
}

/// An element of the result, by its row and column, from A and B.
type Formula = fn([&[f32]; 2], usize, usize) -> f32;

fn product([a, b]: [&[f32]; 2], row: usize, col: usize) -> f32 {
    (0..SIZE).map(|depth| a[row * SIZE + depth] * b[depth * SIZE + col]).sum()
}

fn sum_of_tile([a, _]: [&[f32]; 2], row: usize, col: usize) -> f32 {
    let first = row / EDGE * EDGE * SIZE + col / EDGE * EDGE;
    (0..EDGE).flat_map(|line| &a[first + line * SIZE..][..EDGE]).sum()
}

/// The kernels of `scalar.hip`.
const SCALAR: [(&str, Formula); 5] = [
    ("add", |[a, b], row, col| a[row * SIZE + col] + b[row * SIZE + col]),
    ("transpose", |[a, _], row, col| a[col * SIZE + row]),
    ("reduce", sum_of_tile),
    ("naive_gemm", product),
    ("tiled_gemm", product),
];

/// The seconds without checks, and with them. Every buffer may be written, as in a whole program, so
/// every access is checked for races.
fn measure_scalar(name: &str, formula: Formula) -> Result<[f64; 2]> {
    let [a, b] = operands();
    let expected =
        Vec::from_iter((0..SIZE * SIZE).map(|at| formula([&a, &b], at / SIZE, at % SIZE)));
    let source = Source::new("scalar.hip", include_str!("scalar.hip"));
    let launch = Launch::new([(SIZE / EDGE) as u32; 2], [EDGE as u32; 2]);
    let mut times: [Vec<f64>; 2] = Default::default();
    for _ in 0..RUNS {
        for (checks, times) in [Checks::Off, Checks::All].into_iter().zip(&mut times) {
            let device = Device::emulator("gfx942".parse()?, Options::default().checks(checks))?;
            // SAFETY: it has no globals.
            let (kernel, stream) = (unsafe { device.kernel(&source, name) }?, device.stream()?);
            let (mut a, mut b) = (device.upload(&a)?, device.upload(&b)?);
            let mut d = device.upload(&vec![f32::NAN; SIZE * SIZE])?;
            let arguments =
                [(&mut a).into(), (&mut b).into(), (&mut d).into(), (SIZE as i32).into()];
            // SAFETY: the arguments match, and the grid covers exactly the buffers.
            times
                .push(processor_seconds(|| unsafe { kernel.launch(&stream, launch, &arguments) })?);
            assert!(d.to_vec::<f32>()? == expected, "the result of {name} is wrong");
        }
    }
    Ok(times.map(median))
}

fn main() -> Result<ExitCode> {
    println!(
        "kernel\ttarget\tloop_ms\tunchecked_ms\tchecked_ms\tunchecked/loop\tchecked/unchecked"
    );
    let only = std::env::args().skip(1).find(|it| !it.starts_with('-')).unwrap_or_default();
    let mut is_met = true;
    let gemms = [("hgemm", sample as fn(&Device) -> _), ("plan", planned)];
    for (name, load) in gemms.into_iter().filter(|it| it.0.contains(&only)) {
        for target in ["gfx942", "gfx1100", "gfx1201", "sm_90a"] {
            let [plain, unchecked, checked] = measure(target, load)?.map(|seconds| 1e3 * seconds);
            let ratios = [unchecked / plain, checked / unchecked];
            println!(
                "{name}\t{target}\t{plain:.0}\t{unchecked:.0}\t{checked:.0}\t{:.1}\t{:.1}",
                ratios[0], ratios[1]
            );
            is_met &= ratios.iter().zip(MOST_SLOWDOWN).all(|(ratio, most)| *ratio <= most);
        }
    }
    for (name, formula) in SCALAR.into_iter().filter(|it| it.0.contains(&only)) {
        let [unchecked, checked] = measure_scalar(name, formula)?.map(|seconds| 1e3 * seconds);
        println!("{name}\tgfx942\t\t{unchecked:.1}\t{checked:.1}\t\t{:.1}", checked / unchecked);
        is_met &= checked / unchecked <= MOST_SLOWDOWN[1];
    }
    println!("limits {MOST_SLOWDOWN:?}: {}", if is_met { "met" } else { "MISSED" });
    Ok(ExitCode::from(u8::from(!is_met)))
}
