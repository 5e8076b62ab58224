// What the steps on scaled instructions share. A row of x has the elements of all its steps, of
// BLOCK_TYPE, and then 16 bytes for each step, which have its scales twice. Half of the rows read
// the second copy, which is in other banks.
#pragma once

#include <wavemma/tile/register_tile.hpp>

using Element = BLOCK_TYPE;
constexpr int element_bits = wavemma::detail::element<Element>::bits,
              step_bytes = step_depth * element_bits / 8, scale_bytes = 16;

template <class Role, class T, int Run = 0, int Depth = step_depth>
using operand_of = fragment<Role, 16, 16, Depth, T, void, fragment_scheduler::default_schedule,
                            element_order<16, Run>>;
using Total = fragment<accumulator, TILE_M, 16, 16, float>;

struct Rows {
    operand_tile<matrix_a, TILE_M, step_bytes, X> elements;
    operand_tile<matrix_a, TILE_M, scale_bytes, X> scales;
};

// A row's scales for the step.
__device__ __forceinline__ const X* scales_of(const Rows& rows, int top, int row) {
    return rows.scales.data + top * scale_bytes + (row * scale_bytes + row / 8 * 8);
}

// Two tile_readers, as one.
struct Reader {
    tile_reader<decltype(Rows::elements), row_major, threads> elements;
    tile_reader<decltype(Rows::scales), row_major, threads> scales;

    static constexpr bool is_direct = decltype(elements)::is_direct;
    struct share {
        decltype(Reader::elements)::share elements;
        decltype(Reader::scales)::share scales;
    };

    __device__ __forceinline__ void copy_async(Rows& to) const {
        elements.copy_async(to.elements), scales.copy_async(to.scales);
    }
    __device__ __forceinline__ void fetch(share& held) const {
        elements.fetch(held.elements), scales.fetch(held.scales);
    }
    __device__ __forceinline__ void store(Rows& to, const share& held) const {
        elements.store(to.elements, held.elements), scales.store(to.scales, held.scales);
    }
    __device__ __forceinline__ void advance() { elements.advance(), scales.advance(); }
};

__device__ __forceinline__ Reader rows_reader(const problem& p, const job& own, step_range steps,
                                              const packed_weights& weights) {
    const X* const first = p.a.at(row_major{}, 0, own.first, 0);
    const int rows = own.end - own.first, count = steps.end - steps.first;
    return {{first + steps.first * step_bytes, p.a.stride, bounds{rows, count * step_bytes}},
            {first + weights.steps * step_bytes + steps.first * scale_bytes, p.a.stride,
             bounds{rows, count * scale_bytes}}};
}

// On NVIDIA the weights' bits lie where widening wants them (FP4_BITS in
// src/matrix/quantized/order.rs). This makes nibbles of them: in each half, of the pairs 2, 1, 0
// and 3.
__device__ __forceinline__ word gathered(word held) {
    if constexpr (target::is_amd) return held;
    word nibbles = held;
    const auto take = [&](word from, word places) WAVEMMA_INLINE {
        nibbles = (from & places * 0x10001) | (nibbles & ~(places * 0x10001));
    };
    take(held << 1, 0x8070), take(held << 2, 0x0700), take(held << 3, 0x6000);
    take(held >> 1, 0x1000), take(held >> 4, 0x0800), take(held >> 5, 0x0080),
        take(held >> 6, 0x0008);
    return nibbles;
}
