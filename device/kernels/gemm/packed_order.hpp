// Where the bytes of a packed 2:4 operand are. The host's twin is sparse_packing.rs.
//
// K is padded with zeros to whole steps of 128 bytes. NVIDIA's targets hold sparse_tiles, row after
// row of them. AMD's hold all matrices' rows of values, then all their rows of indices, which is
// how hipSPARSELt stores them.
#pragma once

#include <wavemma/target.hpp>
#include <wavemma/tile/sparse_tile.hpp>

template <class T>
struct packed_order {
    using tile = wavemma::sparse_tile<T>;
    static constexpr bool is_in_tiles = wavemma::target::is_nvidia;
    // Of one row in one step.
    static constexpr unsigned value_bytes = 64, index_bytes = tile::cols / 8, run_bytes = 16;

    size_t rows, steps, matrices;

    __device__ packed_order(size_t own_rows, size_t cols, size_t count)
        : rows(is_in_tiles ? (own_rows + tile::rows - 1) / tile::rows * tile::rows : own_rows),
          steps((cols + tile::cols - 1) / tile::cols),
          matrices(count) {}

    // In these two, `row` counts on from matrix to matrix and `byte` along the row. Within a tile
    // the offsets of rows add up, as do those of whole steps.
    __device__ size_t of_values(size_t row, size_t byte) const {
        if constexpr (!is_in_tiles) return row * steps * value_bytes + byte;
        const size_t run = byte % value_bytes / run_bytes;
        return of_tile(row, byte / value_bytes) +
               (run * tile::rows + row % tile::rows) * run_bytes + byte % run_bytes;
    }

    // From the first of the indices.
    __device__ size_t of_indices(size_t row, size_t byte) const {
        if constexpr (!is_in_tiles) return row * steps * index_bytes + byte;
        return of_tile(row, byte / index_bytes) + row % tile::rows * index_bytes +
               byte % index_bytes;
    }

    __device__ size_t first_index() const {
        return (is_in_tiles ? tile::rows : matrices * rows * steps) * value_bytes;
    }

    __device__ size_t of_tile(size_t row, size_t step) const {
        return (row / tile::rows * steps + step) * sizeof(tile);
    }
};
