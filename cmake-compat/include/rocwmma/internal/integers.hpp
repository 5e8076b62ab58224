// Integer helpers.
#pragma once

#include "standard.hpp"

namespace rocwmma {

template <class TypeA, class TypeB>
WAVEMMA_HOST_DEVICE constexpr TypeA ceil_div(TypeA numerator, TypeB divisor) {
    return TypeA((numerator + divisor - 1) / divisor);
}

// 1.x's name.
template <class TypeA, class TypeB>
WAVEMMA_HOST_DEVICE constexpr TypeA ceilDiv(TypeA numerator, TypeB divisor) {
    return rocwmma::ceil_div(numerator, divisor);
}

template <class TypeA, class TypeB>
WAVEMMA_HOST_DEVICE constexpr TypeA next_multiple(TypeA value, TypeB factor) {
    return TypeA(rocwmma::ceil_div(value, factor) * factor);
}

template <class Type>
WAVEMMA_HOST_DEVICE constexpr bool is_pow2(Type value) {
    return value > 0 && (value & (value - 1)) == 0;
}

template <class Type>
WAVEMMA_HOST_DEVICE constexpr Type next_pow2(Type value) {
    Type power = 1;
    while (power != 0 && power < value) power *= 2;
    return power;
}

template <uint32_t Exponent>
struct pow2 : integral_constant<uint32_t, 1u << Exponent> {};

template <uint32_t Power>
struct Log2 : integral_constant<uint32_t, 1 + Log2<Power / 2>::value> {};
template <>
struct Log2<1> : integral_constant<uint32_t, 0> {};
template <>
struct Log2<0> : integral_constant<uint32_t, 0> {};

// Calls body(integral_constant<Begin>), body(integral_constant<Begin + Step>) and so on, up to End.
template <size_t Begin, size_t End, size_t Step = 1, class Body>
WAVEMMA_HOST_DEVICE constexpr void static_for([[maybe_unused]] Body&& body) {
    if constexpr (Begin < End) {
        body(integral_constant<size_t, Begin>{});
        rocwmma::static_for<Begin + Step, End, Step>(body);
    }
}

}  // namespace rocwmma
