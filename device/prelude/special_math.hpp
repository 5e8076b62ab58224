// The math functions that GPUs have and the C library has not, in double precision.
#pragma once

namespace wavemma_prelude {

constexpr double pi = 0x1.921fb54442d18p1, root_of_2 = 0x1.6a09e667f3bcdp0;

// sin(pi * (x + halves / 2)), exact where it is a whole number.
__device__ inline double sine_of_turns(double x, int halves) {
    const double whole = rint(2 * x), rest = pi * (x - whole / 2);
    const int quadrant = (int(whole - 4 * floor(whole / 4)) + halves) % 4;
    return (quadrant % 2 ? cos(rest) : sin(rest)) * (quadrant < 2 ? 1 : -1);
}

// By Newton's method on the logarithm, which is concave, from a start above the root.
__device__ inline double inverse_erfc(double y) {
    if (!(y > 0 && y < 2))
        return y == 0 ? __builtin_inf() : y == 2 ? -__builtin_inf() : __builtin_nan("");
    const double tail = y > 1 ? 2 - y : y;
    double x = sqrt(-log(tail));
    for (int step = 0; step < 8; ++step)
        x += log(erfc(x) / tail) * erfc(x) / (1.1283791670955126 * exp(-x * x));
    return y > 1 ? -x : x;
}

__device__ inline double inverse_erf(double y) {
    if (!(fabs(y) < 0.5)) return copysign(inverse_erfc(1 - fabs(y)), y);
    double x = y;
    for (int step = 0; step < 6; ++step) x -= (erf(x) - y) / (1.1283791670955126 * exp(-x * x));
    return x;
}

}  // namespace wavemma_prelude

// Templates, so that a C library that has one of the names may keep it.
#define WAVEMMA_SPECIAL(name, parameters, ...)          \
    template <int = 0>                                  \
    __device__ double name parameters {                 \
        return __VA_ARGS__;                             \
    }                                                   \
    template <class... Floats>                          \
    __device__ float name##f(Floats... values) {        \
        return float(name<>(double(float(values))...)); \
    }
WAVEMMA_SPECIAL(sinpi, (double x), wavemma_prelude::sine_of_turns(x, 0))
WAVEMMA_SPECIAL(cospi, (double x), wavemma_prelude::sine_of_turns(x, 1))
WAVEMMA_SPECIAL(rcbrt, (double x), 1 / cbrt(x))
WAVEMMA_SPECIAL(rhypot, (double x, double y), 1 / hypot(x, y))
WAVEMMA_SPECIAL(norm3d, (double x, double y, double z), hypot(hypot(x, y), z))
WAVEMMA_SPECIAL(rnorm3d, (double x, double y, double z), 1 / hypot(hypot(x, y), z))
WAVEMMA_SPECIAL(norm4d, (double x, double y, double z, double w), hypot(hypot(x, y), hypot(z, w)))
WAVEMMA_SPECIAL(erfinv, (double x), wavemma_prelude::inverse_erf(x))
WAVEMMA_SPECIAL(erfcinv, (double x), wavemma_prelude::inverse_erfc(x))
WAVEMMA_SPECIAL(normcdf, (double x), erfc(-x / wavemma_prelude::root_of_2) / 2)
WAVEMMA_SPECIAL(normcdfinv, (double x),
                -wavemma_prelude::root_of_2* wavemma_prelude::inverse_erfc(2 * x))
#undef WAVEMMA_SPECIAL

__device__ inline void sincospi(double x, double* sine, double* cosine) {
    *sine = sinpi<>(x), *cosine = cospi<>(x);
}
__device__ inline void sincospif(float x, float* sine, float* cosine) {
    *sine = sinpif<>(x), *cosine = cospif<>(x);
}
