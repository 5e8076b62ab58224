//! Compiling a kernel for a device, and launching it.

use std::ffi::CString;
use std::sync::Arc;
use std::{fmt, ptr};

use super::device::Device;
use super::driver::{Gpu, Handle, Retired};
use super::launch::{Argument, Dim3, Launch};
use super::stream::Stream;
use crate::emulator::{self, Profile};
use crate::error::{Error, Result};
use crate::numeric::Number;
use crate::toolchain::{self, Holds, Parameter, Source, check_identifier, check_kernel_name};

const MOST_ARGUMENTS: usize = 64;

struct Module {
    gpu: &'static Gpu,
    handle: Handle,
    code: Vec<u8>,
}

impl Drop for Module {
    fn drop(&mut self) {
        let (handle, code) = (self.handle, std::mem::take(&mut self.code));
        // SAFETY: no `Kernel` of the module is left.
        unsafe { self.gpu.retire(Retired::Module { handle, code }) };
    }
}

enum Code {
    Gpu { function: Handle, module: Arc<Module> },
    Emulated(emulator::Function),
}

/// A kernel that is loaded on a device. Launching it compiles nothing.
pub struct Kernel {
    device: Device,
    name: String,
    code: Code,
    /// Unknown for code that was compiled ahead of time.
    parameters: Option<Vec<Parameter>>,
}

impl Device {
    /// Compiles `source`, or takes it from the cache, and loads its kernel `name`, which is spelled as
    /// in C++: `gemm`, `ns::gemm` or `scale<float, 4>`.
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
        names.iter().try_for_each(|name| check_kernel_name(name))?;
        if self.is_gpu() {
            toolchain::check_compiles_for_this_machine(target)?;
            let (code, entries) = toolchain::compile_kernels(source, target, names)?;
            let symbols: Vec<&str> = entries.iter().map(|entry| entry.symbol.as_str()).collect();
            // SAFETY: it is the compiler's whole output.
            let mut kernels = unsafe { self.load_kernels(code, &symbols) }?;
            for ((kernel, entry), name) in kernels.iter_mut().zip(entries).zip(names) {
                (kernel.name, kernel.parameters) = (name.to_string(), Some(entry.parameters));
            }
            return Ok(kernels);
        }
        // SAFETY: passed on from the caller.
        let functions = unsafe { emulator::load(source, target, names, self.emulator_options()) }?;
        Ok(names
            .iter()
            .zip(functions)
            .map(|(name, it)| self.named_kernel(name, Code::Emulated(it)))
            .collect())
    }

    fn named_kernel(&self, name: &str, code: Code) -> Kernel {
        let parameters = match &code {
            Code::Emulated(function) => Some(function.parameters.clone()),
            Code::Gpu { .. } => None,
        };
        Kernel { device: self.clone(), name: name.to_owned(), code, parameters }
    }

    /// Loads kernels that were compiled ahead of time for this GPU.
    ///
    /// # Safety
    /// `code` must be a whole code object, bundle or cubin: drivers take it without a length.
    pub unsafe fn load_kernels(&self, code: Vec<u8>, names: &[&str]) -> Result<Vec<Kernel>> {
        names.iter().try_for_each(|name| check_identifier("kernel", name))?;
        let rule = "only a GPU runs compiled code; give the emulator the source";
        let gpu = self.gpu().ok_or_else(|| Error::invalid(self.name(), rule))?;
        // SAFETY: passed on from the caller.
        let handle = unsafe { gpu.load(&code) }?;
        let module = Arc::new(Module { gpu, handle, code });
        let find = |name: &&str| {
            let symbol = CString::new(*name).expect("an identifier has no NUL");
            // SAFETY: the module is this driver's, and live.
            let function = unsafe { gpu.function(handle, &symbol) }?.ok_or_else(|| {
                Error::invalid(
                    format!("kernel `{name}`"),
                    "the source has none of that name; declare it `extern \"C\" __global__`",
                )
            })?;
            Ok(self.named_kernel(name, Code::Gpu { function, module: module.clone() }))
        };
        names.iter().map(find).collect()
    }
}

impl Kernel {
    /// A launch of `grid` blocks, with the threads and shared memory that the source declares for this
    /// device by `WAVEMMA_DECLARE_LAUNCH`.
    pub fn declared_launch(&self, grid: impl Into<Dim3>) -> Result<Launch> {
        let declared = match &self.code {
            Code::Gpu { module, .. } => toolchain::declared_launch(&module.code, &self.name),
            Code::Emulated(function) => function.declared_launch,
        };
        let rule =
            "it declares no launch; give the size of its block, or add WAVEMMA_DECLARE_LAUNCH";
        let [threads, shared_bytes] =
            declared.ok_or_else(|| Error::invalid(format!("kernel `{}`", self.name), rule))?;
        Ok(Launch::new(grid, threads).shared_bytes(shared_bytes))
    }

    /// Queues the kernel on `stream`. The emulator also runs it, and reports its faults.
    ///
    /// # Safety
    /// `arguments` must match the kernel's parameters. The kernel must stay within its buffers, and
    /// write only to those that were passed as `&mut`. The emulator's checks catch most kernels that
    /// do not, but they are no sandbox.
    pub unsafe fn launch(
        &self,
        stream: &Stream,
        launch: Launch,
        arguments: &[Argument<'_>],
    ) -> Result<()> {
        // SAFETY: passed on from the caller.
        let profile = unsafe { self.start(stream, launch, arguments, stream.profile.is_some()) }?;
        if let Some(total) = &stream.profile {
            let mut total = total.lock().unwrap_or_else(std::sync::PoisonError::into_inner);
            *total = std::mem::take(&mut *total).merged(profile);
        }
        Ok(())
    }

    /// Runs the kernel on the emulator, with its checks on, and counts what it does.
    ///
    /// # Safety
    /// As for [`launch`](Self::launch).
    pub unsafe fn profile(&self, launch: Launch, arguments: &[Argument<'_>]) -> Result<Profile> {
        // SAFETY: passed on from the caller.
        self.device.profile(|stream| unsafe { self.launch(stream, launch, arguments) })
    }

    /// # Safety
    /// As for [`launch`](Self::launch).
    unsafe fn start(
        &self,
        stream: &Stream,
        launch: Launch,
        arguments: &[Argument<'_>],
        profiles: bool,
    ) -> Result<Profile> {
        self.device.check_owns("stream", stream.device())?;
        let launch = launch.in_threads(self.device.kernel_target()?)?;
        self.check(arguments)?;
        if launch.grid.0.contains(&0) {
            return Ok(Profile::default());
        }
        for (uses, region) in arguments.iter().filter_map(|it| it.memory?.uses.zip(it.region)) {
            stream.order(uses, region.writable)?;
        }
        let mut pointers = [ptr::null(); MOST_ARGUMENTS];
        pointers
            .iter_mut()
            .zip(arguments)
            .for_each(|(pointer, argument)| *pointer = argument.pointer());
        let pointers = &pointers[..arguments.len()];
        match &self.code {
            Code::Emulated(function) => {
                let shared_bytes = launch.shared_bytes as usize;
                let buffers: Vec<_> =
                    arguments.iter().zip(1..).flat_map(|(it, number)| it.buffers(number)).collect();
                let grid = emulator::Grid {
                    blocks: launch.grid.0,
                    threads: launch.block.0,
                    shared_bytes,
                    arguments: pointers.as_ptr(),
                    buffers: &buffers,
                    namer: None,
                    is_cooperative: false,
                    profiles,
                };
                // SAFETY: the caller vouches for the kernel and its arguments.
                unsafe { grid.run(function) }?.finish()
            }
            // SAFETY: as above; the function and the stream are of this device, and live.
            Code::Gpu { function, module } => unsafe {
                module
                    .gpu
                    .launch(*function, &launch, stream.handle, pointers)
                    .map(|()| Profile::default())
            },
        }
    }

    /// How many clusters, each as large as the grid of `launch`, a GPU can run at once.
    pub(crate) fn resident_clusters(&self, launch: &Launch) -> Result<usize> {
        let Code::Gpu { function, module } = &self.code else { return Ok(0) };
        let Some((context, _current)) = module.gpu.cuda()? else { return Ok(0) };
        // SAFETY: the function is of this context, and live.
        unsafe { context.resident_clusters(*function, launch) }
    }

    fn check(&self, arguments: &[Argument<'_>]) -> Result<()> {
        let refuse = |rule| Err(Error::invalid(format!("kernel `{}`", self.name), rule));
        if arguments.len() > MOST_ARGUMENTS {
            return refuse(format!(
                "a launch takes at most {MOST_ARGUMENTS} arguments; put some in a struct"
            ));
        }
        for (index, owner) in arguments
            .iter()
            .enumerate()
            .filter_map(|(index, it)| Some((index + 1, it.memory?.device())))
        {
            self.device.check_owns(format_args!("argument {index} of `{}`", self.name), owner)?;
        }
        let Some(parameters) = &self.parameters else { return Ok(()) };
        if parameters.len() != arguments.len() {
            return refuse(format!(
                "it has {} parameters, but got {} arguments",
                parameters.len(),
                arguments.len()
            ));
        }
        for ((parameter, argument), place) in parameters.iter().zip(arguments).zip(1..) {
            let (bytes, given) = (parameter.bytes, argument.size());
            if bytes != given && matches!(parameter.holds, Holds::Tensor(_)) {
                return refuse(format!(
                    "parameter {place} {parameter}, but its argument is not; pass a `Tensor`, or a file"
                ));
            }
            if bytes != given {
                return refuse(format!(
                    "parameter {place} has {bytes} bytes, but its argument has {given}"
                ));
            }
            if let Some(number) = argument.mistaken_by(*parameter) {
                return refuse(format!(
                    "parameter {place} {parameter}, but its argument is of {number}; convert it, or \
                     pass its bits as they are with `raw:` or `Argument::raw`"
                ));
            }
        }
        Ok(())
    }

    pub(crate) fn name(&self) -> &str {
        &self.name
    }

    /// Whether its parameter `index`, from 0, is known to be a `wavemma::tensor`.
    pub fn takes_tensor(&self, index: usize) -> bool {
        self.tensor_element(index).is_some()
    }

    pub(super) fn tensor_element(&self, index: usize) -> Option<Number> {
        let Holds::Tensor(number) = self.parameter(index)?.holds else { return None };
        Some(number)
    }

    pub(crate) fn parameter(&self, index: usize) -> Option<Parameter> {
        self.parameters.as_ref()?.get(index).copied()
    }
}

impl fmt::Debug for Kernel {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} on {}", self.name, self.device.name())
    }
}
