//! A compressed matrix as a `.safetensors` file. `docs/sparsity.md` defines the format.

use std::collections::HashMap;
use std::path::Path;

use super::file::open_regular;
use super::{CompressedMatrix, MatrixFile, safetensors};
use crate::error::{Error, Result};

const FORMAT: &str = "wavemma-2:4";
const VERSION: &str = "1";
const TENSORS: [&str; 2] = ["values", "indices"];

/// The file's metadata, if it says that it is of this format.
pub(super) fn metadata(path: &Path) -> Option<HashMap<String, String>> {
    safetensors::metadata(path).filter(|all| all.get("format").is_some_and(|it| it == FORMAT))
}

impl MatrixFile {
    /// Whether it names a whole file that holds a [`CompressedMatrix`].
    pub fn is_compressed(&self) -> bool {
        self.tensor.is_none() && metadata(&self.path).is_some()
    }

    fn check_whole(&self) -> Result<()> {
        if self.is_safetensors() && self.tensor.is_none() {
            return Ok(());
        }
        let rule =
            "a compressed matrix is a whole FILE.safetensors, with no tensor's name after it";
        Err(Error::invalid(self, rule))
    }

    /// Reads a compressed matrix, and checks every index.
    pub fn load_compressed(&self) -> Result<CompressedMatrix> {
        let (cols, [values, indices]) = self.compressed_parts()?;
        let matrix = CompressedMatrix::from_parts(cols, values.load(None)?, indices.load(None)?);
        matrix.map_err(|error| match error {
            Error::Invalid { rule, .. } => Error::invalid(self, rule),
            other => other,
        })
    }

    /// Its columns, and the tensors of its values and its indices.
    pub(super) fn compressed_parts(&self) -> Result<(usize, [Self; 2])> {
        self.check_whole()?;
        let refuse = |rule: String| Error::invalid(self, rule);
        let Some(metadata) = metadata(&self.path) else {
            safetensors::check_header(&open_regular(&self.path)?, &self.to_string())?;
            return Err(refuse("it is not compressed; `wavemma sparse compress` does that".into()));
        };
        let field = |name: &str| metadata.get(name).map_or("", String::as_str);
        if field("version") != VERSION {
            return Err(refuse(format!(
                "its format has version {:?}, and this wavemma reads version {VERSION}; update wavemma",
                field("version")
            )));
        }
        let cols = field("cols").parse().map_err(|_| {
            refuse(format!("its metadata has cols = {:?}, which is no count", field("cols")))
        })?;
        Ok((cols, TENSORS.map(|name| Self { tensor: Some(name.to_owned()), ..self.clone() })))
    }

    /// As [`save`](Self::save), for a compressed matrix.
    pub fn save_compressed(&self, matrix: &CompressedMatrix) -> Result<()> {
        self.check_whole()?;
        let cols = matrix.cols().to_string();
        let fields = [("format", FORMAT), ("version", VERSION), ("cols", &cols)];
        let metadata = fields.map(|(key, value)| (key.to_owned(), value.to_owned())).into();
        self.check_replaces_only(matrix.values().form().number, &TENSORS)?;
        let parts = [(TENSORS[0], matrix.values()), (TENSORS[1], matrix.indices())];
        let tensors = parts.map(|(name, part)| (name, part.form(), part.bytes()));
        self.replace(|file| safetensors::write(file, &tensors, Some(metadata)))
    }
}
