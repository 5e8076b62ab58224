//! Sharing streams and memory with code that uses the `cudarc` crate.

use std::fmt::Debug;
use std::sync::Arc;

use cudarc::driver::{
    CudaSlice, CudaStream, CudaView, CudaViewMut, DevicePtr, DevicePtrMut, DeviceSlice,
};

use super::driver::{Handle, Place};
use super::memory::{Borrower, Lend, LendMut, Loan};
use super::stream::Owner;
use super::{Backend, Device, DeviceName, Slice, SliceMut, Stream};
use crate::error::{Error, Result};
use crate::numeric::Element;

impl Device {
    /// A stream of `cudarc`'s as ours. Work on it may use `cudarc`'s memory, and is ordered with that
    /// crate's own.
    pub fn cudarc_stream(&self, stream: &Arc<CudaStream>) -> Result<Stream> {
        self.check_context("stream", stream)?;
        // SAFETY: it is of this context, and its owner keeps it.
        Ok(unsafe { self.stream_over(stream.cu_stream() as Handle, Owner::Cudarc(stream.clone())) })
    }

    fn check_context(&self, what: &str, stream: &CudaStream) -> Result<()> {
        let context = stream.context();
        let owner = DeviceName::Gpu(Backend::Cuda, context.ordinal());
        if let Some(Place::Cuda(ours)) = self.gpu().map(|gpu| gpu.place)
            && ours.handle == context.cu_ctx() as Handle
        {
            return Ok(());
        }
        let rule = format!(
            "it is of a context on {owner}, but the work is in another, of {}; open the device while that context is current",
            self.name()
        );
        Err(Error::invalid(what, rule))
    }
}

impl<'a> Borrower<'a> {
    /// The stream on which `cudarc` must take the memory to be in use, if there is one.
    fn cudarc_stream<T: Element>(self, own: &CudaStream) -> Result<Option<&'a CudaStream>> {
        self.device.check_context(self.operand, own)?;
        if T::TYPE.bits() != 8 * size_of::<T>() {
            let rule =
                format!("{} is packed on a device, unlike a slice of it; upload it", T::TYPE);
            return Err(Error::invalid(self.operand, rule));
        }
        match self.stream.map(|stream| &stream.owner) {
            None => Ok(None),
            Some(Owner::Cudarc(stream)) if Arc::ptr_eq(stream.context(), own.context()) => {
                Ok(Some(stream))
            }
            Some(Owner::Cudarc(_)) => {
                let rule = "cudarc orders work only within one `CudaContext` value; make the memory and the stream from the same";
                Err(Error::invalid(self.operand, rule))
            }
            Some(_) => {
                let rule = "cudarc would free it without waiting for this stream; run on one from `Device::cudarc_stream`";
                Err(Error::invalid(self.operand, rule))
            }
        }
    }
}

macro_rules! lend {
    ($($memory:ty),*) => {$(
        impl<T: Element + Debug + Sync> Lend for $memory {
            fn lend<'a>(&'a self, to: Borrower<'a>) -> Result<Loan<'a, Slice<'a>>> {
                let own = DeviceSlice::stream(self);
                let (address, guard) = self.device_ptr(to.cudarc_stream::<T>(own)?.unwrap_or(own));
                // SAFETY: it is on this device, and cudarc orders later writes, and the freeing, after
                // the work that is queued while the guard lives.
                let slice = unsafe { Slice::new(to.device, address, T::TYPE, self.len(), None) };
                Ok(Loan { slice, _guard: Some(guard) })
            }
        }
    )*};
}

macro_rules! lend_mut {
    ($($memory:ty),*) => {$(
        impl<T: Element + Debug + Sync> LendMut for $memory {
            fn lend_mut<'a>(&'a mut self, to: Borrower<'a>) -> Result<Loan<'a, SliceMut<'a>>> {
                let (stream, len) = (to.cudarc_stream::<T>(DeviceSlice::stream(self))?, self.len());
                let (address, guard) = self.device_ptr_mut(stream.expect("only a stream writes"));
                // SAFETY: as in `lend`, and the borrow is exclusive.
                let slice = unsafe { SliceMut::new(Slice::new(to.device, address, T::TYPE, len, None)) };
                Ok(Loan { slice, _guard: Some(guard) })
            }
        }
    )*};
}

lend!(CudaSlice<T>, CudaView<'_, T>, CudaViewMut<'_, T>);
lend_mut!(CudaSlice<T>, CudaViewMut<'_, T>);
