//! Quantising floats, each to the nearest weight that its group's scale allows.

use rayon::prelude::*;

use super::Weights;
use super::format::{Format, Offsets, STEP, Scaling, Storage};
use super::order::Line;
use crate::error::{Error, Result};
use crate::matrix::Matrix;
use crate::numeric::ElementType::{self, E4M3, F16, F32};

/// The code of the least number of the type that is at least `value`, which is not negative.
fn rounded_up(element: ElementType, value: f64) -> u32 {
    let code = element.encode_saturating(value);
    let is_short = element.decode(code) < value && element.decode(code + 1).is_finite();
    code as u32 + u32::from(is_short)
}

/// The least and the greatest of `values` and zero.
fn range(values: &[f64]) -> [f64; 2] {
    values.iter().fold([0.0f64; 2], |[low, high], it| [low.min(*it), high.max(*it)])
}

/// The least scale at which no number of that range is more than half a step from a code.
fn least_scale(format: Format, [low, high]: [f64; 2]) -> f64 {
    let steps = f64::from((1 << format.codes.bits()) - 1);
    match (format.codes.float(), format.offsets) {
        (Some(element), _) => high.max(-low) / element.decode(element.encode_saturating(f64::MAX)),
        (_, Offsets::Middle) => high.max(-low) / (steps / 2.0),
        _ => (high - low) / steps,
    }
}

/// MXFP4's scales are powers of two, and NVFP4's are e4m3.
fn is_mx(format: Format) -> bool {
    format.depth == 32
}

fn channel_scale(format: Format, range: [f64; 2]) -> f32 {
    let least = least_scale(format, range);
    let scale = match format.scaling {
        Scaling::Channel => least,
        Scaling::Folded if is_mx(format) => (least.log2().ceil() - 12.0).exp2(),
        Scaling::Folded => least / 448.0,
        _ => 1.0,
    };
    f32::from_bits(rounded_up(F32, scale)).max(f32::MIN_POSITIVE)
}

/// `values` are already divided by their channel's scale, and `whole` is the range of all the channel's.
fn round_line(format: Format, values: &[f64], whole: [f64; 2], line: &mut Line) {
    const MOST_NESTED: f64 = 63.0;
    let mut ranges = Vec::from_iter(values.chunks(format.depth).map(range));
    let nest = |wanted: Vec<f64>, to: &mut [u32]| {
        let shared = rounded_up(F16, range(&wanted)[1] / MOST_NESTED);
        let unit = F16.decode(shared.into());
        to.iter_mut()
            .zip(wanted)
            .for_each(|(to, it)| *to = (it / unit).ceil().min(MOST_NESTED) as u32);
        shared
    };
    if format.offsets == Offsets::Minima {
        line.shared[1] = nest(ranges.iter().map(|it| -it[0]).collect(), &mut line.offsets);
        ranges
            .iter_mut()
            .zip(0..)
            .for_each(|(it, group)| it[0] = -f64::from(line.numbers(format, group)[2]));
    }
    let wanted = Vec::from_iter(ranges.iter().map(|it| least_scale(format, *it)));
    let stored = |wanted: f64| match format.scaling.float() {
        Some(element) => rounded_up(element, wanted),
        None if is_mx(format) => F16.encode(wanted.log2().ceil().max(-13.0).exp2()) as u32 >> 7,
        None => F16.encode(E4M3.decode(rounded_up(E4M3, wanted).max(1).into())) as u32 >> 7,
    };
    match format.scaling {
        Scaling::Nested => line.shared[0] = nest(wanted, &mut line.scales),
        Scaling::Channel => ranges.fill(whole),
        _ => line.scales.iter_mut().zip(wanted).for_each(|(to, it)| *to = stored(it)),
    }
    let top = f64::from((1 << format.codes.bits()) - 1);
    for (group, values) in values.chunks(format.depth).enumerate() {
        let scale = f64::from(line.numbers(format, group)[0]);
        let steps = |value: f64| if scale == 0.0 { 0.0 } else { value / scale };
        if format.offsets == Offsets::Zeros {
            line.offsets[group] = steps(-ranges[group][0]).round_ties_even().min(top) as u32;
        }
        let [_, zero, minimum] = line.numbers(format, group).map(f64::from);
        for (code, value) in line.codes[group * format.depth..].iter_mut().zip(values) {
            *code = match format.codes.float() {
                Some(element) => element.encode_saturating(steps(*value)) as u8,
                None => (steps(value + minimum).round_ties_even() + zero).min(top) as u8,
            };
        }
    }
}

impl Weights {
    /// Rounds each element of an N x K `matrix` to the nearest weight of this `format`. Each group gets the least
    /// scale that covers it. It refuses an infinity, a NaN, and a number beyond the format's scales.
    pub fn quantize(matrix: &Matrix, format: Format) -> Result<Self> {
        let storage = Storage::new(
            Format { is_permuted: false, ..format },
            [1, matrix.rows(), matrix.cols()],
        )?;
        let value = |row, col| matrix.element_type().decode(matrix.code(row, col));
        let largest = match format.scaling {
            Scaling::F16 | Scaling::Nested => half::f16::MAX.into(),
            _ => 1e37,
        };
        let ranges = crate::threads::run(|| {
            let of_row = |row| {
                let values = Vec::from_iter((0..matrix.cols()).map(|col| value(row, col)));
                let Some(col) = values.iter().position(|it| it.is_nan() || it.abs() > largest)
                else {
                    return Ok(range(&values));
                };
                let rule = format!(
                    "({row}, {col}) is {}, but {format} takes numbers up to {largest:e}; mend or scale it",
                    values[col]
                );
                Err(Error::invalid("weights", rule))
            };
            (0..matrix.rows()).into_par_iter().map(of_row).collect::<Result<Vec<_>>>()
        })?;
        Self::build(storage, &[], |row| {
            let (outer, whole) = (channel_scale(format, ranges[row]), ranges[row]);
            let scaled = move |value: f64| value / f64::from(outer);
            (outer, move |step, line: &mut Line| {
                let values =
                    (step * STEP..matrix.cols()).take(STEP).map(|col| scaled(value(row, col)));
                round_line(format, &Vec::from_iter(values), whole.map(scaled), line);
            })
        })
    }
}
