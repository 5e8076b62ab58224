//! The kernels that a dispatcher chooses among.

use std::sync::{LazyLock, PoisonError, RwLock, RwLockReadGuard, RwLockWriteGuard};

use indexmap::IndexMap;

use super::{Instance, Signature, export};
use crate::engine::{Choice, Request};
use crate::error::Result;
use crate::ops::gemm::Plan;
use crate::ops::gemm::problem::Problem;
use crate::runtime::Device;

/// Settles which of two kernels with one identifier stays. It plays no part in selection.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Priority {
    /// Gives way to any other.
    Low,
    /// The usual one.
    #[default]
    Normal,
    /// Replaces any other.
    High,
}

type Kernels = IndexMap<String, (Instance, Priority)>;

/// Kernels by identifier, in the order in which they were first registered. Any thread may use it.
#[derive(Debug)]
pub struct Registry {
    name: String,
    kernels: RwLock<Kernels>,
}

impl Registry {
    /// An empty registry.
    pub fn new(name: impl Into<String>) -> Self {
        Self { name: name.into(), kernels: RwLock::default() }
    }

    /// One for the whole process, empty at first.
    pub fn global() -> &'static Self {
        static GLOBAL: LazyLock<Registry> = LazyLock::new(|| Registry::new("default"));
        &GLOBAL
    }

    fn read(&self) -> RwLockReadGuard<'_, Kernels> {
        self.kernels.read().unwrap_or_else(PoisonError::into_inner)
    }

    fn write(&self) -> RwLockWriteGuard<'_, Kernels> {
        self.kernels.write().unwrap_or_else(PoisonError::into_inner)
    }

    /// Adds `kernel`, unless its identifier is there at this priority or a higher one. Says whether
    /// it did.
    pub fn register(&self, kernel: Instance, priority: Priority) -> bool {
        let (identifier, mut kernels) = (kernel.identifier(), self.write());
        let is_taken = kernels.get(&identifier).is_none_or(|(_, held)| priority > *held);
        if is_taken {
            kernels.insert(identifier, (kernel, priority));
        }
        is_taken
    }

    /// Registers each of `kernels`, and says how many were taken.
    pub fn register_all(&self, kernels: &[Instance], priority: Priority) -> usize {
        kernels.iter().filter(|kernel| self.register(**kernel, priority)).count()
    }

    /// Registers, at a low priority, the kernels that [`Plan::new`](crate::Plan::new) chooses among for
    /// `problem`: Hopper's, the tiled family's usual ones, and the general ones.
    pub fn register_built_in(&self, device: &Device, problem: &Problem) -> Result<usize> {
        let (signature, target) = (Signature::of(problem)?, device.kernel_target()?);
        let candidates =
            Request::<Plan>::new(&problem.canonical()?, &device.for_kernels()?).candidates()?;
        let kernels = candidates
            .iter()
            .filter_map(|it| Instance::chosen(signature, &Choice::of(&**it), target));
        let kernels = Vec::from_iter(kernels);
        Ok(self.register_all(&kernels, Priority::Low))
    }

    /// Its name.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// The kernel with this identifier.
    pub fn get(&self, identifier: &str) -> Option<Instance> {
        self.read().get(identifier).map(|(kernel, _)| *kernel)
    }

    /// A copy of the list, to filter as you like.
    pub fn kernels(&self) -> Vec<Instance> {
        self.read().values().map(|(kernel, _)| *kernel).collect()
    }

    /// The number of kernels.
    pub fn len(&self) -> usize {
        self.read().len()
    }

    /// Whether there are none.
    pub fn is_empty(&self) -> bool {
        self.len() == 0
    }

    /// Removes them all.
    pub fn clear(&self) {
        self.write().clear();
    }

    /// The kernels and their statistics, in Composable Kernel's format 1.0.0.
    pub fn to_json(&self) -> String {
        format!("{:#}", export::registry(&self.name, &self.kernels()))
    }
}
