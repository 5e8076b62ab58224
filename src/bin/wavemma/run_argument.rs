//! A kernel's arguments, as they are written on the command line.

use wavemma::{Argument, Device, FileBuffer, bf16, f16};

use crate::{Failure, Outcome};

const FORMS: &str = "write in:FILE, inout:FILE, out:FILE:TYPE:SHAPE (out:d.npy:f32:64x64), \
    or a number as TYPE:VALUE (i32:64), of bool, i8 to i64, u8 to u64, f16, bf16, f32 or f64";

pub enum Value {
    Number(Argument<'static>),
    Input(FileBuffer),
    Output(FileBuffer),
}

fn number(kind: &str, text: &str) -> Option<Argument<'static>> {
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
        "f16" => parsed::<f16>(text),
        "bf16" => parsed::<bf16>(text),
        "f32" => parsed::<f32>(text),
        "f64" => parsed::<f64>(text),
        _ => None,
    }
}

impl Value {
    pub fn parse(device: &Device, text: &str) -> Outcome<Self> {
        let malformed = || Failure::Usage(format!("argument `{text}`: {FORMS}"));
        let (kind, rest) = text.split_once(':').ok_or_else(malformed)?;
        let output = match kind.to_lowercase().as_str() {
            "in" => return Ok(Self::Input(FileBuffer::read(device, rest)?)),
            "inout" => FileBuffer::read(device, rest)?,
            "out" => {
                let [shape, element, name] = rest.rsplitn(3, ':').collect::<Vec<_>>()[..] else {
                    return Err(malformed());
                };
                let shape: Result<Vec<usize>, _> =
                    shape.split(['x', 'X', ',']).map(str::parse).collect();
                FileBuffer::zeros(device, name, element, &shape.map_err(|_| malformed())?)?
            }
            kind => return number(kind, rest).map(Self::Number).ok_or_else(malformed),
        };
        output.check_savable()?;
        Ok(Self::Output(output))
    }

    pub fn argument(&mut self) -> Argument<'_> {
        match self {
            Self::Number(number) => *number,
            Self::Input(file) => (&*file.buffer()).into(),
            Self::Output(file) => file.buffer().into(),
        }
    }

    pub fn save(&self) -> wavemma::Result<()> {
        match self {
            Self::Output(file) => file.save(),
            _ => Ok(()),
        }
    }
}
