// The two ways in which a wave's accumulators become its part of D.
#pragma once

#include "feed.hpp"

// An element of D.
struct place {
    size_t batch;
    int row, col;
};

constexpr int warp_rows = Config::warp_rows, warp_cols = Config::warp_cols;

template <class F>
__device__ __forceinline__ void store(const F& values, const problem& p, place at) {
    const bounds inside{Config::has_ragged_rows ? p.m - at.row : F::rows,
                        Config::has_ragged_cols ? p.n - at.col : F::cols};
    store_matrix_sync(p.d.at(LayoutD{}, at.batch, at.row, at.col), values, p.d.stride, inside,
                      aligned<ALIGNMENT_D>);
}

// A wave's room in shared memory: some warp tiles along D's lines. The extra 16 bytes spread the
// lines over the banks.
struct alignas(16) shuffle_room {
    static constexpr bool by_rows = wavemma::detail::is_same<LayoutD, row_major>;
    static constexpr int tiles = Config::shuffled_tiles;
    static constexpr int down = by_rows ? 1 : tiles, across = by_rows ? tiles : 1;
    static constexpr int lines = by_rows ? warp_rows : warp_cols,
                         each = by_rows ? warp_cols : warp_rows;
    static constexpr int pitch = (tiles * each * sizeof(Output) + 31) / 16 * 16 / sizeof(Output);
    Output data[lines * pitch];
};
static_assert(!Config::shuffles || Wave::waves * sizeof(shuffle_room) <= Config::shared_bytes);

// Tile Engine's `default`: each lane stores what it summed.
template <int Cols, class TileOfD>
__device__ __forceinline__ void store_directly(const TileOfD& tile_of_d, const problem& p,
                                               place first) {
    unroll<Wave::rows * Cols>([&](auto tile) WAVEMMA_INLINE {
        constexpr int row = tile.value / Cols, col = tile.value % Cols;
        const place at{first.batch, first.row + row * warp_rows, first.col + col * warp_cols};
        store(tile_of_d(row, col, at), p, at);
    });
}

// Its `cshuffle`: the results pass through shared memory, and come back with 16 bytes of a line in
// each lane.
template <int Cols, class TileOfD>
__device__ __forceinline__ void store_shuffled(const Wave& wave, const TileOfD& tile_of_d,
                                               const problem& p, place first) {
    using one_wave = fragment_scheduler::coop_row_slice_2d<threads>;
    constexpr int down = shuffle_room::down, across = shuffle_room::across, groups = Cols / across;
    using Lines =
        fragment<accumulator, down * warp_rows, across * warp_cols, 1, Output, LayoutD, one_wave>;
    Output* room = (&dynamic_shared<shuffle_room>())[wave.index].data;
    synchronize_shared();
    unroll<Wave::rows / down * groups>([&](auto group) WAVEMMA_INLINE {
        constexpr int row = group.value / groups * down, col = group.value % groups * across;
        const place at{first.batch, first.row + row * warp_rows, first.col + col * warp_cols};
#pragma unroll
        for (int i = 0; i < shuffle_room::tiles; ++i) {
            const int lower = i % down, further = i % across;
            const place own{at.batch, at.row + lower * warp_rows, at.col + further * warp_cols};
            store_matrix_sync(room + i * shuffle_room::each,
                              tile_of_d(row + lower, col + further, own), shuffle_room::pitch,
                              aligned<16>);
        }
        Lines lines;
        load_matrix_sync(lines, room, shuffle_room::pitch, aligned<16>);
        store(lines, p, at);
    });
}

// Stores `Cols` warp tiles in each of the wave's rows, which `tile_of_d(row, col, place)` makes.
template <int Cols, class TileOfD>
__device__ __forceinline__ void store_tiles([[maybe_unused]] const Wave& wave,
                                            const TileOfD& tile_of_d, const problem& p,
                                            place first) {
    if constexpr (Config::shuffles)
        store_shuffled<Cols>(wave, tile_of_d, p, first);
    else
        store_directly<Cols>(tile_of_d, p, first);
}

// Multiplies all that `source` has, and stores the block's tile of a dense D.
__device__ __forceinline__ void make_dense_tile(Feed& source, const problem& p, place at) {
    Wave wave;
    wavemma::detail::main_loop(wave, source);
    const auto tile_of_d = [&](int row, int col, place own) WAVEMMA_INLINE {
        return finish(wave.warp_tile_at(row, col), p, own.batch, own.row, own.col);
    };
    store_tiles<Wave::cols>(wave, tile_of_d, p,
                            {at.batch, at.row + wave.first_row, at.col + wave.first_col});
}
