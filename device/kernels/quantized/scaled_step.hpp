// A step of tiled.hip for MXFP4 weights and an x of MX_TYPE, by the instructions that apply both
// sides' scales. A row of x has the elements of all its steps, and then 16 bytes for each step,
// which start with its four scales.
#pragma once

#include <wavemma/tile/register_tile.hpp>

using Element = MX_TYPE;
constexpr int element_bits = wavemma::detail::element<Element>::bits,
              step_bytes = step_depth * element_bits / 8, scale_bytes = 16;
// A lane's runs along K are the instruction's own, so that nothing changes lanes.
constexpr auto instruction = wavemma::detail::find_instruction(
    {wavemma::detail::element<Element>::id, wavemma::detail::kind::e2m1, wavemma::detail::kind::f32,
     16, step_depth, true});

template <class Role, class T, int Run = 0, int Depth = step_depth>
using operand_of = fragment<Role, 16, 16, Depth, T, void, fragment_scheduler::default_schedule,
                            element_order<16, Run>>;
using Total = fragment<accumulator, TILE_M, 16, 16, float>;
using Codes = operand_of<matrix_b, e2m1, instruction.run_b>;

struct Rows {
    operand_tile<matrix_a, TILE_M, step_bytes, X> elements;
    operand_tile<matrix_a, TILE_M, scale_bytes, X> scales;
};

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

// The weights' bits lie where widening wants them (FP4_BITS in src/matrix/quantized/order.rs). This
// makes nibbles of them: in each half, of the pairs 2, 1, 0 and 3.
__device__ __forceinline__ word gathered(word held) {
    word nibbles = held;
    const auto take = [&](word from, word places) WAVEMMA_INLINE {
        nibbles = (from & places * 0x10001) | (nibbles & ~(places * 0x10001));
    };
    take(held << 1, 0x8070), take(held << 2, 0x0700), take(held << 3, 0x6000);
    take(held >> 1, 0x1000), take(held >> 4, 0x0800), take(held >> 5, 0x0080),
        take(held >> 6, 0x0008);
    return nibbles;
}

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

    // From f16's exponent to e8m0's, less the `shortfall`.
    __device__ __forceinline__ Scales scales() const {
        Scales all{};
#pragma unroll
        for (int slot = 0; slot < Scales::num_elements; ++slot)
            all.x[slot] = e8m0::from_bits(folded[slot] / 8 + 127 - 15 - 14);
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
            return e8m0::from_bits(rows.scales.data[(top + row) * scale_bytes + col].bits);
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
