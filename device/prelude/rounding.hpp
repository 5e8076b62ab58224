// Conversions in the four directions that intrinsics are named after: to nearest, toward zero, down
// and up.
#pragma once

#include <wavemma/detail/config.hpp>

namespace wavemma_prelude {

enum class direction { rn, rz, rd, ru };

// Calls WAVEMMA_DEFINE(direction, ...) for each.
#define WAVEMMA_EACH_DIRECTION(WAVEMMA_DEFINE, ...) \
    WAVEMMA_DEFINE(rn, __VA_ARGS__)                 \
    WAVEMMA_DEFINE(rz, __VA_ARGS__)                 \
    WAVEMMA_DEFINE(rd, __VA_ARGS__)                 \
    WAVEMMA_DEFINE(ru, __VA_ARGS__)

// As the hardware's conversions, it saturates, and takes NaN for zero.
template <class Integer, direction Way, class Float>
WAVEMMA_HOST_DEVICE Integer to_integer(Float x) {
    constexpr bool is_signed = Integer(-1) < 0;
    constexpr Integer most = Integer(~0ull >> (64 - 8 * sizeof(Integer) + is_signed));
    constexpr Integer least = is_signed ? Integer(~most) : 0;
    if (!(x > Float(least) && x < Float(most))) return x > 0 ? most : x < 0 ? least : 0;
    const Integer whole = Integer(x);
    const Float rest = x - Float(whole), twice = 2 * (rest < 0 ? -rest : rest);
    const bool away = Way == direction::rn   ? twice > 1 || (twice == 1 && whole % 2 != 0)
                      : Way == direction::rd ? rest < 0
                                             : Way == direction::ru && rest > 0;
    return Integer(!away ? whole : rest < 0 ? whole - 1 : whole + 1);
}

// The nearest `Float`, or its neighbour if that lies on the wrong side of `x`.
template <class Float, direction Way, class Number>
WAVEMMA_HOST_DEVICE Float to_float(Number x) {
    const Float nearest = Float(x);
    if (Way == direction::rn) return nearest;
    // A double may not hold a long integer, nor that integer's type the rounded value.
    constexpr bool is_long = Number(0.5) == 0 && sizeof(Number) == 8;
    using exact = wavemma::detail::conditional_t<is_long, Number, double>;
    const double wide = double(nearest), past = Number(-1) < 0 ? 0x1p63 : 0x1p64;
    const bool overflows = is_long && (wide >= past || wide < -past);
    const bool is_above = overflows ? wide > 0 : exact(wide) > exact(x);
    const bool is_below = overflows ? wide < 0 : exact(wide) < exact(x);
    const bool is_negative = exact(x) < exact(0);
    const bool lowers = Way == direction::rd || (Way == direction::rz && !is_negative);
    if (!(lowers ? is_above : is_below)) return nearest;
    using narrow = wavemma::detail::conditional_t<sizeof(Float) == 2, unsigned short, unsigned>;
    using code = wavemma::detail::conditional_t<sizeof(Float) == 8, unsigned long long, narrow>;
    const code own = wavemma::detail::bit_cast<code>(nearest);
    return wavemma::detail::bit_cast<Float>(code(lowers == is_negative ? own + 1 : own - 1));
}

}  // namespace wavemma_prelude
