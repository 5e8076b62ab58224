//! What a device's plans share: each loaded kernel, and what was chosen for each problem.

use std::any::Any;
use std::collections::HashMap;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use super::{Choice, Executable, Operator, Request, database};
use crate::error::{Error, Result};
use crate::runtime::{Device, Kernel};
use crate::threads::PerProcess;
use crate::toolchain::{self, Emit, Source};

/// Past either, all that no plan uses is let go.
const MOST_KERNELS: usize = 256;
const MOST_PROBLEMS: usize = 8192;

/// A candidate that was chosen and loaded.
#[derive(Debug)]
pub(crate) struct Loaded<O: Operator> {
    pub name: String,
    pub workspace_bytes: usize,
    pub executable: Box<dyn Executable<O>>,
}

/// It is locked while its kernel is compiled, so that two plans compile it once.
type Slot = Arc<Mutex<Option<Arc<Kernel>>>>;

#[derive(Default)]
struct Cache {
    kernels: HashMap<(String, Source, &'static str), Slot>,
    /// How many of those were in use when the others were last let go.
    kept: usize,
    problems: HashMap<String, Arc<dyn Any + Send + Sync>>,
}

fn cache() -> MutexGuard<'static, Cache> {
    static CACHE: PerProcess<Mutex<Cache>> = PerProcess::new();
    let mut cache = CACHE.get(Mutex::default).lock().unwrap_or_else(PoisonError::into_inner);
    if cache.kernels.len() > cache.kept + MOST_KERNELS || cache.problems.len() > MOST_PROBLEMS {
        cache.problems.clear();
        let is_used = |kernel: &Arc<Kernel>| Arc::strong_count(kernel) > 1;
        cache
            .kernels
            .retain(|_, slot| slot.try_lock().map_or(true, |it| it.as_ref().is_some_and(is_used)));
        cache.kept = cache.kernels.len();
    }
    cache
}

/// A kernel of a source that comes with the crate, loaded unless it is already.
pub(crate) fn shared_kernel(
    device: &Device,
    source: Source,
    name: &'static str,
) -> Result<Arc<Kernel>> {
    let key = (device.identity().to_owned(), source.clone(), name);
    let slot = cache().kernels.entry(key).or_default().clone();
    let mut slot = slot.lock().unwrap_or_else(PoisonError::into_inner);
    match &*slot {
        Some(kernel) => Ok(kernel.clone()),
        // SAFETY: our kernels have no global variables, and a user vouches for any text that they fuse.
        None => Ok(slot.insert(Arc::new(unsafe { device.kernel(&source, name) }?)).clone()),
    }
}

impl<O: Operator> Request<'_, O> {
    /// The kernel of that name, compiled for the device's target.
    pub(crate) fn compile(self, name: &str, emit: Emit) -> Result<Vec<u8>> {
        let target = self.device.kernel_target()?;
        let source = self.named(&Choice::named(name))?.source(self.problem, target);
        let none = || Error::invalid("the plan", "it runs on `cpu`, and has no kernel");
        toolchain::compile(&source.ok_or_else(none)?, target, emit)
    }

    /// Chooses a kernel, unless one is `asked` for, and loads it.
    pub(crate) fn load(self, asked: Option<&Choice>) -> Result<Arc<Loaded<O>>> {
        let load = || {
            let candidate = self.choose(asked)?;
            let (name, workspace_bytes) =
                (candidate.to_string(), candidate.workspace_bytes(self.problem));
            Ok(Arc::new(Loaded { name, workspace_bytes, executable: candidate.load(self)? }))
        };
        // Nothing is loaded there, and the choice follows the caller's pool of threads.
        if self.device.multiplies_on_cpu() {
            return load();
        }
        let Self { problem, device, workspace_limit, fused_text, is_general: _ } = self;
        let key =
            (device.identity(), problem, workspace_limit, fused_text, asked, database::stamp());
        let key = format!("{key:?}");
        let known = cache().problems.get(&key).cloned();
        match known.and_then(|it| it.downcast().ok()) {
            Some(loaded) => Ok(loaded),
            None => load().inspect(|loaded| drop(cache().problems.insert(key, loaded.clone()))),
        }
    }
}
