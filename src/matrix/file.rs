//! Naming a matrix in a file, and loading it.

use std::fs::{self, File};
use std::path::{Path, PathBuf};
use std::str::FromStr;
use std::{fmt, io};

use super::stored::{Form, Stored, read_up_to};
use super::{Matrix, gguf, npy, safetensors};
use crate::error::{Error, Result};
use crate::numeric::ElementType;

const TWO_AXES: &str = "a matrix has two dimensions; reshape or index it";
#[cfg(feature = "cli")]
const THREE_AXES: &str = "the matrices of groups have three dimensions; stack them";

/// `FILE.npy`, `FILE.safetensors:TENSOR` or `FILE.gguf:TENSOR`.
///
/// A file with one tensor needs no name after it. For reading, a checkpoint's folder or index may
/// stand for its `.safetensors` files.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct MatrixFile {
    pub(super) path: PathBuf,
    pub(super) tensor: Option<String>,
    pub(super) container: Container,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Container {
    Npy,
    Safetensors,
    Gguf,
}

impl FromStr for MatrixFile {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        let lower = text.to_ascii_lowercase();
        let after =
            |extension: &str| lower.find(extension).map(|start| start + extension.len() - 1);
        // Model hubs' caches keep files under their hashes, with no extension.
        let colon = after(".safetensors:").or(after(".gguf:")).or_else(|| {
            text.rfind(':')
                .filter(|&colon| !Path::new(text).exists() && Path::new(&text[..colon]).exists())
        });
        Ok(match colon {
            Some(colon) => Self::tensor_in(&text[..colon], &text[colon + 1..]),
            None => {
                let named = [(".safetensors", Container::Safetensors), (".gguf", Container::Gguf)];
                let container =
                    named.iter().find(|it| lower.ends_with(it.0)).map_or(Container::Npy, |it| it.1);
                Self { path: text.into(), tensor: None, container }
            }
        })
    }
}

pub(super) fn open_regular(path: &Path) -> Result<File> {
    let not_a_file = || io::Error::other("it is not a regular file");
    let opened = fs::metadata(path)
        .and_then(|found| if found.is_file() { File::open(path) } else { Err(not_a_file()) });
    opened.map_err(Error::io("read", path))
}

/// The error for a `name` that is none of `names`, or for no name at all.
pub(super) fn not_among(
    subject: &str,
    kind: &'static str,
    name: Option<&str>,
    mut names: Vec<String>,
) -> Error {
    names.sort();
    let rule = match name {
        Some(name) => Error::unknown(kind, name, names.iter().map(String::as_str)).to_string(),
        None => format!(
            "it holds {} {kind}s; name one after a colon, such as {}",
            names.len(),
            names[..names.len().min(5)].join(", ")
        ),
    };
    Error::invalid(subject, rule)
}

impl fmt::Display for MatrixFile {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}", self.path.display())?;
        self.tensor.iter().try_for_each(|tensor| write!(f, ":{tensor}"))
    }
}

/// Matrices of one size.
#[cfg(feature = "cli")]
pub(crate) struct Stack {
    /// Those of them all, row-major.
    pub rows: Matrix,
    /// From matrix to matrix, and from row to row.
    pub strides: [usize; 2],
}

impl MatrixFile {
    /// The tensor, or the [layer](Self::load_weights), of this name in a GGUF or safetensors file.
    pub fn tensor_in(path: impl Into<PathBuf>, name: &str) -> Self {
        let path: PathBuf = path.into();
        let is_gguf = match path.extension() {
            Some(extension) => extension.eq_ignore_ascii_case("gguf"),
            None => open_regular(&path)
                .is_ok_and(|file| read_up_to(&file, 4).is_ok_and(|it| it == b"GGUF")),
        };
        let container = if is_gguf { Container::Gguf } else { Container::Safetensors };
        Self { path, tensor: Some(name.to_owned()), container }
    }

    /// The file, without the tensor's name.
    pub fn path(&self) -> &Path {
        &self.path
    }

    /// Reads the matrix, converting it piece by piece if an `element` type is given, as
    /// [`Matrix::converted`] does. Otherwise a type that matrices lack is read as f64.
    pub fn load(&self, element: Option<ElementType>) -> Result<Matrix> {
        let (stored, sizes) = self.open_as(TWO_AXES)?;
        stored.read(&self.to_string(), sizes, element)
    }

    /// The type, rows and columns of a matrix, dense or compressed, from its header alone.
    #[cfg(feature = "cli")]
    pub(crate) fn outline(&self) -> Result<(ElementType, [usize; 2])> {
        if self.is_compressed() {
            let (cols, [values, _]) = self.compressed_parts()?;
            return values.outline().map(|(element, [rows, _])| (element, [rows, cols]));
        }
        self.outline_as(TWO_AXES)
    }

    /// The same for an array of three axes.
    #[cfg(feature = "cli")]
    pub(crate) fn outline_of_stack(&self) -> Result<(ElementType, [usize; 3])> {
        self.outline_as(THREE_AXES)
    }

    #[cfg(feature = "cli")]
    fn outline_as<const AXES: usize>(&self, rule: &str) -> Result<(ElementType, [usize; AXES])> {
        let (stored, sizes) = self.open_as(rule)?;
        stored.check_whole(&self.to_string())?;
        Ok((stored.form.number.element_type(), sizes.map(|size| size as usize)))
    }

    /// `rule` is the refusal of an array with another number of axes.
    fn open_as<const AXES: usize>(&self, rule: &str) -> Result<(Stored, [u64; AXES])> {
        let stored = self.open()?;
        let sizes =
            stored.form.shape[..].try_into().map_err(|_| self.wrong_shape(&stored, rule))?;
        Ok((stored, sizes))
    }

    /// Reads an array of three axes, as [`load`](Self::load) does one of two.
    #[cfg(feature = "cli")]
    pub(crate) fn load_stack(&self, element: Option<ElementType>) -> Result<Stack> {
        let (stored, [count, rows, cols]) = self.open_as(THREE_AXES)?;
        let all = stored.read(&self.to_string(), [count.saturating_mul(rows), cols], element)?;
        let [count, rows, cols] = [count, rows, cols].map(|size| size as usize);
        // Where the first index runs fastest, the matrices' rows alternate.
        let strides = if all.layout() == crate::Layout::RowMajor {
            [rows.saturating_mul(cols), cols]
        } else {
            [cols, count.saturating_mul(cols)]
        };
        Ok(Stack { rows: all.into_layout(crate::Layout::RowMajor)?, strides })
    }

    /// Reads an array of any number of axes, as [`load`](Self::load) does one of two. The last is the columns.
    pub fn load_rows(&self, element: Option<ElementType>) -> Result<Matrix> {
        let stored = self.open()?;
        let (cols, others) = stored.form.shape.split_last().unwrap_or((&1, &[]));
        if others.len() > 1 && stored.form.layout == crate::Layout::ColMajor {
            return Err(self.wrong_shape(&stored, "it is in Fortran's order; save it in C's"));
        }
        stored.read(
            &self.to_string(),
            [others.iter().fold(1, |rows, it| it.saturating_mul(rows)), *cols],
            element,
        )
    }

    /// Reads a vector, or a matrix of one row or one column, as one row.
    pub fn load_vector(&self, element: Option<ElementType>) -> Result<Matrix> {
        let stored = self.open()?;
        match stored.form.shape[..] {
            [] => stored.read(&self.to_string(), [1, 1], element),
            [length] | [1, length] | [length, 1] => {
                stored.read(&self.to_string(), [1, length], element)
            }
            _ => Err(self.wrong_shape(&stored, "a vector has one dimension")),
        }
    }

    /// The extents of the array, from its header alone.
    pub fn shape(&self) -> Result<Vec<u64>> {
        Ok(self.open()?.form.shape)
    }

    /// The type that [`load`](Self::load) gives when none is asked for, from the header alone.
    pub fn element_type(&self) -> Result<ElementType> {
        Ok(self.open()?.form.number.element_type())
    }

    /// Whether it holds integers of more than 8 bits, which no product takes as they are.
    pub fn is_of_wide_integers(&self) -> Result<bool> {
        let number = self.open()?.form.number;
        Ok(number.is_signed().is_some() && number.bits() > 8)
    }

    /// The array's elements, little-endian and row-major; their form in the file; and the file with
    /// its tensor named.
    pub(crate) fn load_array(&self) -> Result<(Vec<u8>, Form, Self)> {
        let stored = self.open()?;
        let bytes = stored.read_bytes(&self.to_string())?;
        Ok((bytes, stored.form, Self { tensor: stored.tensor, ..self.clone() }))
    }

    fn wrong_shape(&self, stored: &Stored, rule: &str) -> Error {
        Error::invalid(self, format!("its shape is {:?}, but {rule}", stored.form.shape))
    }

    pub(super) fn is_safetensors(&self) -> bool {
        self.container == Container::Safetensors
    }

    pub(super) fn open(&self) -> Result<Stored> {
        if let Some(shard) = self.in_its_shard()? {
            return shard.open();
        }
        let (file, subject) = (open_regular(&self.path)?, self.to_string());
        if self.is_compressed() {
            let rule = "it is a compressed 2:4 matrix; `wavemma sparse expand` makes it dense";
            return Err(Error::invalid(self, rule));
        }
        match self.container {
            Container::Npy => npy::open(file, &subject),
            Container::Safetensors => safetensors::open(file, self.tensor.as_deref(), &subject),
            Container::Gguf => {
                gguf::Tensor::open(&self.path, self.tensor.as_deref(), &subject)?.stored(&subject)
            }
        }
    }
}
