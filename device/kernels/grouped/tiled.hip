// The grouped product on the tiled family's main loop, for every target.
//
// A block makes one tile, of one group. The grid has enough for any routing: the first blocks that
// are left over zero the rows that no group has. If GATED, the tile's warp tiles are in turn of the
// two halves of the weights. ALONG_K, the groups cut K, and each has a matrix of D. Launch:
// `threads` along x, Config::shared_bytes, and a multiple of Config::dies * run blocks.
#include "wavemma-internal/kernels/gemm/tiled/epilogues.hpp"
#include "wavemma-internal/kernels/grouped/epilogue.hpp"

constexpr int halves = GATED ? 2 : 1, cols_of_d = Config::cols / halves;
static_assert(Wave::cols % halves == 0);

// Blocks are dealt to the dies in turn, and each die has its own L2. So it gets runs of tiles.
constexpr unsigned run = 8;

__device__ __forceinline__ void zero_tile(const problem& p, int row, int col) {
    for (int i = threadIdx.x; i < Config::rows * cols_of_d; i += threads) {
        const size_t own_row = row + i / cols_of_d, own_col = col + i % cols_of_d;
        if (own_row < p.m && own_col < p.n)
            *p.d.at(row_major{}, 0, own_row, own_col) = convert<Output>(0);
    }
}

__device__ __forceinline__ void make_tile(const group_problem& p, int group, int row, int col,
                                          int k, int depth) {
    // The weights' column that is this one of the tile, or -1.
    [[maybe_unused]] const auto column_of = [&](int own) WAVEMMA_INLINE {
        const int of_d = col + own / (halves * warp_cols) * warp_cols + own % warp_cols;
        return of_d < int(p.n) ? of_d + own / warp_cols % halves * int(p.n) : -1;
    };
    Feed source{
        {p.a.at(LayoutA{}, 0, GATHERS ? 0 : row, k), p.a.stride, {p.m - row, depth}},
        {p.b.at(LayoutB{}, group, k, GATED ? 0 : col), p.b.stride, {depth, p.n - col}},
#if STAGES_SCALES
        {{p.scales_a, size_t(group), [&](int own) { return p.channel_of_a(row + own); }},
         {p.scales_b, size_t(group), [&](int own) { return max(column_of(own), 0); }},
         0,
         unsigned(depth)},
#endif
    };
#if GATHERS
    source.a.gather(
        [&](int own) { return row + own < int(p.m) ? p.route.source_of(row + own) : -1; });
#endif
#if GATED
    source.b.gather(column_of);
#endif

    Wave wave;
    wavemma::detail::main_loop(wave, source);
    const auto tile_of_d = [&](int down, int across, place at) WAVEMMA_INLINE {
        return finish_group(wave.warp_tile_at(down, halves * across),
                            wave.warp_tile_at(down, halves * across + halves - 1), p, group, at.row,
                            at.col);
    };
    store_tiles<Wave::cols / halves>(
        wave, tile_of_d, p, {size_t(group), row + wave.first_row, col + wave.first_col / halves});
}

extern "C" __global__ void __launch_bounds__(threads, Config::occupancy)
    grouped(const problem p, const routing route) {
    const unsigned turn = blockIdx.x % (Config::dies * run),
                   index = blockIdx.x - turn + turn % Config::dies * run + turn / Config::dies;
    const unsigned across = (unsigned(p.n) + cols_of_d - 1) / cols_of_d,
                   down = (unsigned(p.m) + Config::rows - 1) / Config::rows;
    const unsigned per_strip = ALONG_K ? down * across : across;
    const group_rows found =
        group_walk<ALONG_K ? 0 : Config::rows>{}.find(route, index / per_strip);
    const int group = uniform(found.index), start = uniform(found.start), end = uniform(found.end);
    const unsigned within = index - uniform(found.first_strip) * per_strip;
    if (group == route.groups) {
        if (!ALONG_K && within / across < down)
            zero_tile(p, start + within / across * Config::rows, within % across * cols_of_d);
        return;
    }
    const auto at = banded<Config::band>(within, ALONG_K ? down : uniform(found.strips), across);
    const int row = uniform(at.row * Config::rows), col = uniform(at.col * cols_of_d);
    const group_problem own{p, route, group, end};
    if constexpr (ALONG_K)
        make_tile(own, group, row, col, start, end - start);
    else
        make_tile(own, group, start + row, col, 0, int(p.k));
}
