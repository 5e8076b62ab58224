// A step of tiled.hip for NVFP4 on both sides, by sm_120a's instruction of 16 x 8 x 64. Fragments
// take no scales of e4m3, so this deals the registers itself.
#pragma once

#include "scaled_operands.hpp"

constexpr int instruction_depth = 64, slices = step_depth / instruction_depth;

// Four folded scales as e4m3. One that it cannot hold becomes NaN.
__device__ __forceinline__ word as_e4m3(word folded) {
    word codes = 0;
#pragma unroll
    for (int shift = 0; shift < 32; shift += 8) {
        const int code = int(folded >> shift & 0xFF) - 64;
        codes |= word(code >= 8 ? min(code, 0x7F) : (8 | (code & 7)) >> (1 - (code >> 3))) << shift;
    }
    return codes;
}

// The weights' side: 16 channels over one step, as two tiles of eight.
class Share {
    word words[2][4], folded[2][slices];

public:
    struct operand {
        word codes[2], scales;
    };

    // `first` is the first of the channels in the `block`.
    __device__ __forceinline__ void load(const wavemma::detail::window& block, int first) {
#pragma unroll
        for (int tile = 0; tile < 2; ++tile) {
            const auto codes =
                block.load<16>(first * 16 * code_bits + 16 * (32 * tile + lane_id()), true);
            const auto scales = block.load<8>(
                scale_plane::start + (first + 8 * tile + lane_id() / 4) * groups, true);
            memcpy(words[tile], &codes, sizeof(codes)),
                memcpy(folded[tile], &scales, sizeof(scales));
        }
    }

    // A word has four codes of each of two groups, and the instruction wants eight of one. So the
    // first two lanes of a channel take the first group from all four, and the others the second.
    __device__ __forceinline__ operand at(int tile, int slice) const {
        const int lane = lane_id(), source = lane / 4 * 4 + lane % 2 * 2;
        const auto group_in = [&](word nibbles) WAVEMMA_INLINE {
            return lane & 2 ? (nibbles & 0x000F000F) | (nibbles >> 8 & 0x00F000F0)
                            : nibbles >> 4 & 0x00FF00FF;
        };
        operand made{{}, as_e4m3(folded[tile][slice])};
#pragma unroll
        for (int i = 0; i < 2; ++i) {
            const word own = gathered(words[tile][2 * slice + i]);
            const word first = shuffle(own, source), second = shuffle(own, source + 1);
            made.codes[i] = group_in(first) | group_in(second) << 8;
        }
        return made;
    }
};

__device__ __forceinline__ void multiply_step(Total (&totals)[columns],
                                              const Share (&shares)[columns], const Rows& rows) {
    using nvfp4 = wavemma::detail::instruction<wavemma::detail::nvfp4_wrapper>;
    unroll<slices>([&](auto slice) WAVEMMA_INLINE {
        Share::operand weights[2 * columns];
#pragma unroll
        for (int i = 0; i < 2 * columns; ++i) weights[i] = shares[i / 2].at(i % 2, slice.value);
        unroll<TILE_M / 16>([&](auto band) WAVEMMA_INLINE {
            operand_of<matrix_a, X, 4, instruction_depth / 2> bytes;
            load_matrix_sync(bytes, rows.elements.from(0, 0), 16 * band.value,
                             slice.value * bytes.cols);
            word x[4];
            memcpy(x, bytes.x, sizeof(x));
            const int row = lane_id() / 4 + lane_id() % 2 * 8;
            const word scales = wavemma::detail::load_chunk<word>(
                scales_of(rows, 16 * band.value, row) + 4 * slice.value);
#pragma unroll
            for (int i = 0; i < 2 * columns; ++i) {
                float* const sums = totals[i / 2].x + 8 * band.value + i % 2 * 4;
                word total[4];
                memcpy(total, sums, sizeof(total));
                nvfp4::issue(total, x, weights[i].codes, total, &scales, &weights[i].scales);
                memcpy(sums, total, sizeof(total));
            }
        });
    });
}
