// A packed 2:4 A, as sparse_tiles.rs lays it out: a tile of zeros, then the tiles of
// each matrix, row after row of them.
#pragma once

#include <wavemma/tile/sparse_tile.hpp>

// The tile that starts at (row, k). Past the matrix's edge it is the zeros.
__device__ __forceinline__ const sparse_tile<Input>& tile_of_a(const problem& p, size_t batch,
                                                               size_t row, size_t k) {
    using Tile = sparse_tile<Input>;
    const size_t down = (p.m + Tile::rows - 1) / Tile::rows,
                 along = (p.k + Tile::cols - 1) / Tile::cols;
    const size_t matrix = p.a.batch_stride ? batch : 0;
    const size_t number = 1 + (matrix * down + row / Tile::rows) * along + k / Tile::cols;
    return reinterpret_cast<const Tile*>(p.a.data)[row < p.m && k < p.k ? number : 0];
}
