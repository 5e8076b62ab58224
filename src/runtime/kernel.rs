//! Compiling a kernel for a device, and launching it.

use std::ffi::CString;
use std::sync::Arc;
use std::{fmt, ptr};

use super::device::{Device, log_release};
use super::driver::Handle;
use super::launch::{Argument, Launch};
use super::stream::Stream;
use crate::emulator;
use crate::error::{Error, Result};
use crate::toolchain::{self, Emit, Source, check_identifier};

const MOST_ARGUMENTS: usize = 64;

struct Module {
    device: Device,
    handle: Handle,
    /// HIP may read the code object long after it says that it has loaded it.
    _code: Vec<u8>,
}

impl Drop for Module {
    fn drop(&mut self) {
        if let Some(driver) = self.device.driver() {
            log_release("the work of a module", driver.synchronize());
            // SAFETY: no kernel of the module is left, queued or in a `Kernel`.
            log_release("a module", unsafe { driver.unload_module(self.handle) });
        }
    }
}

enum Code {
    Gpu { function: Handle, _module: Arc<Module> },
    Emulated(emulator::Function),
}

/// A kernel that is loaded on a device. Launching it compiles nothing.
pub struct Kernel {
    device: Device,
    name: String,
    code: Code,
}

impl Device {
    /// Compiles `source`, or takes it from the cache, and loads its `extern "C"` kernel `name`.
    ///
    /// # Safety
    /// The emulator loads the source into this process, which runs the initialisers of any global
    /// variables that it has. They must be sound.
    pub unsafe fn kernel(&self, source: &Source, name: &str) -> Result<Kernel> {
        // SAFETY: passed on from the caller.
        Ok(unsafe { self.kernels(source, &[name]) }?.remove(0))
    }

    /// Several kernels of one source, in the order of `names`.
    ///
    /// # Safety
    /// As for [`kernel`](Self::kernel).
    pub unsafe fn kernels(&self, source: &Source, names: &[&str]) -> Result<Vec<Kernel>> {
        let target = self.kernel_target()?;
        names.iter().try_for_each(|name| check_identifier("kernel", name))?;
        if self.is_gpu() {
            // SAFETY: it is the compiler's whole output.
            return unsafe {
                self.load_kernels(toolchain::compile(source, target, Emit::Object)?, names)
            };
        }
        // SAFETY: passed on from the caller.
        let functions = unsafe { emulator::load(source, target, names) }?;
        Ok(names
            .iter()
            .zip(functions)
            .map(|(name, it)| self.named_kernel(name, Code::Emulated(it)))
            .collect())
    }

    fn named_kernel(&self, name: &str, code: Code) -> Kernel {
        Kernel { device: self.clone(), name: name.to_owned(), code }
    }

    /// Loads kernels that were compiled ahead of time for this GPU.
    ///
    /// # Safety
    /// `code` must be a whole code object, bundle or cubin: drivers take it without a length.
    pub unsafe fn load_kernels(&self, code: Vec<u8>, names: &[&str]) -> Result<Vec<Kernel>> {
        names.iter().try_for_each(|name| check_identifier("kernel", name))?;
        let rule = "only a GPU runs compiled code; give the emulator the source";
        let driver = self.driver().ok_or_else(|| Error::invalid(self.name(), rule))?;
        // SAFETY: passed on from the caller.
        let handle = unsafe { driver.load_module(&code) }?;
        let module = Arc::new(Module { device: self.clone(), handle, _code: code });
        let find = |name: &&str| {
            let symbol = CString::new(*name).expect("an identifier has no NUL");
            // SAFETY: the module is this driver's, and live.
            let function = unsafe { driver.function(handle, &symbol) }?.ok_or_else(|| {
                Error::invalid(
                    format!("kernel `{name}`"),
                    "the source has none of that name; declare it `extern \"C\" __global__`",
                )
            })?;
            Ok(self.named_kernel(name, Code::Gpu { function, _module: module.clone() }))
        };
        names.iter().map(find).collect()
    }
}

impl Kernel {
    /// Queues the kernel on `stream`. The emulator also runs it, and reports its faults.
    ///
    /// # Safety
    /// `arguments` must match the kernel's parameters. The kernel must stay within its buffers, and
    /// write only to those that were passed as `&mut`.
    pub unsafe fn launch(
        &self,
        stream: &Stream,
        launch: Launch,
        arguments: &[Argument<'_>],
    ) -> Result<()> {
        self.device.check_owns("stream", stream.device())?;
        launch.check(self.device.kernel_target()?)?;
        self.check(arguments)?;
        if launch.grid.0.contains(&0) {
            return Ok(());
        }
        let mut pointers = [ptr::null(); MOST_ARGUMENTS];
        pointers
            .iter_mut()
            .zip(arguments)
            .for_each(|(pointer, argument)| *pointer = argument.pointer());
        let arguments = &pointers[..arguments.len()];
        match (&self.code, self.device.driver()) {
            (Code::Emulated(function), _) => {
                let shared_bytes = launch.shared_bytes as usize;
                let grid = emulator::Grid {
                    blocks: launch.grid.0,
                    threads: launch.block.0,
                    shared_bytes,
                    arguments,
                };
                // SAFETY: the caller vouches for the kernel and its arguments.
                unsafe { grid.run(function) }
            }
            // SAFETY: as above; the function and the stream are of this device, and live.
            (Code::Gpu { function, .. }, Some(driver)) => unsafe {
                driver.launch(*function, &launch, stream.handle(), arguments)
            },
            (Code::Gpu { .. }, None) => unreachable!("only a driver loads GPU code"),
        }
    }

    fn check(&self, arguments: &[Argument<'_>]) -> Result<()> {
        let refuse = |rule| Err(Error::invalid(format!("kernel `{}`", self.name), rule));
        if arguments.len() > MOST_ARGUMENTS {
            return refuse(format!(
                "a launch takes at most {MOST_ARGUMENTS} arguments; put some in a struct"
            ));
        }
        for (index, owner) in
            arguments.iter().enumerate().filter_map(|(index, it)| Some((index + 1, it.device?)))
        {
            self.device.check_owns(format_args!("argument {index} of `{}`", self.name), owner)?;
        }
        let Code::Emulated(function) = &self.code else { return Ok(()) };
        let sizes = &function.parameter_sizes;
        if sizes.len() != arguments.len() {
            return refuse(format!(
                "it has {} parameters, but got {} arguments",
                sizes.len(),
                arguments.len()
            ));
        }
        match (0..sizes.len()).find(|&index| sizes[index] != arguments[index].size()) {
            Some(index) => refuse(format!(
                "parameter {} has {} bytes, but its argument has {}",
                index + 1,
                sizes[index],
                arguments[index].size()
            )),
            None => Ok(()),
        }
    }
}

impl fmt::Debug for Kernel {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} on {}", self.name, self.device.name())
    }
}
