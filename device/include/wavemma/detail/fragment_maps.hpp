// The element maps of fragments, built as grids of the target's blocks.
#pragma once

#include "catalogue.hpp"

namespace wavemma::detail {

// `extent` rows or columns, cut into blocks that lie side by side or are dealt out in turn.
struct block_grid {
    int count, within, between;  // the steps within a block and from one block to the next

    WAVEMMA_HOST_DEVICE constexpr block_grid(int extent, int edge, bool interleaved)
        : count(ceil_div(extent, edge)), within(1), between(edge) {
        // Other counts would leave the map without its structure of bits.
        if (interleaved && power_of_two_in(count) == count) {
            within = count;
            between = 1;
        }
    }
};

// A lane holds runs of `run` along K, with the runs of the other lanes of its row in between.
// Slots go along K first. B's map is built as that of its transpose.
WAVEMMA_HOST_DEVICE constexpr element_map make_operand_map(operand which, int block_index,
                                                           bool interleaved, int outer, int depth,
                                                           int padded_depth, int run) {
    const block_layout& block = block_layouts[block_index];
    const block_grid grid(outer, block.edge, interleaved);
    const int groups = groups_of(block.operand_lanes[which]);
    element_map map{outer, depth, {}, {}, {}};
    int rows_in_lanes = 1;
    for (int bit = 0; bit < lane_bits; ++bit) {
        const step lane = block.operand_lanes[which][bit];
        map.lanes.push(2, {lane.row * grid.within, lane.col * run});
        rows_in_lanes += lane.row;
    }
    map.slots.push(run, {0, 1});
    map.slots.push(padded_depth / groups / run, {0, groups * run});
    map.slots.push(block.edge / rows_in_lanes, {rows_in_lanes * grid.within, 0});
    map.slots.push(grid.count, {grid.between, 0});
    return which == operand_a || which == operand_scale_a ? map : map.transposed();
}

WAVEMMA_HOST_DEVICE constexpr int groups_in(int block, operand which) {
    return groups_of(block_layouts[block].operand_lanes[which]);
}

// The longest run of at most `wanted` that divides a lane's share of K.
WAVEMMA_HOST_DEVICE constexpr int fitting_run(int block, int padded_depth, int wanted) {
    return least(wanted, power_of_two_in(padded_depth / groups_in(block, operand_a)));
}

template <operand Which, int Block, bool Interleaved, int Outer, int Depth, int Padded, int Run>
struct operand_map {
    static constexpr element_map value =
        make_operand_map(Which, Block, Interleaved, Outer, Depth, Padded, Run);
    static constexpr int block = Block, padded_depth = Padded, run = Run;

    // The same operand, cut differently along K.
    template <int NewPadded, int NewRun, int NewBlock = Block>
    using recut = operand_map<Which, NewBlock, Interleaved, Outer, Depth, NewPadded, NewRun>;
};

// Slots go through one block, then along a row of blocks, then down the rows of blocks.
WAVEMMA_HOST_DEVICE constexpr element_map make_accumulator_map(int block_index, bool interleaved,
                                                               int rows, int cols) {
    const block_layout& block = block_layouts[block_index];
    const block_grid down(rows, block.edge, interleaved), across(cols, block.edge, interleaved);
    element_map map{rows, cols, {}, {}, {}};
    for (int bit = 0; bit < lane_bits; ++bit) {
        const step lane = block.accumulator_lanes[bit];
        map.lanes.push(2, {lane.row * down.within, lane.col * across.within});
    }
    for (const step& slot : block.accumulator_slots)
        if (slot.row || slot.col)
            map.slots.push(2, {slot.row * down.within, slot.col * across.within});
    map.slots.push(across.count, {0, across.between});
    map.slots.push(down.count, {down.between, 0});
    return map;
}

template <int Block, bool Interleaved, int Rows, int Cols>
struct accumulator_map {
    static constexpr element_map value = make_accumulator_map(Block, Interleaved, Rows, Cols);
};

// A tile that several waves move together: lanes side by side take 16 bytes each of one line of
// memory, and each lane takes a few consecutive lines, so that a transposed store has runs too.
WAVEMMA_HOST_DEVICE constexpr element_map make_shared_map(int lines, int length, int bits,
                                                          int waves) {
    const int share = ceil_div(lines * length, waves * wave_size);
    const int smallest_run = bits == 6 ? 4 : ceil_div(8, bits);
    int run = smallest_run;
    while (run * bits < 128 && 2 * run <= share && length % (2 * run) == 0) run *= 2;
    int across = 1;
    while (across < wave_size && across * run < length) across *= 2;
    const int down = wave_size / across, own_lines = ceil_div(lines, down * waves);

    element_map map{lines, length, {}, {}, {}};
    map.lanes.push(across, {0, run});
    map.lanes.push(down, {own_lines, 0});
    map.waves.push(waves, {own_lines * down, 0});
    map.slots.push(run, {0, 1});
    map.slots.push(own_lines, {1, 0});
    map.slots.push(ceil_div(length, across * run), {0, across * run});
    return map;
}

template <bool RowMajor, int Rows, int Cols, int Bits, int Waves>
struct shared_map {
    static constexpr element_map value =
        RowMajor ? make_shared_map(Rows, Cols, Bits, Waves)
                 : make_shared_map(Cols, Rows, Bits, Waves).transposed();
};

}  // namespace wavemma::detail
