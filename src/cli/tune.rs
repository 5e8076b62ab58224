use std::path::PathBuf;

use crate::bench::{Tuned, Tuner};
use crate::dispatch::{Database, SearchSpace, Signature};
use crate::{Device, Shape};
use serde_json::json;

use super::workload::Workload;
use super::{Failure, Outcome, terminal};

const EXAMPLES: &str = "Examples:
  wavemma tune --size 4096x4096x4096 --dtype bf16
  wavemma tune --shapes model.tsv --dtype fp8 --shard 2/8 --db part2.jsonl
  wavemma tune --merge part*.jsonl";

const NOT_FOR_MERGING: [&str; 11] = [
    "dtype",
    "out_dtype",
    "layout",
    "batch",
    "sparse",
    "bias",
    "activation",
    "candidates",
    "shard",
    "again",
    "device",
];

/// Time the likeliest kernels for each size, and store the winner for plans to use
#[derive(clap::Args)]
#[command(after_help = EXAMPLES, group = clap::ArgGroup::new("work").required(true))]
pub(super) struct Tune {
    #[command(flatten)]
    workload: Workload,

    /// Tune nothing, and add these databases' entries to --db; of two for one problem, the faster
    #[arg(long, value_name = "FILE", group = "work", num_args = 1.., conflicts_with_all = NOT_FOR_MERGING)]
    merge: Vec<PathBuf>,

    /// Search this Tile Engine config's kernels, and not the built-in ones
    #[arg(long, value_name = "FILE", env = "GEMM_CONFIG_FILE")]
    config: Option<std::ffi::OsString>,

    /// How many of the cost model's best to time
    #[arg(long, value_name = "N", default_value_t = Tuner::USUAL_CANDIDATES)]
    candidates: usize,

    /// The database [default: WAVEMMA_TUNING_DB, else wavemma/tuning.jsonl in your data folder]
    #[arg(long, value_name = "FILE")]
    db: Option<PathBuf>,

    /// Take every Nth size, starting with the Ith; I is from 1 to N
    #[arg(long, value_name = "I/N", value_parser = shard, default_value = "1/1")]
    shard: (usize, usize),

    /// Also tune the sizes that the database has
    #[arg(long)]
    again: bool,

    /// auto, cuda[:N], hip[:N] or emu:TARGET
    #[arg(long, default_value = "auto")]
    device: String,

    /// Report as JSON, one object a line
    #[arg(long)]
    json: bool,
}

fn shard(text: &str) -> Result<(usize, usize), &'static str> {
    let number = |word: &str| word.trim().parse::<usize>().ok();
    let both = text.split_once('/').and_then(|(index, count)| number(index).zip(number(count)));
    both.filter(|(index, count)| (1..=*count).contains(index))
        .ok_or("write I/N, with I from 1 to N, such as 1/4")
}

impl Tune {
    pub fn run(self) -> Outcome {
        let usual = Database::default_path();
        let no_home = || Failure::Usage("there is no data folder; pass --db FILE".to_owned());
        let path = self.db.clone().or(usual.clone()).ok_or_else(no_home)?;
        if self.merge.is_empty() { self.tune(&path) } else { self.merge_into(&path) }?;
        let place = path.display();
        match usual.and_then(|usual| usual.canonicalize().ok()) == path.canonicalize().ok() {
            true => terminal::note(format_args!("stored in {place}, which plans consult")),
            false => terminal::note(format_args!(
                "stored in {place}; set WAVEMMA_TUNING_DB to it for plans to consult it"
            )),
        }
        Ok(())
    }

    fn merge_into(&self, path: &PathBuf) -> Outcome {
        let parts = self.merge.iter().map(Database::open).collect::<Result<Vec<_>, _>>()?;
        let mut database = Database::create(path)?;
        for part in parts {
            let (added, file) = (database.merge(&part)?, part.path().display().to_string());
            match self.json {
                true => terminal::json(&json!({ "file": file, "added": added })),
                false => terminal::result(format_args!("{file}: {added} added")),
            }
        }
        Ok(())
    }

    fn tune(&self, path: &PathBuf) -> Outcome {
        let all = self.workload.shapes()?;
        if all.iter().any(|it| it.groups.is_some()) {
            return Err(Failure::Usage(
                "grouped products are not tuned; `wavemma bench --kernel` times each candidate"
                    .to_owned(),
            ));
        }
        let all = all.into_iter().map(|it| (it.name, it.shape));
        let shapes: Vec<(String, Shape)> =
            all.skip(self.shard.0 - 1).step_by(self.shard.1).collect();
        let config = self.config.as_ref().filter(|file| !file.is_empty());
        let space = config.map(SearchSpace::from_file).transpose()?;

        let device = Device::open(&self.device)?;
        let target = device.kernel_target()?;
        let types @ [input, output] = self.workload.types(Some(target))?;
        let problem = |shape| self.workload.problem(shape, types);
        shapes.iter().try_for_each(|(_, shape)| problem(*shape).lengths().map(drop))?;
        let signature = Signature::of(&problem(Shape::new(1, 1, 1)))?;
        let kernels = space.map(|space| space.kernels(signature, &[target]));

        let mut tuner =
            Tuner::new(Database::create(path)?).candidates(self.candidates).again(self.again);
        terminal::note(format_args!(
            "tuning {} of {input} -> {output} on {device}",
            match shapes.len() {
                1 => "1 size".to_owned(),
                count => format!("{count} sizes"),
            }
        ));
        for (index, (name, shape)) in shapes.iter().enumerate() {
            let tuned = match &kernels {
                Some(kernels) => tuner.tune_among(&device, problem(*shape), kernels),
                None => tuner.tune(&device, problem(*shape)),
            }?;
            for (kernel, why) in &tuned.rejected {
                terminal::note(format_args!("rejected {kernel}: {why}"));
            }
            if !self.json {
                let (count, name) = (shapes.len(), name.escape_debug());
                terminal::result(format_args!(
                    "[{}/{count}] {name}: {}",
                    index + 1,
                    summary(&tuned)
                ));
                continue;
            }
            let mut report = json!({
                "name": name, "m": shape.m, "n": shape.n, "k": shape.k, "dtype": input, "device": device.to_string(),
            });
            json!(tuned)
                .as_object()
                .into_iter()
                .flatten()
                .for_each(|(key, value)| report[key] = value.clone());
            terminal::json(&report);
        }
        Ok(())
    }
}

fn summary(tuned: &Tuned) -> String {
    let Tuned { kernel, microseconds, untuned_kernel, untuned_microseconds, candidates, .. } =
        tuned;
    let gain = match kernel == untuned_kernel {
        true => "the untuned choice".to_owned(),
        false => {
            format!("{:.2} times as fast as {untuned_kernel}", untuned_microseconds / microseconds)
        }
    };
    let source =
        if tuned.resumed { "already tuned".to_owned() } else { format!("best of {candidates}") };
    format!("{kernel}, {microseconds:.1} us, {gain} ({source})")
}
