//! From whole accumulators to elements of D, a piece of a row at a time while it is in the first cache.

use std::marker::PhantomData;
use std::ops::Range;

use half::f16;
use half::slice::HalfFloatSliceExt;
use num_traits::{AsPrimitive, Float};

use super::activation;
use super::kernel::{LINE_BYTES, prefetch};
use super::machine::Level;
use crate::numeric::{ElementType, packing};
use crate::ops::gemm::problem::{Activation, Canonical, Operands, Operation, ScaleTable};

const PIECE: usize = 256;

/// Rows of accumulators, `stride` bytes apart.
pub(crate) struct Accumulators<'a> {
    pub element: ElementType,
    pub bytes: &'a [u8],
    pub stride: usize,
}

pub(crate) struct Epilogue<'a> {
    level: Level,
    problem: &'a Canonical,
    operands: &'a Operands<&'a [u8]>,
    /// Of A and B, if they hold for the whole depth.
    scales: [Option<&'a ScaleTable<'a>>; 2],
    is_plain: bool,
    d: *mut u8,
    _d: PhantomData<&'a mut [u8]>,
}

// SAFETY: D is written only by unsafe code that keeps to a rectangle of its own.
unsafe impl Sync for Epilogue<'_> {}

/// The type of the arithmetic.
trait Scalar: Float + bytemuck::Pod + AsPrimitive<f32> + AsPrimitive<f64> + From<f32> {
    fn of_f64(value: f64) -> Self;
    fn activate(activation: Activation, values: &mut [Self]);
    /// Rounds each once.
    fn store(values: &[Self], element: ElementType, to: &mut [u8]);
}

impl Scalar for f32 {
    #[inline(always)]
    fn of_f64(value: f64) -> Self {
        value as f32
    }

    #[inline(always)]
    fn activate(activation: Activation, values: &mut [Self]) {
        activation::apply(activation, values);
    }

    #[inline(always)]
    fn store(values: &[Self], element: ElementType, to: &mut [u8]) {
        match element {
            ElementType::F32 => write(to, values, f32::to_le_bytes),
            ElementType::Bf16 => write(to, values, |value| {
                let bits = value.to_bits();
                let nearest = bits.wrapping_add(0x7FFF + (bits >> 16 & 1));
                ((if value.is_nan() { bits | 1 << 22 } else { nearest } >> 16) as u16).to_le_bytes()
            }),
            ElementType::F16 if to.as_ptr().cast::<f16>().is_aligned() => {
                bytemuck::cast_slice_mut::<_, f16>(to).convert_from_f32_slice(values)
            }
            ElementType::I8 => write(to, values, |value| [value.round_ties_even() as i8 as u8]),
            ElementType::U8 => write(to, values, |value| [value.round_ties_even() as u8]),
            _ => encode(values, element, to),
        }
    }
}

impl Scalar for f64 {
    #[inline(always)]
    fn of_f64(value: f64) -> Self {
        value
    }

    #[inline(always)]
    fn activate(activation: Activation, values: &mut [Self]) {
        match activation {
            Activation::None => {}
            Activation::Relu => update(values, |x| if x < 0.0 { 0.0 } else { x }),
            _ => update(values, |x| activation.apply(x)),
        }
    }

    #[inline(always)]
    fn store(values: &[Self], element: ElementType, to: &mut [u8]) {
        match element {
            ElementType::F64 => write(to, values, f64::to_le_bytes),
            ElementType::F32 => write(to, values, |value| (value as f32).to_le_bytes()),
            ElementType::I32 => {
                write(to, values, |value| (value.round_ties_even() as i32).to_le_bytes())
            }
            _ => encode(values, element, to),
        }
    }
}

#[inline(always)]
fn update<T: Copy>(values: &mut [T], change: impl Fn(T) -> T) {
    for value in values {
        *value = change(*value);
    }
}

#[inline(always)]
fn write<T: Copy, const N: usize>(to: &mut [u8], values: &[T], bytes: impl Fn(T) -> [u8; N]) {
    for (to, value) in to.as_chunks_mut().0.iter_mut().zip(values) {
        *to = bytes(*value);
    }
}

#[cold]
fn encode<T: Scalar>(values: &[T], element: ElementType, to: &mut [u8]) {
    for (index, value) in values.iter().enumerate() {
        match element.bits() {
            8 => to[index] = element.encode_saturating(value.as_()) as u8,
            _ => packing::set_value(to, element, index, value.as_()),
        }
    }
}

/// Replaces each value by `mix(value, other)`, with the others from the start of `from`.
#[inline(always)]
fn combine<T: Scalar>(
    values: &mut [T],
    from: &[u8],
    element: ElementType,
    mix: impl Fn(T, T) -> T,
) {
    macro_rules! each {
        (|$bytes:ident| $other:expr) => {
            for (value, &$bytes) in values.iter_mut().zip(from.as_chunks().0) {
                *value = mix(*value, $other);
            }
        };
    }
    match element {
        ElementType::F64 => each!(|bytes| T::of_f64(f64::from_le_bytes(bytes))),
        ElementType::I32 => each!(|bytes| T::of_f64(i32::from_le_bytes(bytes).into())),
        ElementType::F32 => each!(|bytes| f32::from_le_bytes(bytes).into()),
        ElementType::Bf16 => {
            each!(|bytes| f32::from_bits(u32::from(u16::from_le_bytes(bytes)) << 16).into())
        }
        ElementType::F16 => each!(|bytes| f16::from_le_bytes(bytes).to_f32().into()),
        _ => each!(|bytes| T::of_f64(element.decode(u8::from_le_bytes(bytes).into()))),
    }
}

#[inline(always)]
fn scale_columns<T: Scalar>(values: &mut [T], table: &ScaleTable<'_>, batch: usize, first: usize) {
    let block = table.scales.channels;
    if block == 1 {
        let from = &table.bytes[table.view.offset(batch, first, 0) * size_of::<f32>()..];
        return combine(values, from, ElementType::F32, |x, scale| x * scale);
    }
    let (head, rest) = values.split_at_mut(values.len().min(block - first % block));
    let mut col = first;
    for run in std::iter::once(head).chain(rest.chunks_mut(block)) {
        let scale = T::of_f64(table.at(batch, col, 0));
        update(run, |x| x * scale);
        col += run.len();
    }
}

impl<'a> Epilogue<'a> {
    pub(crate) fn new(
        level: Level,
        problem: &'a Canonical,
        operands: &'a Operands<&'a [u8]>,
        scales: &'a [Option<ScaleTable<'a>>; 2],
        d: &'a mut [u8],
    ) -> Self {
        assert!(problem.d.element.bytes(problem.d.span() as usize) <= d.len() as u128);
        let is_plain = !problem.has_epilogue();
        let scales = scales.each_ref().map(|it| it.as_ref().filter(|it| !it.scales.along_k()));
        Self { level, problem, operands, scales, is_plain, d: d.as_mut_ptr(), _d: PhantomData }
    }

    /// Whether D is just the accumulators, which have this type.
    pub(crate) fn is_plain_copy_of(&self, accumulators: ElementType) -> bool {
        self.is_plain && self.problem.d.element == accumulators
    }

    /// Where an element of D is, and the bytes to the one below it.
    pub(crate) fn address(&self, batch: usize, row: usize, col: usize) -> (*mut u8, usize) {
        let (view, size) = (&self.problem.d, self.problem.d.element.bits() / 8);
        (self.d.wrapping_add(view.offset(batch, row, col) * size), view.stride.wrapping_mul(size))
    }

    /// Starts a rectangle of D on its way to the cache. A burst of stores to lines that are not there
    /// would hold up the next tile's.
    pub(crate) fn prefetch(&self, batch: usize, rows: Range<usize>, cols: &Range<usize>) {
        let bytes = cols.len() * self.problem.d.element.bits() / 8;
        for row in rows {
            let (first, _) = self.address(batch, row, cols.start);
            (0..bytes).step_by(LINE_BYTES).for_each(|it| prefetch(first.wrapping_add(it), true));
        }
    }

    /// # Safety
    /// The rectangle lies in D, and no other thread touches it.
    #[allow(clippy::unnecessary_lazy_evaluations, reason = "each row would zero an array")]
    pub(crate) unsafe fn finish(
        &self,
        batch: usize,
        rows: Range<usize>,
        cols: Range<usize>,
        accumulators: Accumulators<'_>,
    ) {
        let (element, width) = (self.problem.d.element, cols.len());
        let (start, stride) = self.address(batch, rows.start, cols.start);
        let [size, word] = [element, accumulators.element].map(|element| element.bits() / 8);
        self.level.enter(
            #[inline(always)]
            || {
                let (mut singles, mut doubles) = (None, None);
                for (index, row) in rows.enumerate() {
                    // SAFETY: passed on from the caller.
                    let to = unsafe {
                        std::slice::from_raw_parts_mut(start.add(index * stride), width * size)
                    };
                    let bytes = &accumulators.bytes[index * accumulators.stride..][..width * word];
                    let (at, accumulators) =
                        ([batch, row, cols.start], Accumulators { bytes, ..accumulators });
                    if self.is_plain_copy_of(accumulators.element) {
                        to.copy_from_slice(bytes);
                    } else if self.is_plain && accumulators.element == ElementType::F32 {
                        f32::store(bytemuck::cast_slice(bytes), element, to);
                    } else if self.problem.scalar == ElementType::F32 {
                        self.finish_row(
                            at,
                            accumulators,
                            to,
                            singles.get_or_insert_with(|| [0f32; PIECE]),
                        );
                    } else {
                        self.finish_row(
                            at,
                            accumulators,
                            to,
                            doubles.get_or_insert_with(|| [0f64; PIECE]),
                        );
                    }
                }
            },
        );
    }

    #[inline(always)]
    fn finish_row<T: Scalar>(
        &self,
        [batch, row, first]: [usize; 3],
        accumulators: Accumulators<'_>,
        to: &mut [u8],
        room: &mut [T; PIECE],
    ) {
        let (problem, operands, d) = (self.problem, self.operands, self.problem.d);
        let [size, word] = [d.element, accumulators.element].map(|element| element.bits() / 8);
        let row_scale = self.scales[0].map_or(1.0, |table| table.at(batch, row, 0));
        let (alpha, beta) = (T::of_f64(problem.alpha * row_scale), T::of_f64(problem.beta));
        for (index, to) in to.chunks_mut(PIECE * size).enumerate() {
            let (col, values) = (first + index * PIECE, &mut room[..to.len() / size]);
            let offset = d.offset(batch, row, col) * size;
            if problem.alpha == 0.0 {
                values.fill(T::zero());
            } else {
                combine(
                    values,
                    &accumulators.bytes[index * PIECE * word..],
                    accumulators.element,
                    |_, sum| alpha * sum,
                );
                if let Some(table) = self.scales[1] {
                    scale_columns(values, table, batch, col);
                }
            }
            if problem.adds_c() {
                let c = operands.c.map_or(&*to, |c| &c[offset..]);
                combine(values, c, d.element, |x, c| x + beta * c);
            }
            match operands.bias {
                Some(_) if problem.bias_per_row => {
                    let bias = T::of_f64(problem.bias_at(operands.bias, batch, row, col));
                    update(values, |x| x + bias);
                }
                Some(bias) => {
                    let element = problem.bias_element();
                    combine(
                        values,
                        &bias[problem.bias_index(batch, row, col) * element.bits() / 8..],
                        element,
                        |x, bias| x + bias,
                    )
                }
                None => {}
            }
            T::activate(problem.activation, values);
            for (step, input) in
                problem.steps().filter_map(|(index, step)| Some((step, operands.steps[index]?)))
            {
                let one = || T::of_f64(packing::value(input, ElementType::F32, 0));
                match (step.operation, (!step.is_like_d).then(one)) {
                    (Operation::Multiply, Some(factor)) => update(values, |x| x * factor),
                    (Operation::Add, Some(term)) => update(values, |x| x + term),
                    (Operation::Multiply, None) => {
                        combine(values, &input[offset..], d.element, |x, y| x * y)
                    }
                    (Operation::Add, None) => {
                        combine(values, &input[offset..], d.element, |x, y| x + y)
                    }
                }
            }
            T::store(values, d.element, to);
        }
    }
}
