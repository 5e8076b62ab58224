//! A buffer that comes from a file, or goes to one.

use super::buffer::Buffer;
use super::device::Device;
use super::kernel::Kernel;
use super::launch::Argument;
use super::tensor::Tensor;
use crate::error::{Error, Result};
use crate::layout::Layout;
use crate::matrix::{Form, MatrixFile};
use crate::numeric::{ElementType, Number};
use crate::target::Fp8Encoding;

/// A kernel's array, in row-major order, and its `FILE.npy` or `FILE.safetensors:TENSOR`.
pub struct FileBuffer {
    file: MatrixFile,
    form: Form,
    buffer: Buffer,
}

impl FileBuffer {
    /// Reads the file `name` onto `device`.
    pub fn read(device: &Device, name: &str) -> Result<Self> {
        let (bytes, form, file) = name.parse::<MatrixFile>()?.load_array()?;
        Ok(Self { file, form, buffer: device.upload(&bytes)? })
    }

    /// Zeros of `shape`, for the file `name`. `element` names one of our types, `bool`, or an integer
    /// of up to 64 bits.
    pub fn zeros(device: &Device, name: &str, element: &str, shape: &[usize]) -> Result<Self> {
        const MOST_AXES: usize = 64;
        let fp8 = device.target().and_then(|target| target.fp8()).unwrap_or(Fp8Encoding::Ocp);
        let number = fp8.element_type(element).map(Number::Element).or_else(|_| element.parse())?;
        let form = Form::new(number, shape.iter().map(|extent| *extent as u64).collect());
        let bytes = usize::try_from(form.bytes()).ok().filter(|_| shape.len() <= MOST_AXES);
        let rule = "it has over 2^64 bytes or 64 axes; use a smaller shape";
        let buffer =
            device.zeros(ElementType::U8, bytes.ok_or_else(|| Error::invalid(name, rule))?)?;
        Ok(Self { file: name.parse()?, form, buffer })
    }

    /// The bytes, to pass to a kernel.
    pub fn buffer(&mut self) -> &mut Buffer {
        &mut self.buffer
    }

    /// The array as a tensor, for the parameter `index` of `kernel`. The last two axes are rows and
    /// columns, and the others are its batch.
    pub fn tensor(
        &mut self,
        kernel: &Kernel,
        index: usize,
        is_written: bool,
    ) -> Result<Tensor<'_>> {
        let wanted = kernel.tensor_element(index).unwrap_or(self.form.number);
        let mut extents = self.form.shape.iter().rev().map(|it| *it as usize);
        let (cols, rows) = (extents.next().unwrap_or(1), extents.next().unwrap_or(1));
        let shape = [
            extents.fold(1, usize::saturating_mul),
            rows,
            cols.saturating_mul(self.form.number.bits()) / wanted.bits(),
        ];
        let mut bytes =
            if is_written { Argument::from(&mut self.buffer) } else { (&self.buffer).into() };
        bytes.number = Some(wanted);
        Tensor::new(bytes, shape)
    }

    /// Its file.
    pub fn file(&self) -> &MatrixFile {
        &self.file
    }

    /// Fails if `kernel` would take what the array now holds for something else, as its parameter
    /// `index`, from 0.
    pub fn check_suits(&self, kernel: &Kernel, index: usize) -> Result<()> {
        let (own, Some(parameter)) = (self.form.number, kernel.parameter(index)) else {
            return Ok(());
        };
        let suits = parameter
            .takes_array(own, || self.buffer.whole().bytes(0..self.buffer.size_bytes()))?;
        let rule = format!(
            "it holds {own}, but parameter {} of `{}` {parameter}; convert it, or pass its bytes as they are with `raw:`",
            index + 1,
            kernel.name()
        );
        if suits { Ok(()) } else { Err(Error::invalid(&self.file, rule)) }
    }

    /// Fails now if [`save`](Self::save) would later, as far as that can be known.
    pub fn check_savable(&self) -> Result<()> {
        self.file.check_array_savable(self.form.number)
    }

    /// Replaces the file, all at once. One that was read keeps its shape, type and orders.
    pub fn save(&self) -> Result<()> {
        let bytes = self.buffer.whole().bytes(0..self.buffer.size_bytes())?;
        self.file.save_array(&self.form, &bytes, Layout::RowMajor)
    }
}
