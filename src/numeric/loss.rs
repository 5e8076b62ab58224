//! Converting values to a narrower type, and refusing a conversion that destroys them.

use super::ElementType;

/// So many values may become zero in any matrix, and in a large one this share of the non-zeros; more
/// in a type so coarse that it flushes more of values that fill its range.
const FEW: usize = 8;
const FLUSHED_SHARE: f64 = 0.1;

/// What a conversion has lost so far.
pub(crate) struct Loss {
    element: ElementType,
    /// The share of a value in the type's normal range that rounding may lose.
    precision: f64,
    range: [f64; 2],
    outside: usize,
    first_outside: f64,
    non_zeros: usize,
    flushed: usize,
    /// The sums of the finite values' magnitudes, and of their errors.
    magnitude: f64,
    error: f64,
}

impl Loss {
    pub(crate) fn new(element: ElementType) -> Self {
        let precision = match element {
            ElementType::E8M0 => 1.0 / 3.0,
            // What rounding loses of values that were scaled to fill an eighth of the range or more.
            _ if element.is_integer() => 0.5f64.powi((element.bits() as i32 - 2).min(5)),
            _ => element.epsilon() / 2.0,
        };
        let range = [-1.0, 1.0].map(|sign| {
            let limit = element.decode(element.encode_saturating(sign * f64::INFINITY));
            if element.is_integer() { limit + sign / 2.0 } else { limit * (1.0 + precision) }
        });
        let (outside, non_zeros, flushed) = (0, 0, 0);
        Self {
            element,
            precision,
            range,
            outside,
            first_outside: 0.0,
            non_zeros,
            flushed,
            magnitude: 0.0,
            error: 0.0,
        }
    }

    /// Whether the type's range has `value`, which it rounds to `held`.
    #[inline]
    pub(super) fn is_in_range(&self, value: f64, held: f64) -> bool {
        match value.is_finite() {
            true => held.is_finite() && !(value < self.range[0] || value > self.range[1]),
            false => held == value || held.is_nan() && value.is_nan(),
        }
    }

    /// The code nearest to `value`.
    #[inline]
    pub(crate) fn encode(&mut self, value: f64) -> u64 {
        let code = self.element.encode(value);
        let held = self.element.decode(code);
        if !self.is_in_range(value, held) {
            if self.outside == 0 {
                self.first_outside = value;
            }
            self.outside += 1;
        } else if value.is_finite() {
            self.non_zeros += usize::from(value != 0.0);
            self.flushed += usize::from(value != 0.0 && held == 0.0);
            self.magnitude += value.abs();
            self.error += (held - value).abs();
        }
        code
    }

    /// The rule that the conversion breaks, and the way out.
    pub(crate) fn verdict(&self) -> Result<(), String> {
        let Self { element, outside, non_zeros, flushed, .. } = *self;
        let percent = |share: f64| format!("{:.3}%", 100.0 * share);
        let lost = self.error / self.magnitude;
        let fault = if outside > 0 {
            format!(
                "{outside} of its values lie outside the range of {element}, the first being {:?}",
                self.first_outside
            )
        } else if flushed > FEW
            && flushed as f64 > FLUSHED_SHARE.max(2.0 * self.precision) * non_zeros as f64
        {
            format!(
                "as {element}, {} of its non-zero values would become zero",
                percent(flushed as f64 / non_zeros as f64)
            )
        } else if lost > self.precision {
            format!(
                "as {element} it would lose {} of its magnitude, and the type's precision explains {}",
                percent(lost),
                percent(self.precision)
            )
        } else {
            return Ok(());
        };
        let wider = match element {
            ElementType::F32 | ElementType::Tf32 | ElementType::Bf16 | ElementType::I32 => "f64",
            _ => "bf16 or f32",
        };
        Err(format!(
            "{fault}; choose {wider}, or scale the values to fill {element}'s range and undo that with alpha"
        ))
    }
}
