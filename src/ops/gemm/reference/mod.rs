//! Checking every element of a result against a reference in double precision.

mod bounds;
mod on_device;
mod on_host;
mod panel;

use std::borrow::Cow;
use std::ops::Range;

use bounds::Bounds;
use on_device::DeviceReference;
use on_host::HostReference;
use rayon::prelude::*;

use crate::error::{Error, Result};
use crate::numeric::ElementType::F32;
use crate::numeric::packing;
use crate::ops::gemm::problem::{Canonical, Operands, ScaleTable, View};
use crate::progress::Task;
use crate::runtime::Slice;
use crate::threads;
use crate::verify::{Expected, Total, Verifier};

/// The elements that a GPU sums at a time, whose totals take 24 MiB.
const DEVICE_WINDOW: usize = 1 << 20;

/// The longest side of what one of the host's threads sums at a time, for which it takes 9 MiB.
const HOST_WINDOW_SIDE: usize = 384;

/// A rectangle of one matrix of D.
struct Window {
    batch: usize,
    rows: Range<usize>,
    cols: Range<usize>,
}

/// D, cut into windows of at most `rows` x `cols`.
#[derive(Clone, Copy)]
struct Windows {
    d: View,
    rows: usize,
    cols: usize,
}

impl Windows {
    /// Each spans so little of D that it can be downloaded whole.
    fn on_device(d: View) -> Self {
        Self { d, rows: (DEVICE_WINDOW / d.stride.max(1)).max(1), cols: DEVICE_WINDOW }
    }

    /// Squares, which decode the least for their sums. They are smaller if threads would be idle.
    fn on_host(d: View) -> Self {
        let squares = |side| Self { d, rows: side, cols: side };
        let mut larger = [1, 2].map(|part| squares(HOST_WINDOW_SIDE / part)).into_iter();
        larger.find(|it| it.count() >= 2 * threads::count()).unwrap_or(squares(64))
    }

    fn grid(&self) -> [usize; 2] {
        [self.d.rows.div_ceil(self.rows), self.d.cols.div_ceil(self.cols)]
    }

    fn count(&self) -> usize {
        self.d.batches * self.grid()[0] * self.grid()[1]
    }

    fn get(&self, index: usize) -> Window {
        let [down, across] = self.grid();
        let part = |index, size, extent: usize| index * size..extent.min((index + 1) * size);
        Window {
            batch: index / across / down,
            rows: part(index / across % down, self.rows, self.d.rows),
            cols: part(index % across, self.cols, self.d.cols),
        }
    }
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
    let [bias, of_a, of_b] = [operands.bias, operands.scales[0], operands.scales[1]]
        .map(|slice| slice.map(|slice| slice.bytes(0..slice.size_bytes())).transpose());
    let (bias, of_a, of_b) = (bias?, of_a?, of_b?);
    let scales = &problem.scale_tables([of_a.as_deref(), of_b.as_deref()]);
    let bounds = Bounds::new(verifier, problem, small_integers);
    let examiner = Examiner { bounds, problem, operands, results, bias, scales };
    let faults = match operands.a.host_bytes().zip(operands.b.host_bytes()) {
        Some(bytes) => {
            examiner.on_host(&HostReference { verifier, problem, operands: bytes.into(), scales })
        }
        None => examiner.on_device(DeviceReference::new(verifier, problem, operands.a.device())?),
    }?;
    let count = d.batches * d.rows * d.cols;
    results.iter().zip(faults).try_for_each(|((name, _), faults)| faults.report(name, count))
}

/// Applies the epilogue to the reference's sums, and compares. It gives the faults of each result.
struct Examiner<'a> {
    bounds: Bounds<'a>,
    problem: &'a Canonical,
    operands: &'a Operands<Slice<'a>>,
    results: &'a [(&'a str, Slice<'a>)],
    bias: Option<Cow<'a, [u8]>>,
    scales: &'a [Option<ScaleTable<'a>>; 2],
}

impl Examiner<'_> {
    fn on_host(&self, reference: &HostReference<'_>) -> Result<Vec<Faults>> {
        let windows = Windows::on_host(self.problem.d);
        let task = Task::start("verifying", windows.count());
        let examine = |index| {
            let window = windows.get(index);
            let quick = reference.quick_totals(&window, self.bounds.small_integers);
            let faults = match quick.map(|it| self.examine(&window, &it)).transpose()? {
                Some(none) if none.iter().all(|it| it.count == 0) => none,
                _ => self.examine(&window, &reference.totals(&window))?,
            };
            task.advance(1);
            Ok(faults)
        };
        threads::run(|| {
            let all = (0..windows.count()).into_par_iter().with_max_len(1).map(examine);
            all.try_reduce(|| self.no_faults(), |one, other| Ok(Faults::of_each(one, other)))
        })
    }

    fn on_device(&self, mut reference: DeviceReference) -> Result<Vec<Faults>> {
        let windows = Windows::on_device(self.problem.d);
        let task = Task::start("verifying", windows.count());
        let (mut totals, mut faults) = (Vec::new(), self.no_faults());
        for window in (0..windows.count()).map(|index| windows.get(index)) {
            totals.resize(window.rows.len() * window.cols.len(), Total::default());
            reference.totals(self.problem, self.operands, &window, &mut totals)?;
            faults = Faults::of_each(faults, self.examine(&window, &totals)?);
            task.advance(1);
        }
        Ok(faults)
    }

    fn no_faults(&self) -> Vec<Faults> {
        vec![Faults::default(); self.results.len()]
    }

    fn examine(&self, window: &Window, totals: &[Total]) -> Result<Vec<Faults>> {
        let (problem, d, batch) = (self.problem, self.problem.d, window.batch);
        let first = d.offset(batch, window.rows.start, window.cols.start);
        let last = d.offset(batch, window.rows.end - 1, window.cols.end - 1);
        let span = first * d.element.bits() / 8..(last + 1) * d.element.bits() / 8;
        let c = self.operands.c.map(|slice| slice.bytes(span.clone())).transpose()?;
        let mut steps = Vec::new();
        for (step, input) in
            problem.steps().filter_map(|(index, step)| Some((step, self.operands.steps[index]?)))
        {
            let bytes = if step.is_like_d { span.clone() } else { 0..input.size_bytes() };
            steps.push((step, input.bytes(bytes)?));
        }
        let results = self.results.iter().map(|(_, result)| result.bytes(span.clone()));
        let results = results.collect::<Result<Vec<_>>>()?;

        // The host's windows are not divided: a thread that waited for a part would start another window.
        let share = if totals.len() > HOST_WINDOW_SIDE.pow(2) { 1 << 13 } else { totals.len() };
        let (width, saturates) = (window.cols.len(), problem.saturates());
        let examine = |mut faults: Vec<Faults>, (down, totals): (usize, &[Total])| {
            for (across, total) in totals.iter().enumerate() {
                let (row, col) = (window.rows.start + down, window.cols.start + across);
                let value =
                    |bytes: &[u8]| packing::value(bytes, d.element, down * d.stride + across);
                let mut expected = self.bounds.expected(*total, || {
                    let bias = problem.bias_at(self.bias.as_deref(), batch, row, col);
                    [self.whole_scale(batch, row, col), c.as_deref().map_or(0.0, value), bias]
                });
                for (step, bytes) in &steps {
                    let input =
                        if step.is_like_d { value(bytes) } else { packing::value(bytes, F32, 0) };
                    expected = expected.after(step.operation, input, problem.scalar);
                }
                if saturates {
                    expected = expected.saturated(d.element);
                }
                for (found, faults) in results.iter().map(|it| value(it)).zip(&mut faults) {
                    if !expected.admits(found, d.element) {
                        let place =
                            if problem.swapped { [batch, col, row] } else { [batch, row, col] };
                        *faults =
                            faults.and(Faults { count: 1, first: Some((place, found, expected)) });
                    }
                }
            }
            faults
        };
        Ok(threads::run(|| {
            let rows = totals.par_chunks(width).enumerate().with_min_len(share.div_ceil(width));
            rows.fold(|| self.no_faults(), examine).reduce(|| self.no_faults(), Faults::of_each)
        }))
    }

    /// The product of those scales of an element that hold for all of K.
    fn whole_scale(&self, batch: usize, row: usize, col: usize) -> f64 {
        let of = |table: &Option<ScaleTable<'_>>, channel| match table {
            Some(table) if !table.scales.along_k() => table.at(batch, channel, 0),
            _ => 1.0,
        };
        of(&self.scales[0], row) * of(&self.scales[1], col)
    }
}

#[derive(Clone, Copy, Default)]
struct Faults {
    count: usize,
    /// The batch, row and column of the first, and what is there.
    first: Option<([usize; 3], f64, Expected)>,
}

impl Faults {
    fn and(self, other: Self) -> Self {
        let first = self.first.into_iter().chain(other.first).min_by_key(|(place, ..)| *place);
        Self { count: self.count + other.count, first }
    }

    fn of_each(one: Vec<Self>, other: Vec<Self>) -> Vec<Self> {
        one.into_iter().zip(other).map(|(one, other)| one.and(other)).collect()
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
