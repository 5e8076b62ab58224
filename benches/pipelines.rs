//! The evidence for the kernels that AMD's targets get for a large problem, in place of their speed.
//!
//! `cargo bench --bench pipelines [-- WORD...]`. It reads each kernel's K loop from the compiler's assembly, and
//! counts its bank conflicts on the emulator. It fails if a kernel misses a limit. With words, such as
//! `gfx1100 grouped`, it takes only the kernels that have them all, and prints their loops too.

mod assembly;

use std::collections::{BTreeMap, VecDeque};
use std::fmt;

use assembly::{is_matrix, k_loop, matrix_count};
use wavemma::Layout::{ColMajor, RowMajor};
use wavemma::dispatch::Instance;
use wavemma::emulator::{Checks, Options};
use wavemma::sparse::{self, Operand};
use wavemma::toolchain::{Emit, compile};
use wavemma::{
    Activation, Data, Device, ElementType, Inputs, Matrix, Plan, Problem, Scales, Shape, Source,
    Target, Tensor, catalogue, grouped, quantized,
};

/// Each with the compute units of real cards, and the most other instructions that it may have for one
/// matrix instruction.
const TARGETS: [(&str, &[usize], f64); 6] = [
    ("gfx90a", &[104, 110], CDNA_LIMIT),
    ("gfx942", &[228, 304], CDNA_LIMIT),
    ("gfx950", &[256], CDNA_LIMIT),
    ("gfx1100", &[32, 40, 60, 84, 96], 3.0),
    ("gfx1201", &[32, 56, 64], 3.0),
    ("gfx1250", &[256], 3.0),
];
const CDNA_LIMIT: f64 = 2.0;
/// The same where weights or 8-bit floats must be widened, or both operands transposed.
const WIDENING_LIMIT: f64 = 6.0;
const LARGE: Shape = Shape::new(8192, 8192, 8192);

type Outcome<T> = Result<T, Box<dyn std::error::Error>>;

fn words() -> Vec<String> {
    std::env::args().skip(1).filter(|it| !it.starts_with('-')).collect()
}

/// Adds `name` to the `missed` if it is wanted, and `report` finds it past a limit.
fn judge(
    missed: &mut Vec<String>,
    name: String,
    report: impl FnOnce() -> Outcome<bool>,
) -> Outcome<()> {
    if words().iter().all(|word| name.contains(word)) && !report()? {
        missed.push(name);
    }
    Ok(())
}

fn problem(shape: Shape, input: ElementType) -> Problem {
    let output =
        if input == ElementType::Bf16 || input.bits() > 16 { input } else { ElementType::F16 };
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
    let figures = Figures::of(&text, conflicts(&device, &name, tiling.tile, input)?);
    println!(
        "| {target} | {} | {input} | {} | {} | {} | {figures} |",
        units.join(", "),
        tiling.pipeline,
        tiling.tile,
        tiling.warp
    );
    Ok(figures.are_within(limit))
}

/// What a kernel's K loop is like.
struct Figures {
    registers: usize,
    scratch: usize,
    copies: usize,
    conflicts: u64,
    matrix: usize,
    cover: usize,
    others: f64,
}

impl Figures {
    const HEADER: &str = "registers | scratch | copies | conflicts | matrix | cover | others";

    fn of(assembly: &str, conflicts: u64) -> Self {
        let figure = |key: &str| -> usize {
            let last = assembly.rsplit_once(&format!("; {key}: "));
            last.and_then(|(_, rest)| rest.lines().next()?.parse().ok()).unwrap_or(0)
        };
        let is_copy = |it: &&&str| {
            ["v_accvgpr", "v_mov", "v_pk_mov", "v_dual_mov"].iter().any(|copy| it.contains(copy))
        };
        let body = k_loop(assembly);
        let matrix = matrix_count(&body);
        if !words().is_empty() {
            eprintln!("{}", body.join("\n"));
        }
        Self {
            registers: figure("NumVgprs") + figure("NumAgprs"),
            scratch: figure("ScratchSize"),
            copies: body.iter().filter(is_copy).count(),
            conflicts,
            matrix,
            cover: least_cover(&body),
            others: (body.len() - matrix) as f64 / matrix as f64,
        }
    }

    fn are_within(&self, limit: f64) -> bool {
        (self.scratch, self.copies, self.conflicts) == (0, 0, 0)
            && self.cover > 0
            && self.others <= limit
    }
}

impl fmt::Display for Figures {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { registers, scratch, copies, conflicts, matrix, cover, others } = self;
        write!(
            f,
            "{registers} | {scratch} | {copies} | {conflicts} | {matrix} | {cover} | {others:.2}"
        )
    }
}

const GROUPED_KINDS: [&str; 5] =
    ["bf16", "bf16, fused", "bf16, along K", "fp8, f32 scales", "fp8, e8m0 scales"];

fn grouped_problem(
    kind: &str,
    target: Target,
    Shape { m, n, k }: Shape,
    groups: usize,
) -> grouped::Problem {
    let fp8 = target.fp8().map_or(ElementType::E4M3, |it| it.types()[0]);
    let [halves, bytes] = [ElementType::Bf16, fp8].map(|it| problem(Shape::new(m, n, k), it));
    let scaled = |of: fn(Scales) -> Scales| {
        bytes
            .a_scales(Some(of(Scales::per_block(1, 128))))
            .b_scales(Some(of(Scales::per_block(128, 128))))
    };
    match kind {
        "bf16" => grouped::Problem::new(halves, groups),
        "bf16, fused" => grouped::Problem::new(halves.activation(Activation::Silu), groups)
            .gathering_from(m)
            .gated(true)
            .row_weights(true),
        "bf16, along K" => {
            grouped::Problem::along_k(halves.layouts([ColMajor, RowMajor, RowMajor]), groups)
        }
        "fp8, f32 scales" => grouped::Problem::new(scaled(|it| it), groups),
        _ => grouped::Problem::new(scaled(Scales::powers_of_two), groups),
    }
}

/// As [`conflicts`], for one group.
fn grouped_conflicts(device: &Device, name: &str, kind: &str) -> Outcome<u64> {
    let [short, long] = [256, 512].map(|k| -> Outcome<_> {
        let problem = grouped_problem(kind, device.kernel_target()?, Shape::new(64, 64, k), 1);
        let plan = grouped::Plan::builder(device, problem).kernel(name).build()?;
        let ([a, b, _], input) = (problem.lengths()?, problem.product().input_type());
        let (a, b, mut d) =
            (device.zeros(input, a)?, device.zeros(input, b)?, plan.output_buffer()?);
        let ends = device.upload(&[if kind.ends_with("K") { k as i32 } else { 64 }])?;
        let some =
            |is_used: bool, element| is_used.then(|| device.zeros(element, 1024)).transpose();
        let scales = some(
            input.bits() == 8,
            if kind.contains("e8m0") { ElementType::E8M0 } else { ElementType::F32 },
        )?;
        let (indices, weights) = (
            some(kind.ends_with("fused"), ElementType::I32)?,
            some(kind.ends_with("fused"), ElementType::F32)?,
        );
        let inputs = grouped::Inputs::new(&a, &b, &ends)
            .scales([scales.as_ref(); 2])
            .indices(indices.as_ref())
            .row_weights(weights.as_ref());
        Ok(device.profile(|stream| plan.run(stream, inputs, &mut d))?.total())
    });
    Ok(long?.bank_conflicts - short?.bank_conflicts)
}

/// As [`report`], for the kernel of a large grouped product.
fn report_grouped(target: Target, units: usize, kind: &str, limit: f64) -> Outcome<bool> {
    let device =
        Device::emulator(target, Options::default().compute_units(units).checks(Checks::All))?;
    let plan = grouped::Plan::new(&device, grouped_problem(kind, target, LARGE, 8))?;
    let (name, text) = (plan.kernel_name(), String::from_utf8(plan.compile(Emit::Assembly)?)?);
    let figures = Figures::of(&text, grouped_conflicts(&device, &name, kind)?);
    println!("| {target} | {kind} | {} | {figures} |", name.trim_start_matches("tiled_grouped_"));
    Ok(match kind {
        "bf16" | "bf16, fused" => figures.are_within(limit),
        "bf16, along K" => figures.are_within(WIDENING_LIMIT),
        // A promotion for each product costs more than any limit allows.
        _ => (figures.scratch, figures.conflicts) == (0, 0) && figures.cover > 0,
    })
}

/// As [`report`], for bf16 by weights of that `format`, which may end in ` by ` and a dynamic type.
fn report_quantized(target: Target, units: usize, format: &str) -> Outcome<bool> {
    let device =
        Device::emulator(target, Options::default().compute_units(units).checks(Checks::All))?;
    let (weights, dynamic) =
        format.split_once(" by ").map_or((format, None), |(weights, it)| (weights, Some(it)));
    let (stored, dynamic) = (weights.parse()?, dynamic.map(str::parse).transpose()?);
    let of =
        |shape| quantized::Problem::new(problem(shape, ElementType::Bf16), stored).dynamic(dynamic);
    let large = quantized::Plan::new(&device, of(LARGE))?;
    let (name, text) = (large.kernel_name(), String::from_utf8(large.compile(Emit::Assembly)?)?);
    let [short, long] = [256, 512].map(|k| -> Outcome<_> {
        let plan =
            quantized::Plan::builder(&device, of(Shape::new(136, 64, k))).kernel(&name).build()?;
        let ones = Matrix::from_slice(64, k, &vec![1f32; 64 * k])?;
        let weights = quantized::Weights::quantize(&ones, stored)?.pack(&device)?;
        let (a, mut d) = (device.zeros(ElementType::Bf16, 136 * k)?, plan.output_buffer()?);
        Ok(device
            .profile(|stream| plan.run(stream, quantized::Inputs::new(&a, &weights), &mut d))?
            .total())
    });
    let figures = Figures::of(&text, long?.bank_conflicts - short?.bank_conflicts);
    println!(
        "| {target} | {format} | {} | {figures} |",
        name.trim_start_matches("tiled_quantized_")
    );
    Ok(figures.are_within(WIDENING_LIMIT))
}

/// As [`report`], for 2:4 weights.
fn report_sparse(target: Target, units: usize, input: ElementType, limit: f64) -> Outcome<bool> {
    let device =
        Device::emulator(target, Options::default().compute_units(units).checks(Checks::All))?;
    let of = |shape| problem(shape, input).sparse(Operand::B);
    let large = Plan::new(&device, of(LARGE))?;
    let (name, text) = (large.kernel_name(), String::from_utf8(large.compile(Emit::Assembly)?)?);
    let [short, long] = [512, 1024].map(|k| -> Outcome<_> {
        let plan = Plan::with_kernel(&device, of(Shape::new(64, 64, k)), &name)?;
        plan.self_test(Data::SmallIntegers)?;
        let weights =
            plan.pack_compressed(&[sparse::compress(&Matrix::zeros(input, 64, k, RowMajor)?)?])?;
        let (a, mut d) = (device.zeros(input, 64 * k)?, plan.output_buffer()?);
        Ok(device.profile(|stream| plan.run(stream, Inputs::packed(&a, &weights), &mut d))?.total())
    });
    let figures = Figures::of(&text, long?.bank_conflicts - short?.bank_conflicts);
    println!("| {target} | {input} | {} | {figures} |", name.trim_start_matches("tiled_sparse_"));
    Ok(figures.are_within(limit))
}

/// Prints the table of 2:4 products, and gives those that miss a limit.
fn sparse_table() -> Outcome<Vec<String>> {
    println!(
        "\n| target | 2:4 type | tile, waves, pipeline | {} |\n|{}",
        Figures::HEADER,
        "---|".repeat(10)
    );
    let mut missed = Vec::new();
    for (name, cards, limit) in TARGETS {
        let target: Target = name.parse()?;
        let fp8 = target.fp8().map(|it| it.types()[0]);
        for input in [ElementType::F16, ElementType::Bf16, ElementType::I8].into_iter().chain(fp8) {
            let has_instruction = target
                .instructions()
                .any(|it| it.is_sparse() && it.element_type(catalogue::Operand::A) == Some(input));
            if has_instruction {
                let report = || report_sparse(target, cards[cards.len() - 1], input, limit);
                judge(&mut missed, format!("2:4 {input} on {name}"), report)?;
            }
        }
    }
    Ok(missed)
}

/// As [`report`], for a sample with its default macros.
fn report_sample(target: Target, sample: &str, limit: f64) -> Outcome<bool> {
    let source =
        Source::from_file(format!("{}/samples/{sample}/{sample}.hip", env!("CARGO_MANIFEST_DIR")))?;
    let device = Device::emulator(target, Options::default().checks(Checks::All))?;
    // SAFETY: its one global is plain data.
    let kernel = unsafe { device.kernel(&source, sample) }?;
    let is_gemm = sample == "pipelined_gemm";
    let [short, long] = [256, 512].map(|depth| -> Outcome<_> {
        let [own, walked] =
            if is_gemm { [[1, 128, depth]; 2] } else { [[1, 128, 128], [1, depth, 128]] };
        let inputs = device.zeros(ElementType::Bf16, 128 * depth)?;
        let (mut d, mut weights) =
            (device.zeros(ElementType::Bf16, 128 * 128)?, device.zeros(ElementType::F32, 128)?);
        let (a, b) = (Tensor::new(&inputs, own)?, Tensor::new(&inputs, walked)?);
        let (d, weights) =
            (Tensor::new(&mut d, [1, 128, 128])?, Tensor::new(&mut weights, [1, 1, 128])?);
        let arguments = match is_gemm {
            true => vec![(&a).into(), (&b).into(), (&d).into()],
            false => vec![
                (&a).into(),
                (&b).into(),
                (&b).into(),
                (&d).into(),
                (&weights).into(),
                1.into(),
            ],
        };
        let launch = kernel.declared_launch(1)?;
        // SAFETY: these are its parameters, and it stays within its tensors.
        Ok(device.profile(|stream| unsafe { kernel.launch(stream, launch, &arguments) })?.total())
    });
    let text = String::from_utf8(compile(&source, target, Emit::Assembly)?)?;
    let own = text.split_once("\nmerge:").map_or(&*text, |it| it.0);
    let figures = Figures::of(own, long?.bank_conflicts - short?.bank_conflicts);
    println!("| {target} | {sample} | {figures} |");
    Ok(figures.are_within(limit))
}

/// Prints the table of the two pipelined samples, and gives those that miss a limit.
fn sample_table() -> Outcome<Vec<String>> {
    println!("\n| target | sample | {} |\n|{}", Figures::HEADER, "---|".repeat(9));
    let mut missed = Vec::new();
    for (name, _, limit) in &TARGETS[1..5] {
        for sample in ["pipelined_gemm", "attention"] {
            judge(&mut missed, format!("sample {sample} on {name}"), || {
                report_sample(name.parse()?, sample, *limit)
            })?;
        }
    }
    Ok(missed)
}

/// Prints the table of products that wait for memory, and gives those that use scratch.
fn decode_table() -> Outcome<Vec<String>> {
    const SHAPES: [Shape; 3] =
        [Shape::new(16, 28672, 4096), Shape::new(16, 4096, 14336), Shape::new(256, 256, 65536)];
    println!(
        "\n| target | bf16 | kernel | registers | scratch | copies | others |\n|{}",
        "---|".repeat(7)
    );
    let mut missed = Vec::new();
    for (name, cards, _) in TARGETS {
        let device = Device::emulator(
            name.parse()?,
            Options::default().compute_units(cards[cards.len() - 1]),
        )?;
        for shape in SHAPES {
            judge(&mut missed, format!("{shape} on {name}"), || {
                let plan = Plan::builder(&device, problem(shape, ElementType::Bf16))
                    .callers_workspace()
                    .build()?;
                let Figures { registers, scratch, copies, others, .. } =
                    Figures::of(&String::from_utf8(plan.compile(Emit::Assembly)?)?, 0);
                println!(
                    "| {name} | {shape} | {} | {registers} | {scratch} | {copies} | {others:.2} |",
                    plan.kernel_name()
                );
                Ok(scratch == 0)
            })?;
        }
    }
    Ok(missed)
}

fn main() -> Outcome<()> {
    println!(
        "| target | units | type | pipeline | tile | warp tile | {} |\n|{}",
        Figures::HEADER,
        "---|".repeat(13)
    );
    let mut missed = Vec::new();
    for (name, cards, limit) in TARGETS {
        let target: Target = name.parse()?;
        let (fp8, fp8_limit) =
            target.fp8().map_or((ElementType::E4M3, WIDENING_LIMIT), |it| (it.types()[0], limit));
        let wide = [ElementType::F32, ElementType::F64].into_iter().filter(|_| limit == CDNA_LIMIT);
        let types = [ElementType::F16, ElementType::Bf16].into_iter().chain(wide);
        for (input, limit) in types.map(|input| (input, limit)).chain([(fp8, fp8_limit)]) {
            for kernel in chosen(target, cards, input)? {
                judge(&mut missed, format!("dense {input} on {target}"), || {
                    report(target, input, kernel, limit)
                })?;
            }
        }
    }
    println!(
        "\n| target | grouped product | tile, waves, warp tile | {} |\n|{}",
        Figures::HEADER,
        "---|".repeat(10)
    );
    for (name, cards, limit) in &TARGETS[1..] {
        for kind in GROUPED_KINDS {
            let report = || report_grouped(name.parse()?, cards[cards.len() - 1], kind, *limit);
            judge(&mut missed, format!("grouped {kind} on {name}"), report)?;
        }
    }
    println!("\n| target | weights | tile, waves | {} |\n|{}", Figures::HEADER, "---|".repeat(10));
    for (name, cards, _) in &TARGETS[1..5] {
        let scaled = ["mxfp4 by mxfp8", "mxfp4 by mxfp4"].into_iter().filter(|_| *name == "gfx950");
        for format in ["int4", "uint4", "int8", "fp8", "mxfp4"].into_iter().chain(scaled) {
            let report = || report_quantized(name.parse()?, cards[cards.len() - 1], format);
            judge(&mut missed, format!("{format} weights on {name}"), report)?;
        }
    }
    missed.extend(sparse_table()?);
    missed.extend(sample_table()?);
    missed.extend(decode_table()?);
    if missed.is_empty() {
        Ok(())
    } else {
        Err(format!("past a limit: {}", missed.join(", ")).into())
    }
}
