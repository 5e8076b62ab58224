//! A kernel's arguments, as they are written on the command line.

use crate::{Argument, Device, ElementType, FileBuffer, Kernel, Tensor, bf16, f16};

use super::{Failure, Outcome};

const FORMS: &str = "write in:FILE, inout:FILE, out:FILE:TYPE:SHAPE (out:d.npy:f32:64x64), \
    or a number as TYPE:VALUE (i32:64), of bool, i8 to i64, u8 to u64, f16, bf16, f32 or f64";

pub(super) enum Value {
    Number(Argument<'static>),
    File { array: FileBuffer, is_output: bool, is_raw: bool },
}

/// A value in the form that its parameter takes.
pub(super) enum Passed<'a> {
    Plain(Argument<'a>),
    Tensor(Box<Tensor<'a>>),
}

impl Passed<'_> {
    pub fn argument(&self) -> Argument<'_> {
        match self {
            Self::Plain(argument) => *argument,
            Self::Tensor(tensor) => tensor.as_ref().into(),
        }
    }
}

fn integer(kind: &str, text: &str) -> Option<Argument<'static>> {
    fn parsed<T: std::str::FromStr + Into<Argument<'static>>>(
        text: &str,
    ) -> Option<Argument<'static>> {
        text.parse::<T>().ok().map(Into::into)
    }
    match kind {
        "bool" => text.parse::<bool>().ok().map(|flag| u8::from(flag).into()),
        "i8" => parsed::<i8>(text),
        "u8" => parsed::<u8>(text),
        "i16" => parsed::<i16>(text),
        "u16" => parsed::<u16>(text),
        "i32" => parsed::<i32>(text),
        "u32" => parsed::<u32>(text),
        "i64" => parsed::<i64>(text),
        "u64" => parsed::<u64>(text),
        _ => None,
    }
}

fn number(kind: &str, text: &str) -> crate::Result<Option<Argument<'static>>> {
    Ok(Some(match kind {
        "f16" => f16::from_bits(ElementType::F16.encode_text(text)? as u16).into(),
        "bf16" => bf16::from_bits(ElementType::Bf16.encode_text(text)? as u16).into(),
        "f32" => f32::from_bits(ElementType::F32.encode_text(text)? as u32).into(),
        "f64" => f64::from_bits(ElementType::F64.encode_text(text)?).into(),
        _ => return Ok(integer(kind, text)),
    }))
}

impl Value {
    pub fn parse(device: &Device, text: &str) -> Outcome<Self> {
        let refuse =
            |why: &dyn std::fmt::Display| Failure::Usage(format!("argument `{text}`: {why}"));
        let (malformed, explain) = (|| refuse(&FORMS), |error| refuse(&error));
        let raw = text.split_once(':').filter(|(word, _)| word.eq_ignore_ascii_case("raw"));
        let (kind, rest) =
            raw.map_or(text, |(_, rest)| rest).split_once(':').ok_or_else(malformed)?;
        let (kind, is_raw) = (kind.to_lowercase(), raw.is_some());
        let array = match kind.as_str() {
            "in" | "inout" => FileBuffer::read(device, rest).map_err(explain)?,
            "out" => {
                let [shape, element, name] = rest.rsplitn(3, ':').collect::<Vec<_>>()[..] else {
                    return Err(malformed());
                };
                let shape: Result<Vec<usize>, _> =
                    shape.split(['x', 'X', ',']).map(str::parse).collect();
                FileBuffer::zeros(device, name, element, &shape.map_err(|_| malformed())?)
                    .map_err(explain)?
            }
            kind => {
                let number = number(kind, rest.trim()).map_err(explain)?.ok_or_else(malformed)?;
                return Ok(Self::Number(if is_raw { number.raw() } else { number }));
            }
        };
        let is_output = kind != "in";
        if is_output {
            array.check_savable().map_err(explain)?;
        }
        Ok(Self::File { array, is_output, is_raw })
    }

    /// Fails if `kernel` would take it for something else. A launch checks the numbers.
    pub fn check_suits(&self, kernel: &Kernel, index: usize) -> crate::Result<()> {
        match self {
            Self::File { array, is_raw: false, .. } => array.check_suits(kernel, index),
            _ => Ok(()),
        }
    }

    pub fn passed(&mut self, kernel: &Kernel, index: usize) -> crate::Result<Passed<'_>> {
        Ok(match self {
            Self::Number(number) => Passed::Plain(*number),
            Self::File { array, is_output, .. } => match (kernel.takes_tensor(index), *is_output) {
                (true, is_written) => {
                    Passed::Tensor(Box::new(array.tensor(kernel, index, is_written)?))
                }
                (false, true) => Passed::Plain(array.buffer().into()),
                (false, false) => Passed::Plain((&*array.buffer()).into()),
            },
        })
    }

    pub fn output(&self) -> Option<&FileBuffer> {
        match self {
            Self::File { array, is_output: true, .. } => Some(array),
            _ => None,
        }
    }
}
