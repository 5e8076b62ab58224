// A product of whole fragments, as a sequence of one matrix instruction.
#pragma once

#include "fragment_maps.hpp"
#include "registers.hpp"

namespace wavemma::detail {

// Stands where an unscaled product has no scales.
struct no_scales {};

// `tile` cut along K as `Map` cuts it, with zeros (or `padding`) past its declared depth.
template <class Map, class T, class From>
WAVEMMA_DEVICE registers<T, Map> prepared(const registers<T, From>& tile, const T& padding) {
    registers<T, Map> result = remapped<Map>(tile);
    fill_padding(result, padding);
    return result;
}

// An instruction's A or B: `Count` slots from each of `Rows` rows that are `row_slots` apart.
template <int Rows, int Count, bool ByteInputs>
struct operand_words {
    template <class T, class Map>
    WAVEMMA_DEVICE static void gather(word* words, const registers<T, Map>& tile, int slot,
                                      int row_slots) {
        constexpr int bits = element<T>::bits;
        constexpr int bytes = ByteInputs ? Count : Count * bits / 8;
        WAVEMMA_UNROLL
        for (int row = 0; row < Rows; ++row, slot += row_slots) {
            if constexpr (ByteInputs && bits < 8) {
                // fp4 sits in the middle of its byte, and fp6 at the bottom.
                WAVEMMA_UNROLL
                for (int i = 0; i < Count; ++i)
                    words[(row * Count + i) / 4] |= word(tile.get(slot + i).bits)
                                                    << (i % 4 * 8 + (bits == 4 ? 2 : 0));
            } else {
                copy_bytes<bytes>(words + row * bytes / 4,
                                  tile.x + (bits < 8 ? slot * bits / 8 : slot));
            }
        }
    }
};

// The scales of one instruction, the `tile`th along M or N and the `depth`th along K.
template <int Tiles, int Steps, class Map>
WAVEMMA_DEVICE word scale_word(const registers<e8m0, Map>& scales, int tile, int depth) {
    constexpr int count = registers<e8m0, Map>::num_elements / Tiles / Steps;
    // gfx950 reads one byte, and takes two constant zeros to mean "unscaled" instead of 2^-127.
    const word never_zero = count == 1 ? 0x100 : 0;
    return read_as<word, count>(scales.x + (tile * Steps + depth) * count) | never_zero;
}

template <int Tiles, int Steps>
WAVEMMA_DEVICE word scale_word(no_scales, int, int) {
    return 0;
}

template <int Depth, class Map>
WAVEMMA_DEVICE auto prepared_scales(const registers<e8m0, Map>& scales) {
    return prepared<typename Map::template recut<Depth / scale_block, 1>>(scales,
                                                                          e8m0::from_bits(127));
}

template <int Depth>
WAVEMMA_DEVICE no_scales prepared_scales(no_scales) {
    return {};
}

// sum += a * b. `Plan::value` is the instruction, which has the type of `sum`.
template <class Plan, class Sum, class SumMap, class A, class MapA, class B, class MapB,
          class ScalesA, class ScalesB>
WAVEMMA_DEVICE void issue_product(registers<Sum, SumMap>& sum, const registers<A, MapA>& a,
                                  const registers<B, MapB>& b, const ScalesA& scales_a,
                                  const ScalesB& scales_b) {
    constexpr instruction_info it = Plan::value;
    constexpr int edge = greatest(it.m, 16), depth = round_up(MapA::value.cols, it.k);
    constexpr int rows = SumMap::value.rows, cols = SumMap::value.cols;
    // Any order of K will do if A and B share it, unless the instruction says otherwise.
    constexpr int common_run = fitting_run(MapA::block, depth, MapA::run);
    using cut_a = typename MapA::template recut<depth, it.run_a ? it.run_a : common_run>;
    using cut_b = typename MapB::template recut<depth, it.run_b ? it.run_b : common_run>;
    const auto left = prepared<cut_a>(a, zero<A>());
    const auto right = prepared<cut_b>(b, zero<B>());
    const auto left_scales = prepared_scales<depth>(scales_a);
    const auto right_scales = prepared_scales<depth>(scales_b);

    constexpr int groups = groups_in(MapA::block, operand_a), steps = depth / it.k;
    constexpr int row_slots = depth / groups, step_slots = it.k / groups;
    // A tile is what one instruction covers: a block, or on NVIDIA a half or a quarter of one.
    constexpr int down = edge / it.m, across = edge / it.n, block_cols = ceil_div(cols, edge);
    constexpr int tile_rows = ceil_div(rows, edge) * down, tile_cols = block_cols * across;
    constexpr int rows_a = registers<A, cut_a>::num_elements / row_slots / tile_rows;
    constexpr int rows_b = registers<B, cut_b>::num_elements / row_slots / tile_cols;
    constexpr int sum_slots = it.m * it.n / wave_size;
    constexpr int sum_bytes = it.word_sums ? 4 : int(sizeof(Sum));
    constexpr bool byte_inputs = it.byte_inputs;
    constexpr int wrapper = it.wrapper;

    static_for<tile_rows * tile_cols>([&](auto tile) WAVEMMA_INLINE {
        constexpr int row = tile.value / tile_cols, col = tile.value % tile_cols;
        constexpr int block = row / down * block_cols + col / across;
        constexpr int slot = ((block * across + col % across) * down + row % down) * sum_slots;
        if constexpr (SumMap::value.holds(SumMap::value.slots.at(slot))) {
            word total[sum_slots * sum_bytes / 4] = {};
            if constexpr (sum_bytes == sizeof(Sum)) {
                copy_bytes<sizeof(total)>(total, sum.x + slot);
            } else {
                WAVEMMA_UNROLL
                for (int i = 0; i < sum_slots; ++i)
                    total[i] = bit_cast<code_of_t<Sum>>(sum.x[slot + i]);
            }
            WAVEMMA_UNROLL
            for (int k = 0; k < steps; ++k) {
                word words_a[rows_a * step_slots * (byte_inputs ? 8 : element<A>::bits) / 32] = {};
                word words_b[rows_b * step_slots * (byte_inputs ? 8 : element<B>::bits) / 32] = {};
                operand_words<rows_a, step_slots, byte_inputs>::gather(
                    words_a, left, row * rows_a * row_slots + k * step_slots, row_slots);
                operand_words<rows_b, step_slots, byte_inputs>::gather(
                    words_b, right, col * rows_b * row_slots + k * step_slots, row_slots);
                const word scale_of_a = scale_word<tile_rows, steps>(left_scales, row, k);
                const word scale_of_b = scale_word<tile_cols, steps>(right_scales, col, k);
                instruction<wrapper>::issue(total, words_a, words_b, total, &scale_of_a,
                                            &scale_of_b);
            }
            if constexpr (sum_bytes == sizeof(Sum)) {
                copy_bytes<sizeof(total)>(sum.x + slot, total);
            } else {
                WAVEMMA_UNROLL
                for (int i = 0; i < sum_slots; ++i)
                    sum.x[slot + i] = bit_cast<Sum>(code_of_t<Sum>(total[i]));
            }
        }
    });
}

}  // namespace wavemma::detail
