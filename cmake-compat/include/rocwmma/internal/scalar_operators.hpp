// Arithmetic on the scalar types that HIP leaves without it: fp8, xf32, and __half on the host or
// under __HIP_NO_HALF_OPERATORS__. These are templates, so any operator that HIP has comes first.
#pragma once

#include "types.hpp"

namespace rocwmma::detail {

template <class T>
inline constexpr bool needs_operators =
    is_fp8<T> || is_same_v<T, xfloat32_t> || is_same_v<T, __half>;

template <class T>
inline constexpr bool mixes_with_fp8 =
    is_fp8<T> || is_same_v<T, float> || is_same_v<T, double> || is_same_v<T, int>;

template <class A, class B>
inline constexpr bool are_operands =
    (is_same_v<A, B> && needs_operators<A>) || (is_fp8<A> && mixes_with_fp8<B>) ||
    (mixes_with_fp8<A> && is_fp8<B>);

}  // namespace rocwmma::detail

// Two operands of one type give that type, except for fp8's products and quotients.
#define WAVEMMA_SCALAR_ARITHMETIC(symbol, keeps_fp8)                                            \
    template <class A, class B, rocwmma::detail::when<rocwmma::detail::are_operands<A, B>> = 0> \
    WAVEMMA_HOST_DEVICE auto operator symbol(const A& a, const B& b) {                          \
        const float result = rocwmma::convert<float>(a) symbol rocwmma::convert<float>(b);      \
        constexpr bool keeps =                                                                  \
            rocwmma::is_same_v<A, B> && (keeps_fp8 || !rocwmma::detail::is_fp8<A>);             \
        return rocwmma::convert<rocwmma::conditional_t<keeps, A, float>>(result);               \
    }                                                                                           \
    template <class A, class B, rocwmma::detail::when<rocwmma::detail::are_operands<A, B>> = 0> \
    WAVEMMA_HOST_DEVICE A& operator symbol## = (A & a, const B& b) {                            \
        return a = rocwmma::convert<A>(a symbol b);                                             \
    }

#define WAVEMMA_SCALAR_COMPARISON(symbol)                                                       \
    template <class A, class B, rocwmma::detail::when<rocwmma::detail::are_operands<A, B>> = 0> \
    WAVEMMA_HOST_DEVICE bool operator symbol(const A& a, const B& b) {                          \
        return rocwmma::convert<float>(a) symbol rocwmma::convert<float>(b);                    \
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

#if defined(WAVEMMA_NARROW)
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

template <class T, rocwmma::detail::when<rocwmma::detail::needs_operators<T>> = 0>
WAVEMMA_HOST_DEVICE T operator-(const T& value) {
    return rocwmma::convert<T>(-rocwmma::convert<float>(value));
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

#if WAVEMMA_HAS_HIP_HEADERS
// In std, since _Float16 belongs to no namespace in which a caller would look.
namespace std {

template <class T, rocwmma::detail::when<rocwmma::detail::needs_operators<T> ||
                                         is_same_v<T, rocwmma::float16_t>> = 0>
ostream& operator<<(ostream& stream, const T& value) {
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
