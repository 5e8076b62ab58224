//! What each device's arithmetic may do to a sum of products.

use super::Expected;
use crate::numeric::ElementType::{self, *};
use crate::runtime::Device;
use crate::target::{Family, Target};

/// One element's sum of `a * b`, of `|a * b|`, and of those `|a * b|` that the device may flush.
#[derive(Clone, Copy, Debug, Default, bytemuck::Pod, bytemuck::Zeroable)]
#[repr(C)]
pub(crate) struct Total {
    pub sum: f64,
    pub magnitude: f64,
    pub flushable: f64,
}

impl Total {
    #[inline]
    pub(crate) fn add(&mut self, product: f64, is_flushable: bool) {
        self.sum += product;
        self.magnitude += product.abs();
        self.flushable += if is_flushable { product.abs() } else { 0.0 };
    }
}

/// Says what a correct kernel may give for a dot product, of one input type on one device. Plans, the
/// tuner and the samples are all held to it.
///
/// ```
/// use wavemma::{Device, ElementType, Verifier};
///
/// let verifier = Verifier::new(&Device::open("emu:gfx942")?, ElementType::F16);
/// let expected = verifier.dot([(1.0, 2.0), (3.0, 4.0)]);
/// assert!(expected.admits(14.0, ElementType::F32) && !expected.admits(14.000001, ElementType::F32));
/// # Ok::<(), wavemma::Error>(())
/// ```
#[derive(Clone, Copy, Debug)]
pub struct Verifier {
    input: ElementType,
    /// Inputs of a smaller magnitude may be taken for zero.
    pub(crate) flushes_below: f64,
    rounds_small_integers: bool,
    has_coarse_fp8: bool,
    /// The most products that such a unit adds by itself.
    coarse_terms: f64,
}

impl Verifier {
    /// For products of `input`.
    pub fn new(device: &Device, input: ElementType) -> Self {
        Self::of(device.target(), device.is_gpu(), input)
    }

    /// With no `target`, it is the host's processor that multiplies.
    pub(crate) fn of(target: Option<Target>, is_hardware: bool, input: ElementType) -> Self {
        let family = target.map(Target::family);
        // Where fp8 is widened to f16, only e5m2 has values that are subnormal there.
        let flushes_below = match (family, input) {
            (Some(Family::Cdna2), F16 | E5M2 | E5M2Fnuz) => half::f16::MIN_POSITIVE.into(),
            (None | Some(Family::Cdna2 | Family::Rdna3), Bf16) => half::bf16::MIN_POSITIVE.into(),
            _ => 0.0,
        };
        Self {
            input,
            flushes_below,
            // On gfx1151, -1 + 32 + 24 has been seen to give 55.0000038.
            rounds_small_integers: is_hardware && family == Some(Family::Rdna3),
            has_coarse_fp8: matches!(input, E4M3 | E5M2) && target.and_then(Target::fp8).is_some(),
            coarse_terms: 128.0,
        }
    }

    /// For a problem with [coarse sums](crate::Problem::coarse_sums), if `are_coarse`.
    pub(crate) fn with_coarse_sums(self, are_coarse: bool) -> Self {
        if are_coarse { Self { coarse_terms: f64::INFINITY, ..self } } else { self }
    }

    /// The sum of the products of `pairs`, in the input's accumulator type. Small integers must sum
    /// exactly, on a device that does so.
    pub fn dot(&self, pairs: impl IntoIterator<Item = (f64, f64)>) -> Expected {
        let (mut total, mut terms, mut are_integers) = (Total::default(), 0.0, true);
        for (a, b) in pairs {
            total.add(a * b, self.may_flush(a) || self.may_flush(b));
            (terms, are_integers) = (terms + 1.0, are_integers && (a * b).fract() == 0.0);
        }
        let exact_bits = if self.has_coarse_fp8 { COARSE_BITS } else { f32::MANTISSA_DIGITS };
        let are_small = are_integers && total.magnitude <= f64::from(1 << exact_bits);
        self.sum(total, terms, self.input.accumulator(), are_small)
    }

    #[inline]
    pub(crate) fn may_flush(&self, value: f64) -> bool {
        value.abs() < self.flushes_below
    }

    /// With `small_integers`, the data is such that no partial sum needs rounding.
    #[inline]
    pub(crate) fn sum(
        &self,
        total: Total,
        terms: f64,
        accumulator: ElementType,
        small_integers: bool,
    ) -> Expected {
        let Total { sum, magnitude, flushable } = total;
        let tiniest = match accumulator {
            I32 => return f64::from(sum as i64 as i32).into(),
            // Infinite data leaves no slack to speak of: the result is infinite, NaN or a limit.
            _ if small_integers && !self.rounds_small_integers || !sum.is_finite() => {
                return sum.into();
            }
            // A partial sum may have overflowed, in one order and not in another.
            F32 if magnitude > f32::MAX.into() => return Expected::within(sum, f64::INFINITY),
            F32 => f32::MIN_POSITIVE.into(),
            _ => f64::MIN_POSITIVE,
        };
        // Each of K additions is off by under one unit in the last place, even where matrix cores
        // truncate; and they may flush a subnormal product to zero.
        let mut slack = terms * (accumulator.epsilon() * magnitude + tiniest) + flushable;
        if self.has_coarse_fp8 {
            // The unit adds in steps of 32 products, each of which also takes the running sum.
            let own = terms.min(self.coarse_terms);
            slack += (own + (own / 32.0).ceil().max(4.0)) * magnitude / f64::from(1 << COARSE_BITS);
        }
        Expected::within(sum, slack)
    }
}

/// What NVIDIA's fp8 unit keeps below its largest term. AMD does not say what its own keep.
const COARSE_BITS: u32 = 13;
