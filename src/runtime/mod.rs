//! Devices, buffers, streams, events and launches: one interface over HIP, CUDA and the emulator.

mod buffer;
mod cuda;
mod cudarc_interop;
mod current;
mod device;
mod driver;
mod file_buffer;
mod graph;
mod hip;
mod kernel;
mod launch;
mod memory;
mod order;
mod slice;
mod stream;
mod tensor;
mod tensor_map;

pub use buffer::Buffer;
pub use device::{Backend, Device, DeviceName};
pub use file_buffer::FileBuffer;
pub(crate) use graph::Graph;
pub use kernel::Kernel;
pub use launch::{Argument, Dim3, Launch};
pub(crate) use memory::{Borrower, LendMut, Loan};
pub use memory::{Memory, MemoryMut};
pub(crate) use slice::ON_HOST;
pub use slice::{Slice, SliceMut};
pub use stream::{Event, Stream};
pub use tensor::Tensor;
pub(crate) use tensor::TensorDescription;
pub(crate) use tensor_map::TensorBoxes;
