//! Timing many candidates of many problems. Their results are left to the tests of the kernels.

use std::collections::HashSet;
use std::fmt::Write;

use itertools::Itertools;
use rand::SeedableRng;
use rand::rngs::Xoshiro256PlusPlus;
use rand::seq::SliceRandom;
use rayon::prelude::*;

use super::super::hopper::{LARGEST_CLUSTER, resident_clusters};
use super::super::kernels::cost::Card;
use super::{HOPPER, TIMINGS, problem};
use crate::engine::timing::{SURVEYING, Timer};
use crate::engine::{Choice, MOST_REFINED, NEAR, Request};
use crate::matrix::random::Data;
use crate::ops::gemm::trial::filled;
use crate::ops::gemm::{Inputs, Plan, Trial};
use crate::{Device, Error, Result, Shape, Source, bench};

/// Each with its number of shapes, and of kernels.
const KINDS: [(&str, usize, usize); 14] = [
    ("bf16.rcr.1", 2100, 1650),
    ("bf16.rrr.1", 300, 260),
    ("fp8.rcr.1", 300, 260),
    ("bf16.ccr.1", 150, 130),
    ("bf16.crr.1", 100, 90),
    ("bf16.rcr.8", 30, 60),
    ("i8.rcr.1", 40, 80),
    ("2:4.rcr.1", 40, 80),
    ("gelu.rcr.1", 30, 60),
    ("tf32.rcr.1", 30, 60),
    ("tf32.rrr.1", 30, 60),
    ("f32.rcr.1", 40, 60),
    ("f32.rrr.1", 20, 40),
    ("f64.rcr.1", 50, 60),
];
/// The elements of each operand, which the plain problems of a kind share.
const ROOM: usize = 1 << 28;
const MOST_PRODUCTS: usize = 6 << 37;
/// The candidates of a problem: its likeliest, and others of those that a plan would refine.
const LIKELIEST: usize = 6;
const FIELD: usize = 33;

/// Problems, each with the names of its candidates.
type Fields = Vec<(Shape, Vec<String>)>;

/// Every third shape is round, as those of models are. The benchmark's own have the seed 1.
fn shapes(kind: &str, seed: u64) -> impl Iterator<Item = Shape> {
    let least_unit = if kind.contains(".c") { 8 } else { 1 };
    let shapes = bench::random_shapes(seed).enumerate().map(move |(index, it)| {
        let Shape { m, n, k } = it.shape;
        let round = |size: usize| {
            size.next_multiple_of(1 << size.ilog2().saturating_sub(index as u32 % 2 + 1))
        };
        match index % 3 {
            0 => Shape::new(round(m).next_multiple_of(least_unit), round(n), round(k)),
            _ => Shape::new(m.next_multiple_of(least_unit), n, k),
        }
    });
    shapes.filter(move |&shape @ Shape { m, n, k }| {
        let fits = |lengths: [usize; 3]| lengths.iter().all(|length| *length <= ROOM);
        m * n * k <= MOST_PRODUCTS && problem(kind, shape).lengths().is_ok_and(fits)
    })
}

/// Compiling takes far longer than timing, so the candidates come from the `kernels` that are most often likely.
fn fields(device: &Device, (kind, count, kernels): (&str, usize, usize), seed: u64) -> Fields {
    let near = |shape: &Shape| -> Vec<(String, Source)> {
        let problem = problem(kind, *shape).canonical().unwrap();
        let request = Request::<Plan>::new(&problem, device);
        let ranked = request.untuned().unwrap();
        let bound = NEAR * ranked[0].microseconds(request);
        let near = ranked.iter().take(MOST_REFINED).filter(|it| it.microseconds(request) <= bound);
        near.map(|it| (it.to_string(), it.source(&problem, HOPPER).unwrap())).collect()
    };
    let shapes = Vec::from_iter(shapes(kind, seed).take(count));
    let all: Vec<_> = shapes.par_iter().map(near).collect();
    let ranks = all.iter().flat_map(|near| near.iter().zip(LIKELIEST..));
    let worth =
        ranks.map(|((_, source), rank)| (source, 1_000_000 / rank)).into_grouping_map().sum();
    let worthiest = worth.iter().k_largest_by_key(kernels, |(_, worth)| **worth);
    let pool: HashSet<&Source> = worthiest.map(|(source, _)| *source).collect();
    let mut generator = Xoshiro256PlusPlus::seed_from_u64(seed);
    let field = |near: &Vec<(String, Source)>| {
        let pooled = near.iter().filter(|(_, source)| pool.contains(source));
        let mut names = Vec::from_iter(pooled.map(|(name, _)| name.clone()));
        let likeliest = LIKELIEST.min(names.len());
        names[likeliest..].shuffle(&mut generator);
        names.truncate(FIELD);
        names
    };
    shapes.into_iter().zip(all.iter().map(field)).filter(|(_, names)| names.len() > 1).collect()
}

/// One plan for each kernel, which keeps it loaded.
fn compiled(device: &Device, kind: &str, fields: &Fields) -> Result<Vec<Plan>> {
    let all =
        fields.iter().flat_map(|(shape, names)| names.iter().map(|it| (problem(kind, *shape), it)));
    let distinct = all.unique_by(|(problem, name)| {
        let problem = problem.canonical().unwrap();
        let named = Request::<Plan>::new(&problem, device).named(&Choice::named(*name));
        named.ok().and_then(|it| it.source(&problem, HOPPER))
    });
    let plan =
        |(problem, name)| Plan::builder(device, problem).kernel(name).callers_workspace().build();
    Vec::from_iter(distinct).into_par_iter().map(plan).collect()
}

/// A line for each problem.
fn timed(device: &Device, kind: &str, fields: &Fields) -> Result<String> {
    let any = problem(kind, fields[0].0).canonical()?;
    let [a, b] = [1, 2].map(|seed| filled(device, any.a.element, ROOM, Data::Random, seed));
    let (a, b, mut d) = (a?, b?, device.zeros(any.d.element, ROOM)?);
    let mut workspace = device.zeros(crate::ElementType::U8, 8 * ROOM)?;
    let (mut timer, mut table) = (Timer::new(device)?, String::new());
    for (shape, names) in fields {
        let plan = |name| {
            Plan::builder(device, problem(kind, *shape)).kernel(name).callers_workspace().build()
        };
        let plans: Vec<Plan> = names.iter().map(plan).try_collect()?;
        let needs_own = any.sparse.is_some() || any.has_epilogue();
        let own = needs_own.then(|| Trial::new(&plans[0], Data::Random)).transpose()?;
        let inputs = own.as_ref().map_or(Inputs::new(&a, &b), Trial::inputs);
        let times = timer.heat(plans.len(), [SURVEYING; 2], |index, stream| {
            plans[index].run_in(stream, inputs, &mut d, &mut workspace)
        })?;
        let times =
            names.iter().zip(times).map(|(name, it)| format!("{name} {:.2}", it.device * 1e6));
        writeln!(table, "{kind} {shape} {}", times.format(" ")).unwrap();
    }
    Ok(table)
}

#[test]
#[ignore = "times a Hopper card, and rewrites its timings"]
fn measure() -> Result<()> {
    let device = Device::open("cuda")?;
    let (Card { units, l2_bytes, bytes_per_microsecond, .. }, product) =
        (Card::of(&device), &device.properties().product);
    let resident = (1..=LARGEST_CLUSTER).map(|size| resident_clusters(&device, size)).join(" ");
    let mut table = format!("# {product}\n{units} {l2_bytes} {bytes_per_microsecond} {resident}\n");
    let path = format!("{TIMINGS}/{}.txt", product.split(' ').nth(1).unwrap().to_lowercase());
    for (settings @ (kind, ..), seed) in KINDS.into_iter().zip(20..) {
        let fields = fields(&device, settings, seed);
        let _loaded = compiled(&device, kind, &fields)?;
        table += &timed(&device, kind, &fields)?;
        std::fs::write(&path, &table).map_err(Error::io("write", &path))?;
    }
    Ok(())
}
