//! Reading a decimal number as any element type, with one rounding.

use std::cmp::Ordering;

use super::{ElementType, Loss};
use crate::error::{Error, Result};

/// A positive decimal as its power of ten and its digits, which compare as the numbers do.
fn scientific(text: &str) -> Option<(i64, String)> {
    let (number, exponent) = text.split_once(['e', 'E']).unwrap_or((text, "0"));
    let (whole, fraction) = number.split_once('.').unwrap_or((number, ""));
    let all = [whole, fraction].concat();
    let digits = all.trim_start_matches('0');
    let power =
        exponent.parse::<i64>().ok()?.checked_add(digits.len() as i64 - fraction.len() as i64)?;
    (!digits.is_empty()).then(|| (power, digits.trim_end_matches('0').to_owned()))
}

impl ElementType {
    /// The code nearest to the decimal number `text`. One that the type's range does not hold is refused.
    ///
    /// ```
    /// use wavemma::ElementType::F16;
    ///
    /// assert_eq!(F16.encode_text("1.00048828125")?, 0x3C00);
    /// assert_eq!(F16.encode_text("1.00048828125000000000001")?, 0x3C01);
    /// assert!(F16.encode_text("1e5").is_err());
    /// # Ok::<(), wavemma::Error>(())
    /// ```
    pub fn encode_text(self, text: &str) -> Result<u64> {
        let refuse = |rule: String| Error::invalid(format!("`{text}`"), rule);
        let nearest: f64 =
            text.parse().map_err(|_| refuse("write a number, such as 1.5 or -2e-3".into()))?;
        let written = scientific(text.trim_start_matches(['+', '-']))
            .filter(|_| text.contains(|it: char| it.is_ascii_digit()));
        let mut value = nearest;
        if let Some(written) = written {
            if !nearest.is_finite() || nearest == 0.0 {
                return Err(refuse(format!("it lies outside the range of {self}")));
            }
            // Only a double that lies halfway between two codes can mislead, and its neighbour on the
            // text's side does not. No double has more than 767 digits.
            let side = Some(written).cmp(&scientific(&format!("{:.770e}", nearest.abs())));
            if self != Self::F64 && nearest.to_bits().is_multiple_of(2) && side != Ordering::Equal {
                value = f64::from_bits(nearest.to_bits().wrapping_add_signed(side as i64));
            }
        }
        let code = self.encode(value);
        let held = self.decode(code);
        if !Loss::new(self).is_in_range(value, held) || held == 0.0 && value != 0.0 {
            return Err(refuse(format!(
                "it lies outside the range of {self}; choose a wider type"
            )));
        }
        Ok(code)
    }
}
