// HIP's intrinsics on bits and single numbers.
#pragma once

#define WAVEMMA_INTRINSIC(Result, name, parameters, ...) \
    __device__ __forceinline__ Result name parameters { return __VA_ARGS__; }
#define WAVEMMA_SAME_BITS(To, name, From) \
    WAVEMMA_INTRINSIC(To, name, (From x), __builtin_bit_cast(To, x))

WAVEMMA_SAME_BITS(int, __float_as_int, float)
WAVEMMA_SAME_BITS(unsigned, __float_as_uint, float)
WAVEMMA_SAME_BITS(float, __int_as_float, int)
WAVEMMA_SAME_BITS(float, __uint_as_float, unsigned)
WAVEMMA_SAME_BITS(long long, __double_as_longlong, double)
WAVEMMA_SAME_BITS(double, __longlong_as_double, long long)

WAVEMMA_INTRINSIC(int, __popc, (unsigned x), __builtin_popcount(x))
WAVEMMA_INTRINSIC(int, __popcll, (unsigned long long x), __builtin_popcountll(x))
WAVEMMA_INTRINSIC(int, __clz, (unsigned x), x ? __builtin_clz(x) : 32)
WAVEMMA_INTRINSIC(int, __clzll, (unsigned long long x), x ? __builtin_clzll(x) : 64)
WAVEMMA_INTRINSIC(int, __ffs, (unsigned x), x ? __builtin_ctz(x) + 1 : 0)
WAVEMMA_INTRINSIC(int, __ffsll, (unsigned long long x), x ? __builtin_ctzll(x) + 1 : 0)
WAVEMMA_INTRINSIC(int, __mulhi, (int x, int y), int(int64_t(x) * y >> 32))
WAVEMMA_INTRINSIC(unsigned, __umulhi, (unsigned x, unsigned y), unsigned(uint64_t(x) * y >> 32))

WAVEMMA_INTRINSIC(float, __fadd_rn, (float x, float y), x + y)
WAVEMMA_INTRINSIC(float, __fsub_rn, (float x, float y), x - y)
WAVEMMA_INTRINSIC(float, __fmul_rn, (float x, float y), x* y)
WAVEMMA_INTRINSIC(float, __fdiv_rn, (float x, float y), x / y)
WAVEMMA_INTRINSIC(float, __fdividef, (float x, float y), x / y)
WAVEMMA_INTRINSIC(float, __fmaf_rn, (float x, float y, float z), __builtin_fmaf(x, y, z))
WAVEMMA_INTRINSIC(float, __frcp_rn, (float x), 1 / x)
WAVEMMA_INTRINSIC(float, __fsqrt_rn, (float x), __builtin_sqrtf(x))
WAVEMMA_INTRINSIC(float, __frsqrt_rn, (float x), rsqrtf(x))
WAVEMMA_INTRINSIC(float, __saturatef, (float x), x > 1 ? 1 : x > 0 ? x : 0)
WAVEMMA_INTRINSIC(int, __float2int_rn, (float x), int(__builtin_rintf(x)))
WAVEMMA_INTRINSIC(float, __int2float_rn, (int x), float(x))
#undef WAVEMMA_SAME_BITS
#undef WAVEMMA_INTRINSIC

__device__ __forceinline__ unsigned __brev(unsigned x) {
    x = (x & 0x55555555) << 1 | (x >> 1 & 0x55555555);
    x = (x & 0x33333333) << 2 | (x >> 2 & 0x33333333);
    return __builtin_bswap32((x & 0x0F0F0F0F) << 4 | (x >> 4 & 0x0F0F0F0F));
}

template <class Type>
__device__ __forceinline__ Type __ldg(const Type* address) {
    return *address;
}
