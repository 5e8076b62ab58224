//! What this machine has: devices, compilers and fp8 support, and what is missing.

mod fp8;
mod instructions;

pub use fp8::{Fp8Compiles, HeaderFp8, fp8_compiles, hip_header_fp8};

use crate::error::Result;
use crate::runtime::{Backend, Device, DeviceName};
use crate::target::{Fp8Encoding, Target, Vendor};
use crate::threads;
use crate::toolchain::{CompilerFor, CompilerInfo, find_compiler};

/// Something that was looked for.
#[derive(Clone, Debug, serde::Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Outcome<T> {
    /// It is there.
    Found(T),
    /// Why it is not, and how to get it.
    Missing(String),
}

impl<T> From<Result<T>> for Outcome<T> {
    fn from(result: Result<T>) -> Self {
        result.map_or_else(|error| Self::Missing(error.to_string()), Self::Found)
    }
}

/// One GPU.
#[derive(Clone, Debug, serde::Serialize)]
#[non_exhaustive]
pub struct GpuReport {
    /// The name that opens it.
    pub name: String,
    /// What it is.
    pub product: String,
    /// What its kernels are compiled for.
    pub target: Target,
    /// Its compute units or multiprocessors.
    pub compute_units: usize,
    /// The encoding in which it was seen to multiply fp8, by running a kernel; `None` if it has none.
    pub fp8: Outcome<Option<Fp8Encoding>>,
}

/// One target, whether or not such a GPU is present.
#[derive(Clone, Debug, serde::Serialize)]
#[non_exhaustive]
pub struct TargetReport {
    /// The target.
    pub target: Target,
    /// Without matrix cores, every multiply is the portable one.
    pub matrix_cores: bool,
    /// The encoding of its fp8 instructions.
    pub fp8: Option<Fp8Encoding>,
    /// Whether the compiler at hand builds them.
    pub fp8_compiles: Fp8Compiles,
}

/// All that [`probe`] finds.
#[derive(Clone, Debug, serde::Serialize)]
#[non_exhaustive]
pub struct Report {
    /// NVIDIA's GPUs.
    pub cuda: Outcome<Vec<Outcome<GpuReport>>>,
    /// AMD's GPUs.
    pub hip: Outcome<Vec<Outcome<GpuReport>>>,
    /// The compiler for AMD's GPUs.
    pub amd_compiler: Outcome<CompilerInfo>,
    /// The compiler for NVIDIA's GPUs.
    pub nvidia_compiler: Outcome<CompilerInfo>,
    /// The emulator's compiler.
    pub emulator_compiler: Outcome<CompilerInfo>,
    /// The fp8 types of HIP's own headers, which wavemma does not need.
    pub hip_header_fp8: Outcome<HeaderFp8>,
    /// The targets that were asked about.
    pub targets: Vec<TargetReport>,
}

/// Looks at this machine, and at what it can compile for `targets`.
pub fn probe(targets: &[Target]) -> Report {
    use rayon::prelude::*;
    let gpus = |backend: Backend| {
        backend
            .devices()
            .map(|names| names.into_iter().map(|name| gpu(name).into()).collect())
            .into()
    };
    let target = |&target: &Target| TargetReport {
        target,
        matrix_cores: target.has_matrix_cores(),
        fp8: target.fp8(),
        fp8_compiles: fp8_compiles(target),
    };
    Report {
        cuda: gpus(Backend::Cuda),
        hip: gpus(Backend::Hip),
        amd_compiler: find_compiler(CompilerFor::Gpu(Vendor::Amd)).into(),
        nvidia_compiler: find_compiler(CompilerFor::Gpu(Vendor::Nvidia)).into(),
        emulator_compiler: find_compiler(CompilerFor::Emulator).into(),
        hip_header_fp8: hip_header_fp8().into(),
        targets: threads::run(|| targets.par_iter().map(target).collect()),
    }
}

fn gpu(name: DeviceName) -> Result<GpuReport> {
    let device = Device::named(name)?;
    Ok(GpuReport {
        name: name.to_string(),
        product: device.product().to_owned(),
        target: device.kernel_target()?,
        compute_units: device.compute_units(),
        fp8: device.measure_fp8().into(),
    })
}
