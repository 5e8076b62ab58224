//! Saving an array in a file's place, if nothing else is lost by that.

use std::fs::{self, File};
use std::io::{self, Write};

use super::file::open_regular;
use super::stored::Form;
use super::{Matrix, MatrixFile, compressed_file, npy, safetensors};
use crate::error::{Error, Result};
use crate::layout::Layout;
use crate::numeric::{ElementType, Number, packing};
use crate::output;

/// The tensor's name when a `.safetensors` output gives none.
const DEFAULT_TENSOR: &str = "d";
/// Formats that hold arrays, and that are not written.
const OTHER_FORMATS: [&str; 12] =
    ["npz", "zip", "pt", "pth", "ckpt", "gguf", "onnx", "h5", "mat", "csv", "tsv", "json"];

impl Matrix {
    pub(super) fn form(&self) -> Form {
        let shape = vec![self.rows as u64, self.cols as u64];
        Form { layout: self.layout, ..Form::new(Number::Element(self.element), shape) }
    }
}

impl MatrixFile {
    /// Fails now if [`save`](Self::save) would later, as far as that can be known.
    pub fn check_savable(&self, element: ElementType) -> Result<()> {
        self.check_array_savable(Number::Element(element))
    }

    /// Writes the file whole, and then puts it in place: a failure leaves what was there. A file that
    /// holds anything but this one array is refused.
    pub fn save(&self, matrix: Matrix) -> Result<()> {
        self.save_array(&matrix.form(), &matrix.bytes, matrix.layout)
    }

    /// As [`save`](Self::save), for a changed copy of `original`. It keeps that file's byte order and
    /// memory order, and in place its tensor's name. With `keeps_type`, `matrix` has values that
    /// [`load`](Self::load) gave when asked for no type, and they get the file's type back.
    pub fn save_like(&self, matrix: Matrix, original: &Self, keeps_type: bool) -> Result<()> {
        let stored = original.open()?;
        let tensor = stored.tensor.filter(|_| output::is_same_file(&self.path, &original.path));
        let named = Self { tensor: self.tensor.clone().or(tensor), ..self.clone() };
        let mut form = Form { shape: matrix.form().shape, ..stored.form };
        let bytes = match form.number {
            Number::Integer { bits, .. } if keeps_type && matrix.element == ElementType::F64 => {
                let mut bytes = packing::zeroed(form.bytes())?;
                for index in 0..matrix.len() {
                    let value = packing::value(&matrix.bytes, matrix.element, index);
                    packing::write(&mut bytes, bits, index, value as i128 as u64);
                }
                bytes
            }
            Number::Bool if keeps_type && matrix.element == ElementType::U8 => matrix.bytes,
            Number::LongDouble if keeps_type => {
                return Err(Error::invalid(
                    original,
                    "its long doubles would be rounded; allow that with --dtype f64",
                ));
            }
            _ => {
                form.number = Number::Element(matrix.element);
                matrix.bytes
            }
        };
        named.save_array(&form, &bytes, matrix.layout)
    }

    pub(crate) fn check_array_savable(&self, number: Number) -> Result<()> {
        self.check_replaces_only(number, &[self.output_tensor()])?;
        output::check_replaceable(&self.path).map_err(Error::io("write", &self.path))
    }

    /// Saves little-endian elements that are in `layout`, in `form` as far as the format has it.
    pub(crate) fn save_array(&self, form: &Form, bytes: &[u8], layout: Layout) -> Result<()> {
        let tensor = self.output_tensor();
        self.check_replaces_only(form.number, &[tensor])?;
        let form = if self.is_safetensors() {
            Form::new(form.number, form.shape.clone())
        } else {
            form.clone()
        };
        let bytes = form.arranged(bytes, layout)?;
        let metadata = safetensors::metadata(&self.path)
            .filter(|_| compressed_file::metadata(&self.path).is_none());
        self.replace(|file| match self.is_safetensors() {
            true => safetensors::write(file, &[(tensor, form, &bytes)], metadata),
            false => file.write_all(&npy::header(&form)).and_then(|()| file.write_all(&bytes)),
        })
    }

    pub(super) fn replace(&self, write: impl FnOnce(&mut File) -> io::Result<()>) -> Result<()> {
        output::replace(&self.path, write).map_err(Error::io("write", &self.path))
    }

    fn output_tensor(&self) -> &str {
        self.tensor.as_deref().unwrap_or(DEFAULT_TENSOR)
    }

    /// Refuses a file that cannot hold `number`, or that now holds more than these `tensors`.
    pub(super) fn check_replaces_only(&self, number: Number, tensors: &[&str]) -> Result<()> {
        let extension = self.path.extension().unwrap_or_default().to_string_lossy().to_lowercase();
        let rule = match (self.is_safetensors(), npy::type_code(number), safetensors::dtype(number))
        {
            (false, None, Some(_)) => format!("NumPy has no {number}; write a .safetensors file"),
            (false, None, _) | (true, _, None) => {
                format!(
                    "no file holds {number}; convert the matrix to a wider type, or keep its bytes as u8"
                )
            }
            _ if OTHER_FORMATS.contains(&&*extension) => {
                format!("a .{extension} file cannot be written; name a .npy or .safetensors file")
            }
            _ if tensors.contains(&"__metadata__") => {
                "the format keeps that name for itself; choose another".to_owned()
            }
            _ if output::is_stream(&self.path) => {
                "it is not a regular file of its own; name one".to_owned()
            }
            _ => match self.other_contents(tensors, extension == "npy") {
                Some(what) => {
                    format!("it holds {what}, which would be lost; name another file, or remove it")
                }
                None => return Ok(()),
            },
        };
        Err(Error::invalid(self, rule))
    }

    /// What the file holds now besides one array, or besides `tensors`.
    fn other_contents(&self, tensors: &[&str], is_named_npy: bool) -> Option<String> {
        fs::metadata(&self.path).ok().filter(|found| found.len() > 0)?;
        if let Some(header) = safetensors::header_at(&self.path) {
            let others = header
                .offset_keys()
                .iter()
                .filter(|name| !self.is_safetensors() || !tensors.contains(&name.as_str()))
                .count();
            return (others > 0).then(|| format!("{others} other tensors"));
        }
        let start = File::open(&self.path)
            .and_then(|file| super::stored::read_up_to(&file, 9))
            .unwrap_or_default();
        // An archive, or safetensors with a header that cannot be read.
        let may_be_many = start.starts_with(b"PK") || start.get(8) == Some(&b'{');
        match open_regular(&self.path).and_then(|file| npy::open(file, "")) {
            Ok(stored) if stored.present_bytes() > stored.form.bytes() => {
                Some("several arrays".to_owned())
            }
            Ok(_) if !self.is_safetensors() => None,
            Err(_) if is_named_npy && !may_be_many => None,
            _ => Some("something that cannot be read as this one array".to_owned()),
        }
    }
}
