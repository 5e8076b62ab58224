//! Memory on a device.

use std::ffi::c_void;
use std::fmt;
use std::ops::Range;

use super::device::Device;
use super::driver::{Handle, Retired};
use super::order::Uses;
use super::slice::{Slice, SliceMut};
use crate::emulator::Listing;
use crate::error::{Error, Result};
use crate::layout::Layout;
use crate::matrix::Matrix;
use crate::numeric::{Element, ElementType, packing};
use crate::toolchain::RED_ZONE_BYTES;

/// What both GPU drivers give, so that a kernel sees the same on the emulator.
const ALIGNMENT: usize = 256;

enum Memory {
    /// The buffer is `storage[start..]`.
    Host {
        storage: Vec<u8>,
        start: usize,
        _listing: Option<Listing>,
    },
    Gpu {
        address: u64,
    },
}

/// An array of one element type on one device.
///
/// Reading it or writing it from the host waits for the device's queued work first. Dropping it waits
/// for nothing: the memory outlives whatever uses it, and goes back to the driver when the device is
/// next waited for, or when room is needed.
pub struct Buffer {
    device: Device,
    element: ElementType,
    len: usize,
    memory: Memory,
    pub(super) uses: Uses,
}

/// A product that streams an operand is up to a sixth faster from huge pages. Only what is about to
/// be written asks for them, so that zeros which are never touched still take no memory.
fn prefer_huge_pages(bytes: &mut [u8]) {
    const HUGE_PAGE_BYTES: usize = 2 << 20;
    let skipped = bytes.as_ptr().align_offset(HUGE_PAGE_BYTES).min(bytes.len());
    let pages = bytes[skipped..].as_chunks_mut::<HUGE_PAGE_BYTES>().0;
    if !pages.is_empty() {
        // SAFETY: the pages are borrowed, and this advice changes none of their contents.
        unsafe {
            libc::madvise(pages.as_mut_ptr().cast(), size_of_val(pages), libc::MADV_HUGEPAGE)
        };
    }
}

impl Device {
    /// A buffer of `len` zeros.
    pub fn zeros(&self, element: ElementType, len: usize) -> Result<Buffer> {
        let mut buffer = self.allocate(element, len)?;
        if self.is_gpu() {
            buffer.fill_bytes(0)?;
        }
        Ok(buffer)
    }

    /// A buffer with every byte `0xFF`, so that an element that is not written shows.
    pub(crate) fn poisoned(&self, element: ElementType, len: usize) -> Result<Buffer> {
        let mut buffer = self.allocate(element, len)?;
        buffer.fill_bytes(0xFF)?;
        Ok(buffer)
    }

    /// A buffer of any contents, which takes no wait for the device.
    pub(crate) fn allocate(&self, element: ElementType, len: usize) -> Result<Buffer> {
        let bytes = element.bytes(len);
        let too_large = || Error::OutOfMemory { bytes, place: self.name().to_string() };
        let memory = match self.gpu() {
            None => {
                let slack = ALIGNMENT + self.target().map_or(0, |_| RED_ZONE_BYTES);
                let storage =
                    packing::zeroed::<u8>(bytes + slack as u128).map_err(|_| too_large())?;
                let start = storage.as_ptr().align_offset(ALIGNMENT);
                let _listing = self
                    .target()
                    .map(|_| Listing::new(storage.as_ptr() as usize + start, bytes as usize));
                Memory::Host { storage, start, _listing }
            }
            Some(gpu) => {
                // Drivers refuse to allocate nothing.
                let size = isize::try_from(bytes.max(1)).map_err(|_| too_large())?;
                let address = gpu.allocate(size as usize)?.ok_or_else(too_large)?;
                Memory::Gpu { address }
            }
        };
        Ok(Buffer { device: self.clone(), element, len, memory, uses: Uses::default() })
    }

    /// A buffer that holds a copy of `elements`.
    pub fn upload<T: Element>(&self, elements: &[T]) -> Result<Buffer> {
        let mut buffer = self.allocate(T::TYPE, elements.len())?;
        buffer.write_bytes(0, &packing::pack(elements))?;
        Ok(buffer)
    }
}

impl Buffer {
    /// The device that it is on.
    pub fn device(&self) -> &Device {
        &self.device
    }

    /// The type of its elements.
    pub fn element_type(&self) -> ElementType {
        self.element
    }

    /// The number of elements.
    pub fn len(&self) -> usize {
        self.len
    }

    /// Whether it has no elements.
    pub fn is_empty(&self) -> bool {
        self.len == 0
    }

    /// The number of bytes.
    pub fn size_bytes(&self) -> usize {
        self.element.bytes(self.len) as usize
    }

    /// A copy of the elements on the host. `T` must be their type.
    pub fn to_vec<T: Element>(&self) -> Result<Vec<T>> {
        self.whole().to_vec()
    }

    /// Replaces all the elements.
    pub fn copy_from_slice<T: Element>(&mut self, elements: &[T]) -> Result<()> {
        self.whole().check_type(T::TYPE)?;
        if elements.len() != self.len {
            let rule = format!(
                "it has {} elements, so it takes a slice of as many, not of {}",
                self.len,
                elements.len()
            );
            return Err(Error::invalid("buffer", rule));
        }
        self.write_bytes(0, &packing::pack(elements))
    }

    /// The elements in `range`, for a plan to read.
    pub fn slice(&self, range: Range<usize>) -> Result<Slice<'_>> {
        self.whole().part(range)
    }

    /// The elements in `range`, for a plan to write.
    pub fn slice_mut(&mut self, range: Range<usize>) -> Result<SliceMut<'_>> {
        let address = self.address_mut();
        // SAFETY: the buffer stays borrowed.
        Ok(unsafe { SliceMut::new(self.at(address).part(range)?) })
    }

    /// Its address on the device, for other libraries. It is good for as long as the buffer lives.
    pub fn as_raw(&self) -> *mut c_void {
        self.address() as *mut c_void
    }

    pub(crate) fn whole(&self) -> Slice<'_> {
        self.at(self.address())
    }

    pub(crate) fn at(&self, address: u64) -> Slice<'_> {
        // SAFETY: the memory is this buffer's, and the device is waited for before it is used from the
        // host or freed.
        unsafe { Slice::new(&self.device, address, self.element, self.len, Some(&self.uses)) }
    }

    /// Sets every byte. `0xFF` poisons an output: it is NaN in most float types.
    pub fn fill_bytes(&mut self, byte: u8) -> Result<()> {
        self.device.synchronize()?;
        self.fill_on(0, byte)?;
        self.device.synchronize()
    }

    /// `stream` is the default one, or one of this device's.
    pub(super) fn fill_on(&mut self, stream: Handle, byte: u8) -> Result<()> {
        let (address, size) = (self.address(), self.size_bytes());
        match (self.device.gpu(), &mut self.memory) {
            (_, Memory::Host { storage, start, .. }) => storage[*start..][..size].fill(byte),
            // SAFETY: the range is this buffer's, which is freed only after its work.
            (Some(gpu), _) if size > 0 => unsafe { gpu.fill(address, byte, size, stream) }?,
            _ => {}
        }
        Ok(())
    }

    /// Copies the bytes from `offset` on into `bytes`.
    pub fn read_bytes(&self, offset: usize, bytes: &mut [u8]) -> Result<()> {
        self.whole().read_bytes(offset, bytes)
    }

    /// Replaces the bytes from `offset` on.
    pub fn write_bytes(&mut self, offset: usize, bytes: &[u8]) -> Result<()> {
        let (range, address) =
            (self.whole().byte_range(offset, bytes.len())?, self.address() + offset as u64);
        self.device.synchronize()?;
        if let Memory::Host { storage, start, .. } = &mut self.memory {
            prefer_huge_pages(&mut storage[*start..][range]);
        }
        // SAFETY: the range lies within this buffer.
        unsafe { SliceMut::from_raw(&self.device, address as _, ElementType::U8, bytes.len()) }?
            .write_bytes(bytes)
    }

    /// The address for a kernel that reads.
    pub(crate) fn address(&self) -> u64 {
        match &self.memory {
            Memory::Host { storage, start, .. } => (storage.as_ptr() as usize + start) as u64,
            Memory::Gpu { address } => *address,
        }
    }

    /// The address for a kernel that writes.
    pub(crate) fn address_mut(&mut self) -> u64 {
        match &mut self.memory {
            Memory::Host { storage, start, .. } => (storage.as_mut_ptr() as usize + *start) as u64,
            Memory::Gpu { address } => *address,
        }
    }
}

impl Drop for Buffer {
    fn drop(&mut self) {
        if let (Some(gpu), &Memory::Gpu { address }) = (self.device.gpu(), &self.memory) {
            // SAFETY: the allocation is this buffer's.
            unsafe { gpu.retire(Retired::Memory { address, bytes: self.size_bytes() }) };
        }
    }
}

impl fmt::Debug for Buffer {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} x {} on {}", self.len, self.element, self.device.name())
    }
}

impl Device {
    /// A buffer that holds a copy of `matrix`, in its layout.
    pub fn upload_matrix(&self, matrix: &Matrix) -> Result<Buffer> {
        let mut buffer = self.allocate(matrix.element_type(), matrix.len())?;
        buffer.write_bytes(0, matrix.bytes())?;
        Ok(buffer)
    }
}

impl Buffer {
    /// A copy on the host of the buffer's first `rows * cols` elements.
    pub fn to_matrix(&self, rows: usize, cols: usize, layout: Layout) -> Result<Matrix> {
        let mut matrix = Matrix::zeros(self.element_type(), rows, cols, layout)?;
        self.read_bytes(0, matrix.bytes_mut())?;
        Ok(matrix)
    }
}
