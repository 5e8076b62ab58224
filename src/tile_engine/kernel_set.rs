//! Kernels that an application declares together.

use std::fmt;

use super::{Algorithm, Change, Instance, Signature};
use crate::error::{Error, Result};
use crate::target::Target;

/// A named list of kernels, made from declarations that may be partial, wild or wrong.
#[derive(Clone, Debug)]
pub struct KernelSet {
    name: String,
    target: Target,
    is_strict: bool,
    kernels: Vec<Instance>,
    changes: Vec<Change>,
}

impl KernelSet {
    /// An empty set, for gfx942.
    pub fn new(name: impl Into<String>) -> Self {
        let (name, target) = (name.into(), const { Target::named("gfx942") });
        Self { name, target, is_strict: false, kernels: Vec::new(), changes: Vec::new() }
    }

    /// What the declarations that follow are for.
    pub fn target(self, target: Target) -> Self {
        Self { target, ..self }
    }

    /// Whether an invalid option in the declarations that follow is refused, and not corrected.
    pub fn strict(self, is_strict: bool) -> Self {
        Self { is_strict, ..self }
    }

    /// Adds each kernel that `algorithm` stands for. It fails if none can be made to fit.
    pub fn add(mut self, signature: Signature, algorithm: Algorithm) -> Result<Self> {
        let (kernels, changes) = algorithm.resolve(signature, self.target)?;
        let corrections: Vec<&str> = changes
            .iter()
            .filter_map(|change| match change {
                Change::Corrected(what) => Some(what.as_str()),
                Change::Filled(_) => None,
            })
            .collect();
        if self.is_strict && !corrections.is_empty() {
            let rule = format!("it is strict, so make these changes: {}", corrections.join("; "));
            return Err(Error::invalid(format!("kernel set `{}`", self.name), rule));
        }
        changes.iter().for_each(|change| tracing::info!("{change}"));
        self.extend(kernels, changes);
        Ok(self)
    }

    /// Adds the kernels of `other` that are not here yet.
    pub fn merge(mut self, other: Self) -> Self {
        self.extend(other.kernels, other.changes);
        self
    }

    fn extend(&mut self, mut kernels: Vec<Instance>, changes: Vec<Change>) {
        kernels.retain(|kernel| !self.kernels.contains(kernel));
        self.kernels.extend(kernels);
        self.changes.extend(changes);
    }

    /// Its name.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// In the order of their declarations.
    pub fn kernels(&self) -> &[Instance] {
        &self.kernels
    }

    /// All that was filled in or corrected, in order.
    pub fn changes(&self) -> &[Change] {
        &self.changes
    }
}

/// The name, then an identifier a line.
impl fmt::Display for KernelSet {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} ({})", self.name, self.kernels.len())?;
        self.kernels.iter().try_for_each(|kernel| write!(f, "\n  {kernel}"))
    }
}
