// The C library's functions that kernels have. Under clang's HIP front end the device needs its own
// declarations, which are linked to the host's functions. They come before the library's headers,
// so that `std` takes them in.
#pragma once

#define WAVEMMA_OF_ONE(name)        \
    __device__ double name(double); \
    __device__ float name##f(float);
#define WAVEMMA_OF_TWO(name, Second, OfFloat) \
    __device__ double name(double, Second);   \
    __device__ float name##f(float, OfFloat);
#define WAVEMMA_TO_WHOLE(Integer, name) \
    __device__ Integer name(double);    \
    __device__ Integer name##f(float);

extern "C" {
WAVEMMA_OF_ONE(acos)
WAVEMMA_OF_ONE(acosh)
WAVEMMA_OF_ONE(asin)
WAVEMMA_OF_ONE(asinh)
WAVEMMA_OF_ONE(atan)
WAVEMMA_OF_ONE(atanh)
WAVEMMA_OF_ONE(cbrt)
WAVEMMA_OF_ONE(ceil)
WAVEMMA_OF_ONE(cos)
WAVEMMA_OF_ONE(cosh)
WAVEMMA_OF_ONE(erf)
WAVEMMA_OF_ONE(erfc)
WAVEMMA_OF_ONE(exp)
WAVEMMA_OF_ONE(exp10)
WAVEMMA_OF_ONE(exp2)
WAVEMMA_OF_ONE(expm1)
WAVEMMA_OF_ONE(fabs)
WAVEMMA_OF_ONE(floor)
WAVEMMA_OF_ONE(lgamma)
WAVEMMA_OF_ONE(log)
WAVEMMA_OF_ONE(log10)
WAVEMMA_OF_ONE(log1p)
WAVEMMA_OF_ONE(log2)
WAVEMMA_OF_ONE(logb)
WAVEMMA_OF_ONE(nearbyint)
WAVEMMA_OF_ONE(rint)
WAVEMMA_OF_ONE(round)
WAVEMMA_OF_ONE(sin)
WAVEMMA_OF_ONE(sinh)
WAVEMMA_OF_ONE(sqrt)
WAVEMMA_OF_ONE(tan)
WAVEMMA_OF_ONE(tanh)
WAVEMMA_OF_ONE(tgamma)
WAVEMMA_OF_ONE(trunc)
WAVEMMA_OF_ONE(j0)
WAVEMMA_OF_ONE(j1)
WAVEMMA_OF_ONE(y0)
WAVEMMA_OF_ONE(y1)
WAVEMMA_OF_TWO(atan2, double, float)
WAVEMMA_OF_TWO(copysign, double, float)
WAVEMMA_OF_TWO(fdim, double, float)
WAVEMMA_OF_TWO(fmax, double, float)
WAVEMMA_OF_TWO(fmin, double, float)
WAVEMMA_OF_TWO(fmod, double, float)
WAVEMMA_OF_TWO(hypot, double, float)
WAVEMMA_OF_TWO(nextafter, double, float)
WAVEMMA_OF_TWO(pow, double, float)
WAVEMMA_OF_TWO(remainder, double, float)
WAVEMMA_OF_TWO(ldexp, int, int)
WAVEMMA_OF_TWO(scalbn, int, int)
WAVEMMA_OF_TWO(frexp, int*, int*)
WAVEMMA_OF_TWO(modf, double*, float*)
WAVEMMA_TO_WHOLE(int, ilogb)
WAVEMMA_TO_WHOLE(long, lrint)
WAVEMMA_TO_WHOLE(long, lround)
WAVEMMA_TO_WHOLE(long long, llrint)
WAVEMMA_TO_WHOLE(long long, llround)
__device__ double fma(double, double, double);
__device__ float fmaf(float, float, float);
__device__ void sincos(double, double*, double*);
__device__ void sincosf(float, float*, float*);
__device__ int abs(int);
__device__ long labs(long);
__device__ long long llabs(long long);
__device__ long clock();
__device__ int printf(const char*, ...);
__device__ void* memcpy(void*, const void*, __SIZE_TYPE__);
__device__ void* memset(void*, int, __SIZE_TYPE__);
[[noreturn]] __device__ void __assert_fail(const char*, const char*, unsigned, const char*);
}

// The C++ library's are the host's alone.
__device__ inline long abs(long x) { return labs(x); }
__device__ inline long long abs(long long x) { return llabs(x); }
__device__ inline void abort() { __builtin_trap(); }

#undef WAVEMMA_OF_ONE
#undef WAVEMMA_OF_TWO
#undef WAVEMMA_TO_WHOLE
