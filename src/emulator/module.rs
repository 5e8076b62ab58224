//! A compiled source, loaded into this process, and what its symbols say of it.

use std::fs::File;
use std::os::fd::AsRawFd;
use std::sync::{Arc, LazyLock, Mutex, MutexGuard, PoisonError};

use object::{Object, ObjectSection, ObjectSegment, ObjectSymbol, SectionKind, SymbolKind};

use super::Options;
use super::abi::{Enter, Entry, Region, Start};
use super::trace::Line;
use crate::error::{Error, Result};
use crate::output::Scratch;
use crate::target::Target;
use crate::toolchain::{self, Manifest, Parameter, Source, demangled};

/// A block's most, where the kernel does not say.
const MOST_THREADS: usize = 1024;

/// A `thread_local` variable: a shared array, or a flag that C++ keeps beside one.
pub(super) struct Variable {
    /// With the function that declares it: `gemm::tile`.
    pub name: String,
    symbol: String,
    /// From the dynamic shared memory.
    pub distance: isize,
    pub bytes: usize,
    pub is_flag: bool,
}

type LineTables = Mutex<Option<addr2line::Loader>>;

pub(crate) struct Module {
    /// They are read when a place is first wanted.
    line_tables: LazyLock<LineTables, Box<dyn FnOnce() -> LineTables + Send>>,
    /// Its code, its constants and its `__device__` variables.
    pub(super) image: Region,
    /// Those variables, by name.
    globals: Vec<(String, Region)>,
    pub(super) start: Start,
    /// This thread's dynamic shared memory.
    pub(super) shared_base: extern "C" fn() -> usize,
    pub(super) variables: Vec<Variable>,
    /// By the kernel's address, for those that have `__cluster_dims__`.
    cluster_sizes: Vec<(usize, usize)>,
    library: libloading::Library,
}

/// Which of a module's shared arrays a kernel uses.
enum Arrays {
    /// By their symbols.
    Known(Vec<String>),
    /// It is the module's only kernel.
    All,
    /// Those that it declares, and perhaps others.
    Unknown,
}

/// One kernel, ready to run.
pub(crate) struct Function {
    pub(crate) name: String,
    pub(super) target: Target,
    pub(super) options: Options,
    pub(super) is_checked: bool,
    pub(super) enter: Enter,
    pub(super) cluster_size: usize,
    pub(crate) most_threads: usize,
    /// Where it is declared.
    pub(super) line: Line,
    arrays: Arrays,
    pub(super) module: Arc<Module>,
    pub parameters: Vec<Parameter>,
    pub declared_launch: Option<[u32; 2]>,
}

impl Function {
    /// Whether the kernel is known to use this array.
    pub(super) fn owns(&self, array: &Variable) -> bool {
        match &self.arrays {
            Arrays::Known(symbols) => symbols.contains(&array.symbol),
            Arrays::All => true,
            Arrays::Unknown => {
                array.name.strip_prefix(&self.name).is_some_and(|it| it.starts_with([':', '(']))
            }
        }
    }

    pub(super) fn may_use(&self, array: &Variable) -> bool {
        matches!(self.arrays, Arrays::Unknown) || self.owns(array)
    }

    /// The variables of its module.
    pub(crate) fn globals(&self) -> impl Iterator<Item = Region> {
        self.module.globals.iter().map(|(_, region)| *region)
    }

    pub(crate) fn static_shared_bytes(&self) -> usize {
        let arrays = self.module.variables.iter().filter(|it| !it.is_flag && self.owns(it));
        arrays.map(|array| array.bytes).sum()
    }
}

pub(crate) fn unloadable(cause: impl std::error::Error) -> Error {
    let cause = cause.source().map_or(cause.to_string(), ToString::to_string);
    Error::missing(
        "emulator",
        format!("{cause}; check the C++ compiler, and that TMPDIR allows execution"),
    )
}

fn variables(elf: &object::File) -> Vec<Variable> {
    let dynamic = elf.symbol_by_name("wavemma_dynamic_shared").map_or(0, |it| it.address());
    let variable = |symbol: object::Symbol| {
        let name = symbol.name().ok().filter(|name| !name.contains("wavemma_emulator"))?;
        let is_static = symbol.kind() == SymbolKind::Tls && symbol.address() != dynamic;
        (is_static && symbol.size() > 0).then(|| Variable {
            name: demangled(name),
            symbol: name.to_owned(),
            distance: symbol.address().wrapping_sub(dynamic) as isize,
            bytes: symbol.size() as usize,
            is_flag: name.starts_with("_ZGV") || name == "__tls_guard",
        })
    };
    elf.symbols().filter_map(variable).collect()
}

/// The link step leaves each in a symbol that is named after its kernel.
fn cluster_sizes(elf: &object::File, base: usize) -> Vec<(usize, usize)> {
    let size = |symbol: object::Symbol| {
        let kernel = elf.symbol_by_name(symbol.name().ok()?.strip_prefix("wavemma_cluster_")?)?;
        Some((base + kernel.address() as usize, symbol.address() as usize))
    };
    elf.symbols().filter_map(size).collect()
}

fn globals(elf: &object::File, base: usize) -> Vec<(String, Region)> {
    let global = |symbol: object::Symbol| {
        let kind = elf.section_by_index(symbol.section_index()?).ok()?.kind();
        let region = Region {
            start: base + symbol.address() as usize,
            bytes: symbol.size() as usize,
            writable: true,
        };
        let is_variable = matches!(kind, SectionKind::Data | SectionKind::UninitializedData);
        (is_variable && region.bytes > 0)
            .then(|| (demangled(symbol.name().unwrap_or_default()), region))
    };
    let mut globals: Vec<_> = elf.symbols().filter_map(global).collect();
    globals.sort_by_key(|(_, region)| region.start);
    globals
}

impl Module {
    /// # Safety
    /// `code` is a library that the toolchain linked for the emulator, whose initialisers are sound.
    pub(crate) unsafe fn load(code: &[u8]) -> Result<Arc<Self>> {
        // The loader knows libraries by name, so the name must never recur; it may go once loaded.
        let scratch = Scratch::new()?;
        let path = scratch.write("kernel.so", code)?;
        let file = File::open(&path).map_err(Error::io("read", &path))?;
        // SAFETY: the caller vouches for the initialisers. `hooks.hpp` defines the two functions with
        // these types.
        let (start, shared_base, library) = unsafe {
            let library = libloading::Library::new(&*path).map_err(unloadable)?;
            let start: Start = *library.get("wavemma_start").map_err(unloadable)?;
            (start, *library.get("wavemma_shared_base").map_err(unloadable)?, library)
        };
        let elf = object::File::parse(code).map_err(unloadable)?;
        let base = start as usize
            - elf.symbol_by_name("wavemma_start").map_or(0, |it| it.address()) as usize;
        let bytes = elf.segments().map(|it| it.address() + it.size()).max().unwrap_or(0) as usize;
        let read_tables = move || {
            Mutex::new(addr2line::Loader::new(format!("/proc/self/fd/{}", file.as_raw_fd())).ok())
        };
        Ok(Arc::new(Self {
            line_tables: LazyLock::new(Box::new(read_tables)),
            image: Region { start: base, bytes, writable: true },
            globals: globals(&elf, base),
            start,
            shared_base,
            variables: variables(&elf),
            cluster_sizes: cluster_sizes(&elf, base),
            library,
        }))
    }

    pub(super) fn line_tables(&self) -> MutexGuard<'_, Option<addr2line::Loader>> {
        self.line_tables.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// Its constants, then its variables.
    pub(super) fn regions(&self) -> [Region; 2] {
        let Region { start, bytes, .. } = self.image;
        let first = self.globals.first().map_or(start + bytes, |(_, it)| it.start);
        [
            Region { start, bytes: first - start, writable: false },
            Region { start: first, bytes: start + bytes - first, writable: true },
        ]
    }

    pub(super) fn describe(&self, address: usize) -> Option<String> {
        let variable = self.globals.iter().find(|(_, it)| it.holds(address, 1));
        let name = variable.map(|(name, it)| {
            format!("byte {} of `{name}`, which has {}", address - it.start, it.bytes)
        });
        name.or_else(|| self.image.holds(address, 1).then(|| "a constant".to_owned()))
    }

    /// # Safety
    /// The library has an array of `T` of this name, with an `index`th element.
    unsafe fn element<T: Copy>(&self, array: &str, index: usize) -> Result<T> {
        // SAFETY: passed on from the caller.
        unsafe { Ok(*self.library.get::<*const T>(array).map_err(unloadable)?.add(index)) }
    }

    /// The address of the `index`th of the variables of `manifest`.
    ///
    /// # Safety
    /// The module was linked from the unit that has `manifest`.
    pub(crate) unsafe fn variable(&self, manifest: &Manifest, index: usize) -> Result<usize> {
        // SAFETY: the unit's table has an entry for each.
        unsafe { self.element(&format!("wavemma_variables_{}", manifest.id), index) }
    }

    fn function(
        self: &Arc<Self>,
        entry: Entry,
        name: &str,
        target: Target,
        options: Options,
        is_checked: bool,
    ) -> Function {
        Function {
            name: name.to_owned(),
            target,
            options,
            is_checked,
            enter: entry.enter,
            cluster_size: self
                .cluster_sizes
                .iter()
                .find(|it| it.0 == entry.kernel)
                .map_or(1, |it| it.1),
            most_threads: MOST_THREADS,
            line: Line::default(),
            arrays: Arrays::Unknown,
            module: self.clone(),
            parameters: Vec::new(),
            declared_launch: None,
        }
    }

    /// The `index`th of the kernels of `manifest`. An error is one that holds what is not emulated.
    ///
    /// # Safety
    /// As for [`variable`](Self::variable).
    pub(crate) unsafe fn kernel(
        self: &Arc<Self>,
        manifest: &Manifest,
        index: usize,
        options: Options,
    ) -> Result<Function> {
        let (kernel, target) = (&manifest.kernels[index], manifest.target.parse()?);
        manifest.check_is_emulated(index)?;
        // SAFETY: the unit's table has an entry for each.
        let entry = unsafe { self.element(&format!("wavemma_entries_{}", manifest.id), index) }?;
        Ok(Function {
            most_threads: kernel.most_threads.unwrap_or(MOST_THREADS),
            line: Line::new(&kernel.file, kernel.line),
            arrays: kernel.shared_arrays.clone().map_or(Arrays::Unknown, Arrays::Known),
            ..self.function(
                entry,
                &demangled(&kernel.symbol),
                target,
                options,
                manifest.build.checks,
            )
        })
    }
}

/// Compiles `source` and loads the `kernels` of it.
///
/// # Safety
/// Loading runs the initialisers of the source's global variables, which must be sound.
pub(crate) unsafe fn load(
    source: &Source,
    target: Target,
    kernels: &[&str],
    options: Options,
) -> Result<Vec<Function>> {
    let build = options.build(source);
    let (code, manifest) = toolchain::compile_for_emulator(source, target, kernels, build)?;
    if kernels.is_empty() {
        return Ok(Vec::new());
    }
    // SAFETY: passed on from the caller.
    let module = unsafe { Module::load(&code) }?;
    let function = |(index, name): (usize, &&str)| {
        // SAFETY: the library was made with the manifest, or else has an entry for each kernel.
        let function = unsafe {
            match &manifest {
                Some(manifest) => {
                    module.kernel(manifest, manifest.requested(index, name)?, options)?
                }
                None => Function {
                    arrays: if kernels.len() == 1 { Arrays::All } else { Arrays::Unknown },
                    ..module.function(
                        module.element("wavemma_entries", index)?,
                        name,
                        target,
                        options,
                        build.checks,
                    )
                },
            }
        };
        Ok(Function {
            name: name.to_string(),
            parameters: toolchain::parameters(&code, index)?,
            declared_launch: toolchain::declared_launch(&code, name),
            ..function
        })
    };
    kernels.iter().enumerate().map(function).collect()
}
