// A step of tiled.hip for MXFP4 weights and an x in MXFP8 or MXFP4, by the instructions that apply
// both sides' scales.
#pragma once

#include "scaled_operands.hpp"

// A lane's runs along K are the instruction's own, so that nothing changes lanes.
constexpr auto instruction = wavemma::detail::find_instruction(
    {wavemma::detail::element<Element>::id, wavemma::detail::kind::e2m1, wavemma::detail::kind::f32,
     16, step_depth, true});

using Codes = operand_of<matrix_b, e2m1, instruction.run_b>;

// The weights' side: 16 channels over one step.
class Share {
    using Scales = operand_of<scale_b, e8m0>;
    word words[Codes::num_elements / 8], folded[Scales::num_elements];

public:
    // `first` is the first of the channels in the `block`.
    __device__ __forceinline__ void load(const wavemma::detail::window& block, int first) {
        constexpr int run = wavemma::detail::least(instruction.run_b, 8);
#pragma unroll
        for (int i = 0; i < Codes::num_elements / 8; ++i) {
            const int k = Codes::row(8 * i), line = Codes::col(8 * i), which = k % 32 / run;
            const int unit = target::is_nvidia ? 4 * line + which : 16 * which + line;
            words[i] = wavemma::detail::bit_cast<word>(
                block.load<4>(first * 16 * code_bits + 16 * unit + k / 32 * 4, true));
        }
#pragma unroll
        for (int slot = 0; slot < Scales::num_elements; ++slot)
            folded[slot] = wavemma::detail::bit_cast<unsigned char>(block.load<1>(
                scale_plane::start + (first + Scales::col(slot)) * groups + Scales::row(slot),
                true));
    }

    __device__ __forceinline__ Codes codes() const {
        word nibbles[Codes::num_elements / 8];
#pragma unroll
        for (int i = 0; i < Codes::num_elements / 8; ++i) nibbles[i] = gathered(words[i]);
        return wavemma::detail::bit_cast<Codes>(nibbles);
    }

    // From f16's exponent to e8m0's.
    __device__ __forceinline__ Scales scales() const {
        Scales all{};
#pragma unroll
        for (int slot = 0; slot < Scales::num_elements; ++slot)
            all.x[slot] = e8m0::from_bits(folded[slot] / 8 + 127 - 15);
        return all;
    }
};

// 16 rows of x.
struct band {
    operand_of<matrix_a, X, instruction.run_a * element_bits / 8, step_bytes> bytes;
    operand_of<scale_a, e8m0> scales;

    __device__ __forceinline__ void read(const Rows& rows, int top) {
        load_matrix_sync(bytes, rows.elements.from(0, 0), top, 0);
        const auto scale = [&](int row, int col, e8m0) WAVEMMA_INLINE {
            return e8m0::from_bits(scales_of(rows, top, row)[col].bits);
        };
        scales = transform_indexed(scale, decltype(scales){});
    }
};

__device__ __forceinline__ void multiply_step(Total (&totals)[columns],
                                              const Share (&shares)[columns], const Rows& rows) {
    band bands[2];
    bands[0].read(rows, 0);
    carried<Codes> codes[columns];
#pragma unroll
    for (int i = 0; i < columns; ++i) codes[i].set(shares[i].codes());
    unroll<TILE_M / 16>([&](auto index) WAVEMMA_INLINE {
        constexpr int top = 16 * index.value;
        if constexpr (top + 16 < TILE_M) bands[(index.value + 1) % 2].read(rows, top + 16);
        keep_order();
        const band& own = bands[index.value % 2];
        const auto x =
            wavemma::detail::bit_cast<operand_of<matrix_a, Element, instruction.run_a>>(own.bytes);
#pragma unroll
        for (int i = 0; i < columns; ++i) {
            auto part = slice<16, 16, top, 0>(totals[i]);
            mma_sync(part, x, own.scales, codes[i].get(), shares[i].scales(), part);
            set_slice<top, 0>(totals[i], part);
        }
    });
}
