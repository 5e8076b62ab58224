//! A compiled source, loaded into this process, and what its symbols say of it.

use std::fs::File;
use std::sync::Arc;

use object::{Object, ObjectSegment, ObjectSymbol, SymbolKind};

use super::Options;
use super::abi::{Enter, Entry, Region, Start};
use crate::error::{Error, Result};
use crate::output::Scratch;
use crate::target::Target;
use crate::toolchain::{self, Parameter, Source, demangled};

/// A `thread_local` variable: a shared array, or a flag that C++ keeps beside one.
pub(super) struct Variable {
    /// With the function that declares it: `gemm::tile`.
    pub name: String,
    /// From the dynamic shared memory.
    pub distance: isize,
    pub bytes: usize,
    pub is_flag: bool,
}

pub(super) struct Module {
    /// It has no name any more, and is kept for its line tables.
    pub file: File,
    /// Its code, its constants and its `__device__` variables.
    pub image: Region,
    pub start: Start,
    /// This thread's dynamic shared memory.
    pub shared_base: extern "C" fn() -> usize,
    pub variables: Vec<Variable>,
    kernel_count: usize,
    _library: libloading::Library,
}

/// One kernel, ready to run.
pub(crate) struct Function {
    pub(super) name: String,
    pub(super) target: Target,
    pub(super) options: Options,
    pub(super) is_checked: bool,
    pub(super) enter: Enter,
    pub(super) cluster_size: usize,
    pub(super) module: Arc<Module>,
    pub parameters: Vec<Parameter>,
}

impl Function {
    /// Whether the kernel is known to use this array. One of several in a module is not known to
    /// use what is declared outside it.
    pub(super) fn owns(&self, array: &Variable) -> bool {
        let inside = array.name.strip_prefix(&self.name);
        self.module.kernel_count == 1 || inside.is_some_and(|rest| rest.starts_with([':', '(']))
    }

    pub(super) fn static_shared_bytes(&self) -> usize {
        let arrays = self.module.variables.iter().filter(|it| !it.is_flag && self.owns(it));
        arrays.map(|array| array.bytes).sum()
    }
}

fn unloadable(cause: impl std::error::Error) -> Error {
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
            distance: symbol.address().wrapping_sub(dynamic) as isize,
            bytes: symbol.size() as usize,
            is_flag: name.starts_with("_ZGV") || name == "__tls_guard",
        })
    };
    elf.symbols().filter_map(variable).collect()
}

/// The link step leaves it in a symbol that is named after the kernel at `address`.
fn cluster_size(elf: &object::File, address: u64) -> usize {
    let names = elf.symbols().filter(|it| it.address() == address).filter_map(|it| it.name().ok());
    let mut sizes = names.filter_map(|name| elf.symbol_by_name(&format!("wavemma_cluster_{name}")));
    sizes.next().map_or(1, |size| size.address() as usize)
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
    let code = toolchain::compile_for_emulator(source, target, kernels, build)?;
    if kernels.is_empty() {
        return Ok(Vec::new());
    }
    // The loader knows libraries by name, so the name must never recur; it may go once loaded.
    let scratch = Scratch::new()?;
    let path = scratch.write("kernel.so", &code)?;
    let file = File::open(&path).map_err(Error::io("read", &path))?;
    // SAFETY: the caller vouches for the initialisers. `hooks.hpp` defines the two functions with
    // these types, and `compile_for_emulator` the array.
    let (start, shared_base, entries, library) = unsafe {
        let library = libloading::Library::new(&*path).map_err(unloadable)?;
        let start: Start = *library.get("wavemma_start").map_err(unloadable)?;
        let shared_base = *library.get("wavemma_shared_base").map_err(unloadable)?;
        let entries: *const Entry = *library.get("wavemma_entries").map_err(unloadable)?;
        (start, shared_base, entries, library)
    };
    let elf = object::File::parse(&*code).map_err(unloadable)?;
    let start_offset = elf.symbol_by_name("wavemma_start").map_or(0, |it| it.address());
    let image = Region {
        start: start as usize - start_offset as usize,
        bytes: elf.segments().map(|it| it.address() + it.size()).max().unwrap_or(0) as usize,
        writable: true,
    };
    let module = Arc::new(Module {
        file,
        image,
        start,
        shared_base,
        variables: variables(&elf),
        kernel_count: kernels.len(),
        _library: library,
    });
    let function = |(index, name): (usize, &&str)| {
        // SAFETY: the array has an entry for each kernel.
        let entry = unsafe { *entries.add(index) };
        Ok(Function {
            name: name.to_string(),
            target,
            options,
            is_checked: build.checks,
            enter: entry.enter,
            cluster_size: cluster_size(&elf, entry.kernel.wrapping_sub(image.start) as u64),
            module: module.clone(),
            parameters: toolchain::parameters(&code, index)?,
        })
    };
    kernels.iter().enumerate().map(function).collect()
}
