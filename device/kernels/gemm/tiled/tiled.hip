// The family of pipelined GEMMs, for every target with matrix cores. Its options are those of
// Composable Kernel's Tile Engine; the host turns them into the macros in capitals.
//
// A block of WAVES_M x WAVES_N waves makes a TILE_M x TILE_N tile of D, from one of the parts that
// K is cut into. With several parts, D has a matrix for each part of each batch. A SPARSE A is 2:4
// and packed, and only then may D be column-major.
// Launch: `threads` along x, SHARED_BYTES, and a block for each item or, if PERSISTENT, any number.
#include "wavemma-internal/kernels/gemm/tiled/epilogues.hpp"
#include "wavemma-internal/kernels/gemm/tiled/pipelines.hpp"

// An item is one tile from one part of K. The host's launch.rs declares the same struct.
struct schedule {
    unsigned down, across, items, splits, steps;
};

static_assert(BUFFERS * sizeof(stage) <= SHARED_BYTES);
static_assert(EPILOGUE_IS_DIRECT || waves * sizeof(shuffle_room) <= SHARED_BYTES);

// Blocks are dealt to the dies in turn, and each die has its own L2. So a die gets a consecutive
// run of tiles, and those go down bands of BAND rows, column by column.
__device__ __forceinline__ place place_of(unsigned item, const schedule& s) {
    const unsigned die = item % DIES, tiles = s.down * s.across;
    const unsigned index = die * (s.items / DIES) + min(die, s.items % DIES) + item / DIES;
    const unsigned tile = index % tiles, top = tile / (BAND * s.across) * BAND;
    const unsigned height = min(unsigned(BAND), s.down - top), within = tile - top * s.across;
    return {size_t(uniform(index / tiles)), uniform((top + within % height) * TILE_M),
            uniform(within / height * TILE_N)};
}

__device__ __forceinline__ void make_tile(const problem& p, const schedule& s, place at) {
    const unsigned batch = uniform(unsigned(at.batch) / s.splits);
    const int part_depth = s.steps * TILE_K,
              k = (unsigned(at.batch) - batch * s.splits) * part_depth;
    const int depth = min(part_depth, int(p.k) - k);
    const bounds extent_of_a{p.m - at.row, depth};
#if SPARSE
    const packed_a packed(p, batch, unsigned(p.batches) / s.splits);
#endif
    feed source{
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
    stage* shared = &dynamic_shared<stage>();

    wave_part wave;
    pipeline::PIPELINE(wave, source, shared);
    const auto tile_of_d = [&](int row, int col, place own) WAVEMMA_INLINE {
        return finish(wave.sums(row, col), p, own.batch, own.row, own.col);
    };
    epilogue::EPILOGUE<cols>(wave, tile_of_d, p,
                             {at.batch, at.row + wave.first_row, at.col + wave.first_col}, shared);
}

extern "C" __global__ void __launch_bounds__(threads, OCCUPANCY)
    gemm(const problem p, const schedule s) {
    wavemma::detail::let_next_kernel_start();
    if constexpr (PERSISTENT) {
        for (unsigned item = blockIdx.x; item < s.items; item += gridDim.x) {
            make_tile(p, s, place_of(item, s));
            synchronize_shared();
        }
    } else {
        make_tile(p, s, place_of(blockIdx.x, s));
    }
}
