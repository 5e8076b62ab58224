// The intrinsics of a 16-bit float and its pair. It is read once for each type, with WAVEMMA_ONE
// and WAVEMMA_TWO naming them, and WAVEMMA_SPELLED(before, after) putting the type's word into a
// name.
#include "rounding.hpp"

#define WAVEMMA_FUNCTION(Result, name, parameters, ...) \
    WAVEMMA_HOST_DEVICE Result name parameters { return __VA_ARGS__; }

#define WAVEMMA_FROM(way, name, From)                                             \
    WAVEMMA_FUNCTION(WAVEMMA_ONE, WAVEMMA_SPELLED(__##name##2, _##way), (From x), \
                     wavemma_prelude::to_float<WAVEMMA_ONE, wavemma_prelude::direction::way>(x))
#define WAVEMMA_BOTH_WAYS(way, name, Integer)                           \
    WAVEMMA_FROM(way, name, Integer)                                    \
    WAVEMMA_FUNCTION(                                                   \
        Integer, WAVEMMA_SPELLED(__, 2##name##_##way), (WAVEMMA_ONE x), \
        wavemma_prelude::to_integer<Integer, wavemma_prelude::direction::way>(float(x)))
WAVEMMA_EACH_DIRECTION(WAVEMMA_FROM, float, float)
WAVEMMA_EACH_DIRECTION(WAVEMMA_BOTH_WAYS, short, short)
WAVEMMA_EACH_DIRECTION(WAVEMMA_BOTH_WAYS, ushort, unsigned short)
WAVEMMA_EACH_DIRECTION(WAVEMMA_BOTH_WAYS, int, int)
WAVEMMA_EACH_DIRECTION(WAVEMMA_BOTH_WAYS, uint, unsigned)
WAVEMMA_EACH_DIRECTION(WAVEMMA_BOTH_WAYS, ll, long long)
WAVEMMA_EACH_DIRECTION(WAVEMMA_BOTH_WAYS, ull, unsigned long long)

WAVEMMA_FUNCTION(WAVEMMA_ONE, WAVEMMA_SPELLED(__float2, ), (float x), x)
WAVEMMA_FUNCTION(WAVEMMA_ONE, WAVEMMA_SPELLED(__double2, ), (double x), x)
WAVEMMA_FUNCTION(float, WAVEMMA_SPELLED(__, 2float), (WAVEMMA_ONE x), x)
WAVEMMA_FUNCTION(short, WAVEMMA_SPELLED(__, _as_short), (WAVEMMA_ONE x), short(x.__x))
WAVEMMA_FUNCTION(unsigned short, WAVEMMA_SPELLED(__, _as_ushort), (WAVEMMA_ONE x), x.__x)
WAVEMMA_FUNCTION(WAVEMMA_ONE, WAVEMMA_SPELLED(__short_as_, ), (short x),
                 wavemma::detail::bit_cast<WAVEMMA_ONE>(x))
WAVEMMA_FUNCTION(WAVEMMA_ONE, WAVEMMA_SPELLED(__ushort_as_, ), (unsigned short x),
                 wavemma::detail::bit_cast<WAVEMMA_ONE>(x))

WAVEMMA_FUNCTION(WAVEMMA_TWO, WAVEMMA_SPELLED(make_, 2), (WAVEMMA_ONE x, WAVEMMA_ONE y), {x, y})
WAVEMMA_FUNCTION(WAVEMMA_TWO, WAVEMMA_SPELLED(__halves2, 2), (WAVEMMA_ONE x, WAVEMMA_ONE y), {x, y})
WAVEMMA_FUNCTION(WAVEMMA_TWO, WAVEMMA_SPELLED(__float2, 2_rn), (float x), {x, x})
WAVEMMA_FUNCTION(WAVEMMA_TWO, WAVEMMA_SPELLED(__floats2, 2_rn), (float x, float y), {x, y})
WAVEMMA_FUNCTION(WAVEMMA_TWO, WAVEMMA_SPELLED(__float22, 2_rn), (float2 a), {a.x, a.y})
WAVEMMA_FUNCTION(float2, WAVEMMA_SPELLED(__, 22float2), (WAVEMMA_TWO a), {float(a.x), float(a.y)})
WAVEMMA_FUNCTION(float, __low2float, (WAVEMMA_TWO a), a.x)
WAVEMMA_FUNCTION(float, __high2float, (WAVEMMA_TWO a), a.y)
WAVEMMA_FUNCTION(WAVEMMA_ONE, WAVEMMA_SPELLED(__low2, ), (WAVEMMA_TWO a), a.x)
WAVEMMA_FUNCTION(WAVEMMA_ONE, WAVEMMA_SPELLED(__high2, ), (WAVEMMA_TWO a), a.y)
WAVEMMA_FUNCTION(WAVEMMA_TWO, WAVEMMA_SPELLED(__low2, 2), (WAVEMMA_TWO a), {a.x, a.x})
WAVEMMA_FUNCTION(WAVEMMA_TWO, WAVEMMA_SPELLED(__high2, 2), (WAVEMMA_TWO a), {a.y, a.y})
WAVEMMA_FUNCTION(WAVEMMA_TWO, WAVEMMA_SPELLED(__lows2, 2), (WAVEMMA_TWO a, WAVEMMA_TWO b),
                 {a.x, b.x})
WAVEMMA_FUNCTION(WAVEMMA_TWO, WAVEMMA_SPELLED(__highs2, 2), (WAVEMMA_TWO a, WAVEMMA_TWO b),
                 {a.y, b.y})
WAVEMMA_FUNCTION(WAVEMMA_TWO, __lowhigh2highlow, (WAVEMMA_TWO a), {a.y, a.x})

// Each defines a function of single numbers, and its twin for pairs.
#define WAVEMMA_OF_ONE(name, twin, ...)                               \
    WAVEMMA_FUNCTION(WAVEMMA_ONE, name, (WAVEMMA_ONE x), __VA_ARGS__) \
    WAVEMMA_FUNCTION(WAVEMMA_TWO, twin, (WAVEMMA_TWO a), {name(a.x), name(a.y)})
#define WAVEMMA_OF_TWO(name, twin, ...)                                              \
    WAVEMMA_FUNCTION(WAVEMMA_ONE, name, (WAVEMMA_ONE x, WAVEMMA_ONE y), __VA_ARGS__) \
    WAVEMMA_FUNCTION(WAVEMMA_TWO, twin, (WAVEMMA_TWO a, WAVEMMA_TWO b),              \
                     {name(a.x, b.x), name(a.y, b.y)})
#define WAVEMMA_OF_THREE(name, twin, ...)                                              \
    WAVEMMA_FUNCTION(WAVEMMA_ONE, name, (WAVEMMA_ONE x, WAVEMMA_ONE y, WAVEMMA_ONE z), \
                     __VA_ARGS__)                                                      \
    WAVEMMA_FUNCTION(WAVEMMA_TWO, twin, (WAVEMMA_TWO a, WAVEMMA_TWO b, WAVEMMA_TWO c), \
                     {name(a.x, b.x, c.x), name(a.y, b.y, c.y)})

WAVEMMA_FUNCTION(bool, __hisnan, (WAVEMMA_ONE x), float(x) != float(x))
WAVEMMA_FUNCTION(int, __hisinf, (WAVEMMA_ONE x), (double(x) > 1e39) - (double(x) < -1e39))
WAVEMMA_FUNCTION(WAVEMMA_TWO, __hisnan2, (WAVEMMA_TWO a), {__hisnan(a.x), __hisnan(a.y)})
WAVEMMA_FUNCTION(WAVEMMA_TWO, __hisinf2, (WAVEMMA_TWO a), {__hisinf(a.x) != 0, __hisinf(a.y) != 0})
WAVEMMA_FUNCTION(WAVEMMA_ONE, __clamp_01, (WAVEMMA_ONE x),
                 float(x) > 1   ? 1
                 : float(x) > 0 ? float(x)
                                : 0)

#define WAVEMMA_ARITHMETIC(name, symbol)                        \
    WAVEMMA_OF_TWO(__h##name, __h##name##2, x symbol y)         \
    WAVEMMA_OF_TWO(__h##name##_rn, __h##name##2_rn, x symbol y) \
    WAVEMMA_OF_TWO(__h##name##_sat, __h##name##2_sat, __clamp_01(x symbol y))
WAVEMMA_ARITHMETIC(add, +)
WAVEMMA_ARITHMETIC(sub, -)
WAVEMMA_ARITHMETIC(mul, *)
WAVEMMA_OF_TWO(__hdiv, __h2div, x / y)
WAVEMMA_OF_ONE(__hneg, __hneg2, -x)
WAVEMMA_OF_ONE(__habs, __habs2, WAVEMMA_SPELLED(__short_as_, )(short(x.__x & 0x7FFF)))
WAVEMMA_OF_TWO(__hmax, __hmax2, float(x) < float(y) || __hisnan(x) ? y : x)
WAVEMMA_OF_TWO(__hmin, __hmin2, float(y) < float(x) || __hisnan(x) ? y : x)
WAVEMMA_OF_TWO(__hmax_nan, __hmax2_nan, float(x) < float(y) || __hisnan(y) ? y : x)
WAVEMMA_OF_TWO(__hmin_nan, __hmin2_nan, float(y) < float(x) || __hisnan(y) ? y : x)
WAVEMMA_OF_THREE(__hfma, __hfma2, double(x) * double(y) + double(z))
WAVEMMA_OF_THREE(__hfma_sat, __hfma2_sat, __clamp_01(__hfma(x, y, z)))
WAVEMMA_OF_THREE(__hfma_relu, __hfma2_relu, __hmax_nan(__hfma(x, y, z), WAVEMMA_ONE(0)))

// Those that end in `u` also hold where either is NaN.
#define WAVEMMA_COMPARISON(name, ...)                                              \
    WAVEMMA_FUNCTION(bool, __h##name, (WAVEMMA_ONE x, WAVEMMA_ONE y), __VA_ARGS__) \
    WAVEMMA_FUNCTION(WAVEMMA_TWO, __h##name##2, (WAVEMMA_TWO a, WAVEMMA_TWO b),    \
                     {__h##name(a.x, b.x), __h##name(a.y, b.y)})                   \
    WAVEMMA_FUNCTION(bool, __hb##name##2, (WAVEMMA_TWO a, WAVEMMA_TWO b),          \
                     __h##name(a.x, b.x) && __h##name(a.y, b.y))
#define WAVEMMA_COMPARISONS(name, symbol)                                              \
    WAVEMMA_COMPARISON(name, float(x) symbol float(y) && !__hisnan(x) && !__hisnan(y)) \
    WAVEMMA_COMPARISON(name##u, float(x) symbol float(y) || __hisnan(x) || __hisnan(y))
WAVEMMA_COMPARISONS(eq, ==)
WAVEMMA_COMPARISONS(ne, !=)
WAVEMMA_COMPARISONS(lt, <)
WAVEMMA_COMPARISONS(le, <=)
WAVEMMA_COMPARISONS(gt, >)
WAVEMMA_COMPARISONS(ge, >=)

#define WAVEMMA_MATH(name, ...)                                               \
    WAVEMMA_DEVICE WAVEMMA_ONE h##name(WAVEMMA_ONE x) { return __VA_ARGS__; } \
    WAVEMMA_DEVICE WAVEMMA_TWO h2##name(WAVEMMA_TWO a) { return {h##name(a.x), h##name(a.y)}; }
WAVEMMA_MATH(ceil, ceilf(x))
WAVEMMA_MATH(floor, floorf(x))
WAVEMMA_MATH(trunc, truncf(x))
WAVEMMA_MATH(rint, rintf(x))
WAVEMMA_MATH(sqrt, sqrtf(x))
WAVEMMA_MATH(rsqrt, rsqrtf(x))
WAVEMMA_MATH(exp, expf(x))
WAVEMMA_MATH(exp2, exp2f(x))
WAVEMMA_MATH(exp10, exp10f(x))
WAVEMMA_MATH(log, logf(x))
WAVEMMA_MATH(log2, log2f(x))
WAVEMMA_MATH(log10, log10f(x))
WAVEMMA_MATH(sin, sinf(x))
WAVEMMA_MATH(cos, cosf(x))
WAVEMMA_MATH(tanh, tanhf(x))
WAVEMMA_MATH(rcp, 1 / float(x))

// The hardware has no 16-bit compare-and-swap, so this takes the word that holds the number.
template <class Narrow>
WAVEMMA_DEVICE Narrow WAVEMMA_SPELLED(wavemma_add_to_, )(Narrow* address, Narrow value) {
#if defined(WAVEMMA_EMULATOR)
    return wavemma_prelude::update(address, [=](Narrow old) { return old + value; });
#else
    const unsigned shift = unsigned(size_t(address) % 4 * 8),
                   mask = ~0u >> (32 - 8 * sizeof(Narrow));
    unsigned* const word = reinterpret_cast<unsigned*>(size_t(address) / 4 * 4);
    for (unsigned old = 0;;) {
        const unsigned own = old >> shift;
        const Narrow before = wavemma::detail::read_as<Narrow>(&own), after = before + value;
        const unsigned code = wavemma::detail::read_as<unsigned, sizeof(Narrow)>(&after);
        const unsigned seen = atomicCAS(word, old, (old & ~(mask << shift)) | code << shift);
        if (seen == old) return before;
        old = seen;
    }
#endif
}
#define WAVEMMA_ATOMIC_ADD(name, Narrow)                           \
    WAVEMMA_DEVICE Narrow name(Narrow* address, Narrow value) {    \
        return WAVEMMA_SPELLED(wavemma_add_to_, )(address, value); \
    }
WAVEMMA_ATOMIC_ADD(atomicAdd, WAVEMMA_ONE)
WAVEMMA_ATOMIC_ADD(atomicAdd, WAVEMMA_TWO)
WAVEMMA_ATOMIC_ADD(unsafeAtomicAdd, WAVEMMA_ONE)
WAVEMMA_ATOMIC_ADD(unsafeAtomicAdd, WAVEMMA_TWO)

#undef WAVEMMA_FUNCTION
#undef WAVEMMA_FROM
#undef WAVEMMA_BOTH_WAYS
#undef WAVEMMA_OF_ONE
#undef WAVEMMA_OF_TWO
#undef WAVEMMA_OF_THREE
#undef WAVEMMA_ARITHMETIC
#undef WAVEMMA_COMPARISON
#undef WAVEMMA_COMPARISONS
#undef WAVEMMA_MATH
#undef WAVEMMA_ATOMIC_ADD
#undef WAVEMMA_ONE
#undef WAVEMMA_TWO
#undef WAVEMMA_SPELLED
