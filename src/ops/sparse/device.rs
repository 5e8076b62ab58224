//! The host's side of `sparse.hip`.

use super::{CompressedMatrix, DenseGroup, Pruning};
use crate::engine::shared_kernel;
use crate::error::{Error, Result};
use crate::layout::Layout::RowMajor;
use crate::matrix::Matrix;
use crate::matrix::compressed::GROUP;
use crate::numeric::ElementType;
use crate::runtime::{Argument, Buffer, Device, Kernel, Launch, Stream};
use crate::toolchain::{Source, kernel_source};

const THREADS: usize = 256;
/// HIP counts a grid's threads in 32 bits.
const MOST_THREADS: u128 = 1 << 31;
const ALIGNMENT: u64 = 16;

/// This module's functions as kernels, for row-major matrices of one type and size. Their results
/// equal the host's bit for bit.
///
/// ```
/// use wavemma::sparse::{OnDevice, Pruning};
/// use wavemma::{Device, ElementType};
///
/// let device = Device::open("auto")?;
/// let (stream, mut kernels) = (device.stream()?, OnDevice::new(&device, ElementType::F32, 1, 4)?);
/// let mut weights = device.upload(&[1.0f32, -3.0, 2.0, 2.0])?;
/// kernels.prune(&stream, &mut weights, Pruning::Strip)?;
/// let [mut values, mut indices] = kernels.compressed_buffers()?;
/// kernels.compress(&stream, &weights, &mut values, &mut indices)?;
/// assert_eq!(values.to_vec::<f32>()?, [-3.0, 2.0]);
/// # Ok::<(), wavemma::Error>(())
/// ```
#[derive(Debug)]
pub struct OnDevice {
    element: ElementType,
    rows: usize,
    cols: usize,
    kernels: Vec<Kernel>,
    /// The offset of the first group that is too dense, or all ones.
    fault: Buffer,
}

#[derive(Clone, Copy)]
enum Job {
    PruneStrip,
    PruneTile,
    Check,
    Compress,
    Expand,
}

/// In the order of [`Job`].
const KERNELS: [&str; 5] = ["prune_strip", "prune_tile", "check", "compress", "expand"];

/// What one thread takes of a row: at least 16 bytes, and a whole byte of indices.
fn run_length(element: ElementType) -> usize {
    (128 / element.bits()).max(2 * GROUP)
}

fn source(element: ElementType, cols: usize) -> Source {
    let code = ["char", "short", "int", "long long"][(element.bits() / 8).ilog2() as usize];
    // Those that no zero has set: not the sign of a float with a -0, nor tf32's unused bits.
    let bits = (0..element.bits()).map(|bit| 1u64 << bit);
    let non_zero_bits: u64 = bits.filter(|&bit| element.decode(bit) != 0.0).sum();
    kernel_source!("sparse/sparse.hip")
        .define("ELEMENT_TYPE", element.cpp_name())
        .define(
            "REAL_TYPE",
            if matches!(element, ElementType::F64 | ElementType::I32) { "double" } else { "float" },
        )
        .define("CODE_TYPE", format!("unsigned {code}"))
        .define("NON_ZERO_BITS", format!("{non_zero_bits}ull"))
        .define("RUN", run_length(element))
        .define("WHOLE_RUNS", cols.is_multiple_of(run_length(element)))
}

impl Job {
    fn pruning(method: Pruning) -> Self {
        if method == Pruning::Tile { Self::PruneTile } else { Self::PruneStrip }
    }

    fn grid(self, element: ElementType, rows: usize, cols: usize) -> Launch {
        let rows = if matches!(self, Self::PruneTile) { rows.div_ceil(GROUP) } else { rows };
        let threads = rows * cols.div_ceil(run_length(element));
        Launch::new(threads.div_ceil(THREADS) as u32, THREADS as u32)
    }
}

fn check_size(element: ElementType, rows: usize, cols: usize) -> Result<()> {
    CompressedMatrix::check_type(element)?;
    if rows as u128 * cols.div_ceil(run_length(element)) as u128 > MOST_THREADS {
        let rule = "it is too large for one launch; work on some of its rows at a time";
        return Err(Error::invalid(format!("a {rows} x {cols} matrix"), rule));
    }
    Ok(())
}

fn first_fault(fault: &Buffer, cols: usize) -> Result<Option<DenseGroup>> {
    let mut bytes = [0; 8];
    fault.read_bytes(0, &mut bytes)?;
    let offset = Some(u64::from_le_bytes(bytes)).filter(|offset| *offset != u64::MAX);
    Ok(offset.map(|offset| DenseGroup { row: offset as usize / cols, col: offset as usize % cols }))
}

/// A row-major matrix with no gaps in someone else's memory, which starts on 16 bytes.
#[derive(Clone, Copy)]
pub(crate) struct Borrowed {
    pub address: u64,
    pub element: ElementType,
    pub rows: usize,
    pub cols: usize,
}

impl Borrowed {
    /// # Safety
    /// The matrix is on the stream's device, and `rest` are the rest of the kernel's parameters.
    unsafe fn queue(self, job: Job, stream: &Stream, rest: Option<Argument<'_>>) -> Result<()> {
        let Self { address, element, rows, cols } = self;
        check_size(element, rows, cols)?;
        let kernel = shared_kernel(stream.device(), source(element, cols), KERNELS[job as usize])?;
        let arguments =
            Vec::from_iter([address.into(), rows.into(), cols.into()].into_iter().chain(rest));
        // SAFETY: passed on from the caller.
        unsafe { kernel.launch(stream, job.grid(element, rows, cols), &arguments) }
    }

    /// # Safety
    /// The matrix is on the stream's device, and may be written.
    pub(crate) unsafe fn prune(self, stream: &Stream, method: Pruning) -> Result<()> {
        // SAFETY: passed on from the caller.
        unsafe { self.queue(Job::pruning(method), stream, None) }
    }

    /// # Safety
    /// The matrix is on the stream's device.
    pub(crate) unsafe fn check(self, stream: &Stream) -> Result<Option<DenseGroup>> {
        let mut fault = stream.device().upload(&[0xFFu8; 8])?;
        // SAFETY: passed on from the caller.
        unsafe { self.queue(Job::Check, stream, Some((&mut fault).into())) }?;
        first_fault(&fault, self.cols)
    }
}

impl OnDevice {
    /// Compiles the kernels, unless they are in the cache.
    pub fn new(device: &Device, element: ElementType, rows: usize, cols: usize) -> Result<Self> {
        check_size(element, rows, cols)?;
        // SAFETY: the source has no global variables.
        let kernels = unsafe { device.kernels(&source(element, cols), &KERNELS) }?;
        Ok(Self { element, rows, cols, kernels, fault: device.zeros(ElementType::U8, 8)? })
    }

    /// The name, type and length of the whole matrix, the values and the indices.
    fn parts(&self) -> [(&'static str, ElementType, usize); 3] {
        let [value_cols, index_cols] = CompressedMatrix::widths(self.cols);
        [
            ("the matrix", self.element, self.rows * self.cols),
            ("the values", self.element, self.rows * value_cols),
            ("the indices", ElementType::U8, self.rows * index_cols),
        ]
    }

    /// Room for the [`values`](CompressedMatrix::values) and the
    /// [`indices`](CompressedMatrix::indices).
    pub fn compressed_buffers(&self) -> Result<[Buffer; 2]> {
        let ([_, values, indices], device) = (self.parts(), self.fault.device());
        Ok([device.zeros(values.1, values.2)?, device.zeros(indices.1, indices.2)?])
    }

    /// A copy on the host of what [`compress`](Self::compress) wrote.
    pub fn download(&self, values: &Buffer, indices: &Buffer) -> Result<CompressedMatrix> {
        let [value_cols, index_cols] = CompressedMatrix::widths(self.cols);
        let [values, indices] =
            [(values, value_cols), (indices, index_cols)].map(|(buffer, cols)| {
                let mut part = Matrix::zeros(buffer.element_type(), self.rows, cols, RowMajor)?;
                buffer.read_bytes(0, part.bytes_mut()).map(|()| part)
            });
        CompressedMatrix::from_parts(self.cols, values?, indices?)
    }

    /// `buffers` are in the order of [`parts`](Self::parts).
    fn check_buffers(&self, buffers: &[&Buffer]) -> Result<()> {
        for (buffer, (name, element, length)) in buffers.iter().zip(self.parts()) {
            if buffer.element_type() != element || buffer.len() < length {
                let found = format!("{} of {}", buffer.len(), buffer.element_type());
                let rule =
                    format!("{length} elements of {element} are needed; the buffer has {found}");
                return Err(Error::invalid(name, rule));
            }
            if !buffer.address().is_multiple_of(ALIGNMENT) {
                return Err(Error::invalid(
                    name,
                    "its buffer must start on a multiple of 16 bytes",
                ));
            }
        }
        Ok(())
    }

    fn grid(&self, job: Job) -> Launch {
        job.grid(self.element, self.rows, self.cols)
    }

    /// Queues [`prune`](super::prune).
    pub fn prune(&self, stream: &Stream, matrix: &mut Buffer, method: Pruning) -> Result<()> {
        self.check_buffers(&[matrix])?;
        let job = Job::pruning(method);
        let arguments = [matrix.into(), self.rows.into(), self.cols.into()];
        // SAFETY: these are the kernel's parameters, and the buffer holds all that it touches.
        unsafe { self.kernels[job as usize].launch(stream, self.grid(job), &arguments) }
    }

    /// Does [`check`](super::check), and waits for the answer.
    pub fn check(&mut self, stream: &Stream, matrix: &Buffer) -> Result<Option<DenseGroup>> {
        self.check_buffers(&[matrix])?;
        // SAFETY: the kernel has no more parameters, and the matrix was just checked.
        unsafe { self.find_fault(Job::Check, stream, matrix, []) }
    }

    /// Does [`compress`](super::compress), and waits to see that the matrix was 2:4.
    pub fn compress(
        &mut self,
        stream: &Stream,
        matrix: &Buffer,
        values: &mut Buffer,
        indices: &mut Buffer,
    ) -> Result<()> {
        self.check_buffers(&[matrix, values, indices])?;
        let outputs = [values.into(), indices.into()];
        // SAFETY: these are the kernel's last parameters, and all three buffers were just checked.
        let fault = unsafe { self.find_fault(Job::Compress, stream, matrix, outputs) }?;
        fault.map_or(Ok(()), |group| Err(group.into()))
    }

    /// # Safety
    /// `outputs` are the rest of the kernel's parameters, and the buffers hold all that it touches.
    unsafe fn find_fault<const N: usize>(
        &mut self,
        job: Job,
        stream: &Stream,
        matrix: &Buffer,
        outputs: [Argument<'_>; N],
    ) -> Result<Option<DenseGroup>> {
        stream.fill_bytes(&mut self.fault, 0xFF)?;
        let (grid, cols) = (self.grid(job), self.cols);
        let first = [matrix.into(), self.rows.into(), cols.into(), (&mut self.fault).into()];
        let arguments: Vec<Argument<'_>> = first.into_iter().chain(outputs).collect();
        // SAFETY: passed on from the caller.
        unsafe { self.kernels[job as usize].launch(stream, grid, &arguments) }?;
        first_fault(&self.fault, cols)
    }

    /// Queues [`expand`](super::expand).
    pub fn expand(
        &self,
        stream: &Stream,
        values: &Buffer,
        indices: &Buffer,
        matrix: &mut Buffer,
    ) -> Result<()> {
        self.check_buffers(&[matrix, values, indices])?;
        let arguments =
            [matrix.into(), self.rows.into(), self.cols.into(), values.into(), indices.into()];
        // SAFETY: these are the kernel's parameters, the buffers hold all that it touches, and an
        // index only chooses among registers.
        unsafe {
            self.kernels[Job::Expand as usize].launch(stream, self.grid(Job::Expand), &arguments)
        }
    }
}
