// Arithmetic on pairs of 16-bit floats; and with it 8-bit floats to f16, four at a time and
// exactly, for matrix cores that lack them.
#pragma once

#include "../types.hpp"

namespace wavemma::detail {

template <class Type>
inline constexpr bool is_fp8 =
    element<Type>::id >= kind::e4m3 && element<Type>::id <= kind::e5m2fnuz;

// The `Pair`th two of the four 16-bit numbers whose bytes these are.
template <int Pair>
WAVEMMA_DEVICE word pair_of(word high, word low) {
#if WAVEMMA_INLINE_PTX
    word pair;
    asm("prmt.b32 %0, %1, %2, %3;" : "=r"(pair) : "r"(low), "r"(high), "n"(0x5140 + 0x2222 * Pair));
    return pair;
#elif WAVEMMA_TARGET_AMD && !defined(WAVEMMA_EMULATOR)
    return __builtin_amdgcn_perm(high, low, 0x05010400 + 0x02020202 * Pair);
#else
    const auto spread = [](word bytes) { return (bytes & 0xFF) | (bytes & 0xFF00) << 8; };
    return spread(high >> 16 * Pair) << 8 | spread(low >> 16 * Pair);
#endif
}

// Whether the target has arithmetic on pairs of bf16.
#if WAVEMMA_TARGET_NVIDIA
inline constexpr bool has_bf16_pairs = __CUDA_ARCH__ >= 800;
#else
inline constexpr bool has_bf16_pairs = false;
#endif

// The sums, or else the products, of two pairs of f16 or bf16, subnormal ones too.
template <kind Kind, bool Adds>
WAVEMMA_DEVICE word combine_pairs(word left, word right) {
    static_assert(Kind == kind::f16 || has_bf16_pairs);
#if WAVEMMA_INLINE_PTX
    if constexpr (Kind == kind::bf16)
        asm("fma.rn.bf16x2 %0, %0, %1, %2;"
            : "+r"(left)
            : "r"(Adds ? 0x3F803F80 : right), "r"(Adds ? right : 0x80008000));
    else if constexpr (Adds)
        asm("add.rn.f16x2 %0, %0, %1;" : "+r"(left) : "r"(right));
    else
        asm("mul.f16x2 %0, %0, %1;" : "+r"(left) : "r"(right));
    return left;
#elif WAVEMMA_TARGET_AMD && !defined(WAVEMMA_EMULATOR)
    typedef _Float16 pair __attribute__((vector_size(4)));
    const pair first = bit_cast<pair>(left), second = bit_cast<pair>(right);
    return bit_cast<word>(Adds ? first + second : first * second);
#else
    const auto half_of = [&](int shift) {
        const auto value = [&](word pair) { return decode_float<Kind>(pair >> shift & 0xFFFF); };
        return encode_float<Kind, false>(Adds ? value(left) + value(right)
                                              : value(left) * value(right))
               << shift;
    };
    return half_of(0) | half_of(16);
#endif
}

WAVEMMA_DEVICE word times(word left, word right) {
    return combine_pairs<kind::f16, false>(left, right);
}

template <kind Kind>
WAVEMMA_DEVICE word added(word left, word right) {
    return combine_pairs<Kind, true>(left, right);
}

// (value & mask) | bits, in one instruction even if both are constants.
WAVEMMA_DEVICE word masked_into(word value, word mask, word bits) {
#if WAVEMMA_INLINE_PTX
    asm("lop3.b32 %0, %0, %1, %2, 0xEA;" : "+r"(value) : "r"(mask), "r"(bits));
    return value;
#elif WAVEMMA_TARGET_AMD && WAVEMMA_TARGET_MATRIX_CORES && !defined(WAVEMMA_EMULATOR)
    asm("" : "+s"(mask));
    // A count of no lanes, which puts a constant in a vector register once and for all.
    return (value & mask) |
           (__builtin_constant_p(bits) ? __builtin_amdgcn_mbcnt_lo(0, bits) : bits);
#else
    return (value & mask) | bits;
#endif
}

// One half of a pair, in both. Arithmetic on pairs takes that at no cost.
template <int Half>
WAVEMMA_DEVICE word half_twice(word pair) {
#if WAVEMMA_INLINE_PTX
    unsigned short halves[2];
    asm("mov.b32 {%0, %1}, %2;" : "=h"(halves[0]), "=h"(halves[1]) : "r"(pair));
    asm("mov.b32 %0, {%1, %1};" : "=r"(pair) : "h"(halves[Half]));
    return pair;
#else
    return (pair >> 16 * Half & 0xFFFF) * 0x10001;
#endif
}

// The upper halves of two floats, as a pair of bf16.
WAVEMMA_DEVICE word upper_halves(float low, float high) {
    return halves_of<true>(bit_cast<word>(low), bit_cast<word>(high));
}

// As combine_pairs for f16, giving bf16, which must hold the results exactly.
template <bool Adds>
WAVEMMA_DEVICE word combine_as_bf16(word left, word right) {
    float neutral = Adds ? 1 : 0;
#if WAVEMMA_TARGET_AMD && WAVEMMA_TARGET_MATRIX_CORES && !defined(WAVEMMA_EMULATOR)
    // Only a whole multiply-add converts its operands as it reads them.
    if constexpr (Adds) asm("" : "+s"(neutral));
    typedef _Float16 pair __attribute__((vector_size(4)));
    const auto value = [](word both, int half) { return float(bit_cast<pair>(both)[half]); };
#else
    const auto value = [](word both, int half) {
        return decode_float<kind::f16>(both >> 16 * half & 0xFFFF);
    };
#endif
    const auto half_of = [&](int half) {
        return Adds ? value(left, half) * neutral + value(right, half)
                    : fmaf(value(left, half), value(right, half), neutral);
    };
    return upper_halves(half_of(0), half_of(1));
}

// Each code's bits go where an f16 has them, and a power of two makes up for the bias. A mask below
// has a bit at the top of each byte for which its name holds.
template <kind Kind>
WAVEMMA_DEVICE void widen_four(word* to, word codes) {
    constexpr word each = 0x01010101, tops = 0x80 * each;
    const word magnitudes = codes & ~tops;
    word high = codes, low = 0, factors = 0;
    if constexpr (Kind == kind::e4m3 || Kind == kind::e4m3fnuz) {
        // The one NaN has all its bits set, and one more in the exponent keeps it so.
        const word is_nan = Kind == kind::e4m3 ? (magnitudes + each) & tops : 0;
        high = (codes & tops) | ((is_nan | magnitudes) >> 1 & ~tops);
        low = codes << 7 & tops;
        factors = (Kind == kind::e4m3 ? 0x5C : 0x58) * each;
    } else if constexpr (Kind == kind::e5m2fnuz) {
        // Its last exponent is f16's for infinity, so those are halved here instead.
        const word is_last = (magnitudes + 4 * each) & tops;
        high = codes - (is_last >> 5);
        factors = 0x38 * each + (is_last >> 5);
    }
    if constexpr (Kind == kind::e4m3fnuz || Kind == kind::e5m2fnuz) {
        const word is_nan = ~(magnitudes + ~tops) & codes & tops;
        high |= is_nan - (is_nan >> 7);
    }
    to[0] = pair_of<0>(high, low), to[1] = pair_of<1>(high, low);
    if constexpr (Kind != kind::e5m2)
        to[0] = times(to[0], pair_of<0>(factors, 0)), to[1] = times(to[1], pair_of<1>(factors, 0));
}

// The bytes of `codes`, each an element of T, as f16 in a `To` of twice their size.
template <class To, class Type, class Codes>
WAVEMMA_DEVICE To widened(const Codes& codes) {
    constexpr int words = ceil_div(sizeof(Codes), 4);
    word narrow[words]{}, wide[2 * words];
    copy_bytes<sizeof(Codes)>(narrow, &codes);
    WAVEMMA_UNROLL
    for (int i = 0; i < words; ++i) widen_four<element<Type>::id>(wide + 2 * i, narrow[i]);
    static_assert(sizeof(To) == 2 * sizeof(Codes));
    return read_as<To>(wide);
}

}  // namespace wavemma::detail
