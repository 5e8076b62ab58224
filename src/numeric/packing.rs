//! Elements in memory: little-endian, and packed low bits first where they are under a byte.

use std::borrow::Cow;

use super::element::sealed::Code;
use super::{Element, ElementType};
use crate::error::{Error, Result};

/// The `bits`-wide code at position `index` of `bytes`.
#[inline]
pub(crate) fn read(bytes: &[u8], bits: usize, index: usize) -> u64 {
    let (start, shift) = (index * bits / 8, index * bits % 8);
    match bits {
        8 => bytes[start].into(),
        16 => bytemuck::pod_read_unaligned::<u16>(&bytes[start..start + 2]).into(),
        32 => bytemuck::pod_read_unaligned::<u32>(&bytes[start..start + 4]).into(),
        64 => bytemuck::pod_read_unaligned(&bytes[start..start + 8]),
        _ => {
            let high = if shift + bits > 8 { bytes[start + 1] } else { 0 };
            u64::from(u16::from_le_bytes([bytes[start], high])) >> shift & ((1 << bits) - 1)
        }
    }
}

/// Sets the `bits`-wide code at position `index` of `bytes`, and leaves its neighbours alone.
#[inline]
pub(crate) fn write(bytes: &mut [u8], bits: usize, index: usize, code: u64) {
    let (start, shift) = (index * bits / 8, index * bits % 8);
    match bits {
        8 => bytes[start] = code as u8,
        16 => bytes[start..start + 2].copy_from_slice(&(code as u16).to_le_bytes()),
        32 => bytes[start..start + 4].copy_from_slice(&(code as u32).to_le_bytes()),
        64 => bytes[start..start + 8].copy_from_slice(&code.to_le_bytes()),
        _ => {
            let mask = (((1u16 << bits) - 1) << shift).to_le_bytes();
            let new = ((code as u16) << shift).to_le_bytes();
            for part in 0..(shift + bits).div_ceil(8) {
                bytes[start + part] = bytes[start + part] & !mask[part] | new[part] & mask[part];
            }
        }
    }
}

/// The value of element `index`.
#[inline]
pub(crate) fn value(bytes: &[u8], element: ElementType, index: usize) -> f64 {
    element.decode(read(bytes, element.bits(), index))
}

/// Sets element `index` to the nearest code.
#[inline]
pub(crate) fn set_value(bytes: &mut [u8], element: ElementType, index: usize, value: f64) {
    write(bytes, element.bits(), index, element.encode(value));
}

pub(crate) fn code<T: Element>(element: T) -> u64 {
    element.code()
}

pub(crate) fn from_code<T: Element>(code: u64) -> T {
    Code::from_code(code)
}

/// `elements` as they lie in memory.
pub(crate) fn pack<T: Element>(elements: &[T]) -> Cow<'_, [u8]> {
    if T::TYPE.bits() >= 8 {
        return Cow::Borrowed(bytemuck::cast_slice(elements));
    }
    let mut bytes = vec![0; T::TYPE.bytes(elements.len()) as usize];
    for (index, element) in elements.iter().enumerate() {
        write(&mut bytes, T::TYPE.bits(), index, element.code());
    }
    Cow::Owned(bytes)
}

/// `count` elements, from the packed bytes that `fill` writes.
pub(crate) fn unpack<T: Element>(
    count: usize,
    fill: impl FnOnce(&mut [u8]) -> Result<()>,
) -> Result<Vec<T>> {
    let mut elements = zeroed::<T>(count as u128)?;
    let bytes: &mut [u8] = bytemuck::cast_slice_mut(&mut elements);
    fill(&mut bytes[..T::TYPE.bytes(count) as usize])?;
    if T::TYPE.bits() < 8 {
        // Backwards, so that no code is overwritten before it is read.
        for index in (0..count).rev() {
            bytes[index] = read(bytes, T::TYPE.bits(), index) as u8;
        }
    }
    Ok(elements)
}

/// Zeroed host memory, or an error where `vec![]` would abort.
pub(crate) fn zeroed<T: bytemuck::Zeroable>(count: u128) -> Result<Vec<T>> {
    usize::try_from(count).ok().and_then(|count| bytemuck::try_zeroed_vec(count).ok()).ok_or_else(
        || Error::OutOfMemory {
            bytes: count.saturating_mul(size_of::<T>() as u128),
            place: "the host".to_owned(),
        },
    )
}
