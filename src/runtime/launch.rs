//! The shape of a launch, and its arguments.

use std::ffi::c_void;
use std::ops::Range;

use super::buffer::Buffer;
use super::slice::Slice;
use crate::emulator::{Reachable, Region};
use crate::error::{Error, Result};
use crate::numeric::{ElementType, Number};
use crate::target::{Target, Vendor};
use crate::toolchain::{Holds, Parameter};

/// An extent along x, y and z. Make it from a number, or from an array of two or three.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Dim3(pub [u32; 3]);

impl From<u32> for Dim3 {
    fn from(x: u32) -> Self {
        Self([x, 1, 1])
    }
}

impl From<[u32; 2]> for Dim3 {
    fn from([x, y]: [u32; 2]) -> Self {
        Self([x, y, 1])
    }
}

impl From<[u32; 3]> for Dim3 {
    fn from(extents: [u32; 3]) -> Self {
        Self(extents)
    }
}

/// How many blocks of how many threads, and their dynamic shared memory.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Launch {
    pub(super) grid: Dim3,
    pub(super) block: Dim3,
    pub(super) shared_bytes: u32,
    /// The block counts waves along x.
    is_in_waves: bool,
    pub(super) starts_early: bool,
}

impl Launch {
    /// `grid` counts blocks, and `block` threads. A grid with no blocks launches nothing.
    pub fn new(grid: impl Into<Dim3>, block: impl Into<Dim3>) -> Self {
        Self {
            grid: grid.into(),
            block: block.into(),
            shared_bytes: 0,
            is_in_waves: false,
            starts_early: false,
        }
    }

    /// As [`new`](Self::new), but along x the block counts `waves`, of whatever size the device has.
    pub fn of_waves(grid: impl Into<Dim3>, waves: impl Into<Dim3>) -> Self {
        Self { is_in_waves: true, ..Self::new(grid, waves) }
    }

    /// Gives each block this much dynamic shared memory.
    pub fn shared_bytes(self, shared_bytes: u32) -> Self {
        Self { shared_bytes, ..self }
    }

    /// Lets the kernel start before the one ahead of it has ended, where the GPU can. It must call
    /// `wait_for_earlier_kernels` in every block.
    pub(crate) fn starting_early(self) -> Self {
        Self { starts_early: true, ..self }
    }

    /// The launch that `target` gets, if it is within its limits.
    pub(crate) fn in_threads(mut self, target: Target) -> Result<Self> {
        if std::mem::take(&mut self.is_in_waves) {
            self.block.0[0] = self.block.0[0].saturating_mul(target.wave_size());
        }
        self.check(target).map(|()| self)
    }

    fn check(&self, target: Target) -> Result<()> {
        const MOST_THREADS: u128 = 1024;
        let (grid, block) = (self.grid.0, self.block.0);
        let threads: u128 = block.iter().map(|&extent| u128::from(extent)).product();
        let refuse = |rule| Err(Error::invalid("launch", rule));
        if !(1..=MOST_THREADS).contains(&threads) {
            return refuse(format!("a block has from 1 to {MOST_THREADS} threads, not {threads}"));
        }
        if target.vendor() == Vendor::Nvidia && block[2] > 64 {
            return refuse(format!(
                "{target} takes a block of at most 64 threads along z, not {}",
                block[2]
            ));
        }
        let most_blocks = match target.vendor() {
            // AMD counts a grid in threads, in 32 bits.
            Vendor::Amd => block.map(|extent| (u32::MAX / extent).min(i32::MAX as u32)),
            Vendor::Nvidia => [i32::MAX as u32, 65535, 65535],
        };
        let too_many =
            grid.iter().try_fold(1u64, |count, &extent| count.checked_mul(extent.into())).is_none();
        if too_many || (0..3).any(|axis| grid[axis] > most_blocks[axis]) {
            return refuse(format!(
                "{target} takes a grid of at most {most_blocks:?} such blocks, not {grid:?}"
            ));
        }
        if self.shared_bytes > target.shared_bytes() {
            let most = target.shared_bytes();
            return refuse(format!(
                "{target} gives a block at most {most} bytes of shared memory, not {}",
                self.shared_bytes
            ));
        }
        Ok(())
    }
}

#[derive(Clone, Copy)]
enum Value<'a> {
    Scalar { bits: u64, size: usize },
    Bytes(&'a [u8]),
}

/// One of a kernel's arguments: `&buffer` to read, `&mut buffer` to write, or a number, each with
/// `.into()`; a [`Tensor`](super::Tensor) by reference; or a struct's bytes.
#[derive(Clone, Copy)]
pub struct Argument<'a> {
    value: Value<'a>,
    pub(super) memory: Option<Slice<'a>>,
    /// All of the buffer that that is in.
    pub(super) region: Option<Region>,
    /// Its type, or its buffer's elements'.
    pub(super) number: Option<Number>,
}

impl<'a> Argument<'a> {
    /// A parameter of any other type, such as a struct, by its bytes.
    pub fn bytes(bytes: &'a [u8]) -> Self {
        Self { value: Value::Bytes(bytes), memory: None, region: None, number: None }
    }

    /// A struct's `bytes`, which point into this buffer.
    pub(super) fn described_by(self, bytes: &'a [u8]) -> Self {
        Self { value: Value::Bytes(bytes), ..self }
    }

    /// The same bits, whatever type the kernel takes them for.
    pub fn raw(self) -> Self {
        Self { number: None, ..self }
    }

    /// Its type, if `parameter` would take it for another. Kernels read buffers as words and as
    /// vectors on purpose, and a buffer of bytes may hold anything.
    pub(super) fn mistaken_by(&self, parameter: Parameter) -> Option<Number> {
        let own = self.number?;
        let suits = match (self.region, parameter.is_pointer, parameter.holds, self.value) {
            (Some(_), true, Holds::Number(wanted), _) if wanted.is_signed().is_none() => {
                own == Number::Element(ElementType::U8) || own.suits(wanted, || Ok([])).ok()?
            }
            (.., Holds::Tensor(wanted), _) => own.suits(wanted, || Ok([])).ok()?,
            (None, true, ..) => own.is_signed().is_some(),
            (None, _, Holds::Number(wanted), Value::Scalar { bits, size }) => {
                let bytes = bits.to_le_bytes();
                own.suits(wanted, || Ok(&bytes[..size])).ok()?
            }
            _ => true,
        };
        (!suits).then_some(own)
    }

    pub(super) fn size(&self) -> usize {
        match self.value {
            Value::Scalar { size, .. } => size,
            Value::Bytes(bytes) => bytes.len(),
        }
    }

    /// The buffers that a kernel can reach through this, its `number`th argument.
    pub(super) fn buffers(&self, number: usize) -> Vec<Reachable> {
        match (self.region, self.value) {
            (Some(region), _) => vec![Reachable { region, argument: number }],
            (None, Value::Scalar { bits, .. }) => {
                Reachable::from_words(number, &bits.to_ne_bytes())
            }
            (None, Value::Bytes(bytes)) => Reachable::from_words(number, bytes),
        }
    }

    /// A pointer to `bytes` of `whole`, which hold such numbers.
    pub(crate) fn within(
        whole: Slice<'a>,
        bytes: Range<usize>,
        number: Number,
        writable: bool,
    ) -> Result<Self> {
        let part = whole.part(bytes)?;
        let region = Self::memory(whole, writable).region;
        Ok(Self { region, number: Some(number), ..Self::memory(part, writable) })
    }

    /// The low bytes of `bits`.
    pub(crate) fn scalar(number: Number, bits: u64) -> Self {
        let value = Value::Scalar { bits, size: number.bits().div_ceil(8) };
        Self { value, memory: None, region: None, number: Some(number) }
    }

    fn memory(slice: Slice<'a>, writable: bool) -> Self {
        let region =
            Region { start: slice.address() as usize, bytes: slice.size_bytes(), writable };
        let number = Some(Number::Element(slice.element_type()));
        Self { memory: Some(slice), region: Some(region), number, ..slice.address().into() }
    }

    /// Points into `self`. A scalar's low bytes come first, as on every host that has a GPU driver.
    pub(super) fn pointer(&self) -> *const c_void {
        match &self.value {
            Value::Scalar { bits, .. } => std::ptr::from_ref(bits).cast(),
            Value::Bytes(bytes) => bytes.as_ptr().cast(),
        }
    }
}

impl<'a> From<&'a Buffer> for Argument<'a> {
    fn from(buffer: &'a Buffer) -> Self {
        Self::memory(buffer.whole(), false)
    }
}

impl<'a> From<&'a mut Buffer> for Argument<'a> {
    fn from(buffer: &'a mut Buffer) -> Self {
        let address = buffer.address_mut();
        Self::memory(buffer.at(address), true)
    }
}

macro_rules! scalars {
    ($($type:ty as $bits:ty: $number:expr;)*) => {$(
        impl From<$type> for Argument<'_> {
            fn from(number: $type) -> Self {
                Self::scalar($number, bytemuck::cast::<$type, $bits>(number) as u64)
            }
        }
    )*};
}

scalars! {
    i8 as u8: Number::integer(8, true);
    u8 as u8: Number::integer(8, false);
    i16 as u16: Number::integer(16, true);
    u16 as u16: Number::integer(16, false);
    i32 as u32: Number::integer(32, true);
    u32 as u32: Number::integer(32, false);
    i64 as u64: Number::integer(64, true);
    u64 as u64: Number::integer(64, false);
    usize as usize: Number::integer(usize::BITS as usize, false);
    half::f16 as u16: Number::Element(ElementType::F16);
    half::bf16 as u16: Number::Element(ElementType::Bf16);
    f32 as u32: Number::Element(ElementType::F32);
    f64 as u64: Number::Element(ElementType::F64);
}
