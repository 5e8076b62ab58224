//! Checking every element of a result against a reference in double precision.

mod bounds;
mod on_device;
mod on_host;

use std::ops::Range;

use on_device::DeviceReference;
use on_host::Window;
use rayon::prelude::*;

use crate::error::{Error, Result};
use crate::numeric::ElementType::F32;
use crate::numeric::packing;
use crate::ops::gemm::problem::{Canonical, Operands};
use crate::progress::Task;
use crate::runtime::Slice;
use crate::threads;
use crate::verify::{Expected, Total, Verifier};

/// The elements checked at a time, whose totals take 24 MiB.
const WINDOW: usize = 1 << 20;

/// Windows that cover D, each of which spans at most `WINDOW` elements of it.
fn windows(problem: &Canonical) -> impl Iterator<Item = Window> {
    let d = problem.d;
    let cut = |extent: usize, step: usize| {
        (0..extent).step_by(step).map(move |first| first..extent.min(first + step))
    };
    let rows =
        move |batch| cut(d.rows, (WINDOW / d.stride.max(1)).max(1)).map(move |rows| (batch, rows));
    (0..d.batches).flat_map(rows).flat_map(move |(batch, rows): (usize, Range<usize>)| {
        cut(d.cols, WINDOW).map(move |cols| Window { batch, rows: rows.clone(), cols })
    })
}

/// Checks each of `results`. With `small_integers`, the data is such that no partial sum needs rounding.
///
/// The buffers are on one device, and hold all that the problem spans.
pub(crate) fn check(
    verifier: &Verifier,
    problem: &Canonical,
    operands: &Operands<Slice<'_>>,
    results: &[(&str, Slice<'_>)],
    small_integers: bool,
) -> Result<()> {
    let d = problem.d;
    if d.span() == 0 {
        return Ok(());
    }
    let on_host = operands.a.host_bytes().zip(operands.b.host_bytes());
    let mut on_device = on_host
        .is_none()
        .then(|| DeviceReference::new(verifier, problem, operands.a.device()))
        .transpose()?;
    let [bias, of_a, of_b] = [operands.bias, operands.scales[0], operands.scales[1]]
        .map(|slice| slice.map(|slice| slice.bytes(0..slice.size_bytes())).transpose());
    let (bias, of_a, of_b) = (bias?, of_a?, of_b?);
    let scales = problem.scale_tables([of_a.as_deref(), of_b.as_deref()]);
    let count = d.batches * d.rows * d.cols;
    let (task, size) = (Task::start("verifying", count), d.element.bits() / 8);
    let mut totals = vec![Total::default(); WINDOW.min(d.rows * d.cols)];
    let mut faults = vec![Faults::default(); results.len()];

    for window in windows(problem) {
        let totals = &mut totals[..window.rows.len() * window.cols.len()];
        match (on_host, &mut on_device) {
            (Some((a, b)), _) => {
                threads::run(|| on_host::totals(verifier, problem, a, b, &scales, &window, totals))
            }
            (_, Some(on_device)) => on_device.totals(problem, operands, &window, totals)?,
            (None, None) => unreachable!("one of the two references was chosen above"),
        }
        let first = d.offset(window.batch, window.rows.start, window.cols.start);
        let last = d.offset(window.batch, window.rows.end - 1, window.cols.end - 1);
        let span = first * size..(last + 1) * size;
        let c = operands.c.map(|slice| slice.bytes(span.clone())).transpose()?;
        let mut steps = Vec::new();
        for (step, input) in
            problem.steps().filter_map(|(index, step)| Some((step, operands.steps[index]?)))
        {
            let bytes = if step.is_like_d { span.clone() } else { 0..input.size_bytes() };
            steps.push((step, input.bytes(bytes)?));
        }
        for ((_, result), faults) in results.iter().zip(&mut faults) {
            let result = result.bytes(span.clone())?;
            let examine = |(index, total): (usize, &Total)| {
                let (down, across) = (index / window.cols.len(), index % window.cols.len());
                let (row, col) = (window.rows.start + down, window.cols.start + across);
                let value =
                    |bytes: &[u8]| packing::value(bytes, d.element, down * d.stride + across);
                let bias = problem.bias_at(bias.as_deref(), window.batch, row, col);
                let scale = on_host::whole_scale(&scales, window.batch, row, col);
                let others = [scale, c.as_deref().map_or(0.0, value), bias];
                let mut expected =
                    Expected::of_gemm(verifier, problem, *total, others, small_integers);
                for (step, bytes) in &steps {
                    let input =
                        if step.is_like_d { value(bytes) } else { packing::value(bytes, F32, 0) };
                    expected = expected.after(step.operation, input, problem.scalar);
                }
                if problem.saturates() {
                    expected = expected.saturated(d.element);
                }
                let found = value(&result);
                let position = if problem.swapped {
                    [window.batch, col, row]
                } else {
                    [window.batch, row, col]
                };
                (!expected.admits(found, d.element))
                    .then_some(Faults { count: 1, first: Some((position, found, expected)) })
            };
            *faults = faults.and(threads::run(|| {
                totals
                    .par_iter()
                    .enumerate()
                    .filter_map(examine)
                    .reduce(Faults::default, Faults::and)
            }));
        }
        task.advance(totals.len());
    }
    results.iter().zip(faults).try_for_each(|((name, _), faults)| faults.report(name, count))
}

#[derive(Clone, Copy, Default)]
struct Faults {
    count: usize,
    /// The batch, row and column of the first, and what is there.
    first: Option<([usize; 3], f64, Expected)>,
}

impl Faults {
    fn and(self, later: Self) -> Self {
        Self { count: self.count + later.count, first: self.first.or(later.first) }
    }

    fn report(self, name: &str, elements: usize) -> Result<()> {
        let Some(([batch, row, col], found, Expected { value, slack })) = self.first else {
            return Ok(());
        };
        let batch = if batch > 0 { format!(" of batch {batch}") } else { String::new() };
        let detail = format!(
            "{} of the {elements} elements from {name} differ from the reference; ({row}, {col}){batch} is {found}, not {value} within {slack:.3e}",
            self.count
        );
        Err(Error::WrongResult { detail })
    }
}
