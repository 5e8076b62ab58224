//! What we keep in the structs that the caller allocates.
//!
//! They hold plain values and own nothing, since programs copy them, and leave some undestroyed.

use std::sync::atomic::{AtomicU64, Ordering};

use super::call::{check_given, give};
use super::{Object, Pointer};
use crate::error::{Error, Result};

/// The smaller of the two sizes in use. The larger has no alignment, so none is assumed.
#[derive(Clone, Copy)]
#[repr(C)]
pub struct Opaque([u8; 512]);

#[derive(Clone, Copy)]
#[repr(C)]
struct Stored<T> {
    tag: [u8; 16],
    /// Tells it from all others that have had its address.
    serial: u64,
    value: T,
}

/// The unsafe methods need an `object` that is null, or points to one of the caller's structs.
pub(super) trait Kind: Copy {
    /// What messages call it. It is the tag too.
    const NAME: &'static str;
    const TAG: [u8; 16] = {
        let mut tag = *b"\xA7\x3C\x91\x5E\xD2\x08\x6B\xF4\x1D\xC9\x77\x2A\xB5\x40\xEE\x83";
        let mut at = 0;
        while at < Self::NAME.len() {
            tag[at % tag.len()] ^= Self::NAME.as_bytes()[at];
            at += 1;
        }
        tag
    };

    unsafe fn init(self, object: Object) -> Result<()> {
        static SERIALS: AtomicU64 = AtomicU64::new(0);
        const { assert!(size_of::<Stored<Self>>() <= size_of::<Opaque>()) };
        let stored =
            Stored { tag: Self::TAG, serial: SERIALS.fetch_add(1, Ordering::Relaxed), value: self };
        // SAFETY: passed on from the caller.
        unsafe { give(Self::NAME, object.cast(), stored) }
    }

    unsafe fn read(object: Object) -> Result<Self> {
        // SAFETY: passed on from the caller.
        unsafe { Link::to(object) }.map(|link| link.copy)
    }

    unsafe fn destroy(object: Object) -> Result<()> {
        // SAFETY: passed on from the caller.
        unsafe { Self::read(object).map(|_| object.cast::<[u8; 16]>().write([0; _])) }
    }
}

/// One object's reference to another. As in hipSPARSELt it sees later changes; and once the other is
/// gone, it has a copy.
#[derive(Clone, Copy)]
pub(super) struct Link<T> {
    address: usize,
    serial: u64,
    copy: T,
}

impl<T: Kind> Link<T> {
    /// # Safety
    /// As for [`Kind`]'s methods.
    pub(super) unsafe fn to(object: Object) -> Result<Self> {
        check_given([(T::NAME, object.cast())])?;
        // SAFETY: the struct is the caller's, and only `init` writes this tag, with a value after it.
        unsafe {
            if object.cast::<[u8; 16]>().read_volatile() != T::TAG {
                return Err(Error::invalid(
                    T::NAME,
                    "it is not initialised, or was destroyed; call its Init first",
                ));
            }
            let Stored { serial, value, .. } = object.cast::<Stored<T>>().read_unaligned();
            Ok(Self { address: object as usize, serial, copy: value })
        }
    }

    /// # Safety
    /// Here and below, the other's memory is still the caller's, whatever it now holds.
    unsafe fn live(self) -> Option<Self> {
        // SAFETY: passed on from the caller.
        unsafe { Self::to(self.address as Object) }.ok().filter(|now| now.serial == self.serial)
    }

    pub(super) unsafe fn get(self) -> T {
        // SAFETY: passed on from the caller.
        unsafe { self.live() }.unwrap_or(self).copy
    }

    pub(super) unsafe fn set(&mut self, value: T) {
        self.copy = value;
        // SAFETY: passed on from the caller.
        unsafe {
            if self.live().is_some() {
                (self.address as *mut Stored<T>).write_unaligned(Stored {
                    tag: T::TAG,
                    serial: self.serial,
                    value,
                });
            }
        }
    }
}

/// Changes an object, unless `change` fails.
///
/// # Safety
/// As for [`Kind`]'s methods.
pub(super) unsafe fn update<T: Kind>(
    object: Object,
    change: impl FnOnce(&mut T) -> Result<()>,
) -> Result<()> {
    // SAFETY: passed on from the caller.
    unsafe {
        let mut link = Link::to(object)?;
        let mut value = link.copy;
        change(&mut value).map(|()| link.set(value))
    }
}

/// The caller's room for an attribute. The unsafe methods need `size` bytes there, unless it is null.
#[derive(Clone, Copy)]
pub(super) struct Attribute {
    pub data: Pointer,
    pub size: usize,
}

impl Attribute {
    fn check<T>(self, fits: bool) -> Result<()> {
        check_given([("data", self.data)])?;
        let rule = || format!("the attribute has {} bytes, not {}", size_of::<T>(), self.size);
        if fits { Ok(()) } else { Err(Error::invalid("dataSize", rule())) }
    }

    pub(super) unsafe fn read<T: bytemuck::Pod>(self) -> Result<T> {
        // SAFETY: passed on from the caller, and any bits are a `T`.
        self.check::<T>(self.size == size_of::<T>())
            .map(|()| unsafe { self.data.cast::<T>().read_unaligned() })
    }

    pub(super) unsafe fn write<T>(self, value: T) -> Result<()> {
        // SAFETY: passed on from the caller.
        self.check::<T>(self.size >= size_of::<T>())
            .map(|()| unsafe { self.data.cast::<T>().write_unaligned(value) })
    }
}

pub(super) fn unknown(name: &str, value: i32) -> Error {
    Error::invalid(name, format!("{value} is none of its values; pass one that the header names"))
}
