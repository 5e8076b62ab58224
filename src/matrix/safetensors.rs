//! One tensor of a `.safetensors` file, read without the rest.

use std::collections::HashMap;
use std::fs::File;
use std::io::{self, Read, Write};
use std::path::Path;

use safetensors::Dtype;
use safetensors::tensor::{Metadata, TensorInfo};

use super::file::not_among;
use super::stored::{Form, Stored};
use crate::error::{Error, Result};
use crate::numeric::ElementType::*;
use crate::numeric::Number::{self, Element};

/// The format's own limit.
const LONGEST_HEADER: u64 = 100_000_000;

const TYPES: &[(Dtype, Number)] = &[
    (Dtype::F64, Element(F64)),
    (Dtype::F32, Element(F32)),
    (Dtype::F32, Element(Tf32)),
    (Dtype::F16, Element(F16)),
    (Dtype::BF16, Element(Bf16)),
    (Dtype::I32, Element(I32)),
    (Dtype::I8, Element(I8)),
    (Dtype::U8, Element(U8)),
    (Dtype::BOOL, Number::Bool),
    (Dtype::F8_E4M3, Element(E4M3)),
    (Dtype::F8_E5M2, Element(E5M2)),
    (Dtype::F8_E4M3FNUZ, Element(E4M3Fnuz)),
    (Dtype::F8_E5M2FNUZ, Element(E5M2Fnuz)),
    (Dtype::F8_E8M0, Element(E8M0)),
    (Dtype::I16, Number::Integer { bits: 16, signed: true }),
    (Dtype::I64, Number::Integer { bits: 64, signed: true }),
    (Dtype::U16, Number::Integer { bits: 16, signed: false }),
    (Dtype::U32, Number::Integer { bits: 32, signed: false }),
    (Dtype::U64, Number::Integer { bits: 64, signed: false }),
];

pub(super) fn dtype(number: Number) -> Option<Dtype> {
    TYPES.iter().find_map(|&(dtype, own)| (own == number).then_some(dtype))
}

/// The header's length and contents.
fn read_header(mut file: &File) -> io::Result<(u64, Metadata)> {
    let mut length = [0; 8];
    file.read_exact(&mut length)?;
    let length = u64::from_le_bytes(length);
    if length > LONGEST_HEADER {
        return Err(io::Error::other(format!("its header claims {length} bytes")));
    }
    Ok((length, serde_json::from_reader(io::BufReader::new(file.take(length)))?))
}

pub(super) fn check_header(file: &File, subject: &str) -> Result<(u64, Metadata)> {
    read_header(file).map_err(|cause| {
        Error::invalid(
            subject,
            format!(
                "it is truncated, or not a safetensors file ({cause}); save or download it again"
            ),
        )
    })
}

/// `None` for all but a regular file with a whole header.
pub(super) fn header_at(path: &Path) -> Option<Metadata> {
    path.is_file().then(|| Some(read_header(&File::open(path).ok()?).ok()?.1))?
}

pub(super) fn metadata(path: &Path) -> Option<HashMap<String, String>> {
    header_at(path)?.metadata().clone()
}

/// With no `tensor` named, the file must hold exactly one.
pub(super) fn open(file: File, tensor: Option<&str>, subject: &str) -> Result<Stored> {
    let (length, metadata) = check_header(&file, subject)?;
    let names = metadata.offset_keys();
    let name = tensor.or(names.first().filter(|_| names.len() == 1).map(String::as_str));
    let Some((name, info)) = name.and_then(|name| Some((name, metadata.info(name)?))) else {
        return Err(not_among(subject, "tensor", tensor, names));
    };
    let &(_, number) = TYPES.iter().find(|(dtype, _)| *dtype == info.dtype).ok_or_else(|| {
        let rule =
            format!("it holds {}, which cannot be read; save it as float32, say", info.dtype);
        Error::invalid(subject, rule)
    })?;
    Ok(Stored {
        file,
        start: (8 + length).saturating_add(info.data_offsets.0 as u64),
        form: Form::new(number, info.shape.iter().map(|&extent| extent as u64).collect()),
        tensor: Some(name.to_owned()),
    })
}

/// Writes each tensor under its name. Each is row-major, and its type has a [`dtype`].
pub(super) fn write(
    file: &mut File,
    tensors: &[(&str, Form, &[u8])],
    metadata: Option<HashMap<String, String>>,
) -> io::Result<()> {
    let (mut infos, mut end) = (Vec::new(), 0);
    for (name, form, bytes) in tensors {
        let dtype = dtype(form.number).ok_or(io::ErrorKind::InvalidInput)?;
        let shape = form.shape.iter().map(|&extent| extent as usize).collect();
        infos.push((
            name.to_string(),
            TensorInfo { dtype, shape, data_offsets: (end, end + bytes.len()) },
        ));
        end += bytes.len();
    }
    let mut header =
        serde_json::to_vec(&Metadata::new(metadata, infos).map_err(io::Error::other)?)?;
    header.resize(header.len().next_multiple_of(8), b' ');
    file.write_all(&[&(header.len() as u64).to_le_bytes(), &*header].concat())?;
    tensors.iter().try_for_each(|(_, _, bytes)| file.write_all(bytes))
}
