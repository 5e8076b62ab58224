// numeric_limits and the standard's traits for the narrow floats, worked out from their formats.
#pragma once

#include "types.hpp"

namespace rocwmma::detail {

template <class Scalar>
class narrow_limits {
    static constexpr wavemma::detail::float_format format =
        wavemma::detail::format_of(wavemma::detail::element<Scalar>::id);
    static constexpr bool is_ieee = format.special == wavemma::detail::specials::ieee;
    static constexpr unsigned unit = 1u << format.mantissa_bits;

    template <unsigned Code>
    WAVEMMA_HOST_DEVICE static constexpr Scalar of() {
        constexpr int unused_bits = sizeof(Scalar) == 4 ? wavemma::detail::tf32_unused_bits : 0;
        return __builtin_bit_cast(Scalar, wavemma::detail::code_of_t<Scalar>(Code << unused_bits));
    }

public:
    static constexpr bool is_specialized = true, is_signed = true, is_integer = false,
                          is_exact = false;
    static constexpr bool has_infinity = is_ieee, has_quiet_NaN = true, has_signaling_NaN = is_ieee;
    static constexpr int radix = 2, digits = format.mantissa_bits + 1;
    static constexpr int digits10 = (digits - 1) * 301 / 1000,
                         max_digits10 = digits * 301 / 1000 + 2;

    WAVEMMA_HOST_DEVICE static constexpr Scalar min() { return of<unit>(); }
    WAVEMMA_HOST_DEVICE static constexpr Scalar denorm_min() { return of<1>(); }
    WAVEMMA_HOST_DEVICE static constexpr Scalar max() { return of<format.largest()>(); }
    WAVEMMA_HOST_DEVICE static constexpr Scalar lowest() {
        return of<format.largest() | format.sign_bit()>();
    }
    WAVEMMA_HOST_DEVICE static constexpr Scalar epsilon() {
        return of<(1 - format.min_exponent() - format.mantissa_bits) * unit>();
    }
    // NaN, in a format that has no infinity.
    WAVEMMA_HOST_DEVICE static constexpr Scalar infinity() { return of<format.largest() + 1>(); }
    WAVEMMA_HOST_DEVICE static constexpr Scalar quiet_NaN() { return of<format.nan()>(); }
    WAVEMMA_HOST_DEVICE static constexpr Scalar signaling_NaN() {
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

template <class Scalar>
struct integer_limits {
    WAVEMMA_HOST_DEVICE static constexpr Scalar max() {
        return Scalar(~0ull >> (64 - 8 * sizeof(Scalar) + is_signed_v<Scalar>));
    }
    WAVEMMA_HOST_DEVICE static constexpr Scalar min() { return Scalar(~max()); }
    WAVEMMA_HOST_DEVICE static constexpr Scalar lowest() { return min(); }
};

template <class Scalar>
struct wide_limits {
    static constexpr bool is_float = is_same_v<Scalar, float>;
    WAVEMMA_HOST_DEVICE static constexpr Scalar min() {
        return Scalar(is_float ? 0x1p-126 : 0x1p-1022);
    }
    WAVEMMA_HOST_DEVICE static constexpr Scalar max() {
        return Scalar(is_float ? 0x1.fffffep127 : 0x1.fffffffffffffp1023);
    }
    WAVEMMA_HOST_DEVICE static constexpr Scalar lowest() { return -max(); }
    WAVEMMA_HOST_DEVICE static constexpr Scalar epsilon() {
        return Scalar(is_float ? 0x1p-23 : 0x1p-52);
    }
    WAVEMMA_HOST_DEVICE static constexpr Scalar infinity() {
        return __builtin_bit_cast(float, wavemma::detail::f32_infinity);
    }
    WAVEMMA_HOST_DEVICE static constexpr Scalar quiet_NaN() {
        return __builtin_bit_cast(float, wavemma::detail::f32_nan);
    }
};

}  // namespace detail

template <class Scalar>
struct numeric_limits
    : conditional_t<is_integral_v<Scalar>, detail::integer_limits<Scalar>,
                    conditional_t<is_floating_point_v<Scalar>, detail::wide_limits<Scalar>,
                                  detail::narrow_limits<Scalar> > > {};

}  // namespace rocwmma
#endif
