// Arithmetic on the scalar types that HIP leaves without it: fp8, xf32, and __half on the host or
// under __HIP_NO_HALF_OPERATORS__. These are templates, so any operator that HIP has comes first.
#pragma once

#include "types.hpp"

namespace rocwmma::detail {

template <class Scalar>
inline constexpr bool needs_operators =
    is_fp8<Scalar> || is_same_v<Scalar, xfloat32_t> || is_same_v<Scalar, __half>;

template <class Scalar>
inline constexpr bool mixes_with_fp8 = is_fp8<Scalar> || is_same_v<Scalar, float> ||
                                       is_same_v<Scalar, double> || is_same_v<Scalar, int>;

template <class TypeA, class TypeB>
inline constexpr bool are_operands =
    (is_same_v<TypeA, TypeB> && needs_operators<TypeA>) ||
    (is_fp8<TypeA> && mixes_with_fp8<TypeB>) || (mixes_with_fp8<TypeA> && is_fp8<TypeB>);

}  // namespace rocwmma::detail

// Two operands of one type give that type, except for fp8's products and quotients.
#define WAVEMMA_SCALAR_ARITHMETIC(symbol, keeps_fp8)                                            \
    template <class TypeA, class TypeB,                                                         \
              rocwmma::detail::when<rocwmma::detail::are_operands<TypeA, TypeB>> = 0>           \
    WAVEMMA_HOST_DEVICE auto operator symbol(const TypeA& a, const TypeB& b) {                  \
        const float result = rocwmma::convert<float>(a) symbol rocwmma::convert<float>(b);      \
        constexpr bool keeps =                                                                  \
            rocwmma::is_same_v<TypeA, TypeB> && (keeps_fp8 || !rocwmma::detail::is_fp8<TypeA>); \
        return rocwmma::convert<rocwmma::conditional_t<keeps, TypeA, float>>(result);           \
    }                                                                                           \
    template <class TypeA, class TypeB,                                                         \
              rocwmma::detail::when<rocwmma::detail::are_operands<TypeA, TypeB>> = 0>           \
    WAVEMMA_HOST_DEVICE TypeA& operator symbol## = (TypeA & a, const TypeB& b) {                \
        return a = rocwmma::convert<TypeA>(a symbol b);                                         \
    }

#define WAVEMMA_SCALAR_COMPARISON(symbol)                                             \
    template <class TypeA, class TypeB,                                               \
              rocwmma::detail::when<rocwmma::detail::are_operands<TypeA, TypeB>> = 0> \
    WAVEMMA_HOST_DEVICE bool operator symbol(const TypeA& a, const TypeB& b) {        \
        return rocwmma::convert<float>(a) symbol rocwmma::convert<float>(b);          \
    }

WAVEMMA_SCALAR_ARITHMETIC(+, true)
WAVEMMA_SCALAR_ARITHMETIC(-, true)
WAVEMMA_SCALAR_ARITHMETIC(*, false)
WAVEMMA_SCALAR_ARITHMETIC(/, false)
WAVEMMA_SCALAR_COMPARISON(==)
WAVEMMA_SCALAR_COMPARISON(!=)
WAVEMMA_SCALAR_COMPARISON(<)
WAVEMMA_SCALAR_COMPARISON(>)
WAVEMMA_SCALAR_COMPARISON(<=)
WAVEMMA_SCALAR_COMPARISON(>=)
#undef WAVEMMA_SCALAR_ARITHMETIC
#undef WAVEMMA_SCALAR_COMPARISON

#if defined(WAVEMMA_FP8_STAND_INS)
// The prelude's stand-ins have products of their own, which round to fp8. These come before them.
#define WAVEMMA_FP8_PRODUCTS(Type)                                                      \
    WAVEMMA_HOST_DEVICE float operator*(Type a, Type b) { return float(a) * float(b); } \
    WAVEMMA_HOST_DEVICE float operator/(Type a, Type b) { return float(a) / float(b); }
WAVEMMA_FP8_PRODUCTS(__hip_fp8_e4m3)
WAVEMMA_FP8_PRODUCTS(__hip_fp8_e5m2)
WAVEMMA_FP8_PRODUCTS(__hip_fp8_e4m3_fnuz)
WAVEMMA_FP8_PRODUCTS(__hip_fp8_e5m2_fnuz)
#undef WAVEMMA_FP8_PRODUCTS
#endif

template <class Scalar, rocwmma::detail::when<rocwmma::detail::needs_operators<Scalar>> = 0>
WAVEMMA_HOST_DEVICE Scalar operator-(const Scalar& value) {
    return rocwmma::convert<Scalar>(-rocwmma::convert<float>(value));
}

WAVEMMA_HOST_DEVICE rocwmma_xfloat32& operator++(rocwmma_xfloat32& value) {
    return value += rocwmma_xfloat32(1.0f);
}
WAVEMMA_HOST_DEVICE rocwmma_xfloat32& operator--(rocwmma_xfloat32& value) {
    return value -= rocwmma_xfloat32(1.0f);
}
WAVEMMA_HOST_DEVICE rocwmma_xfloat32 operator++(rocwmma_xfloat32& value, int) {
    const rocwmma_xfloat32 before = value;
    return ++value, before;
}
WAVEMMA_HOST_DEVICE rocwmma_xfloat32 operator--(rocwmma_xfloat32& value, int) {
    const rocwmma_xfloat32 before = value;
    return --value, before;
}

#if WAVEMMA_HAS_HIP_HEADERS || defined(WAVEMMA_PROGRAM)
// In std, since _Float16 belongs to no namespace in which a caller would look.
namespace std {

template <class Scalar, rocwmma::detail::when<rocwmma::detail::needs_operators<Scalar> ||
                                              is_same_v<Scalar, rocwmma::float16_t>> = 0>
ostream& operator<<(ostream& stream, const Scalar& value) {
    return stream << rocwmma::convert<float>(value);
}

WAVEMMA_HOST_DEVICE rocwmma_xfloat32 sin(rocwmma_xfloat32 angle) {
    return rocwmma_xfloat32(sinf(angle));
}
WAVEMMA_HOST_DEVICE rocwmma_xfloat32 cos(rocwmma_xfloat32 angle) {
    return rocwmma_xfloat32(cosf(angle));
}

}  // namespace std
#endif
