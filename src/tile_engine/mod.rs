//! All that speaks Composable Kernel: configs, names, kernel sets, the registry and the dispatcher.

mod algorithm;
mod dispatcher;
mod export;
mod instance;
mod kernel_set;
mod registry;
mod signature;
mod space;
mod space_file;

pub use algorithm::{ANY, Algorithm, Change};
pub use dispatcher::Dispatcher;
pub use instance::{Instance, Tiling};
pub use kernel_set::KernelSet;
pub use registry::{Priority, Registry};
pub use signature::Signature;
pub use space::{Exclusion, SearchSpace, write_list_files};

pub use crate::ops::gemm::families::tiled::{EpilogueKind, PipelineKind, SchedulerKind};
