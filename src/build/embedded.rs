//! Code that a build script compiled, inside the program.

use std::fmt;

use crate::error::Result;
use crate::runtime::{Device, Kernel};
use crate::target::Target;
use crate::toolchain::Source;

/// One `.hip` file, compiled for each target. [`embedded!`](crate::embedded) makes it.
#[derive(Clone, Copy)]
pub struct Embedded {
    source: fn() -> Source,
    objects: &'static [(&'static str, &'static [u8])],
}

/// The [`Embedded`](crate::build::Embedded) code of a file that
/// [`Build`](crate::build::Build) compiled, by the file's name without folder or extension.
#[macro_export]
macro_rules! embedded {
    ($stem:literal) => {{
        // The generated file cannot know what this crate was renamed to.
        use $crate as this_wavemma;
        include!(concat!(env!("OUT_DIR"), "/wavemma/", $stem, ".rs"))
    }};
}

impl Embedded {
    /// For generated code alone.
    #[doc(hidden)]
    pub const fn new(
        source: fn() -> Source,
        objects: &'static [(&'static str, &'static [u8])],
    ) -> Self {
        Self { source, objects }
    }

    fn built(&self) -> impl Iterator<Item = (Target, &'static [u8])> {
        self.objects.iter().filter_map(|&(id, code)| Some((id.parse().ok()?, code)))
    }

    /// The targets that it was built for.
    pub fn targets(&self) -> Vec<Target> {
        self.built().map(|(target, _)| target).collect()
    }

    /// The target whose code suits a `device` best, and that code. If none does, the error lists
    /// what was built.
    pub fn code_for(&self, device: Target) -> Result<(Target, &'static [u8])> {
        let best = device.select(&self.targets())?;
        Ok(self.built().find(|(target, _)| *target == best).expect("it was chosen from these"))
    }

    /// The text, with its macros and headers, to compile at run time for any other device.
    pub fn source(&self) -> Source {
        (self.source)()
    }

    /// Loads `extern "C"` kernels, in the order of `names`. A GPU gets the code that suits it, and
    /// needs no compiler; the emulator gets the source.
    ///
    /// # Safety
    /// As for [`Device::kernel`].
    pub unsafe fn kernels(&self, device: &Device, names: &[&str]) -> Result<Vec<Kernel>> {
        if !device.is_gpu() {
            // SAFETY: passed on from the caller.
            return unsafe { device.kernels(&self.source(), names) };
        }
        let (_, code) = self.code_for(device.kernel_target()?)?;
        // SAFETY: it is the compiler's whole output.
        unsafe { device.load_kernels(code.to_vec(), names) }
    }

    /// As [`kernels`](Self::kernels), for one.
    ///
    /// # Safety
    /// As for [`Device::kernel`].
    pub unsafe fn kernel(&self, device: &Device, name: &str) -> Result<Kernel> {
        // SAFETY: passed on from the caller.
        Ok(unsafe { self.kernels(device, &[name]) }?.remove(0))
    }
}

impl fmt::Debug for Embedded {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "code for {:?}", self.targets())
    }
}
