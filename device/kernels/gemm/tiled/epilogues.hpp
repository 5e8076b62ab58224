// The two ways in which a wave's accumulators become its part of D.
#pragma once

#include "wave.hpp"

// An element of D.
struct place {
    size_t batch;
    int row, col;
};

template <class F>
__device__ __forceinline__ void store(const F& values, const problem& p, place at) {
    const bounds inside{RAGGED_M ? p.m - at.row : F::rows, RAGGED_N ? p.n - at.col : F::cols};
    store_matrix_sync(p.d.at(LayoutD{}, at.batch, at.row, at.col), values, p.d.stride, inside,
                      aligned<ALIGNMENT_D>);
}

// A wave's room in shared memory: SHUFFLED warp tiles along D's lines. The extra 16 bytes spread
// the lines over the banks.
struct alignas(16) shuffle_room {
    static constexpr bool by_rows = wavemma::detail::is_same<LayoutD, row_major>;
    static constexpr int down = by_rows ? 1 : SHUFFLED, across = by_rows ? SHUFFLED : 1;
    static constexpr int lines = by_rows ? WARP_M : WARP_N, each = by_rows ? WARP_N : WARP_M;
    static constexpr int pitch = (SHUFFLED * each * sizeof(Output) + 31) / 16 * 16 / sizeof(Output);
    Output data[lines * pitch];
};

// Each stores `Cols` warp tiles in each of the wave's rows, which `tile_of_d(row, col, place)`
// makes.
namespace epilogue {

// Tile Engine's `default`: each lane stores what it summed.
template <int Cols, class TileOfD>
__device__ __forceinline__ void direct(const wave_part&, const TileOfD& tile_of_d, const problem& p,
                                       place first, void*) {
    unroll<rows * Cols>([&](auto tile) WAVEMMA_INLINE {
        constexpr int row = tile.value / Cols, col = tile.value % Cols;
        const place at{first.batch, first.row + row * WARP_M, first.col + col * WARP_N};
        store(tile_of_d(row, col, at), p, at);
    });
}

// The results pass through shared memory, and come back with 16 bytes of a line in each lane.
template <int Cols, class TileOfD>
__device__ __forceinline__ void cshuffle(const wave_part& wave, const TileOfD& tile_of_d,
                                         const problem& p, place first, void* shared) {
    using one_wave = fragment_scheduler::coop_row_slice_2d<threads>;
    constexpr int down = shuffle_room::down, across = shuffle_room::across, groups = Cols / across;
    using Lines =
        fragment<accumulator, down * WARP_M, across * WARP_N, 1, Output, LayoutD, one_wave>;
    Output* room = static_cast<shuffle_room*>(shared)[wave.index].data;
    synchronize_shared();
    unroll<rows / down * groups>([&](auto group) WAVEMMA_INLINE {
        constexpr int row = group.value / groups * down, col = group.value % groups * across;
        const place at{first.batch, first.row + row * WARP_M, first.col + col * WARP_N};
#pragma unroll
        for (int i = 0; i < SHUFFLED; ++i) {
            const int lower = i % down, further = i % across;
            const place own{at.batch, at.row + lower * WARP_M, at.col + further * WARP_N};
            store_matrix_sync(room + i * shuffle_room::each,
                              tile_of_d(row + lower, col + further, own), shuffle_room::pitch,
                              aligned<16>);
        }
        Lines lines;
        load_matrix_sync(lines, room, shuffle_room::pitch, aligned<16>);
        store(lines, p, at);
    });
}

}  // namespace epilogue
