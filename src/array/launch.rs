//! Launching a user's kernel on arrays and on another language's numbers.

use std::ops::Range;

use super::strided::Axis;
use super::{Array, Dtype};
use crate::error::{Error, Result};
use crate::numeric::{ElementType, Number};
use crate::runtime::{Argument, Buffer, Device, Kernel, Launch, Slice, Stream, Tensor};
use crate::toolchain::{Holds, Parameter};

/// What an allocation is aligned to, on any host.
const ALIGNMENT: u64 = 16;

/// One of a kernel's arguments.
#[derive(Clone, Debug)]
#[non_exhaustive]
#[allow(clippy::large_enum_variant, reason = "most are arrays")]
pub enum Value<'a> {
    /// For a pointer to its first element; or for a `wavemma::tensor`, whose rows and columns are its last
    /// two axes.
    Array(Array<'a>),
    /// A null pointer.
    Null,
    /// A number of this type, by its bits.
    Number(Dtype, u64),
    /// For a number of any type that holds it.
    Integer(i128),
    /// For a float of any type, rounded once.
    Real(f64),
    /// For a struct.
    Bytes(&'a [u8]),
}

/// Memory that some arguments lie in.
struct Span {
    addresses: Range<u64>,
    /// On the emulator: what it held, and the copy that the kernel gets. A stray write may land past the end
    /// of that, where the emulator's own buffers have room.
    staged: Option<(Vec<u8>, Buffer)>,
}

impl Span {
    /// The `arrays` that overlap have one in common.
    fn all(device: &Device, arrays: &[&Array<'_>]) -> Result<Vec<Self>> {
        let mut spans = Vec::from_iter(arrays.iter().map(|it| it.elements.span()));
        spans.sort_by_key(|span| span.start);
        spans.dedup_by(|next, last| {
            let overlaps = next.start < last.end;
            last.end = if overlaps { last.end.max(next.end) } else { last.end };
            overlaps
        });
        let stage = |addresses: Range<u64>| {
            if device.is_gpu() {
                return Ok(Self { addresses, staged: None });
            }
            let skipped = addresses.start % ALIGNMENT;
            let mut bytes = crate::numeric::packing::zeroed::<u8>(
                (addresses.end - addresses.start + skipped).into(),
            )?;
            if !addresses.is_empty() {
                let own = &mut bytes[skipped as usize..];
                // SAFETY: an array lies in one allocation, and so do arrays that overlap.
                unsafe { own.as_mut_ptr().copy_from(addresses.start as *const u8, own.len()) };
            }
            let buffer = device.upload(&bytes)?;
            Ok(Self {
                addresses: addresses.start - skipped..addresses.end,
                staged: Some((bytes, buffer)),
            })
        };
        spans.into_iter().map(stage).collect()
    }

    fn slice<'a>(&'a self, device: &'a Device) -> Result<Slice<'a>> {
        let Range { start, end } = self.addresses;
        match &self.staged {
            Some((_, buffer)) => Ok(buffer.whole()),
            // SAFETY: the arrays' makers vouched for them.
            None => unsafe {
                Slice::from_raw(device, start as _, ElementType::U8, (end - start) as usize)
            },
        }
    }

    /// Hands back the bytes of `array` that the kernel changed. Those between its elements may be another
    /// thread's.
    fn write_back(&self, array: &Array<'_>) {
        let Some((before, buffer)) = self.staged.as_ref().filter(|_| array.is_writable) else {
            return;
        };
        let after = buffer.whole().host_bytes().expect("the emulator's memory is the host's");
        for address in array.elements.span() {
            let offset = (address - self.addresses.start) as usize;
            if after[offset] != before[offset] {
                // SAFETY: it lies within an array that may be written.
                unsafe { *(address as *mut u8) = after[offset] };
            }
        }
    }
}

enum Passed<'a> {
    Plain(Argument<'a>),
    Tensor(Box<Tensor<'a>>),
}

/// The bits of `value` as such a number, if that holds it.
fn encode(value: &Value<'_>, number: Number) -> Option<u64> {
    let (real, integer) = match *value {
        Value::Integer(integer) => (integer as f64, Some(integer)),
        Value::Real(real) => (real, None),
        _ => return None,
    };
    match (number, number.is_signed()) {
        (Number::Bool, _) => integer.filter(|it| (0..=1).contains(it)).map(|it| it as u64),
        (_, Some(is_signed)) => {
            let lowest = if is_signed { -1i128 << (number.bits() - 1) } else { 0 };
            integer
                .filter(|it| (lowest..lowest + (1 << number.bits())).contains(it))
                .map(|it| it as u64)
        }
        (Number::Element(float), _) => {
            (float.round(real).is_finite() == real.is_finite()).then(|| float.encode(real))
        }
        _ => None,
    }
}

/// The shape and the strides of the tensor that `array` is, if it is one.
fn as_tensor(array: &Array<'_>) -> Option<([usize; 3], [usize; 2])> {
    let (mut axes, size) =
        (array.elements.axes.iter().rev().copied(), array.dtype().bytes() as isize);
    let [cols, rows] = [(); 2].map(|()| axes.next().unwrap_or(Axis::ONE));
    let batch = axes.try_fold(Axis::ONE, |inner, outer| outer.merged(inner))?;
    let [batch_stride, stride] = [batch, rows].map(|axis| usize::try_from(axis.stride / size).ok());
    let has_rows = cols.stride == size || cols.size == 1 || array.elements.is_empty();
    (has_rows && array.elements.is_aligned())
        .then_some(([batch.size, rows.size, cols.size], [batch_stride?, stride?]))
}

impl Kernel {
    /// As [`launch`](Self::launch), with each value made into what its parameter takes. The emulator takes
    /// arrays on `cpu`, and leaves them as they were if the kernel has a fault.
    ///
    /// # Safety
    /// As for that.
    pub unsafe fn launch_on(
        &self,
        stream: &Stream,
        launch: Launch,
        values: &[Value<'_>],
    ) -> Result<()> {
        let device = stream.device();
        let mut arrays = Vec::new();
        for (index, value) in values.iter().enumerate() {
            if let Value::Array(array) = value {
                array.check_is_for(&self.argument_name(index), device)?;
                arrays.push(array);
            }
        }
        let spans = Span::all(device, &arrays)?;
        let span_of = |array: &Array<'_>| {
            let own = array.elements.span();
            let holds = |it: &&Span| it.addresses.start <= own.start && own.end <= it.addresses.end;
            spans.iter().find(holds).expect("each array is in a span")
        };
        let indexed = values.iter().enumerate();
        let passed = indexed.map(|(index, value)| match (value, self.parameter(index)) {
            (Value::Array(array), parameter) => {
                self.pass_array(index, array, parameter, span_of(array), device)
            }
            (Value::Null, Some(Parameter { is_pointer: true, .. }) | None) => {
                Ok(Passed::Plain(0usize.into()))
            }
            (&Value::Number(dtype, bits), _) => Ok(Passed::Plain(Argument::scalar(dtype.0, bits))),
            (&Value::Bytes(bytes), _) => Ok(Passed::Plain(Argument::bytes(bytes))),
            (_, Some(parameter)) => match (parameter.is_pointer, parameter.holds) {
                (false, Holds::Number(number)) => {
                    encode(value, number).map(|bits| Argument::scalar(number, bits))
                }
                _ => None,
            }
            .map(Passed::Plain)
            .ok_or_else(|| {
                let rule = format!(
                    "its parameter {parameter}, which cannot take {value:?}; pass that type"
                );
                Error::invalid(self.argument_name(index), rule)
            }),
            // The launch refuses it.
            (_, None) => Ok(Passed::Plain(Argument::bytes(&[]))),
        });
        let passed = passed.collect::<Result<Vec<_>>>()?;
        let arguments = passed.iter().map(|it| match it {
            Passed::Plain(argument) => *argument,
            Passed::Tensor(tensor) => tensor.as_ref().into(),
        });
        // SAFETY: passed on from the caller.
        unsafe { self.launch(stream, launch, &Vec::from_iter(arguments)) }?;
        arrays.iter().for_each(|array| span_of(array).write_back(array));
        Ok(())
    }

    fn argument_name(&self, index: usize) -> String {
        format!("argument {} of `{}`", index + 1, self.name())
    }

    fn pass_array<'a>(
        &self,
        index: usize,
        array: &Array<'_>,
        parameter: Option<Parameter>,
        span: &'a Span,
        device: &'a Device,
    ) -> Result<Passed<'a>> {
        let refuse = |rule: String| Error::invalid(self.argument_name(index), rule);
        let (own, holds) = (array.dtype().0, parameter.map(|it| it.holds));
        if let Some(parameter) = parameter {
            let takes_arrays = parameter.is_pointer || matches!(parameter.holds, Holds::Tensor(_));
            if array.is_compressed || !takes_arrays || !parameter.takes_array(own, || Ok([]))? {
                return Err(refuse(format!(
                    "it is an array of {own}, but its parameter {parameter}; convert it, or view it as that type"
                )));
            }
        }
        let bytes = [array.elements.address, array.elements.span().end]
            .map(|it| (it - span.addresses.start) as usize);
        let pointer = |number| {
            Argument::within(span.slice(device)?, bytes[0]..bytes[1], number, array.is_writable)
        };
        let Some(Holds::Tensor(number)) = holds else {
            return Ok(Passed::Plain(pointer(own)?.raw()));
        };
        let rule = "a tensor has contiguous rows, and evenly spaced matrices; make it contiguous";
        let (shape, strides) = as_tensor(array).ok_or_else(|| refuse(rule.to_owned()))?;
        Ok(Passed::Tensor(Box::new(Tensor::strided(pointer(number)?, shape, strides)?)))
    }
}
