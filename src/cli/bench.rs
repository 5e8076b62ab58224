use std::path::PathBuf;

use crate::bench::{self, Against, Measurement, NamedShape};
use crate::dispatch::Database;
use crate::{Plan, Shape, grouped, quantized, toolchain};
use rayon::prelude::*;

use super::options::{Placement, check_apart, element_type, refuse_flags};
use super::workload::Workload;
use super::{Outcome, terminal};

#[derive(Clone, Copy, clap::ValueEnum)]
enum Peer {
    /// cuBLASLt or hipBLASLt: the best of its first eight choices. With --sparse: cuSPARSELt or hipSPARSELt too.
    /// On cpu: oneDNN, MKL or OpenBLAS. For groups: one dense product of all the rows, or on cpu a loop. With --weights: its dense product
    Vendor,
    /// Our own product without --bias, --activation and --scales
    Plain,
}

/// Verify and time GEMMs on random data, beside the vendor's library if asked
#[derive(clap::Args)]
#[command(
    after_help = "Example: wavemma bench --size 4096x4096x4096 --dtype bf16 --against vendor",
    group = clap::ArgGroup::new("work").required(true)
)]
pub(super) struct Bench {
    #[command(flatten)]
    workload: Workload,

    /// Another type for B: i8 against u8, or i8 or i4 weights against floats
    #[arg(long, value_name = "TYPE")]
    b_dtype: Option<String>,

    /// B is quantised: int4, uint4, i8, fp8, mxfp4, nvfp4, q4_0, q4_k, q6_k or q8_0; int4:32 sets the group
    #[arg(long, value_name = "FORMAT", conflicts_with_all = ["b_dtype", "packed", "sparse", "scales"])]
    weights: Option<quantized::Format>,

    /// With --weights: round each row of A to int8, mxfp8, mxfp4 or nvfp4 within the product
    #[arg(long, requires = "weights", value_name = "TYPE")]
    dynamic: Option<crate::quantized::Dynamic>,

    /// Pack B beforehand, on cpu, and let the peers do so too
    #[arg(long)]
    packed: bool,

    /// Time a peer in the same run
    #[arg(long, ignore_case = true)]
    against: Option<Peer>,

    /// Also time each family's N likeliest kernels, or all with no N, to show whether a loss has a better kernel
    #[arg(long, value_name = "N", conflicts_with_all = ["weights", "packed"])]
    candidates: Option<Option<usize>>,

    /// Time N products that each take the last one's D as A, with N and K exchanged in every other
    #[arg(long, value_name = "N", conflicts_with_all = ["weights", "packed", "candidates", "kernel", "b_dtype"])]
    chain: Option<usize>,

    /// With --chain: launch them as a CUDA graph
    #[arg(long, requires = "chain")]
    graph: bool,

    #[command(flatten)]
    placement: Placement,

    /// Report as JSON, one object a line
    #[arg(long)]
    json: bool,

    /// Also write the results as a table
    #[arg(long, value_name = "FILE")]
    csv: Option<PathBuf>,

    /// Also draw them as a chart
    #[arg(long, value_name = "FILE")]
    svg: Option<PathBuf>,
}

impl Bench {
    pub fn run(self) -> Outcome {
        let outputs = Vec::from_iter(self.csv.iter().chain(&self.svg).map(PathBuf::as_path));
        let database = Database::default_path();
        check_apart(
            &outputs,
            &Vec::from_iter(self.workload.shapes.iter().chain(&database).map(PathBuf::as_path)),
        )?;
        let shapes = self.workload.shapes()?;
        let device = self.placement.open()?;
        let types @ [input, output] = self.workload.types(device.target())?;
        let b_type =
            self.b_dtype.as_ref().map_or(Ok(input), |name| element_type(name, device.target()))?;
        let measure = if self.packed { bench::measure_packed } else { bench::measure };
        let problem = |shape| self.workload.problem(shape, types).b_type(b_type);
        let is_grouped = shapes.iter().any(|it| it.groups.is_some());
        let candidates = self.candidates.map(|count| count.unwrap_or(usize::MAX));
        let flags = [
            ("--packed", self.packed),
            ("--candidates", candidates.is_some()),
            ("--chain", self.chain.is_some()),
        ];
        refuse_flags(
            flags.map(|(flag, is_given)| (flag, is_given && is_grouped)),
            "products with no groups",
        )?;
        let grouped = |it: &NamedShape| {
            it.groups.map(|groups| grouped::Problem::new(problem(it.shape), groups))
        };
        let quantized = |it: &NamedShape| {
            let (format, product) = (self.weights?, problem(it.shape));
            let own = grouped(it).map_or(quantized::Problem::new(product, format), |it| {
                quantized::Problem::grouped(it, format)
            });
            Some(own.dynamic(self.dynamic))
        };
        shapes.iter().try_for_each(|it| match (quantized(it), grouped(it)) {
            (Some(quantized), _) => quantized.check(),
            (_, grouped) => {
                grouped.map_or(problem(it.shape).lengths(), |it| it.lengths()).map(drop)
            }
        })?;
        let against = match self.against {
            None => Against::Nothing,
            Some(Peer::Vendor) => Against::Vendor,
            Some(Peer::Plain) => Against::Plain,
        };
        // The kernels compile side by side into the cache. A failure comes again in its turn.
        shapes.par_iter().for_each(|it| match (quantized(it), grouped(it)) {
            (Some(quantized), _) => drop(self.placement.quantized_plan(&device, quantized)),
            (_, Some(grouped)) => drop(self.placement.grouped_plan(&device, grouped)),
            _ => {
                let problem = problem(it.shape);
                drop(self.placement.plan(&device, problem));
                let rivals =
                    candidates.and_then(|count| bench::likeliest(&device, problem, count).ok());
                rivals.unwrap_or_default().par_iter().for_each(|name| {
                    drop(Plan::builder(&device, problem).kernel(name).callers_workspace().build())
                });
            }
        });

        let mut results = Vec::new();
        for it in &shapes {
            let measured = match (quantized(it), grouped(it)) {
                (Some(quantized), _) => bench::measure_quantized(
                    &it.name,
                    &self.placement.quantized_plan(&device, quantized)?,
                    against,
                ),
                (_, Some(grouped)) => bench::measure_grouped(
                    &it.name,
                    &self.placement.grouped_plan(&device, grouped)?,
                    against,
                ),
                _ => {
                    let (name, problem) = (&it.name, problem(it.shape));
                    let plan = || self.placement.plan(&device, problem);
                    match (self.chain, candidates) {
                        (Some(length), _) => bench::measure_chain(
                            name,
                            (&device, problem),
                            against,
                            length,
                            self.graph,
                        ),
                        (_, Some(count)) => {
                            bench::measure_candidates(name, &plan()?, against, count)
                        }
                        _ => measure(name, &plan()?, against),
                    }
                }
            }?;
            if self.json {
                terminal::json(&measured);
            } else {
                if results.is_empty() {
                    let by = self.weights.map(|format| format!(" by {format}")).unwrap_or_default();
                    terminal::result(format_args!(
                        "{input}{by} -> {output} on {device}; every result is verified"
                    ));
                    terminal::result(row(HEADER.map(str::to_owned)));
                }
                terminal::result(row(cells(&measured)));
            }
            results.push(measured);
            // After each, so that an interrupt loses nothing.
            self.save(&results, false)?;
        }
        self.save(&results, true)?;
        if !self.json {
            summarise(&results);
        }
        Ok(())
    }

    /// A stream cannot be replaced, so it is written once, at the end.
    fn save(&self, results: &[Measurement], to_streams: bool) -> crate::Result<()> {
        let write = |path: &Option<PathBuf>, text: fn(&[Measurement]) -> String| {
            let mut paths = path.iter().filter(|path| toolchain::is_stream(path) == to_streams);
            paths.try_for_each(|path| toolchain::write_file(path, text(results).as_bytes()))
        };
        write(&self.csv, bench::to_csv).and(write(&self.svg, bench::to_svg))
    }
}

/// A ratio under this is a loss, and not noise.
const LEVEL: f64 = 0.97;

/// The ratio that the best of its candidates would have had.
fn best_ratio(measured: &Measurement) -> Option<f64> {
    Some(measured.peer_microseconds? / measured.best.as_ref()?.microseconds)
}

/// `None` for fewer than two.
fn spread(ratios: impl Iterator<Item = f64>) -> Option<String> {
    let ratios = Vec::from_iter(ratios);
    let (count, least) = (ratios.len(), ratios.iter().copied().reduce(f64::min)?);
    let mean = (ratios.iter().map(|it| it.ln()).sum::<f64>() / count as f64).exp();
    let level = ratios.iter().filter(|it| **it >= LEVEL).count();
    (count > 1).then(|| {
        format!("geometric mean of {count} ratios: {mean:.3}; the least is {least:.3}, and {level} are {LEVEL} or more")
    })
}

fn summarise(results: &[Measurement]) {
    spread(results.iter().filter_map(|it| it.ratio)).into_iter().for_each(terminal::result);
    if let Some(line) = spread(results.iter().filter_map(best_ratio)) {
        terminal::result(format_args!("with the best candidates, the {line}"));
    }
}

/// For a loss whose candidates were timed: whether the choice or the kernels are at fault.
fn diagnosis(measured: &Measurement) -> Option<String> {
    let (best, ratio) = (&measured.best.as_ref()?.kernel, best_ratio(measured)?);
    (measured.ratio? < LEVEL).then(|| match ratio >= LEVEL {
        true => format!("  a better kernel exists: {best} at {ratio:.3}"),
        false => format!("  no kernel is level: the best is {best} at {ratio:.3}"),
    })
}

fn beside_dense(ratio: f64) -> String {
    let verdict = if ratio < 1.0 { ": the dense product is faster" } else { "" };
    format!("  {ratio:.2} times dense{verdict}")
}

const HEADER: [&str; 8] = ["name", "size", "kernel", "TFLOP/s", "peer", "ratio", "MHz", ""];

fn cells(measured: &Measurement) -> [String; 8] {
    let speed =
        |tflops: f64| if tflops < 1.0 { format!("{tflops:.2e}") } else { format!("{tflops:.1}") };
    let or_dash = |cell: Option<String>| cell.unwrap_or("-".to_owned());
    [
        measured.name.escape_debug().to_string(),
        Shape::new(measured.m, measured.n, measured.k).to_string(),
        measured.kernel.clone(),
        speed(measured.tflops),
        or_dash(measured.peer_tflops.map(speed)),
        or_dash(measured.ratio.map(|ratio| format!("{ratio:.3}"))),
        or_dash(measured.clock_mhz.map(|mhz| mhz.to_string())),
        measured
            .dense_ratio
            .map(beside_dense)
            .or(measured.bandwidth_ratio.map(|ratio| format!("  {ratio:.2} of the read bandwidth")))
            .or(diagnosis(measured))
            .unwrap_or_default(),
    ]
}

fn row([name, size, kernel, ours, peer, ratio, clock, remark]: [String; 8]) -> String {
    format!("{name:<14} {size:<18} {kernel:<26} {ours:>8} {peer:>8} {ratio:>6} {clock:>5}{remark}")
}

#[cfg(test)]
mod tests {
    #[test]
    fn a_sparse_product_that_loses_says_so() {
        assert_eq!(super::beside_dense(0.8), "  0.80 times dense: the dense product is faster");
        assert_eq!(super::beside_dense(1.5), "  1.50 times dense");
    }
}
