//! An array in a file, once its header is understood: reading it, in pieces, as any type.

use std::fs::File;
use std::io::{self, Read, Seek, SeekFrom};

use super::Matrix;
use crate::error::{Error, Result};
use crate::layout::Layout;
use crate::numeric::{ElementType, packing};
use crate::progress::Task;

/// The elements read at a time. A multiple of 8, so that packed ones fill whole bytes.
const PIECE: usize = 1 << 20;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Encoding {
    Element(ElementType),
    /// An integer type that files have and matrices do not.
    Integer {
        bits: usize,
        signed: bool,
    },
}

impl Encoding {
    pub(super) fn integer(bits: usize, signed: bool) -> Self {
        match (bits, signed) {
            (8, true) => Self::Element(ElementType::I8),
            (8, false) => Self::Element(ElementType::U8),
            (32, true) => Self::Element(ElementType::I32),
            _ => Self::Integer { bits, signed },
        }
    }

    fn bits(self) -> usize {
        match self {
            Self::Element(element) => element.bits(),
            Self::Integer { bits, .. } => bits,
        }
    }

    fn decode(self, code: u64) -> f64 {
        match self {
            Self::Element(element) => element.decode(code),
            Self::Integer { bits, signed: true } => {
                ((code << (64 - bits)) as i64 >> (64 - bits)) as f64
            }
            Self::Integer { .. } => code as f64,
        }
    }
}

pub(super) struct Stored {
    pub file: File,
    /// Where the first element is.
    pub start: u64,
    pub encoding: Encoding,
    pub big_endian: bool,
    pub shape: Vec<u64>,
    pub layout: Layout,
}

impl Stored {
    /// Reads the array as `rows` x `cols` of `wanted`, or of its own type. Errors name it `subject`.
    pub(super) fn read(
        mut self,
        subject: &str,
        [rows, cols]: [u64; 2],
        wanted: Option<ElementType>,
    ) -> Result<Matrix> {
        let element = match (wanted, self.encoding) {
            (Some(element), _) | (None, Encoding::Element(element)) => element,
            (None, Encoding::Integer { bits, .. }) => {
                let rule = format!(
                    "it holds {bits}-bit integers, which are not a matrix type; convert them with --dtype"
                );
                return Err(Error::invalid(subject, rule));
            }
        };
        // Checked before anything is allocated: a damaged header may claim any size.
        let needed = (u128::from(rows) * u128::from(cols))
            .saturating_mul(self.encoding.bits() as u128)
            .div_ceil(8);
        let length = self.file.metadata().map_err(Error::io("read", subject))?.len();
        let present = length.saturating_sub(self.start);
        if needed > present.into() {
            let rule = format!(
                "it is truncated: {rows} x {cols} elements take {needed} bytes, and it has {present}; save or download it again"
            );
            return Err(Error::invalid(subject, rule));
        }
        let mut matrix = Matrix::zeros(element, rows as usize, cols as usize, self.layout)?;
        let overflows = self.fill(&mut matrix, subject).map_err(Error::io("read", subject))?;
        if overflows > 0 {
            tracing::warn!(
                "{subject}: {overflows} of its values lie outside the range of {element}"
            );
        }
        Ok(matrix)
    }

    /// Returns how many values were too large for the matrix's type.
    fn fill(&mut self, matrix: &mut Matrix, subject: &str) -> io::Result<usize> {
        self.file.seek(SeekFrom::Start(self.start))?;
        let (element, count, bits) = (matrix.element, matrix.len(), self.encoding.bits());
        let limit = |infinity: f64| element.decode(element.encode_saturating(infinity));
        let range = limit(f64::NEG_INFINITY)..=limit(f64::INFINITY);
        let task = Task::start(format!("reading {subject}"), count);
        let (mut piece, mut overflows) = (Vec::new(), 0);
        let targets = matrix.bytes.chunks_mut(element.bytes(PIECE) as usize);
        for (first, target) in (0..count).step_by(PIECE).zip(targets) {
            let here = PIECE.min(count - first);
            piece.resize((here * bits).div_ceil(8), 0);
            self.file.read_exact(&mut piece)?;
            if self.big_endian {
                piece.chunks_exact_mut(bits / 8).for_each(<[u8]>::reverse);
            }
            if self.encoding == Encoding::Element(element) {
                target.copy_from_slice(&piece);
            } else {
                for index in 0..here {
                    let value = self.encoding.decode(packing::read(&piece, bits, index));
                    overflows += usize::from(value.is_finite() && !range.contains(&value));
                    packing::set_value(target, element, index, value);
                }
            }
            task.advance(here);
        }
        Ok(overflows)
    }
}
