//! An array in a file, once its header is understood: reading it, as it is or as any type.

use std::borrow::Cow;
use std::fs::File;
use std::io::Read;
use std::os::unix::fs::FileExt;

use super::Matrix;
use crate::error::{Error, Result};
use crate::layout::Layout;
use crate::numeric::{ElementType, Loss, Number, packing};
use crate::progress::Task;

/// The elements read at a time. A multiple of 8, so that packed ones fill whole bytes.
const PIECE: usize = 1 << 20;

/// How a file holds an array.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Form {
    pub number: Number,
    pub shape: Vec<u64>,
    pub big_endian: bool,
    /// Column-major means that the first index runs fastest.
    pub layout: Layout,
}

impl Form {
    /// Little-endian and row-major.
    pub(crate) fn new(number: Number, shape: Vec<u64>) -> Self {
        Self { number, shape, big_endian: false, layout: Layout::RowMajor }
    }

    pub(crate) fn bytes(&self) -> u128 {
        let bits = self
            .shape
            .iter()
            .fold(self.number.bits() as u128, |bits, it| bits.saturating_mul((*it).into()));
        bits.div_ceil(8)
    }

    fn swap_bytes(&self, bytes: &mut [u8]) {
        if self.big_endian {
            bytes.chunks_exact_mut(self.number.bits() / 8).for_each(<[u8]>::reverse);
        }
    }

    /// The elements of a row-major array of `shape`, in the order of its transpose.
    fn with_axes_reversed(&self, bytes: &[u8], shape: Vec<u64>) -> Result<Vec<u8>> {
        let (size, mut reversed) = (self.number.bits() / 8, packing::zeroed(bytes.len() as u128)?);
        let axes =
            Vec::from_iter(shape.into_iter().rev().filter(|it| *it > 1).map(|it| it as usize));
        for (mut rest, element) in bytes.chunks_exact(size).enumerate() {
            let place = axes.iter().fold(0, |place, extent| {
                let index = rest % extent;
                rest /= extent;
                place * extent + index
            });
            reversed[place * size..][..size].copy_from_slice(element);
        }
        Ok(reversed)
    }

    /// The file's bytes for little-endian elements that are in `layout`.
    pub(super) fn arranged<'a>(&self, bytes: &'a [u8], layout: Layout) -> Result<Cow<'a, [u8]>> {
        let mut arranged = Cow::Borrowed(bytes);
        if layout != self.layout {
            let mut shape = self.shape.clone();
            if layout == Layout::ColMajor {
                shape.reverse();
            }
            arranged = self.with_axes_reversed(bytes, shape)?.into();
        }
        if self.big_endian {
            self.swap_bytes(arranged.to_mut());
        }
        Ok(arranged)
    }
}

pub(super) struct Stored {
    pub file: File,
    /// Where the first element is.
    pub start: u64,
    pub form: Form,
    /// Its name, in a `.safetensors` file.
    pub tensor: Option<String>,
}

impl Stored {
    /// The bytes from the first element to the end of the file.
    pub(super) fn present_bytes(&self) -> u128 {
        self.file.metadata().map_or(0, |found| found.len().saturating_sub(self.start)).into()
    }

    /// To be called before anything is allocated: a damaged header may claim any size.
    pub(super) fn check_whole(&self, subject: &str) -> Result<()> {
        let (needed, present) = (self.form.bytes(), self.present_bytes());
        if needed <= present {
            return Ok(());
        }
        let rule = format!(
            "it is truncated: its shape, {:?}, takes {needed} bytes, and it has {present}; save or download it again",
            self.form.shape
        );
        Err(Error::invalid(subject, rule))
    }

    /// The elements in their own type, little-endian and row-major. Errors name the file `subject`.
    pub(super) fn read_bytes(&self, subject: &str) -> Result<Vec<u8>> {
        self.check_whole(subject)?;
        let mut bytes = packing::zeroed(self.form.bytes())?;
        self.file.read_exact_at(&mut bytes, self.start).map_err(Error::io("read", subject))?;
        self.form.swap_bytes(&mut bytes);
        match self.form.layout {
            Layout::RowMajor => Ok(bytes),
            Layout::ColMajor => self
                .form
                .with_axes_reversed(&bytes, self.form.shape.iter().rev().copied().collect()),
        }
    }

    /// Reads the array as `rows` x `cols` of `wanted`, or of a type that holds its own.
    pub(super) fn read(
        &self,
        subject: &str,
        [rows, cols]: [u64; 2],
        wanted: Option<ElementType>,
    ) -> Result<Matrix> {
        /// Every integer under this is a double.
        const EXACT: f64 = (1u64 << f64::MANTISSA_DIGITS) as f64;
        self.check_whole(subject)?;
        let (number, bits) = (self.form.number, self.form.number.bits());
        let element = wanted.unwrap_or(number.element_type());
        let must_be_exact = wanted.is_none() && matches!(number, Number::Integer { .. });
        let mut matrix = Matrix::zeros(element, rows as usize, cols as usize, self.form.layout)?;
        let (count, mut piece, mut loss) = (matrix.len(), Vec::new(), Loss::new(element));
        let task = Task::start(format!("reading {subject}"), count);
        let targets = matrix.bytes.chunks_mut(element.bytes(PIECE) as usize);
        for (first, target) in (0..count).step_by(PIECE).zip(targets) {
            let here = PIECE.min(count - first);
            piece.resize((here * bits).div_ceil(8), 0);
            let offset = self.start + (first / 8 * bits) as u64;
            self.file.read_exact_at(&mut piece, offset).map_err(Error::io("read", subject))?;
            self.form.swap_bytes(&mut piece);
            if number == Number::Element(element) {
                target.copy_from_slice(&piece);
            } else {
                for index in 0..here {
                    let rule = match number.value(&piece, index) {
                        None => "it has values outside the range of f64; scale them",
                        Some(value) if must_be_exact && value.abs() >= EXACT => {
                            "it has integers of 2^53 or more; to round them, pass --dtype f64"
                        }
                        Some(value) => {
                            packing::write(target, element.bits(), index, loss.encode(value));
                            continue;
                        }
                    };
                    return Err(Error::invalid(subject, rule));
                }
            }
            task.advance(here);
        }
        loss.verdict().map_err(|rule| Error::invalid(subject, rule)).map(|()| matrix)
    }
}

/// Up to `most` bytes from where `file` stands.
pub(super) fn read_up_to(file: &File, most: u64) -> std::io::Result<Vec<u8>> {
    let mut bytes = Vec::new();
    file.take(most).read_to_end(&mut bytes).map(|_| bytes)
}
