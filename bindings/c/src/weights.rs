//! Weights that the library holds, in the order in which a device reads them.

use std::ffi::{c_char, c_void};
use std::mem::MaybeUninit;
use std::slice;

use wavemma::quantized::{Format, Loaded, Packed, Weights};
use wavemma::{Device, ElementType, Layout, MatrixFile, PackedWeights};

use crate::device::wavemma_device;
use crate::handles::Handled;
use crate::problem::{element_type, wavemma_type};
use crate::status::{Outcome, give, invalid, status_of, text, wavemma_status};

/// Weights on a device: quantised ones, or a dense B that was packed for the CPU.
pub struct wavemma_weights {
    pub(crate) held: Held,
    /// The groups, n and k.
    pub(crate) sizes: [usize; 3],
}

pub(crate) enum Held {
    Quantized(Packed, Format),
    Dense(PackedWeights),
}

impl Handled for wavemma_weights {
    const NAME: &'static str = "weights";
}

fn on_device(device: &Device, weights: &Weights) -> Outcome<*mut wavemma_weights> {
    let (shape, mut sizes) = (weights.shape(), [1; 3]);
    sizes[3 - shape.len()..].copy_from_slice(&shape);
    Ok(wavemma_weights { held: Held::Quantized(weights.pack(device)?, weights.format()), sizes }
        .into_handle())
}

/// Reads a quantised layer, such as "model.safetensors:mlp.up_proj" or "model.gguf:output.weight".
#[unsafe(no_mangle)]
pub unsafe extern "C" fn wavemma_weights_load(
    device: *const wavemma_device,
    layer: *const c_char,
    weights: *mut *mut wavemma_weights,
) -> wavemma_status {
    let load = || {
        // SAFETY: here and below, passed on from the caller.
        let (own, layer) = (Handled::of(device)?, unsafe { text("layer", layer) }?);
        match layer.parse::<MatrixFile>()?.load_weights()? {
            Loaded::Quantized(weights) => on_device(&own.device, &weights),
            Loaded::Plain(_) => Err(invalid(
                layer,
                "it is not quantised; pass it as B, or to wavemma_weights_quantize",
            )),
        }
    };
    // SAFETY: as above.
    status_of(|| unsafe { give("weights", weights, load) })
}

/// Rounds `groups` row-major matrices of n x k on the host to a `format`, such as "int4", "int8", "fp8" or "mxfp4".
/// A product with no groups takes 1.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn wavemma_weights_quantize(
    device: *const wavemma_device,
    elements: *const c_void,
    element: MaybeUninit<wavemma_type>,
    groups: usize,
    n: usize,
    k: usize,
    format: *const c_char,
    weights: *mut *mut wavemma_weights,
) -> wavemma_status {
    let quantize = || {
        // SAFETY: as above.
        let (own, format) = (Handled::of(device)?, unsafe { text("format", format) }?.parse()?);
        let element = element_type("element", element)?.unwrap_or(ElementType::F32);
        let bytes = [n, k].into_iter().try_fold(element.bits() / 8, usize::checked_mul);
        let is_whole =
            |bytes: &usize| (1..=isize::MAX as usize).contains(&bytes.saturating_mul(groups));
        let Some(bytes) = bytes.filter(|it| is_whole(it) && !elements.is_null()) else {
            return Err(invalid(
                "elements",
                "they are null, none, or over 2^63 bytes; pass groups x n x k of a float type",
            ));
        };
        let mut staged = Device::open("cpu")?.zeros(element, n * k)?;
        let one = |group: usize| {
            // SAFETY: as above.
            staged.write_bytes(0, unsafe {
                slice::from_raw_parts(elements.cast::<u8>().add(group * bytes), bytes)
            })?;
            Weights::quantize(&staged.to_matrix(n, k, Layout::RowMajor)?, format)
        };
        match &(0..groups).map(one).collect::<Result<Vec<_>, _>>()?[..] {
            [only] => on_device(&own.device, only),
            all => on_device(&own.device, &Weights::stack(all)?),
        }
    };
    // SAFETY: as above.
    status_of(|| unsafe { give("weights", weights, quantize) })
}

/// Writes three numbers: their groups, n and k.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn wavemma_weights_sizes(
    weights: *const wavemma_weights,
    sizes: *mut usize,
) -> wavemma_status {
    // SAFETY: as above.
    status_of(|| unsafe { give("sizes", sizes.cast(), || Ok(Handled::of(weights)?.sizes)) })
}

/// Frees them once the device has finished its work. NULL is let pass.
#[unsafe(no_mangle)]
pub extern "C" fn wavemma_weights_destroy(weights: *mut wavemma_weights) -> wavemma_status {
    status_of(|| Handled::destroy(weights))
}
