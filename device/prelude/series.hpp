// The math functions that AMD's GPUs have no instruction for, by their series in double precision.
// They are for getting a kernel to build without ROCm, whose own are faster.
#pragma once

#include "math.hpp"

namespace wavemma_prelude {

constexpr double half_pi = 0x1.921fb54442d18p0, ln2 = 0x1.62e42fefa39efp-1;

// x + x * step / 3 + x * step^2 / 5 + ..., for |step| under 0.05.
__device__ inline double odd_series(double x, double step) {
    double sum = 0;
    for (int odd = 27; odd > 0; odd -= 2) sum = sum * step + 1.0 / odd;
    return x * sum;
}

// sin(x + quarters * pi / 2). It loses precision past |x| = 2^40.
__device__ inline double sine(double x, int quarters) {
    const double turns = rint(x / half_pi);
    const double rest = fma(-turns, 0x1.1a62633145c07p-54, fma(-turns, half_pi, x));
    const int quadrant = (int(turns - 4 * floor(turns / 4)) + quarters) % 4;
    double sum = 1;
    for (int n = 19 - quadrant % 2; n > 1; n -= 2) sum = 1 - sum * rest * rest / (n * (n - 1));
    return (quadrant % 2 ? sum : sum * rest) * (quadrant < 2 ? 1 : -1);
}

}  // namespace wavemma_prelude

__device__ inline double log(double x) {
    if (!(x > 0) || isinf(x)) return x == 0 ? -INFINITY : x > 0 ? x : NAN;
    const int twos = __builtin_amdgcn_frexp_exp(x) - (__builtin_amdgcn_frexp_mant(x) < 0.7071);
    const double near_one = __builtin_ldexp(x, -twos), ratio = (near_one - 1) / (near_one + 1);
    return twos * wavemma_prelude::ln2 + 2 * wavemma_prelude::odd_series(ratio, ratio * ratio);
}

__device__ inline double log2(double x) { return log(x) / wavemma_prelude::ln2; }
__device__ inline double log10(double x) { return log(x) / 0x1.26bb1bbb55516p1; }
__device__ inline double exp2(double x) {
    const double twos = fabs(x) < 2000 ? rint(x) : 0;
    return __builtin_ldexp(exp((x - twos) * wavemma_prelude::ln2), int(twos));
}

__device__ inline double log1p(double x) {
    const double sum = 1 + x;
    return sum == 1 ? x : isinf(x) ? log(x) : log(sum) * (x / (sum - 1));
}

__device__ inline double expm1(double x) {
    return fabs(x) <= 0.5 ? wavemma_prelude::small_expm1(x) : exp(x) - 1;
}

__device__ inline double pow(double x, double y) {
    if (y == 0 || x == 1 || (x == -1 && isinf(y))) return 1;
    if (x < 0 && !isinf(x) && y != trunc(y)) return NAN;
    double size = 1;
    // Small whole powers come out exact where they can be.
    if (y == trunc(y) && y > 0 && y <= 64)
        for (int n = int(y); n > 0; --n) size *= fabs(x);
    else
        size = exp(y * log(fabs(x)));
    return y == trunc(y) && y / 2 != trunc(y / 2) ? copysign(size, x) : size;
}

__device__ inline double atan(double x) {
    double small = fabs(x) > 1 ? 1 / fabs(x) : fabs(x);
    for (int halving = 0; halving < 2; ++halving) small /= 1 + sqrt(1 + small * small);
    const double angle = 4 * wavemma_prelude::odd_series(small, -small * small);
    return copysign(fabs(x) > 1 ? wavemma_prelude::half_pi - angle : angle, x);
}

__device__ inline double atan2(double y, double x) {
    const double angle = atan(fabs(y) == fabs(x) ? double(y != 0) : fabs(y / x));
    return copysign(__builtin_signbit(x) ? 2 * wavemma_prelude::half_pi - angle : angle, y);
}

__device__ inline double sin(double x) { return wavemma_prelude::sine(x, 0); }
__device__ inline double cos(double x) { return wavemma_prelude::sine(x, 1); }
__device__ inline double tan(double x) { return sin(x) / cos(x); }
__device__ inline double asin(double x) { return atan2(x, sqrt((1 - x) * (1 + x))); }
__device__ inline double acos(double x) { return atan2(sqrt((1 - x) * (1 + x)), x); }
__device__ inline double sinh(double x) { return (expm1(x) - expm1(-x)) / 2; }
__device__ inline double cosh(double x) { return (exp(x) + exp(-x)) / 2; }
__device__ inline double exp10(double x) { return pow(10.0, x); }
__device__ inline double cbrt(double x) { return copysign(exp(log(fabs(x)) / 3), x); }
__device__ inline double hypot(double x, double y) {
    const double large = fmax(fabs(x), fabs(y)), ratio = fmin(fabs(x), fabs(y)) / large;
    return large == 0 || isinf(large) || isnan(x + y) ? fabs(x) + fabs(y)
                                                      : large * sqrt(1 + ratio * ratio);
}
__device__ inline double fmod(double x, double y) { return __builtin_fmod(x, y); }
__device__ inline double ldexp(double x, int twos) { return __builtin_ldexp(x, twos); }
__device__ inline float ldexpf(float x, int twos) { return __builtin_ldexpf(x, twos); }
__device__ inline double asinh(double x) {
    const double size = fabs(x);
    return copysign(
        size > 1e9 ? log(size) + wavemma_prelude::ln2 : log1p(size + x * x / (1 + sqrt(1 + x * x))),
        x);
}
__device__ inline double acosh(double x) {
    return x > 1e9 ? log(x) + wavemma_prelude::ln2 : log1p(x - 1 + sqrt(x - 1) * sqrt(x + 1));
}
__device__ inline double atanh(double x) { return (log1p(x) - log1p(-x)) / 2; }

// Past 1, where 1 - erf(x) loses its digits, by Laplace's continued fraction.
__device__ inline double erfc(double x) {
    if (!(x > 1)) return 1 - erf(x);
    double tail = x;
    for (int n = 200; n > 0; --n) tail = x + n / (2 * tail);
    return 0.5641895835477563 * exp(-x * x) / tail;
}

// By Stirling's series, from 16 on.
__device__ inline double lgamma(double x) {
    if (x == 1 || x == 2) return 0;
    if (isinf(x) || (x <= 0 && x == trunc(x))) return INFINITY;
    double at = x < 0 ? 1 - x : x, product = 1;
    for (; at < 16; ++at) product *= at;
    const double small = 1 / (at * at);
    const double series =
        1 / 12.0 - small * (1 / 360.0 - small * (1 / 1260.0 - small * (1 / 1680.0 - small / 1188)));
    const double value =
        (at - 0.5) * log(at) - at + 0.9189385332046728 + series / at - log(product);
    constexpr double pi = 2 * wavemma_prelude::half_pi;
    return x < 0 ? log(pi / fabs(sin(pi * (x - rint(x))))) - value : value;
}
__device__ inline double tgamma(double x) {
    if (x < 0 && x == trunc(x)) return NAN;
    const double size = exp(lgamma(x));
    return x == trunc(x)                       ? copysign(rint(size), x)
           : x < 0 && fmod(floor(x), 2.0) != 0 ? -size
                                               : size;
}

__device__ inline double fdim(double x, double y) { return x <= y ? 0 : x - y; }
__device__ inline double remainder(double x, double y) {
    const double period = fabs(y), both = fmod(fabs(x), 2 * period);
    const double rest = both <= period / 2           ? both
                        : both - period < period / 2 ? both - period
                                                     : both - 2 * period;
    return __builtin_signbit(x) ? -rest : rest;
}
__device__ inline double scalbn(double x, int twos) { return ldexp(x, twos); }
__device__ inline float scalbnf(float x, int twos) { return ldexpf(x, twos); }
__device__ inline double frexp(double x, int* twos) {
    return *twos = __builtin_amdgcn_frexp_exp(x), __builtin_amdgcn_frexp_mant(x);
}
__device__ inline float frexpf(float x, int* twos) { return float(frexp(double(x), twos)); }
__device__ inline double modf(double x, double* whole) {
    return *whole = trunc(x), copysign(isinf(x) ? 0.0 : x - *whole, x);
}
__device__ inline float modff(float x, float* whole) {
    return *whole = truncf(x), copysignf(isinf(x) ? 0.0f : x - *whole, x);
}
__device__ inline double logb(double x) {
    return x == 0 || !__builtin_isfinite(x) ? log(fabs(x)) : __builtin_amdgcn_frexp_exp(x) - 1;
}
__device__ inline double nearbyint(double x) { return rint(x); }

#define WAVEMMA_WHOLE(Integer, name, rounded)                                             \
    __device__ inline Integer name(double x) { return static_cast<Integer>(rounded(x)); } \
    __device__ inline Integer name##f(float x) { return static_cast<Integer>(rounded(x)); }
WAVEMMA_WHOLE(long, lrint, rint)
WAVEMMA_WHOLE(long long, llrint, rint)
WAVEMMA_WHOLE(long, lround, round)
WAVEMMA_WHOLE(long long, llround, round)
WAVEMMA_WHOLE(int, ilogb, logb)

#define WAVEMMA_NEXT(Type, Code, name)                                                   \
    __device__ inline Type name(Type x, Type y) {                                        \
        if (!(x < y || x > y)) return x == y ? y : x + y;                                \
        const Code code =                                                                \
            __builtin_bit_cast(Code, fabs(x)) + (x == 0 || (x < y) == (x > 0) ? 1 : -1); \
        return copysign(__builtin_bit_cast(Type, code), x == 0 ? y : x);                 \
    }
WAVEMMA_NEXT(float, int, nextafterf)
WAVEMMA_NEXT(double, long, nextafter)

__device__ inline bool isfinite(double x) { return __builtin_isfinite(x); }
__device__ inline bool signbit(double x) { return __builtin_signbit(x); }

#define WAVEMMA_ROUNDED_1(name)                                                 \
    __device__ inline float name##f(float x) { return float(name(double(x))); } \
    __device__ inline float name(float x) { return name##f(x); }
#define WAVEMMA_ROUNDED_2(name)                                               \
    __device__ inline float name##f(float x, float y) {                       \
        return float(name(double(x), double(y)));                             \
    }                                                                         \
    template <class TypeX, class TypeY>                                       \
    __device__ inline auto name(TypeX x, TypeY y) -> decltype(x * y * 1.0f) { \
        return name(double(x), double(y));                                    \
    }

WAVEMMA_ROUNDED_1(log1p)
WAVEMMA_ROUNDED_1(expm1)
WAVEMMA_ROUNDED_1(exp10)
WAVEMMA_ROUNDED_1(cbrt)
WAVEMMA_ROUNDED_1(sin)
WAVEMMA_ROUNDED_1(cos)
WAVEMMA_ROUNDED_1(tan)
WAVEMMA_ROUNDED_1(asin)
WAVEMMA_ROUNDED_1(acos)
WAVEMMA_ROUNDED_1(atan)
WAVEMMA_ROUNDED_1(sinh)
WAVEMMA_ROUNDED_1(cosh)
WAVEMMA_ROUNDED_1(asinh)
WAVEMMA_ROUNDED_1(acosh)
WAVEMMA_ROUNDED_1(atanh)
WAVEMMA_ROUNDED_1(erfc)
WAVEMMA_ROUNDED_1(lgamma)
WAVEMMA_ROUNDED_1(tgamma)
WAVEMMA_ROUNDED_1(logb)
WAVEMMA_ROUNDED_1(nearbyint)
WAVEMMA_ROUNDED_2(fdim)
WAVEMMA_ROUNDED_2(remainder)
WAVEMMA_ROUNDED_2(pow)
WAVEMMA_ROUNDED_2(atan2)
WAVEMMA_ROUNDED_2(hypot)
WAVEMMA_ROUNDED_2(fmod)

__device__ inline void sincosf(float x, float* sine, float* cosine) {
    *sine = sinf(x);
    *cosine = cosf(x);
}

__device__ inline void sincos(double x, double* sine, double* cosine) {
    *sine = sin(x), *cosine = cos(x);
}
__device__ inline void __sincosf(float x, float* sine, float* cosine) { sincosf(x, sine, cosine); }
__device__ inline float __exp10f(float x) { return exp10f(x); }
__device__ inline float __logf(float x) { return logf(x); }
__device__ inline float __log2f(float x) { return log2f(x); }
__device__ inline float __log10f(float x) { return log10f(x); }
__device__ inline float __powf(float x, float y) { return exp2f(y * log2f(x)); }
__device__ inline float __sinf(float x) { return sinf(x); }
__device__ inline float __cosf(float x) { return cosf(x); }
__device__ inline float __tanf(float x) { return tanf(x); }
