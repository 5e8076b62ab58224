//! One tensor of a `.gguf` file, read without the rest.

use std::fs::File;
use std::io::BufReader;
use std::path::Path;
use std::sync::LazyLock;

use gguf_rs_lib::format::types::GGUFTensorType as Type;
use gguf_rs_lib::reader::{GGUFFileReader, GGUFReaderConfig};
use regex_lite::Regex;

use super::file::open_regular;
use super::stored::{Form, Stored};
use crate::error::{Error, Result};
use crate::numeric::ElementType::*;
use crate::numeric::Number::{self, Element};

const MOST_PARTS: usize = 4096;

pub(super) struct Tensor {
    file: File,
    name: String,
    pub kind: Type,
    /// With the axis that runs fastest last.
    pub shape: Vec<u64>,
    start: u64,
    size_bytes: u64,
}

/// The file, and if its name says that it is one part of a model, the others.
fn parts(path: &Path) -> impl Iterator<Item = std::path::PathBuf> {
    static PART: LazyLock<Regex> =
        LazyLock::new(|| Regex::new(r"^(.*-)\d{5}(-of-(\d{5})\.gguf)$").expect("it is valid"));
    let name = path.file_name().unwrap_or_default().to_string_lossy();
    let others = PART.captures(&name).map(|found| {
        let (_, [stem, ending, count]) = found.extract();
        let count = count.parse().unwrap_or(0).min(MOST_PARTS);
        Vec::from_iter(
            (1..=count).map(|part| path.with_file_name(format!("{stem}{part:05}{ending}"))),
        )
    });
    std::iter::once(path.to_owned())
        .chain(others.into_iter().flatten().filter(move |it| it != path))
}

impl Tensor {
    /// `name` may leave out `.weight`. With none, the file must hold exactly one.
    pub(super) fn open(path: &Path, name: Option<&str>, subject: &str) -> Result<Self> {
        let damaged = |cause| {
            let rule = format!(
                "it is truncated, or not a little-endian GGUF file ({cause}); download it again"
            );
            Error::invalid(subject, rule)
        };
        let mut names = Vec::new();
        for part in parts(path) {
            let file = open_regular(&part)?;
            // What is cut off another tensor does this one no harm.
            let config = GGUFReaderConfig { validate_integrity: false, ..Default::default() };
            let reader =
                GGUFFileReader::with_config(BufReader::new(&file), config).map_err(damaged)?;
            let found = match (name, reader.tensor_infos()) {
                (Some(name), _) => reader
                    .get_tensor_info(name)
                    .or(reader.get_tensor_info(&format!("{name}.weight"))),
                (None, [only]) => Some(only),
                (None, _) => None,
            };
            let Some(info) = found else {
                names.extend(reader.tensor_names().into_iter().map(str::to_owned));
                continue;
            };
            let (name, kind, shape) = (
                info.name().to_owned(),
                info.tensor_type(),
                info.shape().dims().iter().rev().copied().collect(),
            );
            let start = reader.tensor_data_offset().saturating_add(info.data_offset());
            let size_bytes = info.checked_expected_data_size().map_err(damaged)?;
            drop(reader);
            return Ok(Self { file, name, kind, shape, start, size_bytes });
        }
        Err(super::file::not_among(subject, "tensor", name, names))
    }

    /// `None` if it is quantised.
    fn number(&self) -> Option<Number> {
        Some(match self.kind {
            Type::F64 => Element(F64),
            Type::F32 => Element(F32),
            Type::F16 => Element(F16),
            Type::BF16 => Element(Bf16),
            Type::I8 => Element(I8),
            Type::I32 => Element(I32),
            Type::I16 => Number::Integer { bits: 16, signed: true },
            Type::I64 => Number::Integer { bits: 64, signed: true },
            _ => return None,
        })
    }

    pub(super) fn is_quantized(&self) -> bool {
        self.number().is_none()
    }

    fn as_stored(&self, form: Form, subject: &str) -> Result<Stored> {
        let file = self.file.try_clone().map_err(Error::io("read", subject))?;
        Ok(Stored { file, start: self.start, form, tensor: Some(self.name.clone()) })
    }

    /// One of a plain type.
    pub(super) fn stored(&self, subject: &str) -> Result<Stored> {
        let rule = || {
            format!(
                "it holds {}, which is quantised; use it as the weights of a product",
                self.kind.name()
            )
        };
        let number = self.number().ok_or_else(|| Error::invalid(subject, rule()))?;
        self.as_stored(Form::new(number, self.shape.clone()), subject)
    }

    /// Its blocks, of which each row has a whole number.
    pub(super) fn bytes(&self, subject: &str) -> Result<Vec<u8>> {
        let (block, depth) =
            (self.kind.block_size() as u64, self.shape.last().copied().unwrap_or(0));
        if self.shape.contains(&0) || !depth.is_multiple_of(block) {
            let rule = format!(
                "its shape is {:?}, but a row of {} is whole blocks of {block}",
                self.shape,
                self.kind.name()
            );
            return Err(Error::invalid(subject, rule));
        }
        self.as_stored(Form::new(Element(U8), vec![self.size_bytes]), subject)?.read_bytes(subject)
    }
}
