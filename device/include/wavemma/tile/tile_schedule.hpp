// Which workgroup does which work.
#pragma once

#include "../detail/hide_macros.hpp"

#include "schedule.hpp"

namespace wavemma {
namespace detail {

// A tile of `down` by `across`. They are numbered down bands of `Band`, so that the workgroups
// which run together share their panels of A and B in L2.
template <int Band>
WAVEMMA_DEVICE step banded(unsigned index, unsigned down, unsigned across) {
    const unsigned top = index / (Band * across) * Band, within = index - top * across;
    const unsigned height = down - top < Band ? down - top : Band;
    return {int(top + within % height), int(within / height)};
}

}  // namespace detail

// The items from 0 to `count` that fall to this workgroup, of a grid of any size along x. Every
// other round is dealt backwards, which evens out items that are sorted by their cost.
struct persistent {
    int count;

    struct iterator {
        unsigned first, is_backwards;

        WAVEMMA_DEVICE int operator*() const {
            return int(first + (is_backwards ? gridDim.x - 1 - blockIdx.x : blockIdx.x));
        }
        WAVEMMA_DEVICE void operator++() { first += gridDim.x, is_backwards ^= 1; }
        WAVEMMA_DEVICE bool operator!=(int end) const { return unsigned(**this) < unsigned(end); }
    };

    WAVEMMA_DEVICE iterator begin() const { return {0, 0}; }
    WAVEMMA_DEVICE int end() const { return count; }
};

// One tile of a product, over one part of K.
struct tile_job {
    int row, col, batch;
    // Which part it is, where it starts, and its steps, which may be none.
    int part, first_k, steps;
};

// Cuts `batches` products of m x n x k into tiles, and K into `parts`.
template <int Rows, int Cols, int Depth>
struct tile_schedule {
    int m, n, k, batches = 1, parts = 1;

    WAVEMMA_HOST_DEVICE int count() const {
        return int(tiles(m, Rows) * tiles(n, Cols)) * batches * parts;
    }

    WAVEMMA_DEVICE tile_job operator[](int index) const {
        const unsigned down = tiles(m, Rows), across = tiles(n, Cols);
        const unsigned matrix = unsigned(index) / (down * across),
                       tile = unsigned(index) % (down * across);
        const detail::step at = detail::banded<detail::ceil_div(2048, Rows)>(tile, down, across);
        const int all = int(tiles(k, Depth)), share = int(tiles(all, unsigned(parts))),
                  part = int(matrix % unsigned(parts));
        return {uniform(at.row * Rows),
                uniform(at.col * Cols),
                uniform(int(matrix / unsigned(parts))),
                uniform(part),
                uniform(part * share * Depth),
                uniform(detail::clamped(all - part * share, share))};
    }

private:
    WAVEMMA_HOST_DEVICE static unsigned tiles(int extent, unsigned size) {
        return (unsigned(extent) + size - 1) / size;
    }
};

}  // namespace wavemma

#include "../detail/restore_macros.hpp"
