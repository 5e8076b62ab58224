// The element types' encodings: from bits to a float and back, as Rust's `numeric` does it.
#pragma once

#include "config.hpp"

#if (defined(__gfx950__) || WAVEMMA_TARGET_GFX125X) && __clang_major__ >= 20
#define WAVEMMA_AMD_ROUNDS_BF16 1
#else
#define WAVEMMA_AMD_ROUNDS_BF16 0
#endif

namespace wavemma::detail {

// `opaque` is any other arithmetic type, which fragments can move but not multiply. The numbers
// are in the symbols of users' kernels, so a new kind goes at the end of its run.
enum class kind {
    f64,
    f32,
    tf32,
    f16,
    bf16,
    e4m3,
    e5m2,
    e4m3fnuz,
    e5m2fnuz,
    e2m3,
    e3m2,
    e2m1,
    e8m0,
    i32 = 64,
    i8,
    u8,
    i4,
    u4,
    opaque = 128,
    none
};

WAVEMMA_HOST_DEVICE constexpr bool is_integer(kind k) { return k >= kind::i32 && k < kind::opaque; }

// Which codes of a format are not finite numbers.
enum class specials {
    ieee,           // the top exponent holds the infinities and the NaNs
    nan_only,       // the all-ones magnitude is NaN
    unsigned_zero,  // the code of negative zero is NaN
    none
};

struct float_format {
    int exponent_bits, mantissa_bits;
    specials special;

    WAVEMMA_HOST_DEVICE constexpr word sign_bit() const {
        return 1u << (exponent_bits + mantissa_bits);
    }
    WAVEMMA_HOST_DEVICE constexpr int min_exponent() const {
        return 2 - (1 << (exponent_bits - 1)) - (special == specials::unsigned_zero);
    }
    WAVEMMA_HOST_DEVICE constexpr word largest() const {
        if (special == specials::ieee) return sign_bit() - (1u << mantissa_bits) - 1;
        return sign_bit() - (special == specials::nan_only ? 2 : 1);
    }
    // In a format with no NaN, the largest number, as on GPUs.
    WAVEMMA_HOST_DEVICE constexpr word nan() const {
        return sign_bit() - (special != specials::unsigned_zero);
    }
};

WAVEMMA_HOST_DEVICE constexpr float_format format_of(kind k) {
    switch (k) {
        case kind::tf32:
            return {8, 10, specials::ieee};
        case kind::f16:
            return {5, 10, specials::ieee};
        case kind::bf16:
            return {8, 7, specials::ieee};
        case kind::e4m3:
            return {4, 3, specials::nan_only};
        case kind::e5m2:
            return {5, 2, specials::ieee};
        case kind::e4m3fnuz:
            return {4, 3, specials::unsigned_zero};
        case kind::e5m2fnuz:
            return {5, 2, specials::unsigned_zero};
        case kind::e2m3:
            return {2, 3, specials::none};
        case kind::e3m2:
            return {3, 2, specials::none};
        default:
            return {2, 1, specials::none};
    }
}

inline constexpr word f32_sign = 0x80000000u, f32_infinity = 0x7F800000u, f32_nan = 0x7FC00000u;
inline constexpr int f32_mantissa_bits = 23, f32_bias = 127, tf32_unused_bits = 13;

template <kind Kind>
WAVEMMA_HOST_DEVICE float decode_in_software(word code) {
    constexpr float_format format = format_of(Kind);
    constexpr int shift = f32_mantissa_bits - format.mantissa_bits;
    constexpr word rebias = word(f32_bias - 1 + format.min_exponent()) << f32_mantissa_bits;
    const word magnitude = code & (format.sign_bit() - 1);
    word bits = (magnitude << shift) + rebias;
    if (magnitude >> format.mantissa_bits == 0) {
        // A subnormal: give it the smallest normal's exponent, then take the implied one away.
        const word smallest = rebias + (1u << f32_mantissa_bits);
        bits = bit_cast<word>(bit_cast<float>(smallest | magnitude << shift) -
                              bit_cast<float>(smallest));
    }
    if (magnitude > format.largest()) {
        const bool infinite = format.special == specials::ieee && magnitude == format.largest() + 1;
        bits = infinite ? f32_infinity : f32_nan;
    }
    if (format.special == specials::unsigned_zero && code == format.nan()) bits = f32_nan;
    return bit_cast<float>(code & format.sign_bit() ? bits | f32_sign : bits);
}

template <kind Kind, bool Saturate>
WAVEMMA_HOST_DEVICE word encode_in_software(float value) {
    constexpr float_format format = format_of(Kind);
    constexpr int shift = f32_mantissa_bits - format.mantissa_bits;
    constexpr word rebias = word(f32_bias - 1 + format.min_exponent()) << f32_mantissa_bits;
    const word bits = bit_cast<word>(value), magnitude = bits & ~f32_sign;
    if (magnitude > f32_infinity) return format.nan();

    word code = (magnitude - rebias + (1u << (shift - 1)) - 1 + (magnitude >> shift & 1)) >> shift;
    if constexpr (rebias != 0) {
        // Adding a float whose last place is the smallest subnormal lets the hardware round.
        const word rounder = rebias + (word(shift + 1) << f32_mantissa_bits);
        if (magnitude < rebias + (1u << f32_mantissa_bits))
            code = bit_cast<word>(bit_cast<float>(magnitude) + bit_cast<float>(rounder)) - rounder;
    }
    if (code > format.largest()) {
        if (!Saturate && format.special == specials::unsigned_zero) return format.nan();
        code = format.largest() + (!Saturate && format.special != specials::none);
    }
    const bool signless_zero = format.special == specials::unsigned_zero && code == 0;
    return bits & f32_sign && !signless_zero ? code | format.sign_bit() : code;
}

template <kind Kind>
WAVEMMA_HOST_DEVICE float decode_float(word code) {
    if constexpr (Kind == kind::tf32) {
        return bit_cast<float>(code >> tf32_unused_bits << tf32_unused_bits);
    } else if constexpr (Kind == kind::bf16) {
        return bit_cast<float>(code << 16);
    } else if constexpr (Kind == kind::e8m0) {
        const word smallest = 1u << (f32_mantissa_bits - 1);
        return bit_cast<float>(code == 255 ? f32_nan : code ? code << f32_mantissa_bits : smallest);
#if WAVEMMA_INLINE_PTX
    } else if constexpr (Kind == kind::f16) {
        float value;
        asm("cvt.f32.f16 %0, %1;" : "=f"(value) : "h"(static_cast<unsigned short>(code)));
        return value;
#elif WAVEMMA_TARGET_AMD && !defined(WAVEMMA_EMULATOR)
    } else if constexpr (Kind == kind::f16) {
        return bit_cast<_Float16>(static_cast<unsigned short>(code));
#endif
    } else {
        return decode_in_software<Kind>(code);
    }
}

// The lower or the upper halves of two words, as a pair.
template <bool Upper>
WAVEMMA_DEVICE word halves_of(word low, word high) {
#if WAVEMMA_TARGET_AMD && !defined(WAVEMMA_EMULATOR)
    return __builtin_amdgcn_perm(high, low, Upper ? 0x07060302 : 0x05040100);
#else
    return Upper ? low >> 16 | (high & 0xFFFF0000) : (low & 0xFFFF) | high << 16;
#endif
}

// A word whose upper half is `value` as a bf16. That has f32's exponents, so a carry rounds all but
// NaN.
WAVEMMA_HOST_DEVICE word with_bf16_on_top(float value) {
    const word bits = bit_cast<word>(value), rounded = bits + 0x7FFF + (bits >> 16 & 1);
    return value == value ? rounded : constant<format_of(kind::bf16).nan()>::value << 16;
}

// The hardware's conversions are used where they give the same bits, a NaN's payload aside.
template <kind Kind, bool Saturate>
WAVEMMA_HOST_DEVICE word encode_float(float value) {
    if constexpr (Kind == kind::tf32) {
        return encode_in_software<Kind, Saturate>(value) << tf32_unused_bits;
    } else if constexpr (Kind == kind::e8m0) {
        if (!(value >= 0.0f)) return 255;
        const word magnitude = bit_cast<word>(value) & ~f32_sign;
        // Ties go up. Codes 0 and 1 meet among f32's subnormals, at 0.75 * 2^-126.
        const word code = magnitude < 0x600000u ? 0 : (magnitude + 0x400000u) >> f32_mantissa_bits;
        return Saturate && code == 255 ? 254 : code;
#if WAVEMMA_INLINE_PTX
    } else if constexpr (Kind == kind::f16 && !Saturate) {
        unsigned short code;
        asm("cvt.rn.f16.f32 %0, %1;" : "=h"(code) : "f"(value));
        return code;
    } else if constexpr (Kind == kind::bf16 && !Saturate && __CUDA_ARCH__ >= 800) {
        unsigned short code;
        asm("cvt.rn.bf16.f32 %0, %1;" : "=h"(code) : "f"(value));
        return code;
#elif WAVEMMA_TARGET_AMD && !defined(WAVEMMA_EMULATOR)
    } else if constexpr (Kind == kind::f16 && !Saturate) {
        return bit_cast<unsigned short>(static_cast<_Float16>(value));
#if WAVEMMA_AMD_ROUNDS_BF16
    } else if constexpr (Kind == kind::bf16 && !Saturate) {
        return bit_cast<unsigned short>(static_cast<__bf16>(value));
#endif
#endif
    } else if constexpr (Kind == kind::bf16 && !Saturate) {
        return with_bf16_on_top(value) >> 16;
    } else {
        return encode_in_software<Kind, Saturate>(value);
    }
}

// `value` as a float whose last bit records any that were dropped, so that rounding it again, to
// a type at least two bits narrower, is the same as rounding `value` once.
WAVEMMA_HOST_DEVICE float round_to_odd(double value) {
    const float nearest = static_cast<float>(value);
    const double back = nearest;
    if (back == value || value != value) return nearest;
    const bool rounded_away = value < 0 ? back < value : back > value;
    return bit_cast<float>((bit_cast<word>(nearest) - rounded_away) | 1);
}
WAVEMMA_HOST_DEVICE float round_to_odd(float value) { return value; }

#if WAVEMMA_NVIDIA_COMPILER && defined(__CUDA_ARCH__)
WAVEMMA_HOST_DEVICE float round_to_even(float value) { return rintf(value); }
WAVEMMA_HOST_DEVICE double round_to_even(double value) { return rint(value); }
#else
WAVEMMA_HOST_DEVICE float round_to_even(float value) { return __builtin_rintf(value); }
WAVEMMA_HOST_DEVICE double round_to_even(double value) { return __builtin_rint(value); }
#endif

// Rounds to nearest even and saturates; NaN gives zero.
template <kind Kind, int Bits, class Wide>
WAVEMMA_HOST_DEVICE int encode_integer(Wide value) {
    constexpr bool is_signed = Kind != kind::u8 && Kind != kind::u4;
    constexpr int highest = int((1ull << (Bits - is_signed)) - 1);
    constexpr int lowest = is_signed ? -highest - 1 : 0;
    if (value >= Wide(highest)) return highest;
    if (value <= Wide(lowest)) return lowest;
    if constexpr (is_same<Wide, int>) {
        return value;
    } else {
        return value == value ? static_cast<int>(round_to_even(value)) : 0;
    }
}

}  // namespace wavemma::detail
