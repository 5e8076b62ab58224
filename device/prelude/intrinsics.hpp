// HIP's intrinsics on bits and single numbers.
#pragma once

#include "rounding.hpp"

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

WAVEMMA_INTRINSIC(long long, __mul64hi, (long long x, long long y),
                  (long long)(__int128(x) * y >> 64))
WAVEMMA_INTRINSIC(unsigned long long, __umul64hi, (unsigned long long x, unsigned long long y),
                  (unsigned long long)(__uint128_t(x) * y >> 64))
WAVEMMA_INTRINSIC(int, __mul24, (int x, int y),
                  int(int64_t(int(unsigned(x) << 8) >> 8) * (int(unsigned(y) << 8) >> 8)))
WAVEMMA_INTRINSIC(unsigned, __umul24, (unsigned x, unsigned y), (x & 0xFFFFFF) * (y & 0xFFFFFF))
WAVEMMA_INTRINSIC(int, __hadd, (int x, int y), int((int64_t(x) + y) >> 1))
WAVEMMA_INTRINSIC(int, __rhadd, (int x, int y), int((int64_t(x) + y + 1) >> 1))
WAVEMMA_INTRINSIC(unsigned, __uhadd, (unsigned x, unsigned y), unsigned((uint64_t(x) + y) >> 1))
WAVEMMA_INTRINSIC(unsigned, __urhadd, (unsigned x, unsigned y),
                  unsigned((uint64_t(x) + y + 1) >> 1))
WAVEMMA_INTRINSIC(unsigned, __sad, (int x, int y, unsigned z),
                  z + unsigned(max(x, y)) - unsigned(min(x, y)))
WAVEMMA_INTRINSIC(unsigned, __usad, (unsigned x, unsigned y, unsigned z), z + max(x, y) - min(x, y))
WAVEMMA_INTRINSIC(unsigned, __funnelshift_l, (unsigned low, unsigned high, unsigned by),
                  unsigned((uint64_t(high) << 32 | low) << by % 32 >> 32))
WAVEMMA_INTRINSIC(unsigned, __funnelshift_r, (unsigned low, unsigned high, unsigned by),
                  unsigned((uint64_t(high) << 32 | low) >> by % 32))
WAVEMMA_INTRINSIC(unsigned, __funnelshift_lc, (unsigned low, unsigned high, unsigned by),
                  by < 32 ? __funnelshift_l(low, high, by) : low)
WAVEMMA_INTRINSIC(unsigned, __funnelshift_rc, (unsigned low, unsigned high, unsigned by),
                  by < 32 ? __funnelshift_r(low, high, by) : high)
WAVEMMA_INTRINSIC(unsigned, __bitextract_u32, (unsigned x, unsigned first, unsigned count),
                  x >> first % 32 & ((1u << count % 32) - 1))
WAVEMMA_INTRINSIC(uint64_t, __bitextract_u64, (uint64_t x, unsigned first, unsigned count),
                  x >> first % 64 & ((1ul << count % 64) - 1))
WAVEMMA_INTRINSIC(unsigned, __bitinsert_u32,
                  (unsigned x, unsigned field, unsigned first, unsigned count),
                  x ^ __bitextract_u32((x >> first % 32) ^ field, 0, count) << first % 32)
WAVEMMA_INTRINSIC(int, __double2hiint, (double x), int(__double_as_longlong(x) >> 32))
WAVEMMA_INTRINSIC(int, __double2loint, (double x), int(__double_as_longlong(x)))
WAVEMMA_INTRINSIC(double, __hiloint2double, (int high, int low),
                  __builtin_bit_cast(double, uint64_t(unsigned(high)) << 32 | unsigned(low)))

// These round their own result, and never become part of an FMA.
#if defined(__clang__)
#define WAVEMMA_UNFUSED _Pragma("clang fp contract(off)")
#else
#define WAVEMMA_UNFUSED
#endif
#define WAVEMMA_ROUNDED(Type, name, symbol) \
    __device__ __forceinline__ Type name(Type x, Type y) { WAVEMMA_UNFUSED return x symbol y; }
WAVEMMA_ROUNDED(float, __fadd_rn, +)
WAVEMMA_ROUNDED(float, __fsub_rn, -)
WAVEMMA_ROUNDED(float, __fmul_rn, *)
WAVEMMA_ROUNDED(double, __dadd_rn, +)
WAVEMMA_ROUNDED(double, __dsub_rn, -)
WAVEMMA_ROUNDED(double, __dmul_rn, *)
WAVEMMA_ROUNDED(double, __ddiv_rn, /)
WAVEMMA_INTRINSIC(double, __fma_rn, (double x, double y, double z), __builtin_fma(x, y, z))
WAVEMMA_INTRINSIC(double, __drcp_rn, (double x), 1 / x)
WAVEMMA_INTRINSIC(double, __dsqrt_rn, (double x), __builtin_sqrt(x))
WAVEMMA_INTRINSIC(float, fdividef, (float x, float y), x / y)
WAVEMMA_INTRINSIC(float, __fdiv_rn, (float x, float y), x / y)
WAVEMMA_INTRINSIC(float, __fdividef, (float x, float y), x / y)
WAVEMMA_INTRINSIC(float, __fmaf_rn, (float x, float y, float z), __builtin_fmaf(x, y, z))
WAVEMMA_INTRINSIC(float, __frcp_rn, (float x), 1 / x)
WAVEMMA_INTRINSIC(float, __fsqrt_rn, (float x), __builtin_sqrtf(x))
WAVEMMA_INTRINSIC(float, __frsqrt_rn, (float x), rsqrtf(x))
WAVEMMA_INTRINSIC(float, __saturatef, (float x), x > 1 ? 1 : x > 0 ? x : 0)

#define WAVEMMA_CONVERSION(way, name, To, From, convert) \
    WAVEMMA_INTRINSIC(To, name##_##way, (From x),        \
                      wavemma_prelude::convert<To, wavemma_prelude::direction::way>(x))
#define WAVEMMA_CONVERSIONS(name, Integer)                                                   \
    WAVEMMA_EACH_DIRECTION(WAVEMMA_CONVERSION, __float2##name, Integer, float, to_integer)   \
    WAVEMMA_EACH_DIRECTION(WAVEMMA_CONVERSION, __double2##name, Integer, double, to_integer) \
    WAVEMMA_EACH_DIRECTION(WAVEMMA_CONVERSION, __##name##2float, float, Integer, to_float)   \
    WAVEMMA_EACH_DIRECTION(WAVEMMA_CONVERSION, __##name##2double, double, Integer, to_float)
WAVEMMA_CONVERSIONS(int, int)
WAVEMMA_CONVERSIONS(uint, unsigned)
WAVEMMA_CONVERSIONS(ll, long long)
WAVEMMA_CONVERSIONS(ull, unsigned long long)
WAVEMMA_EACH_DIRECTION(WAVEMMA_CONVERSION, __double2float, float, double, to_float)
#undef WAVEMMA_CONVERSIONS
#undef WAVEMMA_CONVERSION
#undef WAVEMMA_ROUNDED
#undef WAVEMMA_UNFUSED
#undef WAVEMMA_SAME_BITS
#undef WAVEMMA_INTRINSIC

__device__ __forceinline__ unsigned __brev(unsigned x) {
    x = (x & 0x55555555) << 1 | (x >> 1 & 0x55555555);
    x = (x & 0x33333333) << 2 | (x >> 2 & 0x33333333);
    return __builtin_bswap32((x & 0x0F0F0F0F) << 4 | (x >> 4 & 0x0F0F0F0F));
}

__device__ __forceinline__ unsigned long long __brevll(unsigned long long x) {
    return uint64_t(__brev(unsigned(x))) << 32 | __brev(unsigned(x >> 32));
}

__device__ __forceinline__ unsigned __byte_perm(unsigned low, unsigned high, unsigned selectors) {
    unsigned result = 0;
    for (int byte = 0; byte < 4; ++byte)
        result |= unsigned((uint64_t(high) << 32 | low) >> 8 * (selectors >> 4 * byte & 7) & 0xFF)
                  << 8 * byte;
    return result;
}

template <class Word>
__device__ __forceinline__ Word __dp4a(Word a, Word b, Word c) {
    unsigned total = unsigned(c);
    for (int shift = 0; shift < 32; shift += 8)
        total += unsigned((Word(unsigned(a) << shift) >> 24) * (Word(unsigned(b) << shift) >> 24));
    return Word(total);
}

// Their hints to the caches are dropped.
#define WAVEMMA_LOAD(name)                                      \
    template <class Type>                                       \
    __device__ __forceinline__ Type name(const Type* address) { \
        return *address;                                        \
    }
#define WAVEMMA_STORE(name)                                           \
    template <class Type>                                             \
    __device__ __forceinline__ void name(Type* address, Type value) { \
        *address = value;                                             \
    }
WAVEMMA_LOAD(__ldg)
WAVEMMA_LOAD(__ldca)
WAVEMMA_LOAD(__ldcg)
WAVEMMA_LOAD(__ldcs)
WAVEMMA_LOAD(__ldlu)
WAVEMMA_STORE(__stwb)
WAVEMMA_STORE(__stcg)
WAVEMMA_STORE(__stcs)
WAVEMMA_STORE(__stwt)
#undef WAVEMMA_LOAD
#undef WAVEMMA_STORE
