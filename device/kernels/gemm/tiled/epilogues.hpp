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
    store_matrix_sync(p.d.at(row_major{}, at.batch, at.row, at.col), values, p.d.stride, inside,
                      aligned<ALIGNMENT_D>);
}

// A wave's room in shared memory: SHUFFLED_COLS warp tiles side by side. The extra 16 bytes spread
// the rows over the banks.
struct alignas(16) shuffle_room {
    static constexpr int length = SHUFFLED_COLS * WARP_N;
    static constexpr int pitch = (length * sizeof(Output) + 31) / 16 * 16 / sizeof(Output);
    Output data[WARP_M * pitch];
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

// The results pass through shared memory, and come back with 16 bytes of a row in each lane.
template <int Cols, class TileOfD>
__device__ __forceinline__ void cshuffle(const wave_part& wave, const TileOfD& tile_of_d,
                                         const problem& p, place first, void* shared) {
    using one_wave = fragment_scheduler::coop_row_slice_2d<threads>;
    using Lines =
        fragment<accumulator, WARP_M, shuffle_room::length, 1, Output, row_major, one_wave>;
    constexpr int groups = Cols / SHUFFLED_COLS;
    Output* room = static_cast<shuffle_room*>(shared)[wave.index].data;
    synchronize_shared();
    unroll<rows * groups>([&](auto group) WAVEMMA_INLINE {
        constexpr int row = group.value / groups, col = group.value % groups * SHUFFLED_COLS;
        const place at{first.batch, first.row + row * WARP_M, first.col + col * WARP_N};
#pragma unroll
        for (int i = 0; i < SHUFFLED_COLS; ++i) {
            const place own{at.batch, at.row, at.col + i * WARP_N};
            store_matrix_sync(room + i * WARP_N, tile_of_d(row, col + i, own), shuffle_room::pitch,
                              aligned<16>);
        }
        Lines lines;
        load_matrix_sync(lines, room, shuffle_room::pitch, aligned<16>);
        store(lines, p, at);
    });
}

}  // namespace epilogue
