// HIP's shuffles and votes, with masks and without. A mask of zero means the active lanes.
#pragma once

namespace wavemma_prelude {

using lane_mask = unsigned long long;

template <class Type>
__device__ __forceinline__ Type read_from(lane_mask mask, Type value, int source) {
    unsigned words[(sizeof(Type) + 3) / 4] = {};
    __builtin_memcpy(words, &value, sizeof(Type));
    for (unsigned& word : words) word = unsigned(shuffle(word, unsigned(source), mask));
    __builtin_memcpy(&value, words, sizeof(Type));
    return value;
}

}  // namespace wavemma_prelude

__device__ __forceinline__ unsigned __lane_id() { return wavemma_prelude::lane(); }

// `source` is the lane to read, given `self` and the `first` of its group of `width`.
#define WAVEMMA_SHUFFLE(name, source)                                                        \
    template <class Type>                                                                    \
    __device__ __forceinline__ Type name##_sync(wavemma_prelude::lane_mask mask, Type value, \
                                                int by, int width = warpSize) {              \
        const int self = int(__lane_id()), first = self & -width;                            \
        return wavemma_prelude::read_from(mask, value, source);                              \
    }                                                                                        \
    template <class Type>                                                                    \
    __device__ __forceinline__ Type name(Type value, int by, int width = warpSize) {         \
        return name##_sync(0, value, by, width);                                             \
    }

WAVEMMA_SHUFFLE(__shfl, first + (by & (width - 1)))
WAVEMMA_SHUFFLE(__shfl_up, self - by < first ? self : self - by)
WAVEMMA_SHUFFLE(__shfl_down, self + by >= first + width ? self : self + by)
WAVEMMA_SHUFFLE(__shfl_xor, (self ^ by) >= first + width ? self : self ^ by)
#undef WAVEMMA_SHUFFLE

__device__ __forceinline__ unsigned long long __ballot_sync(wavemma_prelude::lane_mask mask,
                                                            int vote) {
    return wavemma_prelude::ballot(vote != 0, mask) & (mask ? mask : ~0ull);
}
__device__ __forceinline__ int __any_sync(wavemma_prelude::lane_mask mask, int vote) {
    return __ballot_sync(mask, vote) != 0;
}
__device__ __forceinline__ int __all_sync(wavemma_prelude::lane_mask mask, int vote) {
    return __ballot_sync(mask, !vote) == 0;
}
__device__ __forceinline__ unsigned long long __ballot(int vote) { return __ballot_sync(0, vote); }
__device__ __forceinline__ int __any(int vote) { return __any_sync(0, vote); }
__device__ __forceinline__ int __all(int vote) { return __all_sync(0, vote); }
__device__ __forceinline__ unsigned long long __activemask() { return __ballot(1); }

__device__ __forceinline__ void __syncwarp(wavemma_prelude::lane_mask mask = ~0ull) {
    wavemma_prelude::wave_barrier(mask);
}

__device__ __forceinline__ unsigned long long __lanemask_eq() { return 1ull << __lane_id(); }
__device__ __forceinline__ unsigned long long __lanemask_lt() { return __lanemask_eq() - 1; }
__device__ __forceinline__ unsigned long long __lanemask_gt() {
    return ~0ull >> (64 - warpSize) & ~(2 * __lanemask_eq() - 1);
}

namespace wavemma_prelude {

// Calls visit(lane, its value) for each active lane of `mask`.
template <class Type, class Visit>
__device__ __forceinline__ void for_each_lane(lane_mask mask, Type value, Visit visit) {
    const lane_mask lanes = __ballot_sync(mask, 1);
    for (int source = 0; source < warpSize; ++source)
        if (lanes >> source & 1) visit(source, read_from(lanes, value, source));
}

}  // namespace wavemma_prelude

template <class Type>
__device__ __forceinline__ unsigned long long __match_any_sync(wavemma_prelude::lane_mask mask,
                                                               Type value) {
    const auto code = wavemma::detail::read_as<unsigned long long, sizeof(Type)>(&value);
    unsigned long long alike = 0;
    wavemma_prelude::for_each_lane(mask, code, [&](int lane, unsigned long long other) {
        if (other == code) alike |= 1ull << lane;
    });
    return alike;
}
template <class Type>
__device__ __forceinline__ unsigned long long __match_all_sync(wavemma_prelude::lane_mask mask,
                                                               Type value, int* all_match) {
    const unsigned long long alike = __match_any_sync(mask, value);
    *all_match = alike == __ballot_sync(mask, 1);
    return *all_match ? alike : 0;
}
template <class Type>
__device__ __forceinline__ unsigned long long __match_any(Type value) {
    return __match_any_sync(0, value);
}
template <class Type>
__device__ __forceinline__ unsigned long long __match_all(Type value, int* all_match) {
    return __match_all_sync(0, value, all_match);
}

#define WAVEMMA_REDUCTION(name, start, combined)                                                 \
    template <class Type>                                                                        \
    __device__ __forceinline__ Type name(wavemma_prelude::lane_mask mask, Type value) {          \
        Type total = start;                                                                      \
        wavemma_prelude::for_each_lane(mask, value, [&](int, Type other) { total = combined; }); \
        return total;                                                                            \
    }
WAVEMMA_REDUCTION(__reduce_add_sync, 0, total + other)
WAVEMMA_REDUCTION(__reduce_min_sync, value, min(total, other))
WAVEMMA_REDUCTION(__reduce_max_sync, value, max(total, other))
WAVEMMA_REDUCTION(__reduce_and_sync, value, (total & other))
WAVEMMA_REDUCTION(__reduce_or_sync, value, total | other)
WAVEMMA_REDUCTION(__reduce_xor_sync, 0, total ^ other)
#undef WAVEMMA_REDUCTION
