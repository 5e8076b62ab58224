// What fragments tell the emulator, when it checks a kernel. On a GPU none of it is there.
#pragma once

#include "element_map.hpp"
#include "encoding.hpp"

#if defined(WAVEMMA_EMULATOR) && defined(WAVEMMA_CHECKS)
#define WAVEMMA_IS_CHECKED 1
#else
#define WAVEMMA_IS_CHECKED 0
#endif

namespace wavemma::detail {

#if WAVEMMA_IS_CHECKED
using wavemma_emulator::operation;

// A checked build fills each variable that has no initialiser with a pattern.
template <class Tile>
WAVEMMA_DEVICE bool looks_unset(const Tile& tile) {
    return wavemma_emulator::is_pattern(&tile.x, sizeof(tile.x),
                                        is_integer(element<typename Tile::element_type>::id));
}

template <class Tile>
WAVEMMA_DEVICE void check_is_set(const Tile& tile, const char* name) {
    if (looks_unset(tile)) wavemma_emulator::send(operation::unset, 0, 0, 0, name);
}

// Data may be that pattern too.
template <class Tile>
WAVEMMA_DEVICE void mark_set(const Tile& tile) {
    if (looks_unset(tile)) wavemma_emulator::send(operation::looks_unset);
}

// The wave's barrier, at which its lanes compare what they were given.
WAVEMMA_DEVICE void meet_and_compare(const void* data, size_t stride) {
    wavemma_emulator::send(operation::wave_barrier, 1, size_t(data), 0,
                           reinterpret_cast<const void*>(stride));
}

WAVEMMA_DEVICE void check_block(unsigned along_x, unsigned along_y) {
    if (blockDim.x < along_x || blockDim.y < along_y)
        wavemma_emulator::send(operation::misuse, 0, along_x, along_y);
}

WAVEMMA_DEVICE void check_store(size_t stride, step lines) {
    if (lines.row > 1 && stride < size_t(lines.col))
        wavemma_emulator::send(operation::misuse, 1, stride, size_t(lines.col));
}

WAVEMMA_DEVICE void note_fallback(kind a, kind b) {
    wavemma_emulator::send(operation::fall_back, 0, size_t(a), size_t(b));
}
#else
template <class Tile>
WAVEMMA_DEVICE void check_is_set(const Tile&, const char*) {}
template <class Tile>
WAVEMMA_DEVICE void mark_set(const Tile&) {}
#endif

}  // namespace wavemma::detail
