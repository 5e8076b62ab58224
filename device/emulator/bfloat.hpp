// clang rounds to bf16 through these, which libgcc has only from version 13 on.
#pragma once

#include <wavemma/detail/encoding.hpp>

#if defined(__clang__) && __clang_major__ >= 17
extern "C" __attribute__((used)) inline __bf16 __truncsfbf2(float value) {
    const unsigned code = __builtin_bit_cast(unsigned, value);
    const unsigned rounded = value != value ? code | 0x400000 : code + 0x7FFF + (code >> 16 & 1);
    return __builtin_bit_cast(__bf16, static_cast<unsigned short>(rounded >> 16));
}

extern "C" __attribute__((used)) inline __bf16 __truncdfbf2(double value) {
    return __truncsfbf2(wavemma::detail::round_to_odd(value));
}
#endif
