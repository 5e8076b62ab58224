// A grid with a block for each tile of D and each part of K. The host's grid.rs launches it.
#pragma once

#include "problem.hpp"

// Blocks along x go down D, so those that run together share their columns of B. Along z they go
// through the parts of each batch; with several, D has a matrix for each.
struct block_tile {
    int row, col, first_k, depth;
    unsigned batch, matrix_of_d;

    __device__ __forceinline__ block_tile(const problem& p, unsigned splits, int part_depth)
        : row(blockIdx.x * TILE_M), col(blockIdx.y * TILE_N), matrix_of_d(blockIdx.z) {
        batch = IS_SPLIT ? blockIdx.z / splits : blockIdx.z;
        first_k = IS_SPLIT ? (blockIdx.z - batch * splits) * part_depth : 0;
        depth = min(part_depth, int(p.k) - first_k);
    }

    // Finishes and stores the sums that start at (`down`, `across`) within the tile.
    template <class Sums>
    __device__ __forceinline__ void write(const Sums& sums, const problem& p, int down,
                                          int across) const {
        const size_t i = row + down, j = col + across;
        store_matrix_sync(p.d.at(row_major{}, matrix_of_d, i, j),
                          finish(sums, p, matrix_of_d, i, j), p.d.stride, bounds{p.m - i, p.n - j},
                          aligned<ALIGNMENT_D>);
    }
};
