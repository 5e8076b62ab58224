// A product of whole fragments without matrix instructions: shuffles and ordinary arithmetic.
#pragma once

#include "issue.hpp"

namespace wavemma::detail {

template <class Map, bool IsA>
struct scale_block_map {
    static constexpr element_map value =
        IsA ? grouped(Map::value, scale_block)
            : grouped(Map::value.transposed(), scale_block).transposed();
};

template <bool IsA, class Wide, class Map, class ScaleMap>
WAVEMMA_DEVICE void apply_scales(registers<Wide, Map>& tile,
                                 const registers<e8m0, ScaleMap>& scales) {
    const auto each = remapped<scale_block_map<Map, IsA>>(scales);
    WAVEMMA_UNROLL
    for (int slot = 0; slot < registers<Wide, Map>::num_elements; ++slot)
        tile.x[slot] *= each.x[slot];
}

template <bool IsA, class Tile>
WAVEMMA_DEVICE void apply_scales(Tile&, no_scales) {}

// An operand as `Wide` values cut as `Map` cuts them, scaled, and zero in the padding.
template <bool IsA, class Wide, class Map, class Tile, class Scales>
WAVEMMA_DEVICE registers<Wide, Map> widened_operand(const Tile& tile, const Scales& scales) {
    registers<Wide, Map> wide = remapped<Map>(converted<Wide>(tile));
    apply_scales<IsA>(wide, scales);
    fill_padding(wide, Wide(0));
    return wide;
}

// For each row (or column) that this lane has of the accumulator, the operand's element at one
// depth.
template <class Line, class Map, class Wide>
WAVEMMA_DEVICE registers<Wide, Line> fetch_depth(const registers<Wide, Map>& operand,
                                                 int depth_slot, int group_lane) {
    const int lane = group_lane + lane_holding<Map>(position_of<Line, part::lanes>(lane_id()));
    registers<Wide, Line> line;
    static_for<registers<Wide, Line>::num_elements>([&](auto slot) WAVEMMA_INLINE {
        constexpr step at = Line::value.slots.at(slot.value);
        constexpr int first_slot = Map::value.slots.index_of(at);
        constexpr int lane_shift = Map::value.lanes.index_of(at);
        line.x[slot.value] = shuffle(operand.x[first_slot + depth_slot], lane + lane_shift);
    });
    return line;
}

// sum += a * b, where `Wide` is float, double or int.
template <class Wide, class AccumulatorMap, class TypeA, class MapA, class TypeB, class MapB,
          class ScalesA, class ScalesB>
WAVEMMA_DEVICE void portable_product(registers<Wide, AccumulatorMap>& sum,
                                     const registers<TypeA, MapA>& a,
                                     const registers<TypeB, MapB>& b, const ScalesA& scales_a,
                                     const ScalesB& scales_b) {
    constexpr int groups = groups_in(MapA::block, operand_a);
    constexpr int depth = round_up(MapA::value.cols, groups);
    constexpr int run = fitting_run(MapA::block, depth, MapA::run);
    using cut_a = typename MapA::template recut<depth, run>;
    using cut_b = typename MapB::template recut<depth, run>;
    using rows = reduced_map<AccumulatorMap, true>;
    using cols = reduced_map<AccumulatorMap, false>;
    const auto left = widened_operand<true, Wide, cut_a>(a, scales_a);
    const auto right = widened_operand<false, Wide, cut_b>(b, scales_b);

    for (int group = 0; group < groups; ++group) {
        const int lane_a = lane_holding<cut_a>({0, group * run});
        const int lane_b = lane_holding<cut_b>({group * run, 0});
        WAVEMMA_UNROLL
        for (int k = 0; k < depth / groups; ++k) {
            const auto column = fetch_depth<rows>(left, k, lane_a);
            const auto row = fetch_depth<cols>(right, k, lane_b);
            static_for<registers<Wide, AccumulatorMap>::num_elements>(
                [&](auto slot) WAVEMMA_INLINE {
                    constexpr step at = AccumulatorMap::value.slots.at(slot.value);
                    constexpr int i = rows::value.slots.index_of(at),
                                  j = cols::value.slots.index_of(at);
                    // Integer sums wrap, as the instructions' do.
                    using total = conditional_t<is_same<Wide, int>, unsigned, Wide>;
                    sum.x[slot.value] =
                        Wide(total(sum.x[slot.value]) + total(column.x[i] * row.x[j]));
                });
        }
    }
}

}  // namespace wavemma::detail
