//! How many clusters a GPU runs at once. Its multiprocessors come in groups whose sizes differ from
//! card to card, and a cluster lies within one.

use std::collections::HashMap;
use std::sync::{LazyLock, Mutex, PoisonError};

use crate::error::Result;
use crate::runtime::{Device, DeviceName, Launch};
use crate::toolchain::Source;

pub(crate) const LARGEST_CLUSTER: usize = 8;

/// The clusters of `size` blocks that fit on `device`, if each block takes a multiprocessor.
pub(crate) fn resident_clusters(device: &Device, size: usize) -> usize {
    type Counts = [usize; LARGEST_CLUSTER];
    static ASKED: LazyLock<Mutex<HashMap<DeviceName, Option<Counts>>>> =
        LazyLock::new(Mutex::default);
    let at_best = (device.compute_units() / size).max(1);
    if size <= 2 || !device.is_gpu() {
        return at_best;
    }
    let mut asked = ASKED.lock().unwrap_or_else(PoisonError::into_inner);
    // Any count gives the right result; and what stops the question will stop the kernel, and be reported.
    asked
        .entry(device.name())
        .or_insert_with(|| ask(device).ok())
        .map_or(at_best, |counts| counts[size - 1].max(1))
}

fn ask(device: &Device) -> Result<[usize; LARGEST_CLUSTER]> {
    let source = Source::built_in("empty.hip", "extern \"C\" __global__ void empty() {}");
    // SAFETY: it has no global variables.
    let kernel = unsafe { device.kernel(&source, "empty") }?;
    let mut counts = [0; LARGEST_CLUSTER];
    for (count, size) in counts.iter_mut().zip(1..) {
        let launch = Launch::new(size, 256).shared_bytes(device.kernel_target()?.shared_bytes());
        *count = kernel.resident_clusters(&launch)?;
    }
    Ok(counts)
}
