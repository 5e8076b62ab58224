// AMD's packed conversions, dot products and operations on bits.
#pragma once

#include <wavemma/detail/encoding.hpp>

#include "abi.hpp"

WAVEMMA_BEGIN_DEVICE
namespace wavemma_emulator {

using wavemma::detail::decode_float, wavemma::detail::encode_float, wavemma::detail::kind;

template <class Type, int Count>
struct vector_of {
    typedef Type type __attribute__((vector_size(Count * sizeof(Type))));
};
template <class Type, int Count = 2>
using several = typename vector_of<Type, Count>::type;

constexpr kind fp8 = WAVEMMA_EMULATED_FNUZ ? kind::e4m3fnuz : kind::e4m3;
constexpr kind bf8 = WAVEMMA_EMULATED_FNUZ ? kind::e5m2fnuz : kind::e5m2;

inline unsigned field(unsigned word, unsigned bits, unsigned index) {
    return word >> bits * index & ((1u << bits) - 1);
}
inline int signed_field(unsigned word, unsigned bits, unsigned index) {
    return int(word << (32 - bits * (index + 1))) >> (32 - bits);
}
inline unsigned with_field(unsigned word, unsigned bits, unsigned index, unsigned value) {
    return word ^ (field(word, bits, index) ^ value) << bits * index;
}

template <class Type>
Type clamped(Type value, Type least, Type most) {
    return value < least ? least : value > most ? most : value;
}

// Of a scale, only the exponent counts.
inline double scale_of(float scale) {
    return decode_float<kind::e8m0>(__builtin_bit_cast(unsigned, scale) >> 23 & 0xFF);
}

template <kind Kind>
constexpr unsigned bits_of = Kind == kind::e2m1                        ? 4
                             : Kind == kind::f16 || Kind == kind::bf16 ? 16
                                                                       : 8;

template <kind Kind>
float unpack_one(unsigned word, int index, float scale = 1) {
    return float(decode_float<Kind>(field(word, bits_of<Kind>, unsigned(index))) * scale_of(scale));
}
template <kind Kind>
several<float> unpack_two(unsigned word, int pair, float scale = 1) {
    return several<float>{unpack_one<Kind>(word, 2 * pair, scale),
                          unpack_one<Kind>(word, 2 * pair + 1, scale)};
}
template <kind Kind>
unsigned pack_two(float low, float high, unsigned old = 0, int pair = 0, float scale = 1) {
    const auto code = [&](float value) {
        return encode_float<Kind, false>(float(value / scale_of(scale)));
    };
    old = with_field(old, bits_of<Kind>, unsigned(2 * pair), code(low));
    return with_field(old, bits_of<Kind>, unsigned(2 * pair + 1), code(high));
}

// From a pair of one narrow type to a pair of another.
template <kind To, kind From, class Old, class Pair>
Old repack(Old old, Pair from, int from_pair, float multiplier, float divisor, int to_pair) {
    const several<float> values =
        unpack_two<From>(__builtin_bit_cast(unsigned, from), from_pair, multiplier);
    return __builtin_bit_cast(
        Old,
        pack_two<To>(values[0], values[1], __builtin_bit_cast(unsigned, old), to_pair, divisor));
}

inline unsigned pack_toward_zero(float low, float high) {
    const auto code = [](float value) {
        const unsigned nearest = encode_float<kind::f16, false>(value);
        return nearest -
               (__builtin_fabsf(decode_float<kind::f16>(nearest)) > __builtin_fabsf(value));
    };
    return code(low) | code(high) << 16;
}

template <class Short>
several<Short> pack_clamped(double low, double high, double least, double scale = 1) {
    constexpr double most = Short(-1) < 0 ? 32767 : 65535;
    const auto one = [&](double value) {
        return Short(value == value ? __builtin_rint(clamped(value * scale, least, most)) : 0);
    };
    return several<Short>{one(low), one(high)};
}

inline unsigned pack_byte(float value, unsigned byte, unsigned old) {
    return with_field(old, 8, byte % 4,
                      value > 0 ? unsigned(__builtin_rintf(clamped(value, 0.0f, 255.0f))) : 0);
}

template <kind KindA, kind KindB, class Left, class Right>
float float_dot(Left a, Right b, float c, bool clamps = false) {
    double total = c;
    for (int index = 0; index < int(32 / bits_of<KindA>); ++index)
        total += double(unpack_one<KindA>(__builtin_bit_cast(unsigned, a), index)) *
                 unpack_one<KindB>(__builtin_bit_cast(unsigned, b), index);
    return float(clamps ? clamped(total, 0.0, 1.0) : total);
}

template <class Total, unsigned Bits>
Total integer_dot(bool is_signed_a, unsigned a, bool is_signed_b, unsigned b, Total c,
                  bool clamps) {
    const auto at = [](bool is_signed, unsigned word, unsigned index) {
        return is_signed ? long(signed_field(word, Bits, index)) : long(field(word, Bits, index));
    };
    long total = c;
    for (unsigned index = 0; index < 32 / Bits; ++index)
        total += at(is_signed_a, a, index) * at(is_signed_b, b, index);
    constexpr long least = Total(-1) < 0 ? -0x80000000l : 0;
    return Total(clamps ? clamped(total, least, least + 0xFFFFFFFFl) : total);
}

inline unsigned permute_bytes(unsigned high, unsigned low, unsigned selectors) {
    const bits64 both = bits64(high) << 32 | low;
    unsigned result = 0;
    for (unsigned byte = 0; byte < 4; ++byte) {
        const unsigned selector = field(selectors, 8, byte);
        const bool is_ones = selector > 12 || (selector >= 8 && selector < 12 &&
                                               both >> (16 * (selector - 8) + 15) & 1);
        result |= (selector < 8 ? unsigned(both >> 8 * selector) & 0xFF
                   : is_ones    ? 0xFF
                                : 0)
                  << 8 * byte;
    }
    return result;
}

template <class Word>
unsigned extract_bits(unsigned word, unsigned first, unsigned count) {
    const unsigned rest = 32 - count % 32;
    return rest == 32 ? 0 : unsigned(Word(unsigned(Word(word) >> first % 32) << rest) >> rest);
}

inline unsigned align_bits(unsigned high, unsigned low, unsigned by) {
    return unsigned((bits64(high) << 32 | low) >> by % 32);
}

inline unsigned absolute_differences(unsigned bits, unsigned a, unsigned b, unsigned total) {
    for (unsigned index = 0; index < 32 / bits; ++index)
        total += unsigned(__builtin_abs(int(field(a, bits, index) - field(b, bits, index))));
    return total;
}

// Bit 4a + 2b + c of `table` is the result for the bits a, b and c.
inline unsigned by_table(unsigned a, unsigned b, unsigned c, unsigned table) {
    unsigned result = 0;
    for (unsigned row = 0; row < 8; ++row)
        if (table >> row & 1)
            result |= (row & 4 ? a : ~a) & (row & 2 ? b : ~b) & (row & 1 ? c : ~c);
    return result;
}

inline float median(float a, float b, float c) {
    if (a != a || b != b || c != c) return __builtin_fminf(__builtin_fminf(a, b), c);
    return __builtin_fmaxf(__builtin_fminf(a, b), __builtin_fminf(__builtin_fmaxf(a, b), c));
}

}  // namespace wavemma_emulator
WAVEMMA_END_DEVICE
