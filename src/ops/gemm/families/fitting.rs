//! Measuring candidates, and fitting the families' cost models to them. `docs/contributing.md` has the
//! commands.

use std::fmt::Write;

use itertools::Itertools;
use rayon::prelude::*;

use super::hopper::{self, Hopper, LARGEST_CLUSTER, resident_clusters};
use super::kernels::Configuration;
use super::kernels::cost::{self, Card};
use super::simt::{self, Simt};
use super::skinny::{self, Skinny};
use super::tiled::{self, Tiled};
use crate::bench::{self, Against};
use crate::ops::gemm::Plan;
use crate::ops::gemm::problem::{Canonical, Operand};
use crate::{Activation, Device, ElementType::*, Layout::*, Problem, Result, Shape, Target};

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

#[test]
#[ignore = "times a Hopper card, and rewrites its timings"]
fn measure() -> Result<()> {
    /// Each with its number of shapes.
    const KINDS: [(&str, usize); 15] = [
        ("bf16.rcr.1", 200),
        ("bf16.rrr.1", 30),
        ("bf16.crr.1", 30),
        ("bf16.ccr.1", 30),
        ("bf16.rcr.8", 30),
        ("fp8.rcr.1", 40),
        ("i8.rcr.1", 20),
        ("2:4.rcr.1", 40),
        ("tf32.rcr.1", 30),
        ("tf32.rrr.1", 30),
        ("f32.rcr.1", 40),
        ("f32.rrr.1", 20),
        ("f64.rcr.1", 50),
        ("tf32.ccr.1", 20),
        ("gelu.rcr.1", 30),
    ];
    let device = Device::open("cuda")?;
    let (Card { units, l2_bytes, bytes_per_microsecond, .. }, product) =
        (Card::of(&device), &device.properties().product);
    let resident = (1..=LARGEST_CLUSTER).map(|size| resident_clusters(&device, size)).join(" ");
    let mut table = format!("# {product}\n{units} {l2_bytes} {bytes_per_microsecond} {resident}\n");
    let path = format!("{TIMINGS}/{}.txt", product.split(' ').nth(1).unwrap().to_lowercase());
    // The benchmark's own shapes have the seed 1.
    for ((kind, count), seed) in KINDS.into_iter().zip(2..) {
        for it in bench::random_shapes(seed).take(count) {
            let plan = Plan::new(&device, problem(kind, it.shape))?;
            let timed = bench::measure_candidates("", &plan, Against::Nothing, 10)?.candidates;
            let times = timed.iter().map(|it| format!("{} {:.2}", it.kernel, it.microseconds));
            writeln!(table, "{kind} {} {}", it.shape, times.format(" ")).unwrap();
        }
        std::fs::write(&path, &table).map_err(crate::Error::io("write", &path))?;
    }
    Ok(())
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

/// One problem's candidates, each with its modelled and its measured time.
type Contest = Vec<(Modelled, f64)>;

/// `None` for a general kernel, whose rates are not fitted.
fn modelled(name: &str, problem: Canonical, card: Card, resident: &[f64]) -> Option<Modelled> {
    let with_sum = move |splits, own: Modelled| -> Option<Modelled> {
        Some(Box::new(move |models| own(models) + models.kernels.summing(&problem, splits)))
    };
    if let Some(it) = Hopper::named(name) {
        let resident = resident[it.cluster_size() - 1] as usize;
        with_sum(
            it.splits,
            Box::new(move |all| all.hopper.microseconds(it, &problem, card, resident)),
        )
    } else if let Some(it) = Skinny::named(name) {
        with_sum(it.splits(), Box::new(move |all| all.skinny.microseconds(it, &problem, card)))
    } else if let Some(it) = Simt::named(name) {
        with_sum(it.splits(), Box::new(move |all| all.simt.microseconds(it, &problem, card)))
    } else {
        let it = Tiled::named(name, HOPPER).ok()?;
        with_sum(it.splits, Box::new(move |all| all.tiled.microseconds(it, &problem, card)))
    }
}

fn contests() -> Vec<Contest> {
    let paths = std::fs::read_dir(TIMINGS).unwrap().map(|it| it.unwrap().path()).sorted();
    let of_card = |path| {
        let table = std::fs::read_to_string(path).unwrap();
        let mut lines = table.lines().skip(1).map(|line| Vec::from_iter(line.split(' ')));
        let facts =
            Vec::from_iter(lines.next().unwrap().iter().map(|it| it.parse::<f64>().unwrap()));
        let (units, l2_bytes) = (facts[0] as usize, facts[1] as usize);
        let card = Card { target: HOPPER, units, l2_bytes, bytes_per_microsecond: facts[2] };
        Vec::from_iter(lines.map(|words| {
            let problem = problem(words[0], words[1].parse().unwrap()).canonical().unwrap();
            let timed = |pair: &[&str]| {
                Some((modelled(pair[0], problem, card, &facts[3..])?, pair[1].parse().unwrap()))
            };
            words[2..].chunks(2).filter_map(timed).collect()
        }))
    };
    paths.flat_map(of_card).collect()
}

/// The share of time that the models' choice loses to the best, and the mean square of the logarithms of
/// their errors. Candidates within about `blur` of each other share the choice, which gives the search a slope.
fn regret(models: &Models, contest: &Contest, blur: f64) -> (f64, f64) {
    let times = Vec::from_iter(contest.iter().map(|(modelled, timed)| (modelled(models), *timed)));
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

#[test]
fn the_models_choose_nearly_the_best_of_the_timed_candidates() {
    let (mean, worst) = regrets(&FITTED, &Vec::from_iter(&contests()));
    assert!(mean < 0.025 && worst < 0.27, "{mean}, {worst}");
}
