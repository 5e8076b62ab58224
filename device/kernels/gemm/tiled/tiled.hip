// The family of pipelined GEMMs, for every target with matrix cores. Its options are those of
// Composable Kernel's Tile Engine, which the host writes into Config.
//
// A block makes one tile of D, from one of the parts that K is cut into. With several parts, D has
// a matrix for each part of each batch. A SPARSE A is 2:4 and packed, and only then may D be
// column-major.
// Launch: `threads` along x, Config::shared_bytes, and a block for each item or, if it is
// persistent, any number.
#include <wavemma/tile/tile_schedule.hpp>

#include "wavemma-internal/kernels/gemm/tiled/epilogues.hpp"

// An item is one tile from one part of K. The host's launch.rs declares the same struct.
struct schedule {
    unsigned down, across, items, splits, steps;
};

// Blocks are dealt to the dies in turn, and each die has its own L2. So a die gets a consecutive
// run of tiles.
__device__ __forceinline__ place place_of(unsigned item, const schedule& s) {
    const unsigned die = item % Config::dies, tiles = s.down * s.across;
    const unsigned index =
        die * (s.items / Config::dies) + min(die, s.items % Config::dies) + item / Config::dies;
    const auto at = wavemma::detail::banded<Config::band>(index % tiles, s.down, s.across);
    return {size_t(uniform(index / tiles)), uniform(at.row * Config::rows),
            uniform(at.col * Config::cols)};
}

__device__ __forceinline__ void make_tile(const problem& p, const schedule& s, place at) {
    const unsigned batch = uniform(unsigned(at.batch) / s.splits);
    const int part_depth = s.steps * Config::depth,
              k = (unsigned(at.batch) - batch * s.splits) * part_depth;
    const int depth = min(part_depth, int(p.k) - k);
    const bounds extent_of_a{p.m - at.row, depth};
#if SPARSE
    const packed_a packed(p, batch, unsigned(p.batches) / s.splits);
#endif
    Feed source{
#if SPARSE
        {packed, at.row, k, extent_of_a},
#else
        {p.a.at(LayoutA{}, batch, at.row, k), p.a.stride, extent_of_a},
#endif
        {p.b.at(LayoutB{}, batch, k, at.col), p.b.stride, {depth, p.n - at.col}},
#if SPARSE
        {packed, at.row, k, extent_of_a},
#elif STAGES_SCALES
        {{p.scales_a, batch, [&](int row) { return p.channel_of_a(at.row + row); }},
         {p.scales_b, batch, [&](int col) { return p.channel_of_b(at.col + col); }},
         unsigned(k),
         unsigned(k + (depth > 0 ? depth : 0))},
#endif
    };
    make_dense_tile(source, p, at);
}

extern "C" __global__ void __launch_bounds__(threads, Config::occupancy)
    gemm(const problem p, const schedule s) {
    wavemma::detail::let_next_kernel_start();
    if constexpr (Config::is_persistent) {
        for (unsigned item = blockIdx.x; item < s.items; item += gridDim.x) {
            make_tile(p, s, place_of(item, s));
            synchronize_shared();
        }
    } else {
        make_tile(p, s, place_of(blockIdx.x, s));
    }
}
