// The part of HIP's language that is the same on a bare AMD compiler and on the emulator.
#pragma once

typedef __SIZE_TYPE__ size_t;
typedef __PTRDIFF_TYPE__ ptrdiff_t;
typedef __INT8_TYPE__ int8_t;
typedef __INT16_TYPE__ int16_t;
typedef __INT32_TYPE__ int32_t;
typedef __INT64_TYPE__ int64_t;
typedef __UINT8_TYPE__ uint8_t;
typedef __UINT16_TYPE__ uint16_t;
typedef __UINT32_TYPE__ uint32_t;
typedef __UINT64_TYPE__ uint64_t;
typedef __INTPTR_TYPE__ intptr_t;
typedef __UINTPTR_TYPE__ uintptr_t;
typedef unsigned char uchar;
typedef unsigned short ushort;
typedef unsigned uint;
typedef unsigned long ulong;

#define __align__(bytes) __attribute__((aligned(bytes)))

#define HIP_DYNAMIC_SHARED(type, name) extern __shared__ type name[];

constexpr int warpSize = WAVEMMA_WAVE_SIZE;

// As `fmin` and `fmax` do, these pass over a NaN.
template <class TypeA, class TypeB>
__host__ __device__ constexpr auto min(TypeA a, TypeB b) {
    using common = decltype(a + b);
    return common(b) < common(a) || common(a) != common(a) ? common(b) : common(a);
}

template <class TypeA, class TypeB>
__host__ __device__ constexpr auto max(TypeA a, TypeB b) {
    using common = decltype(a + b);
    return common(a) < common(b) || common(a) != common(a) ? common(b) : common(a);
}

__device__ __forceinline__ float rsqrtf(float x) { return 1.0f / __builtin_sqrtf(x); }
__device__ __forceinline__ float rsqrt(float x) { return rsqrtf(x); }
__device__ __forceinline__ double rsqrt(double x) { return 1.0 / __builtin_sqrt(x); }

#if defined(WAVEMMA_PRELUDE_LIBRARY) || defined(WAVEMMA_EMULATOR)
#include "atomics.hpp"
#include "intrinsics.hpp"
#include "vectors.hpp"
#include "wave.hpp"
#endif
