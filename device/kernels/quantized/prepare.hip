// Copies x to the form that the quantised product reads: gathered, in the weights' order of K, and
// in whole steps. An f32 becomes TERMS bf16 that add up to it, in steps that follow one another.
// For a product of integers each row is quantised, and each 32 columns are in the ORDER of the
// widened codes. A BLOCK_TYPE rounds each BLOCK_DEPTH columns: 32 for MX, and 16 for NVFP4, whose
// rows have a scale too. Its elements are either multiplied out, or kept in that order with their
// scales, as scaled_operands.hpp reads them.
//
// Launch: a block of `threads` for each row.
#include <wavemma/detail/dependent_launch.hpp>

#include "wavemma-internal/kernels/grouped/routing.hpp"

using From = FROM_TYPE;
using To = TO_TYPE;

using Element = BLOCK_TYPE;

constexpr bool has_blocks = sizeof(Element) == 1, is_nvfp4 = BLOCK_DEPTH == 16,
               quantises = sizeof(To) == 1 && !has_blocks;
// A thread takes a run of the row at a time.
constexpr int threads = 512, step_depth = 128, run = quantises || has_blocks ? 32 : 8;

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

// The exponent of the least power of two, from 2^`least` on, whose product with `limit` covers a
// magnitude with these bits.
__device__ __forceinline__ int covering_exponent(int most, float limit, int least) {
    return max((most - __float_as_int(limit) + 0x7FFFFF) >> 23, least);
}

__device__ __forceinline__ float power_of_two(int exponent) {
    return __int_as_float((127 + exponent) << 23);
}

struct block_scale {
    float value;
    unsigned char code;
};

// Rounds a block, and gives its scale: the least that covers it. An MX scale is a power of two, or
// NaN. NVFP4's is an e4m3, after the row's `factor`.
__device__ __forceinline__ block_scale round_block(Element* to, const float* values, float factor) {
    constexpr float largest_element = wavemma::detail::element<Element>::bits == 4 ? 6 : 448;
    int most = 0;
#pragma unroll
    for (int i = 0; i < BLOCK_DEPTH; ++i) most = max(most, __float_as_int(values[i]) & 0x7FFFFFFF);
    if constexpr (is_nvfp4) {
        const float least = fmaxf(__int_as_float(most) * factor / largest_element, 0x1p-6f);
        const float scale = __int_as_float((__float_as_int(least) + 0xFFFFF) & ~0xFFFFF);
#pragma unroll
        for (int i = 0; i < BLOCK_DEPTH; ++i)
            to[i] = convert<Element>(factor == factor ? values[i] * factor / scale : 0);
        return {scale / factor, convert<e4m3>(scale).bits};
    } else {
        const int exponent = covering_exponent(most, largest_element, LEAST_MX_EXPONENT);
        const bool is_finite = most < 0x7F800000;
#pragma unroll
        for (int i = 0; i < BLOCK_DEPTH; ++i)
            to[i] = convert<Element>(is_finite ? values[i] * power_of_two(-exponent) : 0);
        const e8m0 scale = e8m0::from_bits(is_finite ? 127 + exponent : 0xFF);
        return {convert<float>(scale), scale.bits};
    }
}

// Writes the run that starts at column `first` of a `row` of the copy.
__device__ __forceinline__ void write_blocks(const float (&values)[run], float factor,
                                             const job& work, size_t row, size_t first) {
    constexpr int blocks = has_blocks ? run / BLOCK_DEPTH : 1;
    Element rounded[run];
    block_scale scales[blocks];
#pragma unroll
    for (int i = 0; i < blocks; ++i)
        scales[i] = round_block(rounded + i * BLOCK_DEPTH, values + i * BLOCK_DEPTH, factor);
    if constexpr (sizeof(To) == 1) {
        constexpr int bits = wavemma::detail::element<Element>::bits,
                      step_bytes = step_depth * bits / 8;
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
        unsigned char* const codes = line + work.steps * step_bytes + first / step_depth * 16 +
                                     first % step_depth / BLOCK_DEPTH;
#pragma unroll
        for (int i = 0; i < blocks; ++i) codes[i] = codes[8 + i] = scales[i].code;
    } else {
        elements<To> made;
#pragma unroll
        for (int i = 0; i < run; ++i)
            made.of[i] = convert<To>(convert<float>(rounded[i]) * scales[i / BLOCK_DEPTH].value);
        *reinterpret_cast<elements<To>*>(work.to + row * work.steps * step_depth + first) = made;
    }
}

extern "C" __global__ void __launch_bounds__(threads) prepare(const job work, const routing route) {
    wavemma::detail::take_over_stream();
    const size_t row = blockIdx.x;
    const bool is_used = !GATHERS || int(row) < route.stated_end(route.groups - 1);
    const int source = is_used ? route.source_of(int(row)) : -1;
    const From* const from = work.from + max(source, 0) * work.stride;
    const size_t depth = source < 0 ? 0 : work.depth;
    float factor = 1;
    if constexpr (quantises || is_nvfp4) {
        const float largest = largest_in(from, work, depth);
        const float finite = quantises
                                 ? fmaxf(largest / 127, 0x1p-126f)
                                 : power_of_two(covering_exponent(__float_as_int(largest), 6 * 448,
                                                                  LEAST_NVFP4_EXPONENT));
        const float scale = largest <= 0x1.fffffep127f ? finite : __uint_as_float(0x7FC00000);
        factor = 1 / scale;
        if (sizeof(To) == 1 && threadIdx.x == 0) work.scales[row] = scale;
    }
    for (size_t first = threadIdx.x * run; first < work.steps * step_depth;
         first += threads * run) {
        constexpr int order[] = {ORDER};
        const elements<From> read = load(from, work, depth, first);
        float values[run];
#pragma unroll
        for (int i = 0; i < run; ++i)
            values[i] = convert<float>(read.of[sizeof(To) == 1 ? order[i] : i]);
        if constexpr (has_blocks) {
            write_blocks(values, factor, work, row, first);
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
