//! The activations in single precision, as straight-line code that the compiler can vectorise.
//! Each is within a few units in the last place, or of 2^-23 times its argument.

use std::f32::consts::{FRAC_1_SQRT_2, FRAC_2_SQRT_PI, LOG2_E};

use crate::ops::gemm::problem::Activation;

#[inline(always)]
pub(super) fn apply(activation: Activation, values: &mut [f32]) {
    macro_rules! each {
        (|$x:ident| $result:expr) => {
            for value in values {
                let $x = *value;
                *value = $result;
            }
        };
    }
    match activation {
        Activation::None => {}
        Activation::Relu => each!(|x| if x < 0.0 { 0.0 } else { x }),
        Activation::Clamp(low, high) => {
            let (low, high) = (low as f32, high as f32);
            each!(|x| if x < low {
                low
            } else if x > high {
                high
            } else {
                x
            })
        }
        Activation::Abs => each!(|x| x.abs()),
        Activation::LeakyRelu(slope) => each!(|x| if x <= 0.0 { slope as f32 * x } else { x }),
        Activation::BoundedRelu(threshold, upper) => each!(|x| {
            let passed = if x <= threshold as f32 { 0.0 } else { x };
            if passed > upper as f32 { upper as f32 } else { passed }
        }),
        Activation::Gelu => each!(|x| gelu(x)),
        Activation::ScaledGelu(factor) => each!(|x| factor as f32 * gelu(x)),
        Activation::GeluErf => each!(|x| {
            let tail = erfc(x.abs() * FRAC_1_SQRT_2) / 2.0;
            bounded_below(x) * if x < 0.0 { tail } else { 1.0 - tail }
        }),
        Activation::Silu => each!(|x| bounded_below(x) / (1.0 + exp(-x))),
        Activation::Sigmoid => each!(|x| 1.0 / (1.0 + exp(-x))),
        Activation::Tanh => each!(|x| tanh(x)),
        Activation::ScaledTanh(inner, outer) => each!(|x| outer as f32 * tanh(inner as f32 * x)),
    }
}

/// For the factor that a gate multiplies: at minus infinity the gate is zero, and so is the limit.
#[inline(always)]
fn bounded_below(x: f32) -> f32 {
    if x < f32::MIN { f32::MIN } else { x }
}

#[inline(always)]
fn gelu(x: f32) -> f32 {
    const TWICE_ROOT: f32 = 2.0 * FRAC_2_SQRT_PI * FRAC_1_SQRT_2;
    bounded_below(x) / (1.0 + exp(-TWICE_ROOT * (x + 0.044715 * x * x * x)))
}

/// Through exp - 1, which keeps its precision near zero.
#[inline(always)]
fn tanh(x: f32) -> f32 {
    let (power, rest) = exp_parts(-2.0 * x.abs());
    let less_one = power * rest + (power - 1.0);
    (less_one / (less_one + 2.0)).copysign(x)
}

#[inline(always)]
fn exp(x: f32) -> f32 {
    let (power, rest) = exp_parts(x);
    power * (1.0 + rest)
}

/// `exp(x)` as `power * (1 + rest)`. The power of two runs out to zero and to infinity.
#[inline(always)]
fn exp_parts(x: f32) -> (f32, f32) {
    /// Adding it leaves the nearest integer in the low bits.
    const ROUNDER: f32 = 1.5 * (1 << 23) as f32;
    /// ln 2 in two parts, the first so short that its multiples are exact.
    const LN_2: [f32; 2] = [355.0 / 512.0, -2.121_944_4e-4];
    let x = x.clamp(-88.0, 89.0);
    let rounded = x * LOG2_E + ROUNDER;
    let exponent = rounded - ROUNDER;
    let r = x - exponent * LN_2[0] - exponent * LN_2[1];
    let mut series = 1.0 / 5040.0;
    for factorial in [720.0, 120.0, 24.0, 6.0, 2.0] {
        series = series * r + 1.0 / factorial;
    }
    (f32::from_bits(rounded.to_bits().wrapping_add(127) << 23), r + r * r * series)
}

/// For `x >= 0`, within 1.5e-7: Abramowitz and Stegun, formula 7.1.26.
#[inline(always)]
fn erfc(x: f32) -> f32 {
    let t = 1.0 / (1.0 + 0.327_591_1 * x);
    let mut series = 0.0;
    for coefficient in [1.061_405_4, -1.453_152_1, 1.421_413_8, -0.284_496_72, 0.254_829_6] {
        series = (series + coefficient) * t;
    }
    series * exp(-x * x)
}
