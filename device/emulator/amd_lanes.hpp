// What AMD's instructions move between the lanes of a wave.
#pragma once

#include "abi.hpp"

WAVEMMA_BEGIN_DEVICE
namespace wavemma_emulator {

typedef unsigned two_words __attribute__((vector_size(8)));

// `base` plus the number of lanes below this one, among the 32 from `first`, that are in `mask`.
inline unsigned count_below(unsigned first, unsigned mask, unsigned base) {
    // Every load asks for its lane this way, and the host may have to count bits in software.
    if (mask == ~0u) return base + (lane() < first ? 0 : lane() - first < 32 ? lane() - first : 32);
    const unsigned long long below = ((1ull << lane()) - 1) >> first;
    return base + unsigned(__builtin_popcountll(below & mask));
}

inline unsigned lane_at(int address) {
    const unsigned named = unsigned(address) / 4 % WAVEMMA_WAVE_SIZE;
    // RDNA's permute stays within each half of a 64-lane wave.
    return WAVEMMA_EMULATED_RDNA ? (named & 31) | (lane() & 32) : named;
}

inline int permute(int address, int value) {
    return int(shuffle(unsigned(value), lane_at(address)));
}

// Of several lanes that send to one, the highest wins.
inline int send_to_lane(int address, int value) {
    unsigned received = 0;
    for (unsigned source = 0; source < WAVEMMA_WAVE_SIZE; ++source) {
        const bits64 sent = shuffle(bits64(lane_at(address) + 1) << 32 | unsigned(value), source);
        if (sent >> 32 == lane() + 1) received = unsigned(sent);
    }
    return int(received);
}

inline int read_lane(int value, int source) {
    return int(shuffle(unsigned(value), unsigned(source)));
}
inline int read_first_lane(int value) { return read_lane(value, __builtin_ctzll(ballot(true))); }
inline unsigned swap_halves(unsigned value) { return unsigned(shuffle(value, lane() ^ 32)); }

inline int swizzle(int value, unsigned pattern) {
    const unsigned own = lane();
    unsigned source = ((own & pattern) | pattern >> 5) ^ pattern >> 10;
    if (pattern >= 0xE000) {
        fail("ds_swizzle's FFT patterns are not emulated");
    } else if (pattern >= 0xC000) {
        const unsigned by = pattern >> 5 & 31;
        source = (own & pattern) | ((pattern & 1024 ? own - by : own + by) & ~pattern);
    } else if (pattern >= 0x8000) {
        source = (own & ~3u) | (pattern >> 2 * (own & 3) & 3);
    }
    return read_lane(value, int((source & 31) | (own & 32)));
}

// The `value` of `source`; `otherwise`, if that is negative or takes no part.
inline unsigned from_active(unsigned value, int source, unsigned otherwise) {
    const bits64 got = shuffle(1ull << 32 | value, unsigned(source));
    return source >= 0 && got >> 32 ? unsigned(got) : otherwise;
}

// The lane that a DPP `control` has this one read, or -1.
inline int dpp_source(unsigned control) {
    const int own = int(lane()), row = own & ~15, place = own & 15, by = int(control & 15);
    if (control < 0x100) return (own & ~3) | int(control >> 2 * (own & 3) & 3);
    switch (control < 0x130 || control >= 0x150 ? control & ~15u : control) {
        case 0x100:
            return place + by < 16 ? own + by : -1;
        case 0x110:
            return place >= by ? own - by : -1;
        case 0x120:
            return row | ((place - by) & 15);
        case 0x130:
            return own < 63 ? own + 1 : -1;
        case 0x134:
            return (own + 1) & 63;
        case 0x138:
            return own - 1;
        case 0x13C:
            return (own - 1) & 63;
        case 0x140:
            return own ^ 15;
        case 0x141:
            return own ^ 7;
        case 0x142:
            return row - 1;
        case 0x143:
            return (own & 32) - 1;
        case 0x150:
            return row | by;
        case 0x160:
            return own ^ by;
        default:
            return fail("this is no DPP control"), -1;
    }
}

template <class Old, class Type>
Type update_dpp(Old old, Type value, unsigned control, unsigned rows, unsigned banks, bool zeros) {
    unsigned kept[2] = {}, words[2] = {};
    const Type before = Type(old);
    __builtin_memcpy(kept, &before, sizeof(Type));
    __builtin_memcpy(words, &value, sizeof(Type));
    const bool is_written = (rows >> lane() / 16 & 1) && (banks >> lane() % 16 / 4 & 1);
    for (unsigned word = 0; 4 * word < sizeof(Type); ++word) {
        const unsigned moved =
            from_active(words[word], dpp_source(control), zeros ? 0 : kept[word]);
        words[word] = is_written ? moved : kept[word];
    }
    __builtin_memcpy(&value, words, sizeof(Type));
    return value;
}

inline unsigned dpp8(unsigned value, unsigned selectors) {
    return unsigned(shuffle(value, (lane() & ~7u) | (selectors >> 3 * (lane() & 7) & 7)));
}

// From the row of 16 lanes that is `across` from its own. Lanes that take no part have no value
// here.
inline unsigned permute_16(unsigned across, unsigned old, unsigned value, unsigned low,
                           unsigned high, bool, bool zeros) {
    const unsigned place = unsigned((bits64(high) << 32 | low) >> 4 * (lane() & 15)) & 15;
    return from_active(value, int(((lane() & ~15u) ^ across) | place), zeros ? 0 : old);
}

inline void check_barrier(int barrier) {
    if (barrier != -1) fail("of the split barriers, only the workgroup's, -1, is emulated");
}

// Exchanges the odd groups of `size` lanes in `first` with the even ones in `second`.
inline two_words swap_groups(unsigned size, unsigned first, unsigned second, bool, bool) {
    const unsigned other = unsigned(shuffle(lane() & size ? first : second, lane() ^ size));
    return lane() & size ? two_words{other, second} : two_words{first, other};
}

}  // namespace wavemma_emulator
WAVEMMA_END_DEVICE
