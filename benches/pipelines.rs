//! The evidence for the GEMMs that AMD's targets get for a large problem, in place of their speed.
//!
//! `cargo bench --bench pipelines`. It reads each kernel's K loop from the compiler's assembly, and
//! counts its bank conflicts on the emulator. It fails if a kernel misses a limit.

mod assembly;

use std::collections::{BTreeMap, VecDeque};

use assembly::{is_matrix, k_loop, matrix_count};
use wavemma::Layout::{ColMajor, RowMajor};
use wavemma::dispatch::Instance;
use wavemma::emulator::{Checks, Options};
use wavemma::toolchain::Emit;
use wavemma::{Data, Device, ElementType, Inputs, Plan, Problem, Shape, Target};

/// Each with the compute units of real cards, and the most other instructions that it may have for one
/// matrix instruction.
const TARGETS: [(&str, &[usize], f64); 6] = [
    ("gfx90a", &[104, 110], 2.0),
    ("gfx942", &[228, 304], 2.0),
    ("gfx950", &[256], 2.0),
    ("gfx1100", &[32, 40, 60, 84, 96], 3.0),
    ("gfx1201", &[32, 56, 64], 3.0),
    ("gfx1250", &[256], 3.0),
];
/// The same where 8-bit floats must be widened.
const WIDENING_LIMIT: f64 = 6.0;
const LARGE: Shape = Shape::new(8192, 8192, 8192);

type Outcome<T> = Result<T, Box<dyn std::error::Error>>;

fn problem(shape: Shape, input: ElementType) -> Problem {
    let output = if input == ElementType::Bf16 { input } else { ElementType::F16 };
    Problem::new(shape, input).layouts([RowMajor, ColMajor, RowMajor]).output(output)
}

/// How many global loads `instruction` leaves unfinished, if it waits for any.
fn loads_left(instruction: &str) -> Option<usize> {
    let hex = |text: &str| usize::from_str_radix(text.trim().trim_start_matches("0x"), 16).ok();
    match instruction.split_once(' ')? {
        ("s_waitcnt", counts) => counts.split_once("vmcnt(")?.1.split_once(')')?.0.parse().ok(),
        ("s_wait_loadcnt", count) => hex(count),
        ("s_wait_loadcnt_dscnt", counts) => Some(hex(counts)? >> 8),
        _ => None,
    }
}

/// The fewest matrix instructions between any global load and the wait that it ends. Loads finish in
/// order.
fn least_cover(body: &[&str]) -> usize {
    let (mut in_flight, mut multiplied, mut covers) = (VecDeque::new(), 0, Vec::new());
    for instruction in body.repeat(3) {
        multiplied += usize::from(is_matrix(instruction));
        if instruction.starts_with("buffer_load") || instruction.starts_with("global_load") {
            in_flight.push_back(multiplied);
        }
        let finished =
            loads_left(instruction).map_or(0, |left| in_flight.len().saturating_sub(left));
        covers.extend(in_flight.drain(..finished).map(|issued| multiplied - issued));
    }
    covers.into_iter().min().unwrap_or(0)
}

/// The cycles that four more steps of one tile lose to bank conflicts. The result is checked too.
fn conflicts(device: &Device, name: &str, tile: Shape, input: ElementType) -> Outcome<u64> {
    let [short, long] = [2, 6].map(|steps| -> Outcome<_> {
        let problem = problem(Shape { k: steps * tile.k, ..tile }, input);
        let plan = Plan::with_kernel(device, problem, name)?;
        plan.self_test(Data::SmallIntegers)?;
        let [a, b, _] = problem.lengths()?;
        let (a, b, mut d) =
            (device.zeros(input, a)?, device.zeros(input, b)?, plan.output_buffer()?);
        Ok(device.profile(|stream| plan.run(stream, Inputs::new(&a, &b), &mut d))?.total())
    });
    Ok(long?.bank_conflicts - short?.bank_conflicts)
}

/// Each kernel that some of these cards get, and their compute units.
fn chosen(
    target: Target,
    cards: &[usize],
    input: ElementType,
) -> Outcome<BTreeMap<String, Vec<String>>> {
    let mut kernels = BTreeMap::<_, Vec<_>>::new();
    for &units in cards {
        let device = Device::emulator(target, Options::default().compute_units(units))?;
        let name = Plan::candidates(&device, problem(LARGE, input))?.remove(0);
        kernels.entry(name).or_default().push(units.to_string());
    }
    Ok(kernels)
}

/// Prints the kernel's row, and gives whether it is within the limits.
fn report(
    target: Target,
    input: ElementType,
    (name, units): (String, Vec<String>),
    limit: f64,
) -> Outcome<bool> {
    let device = Device::emulator(target, Options::default().checks(Checks::All))?;
    let kernel = Instance::parse(&name, target)?;
    let tiling = kernel.tiling().ok_or("it is not a tiled kernel")?;
    let text = String::from_utf8(kernel.compile(Emit::Assembly)?)?;
    let figure = |key: &str| -> usize {
        let last = text.rsplit_once(&format!("; {key}: "));
        last.and_then(|(_, rest)| rest.lines().next()?.parse().ok()).unwrap_or(0)
    };
    let body = k_loop(&text);
    let (matrix, scratch, cover) = (matrix_count(&body), figure("ScratchSize"), least_cover(&body));
    let others = (body.len() - matrix) as f64 / matrix as f64;
    let is_copy = |it: &&&str| {
        ["v_accvgpr", "v_mov", "v_pk_mov", "v_dual_mov"].iter().any(|copy| it.contains(copy))
    };
    let copies = body.iter().filter(is_copy).count();
    let conflicts = conflicts(&device, &name, tiling.tile, input)?;
    println!(
        "| {target} | {} | {input} | {} | {} | {} | {} | {scratch} | {copies} | {conflicts} | {matrix} | {cover} | {others:.2} |",
        units.join(", "),
        tiling.pipeline,
        tiling.tile,
        tiling.warp,
        figure("NumVgprs") + figure("NumAgprs"),
    );
    Ok(scratch == 0 && copies == 0 && conflicts == 0 && cover > 0 && others <= limit)
}

fn main() -> Outcome<()> {
    println!(
        "| target | units | type | pipeline | tile | warp tile | registers | scratch | copies | conflicts | matrix | cover | others |\n|{}",
        "---|".repeat(13)
    );
    let mut missed = Vec::new();
    for (name, cards, limit) in TARGETS {
        let target: Target = name.parse()?;
        let (fp8, fp8_limit) =
            target.fp8().map_or((ElementType::E4M3, WIDENING_LIMIT), |it| (it.types()[0], limit));
        for (input, limit) in
            [(ElementType::F16, limit), (ElementType::Bf16, limit), (fp8, fp8_limit)]
        {
            for kernel in chosen(target, cards, input)? {
                if !report(target, input, kernel, limit)? {
                    missed.push(format!("{input} on {target}"));
                }
            }
        }
    }
    if missed.is_empty() {
        Ok(())
    } else {
        Err(format!("past a limit: {}", missed.join(", ")).into())
    }
}
