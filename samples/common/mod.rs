//! What the samples share: the command line, test data, and the check of a result.
#![allow(dead_code, reason = "each sample uses a part")]

use std::process::ExitCode;

use wavemma::{
    Argument, Buffer, Device, Element, ElementType, Expected, Launch, Result, Source, Verifier,
};

/// Runs a sample on the device that the command line names. It says whether its results were right.
pub fn run_on_device(sample: fn(&Device) -> Result<bool>) -> ExitCode {
    let name = std::env::args().nth(1).unwrap_or("auto".to_owned());
    exit_code(Device::open(&name).and_then(|device| sample(&device)))
}

pub fn exit_code(were_results_right: Result<bool>) -> ExitCode {
    match were_results_right {
        Ok(right) => ExitCode::from(u8::from(!right)),
        Err(error) => {
            eprintln!("error: {error}");
            ExitCode::from(2)
        }
    }
}

/// Scattered numbers in [-1, 1), the same for the same `seed`.
pub fn noise(count: usize, seed: u64) -> impl Iterator<Item = f64> {
    let mut state = seed;
    (0..count).map(move |_| {
        state = state.wrapping_mul(6364136223846793005).wrapping_add(1442695040888963407);
        state = (state ^ state >> 29).wrapping_mul(0xBF58476D1CE4E5B9);
        (state >> 40) as f64 / f64::from(1 << 23) - 1.0
    })
}

/// Integers from -4 to 4. Their sums are exact in any order, so on most devices a result has one
/// right answer.
pub fn small_integers<T: Element>(count: usize, seed: u64) -> Vec<T> {
    noise(count, seed).map(|value| T::nearest((4.0 * value).round())).collect()
}

/// What `device` may give for the dot product of line `i` of `a` and line `j` of `b`, whose lines have
/// `length` elements.
pub fn dot<T: Element>(
    device: &Device,
    (a, i): (&[T], usize),
    (b, j): (&[T], usize),
    length: usize,
) -> Expected {
    let pairs = (0..length).map(|k| (a[i * length + k].widen(), b[j * length + k].widen()));
    Verifier::new(device, T::TYPE).dot(pairs)
}

/// An output in which an element that nothing wrote will show.
pub fn poisoned(device: &Device, element: ElementType, len: usize) -> Result<Buffer> {
    let mut buffer = device.zeros(element, len)?;
    buffer.fill_bytes(0xFF)?;
    Ok(buffer)
}

/// Compiles the kernel `name`, and runs it with `waves` waves to each block of `grid`.
///
/// # Safety
/// The arguments must match the kernel's parameters, and the kernel must stay within them.
pub unsafe fn launch(
    device: &Device,
    (source, name): (&Source, &str),
    (grid, waves): ([usize; 2], u32),
    arguments: &[Argument<'_>],
) -> Result<()> {
    let threads = waves * device.kernel_target()?.wave_size();
    let shape = Launch::new(grid.map(|blocks| blocks as u32), threads);
    // SAFETY: passed on from the caller; no sample has a global variable.
    unsafe { device.kernel(source, name)?.launch(&device.stream()?, shape, arguments) }
}

/// A persistent kernel takes any grid, and is fastest with a block for each compute unit. These
/// problems are small, so a few blocks serve to show each taking several jobs.
pub fn persistent_grid(device: &Device) -> u32 {
    device.compute_units().min(3) as u32
}

/// Says whether each element of `result` is one that `expected(index)` admits.
pub fn check<T: Element>(
    what: &str,
    result: &Buffer,
    expected: impl Fn(usize) -> Expected,
) -> Result<bool> {
    let (found, device) = (result.to_vec::<T>()?, result.device());
    let is_right = |&index: &usize| expected(index).admits(found[index].widen(), T::TYPE);
    let wrong = found.len() - (0..found.len()).filter(is_right).count();
    match wrong {
        0 => println!("{what} ran on {device}: all {} elements are right", found.len()),
        _ => println!("{what} ran on {device}: {wrong} elements are WRONG"),
    }
    Ok(wrong == 0)
}
