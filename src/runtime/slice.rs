//! Borrowed memory on a device: a part of a buffer, or memory that someone else allocated.

use std::borrow::Cow;
use std::ffi::c_void;
use std::marker::PhantomData;
use std::ops::Range;

use super::device::Device;
use super::order::Uses;
use crate::emulator::Reachable;
use crate::error::{Error, Result};
use crate::numeric::{Element, ElementType, packing};

/// Elements on a device that may be read.
#[derive(Clone, Copy, Debug)]
pub struct Slice<'a> {
    device: &'a Device,
    address: u64,
    element: ElementType,
    len: usize,
    /// Those of the buffer that it is a part of.
    pub(super) uses: Option<&'a Uses>,
}

/// Elements on a device that may be written.
#[derive(Debug)]
pub struct SliceMut<'a>(Slice<'a>, PhantomData<&'a mut [u8]>);

impl<'a> Slice<'a> {
    /// Memory that is yours: a device pointer on a GPU, a host pointer on `cpu`, and on the emulator a
    /// pointer into one of its buffers.
    ///
    /// # Safety
    /// `pointer` must be to `len` initialised elements on `device`. They must stay allocated, and
    /// nothing may write them, until the work that is queued on them has finished.
    pub unsafe fn from_raw(
        device: &'a Device,
        pointer: *const c_void,
        element: ElementType,
        len: usize,
    ) -> Result<Self> {
        let (address, size) = (pointer as u64, element.bits().div_ceil(8) as u64);
        let refuse = |rule| Err(Error::invalid(format!("pointer {pointer:?}"), rule));
        if pointer.is_null() && len > 0 || !address.is_multiple_of(size) {
            return refuse(format!("a pointer to {element} is a multiple of {size}, and not null"));
        }
        if u128::from(address) + element.bytes(len) > isize::MAX as u128 {
            return refuse(format!(
                "{len} elements from it pass 2^63 bytes; give a smaller length"
            ));
        }
        if !device.is_gpu() && device.target().is_some() && len > 0 {
            let (buffer, bytes) =
                (Reachable::from_words(0, &address.to_ne_bytes()).pop(), element.bytes(len));
            let Some(Reachable { region, .. }) = buffer else {
                return refuse(
                    "the emulator reaches only its own buffers; upload the data".to_owned(),
                );
            };
            let left = region.start + region.bytes - address as usize;
            if (left as u128) < bytes {
                return refuse(format!(
                    "{bytes} bytes are used from there, but its buffer has only {left}"
                ));
            }
        }
        // SAFETY: passed on from the caller.
        Ok(unsafe { Self::new(device, address, element, len, None) })
    }

    /// # Safety
    /// As for [`from_raw`](Self::from_raw).
    pub(super) unsafe fn new(
        device: &'a Device,
        address: u64,
        element: ElementType,
        len: usize,
        uses: Option<&'a Uses>,
    ) -> Self {
        Self { device, address, element, len, uses }
    }

    /// A copy of the elements on the host, once the device's queued work is done. `T` must be their
    /// type.
    pub fn to_vec<T: Element>(self) -> Result<Vec<T>> {
        self.check_type(T::TYPE)?;
        packing::unpack(self.len, |bytes| self.read_bytes(0, bytes))
    }

    pub(crate) fn device(self) -> &'a Device {
        self.device
    }

    pub(crate) fn address(self) -> u64 {
        self.address
    }

    pub(crate) fn element_type(self) -> ElementType {
        self.element
    }

    pub(crate) fn len(self) -> usize {
        self.len
    }

    pub(crate) fn size_bytes(self) -> usize {
        self.element.bytes(self.len) as usize
    }

    /// The elements in `range`.
    pub(crate) fn part(self, range: Range<usize>) -> Result<Self> {
        let first_bit = range.start as u128 * self.element.bits() as u128;
        if range.start > range.end || range.end > self.len || !first_bit.is_multiple_of(8) {
            let rule = format!(
                "it has {} elements; a slice lies within them and starts on a byte, unlike {range:?}",
                self.len
            );
            return Err(Error::invalid("buffer", rule));
        }
        Ok(Self { address: self.address + (first_bit / 8) as u64, len: range.len(), ..self })
    }

    pub(super) fn check_type(self, asked: ElementType) -> Result<()> {
        if asked == self.element {
            return Ok(());
        }
        Err(Error::invalid(
            "buffer",
            format!("it holds {}, not {asked}; use a slice of that type", self.element),
        ))
    }

    pub(super) fn byte_range(self, offset: usize, count: usize) -> Result<Range<usize>> {
        let size = self.size_bytes();
        let end = offset.checked_add(count).filter(|end| *end <= size);
        end.map(|end| offset..end).ok_or_else(|| {
            let rule = format!("it has {size} bytes, too few for {count} from byte {offset} on");
            Error::invalid("buffer", rule)
        })
    }

    pub(super) fn read_bytes(self, offset: usize, bytes: &mut [u8]) -> Result<()> {
        let range = self.byte_range(offset, bytes.len())?;
        self.device.synchronize()?;
        match (self.device.gpu(), self.host_bytes()) {
            (_, Some(host)) => bytes.copy_from_slice(&host[range]),
            (Some(gpu), _) if !range.is_empty() => {
                // SAFETY: the range lies within this slice.
                unsafe {
                    gpu.download(bytes.as_mut_ptr(), self.address + offset as u64, bytes.len())
                }?
            }
            _ => {}
        }
        Ok(())
    }

    /// The bytes in `range`, copied only if they are on a GPU.
    pub(crate) fn bytes(self, range: Range<usize>) -> Result<Cow<'a, [u8]>> {
        if let Some(host) = self.host_bytes() {
            return Ok(Cow::Borrowed(&host[range]));
        }
        let mut bytes = packing::zeroed(range.len() as u128)?;
        self.read_bytes(range.start, &mut bytes)?;
        Ok(Cow::Owned(bytes))
    }

    pub(crate) fn host_bytes(self) -> Option<&'a [u8]> {
        // SAFETY: off a GPU the address is the host's, and nothing writes there during `'a`.
        self.host_pointer().map(|bytes| unsafe { &*bytes })
    }

    fn host_pointer(self) -> Option<*mut [u8]> {
        let first = if self.len == 0 { std::ptr::dangling_mut() } else { self.address as *mut u8 };
        (!self.device.is_gpu())
            .then(|| std::ptr::slice_from_raw_parts_mut(first, self.size_bytes()))
    }
}

impl<'a> SliceMut<'a> {
    /// As [`Slice::from_raw`], for memory to be written.
    ///
    /// # Safety
    /// `pointer` must be to `len` elements on `device`, which on `cpu` must be initialised. They must
    /// stay allocated, and nothing else may use them, until the work that is queued on them has
    /// finished.
    pub unsafe fn from_raw(
        device: &'a Device,
        pointer: *mut c_void,
        element: ElementType,
        len: usize,
    ) -> Result<Self> {
        // SAFETY: passed on from the caller.
        unsafe { Slice::from_raw(device, pointer, element, len).map(|slice| Self::new(slice)) }
    }

    /// # Safety
    /// Nothing else uses the memory during `'a`.
    pub(crate) unsafe fn new(slice: Slice<'a>) -> Self {
        Self(slice, PhantomData)
    }

    pub(crate) fn as_slice(&self) -> Slice<'_> {
        self.0
    }

    pub(crate) fn reborrowed(&mut self) -> SliceMut<'_> {
        SliceMut(self.0, PhantomData)
    }

    /// Copies `bytes` to its start, and waits until they are there.
    pub(crate) fn write_bytes(&mut self, bytes: &[u8]) -> Result<()> {
        let range = self.0.byte_range(0, bytes.len())?;
        match self.0.device.gpu() {
            None => self.host_bytes(usize::MAX).expect(ON_HOST)[range].copy_from_slice(bytes),
            // SAFETY: the range lies within this slice.
            Some(gpu) if !range.is_empty() => unsafe {
                gpu.upload(self.0.address, bytes.as_ptr(), bytes.len())?;
                // The copy may still be under way, and a non-blocking stream would not wait for it.
                gpu.wait_for_stream(0)?;
            },
            Some(_) => {}
        }
        Ok(())
    }

    /// The first `len` elements, or all if there are fewer.
    pub(crate) fn host_bytes(&mut self, len: usize) -> Option<&mut [u8]> {
        let first = Slice { len: len.min(self.0.len), ..self.0 };
        // SAFETY: off a GPU the address is the host's, and `self` has the memory to itself.
        first.host_pointer().map(|bytes| unsafe { &mut *bytes })
    }
}

/// Why a slice on `cpu` has [`host_bytes`](Slice::host_bytes).
pub(crate) const ON_HOST: &str = "the cpu's memory is the host's";
