//! Quantising an array to block-scaled fp8.

use super::Array;
use super::staging::Staging;
use super::strided::Strided;
use crate::error::{Error, Result};
use crate::layout::Layout::RowMajor;
use crate::numeric::ElementType;
use crate::ops::Quantizer;
use crate::ops::gemm::problem::Scales;
use crate::runtime::{MemoryMut, SliceMut, Stream};

/// A [`Quantizer`] for the matrices of one array, whose last axis is K.
#[derive(Debug)]
pub struct Quantization<'a> {
    x: &'a Array<'a>,
    quantizer: Quantizer,
    types: [ElementType; 2],
    /// How many times it runs, and on how many rows and columns.
    runs: (usize, [usize; 2]),
    table_shape: Vec<usize>,
    staging: Staging,
    contiguous: Strided,
}

impl<'a> Quantization<'a> {
    /// It may have to compile.
    pub fn new(x: &'a Array<'a>, to: ElementType, scales: Scales) -> Result<Self> {
        let (quantizer, shape) =
            (Quantizer::new(x.device, x.element_type("x")?, to, scales)?, x.shape());
        let ([batch @ .., rows, cols], false) = (&shape[..], x.is_compressed) else {
            return Err(Error::invalid(
                "x",
                format!("its shape is {shape:?}, but it is a dense array of two axes or more"),
            ));
        };
        let table_shape =
            Vec::from_iter(batch.iter().copied().chain(quantizer.table_shape([*rows, *cols])));
        let count = batch.iter().product();
        let runs = if rows.is_multiple_of(scales.channels) {
            (1, [count * rows, *cols])
        } else {
            (count, [*rows, *cols])
        };
        let mut staging = Staging::on(x.device);
        let contiguous = staging.contiguous(x.elements.clone(), x.dtype(), |_| false);
        Ok(Self {
            x,
            quantizer,
            types: [to, scales.element],
            runs,
            table_shape,
            staging,
            contiguous,
        })
    }

    /// The shape and the type of the array of scales.
    pub fn table(&self) -> (&[usize], ElementType) {
        (&self.table_shape, self.types[1])
    }

    /// The memory that a run needs from its caller, where the array is.
    pub fn workspace_bytes(&self) -> usize {
        self.staging.workspace_bytes(0)
    }

    /// Queues it. The two `results`, the elements and the scales, are row-major and have no gaps.
    pub fn run(
        &self,
        stream: &Stream,
        results: [&Array<'_>; 2],
        workspace: &mut impl MemoryMut,
    ) -> Result<()> {
        let device = self.x.device;
        device.check_owns("stream", stream.device())?;
        for ((out, element), shape) in
            results.into_iter().zip(self.types).zip([&self.x.shape(), &self.table_shape])
        {
            device.check_owns("out", out.device)?;
            out.check_takes_result([("x", self.x)])?;
            if (out.dtype(), &out.shape()) != (element.into(), shape)
                || out.elements.axes != out.elements.packed(out.dtype(), RowMajor, |_| false).axes
            {
                return Err(Error::invalid(
                    "out",
                    format!("it is a row-major array of {element}, of the shape {shape:?}"),
                ));
            }
        }
        let (count, shape) = self.runs;
        let lengths = [shape, self.quantizer.table_shape(shape)].map(|[rows, cols]| rows * cols);
        self.staging.around(stream, (workspace, 0), |start, _| {
            // SAFETY: this is the array, or its copy.
            let all = unsafe { self.contiguous.slice(device, start, self.contiguous.element()) }?;
            (0..count).try_for_each(|index| {
                let [to, table] = [0, 1].map(|which| {
                    let first = results[which]
                        .as_raw()
                        .wrapping_byte_add(index * lengths[which] * results[which].dtype().bytes());
                    // SAFETY: it is a matrix of a result, which may be written.
                    unsafe { SliceMut::from_raw(device, first, self.types[which], lengths[which]) }
                });
                self.quantizer.run(
                    stream,
                    &all.part(index * lengths[0]..all.len())?,
                    shape,
                    &mut to?,
                    &mut table?,
                )
            })
        })
    }
}
