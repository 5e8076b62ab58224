//! Timing a GEMM on `cpu`, beside the fastest of oneDNN, MKL and OpenBLAS.

mod blas;
mod grouped;
mod measure;
mod onednn;
mod quantized;
mod timing;

use std::ffi::c_int;

pub(super) use grouped::measure_grouped;
pub(super) use measure::measure;
pub(super) use quantized::measure_quantized;

use crate::error::{Error, Result};
use crate::ops::gemm::problem::View;

/// A plain product in the host's memory: A, B and D.
#[derive(Clone, Copy)]
struct Operands {
    views: [View; 3],
    pointers: [*mut u8; 3],
    threads: c_int,
    /// Whether a peer may pack B beforehand.
    may_pack: bool,
    unquantized: Option<Unquantized>,
}

/// What a peer makes A from in each run: floats that lie as A does, and an f32 for each row, which multiplies it.
#[derive(Clone, Copy)]
struct Unquantized {
    element: crate::numeric::ElementType,
    values: *mut u8,
    scales: *mut u8,
}

/// One way of one library to compute the product.
struct Peer {
    name: &'static str,
    run: Box<dyn FnMut() -> Result<()>>,
}

impl Peer {
    fn new(name: &'static str, run: impl FnMut() -> Result<()> + 'static) -> Self {
        Self { name, run: Box::new(run) }
    }
}

/// A library's ways, or where it was looked for. The operands must outlive them, and nothing else
/// may use D while one runs.
type Library = unsafe fn(Operands) -> Result<Result<Vec<Peer>>, &'static String>;

/// The ways of every library that is found. It is an error if none is.
///
/// # Safety
/// As for [`Library`].
unsafe fn peers(operands: Operands) -> Result<Vec<Peer>> {
    let libraries: [Library; 3] = [onednn::peers, blas::mkl_peers, blas::openblas_peers];
    let (mut peers, mut absences) = (Vec::new(), Vec::new());
    // Only oneDNN quantises.
    let libraries = &libraries[..if operands.unquantized.is_some() { 1 } else { 3 }];
    for library in libraries {
        // SAFETY: passed on from the caller.
        match unsafe { library(operands) } {
            Ok(ways) => peers.extend(ways?),
            Err(absence) => absences.push(absence.as_str()),
        }
    }
    if absences.len() == libraries.len() {
        let detail = format!("{}. Install one, or leave out --against", absences.join("; "));
        return Err(Error::missing("oneDNN, MKL or OpenBLAS", detail));
    }
    Ok(peers)
}
