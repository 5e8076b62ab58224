//! The emulator's speed on a 512 x 512 x 512 f16 GEMM, beside a plain triple loop.
//!
//! `cargo bench --bench emulator`. Times are the processor's, summed over all threads, so more cores
//! do not flatter the emulator. Each is the median of five interleaved runs, all verified.

use std::hint::black_box;
use std::process::ExitCode;

use wavemma::emulator::{Checks, Options};
use wavemma::{Buffer, Device, Inputs, Launch, Layout, Plan, Problem, Result, Shape, Source, f16};

const SIZE: usize = 512;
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
    let [a, b] = [0, 5].map(|seed| {
        (seed..seed + SIZE * SIZE).map(|at| (at * at % 11) as f32 - 5.0).collect::<Vec<_>>()
    });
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
    Ok(times.map(|mut runs| {
        runs.sort_by(f64::total_cmp);
        runs[RUNS / 2]
    }))
}

fn main() -> Result<ExitCode> {
    println!(
        "kernel\ttarget\tloop_ms\tunchecked_ms\tchecked_ms\tunchecked/loop\tchecked/unchecked"
    );
    let mut is_met = true;
    for (name, load) in [("hgemm", sample as fn(&Device) -> _), ("plan", planned)] {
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
    println!("limits {MOST_SLOWDOWN:?}: {}", if is_met { "met" } else { "MISSED" });
    Ok(ExitCode::from(u8::from(!is_met)))
}
