//! One encoder and decoder for every binary float format narrower than f32.

/// Which codes of a format are not finite numbers.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Specials {
    /// The top exponent holds the infinities and the NaNs.
    Ieee,
    /// The all-ones magnitude is NaN; there is no infinity.
    NanOnly,
    /// The code of negative zero is NaN; there is no infinity.
    UnsignedZero,
    /// Every code is a finite number.
    None,
}

/// What a value too large for a format becomes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Overflow {
    /// Infinity, else NaN, else (in a format with neither) the largest number.
    Special,
    /// The largest number of that sign.
    Saturate,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct FloatFormat {
    exponent_bits: u32,
    mantissa_bits: u32,
    specials: Specials,
}

impl FloatFormat {
    pub(super) const TF32: Self = Self::new(8, 10, Specials::Ieee);
    pub(super) const F16: Self = Self::new(5, 10, Specials::Ieee);
    pub(super) const BF16: Self = Self::new(8, 7, Specials::Ieee);
    pub(super) const E4M3: Self = Self::new(4, 3, Specials::NanOnly);
    pub(super) const E5M2: Self = Self::new(5, 2, Specials::Ieee);
    pub(super) const E4M3_FNUZ: Self = Self::new(4, 3, Specials::UnsignedZero);
    pub(super) const E5M2_FNUZ: Self = Self::new(5, 2, Specials::UnsignedZero);
    pub(super) const E2M3: Self = Self::new(2, 3, Specials::None);
    pub(super) const E3M2: Self = Self::new(3, 2, Specials::None);
    pub(super) const E2M1: Self = Self::new(2, 1, Specials::None);

    const fn new(exponent_bits: u32, mantissa_bits: u32, specials: Specials) -> Self {
        Self { exponent_bits, mantissa_bits, specials }
    }

    pub(super) const fn mantissa_bits(self) -> u32 {
        self.mantissa_bits
    }

    const fn sign_bit(self) -> u32 {
        1 << (self.exponent_bits + self.mantissa_bits)
    }

    /// The exponent of the smallest normal number.
    pub(super) const fn min_exponent(self) -> i32 {
        let extra_bias = matches!(self.specials, Specials::UnsignedZero) as i32;
        2 - (1 << (self.exponent_bits - 1)) - extra_bias
    }

    /// The code of the largest finite number.
    const fn largest(self) -> u32 {
        match self.specials {
            Specials::Ieee => self.sign_bit() - (1 << self.mantissa_bits) - 1,
            Specials::NanOnly => self.sign_bit() - 2,
            Specials::UnsignedZero | Specials::None => self.sign_bit() - 1,
        }
    }

    /// The code that NaN converts to: in a format without one, the largest number, as on GPUs.
    const fn nan(self) -> u32 {
        match self.specials {
            Specials::UnsignedZero => self.sign_bit(),
            _ => self.sign_bit() - 1,
        }
    }

    #[inline]
    pub(super) fn decode(self, code: u32) -> f64 {
        let negative = code & self.sign_bit() != 0;
        let magnitude = code & (self.sign_bit() - 1);
        let value = if magnitude > self.largest() {
            let infinite = self.specials == Specials::Ieee && magnitude == self.largest() + 1;
            if infinite { f64::INFINITY } else { f64::NAN }
        } else if self.specials == Specials::UnsignedZero && negative && magnitude == 0 {
            f64::NAN
        } else {
            let binades = (magnitude >> self.mantissa_bits).saturating_sub(1);
            let steps = magnitude - (binades << self.mantissa_bits);
            let exponent = self.min_exponent() + binades as i32 - self.mantissa_bits as i32;
            f64::from(steps) * power_of_two(exponent)
        };
        f64::from_bits(value.to_bits() | u64::from(negative) << 63)
    }

    #[inline]
    pub(super) fn encode(self, value: f64, overflow: Overflow) -> u32 {
        /// Past every format here, and small enough to keep the arithmetic below in range.
        const TOO_LARGE: f64 = 1e40;
        /// Adding this leaves the nearest even integer in the low bits.
        const ROUNDER: f64 = (1u64 << 52) as f64;
        if value.is_nan() {
            return self.nan();
        }
        let magnitude = value.abs().min(TOO_LARGE);
        let exponent = ((magnitude.to_bits() >> 52) as i32 - 1023).max(self.min_exponent());
        let steps = magnitude * power_of_two(self.mantissa_bits as i32 - exponent) + ROUNDER;
        // A round up to the next binade carries into the exponent field by itself.
        let mut code = (((exponent - self.min_exponent()) as u32) << self.mantissa_bits)
            + steps.to_bits() as u32;
        if code > self.largest() {
            code = match (overflow, self.specials) {
                (Overflow::Saturate, _) | (_, Specials::None) => self.largest(),
                (_, Specials::UnsignedZero) => return self.nan(),
                (_, Specials::Ieee | Specials::NanOnly) => self.largest() + 1,
            };
        }
        let signless_zero = code == 0 && self.specials == Specials::UnsignedZero;
        if value.is_sign_negative() && !signless_zero { code | self.sign_bit() } else { code }
    }
}

#[inline]
pub(super) const fn power_of_two(exponent: i32) -> f64 {
    f64::from_bits(((exponent + 1023) as u64) << 52)
}
