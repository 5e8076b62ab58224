// numeric_limits and the standard's traits for the narrow floats, worked out from their formats.
#pragma once

#include "types.hpp"

namespace rocwmma::detail {

template <class T>
class narrow_limits {
    static constexpr wavemma::detail::float_format format =
        wavemma::detail::format_of(wavemma::detail::element<T>::id);
    static constexpr bool is_ieee = format.special == wavemma::detail::specials::ieee;
    static constexpr unsigned unit = 1u << format.mantissa_bits;

    template <unsigned Code>
    WAVEMMA_HOST_DEVICE static constexpr T of() {
        constexpr int unused_bits = sizeof(T) == 4 ? wavemma::detail::tf32_unused_bits : 0;
        return __builtin_bit_cast(T, wavemma::detail::code_of_t<T>(Code << unused_bits));
    }

public:
    static constexpr bool is_specialized = true, is_signed = true, is_integer = false,
                          is_exact = false;
    static constexpr bool has_infinity = is_ieee, has_quiet_NaN = true, has_signaling_NaN = is_ieee;
    static constexpr int radix = 2, digits = format.mantissa_bits + 1;
    static constexpr int digits10 = (digits - 1) * 301 / 1000,
                         max_digits10 = digits * 301 / 1000 + 2;

    WAVEMMA_HOST_DEVICE static constexpr T min() { return of<unit>(); }
    WAVEMMA_HOST_DEVICE static constexpr T denorm_min() { return of<1>(); }
    WAVEMMA_HOST_DEVICE static constexpr T max() { return of<format.largest()>(); }
    WAVEMMA_HOST_DEVICE static constexpr T lowest() {
        return of<format.largest() | format.sign_bit()>();
    }
    WAVEMMA_HOST_DEVICE static constexpr T epsilon() {
        return of<(1 - format.min_exponent() - format.mantissa_bits) * unit>();
    }
    // NaN, in a format that has no infinity.
    WAVEMMA_HOST_DEVICE static constexpr T infinity() { return of<format.largest() + 1>(); }
    WAVEMMA_HOST_DEVICE static constexpr T quiet_NaN() { return of<format.nan()>(); }
    WAVEMMA_HOST_DEVICE static constexpr T signaling_NaN() {
        return of<format.largest() + 1 + is_ieee>();
    }
};

}  // namespace rocwmma::detail

#if WAVEMMA_HAS_STANDARD_LIBRARY
namespace std {

#define WAVEMMA_LIMITS(Type) \
    template <>              \
    class numeric_limits<Type> : public rocwmma::detail::narrow_limits<Type> {}
#define WAVEMMA_LIMITS_AND_TRAITS(Type)            \
    template <>                                    \
    struct is_floating_point<Type> : true_type {}; \
    template <>                                    \
    struct is_arithmetic<Type> : true_type {};     \
    template <>                                    \
    struct is_signed<Type> : true_type {};         \
    WAVEMMA_LIMITS(Type)

#if !defined(__STDCPP_FLOAT16_T__)
WAVEMMA_LIMITS(rocwmma::float16_t);
#endif
WAVEMMA_LIMITS(__half);
WAVEMMA_LIMITS(hip_bfloat16);
WAVEMMA_LIMITS_AND_TRAITS(rocwmma_xfloat32);
WAVEMMA_LIMITS_AND_TRAITS(__hip_fp8_e4m3);
WAVEMMA_LIMITS_AND_TRAITS(__hip_fp8_e5m2);
WAVEMMA_LIMITS_AND_TRAITS(__hip_fp8_e4m3_fnuz);
WAVEMMA_LIMITS_AND_TRAITS(__hip_fp8_e5m2_fnuz);
#undef WAVEMMA_LIMITS
#undef WAVEMMA_LIMITS_AND_TRAITS

}  // namespace std
#else
namespace rocwmma {
namespace detail {

template <class T>
struct integer_limits {
    WAVEMMA_HOST_DEVICE static constexpr T max() {
        return T(~0ull >> (64 - 8 * sizeof(T) + is_signed_v<T>));
    }
    WAVEMMA_HOST_DEVICE static constexpr T min() { return T(~max()); }
    WAVEMMA_HOST_DEVICE static constexpr T lowest() { return min(); }
};

template <class T>
struct wide_limits {
    static constexpr bool is_float = is_same_v<T, float>;
    WAVEMMA_HOST_DEVICE static constexpr T min() { return T(is_float ? 0x1p-126 : 0x1p-1022); }
    WAVEMMA_HOST_DEVICE static constexpr T max() {
        return T(is_float ? 0x1.fffffep127 : 0x1.fffffffffffffp1023);
    }
    WAVEMMA_HOST_DEVICE static constexpr T lowest() { return -max(); }
    WAVEMMA_HOST_DEVICE static constexpr T epsilon() { return T(is_float ? 0x1p-23 : 0x1p-52); }
    WAVEMMA_HOST_DEVICE static constexpr T infinity() {
        return __builtin_bit_cast(float, wavemma::detail::f32_infinity);
    }
    WAVEMMA_HOST_DEVICE static constexpr T quiet_NaN() {
        return __builtin_bit_cast(float, wavemma::detail::f32_nan);
    }
};

}  // namespace detail

template <class T>
struct numeric_limits : conditional_t<is_integral_v<T>, detail::integer_limits<T>,
                                      conditional_t<is_floating_point_v<T>, detail::wide_limits<T>,
                                                    detail::narrow_limits<T> > > {};

}  // namespace rocwmma
#endif
