// Copies x to the form that the quantised product reads: gathered, in the weights' order of K, and
// in whole steps. An f32 becomes TERMS bf16 that add up to it, in steps that follow one another.
// For a product of integers each row is quantised, and each 32 columns are in the ORDER of the
// widened codes. An MX_TYPE rounds each 32 columns; its elements are either multiplied out, or
// kept in that order with their scales, as scaled_step.hpp reads them.
//
// Launch: a block of `threads` for each row.
#include <wavemma/detail/dependent_launch.hpp>

#include "wavemma-internal/kernels/grouped/routing.hpp"

using From = FROM_TYPE;
using To = TO_TYPE;

using Mx = MX_TYPE;

constexpr bool is_mx = sizeof(Mx) == 1, quantises = sizeof(To) == 1 && !is_mx;
// A thread takes a run of the row at a time.
constexpr int threads = 512, step_depth = 128, run = quantises || is_mx ? 32 : 8;

// src/ops/quantized/families/prepare.rs declares the same struct.
struct job {
    const From* from;
    To* to;
    float* scales;
    const unsigned* permutation;
    size_t stride, depth, steps;
};

template <class T>
struct alignas(16) elements {
    T of[run];
};

// The run from column `first` of the copy on. Past the row's `depth` it is zeros.
__device__ __forceinline__ elements<From> load(const From* row, const job& work, size_t depth,
                                               size_t first) {
    if (IS_ALIGNED && !IS_PERMUTED && first + run <= depth)
        return *reinterpret_cast<const elements<From>*>(row + first);
    elements<From> read{};
#pragma unroll
    for (int i = 0; i < run; ++i) {
        const size_t k = IS_PERMUTED && first + i < depth ? work.permutation[first + i] : first + i;
        if (k < depth) read.of[i] = row[k];
    }
    return read;
}

// The row's largest magnitude, or NaN: as bits, that is above infinity.
__device__ __forceinline__ float largest_in(const From* row, const job& work, size_t depth) {
    __shared__ unsigned of_waves[threads / target::wave_size];
    unsigned largest = 0;
    for (size_t first = threadIdx.x * run; first < depth; first += threads * run) {
        const elements<From> read = load(row, work, depth, first);
#pragma unroll
        for (const From& value : read.of)
            largest = max(largest, __float_as_uint(convert<float>(value)) & 0x7FFFFFFF);
    }
    for (int other = 1; other < target::wave_size; other *= 2)
        largest = max(largest, shuffle(largest, lane_id() ^ other));
    if (lane_id() == 0) of_waves[threadIdx.x / target::wave_size] = largest;
    synchronize_workgroup();
    for (const unsigned other : of_waves) largest = max(largest, other);
    return __uint_as_float(largest);
}

// Rounds a run to MX elements, and gives the code of their scale: the least power of two that
// covers them, or NaN.
__device__ __forceinline__ unsigned round_block(Mx (&to)[run], const float (&values)[run]) {
    constexpr int largest_element =
        wavemma::detail::element<Mx>::bits == 4 ? 0x40C00000 : 0x43E00000;  // 6, 448
    int most = 0;
#pragma unroll
    for (const float value : values) most = max(most, __float_as_int(value) & 0x7FFFFFFF);
    const int exponent = max((most - largest_element + 0x7FFFFF) >> 23, LEAST_MX_EXPONENT);
    const bool is_finite = most < 0x7F800000;
#pragma unroll
    for (int i = 0; i < run; ++i)
        to[i] = convert<Mx>(is_finite ? values[i] * __int_as_float((127 - exponent) << 23) : 0);
    return is_finite ? 127 + exponent : 0xFF;
}

// Writes the run that starts at column `first` of a `row` of the copy.
__device__ __forceinline__ void write_block(const float (&values)[run], const job& work, size_t row,
                                            size_t first) {
    Mx rounded[run];
    const unsigned scale = round_block(rounded, values);
    if constexpr (sizeof(To) == 1) {
        constexpr int bits = wavemma::detail::element<Mx>::bits, step_bytes = step_depth * bits / 8;
        struct alignas(16) {
            unsigned words[run * bits / 32];
        } packed{};
#pragma unroll
        for (int i = 0; i < run; ++i)
            packed.words[i * bits / 32] |=
                unsigned(wavemma::detail::read_as<unsigned char>(rounded + i)) << i * bits % 32;
        auto* const line =
            reinterpret_cast<unsigned char*>(work.to) + row * work.steps * (step_bytes + 16);
        *reinterpret_cast<decltype(packed)*>(line + first * bits / 8) = packed;
        line[work.steps * step_bytes + first / step_depth * 16 + first % step_depth / run] = scale;
    } else {
        elements<To> made;
#pragma unroll
        for (int i = 0; i < run; ++i)
            made.of[i] =
                convert<To>(convert<float>(rounded[i]) * convert<float>(e8m0::from_bits(scale)));
        *reinterpret_cast<elements<To>*>(work.to + row * work.steps * step_depth + first) = made;
    }
}

extern "C" __global__ void __launch_bounds__(threads) prepare(const job work, const routing route) {
    wavemma::detail::take_over_stream();
    const size_t row = blockIdx.x;
    long long stated;
    const bool is_used = !GATHERS || int(row) < route.clamped_end(route.groups - 1, stated);
    const int source = is_used ? route.source_of(int(row)) : -1;
    const From* const from = work.from + max(source, 0) * work.stride;
    const size_t depth = source < 0 ? 0 : work.depth;
    float factor = 1;
    if constexpr (quantises) {
        const float largest = largest_in(from, work, depth);
        const float scale = largest <= 0x1.fffffep127f ? fmaxf(largest / 127, 0x1p-126f)
                                                       : __uint_as_float(0x7FC00000);
        factor = 1 / scale;
        if (threadIdx.x == 0) work.scales[row] = scale;
    }
    for (size_t first = threadIdx.x * run; first < work.steps * step_depth;
         first += threads * run) {
        constexpr int order[] = {ORDER};
        const elements<From> read = load(from, work, depth, first);
        float values[run];
#pragma unroll
        for (int i = 0; i < run; ++i)
            values[i] = convert<float>(read.of[sizeof(To) == 1 ? order[i] : i]);
        if constexpr (is_mx) {
            write_block(values, work, row, first);
            continue;
        }
#pragma unroll
        for (int term = 0; term < TERMS; ++term) {
            elements<To> made;
#pragma unroll
            for (int i = 0; i < run; ++i) {
                if constexpr (quantises) {
                    made.of[i] = To(factor == factor ? rintf(values[i] * factor) : 0);
                } else if constexpr (TERMS > 1) {
                    const float value = values[i],
                                leading = __uint_as_float(__float_as_uint(value) & 0xFFFF0000);
                    made.of[i] = convert<To>(value == value ? leading : value);
                    values[i] = value == leading ? 0 : value - leading;
                } else {
                    made.of[i] = convert<To>(values[i]);
                }
            }
            const size_t step = (row * work.steps + first / step_depth) * TERMS + term;
            *reinterpret_cast<elements<To>*>(work.to + step * step_depth + first % step_depth) =
                made;
        }
    }
}
