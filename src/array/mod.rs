//! Work on arrays that another library owns: of any rank, in any strides, and broadcast as NumPy does.
//! This is all that a binding to another language needs.
//!
//! ```
//! use wavemma::array::{Array, Matmul};
//! use wavemma::{Device, ElementType};
//!
//! let (cpu, f32) = (Device::open("cpu")?, ElementType::F32.into());
//! let (matrix, vector, mut result) = ([1.0f32, 2.0, 3.0, 4.0], [10.0f32, 1.0], [0.0f32; 2]);
//! // SAFETY: each array lies within its elements, which outlive the run.
//! let (a, b, out) = unsafe {
//!     (
//!         Array::from_raw(&cpu, matrix.as_ptr().cast(), f32, [(2, 4), (2, 8)])?,
//!         Array::from_raw(&cpu, vector.as_ptr().cast(), f32, [(2, 4)])?,
//!         Array::from_raw(&cpu, result.as_mut_ptr().cast(), f32, [(2, 4)])?.writable(),
//!     )
//! };
//! let job = Matmul::new(&a, &b).job(&out)?;
//! let plan = job.recipe().plan()?;
//! let mut workspace = cpu.zeros(ElementType::U8, job.workspace_bytes(&plan))?;
//! job.run(&plan, &cpu.stream()?, &mut workspace)?;
//! assert_eq!(result, [13.0, 24.0]);
//! # Ok::<(), wavemma::Error>(())
//! ```

mod copy;
pub mod grouped;
mod job;
mod launch;
pub mod list;
mod lowering;
mod matmul;
mod quantize;
pub mod quantized;
mod recipe;
mod scales;
pub(crate) mod shelf;
mod signature;
pub mod sparse;
mod staging;
mod strided;
mod transfer;

use std::ffi::c_void;
use std::fmt;
use std::str::FromStr;

pub(crate) use copy::copy_matrices;
pub use job::Job;
pub use launch::Value;
pub use matmul::Matmul;
pub use quantize::Quantization;
pub use recipe::Recipe;
use strided::{Axis, MOST_AXES, Strided};

use crate::error::{Error, Result};
use crate::numeric::{ElementType, Number};
use crate::runtime::Device;

/// The type of an array's elements: an [`ElementType`], `bool`, or an integer of up to 64 bits, such as
/// `u16`. Each takes whole bytes, so a 4-bit number has one to itself.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Dtype(Number);

impl Dtype {
    /// `None` if no matrix has it.
    pub fn element_type(self) -> Option<ElementType> {
        let Number::Element(element) = self.0 else { return None };
        Some(element)
    }

    /// The size of one element.
    pub fn bytes(self) -> usize {
        self.0.bits().div_ceil(8)
    }
}

impl From<ElementType> for Dtype {
    fn from(element: ElementType) -> Self {
        Self(Number::Element(element))
    }
}

impl FromStr for Dtype {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        text.parse().map(Self)
    }
}

impl fmt::Display for Dtype {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(f)
    }
}

/// Elements in someone else's memory, along up to 16 axes.
#[derive(Clone, Debug)]
pub struct Array<'a> {
    device: &'a Device,
    elements: Strided,
    is_writable: bool,
    /// Its address is that of a packed 2:4 matrix, and its axes those of the dense one.
    is_compressed: bool,
    is_transposed: bool,
}

impl<'a> Array<'a> {
    /// Each axis is a size and a stride in bytes, which may be zero or negative. `first` is where the
    /// element lies whose indices are all zero, and `device` is a GPU or `cpu`.
    ///
    /// # Safety
    /// The elements must lie in one allocation on `device`. It must stay, and nothing else may write
    /// them, until the work that is queued on them has finished.
    pub unsafe fn from_raw(
        device: &'a Device,
        first: *const c_void,
        dtype: Dtype,
        axes: impl IntoIterator<Item = (usize, isize)>,
    ) -> Result<Self> {
        let refuse = |rule: String| Err(Error::invalid("array", rule));
        let mut elements = Strided::new(first as u64, dtype);
        for (size, stride) in axes {
            elements.axes.push(Axis::new(size, stride));
            if elements.axes.len() > MOST_AXES {
                return refuse(format!("it has more than {MOST_AXES} axes; reshape it"));
            }
        }
        if !device.is_gpu() && device.target().is_some() {
            return refuse("the emulator works on copies of arrays on `cpu`; put it there".into());
        }
        if elements.is_empty() {
            elements = elements.emptied();
        } else if first.is_null() || !elements.is_addressable() {
            return refuse("it has no memory at its address; pass one that holds data".into());
        } else if device.is_gpu() && !elements.is_aligned() {
            return refuse(format!("on a GPU each {dtype} must be aligned to its size; copy it"));
        }
        Ok(Self {
            device,
            elements,
            is_writable: false,
            is_compressed: false,
            is_transposed: false,
        })
    }

    /// The same, for work to write.
    ///
    /// # Safety
    /// Its elements may be written, and nothing else uses them until that work has finished.
    pub unsafe fn writable(self) -> Self {
        Self { is_writable: true, ..self }
    }

    /// With its last two axes exchanged, if it has two.
    pub fn transposed(mut self) -> Self {
        self.elements.transpose();
        self.is_transposed ^= true;
        self
    }

    /// Where its elements are.
    pub fn device(&self) -> &'a Device {
        self.device
    }

    /// Where the element lies whose indices are all zero.
    pub fn as_raw(&self) -> *mut c_void {
        self.elements.address as *mut c_void
    }

    /// The type of its elements.
    pub fn dtype(&self) -> Dtype {
        self.elements.dtype
    }

    /// The sizes of its axes.
    pub fn shape(&self) -> Vec<usize> {
        self.elements.shape()
    }

    fn element_type(&self, name: &str) -> Result<ElementType> {
        self.dtype().element_type().ok_or_else(|| {
            let rule = format!("it holds {}; convert it to a float, i8 or u8", self.dtype());
            Error::invalid(name, rule)
        })
    }

    /// Refuses it as the place for a result, if it cannot be written or if any of `inputs` is in the way.
    fn check_takes_result<'b, 'c: 'b>(
        &self,
        inputs: impl IntoIterator<Item = (&'b str, &'b Array<'c>)>,
    ) -> Result<()> {
        let rule = if !self.is_writable || self.is_compressed {
            "it is read-only; pass an array that can be written".to_owned()
        } else if self.elements.may_repeat() {
            "some of its elements overlap; pass an array that is not broadcast".to_owned()
        } else if let Some((name, _)) = inputs.into_iter().find(|(_, it)| it.overlaps(self)) {
            format!("the memory that it spans overlaps {name}; give it memory of its own")
        } else {
            return Ok(());
        };
        Err(Error::invalid("out", rule))
    }

    /// Plans check a packed operand themselves.
    fn overlaps(&self, other: &Array<'_>) -> bool {
        let [one, two] = [&self.elements, &other.elements].map(Strided::span);
        !self.is_compressed && one.start.max(two.start) < one.end.min(two.end)
    }

    /// Refuses it unless work on `device` can have it. The emulator can have the host's.
    fn check_is_for(&self, name: &str, device: &Device) -> Result<()> {
        if !device.is_gpu() && !self.device.is_gpu() {
            return Ok(());
        }
        device.check_owns(name, self.device)
    }
}
