//! Measuring candidates, and fitting the cost model's rates to them. `docs/architecture.md` has the
//! commands.

use std::fmt::Write;

use rayon::prelude::*;

use super::cost::{FITTED, Rates};
use super::{Hopper, resident_clusters};
use crate::engine::timing::{self, Timer};
use crate::ops::gemm::families::kernels::cost::LAUNCH;
use crate::ops::gemm::problem::{Canonical, Operand};
use crate::ops::gemm::{Plan, Trial};
use crate::{Data, Device, ElementType::*, Layout::*, Problem, Result, Shape};

const TIMINGS: &str = "benches/hopper-timings.tsv";
const KINDS: [&str; 4] = ["f16", "fp8", "i8", "2:4"];

fn problem(kind: &str, shape: Shape) -> Problem {
    let of = |input| Problem::new(shape, input).layouts([RowMajor, ColMajor, RowMajor]);
    match kind {
        "f16" => of(F16).output(F16),
        "fp8" => of(E4M3).output(Bf16),
        "i8" => of(I8),
        _ => of(F16).output(F16).sparse(Operand::B),
    }
}

/// Some of a problem's candidates, loaded, and their inputs.
fn contenders(device: &Device, problem: Problem) -> Result<(Vec<Hopper>, Vec<Plan>, Trial)> {
    /// Places in the model's order: its favourites, and some that a refit might favour.
    const RANKS: [usize; 7] = [0, 1, 2, 4, 8, 16, 32];
    let names = Plan::candidates(device, problem)?;
    let all = Vec::from_iter(names.iter().filter_map(|name| Hopper::named(name)));
    let chosen = Vec::from_iter(RANKS.into_iter().filter_map(|rank| all.get(rank).copied()));
    let plans = chosen.par_iter().map(|it| Plan::with_kernel(device, problem, &it.to_string()));
    let plans: Vec<Plan> = plans.collect::<Result<_>>()?;
    let trial = Trial::new(&plans[0], Data::Random)?;
    Ok((chosen, plans, trial))
}

#[test]
#[ignore = "times a Hopper card, and rewrites the timings"]
fn measure() -> Result<()> {
    let device = Device::open("cuda")?;
    let mut timer = Timer::new(&device)?;
    let mut table = format!("# {device}\nkind\tshape\tkernel\tresident\tmicroseconds\n");
    let mut shapes = crate::bench::read_shapes("benches/gpu-shapes.tsv")?;
    shapes.extend(crate::bench::read_shapes("benches/random-shapes.tsv")?);
    let jobs = Vec::from_iter(shapes.iter().flat_map(|it| KINDS.map(|kind| (kind, it.shape))));
    // Enough to keep the compilers busy; none runs while kernels are timed.
    for jobs in jobs.chunks(16) {
        let loaded =
            jobs.par_iter().map(|(kind, shape)| contenders(&device, problem(kind, *shape)));
        let loaded: Vec<_> = loaded.collect::<Result<_>>()?;
        for ((kind, shape), (chosen, plans, trial)) in jobs.iter().zip(loaded) {
            let mut d = plans[0].output_buffer()?;
            let run = |side: usize, stream: &_| plans[side].run(stream, trial.inputs(), &mut d);
            let times = timer.race(plans.len(), timing::CHOOSING, || (), run)?;
            for (hopper, time) in chosen.into_iter().zip(times.iter().map(|it| it.device * 1e6)) {
                let resident = resident_clusters(&device, hopper.cluster_size());
                writeln!(table, "{kind}\t{shape}\t{hopper}\t{resident}\t{time:.2}").unwrap();
            }
        }
        std::fs::write(TIMINGS, &table).map_err(crate::Error::io("write", TIMINGS))?;
    }
    Ok(())
}

/// A problem, and its candidates with their resident clusters and their times.
type Contest = (Canonical, Vec<(Hopper, usize, f64)>);

fn contests() -> Vec<Contest> {
    let table = std::fs::read_to_string(TIMINGS).unwrap();
    let rows = Vec::from_iter(table.lines().skip(2).map(|line| Vec::from_iter(line.split('\t'))));
    let timed = |row: &Vec<&str>| {
        (Hopper::named(row[2]).unwrap(), row[3].parse().unwrap(), row[4].parse().unwrap())
    };
    let contest = |rows: &[Vec<&str>]| {
        let problem = problem(rows[0][0], rows[0][1].parse().unwrap());
        (problem.canonical().unwrap(), rows.iter().map(timed).collect())
    };
    rows.chunk_by(|one, next| one[..2] == next[..2]).map(contest).collect()
}

/// The share of time that the model's choice loses to the best. Candidates that it puts within about
/// `blur` of each other share the choice, which gives the search a slope.
fn regret(rates: &Rates, (problem, timed): &Contest, blur: f64) -> f64 {
    let least = |times: &mut dyn Iterator<Item = f64>| times.fold(f64::INFINITY, f64::min);
    let modelled = Vec::from_iter(
        timed.iter().map(|(it, resident, _)| LAUNCH + rates.microseconds(*it, problem, *resident)),
    );
    let favourite = least(&mut modelled.iter().copied());
    let weights = modelled.iter().map(|time| (favourite / time).powf(1.0 / blur));
    let expected: f64 = weights.clone().zip(timed).map(|(weight, it)| weight * it.2).sum();
    expected / weights.sum::<f64>() / least(&mut timed.iter().map(|it| it.2)) - 1.0
}

/// The mean and the worst.
fn regrets(rates: &Rates, contests: &[Contest], blur: f64) -> (f64, f64) {
    let each = contests.iter().map(|it| regret(rates, it, blur));
    each.fold((0.0, 0.0), |(mean, worst), it| (mean + it / contests.len() as f64, it.max(worst)))
}

/// Moves one rate at a time. Each is held near its present value, since most candidates are not timed.
fn fitted(contests: &[Contest]) -> Rates {
    const BLUR: f64 = 0.01;
    const STIFFNESS: f64 = 2e-3;
    fn values(rates: &mut Rates) -> &mut [f64] {
        bytemuck::cast_slice_mut(std::slice::from_mut(rates))
    }
    let loss = |mut rates: Rates| {
        let mut present = FITTED;
        let moves = values(&mut rates).iter().zip(values(&mut present));
        let stretch: f64 = moves.map(|(new, old)| (new / *old).ln().powi(2)).sum();
        regrets(&rates, contests, BLUR).0 + STIFFNESS * stretch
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

const SHARP: f64 = 1e-9;

#[test]
#[ignore = "prints new rates"]
fn fit() {
    let all = contests();
    // Each shape falls in one part for all its kinds.
    let (one, other): (Vec<_>, Vec<_>) =
        all.iter().cloned().partition(|it| it.0.a.cols / 8 % 3 == 0);
    for (seen, unseen) in [(&one, &other), (&other, &one), (&all, &all)] {
        let [before, after] = [FITTED, fitted(seen)].map(|rates| regrets(&rates, unseen, SHARP));
        println!("fitted to {}, on {}: {before:.4?} becomes {after:.4?}", seen.len(), unseen.len());
    }
    println!("{:#?}", fitted(&all));
}

#[test]
fn the_model_chooses_nearly_the_best_of_the_timed_candidates() {
    let (mean, worst) = regrets(&FITTED, &contests(), SHARP);
    assert!(mean < 0.02 && worst < 0.2, "{mean}, {worst}");
}
