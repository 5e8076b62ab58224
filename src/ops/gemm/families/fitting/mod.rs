//! Fitting the families' cost models to timed candidates. `docs/contributing.md` has the
//! commands.

mod survey;

use std::fmt::Write;
use std::path::PathBuf;

use itertools::Itertools;
use rayon::prelude::*;

use super::hopper::{self, Hopper};
use super::kernels::Configuration;
use super::kernels::correction::{Features, Tiling, factor, is_known};
use super::kernels::cost::{self, Card};
use super::simt::{self, Simt};
use super::skinny::{self, Skinny};
use super::tiled::{self, Tiled};
use crate::ops::gemm::problem::{Canonical, Operand};
use crate::{Activation, ElementType::*, Layout::*, Problem, Shape, Target};

/// A file for each card. Its second line has the card's units, L2, bandwidth and resident clusters.
const TIMINGS: &str = "benches/timings";
const HOPPER: Target = Target::named("sm_90a");

/// `kind` is a type, the layouts of A, B and D, and the batches, such as `bf16.rcr.1`.
fn problem(kind: &str, shape: Shape) -> Problem {
    let (input, layouts, batches) = kind.split('.').collect_tuple().unwrap();
    let layouts = layouts.chars().map(|it| if it == 'r' { RowMajor } else { ColMajor });
    let of = |input| Problem::new(shape, input).batches(batches.parse().unwrap());
    let problem = match input {
        "f16" | "bf16" => of(input.parse().unwrap()).output(input.parse().unwrap()),
        "gelu" => of(Bf16).output(Bf16).bias(true).activation(Activation::Gelu),
        "fp8" => of(E4M3).output(Bf16),
        "2:4" => of(F16).output(F16).sparse(Operand::B),
        _ => of(input.parse().unwrap()),
    };
    problem.layouts(layouts.collect_array().unwrap())
}

#[derive(Clone, Copy, Debug, bytemuck::Pod, bytemuck::Zeroable)]
#[repr(C)]
struct Models {
    kernels: cost::Rates,
    hopper: hopper::cost::Rates,
    tiled: tiled::cost::Rates,
    skinny: skinny::cost::Rates,
    simt: simt::cost::Rates,
}

const FITTED: Models = Models {
    kernels: cost::FITTED,
    hopper: hopper::cost::FITTED,
    tiled: tiled::cost::FITTED,
    skinny: skinny::cost::FITTED,
    simt: simt::cost::FITTED,
};

type Modelled = Box<dyn Fn(&Models) -> f64 + Sync>;

/// One problem's candidates.
struct Contest {
    /// Its file and its kind.
    group: String,
    entries: Vec<Entry>,
}

struct Entry {
    modelled: Modelled,
    measured: f64,
    features: Option<Features>,
}

/// `None` for a general kernel, whose rates are not fitted.
fn entry(
    name: &str,
    measured: f64,
    problem: Canonical,
    card: Card,
    resident: &[f64],
) -> Option<Entry> {
    fn of(it: impl Configuration, problem: &Canonical) -> (usize, Option<Tiling>) {
        (it.splits(), it.tiling(problem))
    }
    let resident = |size: usize| resident[size - 1] as usize;
    let (own, (splits, tiling)): (Modelled, _) = if let Some(it) = Hopper::named(name) {
        let resident = resident(it.cluster_size());
        (
            Box::new(move |all| all.hopper.microseconds(it, &problem, card, resident)),
            of(it, &problem),
        )
    } else if let Some(it) = Skinny::named(name) {
        (Box::new(move |all| all.skinny.microseconds(it, &problem, card)), of(it, &problem))
    } else if let Some(it) = Simt::named(name) {
        (Box::new(move |all| all.simt.microseconds(it, &problem, card)), of(it, &problem))
    } else {
        let it = Tiled::named(name, HOPPER).ok()?;
        (Box::new(move |all| all.tiled.microseconds(it, &problem, card)), of(it, &problem))
    };
    let modelled = move |models: &Models| own(models) + models.kernels.summing(&problem, splits);
    let features = tiling
        .filter(|_| is_known(&problem, HOPPER))
        .map(|it| it.features(card, resident(it.cluster_size), modelled(&FITTED)));
    Some(Entry { modelled: Box::new(modelled), measured, features })
}

fn contests() -> Vec<Contest> {
    let paths = std::fs::read_dir(TIMINGS).unwrap().map(|it| it.unwrap().path()).sorted();
    let of_card = |path: PathBuf| {
        let table = std::fs::read_to_string(&path).unwrap();
        let mut lines = table.lines().skip(1).map(|line| Vec::from_iter(line.split(' ')));
        let facts =
            Vec::from_iter(lines.next().unwrap().iter().map(|it| it.parse::<f64>().unwrap()));
        let (units, l2_bytes) = (facts[0] as usize, facts[1] as usize);
        let card = Card { target: HOPPER, units, l2_bytes, bytes_per_microsecond: facts[2] };
        Vec::from_iter(lines.map(|words| {
            let problem = problem(words[0], words[1].parse().unwrap()).canonical().unwrap();
            let timed = |pair: &[&str]| {
                entry(pair[0], pair[1].parse().unwrap(), problem, card, &facts[3..])
            };
            let group = format!("{}:{}", path.file_stem().unwrap().display(), words[0]);
            Contest { group, entries: words[2..].chunks(2).filter_map(timed).collect() }
        }))
    };
    paths.flat_map(of_card).collect()
}

/// The share of time that the models' choice loses to the best, and the mean square of the logarithms of
/// their errors. Candidates within about `blur` of each other share the choice, which gives the search a slope.
fn regret(models: &Models, contest: &Contest, blur: f64) -> (f64, f64) {
    let times =
        Vec::from_iter(contest.entries.iter().map(|it| ((it.modelled)(models), it.measured)));
    let (favourite, best) =
        times.iter().fold((f64::MAX, f64::MAX), |(x, y), it| (x.min(it.0), y.min(it.1)));
    let weights = times.iter().map(|it| (favourite / it.0).powf(1.0 / blur));
    let expected: f64 = weights.clone().zip(&times).map(|(weight, it)| weight * it.1).sum();
    let error: f64 = times.iter().map(|it| (it.0 / it.1).ln().powi(2)).sum();
    (expected / weights.sum::<f64>() / best - 1.0, error / times.len() as f64)
}

/// The mean and the worst.
fn regrets(models: &Models, contests: &[&Contest]) -> (f64, f64) {
    const SHARP: f64 = 1e-9;
    let each = contests.iter().map(|it| regret(models, it, SHARP).0);
    each.fold((0.0, 0.0), |(mean, worst), it| (mean + it / contests.len() as f64, it.max(worst)))
}

/// Moves one rate at a time. The times must stay near the true ones, since most candidates are not timed.
fn fitted(contests: &[&Contest]) -> Models {
    const BLUR: f64 = 0.012;
    /// How much more a large regret counts than several small ones.
    const DREAD: f64 = 6.0;
    fn values(models: &mut Models) -> &mut [f64] {
        bytemuck::cast_slice_mut(std::slice::from_mut(models))
    }
    let loss = |models: Models| -> f64 {
        let each = contests.par_iter().map(|it| regret(&models, it, BLUR));
        each.map(|(regret, error)| regret + DREAD * regret * regret + error).sum()
    };
    let (mut best, mut least) = (FITTED, loss(FITTED));
    for step in [1.3, 1.3, 1.15, 1.15, 1.05, 1.05, 1.05] {
        for index in 0..values(&mut best).len() {
            for ratio in [step, 1.0 / step] {
                let mut moved = best;
                values(&mut moved)[index] *= ratio;
                (least, best) = [(least, best), (loss(moved), moved)]
                    .into_iter()
                    .min_by(|x, y| x.0.total_cmp(&y.0))
                    .unwrap();
            }
        }
    }
    best
}

#[test]
#[ignore = "prints new rates"]
fn fit() {
    let contests = contests();
    let all = Vec::from_iter(&contests);
    let [one, other] = [0, 1].map(|first| Vec::from_iter(all[first..].iter().copied().step_by(2)));
    for (seen, unseen) in [(&one, &other), (&other, &one)] {
        let [before, after] = [FITTED, fitted(seen)].map(|models| regrets(&models, unseen));
        println!("fitted to one half, on the other: {before:.4?} becomes {after:.4?}");
    }
    println!("{:#?}", fitted(&all));
}

/// A line for each candidate: its group, its contest, its modelled and its measured time, and any features.
#[test]
#[ignore = "writes what scripts/fit-correction.py reads"]
fn export() {
    let mut table = String::new();
    for (index, Contest { group, entries }) in contests().iter().enumerate() {
        for Entry { modelled, measured, features } in entries {
            let features = features.iter().flatten().format(" ");
            writeln!(table, "{group} {index} {} {measured} {features}", modelled(&FITTED)).unwrap();
        }
    }
    std::fs::write("target/features.txt", table).unwrap();
}

#[test]
fn the_models_choose_nearly_the_best_of_the_timed_candidates() {
    let regret = |Contest { entries, .. }: &Contest| {
        let corrected =
            |it: &&Entry| (it.modelled)(&FITTED) * it.features.as_ref().map_or(1.0, factor);
        let chosen = entries.iter().min_by(|x, y| corrected(x).total_cmp(&corrected(y))).unwrap();
        chosen.measured / entries.iter().map(|it| it.measured).fold(f64::MAX, f64::min) - 1.0
    };
    let all = Vec::from_iter(contests().iter().map(regret));
    let (mean, worst) =
        (all.iter().sum::<f64>() / all.len() as f64, all.iter().copied().fold(0.0, f64::max));
    assert!(mean < 0.02 && worst < 0.27, "{mean}, {worst}");
}
