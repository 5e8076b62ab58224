//! The narrow number types, against a reference that searches a table of each format's values.

use num_traits::{Bounded, FromPrimitive, NumCast, One, Zero};
use proptest::prelude::*;
use wavemma::ElementType::{self, *};
use wavemma::numeric::{self, Element};
use wavemma::{bf16, f16};

use crate::common::{assert_mentions, seeded};

/// From the formats' definitions: mantissa bits, bias, largest value, and the codes of NaN and of
/// positive infinity.
struct Definition(ElementType, u32, i32, f64, &'static [u64], Option<u64>);

const DEFINITIONS: [Definition; 7] = [
    Definition(E4M3, 3, 7, 448.0, &[0x7F, 0xFF], None),
    Definition(E5M2, 2, 15, 57344.0, &[0x7D, 0x7E, 0x7F, 0xFD, 0xFE, 0xFF], Some(0x7C)),
    Definition(E4M3Fnuz, 3, 8, 240.0, &[0x80], None),
    Definition(E5M2Fnuz, 2, 16, 57344.0, &[0x80], None),
    Definition(E2M3, 3, 1, 7.5, &[], None),
    Definition(E3M2, 2, 3, 28.0, &[], None),
    Definition(E2M1, 1, 1, 6.0, &[], None),
];

#[test]
fn every_code_of_every_narrow_float_has_its_defined_value() {
    for Definition(element, mantissa_bits, bias, largest, nans, infinity) in DEFINITIONS {
        let sign_bit = 1 << (element.bits() - 1);
        for code in 0..2 * sign_bit {
            let (exponent, mantissa) =
                (((code % sign_bit) >> mantissa_bits) as i32, (code % (1 << mantissa_bits)) as f64);
            let fraction = mantissa / (1u32 << mantissa_bits) as f64;
            let magnitude = match exponent {
                _ if Some(code % sign_bit) == infinity => f64::INFINITY,
                0 => fraction * 2f64.powi(1 - bias),
                _ => (1.0 + fraction) * 2f64.powi(exponent - bias),
            };
            let value = element.decode(code);
            if nans.contains(&code) {
                assert!(value.is_nan(), "{element} {code:#x}");
            } else {
                assert_eq!(
                    value.to_bits(),
                    (if code < sign_bit { magnitude } else { -magnitude }).to_bits(),
                    "{element} {code:#x}"
                );
                assert_eq!(element.encode(value), code, "{element} {value}");
            }
        }
        assert_eq!(element.decode(element.encode_saturating(f64::INFINITY)), largest);
        assert_eq!(element.decode(element.encode_saturating(-1e300)), -largest);
    }
}

#[test]
fn every_code_of_the_other_types_has_its_defined_value() {
    let same = |ours: f64, theirs: f64| {
        ours.to_bits() == theirs.to_bits() || ours.is_nan() && theirs.is_nan()
    };
    for code in 0..=u16::MAX {
        assert!(same(F16.decode(code.into()), f16::from_bits(code).to_f64()), "{code:#x}");
        assert!(same(Bf16.decode(code.into()), bf16::from_bits(code).to_f64()), "{code:#x}");
    }
    for code in (0..=u32::MAX).step_by(1 << 13) {
        assert!(same(Tf32.decode(code.into()), f32::from_bits(code).into()), "{code:#x}");
    }
    for code in 0..255 {
        assert_eq!(
            (E8M0.decode(code), E8M0.encode(E8M0.decode(code))),
            (2f64.powi(code as i32 - 127), code)
        );
    }
    assert!(E8M0.decode(255).is_nan());
    assert_eq!(
        [1.49, 1.5, 0.0, -1.0, 1e300].map(|value| E8M0.encode(value)),
        [127, 128, 0, 255, 255]
    );
    assert_eq!(
        (0..16).map(|code| I4.decode(code) as i8).collect::<Vec<_>>(),
        (0..8).chain(-8..0).collect::<Vec<_>>()
    );
    assert!((0..16).all(|code| U4.decode(code) == code as f64));
}

/// Around every midpoint of two neighbours, a conversion must go to the nearer, or else the even.
#[test]
fn rounding_is_once_and_to_nearest_even() {
    for element in [Tf32, F16, Bf16, E4M3, E5M2, E4M3Fnuz, E5M2Fnuz, E2M3, E3M2, E2M1] {
        let step = if element == Tf32 { 1 << 13 } else { 1 };
        for low in (0..element.encode_saturating(f64::INFINITY)).step_by(step) {
            let high = low + step as u64;
            let middle = (element.decode(low) + element.decode(high)) / 2.0;
            let even = if (low / step as u64).is_multiple_of(2) { low } else { high };
            let found =
                [middle.next_down(), middle, middle.next_up()].map(|value| element.encode(value));
            assert_eq!(found, [low, even, high], "{element} around {middle}");
        }
    }
    assert_eq!(F16.encode(1.0 + 2f64.powi(-11) + 2f64.powi(-40)), 0x3C01);
    assert_eq!(Bf16.encode(1.0 + 2f64.powi(-8) + 2f64.powi(-40)), 0x3F81);
    // Through f64 this would first round down to a tie.
    assert_eq!(
        numeric::Tf32::from_u64((1 << 60) + (1 << 49) + 1).unwrap().widen(),
        2f64.powi(60) + 2f64.powi(50)
    );
}

#[test]
fn overflow_follows_each_formats_own_special_values() {
    assert_eq!(
        [464.0, 464.1, -1e9, f64::INFINITY].map(|value| E4M3.encode(value)),
        [0x7E, 0x7F, 0xFF, 0x7F]
    );
    assert_eq!([61439.0, 61440.0, -1e9].map(|value| E5M2.encode(value)), [0x7B, 0x7C, 0xFC]);
    assert_eq!(
        [247.0, 248.0, -1e9, -0.0, -1e-9].map(|value| E4M3Fnuz.encode(value)),
        [0x7F, 0x80, 0x80, 0, 0]
    );
    assert_eq!(
        [1e9, -1e9, f64::NAN].map(|value| E2M1.decode(E2M1.encode(value))),
        [6.0, -6.0, 6.0]
    );
    assert_eq!([65519.9, 65520.0].map(|value| F16.encode(value)), [0x7BFF, 0x7C00]);
    assert!(numeric::E4M3::saturating(f64::NAN).is_nan());
    assert_eq!([200.0, -200.0, 2.5, 3.5, f64::NAN].map(i8::nearest), [127, -128, 2, 4, 0]);
}

#[test]
fn one_byte_is_two_in_ocp_and_one_in_fnuz() {
    assert_eq!(
        (numeric::E4M3::from_bits(0x40).widen(), numeric::E4M3Fnuz::from_bits(0x40).widen()),
        (2.0, 1.0)
    );
}

#[test]
fn other_crates_types_convert_without_loss() {
    for bits in 0..=u8::MAX {
        let (e4m3, e5m2) = (numeric::E4M3::from_bits(bits), numeric::E5M2::from_bits(bits));
        let (theirs4, theirs5): (float8::F8E4M3, float8::F8E5M2) = (e4m3.into(), e5m2.into());
        let (back4, back5): (numeric::E4M3, numeric::E5M2) = (theirs4.into(), theirs5.into());
        assert_eq!((back4.to_bits(), back5.to_bits()), (bits, bits));
        let (half, brain): (f16, bf16) = (e4m3.into(), e5m2.into());
        assert!(e4m3.is_nan() || (theirs4.to_f64(), half.to_f64()) == (e4m3.widen(), e4m3.widen()));
        assert!(e5m2.is_nan() || brain.to_f64() == e5m2.widen());
    }
}

#[test]
fn generic_numeric_code_takes_them() {
    fn three<T: num_traits::Num + Copy>() -> T {
        (T::one() + T::one()) * T::one() + T::one() - T::zero()
    }
    assert_eq!(
        (three::<numeric::E2M1>().widen(), three::<numeric::E5M2Fnuz>().widen()),
        (3.0, 3.0)
    );
    assert_eq!(
        (numeric::E4M3::min_value().widen(), numeric::E3M2::max_value().widen()),
        (-448.0, 28.0)
    );
    assert!((-numeric::E4M3::zero()).is_zero() && numeric::E8M0::one().to_bits() == 127);
    assert_eq!(
        [7, 8].map(|value| <numeric::I4 as NumCast>::from(value).map(Element::widen)),
        [Some(7.0), None]
    );
}

#[test]
fn types_are_read_as_people_spell_them() {
    let spellings = [
        ("FP16", F16),
        (" half ", F16),
        ("float16", F16),
        ("BFloat16", Bf16),
        ("int8", I8),
        ("xf32", Tf32),
        ("float8_e4m3fn", E4M3),
        ("E4M3_FNUZ", E4M3Fnuz),
        ("fp4", E2M1),
    ];
    for (text, element) in spellings {
        assert_eq!(text.parse::<ElementType>().unwrap(), element);
    }
    assert!(
        ElementType::all().all(|element| element.name().parse::<ElementType>().unwrap() == element)
    );
    assert_mentions(&"f17".parse::<ElementType>().unwrap_err(), &["f17", "f16, bf16"]);
}

proptest! {
    #![proptest_config(seeded(2000))]

    /// `half` rounds an f32 correctly; it is only its f64 conversion that does not.
    #[test]
    fn any_f32_narrows_as_in_the_half_crate(bits: u32) {
        let value = f32::from_bits(bits);
        prop_assume!(!value.is_nan());
        prop_assert_eq!(f16::nearest(value.into()).to_bits(), f16::from_f32(value).to_bits());
        prop_assert_eq!(bf16::nearest(value.into()).to_bits(), bf16::from_f32(value).to_bits());
    }
}
