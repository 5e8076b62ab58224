// A product of whole fragments, as a sequence of one matrix instruction.
#pragma once

#include "fragment_maps.hpp"
#include "registers.hpp"

namespace wavemma::detail {

// Stands where an unscaled product has no scales.
struct no_scales {};

// `tile` cut along K as `Map` cuts it, with zeros (or `padding`) past its declared depth.
template <class Map, class Type, class From>
WAVEMMA_DEVICE decltype(auto) prepared(const registers<Type, From>& tile,
                                       [[maybe_unused]] const Type& padding) {
    if constexpr (is_same<Map, From> && !has_padding<Map>) {
        return tile;
    } else {
        registers<Type, Map> result = remapped<Map>(tile);
        fill_padding(result, padding);
        return result;
    }
}

// An instruction's A or B: `Count` slots from each of `Rows` rows that are `row_slots` apart.
template <int Rows, int Count, bool ByteInputs>
struct operand_words {
    template <class Type, class Map>
    WAVEMMA_DEVICE static void gather(word* words, const registers<Type, Map>& tile, int slot,
                                      int row_slots) {
        constexpr int bits = element<Type>::bits;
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

// How a product is cut into tiles, each of which one instruction covers: a block, or on NVIDIA a
// half or a quarter of one.
template <class Plan, class AccumulatorMap, class MapA>
struct tiling {
    static constexpr instruction_info it = Plan::value;
    static constexpr int edge = greatest(it.m, 16), down = edge / it.m, across = edge / it.n;
    static constexpr int block_cols = ceil_div(AccumulatorMap::value.cols, edge);
    static constexpr int rows = ceil_div(AccumulatorMap::value.rows, edge) * down,
                         cols = block_cols * across;
    static constexpr int steps = ceil_div(MapA::value.cols, it.k), depth = steps * it.k;
    static constexpr int step_slots = it.k / groups_in(MapA::block, operand_a);
    static constexpr int accumulator_slots = it.m * it.n / wave_size;

    WAVEMMA_HOST_DEVICE static constexpr int first_slot(int row, int col) {
        const int block = row / down * block_cols + col / across;
        return ((block * across + col % across) * down + row % down) * accumulator_slots;
    }
};

// All the steps along K of one tile of the accumulator, which starts at `sum`.
template <class Tiling, class Accumulator, class TypeA, class MapA, class TypeB, class MapB,
          class ScalesA, class ScalesB>
WAVEMMA_DEVICE void issue_tile(Accumulator* sum, int row, int col, const registers<TypeA, MapA>& a,
                               const registers<TypeB, MapB>& b, const ScalesA& scales_a,
                               const ScalesB& scales_b) {
    constexpr int steps = Tiling::steps, step_slots = Tiling::step_slots,
                  row_slots = steps * step_slots;
    constexpr int rows_a = registers<TypeA, MapA>::num_elements / row_slots / Tiling::rows;
    constexpr int rows_b = registers<TypeB, MapB>::num_elements / row_slots / Tiling::cols;
    constexpr bool byte_inputs = Tiling::it.byte_inputs, word_sums = Tiling::it.word_sums;

    word total[Tiling::accumulator_slots * (word_sums ? 4 : sizeof(Accumulator)) / 4];
    if constexpr (word_sums) {
        WAVEMMA_UNROLL
        for (int i = 0; i < Tiling::accumulator_slots; ++i)
            total[i] = bit_cast<code_of_t<Accumulator>>(sum[i]);
    } else {
        copy_bytes<sizeof(total)>(total, sum);
    }
    WAVEMMA_UNROLL
    for (int k = 0; k < steps; ++k) {
        word words_a[rows_a * step_slots * (byte_inputs ? 8 : element<TypeA>::bits) / 32] = {};
        word words_b[rows_b * step_slots * (byte_inputs ? 8 : element<TypeB>::bits) / 32] = {};
        operand_words<rows_a, step_slots, byte_inputs>::gather(
            words_a, a, row * rows_a * row_slots + k * step_slots, row_slots);
        operand_words<rows_b, step_slots, byte_inputs>::gather(
            words_b, b, col * rows_b * row_slots + k * step_slots, row_slots);
        const word scale_of_a = scale_word<Tiling::rows, steps>(scales_a, row, k);
        const word scale_of_b = scale_word<Tiling::cols, steps>(scales_b, col, k);
        instruction<Tiling::it.wrapper>::issue(total, words_a, words_b, total, &scale_of_a,
                                               &scale_of_b);
    }
    if constexpr (word_sums) {
        WAVEMMA_UNROLL
        for (int i = 0; i < Tiling::accumulator_slots; ++i)
            sum[i] = bit_cast<Accumulator>(code_of_t<Accumulator>(total[i]));
    } else {
        copy_bytes<sizeof(total)>(sum, total);
    }
}

// sum += a * b. `Plan::value` is the instruction, which has the type of `sum`.
template <class Plan, class Accumulator, class AccumulatorMap, class TypeA, class MapA, class TypeB,
          class MapB, class ScalesA, class ScalesB>
WAVEMMA_DEVICE void issue_product(registers<Accumulator, AccumulatorMap>& sum,
                                  const registers<TypeA, MapA>& a, const registers<TypeB, MapB>& b,
                                  const ScalesA& scales_a, const ScalesB& scales_b) {
    using tiles = tiling<Plan, AccumulatorMap, MapA>;
    // Any order of K will do if A and B share it, unless the instruction says otherwise.
    constexpr int common_run = fitting_run(MapA::block, tiles::depth, MapA::run);
    using cut_a =
        typename MapA::template recut<tiles::depth, tiles::it.run_a ? tiles::it.run_a : common_run>;
    using cut_b =
        typename MapB::template recut<tiles::depth, tiles::it.run_b ? tiles::it.run_b : common_run>;
    const auto& left = prepared<cut_a>(a, zero<TypeA>());
    const auto& right = prepared<cut_b>(b, zero<TypeB>());
    const auto left_scales = prepared_scales<tiles::depth>(scales_a);
    const auto right_scales = prepared_scales<tiles::depth>(scales_b);

    static_for<tiles::rows * tiles::cols>([&](auto tile) WAVEMMA_INLINE {
        constexpr int row = tile.value / tiles::cols, col = tile.value % tiles::cols;
        constexpr int slot = tiles::first_slot(row, col);
        if constexpr (AccumulatorMap::value.holds(AccumulatorMap::value.slots.at(slot)))
            issue_tile<tiles>(sum.x + slot, row, col, left, right, left_scales, right_scales);
    });
}

}  // namespace wavemma::detail
