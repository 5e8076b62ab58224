//! Naming and opening a device.

use std::fmt;
use std::str::FromStr;
use std::sync::Arc;

use super::driver::{Current, Gpu, Properties};
use super::tensor_map::{TensorBoxes, TensorMap};
use super::{cuda, hip};
use crate::emulator::Options;
use crate::error::{Error, Result};
use crate::target::Target;
use crate::threads;
use crate::toolchain::check_compiles_for_this_machine;

/// A GPU vendor's software.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Backend {
    /// NVIDIA's driver.
    Cuda,
    /// AMD's HIP runtime.
    Hip,
}

impl Backend {
    /// In the order in which `auto` tries them.
    pub fn all() -> impl Iterator<Item = Self> {
        [Self::Cuda, Self::Hip].into_iter()
    }

    /// The GPUs that its driver reports, or why the driver cannot be used.
    pub fn devices(self) -> Result<Vec<DeviceName>> {
        let count = match self {
            Self::Cuda => cuda::count()?,
            Self::Hip => hip::count()?,
        };
        Ok((0..count).map(|index| DeviceName::Gpu(self, index)).collect())
    }
}

impl fmt::Display for Backend {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            Self::Cuda => "cuda",
            Self::Hip => "hip",
        })
    }
}

/// A device, written `cuda[:N]`, `hip[:N]`, `cpu` or `emu:TARGET`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum DeviceName {
    /// A GPU, by its driver's numbering.
    Gpu(Backend, usize),
    /// The host's processor. It multiplies matrices, and runs no kernels.
    Cpu,
    /// A target, emulated on the host's processor.
    Emulator(Target),
}

impl FromStr for DeviceName {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        let lower = text.trim().to_lowercase();
        let (kind, rest) =
            lower.split_once(':').map_or((&*lower, None), |(kind, rest)| (kind, Some(rest)));
        let backend = Backend::all().find(|backend| backend.to_string() == kind);
        match (backend, kind, rest, rest.unwrap_or("0").parse()) {
            (Some(backend), _, _, Ok(index)) => Ok(Self::Gpu(backend, index)),
            (_, "cpu", None, _) => Ok(Self::Cpu),
            (_, "emu", Some(target), _) => Ok(Self::Emulator(target.parse()?)),
            _ => Err(Error::unknown(
                "device",
                text,
                ["auto", "cuda[:N]", "hip[:N]", "cpu", "emu:TARGET"],
            )),
        }
    }
}

impl fmt::Display for DeviceName {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(&match self {
            Self::Gpu(backend, index) => format!("{backend}:{index}"),
            Self::Cpu => "cpu".to_owned(),
            Self::Emulator(target) => format!("emu:{target}"),
        })
    }
}

struct Shared {
    name: DeviceName,
    properties: Properties,
    /// `None` where the host does the work.
    gpu: Option<&'static Gpu>,
    emulator_options: Options,
    /// It is the emulator only for want of a GPU.
    is_fallback: bool,
    identity: String,
}

/// An open device. Clones are cheap, and all that is made on it keeps it open.
///
/// A GPU is reached through the runtime that the process has loaded, and on NVIDIA through the context
/// that is current when it is opened, if that is on it. No call changes the thread's current device.
#[derive(Clone)]
pub struct Device(Arc<Shared>);

impl Device {
    /// Opens `cuda[:N]`, `hip[:N]`, `cpu` or `emu:TARGET`; or `auto`, which is the best usable GPU. With
    /// none, `auto` multiplies on the CPU, and runs kernels on the emulated gfx942.
    pub fn open(name: &str) -> Result<Self> {
        Self::open_or(name, DeviceName::Emulator(const { Target::named("gfx942") }))
    }

    /// As [`open`](Self::open), with `auto` taking `fallback` where there is no usable GPU.
    pub fn open_or(name: &str, fallback: DeviceName) -> Result<Self> {
        if !name.trim().eq_ignore_ascii_case("auto") {
            return Self::named(name.parse()?);
        }
        if let Some(gpu) = Self::best_gpu() {
            return Ok(gpu);
        }
        let is_emulated = matches!(fallback, DeviceName::Emulator(_));
        let products = if is_emulated { ", and multiplying on cpu" } else { "" };
        tracing::info!(
            "no usable GPU, so running on {fallback}{products}; `wavemma probe` says what is missing"
        );
        let options = if is_emulated { Options::from_environment()? } else { Options::default() };
        Self::with_options(fallback, options, is_emulated)
    }

    /// One with matrix cores before one without, then a discrete one before an integrated one, then
    /// the first. A discrete GPU with matrix cores ends the search.
    fn best_gpu() -> Option<Self> {
        let rank = |gpu: &Self| {
            (gpu.target().is_some_and(Target::has_matrix_cores), !gpu.properties().is_integrated)
        };
        let listed = |backend: Backend| match backend.devices() {
            Err(error @ Error::Io { .. }) => {
                tracing::warn!("passing over {backend}: {error}");
                Vec::new()
            }
            names => names.unwrap_or_default(),
        };
        let mut best: Option<Self> = None;
        for name in Backend::all().flat_map(listed) {
            let usable =
                |gpu: Self| check_compiles_for_this_machine(gpu.kernel_target()?).map(|()| gpu);
            match Self::named(name).and_then(usable) {
                Ok(gpu) if rank(&gpu) == (true, true) => return Some(gpu),
                Ok(gpu) if best.as_ref().is_none_or(|best| rank(&gpu) > rank(best)) => {
                    best = Some(gpu)
                }
                Ok(_) => {}
                Err(error) => tracing::warn!("passing over {name}: {error}"),
            }
        }
        best
    }

    /// Opens exactly this device.
    pub fn named(name: DeviceName) -> Result<Self> {
        match name {
            DeviceName::Emulator(target) => Self::emulator(target, Options::from_environment()?),
            _ => Self::with_options(name, Options::default(), false),
        }
    }

    /// The first GPU that runs code for `target`, else its emulator.
    pub fn for_target(target: Target) -> Result<Self> {
        let gpus = Backend::all().flat_map(|backend| backend.devices().unwrap_or_default());
        let runs_it = |gpu: &Self| gpu.target().is_some_and(|own| own.select(&[target]).is_ok());
        let gpu = gpus.filter_map(|name| Self::named(name).ok()).find(runs_it);
        gpu.map_or_else(|| Self::named(DeviceName::Emulator(target)), Ok)
    }

    /// Opens `emu:TARGET` with settings of your own.
    pub fn emulator(target: Target, options: Options) -> Result<Self> {
        Self::with_options(DeviceName::Emulator(target), options, false)
    }

    fn with_options(
        name: DeviceName,
        emulator_options: Options,
        is_fallback: bool,
    ) -> Result<Self> {
        let on_host = |product: &str, target| Properties {
            product: product.to_owned(),
            target,
            compute_units: threads::count(),
            is_integrated: false,
            l2_bytes: 0,
            memory_bytes_per_second: 0.0,
            pci_address: String::new(),
        };
        let on_gpu = |gpu: &'static Gpu| (Some(gpu), gpu.properties.clone());
        let (gpu, properties) = match name {
            DeviceName::Gpu(Backend::Cuda, index) => on_gpu(cuda::open(index)?),
            DeviceName::Gpu(Backend::Hip, index) => on_gpu(hip::open(index)?),
            DeviceName::Cpu => (None, on_host("the host's processor", None)),
            DeviceName::Emulator(target) => {
                let own = on_host("emulated on the host", Some(target));
                // A persistent kernel has a block for each unit, and needs room for a few clusters.
                let compute_units =
                    emulator_options.compute_units.unwrap_or(own.compute_units).max(4);
                (None, Properties { compute_units, ..own })
            }
        };
        let (place, units) = (gpu.map(std::ptr::from_ref), properties.compute_units);
        let identity = format!("{name} {place:?} {units} {emulator_options:?} {is_fallback}");
        Ok(Self(Arc::new(Shared {
            name,
            properties,
            gpu,
            emulator_options,
            is_fallback,
            identity,
        })))
    }

    /// The name that opens this device.
    pub fn name(&self) -> DeviceName {
        self.0.name
    }

    /// What the device is, such as `NVIDIA H100 80GB HBM3`.
    pub fn product(&self) -> &str {
        &self.0.properties.product
    }

    /// What kernels are compiled for; `None` for `cpu`, which runs none.
    pub fn target(&self) -> Option<Target> {
        self.0.properties.target
    }

    /// As [`target`](Self::target), for code that needs a kernel.
    pub fn kernel_target(&self) -> Result<Target> {
        self.target().ok_or_else(|| {
            Error::refused("device cpu", "it runs no kernels; use a GPU, or emu:gfx942")
        })
    }

    /// The GPU's compute units or multiprocessors, or the host's threads; an emulator has at least 4.
    pub fn compute_units(&self) -> usize {
        self.0.properties.compute_units
    }

    /// Waits for all the work that has been queued on the device, and gives back the memory of the
    /// buffers that were dropped.
    pub fn synchronize(&self) -> Result<()> {
        self.gpu().map_or(Ok(()), Gpu::synchronize)
    }

    pub(crate) fn is_gpu(&self) -> bool {
        self.0.gpu.is_some()
    }

    /// Whether a plan that asks for no particular kernel takes the CPU's.
    pub(crate) fn multiplies_on_cpu(&self) -> bool {
        self.0.name == DeviceName::Cpu || self.0.is_fallback
    }

    /// The same device, on which every plan takes a kernel.
    pub(crate) fn for_kernels(&self) -> Result<Self> {
        let target = self.kernel_target()?;
        if self.0.is_fallback {
            Self::emulator(target, self.0.emulator_options)
        } else {
            Ok(self.clone())
        }
    }

    pub(crate) fn properties(&self) -> &Properties {
        &self.0.properties
    }

    /// Equal for devices that choose and run the same kernels alike.
    pub(crate) fn identity(&self) -> &str {
        &self.0.identity
    }

    /// Directs this thread's calls into a vendor's library to this device, while the result lives.
    pub(crate) fn enter(&self) -> Result<Option<Current>> {
        self.gpu().map(Gpu::enter).transpose()
    }

    pub(crate) fn tensor_map(&self, boxes: &TensorBoxes) -> Result<TensorMap> {
        if !self.is_gpu() && self.target().and_then(Target::compute_capability) >= Some(90) {
            return boxes.for_emulator();
        }
        let (context, _current) = self
            .gpu()
            .map_or(Ok(None), Gpu::cuda)?
            .ok_or_else(|| Error::unsupported(self.name(), "has no TMA"))?;
        context.tensor_map(boxes)
    }

    /// Refuses `what` if it was made on another device than this.
    pub(crate) fn check_owns(&self, what: impl fmt::Display, owner: &Self) -> Result<()> {
        let [theirs, ours] = [owner, self].map(|it| (it.name(), it.gpu().map(std::ptr::from_ref)));
        let place = match theirs {
            _ if theirs == ours => return Ok(()),
            (name, _) if name == ours.0 => format!("another context of {name}"),
            (name, _) => name.to_string(),
        };
        let rule = format!("it is on {place}, but the work is on {}; make it there", self.name());
        Err(Error::invalid(what, rule))
    }

    pub(super) fn emulator_options(&self) -> Options {
        self.0.emulator_options
    }

    pub(super) fn gpu(&self) -> Option<&'static Gpu> {
        self.0.gpu
    }
}

/// The name, and what it is: `cuda:0 (NVIDIA H100 80GB HBM3)`.
impl fmt::Display for Device {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} ({})", self.name(), self.product())
    }
}

impl fmt::Debug for Device {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}
