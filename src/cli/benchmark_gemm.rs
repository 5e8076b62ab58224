//! What CMake's `benchmark_gemm_*` programs run: Tile Engine's flags and reports over our benchmark.

use std::fs::File;
use std::path::Path;

use crate::bench;
use crate::dispatch::Instance;
use crate::{Device, DeviceName, Plan, Shape, Target};
use clap::Parser;
use serde_json::{Value, json};

use super::{Failure, Outcome, terminal};

/// Verify and time one Tile Engine kernel, with the flags of its benchmark program
#[derive(clap::Args)]
#[command(
    after_help = "Example: wavemma benchmark-gemm NAME -m=1024 -n=1024 -k=512 -json_output=true\n`-?` after the name lists the flags."
)]
pub(super) struct BenchmarkGemm {
    /// As `wavemma kernels` lists it
    name: String,

    /// Each as -name=value
    #[arg(allow_hyphen_values = true, trailing_var_arg = true)]
    flags: Vec<String>,
}

#[derive(Parser)]
#[command(
    no_binary_name = true,
    rename_all = "snake_case",
    name = "benchmark_gemm",
    args_override_self = true
)]
struct Flags {
    #[arg(long, default_value_t = 3840)]
    m: usize,
    #[arg(long, default_value_t = 4096)]
    n: usize,
    #[arg(long, default_value_t = 2048)]
    k: usize,
    /// 0 means no gaps, here and in the next two
    #[arg(long, default_value_t = 0)]
    stride_a: usize,
    #[arg(long, default_value_t = 0)]
    stride_b: usize,
    #[arg(long, default_value_t = 0)]
    stride_c: usize,
    #[arg(long)]
    split_k: Option<usize>,
    #[arg(long, default_value_t = 1)]
    k_block_per_cu: usize,
    /// The CSV's last column: 0 latency, 1 tflops, 2 bandwidth
    #[arg(long, default_value_t = 0, value_parser = clap::value_parser!(u8).range(0..3))]
    metric: u8,
    /// Print the JSON alone
    #[arg(long, default_value = "false", action = clap::ArgAction::Set, value_parser = clap::builder::BoolishValueParser::new())]
    json_output: bool,
    /// Add a row to this file, with .csv after its name
    #[arg(long, default_value = "")]
    csv_filename: String,
    /// The fewest runs before the timed ones
    #[arg(long, default_value_t = 0)]
    warmup: usize,
    /// The fewest timed runs, of which the median is reported
    #[arg(long, default_value_t = 0)]
    repeat: usize,
    /// Any level is met: every element is verified, bit for bit and on random data
    #[arg(long, default_value_t = 2)]
    verify: u8,
    /// Any count is met: no run finds its operands in the cache
    #[arg(long, default_value_t = 0)]
    rotating_count: usize,
    /// Name the kernel before it runs
    #[arg(long, default_value = "false", action = clap::ArgAction::Set, value_parser = clap::builder::BoolishValueParser::new())]
    log: bool,
    /// auto, cuda[:N], hip[:N] or emu:TARGET
    #[arg(long, default_value = "auto")]
    device: String,
    /// What auto emulates where there is no GPU
    #[arg(long, default_value = "gfx942")]
    target: Target,
}

/// Tile Engine's flags for what has one answer here, each with its values that mean that answer.
const FIXED: [(&str, &[&str], &str); 4] = [
    (
        "structured_sparsity",
        &["0", "false"],
        "these kernels are dense; `wavemma bench --sparse` times 2:4 ones",
    ),
    ("timer", &["1", "true"], "runs are timed by the device's events"),
    ("flush_cache", &["1", "true"], "the cache is flushed before each run"),
    ("init", &["0"], "the data is random"),
];

fn parse(given: &[String]) -> Outcome<Flags> {
    let mut flags = Vec::new();
    for flag in given.iter().map(|flag| flag.trim_start_matches('-')) {
        let (name, value) = flag.split_once('=').unwrap_or((flag, ""));
        match FIXED.iter().find(|(fixed, ..)| *fixed == name) {
            Some((_, values, _)) if values.contains(&&*value.to_lowercase()) => {}
            Some((.., why)) => {
                return Err(Failure::Usage(format!("-{flag} cannot be done: {why}")));
            }
            None => flags.push(format!("--{}", if flag == "?" { "help" } else { flag })),
        }
    }
    Ok(Flags::parse_from(flags))
}

impl BenchmarkGemm {
    pub fn run(self) -> Outcome {
        let flags @ Flags { m, n, k, .. } = &parse(&self.flags)?;
        if [m, n, k].contains(&&0) {
            return Err(Failure::Usage("-m, -n and -k must be at least 1".to_owned()));
        }
        let device = Device::open_or(&flags.device, DeviceName::Emulator(flags.target))?;
        let named = Instance::parse(&self.name, device.kernel_target()?)?;
        let split_k = flags.split_k.or(named.tiling().map(|it| it.split_k)).unwrap_or(1);
        let kernel = named.split_k(split_k)?.blocks_per_cu(flags.k_block_per_cu)?;
        let (signature, layout) = (kernel.signature(), kernel.signature().layout());
        let by_rows: Vec<bool> = layout.chars().map(|letter| letter == 'r').collect();
        let operands = [(flags.stride_a, m, k), (flags.stride_b, k, n), (flags.stride_c, m, n)];
        let strides = [0, 1, 2].map(|index| match operands[index] {
            (0, rows, cols) => *if by_rows[index] { cols } else { rows },
            (stride, ..) => stride,
        });
        let problem = signature.problem(Shape::new(*m, *n, *k)).strides(strides);
        if flags.log {
            terminal::note(format_args!("running {} on {device}", kernel.name()));
        }
        let plan = Plan::with_instance(&device, problem, &kernel)?;
        let measured = bench::measure_at_least(&self.name, &plan, flags.warmup, flags.repeat)?;

        let milliseconds = problem.operations() / measured.tflops / 1e9;
        let bits =
            (m * k + k * n) * problem.input_type().bits() + m * n * problem.output_type().bits();
        let results = [
            ("latency(ms)", milliseconds),
            ("tflops(TFlops)", measured.tflops),
            ("bandwidth(GB/s)", bits as f64 / 8e6 / milliseconds),
        ];
        let exported = json!(kernel);
        let dtype = |key: &'static str| (key, exported["signature"][key].clone());
        let order = |index: usize| json!(if by_rows[index] { "RowMajor" } else { "ColumnMajor" });
        let described = [
            ("split_k", json!(split_k)),
            ("m", json!(m)),
            ("n", json!(n)),
            ("k", json!(k)),
            ("stride_a", json!(strides[0])),
            ("stride_b", json!(strides[1])),
            ("stride_c", json!(strides[2])),
            dtype("dtype_a"),
            dtype("dtype_b"),
            dtype("dtype_acc"),
            dtype("dtype_c"),
            ("layout_a", order(0)),
            ("layout_b", order(1)),
            ("layout_c", order(2)),
        ];

        if !flags.csv_filename.is_empty() {
            let text = |value: &Value| value.as_str().map_or(value.to_string(), str::to_owned);
            let mut row =
                vec![("rocm_version", "unknown".to_owned()), ("device_name", device.to_string())];
            row.extend(described.iter().map(|(key, value)| (*key, text(value))));
            row.extend([("structured_sparsity", "0".to_owned()), ("name", named.name())]);
            row.extend(results.map(|(key, value)| (key, format!("{value:.4}"))));
            row.push((
                "metric",
                ["latency", "tflops", "bandwidth"][usize::from(flags.metric)].to_owned(),
            ));
            let path = format!("{}.csv", flags.csv_filename);
            append(path.as_ref(), &row)
                .map_err(|cause| Failure::Usage(format!("cannot write {path}: {cause}")))?;
        }
        if !flags.json_output {
            terminal::result(format_args!("verified and timed on {device}"));
        }
        let described = described.into_iter().chain([("structured_sparsity", json!(false))]);
        let report = json!({
            "name": named.name(), "problem": Value::from_iter(described), "perf_result": Value::from_iter(results),
        });
        terminal::result(format_args!("{report:#}"));
        Ok(())
    }
}

fn append(path: &Path, row: &[(&str, String)]) -> csv::Result<()> {
    let file = File::options().append(true).create(true).open(path)?;
    file.lock()?;
    let mut writer = csv::Writer::from_writer(&file);
    if file.metadata()?.len() == 0 {
        writer.write_record(row.iter().map(|(key, _)| key))?;
    }
    writer.write_record(row.iter().map(|(_, value)| value))?;
    Ok(writer.flush()?)
}
