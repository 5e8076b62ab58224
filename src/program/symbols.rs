//! A program's kernels and device variables, by the addresses that its host code has for them.

use std::collections::HashMap;
use std::sync::Arc;

use crate::emulator::{Function, Module, Options};
use crate::error::Result;
use crate::toolchain::{Unit, link_units};

struct Source {
    unit: Unit,
    /// Linked when something of the program's is first used.
    module: Option<Arc<Module>>,
    /// Each `__managed__` variable's name, and the memory that it points to.
    managed: Vec<(String, usize)>,
}

struct Symbol {
    source: usize,
    name: String,
    bytes: usize,
}

pub(super) struct Kernel {
    pub function: Arc<Function>,
    /// The dynamic shared memory that the program has asked to give it.
    pub allowed_shared_bytes: Option<usize>,
}

#[derive(Default)]
pub(super) struct Symbols {
    sources: Vec<Source>,
    symbols: HashMap<usize, Symbol>,
    kernels: HashMap<usize, Kernel>,
}

impl Source {
    fn variable(&self, name: &str) -> Result<Option<usize>> {
        let index = self.unit.manifest.variables.iter().position(|it| it == name);
        // SAFETY: the module was linked from this unit.
        index
            .zip(self.module.as_ref())
            .map(|(index, it)| unsafe { it.variable(&self.unit.manifest, index) })
            .transpose()
    }
}

impl Symbols {
    pub(super) fn add_source(&mut self, unit: Unit) -> usize {
        self.sources.push(Source { unit, module: None, managed: Vec::new() });
        self.sources.len() - 1
    }

    /// A template's instance is in each source that uses it, under one handle.
    pub(super) fn add(&mut self, source: usize, handle: usize, name: String, bytes: usize) {
        self.symbols.entry(handle).or_insert(Symbol { source, name, bytes });
    }

    pub(super) fn add_managed(&mut self, source: usize, name: String, address: usize) {
        self.sources[source].managed.push((name, address));
    }

    /// Each source's code is its own, as it is for a GPU. If one needs another's, all are one.
    fn link(&mut self) -> Result<()> {
        let mut pending = Vec::from_iter(self.sources.iter_mut().filter(|it| it.module.is_none()));
        let apart: Result<Vec<_>> = pending.iter().map(|it| link_units(&[&it.unit])).collect();
        let libraries = apart.or_else(|_| {
            Result::<_>::Ok(vec![link_units(&Vec::from_iter(pending.iter().map(|it| &it.unit)))?])
        })?;
        // SAFETY: the toolchain has linked them, and a device's variables have no initialisers to run.
        let modules =
            libraries.iter().map(|it| unsafe { Module::load(it) }).collect::<Result<Vec<_>>>()?;
        for (source, module) in pending.iter_mut().zip(modules.into_iter().cycle()) {
            source.module = Some(module);
            for (name, address) in &source.managed {
                if let Some(pointer) = source.variable(name)? {
                    // SAFETY: on the device such a variable is a pointer, and no kernel has run yet.
                    unsafe { *(pointer as *mut usize) = *address };
                }
            }
        }
        Ok(())
    }

    /// Its name, its address and its size.
    pub(super) fn variable(&mut self, handle: usize) -> Result<Option<(&str, usize, usize)>> {
        self.link()?;
        let Some(symbol) = self.symbols.get(&handle) else { return Ok(None) };
        Ok(self.sources[symbol.source]
            .variable(&symbol.name)?
            .map(|address| (&*symbol.name, address, symbol.bytes)))
    }

    pub(super) fn kernel(
        &mut self,
        handle: usize,
        options: Options,
    ) -> Result<Option<&mut Kernel>> {
        if !self.kernels.contains_key(&handle) {
            self.link()?;
            let Some(symbol) = self.symbols.get(&handle) else { return Ok(None) };
            let Source { unit: Unit { manifest, .. }, module: Some(module), .. } =
                &self.sources[symbol.source]
            else {
                return Ok(None);
            };
            let Some(index) = manifest.kernels.iter().position(|it| it.symbol == symbol.name)
            else {
                return Ok(None);
            };
            // SAFETY: the module was linked from this unit.
            let function = Arc::new(unsafe { module.kernel(manifest, index, options) }?);
            self.kernels.insert(handle, Kernel { function, allowed_shared_bytes: None });
        }
        Ok(self.kernels.get_mut(&handle))
    }
}
