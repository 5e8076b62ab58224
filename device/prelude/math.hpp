// The math functions that kernels commonly use, without ROCm's device library.
#pragma once

// NAMEf for floats, and NAME for floats and doubles, all from the compiler's builtins.
#define WAVEMMA_FLOAT_1(name)                                                            \
    __device__ __forceinline__ float name##f(float x) { return __builtin_##name##f(x); } \
    __device__ __forceinline__ float name(float x) { return __builtin_##name##f(x); }
#define WAVEMMA_BOTH_1(name) \
    WAVEMMA_FLOAT_1(name)    \
    __device__ __forceinline__ double name(double x) { return __builtin_##name(x); }
#define WAVEMMA_BOTH_2(name)                                                                      \
    __device__ __forceinline__ float name##f(float x, float y) {                                  \
        return __builtin_##name##f(x, y);                                                         \
    }                                                                                             \
    __device__ __forceinline__ float name(float x, float y) { return __builtin_##name##f(x, y); } \
    __device__ __forceinline__ double name(double x, double y) { return __builtin_##name(x, y); }

WAVEMMA_FLOAT_1(exp)
WAVEMMA_FLOAT_1(exp2)
WAVEMMA_FLOAT_1(log)
WAVEMMA_FLOAT_1(log2)
WAVEMMA_FLOAT_1(log10)
WAVEMMA_BOTH_1(sqrt)
WAVEMMA_BOTH_1(fabs)
WAVEMMA_BOTH_1(floor)
WAVEMMA_BOTH_1(ceil)
WAVEMMA_BOTH_1(trunc)
WAVEMMA_BOTH_1(rint)
WAVEMMA_BOTH_1(round)
WAVEMMA_BOTH_2(fmin)
WAVEMMA_BOTH_2(fmax)
WAVEMMA_BOTH_2(copysign)

__device__ __forceinline__ float fmaf(float x, float y, float z) { return __builtin_fmaf(x, y, z); }
__device__ __forceinline__ float fma(float x, float y, float z) { return __builtin_fmaf(x, y, z); }
__device__ __forceinline__ double fma(double x, double y, double z) {
    return __builtin_fma(x, y, z);
}
__device__ __forceinline__ float __expf(float x) { return __builtin_amdgcn_exp2f(x * 1.44269504f); }
__device__ __forceinline__ bool isnan(double x) { return __builtin_isnan(x); }
__device__ __forceinline__ bool isinf(double x) { return __builtin_isinf(x); }

namespace wavemma_prelude {

// exp(x) - 1 by its series, exact to the type's precision for |x| <= 0.5.
template <class Type>
__device__ __forceinline__ Type small_expm1(Type x) {
    Type sum = 0;
#pragma unroll
    for (int n = sizeof(Type) == 4 ? 9 : 16; n > 0; --n) sum = (sum + 1) * x * (Type(1) / Type(n));
    return sum;
}

}  // namespace wavemma_prelude

__device__ __forceinline__ double exp(double x) {
    // ln 2 in two parts, the first of which multiplies exactly.
    constexpr double ln2_high = 0x1.62e42feep-1, ln2_low = 0x1.a39ef35793c76p-33;
    const double bounded = x > 800 ? 800 : x < -800 ? -800 : x;
    const double twos = x == x ? rint(bounded / (ln2_high + ln2_low)) : 0;
    const double rest = bounded - twos * ln2_high - twos * ln2_low;
    return __builtin_ldexp(1 + wavemma_prelude::small_expm1(rest), int(twos));
}

namespace wavemma_prelude {

template <class Type>
__device__ __forceinline__ Type tanh(Type x) {
    const Type power = -2 * fabs(x);
    const Type drop = power > Type(-0.5) ? small_expm1(power) : exp(power) - 1;
    return copysign(-drop / (drop + 2), x);
}

// 2 / sqrt(pi) * exp(-x^2) * sum of x (2 x^2)^n / (2n + 1)!!, whose terms never cancel.
template <class Type>
__device__ __forceinline__ Type erf(Type x) {
    constexpr Type rounds_to_one = sizeof(Type) == 4 ? 4 : 6;
    if (fabs(x) >= rounds_to_one) return copysign(Type(1), x);
    const Type square = x * x;
    Type term = 1, sum = 1;
    for (int odd = 3; sum + term > sum; odd += 2) sum += term *= 2 * square / Type(odd);
    const Type value = Type(1.1283791670955126) * x * sum * exp(-square);
    return fabs(value) > 1 ? copysign(Type(1), x) : value;
}

}  // namespace wavemma_prelude

__device__ __forceinline__ float tanhf(float x) { return wavemma_prelude::tanh(x); }
__device__ __forceinline__ float tanh(float x) { return wavemma_prelude::tanh(x); }
__device__ __forceinline__ double tanh(double x) { return wavemma_prelude::tanh(x); }
__device__ __forceinline__ float erff(float x) { return wavemma_prelude::erf(x); }
__device__ __forceinline__ float erf(float x) { return wavemma_prelude::erf(x); }
__device__ __forceinline__ double erf(double x) { return wavemma_prelude::erf(x); }
