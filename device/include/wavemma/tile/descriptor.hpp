// How wgmma and tcgen05 are told where an operand lies in shared memory.
#pragma once

#include "../detail/hide_macros.hpp"

#include "hopper.hpp"

namespace wavemma::detail {

// Where row `outer` of A, or that column of B, starts in its tile.
template <bool AlongK, class Tile>
WAVEMMA_DEVICE constexpr word bytes_before(int outer) {
    return AlongK ? outer * 128 : outer / Tile::box_length * Tile::lines * 128;
}

// Tells the tensor cores where an operand is. Addresses and distances count 16 bytes.
template <bool AlongK, class Tile>
WAVEMMA_DEVICE unsigned long long descriptor(const Tile& tile, int outer) {
    constexpr unsigned long long swizzle_128 = 1, eight_lines = 1024 / 16;
    constexpr unsigned long long next_box = AlongK ? 1 : Tile::lines * 128 / 16;
    const word skipped = bytes_before<AlongK, Tile>(outer);
    const word start = (hopper::shared_address(tile.data) + skipped) % (1 << 18) / 16;
    return swizzle_128 << 62 | eight_lines << 32 | next_box << 16 | start;
}

// What to add to a descriptor to go `depth` elements along K.
template <bool AlongK, class Tile>
WAVEMMA_DEVICE constexpr int descriptor_step(int depth) {
    if (!AlongK) return depth * 128 / 16;
    const int within = depth % Tile::box_length * int(sizeof(typename Tile::element_type));
    return (depth / Tile::box_length * Tile::lines * 128 + within) / 16;
}

// Nothing carries into the upper half, which so stays a constant.
WAVEMMA_DEVICE unsigned long long moved_by(unsigned long long from, word distance) {
    return from >> 32 << 32 | (word(from) + distance);
}

}  // namespace wavemma::detail

#include "../detail/restore_macros.hpp"
